"""A slide once laid out. Text, tables and formulas stay whole, so that PowerPoint can make each its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from dtviz.documents.math.terms import Maths
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Group, Item, Rect, line_of_text, polyline
from dtviz.graphics.theme import Theme

CELL_PADDING = 8.0


class Paragraph(NamedTuple):
    x: float
    y: float
    width: float
    text: str
    lines: tuple[str, ...]
    size: float
    color: str
    bold: bool = False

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


class Line(NamedTuple):
    """A table's row. Each cell is its lines of text."""

    cells: tuple[tuple[str, ...], ...]
    height: float
    color: str
    fill: str | None
    bold: bool


class Sheet(NamedTuple):
    x: float
    y: float
    widths: tuple[float, ...]
    aligns: str
    lines: tuple[Line, ...]
    size: float


Element = Paragraph | Equation | Sheet | Group


@dataclass(frozen=True)
class Page:
    title: Paragraph
    elements: tuple[Element, ...]
    notes: str
    is_cover: bool = False


def items_of(element: Paragraph | Sheet | Group, fonts: Fonts, theme: Theme) -> Iterator[Item]:
    """As plain shapes, for the formats that have no tables or paragraphs of their own."""
    if isinstance(element, Group):
        yield element
    elif isinstance(element, Paragraph):
        for index, line in enumerate(element.lines):
            top = element.y + index * element.size * LINE_HEIGHT
            yield line_of_text(line, element.x, top, fonts, element.size, element.color, element.bold)
    else:
        yield from _sheet_items(element, fonts, theme)


def _sheet_items(sheet: Sheet, fonts: Fonts, theme: Theme) -> Iterator[Item]:
    edges, y, step = list(accumulate(sheet.widths, initial=sheet.x)), sheet.y, sheet.size * LINE_HEIGHT
    for line in sheet.lines:
        if line.fill:
            yield Rect(sheet.x, y + 0.4, edges[-1] - sheet.x, line.height - 0.4, line.fill)
        for column, cell in enumerate(line.cells):
            align = int(sheet.aligns[column] == "r")
            x = edges[column + 1] - CELL_PADDING if align else edges[column] + CELL_PADDING
            for index, text in enumerate(filter(None, cell)):
                top = y + (line.height - len(cell) * step) / 2 + index * step
                yield line_of_text(text, x, top, fonts, sheet.size, line.color, line.bold, align)
        y += line.height
        yield polyline([(sheet.x, y), (edges[-1], y)], theme.rule, 0.8)
