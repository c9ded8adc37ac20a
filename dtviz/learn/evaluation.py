"""How well a tree does on rows that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.training import Learner
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.predict import Answers, likeliest, predict_table
from dtviz.tree.route import Router
from dtviz.tree.splits import split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node

DEEPEST_PLOTTED = 15
_FOLDS, _FOLDS_OF_MANY_ROWS, _MANY_ROWS = 10, 5, 100_000
_Z_95 = 1.96
# One-sided, at 1%: a report should seldom praise a tree that has learnt nothing.
_Z_BETTER = 2.33


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`actual` and `predicted` index `labels`, for each unseen row. `folds` is None for a test table."""

    labels: tuple[Label, ...]
    actual: Array
    predicted: Array
    majority: int
    folds: int | None
    by_depth: list[float]

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.actual == self.predicted))

    @property
    def baseline(self) -> float:
        return float(np.mean(self.actual == self.majority))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        count, share, square = len(self.actual), self.accuracy, _Z_95**2
        spread = _Z_95 * sqrt(share * (1 - share) / count + square / (4 * count**2))
        low, high = ((share + square / (2 * count) + side) / (1 + square / count) for side in (-spread, spread))
        return max(low, 0), min(high, 1)

    @property
    def beats_baseline(self) -> bool:
        """McNemar's test, on the rows that only one of the two gets right."""
        tree, guess = self.actual == self.predicted, self.actual == self.majority
        wins, losses = int((tree & ~guess).sum()), int((guess & ~tree).sum())
        return wins - losses - 1 > _Z_BETTER * sqrt(wins + losses)

    @property
    def confusion(self) -> Array:
        """Actual classes down, predicted classes across."""
        size = len(self.labels)
        return np.bincount(self.actual.astype(np.intp) * size + self.predicted, minlength=size * size).reshape(
            size, size
        )

    def precision_and_recall(self) -> tuple[Array, Array]:
        """NaN for a class that is never predicted, or never occurs."""
        confusion = self.confusion
        with np.errstate(invalid="ignore"):
            return confusion.diagonal() / confusion.sum(axis=0), confusion.diagonal() / confusion.sum(axis=1)


def on_test_table(tree: nx.DiGraph, training: Table, test: Table) -> Evaluation:
    by_depth = [right / len(test) for right in right_by_depth(tree, test)]
    predicted = predict_table(tree, test).codes
    return Evaluation(test.classes.values, test.classes.codes, predicted, _majority(training), None, by_depth)


def by_cross_validation(table: Table, learner: Learner) -> Evaluation:
    """Each fold grows and prunes a tree of its own."""
    count = min(len(table), _FOLDS if len(table) <= _MANY_ROWS else _FOLDS_OF_MANY_ROWS)
    predicted, right = np.empty(len(table), np.intp), np.zeros(DEEPEST_PLOTTED + 1)
    for done, (training, test) in enumerate(stratified_folds(table, count, learner.options.seed)):
        with progress.stage("Cross-validating", done / count):
            tree, unseen = learner.train(training.of(table)).tree, test.of(table)
            predicted[test.rows] = predict_table(tree, unseen).codes
            right += list(right_by_depth(tree, unseen))
    by_depth = (right / len(table)).tolist()
    return Evaluation(table.classes.values, table.classes.codes, predicted, _majority(table), count, by_depth)


def right_by_depth(tree: nx.DiGraph, table: Table) -> Iterator[int]:
    """How many rows the tree gets right when it is cut off at depth 0, 1, 2 and so on."""
    answers, router = Answers(tree), Router(tree, {column.name: column for column in table.features}, len(table))
    settled = np.zeros((len(table), len(answers.labels)))
    level: list[tuple[Node, tuple[Array, Array]]] = [(0, (np.arange(len(table)), np.ones(len(table))))]
    for _ in range(DEEPEST_PLOTTED + 1):
        votes, above, level = settled.copy(), level, []
        for node, (rows, weights) in above:
            shares, fork = answers.at(node)[1], router.fork(node, rows, weights)
            votes[rows] += weights[:, np.newaxis] * shares
            settled[fork.stopped[0]] += fork.stopped[1][:, np.newaxis] * shares
            level += fork.children.items()
        yield int((likeliest(votes) == table.classes.codes).sum())


def importances(tree: nx.DiGraph) -> dict[str, float]:
    """Each feature's share of the gain of all splits, weighted by their rows; the largest first."""
    gains: dict[str, float] = {}
    for node in tree:
        if (split := split_of(tree, node)).gain:
            gains[split.feature] = gains.get(split.feature, 0) + split.gain * (value_of(tree, node).size or 0)
    total = sum(gains.values())
    return {feature: gain / total for feature, gain in sorted(gains.items(), key=lambda each: -round(each[1], 9))}


def _majority(table: Table) -> int:
    return int(np.bincount(table.classes.codes).argmax())
