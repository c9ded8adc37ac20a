"""Slides as PDF, through typst."""

from collections.abc import Sequence

from dtviz.bundled import template_path
from dtviz.diagram.scene import Scene
from dtviz.documents.slides.elements import Equation, Page, items_of
from dtviz.documents.slides.layout import HEIGHT, Frame
from dtviz.documents.slides.teacher import Teacher
from dtviz.export.typeset import scene_data, typeset


def write(pages: Sequence[Page], teacher: Teacher) -> bytes:
    fonts, theme, slides = teacher.fonts, teacher.theme, []
    for page in pages:
        drawn = [each for each in (page.title, *page.elements) if not isinstance(each, Equation)]
        items = [item for element in drawn for item in items_of(element, fonts, theme)]
        equations = [each for each in page.elements if isinstance(each, Equation)]
        scene = scene_data(Scene(Frame().width, HEIGHT, items, fonts, theme.background))
        slides.append({"title": page.title.text, "scene": scene, "equations": equations})
    data = {"slides": slides, "ink": theme.ink, "lang": teacher.words.lang}
    return typeset(template_path("typst", "slides.typ").read_text("utf-8"), data, fonts, maths=True)[0]
