"""Whatever a user passes where a tree is wanted."""

from typing import Any

import networkx as nx

from dtviz.tree.schema import check_is_graph


def as_tree(source: Any, index: int | None = None, data: Any = None) -> nx.DiGraph:
    check_is_graph(source)
    return source
