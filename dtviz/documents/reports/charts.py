"""The charts of a report and of its deck. For Markdown, a chart also comes as Mermaid and as a table."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from dtviz.documents.model import TEXT_WIDTH, Illustration, TextTable
from dtviz.documents.reports.wording import ReportWording
from dtviz.graphics.charts import Plot, bars_block, plot_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Item, Rect, Scene, Text, line_of_text, polyline, stacked, top_of
from dtviz.graphics.text import one_line, text_block
from dtviz.graphics.theme import Theme

_MARGIN, _PAGE_TEXT, _PLOT_HEIGHT = 4, 9, 185
_WIDTH = TEXT_WIDTH - 2 * _MARGIN
# The chart of areas is for a slide, and so is larger.
_TEXT, _FIGURE, _DISC = 16.0, 22.0, 26.0
_BAR_GAP, _LABEL_GAP, _LEADER = 2.0, 8.0, 16.0
_NARROWEST_NAME = 80.0


def line_chart(plot: Plot, caption: str, figures: TextTable, wording: ReportWording, mermaid: str = "") -> Illustration:
    block = plot_block(plot, _WIDTH, _PLOT_HEIGHT, wording.fonts, wording.theme, _PAGE_TEXT)
    return Illustration(_scene(block, caption, wording), caption, mermaid=mermaid, figures=figures)


def bar_chart(
    bars: Sequence[tuple[str, float, str]], caption: str, figures: TextTable, wording: ReportWording
) -> Illustration:
    block = bars_block(bars, _WIDTH, wording.fonts, wording.theme, _PAGE_TEXT)
    return Illustration(_scene(block, caption, wording), caption, figures=figures)


def _scene(block: Block, title: str, wording: ReportWording) -> Scene:
    width, height = block.width + 2 * _MARGIN, block.height + 2 * _MARGIN
    items = [block.at(_MARGIN, _MARGIN)]
    return Scene(width, height, items, wording.fonts, wording.theme.background, title, "", wording.words.lang)


def mermaid_lines(plot: Plot, places: Sequence[str], lines: Sequence[Sequence[float]]) -> str:
    """Mermaid has no legend, so the title names the colours. The plot must hold only dtviz's own words."""
    names = "   ".join(f"{dot} {series.name}" for dot, series in zip("🔵🟠", plot.series, strict=False))
    ticks = ", ".join(f'"{place}"' for place in places)
    return (
        "---\nconfig:\n  xyChart: {height: 320}\n"
        '  themeVariables:\n    xyChart: {plotColorPalette: "#3B82F6, #F59E0B"}\n'
        f'---\nxychart-beta\n    title "{names}"\n'
        f'    x-axis "{plot.x.title}" [{ticks}]\n'
        f'    y-axis "{plot.y.title}" {_number(plot.y.low)} --> {_number(plot.y.high)}\n'
    ) + "".join(f"    line [{', '.join(map(_number, line))}]\n" for line in lines)


def _number(number: float) -> str:
    """Mermaid reads no exponent."""
    return np.format_float_positional(number, 4, fractional=False, trim="-")


class GroupBar(NamedTuple):
    """A group's bar: as wide as its `share`, and as high as its `level`, which `figure` states.

    `size` says how many rows it has. `size_in_words` takes its place if there is room for every bar's.
    """

    letter: str
    name: str
    share: float
    level: float
    figure: str
    size: str
    size_in_words: str
    color: str


def area_block(
    bars: Sequence[GroupBar], overall: tuple[float, str], fonts: Fonts, theme: Theme, width: float, height: float
) -> Block:
    """The groups as bars side by side: as wide as their rows and as high as their level, so that area counts cases.

    They go from the highest down. A line marks the `overall` level, which comes with its label.
    """
    labels = _labels(bars, width, False, fonts, theme)
    boxes, figures = _bars(bars, width, height - _height_of(labels), fonts, theme)
    # If some figures have no room on their bars, all go under the letters, as long as they have room there.
    if len(figures) < len(bars) and _all_fit([bar.figure for bar in bars], width / len(bars) - _LABEL_GAP, fonts):
        labels = _labels(bars, width, True, fonts, theme)
        boxes, figures = _bars(bars, width, height - _height_of(labels), fonts, theme)[0], []
    elif len(figures) < len(bars):  # one that overhangs could be taken for its neighbour's
        figures[1:] = [
            each for each in figures[1:] if any(box.x < each.x < box.x + box.width - each.width for box in boxes)
        ]
    base = height - _height_of(labels)
    items: list[Item] = [*boxes, *figures, polyline([(0, base), (width, base)], theme.muted)]
    middles = [box.x + box.width / 2 for box in boxes]
    places = _apart(middles, [label.width + _LABEL_GAP for label in labels], width)
    for label, middle, place in zip(labels, middles, places, strict=True):
        items += [polyline([(middle, base), (place, base + _LEADER)], theme.muted)] if abs(middle - place) > 1 else []
        items.append(label.at(place - label.width / 2, base + _LEADER))
    y = base - overall[0] / bars[0].level * boxes[0].height
    return Block(width, height, [*items, *_overall_line(y, overall[1], boxes, figures, width, fonts, theme)])


def _bars(
    bars: Sequence[GroupBar], width: float, base: float, fonts: Fonts, theme: Theme
) -> tuple[list[Rect], list[Text]]:
    """The bars, and the figures that have room to stand on them."""
    total, unit = sum(bar.share for bar in bars), (base - _FIGURE * LINE_HEIGHT - 4) / bars[0].level
    edges = [width * edge / total for edge in accumulate((bar.share for bar in bars), initial=0)]
    boxes, figures = [], list[Text]()
    for bar, (left, right) in zip(bars, pairwise(edges), strict=True):
        boxes.append(Rect(left, base - bar.level * unit, max(right - left - _BAR_GAP, 1), bar.level * unit, bar.color))
        figure = _figure(bar, boxes[-1], fonts, theme)
        if figure.x + figure.width <= width and not any(_meet(earlier, figure) for earlier in figures):
            figures.append(figure)
    return boxes, figures


def _figure(bar: GroupBar, box: Rect, fonts: Fonts, theme: Theme) -> Text:
    """A bar's figure. On a narrow bar it runs to the right, where the bars are lower."""
    overhang = min(box.width - fonts.width(bar.figure, _FIGURE, True), 0)
    top = box.y - _FIGURE * LINE_HEIGHT - 2
    return line_of_text(bar.figure, box.x + (box.width - overhang) / 2, top, fonts, _FIGURE, theme.ink, True, 0.5)


def _meet(left: Text, right: Text) -> bool:
    return left.x + left.width + 2 > right.x and abs(left.y - right.y) < left.size


def _overall_line(
    y: float, text: str, boxes: Sequence[Rect], figures: Sequence[Text], width: float, fonts: Fonts, theme: Theme
) -> list[Item]:
    """The line, past the bars and figures that it would cross, and its label, above any that are in its way."""
    taken = [
        *boxes,
        *(Rect(each.x, top_of(each), each.width + _LABEL_GAP, each.size * LINE_HEIGHT) for each in figures),
    ]
    start = max((each.x + each.width for each in taken if each.y < y), default=0)
    bottom = min([y, *(each.y for each in taken if each.x + each.width > width - fonts.width(text, _TEXT))])
    label = line_of_text(text, width, max(bottom - _TEXT * LINE_HEIGHT - 2, 0), fonts, _TEXT, theme.muted, align=1)
    return [polyline([(min(start, width - _LEADER), y), (width, y)], theme.muted, 1, dashed=True), label]


def _labels(bars: Sequence[GroupBar], width: float, with_figures: bool, fonts: Fonts, theme: Theme) -> list[Block]:
    """What stands under each bar: its letter, perhaps its figure, and its size and its name if there is room."""
    room, total = width / len(bars) - _LABEL_GAP, sum(bar.share for bar in bars)
    labels, with_sizes = [], _all_fit([bar.size for bar in bars], room, fonts)
    # Words must not push a label away from a bar that its bare number would stand under.
    rooms = [(bar, width * bar.share / total) for bar in bars]
    in_words = all(
        _all_fit([bar.size_in_words], min(own, room) if _all_fit([bar.size], own, fonts) else room, fonts)
        for bar, own in rooms
    )
    top = (_DISC - _TEXT * LINE_HEIGHT) / 2
    for bar in bars:
        length = max(fonts.width(bar.letter, _TEXT, True) + _DISC / 2, _DISC) if bar.letter[1:] else _DISC
        letter = line_of_text(bar.letter, length / 2, top, fonts, _TEXT, theme.background, True, 0.5)
        lines = [Block(length, _DISC, [Rect(0, 0, length, _DISC, theme.ink, radius=_DISC / 2), letter])]
        lines += [one_line(bar.figure, fonts, _TEXT, theme.ink, True)] if with_figures else []
        own = width * bar.share / total - _LABEL_GAP
        if bar.name and room >= _NARROWEST_NAME:
            wanted = max(own - _LABEL_GAP, _NARROWEST_NAME)
            lines.append(text_block(bar.name, min(room, wanted), fonts, _TEXT, theme.ink, True))
        size = bar.size_in_words if in_words else bar.size
        lines += [one_line(size, fonts, _TEXT, theme.muted)] if with_sizes else []
        labels.append(stacked(lines, 2, 0.5))
    return labels


def _all_fit(texts: Sequence[str], room: float, fonts: Fonts) -> bool:
    return all(fonts.width(text, _TEXT, True) <= room for text in texts)


def _height_of(labels: Sequence[Block]) -> float:
    return max(label.height for label in labels) + _LEADER


def _apart(middles: Sequence[float], widths: Sequence[float], room: float) -> list[float]:
    """The middles of labels of these widths, moved right and then left until none overlaps or leaves the room."""
    places, edge = [], 0.0
    for middle, width in zip(middles, widths, strict=True):
        places.append(max(middle, edge + width / 2))
        edge = places[-1] + width / 2
    edge = room
    for index in reversed(range(len(places))):
        places[index] = min(places[index], edge - widths[index] / 2)
        edge = places[index] - widths[index] / 2
    return places
