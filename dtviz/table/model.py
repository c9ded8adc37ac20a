"""A table ready to learn from: a target and features, encoded for numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import quoted
from dtviz.table.values import Kind, Label

MISSING = -1
UNSEEN = -2
# Up to this many rows, a table is a textbook's. In a larger one, a value in too few rows could point to someone.
SMALL_TABLE_ROWS = 50
FEWEST_ROWS_OF_A_VALUE = 5


@dataclass(frozen=True, eq=False)
class Categorical:
    """A column of categories. `codes` index `values`, or are MISSING, or in rows read to match a tree UNSEEN.

    The values of an `ordered` column run from low to high, as its source declares. `order` has the codes from low to
    high, there and wherever the values show an order themselves, as the grades A to F do.
    """

    name: str
    values: tuple[Label, ...]
    codes: NDArray[np.signedinteger]
    ordered: bool = False
    order: tuple[int, ...] | None = None

    @property
    def kind(self) -> Kind:
        return "category"

    @property
    def missing(self) -> NDArray[np.bool_]:
        return self.codes == MISSING

    @cached_property
    def code_of(self) -> dict[Label, int]:
        return {value: code for code, value in enumerate(self.values)}

    def take(self, rows: NDArray[np.intp]) -> "Categorical":
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True, eq=False)
class Numeric:
    """A column of numbers, with NaN for missing. `12%` is 12, a date is days since 1970, and a time is in days."""

    name: str
    numbers: NDArray[np.float64]
    kind: Kind = "number"

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.numbers)

    def take(self, rows: NDArray[np.intp]) -> "Numeric":
        return replace(self, numbers=self.numbers[rows])


Column = Categorical | Numeric
Reason = Literal["identifier", "mostly-unique", "one-outcome", "empty", "hidden", "ignored", "group"]


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: Reason
    missing: int = 0
    # What showed it, such as "e-mail addresses". It never quotes a cell.
    evidence: str = ""

    def __str__(self) -> str:
        reason = "filled in for only one outcome" if self.reason == "one-outcome" else self.reason.replace("-", " ")
        return f"{quoted(self.name)} ({reason}{self.evidence and ': '}{self.evidence})"


@dataclass(frozen=True, eq=False)
class Table:
    """Rows to learn from, each with a target.

    `row_ids` is the identifier column as typed; without one, rows count from 1.
    Where the ids could name people, `row_numbers` holds each row's place in the source, to be shown instead.

    A row stands for `counts` equal rows, each of which has the weight `weights`. Both are above 0, or None where all
    are 1. `reading` says how the source was written, in plain values, so that a tree can read new rows alike.

    Rows with the same number in `groups` belong together, as one person's visits do. `group_column` said so.
    """

    target: Column
    features: tuple[Column, ...]
    name: str = "table"
    id_column: str | None = None
    row_ids: Sequence[str] | NDArray[np.generic] | None = field(default=None, repr=False)
    left_out: tuple[LeftOut, ...] = ()
    rows_without_class: int = 0
    counts: NDArray[np.int64] | None = field(default=None, repr=False)
    weights: NDArray[np.float64] | None = field(default=None, repr=False)
    reading: Mapping[str, Any] = field(default_factory=dict)
    row_numbers: NDArray[np.intp] | None = field(default=None, repr=False)
    groups: NDArray[np.intp] | None = field(default=None, repr=False)
    group_column: str | None = None

    def __len__(self) -> int:
        """The rows that are stored. `samples` is how many they stand for."""
        return len(self.target.codes if isinstance(self.target, Categorical) else self.target.numbers)

    @property
    def samples(self) -> int:
        return len(self) if self.counts is None else int(self.counts.sum())

    @property
    def group_count(self) -> int:
        """How many groups the rows are from. Without groups, each sample is its own."""
        return self.samples if self.groups is None else int(np.count_nonzero(np.bincount(self.groups)))

    @property
    def sizes(self) -> NDArray[np.float64] | None:
        """Each stored row's count times its weight, or None where all are 1."""
        if self.counts is None:
            return self.weights
        return self.counts.astype(np.float64) if self.weights is None else self.counts * self.weights

    @property
    def is_regression(self) -> bool:
        return isinstance(self.target, Numeric)

    @property
    def classes(self) -> Categorical:
        """The target, for code that handles only classes."""
        assert isinstance(self.target, Categorical), "the target is a number"
        return self.target

    @property
    def columns(self) -> dict[str, Column]:
        """The features by name."""
        return {column.name: column for column in self.features}

    def row_id(self, row: int) -> str:
        """The row's id as typed, which may be a person's name. Show it only where the user has asked for ids."""
        return str(row + 1 if self.row_ids is None else self.row_ids[row])

    def row_label(self, row: int) -> str:
        """What any output may call the row: its id if that is a serial number such as 7 or D7, or else its place."""
        return self.row_id(row) if self.row_numbers is None else str(self.row_numbers[row])

    def take(self, rows: NDArray[np.intp]) -> "Table":
        """Some of the rows. They keep their ids, and each column keeps all its values."""
        return replace(
            self,
            target=self.target.take(rows),
            features=tuple(column.take(rows) for column in self.features),
            row_ids=rows + 1 if self.row_ids is None else np.asarray(self.row_ids)[rows],
            row_numbers=None if self.row_numbers is None else self.row_numbers[rows],
            counts=None if self.counts is None else self.counts[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def repeated(self) -> "Table":
        """The table with each counted row written out that many times, and numbered afresh."""
        if self.counts is None:
            return self
        copies = self.take(np.repeat(np.arange(len(self)), self.counts))
        return replace(copies, counts=None, row_ids=None, row_numbers=None)
