"""Slides through typst: as a PDF, or as a picture of each."""

from collections.abc import Sequence
from typing import Any, Literal

from dtviz.bundled import template_path
from dtviz.documents.slides.layout.elements import Equation, LaidOutDeck, Page, PlacedPicture, items_of
from dtviz.documents.slides.layout.frame import HEIGHT, WIDTH, Look
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.graphics.scene import Scene

_EQUATION_DPI = 216


def write(deck: LaidOutDeck) -> bytes:
    return _typeset([_slide(page, deck.look) for page in deck.pages], deck.look, "pdf", author=deck.cover.author)[0]


def page_pictures(deck: LaidOutDeck, dpi: float) -> list[bytes]:
    """A PNG of each page."""
    return _typeset([_slide(page, deck.look) for page in deck.pages], deck.look, "png", dpi)


def equation_pictures(equations: Sequence[Equation], look: Look) -> list[bytes]:
    """A PNG of each, on a clear background."""
    slides = []
    for each in equations:
        scene = scene_data(Scene(each.width, each.height, [], look.fonts, "#00000000"))
        slides.append({"title": "", "scene": scene, "pictures": [], "equations": [each._replace(x=0, y=0)]})
    return _typeset(slides, look, "png", _EQUATION_DPI) if slides else []


def _slide(page: Page, look: Look) -> dict[str, Any]:
    plain = [each for each in (page.title, *page.elements) if not isinstance(each, Equation | PlacedPicture)]
    items = [item for element in plain for item in items_of(element, look)]
    return {
        "title": page.title.text,
        "scene": scene_data(Scene(WIDTH, HEIGHT, items, look.fonts, look.theme.background)),
        "pictures": [
            (each.x, each.y, scene_data(Scene(each.width, each.height, each.items, look.fonts, title=each.description)))
            for each in page.elements
            if isinstance(each, PlacedPicture)
        ],
        "equations": [each for each in page.elements if isinstance(each, Equation)],
    }


def _typeset(
    slides: list[dict[str, Any]], look: Look, format: Literal["pdf", "png"], dpi: float = 72, author: str = ""
) -> list[bytes]:
    data = {"slides": slides, "ink": look.theme.ink, "lang": look.lang, "author": author}
    source = template_path("typst", "slides.typ").read_text("utf-8")
    return typeset(source, data, look.fonts, format, dpi, tagged=format == "pdf", maths=True)
