"""Choosing each node's feature from the scores."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array, SplitMeasures, gain_ratio
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.multiway import C45_TOLERANCE
from dtviz.learn.grower.runs import first_best
from dtviz.learn.grower.scores import Scores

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


@dataclass(frozen=True)
class Chooser:
    """Takes the feature that does best by the criterion. Scores within `tolerance` tie."""

    criterion: str
    tolerance: float = 1e-12

    def choose(self, encoded: EncodedTable, scores: Scores, weights: Array) -> Choice:
        merit = scores.decrease
        if self.criterion == "gain-ratio":
            merit = gain_ratio(merit, scores.split_information)
        return Choice(*self._winners(encoded, merit, scores.separates), scores.separates)

    def cut_penalty(self, cuts: Array, weights: Array) -> Array:
        """What is taken off a numeric feature's gain for having so many cuts to choose from."""
        return np.zeros(np.shape(cuts))

    def stated_scores(self, measures: SplitMeasures, cuts: Array, weights: Array) -> list:
        """Each split's gain ratio or Gini index, or None where the criterion has no figure besides the gain."""
        if self.criterion == "gini":
            return measures.gini_index.tolist()
        if self.criterion == "gain-ratio":
            return gain_ratio(measures.gain - self.cut_penalty(cuts, weights), measures.split_information).tolist()
        return [None] * len(weights)

    def _winners(self, encoded: EncodedTable, merit: Array, eligible: Array) -> tuple[Array, Array, Array]:
        features, nodes = merit.shape
        merit = np.where(eligible, merit, -np.inf)
        starts = np.arange(nodes) * features
        node_by_node = merit[encoded.by_priority].T.ravel()
        winner = encoded.by_priority[first_best(node_by_node, starts, self.tolerance) - starts]
        winning = winner, np.arange(nodes)
        tied = eligible & (merit >= merit[winning] - self.tolerance)
        tied[winning] = False
        return eligible[winning], winner, tied


@dataclass(frozen=True)
class C45Chooser(Chooser):
    """The highest gain ratio, among the features whose gain reaches the average."""

    criterion: str = "gain-ratio"
    tolerance: float = C45_TOLERANCE

    def choose(self, encoded: EncodedTable, scores: Scores, weights: Array) -> Choice:
        gain = scores.decrease - self.cut_penalty(scores.cuts, weights)
        valid = scores.separates & (~encoded.numeric[:, np.newaxis] | (gain > self.tolerance))
        many_valued = ~encoded.numeric & (encoded.widths > C45_MANY_VALUES * encoded.table.samples - self.tolerance)
        averaged = valid if many_valued.all() else valid & ~many_valued[:, np.newaxis]
        with np.errstate(invalid="ignore"):
            average = (gain * averaged).sum(axis=0) / averaged.sum(axis=0)
        reaches_average = gain >= average - C45_AVERAGE_SLACK
        ratio = gain_ratio(gain, scores.split_information)
        eligible = valid & reaches_average & (ratio > self.tolerance)
        return Choice(*self._winners(encoded, ratio, eligible), valid, average, reaches_average)

    def cut_penalty(self, cuts: Array, weights: Array) -> Array:
        """The MDL correction: the bits that name one of the cuts, shared among the rows."""
        return np.log2(np.maximum(cuts, 1)) / weights
