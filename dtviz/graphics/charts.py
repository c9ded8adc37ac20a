"""The charts of slides and reports: each as plain data, and as shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Point, Rect, line_of_text, polyline
from dtviz.graphics.theme import Theme
from dtviz.graphics.wrap import clip

Tick = tuple[float, str]
_MOST_DOTS = 30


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
    """The first and last ticks are the ends of each axis. `mark` is a point to ring, and to label `mark_text`."""

    series: tuple[Series, ...]
    x_title: str
    y_title: str
    x_ticks: tuple[Tick, ...]
    y_ticks: tuple[Tick, ...]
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
    left = max(fonts.width(text, size) for _, text in plot.y_ticks) + size / 2
    right = width - fonts.width(plot.x_ticks[-1][1], size) / 2 - 1
    left = max(left, fonts.width(plot.x_ticks[0][1], size) / 2)
    top, bottom = line * 1.7, height - line * 2.4

    def place(point: Point) -> Point:
        across, up = (
            (value - ticks[0][0]) / (ticks[-1][0] - ticks[0][0])
            for value, ticks in zip(point, (plot.x_ticks, plot.y_ticks), strict=True)
        )
        return left + across * (right - left), bottom - up * (bottom - top)

    def words(text: str, x: float, y: float, align: float, color: str = theme.muted) -> Item:
        return line_of_text(clip(text, right - left, fonts, size), x, y, fonts, size, color, align=align)

    items = [words(plot.y_title, 0, 0, 0), words(plot.x_title, (left + right) / 2, height - line, 0.5)]
    for value, text in plot.y_ticks:
        y = place((0, value))[1]
        rule = polyline([(left, y), (right, y)], theme.rule, size / 16)
        items += [rule, words(text, left - size / 2, y - line / 2, 1)]
    widest = max(fonts.width(text, size) for _, text in plot.x_ticks) + size
    for value, text in plot.x_ticks[:: ceil(widest * (len(plot.x_ticks) - 1) / (right - left))]:
        items.append(words(text, place((value, 0))[0], bottom + line * 0.4, 0.5))
    for x, low, high, color in plot.whiskers:
        items.append(polyline([place((x, low)), place((x, high))], mix(color, theme.background, 0.45), size / 4))
    key = right
    for series in reversed(plot.series):
        points, radius = [place(point) for point in series.points], size / (4.5 if series.joined else 3)
        items += [polyline(points, series.color, size / 7, series.dashed)] if points[1:] and series.joined else []
        if len(points) <= _MOST_DOTS and not series.dashed:
            items += [_dot(point, radius, series.color, None) for point in points]
        if series.name:
            items.append(words(series.name, key, 0, 1, theme.ink))
            key -= fonts.width(series.name, size) + size * 2.8
            sample = [(key + size * 1.1, line / 2), (key + size * 2.5, line / 2)]
            line_sample = polyline(sample, series.color, size / 7, series.dashed)
            items.append(line_sample if series.joined else _dot((key + size * 2, line / 2), radius, series.color, None))
    if plot.mark:
        x, y = place(plot.mark)
        items.append(polyline([(x, y + size / 2), (x, max(bottom, y + size / 2))], theme.ink, size / 14, True))
        items.append(_dot((x, y), size / 2, None, theme.ink))
        if plot.mark_text:
            # Above the mark, and on the side where the curve is lower.
            curve = plot.series[0].points
            half = fonts.width(plot.mark_text, size) / 2
            centre = min(max(x + (-half if curve[-1][1] > curve[0][1] else half), left + half), right - half)
            items.append(words(plot.mark_text, centre, y - line - size * 0.6, 0.5, theme.ink))
    return Block(width, height, items)


def bars_block(bars: Sequence[tuple[str, float, str]], width: float, fonts: Fonts, theme: Theme, size: float) -> Block:
    """Each bar is (name, length, figure)."""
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


def _dot(centre: Point, radius: float, fill: str | None, stroke: str | None) -> Rect:
    return Rect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius, fill, stroke, radius / 3.5, oval=True)
