"""The options of worksheets and of marking."""

from dataclasses import dataclass

from dtviz.diagram.style import FINDING_WORDS
from dtviz.documents.formats import DOCUMENT_SUFFIXES
from dtviz.documents.worked.options import LessonOptions
from dtviz.errors import OptionError
from dtviz.options import normalise, option, option_text

QUIZ_SUFFIXES = {".xml": "moodle", ".zip": "qti"}
WORKSHEET_SUFFIXES = DOCUMENT_SUFFIXES | {".csv": "csv"} | QUIZ_SUFFIXES
# These set CART's own pruning. An exercise is pruned only against held-out rows.
NOT_FOR_EXERCISES = ("max_leaves", "alpha", *FINDING_WORDS)
MOST_VARIANTS = 200
# Every breaking of ties is accepted, with or without empty branches.
NOT_FOR_MARKING = ("prefer", "empty_branches", "confidence", *NOT_FOR_EXERCISES)


@dataclass(frozen=True)
class WorksheetOptions(LessonOptions):
    steps: int | None = option(None, "How many splits are asked for. Default: all, or of over 8 the main 4.", "N")
    answers: bool = option(False, "Give the worked key.")
    variants: int | None = option(
        None, "Set an exam on this many new small tables, in numbered files. A seed picks them.", "N"
    )
    course: str | None = option(None, "The name of the course, for the heading.", "TEXT")
    marks: int | None = option(None, "The total of marks, which the questions share in proportion.", "N")
    formulas: bool = option(True, "Print the formulas on the sheet.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.marks is not None and (type(self.marks) is not int or self.marks < 1):
            raise OptionError(f"{option_text('marks')} takes a whole number, 1 or more.")
        _check_variants(self.variants)


@dataclass(frozen=True)
class MarkingOptions:
    rename: tuple[str, ...] = option(
        (),
        "Another name that answers may use for a feature, value or class. Repeats.",
        "OLD=NEW",
        annotation="str | Sequence[str] | Mapping[Any, str]",
    )
    lang: str | None = option(None, "The language of the messages: en or zh. Default: the table's.", "CODE")
    hint: bool = option(False, "Say where to look again, without giving the answer.")
    variants: int | None = option(None, "Mark an exam of this many variants. Give its seed and options too.", "N")

    def __post_init__(self) -> None:
        normalise(self)
        _check_variants(self.variants)


def _check_variants(count: int | None) -> None:
    if count is not None and (type(count) is not int or not 1 <= count <= MOST_VARIANTS):
        raise OptionError(f"{option_text('variants')} takes a whole number from 1 to {MOST_VARIANTS}.")
