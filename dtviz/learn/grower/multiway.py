"""The candidate splits of ID3 and C4.5: a branch for each category, or a threshold. Missing values are shared out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, Impurity, n_log_n, split_information
from dtviz.learn.grower.encoding import MISSING_CODE, Batch, EncodedTable, FeatureGroup, Partition
from dtviz.learn.grower.nodes import EACH_CATEGORY, EachCategory, Threshold
from dtviz.learn.grower.scores import C45_TOLERANCE, Scores, features_per_pass, first_best, run_lengths, run_starts
from dtviz.learn.grower.thresholds import midpoint, round_threshold, threshold_between
from dtviz.tree.algorithms import C45

_C45_MIN_STEP = 1e-5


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


def _every_cut(counted: ValueCounts) -> Array:
    """Cut i lies between the histogram's entries i and i + 1, if they are different numbers of one candidate."""
    return np.flatnonzero(_between_numbers(counted))


def _class_boundary_cuts(counted: ValueCounts) -> Array:
    """Leaves out each cut whose numbers on both sides are all of one class. It cannot be the best.

    Fayyad and Irani (1992) prove it.
    """
    shared_number = counted.values[1:] == counted.values[:-1]
    boundaries = counted.classes[1:] != counted.classes[:-1]
    # A number that occurs in several classes has a boundary on each side.
    boundaries[1:] |= shared_number[:-1]
    boundaries[:-1] |= shared_number[1:]
    return np.flatnonzero(_between_numbers(counted) & boundaries)


def _between_numbers(counted: ValueCounts) -> Array:
    candidates = counted.candidates
    return (counted.values[1:] != counted.values[:-1]) & (candidates[1:] == candidates[:-1])


class Cuts:
    """Cuts of many candidates, one candidate after another. Those of `candidates[i]` begin at `starts[i]`.

    The weight on each side of a cut comes from one running sum over all the candidates. That sum is in integers,
    which may overflow harmlessly but never round. In floats, a heavy node's rounding errors would be carried into the
    light nodes after it, and break their ties.
    """

    def __init__(self, counted: ValueCounts, places: Array) -> None:
        self.places, self._counted = places, counted
        of_entries = counted.candidates
        of_cuts = of_entries[places]
        self.starts = run_starts(of_cuts)
        self.candidates = of_cuts[self.starts]
        self.lengths = run_lengths(self.starts, len(places))
        self._first = np.searchsorted(of_entries, self.candidates)
        self._end = np.searchsorted(of_entries, self.candidates, side="right")
        self._integers, self._unit = counted.weights, None
        if counted.fractional:
            # For each candidate, the power of two that makes its total weight a 61-bit integer.
            units = np.ldexp(1.0, np.frexp(counted.known.sum(axis=1))[1] - 61)
            self._integers = (counted.weights / units[of_entries]).astype(np.int64)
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

    def scored(self, impurity: Impurity) -> tuple[Array, Array]:
        """For each cut, the weight on its left, and the two sides' weight times impurity."""
        left_terms, right_terms = np.zeros((2, len(self.places)))
        for each in np.flatnonzero(self._counted.known.any(axis=0)):
            left, right = self.side_weights(self._counted.classes == each)
            left_terms += impurity.term(left)
            right_terms += impurity.term(right)
        left, right = self.side_weights()
        return left, impurity.weighted(left, left_terms) + impurity.weighted(right, right_terms)


@dataclass(frozen=True)
class MultiwaySplitter:
    """ID3's. A feature is scored on the rows where it is known, times their share of the node."""

    impurity: Impurity = ENTROPY
    needs_split_information: bool = False
    tolerance: float = 1e-12
    # Two of a split's branches must weigh more than this.
    min_branch: float = 0
    # Whether a long midpoint gives way to a round number. A short one, such as iris's 2.45, stays as the books have it.
    for_reading: bool = False

    def score(self, encoded: EncodedTable, batch: Batch) -> Scores:
        scores = Scores.blank(len(encoded.columns), len(batch))
        for group in encoded.feature_groups(features_per_pass(batch)):
            counted, part = histogram(encoded, group, batch), scores.part(group.features)
            if group.numeric:
                remainder, branch_terms = self._score_cuts(encoded, group, counted, part)
            else:
                remainder, branch_terms = self._score_categories(counted, part)
            weights = counted.node_weights
            part.decrease[:] = (self.impurity.weighted_of(counted.known) - remainder) / weights
            if self.needs_split_information:
                part.split_information[:] = split_information(weights, counted.known.sum(axis=1), branch_terms)
            if encoded.has_missing[group.features].any():
                self._reject_uninformative(counted, part)
        return scores

    def rules(
        self, encoded: EncodedTable, batch: Batch, scores: Scores, features: Array, nodes: Array
    ) -> list[EachCategory | Threshold]:
        lowers, uppers = scores.lower[features, nodes].tolist(), scores.upper[features, nodes].tolist()
        return [
            self.threshold(encoded, feature, lower, upper) if upper else EACH_CATEGORY
            for feature, lower, upper in zip(features.tolist(), lowers, uppers, strict=True)
        ]

    def partition(
        self, encoded: EncodedTable, batch: Batch, features: Array, rules: Sequence[EachCategory | Threshold]
    ) -> Partition:
        owners, widths = batch.owners, encoded.widths[features]
        codes = encoded.codes(features[owners], batch.rows)
        cuts = np.array([rule.code for rule in rules])
        places = np.minimum(np.maximum(codes - cuts[owners], 0), (widths - 1)[owners])
        return Partition(encoded, batch, widths, places, np.flatnonzero(codes == MISSING_CODE))

    def threshold(self, encoded: EncodedTable, feature: int, lower_code: int, upper_code: int) -> Threshold:
        numbers = encoded.distinct_numbers(feature)
        lower, upper = float(numbers[lower_code - 1]), float(numbers[upper_code - 1])
        kind = encoded.columns[feature].kind
        value = threshold_between(lower, upper, kind)
        is_rounded = self.for_reading and float(f"{value:.3g}") != value
        return Threshold(round_threshold(lower, upper, kind) if is_rounded else value, lower_code)

    def allowed_cuts(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        return Cuts(counted, _every_cut(counted))

    def _cuts_to_try(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        # With tiny fractions of rows, a cut inside one class can tie with the best, and the lowest must win.
        return Cuts(counted, _every_cut(counted) if counted.fractional else _class_boundary_cuts(counted))

    def _reject_uninformative(self, counted: ValueCounts, scores: Scores) -> None:
        """Where the known rows are of one class, every branch would get the node's own mix of classes."""
        scores.separates[np.count_nonzero(counted.known, axis=1) < 2] = False

    def _score_categories(self, counted: ValueCounts, scores: Scores) -> tuple[Array, Array]:
        """Fills in `scores`. Returns each candidate's remaining impurity, and its branches' sum of n·log n."""
        starts = run_starts(counted.values)
        candidates, size = counted.values[starts] >> counted.code_bits, len(counted.known)
        weights = counted.weights.astype(float)
        branches = np.add.reduceat(weights, starts)
        impurities = self.impurity.weighted(branches, np.add.reduceat(self.impurity.term(weights), starts))
        scores.separates[:] = np.bincount(candidates, branches > self.min_branch, size) >= 2
        return np.bincount(candidates, impurities, size), np.bincount(candidates, n_log_n(branches), size)

    def _score_cuts(
        self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts, scores: Scores
    ) -> tuple[Array, Array]:
        """As `_score_categories`, for each candidate's best cut."""
        cuts = self._cuts_to_try(encoded, group, counted)
        (left_weights, remainders), candidates = cuts.scored(self.impurity), cuts.candidates
        merit = remainders / cuts.for_each_cut(-counted.node_weights[candidates])
        best = first_best(merit, cuts.starts, self.tolerance)
        scores.separates[candidates] = True
        scores.cuts[candidates] = cuts.lengths
        scores.lower[candidates] = counted.codes(cuts.places[best])
        scores.upper[candidates] = counted.codes(cuts.places[best] + 1)

        left = left_weights[best]
        remainder, branch_terms = np.zeros((2, len(counted.known)))
        remainder[candidates] = remainders[best]
        branch_terms[candidates] = n_log_n(left) + n_log_n(counted.known[candidates].sum(axis=1) - left)
        return remainder, branch_terms


@dataclass(frozen=True)
class C45Splitter(MultiwaySplitter):
    """Adds Quinlan's guards against small branches, and takes each threshold from the table."""

    needs_split_information: bool = True
    tolerance: float = C45_TOLERANCE
    min_branch: float = C45.min_branch - C45_TOLERANCE

    def threshold(self, encoded: EncodedTable, feature: int, lower_code: int, upper_code: int) -> Threshold:
        """The largest number anywhere in the column that is not above the midpoint."""
        numbers = encoded.distinct_numbers(feature)
        middle = midpoint(float(numbers[lower_code - 1]), float(numbers[upper_code - 1]))
        code = min(int(numbers.searchsorted(middle + self.tolerance, side="right")), upper_code - 1)
        return Threshold(float(numbers[code - 1]), code)

    def allowed_cuts(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        """Between numbers that clearly differ, and with a tenth of the rows per class on each side."""
        cuts = Cuts(counted, _every_cut(counted))
        nodes = len(counted.known) // len(group)
        features = cuts.for_each_cut(group.features.start + cuts.candidates // nodes)
        lower = encoded.numbers(features, counted.codes(cuts.places))
        upper = encoded.numbers(features, counted.codes(cuts.places + 1))
        per_class = counted.known[cuts.candidates].sum(axis=1) / encoded.class_count
        least = np.clip(0.1 * per_class, C45.min_branch, 25) - self.tolerance
        heavy = np.minimum(*cuts.side_weights()) > cuts.for_each_cut(least)
        return Cuts(counted, cuts.places[heavy & (lower + _C45_MIN_STEP < upper)])

    def _cuts_to_try(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        return self.allowed_cuts(encoded, group, counted)

    def _reject_uninformative(self, counted: ValueCounts, scores: Scores) -> None:
        """C4.5 keeps such a feature, and its zero gain counts towards the average."""
