"""The pictures of slides, as plain data. Each has a `description` for those who cannot see it."""

from dataclasses import dataclass
from typing import NamedTuple

from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.regions.model import Plane
from dtviz.graphics.charts import Axis, Plot, round_steps
from dtviz.graphics.scene import Point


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

    text: str
    color: str
    weight: float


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
    """Cards side by side or, if `stacked`, one under another."""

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
    """`share` is its width and `impurity` its height. One that is `set_aside` holds the rows with a missing value."""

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
    """`stems` join each row to the step that predicts it. `new_borders` are drawn bold. `rows` are the dots'."""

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
