"""Filling in a tree's figures from a table: rows, class counts or means, entropy and gain."""

from dataclasses import replace
from math import sqrt

import networkx as nx
import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, measure, plain_numbers
from dtviz.table.model import Numeric, Table
from dtviz.tree.builder import copy_of, set_branches, set_info, set_split, set_value
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.route import Router
from dtviz.tree.splits import branches_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import Node, is_leaf, preorder, root_of

_NO_ROWS = (np.empty(0, np.intp), np.empty(0))


def recounted(tree: nx.DiGraph, table: Table) -> nx.DiGraph:
    """A copy whose nodes describe the table's rows. What the tree predicts, and any gain that it states, are kept."""
    info, counted = info_of(tree), copy_of(tree)
    classes = [] if table.is_regression else list(dict.fromkeys([*classes_of(tree), *table.classes.values]))
    set_info(counted, replace(info, classes=classes))
    summary, router = _Summary(table, classes), Router(counted, table.columns, len(table))

    def divide(node: Node, rows: Array, shares: Array) -> dict[Node, tuple[Array, Array, ClassValue | MeanValue]]:
        """Each child's rows, their shares and its value."""
        taken = router.fork(node, rows, shares).children if len(rows) else {}
        parts = {child: taken.get(child, _NO_ROWS) for child in tree.successors(node)}
        return {child: (*part, summary.value(*part)) for child, part in parts.items()}

    everything = np.arange(len(table)), np.ones(len(table))
    reached = {root_of(tree): (*everything, summary.value(*everything))}
    for node, _ in preorder(tree):
        rows, shares, value = reached.pop(node)
        set_value(counted, node, _keeping_prediction(value_of(tree, node), value))
        if is_leaf(tree, node):
            continue
        split, tests = split_of(tree, node), branches_of(tree, node)
        missing = table.columns[split.feature].take(rows).missing
        any_missing = bool(missing.any())
        set_branches(counted, node, {child: test._replace(missing_seen=any_missing) for child, test in tests.items()})
        placed = ~missing | any(test.missing for test in tests.values())
        children = divide(node, rows[placed], shares[placed])
        branches = [branch for _, _, branch in children.values()]
        if not placed.all():
            # Missing values that no branch takes are shared by the weight of the known rows, so those are set first.
            for child, branch in zip(tests, branches, strict=True):
                set_value(counted, child, branch)
            children = divide(node, rows, shares)
        reached.update(children)
        if split.gain is None and value.size and not info.boosted:
            set_split(counted, node, split._replace(gain=_gain(value, branches)))
    return counted


class _Summary:
    def __init__(self, table: Table, classes: list) -> None:
        self._table, self._classes = table, classes
        if classes:
            self._codes = np.array([classes.index(label) for label in table.classes.values])[table.classes.codes]

    def value(self, rows: Array, shares: Array) -> ClassValue | MeanValue:
        """`shares` is the part of each row that reaches the node."""
        table = self._table
        copies = shares if table.counts is None else shares * table.counts[rows]
        sizes = copies if table.weights is None else copies * table.weights[rows]
        value = self._mean(table.target, rows, sizes) if isinstance(table.target, Numeric) else self._mix(rows, sizes)
        value.samples, weight = plain_numbers(np.array([copies.sum(), sizes.sum()]))
        if table.weights is not None:
            value.weight = weight
            # Kish's effective sample size.
            value.effective_samples = float(weight**2 / (sizes @ table.weights[rows])) if weight else 0
        return value

    def _mix(self, rows: Array, sizes: Array) -> ClassValue:
        counts = np.bincount(self._codes[rows], sizes, len(self._classes)).astype(float)
        by_class = dict(zip(self._classes, plain_numbers(counts), strict=True))
        heaviest = self._classes[counts.argmax()] if counts.any() else None
        return ClassValue(None, by_class, ENTROPY.of(counts[np.newaxis]).item(), heaviest)

    def _mean(self, target: Numeric, rows: Array, sizes: Array) -> MeanValue:
        if not len(rows):
            return MeanValue()
        mean = float(np.average(target.numbers[rows], weights=sizes))
        return MeanValue(None, mean, sqrt(np.average((target.numbers[rows] - mean) ** 2, weights=sizes)), mean)


def _keeping_prediction(old: NodeValue, new: ClassValue | MeanValue) -> NodeValue:
    if isinstance(old, ScoreValue):
        return replace(old, samples=new.samples, weight=new.weight, observed=new)
    return new if old.prediction is None else replace(new, prediction=old.prediction)  # type: ignore[arg-type]


def _gain(value: ClassValue | MeanValue, branches: list) -> float:
    if isinstance(value, ClassValue):
        known = np.array([list(branch.counts.values()) for branch in branches], float)
        return measure(known, np.array([0]), np.array([list(value.counts.values())], float)).gain.item()
    return drop_in_squared_error(value, branches)


def drop_in_squared_error(value: MeanValue, branches: list) -> float:
    """How much a split lowers the mean squared error of a node's rows."""
    return sum(each.size * (each.mean - value.mean) ** 2 for each in branches if each.size) / (value.size or 1)
