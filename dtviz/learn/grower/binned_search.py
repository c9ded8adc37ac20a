"""CART's best split on features with few values, from each value's totals."""

from functools import cache
from typing import NamedTuple

import numpy as np

from dtviz.learn.criteria import TINY, Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable, FeatureGroup
from dtviz.learn.grower.scores import Scores, features_per_pass
from dtviz.learn.grower.squared_error import CART_TOLERANCE, MANY_CLASSES, Residuals, worth_factor

# With three or more classes, every subset of up to this many categories is tried.
MOST_FOR_SUBSETS = 12
_SUBSET_CELLS = 1 << 20
# Against one cut in the order, what a run in its middle and a grouping that ignores it count for.
_MIDDLE_RUN, _ANY_GROUPING = 0.9, 0.8
_MOST_FOR_MIDDLE_RUNS = 32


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
    if bins.sums.shape[2] > max(bins.sums.shape[1], MANY_CLASSES):
        # Only lengths and angles matter, and turning the axes keeps those in as many dimensions as there are codes.
        bins = bins._replace(sums=np.swapaxes(np.linalg.qr(bins.sums.swapaxes(1, 2), mode="r"), 1, 2))
    present = np.count_nonzero(bins.rows[:, 1:], axis=1)
    by_subsets = (present <= MOST_FOR_SUBSETS) & (bins.sums.shape[2] > 1 and not ordered)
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
    sides = [Bins(*(each[:, ends] - each[:, starts] for each in running))]
    if bins.rows[:, 0].any():
        sides.append(Bins(*(left + each[:, :1] for left, each in zip(sides[0], bins, strict=True))))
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
    known = Bins(*(np.cumsum(each[:, 1:], axis=1) for each in bins))
    sides = [known]
    if bins.rows[:, 0].any():
        sides.append(Bins(*(left + each[:, :1] for left, each in zip(known, bins, strict=True))))
    worth = np.stack([_worth(left, bins, min_leaf) * (bins.rows[:, 1:] > 0) for left in sides], axis=2)
    worth = worth.reshape(len(worth), -1)
    best = _first_best(worth)
    return worth[np.arange(len(best)), best], best // len(sides) + 1, best % len(sides) == 1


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
    return np.einsum("ijk,ijk->ij", left.sums, left.sums) * worth_factor(
        left.weights, left.rows, weight, rows, min_leaf
    )


def _first_best(worth: Array) -> Array:
    return (worth >= worth.max(axis=1, keepdims=True) - CART_TOLERANCE).argmax(axis=1)
