"""The saved tree: flat JSON with a format version, as docs/graph.md describes it."""

import json
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx as nx

from dtviz.errors import DtvizError, TreeError, quoted
from dtviz.files import PathLike, read_text, write_files
from dtviz.tree.schema import THRESHOLD_OPS, check_tree, classes_of, plain

if TYPE_CHECKING:
    from dtviz.diagram.drawing import Drawing

FORMAT = "dtviz-tree"
VERSION = 1


def save_tree(tree: nx.DiGraph, path: PathLike) -> None:
    """Write the tree as JSON, with nothing lost."""
    check_tree(tree)
    # A lone surrogate becomes its own JSON escape.
    write_files({Path(path): _saved_text(tree).encode("utf-8", "backslashreplace")})


def load_tree(path: PathLike) -> nx.DiGraph:
    """Read what `save_tree` wrote. Loading runs no code."""
    return tree_from(read_json(path), path)


def write(drawing: "Drawing") -> str:
    return _saved_text(drawing.tree)


def read_json(path: PathLike) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise TreeError(f"{path} is empty. Save the tree again.") from None
        if (
            text.lstrip().startswith("{")
            and "\n" not in text[error.pos :].strip()
            and not text.rstrip().endswith("\n}")
        ):
            raise TreeError(f"{path} is cut short or broken at line {error.lineno}. Save the tree again.") from None
        raise TreeError(f"{path} is not valid JSON: {error.msg} at line {error.lineno}. Mend that line.") from None
    except (RecursionError, ValueError):
        raise TreeError(f"{path} nests too deeply or holds too long a number. Save the tree with save_tree.") from None


def tree_from(saved: Any, path: PathLike) -> nx.DiGraph:
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise TreeError(f"{path} is not a saved tree: its 'format' is not {FORMAT!r}. Save one with -o tree.json.")
    version = saved.get("version")
    if type(version) is not int or version < 1:
        raise TreeError(f"{path} has no valid 'version'. Restore it, or save the tree again.")
    if version > VERSION:
        raise TreeError(f"{path} is from a newer dtviz (format {version}; this one reads {VERSION}). Upgrade dtviz.")
    try:
        tree = _built(saved)
        check_tree(tree)
    except DtvizError as error:
        raise type(error)(f"{path}: {error}") from None
    return tree


def _saved_text(tree: nx.DiGraph) -> str:
    """A line for each node and edge, so that two trees diff well."""
    classes = classes_of(tree)
    nodes, edges = [], []
    for node, attributes in tree.nodes(data=True):
        _check_names(node, attributes, ("id",))
        record = {"id": node, **attributes}
        if (counts := record.get("counts")) is not None:
            record["counts"] = [counts.get(label, 0) for label in classes]
        nodes.append(_json(record))
    for parent, child, edge in tree.edges(data=True):
        _check_names(child, edge, ("from", "to"))
        infinite = {"value": "inf"} if edge["value"] == inf else {}  # JSON has no such number
        edges.append(_json({"from": parent, "to": child, **edge, **infinite}))
    graph, joint = _json({**tree.graph, "classes": classes}), ",\n    "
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


def _built(saved: dict[str, Any]) -> nx.DiGraph:
    graph = saved.get("graph")
    classes = graph.get("classes") if isinstance(graph, dict) else None
    if not isinstance(classes, list) or not all(isinstance(label, str | int | float) for label in classes):
        raise TreeError("it needs a 'graph' with a list of 'classes'. Restore it, or save the tree again.")
    if len(set(classes)) < len(classes):
        raise TreeError("a class is listed twice in 'classes'. Give each its own name.")
    tree = nx.DiGraph()
    tree.graph.update(saved["graph"])
    for (node,), attributes in _records(saved, "nodes", ("id",)):
        if node in tree:
            raise TreeError(f"two nodes have the id {node!r}. Give each its own.")
        if (counts := attributes.get("counts")) is not None:
            if not isinstance(counts, list) or len(counts) != len(classes):
                raise TreeError(f"node {node!r} needs its 'counts' to list {len(classes)} numbers, one for each class.")
            attributes["counts"] = dict(zip(classes, counts, strict=True))
        tree.add_nodes_from([(node, attributes)])
    for ends, edge in _records(saved, "edges", ("from", "to")):
        if absent := [end for end in ends if end not in tree]:
            raise TreeError(f"an edge names node {absent[0]!r}, which is not in 'nodes'. Add it, or remove the edge.")
        if tree.has_edge(*ends):
            raise TreeError(f"the edge from {ends[0]!r} to {ends[1]!r} is listed twice. Remove one.")
        if edge.get("op") in THRESHOLD_OPS and edge.get("value") == "inf":
            edge["value"] = inf
        tree.add_edges_from([(*ends, edge)])
    return tree


def _records(saved: dict[str, Any], name: str, keys: tuple[str, ...]) -> list[tuple[list[Any], dict[str, Any]]]:
    """Each record of a list as the nodes that it names and its other attributes."""
    records = saved.get(name)
    if not isinstance(records, list):
        raise TreeError(f"it has no list of {name!r}. Restore it, or save the tree again.")
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or any(type(record.get(key)) not in (int, str) for key in keys):
            raise TreeError(f"item {number} of {name!r} needs {' and '.join(map(repr, keys))}. Mend that item.")
    return [([record.pop(key) for key in keys], record) for record in records]
