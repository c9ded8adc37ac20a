"""Scoring any split of any rows, and finding every split that the algorithm might choose for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from dtviz.learn.criteria import GINI, Array, gain_ratio, measure
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.choice import Choice
from dtviz.learn.grower.scores import Scores
from dtviz.learn.grower.thresholds import midpoint
from dtviz.learn.training import Training
from dtviz.table.model import Categorical, Column, Numeric
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest

_MOST_CUTS = 200


@dataclass(frozen=True, eq=False)
class ScoredSplit:
    """`decrease` is in the criterion's impurity, and picks a feature's cut. `merit` picks the feature: more is better.

    `score` is the figure that a student works out: the gain, the gain ratio, the Gini index or the squared error.
    """

    column: Column
    tests: Sequence[BranchTest]
    branches: Sequence["Subset"]
    gain: float
    decrease: float
    merit: float
    score: float


class Subset:
    """The training rows that reach a node, their weights there, and the held-out rows that reach it too."""

    def __init__(self, training: Training, rows: Array, weights: Array, held_out: Array, depth: int) -> None:
        self.training, self.rows, self.weights, self.held_out, self.depth = training, rows, weights, held_out, depth
        self._encoded, self._growth = training.grown.encoded, training.algorithm.growth
        self._splits: dict[tuple[str, tuple[BranchTest, ...]], ScoredSplit] = {}

    @classmethod
    def root(cls, training: Training) -> "Subset":
        batch = Batch.root(training.grown.encoded)
        weights = np.ones(len(batch.rows)) if batch.weights is None else batch.weights
        return cls(training, batch.rows, weights, np.arange(len(training.validation or ())), 0)

    @cached_property
    def counts(self) -> Array:
        return self._counts(self.weights)

    @cached_property
    def majorities(self) -> list[int]:
        """The classes that tie for the most weight."""
        return np.flatnonzero(self.counts >= self.counts.max() - self._growth.stopping.weight_tolerance).tolist()

    @cached_property
    def mean(self) -> float:
        assert self._encoded.targets is not None, "only a numeric target has a mean"
        return float(np.average(self._encoded.targets[self.rows], weights=self.weights))

    @cached_property
    def error(self) -> float:
        """As a leaf: the weight of the rows that it gets wrong, or their squared error."""
        if self._encoded.targets is None:
            return float(self.counts.sum() - self.counts.max())
        targets = self._encoded.targets[self.rows]
        return float(self.weights @ (targets - self.mean) ** 2) if len(targets) and np.ptp(targets) else 0.0

    @property
    def tolerance(self) -> float:
        """Scores this close tie."""
        return max(self._growth.chooser.tolerance, 1e-9) * (1 if self._encoded.targets is None else self.error)

    def split(self, column: Column, tests: Sequence[BranchTest]) -> ScoredSplit:
        """A row with a missing value takes the branch that says so, or else is shared among them."""
        key = column.name, tuple(tests)
        if key not in self._splits:
            self._splits[key] = self._scored(column, tests)
        return self._splits[key]

    @cached_property
    def candidates(self) -> dict[str, ScoredSplit]:
        """The learner's own split on each feature that it may use here, in the table's order."""
        batch, scores, choice = self._scoring
        splitter: Any = self._growth.splitter
        found = {}
        for feature in np.flatnonzero(choice.valid[:, 0]).tolist():
            (rule,) = splitter.rules(self._encoded, batch, scores, np.array([feature]), np.array([0]))
            column = self._encoded.columns[feature]
            tests = [
                each._replace(value=tuple(each.value)) if isinstance(each.value, list) else each
                for each in rule.tests(column)
            ]
            found[column.name] = self.split(column, tests)
        return {name: found[name] for name in self.training.table.columns if name in found}

    @cached_property
    def winner(self) -> ScoredSplit | None:
        choice = self._scoring[2]
        return self.candidates[self._encoded.columns[choice.feature[0]].name] if choice.found[0] else None

    @property
    def average_gain(self) -> float | None:
        """C4.5 takes only a feature whose gain reaches this."""
        average = self._scoring[2].average_gain
        return None if average is None or np.isnan(average[0]) else float(average[0])

    def average_gain_missed_by(self, column: Column) -> float | None:
        reaches = self._scoring[2].reaches_average
        return None if reaches is None or reaches[self._feature(column), 0] else self.average_gain

    def wins(self, split: ScoredSplit) -> bool:
        """Whether some breaking of ties chooses this split."""
        own = self.candidates.get(split.column.name)
        if own is None or self.winner is None or self.average_gain_missed_by(split.column) is not None:
            return False
        return abs(split.decrease - own.decrease) <= self.tolerance and split.merit >= self._bar - self.tolerance

    @cached_property
    def winners(self) -> list[ScoredSplit]:
        rivals = [each for each in self.candidates.values() if each.merit >= self._bar - self.tolerance]
        if self._growth.chooser.criterion == "gain-ratio":
            rivals = list(self.candidates.values())
        return [each for rival in rivals for each in self._tied_cuts(rival) if self.wins(each)]

    @cached_property
    def _bar(self) -> float:
        """The least merit that can win. Cuts of equal gain may differ in gain ratio, so each counts its lowest."""
        rivals = [each for each in self.candidates.values() if self.average_gain_missed_by(each.column) is None]
        if self._growth.chooser.criterion != "gain-ratio":
            return max((each.merit for each in rivals), default=0)
        return max((min(cut.merit for cut in self._tied_cuts(each)) for each in rivals), default=0)

    def alternatives(self, split: ScoredSplit) -> list[ScoredSplit]:
        """Every cut or grouping of the split's feature here, unless there are too many to try."""
        column, tests = split.column.take(self.rows), split.tests
        if isinstance(column, Numeric):
            numbers = np.unique(column.numbers[~column.missing]).tolist()
            cuts = [midpoint(*pair) for pair in pairwise(numbers)] if len(numbers) <= _MOST_CUTS else []
            ways = [[test._replace(value=cut) for test in tests] for cut in cuts]
        else:
            values = [column.values[code] for code in np.unique(column.codes[~column.missing])]
            groups = groupings(values, column.ordered) if tests[0].op != "=" and 2 ** len(values) <= _MOST_CUTS else []
            ways = [[test._replace(value=group) for test in tests] for group in groups]
        return [self.split(split.column, each) for each in ways] or [split]

    def _tied_cuts(self, best: ScoredSplit) -> list[ScoredSplit]:
        return [each for each in self.alternatives(best) if abs(each.decrease - best.decrease) <= self.tolerance] or [
            best
        ]

    @cached_property
    def _scoring(self) -> tuple[Batch, Scores, Choice]:
        batch = Batch.of_one_node(self._encoded, self.rows, None if (self.weights == 1).all() else self.weights)
        scores = self._growth.splitter.score(self._encoded, batch)
        return batch, scores, self._growth.chooser.choose(self._encoded, scores, batch.counts.sum(axis=1))

    def _feature(self, column: Column) -> int:
        return [each.name for each in self._encoded.columns].index(column.name)

    def _counts(self, weights: Array) -> Array:
        return np.bincount(self._encoded.classes[self.rows], weights, self._encoded.class_count).astype(float)

    def _scored(self, column: Column, tests: Sequence[BranchTest]) -> ScoredSplit:
        here, validation = column.take(self.rows), self.training.validation
        placed = [self.weights * _passes(here, test) for test in tests]
        unplaced = self.weights * (here.missing & (not any(test.missing for test in tests)))
        total = sum(each.sum() for each in placed) or 1
        branches = []
        for test, known in zip(tests, placed, strict=True):
            weights, held = known + unplaced * (known.sum() / total), self.held_out
            if validation is not None:
                held = held[_passes(validation.columns[column.name].take(held), test)]
            branches.append(Subset(self.training, self.rows[weights > 0], weights[weights > 0], held, self.depth + 1))
        return ScoredSplit(column, tests, branches, *self._figures(column, placed, branches))

    def _figures(
        self, column: Column, placed: list[Array], branches: list["Subset"]
    ) -> tuple[float, float, float, float]:
        """The gain, decrease, merit and score."""
        chooser = self._growth.chooser
        if self._encoded.targets is not None:
            decrease = self.error - (remaining := sum(each.error for each in branches))
            return decrease, decrease, decrease, remaining
        measures = measure(np.array(list(map(self._counts, placed))), np.array([0]), self.counts[np.newaxis])
        gain = measures.gain.item()
        if chooser.criterion == "gini":
            decrease = GINI.of(self.counts[np.newaxis]).item() - measures.gini_index.item()
            return gain, decrease, decrease, measures.gini_index.item()
        if chooser.criterion == "gain":
            return gain, gain, gain, gain
        penalty = chooser.cut_penalty(self._scoring[1].cuts[self._feature(column)], self.counts.sum())
        ratio = gain_ratio(measures.gain - penalty, measures.split_information).item()
        return gain, gain - penalty.item(), ratio, ratio


def each_value(column: Categorical) -> list[BranchTest]:
    return [BranchTest("=", value) for value in column.values]


def groupings(values: Sequence[Label], ordered: bool) -> list[tuple[Label, ...]]:
    """One side of each way to put the values into two groups."""
    if ordered:
        return [tuple(values[:size]) for size in range(1, len(values))]
    sides = (side for size in range(1, len(values) // 2 + 1) for side in combinations(values, size))
    return [side for side in sides if 2 * len(side) < len(values) or values[0] in side]


def _passes(column: Column, test: BranchTest) -> Array:
    if isinstance(column, Numeric):
        known = test.passes(column.numbers)
    else:
        named: set[Label] = set(test.categories)
        known = np.isin(
            column.codes, [code for code, value in enumerate(column.values) if value in named], invert=test.negated
        )
    return np.where(column.missing, test.missing, known)
