"""Random small tables in the columns and values of a given one, labelled by a random tree of two levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.table.model import Categorical, Column, Numeric, Table

# A variant keeps every value of a column that has no more than this, and otherwise one fewer, the commonest.
_MOST_VALUES, _MOST_CLASSES = 5, 4
# About how many thresholds a student has to try at the root.
_CUTS = 9


@dataclass(frozen=True, eq=False)
class Proposal:
    """`cells` is rows × features, and holds codes or numbers. So does `target`."""

    cells: Array
    target: Array


class Proposer:
    """`two_way` plants CART's groups of categories, in place of a branch for each."""

    def __init__(self, table: Table, rows: int, two_way: bool, random: np.random.RandomState) -> None:
        self._table, self._rows, self._two_way, self._random = table, rows, two_way, random
        self._features = [_with_few_values(column, _MOST_VALUES) for column in table.features]
        self._target = _with_few_values(table.target, _MOST_CLASSES)
        self._values = [_values_of(column) for column in self._features]
        self._outcomes = _values_of(self._target)
        numeric = [isinstance(column, Numeric) for column in self._features]
        numbers = min(max(1 + _CUTS // max(sum(numeric), 1), 4), rows)
        self._sizes = np.array(
            [
                min(len(each), numbers) if is_number else len(each)
                for each, is_number in zip(self._values, numeric, strict=True)
            ]
        )

    @property
    def has_a_choice(self) -> bool:
        """Whether there is more than one way to split, and more than one thing to predict."""
        ways = [size - 1 if self._is_cut(feature) else min(size - 1, 1) for feature, size in enumerate(self._sizes)]
        return sum(ways) > 1 and len(self._outcomes) > 1

    def propose(self, splits: int) -> Proposal | None:
        """None if some value or class has no row."""
        places = self._distinct_rows(self._sizes, self._rows)
        if any(
            np.bincount(column, minlength=size).min() == 0
            for column, size in zip(places.T, self._sizes, strict=True)
            if size <= _MOST_VALUES
        ):
            return None
        target = self._labels(self._leaves(places, splits))
        if isinstance(self._target, Categorical) and len(set(target.tolist())) < len(self._outcomes):
            return None
        chosen = [
            np.sort(self._random.choice(each, size, replace=False)) if size < len(each) else each
            for each, size in zip(self._values, self._sizes, strict=True)
        ]
        return Proposal(
            np.column_stack([values[column] for values, column in zip(chosen, places.T, strict=True)]), target
        )

    def new_rows(self, proposal: Proposal, count: int) -> Array:
        """Cells in the proposal's own values, and unlike its rows as far as they allow."""
        values = [np.unique(column) for column in proposal.cells.T]
        places = self._distinct_rows(np.array(list(map(len, values))), count + len(proposal.cells))
        cells = np.column_stack([each[column] for each, column in zip(values, places.T, strict=True)])
        seen = (cells[:, np.newaxis] == proposal.cells).all(axis=2).any(axis=1)
        return cells[np.argsort(seen, kind="stable")[:count]]

    def table_of(self, proposals: Sequence[Proposal]) -> Table:
        """Their rows, one proposal after another."""
        cells = np.concatenate([each.cells for each in proposals])
        features = tuple(map(_filled, self._features, cells.T))
        return Table(
            _filled(self._target, np.concatenate([each.target for each in proposals])), features, self._table.name
        )

    def _is_cut(self, feature: int) -> bool:
        return self._two_way or isinstance(self._features[feature], Numeric)

    def _distinct_rows(self, sizes: Array, count: int) -> Array:
        """Rows repeat only where the columns have too few combinations of values."""
        drawn = self._random.randint(0, sizes, (4 * count, len(sizes)), dtype=np.int64)
        first = list({row.tobytes(): index for index, row in enumerate(drawn)}.values())
        return np.concatenate([drawn[first], drawn])[:count]

    def _leaves(self, places: Array, splits: int) -> Array:
        """A number for each row's leaf. The root's largest branches are split again."""
        usable = np.flatnonzero(self._sizes > 1)
        root = self._random.choice(usable)
        branches = self._branches(places, root)
        others = usable[usable != root] if len(usable) > 1 else usable
        leaves = branches * _MOST_VALUES
        for branch in np.argsort(-np.bincount(branches), kind="stable")[: splits - 1]:
            if (inside := branches == branch).any():
                leaves[inside] += self._branches(places[inside], self._random.choice(others))
        return np.unique(leaves, return_inverse=True)[1]

    def _branches(self, places: Array, feature: int) -> Array:
        column = places[:, feature]
        if not self._is_cut(feature):
            return column
        described = self._features[feature]
        if isinstance(described, Categorical) and not described.ordered:
            column = self._random.permutation(self._sizes[feature])[column]
        return (column > self._random.randint(column.min(), max(column.max(), column.min() + 1))).astype(np.int64)

    def _labels(self, leaves: Array) -> Array:
        """A class for each leaf, or numbers from one band of the target's range."""
        count, outcomes = leaves.max() + 1, self._outcomes
        if isinstance(self._target, Categorical):
            return self._random.choice(outcomes, count)[leaves]
        shares = (self._random.permutation(count)[leaves] + self._random.random_sample(len(leaves))) / count
        return outcomes[(shares * len(outcomes)).astype(int)]


def _with_few_values(column: Column, most: int) -> Column:
    """The column with only the categories that a variant uses. `_filled` gives it rows."""
    if isinstance(column, Numeric):
        return column
    counts = np.bincount(column.codes[~column.missing], minlength=len(column.values))
    kept = np.flatnonzero(counts)
    if len(kept) > most:
        kept = np.sort(np.argsort(-counts, kind="stable")[: most - 1])
    order = column.order and tuple(int(kept.searchsorted(code)) for code in column.order if code in kept)
    return replace(column, values=tuple(column.values[each] for each in kept), codes=column.codes[:0], order=order)


def _values_of(column: Column) -> Array:
    return np.unique(column.numbers[~column.missing]) if isinstance(column, Numeric) else np.arange(len(column.values))


def _filled(column: Column, cells: Array) -> Column:
    if isinstance(column, Numeric):
        return replace(column, numbers=cells.astype(float))
    return replace(column, codes=cells.astype(np.int8))
