"""The options of marking."""

from dataclasses import dataclass

from dtviz.documents.exercises.options import NOT_FOR_EXERCISES
from dtviz.options import normalise, option

# Every breaking of ties is accepted, with or without empty branches.
NOT_FOR_MARKING = ("prefer", "empty_branches", "confidence", *NOT_FOR_EXERCISES)


@dataclass(frozen=True)
class MarkingOptions:
    rename: tuple[str, ...] = option(
        (),
        "Another name that answers may use for a feature, value or class. Repeats.",
        "OLD=NEW",
        annotation="str | Sequence[str] | Mapping[Any, str]",
    )
    lang: str | None = option(None, "The language of the messages: en or zh. Default: the table's.", "CODE")

    def __post_init__(self) -> None:
        normalise(self)
