"""The rows of the nodes that are grown together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array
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

    @classmethod
    def of_one_node(cls, encoded: EncodedTable, rows: Array, weights: Array | None = None) -> "Batch":
        counts = np.bincount(encoded.classes[rows], weights, encoded.class_count)
        return cls(rows, weights, np.zeros(len(rows), np.intp), counts[np.newaxis].astype(float))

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
        return cls(
            np.concatenate([root.rows for root in roots]),
            np.concatenate(weights) if weights else None,
            np.repeat(np.arange(len(roots)), [len(root.rows) for root in roots]),
            np.concatenate([root.counts for root in roots]),
        )

    def __len__(self) -> int:
        return len(self.counts)

    def select(self, nodes: Array) -> "Batch":
        """The nodes where the mask is true."""
        if nodes.all():
            return self
        kept = np.flatnonzero(nodes[self.owners])
        weights = None if self.weights is None else self.weights[kept]
        return Batch(self.rows[kept], weights, (np.cumsum(nodes) - 1)[self.owners[kept]], self.counts[nodes])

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
