"""Branches as shapes: class-coloured ribbons as wide as their rows, or a textbook's straight lines."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from math import hypot

import numpy as np

from dtviz.diagram.content.model import Bands, Box, line_color
from dtviz.diagram.layout.cards.arrange import Arrangement, Floats, Level, Placement
from dtviz.graphics.scene import Block, Group, Path, Point, in_role, polyline

_TRUNK = 34.0
_THINNEST = 1.1
_BETWEEN = 1.2
_LABEL_PLACE = 0.58  # how far along a straight line its label sits


def ribbons(boxes: Sequence[Box], shares: Floats, places: Placement) -> list[Group]:
    """The ribbons, family by family."""
    children = 1 + np.argsort(places.parents[1:], kind="stable")
    parents = places.parents[children]
    widths = np.maximum(shares[children] * _trunk(shares, places.breadths), _THINNEST)
    # Branches leave side by side, closer together where they would not fit their card.
    spreads = np.bincount(parents, widths + _BETWEEN)[parents] - _BETWEEN
    squeezes = np.minimum(1.0, np.maximum(places.breadths[parents] - 10, 4) / spreads)
    before = np.cumsum(widths + _BETWEEN) - (widths + _BETWEEN)
    before -= before[np.searchsorted(parents, parents)]
    sources = places.centres[parents] + (before + widths / 2 - spreads / 2) * squeezes
    starts = places.starts[parents] + places.lengths[parents] - 3.5
    ends = (along[children] - starts for along in (places.bend_starts, places.bend_ends, places.starts))
    reaches = (places.centres[children] - sources).round(2)
    courses = zip(*(each.tolist() for each in (reaches, *ends, widths, squeezes)), strict=True)

    # A large tree repeats the same few ribbons, with other labels.
    below = [boxes[child] for child in children.tolist()]
    looks = [(branch.bands, branch.color, branch.dashed) for box in below if (branch := box.branch)]
    shapes = list(map(cache(partial(_ribbon, places.sideways)), courses, looks))
    return in_role(
        "branch",
        [paths for _, paths in shapes],
        *places.points(sources, starts),
        key=[box.nodes[0] for box in below],
        parent=[boxes[parent].nodes[0] for parent in parents.tolist()],
        line=[line for line, _ in shapes],
    )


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


def _trunk(shares: Floats, breadths: Floats) -> float:
    """The width of all the rows together, narrowed until no ribbon is broader than its card."""
    fits = (breadths[shares > 0] - 6) / shares[shares > 0]
    return float(fits.min(initial=min(_TRUNK, breadths[0] - 12)))


def _ribbon(sideways: bool, course: tuple[float, ...], look: tuple[Bands, str, bool]) -> tuple[Path, list[Path]]:
    """A ribbon from the origin: as one line, and as it is drawn.

    It reaches across, bends from `top` to `bottom` and stops at `end`. Its width is squeezed where it starts.
    """
    reach, top, bottom, end, width, squeeze = course
    bands, color, dashed = look
    middle = (top + bottom) / 2
    point = _right if sideways else _down
    curve = (point(0, middle), point(reach, middle), point(reach, bottom))
    steps = ((point(0, top),), curve, (point(reach, end),))
    line = Path((0, 0), steps, None, line_color(bands, color), 0.8 if dashed else width, dashed)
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
