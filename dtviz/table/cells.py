"""A table as its source holds it, before any column has a type or a role."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.spelling import clean_text, fold
from dtviz.table.values import Label


@dataclass(frozen=True, eq=False)
class RawColumn:
    """One column of a source. Its cells are text as typed, unless the source has types of its own."""

    name: str
    cells: pl.Series
    # The Python value behind a text, in a column that mixes types.
    labels: Mapping[str, Label] = field(default_factory=dict)

    # What the source declares, as ARFF and frames do. `values` are all the categories that there are. `order` only
    # ranks them from low to high. `notation` is the decimal mark or the order of day and month.
    categorical: bool = False
    numeric: bool = False
    durations: bool = False
    values: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    notation: str | None = None
    role: Literal["target", "weight", "ignore", "hidden"] | None = None

    # For writing the column back unchanged: its header as typed, and its values in the source's own types.
    heading: str | None = None
    original: Any = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class SheetPlace:
    """Where in a workbook the table stands. `header_row` counts from 1, and is None if there is no header."""

    workbook: bytes = field(repr=False)
    name: str
    header_row: int | None
    width: int


@dataclass(frozen=True, eq=False)
class Cells:
    """A source's columns. `lines` is where each row stands in the source, counted in `unit`s from 1."""

    columns: tuple[RawColumn, ...]
    lines: NDArray[np.integer]
    unit: str = "row"
    name: str = "table"
    has_header: bool = True
    from_file: bool = False
    # Files that were read along with the source, which no output may overwrite.
    companions: tuple[Path, ...] = ()
    separator: str | None = None
    sheet: SheetPlace | None = None
    # Words that the source's own syntax shows to be missing values, such as R's unquoted NA.
    missing_words: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        check_width(len(self.columns))
        names = [column.name for column in self.columns]
        for name, count in Counter(names).items():
            if count > 1:
                first, second, *_ = (place for place, each in enumerate(names, 1) if each == name)
                raise TableError(
                    f"Columns {first} and {second} are both named {quoted(name)}. "
                    "Give the table one header row, with a different name for each column."
                )
            if len(name) > limits.LABEL_CHARACTERS:
                raise LimitError(
                    f"The column name {quoted(name)} is over {limits.LABEL_CHARACTERS:,} characters long. "
                    f"Shorten it, or check {option_text('separator')}."
                )

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def by_name(self) -> dict[str, RawColumn]:
        return {column.name: column for column in self.columns}

    def column(self, name: object) -> RawColumn:
        """In a file with no header, `2` is short for `column 2`."""
        text = clean_text(str(name))
        if found := self.by_name.get(text) or (None if self.has_header else self.by_name.get(f"column {text}")):
            return found
        raise TableError(unknown("column", name, self.by_name))

    def column_like(self, name: object, taken: Collection[str] = ()) -> RawColumn | None:
        """The column of that name, or else the only one that differs in case, spacing or _ and is not `taken`."""
        text = clean_text(str(name))
        if text in self.by_name:
            return self.by_name[text]
        key = name_key(text)
        alike = [each for each in self.columns if each.name not in taken and name_key(each.name) == key]
        return alike[0] if len(alike) == 1 else None

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def take(self, rows: NDArray[np.intp]) -> "Cells":
        if len(rows) == len(self):
            return self
        columns = tuple(replace(column, cells=column.cells.gather(rows), original=None) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def renamed(self, names: Sequence[object]) -> "Cells":
        named = zip(self.columns, column_names(names), strict=True)
        return replace(self, columns=tuple(replace(column, name=name, heading=None) for column, name in named))


def column_names(header: Sequence[object]) -> list[str]:
    """The names without padding. A column that has none is called by its place."""
    return [clean_text("" if name is None else str(name)) or f"column {place}" for place, name in enumerate(header, 1)]


def name_key(name: str) -> str:
    """Equal for the spellings of one column's name."""
    return fold(clean_text(name).replace("_", " "), keep_case=False)


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that is not taken: `wanted`, or else `wanted (2)` and so on."""
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted} ({copy})"
    return name


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise LimitError(
            f"The table has {columns:,} columns, and the limit is {limits.COLUMNS:,}. "
            f"Save only the columns that you need, or check {option_text('separator')}."
        )
