"""The saved tree: flat JSON with a format version, as docs/graph.md describes it."""

import json
from math import inf
from typing import Any

import networkx as nx

from dtviz.errors import TreeError, quoted
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.saved_format import COUNT_ATTRIBUTES, FORMAT, VERSION
from dtviz.tree.schema import plain


def write(tree: nx.DiGraph) -> str:
    """A line for each node and edge, so that two trees diff well."""
    classes = classes_of(tree)
    nodes, edges = [], []
    for node, attributes in tree.nodes(data=True):
        _check_names(node, attributes, ("id",))
        record = {"id": node, **attributes}
        for name in COUNT_ATTRIBUTES:
            if (counts := record.get(name)) is not None:
                record[name] = [counts.get(label, 0) for label in classes]
        nodes.append(_json(record))
    for parent, child, edge in tree.edges(data=True):
        _check_names(child, edge, ("from", "to"))
        infinite = {"value": "inf"} if edge["value"] == inf else {}  # JSON has no such number
        edges.append(_json({"from": parent, "to": child, **edge, **infinite}))
    graph, joint = _json({**tree.graph, "task": info_of(tree).task, "classes": classes}), ",\n    "
    return (
        f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "graph": {graph},\n'
        f'  "nodes": [\n    {joint.join(nodes)}\n  ],\n  "edges": [\n    {joint.join(edges)}\n  ]\n}}\n'
    )


def _check_names(node: Any, attributes: dict[str, Any], taken: tuple[str, ...]) -> None:
    if type(plain(node)) not in (int, str):
        raise TreeError(f"Cannot save node {node!r}: its name is no integer or text. Relabel the nodes.")
    if clashes := attributes.keys() & taken:
        raise TreeError(f"Cannot save the attribute {min(clashes)!r} at node {node!r}: the file uses it. Rename it.")


def _json(record: dict[str, Any]) -> str:
    try:
        return _ENCODER.encode(record)
    except (TypeError, ValueError, RecursionError):
        raise TreeError(f"Cannot save {quoted(record)}: JSON cannot hold one of its values. Remove it.") from None


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain)
