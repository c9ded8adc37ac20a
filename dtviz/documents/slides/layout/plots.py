"""Plots: rows in a plane or along a step function, the search for a cut, and gain as an area."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from statistics import fmean

from dtviz.diagram.regions.plane import Patch, plane_block
from dtviz.documents.slides.content.pictures import (
    AreaBar,
    Chip,
    CutSearch,
    GainArea,
    PlanePicture,
    RowBars,
    ScoreCurve,
)
from dtviz.documents.slides.layout.cards import chip_block, diameter_within
from dtviz.documents.slides.layout.elements import BODY, SMALLEST, Look
from dtviz.graphics.charts import Axis, AxisLabel, PlotArea, plot_area
from dtviz.graphics.colors import contrast, ink_on, mix
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Item, Rect, Text, circle, line_of_text, polyline
from dtviz.graphics.text import clip, text_block

# What `plot_area` keeps clear above and below its frame.
_ABOVE, _BELOW = 1.7 * BODY * LINE_HEIGHT, 2.6 * BODY * LINE_HEIGHT
_MOST_CURVE_DOTS, _MOST_BINS = 45, 40
_CHIP_DIAMETERS, _DOT_DIAMETERS = (46, 40, 34, 30, 26, 22), (20, 16, 13, 11, 9, 7, 5.5, 4.5)
_GREEN = "#009E73"
_GAIN_SIZE = 20.0
_LINE = BODY * LINE_HEIGHT


def plane_picture_block(picture: PlanePicture, width: float, height: float, look: Look) -> Block:
    plane, (fonts, theme, _) = picture.plane, look
    area = plot_area(plane.x, plane.y, width, height, fonts, theme, BODY)
    if names := _wrapped_bands(area, look):
        plane = replace(plane, x=replace(plane.x, title="", labels=()))
    stem = mix(theme.palette[0], theme.background, 0.45)
    stems = [polyline([area.place(*end) for end in each], stem, 1.4) for each in picture.stems]
    borders = [polyline([area.place(*end) for end in each], theme.ink, 3.5) for each in picture.new_borders]
    drawn, rows = list(plane_block(plane, width, height, fonts, theme, BODY).items), iter(picture.rows)
    if picture.rows:
        drawn = [Group([each], key=("dot", next(rows))) if getattr(each, "oval", False) else each for each in drawn]
    written = {item.text for item in drawn if isinstance(item, Text) and item.bold}
    lacking = [patch for patch in plane.patches if patch.label and patch.label not in written]
    return Block(
        width, height, [*stems, *drawn, *borders, *names, *(_overflowing_label(each, area, look) for each in lacking)]
    )


def _wrapped_bands(area: PlotArea, look: Look) -> list[Group]:
    """The names of two bands, if one is too long for a line. They then take the place of the axis's title too."""
    frame, labels, room = area.frame, area.x.labels, area.frame.width / 2 - BODY
    if not area.x.bands or len(labels) != 2 or all(look.fonts.width(each.text, BODY) <= room for each in labels):
        return []
    texts = (clip(each.text, 2.4 * room, look.fonts, SMALLEST) for each in labels)
    blocks = (text_block(text, room, look.fonts, SMALLEST, look.theme.ink) for text in texts)
    return [
        block.at(area.place(each.value, area.y.low)[0] - block.width / 2, frame.y + frame.height + 4)
        for each, block in zip(labels, blocks, strict=True)
    ]


def _overflowing_label(patch: Patch, area: PlotArea, look: Look) -> Group:
    """The value of a region that is too narrow to hold it, at the region's middle."""
    x, y = area.place((patch.low[0] + patch.high[0]) / 2, (patch.low[1] + patch.high[1]) / 2)
    text = line_of_text(patch.label, 3, 0, look.fonts, SMALLEST, ink_on(patch.color), True)
    pill = Rect(0, 0, text.width + 6, SMALLEST * LINE_HEIGHT, patch.color, look.theme.ink, radius=4)
    return Group([pill, text], max(x - pill.width / 2, area.frame.x), y - pill.height / 2)


def cut_search_block(search: CutSearch, width: float, height: float, look: Look) -> Block:
    """The curve stands over the rows, on the same axis."""
    curve = search.curve
    if search.scatter and not curve:
        return plane_picture_block(search.scatter, width, height, look)
    if search.scatter and curve:
        upper = (height - _BELOW) * 0.4
        scatter, top = _with_room_for(search.scatter, curve, look), upper + BODY * 0.7
        below = plot_area(search.axis, scatter.plane.y, width, height - top, look.fonts, look.theme, BODY)
        frame = below.frame._replace(y=below.frame.y + top)
        items: list[Item] = [plane_picture_block(scatter, width, height - top, look).at(0, top)]
    else:
        up = replace(curve.axis, title="") if curve else replace(search.axis, title="", labels=())
        area = plot_area(search.axis, up, width, height, look.fonts, look.theme, BODY)
        frame = area.frame
        rows = _number_line(search.chips, area, frame.height * (0.42 if curve else 1), look)
        floor = frame.y + frame.height
        axis = [item for item in area.items if _is_under(item, floor, frame.x)]
        items = [
            rows.at(0, floor),
            polyline([(frame.x, floor), (frame.x + frame.width, floor)], look.theme.muted, 1.2),
            *axis,
        ]
        upper = floor - rows.height - 16
    if not curve:
        return Block(width, height - upper, [Block(width, height, items).at(0, -upper)])
    return Block(width, height, [*_curve(curve, search.axis, frame, upper, look), *items])


def _with_room_for(scatter: PlanePicture, curve: ScoreCurve, look: Look) -> PlanePicture:
    """A blank label as wide as the curve's widest makes the two plots start at the same place."""
    widest = max(look.fonts.width(label.text, BODY) for label in curve.axis.labels)
    up = scatter.plane.y
    blank = AxisLabel(
        up.labels[0].value if up.labels else up.low, " " * (int(widest / look.fonts.width(" ", BODY)) + 1)
    )
    return replace(scatter, plane=replace(scatter.plane, y=replace(up, labels=(*up.labels, blank))))


def _is_under(item: Item, floor: float, left: float) -> bool:
    """Whether it belongs to the axis that runs across."""
    if isinstance(item, Text):
        return item.y > floor + BODY * 0.7
    return not isinstance(item, Rect) and getattr(item, "start", (0, 0))[0] >= left


def _curve(curve: ScoreCurve, across: Axis, frame: Rect, bottom: float, look: Look) -> Iterator[Item]:
    """It has the sides of `frame`, and ends at `bottom`. A dashed line runs from the best cut down through the rows."""
    theme, box = look.theme, frame._replace(y=_ABOVE, height=bottom - _ABOVE)
    area = PlotArea(across, curve.axis, box, ())
    yield line_of_text(curve.axis.title, 0, 0, look.fonts, BODY, theme.ink, True)
    for label in curve.axis.labels[:: 1 if box.height >= _LINE * len(curve.axis.labels) else 2]:
        y = area.place(across.low, label.value)[1]
        yield polyline([(box.x, y), (box.x + box.width, y)], theme.rule, 0.8)
        yield line_of_text(label.text, box.x - 10, y - _LINE / 2, look.fonts, BODY, theme.muted, align=1)
    points = [area.place(*point) for point in curve.points]
    if points[1:]:
        yield polyline(points, theme.ink, 2)
    if len(points) <= _MOST_CURVE_DOTS:
        yield from (circle(point, 3.2, theme.ink) for point in points)
    x, y = area.place(*curve.best)
    yield polyline([(x, y + 9), (x, frame.y + frame.height)], theme.ink, 1.4, dashed=True)
    yield circle((x, y), 9, None, theme.ink, 2.2)


def _number_line(chips: Sequence[tuple[float, Chip]], area: PlotArea, height: float, look: Look) -> Block:
    """The rows, drawn upwards from 0. Those that would touch are piled up, and all shrink until the piles fit.

    Piles that are too high for the smallest dots become bars.
    """
    places = [area.place(value, area.y.low)[0] for value, _ in chips]
    named = [(each, True) for each in _CHIP_DIAMETERS if chips[0][1].text]
    for diameter, has_id in (*named, *((each, False) for each in _DOT_DIAMETERS)):
        blocks = [chip_block(chip if has_id else chip._replace(text=""), diameter, look) for _, chip in chips]
        levels = _levels(places, max(block.width for block in blocks))
        if (max(levels) + 1) * (diameter + 0.5) <= height and diameter <= area.frame.width / 17:
            break
    else:
        return _histogram(places, [chip.color for _, chip in chips], area.frame.width, height)
    step = diameter + 0.5
    items = [
        block.at(x - block.width / 2, -3 - diameter - level * step)
        for block, x, level in zip(blocks, places, levels, strict=True)
    ]
    return Block(area.frame.width, max(levels) * step + diameter + 3, items)


def _histogram(places: Sequence[float], colors: Sequence[str], width: float, height: float) -> Block:
    """A bar for each place, stacked by class. If the places are many, neighbours share one."""
    if len(set(places)) > _MOST_BINS:
        places = [places[0] + round((each - places[0]) / width * _MOST_BINS) * width / _MOST_BINS for each in places]
    piles: dict[float, Counter[str]] = defaultdict(Counter)
    for place, color in zip(places, colors, strict=True):
        piles[place][color] += 1
    unit, order = height / max(pile.total() for pile in piles.values()), list(dict.fromkeys(colors))
    breadth = min(width / 20, *(0.9 * (b - a) for a, b in pairwise(piles)))
    items = [
        Rect(place - breadth / 2, -top * unit, breadth, pile[color] * unit, color)
        for place, pile in piles.items()
        for color, top in zip(order, accumulate(pile[each] for each in order), strict=True)
        if pile[color]
    ]
    return Block(width, height, items)


def _levels(places: Sequence[float], width: float) -> list[int]:
    """For rising places, the lowest level at which each clears the one before it."""
    ends: list[float] = []
    levels = []
    for place in places:
        level = next((at for at, end in enumerate(ends) if place - end >= width), len(ends))
        ends[level : level + 1] = [place]
        levels.append(level)
    return levels


def area_block(area: GainArea, width: float, height: float, look: Look) -> Block:
    fonts, theme = look.fonts, look.theme
    heading = text_block(area.heading, width, fonts, BODY, theme.ink, align=0)
    left = fonts.width(area.before_text, BODY) + 7
    top, floor = heading.height + _GAIN_SIZE * LINE_HEIGHT + 8, height - 2 * _LINE - 2
    unit = (floor - top) / (max(area.before, *(bar.impurity for bar in area.bars)) or 1)
    level = floor - area.before * unit
    edges = list(accumulate((bar.share * (width - left) for bar in area.bars), initial=left))
    green = max(
        mix(_GREEN, "#000000", 0.7), mix(_GREEN, "#FFFFFF", 0.6), key=lambda each: contrast(each, theme.background)
    )
    items: list[Item] = [
        heading.at(0, 0),
        Rect(left, level, width - left, floor - level, mix(_GREEN, theme.background, 0.2)),
    ]
    for bar, start, end in zip(area.bars, edges, edges[1:], strict=False):
        items += _bar(bar, Rect(start, floor - bar.impurity * unit, end - start, bar.impurity * unit), level, look)
    items += [
        polyline([(left, level), (width, level)], theme.ink, 1.4, dashed=True),
        polyline([(left, floor), (width, floor)], theme.muted, 1.4),
        line_of_text(area.before_text, left - 6, level - _LINE / 2, fonts, BODY, theme.muted, align=1),
    ]
    # The gain is named inside its area if there is room under the line, and otherwise above its largest part.
    clear = min(floor - bar.impurity * unit for bar in area.bars if not bar.set_aside) - level
    tall = _GAIN_SIZE * LINE_HEIGHT
    text = clip(area.gain_text, width - left, fonts, _GAIN_SIZE, True)
    if clear >= tall + 2:
        known = sum(bar.share for bar in area.bars if not bar.set_aside) * (width - left)
        centre, y = left + known / 2, level + min((clear - tall) / 2, 30)
    else:
        greenest = max(
            range(len(area.bars)), key=lambda at: area.bars[at].share * (area.before - area.bars[at].impurity)
        )
        centre, y = (edges[greenest] + edges[greenest + 1]) / 2, top - tall - 3
    half = fonts.width(text, _GAIN_SIZE, True) / 2
    centre = min(max(centre, left + half), width - half)
    return Block(width, height, [*items, line_of_text(text, centre, y, fonts, _GAIN_SIZE, green, True, 0.5)])


def _bar(bar: AreaBar, box: Rect, level: float, look: Look) -> Iterator[Item]:
    """What rises above the `level` before the split is darker. Words that have no room are left out."""
    theme, floor = look.theme, box.y + box.height
    grey = mix(theme.ink, theme.background, 0.12 if bar.set_aside else 0.33)
    if box.height:
        yield box._replace(fill=grey, stroke=theme.background, stroke_width=min(1, box.width / 4))
    if box.y < level - 0.01:
        yield box._replace(height=level - box.y, fill=mix(theme.ink, theme.background, 0.7))
    inside = floor - max(box.y, level) >= _LINE + 6
    top = max(box.y, level) + 3 if inside else box.y - _LINE - 1
    yield from _centred(bar.impurity_text, box, top, ink_on(grey) if inside else theme.ink, look)
    if box.width >= 2 * SMALLEST:
        label = clip(bar.label, box.width - 2, look.fonts, SMALLEST)
        yield from _centred(label, box, floor + 3, theme.ink, look)
    yield from _centred(bar.share_text, box, floor + 2 + _LINE, theme.muted, look)


def _centred(text: str, box: Rect, top: float, color: str, look: Look) -> Iterator[Text]:
    fitting = (size for size in (BODY, 14, SMALLEST) if look.fonts.width(text, size) <= box.width - 2)
    if text and (size := next(fitting, None)):
        yield line_of_text(text, box.x + box.width / 2, top + (BODY - size) * 0.8, look.fonts, size, color, align=0.5)


def row_bars_block(picture: RowBars, width: float, height: float, look: Look) -> Block:
    """Equal neighbours share one label, which stands further off where it would run into another."""
    fonts, theme, pitch = look.fonts, look.theme, width / len(picture.bars)
    diameter = diameter_within(pitch, (bar.chip for bar in picture.bars), 34, look)
    widest = max(fonts.width(bar.text, 1) for bar in picture.bars)
    size = min(max((pitch - 8) / widest, SMALLEST), BODY)
    line = size * LINE_HEIGHT
    top, bottom = _LINE + 2 * line, height - diameter - 6 - line * (picture.low < 0)
    unit = (bottom - top) / (picture.high - picture.low or 1)
    zero, breadth = top + picture.high * unit, min(pitch * 0.62, 44)
    items: list[Item] = [line_of_text(clip(picture.heading, width, fonts, BODY), 0, 0, fonts, BODY, theme.muted)]
    labels = []
    for place, bar in enumerate(picture.bars):
        x, end = (place + 0.5) * pitch, zero - bar.value * unit
        if bar.mark is not None:
            grey, level = mix(theme.ink, theme.background, 0.14), zero - bar.mark * unit
            items.append(Rect(x - pitch * 0.47, min(zero, level), pitch * 0.94, abs(level - zero), grey))
        fill = mix(bar.chip.color, theme.background, 0.45 if bar.chip.hollow else 0.85)
        shape = Rect(x - breadth / 2, min(zero, end), breadth, max(abs(end - zero), 0.8), fill)
        chip = chip_block(bar.chip, diameter, look)
        items += [Group([shape], key=("bar", bar.chip.row)), chip.at(x - chip.width / 2, height - diameter)]
        labels.append((bar.text, round(end - line * (bar.value >= 0)), x))
    taken: list[Text] = []
    for (words, y), run in groupby(labels, lambda label: label[:2]):
        places = [x for _, _, x in run]
        if len(places) > 1 and fonts.width(shared := f"{picture.each} {words}", size) < len(places) * pitch - 12:
            words = shared
        text = line_of_text(words, fmean(places), y, fonts, size, theme.ink, align=0.5)
        text = text._replace(x=min(max(text.x, 0), width - text.width))
        if taken and text.x < taken[-1].x + taken[-1].width + 5 and abs(text.y - taken[-1].y) < line:
            text = text._replace(y=taken[-1].y + (line if y >= zero - 1 else -line))
        if _LINE <= text.y - size <= height - diameter - 4:
            taken.append(text)
    return Block(width, height, [*items, polyline([(0, zero), (width, zero)], theme.muted, 1.2), *taken])
