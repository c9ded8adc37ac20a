"""Counting the rows of many nodes at once, by feature, node, value and class."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable, FeatureGroup
from dtviz.learn.grower.runs import run_lengths, run_starts


@dataclass(frozen=True)
class Batch:
    """Nodes of one depth. Entry i puts `rows[i]` in node `owners[i]`; a row with a gap may be in several nodes."""

    rows: Array
    weights: Array | None  # None while every row is whole
    owners: Array
    counts: Array  # nodes × classes

    @classmethod
    def of_one_node(cls, encoded: EncodedTable, rows: Array, weights: Array | None = None) -> "Batch":
        counts = np.bincount(encoded.classes[rows], weights, encoded.class_count)
        return cls(rows, weights, np.zeros(len(rows), np.intp), counts[np.newaxis].astype(float))

    def __len__(self) -> int:
        return len(self.counts)

    def select(self, nodes: Array) -> "Batch":
        """The nodes where the mask is true."""
        if nodes.all():
            return self
        kept = np.flatnonzero(nodes[self.owners])
        weights = None if self.weights is None else self.weights[kept]
        return Batch(self.rows[kept], weights, (np.cumsum(nodes) - 1)[self.owners[kept]], self.counts[nodes])


@dataclass(frozen=True)
class Histogram:
    """The weight of each (group, code, class) that occurs, in that order, without the gaps.

    A group is one feature of a block at one node of a batch. `values` holds the group above the code.
    """

    values: Array
    classes: Array
    weights: Array
    code_bits: int
    known: Array  # groups × classes
    node_weights: Array  # for each group, with the gaps

    @property
    def groups(self) -> Array:
        return self.values >> self.code_bits

    @property
    def fractional(self) -> bool:
        return self.weights.dtype.kind == "f"

    def codes(self, places: Array) -> Array:
        return self.values[places] & ((1 << self.code_bits) - 1)


def histogram(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> Histogram:
    groups = len(group) * len(batch)
    keys, weights = _sum_by_key(encoded, group, batch)
    values, classes = keys >> encoded.class_bits, keys & ((1 << encoded.class_bits) - 1)
    if encoded.has_missing[group.features].any():
        present = np.flatnonzero(values & ((1 << group.code_bits) - 1) != MISSING_CODE)
        values, classes, weights = values[present], classes[present], weights[present]
        places = (values >> group.code_bits) * encoded.class_count + classes
        known = np.bincount(places, weights, groups * encoded.class_count).reshape(groups, -1).astype(float)
    else:
        known = np.tile(batch.counts, (len(group), 1))
    return Histogram(values, classes, weights, group.code_bits, known, np.tile(batch.counts.sum(axis=1), len(group)))


def _sum_by_key(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> tuple[Array, Array]:
    shift = group.code_bits + encoded.class_bits
    possible = (len(group) * len(batch)) << shift
    weights = None if batch.weights is None else np.tile(batch.weights, len(group))
    # A counter for every possible key is fastest until most would stay empty; sorting needs no such memory.
    counting = possible <= (2 if weights is None else 8) * len(group) * len(batch.rows)
    kind: Any = np.int64 if counting or possible >= 2**31 else np.int32
    keys = encoded.cells[group.features].take(batch.rows, axis=1).astype(kind)
    keys += np.left_shift(batch.owners, shift, dtype=kind)
    if len(group) > 1:
        keys += (np.arange(len(group), dtype=kind) * len(batch) << shift)[:, np.newaxis]
    keys = keys.ravel()
    if counting:
        sums = np.bincount(keys, weights)
        occurring = np.flatnonzero(sums > 0)
        return occurring, sums[occurring]
    if weights is None:
        keys.sort()
        starts = run_starts(keys)
        return keys[starts], run_lengths(starts, len(keys))
    order = keys.argsort()
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(weights[order], starts)
