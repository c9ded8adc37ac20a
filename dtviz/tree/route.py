"""Which rows reach which node. A missing value may share a row among the branches, so each row has a weight."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz.errors import TableError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.model import MISSING, Categorical, Column, Numeric
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import ClassValue, NodeValue, value_of
from dtviz.tree.walk import Node, path_to, root_of

RowIndexes = NDArray[np.intp]
Weights = NDArray[np.float64]

# In place of a branch: the value meets no test, or is missing and no branch takes that.
NO_BRANCH, EVERY_BRANCH = -2, -1


class Fork(NamedTuple):
    """Where a node's rows go: to the children that any of them reach, or no further."""

    children: dict[Node, tuple[RowIndexes, Weights]]
    stopped: tuple[RowIndexes, Weights]


def route(tree: nx.DiGraph, features: Mapping[str, Column], length: int) -> Iterator[tuple[Node, RowIndexes, Weights]]:
    """Each node that some row reaches, parents first, with its rows in rising order and their weights."""
    return ((node, rows, weights) for node, rows, weights, _ in Router(tree, features, length).walk())


class Router:
    def __init__(self, tree: nx.DiGraph, features: Mapping[str, Column], length: int) -> None:
        self._tree, self._features, self._length = tree, features, length

    def walk(self) -> Iterator[tuple[Node, RowIndexes, Weights, Fork]]:
        stack = [(root_of(self._tree), (np.arange(self._length), np.ones(self._length)))]
        while stack:
            node, (rows, weights) = stack.pop()
            fork = self.fork(node, rows, weights)
            yield node, rows, weights, fork
            stack.extend(reversed(fork.children.items()))

    def reach(self, node: Node) -> tuple[RowIndexes, Weights]:
        """The rows of one node, found along its path alone."""
        rows, weights = np.arange(self._length), np.ones(self._length)
        path = path_to(self._tree, node)
        for parent, child in pairwise(path):
            rows, weights = self.fork(parent, rows, weights).children.get(child, (rows[:0], weights[:0]))
        return rows, weights

    def fork(self, node: Node, rows: RowIndexes, weights: Weights) -> Fork:
        branches = branches_of(self._tree, node)
        if not branches:
            return Fork({}, (rows, weights))
        children, tests = list(branches), list(branches.values())
        places = branches_taken(self._column(feature_of(self._tree, node), tests), tests, rows)
        if not has_answer(value_of(self._tree, node)):
            places[places == NO_BRANCH] = EVERY_BRANCH
        order = np.argsort(places, kind="stable")
        bounds = np.searchsorted(places[order], np.arange(EVERY_BRANCH, len(children) + 1)).tolist()
        stopped, missing, *taken = (order[start:end] for start, end in pairwise([0, *bounds]))

        reached = {}
        shares = branch_shares(self._tree, node) if len(missing) else [0.0] * len(children)
        for child, own, share in zip(children, taken, shares, strict=True):
            if share:
                own = np.sort(np.concatenate([own, missing]))
                reached[child] = rows[own], weights[own] * np.where(places[own] == EVERY_BRANCH, share, 1)
            elif len(own):
                reached[child] = rows[own], weights[own]
        return Fork(reached, (rows[stopped], weights[stopped]))

    def _column(self, name: str, tests: list[BranchTest]) -> Column:
        if name not in self._features:
            raise TableError(unknown("column", name, self._features))
        column = self._features[name]
        if isinstance(column, Categorical) and tests[0].is_threshold:
            raise TableError(
                f"The tree compares {quoted(name)} with a number. Read that column with {option_text('numeric')}."
            )
        return column


def branches_taken(column: Column, tests: Sequence[BranchTest], rows: RowIndexes | None = None) -> NDArray[Any]:
    """For each row, by default all, the place of the first test that it meets, or NO_BRANCH or EVERY_BRANCH."""
    dtype = np.min_scalar_type(-len(tests) - 3)
    for_missing = next((place for place, test in enumerate(tests) if test.missing), EVERY_BRANCH)
    if isinstance(column, Numeric):
        numbers = column.numbers if rows is None else column.numbers[rows]
        places = np.full(len(numbers), NO_BRANCH, dtype)
        for place, test in reversed(list(enumerate(tests))):
            places[test.passes(numbers)] = place
        places[np.isnan(numbers)] = for_missing
        return places
    by_code = np.full(len(column.values) + 2, NO_BRANCH, dtype)  # the last two serve the negative codes
    for place, test in reversed(list(enumerate(tests))):
        named = [column.code_of[value] for value in test.categories if value in column.code_of]
        by_code[np.delete(np.arange(len(by_code)), named) if test.negated else named] = place
    by_code[MISSING] = for_missing
    return by_code.take(column.codes if rows is None else column.codes.take(rows))


def branch_shares(tree: nx.DiGraph, node: Node) -> list[float]:
    """Each branch's share of the training rows' weight; equal shares in a tree that does not say."""
    sizes = [value_of(tree, child).size for child in tree.successors(node)]
    known = [size for size in sizes if size is not None]
    if len(known) < len(sizes) or not (total := sum(known)):
        return [1 / len(sizes)] * len(sizes)
    return [size / total for size in known]


def blended_in_training(tree: nx.DiGraph) -> bool:
    """Whether missing values shared any training row among branches, which leaves fractions of rows."""
    for node in tree:
        value = value_of(tree, node)
        counts = value.counts.values() if isinstance(value, ClassValue) and value.weight is None else ()
        if any(rows % 1 for rows in (value.samples or 0, *counts)):
            return True
    return False


def has_answer(value: NodeValue) -> bool:
    """Whether a row can end at this node. The splits of a bare dict predict nothing of their own."""
    return value.prediction is not None or (isinstance(value, ClassValue) and any(value.counts.values()))
