"""GraphML. It has no lists or dicts, so those are written as JSON text."""

import json
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import printable
from dtviz.tree.schema import plain

# Up to here, every whole number is exact as a double, which is how igraph holds all numbers.
_LARGEST_EXACT = 2**53


def write(tree: nx.DiGraph) -> bytes:
    flat = nx.DiGraph()
    flat.graph.update(*_with_one_type_per_name([tree.graph]))
    flat.add_nodes_from(zip(map(printable, tree), _with_one_type_per_name(tree.nodes.values()), strict=True))
    for (parent, child), attributes in zip(tree.edges, _with_one_type_per_name(tree.edges.values()), strict=True):
        flat.add_edges_from([(printable(parent), printable(child), attributes)])
    stream = BytesIO()
    nx.write_graphml_xml(flat, stream)
    return stream.getvalue() + b"\n"


def _with_one_type_per_name(records: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """networkx declares a name once for each type that it has, and igraph refuses such a file."""
    stated = [{printable(name): plain(value) for name, value in each.items() if value is not None} for each in records]
    columns: dict[str, list[Any]] = {}
    for record in stated:
        for name, value in record.items():
            columns.setdefault(name, []).append(value)
    convert = {name: _common_type(values) for name, values in columns.items()}
    return [{name: convert[name](value) for name, value in record.items()} for record in stated]


def _common_type(values: list[Any]) -> Callable[[Any], Any]:
    types = set(map(type, values))
    if types == {bool}:
        return bool
    if types <= {int, float} and all(isinstance(each, float) or abs(each) <= _LARGEST_EXACT for each in values):
        return float if float in types else int
    return _text


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        value = {str(key): each for key, each in value.items()}
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))
