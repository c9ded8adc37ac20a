"""The options of marking."""

from dataclasses import dataclass

from dtviz.options import normalise, option

# The options of learning that marking does not take: every tie is accepted, and only held-out rows prune.
NOT_FOR_MARKING = ("prefer", "empty_branches", "confidence", "max_leaves", "alpha")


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
