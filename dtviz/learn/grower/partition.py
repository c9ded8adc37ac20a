"""Sending the rows of a batch down its nodes' branches."""

import numpy as np

from dtviz.learn.criteria import TINY, Array, SplitMeasures, measure
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable
from dtviz.learn.grower.histogram import Batch

# A categorical feature's first branch has this code, so it divides like a number cut there, with more branches.
CATEGORY_CUT = 1


class Partition:
    """Each node of a batch split on its feature: a number into codes up to its cut and the rest.

    Branches are numbered through the whole batch, and a node's begin at `starts`. A row with a gap goes down every
    branch, with the branch's share of the known weight.
    """

    def __init__(self, encoded: EncodedTable, batch: Batch, features: Array, cuts: Array) -> None:
        self._batch = batch
        widths = encoded.widths[features]
        self.starts = np.cumsum(widths) - widths
        self.parents = np.repeat(np.arange(len(batch)), widths)

        owners, classes = batch.owners, encoded.class_count
        codes = encoded.codes(features[owners], batch.rows)
        self.branch_of_entries = self.starts[owners] + np.minimum(
            np.maximum(codes - cuts[owners], 0), (widths - 1)[owners]
        )
        # Until they are shared out, a node's gaps are counted in a branch of their own, after all the real ones.
        real = len(self.parents)
        self._missing = np.flatnonzero(codes == MISSING_CODE)
        self.branch_of_entries[self._missing] = real + owners[self._missing]
        places = self.branch_of_entries * classes + encoded.classes[batch.rows]
        counts = np.bincount(places, batch.weights, (real + len(batch)) * classes).reshape(-1, classes).astype(float)

        self.known = self.counts = counts[:real]
        self.known_weights = self.known.sum(axis=1)
        if len(self._missing):
            totals = np.maximum(np.add.reduceat(self.known_weights, self.starts), TINY)
            self._shares = self.known_weights / totals[self.parents]
            self.counts = self.known + self._shares[:, np.newaxis] * counts[real:][self.parents]

    def figures(self) -> SplitMeasures:
        return measure(self.known, self.starts, self._batch.counts)

    def entries(self, branches: Array) -> Array:
        """How many rows, whole or not, go down each of these branches."""
        real = len(self.parents)
        entries = np.bincount(self.branch_of_entries, minlength=real + len(self._batch))
        return entries[branches] + entries[real + self.parents[branches]]

    def follow(self, branches: Array) -> Batch:
        """The nodes at the end of some branches, given in rising order, that are not empty."""
        batch = self._batch
        places = np.full(len(self.parents) + len(batch), -1)
        places[branches] = np.arange(len(branches))
        owners = places[self.branch_of_entries]
        kept = np.flatnonzero(owners >= 0)
        weights = None if batch.weights is None else batch.weights[kept]
        whole = Batch(batch.rows[kept], weights, owners[kept], self.counts[branches])
        return self._with_missing(whole, branches) if len(self._missing) else whole

    def _with_missing(self, whole: Batch, branches: Array) -> Batch:
        batch = self._batch
        fans = np.bincount(self.parents[branches], minlength=len(batch))
        parents = batch.owners[self._missing]
        copies = fans[parents]
        entries = np.repeat(self._missing, copies)
        if not len(entries):
            return whole
        # The copies of one entry go to its node's branches in turn.
        owners = np.arange(len(entries)) + np.repeat(np.cumsum(fans)[parents] - np.cumsum(copies), copies)
        weights = self._shares[branches][owners] * (1 if batch.weights is None else batch.weights[entries])
        return Batch(
            np.concatenate([whole.rows, batch.rows[entries]]),
            np.concatenate([np.ones(len(whole.rows)) if whole.weights is None else whole.weights, weights]),
            np.concatenate([whole.owners, owners]),
            whole.counts,
        )
