"""Prose, formulas and tables in a column of some width, as strips that can move to the next slide one by one."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from dtviz.documents.math import Formula, Maths, Term
from dtviz.documents.model import Paragraph, Points, TableRow, TextTable, unbroken
from dtviz.documents.slides.content.materials import PADDING_EMS
from dtviz.documents.slides.layout.elements import BODY, Element, Equation, Look, PlacedRow, PlacedTable, TextBox
from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Group, Item, Rect
from dtviz.graphics.text import clip, wrap

# A subscript is 70% of its formula's size, and must still be 12 pt.
_SMALLEST_MATHS = 17.5
_AFTER_CLAUSE = re.compile(r"(?<=[，。；：？、])|(?<=[.:?] )")
# A line that ends with its clause still takes this share of the width.
_SHORTEST_LINE = 0.4
# The sizes of maths, in ems: a little over what the maths fonts of typst, LaTeX and Office take.
_TERM_HEIGHTS = {"fraction": 2.5, "sum": 3.1}
_SIGN_WIDTHS = {"+": 1.23, "−": 1.23, "×": 1.23, ",": 0.45, "⋯": 1.2, "|": 0.84}
_RELATION_WIDTH, _MATHS_LINE = 1.34, 1.35
_LEAST_BAR, _MOST_PADDING, _MOST_LEADING = 50.0, 9.0, 28.0
# Wrapped text keeps some slack, or an office program's wider spacing would add a line.
_WRAPPED_SHARE = 0.88

TextBlock = Paragraph | Points | Formula


class Strip(NamedTuple):
    """Elements whose top is at 0. `gap` goes above it, unless it comes first. If `cramped`, smaller text would help."""

    height: float
    gap: float
    elements: Sequence[Element]
    cramped: bool = False


def text_box(text: str, width: float, size: float, color: str, look: Look, bold: bool = False) -> TextBox:
    return TextBox(0, 0, width, text, tuple(wrap(text, width, look.fonts, size, bold)), size, color, bold)


def text_strips(block: TextBlock, width: float, size: float, look: Look, centred: bool = False) -> list[Strip]:
    """A strip for each paragraph, point or line of a formula. Only a formula can be `centred`."""
    match block:
        case Paragraph():
            return [_prose_strip(block, width, size, look)]
        case Points():
            return [
                _prose_strip(Paragraph(text), width, size, look, f"{number}." if block.numbered else "•")
                for number, text in enumerate(block.texts, 1)
            ]
    return list(_formula_strips(block, width, size, look, centred))


def _prose_strip(prose: Paragraph, width: float, size: float, look: Look, marker: str = "") -> Strip:
    size, color = (max(size - 4, BODY), look.theme.muted) if prose.tone == "aside" else (size, look.theme.ink)
    indent = size * (0 if not marker else 1.35 if marker[0].isdigit() else 0.9)
    box = text_box(unbroken(prose.text), width - indent, size, color, look, prose.tone == "strong")
    clauses = _by_clauses(box, look)
    has_runt = len(box.lines) > 1 and look.fonts.width(box.lines[-1], size) < size * 3  # a word or two stand alone
    if has_runt:
        narrower = text_box(unbroken(prose.text), box.width - size * 3, size, color, look, box.bold)
        box = narrower if len(narrower.lines) == len(box.lines) else box
    box = box._replace(lines=clauses or box.lines, width=box.width + indent, marker=marker, indent=indent)
    is_narrow = len(box.lines) > 2 and width < size * 11
    return Strip(box.height, size * 0.6, [box], cramped=is_narrow or (has_runt and size > 20 and not clauses))


def _by_clauses(box: TextBox, look: Look) -> tuple[str, ...] | None:
    """Lines that end where clauses do, if that takes no more of them. Chinese would otherwise break inside words."""

    def width(line: str) -> float:
        return look.fonts.width(line.rstrip(), box.size, box.bold)

    lines: list[str] = []
    for clause in filter(None, _AFTER_CLAUSE.split(box.text)):
        if lines and width(lines[-1] + clause) <= box.width:
            lines[-1] += clause
        else:
            lines += wrap(clause.rstrip(), box.width, look.fonts, box.size, box.bold)
            lines[-1] += " " * clause.endswith(" ")
    is_full = all(width(line) >= box.width * _SHORTEST_LINE for line in lines[:-1])
    broken = tuple(map(str.rstrip, lines))
    return broken if is_full and len(broken) == len(box.lines) and broken != box.lines else None


def _formula_strips(formula: Formula, width: float, size: float, look: Look, centred: bool) -> Iterator[Strip]:
    """A formula that is too long breaks between its pieces, and its later lines are indented."""
    size = max(size, _SMALLEST_MATHS)
    if formula.is_definition:
        size = max(min(size * 1.25, 26, width / _maths_width(formula.whole, look.fonts)), size)
    lines: list[Maths] = [()]
    for piece in formula.pieces:
        room = width - (size if lines[1:] else 0)
        if lines[-1] and _maths_width(lines[-1] + piece, look.fonts) * size > room:
            lines.append(())
        lines[-1] += piece
    for index, line in enumerate(lines):
        length = _maths_width(line, look.fonts) * size
        x = max(width - length, 0) / 2 if centred and not lines[1:] else size * bool(index)
        equation = Equation(x, 0, length, _maths_height(line) * size, line, size)
        yield Strip(
            equation.height, 0 if index else size * 0.3, [equation], x + length > width or (index > 0 and size > 18)
        )


def height_of_strips(strips: Sequence[Strip]) -> float:
    return sum(strip.height + strip.gap for strip in strips) - (strips[0].gap if strips else 0)


def placed(strips: Sequence[Strip], x: float, y: float, stretch: float = 1) -> list[Element]:
    """One under another, with the gaps between them multiplied by `stretch`."""
    elements: list[Element] = []
    for index, strip in enumerate(strips):
        y += strip.gap * stretch if index else 0
        elements += [element._replace(x=element.x + x, y=element.y + y) for element in strip.elements]
        y += strip.height
    return elements


def _maths_width(line: Maths, fonts: Fonts) -> float:
    return sum(_term_width(term, fonts) for term in line)


def _maths_height(line: Maths) -> float:
    return max([_TERM_HEIGHTS.get(term.kind) or _enclosed_height(term) for term in line], default=_MATHS_LINE)


def _enclosed_height(term: Term) -> float:
    return _maths_height(term.first) + (0.4 if term.kind in ("power", "tilde") else 0)


def _term_width(term: Term, fonts: Fonts) -> float:
    first, second = _maths_width(term.first, fonts), _maths_width(term.second, fonts)
    match term.kind:
        case "fraction":
            return max(first, second) + 0.3
        case "index" | "power":
            return first + second * 0.75 + 0.2
        case "tilde":
            return first
        case "sum":
            return max(1.8, first * 0.75 + 0.4)  # its index may be words
        case "()" | "||":
            height = _maths_height(term.first)  # brackets grow with what they hold
            return first + (1.5 if height > 2 else 1.05 if height > _MATHS_LINE else 0.8)
        case "sign":
            return _SIGN_WIDTHS.get(term.text, _RELATION_WIDTH)
        case "variable":
            return 0.85 if term.text.isupper() else 0.55
    return fonts.width(term.text, 1, term.kind == "result") * (0.95 if term.kind == "number" else 1.03)


def table_strips(table: TextTable, width: float, height: float, size: float, look: Look) -> Iterator[Strip]:
    """Its rows spread to fill the height. If they cannot fit it, there are several tables, each with the header."""
    rows = [TableRow(table.header, bold=True), *table.rows]
    widths, padding, cramped = _column_widths(table, rows, width, size, look)
    cells = [_cells(row, [each - 2 * padding for each in widths], table.wraps, size, look) for row in rows]
    heights = [len(each[0]) * size * LINE_HEIGHT for each in cells]
    parts = ceil((sum(heights[1:]) + len(rows)) / max(height - heights[0], 1))
    per_part = ceil(len(table.rows) / parts)
    for start in range(1, len(rows), per_part):
        members = [0, *range(start, min(start + per_part, len(rows)))]
        leading = min(max((height - 1 - sum(heights[each] for each in members)) / len(members), 1), _MOST_LEADING)
        lines = tuple(
            PlacedRow(
                cells[at],
                heights[at] + leading,
                look.theme.ink if at else look.theme.muted,
                rows[at].fill,
                rows[at].bold,
            )
            for at in members
        )
        placed = PlacedTable(0, 0, tuple(widths), table.aligns, lines, size, padding)
        marks = [*_table_bars(placed, [rows[at] for at in members[1:]], look), *_outline(placed, table.outlined, look)]
        is_tight = cramped or parts > 1 or (leading < size * 0.25 and size > BODY)
        yield Strip(placed.height, size * 0.6, [placed, *([Group(marks)] if marks else [])], is_tight)


def _column_widths(
    table: TextTable, rows: Sequence[TableRow], width: float, size: float, look: Look
) -> tuple[list[float], float, bool]:
    """Their widths, the padding of a cell, and whether the text is short of room."""
    count, has_bars = len(table.header), table.rows[0].bar is not None
    texts = [max(look.fonts.width(row.cells[at], size, row.bold) for row in rows) + 0.1 for at in range(count)]
    if has_bars:
        texts[-2] = _LEAST_BAR
        texts[0] = min(texts[0] / _WRAPPED_SHARE, width * 0.54) if table.wraps else texts[0]
    least = PADDING_EMS * size / 2 - 0.1
    padding = _MOST_PADDING if table.wraps else min(max((width - sum(texts)) / count / 2, least), _MOST_PADDING)
    widths = [text + 2 * padding for text in texts]
    is_prose = table.wraps and not has_bars
    cramped = sum(widths) > 0.8 * width and size > 18 if is_prose else sum(texts) + size * 0.8 * count > width
    cramped = cramped and size > BODY
    while (excess := sum(widths) - width) > 0.01:
        widest = 0 if table.wraps and widths[0] > width / 3 else widths.index(max(widths))
        widths[widest] -= min(excess, 4)
    spare = width - sum(widths)
    if has_bars or table.wraps:
        share = min(spare / count, size / 2 if table.wraps else size) * has_bars
        widths = [each + share for each in widths]
        widths[-2 if has_bars else 0] += spare - share * count
        return widths, padding, cramped
    return [each + spare / count for each in widths], padding, cramped


def _cells(row: TableRow, rooms: Sequence[float], wraps: bool, size: float, look: Look) -> tuple[tuple[str, ...], ...]:
    cells = [(clip(text, room, look.fonts, size, row.bold),) for text, room in zip(row.cells, rooms, strict=True)]
    if wraps:
        return tuple(wrap(unbroken(row.cells[0]), rooms[0] * _WRAPPED_SHARE, look.fonts, size, row.bold)), *cells[1:]
    return tuple(cells)


def _table_bars(table: PlacedTable, rows: Sequence[TableRow], look: Look) -> Iterator[Item]:
    x, y, theme = sum(table.widths[:-2]) + table.padding, table.rows[0].height, look.theme
    for row, line in zip(rows, table.rows[1:], strict=True):
        if row.bar is not None:
            length, thickness = max(row.bar * (table.widths[-2] - table.padding), 1), table.size * 0.8
            color = row.bar_color or (theme.ink if row.bold else mix(theme.ink, theme.background, 0.32))
            yield Rect(x, y + (line.height - thickness) / 2, length, thickness, color, radius=min(2, length / 2))
        y += line.height


def _outline(table: PlacedTable, column: int | None, look: Look) -> Iterator[Item]:
    if column is not None:
        yield Rect(sum(table.widths[:column]), 0, table.widths[column], table.height, None, look.theme.ink, 2, 5)
