"""CART's best threshold on numeric features with many values, by sorting each node's rows."""

from functools import cached_property

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable, FeatureGroup
from dtviz.learn.grower.runs import first_best
from dtviz.learn.grower.scores import Scores
from dtviz.learn.grower.squared_error import CART_TOLERANCE, Residuals, worth_factor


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
        worth = None
        for residuals in self._residuals.of_entries():
            # A node's residuals sum to 0, so unless some are left out the running sum starts afresh by itself.
            sums = residuals.take(entries)
            sums = np.cumsum(sums, axis=1, out=sums) if counted is None else self._running(sums * counted)
            np.square(sums, out=sums)
            worth = sums if worth is None else np.add(worth, sums, out=worth)
        assert worth is not None
        plain = counted is None and self._batch.weights is None
        worth *= self._plain_factor if plain else self._factor(entries, counted)
        worth *= possible
        starts = (np.arange(len(worth))[:, np.newaxis] * worth.shape[1] + self._starts).ravel()
        best = first_best(worth.ravel(), starts, CART_TOLERANCE)
        return worth.take(best), best

    @cached_property
    def _plain_factor(self) -> Array:
        """The same for every feature, where each entry is one row of weight 1."""
        return worth_factor(self._positions, self._positions, self._node_weights, self._node_rows, self._min_leaf)

    def _factor(self, entries: Array, counted: Array | None) -> Array:
        def left_total(amounts: Array | None) -> Array:
            taken = np.ones(entries.shape) if amounts is None else amounts.take(entries)
            return self._running(taken if counted is None else taken * counted)

        weights = left_total(self._batch.weights)
        rows = weights if self._encoded.weights is None else left_total(self._residuals.copies)
        return worth_factor(weights, rows, self._node_weights, self._node_rows, self._min_leaf)

    def _running(self, amounts: Array) -> Array:
        """Running sums that start afresh at each node."""
        sums = np.cumsum(amounts, axis=1)
        return sums - np.repeat(sums[:, self._starts] - amounts[:, self._starts], self._lengths, axis=1)
