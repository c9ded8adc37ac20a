"""The options and formats of slides and worksheets."""

from dataclasses import dataclass

from dtviz import limits
from dtviz.errors import OptionError
from dtviz.options import normalise, option, option_text

DECK_SUFFIXES = {".pdf": "pdf", ".pptx": "pptx", ".tex": "beamer", ".svg": "svg", ".png": "png"}
WORKSHEET_SUFFIXES = {".pdf": "pdf"}


@dataclass(frozen=True)
class LessonOptions:
    notation: str | None = option(None, "H(S) or Ent(D). Default: Ent in Chinese, else H.", choices=("H", "Ent"))
    steps: int | None = option(None, "How many splits are taught before the rest is summed up.", "N")

    def __post_init__(self) -> None:
        normalise(self)
        if self.steps is not None and (not isinstance(self.steps, int) or not 1 <= self.steps <= limits.STEPS):
            raise OptionError(f"{option_text('steps')} takes a whole number from 1 to {limits.STEPS}.")


@dataclass(frozen=True)
class SlideOptions(LessonOptions):
    detail: str | None = option(None, "The pace.", choices=("brief", "full"))
    template: str | None = option(None, "Your own PowerPoint master.", "FILE.pptx")


@dataclass(frozen=True)
class WorksheetOptions(LessonOptions):
    answers: bool = option(False, "Give the worked key.")
