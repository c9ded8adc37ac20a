"""Walking a tree without recursion, so that depth is no limit."""

from collections.abc import Hashable, Iterator

import networkx as nx

Node = Hashable


def root_of(tree: nx.DiGraph) -> Node:
    """0 in a tree that dtviz made; an edited tree may start elsewhere."""
    return next(node for node, parents in tree.pred.items() if not parents)


def preorder(tree: nx.DiGraph, start: Node | None = None) -> Iterator[tuple[Node, int]]:
    """Each node with its depth below `start`, parents first and branches in order."""
    stack = [(root_of(tree) if start is None else start, 0)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack.extend((child, depth + 1) for child in reversed(list(tree.successors(node))))


def parent_of(tree: nx.DiGraph, node: Node) -> Node | None:
    return next(tree.predecessors(node), None)


def path_to(tree: nx.DiGraph, node: Node) -> list[Node]:
    """The nodes from the root down to `node`."""
    path = [node]
    while (parent := parent_of(tree, path[-1])) is not None:
        path.append(parent)
    return path[::-1]


def is_leaf(tree: nx.DiGraph, node: Node) -> bool:
    return next(tree.successors(node), None) is None


def leaves_of(tree: nx.DiGraph) -> list[Node]:
    """From left to right."""
    return [node for node, _ in preorder(tree) if is_leaf(tree, node)]


def depth_of(tree: nx.DiGraph) -> int:
    return max(depth for _, depth in preorder(tree))
