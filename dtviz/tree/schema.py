"""Checks that a graph is a decision tree as docs/graph.md describes it, since users edit graphs and saved files."""

from collections.abc import Mapping
from math import inf
from numbers import Real
from typing import Any, get_args

import networkx as nx
import numpy as np

from dtviz import limits
from dtviz.errors import LimitError, TreeError, quoted
from dtviz.table.values import Kind, Label, number_text
from dtviz.tree.walk import Node, preorder

THRESHOLD_OPS = ("<=", ">")
LIST_OPS = ("in", "not in")
OPS = ("=", "!=", *THRESHOLD_OPS, *LIST_OPS)
_NUMBERS: Any = (int, float, Real)  # the first two are only quicker to test


def check_is_graph(tree: object) -> None:
    if not isinstance(tree, nx.DiGraph) or tree.is_multigraph():
        raise TreeError(f"Expected a networkx DiGraph, not {type(tree).__name__}. Make one with id3 or from_dict.")


def check_tree(tree: nx.DiGraph) -> None:
    check_is_graph(tree)
    _check_shape(tree)
    _check_graph_attributes(tree.graph)
    classes = set(tree.graph.get("classes") or ())
    kinds = tree.graph.get("kinds") or {}
    for node, branches in tree.adjacency():
        attributes = tree.nodes[node]
        _check_node(node, attributes, bool(branches), classes)
        for child, edge in branches.items():
            _check_edge(node, child, edge, kinds.get(attributes["feature"], "number"))


def plain(value: Any) -> Any:
    """A numpy scalar, which an edited graph or a student's dict may hold, as Python's own."""
    return value.item() if isinstance(value, np.generic) else value


def classes_of(tree: nx.DiGraph) -> list[Label]:
    """The declared classes, then any that only an edit or a bare dict mentions."""
    classes = dict.fromkeys(tree.graph.get("classes") or ())
    for attributes in tree.nodes.values():
        if not classes.keys() >= (counts := attributes.get("counts") or {}).keys():
            classes.update(dict.fromkeys(counts))
        if attributes.get("prediction") is not None:
            classes.setdefault(attributes["prediction"])
    return list(classes)


def _check_shape(tree: nx.DiGraph) -> None:
    if len(tree) > limits.NODES:
        raise LimitError(f"The tree has over {limits.NODES:,} nodes. Grow a smaller one with --max-depth.")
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
    depths = [depth for _, depth in preorder(tree)] if roots else []
    if len(depths) < len(tree):
        raise TreeError("The graph is not a tree: it has a cycle. Remove the edge that leads back.")
    if max(depths) > limits.DEPTH:
        raise LimitError(f"The tree is over {limits.DEPTH:,} levels deep. Grow a smaller one with --max-depth.")


def _check_graph_attributes(graph: Mapping[str, Any]) -> None:
    for name in ("classes", "features"):
        labels = graph.get(name) or []
        _expect(isinstance(labels, list | tuple) and all(map(_is_label, labels)), "The graph", name, "a list of names")
    for name in ("target", "algorithm", "criterion"):
        _expect(graph.get(name) is None or _is_label(graph[name]), "The graph", name, "a name")
    kinds = graph.get("kinds") or {}
    known = isinstance(kinds, Mapping) and all(kind in get_args(Kind) for kind in kinds.values())
    _expect(known, "The graph", "kinds", "a dict from features to " + ", ".join(get_args(Kind)))


def _check_node(node: Node, attributes: Mapping[str, Any], splits: bool, classes: set[Label]) -> None:
    where = f"Node {node!r}"
    needed = "feature" if splits else "prediction"
    _expect(_is_label(attributes.get(needed)), where, needed, "text or a number")
    prediction = attributes.get("prediction")
    _expect(prediction is None or _is_label(prediction), where, "prediction", "text or a number")
    for name, least in (("samples", 0), ("entropy", -inf), ("gain", -inf), ("score", -inf)):
        if (figure := attributes.get(name)) is not None:
            _expect(_is_number(figure) and figure >= least, where, name, "a count" if least == 0 else "a number")
    if (counts := attributes.get("counts")) is not None:
        weighed = isinstance(counts, Mapping) and all(_is_number(weight) and weight >= 0 for weight in counts.values())
        _expect(weighed and all(map(_is_label, counts.keys() - classes)), where, "counts", "a dict of class weights")
    if ties := attributes.get("ties"):
        _expect(isinstance(ties, list | tuple) and all(map(_is_label, ties)), where, "ties", "a list of features")


def _check_edge(node: Node, child: Node, edge: Mapping[str, Any], kind: Kind) -> None:
    where = f"The edge from {node!r} to {child!r}"
    op, value = edge.get("op", "="), edge.get("value")
    _expect(op in OPS, where, "op", "one of " + ", ".join(OPS))
    if op in THRESHOLD_OPS:
        _expect(_is_threshold(value, kind), where, "value", "a number")
        decimals = edge.get("decimals")
        _expect(decimals is None or (isinstance(decimals, int) and 0 <= decimals < 400), where, "decimals", "a count")
    elif op in LIST_OPS:
        _expect(isinstance(value, list | tuple) and all(map(_is_label, value)), where, "value", "a list of categories")
    else:
        _expect(_is_label(value), where, "value", "text or a number")


def _is_threshold(value: Any, kind: Kind) -> bool:
    if kind not in ("date", "datetime"):
        # scikit-learn parts known values from gaps with an infinite threshold.
        return _is_number(value) or value == inf
    try:
        return _is_number(value) and bool(number_text(value, kind))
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


def _expect(holds: bool, where: str, name: str, expected: str) -> None:
    if not holds:
        raise TreeError(f"{where} needs its {name!r} to be {expected}. Mend that attribute.")
