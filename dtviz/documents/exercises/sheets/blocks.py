"""A sheet in its final words. The writers tell blocks apart by `kind`. Lengths are in points."""

from dataclasses import dataclass, field
from typing import Literal

from dtviz.documents.math.terms import Formula
from dtviz.graphics.scene import Scene

TEXT_WIDTH = 490
TABLE_TEXT = 9.5
Cells = tuple[str, ...]


@dataclass(frozen=True)
class SheetText:
    text: str
    kind: Literal["text", "note", "verdict", "heading"] = "text"


@dataclass(frozen=True)
class Bullets:
    texts: tuple[str, ...]
    kind: str = "bullets"


@dataclass(frozen=True)
class Equations:
    """Each line is one or more formulas side by side."""

    lines: tuple[tuple[Formula, ...], ...]
    kind: str = "equations"


@dataclass(frozen=True)
class SheetTable:
    """`data` is ruled only between its rows, a `form` has room to write, and a `strip` runs across the page.

    `marked` is a row to shade, and `size` is that of the text.
    """

    header: Cells
    rows: tuple[Cells, ...]
    widths: tuple[float, ...]
    kind: Literal["data", "form", "figures", "strip"] = "figures"
    marked: int | None = None
    size: float = TABLE_TEXT


@dataclass(frozen=True)
class Blanks:
    """Labels on one line, each with a rule to write on."""

    labels: tuple[str, ...]
    kind: str = "blanks"


@dataclass(frozen=True)
class Space:
    """A frame to work or draw in."""

    height: float
    kind: str = "space"


@dataclass(frozen=True)
class KeyPicture:
    scene: Scene = field(repr=False)
    kind: str = "picture"


SheetBlock = SheetText | Bullets | Equations | SheetTable | Blanks | Space | KeyPicture


@dataclass(frozen=True)
class Question:
    """`label` states the marks."""

    text: str
    marks: int
    label: str
    blocks: tuple[SheetBlock, ...]


@dataclass(frozen=True)
class SheetContent:
    title: str
    subtitle: str
    footer: str
    lang: str
    opening: tuple[SheetBlock, ...]
    questions: tuple[Question, ...]
