"""The height that each kind of picture needs, and the function that draws it."""

from dtviz.documents.model import SlidePicture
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


def picture_block(picture: SlidePicture, width: float, height: float, look: Look) -> Block:
    match picture:
        case CardRow():
            return card_row_block(picture, width, height, look)
        case Flow():
            return flow_block(picture, width, height, look)
        case GainArea():
            return area_block(picture, width, height, look)
        case GroupLines():
            return group_lines_block(picture, width, height, look)
        case LineChart():
            return plot_block(picture.plot, width, height, look.fonts, look.theme, BODY + (width > 380))
        case PlanePicture():
            return plane_picture_block(picture, width, height, look)
        case RowBars():
            return row_bars_block(picture, width, height, look)
        case Votes():
            return votes_block(picture, width, height, look)
        case CutSearch():
            return cut_search_block(picture, width, height, look)
        case TreePicture():
            return tree_picture_block(picture, width, height, look)
    raise TypeError(f"A slide cannot draw a {type(picture).__name__}.")
