"""The boxes in the order that the picture shows them, so that the outline beside it reads the same way."""

from dtviz.diagram.content.model import Box, Diagram
from dtviz.graphics.scene import Group, Scene, bounds


def boxes_as_drawn(diagram: Diagram, scene: Scene) -> list[Box]:
    """Depth first, like the diagram's own. The table and the outline sort each node's branches from top to bottom.

    The scene's items must be flattened.
    """
    if diagram.layout == "cards":
        return list(diagram.boxes)
    tops = {item.key: bounds(item.items).y for item in scene.items if isinstance(item, Group) and item.role == "node"}
    children: list[list[int]] = [[] for _ in diagram.boxes]
    for index, box in enumerate(diagram.boxes):
        if box.parent is not None:
            children[box.parent].append(index)
    ordered: list[Box] = []
    waiting: list[tuple[int, int | None]] = [(0, None)]
    while waiting:
        index, parent = waiting.pop()
        lowest_first = sorted(children[index], key=lambda child: -tops[diagram.boxes[child].key])
        waiting += [(child, len(ordered)) for child in lowest_first]
        ordered.append(diagram.boxes[index]._replace(parent=parent))
    return ordered
