"""Counting the rows of many nodes by feature, value and class, and scoring the cuts that ID3 or C4.5 could make."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array, Impurity
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable, FeatureGroup
from dtviz.learn.grower.scores import run_lengths, run_starts


@dataclass(frozen=True)
class ValueCounts:
    """The weight of each (candidate, code, class) that occurs, sorted in that order, without the missing values.

    A candidate is one feature of a group at one node of a batch. `values` packs the candidate and the code into one
    integer, with the code in the low `code_bits`.
    """

    values: Array
    classes: Array
    weights: Array
    code_bits: int
    known: Array  # candidates × classes
    node_weights: Array  # for each candidate, with the missing values

    @property
    def candidates(self) -> Array:
        return self.values >> self.code_bits

    @property
    def fractional(self) -> bool:
        return self.weights.dtype.kind == "f"

    def codes(self, places: Array) -> Array:
        return self.values[places] & ((1 << self.code_bits) - 1)


def histogram(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> ValueCounts:
    candidates = len(group) * len(batch)
    keys, weights = _sum_by_key(encoded, group, batch)
    values, classes = keys >> encoded.class_bits, keys & ((1 << encoded.class_bits) - 1)
    if encoded.has_missing[group.features].any():
        present = np.flatnonzero(values & ((1 << group.code_bits) - 1) != MISSING_CODE)
        values, classes, weights = values[present], classes[present], weights[present]
        places = (values >> group.code_bits) * encoded.class_count + classes
        known = np.bincount(places, weights, candidates * encoded.class_count).reshape(candidates, -1).astype(float)
    else:
        known = np.tile(batch.counts, (len(group), 1))
    return ValueCounts(values, classes, weights, group.code_bits, known, np.tile(batch.counts.sum(axis=1), len(group)))


def _sum_by_key(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> tuple[Array, Array]:
    shift = group.code_bits + encoded.class_bits
    possible = (len(group) * len(batch)) << shift
    weights = None if batch.weights is None else np.tile(batch.weights, len(group))
    # A counter for every possible key is fastest until most would stay empty; sorting needs no such memory.
    counting = possible <= (2 if weights is None else 8) * len(group) * len(batch.rows)
    keys = batch.keys(encoded, group, np.int64 if counting or possible >= 2**31 else np.int32)
    if counting:
        sums = np.bincount(keys, weights)
        occurring = np.flatnonzero(sums > 0)
        return occurring, sums[occurring]
    if weights is None:
        keys.sort()
        starts = run_starts(keys)
        return keys[starts], run_lengths(starts, len(keys))
    order = keys.argsort()
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(weights[order], starts)


def every_cut(histogram: ValueCounts) -> Array:
    """Cut i lies between the histogram's entries i and i + 1, if they are different numbers of one candidate."""
    return np.flatnonzero(_between_numbers(histogram))


def class_boundary_cuts(histogram: ValueCounts) -> Array:
    """Leaves out each cut whose numbers on both sides are all of one class. It cannot be the best.

    Fayyad and Irani (1992) prove it.
    """
    shared_number = histogram.values[1:] == histogram.values[:-1]
    boundaries = histogram.classes[1:] != histogram.classes[:-1]
    # A number that occurs in several classes has a boundary on each side.
    boundaries[1:] |= shared_number[:-1]
    boundaries[:-1] |= shared_number[1:]
    return np.flatnonzero(_between_numbers(histogram) & boundaries)


def _between_numbers(histogram: ValueCounts) -> Array:
    candidates = histogram.candidates
    return (histogram.values[1:] != histogram.values[:-1]) & (candidates[1:] == candidates[:-1])


@dataclass(frozen=True)
class ScoredCuts:
    left_weight: Array
    remainder: Array  # the two sides' weight times impurity


class Cuts:
    """Cuts of many candidates, one candidate after another. Those of `candidates[i]` begin at `starts[i]`.

    The weight on each side of a cut comes from one running sum over all the candidates. That sum is in integers,
    which may overflow harmlessly but never round. In floats, a heavy node's rounding errors would be carried into the
    light nodes after it, and break their ties.
    """

    def __init__(self, histogram: ValueCounts, places: Array) -> None:
        self.places, self._histogram = places, histogram
        of_entries = histogram.candidates
        of_cuts = of_entries[places]
        self.starts = run_starts(of_cuts)
        self.candidates = of_cuts[self.starts]
        self.lengths = run_lengths(self.starts, len(places))
        self._first = np.searchsorted(of_entries, self.candidates)
        self._end = np.searchsorted(of_entries, self.candidates, side="right")
        self._integers, self._unit = histogram.weights, None
        if histogram.fractional:
            # For each candidate, the power of two that makes its total weight a 61-bit integer.
            units = np.ldexp(1.0, np.frexp(histogram.known.sum(axis=1))[1] - 61)
            self._integers = (histogram.weights / units[of_entries]).astype(np.int64)
            self._unit = units[of_cuts]

    def for_each_cut(self, by_candidate: Array) -> Array:
        return np.repeat(by_candidate, self.lengths)

    def side_weights(self, entries: Array | None = None) -> tuple[Array, Array]:
        """The weight to the left and to the right of each cut: of all the entries, or of those in a mask."""
        running = np.zeros(len(self._integers) + 1, np.int64)
        np.cumsum(self._integers if entries is None else self._integers * entries, out=running[1:])
        at_cut = running[1:][self.places]
        left = at_cut - self.for_each_cut(running[self._first])
        right = self.for_each_cut(running[self._end]) - at_cut
        if self._unit is None:
            return left.astype(float), right.astype(float)
        return left * self._unit, right * self._unit

    def scored(self, impurity: Impurity) -> ScoredCuts:
        left_terms, right_terms = np.zeros((2, len(self.places)))
        for each in np.flatnonzero(self._histogram.known.any(axis=0)):
            left, right = self.side_weights(self._histogram.classes == each)
            left_terms += impurity.term(left)
            right_terms += impurity.term(right)
        left, right = self.side_weights()
        return ScoredCuts(left, impurity.weighted(left, left_terms) + impurity.weighted(right, right_terms))
