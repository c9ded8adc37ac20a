"""The nested dicts of textbook code, with or without the tree's figures."""

import re
from collections.abc import Mapping
from copy import deepcopy
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import networkx as nx

from dtviz import limits
from dtviz.errors import LimitError, TreeError, quoted
from dtviz.table.values import EPOCH, Kind, number_text
from dtviz.tree.schema import THRESHOLD_OPS, check_tree, classes_of, plain
from dtviz.tree.walk import Node, parent_of, preorder, root_of

if TYPE_CHECKING:
    from dtviz.diagram.drawing import Drawing

_GRAPH_KEYS = ("target", "features", "classes", "algorithm", "criterion", "kinds")
_EDGE_KEYS = ("op", "value", "decimals", "missing")
_BOUND = re.compile(r"\s*(<=|≤|>)\s*(\S.*?)\s*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?%?|inf")
_OR_MISSING = " or missing"


def to_dict(tree: nx.DiGraph, stats: bool = False) -> Any:
    """`{feature: {value: subtree or class}}`. With `stats`, each node is a dict of its attributes and `branches`."""
    check_tree(tree)
    kinds, root = tree.graph.get("kinds") or {}, root_of(tree)
    branches: dict[Node, dict[Any, Any]] = {}
    nested = None
    for node, _ in preorder(tree):
        attributes, parent = tree.nodes[node], parent_of(tree, node)
        if tree.succ[node]:
            branches[node] = {}
        if stats:
            about = {key: tree.graph[key] for key in _GRAPH_KEYS if key in tree.graph} if node == root else {}
            about |= {**(tree.edges[parent, node] if node != root else {}), **attributes}
            part = deepcopy(about) | ({"branches": branches[node]} if node in branches else {})
        else:
            part = {attributes["feature"]: branches[node]} if node in branches else attributes["prediction"]
        if node == root:
            nested = part
            continue
        key = _key(tree.edges[parent, node], kinds.get(tree.nodes[parent]["feature"], "number"))
        if key in branches[parent]:
            raise TreeError(f"Node {parent!r} has two branches for {quoted(key)}, and a dict holds one. Mend one.")
        branches[parent][key] = part
    return nested


def from_dict(nested: Any, target: str | None = None) -> nx.DiGraph:
    """A tree from either form that `to_dict` gives, or from the dict that your own ID3 printed."""
    tree = nx.DiGraph()
    if _has_stats(nested):
        tree.graph.update(deepcopy({key: nested[key] for key in _GRAPH_KEYS if key in nested}))
    kinds = {}
    stack: list[tuple[Any, int | None, dict[str, Any], int]] = [(nested, None, {}, 0)]
    while stack:
        part, parent, edge, depth = stack.pop()
        if depth > limits.DEPTH or len(tree) >= limits.NODES:
            raise LimitError(
                f"The dict is over {limits.DEPTH:,} levels deep or {limits.NODES:,} nodes large. "
                "Check that it does not contain itself."
            )
        node, (attributes, branches) = len(tree), _node(part)
        tree.add_nodes_from([(node, attributes)])
        if parent is not None:
            stated = {key: plain(part[key]) for key in _EDGE_KEYS if key in part} if _has_stats(part) else {}
            tree.add_edges_from([(parent, node, stated if "value" in stated else edge)])
        edges, kind = _edges([plain(key) for key in branches])
        if branches and isinstance(attributes.get("feature"), str):
            kinds[attributes["feature"]] = kind
        stack += [(child, node, each, depth + 1) for child, each in zip(branches.values(), edges, strict=True)][::-1]
    tree.graph.setdefault("kinds", kinds)
    if target is not None:
        tree.graph["target"] = target
    check_tree(tree)
    asked = dict.fromkeys(tree.nodes[node]["feature"] for node in tree if tree.succ[node])
    tree.graph.setdefault("features", list(asked))
    tree.graph["classes"] = classes_of(tree)
    return tree


def write(drawing: "Drawing") -> str:
    if max(depth for _, depth in preorder(drawing.tree)) > limits.NESTED_DICT_DEPTH:
        raise LimitError(
            f"Python cannot read back the text of a dict over {limits.NESTED_DICT_DEPTH} levels deep. "
            "Use --format json, or --max-depth."
        )
    return f"{to_dict(drawing.tree)!r}\n"


def _key(edge: Mapping[str, Any], kind: Kind) -> Any:
    op, value = edge.get("op", "="), edge["value"]
    if op in THRESHOLD_OPS:
        text = number_text(value, kind, None if "date" in kind else edge.get("decimals"))
        return f"{op} {text}{_OR_MISSING if edge.get('missing') else ''}"
    value = tuple(value) if isinstance(value, list) else value
    return value if op in ("=", "in") else f"!= {value}"


def _has_stats(part: Any) -> bool:
    """In the classic form, the one key is a feature and its value is a dict."""
    if not isinstance(part, Mapping) or (len(part) == 1 and isinstance(next(iter(part.values())), Mapping)):
        return False
    return "prediction" in part or "branches" in part


def _node(part: Any) -> tuple[dict[str, Any], Mapping[Any, Any]]:
    """A node's attributes and branches."""
    if _has_stats(part):
        own = {key: value for key, value in part.items() if key not in ("branches", *_GRAPH_KEYS, *_EDGE_KEYS)}
        attributes, branches = deepcopy(own), part.get("branches", {})
        if isinstance(branches, Mapping):
            return attributes, branches
    elif isinstance(plain(part), str | int | float):
        return {"prediction": plain(part), "reason": "imported"}, {}
    elif isinstance(part, Mapping) and len(part) == 1:
        ((feature, branches),) = part.items()
        if isinstance(branches, Mapping) and branches:
            return {"feature": plain(feature)}, branches
    found = f"a dict with the keys {quoted(list(part))}" if isinstance(part, Mapping) else f"a {type(part).__name__}"
    raise TreeError(f"The dict is not a tree: it holds {found} where a class or {{feature: {{value: …}}}} belongs.")


def _edges(keys: list[Any]) -> tuple[list[dict[str, Any]], Kind]:
    """Keys are categories, unless two of them are plainly the two sides of one test."""
    if len(keys) == 2 and (sides := _sides_of_threshold(keys)):
        return sides
    edges = [{"op": "in", "value": list(key)} if isinstance(key, tuple) else {"op": "=", "value": key} for key in keys]
    for place, other in ((0, 1), (1, 0)) if len(keys) == 2 else ():
        if keys[place] == f"!= {keys[other]}":
            edges[place] = {"op": "!=" if edges[other]["op"] == "=" else "not in", "value": edges[other]["value"]}
    return edges, "category"


def _sides_of_threshold(keys: list[Any]) -> tuple[list[dict[str, Any]], Kind] | None:
    first, second = (_BOUND.fullmatch(str(key).removesuffix(_OR_MISSING)) for key in keys)
    if not first or not second or first[2] != second[2] or (first[1] == ">") == (second[1] == ">"):
        return None
    text = first[2]
    kind: Kind = "percent" if text.endswith("%") else "number"
    if _NUMBER.fullmatch(text):
        value = float(text.removesuffix("%"))
    else:
        try:
            value = (datetime.fromisoformat(text) - EPOCH) / timedelta(days=1)
        except (ValueError, TypeError):
            return None
        kind = "datetime" if ":" in text else "date"
    edges = [{"op": ">" if side[1] == ">" else "<=", "value": value} for side in (first, second)]
    return [
        edge | ({"missing": True} if key.endswith(_OR_MISSING) else {}) for edge, key in zip(edges, keys, strict=True)
    ], kind
