"""Where each row goes down the page: the higher rate or mean first, and the leaves evenly spaced."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from dtviz.diagram.content.model import Box, children_of

_CLEARANCE = 2.0


def ranked_children(boxes: Sequence[Box]) -> list[list[int]]:
    """Each box's children, by index. A booster's split, which has no score of its own, ranks by its highest leaf."""
    children, ranks = children_of([box.parent for box in boxes]), [inf] * len(boxes)
    for index, box in reversed(list(enumerate(boxes))):
        children[index].sort(key=ranks.__getitem__)
        if box.content.summary and box.content.summary.number is not None:
            ranks[index] = -box.content.summary.number
        elif children[index]:
            ranks[index] = ranks[children[index][0]]
    return children


def top_down(children: Sequence[Sequence[int]], parents_first: bool) -> list[int]:
    """Every box from the top of the page down. A parent comes before its children, or else in their middle."""
    order = []
    stack = [(0, False)]
    while stack:
        index, is_due = stack.pop()
        if is_due or not children[index]:
            order.append(index)
            continue
        family = [(child, False) for child in children[index]]
        family.insert(0 if parents_first else len(family) // 2, (index, True))
        stack += reversed(family)
    return order


class Footprint(NamedTuple):
    """A rectangle that a node needs. `top` and `bottom` are measured from the node's own line."""

    left: float
    right: float
    top: float
    bottom: float


def spaced(
    footprints: Sequence[Sequence[Footprint]], is_leaf: Sequence[bool], pitch: tuple[float, float]
) -> list[float]:
    """The y of each node, given from the top down. Nothing reaches above 0.

    Leaves are as far apart as the two that need the most room, within the range of `pitch`. A split stands midway
    between the leaves beside it, or as near to that as it can.
    """
    distances = _least_distances(footprints)
    leaves = [index for index, leaf in enumerate(is_leaf) if leaf]
    places = _highest(footprints, distances, is_leaf, 0)
    needed = max((places[below] - places[above] for above, below in pairwise(leaves)), default=0)
    places = _highest(footprints, distances, is_leaf, min(max(needed, pitch[0]), pitch[1]))

    lowest = [float("inf")] * len(places)
    for index in reversed(range(len(places))):
        if not is_leaf[index] and index:
            middle = (places[index - 1] + places[index + 1]) / 2
            places[index] = max(places[index], min(middle, lowest[index]))
        for above, distance in distances[index].items():
            lowest[above] = min(lowest[above], places[index] - distance)
    return places


def _least_distances(footprints: Sequence[Sequence[Footprint]]) -> list[dict[int, float]]:
    """For each node, how far it must be below each of the nodes above that it could touch."""
    tallest = max(each.bottom - each.top for own in footprints for each in own)
    reach = 3 + int(tallest / 3)  # two nodes in a row take at least one line of text
    distances = []
    for index, own in enumerate(footprints):
        least = {index - 1: _CLEARANCE} if index else {}
        for above in range(max(index - reach, 0), index):
            for upper in footprints[above]:
                for lower in own:
                    if upper.left < lower.right and lower.left < upper.right:
                        least[above] = max(least.get(above, 0), upper.bottom - lower.top + _CLEARANCE)
        distances.append(least)
    return distances


def _highest(
    footprints: Sequence[Sequence[Footprint]], distances: list[dict[int, float]], is_leaf: Sequence[bool], pitch: float
) -> list[float]:
    places: list[float] = []
    last_leaf = -pitch
    for own, least, leaf in zip(footprints, distances, is_leaf, strict=True):
        y = max([-min(each.top for each in own), *(places[above] + distance for above, distance in least.items())])
        if leaf:
            y = last_leaf = max(y, last_leaf + pitch)
        places.append(y)
    return places
