"""The order of the rows: at each split, the branch with the higher rate or mean comes first."""

from collections.abc import Sequence
from math import inf

from dtviz.diagram.content.model import Box


def ranked_children(boxes: Sequence[Box]) -> list[list[int]]:
    """Each box's children, by index. Those with no figure keep the tree's order, after the others."""

    def rank(index: int) -> float:
        summary = boxes[index].content.summary
        return -summary.number if summary and summary.number is not None else inf

    children: list[list[int]] = [[] for _ in boxes]
    for index, box in enumerate(boxes):
        if box.parent is not None:
            children[box.parent].append(index)
    return [sorted(each, key=rank) for each in children]


def top_down(children: Sequence[Sequence[int]], parents_first: bool) -> list[int]:
    """Every box from the top of the page down. A parent comes before its children, or else in their middle."""
    order = []
    stack = [(0, False)]
    while stack:
        index, is_due = stack.pop()
        if is_due or not children[index]:
            order.append(index)
            continue
        family = [(child, False) for child in children[index]]
        family.insert(0 if parents_first else len(family) // 2, (index, True))
        stack += reversed(family)
    return order
