"""How well a tree puts rows in order: by the chance of one class, or by a predicted number."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.evaluation.scores import ClassEvaluation, NumberEvaluation
from dtviz.table.values import Label

_MOST_BINS = 10
# So that a bin's figures say nothing about any one row.
_FEWEST_IN_BIN = 10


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
