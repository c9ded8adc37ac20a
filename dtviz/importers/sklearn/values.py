"""The value of each node of a scikit-learn tree, with its rows kept apart from its weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, plain_numbers
from dtviz.table.values import Label
from dtviz.tree.values import ClassValue, MeanValue

_VARIANCE_CRITERIA = ("squared_error", "friedman_mse")


def has_equal_weights(arrays: Any) -> bool:
    """`arrays` is an estimator's `tree_`. AdaBoost's first tree weights every row by 1/n, which changes nothing."""
    per_row = arrays.weighted_n_node_samples / arrays.n_node_samples
    return bool(np.allclose(per_row, per_row[0], rtol=1e-9, atol=0))


def class_values(arrays: Any, classes: Sequence[Label], weighted: bool, by_class: bool) -> list[ClassValue]:
    """`by_class` says that the weights may depend on the class alone, so that the true counts can be worked out."""
    shares, rows = arrays.value[:, 0], arrays.n_node_samples
    sizes = arrays.weighted_n_node_samples if weighted else rows
    counts = shares * sizes[:, np.newaxis]
    row_counts = _row_counts(counts, rows) if weighted and by_class else None

    def by_label(table: Array) -> list[dict[Label, float]]:
        return [dict(zip(classes, line, strict=True)) for line in plain_numbers(table)]

    unknown = [None] * len(rows)
    return [
        ClassValue(samples, weights, entropy, classes[heaviest], true_counts, weight=weight)
        for samples, weights, entropy, heaviest, true_counts, weight in zip(
            rows.tolist(),
            by_label(counts),
            ENTROPY.of(counts).tolist(),
            shares.argmax(axis=1).tolist(),
            unknown if row_counts is None else by_label(row_counts),
            plain_numbers(sizes) if weighted else unknown,
            strict=True,
        )
    ]


def _row_counts(counts: Array, rows: Array) -> Array | None:
    """At every node, the classes' weights, each divided by the weight of one row, add up to the node's rows.

    That gives an equation for each node. None unless they have one solution, and it is in whole rows.
    """
    rows_per_weight, _, rank, _ = np.linalg.lstsq(counts, rows.astype(float))
    solved = counts * rows_per_weight
    whole = np.rint(solved)
    fits = np.allclose(solved, whole, rtol=1e-9, atol=1e-6) and (whole.sum(axis=1) == rows).all() and whole.min() >= 0
    return whole if rank == counts.shape[1] and fits else None


def mean_values(arrays: Any, criterion: str, weighted: bool, holds_means: bool) -> list[MeanValue]:
    unknown = [None] * arrays.node_count
    predictions = arrays.value[:, 0, 0].tolist()
    has_spread = holds_means and criterion in _VARIANCE_CRITERIA
    return [
        MeanValue(samples, prediction if holds_means else None, sd, prediction, weight=weight)
        for samples, prediction, sd, weight in zip(
            arrays.n_node_samples.tolist(),
            predictions,
            np.sqrt(np.maximum(arrays.impurity, 0)).tolist() if has_spread else unknown,
            plain_numbers(arrays.weighted_n_node_samples) if weighted else unknown,
            strict=True,
        )
    ]
