"""Slides as PDF, through typst."""

from collections.abc import Sequence
from typing import Any, Literal

from dtviz.bundled import template_path
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.documents.slides.layout.elements import Equation, Page, items_of
from dtviz.documents.slides.layout.pages import HEIGHT, Frame
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.graphics.scene import Scene

_PICTURE_DPI = 216


def write(pages: Sequence[Page], teacher: Teacher) -> bytes:
    fonts, theme, slides = teacher.fonts, teacher.theme, []
    for page in pages:
        drawn = [each for each in (page.title, *page.elements) if not isinstance(each, Equation)]
        items = [item for element in drawn for item in items_of(element, fonts, theme)]
        equations = [each for each in page.elements if isinstance(each, Equation)]
        scene = scene_data(Scene(Frame().width, HEIGHT, items, fonts, theme.background))
        slides.append({"title": page.title.text, "scene": scene, "equations": equations})
    return _typeset(slides, teacher, "pdf")[0]


def equation_pictures(equations: Sequence[Equation], teacher: Teacher) -> list[bytes]:
    """A PNG of each, on a clear ground."""
    slides = []
    for each in equations:
        scene = scene_data(Scene(each.width, each.height, [], teacher.fonts, "#00000000"))
        slides.append({"title": "", "scene": scene, "equations": [each._replace(x=0, y=0)]})
    return _typeset(slides, teacher, "png")


def _typeset(slides: list[dict[str, Any]], teacher: Teacher, format: Literal["pdf", "png"]) -> list[bytes]:
    data = {"slides": slides, "ink": teacher.theme.ink, "lang": teacher.words.lang}
    source = template_path("typst", "slides.typ").read_text("utf-8")
    return typeset(source, data, teacher.fonts, format, _PICTURE_DPI, maths=True)
