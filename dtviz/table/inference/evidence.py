"""What is known of one column. Each fact is worked out once, and only if a rule asks for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.cells import RawColumn
from dtviz.table.inference.column_types import ColumnTypes, NumericCandidate
from dtviz.table.inference.distinct import Texts, are_among, distinct_texts
from dtviz.table.inference.identifiers import Naming, naming

_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Evidence:
    """The facts of a column. `rows` are its rows' places in the source, and `counts` how many each stands for."""

    column: RawColumn
    types: ColumnTypes
    rows: NDArray[np.intp]
    counts: NDArray[np.int64] | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def naming(self) -> Naming | None:
        """A first column with no name holds row labels, where the other columns have names."""
        return "serial" if self.name == "column 1" and self.types.cells.has_header else naming(self.name)

    @property
    def is_first(self) -> bool:
        return self.name == self.types.cells.columns[0].name

    @property
    def sample_count(self) -> int:
        return len(self.rows) if self.counts is None else int(self.counts.sum())

    @property
    def candidate(self) -> NumericCandidate | None:
        """The column as numbers, dates or times, if it has any."""
        return self.types.candidates.get(self.name)

    @cached_property
    def whole_numbers(self) -> NDArray[np.float64] | None:
        """The known values in the order of their rows, if all are whole numbers with no unit."""
        if not self.candidate or not self.candidate.is_plain_numbers or self.candidate.first.shown_unit:
            return None
        known = self.candidate.known
        return known if len(known) and (known == known.round()).all() else None

    @cached_property
    def found(self) -> Texts:
        return distinct_texts(self.column.cells)

    @cached_property
    def markers(self) -> frozenset[str]:
        return self.types.markers_of(self.column, self.found.texts)

    @cached_property
    def is_value(self) -> NDArray[np.bool_]:
        """For each distinct text, whether it is a value, and not a mark for a missing one."""
        return ~are_among(self.found.texts, self.markers.union(f"{each}.0" for each in self.types.markers if each))

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """For each row, whether it has a value."""
        if self.candidate and not len(self.candidate.stray_rows) and not self.column.values:
            return ~np.isnan(self.candidate.first.numbers)
        return self.is_value[self.found.index]

    @cached_property
    def samples(self) -> NDArray[np.integer]:
        """How many rows each distinct value stands for."""
        return self.found.samples(self.counts)[self.is_value]

    @cached_property
    def distinct(self) -> int:
        if self.whole_numbers is not None and self.whole_numbers.max() < 2**53:  # quicker than by their texts
            return pl.Series(self.whole_numbers).n_unique()
        return len(self.samples)

    @property
    def all_differ(self) -> bool:
        """Whether nine in ten filled rows, or more, differ. A slip or a namesake must not hide an identifier."""
        return self.distinct > 2 and 10 * self.distinct >= 9 * int(self.filled.sum())

    @property
    def is_in_blocks(self) -> bool:
        """Whether each value's rows stand together, as one subject's do, or 1, 2, 3 starts again for each condition."""
        index = self.found.index[self.filled]
        if np.count_nonzero(index[1:] != index[:-1]) < self.distinct:
            return True
        if (numbers := self.whole_numbers) is None or not 0 < numbers.max() == self.distinct:
            return False
        return bool(np.isin(np.diff(numbers) % self.distinct, (0, 1)).all())

    @cached_property
    def examples(self) -> pl.Series:
        """Some distinct values, from all over the column."""
        texts = self.found.texts if self.is_value.all() else self.found.texts.filter(self.is_value)
        return texts if len(texts) <= _SAMPLE else texts.gather_every(len(texts) // _SAMPLE + 1)

    def mostly(self, pattern: str) -> bool:
        """Whether most of the filled rows match, judged by some from all over the column."""
        index = self.found.index[self.filled]
        texts = self.found.texts.gather(index[:: len(index) // _SAMPLE + 1])
        return 2 * texts.str.contains(pattern).sum() > len(texts)
