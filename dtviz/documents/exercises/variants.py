"""Different small tables for an exam, each with one right tree.

Random tables are proposed in the columns and values of a given one, and labelled by a random tree of two levels. Those
are kept whose trees have the same shape and no close call.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.documents.exercises.by_hand import REGRESSION_DEPTH, Subset, by_hand, pruned_against
from dtviz.errors import TableError
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import grow_on_samples
from dtviz.learn.grower.nodes import GrownNode, splits_of
from dtviz.learn.options import HOLD_OUT_METHODS, LearnOptions
from dtviz.learn.pruning.decisions import HoldOutDecision
from dtviz.learn.sampling import Sample
from dtviz.learn.training import Training, learner_for
from dtviz.learn.working.ensembles import seeded
from dtviz.learn.working.explain import taught_algorithm
from dtviz.learn.working.new_row import rows_of
from dtviz.options import option_text
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.tree.builder import cut_back
from dtviz.tree.predict import predict_rows
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, preorder

# How far the winner must lead. That of the squared error is a share of the node's own.
_MARGINS = {"gain": 0.05, "gain-ratio": 0.05, "gini": 0.025, "squared-error": 0.03}
_AVERAGE_MARGIN = 0.01
_FEWEST_ROWS, _MOST_ROWS, _USUAL_ROWS, _HELD_OUT_ROWS = 10, 17, 14, 7
_PROPOSALS_AT_ONCE, _BARREN_ROUNDS, _HELD_OUT_TRIES = 150, 16, 40
# Variants have different trees, until this many tables in a row have brought no new one.
_REPEATED_TREES = 12
# A variant keeps every value of a column that has no more than this, and otherwise one fewer, the commonest.
_MOST_VALUES, _MOST_CLASSES = 5, 4
# About how many thresholds a student has to try at the root.
_CUTS = 9


class _Shape(NamedTuple):
    splits: int
    depth: int


_SHAPES = (_Shape(3, 2), _Shape(2, 2), _Shape(1, 1))


def for_variants(options: Mapping[str, Any]) -> dict[str, Any]:
    """Each variant gets held-out rows of its own, so pruning needs none from the user."""
    if options.get("variants") is not None and options.get("prune") in HOLD_OUT_METHODS:
        return {**options, "validation": None, "holdout": 0.5}
    return dict(options)


def variants_of(
    table: Table, options: LearnOptions, count: int, suits: Callable[[Training], bool] = bool
) -> list[Training]:
    """Each variant's table, held-out rows and tree. A table is passed over unless it also `suits` the caller."""
    options, seed = by_hand(options, table), options.seed or 0
    if table.is_regression and options.max_depth is None:
        options = replace(options, max_depth=REGRESSION_DEPTH)
    for shape in _SHAPES:
        if options.max_depth is None or shape.depth <= options.max_depth:
            found = []
            for training in islice(_different(_Search(table, options, shape, seed).trainings(suits)), count):
                found.append(training)
                progress.report("Making variants", len(found) / count)
            if len(found) == count:
                return found
    advice = (
        "Ask for fewer"
        if options.max_depth != 0 and found
        else "Use a table with a few features, each of two to five values, and at least two classes"
    )
    if len(table.features) > 8:
        advice = f"Leave out some of its {len(table.features)} features with {option_text('ignore')}"
    raise TableError(
        f"Cannot make {option_text('variants', count)}: the table's columns do not give enough different small tables "
        f"with a clear winner at each split. {advice}."
    )


@dataclass(frozen=True, eq=False)
class _Proposal:
    """A random table, in codes or numbers. `cells` is rows × features."""

    cells: Array
    target: Array


class _Proposer:
    """Makes random tables. `two_way` plants CART's groups of categories, in place of a branch for each."""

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

    def propose(self, splits: int) -> _Proposal | None:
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
        return _Proposal(
            np.column_stack([values[column] for values, column in zip(chosen, places.T, strict=True)]), target
        )

    def new_rows(self, proposal: _Proposal, count: int) -> Array:
        """Cells in the proposal's own values, and unlike its rows as far as they allow."""
        values = [np.unique(column) for column in proposal.cells.T]
        places = self._distinct_rows(np.array(list(map(len, values))), count + len(proposal.cells))
        cells = np.column_stack([each[column] for each, column in zip(values, places.T, strict=True)])
        seen = (cells[:, np.newaxis] == proposal.cells).all(axis=2).any(axis=1)
        return cells[np.argsort(seen, kind="stable")[:count]]

    def table_of(self, proposals: Sequence[_Proposal]) -> Table:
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


class _Search:
    def __init__(self, table: Table, options: LearnOptions, shape: _Shape, seed: int) -> None:
        self._options, self._shape = options, shape
        self._rows = max(table.samples, _FEWEST_ROWS) if table.samples <= _MOST_ROWS else _USUAL_ROWS
        if table.is_regression:
            self._rows = _FEWEST_ROWS
        self._random = seeded(seed)
        traits = taught_algorithm(options, table)
        self._proposer = _Proposer(table, self._rows, traits.two_way, self._random)
        growing = options
        if options.prune in HOLD_OUT_METHODS:
            growing = replace(options, prune=False if traits.own_pruning else None, validation=None, holdout=None)
        self._learner = learner_for(table, growing)[0]

    def trainings(self, suits: Callable[[Training], bool]) -> Iterator[Training]:
        barren = 0
        while barren < _BARREN_ROUNDS and self._proposer.has_a_choice:
            barren += 1
            for proposal in self._promising():
                grown = self._learner.train(self._proposer.table_of([proposal]))
                if _shape_of(grown.tree) != self._shape or not (_is_clear(grown) and suits(grown)):
                    continue
                if training := self._pruned(proposal, grown) if self._options.prune in HOLD_OUT_METHODS else grown:
                    barren = 0
                    yield training

    def _promising(self) -> list[_Proposal]:
        """Most proposals fail, so many are grown side by side, which is far quicker than one by one."""
        planted = _SHAPES[0].splits if self._options.max_depth == 1 else self._shape.splits
        drawn = (self._proposer.propose(planted) for _ in range(_PROPOSALS_AT_ONCE))
        if not (proposals := [each for each in drawn if each]):
            return []
        encoded = EncodedTable(self._proposer.table_of(proposals))
        samples = [Sample(rows, None) for rows in np.arange(len(encoded.table)).reshape(len(proposals), -1)]
        roots = grow_on_samples(encoded, self._learner.algorithm.growth, samples)
        return [proposal for proposal, root in zip(proposals, roots, strict=True) if self._may_do(root)]

    def _may_do(self, root: GrownNode) -> bool:
        splits = [split for _, split in splits_of(root)]
        return len(splits) == self._shape.splits and not any(split.ties for split in splits)

    def _pruned(self, proposal: _Proposal, grown: Training) -> Training | None:
        """With held-out rows that keep the root, cut some split below it, and never leave the accuracy level."""
        learner = learner_for(grown.table, self._options)[0]
        below = [node for node, depth in preorder(grown.tree) if depth and not is_leaf(grown.tree, node)]
        for _ in range(_HELD_OUT_TRIES):
            cells = self._proposer.new_rows(proposal, _HELD_OUT_ROWS)
            features = self._proposer.table_of([_Proposal(cells, np.zeros(len(cells)))]).columns
            truth = cut_back(grown.tree, [below[self._random.randint(len(below))]] if below else [])
            classes = predict_rows(truth, features, len(cells)).codes
            classes[self._random.randint(len(cells))] = self._random.choice(proposal.target)
            held = replace(
                self._proposer.table_of([_Proposal(cells, classes)]), row_ids=np.arange(len(cells)) + self._rows + 1
            )
            training = pruned_against(held, grown.table, learner)
            decisions = [each for each in training.decisions if isinstance(each, HoldOutDecision)]
            cut = sum(each.outcome == "pruned" for each in decisions)
            if all(each.before != each.after for each in decisions) and cut == bool(below) and len(training.tree) > 1:
                return training
        return None


def _is_clear(training: Training) -> bool:
    """Whether every node has rows and one majority, and every split wins by a margin."""
    pending: list[tuple[Node, Subset]] = [(0, Subset.root(training))]
    while pending:
        node, subset = pending.pop()
        if not len(subset.rows) or len(subset.majorities) > 1:
            return False
        if not is_leaf(training.tree, node):
            if subset.winner is None or not _wins_clearly(subset):
                return False
            pending += zip(branches_of(training.tree, node), subset.children(subset.winner), strict=True)
    return True


def _wins_clearly(subset: Subset) -> bool:
    winner, algorithm = subset.winner, subset.training.algorithm
    assert winner is not None
    margin = _MARGINS[algorithm.criterion] * (subset.error if subset.table.is_regression else 1)
    if winner.decrease < margin:
        return False
    average = subset.average_gain if len(subset.ranked()) > 1 else None
    for rival in subset.ranked():
        close = rival.merit > winner.merit - margin
        if close and average is not None and abs(rival.decrease - average) < _AVERAGE_MARGIN:
            return False
        if close and rival is not winner and rival.reaches_average is not False:
            return False
        # Another cut matters if it could win, or would give its feature another gain ratio.
        if rival is winner or algorithm.criterion == "gain-ratio":
            lead = margin if rival is winner else subset.tolerance
            if sum(each.decrease > rival.decrease - lead for each in subset.alternatives(rival)) > 1:
                return False
    return True


def _different(trainings: Iterator[Training]) -> Iterator[Training]:
    tables: set[tuple] = set()
    trees: set[tuple] = set()
    repeats = 0
    for training in trainings:
        table = tuple(sorted(rows_of((*training.table.features, training.table.target))))
        tree = _outline_of(training.unpruned)
        repeats = repeats + 1 if tree in trees or table in tables else 0
        if table not in tables and (not repeats or repeats > _REPEATED_TREES):
            tables.add(table)
            trees.add(tree)
            yield training
            repeats = min(repeats, _REPEATED_TREES)
        elif repeats > _PROPOSALS_AT_ONCE:
            return


def _shape_of(tree: nx.DiGraph) -> _Shape:
    return _Shape(sum(not is_leaf(tree, node) for node in tree), depth_of(tree))


def _outline_of(tree: nx.DiGraph) -> tuple:
    return tuple(value_of(tree, node).prediction if is_leaf(tree, node) else feature_of(tree, node) for node in tree)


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
