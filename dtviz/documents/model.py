"""The model of every document: what it says, in its final words and figures, unescaped.

Blocks flow over pages in a Document, and fill pages of one size in a SlideShow. Templates tell them apart by `kind`.
Inline text is typed, so that no writer has to find the parts of a finished sentence again. Lengths are in points.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple, Protocol, Self

from rich.cells import cell_len

from dtviz.diagram.content.model import LegendEntry
from dtviz.documents.math import Formula
from dtviz.graphics.scene import Block as Shapes
from dtviz.graphics.scene import Scene
from dtviz.graphics.theme import Theme

SpanKind = Literal["plain", "strong", "condition", "counter"]
_LONGEST_UNBROKEN = 24
# The width of the text, which both A4 and Letter can take: as a rule, and in a compact document.
TEXT_WIDTH, COMPACT_WIDTH = 480.0, 490.0
TABLE_TEXT = 9.5
# A small table has up to this many lines, where a cell wraps after about this many characters.
_SMALL_TABLE_LINES, _LINE_CHARACTERS = 22, 50
_MANY_COLUMNS, _CELL_PADDING = 10, 10
# Where text must wrap, the longest column gets this many times the width of another.
_LONGEST_COLUMN_CLAIM = 2

Cells = tuple[str, ...]
Tone = Literal["plain", "strong", "aside"]
TableStyle = Literal["lines", "grid", "form", "strip"]


class Span(NamedTuple):
    """A stretch of text. A line breaks inside a `condition` only if it must. A `counter` numbers a table or figure."""

    text: str
    kind: SpanKind = "plain"


class RichText(str):
    """A string that knows its spans. Any text of a document may be one, and reads as plain text where that will do."""

    spans: tuple[Span, ...]

    def __new__(cls, *spans: Span) -> Self:
        text = super().__new__(cls, "".join(span.text for span in spans))
        text.spans = tuple(span for span in spans if span.text) or (Span(""),)
        return text

    def __getnewargs__(self) -> tuple[Span, ...]:  # type: ignore[override]
        return self.spans


def spans_of(text: str) -> tuple[Span, ...]:
    """The spans of any text. There is at least one."""
    return text.spans if isinstance(text, RichText) else (Span(text),)


def runs_of(text: str, bold: bool = False) -> list[tuple[str, bool]]:
    """A text in stretches, each with whether it is bold."""
    stretches = groupby(spans_of(text), lambda span: bold or span.kind == "strong")
    return [("".join(span.text for span in spans), is_bold) for is_bold, spans in stretches]


def typed(text: str, kind: SpanKind) -> RichText:
    return RichText(Span(str(text), kind))


def unbroken(text: str) -> str:
    """The text with no-break spaces in each condition that is short enough to be sure of a line."""
    spans = (
        span._replace(text=span.text.replace(" ", "\xa0"))
        if span.kind == "condition" and cell_len(span.text) <= _LONGEST_UNBROKEN
        else span
        for span in spans_of(text)
    )
    return RichText(*spans)


def keeping_spans(sentence: str, parts: Iterable[object]) -> str:
    """A sentence that was made from `parts`, with the spans of those that are rich."""
    rich = [part for part in parts if isinstance(part, RichText) and part]
    spans: list[Span] = []
    rest = str(sentence)
    while rich := [part for part in rich if part in rest]:
        first = min(rich, key=lambda part: (rest.index(part), -len(part)))
        before, _, rest = rest.partition(first)
        spans += [Span(before), *first.spans]
    return RichText(*spans, Span(rest)) if spans else sentence


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"
    kind = "paragraph"


@dataclass(frozen=True)
class Points:
    """A list. A `boxed` one stands on a panel."""

    texts: tuple[str, ...]
    numbered: bool = False
    boxed: bool = False
    kind = "points"

    @property
    def leads(self) -> Cells:
        """The strong words that open each point, if any do."""
        openings = (spans_of(text)[0] for text in self.texts)
        return tuple(span.text if span.kind == "strong" else "" for span in openings)

    @property
    def rests(self) -> Cells:
        return tuple(text[len(lead) :] for text, lead in zip(self.texts, self.leads, strict=True))


@dataclass(frozen=True)
class Command:
    text: str
    kind = "command"


@dataclass(frozen=True)
class Equations:
    """Lines of one or more formulas side by side."""

    lines: tuple[tuple[Formula, ...], ...]
    kind = "equations"


@dataclass(frozen=True)
class TableRow:
    """A sequence of cells. On a slide it may have a `fill`, and a `bar` from 0 to 1 in the last but one column."""

    cells: Cells
    fill: str | None = None
    bold: bool = False
    bar: float | None = None
    bar_color: str | None = None

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __getitem__(self, column: int) -> str:
        return self.cells[column]

    def __len__(self) -> int:
        return len(self.cells)


@dataclass(frozen=True)
class TextTable:
    """A table of text, with l or r in `aligns` for each column.

    On paper, its `style` is `lines` between the rows, a `grid`, a `form` with room to write, or a `strip` that is read
    across. Without `widths`, the writer sizes the columns. On a slide, only the first column wraps, if it `wraps`, and
    one column may be `outlined`.
    """

    header: Cells
    rows: tuple[TableRow, ...]
    aligns: str
    caption: str = ""
    label: str = ""
    style: TableStyle = "lines"
    widths: tuple[float, ...] = ()
    size: float = TABLE_TEXT
    wraps: bool = False
    outlined: int | None = None
    kind = "table"

    @property
    def marked(self) -> tuple[tuple[int, int], ...]:
        """The row and column of each cell that stands out: the strong ones, and those of bold rows."""
        return tuple(
            (index, column)
            for index, row in enumerate(self.rows)
            for column, cell in enumerate(row)
            if (cell and (row.bold or spans_of(cell)[0].kind == "strong")) or (row.bold and self.style != "lines")
        )

    @property
    def lines(self) -> list[list[tuple[str, bool]]]:
        """The header and the rows, each cell with whether it is bold."""
        marked = set(self.marked)
        rows = ([(cell, (index, at) in marked) for at, cell in enumerate(row)] for index, row in enumerate(self.rows))
        return [[(cell, True) for cell in self.header], *rows]

    @property
    def is_small(self) -> bool:
        """Whether it is kept on one page."""
        lines = sum(1 + max(cell_len(cell) // _LINE_CHARACTERS + cell.count("\n") for cell in row) for row in self.rows)
        return lines <= _SMALL_TABLE_LINES

    @property
    def is_wide(self) -> bool:
        """Whether it has so many columns to size that its text is set smaller."""
        return len(self.header) > _MANY_COLUMNS and not self.widths

    def shared_widths(self, width: float) -> list[float]:
        """Widths for a format that cannot measure its text. Figures take what they need, and text shares the rest."""
        character = 4.4 if self.is_wide else 5.8
        needs = [
            min(character * max(map(_characters, (*heading.split(" "), *cells))), width) + _CELL_PADDING
            for heading, *cells in zip(self.header, *self.rows, strict=True)
        ]
        longest = needs.index(max(needs))
        while sum(needs) > width:
            claims = [need / _LONGEST_COLUMN_CLAIM if at == longest else need for at, need in enumerate(needs)]
            needs[claims.index(max(claims))] -= 1
        return [need * width / sum(needs) for need in needs]


@dataclass(frozen=True)
class Illustration:
    """A finished picture. `mermaid` and `figures` stand in for it where a format has no pictures."""

    scene: Scene = field(repr=False)
    caption: str = ""
    label: str = ""
    mermaid: str = ""
    figures: TextTable | None = None
    is_tree: bool = False
    kind = "figure"


@dataclass(frozen=True)
class Blanks:
    """Labels on one line, each with a rule to write on."""

    labels: tuple[str, ...]
    kind = "blanks"


@dataclass(frozen=True)
class Space:
    """A frame to work or draw in."""

    height: float
    kind = "space"


@dataclass(frozen=True)
class Question:
    """A question, with its answer or the room for one. `label` states the marks."""

    text: str
    marks: int
    label: str
    blocks: tuple["Block", ...]
    number: int = 1
    kind = "question"


Block = Paragraph | Points | Command | Equations | TextTable | Illustration | Blanks | Space | Question


@dataclass(frozen=True)
class Section:
    """Blocks under a heading, which may be empty. A template can pick a section by its `name`."""

    name: str
    heading: str
    blocks: tuple[Block, ...]

    @property
    def every_block(self) -> list[Block]:
        """The blocks in order, with each question followed by its own."""
        return [each for block in self.blocks for each in (block, *getattr(block, "blocks", ()))]


@dataclass(frozen=True)
class Document:
    """Sections that flow over pages. A `compact` document, such as a worksheet, has smaller headings and margins."""

    title: str
    subtitle: str
    lang: str
    sections: tuple[Section, ...]
    footer: str = ""
    compact: bool = False

    @property
    def text_width(self) -> float:
        return COMPACT_WIDTH if self.compact else TEXT_WIDTH


class SlidePicture(Protocol):
    """What a slide's layout draws to fit the room that the text leaves."""

    @property
    def description(self) -> str:
        """Its alternative text."""


@dataclass(frozen=True)
class Drawn:
    """A picture that draws itself, given a width and a height."""

    draw: Callable[[float, float], Shapes]
    description: str


SlideBlock = Paragraph | Points | Formula | TextTable | SlidePicture


class Room(NamedTuple):
    """How much of the smallest text a slide's body holds: its width in ems, and the lines of a table."""

    ems: float
    lines: int


class Clickable(NamedTuple):
    """Something on a slide that a web page lets one click: the `names` that it has there, and the slide it opens."""

    names: tuple[str, ...]
    slide: Callable[[], "Slide"]


@dataclass(frozen=True)
class Slide:
    """A page of blocks. `kicker` stands over the title and says where we are, and `notes` are for the speaker.

    With a `right` column, the `left` one takes `left_share` of the width. What is `below` runs under both.
    """

    kicker: str
    title: str
    notes: str
    left: tuple[SlideBlock, ...]
    right: tuple[SlideBlock, ...] = ()
    below: tuple[Paragraph | Points | Formula, ...] = ()
    left_share: float = 0.55
    choices: tuple[Clickable, ...] = field(default=(), compare=False)

    @property
    def blocks(self) -> tuple[SlideBlock, ...]:
        return (*self.left, *self.right, *self.below)


@dataclass(frozen=True)
class Cover:
    title: str
    subtitle: str
    course: str = ""
    author: str = ""
    notes: str = ""
    picture: SlidePicture | None = None


@dataclass(frozen=True, eq=False)
class SlideShow:
    """A cover and slides, each with the same footer and legend."""

    cover: Cover
    slides: tuple[Slide, ...]
    lang: str
    theme: Theme
    footer: str
    legend_title: str = ""
    legend: tuple[LegendEntry, ...] = ()


def introduces(block: Block, after: Block | None) -> bool:
    """Whether a block must stay on the page of the one after it."""
    if isinstance(block, Paragraph) and after is not None:
        return block.tone == "strong" or not isinstance(after, Paragraph)
    return isinstance(after, TextTable | Blanks | Space)


def table_rows(rows: Iterable[Iterable[str]], bold: int | None = None) -> tuple[TableRow, ...]:
    """Rows of these cells. The one at the place `bold` stands out."""
    return tuple(TableRow(tuple(cells), bold=index == bold) for index, cells in enumerate(rows))


def numbered(lines: str) -> tuple[Points, ...]:
    """A numbered list with a point for each line."""
    return (Points(tuple(lines.split("\n")), numbered=True),)


def bulleted(*texts: str) -> tuple[Points, ...]:
    """A list with a point for each line of the texts, or nothing if they are empty."""
    lines = tuple(line for text in texts for line in text.split("\n") if line)
    return (Points(lines),) if lines else ()


def paragraphs(lines: str, tone: Tone = "plain") -> tuple[Paragraph, ...]:
    """A paragraph for each line that is not empty."""
    return tuple(Paragraph(line, tone) for line in lines.split("\n") if line)


def _characters(text: str) -> float:
    """The width of a text in digits. A Chinese character is about 1.7, and a capital or a wide letter 1.3."""
    wide = sum(character.isupper() or character in "mw%" for character in text)
    return len(text) + 0.7 * (cell_len(text) - len(text)) + 0.3 * wide
