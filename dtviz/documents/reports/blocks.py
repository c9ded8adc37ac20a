"""A report's content in its final words, unescaped. Templates tell blocks apart by `kind`."""

from dataclasses import dataclass, field

from dtviz.graphics.scene import Scene

Cells = tuple[str, ...]


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: str = "paragraph"


@dataclass(frozen=True)
class Command:
    text: str
    kind: str = "command"


@dataclass(frozen=True)
class Points:
    texts: tuple[str, ...]
    kind: str = "points"


@dataclass(frozen=True)
class Grid:
    """`aligns` has l or r for each column. `marked` cells, as (row, column), stand out."""

    caption: str
    header: Cells
    rows: tuple[Cells, ...]
    aligns: str
    marked: tuple[tuple[int, int], ...] = ()
    label: str = ""
    kind: str = "table"


@dataclass(frozen=True)
class Picture:
    """`mermaid` and `figures` stand in for the scene where a format has no pictures."""

    caption: str
    scene: Scene = field(repr=False)
    mermaid: str = ""
    figures: Grid | None = None
    is_tree: bool = False
    label: str = ""
    kind: str = "figure"


Block = Paragraph | Command | Points | Grid | Picture


@dataclass(frozen=True)
class Section:
    name: str
    heading: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Content:
    title: str
    subtitle: str
    lang: str
    sections: tuple[Section, ...]
