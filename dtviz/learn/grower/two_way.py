"""The candidate splits of CART: a threshold, or two groups of categories. Every row goes one way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import MISSING_CODE, Batch, EncodedTable, FeatureGroup, Partition
from dtviz.learn.grower.nodes import CategoryGroups, GrownNode, Threshold, TwoWay, is_pooled
from dtviz.learn.grower.scores import CART_TOLERANCE, PASS_CELLS, Scores, features_per_pass
from dtviz.learn.grower.thresholds import round_threshold, threshold_between
from dtviz.learn.grower.two_way_search import (
    Residuals,
    SortedSearch,
    bins_of,
    prefer_runs,
    search_categories,
    search_numbers,
)
from dtviz.table.model import Categorical, Column


@dataclass(frozen=True)
class TwoWaySplitter:
    """A score's `decrease` is the share of the node's squared error that the split removes.

    A splitter `for_reading` asks as a person would: it takes round thresholds, and prefers runs of ordered categories.
    """

    min_leaf: int = 1
    for_reading: bool = False

    def score(self, encoded: EncodedTable, batch: Batch) -> Scores:
        scores, residuals = Scores.blank(len(encoded.columns), len(batch)), Residuals(encoded, batch)
        sorted_search = None
        for group in encoded.feature_groups(len(encoded.columns)):
            bin_cells = len(batch) << (group.code_bits + encoded.class_bits)
            if not group.code_bits:  # every value is missing
                continue
            if group.numeric and bin_cells > len(batch.rows):
                sorted_search = sorted_search or SortedSearch(encoded, batch, residuals, self.min_leaf)
                for part in group.parts(features_per_pass(batch)):
                    sorted_search.search(part, scores.part(part.features))
                continue
            for part in group.parts(max(1, 4 * PASS_CELLS // bin_cells)):
                self._search_bins(encoded, part, batch, residuals, scores)
        np.greater(scores.decrease, CART_TOLERANCE, out=scores.separates)
        return scores

    def rules(self, encoded: EncodedTable, batch: Batch, scores: Scores, features: Array, nodes: Array) -> list[TwoWay]:
        """Where a node has no missing value, and for the categories that it lacks, the heavier side takes them."""
        owners, weights = batch.owners, batch.weights
        if len(batch) == 1 and features[0] in scores.goes_left:  # one row for each category will do
            codes = np.flatnonzero(sizes := scores.code_weights[features[0]][nodes[0]])
            owners, weights = owners[: len(codes)], sizes[codes]
        else:
            codes = encoded.codes(features[owners] if len(batch) > 1 else features[0], batch.rows)
        masks = [
            scores.goes_left[f][n] if f in scores.goes_left else None for f, n in zip(features, nodes, strict=True)
        ]
        missing_left, lower = scores.missing_left[features, nodes], scores.lower[features, nodes]
        left = _goes_left(owners, codes, lower, masks, missing_left)
        heavier_left = 2 * np.bincount(owners, left if weights is None else left * weights)
        heavier_left = heavier_left >= batch.counts.sum(axis=1)
        missing_seen = np.bincount(owners[codes == MISSING_CODE], minlength=len(batch)) > 0
        missing_left = np.where(missing_seen, missing_left, heavier_left)

        present = _codes_present(owners, codes, masks)
        rules = []
        for index, (feature, node, mask) in enumerate(zip(features.tolist(), nodes.tolist(), masks, strict=True)):
            known: Threshold | CategoryGroups
            missing_goes_left = bool(missing_left[index])
            if mask is None:
                known = self._threshold(encoded, feature, int(lower[index]), int(scores.upper[feature, node]))
            else:
                known, swapped = self._groups(encoded.columns[feature], mask, present[index], bool(heavier_left[index]))
                missing_goes_left ^= swapped
            rules.append(TwoWay(known, missing_goes_left, bool(missing_seen[index])))
        return rules

    def partition(self, encoded: EncodedTable, batch: Batch, features: Array, rules: Sequence[TwoWay]) -> Partition:
        codes = encoded.codes(features[batch.owners], batch.rows)
        cuts = np.array([rule.known.code if isinstance(rule.known, Threshold) else 0 for rule in rules])
        masks = [rule.known.goes_left if isinstance(rule.known, CategoryGroups) else None for rule in rules]
        left = _goes_left(batch.owners, codes, cuts, masks, np.array([rule.missing_left for rule in rules]))
        return Partition(encoded, batch, np.full(len(batch), 2), ~left, np.empty(0, np.intp))

    def _search_bins(
        self, encoded: EncodedTable, group: FeatureGroup, batch: Batch, residuals: Residuals, scores: Scores
    ) -> None:
        bins, part = bins_of(encoded, group, batch, residuals), scores.part(group.features)
        if group.numeric:
            search_numbers(bins, self.min_leaf, part)
        else:
            goes_left = search_categories(bins, group.ordered and not self.for_reading, self.min_leaf, part)
            for by_feature, found in ((scores.goes_left, goes_left), (scores.code_weights, bins.weights)):
                by_feature.update(enumerate(found.reshape(len(group), len(batch), -1), group.features.start))
            for place, feature in enumerate(range(group.features.start, group.features.stop)):
                if self.for_reading and len(order := _order_of(encoded.columns[feature])) > 2:
                    own, scored = bins.of(np.arange(len(batch)) + place * len(batch)), slice(feature, feature + 1)
                    prefer_runs(own, order, self.min_leaf, scores.part(scored), scores.goes_left[feature])

    def _threshold(self, encoded: EncodedTable, feature: int, lower_code: int, upper_code: int) -> Threshold:
        """Its code also places the numbers that lie between the two in other nodes, as a held-out row's may."""
        numbers = encoded.distinct_numbers(feature)
        if not upper_code:  # the split only separates the known values from the missing ones
            return Threshold(inf, len(numbers))
        lower, upper = float(numbers[lower_code - 1]), float(numbers[upper_code - 1])
        between = round_threshold if self.for_reading else threshold_between
        value = between(lower, upper, encoded.columns[feature].kind)
        return Threshold(value, int(numbers.searchsorted(value, side="right")))

    def _groups(
        self, column: Column, goes_left: Array, present: Array, left_is_heavier: bool
    ) -> tuple[CategoryGroups, bool]:
        """The first category's side becomes the left. Also says whether that swapped the sides.

        Where the split cuts an order in two, a category that the node lacks goes with its neighbour. Otherwise it goes
        with the pooled rare ones, or else down the heavier side.
        """
        assert isinstance(column, Categorical)
        present, last, in_order = present[: len(goes_left)], len(column.values), column.ordered
        first = 1 + present[1:].argmax()
        if self.for_reading and len(order := _order_of(column)) and len(places := np.flatnonzero(present[order])):
            goes_left, first = goes_left.copy(), order[places[0]]
            in_order = int(np.count_nonzero(np.diff(goes_left[order[places]]))) <= 1
            below = np.maximum(places.searchsorted(np.arange(len(order)), side="right") - 1, 0)
            goes_left[order] = goes_left[order[places[below]]]
        rest_go_left = bool(goes_left[last]) if is_pooled(column) and (in_order or present[last]) else left_is_heavier
        if not in_order:
            goes_left = np.where(present, goes_left, rest_go_left)
        swapped = not goes_left[first]
        return CategoryGroups(goes_left ^ swapped, rest_go_left ^ swapped, present), swapped


def _order_of(column: Column) -> Array:
    """The grower's codes from low to high. Empty unless the column is of categories that have an order."""
    assert isinstance(column, Categorical)
    return np.array(column.order or range(len(column.values) * column.ordered), np.intp) + 1


def _goes_left(owners: Array, codes: Array, cuts: Array, masks: Sequence[Array | None], missing_left: Array) -> Array:
    """For each entry. A node has a mask of codes if it splits categories, and otherwise a cut."""
    left = codes <= cuts.take(owners)
    if groups := [mask for mask in masks if mask is not None]:
        sizes = np.array([0 if mask is None else len(mask) for mask in masks])
        # A node with a cut looks past the end of the masks, and one with a mask has a cut of 0.
        starts = np.where(sizes, np.cumsum(sizes) - sizes, sizes.sum())
        left |= np.concatenate([*groups, [False]]).take(starts.take(owners) + codes, mode="clip")
    missing = np.flatnonzero(codes == MISSING_CODE)
    left[missing] = missing_left[owners[missing]]
    return left


def _codes_present(owners: Array, codes: Array, masks: Sequence[Array | None]) -> Array:
    """Nodes × codes. It means something only for the nodes that split categories."""
    width = max((len(mask) for mask in masks if mask is not None), default=0)
    present = np.zeros((len(masks), width), bool)
    if width:
        present.ravel()[owners * width + np.minimum(codes.astype(np.intp), width - 1)] = True
    return present


def rows_by_node(root: GrownNode, encoded: EncodedTable, rows: Array) -> Iterator[tuple[GrownNode, Array]]:
    """Each node of a tree of two-way splits, parents first, with the places in `rows` of those that reach it."""
    stack = [(root, np.arange(len(rows)))]
    while stack:
        node, own = stack.pop()
        yield node, own
        if split := node.split:
            assert isinstance(split.rule, TwoWay)
            left = split.rule.goes_left(encoded.codes(split.feature, rows[own]))
            stack += zip(split.children.values(), (own[left], own[~left]), strict=True)
