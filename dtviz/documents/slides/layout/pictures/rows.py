"""Rows as chips or as a bar, the cards that hold them, and candidates that sort them into groups."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from dtviz.documents.slides.content.pictures import CardRow, Chip, GroupLine, GroupLines, Mix, RowCard, Votes
from dtviz.documents.slides.layout.frame import BODY, SMALLEST, Look
from dtviz.graphics.blocks import flowed, text_block
from dtviz.graphics.colors import ink_on, mix
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Item, Rect, line_of_text, polyline, stacked
from dtviz.graphics.wrap import clip

CARD_GAP, CHIP_GAP = 12.0, 3.0
_BAR_TEXT = 14.0
_NAME_SIZE, _GROUP_GAP, _INSET = 20.0, 20.0, 8.0
_TALLEST_LINE = 96.0


class Scale(NamedTuple):
    """The diameter of a chip, or 0 for bars, and the size of the text and the padding that go with it."""

    chip: float
    text: float
    padding: float


# From the largest down. Bars come in where chips cannot fit.
SCALES = (
    Scale(40, 21, 12), Scale(34, 20, 11), Scale(30, 18, 9), Scale(27, 17, 8), Scale(24, 16, 6), Scale(22, 14, 5),
    Scale(0, 17, 8), Scale(0, 15, 5), Scale(0, SMALLEST, 3),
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
    return min(most, pitch - CHIP_GAP, max(2 * (pitch - 6) / widest, 2 * SMALLEST))


def mix_block(rows: Mix, width: float, diameter: float, look: Look, align: float = 0.5) -> Block:
    """Chips in as few and as even lines as fit, or a bar with its counts."""
    if rows.chips and diameter:
        chips = [chip_block(chip, diameter, look) for chip in rows.chips]
        pitch = max(chip.width for chip in chips) + CHIP_GAP
        lines = ceil(len(chips) / max((width + CHIP_GAP) // pitch, 1))
        return flowed(chips, min(ceil(len(chips) / lines) * pitch, width), CHIP_GAP, align, CHIP_GAP)
    if not rows.segments:
        return Block(0, 0, ())
    if rows.span:
        return bar_block(rows, width * rows.weight / rows.span, 28, look)
    bar = bar_block(rows, width, 28, look)
    if not (counts := unseen_counts(rows, bar)):
        return bar
    under = text_block(counts, width + 8, look.fonts, _BAR_TEXT, look.theme.muted)
    return stacked([bar_block(rows, width, 12, look), under], 0, 0.5)


def unseen_counts(rows: Mix, bar: Block) -> str:
    """The counts of a few classes as a sum, if one of them does not fit inside the bar."""
    are_shown = len(bar.items) == 2 * len(rows.segments)
    return "" if are_shown or len(rows.segments) > 3 else " + ".join(segment.text for segment in rows.segments)


def bar_block(rows: Mix, width: float, height: float, look: Look) -> Block:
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


def card_frame(card: RowCard, width: float, height: float, look: Look) -> Rect:
    theme = look.theme
    fill = mix(card.color, theme.card, 0.1) if card.color and not card.dashed else theme.card
    return Rect(0, 0, width, height, fill, card.color or theme.border, 1.6 if card.color else 1.1, 10, card.dashed)


def headed_card(card: RowCard, width: float, scale: Scale, look: Look) -> Block:
    """What goes inside a wide card: its title and figure on one line, then its rows and its remark."""
    theme, room = look.theme, width - 2 * scale.padding
    figure = line_of_text(card.figure, room, 0, look.fonts, scale.text, theme.ink, align=1)
    title = clip(card.title, max(room - figure.width - 10, 2 * scale.text), look.fonts, scale.text, True)
    items = [line_of_text(title, 0, 0, look.fonts, scale.text, theme.ink, True), figure]
    heading = Block(room, scale.text * LINE_HEIGHT if card.title else 0, [each for each in items if each.text])
    rows = mix_block(card.mix, room, scale.chip, look, 0)
    remark = [text_block(card.remark, room, look.fonts, scale.text, theme.muted, align=0)] if card.remark else []
    return stacked([heading, rows, *remark], scale.padding * 0.55)


def captions(card: RowCard, width: float, scale: Scale, look: Look) -> Block:
    """The figure and the remark under a narrow card's rows."""
    fonts, theme, small = look.fonts, look.theme, max(scale.text - 2, SMALLEST)
    lines = [text_block(card.figure, width, fonts, scale.text, theme.ink)] if card.figure else []
    lines += [text_block(card.remark, width, fonts, small, theme.muted)] if card.remark else []
    return stacked(lines, 1, 0.5)


def narrow_cards(
    cards: tuple[RowCard, ...], widths: list[float], scale: Scale, look: Look, titled: bool, least_height: float = 0
) -> Block:
    """Side by side and equally high, with their captions level."""
    rooms = [width - 2 * min(scale.padding, 6) for width in widths]
    tops, bottoms = [], [captions(card, room, scale, look) for card, room in zip(cards, rooms, strict=True)]
    for card, room in zip(cards, rooms, strict=True):
        title = clip(card.title, room, look.fonts, scale.text, True) if titled else ""
        heading = [text_block(title, room, look.fonts, scale.text, look.theme.ink, True)] if title else []
        tops.append(stacked([*heading, mix_block(card.mix, room - 4, scale.chip, look)], 5, 0.5))
    upper, lower = (max(block.height for block in blocks) for blocks in (tops, bottoms))
    start = 2 * scale.padding + upper - scale.padding * 0.4
    height, x = start + lower + scale.padding * (0.8 if lower else 0.4), 0.0
    start, height = start + max(least_height - height, 0), max(least_height, height)
    items: list[Item] = []
    for card, width, top, bottom in zip(cards, widths, tops, bottoms, strict=True):
        items.append(card_frame(card, width, height, look)._replace(x=x))
        items += [top.at(x + (width - top.width) / 2, scale.padding), bottom.at(x + (width - bottom.width) / 2, start)]
        x += width + CARD_GAP
    return Block(x - CARD_GAP, height, items)


def card_row_block(row: CardRow, width: float, height: float, look: Look) -> Block:
    def blocks() -> Iterator[Block]:
        for scale in SCALES:
            if row.stacked:
                yield stacked([framed_card(card, width, scale, look) for card in row.cards], CARD_GAP)
                continue
            each = (width - CARD_GAP * (len(row.cards) - 1)) / len(row.cards)
            if figures_fit(row.cards, [each] * len(row.cards), scale, look):
                yield narrow_cards(row.cards, [each] * len(row.cards), scale, look, titled=True)

    return first_that_fits(blocks(), height)


def framed_card(card: RowCard, width: float, scale: Scale, look: Look) -> Block:
    inside = headed_card(card, width - 6, scale, look)
    height = inside.height + 2 * scale.padding
    return Block(width, height, [card_frame(card, width, height, look), inside.at(scale.padding + 3, scale.padding)])


def figures_fit(cards: tuple[RowCard, ...], widths: list[float], scale: Scale, look: Look) -> bool:
    """On one line each. The smallest scale has to do."""
    rooms = (width - 2 * min(scale.padding, 6) for width in widths)
    fits = all(look.fonts.width(card.figure, scale.text) <= room for card, room in zip(cards, rooms, strict=True))
    return fits or scale is SCALES[-1]


def first_that_fits(blocks: Iterator[Block], height: float) -> Block:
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
    pitch, last = (width - left - CHIP_GAP) / len(votes.rows), top + len(votes.lines) * step + _INSET
    widest = max(fonts.width(each.text, 1) for line in votes.lines for each in line.answers if each)
    small = min((pitch - 4 * CHIP_GAP) / (widest or 1), size)

    def tile(answer: Chip, x: float, y: float) -> Iterator[Item]:
        fill = mix(answer.color, theme.background, 0.1 if answer.hollow else 0.45)
        box = Rect(x + CHIP_GAP, y + CHIP_GAP, pitch - 2 * CHIP_GAP, step - 2 * CHIP_GAP, fill, radius=4)
        yield box._replace(stroke=answer.color, stroke_width=2) if answer.hollow else box
        if small >= SMALLEST:
            middle = y + (step - small * LINE_HEIGHT) / 2
            yield line_of_text(answer.text, x + pitch / 2, middle, fonts, small, ink_on(fill), align=0.5)

    items: list[Item] = [
        line_of_text(clip(votes.heading, width, fonts, BODY), 0, 0, fonts, BODY, theme.muted),
        polyline([(0, last - _INSET / 2), (width, last - _INSET / 2)], theme.ink, 1.4),
    ]
    diameter = diameter_within(pitch, votes.rows, min(step - CHIP_GAP, 36), look)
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
        blocks = [bar_block(group.mix, group.mix.weight * unit, tall, look) for group in line.groups]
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
    counts = unseen_counts(group.mix, bar)
    return group._replace(title=f"{group.title}  ({counts})") if counts else group


def _title_width(group: RowCard, size: float, look: Look) -> float:
    """A title may reach into the space after its group."""
    return look.fonts.width(group.title, size) - _GROUP_GAP + 12


def _chips_width(line: GroupLine, diameter: float, label: float, look: Look) -> float:
    chips = (mix_block(group.mix, 100 * diameter, diameter, look).width + CHIP_GAP for group in line.groups)
    titles = (min(_title_width(group, label, look), 5 * label) for group in line.groups)
    return sum(map(max, chips, titles)) + _GROUP_GAP * (len(line.groups) - 1)
