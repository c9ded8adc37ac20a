"""The options and formats of worksheets."""

from dataclasses import dataclass

from dtviz.documents.worked.options import LessonOptions
from dtviz.errors import OptionError
from dtviz.options import option, option_text

WORKSHEET_SUFFIXES = {".pdf": "pdf", ".docx": "docx", ".csv": "csv"}
# These set CART's own pruning. An exercise is pruned only against held-out rows.
NOT_FOR_EXERCISES = ("max_leaves", "alpha")
MOST_VARIANTS = 200


@dataclass(frozen=True)
class WorksheetOptions(LessonOptions):
    steps: int | None = option(None, "How many splits are asked for. Default: all, or of over 8 the main 4.", "N")
    answers: bool = option(False, "Give the worked key.")
    variants: int | None = option(
        None, "Set an exam on this many new small tables, in numbered files. A seed picks them.", "N"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.variants is not None and (type(self.variants) is not int or not 1 <= self.variants <= MOST_VARIANTS):
            raise OptionError(f"{option_text('variants')} takes a whole number from 1 to {MOST_VARIANTS}.")
