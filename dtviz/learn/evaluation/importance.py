"""Which features a tree relies on. A split that could be luck earns its feature nothing."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.criteria import ENTROPY
from dtviz.learn.significance import chi_squared_limit
from dtviz.table.model import Categorical, Column, Table
from dtviz.tree.info import info_of
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, value_of
from dtviz.tree.walk import root_of

_LEVEL = 0.05
# Neighbouring thresholds make almost the same split, so any number of them count as about this many separate tries.
_MOST_CUTS = 100
# Cutting off one or two extreme numbers removes much error, and says nothing about new rows.
_FEWEST_IN_BRANCH = 5


class SplitWorth(NamedTuple):
    """`gain` is the entropy or squared error that a split removes, times the weight of its rows."""

    feature: str
    gain: float
    beyond_luck: bool


def importances(splits: Sequence[SplitWorth]) -> dict[str, float]:
    """Each feature's share of the gain of these splits; the largest first."""
    gains: dict[str, float] = {}
    for split in splits:
        gains[split.feature] = gains.get(split.feature, 0) + split.gain
    total = sum(gains.values())
    shares = {feature: gain / total for feature, gain in gains.items() if gain > 1e-9 * total}
    return dict(sorted(shares.items(), key=lambda each: -round(each[1], 9)))


def worth_of_splits(tree: nx.DiGraph, table: Table) -> Iterator[SplitWorth]:
    """The tree's nodes must count the table's rows.

    A split is beyond luck if a chi-squared test at 5% says so, allowing for all the splits that it was the best of.
    The nodes of one depth share that 5% by their sizes, so that a large tree gets no more chances than a small one.
    """
    columns, cuts, total = table.columns, dict[str, int](), value_of(tree, root_of(tree)).size or 1
    features = max(len(columns), len(info_of(tree).features))
    for node in tree:
        tests, value = branches_of(tree, node), value_of(tree, node)
        branches = [each for child in tests if (each := value_of(tree, child)).size]
        if len(branches) < 2:
            continue
        feature, rows = feature_of(tree, node), value.effective_samples or value.samples or 0
        if feature not in cuts:
            cuts[feature] = _distinct_values(columns[feature]) - 1
        tries = features * _tries(next(iter(tests.values())), min(cuts[feature], int(rows)))
        gain, per_row, degrees = _class_gain(branches) if isinstance(value, ClassValue) else _number_gain(branches)
        level = _LEVEL * (value.size or total) / total / tries
        beyond_luck = degrees > 0 and rows * per_row > chi_squared_limit(degrees, level)
        yield SplitWorth(feature, gain, beyond_luck)


def _class_gain(branches: Sequence[NodeValue]) -> tuple[float, float, int]:
    """The gain, the test's statistic for each row, and its degrees of freedom."""
    mixes = [each.counts for each in branches if isinstance(each, ClassValue)]
    present = list(dict.fromkeys(label for mix in mixes for label, weight in mix.items() if weight))
    counts = np.array([[mix.get(label, 0) for label in present] for mix in mixes], float)
    gain = float(ENTROPY.weighted_of(counts.sum(axis=0, keepdims=True)).item() - ENTROPY.weighted_of(counts).sum())
    gain = gain if gain > 1e-9 * counts.sum() else 0.0
    return gain, 2 * log(2) * gain / counts.sum(), (len(mixes) - 1) * (len(present) - 1)


def _number_gain(branches: Sequence[NodeValue]) -> tuple[float, float, int]:
    parts = [(each.size, each.mean, each.sd or 0) for each in branches if isinstance(each, MeanValue)]
    sizes, means, spreads = np.array(parts, float).T
    gain = float(sizes @ (means - np.average(means, weights=sizes)) ** 2)
    large = sum((each.samples or 0) >= _FEWEST_IN_BRANCH for each in branches)
    return gain, gain / (gain + sizes @ spreads**2) if gain and large > 1 else 0, len(parts) - 1


def _distinct_values(column: Column) -> int:
    return len(column.values) if isinstance(column, Categorical) else len(np.unique(column.numbers))


def _tries(test: BranchTest, cuts: int) -> float:
    """How many splits of one feature a learner chooses from."""
    if test.is_threshold:
        return max(min(cuts, _MOST_CUTS), 1)
    return 1 if test.op == "=" else max(2.0 ** min(cuts, 900) - 1, 1)
