"""Folding a view down to a number of boxes, for a format or a page that can take no more."""

from heapq import heappop, heappush

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box, Diagram
from dtviz.tree.walk import Node


def folded_to(describer: Describer, most: int) -> Diagram:
    """At most `most` boxes (3 or more). A lit path opens first, then the splits that gain the most."""
    tree, labeller, levels = describer.tree, describer.labeller, describer.view.levels
    opened: dict[Node, list[tuple[Node, ...]]] = {}
    waiting: list[tuple[bool, float, int, int, Node]] = [(False, 0, 0, 0, describer.top)]
    count = arrivals = 1
    while waiting:
        *_, depth, _, node = heappop(waiting)
        branches = describer.branches(node)
        if count + len(branches) > most and opened:
            continue
        opened[node] = branches
        count += len(branches)
        for child, *_ in branches:
            highlighted = child in labeller.highlighted
            if describer.sizes[child] > 1 and (highlighted or levels is None or depth + 1 < levels):
                arrivals += 1
                worth = (tree.nodes[child].get("samples") or 0) * (tree.nodes[child].get("gain") or 0)
                heappush(waiting, (not highlighted, -worth, depth + 1, arrivals, child))

    boxes: list[Box] = []
    stack: list[tuple[tuple[Node, ...], int | None]] = [((describer.top,), None)]
    while stack:
        nodes, parent = stack.pop()
        boxes.append(
            describer.box(nodes, parent, None if parent is None else boxes[parent].key, nodes[0] not in opened)
        )
        stack.extend((each, len(boxes) - 1) for each in reversed(opened.get(nodes[0], [])))
    if len(boxes) > most:  # the top split alone has too many branches
        rest = tuple(node for box in boxes[most - 1 :] for node in box.nodes)
        boxes[most - 1 :] = [describer.rest_box(rest, 0, describer.top)]
    return describer.diagram(boxes)
