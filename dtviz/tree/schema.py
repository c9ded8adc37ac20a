"""Checks that a graph is a decision tree as docs/graph.md describes it, since users edit graphs and saved files."""

from collections.abc import Callable, Collection, Mapping
from math import inf
from numbers import Real
from typing import Any, get_args

import networkx as nx
import numpy as np

from dtviz import limits
from dtviz.errors import LimitError, TreeError, quoted
from dtviz.options import option_text
from dtviz.table.values import TIME_KINDS, Kind, Label, number_text
from dtviz.tree.info import Task
from dtviz.tree.splits import LIST_OPS, OPEN_REASONS, OPS, THRESHOLD_OPS, BranchTest, branches_of
from dtviz.tree.walk import Node, levels_of, twins_of

_SIZES = frozenset({"samples", "weight", "effective_samples", "groups", "sd", "cover"})
_FIGURES = frozenset({"entropy", "gain", "score", "mean", "median", "true_mean"})
# The built-in types come first only because they are quicker to test.
_NUMBERS: Any = (int, float, Real)
_MAPPINGS = (dict, Mapping)
# The reasons of the leaves whose answer an outline may leave to a table.
_UNANSWERED = ("chosen", *OPEN_REASONS)


def check_is_graph(tree: object) -> None:
    if not isinstance(tree, nx.DiGraph) or tree.is_multigraph():
        raise TreeError(f"Expected a networkx DiGraph, not {type(tree).__name__}. Make one with id3 or from_dict.")


def check_tree(tree: nx.DiGraph) -> dict[Node, Node]:
    """Refuses a graph that is no decision tree. Returns `twins_of` it, since only the first of twins is checked."""
    twins = check_attributes(tree)
    for node, edges in tree.adjacency():
        if edges and twins[node] == node and not _are_distinct_categories(edges.values()):
            _check_siblings(node, list(branches_of(tree, node).values()))
    return twins


def check_attributes(tree: nx.DiGraph) -> dict[Node, Node]:
    """All of `check_tree` except whether each node's branches fit together."""
    check_is_graph(tree)
    _check_shape(tree)
    _check_graph_attributes(tree.graph)
    classes = set(tree.graph.get("classes") or ())
    kinds = tree.graph.get("kinds") or {}
    regression = tree.graph.get("task") == "regression"
    twins = twins_of(tree)
    for node, branches in tree.adjacency():
        if twins[node] == node:
            attributes = tree.nodes[node]
            _check_node(node, attributes, bool(branches), classes, regression)
            for child, edge in branches.items():
                _check_edge(node, child, edge, kinds.get(attributes["feature"], "number"))
    return twins


def check_answers(tree: nx.DiGraph) -> None:
    """Refuses an outline that leaves some answers to a table, for uses that need them all."""
    if any(not tree.succ[node] and answer is None for node, answer in tree.nodes(data="prediction")):
        raise TreeError(
            f"Some leaves of this tree have no answer yet. Give its table with {option_text('data')}, "
            "or type an answer at each leaf."
        )


def plain(value: Any) -> Any:
    """A numpy scalar, which an edited graph or a student's dict may hold, as Python's own."""
    return value.item() if isinstance(value, np.generic) else value


def _check_shape(tree: nx.DiGraph) -> None:
    if len(tree) > limits.NODES:
        raise LimitError(
            f"The tree has over {limits.NODES:,} nodes. Grow a smaller one with {option_text('max_depth')}."
        )
    roots = []
    for node, parents in tree.in_degree():
        if parents > 1:
            raise TreeError(f"The graph is not a tree: node {node!r} has {parents} parents. Remove the extra edges.")
        if not parents:
            roots.append(node)
    if len(tree) == 0:
        raise TreeError("The graph is not a tree: it has no nodes. Make one with id3 or from_dict.")
    if len(roots) > 1:
        raise TreeError(f"The graph is not a tree: nodes {roots[0]!r} and {roots[1]!r} are both roots. Remove one.")
    levels = levels_of(tree, *roots) if roots else []
    if sum(map(len, levels)) < len(tree):
        raise TreeError("The graph is not a tree: it has a cycle. Remove the edge that leads back.")
    if len(levels) - 1 > limits.DEPTH:
        raise LimitError(
            f"The tree is over {limits.DEPTH:,} levels deep. Grow a smaller one with {option_text('max_depth')}."
        )


def _check_graph_attributes(graph: Mapping[str, Any]) -> None:
    def expect(name: str, holds: Callable[[Any], bool], expected: str) -> None:
        if graph.get(name) is not None and not holds(graph[name]):
            raise _wrong("The graph", name, expected)

    kinds = get_args(Kind)
    for name in ("classes", "features", "whole_numbers", "pooled"):
        expect(name, _is_list_of_labels, "a list of names")
    for name in ("target", "algorithm", "criterion", "outline"):
        expect(name, _is_label, "a name")
    for name in ("reading", "holdout", "model"):
        expect(name, lambda value: isinstance(value, Mapping), "a dict")
    expect("task", get_args(Task).__contains__, " or ".join(get_args(Task)))
    expect("target_kind", kinds.__contains__, "one of " + ", ".join(kinds))
    expect("kinds", _is_dict_of(kinds.__contains__), "a dict from features to " + ", ".join(kinds))
    expect("categories", _is_dict_of(_is_list_of_labels), "a dict from features to lists of categories")
    expect("pruning", lambda steps: isinstance(steps, list) and all(isinstance(s, Mapping) for s in steps), "dicts")


def _check_node(node: Node, attributes: Mapping[str, Any], splits: bool, classes: set[Label], regression: bool) -> None:
    needed = "feature" if splits else "prediction"
    if not _is_label(attributes.get(needed)) and (splits or attributes.get("reason") not in _UNANSWERED):
        raise _wrong(f"Node {node!r}", needed, "text or a number")
    for name, value in attributes.items():
        if value is None:
            continue
        if name in _SIZES:
            expected = "" if _is_size(value) else "a number, 0 or more"
        elif name in _FIGURES or (name == "prediction" and regression):
            expected = "" if _is_number(value) else "a number"
        elif name == "prediction":
            expected = "" if _is_label(value) else "text or a number"
        elif name == "quartiles":
            is_pair = isinstance(value, list | tuple) and len(value) == 2
            expected = "" if is_pair and all(map(_is_number, value)) else "two numbers"
        elif name in ("name", "note"):
            expected = "" if _is_label(value) else "text"
        elif name in ("counts", "row_counts"):
            weighed = isinstance(value, _MAPPINGS) and all(map(_is_size, value.values()))
            expected = "" if weighed and all(map(_is_label, value.keys() - classes)) else "a dict of class weights"
        else:
            expected = "a list of features" if name == "ties" and not _is_list_of_labels(value) else ""
        if expected:
            raise _wrong(f"Node {node!r}", name, expected)


def _check_edge(node: Node, child: Node, edge: Mapping[str, Any], kind: Kind) -> None:
    op, value = edge.get("op", "="), edge.get("value")
    if op not in OPS:
        raise _wrong(f"The edge from {node!r} to {child!r}", "op", "one of " + ", ".join(OPS))
    if op in THRESHOLD_OPS:
        holds, expected = _is_threshold(value, kind), "a number"
    elif op in LIST_OPS:
        holds, expected = _is_list_of_labels(value), "a list of categories"
    else:
        holds, expected = _is_label(value), "text or a number"
    if not holds:
        raise _wrong(f"The edge from {node!r} to {child!r}", "value", expected)
    if edge.get("seen") is not None and not _is_list_of_labels(edge["seen"]):
        raise _wrong(f"The edge from {node!r} to {child!r}", "seen", "a list of categories")


def _are_distinct_categories(edges: Collection[Mapping[str, Any]]) -> bool:
    """The usual split of a large tree, which needs no further check."""
    values = {edge["value"] for edge in edges if edge.get("op", "=") == "=" and not edge.get("missing")}
    return len(values) == len(edges)


def _check_siblings(node: Node, tests: list[BranchTest]) -> None:
    """A row must have one way to go. Only a category may have no branch, and then the row stops at the node."""
    if sum(test.missing for test in tests) > 1:
        raise TreeError(f"Two branches of node {node!r} both take the missing values. Keep 'missing' on one.")
    if any(test.is_threshold for test in tests):
        sides = {test.is_upper_bound for test in tests if test.is_threshold}
        if len(tests) != 2 or len(sides) != 2 or tests[0].boundary != tests[1].boundary:
            listed = " and ".join(f"{test.op} {test.value!r}" for test in tests[:3])
            raise TreeError(
                f"The branches of node {node!r} ({listed}) overlap or leave a hole. "
                "Give it two branches with the same threshold: <= and >, or < and >=."
            )
        return
    named = [category for test in tests if not test.negated for category in set(test.categories)]
    negated = [set(test.categories) for test in tests if test.negated]
    if len(set(named)) < len(named) or len(negated) > 1 or (negated and not negated[0].issuperset(named)):
        raise TreeError(f"The branches of node {node!r} overlap: two take the same category. Give it to one.")


def _is_threshold(value: Any, kind: Kind) -> bool:
    if isinstance(value, float) and value == inf:  # it separates the known values from the missing ones
        return True
    try:
        return _is_number(value) and (kind not in TIME_KINDS or bool(number_text(value, kind)))
    except OverflowError:
        return False


def _is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and abs(value) < 1e308


def _is_label(value: Any) -> bool:
    if isinstance(value, str):
        if len(value) > limits.LABEL_CHARACTERS:
            raise LimitError(f"The label {quoted(value)} has over {limits.LABEL_CHARACTERS:,} characters. Shorten it.")
        return True
    return _is_number(value)


def _is_size(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and 0 <= value < 1e308


def _is_list_of_labels(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_label, value))


def _is_dict_of(holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, Mapping) and all(map(holds, value.values()))


def _wrong(where: str, name: str, expected: str) -> TreeError:
    return TreeError(f"{where} needs its {name!r} to be {expected}. Fix that attribute.")
