"""The outline layout: every node is an indented row on a shared axis. It suits a narrow column or a deep tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dtviz.diagram.content.model import Box, Diagram, Need
from dtviz.diagram.layout.rows import (
    LINE,
    ColumnsPlace,
    SummaryColumns,
    details,
    ranked_children,
    side_by_side,
    summary_of,
    top_down,
    wrapped,
)
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Group, polyline

_LEAST_TEXT_ROOM = 64.0
_WIDEST_TEXT = 300.0


class _Line(NamedTuple):
    """A box's text, with its corner at (`x`, `top`). Its row is `height` high."""

    text: Block
    x: float
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @property
    def text_top(self) -> float:
        return self.middle - self.text.height / 2


@dataclass(frozen=True)
class OutlineLayout:
    """Lays a tree out as an outline, whose text wraps to fit into `room`, if it can."""

    source: Diagram
    fonts: Fonts
    need: Need
    room: float

    @cached_property
    def diagram(self) -> Diagram:
        return self._columns.worded("outline")

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        _, place = self._plan(boxes)
        return self._columns.size(place)

    def block(self, boxes: Sequence[Box]) -> Block:
        (lines, place), columns = self._plan(boxes), self._columns
        x, axis_width = place[:2]
        nodes, rails, highlighted = list[Group](), list[Group](), list[Group]()
        for index, line in lines.items():
            box = boxes[index]
            row = columns.split_row if box.content.kind == "split" else columns.row
            items = [line.text.at(line.x, line.text_top), Group(row(box.content, axis_width), x, line.middle)]
            nodes.append(Group(items, role="node", key=box.key, link=box.link))
            if box.folded:
                as_leaf = Group(columns.row(box.folded, axis_width), x, line.middle)
                nodes.append(Group([items[0], as_leaf], role="folded", key=box.key))
            if box.parent is not None and box.branch:
                parent, y = lines[box.parent], line.text_top + LINE / 2
                rail = parent.x + self._indent * 0.3
                points = [(rail, parent.text_top + parent.text.height), (rail, y), (line.x - 2, y)]
                elbow = polyline(points, box.branch.color, 1.5 if box.branch.highlighted else 0.6, box.branch.dashed)
                branch = Group([elbow], role="branch", key=box.key, parent=boxes[box.parent].key)
                (highlighted if box.branch.highlighted else rails).append(branch)
        return columns.around(place, 0, [*rails, *highlighted], nodes)

    @cached_property
    def _columns(self) -> SummaryColumns:
        return SummaryColumns(self.source, self.fonts, self.need, compact=self.need > Need.EXTRA, slim=True)

    @property
    def _indent(self) -> float:
        return {Need.EXTRA: 12, Need.USEFUL: 8, Need.ESSENTIAL: 6.5}[self.need]

    def _plan(self, boxes: Sequence[Box]) -> tuple[dict[int, _Line], ColumnsPlace]:
        columns = self._columns
        gap, leading = (5, 1.5) if columns.compact else (14, 4)
        room = self.room - columns.width(columns.axis_width(0)) - gap
        texts: dict[int, tuple[float, Block]] = {}
        columns_x = 0.0
        for index in top_down(ranked_children(boxes), parents_first=True):
            parent = boxes[index].parent
            x = 0 if parent is None else texts[parent][0] + self._indent
            blank = columns.blank_beside_split if boxes[index].content.kind == "split" else 0
            text = self._text(boxes[index], min(max(room + blank - x, _LEAST_TEXT_ROOM), _WIDEST_TEXT))
            texts[index], columns_x = (x, text), max(columns_x, x + text.width + gap - blank)
        axis_width = columns.axis_width(self.room - columns_x)
        top = columns.heading(axis_width).height
        lines, y = {}, top + 1.5
        for index, (x, text) in texts.items():
            content = boxes[index].content
            height = max(text.height, LINE if content.kind == "split" else columns.row_height(content)) + leading
            lines[index] = _Line(text, x, y, height)
            y += height
        return lines, ColumnsPlace(columns_x, axis_width, top, y + 1)

    def _text(self, box: Box, room: float) -> Block:
        theme, table = self.source.theme, self._columns.table
        if box.branch:
            text, paint = box.branch.condition, box.branch.paint
        else:
            text = table.all_rows if summary_of(box.content).is_root else table.these_rows
            paint = box.content.paint._replace(ink=theme.ink, muted=theme.muted)
        is_highlighted = bool(box.branch and box.branch.highlighted)
        color = paint.muted if box.content.kind == "split" and not is_highlighted else paint.ink
        condition = wrapped(text, room, self.fonts, color, bold=is_highlighted)
        return side_by_side(condition, details(box.content, self.source, self.fonts, room, paint.muted), room, 8)
