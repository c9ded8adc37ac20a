"""A table as its source holds it, before any column has a type or a role."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.spelling import clean_text
from dtviz.table.values import Label


@dataclass(frozen=True, eq=False)
class RawColumn:
    """`cells` is text as typed, unless the source has numbers, booleans or dates of its own."""

    name: str
    cells: pl.Series
    # The Python value behind a text, in a column that mixes types.
    labels: Mapping[str, Label] = field(default_factory=dict)
    # What the source declares: ARFF's types and list of values, or a frame's category type.
    categorical: bool = False
    numeric: bool = False
    values: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Cells:
    """`lines` is where each row stands in the source, counted in `unit`s from 1."""

    columns: tuple[RawColumn, ...]
    lines: NDArray[np.integer]
    unit: str = "row"
    separator: str | None = None
    name: str = "table"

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
        if found := self.by_name.get(clean_text(str(name))):
            return found
        raise TableError(unknown("column", name, self.by_name))

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def take(self, rows: NDArray[np.intp]) -> "Cells":
        columns = tuple(replace(column, cells=column.cells.gather(rows)) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])


def column_names(header: Sequence[object]) -> list[str]:
    """Tidy names. A column without one is called by its place."""
    return [clean_text("" if name is None else str(name)) or f"column {place}" for place, name in enumerate(header, 1)]


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise LimitError(
            f"The table has {columns:,} columns, and the limit is {limits.COLUMNS:,}. "
            f"Save only the columns that you need, or check {option_text('separator')}."
        )
