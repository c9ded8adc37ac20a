"""An indented tree, for the terminal."""

from dtviz.diagram.content.model import Box, Diagram
from dtviz.diagram.drawing import Drawing

# Deeper than this, a number stands for the indent, or a chain's text would grow with the square of its length.
_INDENTED_LEVELS = 40


def write(drawing: Drawing) -> str:
    diagram = drawing.diagram
    boxes = diagram.boxes
    last_child = {box.parent: index for index, box in enumerate(boxes)}
    lines = [*filter(None, [diagram.heading]), *diagram.subheadings, _node(boxes[0], diagram)]
    under: list[tuple[int, str]] = [(0, "")]
    for index, box in enumerate(boxes[1:], 1):
        assert box.parent is not None and box.branch
        depth, indent = under[box.parent]
        corner, rail = ("└── ", "    ") if last_child[box.parent] == index else ("├── ", "│   ")
        under.append((depth + 1, indent + rail if depth < _INDENTED_LEVELS else indent))
        level = f"[{depth + 1}] " if depth > _INDENTED_LEVELS else ""
        lines.append(
            f"{indent}{level}{corner}{box.branch.label} → {_node(box, diagram)}{' ◀' if box.branch.highlighted else ''}"
        )
    return "".join(one_line(line) + "\n" for line in lines)


def one_line(text: str) -> str:
    return text.replace("\n", "↵")


def _node(box: Box, diagram: Diagram) -> str:
    title = box.content.title + (
        "?" if box.content.kind == "split" and not box.content.title.endswith(("?", "？")) else ""
    )
    details = diagram.joint.join(diagram.lines(box.content))
    return f"{title}  ({details})" if details else title
