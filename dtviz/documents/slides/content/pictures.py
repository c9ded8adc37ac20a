"""What the pictures of slides show, with no geometry. Each has a `description` for those who cannot see it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

import networkx as nx
import numpy as np

from dtviz.diagram.content.describe import Describer, OtherBranches
from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.labels import Painter, Siblings
from dtviz.diagram.content.model import Box, BranchContent, NodeContent, Paint
from dtviz.diagram.regions.plane import Plane
from dtviz.diagram.style import Style, View
from dtviz.documents.worked.formulas import figure_text
from dtviz.documents.worked.wording import LessonWording
from dtviz.graphics.charts import Axis, Plot, round_steps
from dtviz.graphics.scene import Point
from dtviz.learn.working.explain import split_nodes
from dtviz.table.model import Numeric, Table
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.values import ClassValue, NodeValue, value_of
from dtviz.tree.walk import Node, is_leaf, parent_of, path_to, preorder


class Chip(NamedTuple):
    """One row of the table. A `hollow` one is here with only part of its weight, or is predicted wrongly.

    One with no text is known from slide to slide by its `row`.
    """

    text: str
    color: str
    hollow: bool = False
    row: int | None = None


class Segment(NamedTuple):
    """One class's part of some rows."""

    color: str
    weight: float

    @property
    def text(self) -> str:
        return weight_text(self.weight)


def segments_of(colors: Iterable[str], weights: Iterable[float]) -> tuple[Segment, ...]:
    """A segment for each weight that is not 0. There may be colours to spare."""
    return tuple(Segment(color, weight) for color, weight in zip(colors, weights, strict=False) if weight)


class Mix(NamedTuple):
    """Some rows by class: always as the `segments` of a bar, and as `chips` too if they are few.

    With a `span`, the bar is only as long as their share of that weight.
    """

    segments: tuple[Segment, ...]
    chips: tuple[Chip, ...] = ()
    span: float | None = None

    @property
    def weight(self) -> float:
        return sum(segment.weight for segment in self.segments)


class RowCard(NamedTuple):
    """Some rows in a frame. A card with a `color` is a leaf of that class."""

    mix: Mix
    title: str = ""
    figure: str = ""
    remark: str = ""
    color: str | None = None
    dashed: bool = False


@dataclass(frozen=True)
class CardRow:
    """Cards side by side without their titles or, if `stacked`, one under another."""

    cards: tuple[RowCard, ...]
    description: str
    stacked: bool = False


@dataclass(frozen=True)
class Flow:
    """Rows flowing from a node down its branches. The title of each of the `branches` stands on its ribbon.

    A flow that is compared with another has that one's branches `beside` it, so that both are drawn at one size.
    """

    top: RowCard
    branches: tuple[RowCard, ...]
    description: str
    beside: tuple[RowCard, ...] = ()


class AreaBar(NamedTuple):
    """A branch, as wide as its `share` and as high as its `impurity`. One `set_aside` holds the missing values."""

    label: str
    share: float
    share_text: str
    impurity: float
    impurity_text: str
    set_aside: bool = False


@dataclass(frozen=True)
class GainArea:
    """The branches as bars under the impurity `before` the split. The area left above them is the gain."""

    heading: str
    before: float
    before_text: str
    bars: tuple[AreaBar, ...]
    gain_text: str
    description: str


class GroupLine(NamedTuple):
    """One candidate: its name, its branches as titled cards, and its score, which `ties` with the best or not."""

    name: str
    groups: tuple[RowCard, ...]
    score: str
    best: bool = False
    ties: bool = False


@dataclass(frozen=True)
class GroupLines:
    lines: tuple[GroupLine, ...]
    score_name: str
    description: str


class RowBar(NamedTuple):
    """A row's weight or residual, and the level of a grey `mark` behind it to compare it with."""

    chip: Chip
    value: float
    text: str
    mark: float | None = None


@dataclass(frozen=True)
class RowBars:
    """A bar above each row's chip, on a scale from `low` to `high`. `each` heads a value that several share."""

    heading: str
    each: str
    bars: tuple[RowBar, ...]
    low: float
    high: float
    description: str


class VoteLine(NamedTuple):
    """What one tree, or all of them, says of each row. A row that it is not asked about has None."""

    name: str
    answers: tuple[Chip | None, ...]


@dataclass(frozen=True)
class Votes:
    """A column for each of the `rows`, and a line for each tree. The last line is their answer together."""

    heading: str
    rows: tuple[Chip, ...]
    lines: tuple[VoteLine, ...]
    description: str


@dataclass(frozen=True)
class LineChart:
    plot: Plot
    description: str


def round_axis(title: str, highest: float, in_percent: bool = False, most: int = 5) -> Axis:
    """From 0, in round steps."""
    ticks = round_steps(0, highest or 1, most)
    return Axis.through(title, ((tick, percent_text(tick, 1) if in_percent else f"{tick:,.12g}") for tick in ticks))


@dataclass(frozen=True)
class PlanePicture:
    """A plane whose dots are these `rows`. `stems` join each to the step that predicts it. `new_borders` are bold."""

    plane: Plane
    description: str
    stems: tuple[tuple[Point, Point], ...] = ()
    new_borders: tuple[tuple[Point, Point], ...] = ()
    rows: tuple[int, ...] = ()


class ScoreCurve(NamedTuple):
    """The score of each cut. `best` is the point to ring."""

    axis: Axis
    points: tuple[Point, ...]
    best: Point


@dataclass(frozen=True)
class CutSearch:
    """The rows sorted along a feature's `axis`, under the `curve` if there is one.

    Rows of classes are `chips` on a number line. With a numeric target they are a `scatter`.
    """

    axis: Axis
    description: str
    curve: ScoreCurve | None = None
    chips: tuple[tuple[float, Chip], ...] = ()
    scatter: PlanePicture | None = None


class TreeDetail(NamedTuple):
    """How much is drawn: from `top`, the `unfolded` splits, each with up to `branches` names of up to `ems`."""

    top: Node
    unfolded: Collection[Node]
    counts: bool = False
    branches: int = 9
    ems: float = 40


@dataclass(frozen=True, eq=False)
class TreePicture:
    """The splits that are `made` show their branches. Any other is a question mark, or a leaf if it is `closed`.

    `current` is ringed. All below a `faded` split is pale: it is being cut, or is never grown. A `path` stands out.
    Where the tree must be folded, these stay in view, and so does the `focus`, which is not marked. A leaf's
    number has these `decimals`, if they are given.
    """

    describer: Describer
    wording: LessonWording
    made: frozenset[Node]
    closed: frozenset[Node] = frozenset()
    current: Node | None = None
    faded: frozenset[Node] = frozenset()
    path: frozenset[Node] = frozenset()
    focus: frozenset[Node] = frozenset()
    decimals: int | None = None

    @property
    def tree(self) -> nx.DiGraph:
        return self.describer.tree

    @property
    def wanted(self) -> set[Node]:
        """The nodes that must stay in view."""
        return {*self.path, *self.focus, *(path_to(self.tree, self.current) if self.current is not None else ())}

    @property
    def description(self) -> str:
        words = self.wording.words
        asked = dict.fromkeys(self.wording.name(feature_of(self.tree, node)) for node in sorted(self.made, key=hash))
        leaves = 1 + sum(len(self.tree.succ[node]) - 1 for node in self.made)
        key = "slides.tree.described" if asked else "slides.tree.bare"
        sentences = [words(key, count=leaves, features=self.wording.some([*asked], 8))]
        if self.current is not None and self.current != 0:
            sentences.append(words("slides.tree.marked", where=self.wording.where(self.tree, self.current)))
        return self.wording.sentences(*sentences)

    def cut_to(self, made: frozenset[Node], current: Node | None = None, faded: Iterable[Node] = ()) -> Self:
        """The tree with only these splits. Every other is a leaf."""
        return replace(self, made=made, closed=split_nodes(self.tree) - made, current=current, faded=frozenset(faded))

    def boxes(self, detail: TreeDetail) -> Iterator[Box]:
        def unfold(node: Node, _: int) -> list[Siblings]:
            return self._branches(node, detail) if node in self.made and node in detail.unfolded else []

        below = {node for top in self.faded for node, depth in preorder(self.tree, top) if depth}
        for box in self.describer.unfolded(detail.top, unfold):
            content, branch = self._content(box, detail), box.branch
            if branch:
                label = branch.label if box.nodes[1:] else self._label(box.key)
                branch = branch._replace(label=self.wording.short(label, detail.ems))
            if box.key in below or (self.path and box.key not in self.path):
                content, branch = self._dimmed(content, branch)
            yield box._replace(content=content, branch=branch)

    @cached_property
    def _label(self) -> Callable[[Node], str]:
        """Cached, since the layout asks for the same branches at each size that it tries."""

        def label(node: Node) -> str:
            parent = parent_of(self.tree, node)
            above = conditions_to(self.tree, parent)
            return self.wording.branch(feature_of(self.tree, parent), branch_to(self.tree, node), above)

        return cache(label)

    def _branches(self, node: Node, detail: TreeDetail) -> list[Siblings]:
        """The fullest, and those that lead to what the picture is about. The others share one box."""
        wanted = self.wanted
        branches: Sequence[Siblings] = [(child,) for child in self.tree.successors(node)]
        if len(branches) <= detail.branches:
            return list(branches)
        ranked = sorted(branches, key=lambda each: (each[0] not in wanted, -(value_of(self.tree, each[0]).size or 0)))
        kept, rest = ranked[: detail.branches - 1], ranked[detail.branches - 1 :]
        return [*sorted(kept, key=branches.index), OtherBranches(child for (child,) in rest)]

    def _content(self, box: Box, detail: TreeDetail) -> NodeContent:
        labeller, node = self.describer.labeller, box.key
        value, theme = labeller.value(box.nodes), labeller.theme
        size = self._size(value) if detail.counts else ""
        if node == detail.top != 0:  # or it would pass for the root
            size = self.wording.words("slides.tree.part")
        plain = Paint(theme.card, theme.border, theme.ink, theme.muted)
        if len(box.nodes) > 1:
            return NodeContent("folded", "…", plain, samples=size)
        if is_leaf(self.tree, node) or (node in self.closed and node not in self.made):
            assert value.prediction is not None
            title = self.wording.short(self.wording.answer(value.prediction), detail.ems)
            title = title if self.decimals is None else figure_text(float(value.prediction), self.decimals)
            return NodeContent("leaf", title, labeller.leaf(box.nodes).paint, samples=size and self._support(value))
        if node not in self.made:
            return NodeContent("split", "?", plain._replace(dashed=True), samples=size)
        title = self.wording.short(self.wording.name(feature_of(self.tree, node)), detail.ems)
        if node in detail.unfolded:
            return NodeContent("split", title, plain, samples=size)
        return NodeContent("folded", f"{title}\u00a0…", plain, samples=size)

    def _size(self, value: NodeValue) -> str:
        """Where missing values have brought parts of rows, their sum is a weight."""
        samples = value.samples or 0
        if abs(samples - round(samples)) < 1e-9:
            return self.wording.row_count(samples)
        return self.wording.words("slides.tree.weight", weight=weight_text(samples))

    def _support(self, value: NodeValue) -> str:
        """How many of a leaf's rows are of its class."""
        if not isinstance(value, ClassValue) or not value.samples or value.prediction is None:
            return self._size(value)
        if value.weight is not None:
            return self.wording.words("slides.tree.by_weight", share=percent_text(value.share(value.prediction) or 0))
        if value.share(value.prediction) == 1:
            return self._size(value)
        right = weight_text(value.counts.get(value.prediction, 0))
        return self.wording.words("slides.tree.right", right=right, count=weight_text(value.samples))

    def _dimmed(self, content: NodeContent, branch: BranchContent | None) -> tuple[NodeContent, BranchContent | None]:
        painter = Painter(self.describer.labeller.theme, is_dimmed=True)

        def dim(paint: Paint) -> Paint:
            return painter.paint(paint.fill, paint.stroke, paint.stroke_width)._replace(dashed=paint.dashed)

        if branch:
            bands = tuple((painter.color(color), share) for color, share in branch.bands)
            branch = branch._replace(paint=dim(branch.paint), color=painter.color(branch.color), bands=bands)
        return content._replace(paint=dim(content.paint)), branch


def describer_for(tree: nx.DiGraph, style: Style, table: Table) -> Describer:
    """Cards in their classes' colours. A number has the same colour in every tree and plot of the table."""
    plain = replace(style, show=("counts", "samples"), layout="cards", positive=None)
    span = np.quantile(table.target.numbers, [0.02, 0.98]).tolist() if isinstance(table.target, Numeric) else None
    return Describer(tree, plain, View(merge=False), table, color_range=span and (span[0], span[1]))
