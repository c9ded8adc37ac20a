"""A graph as whole records for saving, and the migration of trees that earlier releases saved."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from numbers import Real
from typing import Any, NamedTuple

import networkx as nx

from dtviz.table.values import DAY_MILLISECONDS
from dtviz.tree.info import GRAPH_ATTRIBUTES, info_of
from dtviz.tree.splits import EDGE_ATTRIBUTES, mark_counted
from dtviz.tree.walk import Node, parent_of

FORMAT = "dtviz-tree"
VERSION = 3
# In the file these are lists, in the order of the classes.
COUNT_ATTRIBUTES = ("counts", "row_counts")

# The names that each version took. In an earlier one they were free, so there they are a user's own.
_NEW_ON_GRAPH = {
    2: ("task", "target_kind", "whole_numbers", "reading", "holdout", "precision", "boosted", "model"),
    3: ("steered", "outline", "guided", "skewed", "pooled"),
}
_NEW_ON_NODES = {
    2: ("weight", "effective_samples", "row_counts", "mean", "sd", "cover"),
    3: ("name", "note", "line", "chosen", "checksum", "groups", "median", "quartiles", "true_mean"),
}
_NEW_ON_EDGES = {2: ("missing_seen",), 3: ("seen",)}
_WORKBOOK_DAY_0 = -25_568  # 1899-12-31


class Records(NamedTuple):
    """Every attribute of a graph, a user's own included. The edges are by parent and child."""

    graph: dict[str, Any]
    nodes: dict[Node, dict[str, Any]]
    edges: dict[tuple[Node, ...], dict[str, Any]]

    def as_graph(self, version: int = VERSION) -> nx.DiGraph:
        """The graph of records that were saved in `version`, brought up to date. It has not been checked yet."""
        tree = nx.DiGraph()
        tree.graph.update(self.graph)
        # networkx adds bare nodes, and edges in bulk, several times as fast as one by one.
        tree.add_nodes_from(self.nodes)
        for node, attributes in tree.nodes(data=True):
            attributes.update(self.nodes[node])
        tree.add_edges_from((*ends, edge) for ends, edge in self.edges.items())
        _upgrade(tree, version)
        return tree


def records_of(tree: nx.DiGraph) -> Records:
    return Records(tree.graph, dict(tree.nodes.items()), dict(tree.edges.items()))


def nested_record(tree: nx.DiGraph, node: Node) -> dict[str, Any]:
    """A node's attributes, after those of the edge above it, or of the graph for the root."""
    if (parent := parent_of(tree, node)) is not None:
        return deepcopy({**tree.edges[parent, node], **tree.nodes[node]})
    about = {key: tree.graph[key] for key in GRAPH_ATTRIBUTES if key in tree.graph}
    return deepcopy({**about, "task": info_of(tree).task, FORMAT: VERSION, **tree.nodes[node]})


def _upgrade(tree: nx.DiGraph, version: int) -> None:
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
        on_graph = ("target", "features", "classes", "algorithm", "criterion", "kinds")
        return on_graph, ("op", "value", "decimals", "missing")
    if version == 2:
        return set(GRAPH_ATTRIBUTES) - set(_NEW_ON_GRAPH[3]), set(EDGE_ATTRIBUTES) - set(_NEW_ON_EDGES[3])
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
