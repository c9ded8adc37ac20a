"""Counting the rows of many nodes at once, by feature, node, value and class."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable, FeatureGroup
from dtviz.learn.grower.runs import run_lengths, run_starts


@dataclass(frozen=True)
class ClassHistogram:
    """The weight of each (candidate, code, class) that occurs, sorted in that order, without the missing values.

    A candidate is one feature of a group at one node of a batch. `values` packs the candidate and the code into one
    integer, with the code in the low `code_bits`.
    """

    values: Array
    classes: Array
    weights: Array
    code_bits: int
    known: Array  # candidates × classes
    node_weights: Array  # for each candidate, with the missing values

    @property
    def candidates(self) -> Array:
        return self.values >> self.code_bits

    @property
    def fractional(self) -> bool:
        return self.weights.dtype.kind == "f"

    def codes(self, places: Array) -> Array:
        return self.values[places] & ((1 << self.code_bits) - 1)


def histogram(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> ClassHistogram:
    candidates = len(group) * len(batch)
    keys, weights = _sum_by_key(encoded, group, batch)
    values, classes = keys >> encoded.class_bits, keys & ((1 << encoded.class_bits) - 1)
    if encoded.has_missing[group.features].any():
        present = np.flatnonzero(values & ((1 << group.code_bits) - 1) != MISSING_CODE)
        values, classes, weights = values[present], classes[present], weights[present]
        places = (values >> group.code_bits) * encoded.class_count + classes
        known = np.bincount(places, weights, candidates * encoded.class_count).reshape(candidates, -1).astype(float)
    else:
        known = np.tile(batch.counts, (len(group), 1))
    return ClassHistogram(
        values, classes, weights, group.code_bits, known, np.tile(batch.counts.sum(axis=1), len(group))
    )


def _sum_by_key(encoded: EncodedTable, group: FeatureGroup, batch: Batch) -> tuple[Array, Array]:
    shift = group.code_bits + encoded.class_bits
    possible = (len(group) * len(batch)) << shift
    weights = None if batch.weights is None else np.tile(batch.weights, len(group))
    # A counter for every possible key is fastest until most would stay empty; sorting needs no such memory.
    counting = possible <= (2 if weights is None else 8) * len(group) * len(batch.rows)
    keys = batch.keys(encoded, group, np.int64 if counting or possible >= 2**31 else np.int32)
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
