"""Where each card and label goes.

A level has three bands: one where branches bend, one for their labels, one for cards. Outside the first, branches
run straight, so they never cross a card. `across` is x and `along` is y in a tree that grows down.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.layout.cards.tidy_tree import tidy_centres
from dtviz.graphics.scene import Block

Size = tuple[float, float]
Sizes = Sequence[Size | Block]  # each starts with a width and a height
Floats = NDArray[np.float64]
Points = tuple[list[float], list[float]]  # every x, and every y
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
        return self.point(self.centres[index] - self.extent(card)[0] / 2, self.levels[index].cards)


class Placement:
    """An Arrangement of blocks, as arrays with an entry for each box. The top box is its own parent."""

    def __init__(self, places: Arrangement, parents: Sequence[int | None], cards: Sizes, labels: Sizes) -> None:
        self.sideways = places.sideways
        self.parents = np.array([0, *parents[1:]])
        self.centres = np.array(places.centres)
        self.bend_starts, self.bend_ends, self.starts = map(np.array, zip(*places.levels, strict=True))
        self.breadths, self.lengths = _extents(cards, self.sideways)
        self.label_breadths, self.label_lengths = _extents(labels, self.sideways)

    def points(self, across: Floats, along: Floats) -> Points:
        return (along.tolist(), across.tolist()) if self.sideways else (across.tolist(), along.tolist())

    def card_corners(self) -> Points:
        return self.points(self.centres - self.breadths / 2, self.starts)

    def label_corners(self) -> Points:
        return self.points(self.centres - self.label_breadths / 2, self.starts - _STUB - self.label_lengths)


def arrange(
    parents: Sequence[int | None], cards: Sizes, labels: Sizes, sideways: bool, tight: bool = False
) -> Arrangement:
    """Places cards and labels of these sizes. `tight` leaves less air, for paper."""
    (card_breadths, card_lengths), (label_breadths, label_lengths) = (
        _extents(cards, sideways),
        _extents(labels, sideways),
    )
    breadths = np.maximum(card_breadths, label_breadths)
    gap = (3 if tight else 6) if sideways else (6 if tight else 12)
    centres = tidy_centres(parents, breadths.tolist(), gap)

    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent is None else depths[parent] + 1)
    across, longest = np.array(centres), np.zeros((3, max(depths) + 1))
    reaches = abs(across - across[np.array([0, *parents[1:]])])
    for most, each in zip(longest, (card_lengths, label_lengths, reaches), strict=True):
        np.maximum.at(most, depths, each)

    levels, end = [Level(0, 0, 0)], float(card_lengths[0])
    for card_length, label_length, reach in longest.T[1:].tolist():
        # Branches that reach far get more room to bend, or they would run flat and merge.
        bend = min(15 + reach * 0.07, 34) if tight else min(24 + reach * 0.09, 140)
        levels.append(Level(end, end + bend, end + bend + label_length + _STUB))
        end = levels[-1].cards + card_length
    breadth = float((across + breadths / 2).max())
    width, height = (end, breadth) if sideways else (breadth, end)
    return Arrangement(width, height, sideways, centres, [levels[depth] for depth in depths])


def _extents(sizes: Sizes, sideways: bool) -> tuple[Floats, Floats]:
    """The sizes across and along."""
    widths, heights = (np.fromiter(map(itemgetter(side), sizes), float, len(sizes)) for side in (0, 1))
    return (heights, widths) if sideways else (widths, heights)
