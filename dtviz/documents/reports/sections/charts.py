"""A report's charts: each as a scene, and for Markdown as Mermaid and as a table."""

from collections.abc import Sequence

import numpy as np

from dtviz.documents.model import TEXT_WIDTH, Illustration, TextTable
from dtviz.documents.reports.wording import ReportWording
from dtviz.graphics.charts import Plot, bars_block, plot_block
from dtviz.graphics.scene import Block, Scene

_MARGIN, _TEXT_SIZE, _PLOT_HEIGHT = 4, 9, 185
_WIDTH = TEXT_WIDTH - 2 * _MARGIN


def line_chart(plot: Plot, caption: str, figures: TextTable, wording: ReportWording, mermaid: str = "") -> Illustration:
    block = plot_block(plot, _WIDTH, _PLOT_HEIGHT, wording.fonts, wording.theme, _TEXT_SIZE)
    return Illustration(_scene(block, caption, wording), caption, mermaid=mermaid, figures=figures)


def bar_chart(
    bars: Sequence[tuple[str, float, str]], caption: str, figures: TextTable, wording: ReportWording
) -> Illustration:
    block = bars_block(bars, _WIDTH, wording.fonts, wording.theme, _TEXT_SIZE)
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
