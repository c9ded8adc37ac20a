"""Bagging, random forests, AdaBoost and gradient boosting, grown one CART tree at a time so that each can be shown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, islice
from math import isqrt, log

import networkx as nx
import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.scores import Choice, Chooser, Scores
from dtviz.learn.training import Learner, Training
from dtviz.learn.working.new_row import values_of
from dtviz.table.model import Column, Numeric, Table
from dtviz.tree.info import info_of
from dtviz.tree.predict import predict_rows
from dtviz.tree.splits import reason_of
from dtviz.tree.walk import Node

BAGGED = ("bagging", "forest")
# Larger than in practice, so that three rounds visibly shrink the residuals.
LEARNING_RATE = 0.5
_MOST_TRIES = 40


@dataclass(frozen=True, eq=False)
class Member:
    """One tree. `predictions` has a class code or a number for each row of the whole table.

    A bagged tree has the rows that it `drew`, and in a forest the `features` that each node drew. A boosted tree has
    the rows' weights or residuals `before` and `after` it. Its vote or its number counts `say` times.
    """

    training: Training
    predictions: Array
    drew: Array = field(default_factory=lambda: np.empty(0, np.intp))
    features: Mapping[Node, tuple[str, ...]] = field(default_factory=dict)
    before: Array = field(default_factory=lambda: np.empty(0))
    after: Array = field(default_factory=lambda: np.empty(0))
    error: float = 0
    say: float = 1

    @property
    def tree(self) -> nx.DiGraph:
        return self.training.tree

    @property
    def out_of_bag(self) -> Array:
        """A mask of the rows that it never drew."""
        return np.bincount(self.drew, minlength=len(self.predictions)) == 0

    @property
    def tells_apart(self) -> bool:
        return bool(np.ptp(self.predictions))

    def answers(self, out_of_bag: bool) -> Array:
        """Its predictions. With `out_of_bag`, a row that it drew has NaN."""
        return np.where(self.out_of_bag, self.predictions, np.nan) if out_of_bag else self.predictions


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Trees that predict together. `kind` is bagging, forest, adaboost or boosting."""

    kind: str
    table: Table
    members: tuple[Member, ...]

    @property
    def is_bagged(self) -> bool:
        return self.kind in BAGGED

    @property
    def truth(self) -> Array:
        return values_of(self.table.target)

    def first(self, count: int) -> "Ensemble":
        return replace(self, members=self.members[:count])

    def outputs(self, columns: Mapping[str, Column] | None = None, out_of_bag: bool = False) -> Iterator[Array]:
        """After each tree, a line for each row: the votes for each class, or else the predicted number.

        The rows are the table's, or those of `columns`. With `out_of_bag`, a row that no tree has left out is NaN.
        """
        total: Array = np.zeros(1)
        voters: Array = np.zeros(1)
        for member in self.members:
            predicted = member.predictions if columns is None else _predictions(member.tree, columns)
            lines = predicted[:, np.newaxis]
            if not self.table.is_regression:
                lines = lines == np.arange(len(self.table.classes.values))
            counted = member.out_of_bag[:, np.newaxis] if out_of_bag else True
            total, voters = total + lines * counted * member.say, voters + counted
            if self.kind == "boosting":
                yield self.truth.mean() + total
            else:
                yield np.where(voters > 0, total / (np.maximum(voters, 1) if self.table.is_regression else 1), np.nan)

    def output(self, columns: Mapping[str, Column] | None = None, out_of_bag: bool = False) -> Array:
        """The same, after the last tree."""
        return list(self.outputs(columns, out_of_bag))[-1]

    def answers(self, output: Array) -> Array:
        """Each row's number, or the code of its class, of which the first wins a tie. NaN stays."""
        return output[:, 0] if self.table.is_regression else np.where(np.isnan(output[:, 0]), np.nan, output.argmax(1))

    def together(self, out_of_bag: bool = False) -> Array:
        """The answers of all the trees to the table's rows."""
        return self.answers(self.output(out_of_bag=out_of_bag))

    def error(self, answers: Array) -> float:
        """The error rate or the mean squared error, over the rows that have an answer."""
        misses = (answers - self.truth)[~np.isnan(answers)]
        return float(np.mean(misses**2 if self.table.is_regression else misses != 0)) if len(misses) else np.nan


def grow_ensemble(
    kind: str, table: Table, learner: Learner, size: int, seed: int = 0, accept: Callable[[Member], bool] = bool
) -> Ensemble:
    """Up to `size` trees. A bootstrap sample whose tree is not accepted is drawn again, a limited number of times."""
    if kind in BAGGED:
        members = _bagged(table, learner, seeded(seed), kind == "forest", accept)
    else:
        members = (_adaboost if kind == "adaboost" else _gradient_boosting)(table, learner)
    return Ensemble(kind, table, tuple(islice(members, size)))


def seeded(seed: int) -> np.random.RandomState:
    """numpy promises that RandomState draws alike in every release, so a key made later still fits its sheet."""
    return np.random.RandomState(np.random.PCG64(seed))


def features_drawn(table: Table) -> int:
    """How many features a forest draws at a node: the usual square root, or a third for a number."""
    return max(len(table.features) // 3 if table.is_regression else isqrt(len(table.features)), 1)


def _bagged(
    table: Table, learner: Learner, random: np.random.RandomState, is_forest: bool, accept: Callable[[Member], bool]
) -> Iterator[Member]:
    growth, tries = learner.algorithm.growth, 0
    for attempt in count(1):
        drew = np.sort(random.randint(len(table), size=len(table), dtype=np.int64))
        chooser = _DrawingChooser(growth.chooser.criterion, growth.chooser.tolerance, features_drawn(table), random)
        algorithm = replace(learner.algorithm, growth=replace(growth, chooser=chooser) if is_forest else growth)
        training = replace(replace(learner, algorithm=algorithm).train(table.take(drew)), learner=learner)
        # The grower scores a level at a time, and only the nodes that no limit has stopped.
        scored = (
            node for node in nx.bfs_tree(training.tree, 0) if reason_of(training.tree, node) in (None, "no-split")
        )
        features = dict(zip(scored, chooser.draws, strict=False))
        member = Member(training, _predictions(training.tree, table.columns), drew, features)
        if attempt - tries > _MOST_TRIES or accept(member):
            tries = attempt
            yield member


@dataclass(frozen=True)
class _DrawingChooser(Chooser):
    """Lets each node choose among only a few of the features that can split it, and records them."""

    drawn: int = 1
    random: np.random.RandomState = field(default_factory=np.random.RandomState)
    draws: list[tuple[str, ...]] = field(default_factory=list)

    def choose(self, encoded: EncodedTable, scores: Scores, weights: Array) -> Choice:
        order = np.where(scores.separates, self.random.random_sample(scores.separates.shape), np.inf)
        drawn = scores.separates & (order.argsort(axis=0).argsort(axis=0) < self.drawn)
        self.draws.extend(tuple(encoded.columns[each].name for each in np.flatnonzero(node)) for node in drawn.T)
        return super().choose(encoded, replace(scores, separates=drawn), weights)


def _adaboost(table: Table, learner: Learner) -> Iterator[Member]:
    """It ends at a tree that is perfect, or no better than chance. More than two classes follow SAMME."""
    weights, others = np.full(len(table), 1 / len(table)), len(table.classes.values) - 1
    while True:
        training = learner.train(replace(table, weights=weights))
        predictions = _predictions(training.tree, table.columns)
        wrong = predictions != table.classes.codes
        if not 1e-12 < (error := float(weights[wrong].sum())) < others / (others + 1) - 1e-9:
            return
        alpha = log(others * (1 - error) / error) / 2
        after = weights * np.exp(np.where(wrong, alpha, -alpha))
        after /= after.sum()
        yield Member(training, predictions, before=weights, after=after, error=error, say=alpha)
        weights = after


def _gradient_boosting(table: Table, learner: Learner) -> Iterator[Member]:
    """For squared error, from the mean. It ends at a tree that has no split."""
    assert isinstance(table.target, Numeric), "classes are first coded as numbers"
    residuals = table.target.numbers - table.target.numbers.mean()
    while len((training := learner.train(replace(table, target=Numeric(table.target.name, residuals)))).tree) > 1:
        predictions = _predictions(training.tree, table.columns)
        after = residuals - LEARNING_RATE * predictions
        yield Member(training, predictions, before=residuals, after=after, say=LEARNING_RATE)
        residuals = after


def _predictions(tree: nx.DiGraph, columns: Mapping[str, Column]) -> Array:
    prediction = predict_rows(tree, columns, len(next(iter(columns.values())).missing))
    return prediction.values if info_of(tree).is_regression else prediction.codes
