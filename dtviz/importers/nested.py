"""Reading the nested dicts of textbook code, with or without the tree's figures."""

import re
from collections.abc import Mapping
from copy import deepcopy
from datetime import datetime, timedelta
from typing import Any

import networkx as nx

from dtviz import limits
from dtviz.errors import LimitError, TreeError, quoted
from dtviz.table.values import EPOCH, Kind
from dtviz.tree.info import GRAPH_ATTRIBUTES, classes_of
from dtviz.tree.schema import check_tree, plain
from dtviz.tree.splits import EDGE_ATTRIBUTES

_BOUND = re.compile(r"\s*(<=|≤|>)\s*(\S.*?)\s*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?%?|inf")
_OR_MISSING = " or missing"


def from_dict(nested: Any, target: str | None = None) -> nx.DiGraph:
    """A tree from either form that `to_dict` gives, or from the dict that your own ID3 printed."""
    tree = nx.DiGraph()
    if _has_stats(nested):
        tree.graph.update(deepcopy({key: nested[key] for key in GRAPH_ATTRIBUTES if key in nested}))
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
            stated = {key: plain(part[key]) for key in EDGE_ATTRIBUTES if key in part} if _has_stats(part) else {}
            tree.add_edges_from([(parent, node, stated if "value" in stated else edge)])
        edges, kind = _edges([plain(key) for key in branches])
        if branches and isinstance(attributes.get("feature"), str):
            kinds[attributes["feature"]] = kind
        stack += [(child, node, each, depth + 1) for child, each in zip(branches.values(), edges, strict=True)][::-1]
    tree.graph.setdefault("kinds", kinds)
    tree.graph.setdefault("task", "classification")
    if target is not None:
        tree.graph["target"] = target
    check_tree(tree)
    asked = dict.fromkeys(tree.nodes[node]["feature"] for node in tree if tree.succ[node])
    tree.graph.setdefault("features", list(asked))
    tree.graph["classes"] = classes_of(tree)
    return tree


def _has_stats(part: Any) -> bool:
    """In the classic form, the one key is a feature and its value is a dict."""
    if not isinstance(part, Mapping) or (len(part) == 1 and isinstance(next(iter(part.values())), Mapping)):
        return False
    return "prediction" in part or "branches" in part


def _node(part: Any) -> tuple[dict[str, Any], Mapping[Any, Any]]:
    """A node's attributes and branches."""
    if _has_stats(part):
        own = {
            key: value for key, value in part.items() if key not in ("branches", *GRAPH_ATTRIBUTES, *EDGE_ATTRIBUTES)
        }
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
