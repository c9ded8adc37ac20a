"""A Lesson: what each slide says, in its final words and figures, with no geometry."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dtviz.diagram.content.model import LegendEntry
from dtviz.documents.math.terms import Formula, Maths
from dtviz.graphics.charts import Plot
from dtviz.tree.walk import Node


@dataclass(frozen=True)
class Prose:
    text: str
    tone: Literal["plain", "strong", "aside"] = "plain"


class Row(NamedTuple):
    """`bar` is a length from 0 to 1, drawn in the last but one column."""

    cells: tuple[str, ...]
    fill: str | None = None
    bold: bool = False
    bar: float | None = None


@dataclass(frozen=True)
class Grid:
    """`aligns` has l or r for each column. The first column may wrap if `wraps`; other text is clipped."""

    header: tuple[str, ...]
    rows: tuple[Row, ...]
    aligns: str
    wraps: bool = False


class Chip(NamedTuple):
    """One row of the table. A `partial` one is here with only part of its weight."""

    text: str
    color: str
    partial: bool = False


class Segment(NamedTuple):
    """One class's part of a bar, with `length` as a share of the longest bar."""

    text: str
    color: str
    length: float


class Heap(NamedTuple):
    """Some rows, as chips or else as a bar, with a figure beside them and a remark under them."""

    label: str
    chips: tuple[Chip, ...] = ()
    bar: tuple[Segment, ...] = ()
    maths: Maths = ()
    remark: str = ""


@dataclass(frozen=True)
class Heaps:
    heaps: tuple[Heap, ...]


@dataclass(frozen=True)
class Growth:
    """The unpruned tree at one moment. Nodes in `split` show their branches, and those in `cut` have become leaves."""

    split: frozenset[Node]
    current: Node | None = None
    cut: frozenset[Node] = frozenset()


@dataclass(frozen=True)
class Finished:
    """The finished tree, with a row's path `highlighted`."""

    highlighted: frozenset[Node] = frozenset()


Part = Prose | Formula | Grid | Heaps
Picture = Plot | Growth | Finished


@dataclass(frozen=True)
class Slide:
    """`kicker` stands over the title and says where we are. `notes` are for the speaker."""

    kicker: str
    title: str
    parts: tuple[Part, ...] = ()
    picture: Picture | None = None
    notes: str = ""


@dataclass(frozen=True)
class Lesson:
    """The first slide is the cover. `frames` are the tree's states from a bare root on."""

    slides: tuple[Slide, ...]
    frames: tuple[Growth, ...]
    footer: str
    legend_title: str
    legend: tuple[LegendEntry, ...]
