"""Choosing each node's feature from the scores."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array, gain_ratio
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.runs import first_best
from dtviz.learn.grower.scores import Scores
from dtviz.learn.policy import Policy

C45_AVERAGE_SLACK = 1e-3
C45_MANY_VALUES = 0.3


@dataclass(frozen=True)
class Choice:
    """For each node: whether a feature won, and which. `tied` and `valid` are features × nodes."""

    found: Array
    feature: Array
    tied: Array
    valid: Array
    average_gain: Array | None = None  # C4.5 only; NaN where there is nothing to average
    reaches_average: Array | None = None


def choose(encoded: EncodedTable, scores: Scores, weights: Array, policy: Policy) -> Choice:
    if policy.c45:
        return _choose_as_c45(encoded, scores, weights, policy.tolerance)
    merit = (
        gain_ratio(scores.decrease, scores.split_information) if policy.criterion == "gain-ratio" else scores.decrease
    )
    return Choice(*_winners(encoded, merit, scores.separates, policy.tolerance), scores.separates)


def mdl_correction(cuts: Array, weights: Array) -> Array:
    """What C4.5 takes off a numeric feature's gain: the bits that name one of its cuts, shared among the rows."""
    return np.log2(np.maximum(cuts, 1)) / weights


def _choose_as_c45(encoded: EncodedTable, scores: Scores, weights: Array, tolerance: float) -> Choice:
    gain = scores.decrease - mdl_correction(scores.cuts, weights)
    valid = scores.separates & (~encoded.numeric[:, np.newaxis] | (gain > tolerance))
    many_valued = ~encoded.numeric & (encoded.widths > C45_MANY_VALUES * len(encoded.classes) - tolerance)
    averaged = valid if many_valued.all() else valid & ~many_valued[:, np.newaxis]
    with np.errstate(invalid="ignore"):
        average = (gain * averaged).sum(axis=0) / averaged.sum(axis=0)
    reaches_average = gain >= average - C45_AVERAGE_SLACK
    ratio = gain_ratio(gain, scores.split_information)
    eligible = valid & reaches_average & (ratio > tolerance)
    return Choice(*_winners(encoded, ratio, eligible, tolerance), valid, average, reaches_average)


def _winners(encoded: EncodedTable, merit: Array, eligible: Array, tolerance: float) -> tuple[Array, Array, Array]:
    features, nodes = merit.shape
    merit = np.where(eligible, merit, -np.inf)
    starts = np.arange(nodes) * features
    winner = encoded.by_priority[first_best(merit[encoded.by_priority].T.ravel(), starts, tolerance) - starts]
    winning = winner, np.arange(nodes)
    tied = eligible & (merit >= merit[winning] - tolerance)
    tied[winning] = False
    return eligible[winning], winner, tied
