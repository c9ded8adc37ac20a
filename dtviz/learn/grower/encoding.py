"""A Table as the grower holds it: one matrix of small integers, and batches of its rows on their way down."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dtviz.errors import OptionError, unknown
from dtviz.learn.criteria import TINY, Array, SplitMeasures, means_and_errors, measure
from dtviz.learn.sampling import Sample
from dtviz.table.model import Categorical, Column, Numeric, Table

MISSING_CODE = 0


@dataclass(frozen=True)
class FeatureGroup:
    """Neighbouring features of one kind, whose codes need the same number of bits. They are counted in one pass."""

    features: slice
    numeric: bool
    ordered: bool
    code_bits: int

    def __len__(self) -> int:
        return self.features.stop - self.features.start

    def parts(self, most: int) -> Iterator["FeatureGroup"]:
        start, stop = self.features.start, self.features.stop
        for first in range(start, stop, most):
            yield FeatureGroup(slice(first, min(first + most, stop)), self.numeric, self.ordered, self.code_bits)


class _Codes(NamedTuple):
    """One column's code for each row, and the distinct numbers that the codes stand for."""

    codes: Array
    numbers: Array
    size: int


class EncodedTable:
    """Each value becomes a code: 0 if it is missing, or else its place, from 1, among the column's values.

    Numbers are in rising order, so comparing codes compares the numbers. `cells[feature, row]` packs the value's code
    and the row's class into one integer, with the class in the low `class_bits`, so one pass counts both. A numeric
    target counts as a single class, and its values are in `targets`.

    A feature is an index into `columns`, which are sorted so that like ones are neighbours. `by_priority` lists the
    features in the order that breaks ties. `weights` are the table's, scaled to average 1.
    """

    def __init__(self, table: Table, prefer: Sequence[str] = ()) -> None:
        self.table = table
        self.targets = table.target.numbers if isinstance(table.target, Numeric) else None
        self.classes = np.zeros(len(table), np.int8) if table.is_regression else table.classes.codes
        self.class_count = 1 if table.is_regression else len(table.classes.values)
        self.class_bits = (self.class_count - 1).bit_length()
        self.weights = None if table.weights is None else table.weights / np.average(table.weights, None, table.counts)

        preferred = _preferred_first(table.features, prefer)
        encoded = [_encode(column) for column in preferred]
        shapes = [_shape(column, each.size) for column, each in zip(preferred, encoded, strict=True)]
        order = sorted(range(len(preferred)), key=shapes.__getitem__)
        encoded = [encoded[index] for index in order]
        self.by_priority = np.argsort(order)
        self.columns = [preferred[index] for index in order]
        self.numeric = np.array([isinstance(column, Numeric) for column in self.columns], dtype=bool)
        self.has_missing = np.array([column.missing.any() for column in self.columns], dtype=bool)
        # The branches of a split that gives each category its own.
        self.widths = np.where(self.numeric, 2, np.array([max(each.size, 1) for each in encoded], dtype=np.intp))
        self.cells = self._pack(encoded)

        self._shapes = [(shape, len(list(run))) for shape, run in groupby(shapes[index] for index in order)]
        self._numbers = np.concatenate([[], *(each.numbers for each in encoded)])
        self._number_starts = np.cumsum([0, *(len(each.numbers) for each in encoded)])

    def with_targets(self, targets: Array) -> "EncodedTable":
        """The same features and weights, with a number for each row in place of the table's target."""
        other = copy(self)
        other.targets, other.cells = targets, self.cells >> self.class_bits if self.class_bits else self.cells
        other.classes, other.class_count, other.class_bits = np.zeros(len(targets), np.int8), 1, 0
        return other

    def once_in_each_class(self) -> "EncodedTable":
        """All the rows in the first class, then all again in the second, and so on.

        A batch can then share each row among the classes. Its entries count for as many rows as they weigh.
        """
        other, length = copy(self), len(self.table)
        other.classes, other.weights = np.repeat(np.arange(self.class_count), length), None
        rows = np.tile(np.arange(length), self.class_count)
        other.table = replace(self.table.take(rows), counts=np.ones(len(rows), np.int64))
        classless = self.cells >> self.class_bits << self.class_bits
        other.cells = classless[:, rows] | other.classes.astype(self.cells.dtype)
        return other

    def feature_groups(self, most: int) -> Iterator[FeatureGroup]:
        """All the features, at most `most` at a time."""
        stop = 0
        for shape, length in self._shapes:
            start, stop = stop, stop + length
            yield from FeatureGroup(slice(start, stop), *shape).parts(most)

    def codes(self, features: Array | int, rows: Array) -> Array:
        return self.cells.take(features * self.cells.shape[1] + rows) >> self.class_bits

    def numbers(self, features: Array | int, codes: Array | int) -> Array:
        """The numbers that codes of numeric features stand for."""
        return self._numbers[self._number_starts[features] + codes - 1]

    def distinct_numbers(self, feature: int) -> Array:
        return self._numbers[self._number_starts[feature] : self._number_starts[feature + 1]]

    def _pack(self, encoded: Sequence[_Codes]) -> Array:
        top_cell = ((max((each.size for each in encoded), default=0) + 1) << self.class_bits) - 1
        dtype = np.min_scalar_type(top_cell) if top_cell < 2**32 else np.dtype(np.int64)
        cells, classes = np.empty((len(encoded), len(self.classes)), dtype), self.classes.astype(dtype)
        for line, column in zip(cells, encoded, strict=True):
            line[:] = column.codes
            line += 1  # a missing value is -1, which wraps round to MISSING_CODE
            line <<= self.class_bits
            line |= classes
        return cells


def _preferred_first(columns: Sequence[Column], prefer: Sequence[str]) -> list[Column]:
    named = {column.name: column for column in columns}
    for name in prefer:
        if name not in named:
            raise OptionError(unknown("feature", name, named))
    return [named[name] for name in dict.fromkeys([*prefer, *named])]


def _shape(column: Column, size: int) -> tuple[bool, bool, int]:
    """What the features of a FeatureGroup have in common."""
    if isinstance(column, Numeric):
        return True, True, size.bit_length()
    return False, column.ordered, size.bit_length()


def _encode(column: Column) -> _Codes:
    """Here codes count from 0, and -1 is missing, as in a Categorical."""
    if isinstance(column, Categorical):
        return _Codes(column.codes, np.empty(0), len(column.values))
    missing = column.missing
    # Sorting is several times slower where there is a NaN.
    known = np.flatnonzero(~missing) if missing.any() else slice(None)
    numbers, ranks = np.unique(column.numbers[known], return_inverse=True)
    codes = np.full(len(missing), -1, np.int32)
    codes[known] = ranks
    return _Codes(codes, numbers, len(numbers))


@dataclass(frozen=True)
class Batch:
    """Nodes of one depth. Entry i puts `rows[i]` in node `owners[i]`.

    Under ID3 and C4.5, a row with a missing value may be in several nodes, with a part of its weight in each.
    """

    rows: Array
    weights: Array | None  # None while every entry weighs 1
    owners: Array
    counts: Array  # nodes × classes
    targets: Array | None = None  # each entry's number, which need not be the table's own

    @classmethod
    def of_one_node(cls, encoded: EncodedTable, rows: Array, weights: Array | None = None) -> "Batch":
        counts = np.bincount(encoded.classes[rows], weights, encoded.class_count)
        targets = None if encoded.targets is None else encoded.targets[rows]
        return cls(rows, weights, np.zeros(len(rows), np.intp), counts[np.newaxis].astype(float), targets)

    @classmethod
    def root(cls, encoded: EncodedTable, sample: Sample | None = None) -> "Batch":
        """The whole table, or a sample of it, as one node."""
        rows, counts = sample or (np.arange(len(encoded.table)), encoded.table.counts)
        weights = None if counts is None else counts.astype(float)
        if encoded.weights is not None:
            weights = encoded.weights[rows] * (1 if weights is None else weights)
        return cls.of_one_node(encoded, rows, weights)

    @classmethod
    def joined(cls, roots: Sequence["Batch"]) -> "Batch":
        """Several batches of one node each, as one."""
        weights = [root.weights for root in roots if root.weights is not None]
        targets = [root.targets for root in roots if root.targets is not None]
        return cls(
            np.concatenate([root.rows for root in roots]),
            np.concatenate(weights) if weights else None,
            np.repeat(np.arange(len(roots)), [len(root.rows) for root in roots]),
            np.concatenate([root.counts for root in roots]),
            np.concatenate(targets) if targets else None,
        )

    def __len__(self) -> int:
        return len(self.counts)

    def select(self, nodes: Array) -> "Batch":
        """The nodes where the mask is true."""
        if nodes.all():
            return self
        kept = np.flatnonzero(nodes[self.owners])
        return self.regrouped(kept, (np.cumsum(nodes) - 1)[self.owners[kept]], self.counts[nodes])

    def regrouped(self, entries: Array, owners: Array, counts: Array) -> "Batch":
        """Some of the entries, in other nodes."""
        weights, targets = (None if each is None else each[entries] for each in (self.weights, self.targets))
        return Batch(self.rows[entries], weights, owners, counts, targets)

    def moments(self, owners: Array, counts: Array) -> tuple[Array, Array] | None:
        """The means and squared errors of the nodes that `owners` put the entries in. None for classes."""
        return None if self.targets is None else means_and_errors(self.targets, self.weights, owners, counts[:, 0])

    def copies(self, encoded: EncodedTable) -> Array | None:
        """How many rows each entry stands for, whatever they weigh. None where each is one row."""
        if encoded.table.counts is None or self.weights is None:
            return None
        return self.weights if encoded.weights is None else np.rint(self.weights / encoded.weights[self.rows])

    def keys(self, encoded: EncodedTable, group: FeatureGroup, dtype: type = np.int64) -> Array:
        """For each feature of the group and each entry, one integer that packs (feature, node, code, class)."""
        shift = group.code_bits + encoded.class_bits
        cells = encoded.cells[group.features].take(self.rows, axis=1)
        keys = np.add(cells, np.left_shift(self.owners, shift, dtype=dtype), dtype=dtype, casting="unsafe")
        if len(group) > 1:
            keys += (np.arange(len(group), dtype=dtype) * len(self) << shift)[:, np.newaxis]
        return keys.ravel()


class Partition:
    """Each node of a batch, split into `widths` branches. `places` is each entry's branch within its node.

    Branches are numbered through the whole batch, and a node's begin at `starts`. The `shared` entries go down every
    branch, each time with the branch's share of the other entries' weight.
    """

    def __init__(self, encoded: EncodedTable, batch: Batch, widths: Array, places: Array, shared: Array) -> None:
        self.batch, self.widths, self._shared = batch, widths, shared
        self.starts = np.cumsum(widths) - widths
        self.parents = np.repeat(np.arange(len(batch)), widths)
        self.branch_of_entries = self.starts[batch.owners] + places
        # Until they are shared out, a node's shared entries are counted in a branch after all the real ones.
        real, classes = len(self.parents), encoded.class_count
        self.branch_of_entries[shared] = real + batch.owners[shared]
        keys = self.branch_of_entries * classes + encoded.classes[batch.rows]
        counts = np.bincount(keys, batch.weights, (real + len(batch)) * classes).reshape(-1, classes).astype(float)

        self.known = self.counts = counts[:real]
        self.known_weights = self.known.sum(axis=1)
        if len(shared):
            totals = np.maximum(np.add.reduceat(self.known_weights, self.starts), TINY)
            self._shares = self.known_weights / totals[self.parents]
            self.counts = self.known + self._shares[:, np.newaxis] * counts[real:][self.parents]

    def measures(self) -> SplitMeasures:
        return measure(self.known, self.starts, self.batch.counts)

    def entries(self, branches: Array) -> Array:
        """How many entries, whole or not, go down each of these branches."""
        real = len(self.parents)
        entries = np.bincount(self.branch_of_entries, minlength=real + len(self.batch))
        return entries[branches] + entries[real + self.parents[branches]]

    def follow(self, branches: Array) -> Batch:
        """The nodes at the end of some branches, given in rising order, that are not empty."""
        batch = self.batch
        places = np.full(len(self.parents) + len(batch), -1)
        places[branches] = np.arange(len(branches))
        owners = places[self.branch_of_entries]
        kept = np.flatnonzero(owners >= 0)
        whole = batch.regrouped(kept, owners[kept], self.counts[branches])
        return self._with_shared(whole, branches) if len(self._shared) else whole

    def _with_shared(self, whole: Batch, branches: Array) -> Batch:
        batch = self.batch
        followed = np.bincount(self.parents[branches], minlength=len(batch))  # how many of each node's branches
        parents = batch.owners[self._shared]
        copies = followed[parents]
        entries = np.repeat(self._shared, copies)
        if not len(entries):
            return whole
        # The copies of one entry go to its node's branches in turn.
        owners = np.arange(len(entries)) + np.repeat(np.cumsum(followed)[parents] - np.cumsum(copies), copies)
        weights = self._shares[branches][owners] * (1 if batch.weights is None else batch.weights[entries])
        return Batch(
            np.concatenate([whole.rows, batch.rows[entries]]),
            np.concatenate([np.ones(len(whole.rows)) if whole.weights is None else whole.weights, weights]),
            np.concatenate([whole.owners, owners]),
            whole.counts,
        )
