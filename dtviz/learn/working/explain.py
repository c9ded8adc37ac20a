"""How a tree came about, for teaching: each split's working, their order, and the tree's error at each size."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.cost_complexity import errors_by_size, scheme_for
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision, NoPruner, PruningStep
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.training import Learner, Training, reject_idle_seed, train
from dtviz.learn.working.scoring import NodeWorking, node_working
from dtviz.table.model import Table
from dtviz.tree.algorithms import CART, ID3, Traits
from dtviz.tree.builder import cut_back
from dtviz.tree.predict import predict_table
from dtviz.tree.route import Router
from dtviz.tree.splits import branch_to, feature_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, value_of
from dtviz.tree.walk import Node, is_leaf, leaves_of, parent_of, path_to, preorder

FOLDS = 5
# Past this many rows, one fold is certain enough.
_MOST_ROWS_FOR_ALL_FOLDS = 2_000
_MOST_SIZES = 14
# Past this many rows, CART's cross-validation is not run again for the subtrees that were too large to be chosen.
_MOST_ROWS_FOR_ALL_SIZES = 20_000


def taught_algorithm(options: LearnOptions, table: Table) -> Traits:
    """The textbook algorithm that the options select, or else ID3 for classes and CART for a number."""
    return options.selected or (CART if table.is_regression else ID3)


def explain(table: Table, options: LearnOptions, **read_options: Any) -> "Explanation":
    """Learns a tree, and keeps what it takes to show the working."""
    training = train(table, replace(options, algorithm=taught_algorithm(options, table).name), read_options)
    reject_idle_seed(training)
    return Explanation(training)


class Explanation:
    """Rows are indexes into `training` or `validation`. Node ids are those of `unpruned`.

    `decisions` are those of hold-out or C4.5's pruning, and `sequence` is CART's, from the whole tree to its root.
    """

    def __init__(self, training: Training) -> None:
        self.learner, self.options, self.algorithm = training.learner, training.learner.options, training.algorithm
        self.training, self.validation = training.table, training.validation
        self.unpruned, self.tree = training.unpruned, training.tree
        self.decisions = [each for each in training.decisions if isinstance(each, HoldOutDecision | ErrorDecision)]
        self.sequence = [each for each in training.decisions if isinstance(each, PruningStep)]
        self.grown = training.grown
        self._router = Router(self.unpruned, self.training.columns, len(self.training))

    def node(self, node: int) -> NodeWorking:
        """The rows of a node, and every feature as a candidate to split them."""
        tree = self.unpruned
        path = tuple((feature_of(tree, each), branch_to(tree, child)) for each, child in pairwise(path_to(tree, node)))
        return node_working(self.grown.encoded, self.algorithm.growth, *self._router.reach(node), path)

    def right_rows(self, step: int) -> tuple[Array, Array]:
        """Masks of the validation rows that are right before hold-out decision `step`, and with its change made."""
        decisions: Sequence[HoldOutDecision] = [each for each in self.decisions if isinstance(each, HoldOutDecision)]
        assert self.validation is not None, "only hold-out pruning has validation rows"
        start = self.unpruned.subgraph([0]) if self.options.prune == "pre" else self.unpruned
        before = predict_table(start, self.validation).codes == self.validation.classes.codes
        for earlier in decisions[:step]:
            if earlier.after > earlier.before:
                before = _changed(before, earlier)
        return before, _changed(before, decisions[step])


def _changed(right: Array, decision: HoldOutDecision) -> Array:
    right = right.copy()
    right[decision.fixed], right[decision.broken] = True, False
    return right


class ErrorCurve(NamedTuple):
    """Errors at each number of `leaves`: rates or, if `is_squared`, mean squared errors of a number or of class shares.

    `folds` is how many parts of the table are held out in turn. It is 0 for the validation rows.
    """

    leaves: list[int]
    training: list[float]
    unseen: list[float]
    folds: int
    is_squared: bool


class LinkCost(NamedTuple):
    """What turning a split into a leaf adds to the tree's error, and how many leaves that saves."""

    node: int
    added_error: float
    saved_leaves: int

    @property
    def alpha(self) -> float:
        return self.added_error / self.saved_leaves


def split_nodes(tree: nx.DiGraph, without: Collection[Node] = ()) -> frozenset[Node]:
    """Every split, but those of `without` and all below them."""
    kept: set[Node] = set()
    for node, depth in preorder(tree):
        if not is_leaf(tree, node) and node not in without and (not depth or parent_of(tree, node) in kept):
            kept.add(node)
    return frozenset(kept)


def splits_by_gain(tree: nx.DiGraph, accept: Callable[[int], bool] | None = None) -> Iterator[int]:
    """From the root down, always the split that removes the most impurity next. One that is refused ends its branch."""
    waiting = [] if is_leaf(tree, 0) else [(0.0, 0)]
    while waiting:
        node = heappop(waiting)[1]
        if accept is None or accept(node):
            yield node
            for child in tree.successors(node):
                if not is_leaf(tree, child):
                    heappush(waiting, (-(value_of(tree, child).size or 0) * (split_of(tree, child).gain or 0), child))


def with_splits(tree: nx.DiGraph, splits: Collection[int]) -> nx.DiGraph:
    """A copy that has only these splits, which must hang together from the root."""
    return cut_back(tree, split_nodes(tree) - set(splits))


def grow_unpruned(explanation: Explanation, table: Table, depth: float = inf) -> nx.DiGraph:
    """The tree that the same algorithm grows on other rows or columns, down to this depth at most."""
    growth = explanation.algorithm.growth.to_depth(depth)
    algorithm = replace(explanation.algorithm, growth=growth, pruner=NoPruner(), pruning=None)
    prefer = tuple(name for name in explanation.options.prefer if name in table.columns)
    options = replace(explanation.options, prefer=prefer)
    if options.holdout is not None:
        options = replace(options, holdout=None, prune=None)
    return Learner(algorithm, options).train(table).tree


def error_curve(explanation: Explanation) -> ErrorCurve:
    """Where cross-validation chose the tree, these are the subtrees and the errors that it compared."""
    table = explanation.training
    if len(explanation.sequence) > 1 and explanation.sequence[-1].cv_error is not None:
        return _subtree_errors(explanation)
    trials = []
    if explanation.validation:
        trials.append((explanation.unpruned, table, explanation.validation))
    else:
        folds = stratified_folds(table, min(FOLDS, table.samples), explanation.options.seed)
        for training, test in folds if len(table) <= _MOST_ROWS_FOR_ALL_FOLDS else folds[:1]:
            progress.report("Measuring the error on unseen rows")
            trials.append((grow_unpruned(explanation, training.of(table)), training.of(table), test.of(table)))
    orders = [list(splits_by_gain(tree)) for tree, _, _ in trials]
    sizes = _spread_sizes(max(map(len, orders)))
    figures = np.zeros((len(sizes), 3))
    for (tree, *tables), order in zip(trials, orders, strict=True):
        for place, size in enumerate(sizes):
            smaller = with_splits(tree, order[:size])
            figures[place] += [len(leaves_of(smaller)), *(_error_of(smaller, each) for each in tables)]
    sized = {round(leaves): errors for leaves, *errors in (figures / len(trials)).tolist()}
    training_errors, unseen_errors = map(list, zip(*sized.values(), strict=True))
    folds_tested = 0 if explanation.validation else len(trials)
    return ErrorCurve(list(sized), training_errors, unseen_errors, folds_tested, table.is_regression)


def _subtree_errors(explanation: Explanation) -> ErrorCurve:
    rows, steps = explanation.training.samples, explanation.sequence[::-1]
    unseen = {step.leaves: step.cv_error for step in steps if step.cv_error is not None}
    if len(unseen) < len(steps) and rows <= _MOST_ROWS_FOR_ALL_SIZES:
        errors = errors_by_size(explanation.grown, steps[-1].leaves, explanation.options.seed).means
        unseen = {step.leaves: errors[step.leaves - 1].item() for step in steps}
    spread = _spread_sizes(len(unseen) - 1)
    shown = [step for place, step in enumerate(steps) if place in spread or step.chosen]
    leaves, training = [step.leaves for step in shown], [step.error for step in shown]
    return ErrorCurve(leaves, training, [unseen[size] for size in leaves], scheme_for(rows)[0], is_squared=True)


def link_costs(tree: nx.DiGraph, splits: Collection[int]) -> list[LinkCost]:
    """Of each split of the subtree that has only `splits`. Errors are those of the cost-complexity sequence."""
    total = value_of(tree, 0).size or 1
    below: dict[int, tuple[float, int]] = {}
    costs = []
    for node in sorted(splits, reverse=True):  # children have the higher ids
        parts = [below.get(child, (_leaf_error(tree, child), 1)) for child in tree.successors(node)]
        error, leaves = below[node] = sum(error for error, _ in parts), sum(leaves for _, leaves in parts)
        costs.append(LinkCost(node, (_leaf_error(tree, node) - error) / total, leaves - 1))
    return costs[::-1]


def _spread_sizes(largest: int) -> list[int]:
    """Every size of a small tree. Of a large one, the early sizes lie closest."""
    if largest < _MOST_SIZES:
        return list(range(largest + 1))
    return sorted({0, *np.geomspace(1, largest, _MOST_SIZES).round().astype(int).tolist()})


def _error_of(tree: nx.DiGraph, table: Table) -> float:
    """The error rate, or the mean squared error."""
    prediction = predict_table(tree, table)
    return (prediction.rmse or 0) ** 2 if table.is_regression else 1 - (prediction.accuracy or 0)


def _leaf_error(tree: nx.DiGraph, node: int) -> float:
    value = value_of(tree, node)
    assert isinstance(value, ClassValue | MeanValue)
    return (value.size or 0) * ((value.gini or 0) if isinstance(value, ClassValue) else (value.sd or 0) ** 2)
