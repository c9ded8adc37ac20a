"""A Diagram: a tree's final wording, rounding and colours, unescaped and with no geometry."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from operator import itemgetter
from typing import Literal, NamedTuple

from dtviz.graphics.charts import Axis
from dtviz.graphics.theme import Theme
from dtviz.tree.walk import Node

NodeKind = Literal["split", "leaf", "folded"]
Bands = tuple[tuple[str, float], ...]


class Share(NamedTuple):
    """One class's part of a node. `amount` is its figure, and `named` is that figure with the class's name."""

    label: str
    fraction: float
    amount: str
    named: str
    color: str
    ribbon: str


class Paint(NamedTuple):
    fill: str
    stroke: str
    ink: str
    muted: str
    stroke_width: float = 0.8
    dashed: bool = False


class ClassHistogram(NamedTuple):
    """A split's classes along its feature. A bin stacks (colour, height). Heights and the `cut` run from 0 to 1."""

    bins: tuple[tuple[tuple[str, float], ...], ...]
    cut: float
    low: str
    high: str


class Scatter(NamedTuple):
    """A numeric target against a split's feature. Every place runs from 0 to 1, rightwards or upwards.

    `means` are the target's on each side of the `cut`. `low` and `high` label the ends of the feature's axis, and
    `bottom` and `top` those of the target's.
    """

    points: tuple[tuple[float, float], ...]
    color: str
    cut: float
    means: tuple[float, float]
    low: str
    high: str
    bottom: str
    top: str


class NodeSummary(NamedTuple):
    """A node as a row of the table or the outline.

    `figure` is its rate or mean as text, and `number` and `spread` place that on the axis. A tree that has neither
    gives an `answer` and the `shares` of its classes. `cells` follow SummaryTable.columns, and `details` are the
    other figures that were asked for. `ink` is for its words. `tested` is its number in a test table.
    """

    figure: str
    color: str
    number: float | None
    spread: tuple[float, float] | None
    cells: tuple[str, ...]
    is_root: bool = False
    ink: str = ""
    answer: str = ""
    shares: tuple[Share, ...] = ()
    details: tuple[str, ...] = ()
    letter: str = ""
    tested: float | None = None
    tested_spread: tuple[float, float] | None = None


class Need(IntEnum):
    EXTRA = 0
    USEFUL = 1
    ESSENTIAL = 2


class SummaryColumn(NamedTuple):
    """A column of figures. Where room is short, those of the least `need` are left out first."""

    heading: str
    need: Need = Need.ESSENTIAL
    is_text: bool = False
    is_joined: bool = False  # to the column before it, which its heading may then overhang


class SummaryTable(NamedTuple):
    """What the rows share. `marks` is what a row draws: a `bar`, a `dot`, the `mix` of its classes, or `none`.

    `overall` is the figure of all the rows. The rest are words, of which a layout uses those that are true of it.
    `key` explains the marks. `short_note` stands in for the extra columns. Beside a test table, `own_name` is that of
    the tree's own.
    """

    title: str
    marks: str
    axis: Axis | None
    overall: float | None
    overall_label: str
    columns: tuple[SummaryColumn, ...]
    key: str
    note: str
    short_note: str
    all_rows: str
    these_rows: str
    yes: str
    no: str
    question_mark: str
    yes_goes_up: str
    before_question: str
    ribbons: str
    own_name: str


class NodeContent(NamedTuple):
    """What a node shows. Equal contents are laid out once.

    `lead` is its rate or mean, and comes first. `figures` are short and may share a line; each of `notes` starts its
    own. `shares` is what the bar shows, and is empty if there is none. `listed` are the shares to spell out, and
    `unlisted` stands for the rest. `name` is what the user calls its rows.
    """

    kind: NodeKind
    title: str
    paint: Paint
    figures: tuple[str, ...] = ()
    samples: str = ""
    shares: tuple[Share, ...] = ()
    listed: tuple[Share, ...] = ()
    unlisted: str = ""
    name_classes: bool = False
    notes: tuple[str, ...] = ()
    plot: ClassHistogram | Scatter | None = None
    lead: str = ""
    summary: NodeSummary | None = None
    name: str = ""


class BranchContent(NamedTuple):
    """What a branch shows.

    `flow` is the weight of its rows, or None if unknown. `bands` are (colour, fraction) by class. Only the table and
    the outline have `condition`, the label with its feature, and `question`, which is empty unless a yes to it leads
    here and a no leads to the other branch.
    """

    label: str
    paint: Paint
    color: str
    flow: float | None = None
    bands: Bands = ()
    dashed: bool = False
    highlighted: bool = False
    condition: str = ""
    question: str = ""


def line_color(bands: Bands, plain: str) -> str:
    """The colour of the broadest band, for a format that draws a ribbon as one line."""
    return max(bands, key=itemgetter(1))[0] if bands else plain


class Box(NamedTuple):
    """One box of a picture. `parent` indexes Diagram.boxes. It stands for several `nodes` where leaves are merged.

    Where the reader can collapse a split, `folded` is what it then shows.
    """

    nodes: tuple[Node, ...]
    content: NodeContent
    parent: int | None = None
    branch: BranchContent | None = None
    link: str | None = None
    folded: NodeContent | None = None

    @property
    def key(self) -> Node:
        return self.nodes[0]


def ribbon_shares(boxes: Sequence[Box], theme: Theme) -> list[float]:
    """The width of each box's branch, as a share of the rows that leave the top box. It is 0 for a plain line."""
    flows = [(box.branch and box.branch.flow) or 0 for box in boxes]
    total = sum(flow for flow, box in zip(flows, boxes, strict=True) if box.parent == 0)
    return [flow / total for flow in flows] if total and theme.branches == "ribbon" else [0] * len(boxes)


def children_of(boxes: Sequence[Box]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in boxes]
    for index, box in enumerate(boxes):
        if box.parent is not None:
            children[box.parent].append(index)
    return children


def depths_of(boxes: Sequence[Box]) -> list[int]:
    depths: list[int] = []
    for box in boxes:
        depths.append(0 if box.parent is None else depths[box.parent] + 1)
    return depths


class LegendEntry(NamedTuple):
    color: str | None
    text: str


@dataclass(frozen=True)
class Diagram:
    """All that a picture of a tree says.

    `boxes` are depth-first. `name` and `description` are for screen readers; `heading` is drawn. `footnotes` are
    sentences that a reader needs to follow every row. The table and the outline have `summaries`, and open with the
    `finding` and its `basis`.
    """

    boxes: tuple[Box, ...]
    theme: Theme
    direction: str = "down"
    lang: str = "en"
    heading: str = ""
    subheadings: tuple[str, ...] = ()
    legend_title: str = ""
    legend: tuple[LegendEntry, ...] = ()
    caption: str = ""
    name: str = ""
    description: str = ""
    joint: str = " · "
    sentence_joint: str = " "
    layout: str = "cards"
    footnotes: tuple[str, ...] = ()
    summaries: SummaryTable | None = None
    finding: str = ""
    basis: str = ""

    @property
    def is_folded(self) -> bool:
        return any(box.content.kind == "folded" for box in self.boxes)

    def lines(self, content: NodeContent) -> list[str]:
        """All that a node says under its title, for formats that draw no bar."""
        counts = [*(share.named for share in content.listed), content.unlisted]
        rows = [
            [content.name],
            [content.lead],
            content.figures,
            [content.samples, *counts],
            *([note] for note in content.notes),
        ]
        return [line for row in rows if (line := self.joint.join(filter(None, row)))]
