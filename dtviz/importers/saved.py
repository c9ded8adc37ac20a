"""Reading a saved tree: flat JSON with a format version, as docs/graph.md describes it."""

import json
import re
from math import inf
from typing import Any

import networkx as nx

from dtviz.errors import DtvizError, TreeError
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.tree.saved_format import COUNT_ATTRIBUTES, FORMAT, VERSION, Records
from dtviz.tree.schema import check_attributes, check_tree
from dtviz.tree.splits import THRESHOLD_OPS

_OWN_KEYS = re.compile(rf'"format"\s*:\s*"{FORMAT}"|"edges"\s*:\s*\[')


def is_saved_tree(file: TreeFile) -> bool:
    is_json = file.suffix == ".json" or file.rough_text.lstrip().startswith("{")
    return is_json and bool(_OWN_KEYS.search(file.rough_text))


def saved_tree(file: TreeFile, options: ImportOptions) -> nx.DiGraph:
    saved, path = _parsed(file.text, file.name), file.name
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise TreeError(f"{path} is not a saved tree: its 'format' is not {FORMAT!r}. Save one with -o tree.json.")
    version = saved.get("version")
    if type(version) is not int or version < 1:
        raise TreeError(f"{path} has no valid 'version'. Restore it, or save the tree again.")
    if version > VERSION:
        raise TreeError(f"{path} is from a newer dtviz (format {version}; this one reads {VERSION}). Upgrade dtviz.")
    try:
        tree = _checked(saved, version).as_graph(version)
        # Version 1 allowed branches that do not fit together. Such a tree opens, so that it can be fixed.
        (check_tree if version > 1 else check_attributes)(tree)
    except DtvizError as error:
        raise type(error)(f"{path}: {error}") from None
    return tree


def _parsed(text: str, path: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if "\n" not in text[error.pos :].strip() and not text.rstrip().endswith("\n}"):
            raise TreeError(f"{path} is cut short or broken at line {error.lineno}. Save the tree again.") from None
        raise TreeError(f"{path} is not valid JSON: {error.msg} at line {error.lineno}. Fix that line.") from None
    except (RecursionError, ValueError):
        raise TreeError(f"{path} nests too deeply or holds too long a number. Save the tree with save_tree.") from None


def _checked(saved: dict[str, Any], version: int) -> Records:
    graph = saved.get("graph")
    classes = graph.get("classes") if isinstance(graph, dict) else None
    if not isinstance(classes, list) or not all(isinstance(label, str | int | float) for label in classes):
        raise TreeError("it needs a 'graph' with a list of 'classes'. Restore it, or save the tree again.")
    if len(set(classes)) < len(classes):
        raise TreeError("a class is listed twice in 'classes'. Give each its own name.")
    found = Records(saved["graph"], {}, {})
    for (node,), attributes in _records(saved, "nodes", ("id",)):
        if node in found.nodes:
            raise TreeError(f"two nodes have the id {node!r}. Give each its own.")
        for name in COUNT_ATTRIBUTES if version > 1 else ("counts",):
            if (counts := attributes.get(name)) is None:
                continue
            if not isinstance(counts, list) or len(counts) != len(classes):
                raise TreeError(f"node {node!r} needs its {name!r} to list {len(classes)} numbers, one for each class.")
            attributes[name] = dict(zip(classes, counts, strict=True))
        found.nodes[node] = attributes
    for ends, edge in _records(saved, "edges", ("from", "to")):
        if absent := [end for end in ends if end not in found.nodes]:
            raise TreeError(f"an edge names node {absent[0]!r}, which is not in 'nodes'. Add it, or remove the edge.")
        if ends in found.edges:
            raise TreeError(f"the edge from {ends[0]!r} to {ends[1]!r} is listed twice. Remove one.")
        if edge.get("op") in THRESHOLD_OPS and edge.get("value") == "inf":
            edge["value"] = inf
        found.edges[ends] = edge
    return found


def _records(saved: dict[str, Any], name: str, keys: tuple[str, ...]) -> list[tuple[tuple, dict[str, Any]]]:
    """Each record of a list as the nodes that it names and its other attributes."""
    records = saved.get(name)
    if not isinstance(records, list):
        raise TreeError(f"it has no list of {name!r}. Restore it, or save the tree again.")
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or any(type(record.get(key)) not in (int, str) for key in keys):
            raise TreeError(f"item {number} of {name!r} needs {' and '.join(map(repr, keys))}. Fix that item.")
    return [(tuple(map(record.pop, keys)), record) for record in records]
