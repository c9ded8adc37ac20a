"""The saved file's name and version, and the migration of trees that earlier releases saved."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import networkx as nx

from dtviz.table.values import DAY_MILLISECONDS

FORMAT = "dtviz-tree"
VERSION = 2
# In the file these are lists, in the order of the classes.
COUNT_ATTRIBUTES = ("counts", "row_counts")

# In version 1 these names were free, so there they are a user's own.
_NEW_ON_GRAPH = ("task", "target_kind", "whole_numbers", "reading", "holdout", "precision", "boosted", "model")
_NEW_ON_NODES = ("weight", "effective_samples", "row_counts", "mean", "sd", "cover")
_NEW_ON_EDGES = ("missing_seen",)
_WORKBOOK_DAY_0 = -25_568  # 1899-12-31


def upgrade(tree: nx.DiGraph, version: int) -> None:
    """Brings a graph that was saved in `version` up to date, in place. It has not been checked yet."""
    if version == 1:
        _from_version_1(tree)


def _from_version_1(tree: nx.DiGraph) -> None:
    _set_aside(tree.graph, _NEW_ON_GRAPH)
    tree.graph["task"] = "classification"
    # Only scikit-learn's trees were called cart. They compare in 32 bits.
    if imported := tree.graph.get("algorithm") == "cart":
        tree.graph["precision"] = "float32"
    for node, attributes in tree.nodes(data=True):
        _set_aside(attributes, _NEW_ON_NODES)
        edges = tree.succ[node]
        sizes = [size if isinstance(size := tree.nodes[child].get("samples"), Real) else 0 for child in edges]
        for edge, size in zip(edges.values(), sizes, strict=True):
            _set_aside(edge, _NEW_ON_EDGES)
            edge.pop("decimals", None)  # a threshold is now shown as it is held
            # scikit-learn names the larger branch for missing values even where it has met none.
            if imported and edge.get("missing") and size == max(sizes):
                edge["missing_seen"] = False
        _remove_overlap(list(edges.values()))
    if imported:
        _separate_weights_from_rows(tree)
    if isinstance(kinds := tree.graph.get("kinds"), dict):
        _upgrade_moments(tree, kinds)


def _set_aside(attributes: dict[str, Any], names: Iterable[str]) -> None:
    for name in attributes.keys() & names:
        attributes[f"user_{name}"] = attributes.pop(name)


def _separate_weights_from_rows(tree: nx.DiGraph) -> None:
    """Version 1 held a model's weights as `samples`. A fraction gives that away, since the model shares no rows."""
    nodes = tree.nodes.values()
    if any(isinstance(size := node.get("samples"), float) and size % 1 for node in nodes):
        tree.graph["model"] = {"library": "scikit-learn", "weighted": True}
        for node in nodes:
            if "samples" in node:
                node["weight"] = node.pop("samples")


def _upgrade_moments(tree: nx.DiGraph, kinds: dict[Any, Any]) -> None:
    """Version 1 held a workbook's times of day as moments on its day 0, and zoned times in UTC."""
    for name in [name for name, kind in kinds.items() if kind == "datetime"]:
        edges = [edge for node, _, edge in tree.edges(data=True) if tree.nodes[node].get("feature") == name]
        days = [edge["value"] // 1 if isinstance(edge.get("value"), float) else None for edge in edges]
        if set(days) == {_WORKBOOK_DAY_0}:
            kinds[name] = "time"
            for edge in edges:
                edge["value"] = round(edge["value"] % 1 * DAY_MILLISECONDS) / DAY_MILLISECONDS
        else:
            tree.graph.setdefault("reading", {"zones": {}})["zones"][name] = "UTC"


def _remove_overlap(edges: list[dict[str, Any]]) -> None:
    """Where two edited thresholds overlapped, the first branch took the rows. So its threshold is the real one."""
    by_op = {str(edge.get("op")): edge.get("value") for edge in edges}
    upper, lower = by_op.get("<="), by_op.get(">")
    if len(edges) == 2 and isinstance(upper, Real) and isinstance(lower, Real) and lower < upper:
        edges[1]["value"] = edges[0]["value"]
