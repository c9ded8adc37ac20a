"""PowerPoint: editable shapes, with cards joined by glued connectors."""

import logging

from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.pages.paginate import paper_named
from dtviz.graphics.backends.drawingml import Canvas
from dtviz.graphics.backends.office import package_bytes, typefaces
from dtviz.graphics.backends.presentation import blank_deck, paint_background
from dtviz.graphics.scene import Group, Rect, Scene, flatten
from dtviz.options import option_text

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
        canvas = Canvas(slide, typefaces(scene.fonts), scene.lang, anchors)
        canvas.describe(Rect(0, 0, scene.width, scene.height), scene.title, f"{scene.title}\n{scene.description}")
        canvas.draw(scene.items)
    return package_bytes(deck, scenes[0].title)


def _scenes(drawing: Drawing) -> list[Scene]:
    if drawing.view.page or drawing.view.width:
        return drawing.pages(_LONGEST_SIDE)
    scenes = drawing.on_paper(paper_named("slide")._replace(smallest=SMALL))
    if len(scenes) > 1:
        message = (
            f"The tree is too large for one slide, so it is on {len(scenes):,}. "
            f"See {option_text('page')} and {option_text('levels')}."
        )
        logging.getLogger("dtviz").warning(message)
    return scenes
