"""The table layout: the tree grows right, and its leaves stand in one column, each a row on a shared axis.

A question stands between the rows of its two sides. Nothing crosses that line to its right, so a question takes no
width from the levels below it: only the labels of the branches do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dtviz.diagram.content.model import Box, Diagram, Need, NodeContent, depths_of
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.rows.columns import SummaryColumns, worded_for_rows
from dtviz.diagram.layout.rows.order import ranked_children, top_down
from dtviz.diagram.layout.rows.spacing import Footprint, spaced
from dtviz.diagram.layout.rows.texts import NOTHING, details, side_by_side, wrapped
from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Group, Item, Path, Rect, polyline

_THINNEST = 1.2
_LEAST_TEXT_ROOM = 56.0
_WIDEST_TEXT = 190.0
_CIRCLE = 0.5523  # how far along its tangents a cubic curve's control points go to draw a quarter circle


class Density(NamedTuple):
    """How closely a table is set.

    `trunk` is the width of all the rows' ribbon. Labels wrap at `label_room`, and cards never before `least_card`.
    `pitch` is the range of the distance between rows. Spare width stretches each level by up to `most_stretch`. With
    `yes_or_no`, a question is the whole condition of one branch, and the branches have no labels.
    """

    trunk: float
    radius: float
    padding: float
    label_room: float
    least_card: float
    pitch: tuple[float, float]
    most_stretch: float
    need: Need
    compact: bool = False
    yes_or_no: bool = False


ROOMY = Density(18, 8, 5, label_room=96, least_card=150, pitch=(36, 42), most_stretch=24, need=Need.EXTRA)
CLOSE = Density(14, 5, 4, 50, least_card=110, pitch=(30, 39), most_stretch=14, need=Need.USEFUL, compact=True)
TIGHT = Density(6, 3.5, 2.5, 44, 70, (24, 26), most_stretch=14, need=Need.USEFUL, compact=True, yes_or_no=True)
SQUEEZED = TIGHT._replace(pitch=(0, 19), radius=3, most_stretch=44)
# From the roomiest to the tightest. Each gives up a little width or height for the next.
DENSITIES = (
    ROOMY,
    ROOMY._replace(need=Need.USEFUL, label_room=60, radius=6, trunk=16),
    CLOSE,
    CLOSE._replace(pitch=(0, 26)),
    TIGHT,
    TIGHT._replace(need=Need.ESSENTIAL),
    SQUEEZED,
    SQUEEZED._replace(need=Need.ESSENTIAL),
)


class _Placed(NamedTuple):
    """A box across the page. Its branch leaves its parent at `fork`, and is `width` wide."""

    card: Block
    x: float
    label: Block = NOTHING
    label_x: float = 0
    fork: float = 0
    width: float = 0
    label_above: bool = True

    @property
    def label_top(self) -> float:
        """Of two branches, each has its label on its outer side. More than two have theirs above."""
        return -self.width / 2 - self.label.height if self.label_above else self.width / 2


class _Plan(NamedTuple):
    placed: list[_Placed]
    ys: list[float]
    columns_x: float
    axis_width: float
    top: float
    bottom: float


@dataclass(frozen=True)
class TableLayout:
    """It fits into `room` if it can, and spreads out a little where there is width to spare."""

    source: Diagram
    fonts: Fonts
    density: Density
    room: float

    @cached_property
    def diagram(self) -> Diagram:
        boxes, table = self.source.boxes, self._columns.table
        asks = self.density.yes_or_no and any(box.branch and box.branch.question for box in boxes)
        has_ribbons = any(box.branch and self.source.ribbon_share(box.branch) for box in boxes)
        notes = [table.yes_goes_up * asks, table.ribbons * has_ribbons, *self._columns.notes]
        return worded_for_rows(self.source, "table", notes)

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        return self._size(self._plan(boxes))

    def block(self, boxes: Sequence[Box]) -> Block:
        plan, columns, theme = self._plan(boxes), self._columns, self.source.theme
        x, axis_width, width = plan.columns_x, plan.axis_width, self._size(plan)[0]
        branches, labels, nodes = [], [], []
        for box, placed, y in zip(boxes, plan.placed, plan.ys, strict=True):
            card = placed.card.at(placed.x, y - placed.card.height / 2)
            is_split = box.content.kind == "split"
            items = [card] if is_split else [Group(columns.row(box.content, axis_width), x, y), card]
            nodes.append(Group(items, role="node", key=box.key, link=box.link))
            if box.parent is not None:
                ribbon = self._ribbon(box, placed, plan.ys[box.parent], placed.x if is_split else x, y)
                branches.append(Group(ribbon, role="branch", key=box.key, parent=boxes[box.parent].key))
            if placed.label.height:
                labels.append(
                    Group(placed.label.items, placed.label_x, y + placed.label_top, role="label", key=box.key)
                )
        behind = [columns.heading(axis_width).at(x, 0), Group(columns.grid(axis_width, plan.top, plan.bottom), x)]
        rule = polyline([(x, plan.top), (width, plan.top)], theme.border, 0.6)
        overall = Group(columns.overall_line(axis_width, plan.top, plan.bottom), x)
        return Block(*self._size(plan), [*branches, *behind, rule, *labels, *nodes, overall])

    @cached_property
    def _columns(self) -> SummaryColumns:
        return SummaryColumns(
            self.source, self.fonts, self.density.need, self.density.compact, slim=self.density.yes_or_no
        )

    def _size(self, plan: _Plan) -> tuple[float, float]:
        return plan.columns_x + self._columns.width(plan.axis_width), plan.bottom + self._columns.foot_height

    def _plan(self, boxes: Sequence[Box]) -> _Plan:
        columns, children = self._columns, ranked_children(boxes)
        questions = self._questions(boxes, children)
        for index, asked in questions.items():
            children[index].sort(key=lambda child: child != asked)
        order = top_down(children, parents_first=False)

        tree_room = self.room - columns.width(columns.axis_width(0)) - self.density.padding
        placed = self._across(boxes, children, questions, tree_room)
        # Spare width goes first to the tree's levels and the axis alike, and what the axis cannot use to the levels.
        spare = self.room - self._columns_x(placed) - columns.width(columns.axis_width(0))
        axis_width = columns.axis_width(self.room - self._columns_x(placed) - min(spare / 3, 60))
        spare -= axis_width - columns.axis_width(0)
        placed = _stretched(placed, boxes, spare, self.density.most_stretch)
        columns_x = self._columns_x(placed)

        footprints = [self._footprints(boxes[index], placed[index], columns_x) for index in order]
        least, most = self.density.pitch
        # Wide splits have no questions between most of their rows, which can then be closer.
        pitch = (least, most) if max(map(len, children)) <= 4 else (0, min(most, 27))
        places = spaced(footprints, [not children[index] for index in order], pitch)
        # The tree may reach up beside the headings, but the first row must clear them.
        top = columns.heading(axis_width).height
        first = next(at for at, index in enumerate(order) if not children[index])
        shift = max(top + 3 + columns.row_height(boxes[order[first]].content) / 2 - places[first], 0)
        ys = [0.0] * len(boxes)
        for index, y in zip(order, places, strict=True):
            ys[index] = y + shift
        bottom = shift + max(y + each.bottom for y, own in zip(places, footprints, strict=True) for each in own)
        return _Plan(placed, ys, columns_x, axis_width, top, bottom + 1)

    def _questions(self, boxes: Sequence[Box], children: list[list[int]]) -> dict[int, int]:
        """For each split that is set as a yes-or-no question, the child that yes leads to."""
        if not self.density.yes_or_no:
            return {}
        questions = {}
        for index, family in enumerate(children):
            asked = {child: branch.question for child in family if (branch := boxes[child].branch) and branch.question}
            if asked and len(family) == 2:
                questions[index] = (
                    next(iter(asked)) if self._columns.table.axis else min(asked, key=lambda c: len(asked[c]))
                )
        return questions

    def _across(
        self, boxes: Sequence[Box], children: list[list[int]], questions: dict[int, int], room: float
    ) -> list[_Placed]:
        """Each box's card and label, wrapped to the room, and how far right they stand."""
        density, table = self.density, self._columns.table
        total = sum(branch.flow or 0 for child in children[0] if (branch := boxes[child].branch))
        per_row = density.trunk / total if total and self.source.theme.branches == "ribbon" else 0

        def card(index: int, x: float) -> Block:
            asked = boxes[questions[index]].branch if index in questions else None
            return self._card(boxes[index].content, asked.question if asked else "", room - x)

        placed = {0: _Placed(card(0, 0), 0)}
        for index, family in enumerate(children):
            middle = len(family) // 2
            for goes_up, side in ((True, family[:middle]), (False, family[middle:][::-1])):
                # The branch that goes furthest leaves first, so that none crosses another.
                start = placed[index].x + density.padding if side else 0
                flows = [(branch.flow or 0) * per_row if (branch := boxes[each].branch) else 0 for each in side]
                label_x = start + max(sum(flows), _THINNEST) + density.radius * 0.7
                for child, flow in zip(side, flows, strict=True):
                    branch, width = boxes[child].branch, max(flow, _THINNEST if per_row else 0.8)
                    assert branch
                    text = branch.label
                    if index in questions:  # only the first question spells out its two answers
                        text = "" if index else table.yes if goes_up else table.no
                    label_room = density.label_room if children[child] else _text_room(room - label_x)
                    label = wrapped(text, label_room, self.fonts, branch.paint.ink)
                    x = label_x + label.width + (density.padding if text else 3)
                    placed[child] = _Placed(
                        card(child, x), x, label, label_x, start + width / 2, width, goes_up or len(family) != 2
                    )
                    start += flow
        return [placed[index] for index in range(len(boxes))]

    def _card(self, content: NodeContent, question: str, room: float) -> Block:
        """A split's question. A leaf has a card only for details, since its row says the rest."""
        density, theme, paint = self.density, self.source.theme, content.paint
        room = max(_text_room(room - 2 * density.padding), density.least_card)
        if content.kind == "split":
            assert content.summary
            size = SMALL if density.compact else 10
            title = self._title(content, question, room, size)
            brief = "" if density.yes_or_no else content.summary.figure if density.compact else content.summary.brief
            heading = side_by_side(title, wrapped(brief, room, self.fonts, paint.muted), room)
            inside = side_by_side(heading, details(content, self.source, self.fonts, room, paint.muted), 0)
        else:
            inside = details(content, self.source, self.fonts, room, theme.muted)
            paint = paint._replace(fill=theme.card, stroke=theme.label_border, stroke_width=0.6)
        if not inside.height:
            return NOTHING
        width = max(inside.width, density.trunk) + 2 * density.padding
        height = inside.height + (density.padding - 1.5) * 0.9
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width * 0.85, density.padding * 0.8)
        return Block(width, height, [frame, inside.at(density.padding, (height - inside.height) / 2)])

    def _title(self, content: NodeContent, question: str, room: float, size: float) -> Block:
        """The feature in bold, and after it the rest of a yes-or-no question."""
        ink, asked = content.paint.ink, re.fullmatch(rf"({re.escape(content.title)}[:：]?) ?(?<=[ ：])(.+)", question)
        if question and not asked:
            return wrapped(question, room, self.fonts, ink)
        name, rest = asked.groups() if asked else (content.title, "")
        bold = wrapped(name, room, self.fonts, ink, size, bold=True)
        return side_by_side(bold, wrapped(rest, room, self.fonts, ink), room, 0 if name.endswith("：") else 2.5)

    def _columns_x(self, placed: Sequence[_Placed]) -> float:
        right = max(each.x + each.card.width for each in placed)
        return right + self.density.padding if right else 0

    def _footprints(self, box: Box, placed: _Placed, columns_x: float) -> list[Footprint]:
        is_split, half = box.content.kind == "split", placed.card.height / 2
        # Room for the branches to be seen leaving the card and turning.
        half += self.density.radius - 2.5 if is_split else 0
        footprints = [Footprint(placed.x, placed.x + placed.card.width, -half, half)] if half else []
        if box.branch:
            end = placed.x if is_split else columns_x
            footprints.append(Footprint(placed.fork, end, -placed.width / 2, placed.width / 2))
        if placed.label.height:
            # Level with another node's card and close beside it, a leaf's label would seem to belong to that.
            left = placed.label_x - (0 if is_split else 16)
            right, top = placed.label_x + placed.label.width, placed.label_top
            footprints.append(Footprint(left, right, top, top + placed.label.height))
        if not is_split:
            half = self._columns.row_height(box.content) / 2 + (0 if self.density.compact else 1.5)
            footprints.append(Footprint(columns_x, columns_x + 1, -half, half))
        return footprints

    def _ribbon(self, box: Box, placed: _Placed, start_y: float, end_x: float, y: float) -> list[Item]:
        """Up or down from under the parent's card, round a corner, and right."""
        branch, theme = box.branch, self.source.theme
        assert branch and box.content.summary
        x, sign = placed.fork, 1 if y > start_y else -1
        radius = min(self.density.radius + placed.width / 2, abs(y - start_y), end_x - x)
        pull = radius * (1 - _CIRCLE)
        corner = ((x, y - sign * pull), (x + pull, y), (x + radius, y))
        steps = (((x, y - sign * radius),), corner, ((end_x + 0.2, y),))
        if branch.dashed or not self.source.ribbon_share(branch):
            return [Path((x, start_y), steps, None, branch.color, 1.8 if branch.highlighted else 0.8, branch.dashed)]
        color = box.content.summary.color
        # A darker edge keeps a thin, pale ribbon visible.
        edge, margin = (theme.ink, 1.6) if branch.highlighted else (mix(branch.paint.ink, color, 0.14), 0.6)
        return [
            Path((x, start_y), steps, None, edge, placed.width + margin / 2),
            Path((x, start_y), steps, None, color, placed.width - margin / 2),
        ]


def _text_room(room: float) -> float:
    return min(max(room, _LEAST_TEXT_ROOM), _WIDEST_TEXT)


def _stretched(placed: list[_Placed], boxes: Sequence[Box], spare: float, most: float) -> list[_Placed]:
    """With every level longer by the same amount, so that the tree is up to `spare` wider."""
    depths = depths_of(boxes)
    right = max(each.x + each.card.width for each in placed) + spare
    limits = [(right - each.x - each.card.width) / depth for each, depth in zip(placed, depths, strict=True) if depth]
    if not most or (step := min([most, *limits])) <= 0:
        return placed
    stretched = []
    for each, depth in zip(placed, depths, strict=True):
        shift = (depth - 1) * step  # that of its parent, from which its branch and label start
        stretched.append(each._replace(x=each.x + shift + step, label_x=each.label_x + shift, fork=each.fork + shift))
    return stretched
