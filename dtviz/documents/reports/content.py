"""A report's content in its final words, unescaped. Templates tell blocks apart by `kind`."""

from dataclasses import dataclass, field

from dtviz.graphics.scene import Scene

# The width of the text on A4, in points. Letter can take it too.
TEXT_WIDTH = 480.0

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
    texts: tuple[str, ...]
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
