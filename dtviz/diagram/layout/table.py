"""The table layout: the tree grows right, and its leaves stand in one column, each a row on a shared axis.

A question stands between the rows of its two sides. Nothing crosses that line to its right, so a question takes no
width from the levels below it: only the labels of the branches do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.model import Box, Diagram, Need, NodeContent, depths_of, ribbon_shares
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.rows import (
    ColumnsPlace,
    SummaryColumns,
    details,
    ranked_children,
    side_by_side,
    summary_of,
    top_down,
    wrapped,
)
from dtviz.graphics.colors import contrast, ink_on, mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import NOTHING, Block, Group, Item, Path, Point, Rect
from dtviz.graphics.text import one_line
from dtviz.graphics.theme import Theme

_THINNEST, _BARE = 1.2, 4.5
_SIGNS, _THRESHOLD_ROOM = ("≤", "<", ">", "≥"), 64
_CIRCLE = 0.5523  # how far along its tangents a cubic curve's control points go to draw a quarter circle
_CLEARANCE = 2.0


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
_TIGHT = Density(6, 3.5, 2.5, 44, 70, (24, 26), most_stretch=14, need=Need.USEFUL, compact=True, yes_or_no=True)
SQUEEZED = _TIGHT._replace(pitch=(0, 19), radius=3, most_stretch=44)
# From the roomiest to the tightest. Each gives up a little width or height for the next.
DENSITIES = (
    ROOMY,
    ROOMY._replace(need=Need.USEFUL, label_room=60, radius=6, trunk=16),
    CLOSE,
    CLOSE._replace(pitch=(0, 26)),
    _TIGHT,
    _TIGHT._replace(need=Need.ESSENTIAL),
    SQUEEZED,
    SQUEEZED._replace(need=Need.ESSENTIAL),
)


def _text_room(room: float) -> float:
    """The width to wrap at, where this much is left before the columns."""
    return min(max(room, 56), 200)


@dataclass(frozen=True)
class _QuestionCards:
    diagram: Diagram
    fonts: Fonts
    density: Density
    question_mark: str

    def card(self, content: NodeContent, question: str, room: float) -> Block:
        """A split's card, with `question` in place of its title. A leaf has one only for details that its row lacks."""
        density, theme, paint = self.density, self.diagram.theme, content.paint
        room = max(_text_room(room - 2 * density.padding), density.least_card)
        figure, badge_color = self._badge(content)
        badge_width = figure.width + 1.6 * density.padding if figure.width else 0
        if content.kind == "split":
            size = wrapped("" if density.compact else content.samples, 200, self.fonts, paint.muted)
            heading = side_by_side(self._title(content, question, room - badge_width), size, room - badge_width)
            inside = side_by_side(heading, details(content, self.diagram, self.fonts, room, paint.muted), 0)
        else:
            inside = details(content, self.diagram, self.fonts, room, theme.muted)
            paint = paint._replace(fill=theme.card, stroke=theme.label_border, stroke_width=0.6)
        if not inside.height:
            return NOTHING
        width = max(badge_width + inside.width, density.trunk) + 2 * density.padding
        height = inside.height + (density.padding - 1.5) * 0.9
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width * 0.85, density.padding * 0.8)
        items: list[Item] = [frame, inside.at(badge_width + density.padding, (height - inside.height) / 2)]
        if badge_width:
            badge = frame._replace(width=badge_width, fill=badge_color)
            items[1:1] = [badge, figure.at((badge_width - figure.width) / 2, (height - figure.height) / 2)]
        return Block(width, height, items)

    def _title(self, content: NodeContent, question: str, room: float) -> Block:
        """The feature in bold, and after it the rest of a yes-or-no question."""
        ink, size = content.paint.ink, SMALL if self.density.compact else 10
        asked = re.fullmatch(rf"({re.escape(content.title)}[:：]?) ?(?<=[ ：])(.+)", question)
        if question and not asked:
            return wrapped(question, room, self.fonts, ink)
        name, rest = asked.groups() if asked else (as_question(content.title, self.question_mark), "")
        bold = wrapped(name, room, self.fonts, ink, size, bold=True)
        return side_by_side(bold, wrapped(rest, room, self.fonts, ink), room, 0 if name.endswith("：") else 2.5)

    def figure(self, content: NodeContent) -> str:
        """A split's rate or mean. It comes before the question, since `Price 10.2` would be read as a price."""
        return summary_of(content).figure if content.kind == "split" and not self.density.yes_or_no else ""

    def _badge(self, content: NodeContent) -> tuple[Block, str]:
        """The figure's text, and the colour behind it."""
        theme, ink = self.diagram.theme, content.paint.ink
        fill, is_dimmed = summary_of(content).color if theme.leaf_tint else theme.rule, ink != theme.ink
        text = self.figure(content)
        return one_line(text, self.fonts, SMALL, ink if is_dimmed else ink_on(fill)) if text else NOTHING, fill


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


class _Footprint(NamedTuple):
    """A rectangle that a node needs. `top` and `bottom` are measured from the node's own line."""

    left: float
    right: float
    top: float
    bottom: float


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
        has_badges = any(self._cards.figure(box.content) for box in boxes)
        notes = [table.yes_goes_up * asks, table.before_question * has_badges, table.ribbons * has_ribbons]
        return self._columns.worded("table", notes)

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        return self._columns.size(self._plan(boxes).place)

    def block(self, boxes: Sequence[Box]) -> Block:
        plan, columns, theme = self._plan(boxes), self._columns, self.source.theme
        x, axis_width = plan.place[:2]
        badge_x = x + columns.badge_x
        branches, labels, nodes = [], [], []
        for box, placed, y, share in zip(boxes, plan.placed, plan.ys, ribbon_shares(boxes, theme), strict=True):
            card = placed.card.at(placed.x, y - placed.card.height / 2)
            is_split = box.content.kind == "split"
            items = [card] if is_split else [Group(columns.row(box.content, axis_width), x, y), card]
            nodes.append(Group(items, role="node", key=box.key, link=box.link))
            if box.folded:
                onward = _elbow(box, theme, (placed.x, y), (badge_x, y), placed.width, 0, share > 0)
                as_leaf = Group(columns.row(box.folded, axis_width), x, y)
                nodes.append(Group([*onward, as_leaf], role="folded", key=box.key))
            if box.parent is not None:
                start, end = (placed.fork, plan.ys[box.parent]), (placed.x if is_split else badge_x, y)
                ribbon = _elbow(box, theme, start, end, placed.width, self.density.radius, is_ribbon=share > 0)
                branches.append(Group(ribbon, role="branch", key=box.key, parent=boxes[box.parent].key))
            if placed.label.height:
                corner = placed.label_x, y + placed.label_top
                labels.append(Group(placed.label.items, *corner, role="label", key=box.key))
        return columns.around(plan.place, x, branches, [*labels, *nodes])

    @cached_property
    def _columns(self) -> SummaryColumns:
        return SummaryColumns(
            self.source, self.fonts, self.density.need, self.density.compact, slim=self.density.yes_or_no
        )

    @cached_property
    def _cards(self) -> _QuestionCards:
        return _QuestionCards(self.source, self.fonts, self.density, self._columns.table.question_mark)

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
        places = _spaced(footprints, [not children[index] for index in order], pitch)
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
                shortest = min(asked, key=lambda child: len(asked[child]))
                questions[index] = next(iter(asked)) if self._columns.table.axis else shortest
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
                    label_room = density.label_room if children[child] else _text_room(room - label_x)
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

    def _footprints(self, box: Box, placed: _Placed, columns_x: float) -> list[_Footprint]:
        is_split, half = box.content.kind == "split", placed.card.height / 2
        # Room for the branches to be seen leaving the card and turning.
        half += max(self.density.radius - 2.5, 2.5) if is_split else 0
        footprints = [_Footprint(placed.x, placed.x + placed.card.width, -half, half)] if half else []
        if box.branch:
            end = placed.x if is_split else columns_x
            footprints.append(_Footprint(placed.fork, end, -placed.width / 2, placed.width / 2))
        if placed.label.height:
            # Level with another node's card and close beside it, a leaf's label would seem to belong to that.
            left = placed.label_x - (0 if is_split else 16)
            right, top = placed.label_x + placed.label.width, placed.label_top
            footprints.append(_Footprint(left, right, top, top + placed.label.height))
        if not is_split:
            half = self._columns.row_height(box.content) / 2 + (0 if self.density.compact else 1.5)
            footprints.append(_Footprint(columns_x, columns_x + 1, -half, half))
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
    if not (branch := box.branch):
        return []
    (x, start_y), (end_x, y) = start, end
    sign = 1 if y > start_y else -1
    radius = min(radius + width / 2, abs(y - start_y), end_x - x)
    pull = radius * (1 - _CIRCLE)
    corner = ((x, y - sign * pull), (x + pull, y), (x + radius, y))
    steps = (((x, y - sign * radius),), corner, ((end_x + 0.2, y),))
    if not is_ribbon:
        return [Path(start, steps, None, branch.color, 1.8 if branch.highlighted else 0.8, branch.dashed)]
    # A darker edge keeps a pale ribbon visible.
    color = summary_of(box.content).color
    darker = mix(branch.paint.ink, color, 0.4 if contrast(color, theme.background) < 1.5 else 0.16)
    edge, margin = (theme.ink, 0.8) if branch.highlighted else (darker, 0.4)
    return [Path(start, steps, None, edge, width + margin), Path(start, steps, None, color, width - margin)]


def _spaced(
    footprints: Sequence[Sequence[_Footprint]], is_leaf: Sequence[bool], pitch: tuple[float, float]
) -> list[float]:
    """The y of each node, given from the top down. Nothing reaches above 0.

    Leaves are as far apart as the two that need the most room, within the range of `pitch`. A split stands midway
    between the leaves beside it, or as near to that as it can.
    """
    distances = _least_distances(footprints)
    leaves = [index for index, leaf in enumerate(is_leaf) if leaf]
    places = _highest(footprints, distances, is_leaf, 0)
    needed = max((places[below] - places[above] for above, below in pairwise(leaves)), default=0)
    places = _highest(footprints, distances, is_leaf, min(max(needed, pitch[0]), pitch[1]))

    lowest = [inf] * len(places)
    for index in reversed(range(len(places))):
        if not is_leaf[index] and index:
            middle = (places[index - 1] + places[index + 1]) / 2
            places[index] = max(places[index], min(middle, lowest[index]))
        for above, distance in distances[index].items():
            lowest[above] = min(lowest[above], places[index] - distance)
    return places


def _least_distances(footprints: Sequence[Sequence[_Footprint]]) -> list[dict[int, float]]:
    """For each node, how far it must be below each of the nodes above that it could touch."""
    tallest = max(each.bottom - each.top for own in footprints for each in own)
    reach = 3 + int(tallest / 3)  # two nodes in a row take at least one line of text
    distances = []
    for index, own in enumerate(footprints):
        least = {index - 1: _CLEARANCE} if index else {}
        for above in range(max(index - reach, 0), index):
            for upper in footprints[above]:
                for lower in own:
                    if upper.left < lower.right and lower.left < upper.right:
                        least[above] = max(least.get(above, 0), upper.bottom - lower.top + _CLEARANCE)
        distances.append(least)
    return distances


def _highest(
    footprints: Sequence[Sequence[_Footprint]], distances: list[dict[int, float]], is_leaf: Sequence[bool], pitch: float
) -> list[float]:
    places: list[float] = []
    last_leaf = -pitch
    for own, least, leaf in zip(footprints, distances, is_leaf, strict=True):
        y = max([-min(each.top for each in own), *(places[above] + distance for above, distance in least.items())])
        if leaf:
            y = last_leaf = max(y, last_leaf + pitch)
        places.append(y)
    return places
