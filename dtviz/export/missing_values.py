"""What a tree does with rows that no single branch takes, for the formats that must say so."""

import networkx as nx

from dtviz.tree.values import value_of


def blended_in_training(tree: nx.DiGraph) -> bool:
    """Whether missing values shared any training row among branches."""
    return any((value_of(tree, node).samples or 0) % 1 for node in tree)
