"""PowerPoint: editable shapes, with cards joined by glued connectors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER

from dtviz.diagram.drawing import Drawing, Picture
from dtviz.diagram.layout.pages import Paper
from dtviz.files import PathLike
from dtviz.graphics.backends import pptx_template as template
from dtviz.graphics.backends.drawingml import BLANK_LAYOUT, Canvas, blank_deck, emu, paint_background
from dtviz.graphics.backends.office import Typefaces, package_bytes, typefaces
from dtviz.graphics.fonts import BUNDLED, Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Group, Rect, Scene, flatten
from dtviz.graphics.text import wrap

_SHORTEST_SIDE, _LONGEST_SIDE = 72, 4_032  # PowerPoint's slides run from 1 to 56 inches
# Sizes of text on a slide that is this many points high.
_SLIDE_HEIGHT = 540
_SMALLEST_TEXT, _LARGEST_TEXT, _TITLE_SIZES = 9, 16, (28, 24, 20, 18, 16, 14)


def write(picture: Picture) -> bytes:
    if isinstance(picture, Drawing) and picture.view.template:
        return _in_template(picture, picture.view.template)
    scenes = picture.slides(_LONGEST_SIDE)
    deck = blank_deck(max(scenes[0].width, _SHORTEST_SIDE), max(scenes[0].height, _SHORTEST_SIDE))
    slides = [deck.slides.add_slide(deck.slide_layouts[BLANK_LAYOUT]) for _ in scenes]
    paint_background(deck, scenes[0].background)
    _draw(scenes, slides, typefaces(scenes[0].fonts))
    return package_bytes(deck, scenes[0].title)


def _in_template(drawing: Drawing, path: PathLike) -> bytes:
    """The heading goes in the master's own title, and the tree in its place for content."""
    deck = template.without_slides(path)
    layout, zoom = template.title_only(deck, path), deck.slide_height / emu(_SLIDE_HEIGHT)
    place, diagram = template.content_box(deck, layout, emu(1)), drawing.drawable()
    paper = Paper(place.width, place.height, 0, _SMALLEST_TEXT * zoom, _LARGEST_TEXT * zoom)
    scenes = drawing.on_slides(paper, replace(diagram, heading="", finding=""))
    title = "" if drawing.style.title == "" else diagram.heading or diagram.finding or diagram.name
    title_box = template.box_of(template.placeholder_of(layout, PP_PLACEHOLDER.TITLE), emu(zoom))
    slides = [deck.slides.add_slide(layout) for _ in scenes]
    for slide in slides:
        slide.shapes.title.text = title
        for run in (run for paragraph in slide.shapes.title.text_frame.paragraphs for run in paragraph.runs):
            run.font.size = emu(_title_size(title, title_box, drawing.fonts) * zoom)
        template.show_footer(slide, layout)
        template.drop_empty_placeholders(slide)
    scenes = [replace(each, items=each.grounded) for each in scenes]
    faces = template.THEME_FONTS if drawing.fonts.families[0] in BUNDLED else typefaces(drawing.fonts)
    _draw(scenes, slides, faces, place.x, place.y)
    return package_bytes(deck, title)


def _title_size(title: str, box: Rect, fonts: Fonts) -> float:
    """The largest size at which a title fits its box, with some slack for the master's font."""
    fitting = (
        size
        for size in _TITLE_SIZES
        if len(wrap(title, box.width * 0.9, fonts, size, bold=True)) * size * LINE_HEIGHT <= box.height
    )
    return next(fitting, _TITLE_SIZES[-1])


def _draw(scenes: Sequence[Scene], slides: Sequence[Any], faces: Typefaces, x: float = 0, y: float = 0) -> None:
    anchors = {
        item.anchor: slide
        for slide, scene in zip(slides, scenes, strict=True)
        for item in flatten(scene.items)
        if isinstance(item, Group) and item.anchor
    }
    for slide, scene in zip(slides, scenes, strict=True):
        canvas = Canvas(slide, faces, scene.lang, anchors)
        canvas.describe(Rect(x, y, scene.width, scene.height), scene.title, f"{scene.title}\n{scene.description}")
        canvas.draw([Group(scene.items, x, y)])
