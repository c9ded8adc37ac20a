"""A slide once laid out. Text, tables and formulas stay whole, so that PowerPoint can make each its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from dtviz.documents.math import Maths
from dtviz.documents.model import Cover, Room
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Group, Item, Rect, line_of_text, polyline
from dtviz.graphics.theme import Theme

WIDTH, HEIGHT, MARGIN = 960.0, 540.0, 44.0
# The smallest running text, and the smallest text inside a picture.
BODY, SMALLEST = 16.0, 12.5
# A line for the kicker or the legend.
_STRIP = 24.0


class Look(NamedTuple):
    fonts: Fonts
    theme: Theme
    lang: str


class Frame(NamedTuple):
    """A place that is None is left to the format: a template numbers its own slides, and Beamer sets the kicker."""

    title: Rect
    kicker: Rect | None
    body: Rect
    legend: Rect
    footer: Rect | None = None

    @property
    def room(self) -> Room:
        return Room(self.body.width / BODY, int((self.body.height - 2) / (BODY * LINE_HEIGHT + 1)))


_INNER = WIDTH - 2 * MARGIN
OWN_FRAME = Frame(
    title=Rect(MARGIN, 42, _INNER, 48),
    kicker=Rect(MARGIN, 20, _INNER, _STRIP),
    body=Rect(MARGIN, 100, _INNER, 400),
    legend=Rect(MARGIN + _INNER * 0.3, 509, _INNER * 0.7 - 44, _STRIP),
    footer=Rect(MARGIN, 509, _INNER, _STRIP),
)
BEAMER_FRAME = OWN_FRAME._replace(kicker=None, legend=Rect(MARGIN, 502, _INNER, _STRIP), footer=None)


def frame_within(title: Rect, content: Rect) -> Frame:
    """For a template's placeholders. The kicker and the legend share the first line of the content."""
    kicker = content._replace(width=content.width * 0.62, height=_STRIP)
    legend = kicker._replace(x=kicker.x + kicker.width + 8, width=content.width - kicker.width - 8)
    return Frame(title, kicker, content._replace(y=content.y + _STRIP + 4, height=content.height - _STRIP - 4), legend)


class TextBox(NamedTuple):
    """Text in its `lines`. A `marker` hangs in the `indent` before it."""

    x: float
    y: float
    width: float
    text: str
    lines: tuple[str, ...]
    size: float
    color: str
    bold: bool = False
    marker: str = ""
    indent: float = 0

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LINE_HEIGHT


class Equation(NamedTuple):
    """One line of a formula, level with the middle of its box."""

    x: float
    y: float
    width: float
    height: float
    maths: Maths
    size: float


class PlacedRow(NamedTuple):
    """A table's row. Each cell is its lines of text."""

    cells: tuple[tuple[str, ...], ...]
    height: float
    color: str
    fill: str | None
    bold: bool


class PlacedTable(NamedTuple):
    """A table with its columns sized. `padding` is on each side of a cell's text."""

    x: float
    y: float
    widths: tuple[float, ...]
    aligns: str
    rows: tuple[PlacedRow, ...]
    size: float
    padding: float

    @property
    def width(self) -> float:
        return sum(self.widths)

    @property
    def height(self) -> float:
        return sum(row.height for row in self.rows)


class PlacedPicture(NamedTuple):
    """A picture whose `items` are drawn from the corner of its box. `description` is its alternative text."""

    x: float
    y: float
    width: float
    height: float
    items: tuple[Item, ...]
    description: str


# A Group holds shapes that only decorate, or that repeat what the text says.
Element = TextBox | Equation | PlacedTable | PlacedPicture | Group


@dataclass(frozen=True)
class Page:
    """One page of a deck. Its `kicker` is also among the `elements`, unless the frame has no place for it."""

    title: TextBox
    kicker: str
    elements: tuple[Element, ...]
    notes: str

    @property
    def equations(self) -> list[Equation]:
        return [each for each in self.elements if isinstance(each, Equation)]


@dataclass(frozen=True)
class LaidOutDeck:
    """All that a writer needs. The first page is the `cover` in our own design, which a template replaces."""

    cover: Cover
    pages: tuple[Page, ...]
    frame: Frame
    look: Look


def items_of(element: TextBox | PlacedTable | PlacedPicture | Group, look: Look) -> Iterator[Item]:
    """As plain shapes, for the formats that have no tables or paragraphs of their own."""
    match element:
        case Group():
            yield element
        case PlacedPicture():
            yield Group(element.items, element.x, element.y)
        case TextBox():
            yield from _text_items(element, look)
        case PlacedTable():
            yield from _table_items(element, look)


def _text_items(box: TextBox, look: Look) -> Iterator[Item]:
    if box.marker:
        yield line_of_text(box.marker, box.x, box.y, look.fonts, box.size, box.color, box.bold)
    for index, line in enumerate(box.lines):
        top = box.y + index * box.size * LINE_HEIGHT
        yield line_of_text(line, box.x + box.indent, top, look.fonts, box.size, box.color, box.bold)


def _table_items(table: PlacedTable, look: Look) -> Iterator[Item]:
    edges, y, step = list(accumulate(table.widths, initial=table.x)), table.y, table.size * LINE_HEIGHT
    for row in table.rows:
        if row.fill:
            yield Rect(table.x, y + 0.4, edges[-1] - table.x, row.height - 0.4, row.fill)
        for column, cell in enumerate(row.cells):
            align = int(table.aligns[column] == "r")
            x = edges[column + 1] - table.padding if align else edges[column] + table.padding
            for index, text in enumerate(filter(None, cell)):
                top = y + (row.height - len(cell) * step) / 2 + index * step
                yield line_of_text(text, x, top, look.fonts, table.size, row.color, row.bold, align)
        y += row.height
        yield polyline([(table.x, y), (edges[-1], y)], look.theme.rule, 0.8)
