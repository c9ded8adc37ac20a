"""Whether what a tree of classes has found could be chance. Both tests are likelihood-ratio (G) tests at 5%."""

from math import log, sqrt
from statistics import NormalDist

import numpy as np

from dtviz.learn.criteria import ENTROPY
from dtviz.learn.grower.graph import GrownTree
from dtviz.learn.grower.nodes import splits_of

_LEVEL = 0.05


def first_split_is_significant(grown: GrownTree) -> bool:
    """Allows for the number of two-way splits that it was the best of (Bonferroni's correction)."""
    encoded, split = grown.encoded, grown.root.split
    if split is None or encoded.targets is not None:
        return False
    feature = split.feature
    cuts, groupings = len(encoded.distinct_numbers(feature)), 2 ** min(int(encoded.widths[feature]) - 1, 900)
    tried = len(encoded.columns) * (cuts if encoded.numeric[feature] else groupings)
    return _is_significant(grown, split.gain, 1, _LEVEL / tried)


def leaves_differ(grown: GrownTree) -> bool:
    """For a tree whose leaves are all the combinations that occur, as ID3's are."""
    leaves = [child for _, split in splits_of(grown.root) for child in split.children.values() if not child.split]
    after = ENTROPY.weighted_of(np.array([leaf.counts for leaf in leaves], float)).sum() / grown.root.weight
    return _is_significant(grown, grown.root.entropy - after, len(leaves) - 1, _LEVEL)


def _is_significant(grown: GrownTree, gain: float, extra_leaves: int, level: float) -> bool:
    table, weights = grown.encoded.table, grown.encoded.weights
    rows = table.samples if weights is None else table.samples / np.average(weights**2, weights=table.counts)
    degrees = extra_leaves * (int(np.count_nonzero(grown.root.counts)) - 1)
    return bool(2 * log(2) * rows * gain > chi_squared_limit(degrees, level))


def chi_squared_limit(degrees: float, level: float) -> float:
    """What chance exceeds with probability `level`, by Wilson and Hilferty's approximation."""
    variance = 2 / (9 * degrees)
    return degrees * (1 - variance - NormalDist().inv_cdf(level) * sqrt(variance)) ** 3
