"""The saved file's name and version, and the migration of trees that earlier releases saved."""

from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

import networkx as nx

from dtviz.table.values import DAY_MILLISECONDS
from dtviz.tree.info import GRAPH_ATTRIBUTES
from dtviz.tree.splits import EDGE_ATTRIBUTES, mark_counted

FORMAT = "dtviz-tree"
VERSION = 3
# In the file these are lists, in the order of the classes.
COUNT_ATTRIBUTES = ("counts", "row_counts")

# The names that each version took. In an earlier one they were free, so there they are a user's own.
_NEW_ON_GRAPH = {
    2: ("task", "target_kind", "whole_numbers", "reading", "holdout", "precision", "boosted", "model"),
    3: ("steered", "guided", "skewed", "pooled"),
}
_NEW_ON_NODES = {
    2: ("weight", "effective_samples", "row_counts", "mean", "sd", "cover"),
    3: ("name", "note", "chosen", "checksum", "groups", "median", "quartiles"),
}
_NEW_ON_EDGES = {2: ("missing_seen",), 3: ("seen",)}
_WORKBOOK_DAY_0 = -25_568  # 1899-12-31


def upgrade(tree: nx.DiGraph, version: int) -> None:
    """Brings a graph that was saved in `version` up to date, in place. It has not been checked yet."""
    for later in range(version + 1, VERSION + 1):
        _set_aside([tree.graph], _NEW_ON_GRAPH[later])
        _set_aside(tree.nodes.values(), _NEW_ON_NODES[later])
        _set_aside(tree.edges.values(), _NEW_ON_EDGES[later])
    if version == 1:
        _from_version_1(tree)
    if version < VERSION:
        mark_counted(tree)


def inherited_attributes(version: int) -> tuple[Collection[str], Collection[str]]:
    """In a nested dict of that version, the names that belong to the graph at the root, and to the edge elsewhere."""
    if version == 1:
        return ("target", "features", "classes", "algorithm", "criterion", "kinds"), (
            "op",
            "value",
            "decimals",
            "missing",
        )
    if version == 2:
        return {*GRAPH_ATTRIBUTES, *_NEW_ON_GRAPH[2]} - set(_NEW_ON_GRAPH[3]), set(EDGE_ATTRIBUTES) - set(
            _NEW_ON_EDGES[3]
        )
    return GRAPH_ATTRIBUTES, EDGE_ATTRIBUTES


def _from_version_1(tree: nx.DiGraph) -> None:
    tree.graph["task"] = "classification"
    # Only scikit-learn's trees were called cart. They compare in 32 bits.
    if imported := tree.graph.get("algorithm") == "cart":
        tree.graph["precision"] = "float32"
    for _, edges in tree.adjacency():
        sizes = [size if isinstance(size := tree.nodes[child].get("samples"), Real) else 0 for child in edges]
        for edge, size in zip(edges.values(), sizes, strict=True):
            edge.pop("decimals", None)  # a threshold is now shown as it is held
            # scikit-learn names the larger branch for missing values even where it has met none.
            if imported and edge.get("missing") and size == max(sizes):
                edge["missing_seen"] = False
        _remove_overlap(list(edges.values()))
    if imported:
        _separate_weights_from_rows(tree)
    if isinstance(kinds := tree.graph.get("kinds"), dict):
        _upgrade_moments(tree, kinds)


def _set_aside(records: Iterable[dict[str, Any]], names: Collection[str]) -> None:
    for attributes in records:
        for name in sorted(attributes.keys() & names):
            free = name
            while free in attributes:
                free = f"user_{free}"
            attributes[free] = attributes.pop(name)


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
