"""Branches as shapes: class-coloured ribbons as wide as their rows, or a textbook's straight lines."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from dtviz.diagram.content.model import Box, BranchContent
from dtviz.diagram.layout.cards.arrange import Arrangement, Level
from dtviz.graphics.scene import Block, Group, Path, Point, polyline

_TRUNK = 34.0
_THINNEST = 1.1
_LABEL_PLACE = 0.58  # how far along a straight line its label sits


class _Course(NamedTuple):
    """A ribbon's way from its start: how far across it reaches, and how far along it bends and ends."""

    reach: float
    bend_start: float
    bend_end: float
    end: float


def ribbons(boxes: Sequence[Box], shares: Sequence[float], cards: Sequence[Block], places: Arrangement) -> list[Group]:
    families: dict[int, list[tuple[int, BranchContent]]] = {}
    for index, box in enumerate(boxes):
        if box.parent is not None and box.branch:
            families.setdefault(box.parent, []).append((index, box.branch))
    trunk = _trunk(shares, cards, places)
    groups, shapes = [], cache(_ribbon)  # a large tree repeats the same few ribbons
    for parent, children in families.items():
        breadth, length = places.extent(cards[parent])
        widths = [max(shares[index] * trunk, _THINNEST) for index, _ in children]
        # Branches leave side by side, closer together where they would not fit their card.
        spread = sum(widths) + 1.2 * (len(children) - 1)
        squeeze = min(1.0, max(breadth - 10, 4) / spread)
        across = places.centres[parent] - spread * squeeze / 2
        start = places.levels[parent].cards + length - 3.5
        for (index, branch), width in zip(children, widths, strict=True):
            source = across + width * squeeze / 2
            across += (width + 1.2) * squeeze
            level = places.levels[index]
            course = _Course(
                round(places.centres[index] - source, 2),
                level.bend_start - start,
                level.bend_end - start,
                level.cards - start,
            )
            line, items = shapes(
                places.sideways, course, width, squeeze, branch.bands, branch.line_color, branch.dashed
            )
            x, y = places.point(source, start)
            groups.append(Group(items, x, y, 1, "branch", boxes[index].key, boxes[parent].key, line))
    return groups


def lines(
    boxes: Sequence[Box], cards: Sequence[Block], labels: Sequence[Block], places: Arrangement
) -> tuple[list[Group], dict[int, Point]]:
    """Straight lines, and the corners of labels that sit on them. On a crowded level, lines bend at the labels."""
    ends: dict[int, tuple[Point, Point]] = {}
    middles: dict[Level, list[tuple[int, float, float]]] = {}
    for index, box in enumerate(boxes):
        if box.parent is not None:
            level, source, target = places.levels[index], places.centres[box.parent], places.centres[index]
            ends[index] = (places.point(source, level.bend_start), places.point(target, level.cards))
            across = source + (target - source) * _LABEL_PLACE
            middles.setdefault(level, []).append((index, across, places.extent(labels[index])[0] / 2))
    corners: dict[int, Point] = {}
    for level, row in middles.items():
        roomy = all(left + half + 3 <= right - other for (_, left, half), (_, right, other) in pairwise(row))
        room = (level.cards - level.bend_start) * (1 - _LABEL_PLACE)
        if roomy and all(places.extent(labels[index])[1] / 2 + 2 <= room for index, _, _ in row):
            for index, across, _ in row:
                x, y = places.point(across, level.cards - room)
                corners[index] = (x - labels[index].width / 2, y - labels[index].height / 2)
    groups = []
    for index, (start, end) in ends.items():
        box = boxes[index]
        assert box.parent is not None and box.branch
        card_end = places.levels[box.parent].cards + places.extent(cards[box.parent])[1]
        elbow = [] if index in corners else [places.point(places.centres[index], places.levels[index].bend_end)]
        points = [places.point(places.centres[box.parent], card_end), start, *elbow, end]
        line = polyline(
            list(dict.fromkeys(points)), box.branch.color, 1.8 if box.branch.highlighted else 0.8, box.branch.dashed
        )
        groups.append(Group([line], role="branch", key=box.key, parent=boxes[box.parent].key, line=line))
    return groups, corners


def _trunk(shares: Sequence[float], cards: Sequence[Block], places: Arrangement) -> float:
    """The width of all the rows together, narrowed until no ribbon is broader than its card."""
    fits = [(places.extent(card)[0] - 6) / share for share, card in zip(shares, cards, strict=True) if share]
    return min(_TRUNK, places.extent(cards[0])[0] - 12, *fits)


def _ribbon(
    sideways: bool,
    course: _Course,
    width: float,
    squeeze: float,
    bands: tuple[tuple[str, float], ...],
    color: str,
    dashed: bool,
) -> tuple[Path, list[Path]]:
    """A ribbon from the origin: as one line, and as it is drawn."""
    reach, top, bottom, end = course
    middle = (top + bottom) / 2
    point = _right if sideways else _down
    curve = (point(0, middle), point(reach, middle), point(reach, bottom))
    steps = ((point(0, top),), curve, (point(reach, end),))
    line = Path((0, 0), steps, None, color, 0.8 if dashed else width, dashed)
    if not bands or (len(bands) == 1 and width <= 3):
        return line, [line]
    # Shifting an edge's control points along the tree keeps the ribbon's width where it runs at a slant.
    rise = bottom - top
    lean = -4 / 3 * (2 * reach / (hypot(2 * reach, rise) + rise)) * min(1.0, rise * 0.62 / width)
    paths = []
    left = -width / 2
    for band_color, fraction in bands:
        # Each band also runs a little under the next, so that no seam shows between them.
        right = min(left + fraction * width + 0.3, width / 2)
        left_source, right_source = left * squeeze, right * squeeze
        left_target, right_target = reach + left, reach + right
        left_middle, right_middle = middle + left * lean, middle + right * lean
        outline = (
            (point(left_source, top),),
            (point(left_source, left_middle), point(left_target, left_middle), point(left_target, bottom)),
            (point(left_target, end),),
            (point(right_target, end),),
            (point(right_target, bottom),),
            (point(right_target, right_middle), point(right_source, right_middle), point(right_source, top)),
            (point(right_source, 0),),
        )
        paths.append(Path(point(left_source, 0), outline, band_color))
        left += fraction * width
    return line, paths


def _down(across: float, along: float) -> Point:
    return across, along


def _right(across: float, along: float) -> Point:
    return along, across
