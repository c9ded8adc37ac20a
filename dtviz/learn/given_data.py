"""A first look at the data that comes with a finished tree or a model: its columns' names, and what each holds."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import polars as pl

from dtviz.errors import LimitError, TableError
from dtviz.table.cells import Cells, RawColumn, free_name
from dtviz.table.inference.columns import label
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.model import Table
from dtviz.table.notes import counted
from dtviz.table.options import ReadOptions
from dtviz.table.readers.frames import table_cells
from dtviz.table.readers.header import KnownColumns
from dtviz.table.readers.sources import load_cells
from dtviz.table.spelling import clean_text, fold
from dtviz.table.values import Label

# Enough to recognise a column by. The reader of tables decides which cells are really missing.
USUALLY_MISSING = frozenset({"", "?", "na", "n/a", "nan", "null"})
_BOOLEANS = {"false": "0", "true": "1"}
_LIKE_A_NUMBER = re.compile(r"\W*[\d.,' ]+(e[-+]?\d+)?\D{0,3}")
_MOST_SPARSE_CELLS = 100_000_000


@dataclass(frozen=True, eq=False)
class GivenColumns:
    """The user's data. `source` is a form of it that has column names, and `target` the column given as that."""

    source: Any
    cells: Cells
    target: str | None = None
    sparse: bool = False

    @classmethod
    def of(cls, data: Any, features: Sequence[str], read_options: Mapping[str, Any]) -> "GivenColumns":
        """Reads any table, an array whose columns are `features` and perhaps the target, or a pair (X, y)."""
        if isinstance(data, Table):
            return cls(data, table_cells(data), data.target.name)
        matrix = data[0] if isinstance(data, tuple) and data else data
        if sparse := hasattr(matrix, "toarray"):
            if prod(matrix.shape) > _MOST_SPARSE_CELLS:
                raise LimitError(f"The sparse matrix has over {_MOST_SPARSE_CELLS:,} cells. Give fewer of its rows.")
            data = matrix.toarray() if data is matrix else (matrix.toarray(), *data[1:])
        target = read_options.get("target")
        if is_pair(data):
            columns = columns_of(data[0], features)
            target = free_name(str(target or getattr(data[1], "name", None) or "target"), columns)
            data = {**columns, target: np.ravel(data[1]) if np.ndim(data[1]) > 1 else data[1]}
        elif is_array(data) and "columns" not in read_options:
            data = columns_of(data, features)
        known = KnownColumns(frozenset(map(str, features)))
        return cls(data, load_cells(data, ReadOptions(**read_options), known), target, sparse)

    @property
    def names(self) -> list[str]:
        return list(self.cells.by_name)

    def __contains__(self, name: object) -> bool:
        return name is not None and clean_text(str(name)) in self.cells.by_name

    def categories(self, name: str) -> list[Label]:
        """In the order in which pandas numbers them: as the frame declares them, or else sorted."""
        column = self.cells.column(name)
        if column.categorical and hasattr(self.source, "iloc"):
            declared = self.source.iloc[:, self.cells.columns.index(column)].cat.categories.tolist()
            return [each if isinstance(each, str | int | float) else str(each) for each in declared]
        labels = [label(column, text) for text in distinct_texts(column.cells).texts if text not in ("", "?")]
        return sorted(labels, key=lambda each: (isinstance(each, str), each))

    def spellings(self, name: str) -> set[str]:
        """The column's values, each as `spelling` gives it."""
        texts = distinct_texts(self.cells.column(name).cells).texts
        return {spelling(text) for text in texts} - USUALLY_MISSING

    def numbers(self, name: str) -> np.ndarray | None:
        """The column's different numbers. None if it holds anything else, or nothing."""
        numbers = pl.Series(sorted(self.spellings(name)), dtype=pl.String).cast(pl.Float64, strict=False)
        return None if numbers.is_empty() or numbers.null_count() else numbers.to_numpy()

    def holds_categories(self, name: str) -> bool:
        return self.cells.column(name).categorical or self.numbers(name) is None

    def holds_words(self, name: str) -> bool:
        """Whether most of a column's values are not numbers in any notation."""
        if name not in self or self.cells.column(name).cells.dtype != pl.String:
            return False
        texts = {spelling(text) for text in self.cells.column(name).cells.head(1000).drop_nulls()} - USUALLY_MISSING
        return 2 * sum(not _LIKE_A_NUMBER.fullmatch(text) for text in texts) > len(texts)

    @property
    def in_float32(self) -> list[str]:
        """The columns of 32-bit floats, and if there are any, those of the small integers that numpy joins to them."""
        types = {column.name: getattr(column.original, "dtype", None) for column in self.cells.columns}
        small = (pl.Float32, pl.Int8, pl.Int16, pl.UInt8, pl.UInt16, pl.Boolean)
        return [name for name, each in types.items() if each in small] if pl.Float32 in types.values() else []

    def could_hold(self, name: str, categories: Collection[Any]) -> bool:
        """Whether a column is one of categories, and has some of these."""
        if name not in self or not self.holds_categories(name):
            return False
        return not self.spellings(name).isdisjoint(map(spelling, categories))

    def holds_only_0_and_1(self, name: str) -> bool:
        return _ones(self.cells.column(name)) is not None

    def is_boolean(self, name: str) -> bool:
        texts = distinct_texts(self.cells.column(name).cells).texts
        return any(text.lower() in _BOOLEANS for text in texts)

    def at_most_one_set(self, names: Sequence[str]) -> bool:
        """Of columns that hold only 0 and 1."""
        ones = np.array([_ones(self.cells.column(name)) for name in names])
        return bool(ones.sum(axis=0).max() <= 1)


def spelling(value: object) -> str:
    """The same for 1, 1.0, "1" and True, and for "Yes" and "yes"."""
    text = fold(clean_text(str(value)), keep_case=False)
    return _BOOLEANS.get(text, text)


def is_pair(data: Any) -> bool:
    """Whether `data` is (X, y), and not two rows."""
    return isinstance(data, tuple) and len(data) == 2 and (hasattr(data[0], "columns") or is_array(data[0]))


def is_array(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim == 2
    return isinstance(data, list) and bool(data) and type(data[0]) in (list, tuple, np.ndarray)


def columns_of(data: Any, features: Sequence[str]) -> dict[str, Any]:
    """A frame's or an array's columns by name. An array may have one more than `features`, which is the target."""
    if hasattr(data, "columns"):
        return {str(name): data[name] for name in data.columns}
    array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
    if array.ndim != 2 or array.shape[1] - len(features) not in (0, 1):
        raise TableError(
            f"Each row of the array needs the tree's {counted(len(features), 'feature')} in order, and then perhaps "
            "the target. Fix its shape, or give a frame with named columns."
        )
    return dict(zip([*features, free_name("target", features)], np.asarray(array).T, strict=False))


def _ones(column: RawColumn) -> np.ndarray | None:
    """Which rows hold 1. None if any holds something other than 0 or 1, or is missing."""
    cells = column.cells
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        numbers = cells.cast(pl.Float64).to_numpy()
        return numbers == 1 if np.isin(numbers, (0, 1)).all() else None
    found = distinct_texts(cells)
    if len(found.texts) > 4 or not set(spelt := [spelling(text) for text in found.texts]) <= {"0", "1"}:
        return None
    return (np.array(spelt) == "1")[found.index]
