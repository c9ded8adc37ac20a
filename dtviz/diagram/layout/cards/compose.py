"""The cards of a diagram, their labels and their branches, put together as one tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from dtviz.diagram.content.model import Box, Diagram, ribbon_shares
from dtviz.diagram.layout.cards.arrange import Arrangement, arrange
from dtviz.diagram.layout.cards.branches import lines, ribbons
from dtviz.diagram.layout.cards.cards import Cards
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Group, Point

_NO_LABEL = Block(0, 0, ())


@dataclass(frozen=True)
class CardsLayout:
    diagram: Diagram
    fonts: Fonts
    narrow: bool = False

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        places = _arranged(boxes, self._cards, *_blocks(boxes, self._cards))
        return places.width, places.height

    def block(self, boxes: Sequence[Box]) -> Block:
        return tree_block(boxes, self._cards)

    @cached_property
    def _cards(self) -> Cards:
        return Cards(self.diagram, self.fonts, self.narrow)


def tree_block(boxes: Sequence[Box], cards: Cards, places: Arrangement | None = None) -> Block:
    """Branches, then labels, then nodes, each as a Group with its role."""
    nodes, labels = _blocks(boxes, cards)
    places = places or _arranged(boxes, cards, nodes, labels)
    corners: dict[int, Point] = {}
    if cards.theme.branches == "ribbon":
        items = ribbons(boxes, ribbon_shares(boxes, cards.theme), nodes, places)
    else:
        items, corners = lines(boxes, nodes, labels, places)
    for index, (box, label) in enumerate(zip(boxes, labels, strict=True)):
        if box.branch:
            x, y = corners.get(index) or places.label_corner(index, label)
            items.append(Group(label.items, x, y, 1, "label", box.key))
    for index, (box, card) in enumerate(zip(boxes, nodes, strict=True)):
        x, y = places.card_corner(index, card)
        items.append(Group(card.items, x, y, 1, "node", box.key, link=box.link))
    return Block(places.width, places.height, items)


def _blocks(boxes: Sequence[Box], cards: Cards) -> tuple[list[Block], list[Block]]:
    """Each box's card, and the label on its branch."""
    labels = [cards.label(box.branch) if box.branch else _NO_LABEL for box in boxes]
    return [cards.card(box.content) for box in boxes], labels


def _arranged(boxes: Sequence[Box], cards: Cards, nodes: Sequence[Block], labels: Sequence[Block]) -> Arrangement:
    card_sizes, label_sizes = [card[:2] for card in nodes], [label[:2] for label in labels]
    return arrange([box.parent for box in boxes], card_sizes, label_sizes, cards.sideways, cards.narrow)
