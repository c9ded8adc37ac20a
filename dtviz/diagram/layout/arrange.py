"""Where each card and label goes.

A level has three bands: one where branches bend, one for their labels, one for cards. Outside the first, branches
run straight, so they never cross a card. `across` is x and `along` is y in a tree that grows down.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.model import Box, children_of, depths_of
from dtviz.graphics.scene import Block

Blocks = Sequence[Block]
Floats = NDArray[np.float64]
Points = tuple[list[float], list[float]]  # every x, and every y
_STUB = 4.0
# A parent this near a child's line moves onto it: an almost straight branch looks like a mistake.
_SNAP = 9.0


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

    def extent(self, block: Block) -> tuple[float, float]:
        """A block's size across and along."""
        return (block.height, block.width) if self.sideways else (block.width, block.height)

    def card_corner(self, index: int, card: Block) -> tuple[float, float]:
        return self.point(self.centres[index] - self.extent(card)[0] / 2, self.levels[index].cards)


class Placement:
    """An Arrangement of blocks, as arrays with an entry for each box. The top box is its own parent."""

    def __init__(self, places: Arrangement, boxes: Sequence[Box], cards: Blocks, labels: Blocks) -> None:
        self.sideways = places.sideways
        self.parents = _parents(boxes)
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


def arrange(boxes: Sequence[Box], cards: Blocks, labels: Blocks, sideways: bool, tight: bool) -> Arrangement:
    """Places the boxes' cards and labels. `tight` leaves less air, for paper."""
    card_breadths, card_lengths = _extents(cards, sideways)
    label_breadths, label_lengths = _extents(labels, sideways)
    breadths = np.maximum(card_breadths, label_breadths)
    gap = (3 if tight else 6) if sideways else (6 if tight else 12)
    centres = _tidy_centres(children_of(boxes), breadths.tolist(), gap)

    depths = depths_of(boxes)
    across, longest = np.array(centres), np.zeros((3, max(depths) + 1))
    reaches = abs(across - across[_parents(boxes)])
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


def _parents(boxes: Sequence[Box]) -> NDArray[np.intp]:
    return np.array([box.parent or 0 for box in boxes])


def _extents(blocks: Blocks, sideways: bool) -> tuple[Floats, Floats]:
    """The sizes across and along."""
    widths, heights = (np.fromiter(map(itemgetter(side), blocks), float, len(blocks)) for side in (0, 1))
    return (heights, widths) if sideways else (widths, heights)


@dataclass(slots=True)
class _Contour:
    """A subtree's edges, deepest level first so that a parent is appended. Add `shift` for places around its root."""

    lefts: list[float]
    rights: list[float]
    shift: float = 0.0

    def copy(self) -> "_Contour":
        return _Contour(self.lefts[:], self.rights[:], self.shift)


def _tidy_centres(children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float) -> list[float]:
    """The centre of each node, with the leftmost edge at 0, in linear time. Parents must come before their children.

    Subtrees are rigid and packed by their contours (Reingold and Tilford, 1981). Averaging a packing from the left with
    one from the right spaces the small subtrees between large ones evenly (Kennedy, 1996).
    """
    # Subtrees of one shape are packed once. A shape is a root's breadth, and the numbers of the shapes under it.
    shapes: dict[tuple[float, tuple[int, ...]], int] = {}
    shape_of = [0] * len(children)
    for node in reversed(range(len(children))):
        below = tuple([shape_of[child] for child in children[node]]) if children[node] else ()
        shape_of[node] = shapes.setdefault((breadths[node], below), len(shapes))
    uses = Counter([shape for _, below in shapes for shape in below])
    contours: list[_Contour] = []
    offsets: list[list[float]] = []
    for breadth, below in shapes:
        siblings = [contours[shape].copy() if uses[shape] > 1 else contours[shape] for shape in below]
        offsets.append(_offsets(siblings, gap) if below else [])
        contours.append(contour := _merged(siblings, offsets[-1]) if below else _Contour([], []))
        contour.lefts.append(-breadth / 2 - contour.shift)
        contour.rights.append(breadth / 2 - contour.shift)
    centres = [-min(contours[-1].lefts) - contours[-1].shift] * len(children)
    for node, family in enumerate(children):
        if family:
            for child, offset in zip(family, offsets[shape_of[node]], strict=True):
                centres[child] = centres[node] + offset
    return centres


def _offsets(contours: list[_Contour], gap: float) -> list[float]:
    """Where siblings go, around their parent."""
    if len(contours) == 1:
        return [0.0]
    # Below the second tallest nothing can collide. Stopping there is what keeps the time linear.
    levels = sorted([len(contour.lefts) for contour in contours])[-2]
    places = _side_by_side(contours, gap) if levels == 1 else _interlocked(contours, levels, gap)
    middle = (places[0] + places[-1]) / 2
    nearest = min(places, key=lambda place: abs(place - middle)) if len(places) > 2 else middle
    origin = nearest if abs(nearest - middle) <= _SNAP else middle
    return [place - origin for place in places]


def _side_by_side(contours: list[_Contour], gap: float) -> list[float]:
    """The usual case, in which only the siblings themselves can collide."""
    places = [0.0]
    for first, second in pairwise(contours):
        places.append(places[-1] + first.rights[-1] + first.shift + gap - second.lefts[-1] - second.shift)
    return places


def _interlocked(contours: list[_Contour], levels: int, gap: float) -> list[float]:
    lefts = [[edge + each.shift for edge in each.lefts[: -levels - 1 : -1]] for each in contours]
    rights = [[edge + each.shift for edge in each.rights[: -levels - 1 : -1]] for each in contours]
    places = _packed(lefts, rights, gap)
    if len(contours) > 2:
        mirrored = [[[-edge for edge in side] for side in sides[::-1]] for sides in (rights, lefts)]
        backward = _packed(mirrored[0], mirrored[1], gap)[::-1]
        places = [(forth - back) / 2 for forth, back in zip(places, backward, strict=True)]
    return places


def _packed(lefts: list[list[float]], rights: list[list[float]], gap: float) -> list[float]:
    places = [0.0]
    wall = list(rights[0])
    for left, right in zip(lefts[1:], rights[1:], strict=True):
        place = gap + max([taken - edge for taken, edge in zip(wall, left, strict=False)])
        wall[: len(right)] = [edge + place for edge in right]
        places.append(place)
    return places


def _merged(contours: list[_Contour], offsets: list[float]) -> _Contour:
    for contour, offset in zip(contours, offsets, strict=True):
        contour.shift += offset
    tallest = max(contours, key=lambda contour: len(contour.lefts))
    for contour in contours:
        if contour is not tallest:
            shift = contour.shift - tallest.shift
            for level in range(-len(contour.lefts), 0):
                if (left := contour.lefts[level] + shift) < tallest.lefts[level]:
                    tallest.lefts[level] = left
                if (right := contour.rights[level] + shift) > tallest.rights[level]:
                    tallest.rights[level] = right
    return tallest
