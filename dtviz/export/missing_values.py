"""What a tree did with missing values, for the formats that must say so."""

import networkx as nx

from dtviz.tree.values import ClassValue, value_of


def blended_in_training(tree: nx.DiGraph) -> bool:
    """Whether missing values shared any training row among branches, which leaves fractions of rows."""
    for node in tree:
        value = value_of(tree, node)
        counts = value.counts.values() if isinstance(value, ClassValue) and value.weight is None else ()
        if any(rows % 1 for rows in (value.samples or 0, *counts)):
            return True
    return False
