"""The table of document formats, and what a writer needs besides the document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from dtviz.bundled import template_path
from dtviz.files import PathLike, read_text

if TYPE_CHECKING:  # the modules that declare options read the table, and must stay quick to import
    from dtviz.documents.model import Document, SlideShow
    from dtviz.graphics.fonts import Fonts

_FRAME = "width: 100%; height: 80vh; border: 0"


class DocumentFormat(NamedTuple):
    """What a format can write: `documents`, `slides` or both. `template` is the suffix of a user's template for it."""

    suffixes: tuple[str, ...]
    template: str | None = None
    documents: bool = True
    slides: bool = False


# Each is written by `write(document, setup)` in the module of its name under writers/.
FORMATS = {
    "html": DocumentFormat((".html", ".htm"), ".html", slides=True),
    "pdf": DocumentFormat((".pdf",), ".typ", slides=True),
    "markdown": DocumentFormat((".md",), ".md"),
    "docx": DocumentFormat((".docx",), ".docx"),
    "latex": DocumentFormat((".tex",)),
    "pptx": DocumentFormat((".pptx",), ".pptx", documents=False, slides=True),
    "beamer": DocumentFormat((".tex",), documents=False, slides=True),
}
DOCUMENT_SUFFIXES = {suffix: name for name, each in FORMATS.items() if each.documents for suffix in each.suffixes}
SLIDE_SUFFIXES = {suffix: name for name, each in FORMATS.items() if each.slides for suffix in each.suffixes}


@dataclass(frozen=True)
class Setup:
    """What a writer needs besides the document: perhaps the user's `template`, and a web page's tree `viewer`."""

    fonts: "Fonts"
    page: str = "a4"
    template: PathLike | None = None
    viewer: Callable[[], Mapping[str, Any]] = dict

    def template_text(self, suffix: str) -> str:
        """The user's template, or else the bundled one with this suffix."""
        return read_text(self.template or template_path("document", f"document{suffix}"))


def write(document: "Document | SlideShow", format: str, setup: Setup) -> str | bytes:
    """A document in one of the FORMATS. A writer is imported only when it is needed, since most are slow to load."""
    written: str | bytes = import_module(f"dtviz.documents.writers.{format}").write(document, setup)
    return written


def notebook_bundle(document: "Document", setup: Setup) -> dict[str, str]:
    """A frame that keeps the page's styles out of the notebook, and Markdown for the converters that take no HTML."""
    page, markdown = write(document, "html", setup), write(document, "markdown", Setup(setup.fonts))
    frame = f'<iframe title="{escape(document.title)}" srcdoc="{escape(str(page))}" style="{_FRAME}"></iframe>'
    return {"text/html": frame, "text/markdown": str(markdown)}
