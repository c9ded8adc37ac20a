"""PowerPoint: editable shapes, with cards joined by glued connectors."""

from dtviz.diagram.drawing import Picture
from dtviz.graphics.backends.drawingml import Canvas, blank_deck, paint_background
from dtviz.graphics.backends.office import package_bytes, typefaces
from dtviz.graphics.scene import Group, Rect, flatten

_SHORTEST_SIDE, _LONGEST_SIDE = 72, 4_032  # PowerPoint's slides run from 1 to 56 inches
_BLANK_LAYOUT = 6


def write(picture: Picture) -> bytes:
    scenes = picture.slides(_LONGEST_SIDE)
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
