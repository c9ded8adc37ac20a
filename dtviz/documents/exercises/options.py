"""The options and formats of worksheets."""

from dataclasses import dataclass

from dtviz.documents.worked.options import LessonOptions
from dtviz.options import option

WORKSHEET_SUFFIXES = {".pdf": "pdf"}


@dataclass(frozen=True)
class WorksheetOptions(LessonOptions):
    answers: bool = option(False, "Give the worked key.")
