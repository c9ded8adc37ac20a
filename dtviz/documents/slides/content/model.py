"""A Lesson: what each slide says, in its final words and figures, with no geometry."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dtviz.diagram.content.model import LegendEntry
from dtviz.documents.math.terms import Formula
from dtviz.documents.slides.content.pictures import CardRow, Picture


class Room(NamedTuple):
    """How much of the smallest text a slide's body holds: its width in ems, and the lines of a table."""

    ems: float
    lines: int


@dataclass(frozen=True)
class Prose:
    """A `marker`, such as "1." or a bullet, hangs in front of the text."""

    text: str
    tone: Literal["plain", "strong", "aside"] = "plain"
    marker: str = ""


class TableRow(NamedTuple):
    """`bar` is a length from 0 to 1, drawn in the last but one column."""

    cells: tuple[str, ...]
    fill: str | None = None
    bold: bool = False
    bar: float | None = None


@dataclass(frozen=True)
class TextTable:
    """`aligns` has l or r for each column. The first column may wrap if `wraps`; other text is clipped.

    The `marked` column is outlined.
    """

    header: tuple[str, ...]
    rows: tuple[TableRow, ...]
    aligns: str
    wraps: bool = False
    marked: int | None = None


SlidePart = Prose | Formula | TextTable | Picture


@dataclass(frozen=True)
class Slide:
    """`kicker` stands over the title and says where we are. `notes` are for the speaker.

    With a `right` column, the `left` one takes `left_share` of the width. What is `below` runs under both.
    """

    kicker: str
    title: str
    notes: str
    left: tuple[SlidePart, ...]
    right: tuple[SlidePart, ...] = ()
    below: tuple[Prose | Formula, ...] = ()
    left_share: float = 0.55

    @property
    def parts(self) -> tuple[SlidePart, ...]:
        return (*self.left, *self.right, *self.below)


@dataclass(frozen=True)
class Cover:
    title: str
    subtitle: str
    course: str
    author: str
    notes: str
    picture: CardRow | None


@dataclass(frozen=True)
class Lesson:
    cover: Cover
    slides: tuple[Slide, ...]
    footer: str
    legend_title: str
    legend: tuple[LegendEntry, ...]


def numbered(lines: str) -> tuple[Prose, ...]:
    return tuple(Prose(line, marker=f"{number}.") for number, line in enumerate(lines.split("\n"), 1))


def bulleted(*lines: str) -> tuple[Prose, ...]:
    return tuple(Prose(line, marker="•") for each in lines for line in each.split("\n") if line)


def paragraphs(lines: str, tone: Literal["plain", "strong", "aside"] = "plain") -> tuple[Prose, ...]:
    """None for an empty text."""
    return tuple(Prose(line, tone) for line in lines.split("\n") if line)
