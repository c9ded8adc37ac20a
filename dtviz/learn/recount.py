"""Filling in a tree's figures from a table: rows, class counts or means, entropy and gain."""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose, sqrt
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, gain_ratio, measure, plain_numbers
from dtviz.learn.significance import groups_and_effective_rows, kish_size
from dtviz.learn.skew import median_and_quartiles
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.algorithms import traits_named
from dtviz.tree.builder import copy_of, forget_figures, set_branches, set_info, set_split, set_value
from dtviz.tree.info import TreeInfo, classes_of, info_of
from dtviz.tree.route import Router
from dtviz.tree.splits import BranchTest, Split, branches_of, is_stale, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, has_own_answer, value_of
from dtviz.tree.walk import Node, is_leaf, parent_of, preorder, root_of

_NO_ROWS = (np.empty(0, np.intp), np.empty(0))


def refreshed(tree: nx.DiGraph, table: Table) -> nx.DiGraph:
    """The tree itself if its figures are those of the table. Otherwise a copy in which every figure is the table's.

    A mean is a figure. A class is the tree's answer and stays, unless the tests that led to it were changed.
    """
    info, stale, bare = info_of(tree), is_stale(tree), copy_of(tree)
    forget_figures(bare, lambda node: not (stale or info.is_regression) or has_own_answer(tree, node))
    # A dict has only a name to go by, and the table may show that `start (month)` is a column of its own.
    reading = {key: each for key, each in info.reading.items() if key != "date_parts" or key in table.reading}
    set_info(bare, replace(info, target=info.target or table.target.name, reading=reading, pruning=(), holdout={}))
    counted = recounted(bare, table)
    if not stale and all(_agree(value_of(tree, node), value_of(counted, node)) for node in tree):
        return tree
    set_info(counted, replace(info_of(counted), steered=info.steered or stale))
    return counted


def _agree(stated: NodeValue, counted: NodeValue) -> bool:
    pairs = [(stated.samples, counted.samples), (stated.size, counted.size)]
    if isinstance(stated, ClassValue) and isinstance(counted, ClassValue):
        pairs += [(stated.counts.get(label, 0), weight) for label, weight in counted.counts.items()]
    elif isinstance(stated, MeanValue) and isinstance(counted, MeanValue) and counted.samples:
        pairs.append((stated.mean, counted.mean))
    return all(old is not None and isclose(old, new or 0, rel_tol=1e-6, abs_tol=1e-12) for old, new in pairs)


class Subtree(NamedTuple):
    """A node and all under it, with the rows that reach it and the part of each that does."""

    top: Node
    rows: Array
    shares: Array

    @classmethod
    def whole(cls, tree: nx.DiGraph, table: Table) -> "Subtree":
        return cls(root_of(tree), np.arange(len(table)), np.ones(len(table)))


def recounted(tree: nx.DiGraph, table: Table, only: Subtree | None = None) -> nx.DiGraph:
    """A copy whose nodes describe the table's rows. What the tree predicts, and any gain that it states, are kept."""
    info, counted = info_of(tree), copy_of(tree)
    classes = [] if table.is_regression else list(dict.fromkeys([*classes_of(tree), *table.classes.values]))
    set_info(counted, replace(info, classes=classes))
    summary, router = _Summary(table, classes, info.skewed), Router(counted, table.columns, len(table))

    def divide(node: Node, rows: Array, shares: Array) -> dict[Node, tuple[Array, Array, ClassValue | MeanValue]]:
        """Each child's rows, their shares and its value."""
        taken = router.fork(node, rows, shares).children if len(rows) else {}
        parts = {child: taken.get(child, _NO_ROWS) for child in tree.successors(node)}
        return {child: (*part, summary.value(*part)) for child, part in parts.items()}

    top, rows, shares = only or Subtree.whole(tree, table)
    reached = {top: (rows, shares, summary.value(rows, shares))}
    for node, _ in preorder(tree, top):
        rows, shares, value = reached.pop(node)
        if value.prediction is None and (parent := parent_of(tree, node)) is not None:  # no row comes this way
            value.prediction = value_of(counted, parent).prediction
        set_value(counted, node, _keeping_prediction(value_of(tree, node), value))
        if is_leaf(tree, node):
            continue
        split, tests = split_of(tree, node), branches_of(tree, node)
        column = table.columns[split.feature].take(rows)
        missing, named = column.missing, info.categories.get(split.feature)
        set_branches(counted, node, {child: _as_seen(test, column, missing, named) for child, test in tests.items()})
        placed = ~missing | any(test.missing for test in tests.values())
        children = divide(node, rows, shares) if placed.all() else divide(node, rows[placed], shares[placed])
        branches = [branch for _, _, branch in children.values()]
        if not placed.all():
            # Missing values that no branch takes are shared by the weight of the known rows, so those are set first.
            for child, branch in zip(tests, branches, strict=True):
                set_value(counted, child, branch)
            children = divide(node, rows, shares)
        reached.update(children)
        if split.gain is None and value.size and not info.boosted:
            set_split(counted, node, _scored(split, value, branches, info, next(iter(tests.values()))))
    return counted


class _Summary:
    def __init__(self, table: Table, classes: list, skewed: bool) -> None:
        self._table, self._classes, self._skewed = table, classes, skewed
        if classes:
            self._codes = np.array([classes.index(label) for label in table.classes.values])[table.classes.codes]

    def value(self, rows: Array, shares: Array) -> ClassValue | MeanValue:
        """The value of a node's rows. `shares` is the part of each that reaches it."""
        table = self._table
        copies = shares if table.counts is None else shares * table.counts[rows]
        sizes = copies if table.weights is None else copies * table.weights[rows]
        value = self._mean(table.target, rows, sizes) if isinstance(table.target, Numeric) else self._mix(rows, sizes)
        value.samples, weight = plain_numbers(np.array([copies.sum(), sizes.sum()]))
        if table.weights is not None:
            value.weight = weight
            value.effective_samples = kish_size(weight, sizes, table.weights[rows]) if weight else 0
        if table.groups is not None and weight:
            value.groups, value.effective_samples = groups_and_effective_rows(table, rows, sizes)
        if self._skewed and isinstance(value, MeanValue):
            value.median, value.quartiles = median_and_quartiles(table, rows, sizes, copies.sum())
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


def _as_seen(test: BranchTest, column: Column, missing: Array, named: Sequence[Label] | None) -> BranchTest:
    """A test with what these rows show of its branch. Only the categories that the tree has `named` are listed."""
    seen = None
    if test.negated and named and isinstance(column, Categorical):
        present = {column.values[code] for code in np.flatnonzero(np.bincount(column.codes[column.codes >= 0]))}
        seen = [value for value in named if value in present and value not in test.categories]
    return test._replace(missing_seen=bool(missing.any()), seen=seen)


def _scored(split: Split, value: ClassValue | MeanValue, branches: list, info: TreeInfo, test: BranchTest) -> Split:
    if isinstance(value, MeanValue):
        return split._replace(gain=drop_in_squared_error(value, branches))
    known = np.array([list(branch.counts.values()) for branch in branches], float)
    measures = measure(known, np.array([0]), np.array([list(value.counts.values())], float))
    scores = {"gini": measures.gini_index, "gain-ratio": gain_ratio(measures.gain, measures.split_information)}
    # C4.5's ratio for a number rests on how many cuts it tried.
    is_penalised = (traits := traits_named(info.algorithm)) and traits.penalises_cuts and test.is_threshold
    score = None if is_penalised or info.model else scores.get(info.criterion or "")
    return split._replace(gain=measures.gain.item(), score=None if score is None else score.item())


def drop_in_squared_error(value: MeanValue, branches: list) -> float:
    """How much a split lowers the mean squared error of a node's rows."""
    return sum(each.size * (each.mean - value.mean) ** 2 for each in branches if each.size) / (value.size or 1)
