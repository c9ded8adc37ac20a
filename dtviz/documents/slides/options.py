"""The options and formats of slides."""

import re
from dataclasses import dataclass

from dtviz.documents.formats import SLIDE_SUFFIXES
from dtviz.documents.worked.options import LessonOptions
from dtviz.errors import OptionError, unknown
from dtviz.options import option, option_text

DECK_SUFFIXES = SLIDE_SUFFIXES | {".svg": "svg", ".png": "png"}
# In the order of a lecture.
SECTIONS = (
    "data", "intro", "measures", "algorithm", "growing", "regions", "overfitting", "pruning", "prediction", "summary",
)  # fmt: skip


@dataclass(frozen=True)
class SlideOptions(LessonOptions):
    sections: tuple[str, ...] = option(
        (), f"The parts of the lecture, with commas: {', '.join(SECTIONS)}. Default: all that apply.", "LIST"
    )
    detail: str | None = option(None, "The pace.", choices=("brief", "full"))
    author: str | None = option(None, "The lecturer's name, for the cover.", "TEXT")
    course: str | None = option(None, "The name of the course, for the cover.", "TEXT")
    template: str | None = option(None, "Your own PowerPoint master.", "FILE.pptx")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self._typed_sections():
            if name not in SECTIONS:
                raise OptionError(unknown(f"{option_text('sections')} choice", name, SECTIONS))

    @property
    def named_sections(self) -> list[str]:
        """Those that were asked for, in the order of a lecture. Empty if the choice is left to the table."""
        return [name for name in SECTIONS if name in self._typed_sections()]

    def _typed_sections(self) -> list[str]:
        return [name for each in self.sections for name in re.findall(r"[^,，\s]+", str(each))]
