"""The height that each kind of picture needs, and the function that draws it."""

from collections.abc import Callable
from typing import Any

from dtviz.documents.model import Drawn, SlidePicture
from dtviz.documents.slides.content.pictures import (
    CardRow,
    CutSearch,
    Flow,
    GainArea,
    GroupLines,
    LineChart,
    PlanePicture,
    RowBars,
    Votes,
)
from dtviz.documents.slides.content.trees import TreePicture
from dtviz.documents.slides.layout.frame import BODY, Look
from dtviz.documents.slides.layout.pictures.flow import flow_block
from dtviz.documents.slides.layout.pictures.plots import (
    area_block,
    cut_search_block,
    plane_picture_block,
    row_bars_block,
)
from dtviz.documents.slides.layout.pictures.rows import card_row_block, group_lines_block, votes_block
from dtviz.documents.slides.layout.pictures.tree import tree_picture_block
from dtviz.graphics.charts import plot_block
from dtviz.graphics.scene import Block


def heights_for(picture: SlidePicture) -> tuple[float, float]:
    """The least that it can be read at, and what it wants."""
    match picture:
        case CardRow():
            return (72 * len(picture.cards), 110 * len(picture.cards)) if picture.stacked else (95, 150)
        case GroupLines():
            return 24 + 40 * len(picture.lines), 24 + 54 * len(picture.lines)
        case Flow():
            return 180, 275
    return 180, 290


def _line_chart_block(chart: LineChart, width: float, height: float, look: Look) -> Block:
    return plot_block(chart.plot, width, height, look.fonts, look.theme, BODY + (width > 380))


# Each takes the picture, a width, a height and the look.
DRAWERS: dict[type, Callable[[Any, float, float, Look], Block]] = {
    CardRow: card_row_block,
    CutSearch: cut_search_block,
    Drawn: lambda picture, width, height, _: picture.draw(width, height),
    Flow: flow_block,
    GainArea: area_block,
    GroupLines: group_lines_block,
    LineChart: _line_chart_block,
    PlanePicture: plane_picture_block,
    RowBars: row_bars_block,
    TreePicture: tree_picture_block,
    Votes: votes_block,
}
