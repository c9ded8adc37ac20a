"""What a tree remembers of how its table was written, so that new rows are read in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dtviz.errors import TreeError, quoted

DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class Conventions:
    """The typed view of `Table.reading`. It holds markers and the names of columns, and nothing from any row."""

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
    # The columns that held the rows' counts and weights.
    count: str | None = None
    weight: str | None = None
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
        case "missing" | "missing_words" | "columns", list() | tuple() as texts:
            return all(isinstance(text, str) for text in texts)
        case "date_orders", dict() as orders:
            return all(order in DATE_ORDERS for order in orders.values())
        case "zones" | "units", dict() as names:
            return all(isinstance(each, str) for each in names.values())
        case "last_years", dict() as years:
            return all(isinstance(year, int) and 1000 <= year <= 9999 for year in years.values())
        case "decimal", mark:
            return mark in DECIMAL_MARKS
        case ("keep_case", bool()) | ("count" | "weight", str()):
            return True
    return False
