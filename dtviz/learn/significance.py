"""Whether what a tree of classes has found could be chance. It is a likelihood-ratio (G) test at 5%."""

from math import log, sqrt
from statistics import NormalDist

import numpy as np

from dtviz.learn.grower.graph import GrownTree

LEVEL = 0.05
# Neighbouring thresholds make almost the same split, so any number of them count as about this many separate tries.
_MOST_CUTS = 100


def first_split_is_significant(grown: GrownTree) -> bool:
    """Allows for the number of two-way splits that it was the best of (Bonferroni's correction)."""
    encoded, split = grown.encoded, grown.root.split
    if split is None or encoded.targets is not None:
        return False
    feature = split.feature
    cuts, groupings = len(encoded.distinct_numbers(feature)), 2 ** min(int(encoded.widths[feature]) - 1, 900)
    tried = len(encoded.columns) * (cuts if encoded.numeric[feature] else groupings)
    table, weights = encoded.table, encoded.weights
    rows = table.samples if weights is None else table.samples / np.average(weights**2, weights=table.counts)
    degrees = int(np.count_nonzero(grown.root.counts)) - 1
    return bool(2 * log(2) * min(rows, table.group_count) * split.gain > chi_squared_limit(degrees, LEVEL / tried))


def ways_to_split(values: int, numeric: bool) -> float:
    """How many two-way splits of one feature a learner chooses from."""
    return max(min(values - 1, _MOST_CUTS) if numeric else 2.0 ** min(values - 1, 900) - 1, 1)


def chi_squared_limit(degrees: float, level: float) -> float:
    """What chance exceeds with probability `level`, by Wilson and Hilferty's approximation."""
    variance = 2 / (9 * degrees)
    return degrees * (1 - variance - NormalDist().inv_cdf(level) * sqrt(variance)) ** 3
