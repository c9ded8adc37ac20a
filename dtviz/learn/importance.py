"""Which columns matter: those that a tree relies on, one that gives the answer away, and the best on its own.

In a tree that was not sized on held-out rows, lucky splits earn nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.algorithms import with_rare_pooled
from dtviz.learn.criteria import ENTROPY
from dtviz.learn.evaluation import NumberEvaluation, TreeTrial, evaluate, ranking_of
from dtviz.learn.grower.encoding import Batch, EncodedTable
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out, stratified_folds
from dtviz.learn.significance import LEVEL, chi_squared_limit, g_statistic, ways_to_split
from dtviz.learn.skew import capped_target
from dtviz.learn.training import Learner, Training, learner_for
from dtviz.table.model import SMALL_TABLE_ROWS, Categorical, Column, Table
from dtviz.tree.algorithms import CART
from dtviz.tree.info import info_of
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, value_of
from dtviz.tree.walk import Node, path_to, root_of

# Cutting off one or two extreme numbers removes much error, and says nothing about new rows.
_FEWEST_IN_BRANCH = 5

_GIVEAWAY_AUC, _GIVEAWAY_R2 = 0.975, 0.95
# A column that gives the answer is among the first that a tree relies on, and shows it on few rows.
_SUSPECTS, _ENOUGH_ROWS, _FOLDS = 3, 10_000, 3
# Each side of a single difference has this share of the rows, and at least this many.
_SIDE_SHARE, _FEWEST_ON_A_SIDE = 0.05, 5
_DIFFERENCES = 3


class SplitWorth(NamedTuple):
    """What a split is worth. `gain` is the entropy or squared error that it removes, times the weight of its rows."""

    node: Node
    feature: str
    gain: float
    beyond_luck: bool


def counts_every_split(tree: nx.DiGraph, table: Table) -> bool:
    """Whether `importances` does: where cross-validation kept the splits, or the rows are too few to test them."""
    rows = value_of(tree, root_of(tree)).samples or table.samples
    return rows <= SMALL_TABLE_ROWS or any("cv_error" in step for step in info_of(tree).pruning)


def importances(tree: nx.DiGraph, table: Table) -> dict[str, float]:
    """Each feature's share of the gain, by the figures on the tree's own nodes; the largest first.

    Unless every split counts, those do that are beyond luck, with all that lead to them, and the root.
    """
    splits = list(worth_of_splits(tree, table))
    if not counts_every_split(tree, table):
        counted = {node for split in splits if split.beyond_luck for node in path_to(tree, split.node)}
        splits = [split for split in splits if split.node in counted or split.node == root_of(tree)]
    gains: dict[str, float] = {}
    for split in splits:
        gains[split.feature] = gains.get(split.feature, 0) + split.gain
    total = sum(gains.values())
    shares = {feature: gain / total for feature, gain in gains.items() if gain > 1e-9 * total}
    return dict(sorted(shares.items(), key=lambda each: -round(each[1], 9)))


def worth_of_splits(tree: nx.DiGraph, table: Table) -> Iterator[SplitWorth]:
    """Judges each split by the figures on its nodes. The table says how many values each feature has.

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
        test, values = next(iter(tests.values())), min(cuts[feature], int(rows)) + 1
        tries = features * (1 if test.op == "=" else ways_to_split(values, test.is_threshold))
        gain, per_row, degrees = _class_gain(branches) if isinstance(value, ClassValue) else _number_gain(branches)
        level = LEVEL * (value.size or total) / total / tries
        beyond_luck = degrees > 0 and rows * per_row > chi_squared_limit(degrees, level)
        yield SplitWorth(node, feature, gain, beyond_luck)


def _class_gain(branches: Sequence[NodeValue]) -> tuple[float, float, int]:
    """The gain, the test's statistic for each row, and its degrees of freedom."""
    mixes = [each.counts for each in branches if isinstance(each, ClassValue)]
    present = list(dict.fromkeys(label for mix in mixes for label, weight in mix.items() if weight))
    counts = np.array([[mix.get(label, 0) for label in present] for mix in mixes], float)
    gain = float(ENTROPY.weighted_of(counts.sum(axis=0, keepdims=True)).item() - ENTROPY.weighted_of(counts).sum())
    gain = gain if gain > 1e-9 * counts.sum() else 0.0
    return gain, g_statistic(1, gain / counts.sum()), (len(mixes) - 1) * (len(present) - 1)


def _number_gain(branches: Sequence[NodeValue]) -> tuple[float, float, int]:
    parts = [(each.size, each.mean, each.sd or 0) for each in branches if isinstance(each, MeanValue)]
    sizes, means, spreads = np.array(parts, float).T
    gain = float(sizes @ (means - np.average(means, weights=sizes)) ** 2)
    large = sum((each.samples or 0) >= _FEWEST_IN_BRANCH for each in branches)
    explained = gain / (gain + sizes @ spreads**2) if gain and large > 1 else 0
    medians = [each.median for each in branches if isinstance(each, MeanValue) and each.median is not None]
    if len(medians) == len(parts):  # a skewed target's means would credit wherever its huge values happen to fall
        gain = float(sizes @ (np.array(medians) - np.average(medians, weights=sizes)) ** 2)
    return gain, explained, len(parts) - 1


def _distinct_values(column: Column) -> int:
    return len(column.values) if isinstance(column, Categorical) else len(np.unique(column.numbers))


class Giveaway(NamedTuple):
    """A column that gives the answer, with its own AUC or R² on unseen rows, and the tree learnt `without` it."""

    feature: str
    score: float
    without: Training


def giveaway(training: Training) -> Giveaway | None:
    """The column that gives the answer almost alone, as one that is filled in afterwards would."""
    table, options = training.table, training.learner.options
    if table.samples <= SMALL_TABLE_ROWS or len(table.features) < 2:
        return None
    some = table if len(table) <= _ENOUGH_ROWS else hold_out(table, _ENOUGH_ROWS / len(table))[1].of(table)
    scores = {name: _score_alone(some, name) for name in list(importances(training.tree, table))[:_SUSPECTS]}
    name = max(scores, key=scores.__getitem__, default=None)
    if name is None or not scores[name] > (_GIVEAWAY_R2 if table.is_regression else _GIVEAWAY_AUC):
        return None
    others = replace(table, features=tuple(column for column in table.features if column.name != name))
    options = replace(options, prefer=tuple(each for each in options.prefer if each != name))
    learner, _, _ = learner_for(others, options)
    return Giveaway(name, scores[name], replace(learner, validation=training.learner.validation).train(others))


def strongest_differences(table: Table) -> list[nx.DiGraph]:
    """Trees of one question, each on another column, with the least likely to be luck first."""
    table = with_rare_pooled(table)
    options = LearnOptions(max_depth=1, min_leaf=max(_FEWEST_ON_A_SIDE, int(_SIDE_SHARE * table.samples)), prune=False)
    learner, encoded = Learner.of(CART, options, table), EncodedTable(table)
    if (capped := capped_target(table)) is not None:
        encoded = encoded.with_targets(capped)
    scores, degrees = learner.algorithm.growth.splitter.score(encoded, Batch.root(encoded)), encoded.class_count - 1

    def beyond_chance(feature: int) -> float:
        """The split's chi-squared, less what the best of so many splits reaches by chance."""
        numeric = bool(encoded.numeric[feature])
        values = len(encoded.distinct_numbers(feature)) if numeric else int(encoded.widths[feature])
        chance = chi_squared_limit(degrees or 1, LEVEL / ways_to_split(values, numeric))
        return scores.decrease[feature].item() * table.group_count * (degrees or 1) - chance

    best = sorted(np.flatnonzero(scores.separates).tolist(), key=beyond_chance, reverse=True)[:_DIFFERENCES]
    trees = (learner.train(replace(table, features=(encoded.columns[feature],))).tree for feature in best)
    return [tree for tree in trees if len(tree) > 1]


def _score_alone(table: Table, name: str) -> float:
    """With more than two classes, the AUC is the mean of each against the rest."""
    table = replace(table, features=(table.columns[name],))
    learner = Learner.of(CART, LearnOptions(CART.name, prune=False), table)
    folds = stratified_folds(table, _FOLDS)
    trials = [TreeTrial(learner.train(training.of(table)).tree, test.of(table)) for training, test in folds]
    unseen = evaluate(trials, "folds", 0 if table.is_regression else table.classes.values[0])
    if isinstance(unseen, NumberEvaluation):
        return unseen.errors.r2
    areas = [ranking.auc for label in unseen.labels if (ranking := ranking_of(unseen, label))]
    return float(np.mean(areas)) if areas else 0.0
