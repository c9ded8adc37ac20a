"""A plot of regions: as plain data in its final words and colours, and as shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.layout.frame import legend_block
from dtviz.graphics.charts import Axis, PlotArea, plot_area
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Point, Rect, Scene, circle, line_of_text, polyline, stacked
from dtviz.graphics.text import text_block
from dtviz.graphics.theme import Theme

_WIDTH, _HEIGHT, _MARGIN, _TEXT = 480.0, 350.0, 14.0, 10.0
# A strip that a label may stand in, and a share of the way along it.
Spot = tuple[Rect, float]


class Patch(NamedTuple):
    """A rectangle of one region. Only a region's largest has its `label`."""

    low: Point
    high: Point
    color: str
    label: str = ""


class Plateau(NamedTuple):
    """One level of a step function."""

    left: float
    right: float
    level: float
    label: str


class Dot(NamedTuple):
    """A row."""

    place: Point
    color: str
    outline: str


@dataclass(frozen=True)
class Plane:
    """A plot of regions: `patches` and `borders` for two features, or `steps` for one. `notes` say how to read it.

    Places are in the axes' own units.
    """

    x: Axis
    y: Axis
    dots: tuple[Dot, ...]
    patches: tuple[Patch, ...] = ()
    borders: tuple[tuple[Point, Point], ...] = ()
    steps: tuple[Plateau, ...] = ()
    heading: str = ""
    notes: tuple[str, ...] = ()
    legend_title: str = ""
    legend: tuple[LegendEntry, ...] = ()


def plane_scene(plane: Plane, fonts: Fonts, theme: Theme, lang: str) -> Scene:
    """The plot with its heading above, and its legend and notes below."""
    notes = [text_block(note, _WIDTH, fonts, 9, theme.muted, align=0) for note in plane.notes]
    parts = [
        text_block(plane.heading, _WIDTH, fonts, 15, theme.ink, True, 0),
        plane_block(plane, _WIDTH, _HEIGHT, fonts, theme, _TEXT),
        legend_block(plane.legend_title, plane.legend, _WIDTH, fonts, theme, _TEXT),
        stacked(notes, 1.5),
    ]
    whole = stacked(parts, 9)
    size, items = (_WIDTH + 2 * _MARGIN, whole.height + 2 * _MARGIN), [whole.at(_MARGIN, _MARGIN)]
    return Scene(*size, items, fonts, theme.background, plane.heading, " ".join(plane.notes), lang)


def plane_block(plane: Plane, width: float, height: float, fonts: Fonts, theme: Theme, size: float) -> Block:
    """The plot alone, with text of this size."""
    area = plot_area(plane.x, plane.y, width, height, fonts, theme, size)
    boxes = [_rectangle(area, patch.low, patch.high) for patch in plane.patches]
    # An outline of its own colour hides the seams between a region's rectangles.
    items: list[Item] = [
        box._replace(fill=patch.color, stroke=patch.color, stroke_width=0.3)
        for box, patch in zip(boxes, plane.patches, strict=True)
    ]
    line = size / (12 if len(plane.borders) <= 30 else 28)
    items += [polyline([area.place(*end) for end in border], theme.muted, line) for border in plane.borders]
    items += [area.frame._replace(stroke=theme.label_border if theme.legend else theme.ink, stroke_width=0.6)]
    dots = [area.place(*dot.place) for dot in plane.dots]
    radius = size * (0.45 if len(dots) <= 40 else 0.27 if len(dots) <= 450 else 0.16)
    items += [circle(area.place(*dot.place), radius, dot.color, dot.outline, radius / 4.5) for dot in plane.dots]
    for box, patch in zip(boxes, plane.patches, strict=True):
        items += _label(patch.label, _spots(box, size), dots, fonts, theme, size)
    items += _steps(plane, area, dots, fonts, theme, size)
    return Block(width, height, [*items, *area.items])


def _rectangle(area: PlotArea, low: Point, high: Point) -> Rect:
    (left, bottom), (right, top) = area.place(*low), area.place(*high)
    return Rect(left, top, right - left, bottom - top)


def _steps(
    plane: Plane, area: PlotArea, dots: Sequence[Point], fonts: Fonts, theme: Theme, size: float
) -> Iterator[Item]:
    ends = [(area.place(step.left, step.level), area.place(step.right, step.level)) for step in plane.steps]
    if ends and not plane.x.bands:
        yield polyline([point for pair in ends for point in pair], theme.muted, size / 14)
    for step, (left, right) in zip(plane.steps, ends, strict=True):
        yield polyline([left, right], theme.ink, size / 4.5)
        height = size * LINE_HEIGHT + 2
        above = Rect(left[0], max(left[1] - height - size / 3, area.frame.y), right[0] - left[0], height)
        below = above._replace(y=min(left[1] + size / 3, area.frame.y + area.frame.height - height))
        spots = [(strip, share) for strip in (above, below) for share in (0.5, 0.25, 0.75, 0.0, 1.0)]
        yield from _label(step.label, spots, dots, fonts, theme, size)


def _spots(box: Rect, size: float) -> list[Spot]:
    """Where a region's label may stand, the best first."""
    height, inset = size * LINE_HEIGHT + 2, min(size / 2, box.height / 10)
    if box.height < height + 2 * inset:
        return []
    tops = (box.y + inset + (box.height - height - 2 * inset) * share for share in (0.5, 0, 1, 0.25, 0.75))
    return [(box._replace(y=top, height=height), share) for top in tops for share in (0.5, 1.0, 0.0)]


def _label(
    text: str, spots: Sequence[Spot], dots: Sequence[Point], fonts: Fonts, theme: Theme, size: float
) -> list[Item]:
    """Places a label where it hides the fewest rows, and then crowds the fewest. Nothing if it does not fit."""
    width = fonts.width(text, size, True) + size * 0.7
    if not text or not spots or (spare := spots[0][0].width - width) < 2:
        return []
    inset = min(size / 2, spare / 2)
    frames = [strip._replace(x=strip.x + inset + (spare - 2 * inset) * share, width=width) for strip, share in spots]
    xs, ys = np.reshape(dots, (-1, 2)).T

    def rows_near(frame: Rect) -> tuple[int, int]:
        across = np.abs(xs - frame.x - frame.width / 2) - frame.width / 2
        distance = np.maximum(across, np.abs(ys - frame.y - frame.height / 2) - frame.height / 2)
        return int((distance < size / 4).sum()), int((distance < size).sum())

    frame = min(frames, key=rows_near)._replace(fill=theme.background, radius=size / 3)
    return [frame, line_of_text(text, frame.x + width / 2, frame.y + 1, fonts, size, theme.ink, True, 0.5)]
