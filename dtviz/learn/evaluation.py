"""How well a tree predicts: trying it on given or unseen rows, whole or at each size, beside a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil, nan, sqrt
from typing import Literal, NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.pruning.cost_complexity import errors_by_size, pruning_sequence, weakest_links
from dtviz.learn.sampling import Sample, rows_outside_commonest, stratified_folds
from dtviz.learn.significance import effective_rows
from dtviz.learn.skew import with_tails_capped
from dtviz.learn.training import Training
from dtviz.table.model import SMALL_TABLE_ROWS, Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.predict import Answers, likeliest, predict_rows, recoded
from dtviz.tree.route import Router
from dtviz.tree.splits import features_asked
from dtviz.tree.values import MeanValue, value_of, wilson_interval
from dtviz.tree.walk import Node, leaves_of, root_of

# Where the rows come from: cross-validation, only some of its folds, the latest dates, a test table, the tree's own
# training rows, or a table that may or may not hold its training rows.
Method = Literal["folds", "part", "later", "test", "training", "unknown"]
Verdict = Literal["better", "slightly_better", "same", "slightly_worse", "worse"]

# One-sided, at 1%: a report should seldom praise a tree that has learnt nothing.
_Z_CLEAR = 2.33
_MOST_BINS = 10
# So that a bin's figures say nothing about any one row.
_FEWEST_IN_BIN = 10

_FOLDS, _FEWER_FOLDS = 10, 5
_MANY_ROWS = 50_000
# A large table is tested on enough parts to hold this many rows outside its commonest class, but on few enough that a
# report costs only a few times what its tree does.
_ENOUGH_CASES, _MOST_PARTS = 500, 3
_ROWS_TO_OUTWEIGH_THE_CHOICE = 4_000
_LATER_SHARE = 1 / 3
_YEAR_DAYS, _FEWEST_EARLIER_DAYS = 365, 330
_DEEPEST = 15
_MOST_SIZES = 24


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each entry stands for `counts` equal rows, of weight `weights`. `guess` is the baseline's one answer.

    Entries with the same number in `groups` are not independent, and intervals and tests allow for that.
    """

    method: Method
    actual: Array
    predicted: Array
    guess: float
    counts: Array
    weights: Array
    groups: Array | None = field(default=None, kw_only=True)

    @property
    def is_unseen(self) -> bool:
        return self.method not in ("training", "unknown")

    @property
    def is_weighted(self) -> bool:
        return bool(np.ptp(self.weights))

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def group_count(self) -> int | None:
        return None if self.groups is None else len(np.unique(self.groups))

    @cached_property
    def sizes(self) -> Array:
        return self.counts * self.weights

    def mean(self, values: Array) -> float:
        return float(self.sizes @ values / self.sizes.sum())

    def z_score(self, values: Array, correction: float = 0) -> float:
        """How many standard errors the mean of the values lies from 0. `correction` is for continuity, in rows."""
        total, spread = float(self.sizes @ values), sqrt(self.sizes @ (self.weights * values**2))
        if self.groups is not None:
            spread = max(spread, float(np.linalg.norm(np.bincount(self.groups, self.sizes * values))))
        beyond = max(abs(total) - correction * self.mean(self.weights), 0)
        return float(np.sign(total)) * beyond / spread if spread else 0.0

    def _verdict(self, savings: Array, correction: float = 0) -> Verdict:
        """Tests the tree against the baseline. `savings` are the baseline's loss on each entry, less the tree's."""
        z_score, saving = self.z_score(savings, correction), self.mean(savings)
        if abs(z_score) > _Z_CLEAR:
            return "better" if z_score > 0 else "worse"
        if abs(saving) <= 1e-9 * self.mean(np.abs(savings)):
            return "same"
        return "slightly_better" if saving > 0 else "slightly_worse"


@dataclass(frozen=True, eq=False)
class ClassEvaluation(Evaluation):
    """Predicted classes. `actual`, `predicted`, `guess` and the columns of `probabilities` index `labels`."""

    labels: tuple[Label, ...]
    probabilities: Array

    @property
    def accuracy(self) -> float:
        return self.mean(self.actual == self.predicted)

    @property
    def baseline(self) -> float:
        return self.mean(self.actual == self.guess)

    @property
    def interval(self) -> tuple[float, float]:
        """Of the accuracy. Uneven weights count as fewer rows, by Kish's effective sample size, and so do groups."""
        right = (self.actual == self.predicted).astype(float)
        return wilson_interval(self.accuracy, effective_rows(right, self.sizes, self.weights, self.groups))

    @property
    def verdict(self) -> Verdict:
        """McNemar's test, on the rows that only one of the tree and the baseline gets right."""
        return self._verdict((self.actual == self.predicted).astype(float) - (self.actual == self.guess), 1)

    @property
    def association(self) -> float:
        """A z-score for whether a class is given a higher probability on its own rows than on the others."""
        shares = np.bincount(self.actual, self.sizes, len(self.labels)) / self.sizes.sum()
        centred = self.probabilities - np.average(self.probabilities, axis=0, weights=self.sizes)
        return self.z_score(np.round(centred[np.arange(len(centred)), self.actual] - centred @ shares, 12))

    @property
    def confusion(self) -> Array:
        """The weight of each actual class (down) and predicted class (across)."""
        size = len(self.labels)
        return np.bincount(self.actual * size + self.predicted, self.sizes, size * size).reshape(size, size)

    @property
    def rows_by_class(self) -> Array:
        return np.bincount(self.actual, self.counts, len(self.labels)).astype(int)

    def precision_and_recall(self) -> tuple[Array, Array]:
        """NaN for a class that is never predicted, or never occurs."""
        confusion = self.confusion
        with np.errstate(invalid="ignore"):
            return confusion.diagonal() / confusion.sum(axis=0), confusion.diagonal() / confusion.sum(axis=1)


class NumberErrors(NamedTuple):
    """How far predicted numbers miss. `r2` is NaN where the target does not vary."""

    r2: float
    rmse: float
    mae: float


@dataclass(frozen=True, eq=False)
class NumberEvaluation(Evaluation):
    """A skewed target is judged `by_medians`, since its squared errors depend on a few rows."""

    by_medians: "MedianEvaluation | None" = None

    @property
    def errors(self) -> NumberErrors:
        return self._errors_of(self.predicted)

    @property
    def baseline(self) -> NumberErrors:
        return self._errors_of(self.guess)

    @property
    def verdict(self) -> Verdict:
        """A paired test of the squared errors."""
        return self._verdict((self.actual - self.guess) ** 2 - (self.actual - self.predicted) ** 2)

    @property
    def association(self) -> float:
        """A z-score for whether higher predictions go with higher values."""
        return self.by_medians.association if self.by_medians else self._association_with(self.actual)

    def _association_with(self, actual: Array) -> float:
        if not np.ptp(self.predicted):
            return 0.0
        return self.z_score((self.predicted - self.mean(self.predicted)) * (actual - self.mean(actual)))

    def _errors_of(self, predicted: Array | float) -> NumberErrors:
        misses = self.actual - predicted
        squared, variance = self.mean(misses**2), self.mean((self.actual - self.mean(self.actual)) ** 2)
        r2 = 1 - squared / variance if np.ptp(self.actual) else nan
        return NumberErrors(r2, sqrt(squared), self.mean(np.abs(misses)))


@dataclass(frozen=True, eq=False)
class MedianEvaluation(NumberEvaluation):
    """Each row is given its leaf's median, and the baseline the whole table's. The figure to compare is `mae`."""

    @property
    def verdict(self) -> Verdict:
        """A paired test of the absolute errors."""
        return self._verdict(np.abs(self.actual - self.guess) - np.abs(self.actual - self.predicted))

    @property
    def association(self) -> float:
        return self._association_with(with_tails_capped(self.actual, self.counts))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Going down from the highest probability, the running share of the rows and of the cases, from 0 to 1."""

    label: Label
    auc: float
    overall_rate: float
    rows_taken: Array
    cases_found: Array

    def gain_at(self, share_of_rows: float) -> float:
        """The share of the cases among the rows that rank highest. Rows that tie are taken in any order."""
        return float(np.interp(share_of_rows, self.rows_taken, self.cases_found))


def ranking_of(evaluation: ClassEvaluation, label: Label) -> Ranking | None:
    """None unless there are rows of the class and rows of another."""
    code = evaluation.labels.index(label)
    _, ranks = np.unique(-evaluation.probabilities[:, code].round(12), return_inverse=True)
    is_case = evaluation.actual == code
    cases, others = (np.bincount(ranks, evaluation.sizes * side) for side in (is_case, ~is_case))
    if not cases.any() or not others.any():
        return None
    found = _running_share(cases)
    auc = float(np.trapezoid(found, _running_share(others)))
    return Ranking(label, auc, evaluation.mean(is_case), _running_share(cases + others), found)


class PredictionBin(NamedTuple):
    """Rows with like predictions: their mean prediction and mean value, and the quartiles of their values."""

    rows: int
    predicted: float
    actual: float
    low: float
    high: float


def prediction_bins(evaluation: NumberEvaluation) -> list[PredictionBin]:
    """Of about equal size, from the lowest predictions up. Equal predictions share a bin."""
    if evaluation.rows < _FEWEST_IN_BIN:
        return []
    _, ranks = np.unique(evaluation.predicted, return_inverse=True)
    rows = np.bincount(ranks, evaluation.counts)
    wanted = max(_FEWEST_IN_BIN, evaluation.rows // _MOST_BINS)
    bin_of_rank, number, filled, left = np.empty(len(rows), int), 0, 0.0, float(evaluation.rows)
    for rank, count in enumerate(rows.tolist()):
        if filled >= wanted and left >= max(_FEWEST_IN_BIN, wanted / 2):
            number, filled = number + 1, 0
        bin_of_rank[rank], filled, left = number, filled + count, left - count
    bins = bin_of_rank[ranks]
    return [_bin(evaluation, bins == each) for each in range(number + 1)]


def _bin(evaluation: NumberEvaluation, chosen: Array) -> PredictionBin:
    actual, sizes = evaluation.actual[chosen], evaluation.sizes[chosen]
    # Each quartile is taken midway between two other quantiles, so that it is no one row's value.
    quantiles = np.quantile(actual, [[0.2, 0.3], [0.7, 0.8]], weights=sizes, method="inverted_cdf")
    low, high = quantiles.mean(axis=1).tolist()
    predicted, mean = (float(np.average(each, weights=sizes)) for each in (evaluation.predicted[chosen], actual))
    return PredictionBin(int(evaluation.counts[chosen].sum()), predicted, mean, low, high)


def _running_share(sizes: Array) -> Array:
    return np.concatenate([[0], np.cumsum(sizes)]) / sizes.sum()


class TreeTrial(NamedTuple):
    """A tree, and rows to try it on."""

    tree: nx.DiGraph
    table: Table


def unseen_trials(training: Training, table: Table) -> tuple[list[TreeTrial], Method]:
    """Trees made by the learner's whole recipe, the choice of their size included, each with rows that it never saw.

    They are cross-validation's folds. A large table needs only some, or only those that chose its size.
    But what a tree says about a date cannot hold by the dates around it, so such a tree is learnt from the earlier
    rows and tried on the latest.
    """
    if _own_folds_will_do(training, table):
        own = [TreeTrial(replace(training.grown, root=root).graph(), test.of(table)) for root, test in training.folds]
        return own, "folds" if own[1:] else "part"
    learner = training.learner
    costly = learner.algorithm.cross_validates or table.samples > _MANY_ROWS
    folds = stratified_folds(table, min(table.samples, _FEWER_FOLDS if costly else _FOLDS), learner.options.seed)
    needed = folds[: _parts_needed(table)] if table.samples > _MANY_ROWS else folds
    method: Method = "folds" if len(needed) == len(folds) else "part"
    if (name := date_asked(training.tree)) and (later := _earlier_and_later(table, name, needed)):
        needed, method = later, "later"
    trials = []
    for done, (learnt, test) in enumerate(needed):
        with progress.stage("Testing on unseen rows", done / len(needed)):
            trials.append(TreeTrial(learner.train(learnt.of(table)).tree, test.of(table)))
    return trials, method


def _own_folds_will_do(training: Training, table: Table) -> bool:
    """Whether the folds that chose the size have so many rows that the choice cannot flatter their trees."""
    if not training.folds or table.group_count <= _ROWS_TO_OUTWEIGH_THE_CHOICE:
        return False
    tested = sum(test.of(table).samples for _, test in training.folds) / table.samples
    is_ordinary = not info_of(training.tree).skewed and not date_asked(training.tree)
    return is_ordinary and tested * rows_outside_commonest(table) >= _ENOUGH_CASES


def date_asked(tree: nx.DiGraph) -> str | None:
    """The first column of dates that the tree cuts. A date's month and weekday are columns of their own."""
    info = info_of(tree)
    return next((name for name in features_asked(tree) if info.kind(name) in ("date", "datetime")), None)


def _earlier_and_later(table: Table, name: str, folds: Sequence[tuple[Sample, Sample]]) -> list[tuple[Sample, Sample]]:
    """No date is on both sides. With groups there is a pair for each fold, so that the later rows are of new ones."""
    column = table.columns[name]
    assert isinstance(column, Numeric)
    dates = np.sort(column.numbers[~column.missing])
    if table.samples <= SMALL_TABLE_ROWS or dates[0] == dates[-1]:
        return []
    is_later = column.numbers > _last_earlier_date(dates)
    everything = Sample(np.arange(len(table)), table.counts)
    pairs = folds if table.groups is not None else [(everything, everything)]
    pairs = [(learnt.where(~is_later), test.where(is_later)) for learnt, test in pairs]
    return [(learnt, test) for learnt, test in pairs if len(learnt.rows) > 1 and len(test.rows)]


def _last_earlier_date(dates: Array) -> float:
    """After it come the latest third of the sorted dates or, so that no season is missed, the nearest whole years."""
    last = min(dates[int(len(dates) * (1 - _LATER_SHARE))], dates[dates < dates[-1]][-1])
    by_years = dates[-1] - _YEAR_DAYS * max(round((dates[-1] - last) / _YEAR_DAYS), 1)
    leaves_enough = by_years - dates[0] >= _FEWEST_EARLIER_DAYS and np.mean(dates <= by_years) >= _LATER_SHARE
    return float(by_years if leaves_enough else last)


def evaluate(trials: Sequence[TreeTrial], method: Method, guess: Label) -> ClassEvaluation | NumberEvaluation:
    """All the trials' rows together, in the trials' order. `guess` is the baseline's answer."""
    tables = [trial.table for trial in trials]
    predictions = [predict_rows(tree, table.columns, len(table)) for tree, table in trials]
    counts = np.concatenate([_or_ones(table.counts, table) for table in tables])
    weights = np.concatenate([_or_ones(table.weights, table) for table in tables])
    weights = weights / weights.max()
    known = [table.groups for table in tables if table.groups is not None]
    groups = np.concatenate(known) if known else None
    if numbers := [table.target.numbers for table in tables if isinstance(table.target, Numeric)]:
        actual, by_medians = np.concatenate(numbers), None
        if any(info_of(tree).skewed for tree, _ in trials):
            middle = float(np.mean([_medians(tree, [root_of(tree)]) for tree, _ in trials]))
            medians = np.concatenate(
                [_medians(trial.tree, each.leaves) for trial, each in zip(trials, predictions, strict=True)]
            )
            by_medians = MedianEvaluation(method, actual, medians, middle, counts, weights, groups=groups)
        predicted = np.concatenate([each.values for each in predictions])
        return NumberEvaluation(method, actual, predicted, float(guess), counts, weights, by_medians, groups=groups)
    # The trees of all folds have the same classes. A test table may bring new ones.
    labels = tuple(dict.fromkeys([*classes_of(trials[0].tree), *tables[0].classes.values]))
    actual = np.concatenate([recoded(table.classes, labels) for table in tables])
    predicted = np.concatenate([each.codes for each in predictions])
    probabilities = np.concatenate([each.probabilities for each in predictions])
    probabilities = np.pad(probabilities, ((0, 0), (0, len(labels) - probabilities.shape[1])))
    return ClassEvaluation(
        method, actual, predicted, labels.index(guess), counts, weights, labels, probabilities, groups=groups
    )


def _medians(tree: nx.DiGraph, nodes: Sequence[Node]) -> Array:
    """A node without a median gives its prediction."""
    values = {node: value_of(tree, node) for node in set(nodes)}
    medians = {node: each.median if isinstance(each, MeanValue) else None for node, each in values.items()}
    return np.array([values[node].prediction if medians[node] is None else medians[node] for node in nodes], float)


def _parts_needed(table: Table) -> int:
    return min(ceil(_ENOUGH_CASES * _FEWER_FOLDS / max(rows_outside_commonest(table), 1)), _MOST_PARTS)


def _or_ones(values: Array | None, table: Table) -> Array:
    return np.ones(len(table), int) if values is None else values


class SizeError(NamedTuple):
    """The errors at a number of leaves, or at a depth. `training` is None where those rows are not at hand."""

    size: int
    unseen: float
    training: float | None


def errors_that_chose_the_size(tree: nx.DiGraph) -> list[SizeError]:
    """The mean squared errors that CART's cross-validation compared, by rising leaves. Empty for any other tree."""
    steps = [step for step in reversed(info_of(tree).pruning) if "cv_error" in step]
    return [SizeError(step["leaves"], step["cv_error"], step["error"]) for step in steps]


def errors_by_leaves(training: Training) -> list[SizeError]:
    """The same for a CART tree whose size was set by hand, from one leaf to twice as many as it has."""
    grown, leaves = training.grown, len(leaves_of(training.tree))
    steps = [
        step
        for step in reversed(pruning_sequence(grown, weakest_links(grown.root)))
        if step.leaves <= max(2 * leaves, 16)
    ]
    if len(steps) > _MOST_SIZES:
        spaced = set((np.geomspace(1, len(steps), _MOST_SIZES).round() - 1).tolist())
        steps = [step for index, step in enumerate(steps) if index in spaced or step.leaves == leaves]
    if len(steps) < 2:
        return []
    unseen = errors_by_size(grown, steps[-1].leaves, training.learner.options.seed).means.tolist()
    return [SizeError(step.leaves, unseen[step.leaves - 1], step.error) for step in steps]


def errors_by_depth(unseen: Sequence[TreeTrial], training: TreeTrial | None, depth: int) -> list[SizeError]:
    """The share of wrong classes, or the mean squared error, with the trees cut off at each depth up to `depth`."""
    depths = min(depth, _DEEPEST) + 1
    on_training = [None] * depths if training is None else _mean_losses([training], depths)
    return list(map(SizeError, range(depths), _mean_losses(unseen, depths), on_training))


def _mean_losses(trials: Sequence[TreeTrial], depths: int) -> list[float]:
    totals, weight = np.zeros(depths), 0.0
    for trial in trials:
        sizes = np.ones(len(trial.table)) if trial.table.sizes is None else trial.table.sizes
        totals += [sizes @ losses for losses in _losses_by_depth(trial, depths)]
        weight += sizes.sum()
    return (totals / weight).tolist()


def _losses_by_depth(trial: TreeTrial, depths: int) -> Iterator[Array]:
    tree, table = trial
    answers, router = Answers(tree), Router(tree, table.columns, len(table))
    settled = np.zeros((len(table), answers.width))
    level: list[tuple[Node, tuple[Array, Array]]] = [(root_of(tree), (np.arange(len(table)), np.ones(len(table))))]
    for _ in range(depths):
        outputs, above, level = settled.copy(), level, []
        for node, (rows, shares) in above:
            answer, fork = answers.at(node)[1], router.fork(node, rows, shares)
            outputs[rows] += shares[:, np.newaxis] * answer
            settled[fork.stopped[0]] += fork.stopped[1][:, np.newaxis] * answer
            level += fork.children.items()
        if isinstance(table.target, Numeric):
            yield (outputs[:, 0] - table.target.numbers) ** 2
        else:
            yield likeliest(outputs) != recoded(table.target, answers.labels)
