"""Axes, and the charts of slides and reports: each as plain data, and as shapes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Point, Rect, circle, line_of_text, polyline
from dtviz.graphics.text import clip
from dtviz.graphics.theme import Theme

_MOST_DOTS = 30


class AxisLabel(NamedTuple):
    """A label at a value. A `strong` one is bold, and keeps its place where two would overlap."""

    value: float
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Axis:
    """A scale with its title and labels. On an axis of `bands`, a label names a stretch, and has no tick."""

    title: str
    low: float
    high: float
    labels: tuple[AxisLabel, ...]
    bands: bool = False

    @classmethod
    def through(cls, title: str, ticks: Iterable[tuple[float, str]]) -> "Axis":
        """The axis that runs from the first tick to the last. Each is a value and its text."""
        labels = tuple(AxisLabel(*tick) for tick in ticks)
        return cls(title, labels[0].value, labels[-1].value, labels)

    def share(self, value: float) -> float:
        return (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2)


class PlotArea(NamedTuple):
    """A plot's axes in place. `frame` is the rectangle that the data goes in, and `items` are the axes around it."""

    x: Axis
    y: Axis
    frame: Rect
    items: Sequence[Item]

    def place(self, x: float, y: float) -> Point:
        frame = self.frame
        return frame.x + self.x.share(x) * frame.width, frame.y + (1 - self.y.share(y)) * frame.height


def plot_area(x: Axis, y: Axis, width: float, height: float, fonts: Fonts, theme: Theme, size: float) -> PlotArea:
    """Lays out two axes. The y axis has its title above it, so that no text is turned."""
    line, tick = size * LINE_HEIGHT, size * 0.35
    y_labels = [each._replace(text=clip(each.text, width * 0.27, fonts, size, each.strong)) for each in y.labels]
    left = max((fonts.width(each.text, size, each.strong) for each in y_labels), default=0) + tick * 2
    first = [fonts.width(each.text, size, each.strong) / 2 + 1 for each in x.labels if each.value == x.low]
    left = max([left, size * 2, *first])
    last = [fonts.width(each.text, size, each.strong) / 2 + 1 for each in x.labels if each.value == x.high]
    frame = Rect(left, line * 1.7, width - left - max([size * 1.5, *last]), height - line * 4.3)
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


class Series(NamedTuple):
    points: tuple[Point, ...]
    color: str
    name: str = ""
    dashed: bool = False
    joined: bool = True


class Whisker(NamedTuple):
    """An upright bar."""

    x: float
    low: float
    high: float
    color: str


@dataclass(frozen=True)
class Plot:
    """A chart of lines and dots. `mark` is a point to ring, and to label `mark_text`."""

    series: tuple[Series, ...]
    x: Axis
    y: Axis
    mark: Point | None = None
    mark_text: str = ""
    whiskers: tuple[Whisker, ...] = ()


def round_steps(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers that span the range."""
    span = (max(high / 2 - low / 2, abs(high) * 1e-9, 1e-300) if low or high else 1e-9) / most * 2
    power = 10.0 ** floor(log10(span))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= span * 0.999)
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    return [float(f"{index * step:.12g}") for index in range(first, max(last, first + 1) + 1)]


def plot_block(plot: Plot, width: float, height: float, fonts: Fonts, theme: Theme, size: float) -> Block:
    line = size * LINE_HEIGHT
    area = plot_area(plot.x, plot.y, width, height, fonts, theme, size)
    place, frame = area.place, area.frame
    left, right, bottom = frame.x, frame.x + frame.width, frame.y + frame.height

    def words(text: str, x: float, y: float, align: float) -> Item:
        return line_of_text(clip(text, frame.width, fonts, size), x, y, fonts, size, theme.ink, align=align)

    levels = [place(plot.x.low, label.value)[1] for label in plot.y.labels]
    items = [*(polyline([(left, y), (right, y)], theme.rule, size / 16) for y in levels), *area.items]
    for x, low, high, color in plot.whiskers:
        items.append(polyline([place(x, low), place(x, high)], mix(color, theme.background, 0.45), size / 4))
    key = right
    for series in reversed(plot.series):
        points, radius = [place(*point) for point in series.points], size / (4.5 if series.joined else 3)
        items += [polyline(points, series.color, size / 7, series.dashed)] if points[1:] and series.joined else []
        if len(points) <= _MOST_DOTS and not series.dashed:
            items += [circle(point, radius, series.color) for point in points]
        if series.name:
            items.append(words(series.name, key, 0, 1))
            key -= fonts.width(series.name, size) + size * 2.8
            sample = [(key + size * 1.1, line / 2), (key + size * 2.5, line / 2)]
            line_sample = polyline(sample, series.color, size / 7, series.dashed)
            items.append(line_sample if series.joined else circle((key + size * 2, line / 2), radius, series.color))
    if plot.mark:
        x, y = place(*plot.mark)
        items.append(polyline([(x, y + size / 2), (x, max(bottom, y + size / 2))], theme.ink, size / 14, True))
        items.append(circle((x, y), size / 2, None, theme.ink, size / 7))
        if plot.mark_text:
            # Above the mark, and on the side where the curve is lower.
            curve = plot.series[0].points
            half = fonts.width(plot.mark_text, size) / 2
            centre = min(max(x + (-half if curve[-1][1] > curve[0][1] else half), left + half), right - half)
            top = y - line - size * 0.6
            items.insert(len(levels), Rect(centre - half - 2, top, 2 * half + 4, line, theme.background))  # over a rule
            items.append(words(plot.mark_text, centre, top, 0.5))
    return Block(width, height, items)


def bars_block(bars: Sequence[tuple[str, float, str]], width: float, fonts: Fonts, theme: Theme, size: float) -> Block:
    """A bar chart. Each bar is (name, length, figure)."""
    names = min(max(fonts.width(name, size) for name, _, _ in bars), width * 0.4)
    start, step = names + size, size * 1.75
    room = width - start - max(fonts.width(figure, size) for _, _, figure in bars) - size
    longest = max(length for _, length, _ in bars) or 1
    items: list[Item] = []
    for index, (name, length, figure) in enumerate(bars):
        y, drawn = index * step, max(length / longest * room, 0.5)
        items.append(line_of_text(clip(name, names, fonts, size), names, y, fonts, size, theme.ink, align=1))
        items.append(Rect(start, y + size * 0.1, drawn, size * 1.1, theme.palette[0]))
        items.append(line_of_text(figure, start + drawn + size / 2, y, fonts, size, theme.ink))
    return Block(width, step * (len(bars) - 1) + size * LINE_HEIGHT, items)
