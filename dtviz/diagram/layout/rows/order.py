"""The order of the rows: at each split, the branch with the higher rate or mean comes first."""

from collections.abc import Sequence
from math import inf

from dtviz.diagram.content.model import Box


def ranked_children(boxes: Sequence[Box]) -> list[list[int]]:
    """Each box's children, by index. A booster's split, which has no score of its own, ranks by its highest leaf."""
    children: list[list[int]] = [[] for _ in boxes]
    ranks = [inf] * len(boxes)
    for index, box in reversed(list(enumerate(boxes))):
        children[index] = sorted(children[index], key=lambda child: (ranks[child], child))
        if box.content.summary and box.content.summary.number is not None:
            ranks[index] = -box.content.summary.number
        elif children[index]:
            ranks[index] = ranks[children[index][0]]
        if box.parent is not None:
            children[box.parent].append(index)
    return children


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
