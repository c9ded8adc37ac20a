"""Steering a tree: each step is the user's choice, and gives a new tree that is counted afresh."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from itertools import pairwise
from math import isfinite
from numbers import Real
from typing import Any, Self

import networkx as nx
import numpy as np

from dtviz.errors import OptionError, TreeError, quoted
from dtviz.export.text.outline import outline_text
from dtviz.files import input_files, remember_sources
from dtviz.importers.branch_keys import read_keys
from dtviz.importers.outline import SETTINGS, outline_tree
from dtviz.learn.criteria import Array
from dtviz.learn.grower.thresholds import round_threshold
from dtviz.learn.options import LearnOptions
from dtviz.learn.outline_phrases import value_like
from dtviz.learn.outlines import KIND_NAMES, Completer, no_such_value
from dtviz.learn.recount import Subtree
from dtviz.learn.training import learn
from dtviz.learn.working.scoring import Candidate, NodeWorking
from dtviz.options import given_options
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.values import Label, duration_text
from dtviz.tree.builder import copy_of, forget_figures, set_branches, set_info, set_name, set_question
from dtviz.tree.info import info_of, stated_options
from dtviz.tree.route import Router, route
from dtviz.tree.schema import check_tree, plain
from dtviz.tree.splits import BranchTest, Split, branches_of, feature_of, is_stale, reason_of, shortest_form
from dtviz.tree.values import has_own_answer
from dtviz.tree.walk import Node, is_leaf, path_to

# Rounding a cut moves no more than this share of its node's rows to the other side.
_MOVED_BY_ROUNDING = 0.01
_RECENT_NODES = 6


@dataclass(frozen=True, eq=False)
class Steering:
    """A tree and its table. No step changes it: each gives a new one, so keep the old one to undo."""

    _tree: nx.DiGraph = field(repr=False)
    _completer: Completer = field(repr=False)
    # The nodes last looked at, by the tests above them. Later steps share it, since most leave a node its rows.
    _recent: dict[str, tuple[Array, NodeWorking]] = field(default_factory=dict, repr=False)

    @classmethod
    def of_table(cls, completer: Completer) -> Self:
        """Starts from the algorithm's own tree."""
        return cls(learn(completer.table, completer.options), completer)

    @classmethod
    def of_tree(cls, tree: nx.DiGraph, completer: Completer) -> Self:
        """Starts from an outline, or from a tree made elsewhere, which keeps its tests and its classes."""
        check_tree(tree)
        info, own, keeps_classes = info_of(tree), copy_of(tree), not (is_stale(tree) or completer.table.is_regression)
        for node in tree:
            if tests := branches_of(tree, node):
                feature = feature_of(tree, node)
                set_branches(own, node, {child: shortest_form(test, info, feature) for child, test in tests.items()})
        forget_figures(
            own, lambda node: (not info.model and has_own_answer(tree, node)) or (keeps_classes and not info.boosted)
        )
        counted = completer.complete(own)
        set_info(counted, replace(info_of(counted), steered=info.steered))
        return cls(counted, completer)

    @property
    def tree(self) -> nx.DiGraph:
        """The graph, counted on the table. It is a copy, so changing it does not change the editor."""
        tree = copy_of(self._tree)
        remember_sources(tree, input_files({}, self._completer))
        return tree

    @property
    def table(self) -> Table:
        return self._completer.table

    @property
    def options(self) -> LearnOptions:
        return self._completer.options

    @property
    def outline(self) -> str:
        """The tree as text, without the answers that the table gives."""
        return outline_text(self._tree, self._stated_options(), has_table=True)

    def with_outline(self, text: str) -> Self:
        """Takes an outline in place of the tree, on the same table."""
        typed, completer = outline_tree(text), self._completer
        info, target = info_of(typed), self.table.target.name
        if info.target not in (None, target):
            raise TreeError(f"The table was read to predict {quoted(target)}. For another target, start again.")
        if (stated := stated_options(info)) != self._stated_options():
            completer = Completer(self.table, LearnOptions(**stated))
            remember_sources(completer, input_files({}, self._completer))
        return self.of_tree(typed, completer)

    def working(self, node: int = 0) -> NodeWorking:
        """The rows of a node as the algorithm sees them, to score any split of them."""
        return self._reach(node)[1]

    def candidates(self, node: int = 0) -> list[Candidate]:
        """The best split on each column that can divide a node, best first. Each has `feature`, `gain` and `tests`."""
        return self.working(node).ranked()

    def split(self, node: int, feature: str, at: Any = None) -> Self:
        """Splits a node on a column: at a threshold, into lists of categories, or else where the algorithm would.

        If the node already asks about that column, what is under its branches is kept.
        """
        column, tree = self._completer.column(feature), copy_of(self._tree)
        working = self.working(node)
        tests = self._completer.best_tests(column, working) if at is None else _tests_at(column, at)
        is_moved = not is_leaf(tree, node) and feature_of(tree, node) == column.name
        children = _corresponding(column, branches_of(tree, node) if is_moved else {}, tests)
        self._forget(tree, node)
        set_question(tree, node, Split(column.name, chosen=True), list(zip(tests, children, strict=True)))
        return self._finished(tree, node)

    def tried(self, working: NodeWorking, feature: str, at: Any) -> Candidate:
        """Scores the split that `split` would make of a node's `working`, without making it."""
        column = self._completer.column(feature)
        return working.split(column.name, self._completer.with_missing_side(column, _tests_at(column, at), working))

    def collapse(self, node: int) -> Self:
        """Makes a node a leaf."""
        return self._as_leaf(node, "chosen")

    def grow(self, node: int) -> Self:
        """Lets the algorithm grow the tree from a node, in place of what is under it."""
        return self._as_leaf(node, "grow")

    def name(self, node: int, text: str | None) -> Self:
        """Names a node's rows. An empty text takes the name away."""
        tree = copy_of(self._tree)
        set_name(tree, self._checked(node), None if text is None else str(text).strip())
        check_tree(tree)
        return replace(self, _tree=tree)

    def round(self) -> Self:
        """Moves each cut to the roundest number that sends 99% of its node's rows the same way as before."""
        tree, columns = copy_of(self._tree), self.table.columns
        for node, rows, _ in route(self._tree, columns, len(self.table)):
            tests = branches_of(tree, node)
            first = next(iter(tests.values()), None)
            if first and first.is_threshold and isfinite(first.value):
                cut = _rounded(columns[feature_of(tree, node)].take(rows), first)
                if cut is not None and cut != first.boundary:
                    ops = {child: "<=" if test.is_upper_bound else ">" for child, test in tests.items()}
                    set_branches(tree, node, {each: tests[each]._replace(op=ops[each], value=cut) for each in tests})
        self._forget(tree, 0)
        return self._finished(tree, 0)

    def _stated_options(self) -> dict[str, Any]:
        return {name: getattr(self.options, name) for name in given_options(self.options) if name in SETTINGS}

    def _as_leaf(self, node: int, reason: str) -> Self:
        tree = copy_of(self._tree)
        forget_figures(tree, lambda _: False, self._checked(node))
        set_question(tree, node, reason, [])
        return self._finished(tree, node)

    def _forget(self, tree: nx.DiGraph, node: Node) -> None:
        """Other rows will come this way, so only the answers that the user typed still hold."""
        before = self._tree
        forget_figures(
            tree,
            lambda each: each != node and reason_of(before, each) == "chosen" and has_own_answer(before, each),
            node,
        )

    def _finished(self, tree: nx.DiGraph, changed: int) -> Self:
        shares, working = self._reach(changed)
        return replace(self, _tree=self._completer.complete(tree, Subtree(changed, working.rows, shares)))

    def _reach(self, node: int) -> tuple[Array, NodeWorking]:
        """The part of each of a node's rows that reaches it, and its working."""
        tree, recent = self._tree, self._recent
        path = pairwise(path_to(tree, self._checked(node)))
        key = repr([_turn(tree, parent, child) for parent, child in path])
        if (found := recent.pop(key, None)) is None:
            rows, shares = Router(tree, self.table.columns, len(self.table)).reach(node)
            found = shares, self._completer.working(rows, shares)
        recent[key] = found
        if len(recent) > _RECENT_NODES:
            del recent[next(iter(recent))]
        return found

    def _checked(self, node: Any) -> int:
        if node not in self._tree:
            raise TreeError(
                f"There is no node {quoted(node)}: they run from 0 to {len(self._tree) - 1}. "
                "A drawing with show='ids' labels them."
            )
        return node


def _turn(tree: nx.DiGraph, parent: Node, child: Node) -> tuple[Any, ...]:
    """All that decides which of a parent's rows go on to a child."""
    tests = branches_of(tree, parent)
    stated = [(test.op, test.value, test.missing) for test in tests.values()]
    return feature_of(tree, parent), stated, list(tests).index(child)


def _tests_at(column: Column, at: Any) -> list[BranchTest]:
    return _sides(column, at) if isinstance(column, Numeric) else _groups(column, at)


def _sides(column: Numeric, at: Any) -> list[BranchTest]:
    at = plain(at)
    if isinstance(at, date | time | timedelta | str):
        text = f"+{duration_text(at)}" if isinstance(at, timedelta) else str(at)
        _, tests, kind = read_keys("", [f"<= {text}", f"> {text}"])
        if (kind, column.kind) == ("date", "datetime"):  # the whole of that day
            return [BranchTest(op, tests[0].value + 1) for op in ("<", ">=")]
        if KIND_NAMES[kind] == KIND_NAMES[column.kind]:
            return tests
    elif isinstance(at, Real) and not isinstance(at, bool) and isfinite(at):
        return [BranchTest("<=", float(at)), BranchTest(">", float(at))]
    raise OptionError(f"Column {quoted(column.name)} is cut at one {column.kind}, and {quoted(at)} is none.")


def _groups(column: Categorical, at: Any) -> list[BranchTest]:
    """Values that no list names get a last branch of their own. A flat list is one group."""

    def is_list(item: Any) -> bool:
        return isinstance(item, Iterable) and not isinstance(item, str)

    items = list(at) if is_list(at) else [at]
    lists = [list(each) if is_list(each) else [each] for each in items] if any(map(is_list, items)) else [items]
    groups = [[_category(column, value) for value in each] for each in lists]
    named = [value for group in groups for value in group]
    if len(set(named)) < len(named) or not all(groups):
        raise OptionError(f"Each list needs values of {quoted(column.name)} that no other list has.")
    tests = [BranchTest("=", group[0]) if len(group) == 1 else BranchTest("in", group) for group in groups]
    tests += [BranchTest("not in", named)] if len(named) < len(column.values) else []
    if len(tests) < 2:
        raise OptionError(f"That is every value of {quoted(column.name)}. Leave some for another branch.")
    return tests


def _category(column: Categorical, value: Label) -> Label:
    if (found := value_like(plain(value), column.values)) is None:
        raise OptionError(no_such_value(column, value))
    return found


def _corresponding(column: Column, old: dict[Node, BranchTest], tests: Sequence[BranchTest]) -> list[Node | None]:
    """For each new branch, the old one that it takes over: that on the same side, or with most values in common."""

    def taken(test: BranchTest) -> set[Any]:
        if isinstance(column, Numeric):
            return {test.is_upper_bound}
        return set(column.values) - set(test.categories) if test.negated else set(test.categories)

    free, children = {child: taken(test) for child, test in old.items()}, list[Node | None]()
    for values in map(taken, tests):
        best = max(free, key=lambda child: len(free[child] & values), default=None)
        children.append(best if best is not None and free[best] & values else None)
        free.pop(children[-1], None)
    return children


def _rounded(column: Column, test: BranchTest) -> float | None:
    """The roundest cut near a test's own. None where that has rows on only one side."""
    assert isinstance(column, Numeric)
    numbers = np.sort(column.numbers[~column.missing])
    below = int(np.searchsorted(numbers, test.boundary, "right"))
    if not 0 < below < len(numbers):
        return None
    moved = min(int(len(numbers) * _MOVED_BY_ROUNDING), (below - 1) // 2, (len(numbers) - below - 1) // 2)
    return round_threshold(float(numbers[below - 1 - moved]), float(numbers[below + moved]), column.kind)
