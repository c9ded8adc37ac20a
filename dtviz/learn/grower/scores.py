"""The best split on every feature at every node of a batch, and the choice of a feature from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from dtviz.learn.criteria import Array, SplitMeasures, gain_ratio
from dtviz.learn.grower.encoding import Batch, EncodedTable, Partition

# Small batches count several features in one pass, up to about this many cells, which stay in the processor's cache.
PASS_CELLS = 1 << 16
C45_TOLERANCE = 1e-6
_C45_AVERAGE_SLACK = 1e-3
C45_MANY_VALUES = 0.3
# Splits whose worth differs by less than this share of the node's error are tied.
CART_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Scores:
    """Each array is features × nodes."""

    separates: Array  # whether the feature can split the node at all
    decrease: Array  # in the criterion's impurity
    split_information: Array
    cuts: Array  # how many thresholds a numeric feature could choose from
    lower: Array  # the codes on either side of its best threshold; `upper` is 0 if no number lies above
    upper: Array
    missing_left: Array
    # For a two-way split of categories: feature → nodes × codes, true for the codes that go left; and their weights.
    goes_left: dict[int, Array] = field(default_factory=dict)
    code_weights: dict[int, Array] = field(default_factory=dict)

    @classmethod
    def blank(cls, *shape: int) -> "Scores":
        decrease, information = np.zeros((2, *shape))
        cuts, lower, upper = np.zeros((3, *shape), np.intp)
        return cls(np.zeros(shape, bool), decrease, information, cuts, lower, upper, np.zeros(shape, bool))

    def part(self, features: slice) -> "Scores":
        """A flat view of some features, with an item for each feature at each node."""
        arrays: list[Any] = [each[features].reshape(-1) for each in vars(self).values() if isinstance(each, np.ndarray)]
        return Scores(*arrays)


class Splitter(Protocol):
    """An algorithm's candidate splits."""

    def score(self, encoded: EncodedTable, batch: Batch) -> Scores: ...

    def rules(self, encoded: EncodedTable, batch: Batch, scores: Scores, features: Array, nodes: Array) -> list[Any]:
        """The best split of each of `nodes` on its feature in `features`. `batch` holds only those nodes."""

    def partition(self, encoded: EncodedTable, batch: Batch, features: Array, rules: Sequence[Any]) -> Partition: ...


def features_per_pass(batch: Batch) -> int:
    return max(1, PASS_CELLS // max(len(batch.rows), batch.counts.size))


@dataclass(frozen=True)
class Choice:
    """For each node: whether a feature won, and which. `tied`, `valid` and `merit` are features × nodes."""

    found: Array
    feature: Array
    tied: Array
    valid: Array
    merit: Array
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
        return Choice(*self._winners(encoded, merit, scores.separates), scores.separates, merit)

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
        reaches_average = gain >= average - _C45_AVERAGE_SLACK
        ratio = gain_ratio(gain, scores.split_information)
        eligible = valid & reaches_average & (ratio > self.tolerance)
        return Choice(*self._winners(encoded, ratio, eligible), valid, ratio, average, reaches_average)

    def cut_penalty(self, cuts: Array, weights: Array) -> Array:
        """The MDL correction: the bits that name one of the cuts, shared among the rows."""
        return np.log2(np.maximum(cuts, 1)) / weights


def run_starts(keys: Array) -> Array:
    """Where each run of equal keys starts."""
    starts = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts.nonzero()[0]


def run_lengths(starts: Array, total: int) -> Array:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def first_best(scores: Array, starts: Array, tolerance: float) -> Array:
    """The winner of each run, when a score must beat the best one before it by more than `tolerance`."""
    lengths = run_lengths(starts, len(scores))
    highest = np.maximum.reduceat(scores, starts)
    contenders = np.flatnonzero(scores >= np.repeat(highest - 2 * tolerance, lengths))
    winners = contenders[np.searchsorted(contenders, starts)]
    # Only where scores creep up by less than the tolerance does the result depend on every step.
    for run in np.flatnonzero(scores[winners] < highest - tolerance):
        winners[run] = starts[run] + _scan(scores[starts[run] : starts[run] + lengths[run]].tolist(), tolerance)
    return winners


def _scan(scores: list[float], tolerance: float) -> int:
    best = 0
    for index, score in enumerate(scores):
        if score > scores[best] + tolerance:
            best = index
    return best
