"""A table ready to learn from: a target and features, encoded for numpy."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dtviz.table.values import Kind, Label

MISSING = -1
UNSEEN = -2


@dataclass(frozen=True, eq=False)
class Categorical:
    """`codes` index `values`, or are MISSING. UNSEEN occurs only in rows read to match a tree."""

    name: str
    values: tuple[Label, ...]
    codes: NDArray[np.signedinteger]

    @property
    def kind(self) -> Kind:
        return "category"

    @property
    def missing(self) -> NDArray[np.bool_]:
        return self.codes == MISSING

    def take(self, rows: NDArray[np.intp]) -> "Categorical":
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True, eq=False)
class Numeric:
    """NaN is missing. `12%` is held as 12, and a date as days since 1970-01-01."""

    name: str
    numbers: NDArray[np.float64]
    kind: Kind = "number"

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.numbers)

    def take(self, rows: NDArray[np.intp]) -> "Numeric":
        return replace(self, numbers=self.numbers[rows])


Column = Categorical | Numeric


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: Literal["identifier", "mostly-unique", "empty", "ignored"]
    missing: int = 0


@dataclass(frozen=True, eq=False)
class Table:
    """Every row has a class. `row_ids` is the identifier column as typed; without one, rows count from 1."""

    target: Categorical
    features: tuple[Column, ...]
    name: str = "table"
    id_column: str | None = None
    row_ids: Sequence[str] | NDArray[np.generic] | None = field(default=None, repr=False)
    left_out: tuple[LeftOut, ...] = ()
    rows_without_class: int = 0

    def __len__(self) -> int:
        return len(self.target.codes)

    def row_id(self, row: int) -> str:
        return str(row + 1 if self.row_ids is None else self.row_ids[row])

    def take(self, rows: NDArray[np.intp]) -> "Table":
        """Some of the rows. They keep their ids, and each column keeps all its values."""
        ids = rows + 1 if self.row_ids is None else np.asarray(self.row_ids)[rows]
        features = tuple(column.take(rows) for column in self.features)
        return replace(self, target=self.target.take(rows), features=features, row_ids=ids)
