"""From a Diagram to a Scene: the tree, with its heading above and its legend below."""

from collections.abc import Sequence

from dtviz.diagram.content.model import Box, Diagram
from dtviz.diagram.layout.cards.arrange import Arrangement, arrange
from dtviz.diagram.layout.cards.branches import lines, ribbons
from dtviz.diagram.layout.cards.cards import SMALL, Cards
from dtviz.graphics.blocks import flowed, swatch, text_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Group, Item, Point, Scene, beside, stacked
from dtviz.graphics.wrap import clip

MARGIN = 14.0
_NO_LABEL = Block(0, 0, ())


def compose(diagram: Diagram, fonts: Fonts, narrow: bool = False) -> Scene:
    tree = tree_block(diagram.boxes, Cards(diagram, fonts, narrow))
    width = max(tree.width, 230 if diagram.heading or diagram.subheadings or diagram.caption else 0)
    header, footer = header_block(diagram, fonts, width), footer_block(diagram, fonts, width)
    centred = Block(width, tree.height, [tree.at((width - tree.width) / 2, 0)])
    whole = stacked([header, centred, footer], 16)
    margin = 3 if narrow else MARGIN
    return scene_of(diagram, fonts, whole.width + 2 * margin, whole.height + 2 * margin, [whole.at(margin, margin)])


def scene_of(diagram: Diagram, fonts: Fonts, width: float, height: float, items: Sequence[Item]) -> Scene:
    return Scene(width, height, items, fonts, diagram.theme.background, diagram.name, diagram.description, diagram.lang)


def place(boxes: Sequence[Box], cards: Cards) -> Arrangement:
    card_sizes = [cards.card(box.content)[:2] for box in boxes]
    label_sizes = [cards.label(box.branch)[:2] if box.branch else (0, 0) for box in boxes]
    return arrange([box.parent for box in boxes], card_sizes, label_sizes, cards.sideways, cards.narrow)


def tree_block(boxes: Sequence[Box], cards: Cards, places: Arrangement | None = None) -> Block:
    """Branches, then labels, then nodes, each as a Group with its role."""
    places = places or place(boxes, cards)
    nodes = [cards.card(box.content) for box in boxes]
    labels = [cards.label(box.branch) if box.branch else _NO_LABEL for box in boxes]
    corners: dict[int, Point] = {}
    if cards.theme.branches == "ribbon":
        items = ribbons(boxes, nodes, places)
    else:
        items, corners = lines(boxes, nodes, labels, places)
    for index, (box, label) in enumerate(zip(boxes, labels, strict=True)):
        if box.branch:
            corner = corners.get(index) or places.label_corner(index, label)
            items.append(Group(label.items, *corner, role="label", key=box.key))
    for index, (box, card) in enumerate(zip(boxes, nodes, strict=True)):
        items.append(Group(card.items, *places.card_corner(index, card), role="node", key=box.key, link=box.link))
    return Block(places.width, places.height, items)


def header_block(diagram: Diagram, fonts: Fonts, width: float) -> Block:
    ink = diagram.theme.ink
    heading = [text_block(diagram.heading, width, fonts, 16, ink, True, 0)] if diagram.heading else []
    return stacked([*heading, *(text_block(line, width, fonts, 10.5, ink, align=0) for line in diagram.subheadings)], 3)


def footer_block(diagram: Diagram, fonts: Fonts, width: float) -> Block:
    """The legend, with the caption beside it where there is room and under it otherwise."""
    legend = legend_block(diagram, fonts, width)
    if not diagram.caption:
        return legend
    caption = text_block(diagram.caption, width, fonts, SMALL, diagram.theme.muted, align=0)
    spare = width - legend.width - caption.width
    return (
        beside([legend, caption], spare if width < 1400 else min(spare, 260))
        if spare >= 20
        else stacked([legend, caption], 3)
    )


def legend_block(diagram: Diagram, fonts: Fonts, width: float, size: float = 10) -> Block:
    def line(text: str, bold: bool = False) -> Block:
        room = min(width - 2 * size, 24 * size)
        return text_block(clip(text, room, fonts, size, bold), width, fonts, size, diagram.theme.ink, bold, 0)

    entries = [line(diagram.legend_title, bold=True)] if diagram.legend_title else []
    for color, text in diagram.legend:
        entries.append(beside([swatch(color, size * 0.9), line(text)], size * 0.35) if color else line(text))
    return flowed(entries, width, size, align=0, leading=1)
