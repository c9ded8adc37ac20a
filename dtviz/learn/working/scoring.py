"""Scores the splits of any set of rows as the grower does, for lessons, marking and editing.

Rows index the table. Counts and `samples` are weights. Each figure is worked out when it is first asked for.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import isfinite, log
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from dtviz.learn.criteria import (
    ENTROPY,
    GINI,
    TINY,
    Array,
    SplitMeasures,
    gain_ratio,
    means_and_errors,
    measure,
    plain_numbers,
)
from dtviz.learn.grower.encoding import MISSING_CODE, Batch, EncodedTable, FeatureGroup
from dtviz.learn.grower.grow import Growth
from dtviz.learn.grower.multiway import MultiwaySplitter, histogram
from dtviz.learn.grower.scores import Choice, Scores
from dtviz.learn.significance import LEVEL, chi_squared_limit, g_statistic, independent_rows
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.route import EVERY_BRANCH, NO_BRANCH, branches_taken
from dtviz.tree.splits import BranchTest

# Why a feature is no candidate at a node.
Exclusion = Literal["asked", "constant", "one-class", "small-branches", "penalty", "no-gain", "small-leaves"]
# Each feature on the way to a node, with the test that its rows met.
Path = tuple[tuple[str, BranchTest], ...]
LOWEST_WINS = ("gini", "squared-error")
# The groupings of up to this many categories are listed: four have seven.
_MOST_GROUPED = 4
# Neighbouring cuts are so alike that any number of them give chance about this many tries.
_MOST_TRIES = 50


@dataclass(frozen=True, eq=False)
class RowSet:
    """Some rows, and how mixed their target is. A numeric target has one count, a mean and a sum of squared errors."""

    table: Table = field(repr=False)
    rows: Array
    weights: Array

    @cached_property
    def counts(self) -> tuple[float, ...]:
        if isinstance(target := self.table.target, Numeric):
            return tuple(plain_numbers(self.weights.sum(keepdims=True)))
        return tuple(plain_numbers(np.bincount(target.codes[self.rows], self.weights, len(target.values))))

    @cached_property
    def samples(self) -> float:
        return plain_numbers(np.array([sum(self.counts)], float))[0]

    @property
    def entropy(self) -> float:
        return ENTROPY.of(np.array([self.counts], float)).item()

    @property
    def gini(self) -> float:
        return GINI.of(np.array([self.counts], float)).item()

    @property
    def mean(self) -> float:
        return self._moments[0].item()

    @property
    def squared_error(self) -> float:
        return self._moments[1].item()

    def impurity(self, criterion: str) -> float:
        return (
            self.squared_error if criterion == "squared-error" else self.gini if criterion == "gini" else self.entropy
        )

    def part(self, chosen: Array) -> "RowSet":
        """The rows that a mask or a list of places picks."""
        return RowSet(self.table, self.rows[chosen], self.weights[chosen])

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        assert isinstance(self.table.target, Numeric), "only a numeric target has a mean"
        numbers = self.table.target.numbers[self.rows]
        return means_and_errors(numbers, self.weights, np.zeros(len(numbers), np.intp), np.array([self.samples], float))


@dataclass(frozen=True, eq=False)
class CandidateBranch(RowSet):
    """The rows that meet a test. Under ID3 and C4.5, those with a missing value join them only after the scoring."""

    test: BranchTest


class Curve(NamedTuple):
    """Each cut that the algorithm may try, in rising order: the midpoint of the neighbours `lower` and `upper`.

    `scores` is what picks among them: the gain, or else the Gini index or squared error if that is the criterion.
    """

    cuts: Array
    scores: Array
    gains: Array
    lower: Array
    upper: Array


class Grouping(NamedTuple):
    """A two-way split of categories, `values` against the rest, with its Gini index or squared error."""

    values: tuple[Label, ...]
    score: float


@dataclass(frozen=True, eq=False)
class NodeWorking(RowSet):
    """The rows of a node, and the ways to split them. `unit` is what the table's average row weighs."""

    encoded: EncodedTable = field(repr=False)
    growth: Growth = field(repr=False)
    unit: float = 1
    path: Path = ()
    _own: dict[str, "Candidate"] = field(default_factory=dict, init=False, repr=False)
    _splits: dict[tuple, "Candidate"] = field(default_factory=dict, init=False, repr=False)
    _children: dict["Candidate", Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def criterion(self) -> str:
        return self.growth.chooser.criterion

    @cached_property
    def candidates(self) -> tuple["Candidate", ...]:
        """The algorithm's own split on each feature, in the table's order. A node without rows has none."""
        return tuple(self.candidate(column.name) for column in self.table.features if len(self.rows))

    @cached_property
    def winner(self) -> "Candidate | None":
        """The algorithm's choice, even where a limit or pruning leaves the node a leaf."""
        if not len(self.rows) or not self.table.features or not self.choice.found[0]:
            return None
        return self.candidate(self.encoded.columns[self.choice.feature[0]].name)

    @property
    def average_gain(self) -> float | None:
        """What a feature's gain must reach for C4.5 to take it."""
        average = self.choice.average_gain if self.candidates else None
        return None if average is None or np.isnan(average[0]) else average.item()

    def ranked(self) -> list["Candidate"]:
        """The valid candidates, best first."""
        merit = {name: self.choice.merit[place, 0].round(12) for name, place in self.feature_places.items()}
        return sorted(
            (each for each in self.candidates if each.valid),
            key=lambda each: (each is not self.winner, each.reaches_average is False, -merit[each.feature]),
        )

    def candidate(self, feature: str) -> "Candidate":
        """The algorithm's own split on a feature: a branch for each value, the best cut, or the best two groups."""
        if feature not in self._own:
            column, place, splitter = self.table.columns[feature], self.feature_places[feature], self.growth.splitter
            tests: Sequence[BranchTest] = ()
            if self.scores.separates[place, 0] or (self.shares_missing and isinstance(column, Categorical)):
                (rule,) = splitter.rules(self.encoded, self.batch, self.scores, np.array([place]), np.array([0]))
                tests = rule.tests(column)
            self._own[feature] = self.split(feature, tests)
        return self._own[feature]

    def split(self, feature: str, tests: Sequence[BranchTest]) -> "Candidate":
        """Scores any split. A missing value takes the branch that says so, or else is set aside."""
        key = feature, tuple((each.op, each.categories or repr(each.value), each.missing) for each in tests)
        if key not in self._splits:
            self._splits[key] = Candidate(self, self.table.columns[feature], tuple(tests))
        return self._splits[key]

    def children(self, split: "Candidate") -> list[Self]:
        """The nodes that a split makes. Each gets its share of the rows that were set aside."""
        if split not in self._children:
            places, known = split.places, split.known.samples or 1
            self._children[split] = []
            for place, branch in enumerate(split.branches):
                weights = self.weights * ((places == place) + (places == EVERY_BRANCH) * (branch.samples / known))
                here, path = weights > 0, (*self.path, (split.feature, branch.test))
                self._children[split].append(replace(self, rows=self.rows[here], weights=weights[here], path=path))
        return self._children[split]

    @property
    def shares_missing(self) -> bool:
        return isinstance(self.growth.splitter, MultiwaySplitter)

    def totals(self, keys: Array, size: int) -> Array:
        """Sums the rows by key: a line of class weights for each, or else its weight and its summed residuals."""
        keys, classes = keys.astype(np.intp), self.encoded.class_count
        if self.encoded.targets is not None:
            return np.column_stack([np.bincount(keys, each, size) for each in (self.weights, self._targets)])
        keys *= classes
        keys += self._targets
        return np.bincount(keys, self.weights, size * classes).reshape(size, -1).astype(float)

    @cached_property
    def _targets(self) -> Array:
        """Each row's class, or its weighted residual."""
        targets = self.encoded.targets
        return self.encoded.classes[self.rows] if targets is None else self.weights * (targets[self.rows] - self.mean)

    def decreases(self, totals: Array, criterion: str) -> Array:
        """How much splits lower the criterion's impurity. `totals` is splits × branches × a line of totals."""
        if self.table.is_regression:
            return (totals[..., 1] ** 2 / np.maximum(totals[..., 0], TINY)).sum(axis=-1)
        impurity = GINI if criterion == "gini" else ENTROPY
        removed = impurity.weighted_of(totals.sum(axis=-2)) - impurity.weighted_of(totals).sum(axis=-1)
        return np.maximum(removed, 0) / self.samples

    @cached_property
    def batch(self) -> Batch:
        weights = self.weights / self.unit
        is_plain = self.table.sizes is None and (weights == 1).all()
        return Batch.of_one_node(self.encoded, self.rows, None if is_plain else weights)

    @cached_property
    def scores(self) -> Scores:
        return self.growth.splitter.score(self.encoded, self.batch)

    @cached_property
    def choice(self) -> Choice:
        return self.growth.chooser.choose(self.encoded, self.scores, self.batch.counts.sum(axis=1))

    @cached_property
    def independent_rows(self) -> float:
        return independent_rows(self.table, self.rows, self.weights) if len(self.rows) else 0

    @cached_property
    def feature_places(self) -> dict[str, int]:
        return {column.name: place for place, column in enumerate(self.encoded.columns)}


def node_working(
    encoded: EncodedTable, growth: Growth, rows: Array | None = None, shares: Array | None = None, path: Path = ()
) -> NodeWorking:
    """The node that holds these rows, by default all. `shares` is the part of each row that is there."""
    table = encoded.table
    rows = np.arange(len(table)) if rows is None else rows
    weights = np.ones(len(rows)) if table.sizes is None else table.sizes[rows]
    unit = 1 if table.weights is None else np.average(table.weights, weights=table.counts)
    return NodeWorking(table, rows, weights if shares is None else weights * shares, encoded, growth, unit, path)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One split of a node. It has no tests where its feature offers no cut and no two groups.

    gain = known share × (known.entropy − remainder)
    gain_ratio = (gain − mdl_correction) / split_information
    """

    node: NodeWorking = field(repr=False)
    column: Column = field(repr=False)
    tests: tuple[BranchTest, ...]

    @property
    def feature(self) -> str:
        return self.column.name

    @property
    def threshold(self) -> float | None:
        first = self.tests[0] if self.tests else None
        return first.value if first and first.is_threshold and isfinite(first.value) else None

    @property
    def valid(self) -> bool:
        """Whether the algorithm may split on this feature here."""
        return self.node.choice.valid[self._place].item()

    @cached_property
    def exclusion(self) -> Exclusion | None:
        if self.valid:
            return None
        splitter: Any = self.node.growth.splitter
        if len(self._codes[0]) < 2:
            return "asked" if self.feature in dict(self.node.path) else "constant"
        if not self.node.shares_missing:
            return "small-leaves" if splitter.min_leaf > 1 else "no-gain"
        if self.node.scores.separates[self._place].item():
            return "penalty"
        return "small-branches" if splitter.min_branch else "one-class"

    @property
    def reaches_average(self) -> bool | None:
        """C4.5's test of the feature's corrected gain against the node's `average_gain`."""
        reaches = self.node.choice.reaches_average
        return None if reaches is None else reaches[self._place].item()

    @property
    def places(self) -> Array:
        """The branch that each of the node's rows takes, or a negative number if it takes none."""
        return branches_taken(self.column, self.tests, self.node.rows)

    @cached_property
    def branches(self) -> tuple[CandidateBranch, ...]:
        """The empty ones too."""
        node, order = self.node, np.argsort(places := self.places, kind="stable")
        members = np.split(order, places[order].searchsorted(np.arange(len(self.tests))))[1:]
        return tuple(
            CandidateBranch(node.table, node.rows[own], node.weights[own], test)
            for own, test in zip(members, self.tests, strict=True)
        )

    @cached_property
    def missing(self) -> RowSet:
        """The rows that are set aside for lack of the feature. CART has none, since it sends them down one branch."""
        return self.node.part(self.places == EVERY_BRANCH)

    @cached_property
    def known(self) -> RowSet:
        """The rows that take a branch."""
        return self.node.part(self.places >= 0)

    @property
    def has_missing(self) -> bool:
        return bool(len(self.missing.rows))

    @property
    def remainder(self) -> float:
        """The branches' entropies, weighted by their shares."""
        return float(ENTROPY.weighted_of(self.totals).sum() / (self.totals.sum() or 1))

    @property
    def gain(self) -> float:
        """As on the graph: in bits for classes, and the drop in mean squared error for a number."""
        return self.decrease / self.node.samples if self.node.table.is_regression else self._measures.gain.item()

    @property
    def split_information(self) -> float:
        return self._measures.split_information.item()

    @cached_property
    def mdl_correction(self) -> float:
        """C4.5's penalty on a numeric feature."""
        node = self.node
        return node.growth.chooser.cut_penalty(node.scores.cuts[self._place], node.batch.counts.sum()).item()

    @property
    def gain_ratio(self) -> float:
        return gain_ratio(np.array(self.gain - self.mdl_correction), self._measures.split_information).item()

    @property
    def gini_index(self) -> float:
        return self._measures.gini_index.item()

    @property
    def squared_error(self) -> float:
        """That of the branches together."""
        return sum(each.squared_error for each in self.branches or [self.node])

    @cached_property
    def decrease(self) -> float:
        """The drop in the criterion's impurity, less any penalty. It picks a feature's cut."""
        return self.node.decreases(self.totals[np.newaxis], self.node.criterion).item() - self.mdl_correction

    @cached_property
    def merit(self) -> float:
        """What picks the feature: more is better."""
        return self.gain_ratio if self.node.criterion == "gain-ratio" else self.decrease

    @property
    def score(self) -> float:
        """The figure that a student works out: the gain, the gain ratio, the Gini index or the squared error."""
        criterion = self.node.criterion
        return getattr(self, "gini_index" if criterion == "gini" else criterion.replace("-", "_"))

    @property
    def could_be_chance(self) -> bool:
        """Whether chance alone could give this split, allowing for all the columns and their cuts or groupings."""
        node, column = self.node, self.column
        if not isinstance(column, Categorical):
            cuts = min(len(node.encoded.distinct_numbers(self._place)), len(node.rows)) - 1
            return self._is_within_chance(2, min(max(cuts, 1), _MOST_TRIES))
        # No grouping can beat a branch for each category. Those with no rows here count only if they would matter.
        if not self._is_within_chance(len(column.values) + 1, 1):
            return False
        codes = column.codes[node.rows].astype(np.intp) + 1
        return self._is_within_chance(int(np.count_nonzero(np.bincount(codes))), 1)

    def _is_within_chance(self, branches: int, tries: int) -> bool:
        node, rows = self.node, self.node.independent_rows
        if node.table.is_regression:
            left = max(1 - self.decrease / (node.squared_error or 1), TINY)
            statistic, degrees = -(rows - (branches + 2) / 2) * log(left), branches - 1
        else:
            statistic = g_statistic(rows, node.decreases(self.totals[np.newaxis], "gain").item())
            degrees = (branches - 1) * (sum(map(bool, node.counts)) - 1)
        return bool(degrees < 1 or statistic <= chi_squared_limit(degrees, LEVEL / (len(node.table.features) * tries)))

    @cached_property
    def curve(self) -> Curve | None:
        """The score of each cut of a numeric feature."""
        return self.curve_at()

    def curve_at(self, thresholds: Array | None = None) -> Curve | None:
        """The score of the cuts that these thresholds make, by default of all."""
        if self.threshold is None:
            return None
        node, codes = self.node, self._codes[0]
        numbers, cuts = node.encoded.numbers(self._place, codes), np.arange(len(codes) - 1)
        if thresholds is not None:
            cuts = np.unique(numbers.searchsorted(thresholds, "right") - 1)
            cuts = cuts[(cuts >= 0) & (cuts < len(codes) - 1)]
        allowed, figures, gains = self._two_way_scores(lambda lines: np.cumsum(lines, axis=0)[cuts])
        if isinstance(splitter := node.growth.splitter, MultiwaySplitter):
            code_bits = len(node.encoded.distinct_numbers(self._place)).bit_length()
            group = FeatureGroup(slice(self._place, self._place + 1), numeric=True, ordered=True, code_bits=code_bits)
            counted = histogram(node.encoded, group, node.batch)
            allowed = np.isin(codes[cuts], counted.codes(splitter.allowed_cuts(node.encoded, group, counted).places))
        lower, upper = numbers[cuts[allowed]], numbers[cuts[allowed] + 1]
        return Curve(lower / 2 + upper / 2, figures[allowed], gains[allowed], lower, upper)

    @cached_property
    def groupings(self) -> tuple[Grouping, ...]:
        """Under CART, every way to group a few categories."""
        column = self.column
        if self.node.shares_missing or not self.valid or not isinstance(column, Categorical):
            return ()
        if not 2 <= len(codes := self._codes[0]) <= _MOST_GROUPED:
            return ()
        groups = groupings(range(len(codes)), column.ordered)
        scored = self._two_way_scores(lambda lines: np.array([lines[list(each)].sum(axis=0) for each in groups]))
        return tuple(
            Grouping(tuple(column.values[codes[place] - 1] for place in group), score)
            for group, allowed, score in zip(groups, scored[0], scored[1].tolist(), strict=True)
            if allowed
        )

    def _two_way_scores(self, left_sides: Callable[[Array], Array]) -> tuple[Array, Array, Array]:
        """Whether each of some splits leaves enough rows, its score, and its gain.

        `left_sides` turns a line for each known value into a line for each split. Under CART, missing values take
        the better side.
        """
        node, (codes, keys), splitter = self.node, self._codes, self.node.growth.splitter
        rows = np.bincount(keys, node.batch.copies(node.encoded), len(codes) + 1)
        lines = np.column_stack([rows, node.totals(keys, len(codes) + 1)])
        left = left_sides(lines[1:])
        sides = np.stack([left, lines[1:].sum(axis=0) - left], axis=1)
        ways = sides[np.newaxis]
        if rows[0] and not node.shares_missing:
            ways = np.stack([sides + np.outer(side, lines[0]) for side in ((0, 1), (1, 0))])
        allowed = ways[..., 0].min(axis=-1) >= getattr(splitter, "min_leaf", 0)
        decreases = np.where(allowed, node.decreases(ways[..., 1:], node.criterion), -1)
        best = decreases.argmax(axis=0), np.arange(len(left))
        gains = node.decreases(ways[best][..., 1:], "gain") / (node.samples if node.table.is_regression else 1)
        left_over = np.maximum(node.impurity(node.criterion) - decreases[best], 0)
        return allowed[best], left_over if node.criterion in LOWEST_WINS else gains, gains

    @property
    def _place(self) -> int:
        return self.node.feature_places[self.feature]

    @property
    def _codes(self) -> tuple[Array, Array]:
        """The feature's known codes among the rows, and each row's place in them from 1, or 0 if it has none."""
        codes = self.node.encoded.codes(self._place, self.node.rows).astype(np.intp)
        present = np.bincount(codes, minlength=1) > 0
        present[MISSING_CODE] = False
        return np.flatnonzero(present), np.cumsum(present)[codes]

    @cached_property
    def totals(self) -> Array:
        """A line of the node's `totals` for each branch."""
        return self.node.totals(self.places - NO_BRANCH, len(self.tests) - NO_BRANCH)[-NO_BRANCH:]

    @cached_property
    def _measures(self) -> SplitMeasures:
        counts = np.array([self.node.counts], float)
        return measure(self.totals[:, : counts.size] if self.tests else counts, np.array([0]), counts)


def groupings(values: Sequence[Any], ordered: bool) -> list[tuple[Any, ...]]:
    """One side of each way to put the values into two groups."""
    if ordered:
        return [tuple(values[:size]) for size in range(1, len(values))]
    sides = (side for size in range(1, len(values) // 2 + 1) for side in combinations(values, size))
    return [side for side in sides if 2 * len(side) < len(values) or values[0] in side]
