"""The cards of a diagram, their labels and their branches, put together as one tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from dtviz.diagram.content.model import Box, Diagram, ribbon_shares
from dtviz.diagram.layout.cards.arrange import Arrangement, Placement, arrange
from dtviz.diagram.layout.cards.branches import lines, ribbons
from dtviz.diagram.layout.cards.cards import Cards
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import NOTHING, Block, in_role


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
    placed = Placement(places, [box.parent for box in boxes], nodes, labels)
    keys, (xs, ys) = [box.nodes[0] for box in boxes], placed.label_corners()
    if cards.theme.branches == "ribbon":
        items = ribbons(boxes, np.array(ribbon_shares(boxes, cards.theme)), placed)
    else:
        items, corners = lines(boxes, nodes, labels, places)
        for index, corner in corners.items():
            xs[index], ys[index] = corner
    named = in_role("label", [label.items for label in labels], xs, ys, key=keys)
    items += compress(named, [box.branch for box in boxes])
    links = [box.link for box in boxes]
    items += in_role("node", [card.items for card in nodes], *placed.card_corners(), key=keys, link=links)
    return Block(places.width, places.height, items)


def _blocks(boxes: Sequence[Box], cards: Cards) -> tuple[list[Block], list[Block]]:
    """Each box's card, and the label on its branch."""
    labels = _once_each(lambda branch: cards.label(branch) if branch else NOTHING, [box.branch for box in boxes])
    return _once_each(cards.card, [box.content for box in boxes]), labels


def _once_each(make: Callable[[Any], Block], contents: Sequence[object]) -> list[Block]:
    """Boxes that look alike share one content, and its identity is far quicker to look up than its value."""
    ids = list(map(id, contents))
    blocks = {key: make(content) for key, content in dict(zip(ids, contents, strict=True)).items()}
    return [blocks[key] for key in ids]


def _arranged(boxes: Sequence[Box], cards: Cards, nodes: Sequence[Block], labels: Sequence[Block]) -> Arrangement:
    return arrange([box.parent for box in boxes], nodes, labels, cards.sideways, cards.narrow)
