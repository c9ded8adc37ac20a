"""Branches as shapes: class-coloured ribbons as wide as their rows, or a textbook's straight lines."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

from dtviz.diagram.content.model import Box, BranchContent, total_flow
from dtviz.diagram.layout.cards.arrange import Arrangement, Level
from dtviz.graphics.scene import Block, Group, Path, Point, polyline

_TRUNK = 34.0
_THINNEST = 1.1
_LABEL_PLACE = 0.58  # how far along a straight line its label sits


def ribbons(boxes: Sequence[Box], cards: Sequence[Block], places: Arrangement) -> list[Group]:
    families: dict[int, list[tuple[int, BranchContent]]] = {}
    for index, box in enumerate(boxes):
        if box.parent is not None and box.branch:
            families.setdefault(box.parent, []).append((index, box.branch))
    total = total_flow(boxes)
    scale = _trunk(boxes, cards, places, total) / total if total else 0
    groups = []
    for parent, children in families.items():
        breadth, length = places.extent(cards[parent])
        widths = [max((branch.flow or 0) * scale, _THINNEST) for _, branch in children]
        # Branches leave side by side, closer together where they would not fit their card.
        spread = sum(widths) + 1.2 * (len(children) - 1)
        squeeze = min(1.0, max(breadth - 10, 4) / spread)
        across = places.centres[parent] - spread * squeeze / 2
        start = places.levels[parent].cards + length - 3.5
        for (index, branch), width in zip(children, widths, strict=True):
            source = across + width * squeeze / 2
            across += (width + 1.2) * squeeze
            course = (places, start, source, places.centres[index], places.levels[index])
            line = _stroke(*course, branch, width)
            items = (
                [line] if len(branch.bands) < 2 and width <= 3 else _bands(*course, branch, width, squeeze) or [line]
            )
            groups.append(Group(items, role="branch", key=boxes[index].key, parent=boxes[parent].key, line=line))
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


def _trunk(boxes: Sequence[Box], cards: Sequence[Block], places: Arrangement, total: float) -> float:
    """The width of all the rows together, narrowed until no ribbon is broader than its card."""
    fits = [
        (places.extent(card)[0] - 6) * total / box.branch.flow
        for box, card in zip(boxes, cards, strict=True)
        if box.branch and box.branch.flow
    ]
    return min(_TRUNK, places.extent(cards[0])[0] - 12, *fits)


def _stroke(
    places: Arrangement, start: float, source: float, target: float, level: Level, branch: BranchContent, width: float
) -> Path:
    point, middle = places.point, (level.bend_start + level.bend_end) / 2
    curve = (point(source, middle), point(target, middle), point(target, level.bend_end))
    steps = ((point(source, level.bend_start),), curve, (point(target, level.cards),))
    return Path(point(source, start), steps, None, branch.line_color, 0.8 if branch.dashed else width, branch.dashed)


def _bands(
    places: Arrangement,
    start: float,
    source: float,
    target: float,
    level: Level,
    branch: BranchContent,
    width: float,
    squeeze: float,
) -> list[Path]:
    point, (top, bottom, end) = places.point, level
    reach, rise = target - source, bottom - top
    # Shifting an edge's control points along the tree keeps the ribbon's width where it runs at a slant.
    lean = -4 / 3 * (2 * reach / (hypot(2 * reach, rise) + rise)) * min(1.0, rise * 0.62 / width)
    paths = []
    left = -width / 2
    for color, fraction in branch.bands:
        # Each band also runs a little under the next, so that no seam shows between them.
        right = min(left + fraction * width + 0.3, width / 2)
        left_source, right_source = source + left * squeeze, source + right * squeeze
        left_target, right_target = target + left, target + right
        left_middle, right_middle = (top + bottom) / 2 + left * lean, (top + bottom) / 2 + right * lean
        steps = (
            (point(left_source, top),),
            (point(left_source, left_middle), point(left_target, left_middle), point(left_target, bottom)),
            (point(left_target, end),),
            (point(right_target, end),),
            (point(right_target, bottom),),
            (point(right_target, right_middle), point(right_source, right_middle), point(right_source, top)),
            (point(right_source, start),),
        )
        paths.append(Path(point(left_source, start), steps, color))
        left += fraction * width
    return paths
