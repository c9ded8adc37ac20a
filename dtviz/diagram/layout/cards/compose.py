"""The cards of a diagram, their labels and their branches, put together as one tree."""

from collections.abc import Sequence

from dtviz.diagram.content.model import Box
from dtviz.diagram.layout.cards.arrange import Arrangement
from dtviz.diagram.layout.cards.cards import Cards
from dtviz.graphics.scene import Block


def tree_block(boxes: Sequence[Box], cards: Cards, places: Arrangement) -> Block:
    return cards.block(boxes, places)
