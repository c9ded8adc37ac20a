"""Predictions beside the truth: how they compare with always giving one answer, and how well they rank the rows."""

from dataclasses import dataclass, field
from functools import cached_property
from math import nan, sqrt
from typing import Literal, NamedTuple

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.significance import effective_rows
from dtviz.learn.skew import with_tails_capped
from dtviz.table.values import Label
from dtviz.tree.values import wilson_interval

# Where the rows come from: cross-validation, only some of its folds, the latest dates, a test table, the tree's own
# training rows, or a table that may or may not hold its training rows.
Method = Literal["folds", "part", "later", "test", "training", "unknown"]
Verdict = Literal["better", "slightly_better", "same", "slightly_worse", "worse"]

# One-sided, at 1%: a report should seldom praise a tree that has learnt nothing.
_Z_CLEAR = 2.33
_MOST_BINS = 10
# So that a bin's figures say nothing about any one row.
_FEWEST_IN_BIN = 10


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
