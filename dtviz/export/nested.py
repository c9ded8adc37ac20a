"""The nested dicts of textbook code, with or without the tree's figures."""

from copy import deepcopy
from typing import Any

import networkx as nx

from dtviz import limits
from dtviz.errors import LimitError, TreeError, quoted
from dtviz.options import option_text
from dtviz.table.values import Kind, number_text
from dtviz.tree.info import GRAPH_ATTRIBUTES, info_of
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import LIST_OPS, BranchTest, branch_to, feature_of
from dtviz.tree.walk import Node, depth_of, parent_of, preorder, root_of

_OR_MISSING = " or missing"


def to_dict(tree: nx.DiGraph, stats: bool = False) -> Any:
    """`{feature: {value: subtree or class}}`. With `stats`, each node is a dict of its attributes and `branches`."""
    check_tree(tree)
    info, root = info_of(tree), root_of(tree)
    branches: dict[Node, dict[Any, Any]] = {}
    nested = None
    for node, _ in preorder(tree):
        attributes, parent = tree.nodes[node], parent_of(tree, node)
        if tree.succ[node]:
            branches[node] = {}
        if stats:
            about = {key: tree.graph[key] for key in GRAPH_ATTRIBUTES if key in tree.graph} if node == root else {}
            about |= {**(tree.edges[parent, node] if node != root else {}), **attributes}
            part = deepcopy(about) | ({"branches": branches[node]} if node in branches else {})
        else:
            part = {attributes["feature"]: branches[node]} if node in branches else attributes["prediction"]
        if node == root:
            nested = part
            continue
        key = _key(branch_to(tree, node), info.kind(feature_of(tree, parent)))
        if key in branches[parent]:
            raise TreeError(f"Node {parent!r} has two branches for {quoted(key)}, and a dict holds one. Fix one.")
        branches[parent][key] = part
    return nested


def write(tree: nx.DiGraph) -> str:
    if depth_of(tree) > limits.NESTED_DICT_DEPTH:
        raise LimitError(
            f"Python cannot read back the text of a dict over {limits.NESTED_DICT_DEPTH} levels deep. "
            f"Save it as .json, or {option_text('max_depth')}."
        )
    return f"{to_dict(tree)!r}\n"


def _key(test: BranchTest, kind: Kind) -> Any:
    if test.is_threshold:
        return f"{test.op} {number_text(test.value, kind)}{_OR_MISSING if test.missing else ''}"
    value = test.categories if test.op in LIST_OPS else test.value
    return f"!= {value}" if test.negated else value
