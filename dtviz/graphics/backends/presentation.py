"""An empty PowerPoint presentation of any size and background."""

from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor

from dtviz.graphics.backends.drawingml import emu


def blank_deck(width: float, height: float) -> Any:
    """python-pptx's own master, stretched from 4:3 to this size."""
    deck: Any = Presentation()
    across, down = emu(width) / deck.slide_width, emu(height) / deck.slide_height
    for page in (deck.slide_master, *deck.slide_layouts):
        for shape in page.shapes:
            if shape.element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = round(shape.left * across), round(shape.width * across)
                shape.top, shape.height = round(shape.top * down), round(shape.height * down)
    deck.slide_width, deck.slide_height = emu(width), emu(height)
    deck.element.sldSz.attrib.pop("type", None)
    return deck


def paint_background(deck: Any, color: str) -> None:
    fill = deck.slide_master.background.fill
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(color[1:])
