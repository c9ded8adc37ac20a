"""The nested dicts of textbook code, with or without the tree's figures."""

import logging
from copy import deepcopy
from math import isinf
from typing import Any

import networkx as nx

from dtviz import limits
from dtviz.errors import LimitError
from dtviz.export.missing_values import blended_in_training
from dtviz.export.moments import in_whole_units
from dtviz.importers.branch_keys import OR_MISSING, read_keys
from dtviz.importers.nested import are_means
from dtviz.options import option_text
from dtviz.table.values import TIME_KINDS, Kind, Label, number_text
from dtviz.tree.info import GRAPH_ATTRIBUTES, info_of
from dtviz.tree.saved_format import FORMAT, VERSION
from dtviz.tree.schema import check_answers, check_tree, plain
from dtviz.tree.splits import LIST_OPS, BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, leaves_of, parent_of, preorder, root_of

log = logging.getLogger("dtviz")


def to_dict(tree: nx.DiGraph, stats: bool = False) -> Any:
    """`{feature: {value: subtree or class}}`. With `stats`, each node is a dict of its attributes and `branches`."""
    check_tree(tree)
    info = info_of(tree)
    leaves = {} if stats else _classic_leaves(tree)
    parts: dict[Node, Any] = {}
    for node, _ in reversed(list(preorder(tree))):
        if is_leaf(tree, node):
            parts[node] = _attributes(tree, node) if stats else leaves[node]
            continue
        feature, tests = plain(feature_of(tree, node)), branches_of(tree, node)
        keys = _keys(feature, [test._replace(seen=None) for test in tests.values()], info.kind(feature))
        branches = {key: parts.pop(child) for key, child in zip(keys, tests, strict=True)}
        parts[node] = _attributes(tree, node) | {"branches": branches} if stats else {feature: branches}
    if not stats and blended_in_training(tree):
        log.info(
            "A classic dict holds no counts, so it cannot weigh the branches for a row with a missing value. "
            "To predict such rows as this tree does, save it as .json, or use to_dict(tree, stats=True)."
        )
    return parts[root_of(tree)]


def write(tree: nx.DiGraph) -> str:
    if depth_of(tree) > limits.NESTED_DICT_DEPTH:
        raise LimitError(
            f"Python cannot read back the text of a dict over {limits.NESTED_DICT_DEPTH} levels deep. "
            f"Save it as .json, or give {option_text('max_depth')}."
        )
    return f"{to_dict(tree)!r}\n"


def _attributes(tree: nx.DiGraph, node: Node) -> dict[str, Any]:
    """A node's own, after those of the edge above it, or of the graph for the root."""
    if (parent := parent_of(tree, node)) is not None:
        return deepcopy({**tree.edges[parent, node], **tree.nodes[node]})
    about = {key: tree.graph[key] for key in GRAPH_ATTRIBUTES if key in tree.graph}
    return deepcopy({**about, "task": info_of(tree).task, FORMAT: VERSION, **tree.nodes[node]})


def _classic_leaves(tree: nx.DiGraph) -> dict[Node, Any]:
    """A leaf is its bare answer, unless that would pass for another kind: then it is `{"mean": 3.0}` or the like."""
    check_answers(tree)
    info = info_of(tree)
    answers = {leaf: plain(value_of(tree, leaf).prediction) for leaf in leaves_of(tree)}
    if not info.boosted and are_means(answers.values()) == info.is_regression:
        return answers
    name = "score" if info.boosted else "mean" if info.is_regression else "label"
    return {leaf: {name: answer} for leaf, answer in answers.items()}


def _keys(feature: Label, tests: list[BranchTest], kind: Kind) -> list[Any]:
    """Bare categories wherever they read back as themselves. Otherwise each key states its test."""
    if tests[0].is_threshold:
        return [_threshold_key(test, kind) for test in tests]
    bare = [f"!= {test.value}" if test.negated else plain(test.value) for test in tests]
    if not any(test.op in LIST_OPS for test in tests) and read_keys(feature, bare) == (feature, tests, "category"):
        return bare
    return [_category_key(test) for test in tests]


def _threshold_key(test: BranchTest, kind: Kind) -> str:
    if kind not in TIME_KINDS:
        return _stated(test, test.op, number_text(test.value, kind))
    if isinf(test.value):  # no date says this, but an empty list also separates the known values from the missing
        return _stated(test, "not in" if test.is_upper_bound else "in", "[]")
    test = in_whole_units(test, kind)
    sign = "+" if kind == "duration" and test.value >= 0 else ""  # or 21:30 would be a time of day
    return _stated(test, test.op, sign + number_text(test.value, kind))


def _category_key(test: BranchTest) -> str:
    values = [plain(category) for category in test.categories]
    return _stated(test, "==" if test.op == "=" else test.op, repr(values if test.op in LIST_OPS else values[0]))


def _stated(test: BranchTest, op: str, value: str) -> str:
    return f"{op} {value}{OR_MISSING if test.missing else ''}"
