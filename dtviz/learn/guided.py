"""The default CART tree. Its questions may be chosen on a booster's scores, or on a target with its tails capped.

A booster's scores are smoother than the outcomes, so a tree grown on them chases less noise. The stand-ins are then
thrown away, and every figure of the tree comes from the true rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array, measure
from dtviz.learn.grower.encoding import Batch, EncodedTable
from dtviz.learn.grower.grow import GrownTree, Growth, grow, grow_each, grow_on_samples
from dtviz.learn.grower.nodes import GrownNode, Stopping, make_leaves, splits_of
from dtviz.learn.grower.scores import CART_TOLERANCE, Chooser
from dtviz.learn.grower.two_way import TwoWaySplitter, rows_by_node
from dtviz.learn.pruning.cost_complexity import (
    CostComplexityPruner,
    ErrorsBySize,
    RankedTree,
    chosen_subtree,
    error_removed,
    held_out_errors,
    pruning_sequence,
    ranked,
)
from dtviz.learn.pruning.decisions import Pruned
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.skew import capped_target
from dtviz.table.model import Column, Numeric, Table
from dtviz.tree.info import TreeInfo

# A smaller table gives a booster too little to learn from. On a larger one, plain CART does as well.
_FEWEST_GUIDED_ROWS, _MOST_GUIDED_ROWS = 100, 10_000
_MOST_ROWS_FOR_FIVE_FOLDS = 4_000
_MOST_CLASSES, _MOST_ROWS_OF_MANY_CLASSES = 8, 2_500
_GUIDED_DEPTH = 6
_MOST_IN_BREAKDOWN = 8
# The least of plain CART's errors owes more to luck, so it must be this much lower to win.
_PLAIN_MARGIN = 0.03
# Two kinds of tree have more chances than one to beat the root by luck.
_MORE_LUCK = 1.5

# The booster's rounds, depth and rate. A class says less than a number does, and shallower trees overfit it less.
_FOR_NUMBERS, _FOR_CLASSES = (8, 3, 0.35), (12, 2, 0.4)
_L2_PENALTY = 5
# With the missing values, a number then has 64 codes.
_BINS = 63
# A row weighs 1 for a number, and p(1 − p) for a class.
_LIGHTEST_NUMBER_LEAF, _LIGHTEST_CLASS_LEAF = 10, 4


def default_cart(
    encoded: EncodedTable, growth: Growth, pruner: CostComplexityPruner, info: TreeInfo
) -> tuple[GrownTree, Pruned]:
    """The largest tree that competed, and the subtree of it that did best on held-out rows."""
    capped = capped_target(encoded.table)
    judged = encoded if capped is None else encoded.with_targets(capped)
    guided = errors = None
    if pruner.alpha is None and _can_be_guided(encoded.table):
        guided, errors = _guided_or_plain(judged, growth, pruner)
    root, links = guided or ranked(grow(judged, growth), pruner.max_leaves)
    grown = GrownTree(root, judged, growth, replace(info, guided=guided is not None, skewed=capped is not None))
    steps, errors = pruner.choose(grown, pruning_sequence(grown, links), errors)
    if _is_breakdown(encoded) and not steps[-1].chosen:
        steps = [replace(step, chosen=step is steps[0]) for step in steps]
    if capped is not None:
        grown = replace(grown, encoded=encoded)
        _count_true_rows(root, encoded, Batch.root(encoded))
    return grown, chosen_subtree(grown, steps, errors)


def _is_breakdown(encoded: EncodedTable) -> bool:
    """Whether there is just one column, of a few categories. If it matters at all, a reader wants each one's figure."""
    return len(encoded.columns) == 1 and not encoded.numeric[0] and encoded.widths[0] <= _MOST_IN_BREAKDOWN


def _can_be_guided(table: Table) -> bool:
    classes = 2 if table.is_regression else len(table.classes.values)
    if classes > 2:  # each has a booster of its own, and a leaf's rows could not be told from their weights
        fits = classes <= _MOST_CLASSES and table.samples <= _MOST_ROWS_OF_MANY_CLASSES and table.weights is None
    else:
        fits = classes == 2 and table.samples <= _MOST_GUIDED_ROWS
    return fits and table.samples >= _FEWEST_GUIDED_ROWS and len(table.features) > 1


def _guided_or_plain(
    encoded: EncodedTable, growth: Growth, pruner: CostComplexityPruner
) -> tuple[RankedTree | None, ErrorsBySize]:
    """Tries both on the same folds. Returns the guided tree, or None if plain CART wins, and the winner's errors."""
    table, most = encoded.table, int(pruner.max_leaves)
    folds = stratified_folds(table, 5 if table.samples <= _MOST_ROWS_FOR_FIVE_FOLDS else 3, pruner.seed)
    trainings, tests = zip(*folds, strict=True)
    samples = [Batch.root(encoded, training) for training in trainings]
    scores = _boosted_scores(table, _outcomes(encoded), samples)
    # The whole table's guide is the mean of the folds' own, which is smoother still and costs nothing.
    *trees, whole = _guided_trees(
        encoded, growth, most, [*samples, Batch.root(encoded)], [*scores, scores.mean(axis=0)]
    )

    guided = held_out_errors(encoded, trees, tests, most)
    plain_trees = (ranked(root, most) for root in grow_on_samples(encoded, growth, trainings))
    plain = held_out_errors(encoded, plain_trees, tests, most)
    ratio = plain.means.min() / (guided.means.min() or 1)
    plain_wins = ratio < 1 - _PLAIN_MARGIN or np.isclose(ratio, 1, rtol=1e-9) or not whole.links
    tree, errors = (None, plain) if plain_wins else (whole, guided)
    return tree, errors._replace(luck=errors.luck * _MORE_LUCK)


def _outcomes(encoded: EncodedTable) -> Array:
    """What the boosters predict: the number, the second of two classes, or each of more."""
    if encoded.targets is not None:
        return encoded.targets[np.newaxis]
    return np.eye(encoded.class_count)[int(encoded.class_count == 2) :, encoded.classes]


def _on_scores(encoded: EncodedTable, sample: Batch, scores: Array) -> Batch:
    """The sample with one line of scores as its targets, or with each row shared among the classes by their chances."""
    if len(scores) == 1:
        return replace(Batch.of_one_node(encoded, sample.rows, sample.weights), targets=scores[0, sample.rows])
    chances = 1 / (1 + np.exp(-scores[:, sample.rows]))
    shares = chances / chances.sum(axis=0) * (1 if sample.weights is None else sample.weights)
    rows = np.arange(scores.size).reshape(scores.shape)[:, sample.rows]
    return Batch.of_one_node(encoded, rows.ravel(), shares.ravel())


def _guided_trees(
    encoded: EncodedTable, growth: Growth, most: int, samples: Sequence[Batch], all_scores: Sequence[Array]
) -> list[RankedTree]:
    """A tree for each sample, grown and ranked on its scores, with its nodes counting the true rows."""
    scored = encoded.once_in_each_class() if encoded.class_count > 2 else encoded.with_targets(all_scores[0][0])
    growth = growth.to_depth(max(_GUIDED_DEPTH, most // 3))
    roots = map(partial(_on_scores, scored), samples, all_scores)
    trees = []
    for root, sample in zip(grow_each(scored, growth, roots), samples, strict=True):
        links = ranked(root, most).links
        _count_true_rows(root, encoded, sample)
        _cut_idle_splits(root)
        links = [link._replace(nodes=[node for node in link.nodes if node.split]) for link in links]
        trees.append(RankedTree(root, [link for link in links if link.nodes]))
    return trees


def _cut_idle_splits(root: GrownNode) -> None:
    """From the bottom up, joins two leaves whose true figures are within a standard error of each other."""
    for node, split in reversed(list(splits_of(root))):
        has_only_leaves = not any(child.split for child in split.children.values())
        if has_only_leaves and error_removed(node) < node.squared_error / node.weight:
            node.split, node.reason = None, "pruned"


def _count_true_rows(root: GrownNode, encoded: EncodedTable, sample: Batch) -> None:
    """Gives each node the figures of its own rows in the sample. A node whose rows all agree loses its split."""
    nodes, places = zip(*rows_by_node(root, encoded, sample.rows), strict=True)
    weights = [None if sample.weights is None else sample.weights[own] for own in places]
    batch = Batch.joined(
        [Batch.of_one_node(encoded, sample.rows[own], w) for own, w in zip(places, weights, strict=True)]
    )
    moments = batch.moments(batch.owners, batch.counts)
    for node, true in zip(nodes, make_leaves(batch.counts, 0, Stopping(), moments)[0], strict=True):
        node.counts, node.weight = true.counts, true.weight
        node.entropy, node.prediction = true.entropy, true.prediction
        node.mean, node.squared_error = true.mean, true.squared_error
        if "pure" in (node.reason, true.reason):
            node.reason = true.reason
        if node.reason == "pure":
            node.split = None
    for node in nodes:
        if split := node.split:
            children = split.children.values()
            if moments is None:
                known = np.array([child.counts for child in children], float)
                measures = measure(known, np.zeros(1, np.intp), known.sum(axis=0, keepdims=True))
                split.gain, split.score = measures.gain.item(), measures.gini_index.item()
            else:
                split.gain = sum(child.weight * (child.mean - node.mean) ** 2 for child in children) / node.weight


def _boosted_scores(table: Table, outcomes: Array, samples: Sequence[Batch]) -> Array:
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
