"""PowerPoint: editable shapes, joined by glued connectors."""

import logging
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor

from dtviz.diagram.cards import SMALL
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.pages import paper_named
from dtviz.diagram.scene import Group, Scene, flatten
from dtviz.export.drawingml import Canvas, emu
from dtviz.export.office import package_bytes, typefaces

_SHORTEST_SIDE, _LONGEST_SIDE = 72, 4_032  # PowerPoint's slides run from 1 to 56 inches
_BLANK_LAYOUT = 6


def write(drawing: Drawing) -> bytes:
    scenes = _scenes(drawing)
    deck = blank_deck(max(scenes[0].width, _SHORTEST_SIDE), max(scenes[0].height, _SHORTEST_SIDE))
    slides = [deck.slides.add_slide(deck.slide_layouts[_BLANK_LAYOUT]) for _ in scenes]
    anchors = {
        item.anchor: slide
        for slide, scene in zip(slides, scenes, strict=True)
        for item in flatten(scene.items)
        if isinstance(item, Group) and item.anchor
    }
    paint_background(deck, scenes[0].background)
    for slide, scene in zip(slides, scenes, strict=True):
        Canvas(slide, typefaces(scene.fonts), scene.lang, anchors).draw(scene.items)
    return package_bytes(deck, scenes[0].title)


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


def _scenes(drawing: Drawing) -> list[Scene]:
    if drawing.view.page or drawing.view.width:
        return drawing.pages(_LONGEST_SIDE)
    scenes = drawing.on_paper(paper_named("slide")._replace(smallest=SMALL))
    if len(scenes) > 1:
        message = f"The tree is too large for one slide, so it is on {len(scenes):,}. See --page and --levels."
        logging.getLogger("dtviz").warning(message)
    return scenes
