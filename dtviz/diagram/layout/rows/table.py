"""The table layout: the tree grows right, and its leaves stand in one column, each a row on a shared axis.

A question stands between the rows of its two sides. Nothing crosses that line to its right, so a question takes no
width from the levels below it: only the labels of the branches do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dtviz.diagram.content.model import Box, Diagram, depths_of, ribbon_shares
from dtviz.diagram.layout.rows.columns import ColumnsPlace, SummaryColumns, worded_for_rows
from dtviz.diagram.layout.rows.spacing import Footprint, ranked_children, spaced, top_down
from dtviz.diagram.layout.rows.texts import Density, QuestionCards, shows_figure, text_room, wrapped
from dtviz.graphics.colors import contrast, mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import NOTHING, Block, Group, Path, Point
from dtviz.graphics.theme import Theme

_THINNEST, _BARE = 1.2, 4.5
_SIGNS, _THRESHOLD_ROOM = ("≤", "<", ">", "≥"), 64
_CIRCLE = 0.5523  # how far along its tangents a cubic curve's control points go to draw a quarter circle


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
        """Where the label starts. Of two branches, each has it on its outer side. More than two have theirs above."""
        return -self.width / 2 - self.label.height if self.label_above else self.width / 2


class _TablePlan(NamedTuple):
    placed: list[_Placed]
    ys: list[float]
    place: ColumnsPlace


@dataclass(frozen=True)
class TableLayout:
    """Lays a tree out as a table. It fits into `room` if it can, and spreads out where there is width to spare."""

    source: Diagram
    fonts: Fonts
    density: Density
    room: float

    @cached_property
    def diagram(self) -> Diagram:
        boxes, table = self.source.boxes, self._columns.table
        asks = self.density.yes_or_no and any(box.branch and box.branch.question for box in boxes)
        has_ribbons = any(ribbon_shares(boxes, self.source.theme))
        has_badges = not self.density.yes_or_no and any(map(shows_figure, (box.content for box in boxes)))
        notes = [
            table.yes_goes_up * asks,
            table.before_question * has_badges,
            table.ribbons * has_ribbons,
            *self._columns.notes,
        ]
        return worded_for_rows(self._columns, "table", notes)

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        return self._columns.size(self._plan(boxes).place)

    def block(self, boxes: Sequence[Box]) -> Block:
        plan, columns, theme = self._plan(boxes), self._columns, self.source.theme
        x, axis_width = plan.place[:2]
        branches, labels, nodes = [], [], []
        for box, placed, y, share in zip(boxes, plan.placed, plan.ys, ribbon_shares(boxes, theme), strict=True):
            card = placed.card.at(placed.x, y - placed.card.height / 2)
            is_split = box.content.kind == "split"
            items = [card] if is_split else [Group(columns.row(box.content, axis_width), x, y), card]
            nodes.append(Group(items, role="node", key=box.key, link=box.link))
            if box.folded:
                onward = (
                    _elbow(box, theme, (placed.x, y), (x + columns.badge_x, y), placed.width, 0, share > 0)
                    if box.branch
                    else []
                )
                nodes.append(
                    Group([*onward, Group(columns.row(box.folded, axis_width), x, y)], role="folded", key=box.key)
                )
            if box.parent is not None:
                start, end = (placed.fork, plan.ys[box.parent]), (placed.x if is_split else x + columns.badge_x, y)
                ribbon = _elbow(box, theme, start, end, placed.width, self.density.radius, is_ribbon=share > 0)
                branches.append(Group(ribbon, role="branch", key=box.key, parent=boxes[box.parent].key))
            if placed.label.height:
                labels.append(
                    Group(placed.label.items, placed.label_x, y + placed.label_top, role="label", key=box.key)
                )
        return columns.around(plan.place, x, branches, [*labels, *nodes])

    @cached_property
    def _columns(self) -> SummaryColumns:
        return SummaryColumns(
            self.source, self.fonts, self.density.need, self.density.compact, slim=self.density.yes_or_no
        )

    @cached_property
    def _cards(self) -> QuestionCards:
        return QuestionCards(self.source, self.fonts, self.density, self._columns.table.question_mark)

    def _plan(self, boxes: Sequence[Box]) -> _TablePlan:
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
        for index, box in enumerate(boxes):
            if box.content.name and not children[index]:  # a group's name stands by its letter
                placed[index] = placed[index]._replace(x=columns_x - 2 - placed[index].card.width)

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
        return _TablePlan(placed, ys, ColumnsPlace(columns_x, axis_width, top, bottom + 1))

    def _questions(self, boxes: Sequence[Box], children: list[list[int]]) -> dict[int, int]:
        """The child that yes leads to, for each split that is set as a yes-or-no question."""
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
        shares = ribbon_shares(boxes, self.source.theme)

        def card(index: int, x: float) -> Block:
            asked = boxes[questions[index]].branch if index in questions else None
            return self._cards.card(boxes[index].content, asked.question if asked else "", room - x)

        placed = {0: _Placed(card(0, 0), 0)}
        for index, family in enumerate(children):
            middle = len(family) // 2
            for goes_up, side in ((True, family[:middle]), (False, family[middle:][::-1])):
                # The branch that goes furthest leaves first, so that none crosses another.
                start = placed[index].x + density.padding if side else 0
                flows = [shares[each] * density.trunk for each in side]
                label_x = start + max(sum(flows), _THINNEST) + density.radius * 0.7
                for child, flow in zip(side, flows, strict=True):
                    branch, width = boxes[child].branch, max(flow, _THINNEST if flow else 0.8)
                    assert branch
                    text = branch.label
                    if index in questions:  # only the first question spells out its two answers
                        text = "" if index else table.yes if goes_up else table.no
                    label_room = density.label_room if children[child] else text_room(room - label_x)
                    if text.startswith(_SIGNS):  # a threshold keeps its unit beside it
                        label_room = max(label_room, _THRESHOLD_ROOM)
                    label = wrapped(text, label_room, self.fonts, branch.paint.ink)
                    # A stretch of bare branch keeps a label from reading as part of the next question.
                    x = label_x + label.width + (density.padding + _BARE * bool(children[child]) if text else _BARE + 1)
                    placed[child] = _Placed(
                        card(child, x), x, label, label_x, start + width / 2, width, goes_up or len(family) != 2
                    )
                    start += flow
        return [placed[index] for index in range(len(boxes))]

    def _columns_x(self, placed: Sequence[_Placed]) -> float:
        right = max(each.x + each.card.width for each in placed)
        return right + self.density.padding if right else 0

    def _footprints(self, box: Box, placed: _Placed, columns_x: float) -> list[Footprint]:
        is_split, half = box.content.kind == "split", placed.card.height / 2
        # Room for the branches to be seen leaving the card and turning.
        half += max(self.density.radius - 2.5, 2.5) if is_split else 0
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


def _stretched(placed: list[_Placed], boxes: Sequence[Box], spare: float, most: float) -> list[_Placed]:
    """Lengthens every level by the same amount, so that the tree is up to `spare` wider."""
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


def _elbow(
    box: Box, theme: Theme, start: Point, end: Point, width: float, radius: float, is_ribbon: bool
) -> list[Path]:
    """A branch, up or down from its parent's card and then right: a ribbon in the colour of its rows, or a line."""
    branch, summary = box.branch, box.content.summary
    assert branch and summary
    (x, start_y), (end_x, y) = start, end
    sign = 1 if y > start_y else -1
    radius = min(radius + width / 2, abs(y - start_y), end_x - x)
    pull = radius * (1 - _CIRCLE)
    corner = ((x, y - sign * pull), (x + pull, y), (x + radius, y))
    steps = (((x, y - sign * radius),), corner, ((end_x + 0.2, y),))
    if not is_ribbon:
        return [Path(start, steps, None, branch.color, 1.8 if branch.highlighted else 0.8, branch.dashed)]
    # A darker edge keeps a pale ribbon visible.
    is_pale = contrast(summary.color, theme.background) < 1.5
    edge, margin = (
        (theme.ink, 0.8)
        if branch.highlighted
        else (mix(branch.paint.ink, summary.color, 0.4 if is_pale else 0.16), 0.4)
    )
    return [Path(start, steps, None, edge, width + margin), Path(start, steps, None, summary.color, width - margin)]
