"""What the table and the outline share, in which each node is a row: their order, their text and their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

from dtviz.diagram.content.model import Box, Diagram, Need, NodeContent, NodeSummary, SummaryTable, children_of
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.plots import plot_block
from dtviz.graphics.charts import Axis
from dtviz.graphics.colors import contrast, mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import (
    LINE_HEIGHT,
    NOTHING,
    Block,
    Group,
    Item,
    Rect,
    beside,
    circle,
    line_of_text,
    polyline,
    stacked,
)
from dtviz.graphics.text import longest_word, text_block

LINE = SMALL * LINE_HEIGHT
_SLIDE_WIDTH = 480.0  # only a slide or a turned page leaves this much beside the tree
_LONGEST_WHOLE_WORD = 130.0
_NAME_ROOM = 120.0


class ColumnsPlace(NamedTuple):
    """Where the columns stand: their left edge, the width of their axis, and the top and bottom of their rows."""

    x: float
    axis_width: float
    top: float
    bottom: float


@dataclass(frozen=True)
class SummaryColumns:
    """Draws the columns beside a tree.

    Places run from the badges' left edge, and a row is centred on y = 0. `axis_width` is the room for its mark. Columns
    of less `need` than the one given are left out. `compact` ones are closer together, and `slim` rows are one line of
    text high.
    """

    diagram: Diagram
    fonts: Fonts
    need: Need
    compact: bool
    slim: bool

    @property
    def table(self) -> SummaryTable:
        assert self.diagram.summaries, "a diagram for the table or the outline has them"
        return self.diagram.summaries

    @cached_property
    def marks(self) -> str:
        """What each row draws. In the narrowest setting, long names of classes take the room of their bars."""
        has_long_names = self.need == Need.ESSENTIAL and self._widest_badge_text > 50
        return "none" if self.table.marks == "mix" and has_long_names else self.table.marks

    def worded(self, layout: str, notes: Sequence[str] = ()) -> Diagram:
        """The diagram with its finding as its heading, and with `notes` on the layout before those on the columns."""
        diagram, table = self.diagram, self.table
        own = [table.key, table.note, table.short_note if self.need > Need.EXTRA else ""]
        return replace(
            diagram,
            layout=layout,
            heading=diagram.heading or diagram.finding,
            legend=diagram.legend if self.marks == "mix" else (),
            legend_title="",
            caption="",
            footnotes=tuple(filter(None, [*notes, *own, *diagram.footnotes])),
        )

    def axis_width(self, room: float) -> float:
        """As much of the room as an axis can use, but never less than it needs."""
        if self.marks == "none":
            return 0
        least, most = (36, 100) if self.need == Need.ESSENTIAL else (60 if self.compact else 84, 160)
        most = 240 if _SLIDE_WIDTH < room < inf else most
        return min(max(room - self.width(0), least), most if self.table.axis else most * 0.55)

    def width(self, axis_width: float) -> float:
        cells = sum(width + self._gap_before(at) for at, width in self._cell_widths.items())
        return self._axis_start + axis_width + cells

    @property
    def blank_beside_split(self) -> float:
        """The width that a split's row leaves empty, before its first figure."""
        return self.badge_x + (self._badge_width if self.marks == "none" else 0)

    def row_height(self, content: NodeContent) -> float:
        badge = self._badge_text(content).height + (0 if self.slim else 3.5)
        return max(badge, 15 * (summary_of(content).tested is not None))

    def heading(self, axis_width: float) -> Block:
        """The columns' names and the axis's ticks, standing on one line."""
        theme, axis = self.diagram.theme, self.table.axis
        room = self._axis_start + axis_width - self.badge_x
        title = text_block(self.table.title, room, self.fonts, SMALL, theme.ink, True, 0)
        height = title.height + (LINE if axis else 0)
        items: list[Item] = [title.at(self.badge_x, 0)]
        headings = [column.heading for column in self.table.columns]
        items += self._cells(headings, axis_width, title.height - LINE, theme.ink, bold=True)
        ticks = self._ticks(axis, axis_width) if axis else []
        items += [line_of_text(text, x, height - LINE, self.fonts, SMALL, theme.muted) for x, text in ticks]
        if ticks and (width := self.fonts.width(self.table.own_name, SMALL)):
            left = min(self.badge_x + max(self._badge_width - width, 0) / 2, ticks[0][0] - 5 - width)
            if left >= 0:
                items.append(line_of_text(self.table.own_name, left, height - LINE, self.fonts, SMALL, theme.muted))
        return Block(self.width(axis_width), height + 2, items)

    def size(self, place: ColumnsPlace) -> tuple[float, float]:
        """The size of the tree with its columns."""
        return place.x + self.width(place.axis_width), place.bottom + (0 if self._overall is None else LINE + 1)

    def around(self, place: ColumnsPlace, rule_from: float, under: Sequence[Item], over: Sequence[Item]) -> Block:
        """The whole tree: its branches `under` the headings and the grid, and its labels and rows `over` them."""
        theme, axis, (width, height) = self.diagram.theme, self.table.axis, self.size(place)
        ticks = [self._place(label.value, place.axis_width) for label in axis.labels] if axis else []
        faint = mix(theme.ink, theme.background, 0.11)
        grid = [polyline([(x, place.top), (x, place.bottom)], faint, 0.5) for x in ticks]
        behind = [self.heading(place.axis_width).at(place.x, 0), Group(grid, place.x)]
        rule = polyline([(rule_from, place.top), (width, place.top)], theme.border, 0.6)
        return Block(width, height, [*under, *behind, rule, *over, Group(self._overall_line(place), place.x)])

    def _overall_line(self, place: ColumnsPlace) -> list[Item]:
        """The figure of all the rows as a dashed line across them, named underneath."""
        if self._overall is None:
            return []
        x, label = self._place(self._overall, place.axis_width), self.table.overall_label
        color = self.diagram.theme.muted
        width = self.fonts.width(label, SMALL)
        left = min(x - width / 2, self.width(place.axis_width) - width)
        line = polyline([(x, place.top), (x, place.bottom + 1)], color, 0.7, dashed=True)
        return [line, line_of_text(label, left, place.bottom + 1, self.fonts, SMALL, color)]

    def row(self, content: NodeContent, axis_width: float) -> list[Item]:
        """A leaf or a folded node. Its badge comes first."""
        summary, paint, text = summary_of(content), content.paint, self._badge_text(content)
        left, height, width = self.badge_x, self.row_height(content), self._badge_width
        badge = Rect(left, -height / 2, width, height, paint.fill, paint.stroke, paint.stroke_width, 3, paint.dashed)
        items: list[Item] = [badge, *self._letter(summary), text.at(left + (width - text.width) / 2, -text.height / 2)]
        items += self._mark(summary, axis_width, 7.5 if self.slim else 10.5, summary.ink)
        return items + self._cells(summary.cells, axis_width, -LINE / 2, summary.ink)

    def _letter(self, summary: NodeSummary) -> list[Item]:
        """A group's letter on a disc, before its badge."""
        if not summary.letter:
            return []
        ground, height = self.diagram.theme.background, LINE + (0.3 if self.slim else 2)
        width = max(self.fonts.width(summary.letter, SMALL, True) + 4, height)
        disc = Rect(self.badge_x - width - 2, -height / 2, width, height, summary.ink, ground, 0.8, height / 2)
        return [disc, line_of_text(summary.letter, disc.x + width / 2, -LINE / 2, self.fonts, SMALL, ground, True, 0.5)]

    def split_row(self, content: NodeContent, axis_width: float) -> list[Item]:
        """A node that is split further, drawn more quietly than the leaves that add up to it."""
        summary, muted = summary_of(content), content.paint.muted
        if summary.number is not None:
            faint = mix(muted, self.diagram.theme.background, 0.4)
            summary = summary._replace(color=faint, spread=None, tested_spread=None)
        centre = self.badge_x + self._badge_width / 2
        figure = line_of_text(summary.figure, centre, -LINE / 2, self.fonts, SMALL, muted, align=0.5)
        mark = self._mark(summary, axis_width, 7 if self.marks == "dot" else 3, summary.color)
        return [*([figure] if figure.text else []), *mark, *self._cells(summary.cells, axis_width, -LINE / 2, muted)]

    def _mark(self, summary: NodeSummary, axis_width: float, thickness: float, ink: str) -> list[Item]:
        if self.marks == "mix":
            return self._mix(summary, axis_width, thickness)
        if summary.number is None:
            return []
        theme = self.diagram.theme
        if summary.tested is not None:
            own = summary._replace(tested=None)
            tested = own._replace(number=summary.tested, spread=summary.tested_spread, color=theme.background)
            half = min(thickness * 0.8, 6.2)
            marks = (self._mark(each, axis_width, half, ink) for each in (own, tested))
            return [Group(mark, 0, side * (half + 0.8) / 2) for mark, side in zip(marks, (-1, 1), strict=True)]
        x, color = self._place(summary.number, axis_width), summary.color
        low, high = (self._place(end, axis_width) for end in summary.spread or (summary.number, summary.number))
        edge = mix(ink, color, 0.7 if color == theme.background else 0.14)
        if self.table.marks == "dot":
            band = Rect(low, -thickness / 2, high - low, thickness, color, edge, 0.5, min(thickness, high - low) / 2)
            dot = circle((x, 0), thickness * 0.3 + 0.4, ink, theme.background)
            return [band, dot] if high > low else [dot]
        zero = self._place(0, axis_width)
        bar = Rect(min(x, zero), -thickness / 2, max(abs(x - zero), 0.5), thickness, color, edge, 0.5)
        if high <= low:
            return [bar]
        on_bar = ink if contrast(ink, color) >= 3 or ink != theme.ink else theme.background
        return [bar, polyline([(low, 0), (x, 0)], on_bar, 1.1), polyline([(x, 0), (high, 0)], ink, 1.1)]

    def _mix(self, summary: NodeSummary, axis_width: float, thickness: float) -> list[Item]:
        items: list[Item] = []
        x = self._axis_start
        for share in sorted(summary.shares, key=lambda each: -each.fraction):
            length = share.fraction * axis_width
            items.append(Rect(x, -thickness / 2, length - 0.5 if length > 2 else length, thickness, share.color))
            x += length
        return items

    def _cells(self, texts: Sequence[str], axis_width: float, top: float, color: str, bold: bool = False) -> list[Item]:
        items: list[Item] = []
        x = self._axis_start + axis_width
        for index, width in self._cell_widths.items():
            x += self._gap_before(index) + width
            place, align = (x - width, 0) if self.table.columns[index].is_text else (x, 1)
            if texts[index]:
                items.append(line_of_text(texts[index], place, top, self.fonts, SMALL, color, bold, align))
        return items

    def _ticks(self, axis: Axis, axis_width: float) -> list[tuple[float, str]]:
        """The left end and the text of as many ticks as have room, evenly spaced."""
        last = self._axis_start + axis_width + (self._gap + 10 if self._cell_widths else 0)
        spans = []
        for tick, text, _ in axis.labels:
            width = self.fonts.width(text, SMALL)
            spans.append((min(self._place(tick, axis_width) - width / 2, last - width), width, text))
        # Of two steps that show as many ticks, the longer reaches further along the axis.
        for shown in sorted((spans[::step] for step in range(len(spans) - 1, 0, -1)), key=len, reverse=True):
            if all(x + width + 4 <= after for (x, width, _), (after, _, _) in pairwise(shown)):
                return [(x, text) for x, _, text in shown]
        return [(spans[-1][0], spans[-1][2])]

    def _place(self, number: float, axis_width: float) -> float:
        assert self.table.axis
        return self._axis_start + min(max(self.table.axis.share(number), 0), 1) * axis_width

    def _badge_text(self, content: NodeContent) -> Block:
        summary, size = summary_of(content), SMALL if self.slim else 10
        text, widest = summary.figure or summary.answer or "–", 76 if self.need == Need.ESSENTIAL else 150
        is_bold = bool(summary.figure) or self.need < Need.ESSENTIAL
        return text_block(text, widest, self.fonts, size, content.paint.ink, is_bold)

    @property
    def _gap(self) -> float:
        return 6 if self.compact else 11

    def _gap_before(self, column: int) -> float:
        return 2.5 if self.table.columns[column].is_joined else self._gap

    @property
    def _overall(self) -> float | None:
        return self.table.overall if len(self.diagram.boxes) > 1 else None

    @cached_property
    def _axis_start(self) -> float:
        return self.badge_x + self._badge_width + (0 if self.marks == "none" else self._gap * 0.8)

    @cached_property
    def badge_x(self) -> float:
        """The room for the groups' letters."""
        letter = max((summary_of(box.content).letter for box in self.diagram.boxes), key=len)
        if not letter:
            return 0
        return max(self.fonts.width("W" * len(letter), SMALL, True) + 4 * bool(letter[1:]), LINE + 2 - self.slim) + 2

    @cached_property
    def _widest_badge_text(self) -> float:
        contents = (box.content for box in self.diagram.boxes)
        distinct = {(summary_of(content).figure, summary_of(content).answer): content for content in contents}
        return max(self._badge_text(content).width for content in distinct.values())

    @cached_property
    def _badge_width(self) -> float:
        title = min(self.fonts.width(self.table.title, SMALL, True), 90) if self.marks == "none" else 0
        return max(self._widest_badge_text + (6 if self.slim else 10), title)

    @cached_property
    def _cell_widths(self) -> dict[int, float]:
        """The width of each column that is shown, by its index."""
        widths: dict[int, float] = {}
        for index, column in enumerate(self.table.columns):
            if column.need >= self.need:
                cells = {summary_of(box.content).cells[index] for box in self.diagram.boxes}
                widest = max(self.fonts.width(cell, SMALL) for cell in cells)
                overhang = widths[index - 1] if column.is_joined else 0
                widths[index] = max(widest, self.fonts.width(column.heading, SMALL, True) - overhang)
        return widths


def ranked_children(boxes: Sequence[Box]) -> list[list[int]]:
    """Each box's children, by index. A booster's split, which has no score of its own, ranks by its highest leaf."""
    children, ranks = children_of(boxes), [inf] * len(boxes)
    for index, box in reversed(list(enumerate(boxes))):
        children[index].sort(key=ranks.__getitem__)
        if (number := summary_of(box.content).number) is not None:
            ranks[index] = -number
        elif children[index]:
            ranks[index] = ranks[children[index][0]]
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


def wrapped(text: str, room: float, fonts: Fonts, color: str, size: float = SMALL, bold: bool = False) -> Block:
    """Wraps a text. It passes `room` only to keep a word whole, or to keep a long text from a tall, thin column."""
    if not text:
        return NOTHING
    whole = fonts.width(text, size, bold)
    if whole > room:
        room = max(room, min(longest_word(text, fonts, size, bold), _LONGEST_WHOLE_WORD), sqrt(whole * size * 2.4))
        text = _broken_between_values(text, room, fonts, size, bold)
    return text_block(text, room, fonts, size, color, bold, 0)


def _broken_between_values(text: str, room: float, fonts: Fonts, size: float, bold: bool) -> str:
    """A list breaks after its commas or dots where it can, so that each value or figure stays in one piece."""
    lines: list[str] = []
    for value in re.split("(?<=[,·] )|(?<=、)", text):
        if fonts.width(value.rstrip(), size, bold) > room:
            return text
        if lines and fonts.width((lines[-1] + value).rstrip(), size, bold) <= room:
            lines[-1] += value
        else:
            lines.append(value)
    return "\n".join(line.rstrip().removesuffix(" ·") for line in lines if line)


def details(content: NodeContent, diagram: Diagram, fonts: Fonts, room: float, color: str) -> Block:
    """What was asked for beyond the columns: a name, figures such as entropy, notes such as ids, and a plot."""
    summary = summary_of(content)
    text = wrapped(diagram.joint.join([*summary.details, *content.notes]), room, fonts, color)
    name = wrapped(content.name, min(room, _NAME_ROOM), fonts, summary.ink, bold=True)
    return stacked([name, text, plot_block(content.plot, 0, fonts, content.paint) if content.plot else NOTHING])


def side_by_side(first: Block, second: Block, room: float, gap: float = 5) -> Block:
    """On one line if they fit it, and otherwise one under the other."""
    fits = first.width + gap + second.width <= room and max(first.height, second.height) < 2 * SMALL
    return beside([first, second], gap) if fits else stacked([first, second])


def summary_of(content: NodeContent) -> NodeSummary:
    assert content.summary, "a diagram for the table or the outline has them"
    return content.summary
