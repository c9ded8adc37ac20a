"""A Table as one matrix of small integers, which is all that the grower counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from dtviz.errors import OptionError, unknown
from dtviz.learn.criteria import Array
from dtviz.learn.grower.runs import run_starts
from dtviz.table.model import Categorical, Column, Numeric, Table

MISSING_CODE = 0


@dataclass(frozen=True)
class FeatureGroup:
    """Neighbouring features of one kind and size, which are counted in one pass."""

    features: slice
    numeric: bool
    code_bits: int

    def __len__(self) -> int:
        return self.features.stop - self.features.start


class EncodedTable:
    """A code is GAP, or counts from 1 through a column's categories or its distinct numbers in rising order.

    `cells[feature, row]` holds the code above the row's class. A feature is an index into `columns`, which are sorted
    into blocks; `by_priority` lists the features in the order that breaks ties.
    """

    def __init__(self, table: Table, prefer: Sequence[str] = ()) -> None:
        self.classes = table.target.codes
        self.class_count = len(table.target.values)
        self.class_bits = (self.class_count - 1).bit_length()

        preferred = _preferred_first(table.features, prefer)
        numbers = [_distinct_numbers(column) for column in preferred]
        sizes = [
            len(c.values) if isinstance(c, Categorical) else len(n) for c, n in zip(preferred, numbers, strict=True)
        ]
        shapes = [(isinstance(c, Numeric), size.bit_length()) for c, size in zip(preferred, sizes, strict=True)]
        order = sorted(range(len(preferred)), key=shapes.__getitem__)

        self.by_priority = np.argsort(order)
        self.columns = [preferred[index] for index in order]
        self.numeric = np.array([shapes[index][0] for index in order], dtype=bool)
        self.widths = np.where(self.numeric, 2, np.array([max(sizes[index], 1) for index in order], dtype=np.intp))
        self._shapes = [(shape, len(list(run))) for shape, run in groupby(shapes[index] for index in order)]
        self._numbers = np.concatenate([[], *(numbers[index] for index in order)])
        self._number_starts = np.cumsum([0, *(len(numbers[index]) for index in order)])
        self.has_missing = np.array([column.missing.any() for column in self.columns], dtype=bool)
        self.cells = self._pack(max(sizes, default=0), len(table))

    def _pack(self, top_code: int, length: int) -> Array:
        top_cell = ((top_code + 1) << self.class_bits) - 1
        cells = np.empty((len(self.columns), length), np.min_scalar_type(top_cell) if top_cell < 2**32 else np.int64)
        classes = self.classes.astype(cells.dtype)
        for line, column in zip(cells, self.columns, strict=True):
            if isinstance(column, Categorical):
                line[:] = column.codes
                line += 1  # MISSING is -1, which wraps round to GAP
            else:
                line[:] = _ranks(column.numbers)
            line <<= self.class_bits
            line |= classes
        return cells

    def feature_groups(self, most: int) -> Iterator[FeatureGroup]:
        """All the features, at most `most` at a time."""
        stop = 0
        for (numeric, code_bits), length in self._shapes:
            start, stop = stop, stop + length
            for first in range(start, stop, most):
                yield FeatureGroup(slice(first, min(first + most, stop)), numeric, code_bits)

    def codes(self, features: Array | int, rows: Array) -> Array:
        return self.cells.take(features * self.cells.shape[1] + rows) >> self.class_bits

    def numbers(self, features: Array | int, codes: Array | int) -> Array:
        """The numbers that codes of numeric features stand for."""
        return self._numbers[self._number_starts[features] + codes - 1]

    def distinct_numbers(self, feature: int) -> Array:
        return self._numbers[self._number_starts[feature] : self._number_starts[feature + 1]]


def _preferred_first(columns: Sequence[Column], prefer: Sequence[str]) -> list[Column]:
    named = {column.name: column for column in columns}
    for name in prefer:
        if name not in named:
            raise OptionError(unknown("feature", name, named))
    return [named[name] for name in dict.fromkeys([*prefer, *named])]


def _distinct_numbers(column: Column) -> Array:
    if isinstance(column, Categorical):
        return np.empty(0)
    ordered = np.sort(column.numbers[~column.missing])
    return ordered[run_starts(ordered)]


def _ranks(numbers: Array) -> Array:
    known = np.flatnonzero(~np.isnan(numbers))
    ranks = np.full(len(numbers), MISSING_CODE)
    ranks[known] = np.unique(numbers[known], return_inverse=True)[1] + 1
    return ranks
