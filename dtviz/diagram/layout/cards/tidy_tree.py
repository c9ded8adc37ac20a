"""A tidy layout for nodes of unequal breadth, in linear time and without recursion.

Subtrees are rigid and packed by their contours (Reingold and Tilford, 1981). Averaging a packing from the left with
one from the right spaces the small subtrees between large ones evenly (Kennedy, 1996).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dtviz.diagram.content.model import children_of

# A parent this near a child's line moves onto it: an almost straight branch looks like a mistake.
_SNAP = 9.0


@dataclass(slots=True)
class _Contour:
    """A subtree's edges, deepest level first so that a parent is appended. Add `shift` for places around its root."""

    lefts: list[float]
    rights: list[float]
    shift: float = 0.0

    def copy(self) -> "_Contour":
        return _Contour(self.lefts[:], self.rights[:], self.shift)


def tidy_centres(parents: Sequence[int | None], breadths: Sequence[float], gap: float) -> list[float]:
    """The centre of each node, with the leftmost edge at 0. Parents must come before their children."""
    children = children_of(parents)
    # Subtrees of one shape are packed once. A shape is a root's breadth, and the numbers of the shapes under it.
    shapes: dict[tuple[float, tuple[int, ...]], int] = {}
    shape_of = [0] * len(parents)
    for node in reversed(range(len(parents))):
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
    centres = [-min(contours[-1].lefts) - contours[-1].shift] * len(parents)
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
