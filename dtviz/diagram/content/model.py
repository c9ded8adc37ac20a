"""A Diagram: a tree's final wording, rounding and colours, unescaped and with no geometry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from dtviz.graphics.theme import Theme
from dtviz.tree.walk import Node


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


class Histogram(NamedTuple):
    """Each bin is a stack of (colour, height from 0 to 1). `cut` is the threshold's place, from 0 to 1."""

    bins: tuple[tuple[tuple[str, float], ...], ...]
    cut: float
    low: str
    high: str


class NodeContent(NamedTuple):
    """What a node shows. Equal contents are laid out once.

    `figures` are short and may share a line; each of `notes` starts its own. `shares` is what the bar shows, and is
    empty if there is none. `listed` are the shares to spell out, and `unlisted` stands for the rest.
    """

    kind: Literal["split", "leaf", "folded"]
    title: str
    paint: Paint
    figures: tuple[str, ...] = ()
    samples: str = ""
    shares: tuple[Share, ...] = ()
    listed: tuple[Share, ...] = ()
    unlisted: str = ""
    name_classes: bool = False
    notes: tuple[str, ...] = ()
    histogram: Histogram | None = None


class BranchContent(NamedTuple):
    """`flow` is the weight of its rows, or None if unknown. `bands` are (colour, fraction) by class."""

    label: str
    paint: Paint
    color: str
    flow: float | None = None
    bands: tuple[tuple[str, float], ...] = ()
    dashed: bool = False
    highlighted: bool = False

    @property
    def line_color(self) -> str:
        """For a format that draws a ribbon as one line: the colour of its broadest band."""
        return max(self.bands, key=lambda band: band[1])[0] if self.bands else self.color


class Box(NamedTuple):
    """`parent` indexes Diagram.boxes. `nodes` are the graph's nodes that it stands for: several, for merged leaves."""

    nodes: tuple[Node, ...]
    content: NodeContent
    parent: int | None = None
    branch: BranchContent | None = None
    link: str | None = None

    @property
    def key(self) -> Node:
        return self.nodes[0]


def total_flow(boxes: Sequence[Box]) -> float:
    """The weight of the rows that leave the top box."""
    return sum(box.branch.flow or 0 for box in boxes if box.branch and box.parent == 0)


class LegendEntry(NamedTuple):
    color: str | None
    text: str


@dataclass(frozen=True)
class Diagram:
    """`boxes` are depth-first. `name` and `description` are for screen readers; `heading` is drawn."""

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

    @cached_property
    def total_flow(self) -> float:
        return total_flow(self.boxes)

    def ribbon_share(self, branch: BranchContent) -> float | None:
        """A branch's width as a share of all the rows. None where it is drawn as a plain line."""
        if self.theme.branches != "ribbon" or not branch.flow or not self.total_flow:
            return None
        return branch.flow / self.total_flow

    def lines(self, content: NodeContent) -> list[str]:
        """All that a node says under its title, for formats that draw no bar."""
        counts = [*(share.named for share in content.listed), content.unlisted]
        rows = [content.figures, [content.samples, *counts], *([note] for note in content.notes)]
        return [line for row in rows if (line := self.joint.join(filter(None, row)))]
