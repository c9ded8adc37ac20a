"""Trying a tree on rows, whole or at each size: those of a given table, or unseen ones by cross-validation."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.evaluation.scores import ClassEvaluation, Method, NumberEvaluation
from dtviz.learn.pruning.cost_complexity import errors_by_size, pruning_sequence
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.training import Learner, Training
from dtviz.table.model import Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.predict import Answers, likeliest, predict_rows, recoded
from dtviz.tree.route import Router
from dtviz.tree.walk import Node, leaves_of, root_of

_FOLDS, _FEWER_FOLDS = 10, 5
_MANY_ROWS = 50_000
# A large table is tested on enough parts to hold this many rows outside its commonest class, but on few enough that a
# report costs only a few times what its tree does.
_ENOUGH_CASES, _MOST_PARTS = 500, 3
_DEEPEST = 15
_MOST_SIZES = 24


class TreeTrial(NamedTuple):
    """A tree, and rows to try it on."""

    tree: nx.DiGraph
    table: Table


def cross_validation_trials(table: Table, learner: Learner) -> list[TreeTrial]:
    """Each tree is made by the learner's whole recipe, the choice of its size included. A large table needs few."""
    costly = learner.algorithm.cross_validates or table.samples > _MANY_ROWS
    count = min(table.samples, _FEWER_FOLDS if costly else _FOLDS)
    folds = stratified_folds(table, count, learner.options.seed)
    if table.samples > _MANY_ROWS:
        folds = folds[: _parts_needed(table)]
    trials = []
    for done, (training, test) in enumerate(folds):
        with progress.stage("Testing on unseen rows", done / len(folds)):
            trials.append(TreeTrial(learner.train(training.of(table)).tree, test.of(table)))
    return trials


def evaluate(trials: Sequence[TreeTrial], method: Method, guess: Label) -> ClassEvaluation | NumberEvaluation:
    """All the trials' rows together, in the trials' order. `guess` is the baseline's answer."""
    tables = [trial.table for trial in trials]
    predictions = [predict_rows(tree, table.columns, len(table)) for tree, table in trials]
    counts = np.concatenate([_or_ones(table.counts, table) for table in tables])
    weights = np.concatenate([_or_ones(table.weights, table) for table in tables])
    weights = weights / weights.max()
    if numbers := [table.target.numbers for table in tables if isinstance(table.target, Numeric)]:
        predicted = np.concatenate([each.values for each in predictions])
        return NumberEvaluation(method, np.concatenate(numbers), predicted, float(guess), counts, weights)
    # The trees of all folds have the same classes. A test table may bring new ones.
    labels = tuple(dict.fromkeys([*classes_of(trials[0].tree), *tables[0].classes.values]))
    actual = np.concatenate([recoded(table.classes, labels) for table in tables])
    predicted = np.concatenate([each.codes for each in predictions])
    probabilities = np.concatenate([each.probabilities for each in predictions])
    probabilities = np.pad(probabilities, ((0, 0), (0, len(labels) - probabilities.shape[1])))
    return ClassEvaluation(method, actual, predicted, labels.index(guess), counts, weights, labels, probabilities)


def _parts_needed(table: Table) -> int:
    commonest = 0 if table.is_regression else np.bincount(table.classes.codes, table.counts).max()
    return min(ceil(_ENOUGH_CASES * _FEWER_FOLDS / max(table.samples - commonest, 1)), _MOST_PARTS)


def _or_ones(values: Array | None, table: Table) -> Array:
    return np.ones(len(table), int) if values is None else values


class SizeError(NamedTuple):
    """`size` is a number of leaves or a depth. `training` is None where the training rows are not at hand."""

    size: int
    unseen: float
    training: float | None


def errors_that_chose_the_size(tree: nx.DiGraph) -> list[SizeError]:
    """The mean squared errors that CART's cross-validation compared, by rising leaves. Empty for any other tree."""
    steps = [step for step in reversed(info_of(tree).pruning) if "cv_error" in step]
    return [SizeError(step["leaves"], step["cv_error"], step["error"]) for step in steps]


def errors_by_leaves(training: Training) -> list[SizeError]:
    """The same for a CART tree whose size was set by hand, from one leaf to twice as many as it has."""
    leaves = len(leaves_of(training.tree))
    steps = [step for step in reversed(pruning_sequence(training.grown)) if step.leaves <= max(2 * leaves, 16)]
    if len(steps) > _MOST_SIZES:
        spaced = set((np.geomspace(1, len(steps), _MOST_SIZES).round() - 1).tolist())
        steps = [step for index, step in enumerate(steps) if index in spaced or step.leaves == leaves]
    if len(steps) < 2:
        return []
    falling = [step.leaves for step in reversed(steps)]
    unseen = errors_by_size(training.grown, falling, training.learner.options.seed).means[::-1].tolist()
    return [SizeError(step.leaves, error, step.error) for step, error in zip(steps, unseen, strict=True)]


def errors_by_depth(unseen: Sequence[TreeTrial], training: TreeTrial | None, depth: int) -> list[SizeError]:
    """The share of wrong classes, or the mean squared error, with the trees cut off at each depth up to `depth`."""
    depths = min(depth, _DEEPEST) + 1
    on_training = [None] * depths if training is None else _mean_losses([training], depths)
    return list(map(SizeError, range(depths), _mean_losses(unseen, depths), on_training))


def _mean_losses(trials: Sequence[TreeTrial], depths: int) -> list[float]:
    totals, weight = np.zeros(depths), 0.0
    for trial in trials:
        sizes = np.ones(len(trial.table)) if trial.table.sizes is None else trial.table.sizes
        totals += [sizes @ losses for losses in _losses_by_depth(trial, depths)]
        weight += sizes.sum()
    return (totals / weight).tolist()


def _losses_by_depth(trial: TreeTrial, depths: int) -> Iterator[Array]:
    tree, table = trial
    answers, router = Answers(tree), Router(tree, table.columns, len(table))
    settled = np.zeros((len(table), answers.width))
    level: list[tuple[Node, tuple[Array, Array]]] = [(root_of(tree), (np.arange(len(table)), np.ones(len(table))))]
    for _ in range(depths):
        outputs, above, level = settled.copy(), level, []
        for node, (rows, shares) in above:
            answer, fork = answers.at(node)[1], router.fork(node, rows, shares)
            outputs[rows] += shares[:, np.newaxis] * answer
            settled[fork.stopped[0]] += fork.stopped[1][:, np.newaxis] * answer
            level += fork.children.items()
        if isinstance(table.target, Numeric):
            yield (outputs[:, 0] - table.target.numbers) ** 2
        else:
            yield likeliest(outputs) != recoded(table.target, answers.labels)
