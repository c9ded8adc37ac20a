"""Folding a view down to a number of boxes, for a format or a page that can take no more."""

from heapq import heappop, heappush

from dtviz.diagram.content.describe import Describer, OtherBranches, Siblings
from dtviz.diagram.content.model import Diagram
from dtviz.tree.splits import split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node


def folded_to(describer: Describer, most: int) -> Diagram:
    """At most `most` boxes (3 or more). A highlighted path unfolds first, then the splits that gain the most."""
    tree, top, levels = describer.tree, describer.top, describer.view.levels
    shown: dict[Node, list[Siblings]] = {}
    waiting: list[tuple[bool, float, int, int, Node]] = [(False, 0, 0, 0, top)]
    count = arrivals = 1
    while waiting and describer.sizes[top] > 1:
        *_, depth, _, node = heappop(waiting)
        branches = describer.branches(node)
        if count + len(branches) > most and shown:
            continue
        shown[node] = branches
        count += len(branches)
        for child, *_ in branches:
            highlighted = child in describer.path
            if describer.sizes[child] > 1 and (highlighted or levels is None or depth + 1 < levels):
                arrivals += 1
                worth = (value_of(tree, child).size or 0) * (split_of(tree, child).gain or 0)
                heappush(waiting, (not highlighted, -worth, depth + 1, arrivals, child))
    if count > most:  # the top split alone has too many branches
        shown[top][most - 2 :] = [OtherBranches(node for nodes in shown[top][most - 2 :] for node in nodes)]
    return describer.diagram(list(describer.unfolded(top, lambda node, _: shown.get(node, ()))))
