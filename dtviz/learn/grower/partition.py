"""Sending the rows of a batch down its nodes' branches."""

import numpy as np

from dtviz.learn.criteria import TINY, Array, SplitMeasures, measure
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable


class Partition:
    """Each node of a batch, split into `widths` branches. `places` is each entry's branch within its node.

    Branches are numbered through the whole batch, and a node's begin at `starts`. The `shared` entries go down every
    branch, each time with the branch's share of the other entries' weight.
    """

    def __init__(self, encoded: EncodedTable, batch: Batch, widths: Array, places: Array, shared: Array) -> None:
        self.batch, self.widths, self._shared = batch, widths, shared
        self.starts = np.cumsum(widths) - widths
        self.parents = np.repeat(np.arange(len(batch)), widths)
        self.branch_of_entries = self.starts[batch.owners] + places
        # Until they are shared out, a node's shared entries are counted in a branch after all the real ones.
        real, classes = len(self.parents), encoded.class_count
        self.branch_of_entries[shared] = real + batch.owners[shared]
        keys = self.branch_of_entries * classes + encoded.classes[batch.rows]
        counts = np.bincount(keys, batch.weights, (real + len(batch)) * classes).reshape(-1, classes).astype(float)

        self.known = self.counts = counts[:real]
        self.known_weights = self.known.sum(axis=1)
        if len(shared):
            totals = np.maximum(np.add.reduceat(self.known_weights, self.starts), TINY)
            self._shares = self.known_weights / totals[self.parents]
            self.counts = self.known + self._shares[:, np.newaxis] * counts[real:][self.parents]

    def measures(self) -> SplitMeasures:
        return measure(self.known, self.starts, self.batch.counts)

    def entries(self, branches: Array) -> Array:
        """How many entries, whole or not, go down each of these branches."""
        real = len(self.parents)
        entries = np.bincount(self.branch_of_entries, minlength=real + len(self.batch))
        return entries[branches] + entries[real + self.parents[branches]]

    def follow(self, branches: Array) -> Batch:
        """The nodes at the end of some branches, given in rising order, that are not empty."""
        batch = self.batch
        places = np.full(len(self.parents) + len(batch), -1)
        places[branches] = np.arange(len(branches))
        owners = places[self.branch_of_entries]
        kept = np.flatnonzero(owners >= 0)
        weights = None if batch.weights is None else batch.weights[kept]
        whole = Batch(batch.rows[kept], weights, owners[kept], self.counts[branches])
        return self._with_shared(whole, branches) if len(self._shared) else whole

    def _with_shared(self, whole: Batch, branches: Array) -> Batch:
        batch = self.batch
        followed = np.bincount(self.parents[branches], minlength=len(batch))  # how many of each node's branches
        parents = batch.owners[self._shared]
        copies = followed[parents]
        entries = np.repeat(self._shared, copies)
        if not len(entries):
            return whole
        # The copies of one entry go to its node's branches in turn.
        owners = np.arange(len(entries)) + np.repeat(np.cumsum(followed)[parents] - np.cumsum(copies), copies)
        weights = self._shares[branches][owners] * (1 if batch.weights is None else batch.weights[entries])
        return Batch(
            np.concatenate([whole.rows, batch.rows[entries]]),
            np.concatenate([np.ones(len(whole.rows)) if whole.weights is None else whole.weights, weights]),
            np.concatenate([whole.owners, owners]),
            whole.counts,
        )
