"""Documents and slides as PDF, through typst, which also makes pictures of slides and of their equations."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import is_dataclass
from html import escape
from typing import Any, Literal

from dtviz.bundled import template_path
from dtviz.documents.formats import Setup
from dtviz.documents.math import Formula
from dtviz.documents.model import Document, Equations, SlideShow, TableRow, spans_of
from dtviz.documents.slides.layout.elements import (
    HEIGHT,
    OWN_FRAME,
    WIDTH,
    Equation,
    LaidOutDeck,
    Look,
    Page,
    PlacedPicture,
    items_of,
)
from dtviz.documents.slides.layout.pages import lay_out
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Scene

_EQUATION_DPI, _NOTEBOOK_DPI = 216, 96
_LIST = "max-height:640px;overflow-y:auto;max-width:980px"
_SLIDE = "display:block;width:100%;max-width:960px;margin:0 0 12px;border:1px solid #8886"
# What typst gets of a block besides its fields, the fields that it has no use for, and those that may have spans.
_DERIVED = ("kind", "leads", "rests", "marked", "is_small", "is_wide", "text_width")
_FOR_MARKDOWN = ("mermaid", "figures")
_RICH = ("text", "texts", "caption", "rows")


def write(document: Document | SlideShow, setup: Setup) -> bytes:
    if isinstance(document, SlideShow):
        deck = lay_out(document, OWN_FRAME, setup.fonts)
        return _typeset([_slide(page, deck.look) for page in deck.pages], deck.look, "pdf", author=deck.cover.author)[0]
    data = {"report": _plain(document, setup.fonts), "page": setup.page}
    has_maths = any(isinstance(block, Equations) for section in document.sections for block in section.every_block)
    return typeset(setup.template_text(".typ"), data, setup.fonts, tagged=True, maths=has_maths)[0]


def page_pictures(deck: LaidOutDeck, dpi: float) -> list[bytes]:
    """A PNG of each page."""
    return _typeset([_slide(page, deck.look) for page in deck.pages], deck.look, "png", dpi)


def slides_bundle(deck: LaidOutDeck) -> dict[str, str]:
    """For a notebook: every slide in a list that scrolls, and the cover alone for the viewers that take no HTML."""
    pictures = [b64encode(picture).decode() for picture in page_pictures(deck, _NOTEBOOK_DPI)]
    slides = []
    for page, picture in zip(deck.pages, pictures, strict=True):
        words = [page.title.text, *(each.description for each in page.elements if isinstance(each, PlacedPicture))]
        slides.append(f'<img src="data:image/png;base64,{picture}" alt="{escape(" — ".join(words))}" style="{_SLIDE}">')
    return {"text/html": f'<div tabindex="0" style="{_LIST}">{"".join(slides)}</div>', "image/png": pictures[0]}


def equation_pictures(pages: Iterable[Page], look: Look, format: Literal["png", "svg"]) -> dict[Equation, bytes]:
    """A picture of each equation, on a clear background."""
    equations, slides = dict.fromkeys(each for page in pages for each in page.equations), []
    for each in equations:
        scene = scene_data(Scene(each.width, each.height, [], look.fonts, "#00000000"))
        slides.append({"title": "", "scene": scene, "pictures": [], "equations": [each._replace(x=0, y=0)]})
    return dict(zip(equations, _typeset(slides, look, format, _EQUATION_DPI), strict=True)) if slides else {}


def _plain(value: Any, fonts: Fonts) -> Any:
    """Part of a document as JSON. Each text is measured, which finds its fonts: typst would draw a box instead."""
    match value:
        case str():
            for bold in (False, True):
                list(fonts.runs(value, bold))
        case Scene():
            return scene_data(value)
        case Formula():
            return _plain(value.pieces, fonts)
        case tuple() | TableRow():
            return [_plain(each, fonts) for each in value]
        case _ if is_dataclass(value):
            names = [name for name in (*vars(value), *_DERIVED) if hasattr(value, name) and name not in _FOR_MARKDOWN]
            spans = {name: _spans(getattr(value, name)) for name in names if name in _RICH}
            return {name: _plain(getattr(value, name), fonts) for name in names} | {"spans": spans}
    return value


def _spans(texts: str | Iterable[Any]) -> Any:
    return spans_of(texts) if isinstance(texts, str) else [_spans(each) for each in texts]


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
        "equations": page.equations,
    }


def _typeset(
    slides: list[dict[str, Any]], look: Look, format: Literal["pdf", "png", "svg"], dpi: float = 72, author: str = ""
) -> list[bytes]:
    data = {"slides": slides, "ink": look.theme.ink, "lang": look.lang, "author": author}
    source = template_path("typst", "slides.typ").read_text("utf-8")
    return typeset(source, data, look.fonts, format, dpi, tagged=format == "pdf", maths=True)
