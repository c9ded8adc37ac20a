"""Gain as an area: the branches are bars as wide as their share and as high as their impurity."""

from collections.abc import Iterator
from itertools import accumulate

from dtviz.documents.slides.content.pictures import AreaBar, GainArea
from dtviz.documents.slides.layout.frame import BODY, SMALLEST, Look
from dtviz.graphics.blocks import text_block
from dtviz.graphics.colors import contrast, ink_on, mix
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Rect, Text, line_of_text, polyline
from dtviz.graphics.wrap import clip

_GREEN = "#009E73"
_GAIN_SIZE = 20.0
_LINE = BODY * LINE_HEIGHT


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
