"""The rows of the nodes that are grown together, and how they go down those nodes' branches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import TINY, Array, SplitMeasures, means_and_errors, measure
from dtviz.learn.grower.encoding import EncodedTable, FeatureGroup
from dtviz.learn.sampling import Sample


@dataclass(frozen=True)
class Batch:
    """Nodes of one depth. Entry i puts `rows[i]` in node `owners[i]`.

    Under ID3 and C4.5, a row with a missing value may be in several nodes, with a part of its weight in each.
    """

    rows: Array
    weights: Array | None  # None while every entry weighs 1
    owners: Array
    counts: Array  # nodes × classes
    targets: Array | None = None  # each entry's number, which need not be the table's own

    @classmethod
    def of_one_node(cls, encoded: EncodedTable, rows: Array, weights: Array | None = None) -> "Batch":
        counts = np.bincount(encoded.classes[rows], weights, encoded.class_count)
        targets = None if encoded.targets is None else encoded.targets[rows]
        return cls(rows, weights, np.zeros(len(rows), np.intp), counts[np.newaxis].astype(float), targets)

    @classmethod
    def root(cls, encoded: EncodedTable, sample: Sample | None = None) -> "Batch":
        """The whole table, or a sample of it, as one node."""
        rows, counts = sample or (np.arange(len(encoded.table)), encoded.table.counts)
        weights = None if counts is None else counts.astype(float)
        if encoded.weights is not None:
            weights = encoded.weights[rows] * (1 if weights is None else weights)
        return cls.of_one_node(encoded, rows, weights)

    @classmethod
    def joined(cls, roots: Sequence["Batch"]) -> "Batch":
        """Several batches of one node each, as one."""
        weights = [root.weights for root in roots if root.weights is not None]
        targets = [root.targets for root in roots if root.targets is not None]
        return cls(
            np.concatenate([root.rows for root in roots]),
            np.concatenate(weights) if weights else None,
            np.repeat(np.arange(len(roots)), [len(root.rows) for root in roots]),
            np.concatenate([root.counts for root in roots]),
            np.concatenate(targets) if targets else None,
        )

    def __len__(self) -> int:
        return len(self.counts)

    def select(self, nodes: Array) -> "Batch":
        """The nodes where the mask is true."""
        if nodes.all():
            return self
        kept = np.flatnonzero(nodes[self.owners])
        return self.regrouped(kept, (np.cumsum(nodes) - 1)[self.owners[kept]], self.counts[nodes])

    def regrouped(self, entries: Array, owners: Array, counts: Array) -> "Batch":
        """Some of the entries, in other nodes."""
        weights, targets = (None if each is None else each[entries] for each in (self.weights, self.targets))
        return Batch(self.rows[entries], weights, owners, counts, targets)

    def moments(self, owners: Array, counts: Array) -> tuple[Array, Array] | None:
        """The means and squared errors of the nodes that `owners` put the entries in. None for classes."""
        return None if self.targets is None else means_and_errors(self.targets, self.weights, owners, counts[:, 0])

    def copies(self, encoded: EncodedTable) -> Array | None:
        """How many rows each entry stands for, whatever they weigh. None where each is one row."""
        if encoded.table.counts is None or self.weights is None:
            return None
        return self.weights if encoded.weights is None else np.rint(self.weights / encoded.weights[self.rows])

    def keys(self, encoded: EncodedTable, group: FeatureGroup, dtype: type = np.int64) -> Array:
        """For each feature of the group and each entry, one integer that packs (feature, node, code, class)."""
        shift = group.code_bits + encoded.class_bits
        cells = encoded.cells[group.features].take(self.rows, axis=1)
        keys = np.add(cells, np.left_shift(self.owners, shift, dtype=dtype), dtype=dtype, casting="unsafe")
        if len(group) > 1:
            keys += (np.arange(len(group), dtype=dtype) * len(self) << shift)[:, np.newaxis]
        return keys.ravel()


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
        whole = batch.regrouped(kept, owners[kept], self.counts[branches])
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
