"""CART's one measure for both tasks: the squared error about a node's mean, or about its class shares."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from dtviz.learn.criteria import GINI, TINY, Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable

# Splits whose worth differs by less than this share of the node's error are tied.
CART_TOLERANCE = 1e-9
# Past this many, the searches take ways whose cost does not grow with the classes.
MANY_CLASSES = 8


def means_and_errors(targets: Array, weights: Array | None, owners: Array, totals: Array) -> tuple[Array, Array]:
    """The mean and the squared error of each node, whose weights are `totals`."""
    size, totals = len(totals), np.maximum(totals, TINY)
    means = np.bincount(owners, targets if weights is None else targets * weights, size) / totals
    deviations = targets - means[owners]
    weighted = deviations if weights is None else deviations * weights
    # This second pass takes out the first one's rounding, so that equal numbers have their own value as mean.
    drift = np.bincount(owners, weighted, size) / totals
    errors = np.bincount(owners, weighted * deviations, size) - totals * drift**2
    return means + drift, np.where(errors > totals * (means * 1e-14) ** 2, errors, 0)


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


def worth_factor(left_weight: Array, left_rows: Array, weight: Array, rows: Array, min_leaf: int) -> Array:
    """What s² is multiplied by to give a split's worth. 0 where a side would have too few rows."""
    allowed = (left_rows >= min_leaf) & (left_rows <= rows - min_leaf)
    product = left_weight * (weight - left_weight)
    return np.divide(weight, product, out=np.zeros(product.shape), where=allowed & (product > 0))
