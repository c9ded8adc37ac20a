"""A small gradient booster. Its scores are smoother than the outcomes, so a tree grown on them chases less noise."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import Growth, grow_each
from dtviz.learn.grower.nodes import Stopping
from dtviz.learn.grower.scores import Chooser
from dtviz.learn.grower.squared_error import CART_TOLERANCE
from dtviz.learn.grower.two_way import TwoWaySplitter, rows_by_node
from dtviz.table.model import Column, Numeric, Table

# Rounds, depth and rate. A class says less about its row than a number does, and shallower trees overfit it less.
_FOR_NUMBERS, _FOR_CLASSES = (8, 3, 0.35), (12, 2, 0.4)
_L2_PENALTY = 5
# With the missing values, a number then has 64 codes.
_BINS = 63
# A row weighs 1 for a number, and p(1 − p) for a class.
_LIGHTEST_NUMBER_LEAF, _LIGHTEST_CLASS_LEAF = 10, 4


def boosted_scores(table: Table, outcomes: Array, samples: Sequence[Batch]) -> Array:
    """Fits a booster by Newton's method to each line of `outcomes` in each sample. Returns samples × lines × all rows.

    A line holds each row's number, or else 1 for one class and 0 for the rest. Its scores are then log-odds.
    """
    sample_of, outcomes_of = zip(*product(samples, outcomes), strict=True)
    rounds, depth, rate = _FOR_NUMBERS if table.is_regression else _FOR_CLASSES
    every_row = np.arange(len(table))
    # With counts, the grower takes an entry's weight for its rows, so a leaf's least size is a weight.
    binned = Table(Numeric("", outcomes[0]), tuple(map(_binned, table.features)), counts=np.ones(len(table), np.int64))
    encoded, lightest = EncodedTable(binned), _LIGHTEST_NUMBER_LEAF if table.is_regression else _LIGHTEST_CLASS_LEAF
    growth = Growth(TwoWaySplitter(lightest), Chooser("squared-error", CART_TOLERANCE), Stopping(depth), False)

    def residuals(sample: Batch, outcome: Array, scores: Array) -> Batch:
        own = scores[sample.rows]
        expected = own if table.is_regression else 1 / (1 + np.exp(-own))
        curvature = np.ones(len(own)) if table.is_regression else expected * (1 - expected)
        weights = curvature if sample.weights is None else curvature * sample.weights
        targets = (outcome[sample.rows] - expected) / curvature
        return replace(Batch.of_one_node(encoded, sample.rows, weights), targets=targets)

    means = np.ravel([np.average(outcomes[:, sample.rows], axis=1, weights=sample.weights) for sample in samples])
    if not table.is_regression:
        means = np.clip(means, 1e-4, 1 - 1e-4)
        means = np.log(means / (1 - means))
    all_scores = np.repeat(means[:, np.newaxis], len(table), axis=1)
    for done in range(rounds):
        with progress.stage("Looking for patterns", done / rounds):
            trees = grow_each(encoded, growth, list(map(residuals, sample_of, outcomes_of, all_scores)))
            for root, scores in zip(trees, all_scores, strict=True):
                for node, rows in rows_by_node(root, encoded, every_row):
                    if not node.split:
                        scores[rows] += rate * node.mean * node.weight / (node.weight + _L2_PENALTY)
    return all_scores.reshape(len(samples), *outcomes.shape)


def _binned(column: Column) -> Column:
    """A number of many values is raised to the next of its quantiles."""
    if not isinstance(column, Numeric):
        return column
    known = np.sort(column.numbers[~column.missing])
    if np.count_nonzero(np.diff(known)) < _BINS:
        return column
    tops = known[np.arange(1, _BINS + 1) * len(known) // _BINS - 1]
    return replace(column, numbers=np.append(tops, np.nan)[tops.searchsorted(column.numbers)])
