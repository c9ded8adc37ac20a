"""Rows as chips or as a bar, and the pictures that group them: cards, a flow down branches, candidates and votes."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from dtviz.documents.slides.content.pictures import CardRow, Chip, Flow, GroupLine, GroupLines, Mix, RowCard, Votes
from dtviz.documents.slides.layout.elements import BODY, SMALLEST, Look
from dtviz.graphics.colors import ink_on, mix
from dtviz.graphics.scene import (
    LINE_HEIGHT,
    NOTHING,
    Block,
    Group,
    Item,
    Path,
    Rect,
    flowed,
    line_of_text,
    polyline,
    stacked,
)
from dtviz.graphics.text import clip, longest_word, one_line, text_block

_CARD_GAP, _CHIP_GAP = 12.0, 3.0
_BAR_TEXT = 14.0
_NAME_SIZE, _GROUP_GAP, _INSET = 20.0, 20.0, 8.0
_TALLEST_LINE = 96.0
_LEAST_BEND, _MOST_BEND = 26.0, 76.0
_STUB, _PILL_SIDES, _TITLE_LINES = 8.0, 15.0, 4
# A ribbon starts this far towards its branch, or neighbours that bend the same way would run together.
_FAN = 0.3
# The node's own chips shrink as far as this, if that keeps them on one line.
_LEAST_CHIP = 22.0


class _Scale(NamedTuple):
    """The diameter of a chip, or 0 for bars, and the size of the text and the padding that go with it."""

    chip: float
    text: float
    padding: float


# From the largest down. Bars come in where chips cannot fit.
_SCALES = (
    _Scale(40, 21, 12), _Scale(34, 20, 11), _Scale(30, 18, 9), _Scale(27, 17, 8), _Scale(24, 16, 6), _Scale(22, 14, 5),
    _Scale(0, 17, 8), _Scale(0, 15, 5), _Scale(0, SMALLEST, 3),
)  # fmt: skip


def chip_block(chip: Chip, diameter: float, look: Look) -> Block:
    size = max(diameter * 0.5, SMALLEST)
    width = max(diameter, look.fonts.width(chip.text, size, True) + 5)
    fill, line = mix(chip.color, look.theme.background, 0.1) if chip.hollow else chip.color, min(diameter / 12, 2)
    disc = Rect(
        line / 2, line / 2, width - line, diameter - line, fill, chip.color, line, diameter / 2, oval=width == diameter
    )
    text = line_of_text(
        chip.text, width / 2, (diameter - size * LINE_HEIGHT) / 2, look.fonts, size, ink_on(fill), True, 0.5
    )
    if chip.text:
        return Block(width, diameter, [Group([disc, text], key=("row", chip.text))])
    return Block(width, diameter, [Group([disc], key=None if chip.row is None else ("dot", chip.row))])


def diameter_within(pitch: float, chips: Iterable[Chip], most: float, look: Look) -> float:
    """Of chips that stand a `pitch` apart. Long ids need smaller ones."""
    widest = max(look.fonts.width(chip.text, 1, True) for chip in chips)
    return min(most, pitch - _CHIP_GAP, max(2 * (pitch - 6) / widest, 2 * SMALLEST))


def mix_block(rows: Mix, width: float, diameter: float, look: Look, align: float = 0.5) -> Block:
    """Chips in as few and as even lines as fit, or a bar with its counts."""
    if rows.chips and diameter:
        chips = [chip_block(chip, diameter, look) for chip in rows.chips]
        pitch = max(chip.width for chip in chips) + _CHIP_GAP
        lines = ceil(len(chips) / max((width + _CHIP_GAP) // pitch, 1))
        return flowed(chips, min(ceil(len(chips) / lines) * pitch, width), _CHIP_GAP, align, _CHIP_GAP)
    if not rows.segments:
        return NOTHING
    if rows.span:
        return _bar_block(rows, width * rows.weight / rows.span, 28, look)
    bar = _bar_block(rows, width, 28, look)
    if not (counts := _unseen_counts(rows, bar)):
        return bar
    under = text_block(counts, width + 8, look.fonts, _BAR_TEXT, look.theme.muted)
    return stacked([_bar_block(rows, width, 12, look), under], 0, 0.5)


def _unseen_counts(rows: Mix, bar: Block) -> str:
    """The counts of a few classes as a sum, if one of them does not fit inside the bar."""
    are_shown = len(bar.items) == 2 * len(rows.segments)
    return "" if are_shown or len(rows.segments) > 3 else " + ".join(segment.text for segment in rows.segments)


def _bar_block(rows: Mix, width: float, height: float, look: Look) -> Block:
    """Each count stands inside its segment, if it fits."""
    items: list[Item] = []
    x, size = 0.0, max(min(height * 0.58, 16), _BAR_TEXT)
    for segment in rows.segments:
        length = segment.weight / rows.weight * width
        items.append(Group([Rect(x, 0, max(length, 0.6), height, segment.color)], key=("bar", segment.color)))
        if height >= size * LINE_HEIGHT and look.fonts.width(segment.text, size, True) + 3 <= length:
            top = (height - size * LINE_HEIGHT) / 2
            items.append(
                line_of_text(segment.text, x + length / 2, top, look.fonts, size, ink_on(segment.color), True, 0.5)
            )
        x += length
    return Block(width, height, items)


def _card_frame(card: RowCard, width: float, height: float, look: Look) -> Rect:
    theme = look.theme
    fill = mix(card.color, theme.card, 0.1) if card.color and not card.dashed else theme.card
    return Rect(0, 0, width, height, fill, card.color or theme.border, 1.6 if card.color else 1.1, 10, card.dashed)


def _headed_card(card: RowCard, width: float, scale: _Scale, look: Look) -> Block:
    """What goes inside a wide card: its title and figure on one line, then its rows and its remark."""
    theme, room = look.theme, width - 2 * scale.padding
    figure = line_of_text(card.figure, room, 0, look.fonts, scale.text, theme.ink, align=1)
    title = clip(card.title, max(room - figure.width - 10, 2 * scale.text), look.fonts, scale.text, True)
    items = [line_of_text(title, 0, 0, look.fonts, scale.text, theme.ink, True), figure]
    heading = Block(room, scale.text * LINE_HEIGHT if card.title else 0, [each for each in items if each.text])
    rows = mix_block(card.mix, room, scale.chip, look, 0)
    remark = [text_block(card.remark, room, look.fonts, scale.text, theme.muted, align=0)] if card.remark else []
    return stacked([heading, rows, *remark], scale.padding * 0.55)


def _captions(card: RowCard, width: float, scale: _Scale, look: Look) -> Block:
    """The figure and the remark under a narrow card's rows."""
    fonts, theme, small = look.fonts, look.theme, max(scale.text - 2, SMALLEST)
    lines = [text_block(card.figure, width, fonts, scale.text, theme.ink)] if card.figure else []
    lines += [text_block(card.remark, width, fonts, small, theme.muted)] if card.remark else []
    return stacked(lines, 1, 0.5)


def _narrow_cards(
    cards: tuple[RowCard, ...], widths: list[float], scale: _Scale, look: Look, least_height: float = 0
) -> Block:
    """Side by side and equally high, with their captions level. Their titles are not drawn."""
    rooms = [width - 2 * min(scale.padding, 6) for width in widths]
    tops = [mix_block(card.mix, room - 4, scale.chip, look) for card, room in zip(cards, rooms, strict=True)]
    bottoms = [_captions(card, room, scale, look) for card, room in zip(cards, rooms, strict=True)]
    upper, lower = (max(block.height for block in blocks) for blocks in (tops, bottoms))
    start = 2 * scale.padding + upper - scale.padding * 0.4
    height, x = start + lower + scale.padding * (0.8 if lower else 0.4), 0.0
    start, height = start + max(least_height - height, 0), max(least_height, height)
    items: list[Item] = []
    for card, width, top, bottom in zip(cards, widths, tops, bottoms, strict=True):
        items.append(_card_frame(card, width, height, look)._replace(x=x))
        items += [top.at(x + (width - top.width) / 2, scale.padding), bottom.at(x + (width - bottom.width) / 2, start)]
        x += width + _CARD_GAP
    return Block(x - _CARD_GAP, height, items)


def card_row_block(row: CardRow, width: float, height: float, look: Look) -> Block:
    def blocks() -> Iterator[Block]:
        for scale in _SCALES:
            if row.stacked:
                yield stacked([_framed_card(card, width, scale, look) for card in row.cards], _CARD_GAP)
                continue
            each = (width - _CARD_GAP * (len(row.cards) - 1)) / len(row.cards)
            if _figures_fit(row.cards, [each] * len(row.cards), scale, look):
                yield _narrow_cards(row.cards, [each] * len(row.cards), scale, look)

    return _first_that_fits(blocks(), height)


def _framed_card(card: RowCard, width: float, scale: _Scale, look: Look) -> Block:
    inside = _headed_card(card, width - 6, scale, look)
    height = inside.height + 2 * scale.padding
    return Block(width, height, [_card_frame(card, width, height, look), inside.at(scale.padding + 3, scale.padding)])


def _figures_fit(cards: tuple[RowCard, ...], widths: list[float], scale: _Scale, look: Look) -> bool:
    """On one line each. The smallest scale has to do."""
    rooms = (width - 2 * min(scale.padding, 6) for width in widths)
    fits = all(look.fonts.width(card.figure, scale.text) <= room for card, room in zip(cards, rooms, strict=True))
    return fits or scale is _SCALES[-1]


def _first_that_fits(blocks: Iterator[Block], height: float) -> Block:
    """Or else the last, which is the smallest."""
    for block in blocks:
        if block.height <= height:
            break
    return block


def votes_block(votes: Votes, width: float, height: float, look: Look) -> Block:
    """Each answer is a tile in its class's colour, with its words if those of every tile fit."""
    fonts, theme, top = look.fonts, look.theme, BODY * LINE_HEIGHT + 4
    step = min((height - top - _INSET) / (len(votes.lines) + 1), 52)
    size = min(max(step * 0.5, SMALLEST), _NAME_SIZE)
    left = max(fonts.width(line.name, size, True) for line in votes.lines) + 2 * _INSET
    pitch, last = (width - left - _CHIP_GAP) / len(votes.rows), top + len(votes.lines) * step + _INSET
    widest = max(fonts.width(each.text, 1) for line in votes.lines for each in line.answers if each)
    small = min((pitch - 4 * _CHIP_GAP) / (widest or 1), size)

    def tile(answer: Chip, x: float, y: float) -> Iterator[Item]:
        fill = mix(answer.color, theme.background, 0.1 if answer.hollow else 0.45)
        box = Rect(x + _CHIP_GAP, y + _CHIP_GAP, pitch - 2 * _CHIP_GAP, step - 2 * _CHIP_GAP, fill, radius=4)
        yield box._replace(stroke=answer.color, stroke_width=2) if answer.hollow else box
        if small >= SMALLEST:
            middle = y + (step - small * LINE_HEIGHT) / 2
            yield line_of_text(answer.text, x + pitch / 2, middle, fonts, small, ink_on(fill), align=0.5)

    items: list[Item] = [
        line_of_text(clip(votes.heading, width, fonts, BODY), 0, 0, fonts, BODY, theme.muted),
        polyline([(0, last - _INSET / 2), (width, last - _INSET / 2)], theme.ink, 1.4),
    ]
    diameter = diameter_within(pitch, votes.rows, min(step - _CHIP_GAP, 36), look)
    for place, row in enumerate(votes.rows):
        chip = chip_block(row, diameter, look)
        items.append(chip.at(left + (place + 0.5) * pitch - chip.width / 2, top + (step - chip.height) / 2))
    for index, line in enumerate(votes.lines, 1):
        is_last = index == len(votes.lines)
        y = last if is_last else top + index * step
        items.append(line_of_text(line.name, 0, y + (step - size * LINE_HEIGHT) / 2, fonts, size, theme.ink, is_last))
        items += [item for at, each in enumerate(line.answers) if each for item in tile(each, left + at * pitch, y)]
    return Block(width, last + step, items)


def group_lines_block(picture: GroupLines, width: float, height: float, look: Look) -> Block:
    fonts, theme, lines = look.fonts, look.theme, picture.lines
    size = _NAME_SIZE if width > 700 else BODY
    names = min(max(fonts.width(line.name, size, True) for line in lines), width * 0.24)
    scores = max(fonts.width("0.000", size, True), *(fonts.width(line.score, size, True) for line in lines))
    left, head = _INSET + names + _GROUP_GAP, BODY * LINE_HEIGHT + 2
    room, step = width - left - scores - _GROUP_GAP - _INSET, min((height - head) / len(lines), _TALLEST_LINE)
    label = max(min(step * 0.27, size - 2), SMALLEST)
    tall = min(step - label * LINE_HEIGHT - 7, 36)
    fitting = (
        each
        for each in range(int(tall), 20, -1)
        if all(_chips_width(line, each, label, look) <= room for line in lines)
    )
    diameter = next(fitting, 0) if all(group.mix.chips for line in lines for group in line.groups) else 0

    smaller = label, min(label, 15), SMALLEST
    for label in smaller:
        groups = [_groups(line, room, diameter, tall, label, look) for line in lines]
        if all(_title_width(group, label, look) <= taken + 1 for each in groups for group, _, taken in each):
            break
    spare = min((room - sum(taken for _, _, taken in each)) / max(len(each) - 1, 1) for each in groups)
    gap = min(spare, 3 * _GROUP_GAP)
    items: list[Item] = [line_of_text(picture.score_name, width - _INSET, 0, fonts, BODY, theme.muted, True, 1)]
    for index, line in enumerate(lines):
        top, shade = head + index * step, mix(theme.ink, theme.background, 0.08) if line.best or line.ties else None
        items.append(Group([Rect(0, top, width, step, shade)], key=("choice", line.name)))
        name = _wrapped_name(line.name, names, step, size, look)
        middle = top + (step - size * LINE_HEIGHT) / 2
        items += [
            polyline([(0, top), (width, top)], theme.rule, 0.8),
            name.at(_INSET, top + (step - name.height) / 2),
            line_of_text(line.score, width - _INSET, middle, fonts, size, theme.ink, line.best, 1),
        ]
        x, y = left, top + (step - label * LINE_HEIGHT - (diameter or tall) - 3) / 2
        for group, rows, taken in groups[index]:
            title = clip(group.title, taken + _GROUP_GAP - 5, fonts, label)
            items += [line_of_text(title, x, y, fonts, label, theme.muted), rows.at(x, y + label * LINE_HEIGHT + 1)]
            x += taken + gap
    return Block(width, head + step * len(lines), items)


def _wrapped_name(name: str, width: float, height: float, size: float, look: Look) -> Block:
    """In smaller text if its lines are too high for the room, and clipped only after that."""
    blocks = (text_block(name, width, look.fonts, each, look.theme.ink, True, 0) for each in (size, BODY, 14))
    clipped = text_block(clip(name, width, look.fonts, BODY, True), width, look.fonts, BODY, look.theme.ink, True, 0)
    return next((block for block in blocks if block.height <= height), clipped)


def _groups(
    line: GroupLine, room: float, diameter: float, tall: float, label: float, look: Look
) -> list[tuple[RowCard, Block, float]]:
    """Each with its rows drawn, and the width that it takes. Bars are on one scale."""
    groups = line.groups
    if diameter:
        blocks = [mix_block(group.mix, room, diameter, look, 0) for group in line.groups]
    else:
        unit = room * 0.64 / sum(group.mix.weight for group in line.groups)
        blocks = [_bar_block(group.mix, group.mix.weight * unit, tall, look) for group in line.groups]
        groups = tuple(map(_with_hidden_counts, groups, blocks))
    wanted = [max(block.width, _title_width(group, label, look)) for group, block in zip(groups, blocks, strict=True)]
    spare = room - _GROUP_GAP * (len(blocks) - 1) - sum(block.width for block in blocks)
    granted = min(spare / (sum(wanted) - sum(block.width for block in blocks) or 1), 1)
    return [
        (group, block, block.width + (want - block.width) * granted)
        for group, block, want in zip(groups, blocks, wanted, strict=True)
    ]


def _with_hidden_counts(group: RowCard, bar: Block) -> RowCard:
    """Where a count does not fit inside the bar, they all follow the title."""
    counts = _unseen_counts(group.mix, bar)
    return group._replace(title=f"{group.title}  ({counts})") if counts else group


def _title_width(group: RowCard, size: float, look: Look) -> float:
    """A title may reach into the space after its group."""
    return look.fonts.width(group.title, size) - _GROUP_GAP + 12


def _chips_width(line: GroupLine, diameter: float, label: float, look: Look) -> float:
    chips = (mix_block(group.mix, 100 * diameter, diameter, look).width + _CHIP_GAP for group in line.groups)
    titles = (min(_title_width(group, label, look), 5 * label) for group in line.groups)
    return sum(map(max, chips, titles)) + _GROUP_GAP * (len(line.groups) - 1)


def flow_block(flow: Flow, width: float, height: float, look: Look) -> Block:
    def blocks() -> Iterator[Block]:
        for scale in _SCALES[1:]:
            widths = _branch_widths(flow.branches, width, scale, look)
            if _figures_fit(flow.branches, widths, scale, look):
                yield _flow_at_scale(flow, widths, width, height, scale, look)

    return _first_that_fits(blocks(), height)


def _branch_widths(cards: tuple[RowCard, ...], width: float, scale: _Scale, look: Look) -> list[float]:
    """Each card has room for its words. What is left goes to those that are narrow for their rows."""
    room = width - _CARD_GAP * (len(cards) - 1)
    words = [
        max(look.fonts.width(text, scale.text) for text in (card.figure, card.title, "0000")) + 16 for card in cards
    ]
    least = [min(each, room / len(cards)) for each in words] if sum(words) > room else words
    least = [
        max(each, min(room / len(cards), 8 * scale.text) * bool(card.remark))
        for each, card in zip(least, cards, strict=True)
    ]
    least = [each * min(room / sum(least), 1) for each in least]
    sizes = [len(card.mix.chips) if card.mix.chips and scale.chip else card.mix.weight for card in cards]
    short = [max(room * size / sum(sizes) - each, 0) + 1e-9 for each, size in zip(least, sizes, strict=True)]
    return [each + (room - sum(least)) * lack / sum(short) for each, lack in zip(least, short, strict=True)]


def _flow_at_scale(flow: Flow, widths: list[float], width: float, height: float, scale: _Scale, look: Look) -> Block:
    fitting = (width - 2 * scale.padding - 6) / max(len(flow.top.mix.chips), 1) - _CHIP_GAP
    top_scale = scale._replace(chip=min(scale.chip, fitting)) if fitting >= _LEAST_CHIP else scale
    top, least = _framed_card(flow.top, width, top_scale, look), 0.0
    if flow.beside:
        least = _narrow_cards(flow.beside, _branch_widths(flow.beside, width, scale, look), scale, look).height
    cards = _narrow_cards(flow.branches, widths, scale, look, least)
    titles = _branch_titles(flow.branches, widths, scale, look)
    label = max(title.height for title in titles) + 3
    room = height - top.height - label - _STUB
    bend = min(max(room - cards.height, _LEAST_BEND + max(scale.chip - 27, 0) * 2), _MOST_BEND, max(room * 0.3, 40))
    if cards.height < room - bend and flow.top.mix.chips:
        cards = _narrow_cards(flow.branches, widths, scale, look, min(room - bend, cards.height + 14))
    bend = min(max(room - cards.height, bend), 2 * _MOST_BEND)
    start, end = top.height + bend, top.height + bend + label + _STUB
    centres = [
        edge + each / 2
        for edge, each in zip(accumulate((each + _CARD_GAP for each in widths), initial=0.0), widths, strict=False)
    ]
    total = sum(card.mix.weight for card in flow.branches)
    weighed = ((each, card.mix.weight) for each, card in zip(widths, flow.branches, strict=True) if card.mix.weight)
    unit = min(width * 0.2 / total, *(0.6 * each / weight for each, weight in weighed))
    source = (width - total * unit - 4 * (len(widths) - 1)) / 2
    ribbons: list[Item] = []
    labels: list[Item] = []
    for card, centre, title in zip(flow.branches, centres, titles, strict=True):
        target = centre - card.mix.weight * unit / 2
        ribbons += _ribbon(card, unit, (source + (target - source) * _FAN, top.height), (target, start), end, look)
        source += card.mix.weight * unit + 4
        pill = Rect(
            0, 0, title.width + _PILL_SIDES, title.height + 3, look.theme.background, look.theme.label_border, 1
        )
        pill = pill._replace(x=centre - pill.width / 2, y=start + label - pill.height, radius=min(pill.height / 2, 14))
        labels += [pill, title.at(centre - title.width / 2, pill.y + 1.5)]
    return Block(width, end + cards.height, [*ribbons, top.at(0, 0), cards.at(0, end), *labels])


def _branch_titles(cards: tuple[RowCard, ...], widths: list[float], scale: _Scale, look: Look) -> list[Block]:
    """They wrap, then shrink, and are clipped only if that still takes too many lines."""
    rooms = [each + _CARD_GAP - _PILL_SIDES - 3 for each in widths]
    for size in (scale.text, min(scale.text, 15), SMALLEST):
        titles = [
            text_block(card.title, room, look.fonts, size, look.theme.ink)
            for card, room in zip(cards, rooms, strict=True)
        ]
        cut = [
            len(title.items) > (_TITLE_LINES if size == SMALLEST else 2)
            or longest_word(card.title, look.fonts, size) > room
            for card, room, title in zip(cards, rooms, titles, strict=True)
        ]
        if not any(cut):
            break
    return [
        one_line(clip(card.title, room, look.fonts, size), look.fonts, size, look.theme.ink) if is_cut else title
        for card, room, title, is_cut in zip(cards, rooms, titles, cut, strict=True)
    ]


def _ribbon(
    card: RowCard, unit: float, source: tuple[float, float], target: tuple[float, float], end: float, look: Look
) -> Iterator[Path]:
    """From the left edge at `source` it bends to the left edge at `target`, and then runs straight down to `end`."""
    (x, top), (to, bottom) = source, target
    middle = (top + bottom) / 2
    if not card.mix.segments:
        steps = (((x, middle), (to, middle), (to, bottom)), ((to, end),))
        yield Path(source, steps, None, look.theme.border, 1.2, dashed=True)
    # Moving an edge's control points up or down keeps the ribbon's width where it runs at a slant.
    breadth = card.mix.weight * unit
    lean = max(min((x - to) / (bottom - top), 1), -1) * min(1, (bottom - top) * 0.6 / max(breadth, 1))
    left = 0.0
    for segment in card.mix.segments:
        right = left + max(segment.weight * unit, 0.8) + 0.3  # a little under the next, so that no seam shows
        near, far = (middle + (edge - breadth / 2) * lean for edge in (left, right))
        outline = (
            ((x + left, near), (to + left, near), (to + left, bottom)),
            ((to + left, end),),
            ((to + right, end),),
            ((to + right, bottom),),
            ((to + right, far), (x + right, far), (x + right, top)),
        )
        yield Path((x + left, top), outline, mix(segment.color, look.theme.background, 0.25 if card.dashed else 0.5))
        left += segment.weight * unit
