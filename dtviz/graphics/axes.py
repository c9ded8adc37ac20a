"""A frame with two labelled axes, and the scales that place values in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Item, Point, Rect, line_of_text, polyline
from dtviz.graphics.theme import Theme
from dtviz.graphics.wrap import clip


class AxisLabel(NamedTuple):
    """A `strong` label is bold, and keeps its place where two would overlap."""

    value: float
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Axis:
    """On an axis of `bands`, each label names the stretch around it, and has no tick."""

    title: str
    low: float
    high: float
    labels: tuple[AxisLabel, ...]
    bands: bool = False

    def share(self, value: float) -> float:
        return (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2)


class PlotArea(NamedTuple):
    """`frame` is the rectangle that the data goes in, and `items` are the axes around it."""

    x: Axis
    y: Axis
    frame: Rect
    items: Sequence[Item]

    def place(self, x: float, y: float) -> Point:
        frame = self.frame
        return frame.x + self.x.share(x) * frame.width, frame.y + (1 - self.y.share(y)) * frame.height


def plot_area(x: Axis, y: Axis, width: float, height: float, fonts: Fonts, theme: Theme, size: float) -> PlotArea:
    """The y axis has its title above it, so that no text is turned."""
    line, tick = size * LINE_HEIGHT, size * 0.35
    y_labels = [each._replace(text=clip(each.text, width * 0.27, fonts, size, each.strong)) for each in y.labels]
    left = max((fonts.width(each.text, size, each.strong) for each in y_labels), default=0) + tick * 2
    left = max(left, size * 2)
    frame = Rect(left, line * 1.7, width - left - size * 1.5, height - line * 4.3)
    area = PlotArea(x, y, frame, ())
    bottom = frame.y + frame.height

    def text(label: AxisLabel, across: float, top: float, align: float) -> Item:
        color = theme.ink if label.strong or (x.bands if align == 0.5 else y.bands) else theme.muted
        return line_of_text(label.text, across, top, fonts, size, color, label.strong, align)

    x_title, y_title = (clip(axis.title, frame.width, fonts, size, True) for axis in (x, y))
    items: list[Item] = [
        line_of_text(y_title, 0, 0, fonts, size, theme.ink, True),
        line_of_text(x_title, frame.x + frame.width / 2, height - line, fonts, size, theme.ink, True, 0.5),
    ]
    for label in _apart(
        y_labels, [y.share(each.value) * frame.height for each in y_labels], [line * 0.9] * len(y_labels)
    ):
        down = area.place(x.low, label.value)[1]
        items.append(text(label, left - tick * 1.8, down - line / 2, 1))
        items += [] if y.bands else [polyline([(left - tick, down), (left, down)], theme.muted, size / 16)]

    places = [x.share(each.value) * frame.width for each in x.labels]
    room = (
        max(min((b - a for a, b in pairwise(places)), default=frame.width) - size / 2, size * 3) if x.bands else width
    )
    x_labels = [each._replace(text=clip(each.text, room, fonts, size, each.strong)) for each in x.labels]
    widths = [fonts.width(each.text, size, each.strong) for each in x_labels]
    for label in _apart(x_labels, places, [each + size * 0.45 for each in widths]):
        across, half = area.place(label.value, y.low)[0], fonts.width(label.text, size, label.strong) / 2
        if half <= across <= width - half:
            items.append(text(label, across, bottom + tick * 1.3, 0.5))
            items += [] if x.bands else [polyline([(across, bottom), (across, bottom + tick)], theme.muted, size / 16)]
    return area._replace(items=items)


def _apart(labels: Sequence[AxisLabel], places: Sequence[float], sizes: Sequence[float]) -> list[AxisLabel]:
    """Those that can stand without overlap: the strong ones first, and otherwise in the order given."""
    kept: list[int] = []
    for index in sorted(range(len(labels)), key=lambda index: not labels[index].strong):
        if all(abs(places[index] - places[other]) >= (sizes[index] + sizes[other]) / 2 for other in kept):
            kept.append(index)
    return [labels[index] for index in kept]
