"""Walking a tree without recursion, so that depth is no limit."""

import marshal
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
        for child in reversed([*tree.successors(node)]):
            stack.append((child, depth + 1))


def levels_of(tree: nx.DiGraph, start: Node) -> list[list[Node]]:
    """The nodes at each depth from `start`, left to right."""
    levels, children = [[start]], dict(tree.adjacency())
    while below := [child for node in levels[-1] for child in children[node]]:
        levels.append(below)
    return levels


def twins_of(tree: nx.DiGraph) -> dict[Node, Node]:
    """For each node, the first that has exactly its attributes and its branches' tests. Large trees repeat a few."""
    twins: dict[Node, Node] = {}
    first: dict[bytes, Node] = {}
    for (node, attributes), (_, edges) in zip(tree.nodes(data=True), tree.adjacency(), strict=True):
        try:  # marshal is quick, and tells 1 from 1.0 and True. Its version 2 ignores which objects are shared.
            twins[node] = first.setdefault(marshal.dumps((attributes, *edges.values()), 2), node)
        except ValueError:  # a user's own object
            twins[node] = node
    return twins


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
    return len(levels_of(tree, root_of(tree))) - 1
