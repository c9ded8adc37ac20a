"""CART's best split on each feature: from each value's totals where the values are few, and else by sorting.

Its one measure for both tasks is the squared error about a node's mean, or about its class shares.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from dtviz.learn.criteria import GINI, TINY, Array, means_and_errors
from dtviz.learn.grower.encoding import MISSING_CODE, Batch, EncodedTable, FeatureGroup
from dtviz.learn.grower.scores import CART_TOLERANCE, Scores, features_per_pass, first_best, run_lengths, run_starts

# Past this many, the searches take ways whose cost does not grow with the classes.
_MANY_CLASSES = 8

# With three or more classes, every subset of up to this many categories is tried.
_MOST_FOR_SUBSETS = 12
_SUBSET_CELLS = 1 << 20
# Against one cut in the order, what a run in its middle and a grouping that ignores it count for.
_MIDDLE_RUN, _ANY_GROUPING = 0.9, 0.8
_MOST_FOR_MIDDLE_RUNS = 32


class Residuals:
    """How far each entry of a batch lies from its node's mean, scaled so that every node's error is 1.

    If the residuals on the left of a split sum to s, those on the right sum to -s, and the split removes
    s² × weight / (left weight × right weight) of the error. Classes have a residual each, and their s² are added;
    two classes need only one, since the other is its opposite.
    """

    def __init__(self, encoded: EncodedTable, batch: Batch) -> None:
        self._encoded, self._batch = encoded, batch
        self.node_weights = batch.counts.sum(axis=1)
        self.copies = batch.copies(encoded)
        self.node_rows = np.bincount(batch.owners, self.copies, len(batch))
        if batch.targets is None:
            self.classes = [0] if encoded.class_count == 2 else np.flatnonzero(batch.counts.any(axis=0)).tolist()
            self.means = batch.counts[:, self.classes] / self.node_weights[:, np.newaxis]
            errors = GINI.weighted_of(batch.counts) / (2 if encoded.class_count == 2 else 1)
        else:
            means, errors = means_and_errors(batch.targets, batch.weights, batch.owners, self.node_weights)
            self.means = means[:, np.newaxis]
        self.scales = 1 / np.sqrt(np.maximum(errors, TINY))

    @property
    def dimensions(self) -> int:
        return self.means.shape[1]

    @cached_property
    def purity(self) -> Array:
        """Each node's sum of squared shares, where there are over two classes."""
        return np.einsum("ij,ij->i", self.means, self.means)

    def of_entries(self) -> Iterator[Array]:
        """Each entry's weighted residual, one dimension at a time."""
        yield self._first
        yield from map(self._dimension, range(1, self.dimensions))

    @cached_property
    def _first(self) -> Array:
        return self._dimension(0)

    def _dimension(self, index: int) -> Array:
        encoded, batch = self._encoded, self._batch
        targets = encoded.classes[batch.rows] == self.classes[index] if batch.targets is None else batch.targets
        residuals = (targets - self.means[:, index][batch.owners]) * self.scales[batch.owners]
        return residuals if batch.weights is None else residuals * batch.weights


def _worth_factor(left_weight: Array, left_rows: Array, weight: Array, rows: Array, min_leaf: int) -> Array:
    """What s² is multiplied by to give a split's worth. 0 where a side would have too few rows."""
    allowed = (left_rows >= min_leaf) & (left_rows <= rows - min_leaf)
    product = left_weight * (weight - left_weight)
    return np.divide(weight, product, out=np.zeros(product.shape), where=allowed & (product > 0))


class Bins(NamedTuple):
    """Totals by candidate (a feature at a node) and code. `sums` has a last axis for the residuals' dimensions."""

    rows: Array
    weights: Array
    sums: Array

    def of(self, candidates: Array) -> "Bins":
        return Bins(*(each[candidates] for each in self))

    def in_order(self, order: Array) -> "Bins":
        candidates = np.arange(len(order))[:, np.newaxis]
        return Bins(*(each[candidates, order] for each in self))


def bins_of(encoded: EncodedTable, group: FeatureGroup, batch: Batch, residuals: Residuals) -> Bins:
    shape = (-1, 1 << group.code_bits, 1 << encoded.class_bits)
    amounts = {"counts": batch.weights}
    if encoded.weights is not None:
        amounts["rows"] = residuals.copies
    if encoded.targets is not None:
        amounts["sums"] = next(residuals.of_entries())
    passes: dict[str, list[Array]] = {name: [] for name in amounts}
    for part in group.parts(features_per_pass(batch)):
        keys, size = batch.keys(encoded, part), len(part) * len(batch) * shape[1] * shape[2]
        for name, each in amounts.items():
            repeated = each if each is None or len(part) == 1 else np.tile(each, len(part))
            passes[name].append(np.bincount(keys, repeated, size))
    totals = {name: np.concatenate(each).reshape(shape) for name, each in passes.items()}
    counts = totals["counts"]
    weights = np.einsum("ijk->ij", counts)
    rows = weights if encoded.weights is None else totals["rows"].sum(axis=2)
    if encoded.targets is not None:
        return Bins(rows, weights, totals["sums"])
    nodes = np.tile(np.arange(len(batch)), len(group))
    sums = counts.take(residuals.classes, axis=2) - weights[:, :, np.newaxis] * residuals.means[nodes, np.newaxis]
    sums *= residuals.scales[nodes, np.newaxis, np.newaxis]
    return Bins(rows, weights, sums)


def search_numbers(bins: Bins, min_leaf: int, scores: Scores) -> None:
    scores.decrease[:], scores.lower[:], scores.missing_left[:] = _best_prefix(bins, min_leaf)
    above = (bins.rows > 0) & (np.arange(bins.rows.shape[1]) > scores.lower[:, np.newaxis])
    scores.upper[:] = above.argmax(axis=1)


def search_categories(bins: Bins, ordered: bool, min_leaf: int, scores: Scores) -> Array:
    """Returns candidates × codes, true for the codes that go left."""
    if bins.sums.shape[2] > max(bins.sums.shape[1], _MANY_CLASSES):
        # Only lengths and angles matter, and turning the axes keeps those in as many dimensions as there are codes.
        bins = bins._replace(sums=np.swapaxes(np.linalg.qr(bins.sums.swapaxes(1, 2), mode="r"), 1, 2))
    present = np.count_nonzero(bins.rows[:, 1:], axis=1)
    by_subsets = (present <= _MOST_FOR_SUBSETS) & (bins.sums.shape[2] > 1 and not ordered)
    goes_left = np.zeros(bins.rows.shape, bool)
    if len(sortable := np.flatnonzero(~by_subsets)):
        own = bins.of(sortable)
        order = _category_order(own, ordered)
        scores.decrease[sortable], last, scores.missing_left[sortable] = _best_prefix(own.in_order(order), min_leaf)
        goes_left[sortable[:, np.newaxis], order] = np.arange(order.shape[1]) <= last[:, np.newaxis]
    sizes = np.count_nonzero(bins.rows, axis=1)  # here the missing values are one more category
    for size in np.unique(sizes[by_subsets & (sizes > 1)]).tolist():
        alike = np.flatnonzero(by_subsets & (sizes == size))
        step = max(1, _SUBSET_CELLS // (bins.sums.shape[2] << size))
        for part in np.split(alike, range(step, len(alike), step)):
            scores.decrease[part], goes_left[part] = _best_subset(bins.of(part), size, min_leaf)
            scores.missing_left[part] = goes_left[part, 0]
    return goes_left


def prefer_runs(bins: Bins, order: Array, min_leaf: int, scores: Scores, goes_left: Array) -> None:
    """Puts a run of neighbouring categories in place of each candidate's best grouping, where that costs little."""
    starts, ends = np.triu_indices(len(order) if len(order) <= _MOST_FOR_MIDDLE_RUNS else 1, 1, len(order) + 1)
    running = [np.cumsum(each[:, np.append(0, order)], axis=1) for each in bins]  # from the missing values on
    sides = _left_sides(Bins(*(each[:, ends] - each[:, starts] for each in running)), bins)
    worth = np.hstack([_worth(left, bins, min_leaf) * (sides[0].rows > 0) for left in sides])
    rows = running[0]
    at_an_end = np.tile((rows[:, starts] == rows[:, :1]) | (rows[:, ends] == rows[:, -1:]), len(sides))
    merit = np.where(at_an_end, worth, worth * _MIDDLE_RUN)
    best = _first_best(merit)
    for each in np.flatnonzero(merit.max(axis=1) >= _ANY_GROUPING * scores.decrease).tolist():
        side, run = divmod(best[each], len(starts))
        scores.decrease[each], scores.missing_left[each], goes_left[each] = worth[each, best[each]], side, False
        goes_left[each, order[starts[run] : ends[run]]] = True


def _best_prefix(bins: Bins, min_leaf: int) -> tuple[Array, Array, Array]:
    """Tries each run of the first known bins as the left side, with the missing values on the right and on the left.

    Returns the best worth, the last bin on the left, and whether the missing values go left.
    """
    sides = _left_sides(Bins(*(np.cumsum(each[:, 1:], axis=1) for each in bins)), bins)
    worth = np.stack([_worth(left, bins, min_leaf) * (bins.rows[:, 1:] > 0) for left in sides], axis=2)
    worth = worth.reshape(len(worth), -1)
    best = _first_best(worth)
    return worth[np.arange(len(best)), best], best // len(sides) + 1, best % len(sides) == 1


def _left_sides(known: Bins, bins: Bins) -> list[Bins]:
    """Some left sides without the missing values and, if there are any, with them."""
    if not bins.rows[:, 0].any():
        return [known]
    return [known, Bins(*(left + each[:, :1] for left, each in zip(known, bins, strict=True)))]


def _best_subset(bins: Bins, size: int, min_leaf: int) -> tuple[Array, Array]:
    """Of candidates that all have `size` bins with rows. Returns the best worth, and the codes that go left."""
    codes = np.nonzero(bins.rows)[1].reshape(-1, size)
    present, subsets = bins.in_order(codes), _subsets(size)
    left = Bins(present.rows @ subsets.T, present.weights @ subsets.T, subsets @ present.sums)
    worth = _worth(left, present, min_leaf)
    best = _first_best(worth)
    goes_left = np.zeros(bins.rows.shape, bool)
    np.put_along_axis(goes_left, codes, subsets[best] > 0, axis=1)
    return worth[np.arange(len(best)), best], goes_left


@cache
def _subsets(size: int) -> Array:
    """A line of 0s and 1s for each way to make two groups. The last item is always on the right."""
    return (np.arange(1, 1 << (size - 1))[:, np.newaxis] >> np.arange(size) & 1).astype(float)


def _category_order(bins: Bins, ordered: bool) -> Array:
    """For each candidate, its codes in the order whose prefixes are tried. The missing code stays first."""
    if ordered:
        return np.broadcast_to(np.arange(bins.rows.shape[1]), bins.rows.shape)
    means = bins.sums / np.maximum(bins.weights, TINY)[:, :, np.newaxis]
    if means.shape[2] == 1:
        keys = means[:, :, 0]
    else:
        keys = np.array([_along_first_component(*each) for each in zip(means, bins.weights, strict=True)])
    # Rounded, so that equal means keep the categories' own order on every machine.
    keys = np.where(bins.rows > 0, keys.astype(np.float32), np.inf)
    keys[:, 0] = -np.inf
    return keys.argsort(axis=1, kind="stable")


def _along_first_component(means: Array, weights: Array) -> Array:
    """Each category's class shares, projected on their first principal component (Coppersmith et al., 1999)."""
    direction = np.linalg.eigh((means.T * weights) @ means)[1][:, -1]
    return means @ (direction * np.sign(direction[np.abs(direction).argmax()]))


def _worth(left: Bins, whole: Bins, min_leaf: int) -> Array:
    weight, rows = whole.weights.sum(axis=1, keepdims=True), whole.rows.sum(axis=1, keepdims=True)
    factor = _worth_factor(left.weights, left.rows, weight, rows, min_leaf)
    return np.einsum("ijk,ijk->ij", left.sums, left.sums) * factor


def _first_best(worth: Array) -> Array:
    return (worth >= worth.max(axis=1, keepdims=True) - CART_TOLERANCE).argmax(axis=1)


class SortedSearch:
    """Sorts the entries by node and then by value, so that each node has the same stretch for every feature.

    Arrays are features × sorted entries, and position i stands for the cut just after entry i. Missing values sort
    first, so a plain running sum puts them on the left.
    """

    def __init__(self, encoded: EncodedTable, batch: Batch, residuals: Residuals, min_leaf: int) -> None:
        self._encoded, self._batch, self._residuals, self._min_leaf = encoded, batch, residuals, min_leaf
        self._lengths = np.bincount(batch.owners, minlength=len(batch))
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._next_starts = np.roll(self._starts, -1)
        self._entry_bits = len(batch.rows).bit_length()
        self._node_weights = np.repeat(residuals.node_weights, self._lengths)
        self._node_rows = np.repeat(residuals.node_rows, self._lengths)
        self._positions = np.arange(1.0, len(batch.rows) + 1) - np.repeat(self._starts, self._lengths)
        self._key_bases: dict[int, Array] = {}

    def search(self, group: FeatureGroup, scores: Scores) -> None:
        entries, values = self._sorted(group)
        code_mask = (1 << group.code_bits) - 1
        last_of_value = np.ones(values.shape, bool)
        np.not_equal(values[:, 1:], values[:, :-1], out=last_of_value[:, :-1])
        if self._encoded.has_missing[group.features].any():
            missing = values & code_mask == MISSING_CODE
            last_of_value &= ~missing
            worth, best = self._best(entries, last_of_value, ~missing)
            worth_left, best_left = self._best(entries, last_of_value)
            lower_cut = (worth_left >= worth - CART_TOLERANCE) & (best_left < best)
            scores.missing_left[:] = left = (worth_left > worth + CART_TOLERANCE) | lower_cut
            worth, best = np.where(left, worth_left, worth), np.where(left, best_left, best)
        else:
            worth, best = self._best(entries, last_of_value)
        lower, upper = values.take(best), values.take(best + 1, mode="clip")
        ends_node = (best + 1) % values.shape[1] == np.tile(self._next_starts, len(group))
        scores.decrease[:], scores.lower[:] = worth, lower & code_mask
        scores.upper[:] = np.where(ends_node, 0, upper & code_mask)

    def _sorted(self, group: FeatureGroup) -> tuple[Array, Array]:
        """The entries in order, and their node and code packed together. Sorting packed keys beats `argsort`."""
        encoded, batch = self._encoded, self._batch
        if group.code_bits not in self._key_bases:
            nodes = batch.owners << (group.code_bits + self._entry_bits)
            self._key_bases[group.code_bits] = nodes | np.arange(len(batch.rows))
        codes = encoded.cells[group.features].take(batch.rows, axis=1) >> encoded.class_bits
        keys = np.left_shift(codes, self._entry_bits, dtype=np.int64)
        keys |= self._key_bases[group.code_bits]
        keys.sort(axis=1)
        entries = keys & ((1 << self._entry_bits) - 1)
        keys >>= self._entry_bits
        return entries, keys

    def _best(self, entries: Array, possible: Array, counted: Array | None = None) -> tuple[Array, Array]:
        """Each candidate's best worth, and its flat position. Only `counted` entries can go left."""
        squares = self._squares_by_steps if self._residuals.dimensions > _MANY_CLASSES else self._squares
        worth = squares(entries, counted)
        plain = counted is None and self._batch.weights is None
        worth *= self._plain_factor if plain else self._factor(entries, counted)
        worth *= possible
        starts = (np.arange(len(worth))[:, np.newaxis] * worth.shape[1] + self._starts).ravel()
        best = first_best(worth.ravel(), starts, CART_TOLERANCE)
        return worth.take(best), best

    def _squares(self, entries: Array, counted: Array | None) -> Array:
        """s² at each cut, with a pass for each dimension."""
        total = None
        for residuals in self._residuals.of_entries():
            # A node's residuals sum to 0, so unless some are left out the running sum starts afresh by itself.
            sums = residuals.take(entries)
            sums = np.cumsum(sums, axis=1, out=sums) if counted is None else self._running(sums * counted)
            np.square(sums, out=sums)
            total = sums if total is None else np.add(total, sums, out=total)
        assert total is not None
        return total

    def _squares_by_steps(self, entries: Array, counted: Array | None) -> Array:
        """The same, in a time that does not grow with the classes: an entry of residual r adds 2 r·s + r² to s²."""
        batch, residuals = self._batch, self._residuals
        cells = (batch.owners * self._encoded.class_count + self._encoded.classes[batch.rows]).take(entries)
        weights = np.ones(entries.shape) if batch.weights is None else batch.weights.take(entries)
        weights = weights if counted is None else weights * counted
        shares = batch.counts.take(cells) / self._node_weights
        purity = np.repeat(residuals.purity, self._lengths)
        # The left side's weight before each entry: in the entry's own class, and in all.
        alike, earlier = self._earlier_in_cell(cells, weights), self._running(weights) - weights
        overlap = self._running(weights * (shares - purity)) - weights * (shares - purity)
        steps = weights * (2 * (alike - earlier * shares - overlap) + weights * (1 - 2 * shares + purity))
        return self._running(steps * np.repeat(residuals.scales**2, self._lengths))

    def _earlier_in_cell(self, cells: Array, weights: Array) -> Array:
        """For each entry, the weight of those before it that have the same cell."""
        keys = cells << self._entry_bits | np.arange(cells.shape[1])
        keys.sort(axis=1)
        order, starts = keys & ((1 << self._entry_bits) - 1), run_starts(keys[0] >> self._entry_bits)
        order += np.arange(len(order))[:, np.newaxis] * order.shape[1]
        by_cell = weights.take(order)
        before = np.cumsum(by_cell, axis=1) - by_cell
        earlier = np.empty(weights.shape)
        earlier.ravel()[order] = before - np.repeat(before[:, starts], run_lengths(starts, order.shape[1]), axis=1)
        return earlier

    @cached_property
    def _plain_factor(self) -> Array:
        """The same for every feature, where each entry is one row of weight 1."""
        return _worth_factor(self._positions, self._positions, self._node_weights, self._node_rows, self._min_leaf)

    def _factor(self, entries: Array, counted: Array | None) -> Array:
        def left_total(amounts: Array | None) -> Array:
            taken = np.ones(entries.shape) if amounts is None else amounts.take(entries)
            return self._running(taken if counted is None else taken * counted)

        weights = left_total(self._batch.weights)
        rows = weights if self._encoded.weights is None else left_total(self._residuals.copies)
        return _worth_factor(weights, rows, self._node_weights, self._node_rows, self._min_leaf)

    def _running(self, amounts: Array) -> Array:
        """Running sums that start afresh at each node."""
        sums = np.cumsum(amounts, axis=1)
        return sums - np.repeat(sums[:, self._starts] - amounts[:, self._starts], self._lengths, axis=1)
