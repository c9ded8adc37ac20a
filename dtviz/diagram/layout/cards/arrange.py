"""Where each card and label goes.

A level has three bands: one where branches bend, one for their labels, one for cards. Outside the first, branches
run straight, so they never cross a card. `across` is x and `along` is y in a tree that grows down.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dtviz.diagram.layout.cards.tidy_tree import tidy_centres
from dtviz.graphics.scene import Block

Size = tuple[float, float]
_STUB = 4.0


class Level(NamedTuple):
    """Where a level's bands lie, along the tree."""

    bend_start: float
    bend_end: float
    cards: float


class Arrangement(NamedTuple):
    width: float
    height: float
    sideways: bool
    centres: list[float]
    levels: list[Level]  # each box's own

    def point(self, across: float, along: float) -> tuple[float, float]:
        return (along, across) if self.sideways else (across, along)

    def extent(self, block: Block) -> Size:
        """A block's size across and along."""
        return (block.height, block.width) if self.sideways else (block.width, block.height)

    def card_corner(self, index: int, card: Block) -> tuple[float, float]:
        centre, along = self.centres[index], self.levels[index].cards
        return (along, centre - card.height / 2) if self.sideways else (centre - card.width / 2, along)

    def label_corner(self, index: int, label: Block) -> tuple[float, float]:
        centre, end = self.centres[index], self.levels[index].cards - _STUB
        if self.sideways:
            return end - label.width, centre - label.height / 2
        return centre - label.width / 2, end - label.height


def arrange(
    parents: Sequence[int | None], cards: Sequence[Size], labels: Sequence[Size], sideways: bool, tight: bool = False
) -> Arrangement:
    """Places cards and labels of these sizes, each (width, height). `tight` leaves less air, for paper."""
    if sideways:
        cards, labels = [size[::-1] for size in cards], [size[::-1] for size in labels]
    breadths = [max(card[0], label[0]) for card, label in zip(cards, labels, strict=True)]
    gap = (3 if tight else 6) if sideways else (6 if tight else 12)
    centres = tidy_centres(parents, breadths, gap)

    depths = [0] * len(parents)
    by_depth: dict[int, list[tuple[float, float, float]]] = {}
    for index, parent in enumerate(parents):
        if parent is not None:
            depth = depths[index] = depths[parent] + 1
            lengths = (cards[index][1], labels[index][1], abs(centres[index] - centres[parent]))
            by_depth.setdefault(depth, []).append(lengths)

    levels, end = [Level(0, 0, 0)], cards[0][1]
    for level in by_depth.values():
        card_length, label_length, reach = map(max, zip(*level, strict=True))
        # Branches that reach far get more room to bend, or they would run flat and merge.
        bend = min(15 + reach * 0.07, 34) if tight else min(24 + reach * 0.09, 140)
        levels.append(Level(end, end + bend, end + bend + label_length + _STUB))
        end = levels[-1].cards + card_length
    breadth = max([centre + each / 2 for centre, each in zip(centres, breadths, strict=True)])
    width, height = (end, breadth) if sideways else (breadth, end)
    return Arrangement(width, height, sideways, centres, [levels[depth] for depth in depths])
