"""What a tree remembers of how its table was written, so that new rows are read in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from dtviz.errors import TreeError, quoted

DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("dmy", "mdy", "ymd")
_PART_SIZES = {"month": 12, "weekday": 7}


class DatePart(TypedDict):
    """A feature made from a column of dates. `labels` start at January, or at Monday."""

    column: str
    part: Literal["month", "weekday"]
    labels: Sequence[str]


@dataclass(frozen=True)
class Conventions:
    """The typed view of `Table.reading`. It holds nothing that could point to a row."""

    # The texts that the user gave as missing, and the words such as NA that the table was found to use.
    missing: Sequence[str] = ()
    missing_words: Sequence[str] = ()
    keep_case: bool = False
    decimal: str | None = None
    # Each of these is by column. `last_years` is the latest year that two digits stand for, where it is in the future.
    units: Mapping[str, str] = field(default_factory=dict)
    date_orders: Mapping[str, str] = field(default_factory=dict)
    zones: Mapping[str, str] = field(default_factory=dict)
    last_years: Mapping[str, int] = field(default_factory=dict)
    # By column: the unit or currency to show with its numbers, and the other spellings of each category.
    shown_units: Mapping[str, str] = field(default_factory=dict)
    spellings: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    # By column: how its numbers or dates were typed where that was not plain, with 0 for digits, as in $0,0 or 0/00/00.
    shapes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # By the name of the feature.
    date_parts: Mapping[str, DatePart] = field(default_factory=dict)
    # The columns that held the rows' counts, weights and groups.
    count: str | None = None
    weight: str | None = None
    group: str | None = None
    # Every column's name in order, where the table had no header.
    columns: Sequence[str] = ()

    def as_plain(self) -> dict[str, Any]:
        """For JSON. What is as usual is left out."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items() if value}

    @classmethod
    def from_plain(cls, reading: Mapping[str, Any]) -> "Conventions":
        """A saved tree may have been edited, so each entry is checked."""
        for name, value in reading.items():
            if not _is_valid(name, value):
                raise TreeError(f"The tree's reading has a bad entry, {quoted(name)}: {quoted(value)}. Remove it.")
        return cls(**reading)


def _is_valid(name: str, value: object) -> bool:
    match name, value:
        case "missing" | "missing_words" | "columns", texts:
            return _are_texts(texts)
        case "shapes", dict() as columns:
            return all(map(_are_texts, columns.values()))
        case "spellings", dict() as columns:
            return all(isinstance(each, dict) and all(map(_are_texts, each.values())) for each in columns.values())
        case "date_parts", dict() as parts:
            return all(map(_is_date_part, parts.values()))
        case "date_orders", dict() as orders:
            return all(order in DATE_ORDERS for order in orders.values())
        case "zones" | "units" | "shown_units", dict() as names:
            return all(isinstance(each, str) for each in names.values())
        case "last_years", dict() as years:
            return all(isinstance(year, int) and 1000 <= year <= 9999 for year in years.values())
        case "decimal", mark:
            return mark in DECIMAL_MARKS
        case ("keep_case", bool()) | ("count" | "weight" | "group", str()):
            return True
    return False


def _are_texts(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(text, str) for text in value)


def _is_date_part(value: object) -> bool:
    match value:
        case {"column": str(), "part": str(part), "labels": list(labels)}:
            return _are_texts(labels) and len(labels) == _PART_SIZES.get(part)
    return False
