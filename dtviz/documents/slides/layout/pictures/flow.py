"""Rows flowing from a node down its branches, on ribbons as wide as their classes."""

from collections.abc import Iterator
from itertools import accumulate

from dtviz.documents.slides.content.pictures import Flow, RowCard
from dtviz.documents.slides.layout.frame import SMALLEST, Look
from dtviz.documents.slides.layout.pictures.rows import (
    CARD_GAP,
    CHIP_GAP,
    SCALES,
    Scale,
    figures_fit,
    first_that_fits,
    framed_card,
    narrow_cards,
)
from dtviz.graphics.blocks import one_line, text_block
from dtviz.graphics.colors import mix
from dtviz.graphics.scene import Block, Item, Path, Rect
from dtviz.graphics.wrap import clip, longest_word

_LEAST_BEND, _MOST_BEND = 26.0, 76.0
_STUB, _PILL_SIDES, _TITLE_LINES = 8.0, 15.0, 4
# A ribbon starts this far towards its branch, or neighbours that bend the same way would run together.
_FAN = 0.3
# The node's own chips shrink as far as this, if that keeps them on one line.
_LEAST_CHIP = 22.0


def flow_block(flow: Flow, width: float, height: float, look: Look) -> Block:
    def blocks() -> Iterator[Block]:
        for scale in SCALES[1:]:
            widths = _widths(flow.branches, width, scale, look)
            if figures_fit(flow.branches, widths, scale, look):
                yield _drawn(flow, widths, width, height, scale, look)

    return first_that_fits(blocks(), height)


def _widths(cards: tuple[RowCard, ...], width: float, scale: Scale, look: Look) -> list[float]:
    """Each card has room for its words. What is left goes to those that are narrow for their rows."""
    room = width - CARD_GAP * (len(cards) - 1)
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


def _drawn(flow: Flow, widths: list[float], width: float, height: float, scale: Scale, look: Look) -> Block:
    one_line = (width - 2 * scale.padding - 6) / max(len(flow.top.mix.chips), 1) - CHIP_GAP
    top_scale = scale._replace(chip=min(scale.chip, one_line)) if one_line >= _LEAST_CHIP else scale
    top, least = framed_card(flow.top, width, top_scale, look), 0.0
    if flow.beside:
        least = narrow_cards(flow.beside, _widths(flow.beside, width, scale, look), scale, look, False).height
    cards = narrow_cards(flow.branches, widths, scale, look, False, least)
    titles = _titles(flow.branches, widths, scale, look)
    label = max(title.height for title in titles) + 3
    room = height - top.height - label - _STUB
    bend = min(max(room - cards.height, _LEAST_BEND + max(scale.chip - 27, 0) * 2), _MOST_BEND, max(room * 0.3, 40))
    if cards.height < room - bend and flow.top.mix.chips:
        cards = narrow_cards(flow.branches, widths, scale, look, False, min(room - bend, cards.height + 14))
    bend = min(max(room - cards.height, bend), 2 * _MOST_BEND)
    start, end = top.height + bend, top.height + bend + label + _STUB
    centres = [
        edge + each / 2
        for edge, each in zip(accumulate((each + CARD_GAP for each in widths), initial=0.0), widths, strict=False)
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


def _titles(cards: tuple[RowCard, ...], widths: list[float], scale: Scale, look: Look) -> list[Block]:
    """They wrap, then shrink, and are clipped only if that still takes too many lines."""
    rooms = [each + CARD_GAP - _PILL_SIDES - 3 for each in widths]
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
