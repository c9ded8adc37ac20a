"""The options and formats of slides."""

from dataclasses import dataclass

from dtviz.documents.worked.options import LessonOptions
from dtviz.options import option

DECK_SUFFIXES = {".pdf": "pdf", ".pptx": "pptx", ".tex": "beamer", ".svg": "svg", ".png": "png"}


@dataclass(frozen=True)
class SlideOptions(LessonOptions):
    detail: str | None = option(None, "The pace.", choices=("brief", "full"))
    template: str | None = option(None, "Your own PowerPoint master.", "FILE.pptx")
