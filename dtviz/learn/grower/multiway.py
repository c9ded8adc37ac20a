"""The candidate splits of ID3 and C4.5: a branch for each category, or a threshold. Missing values are shared out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, Impurity, n_log_n, split_information
from dtviz.learn.grower.batch import Batch, Partition
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable, FeatureGroup
from dtviz.learn.grower.histogram import Cuts, ValueCounts, class_boundary_cuts, every_cut, histogram
from dtviz.learn.grower.nodes import EACH_CATEGORY, EachCategory, Threshold
from dtviz.learn.grower.scores import C45_TOLERANCE, Scores, features_per_pass, first_best, run_starts
from dtviz.learn.grower.thresholds import midpoint, round_threshold, threshold_between
from dtviz.tree.algorithms import C45

C45_MIN_BRANCH = C45.min_branch
C45_MIN_STEP = 1e-5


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
        return Cuts(counted, every_cut(counted))

    def _cuts_to_try(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        # With tiny fractions of rows, a cut inside one class can tie with the best, and the lowest must win.
        return Cuts(counted, every_cut(counted) if counted.fractional else class_boundary_cuts(counted))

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
        scored, candidates = cuts.scored(self.impurity), cuts.candidates
        merit = scored.remainder / cuts.for_each_cut(-counted.node_weights[candidates])
        best = first_best(merit, cuts.starts, self.tolerance)
        scores.separates[candidates] = True
        scores.cuts[candidates] = cuts.lengths
        scores.lower[candidates] = counted.codes(cuts.places[best])
        scores.upper[candidates] = counted.codes(cuts.places[best] + 1)

        left = scored.left_weight[best]
        remainder, branch_terms = np.zeros((2, len(counted.known)))
        remainder[candidates] = scored.remainder[best]
        branch_terms[candidates] = n_log_n(left) + n_log_n(counted.known[candidates].sum(axis=1) - left)
        return remainder, branch_terms


@dataclass(frozen=True)
class C45Splitter(MultiwaySplitter):
    """Adds Quinlan's guards against small branches, and takes each threshold from the table."""

    needs_split_information: bool = True
    tolerance: float = C45_TOLERANCE
    min_branch: float = C45_MIN_BRANCH - C45_TOLERANCE

    def threshold(self, encoded: EncodedTable, feature: int, lower_code: int, upper_code: int) -> Threshold:
        """The largest number anywhere in the column that is not above the midpoint."""
        numbers = encoded.distinct_numbers(feature)
        middle = midpoint(float(numbers[lower_code - 1]), float(numbers[upper_code - 1]))
        code = min(int(numbers.searchsorted(middle + self.tolerance, side="right")), upper_code - 1)
        return Threshold(float(numbers[code - 1]), code)

    def allowed_cuts(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        """Between numbers that clearly differ, and with a tenth of the rows per class on each side."""
        cuts = Cuts(counted, every_cut(counted))
        nodes = len(counted.known) // len(group)
        features = cuts.for_each_cut(group.features.start + cuts.candidates // nodes)
        lower = encoded.numbers(features, counted.codes(cuts.places))
        upper = encoded.numbers(features, counted.codes(cuts.places + 1))
        per_class = counted.known[cuts.candidates].sum(axis=1) / encoded.class_count
        least = np.clip(0.1 * per_class, C45_MIN_BRANCH, 25) - self.tolerance
        heavy = np.minimum(*cuts.side_weights()) > cuts.for_each_cut(least)
        return Cuts(counted, cuts.places[heavy & (lower + C45_MIN_STEP < upper)])

    def _cuts_to_try(self, encoded: EncodedTable, group: FeatureGroup, counted: ValueCounts) -> Cuts:
        return self.allowed_cuts(encoded, group, counted)

    def _reject_uninformative(self, counted: ValueCounts, scores: Scores) -> None:
        """C4.5 keeps such a feature, and its zero gain counts towards the average."""
