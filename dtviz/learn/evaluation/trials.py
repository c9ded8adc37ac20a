"""Trying a tree on rows: those of a given table, or unseen ones by cross-validation."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.evaluation.scores import ClassEvaluation, Method, NumberEvaluation
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.training import Learner
from dtviz.table.model import Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.info import classes_of
from dtviz.tree.predict import Prediction, predict_rows, recoded

_FOLDS, _FEWER_FOLDS = 10, 5
_MANY_ROWS = 50_000
# A large table is tested on enough parts to hold this many rows outside its commonest class, but on few enough that a
# report costs only a few times what its tree does.
_ENOUGH_CASES, _MOST_PARTS = 500, 3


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
    probabilities = np.concatenate([_probabilities(each, len(labels)) for each in predictions])
    return ClassEvaluation(method, actual, predicted, labels.index(guess), counts, weights, labels, probabilities)


def _parts_needed(table: Table) -> int:
    commonest = 0 if table.is_regression else np.bincount(table.classes.codes, table.counts).max()
    return min(ceil(_ENOUGH_CASES * _FEWER_FOLDS / max(table.samples - commonest, 1)), _MOST_PARTS)


def _or_ones(values: Array | None, table: Table) -> Array:
    return np.ones(len(table), int) if values is None else values


def _probabilities(prediction: Prediction, classes: int) -> Array:
    return np.pad(prediction.probabilities, ((0, 0), (0, classes - len(prediction.labels))))
