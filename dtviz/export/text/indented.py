"""An indented tree, for the terminal."""

from rich.cells import cell_len

from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.model import Box, Diagram, Need, SummaryTable
from dtviz.diagram.drawing import Drawing

# Deeper than this, a number stands for the indent, or a chain's text would grow with the square of its length.
_INDENTED_LEVELS = 40


def write(drawing: Drawing) -> str:
    diagram = drawing.diagram
    lines = _tree_lines(diagram)
    if diagram.summaries:
        lines = _with_columns(lines, diagram, diagram.summaries)
    lines = [*filter(None, [diagram.heading]), *diagram.subheadings, *lines, *diagram.footnotes]
    return "".join(one_line(line) + "\n" for line in lines)


def one_line(text: str) -> str:
    return text.replace("\n", "↵")


def _tree_lines(diagram: Diagram) -> list[str]:
    boxes = diagram.boxes
    last_child = {box.parent: index for index, box in enumerate(boxes)}
    lines = [_node(boxes[0], diagram)]
    under: list[tuple[int, str]] = [(0, "")]
    for index, box in enumerate(boxes[1:], 1):
        assert box.parent is not None and box.branch
        depth, indent = under[box.parent]
        corner, rail = ("└── ", "    ") if last_child[box.parent] == index else ("├── ", "│   ")
        under.append((depth + 1, indent + rail if depth < _INDENTED_LEVELS else indent))
        level = f"[{depth + 1}] " if depth > _INDENTED_LEVELS else ""
        pointer = " ◀" if box.branch.highlighted else ""
        lines.append(f"{indent}{level}{corner}{box.branch.label} → {_node(box, diagram)}{pointer}")
    return lines


def _node(box: Box, diagram: Diagram) -> str:
    content = box.content
    title = as_question(content.title) if content.kind == "split" else content.title
    if content.summary:
        facts = [
            *filter(None, [content.name]),
            *(each for each in content.summary.details if each != content.title),
            *content.notes,
        ]
    else:
        facts = diagram.lines(content)
    return f"{title}  ({diagram.joint.join(facts)})" if facts else title


def _with_columns(lines: list[str], diagram: Diagram, table: SummaryTable) -> list[str]:
    """Each line after its node's rate or mean and its size, under a line of headings."""
    summaries = [box.content.summary for box in diagram.boxes if box.content.summary]
    columns = [[table.title, *(summary.figure for summary in summaries)]] if table.axis else []
    for index, column in enumerate(table.columns):
        if column.need == Need.ESSENTIAL and not column.is_text:
            columns.append([column.heading, *(summary.cells[index] for summary in summaries)])
    if not columns:
        return lines
    padded = [_right_aligned(column) for column in columns]
    return ["  ".join(cells).rstrip() for cells in zip(*padded, ["", *lines], strict=True)]


def _right_aligned(cells: list[str]) -> list[str]:
    width = max(map(cell_len, cells))
    return [" " * (width - cell_len(cell)) + cell for cell in cells]
