"""Paragraph and formulas in a column of some width, as strips that can move to the next slide one by one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dtviz.documents.inline import unbroken
from dtviz.documents.math.metrics import height_of, width_of
from dtviz.documents.math.terms import Formula, Maths
from dtviz.documents.model import Paragraph, Points
from dtviz.documents.slides.layout.elements import Element, Equation, TextBox
from dtviz.documents.slides.layout.frame import BODY, Look
from dtviz.graphics.wrap import wrap

# A subscript is 70% of its formula's size, and must still be 12 pt.
_SMALLEST_MATHS = 17.5
_AFTER_CLAUSE = re.compile(r"(?<=[，。；：？、])|(?<=[.:?] )")
# A line that ends with its clause still takes this share of the width.
_SHORTEST_LINE = 0.4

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
        size = max(min(size * 1.25, 26, width / width_of(formula.whole, look.fonts)), size)
    lines: list[Maths] = [()]
    for piece in formula.pieces:
        room = width - (size if lines[1:] else 0)
        if lines[-1] and width_of(lines[-1] + piece, look.fonts) * size > room:
            lines.append(())
        lines[-1] += piece
    for index, line in enumerate(lines):
        length = width_of(line, look.fonts) * size
        x = max(width - length, 0) / 2 if centred and not lines[1:] else size * bool(index)
        equation = Equation(x, 0, length, height_of(line) * size, line, size)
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
