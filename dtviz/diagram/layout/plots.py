"""The small plot of a split's rows: a histogram of its classes, or its numeric target against its feature."""

from dtviz.diagram.content.model import ClassHistogram, Paint, Scatter
from dtviz.diagram.layout.frame import SMALL
from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Rect, circle, line_of_text, polyline
from dtviz.graphics.text import clip

_LEAST_WIDTH = 104.0
_LINE = SMALL * LINE_HEIGHT
_DOT = 2.2


def plot_block(plot: ClassHistogram | Scatter, width: float, fonts: Fonts, paint: Paint) -> Block:
    """Draws a split's plot, at least `width` wide."""
    width = max(width, _LEAST_WIDTH)
    if isinstance(plot, ClassHistogram):
        return _histogram(plot, width, fonts, paint)
    return _scatter(plot, width, fonts, paint)


def _histogram(histogram: ClassHistogram, width: float, fonts: Fonts, paint: Paint) -> Block:
    width = max(width, fonts.width(histogram.low, SMALL) + fonts.width(histogram.high, SMALL) + 8)
    floor, tallest, step = 32.0, 27.0, width / len(histogram.bins)
    items: list[Item] = []
    for index, stack in enumerate(histogram.bins):
        y = floor
        for color, height in stack:
            y -= height * tallest
            items.append(Rect(index * step + 0.25, y, step - 0.5, height * tallest, color))
    items += _feature_axis((histogram.low, histogram.high), histogram.cut, 0, width, floor, fonts, paint)
    return Block(width, floor + 1 + _LINE, items)


def _scatter(scatter: Scatter, width: float, fonts: Fonts, paint: Paint) -> Block:
    left = max(fonts.width(text, SMALL) for text in (scatter.top, scatter.bottom)) + 4
    ends = (clip(scatter.low, 70, fonts, SMALL), clip(scatter.high, 70, fonts, SMALL))
    width = max(width, left + max(sum(fonts.width(end, SMALL) for end in ends) + 8, 90))
    top, floor = 5.0, 54.0

    def place(across: float, up: float) -> tuple[float, float]:
        return left + across * (width - left), floor - _DOT - up * (floor - top - _DOT)

    color = mix(scatter.color, paint.fill, 0.55)
    items: list[Item] = [circle(place(*point), _DOT / 2, color) for point in scatter.points]
    for (start, end), mean in zip(((0, scatter.cut), (scatter.cut, 1)), scatter.means, strict=True):
        items.append(polyline([place(start, mean), place(end, mean)], paint.ink, 1.4))
    for text, y in ((scatter.top, top - _LINE / 2 + 1), (scatter.bottom, floor - _LINE + 1)):
        items.append(line_of_text(text, left - 4, y, fonts, SMALL, paint.muted, align=1))
    items += _feature_axis(ends, scatter.cut, left, width, floor, fonts, paint)
    return Block(width, floor + 1 + _LINE, items)


def _feature_axis(
    ends: tuple[str, str], cut: float, left: float, right: float, floor: float, fonts: Fonts, paint: Paint
) -> list[Item]:
    """The base line with the text at its ends, and a dashed line at the split."""
    x = left + cut * (right - left)
    return [
        polyline([(left, floor), (right, floor)], paint.muted, 0.5),
        polyline([(x, 2), (x, floor + 2)], paint.ink, 1, True),
        line_of_text(ends[0], left, floor + 1, fonts, SMALL, paint.muted),
        line_of_text(ends[1], right, floor + 1, fonts, SMALL, paint.muted, align=1),
    ]
