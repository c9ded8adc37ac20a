"""The cost-complexity sequence of a tree (Breiman et al., Classification and Regression Trees, chapter 3)."""

from heapq import heappop, heappush
from typing import NamedTuple

from dtviz.learn.grower.nodes import GrownNode, GrownSplit, splits_of


class Link(NamedTuple):
    """A split that is cut when a leaf costs `alpha`, which adds `error` and takes away `leaves`."""

    alpha: float
    split: GrownSplit
    error: float
    leaves: int


def squared_error(node: GrownNode) -> float:
    """For classes, it is the node's weight times its Gini impurity."""
    if len(node.counts) == 1:
        return node.squared_error
    return node.weight - sum(weight * weight for weight in node.counts) / node.weight


def weakest_links(root: GrownNode) -> list[Link]:
    """In the order that they are cut. Errors are divided by the table's weight, as scikit-learn's are.

    A split below it goes with a link, and is not listed, unless it is the weaker. So from the bottom up, each split
    takes in the strongest links below it for as long as they are no weaker than what it has become.
    """
    below: dict[GrownNode, list[tuple[float, int, Link]]] = {}
    for order, (node, split) in enumerate(reversed(list(splits_of(root)))):
        children = split.children.values()
        *smaller, heap = sorted((below.pop(child, []) for child in children), key=len)
        for entry in (entry for each in smaller for entry in each):
            heappush(heap, entry)
        error = (squared_error(node) - sum(map(squared_error, children))) / root.weight
        leaves = len(children) - 1
        while heap and heap[0][2].alpha >= error / leaves * (1 - 1e-9):
            strongest = heappop(heap)[2]
            error, leaves = error + strongest.error, leaves + strongest.leaves
        heappush(heap, (-error / leaves, order, Link(error / leaves, split, error, leaves)))
        below[node] = heap
    return sorted((link for _, _, link in below.get(root, [])), key=lambda link: link.alpha)
