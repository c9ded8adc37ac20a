"""Whether a split could be chance, by a likelihood-ratio (G) test at 5%, and how many rows its evidence is worth."""

from math import log, sqrt
from statistics import NormalDist

import numpy as np

from dtviz.learn.criteria import TINY, Array
from dtviz.table.model import Numeric, Table

LEVEL = 0.05
# Neighbouring thresholds make almost the same split, so any number of them count as about this many separate tries.
_MOST_CUTS = 100


def ways_to_split(values: int, numeric: bool) -> float:
    """How many two-way splits of one feature a learner chooses from."""
    return max(min(values - 1, _MOST_CUTS) if numeric else 2.0 ** min(values - 1, 900) - 1, 1)


def g_statistic(rows: float, gain: float) -> float:
    """The test's statistic for a split of classes that gains so many bits a row."""
    return 2 * log(2) * rows * gain


def chi_squared_limit(degrees: float, level: float) -> float:
    """What chance exceeds with probability `level`, by Wilson and Hilferty's approximation."""
    variance = 2 / (9 * degrees)
    return degrees * (1 - variance - NormalDist().inv_cdf(level) * sqrt(variance)) ** 3


def kish_size(total: float, sizes: Array, weights: Array | None) -> float:
    """What some rows are worth in rows of equal weight. `sizes` are weights times counts, and sum to `total`."""
    return float(total**2 / (total if weights is None else sizes @ weights))


def independent_rows(table: Table, rows: Array, sizes: Array) -> float:
    """What some rows count for in a test: fewer if their weights are uneven, and no more than their groups."""
    count = sizes.sum() if table.weights is None else kish_size(sizes.sum(), sizes, table.weights[rows])
    return count if table.groups is None else min(count, len(np.unique(table.groups[rows])))


def groups_and_effective_rows(table: Table, rows: Array, sizes: Array) -> tuple[int, float]:
    """How many groups some rows are from, and the sample size for their mean or the share of their commonest class."""
    assert table.groups is not None
    if isinstance(table.target, Numeric):
        values = table.target.numbers[rows]
    else:
        codes = table.target.codes[rows]
        values = (codes == np.bincount(codes, sizes).argmax()).astype(float)
    weights = None if table.weights is None else table.weights[rows]
    return len(np.unique(table.groups[rows])), effective_rows(values, sizes, weights, table.groups[rows])


def effective_rows(values: Array, sizes: Array, weights: Array | None, groups: Array | None) -> float:
    """How many independent rows would give as sure a mean of the values: between the groups and the rows in number."""
    most = kish_size(total := sizes.sum(), sizes, weights)
    if groups is None:
        return most
    groups, deviations = np.unique(groups, return_inverse=True)[1], values - sizes @ values / total
    by_group, sums = np.bincount(groups, sizes), np.bincount(groups, sizes * deviations)
    fewest, count = kish_size(total, by_group, by_group), len(by_group)
    if count < 2 or not np.ptp(values):
        return fewest
    # The rows' variance, over that of their mean as the groups show it.
    rows = (sizes @ deviations**2) * total / max(sums @ sums * count / (count - 1), TINY * total)
    return float(np.clip(rows, fewest, most))
