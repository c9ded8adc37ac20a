"""A report's content in its final words, unescaped. Templates tell the items of a section apart by `kind`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len

from dtviz.graphics.scene import Scene

# The width of the text on A4, in points. Letter can take it too.
TEXT_WIDTH = 480.0
# A small table has up to this many lines, where a cell wraps after about this many characters.
_SMALL_TABLE_LINES, _LINE_CHARACTERS = 22, 50

Cells = tuple[str, ...]


@dataclass(frozen=True)
class ReportParagraph:
    text: str
    kind: str = "paragraph"


@dataclass(frozen=True)
class ReportCommand:
    text: str
    kind: str = "command"


@dataclass(frozen=True)
class ReportPoints:
    """Each of `texts` is its one of `leads`, which may be set in bold, followed by its one of `rests`."""

    texts: tuple[str, ...]
    leads: tuple[str, ...]
    rests: tuple[str, ...]
    kind: str = "points"


@dataclass(frozen=True)
class ReportTable:
    """`aligns` has l or r for each column. `marked` cells, as (row, column), stand out."""

    caption: str
    header: Cells
    rows: tuple[Cells, ...]
    aligns: str
    marked: tuple[tuple[int, int], ...] = ()
    label: str = ""
    kind: str = "table"

    @property
    def is_small(self) -> bool:
        """A small table is never split between pages."""
        lines = sum(1 + max(cell_len(cell) // _LINE_CHARACTERS + cell.count("\n") for cell in row) for row in self.rows)
        return lines <= _SMALL_TABLE_LINES


@dataclass(frozen=True)
class ReportFigure:
    """`mermaid` and `figures` stand in for the scene where a format has no pictures."""

    caption: str
    scene: Scene = field(repr=False)
    mermaid: str = ""
    figures: ReportTable | None = None
    is_tree: bool = False
    label: str = ""
    kind: str = "figure"


SectionItem = ReportParagraph | ReportCommand | ReportPoints | ReportTable | ReportFigure


@dataclass(frozen=True)
class ReportSection:
    name: str
    heading: str
    blocks: tuple[SectionItem, ...]


@dataclass(frozen=True)
class ReportContent:
    title: str
    subtitle: str
    lang: str
    sections: tuple[ReportSection, ...]


def whole_row(rows: Sequence[Cells], index: int) -> tuple[tuple[int, int], ...]:
    """For `marked`: the cells of a row that are not empty."""
    return tuple((index, column) for column, text in enumerate(rows[index]) if text)
