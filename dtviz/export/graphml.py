"""GraphML. It has no lists or dicts, so those are written as JSON text."""

import json
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import printable
from dtviz.tree.schema import plain


def write(tree: nx.DiGraph) -> bytes:
    flat = nx.DiGraph()
    flat.graph.update(_flat(tree.graph))
    flat.add_nodes_from((printable(node), _flat(attributes)) for node, attributes in tree.nodes(data=True))
    flat.add_edges_from(
        (printable(parent), printable(child), _flat(edge)) for parent, child, edge in tree.edges(data=True)
    )
    stream = BytesIO()
    nx.write_graphml_xml(flat, stream)
    return stream.getvalue() + b"\n"


def _flat(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {printable(name): _scalar(plain(value)) for name, value in attributes.items() if value is not None}


def _scalar(value: Any) -> Any:
    if isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        value = {str(key): each for key, each in value.items()}
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))
