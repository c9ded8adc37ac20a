"""Text that fits a width: as lines, and as a block of a Scene."""

import re
from itertools import accumulate
from typing import Protocol

from rich.cells import cell_len

from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import BASELINE, LINE_HEIGHT, Block, Text, line_of_text

_CJK = "\u2e80-\u9fff\uff00-\uffef"
_CLOSING = "、。，．：；！？）」』】》”’%"
_OPENING = "（「『【《“‘"
# After spaces (but a sign stays with its value), after a joining mark inside a word,
# and beside a CJK character unless that strands punctuation or parts a number from its unit, as in 285万.
_BREAK = re.compile(
    rf"(?<= )(?<![=≠≤≥<>] )(?! )|(?<=[^\W\d]{{2}}[-/])(?=\w\w)"
    rf"|(?:(?<=[{_CJK}])|(?=[{_CJK}]))(?<![{_OPENING}0-9])(?![ {_CLOSING}])"
)
_AFTER_UNDERSCORE = re.compile(r"(?<=[^\W\d]{2}_)(?=\w\w)")


class Ruler(Protocol):
    def width(self, text: str, size: float, bold: bool = False) -> float: ...


class TerminalRuler:
    """Measures as a terminal does, for formats whose reader picks the font."""

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return size * cell_len(text)


def one_line(text: str, fonts: Fonts, size: float, color: str, bold: bool = False, align: float = 0.5) -> Block:
    width = fonts.width(text, size, bold)
    return Block(width, size * LINE_HEIGHT, [Text(0, size * BASELINE, text, width, size, color, bold, align == 0.5)])


def text_block(
    text: str,
    width: float,
    fonts: Fonts,
    size: float,
    color: str,
    bold: bool = False,
    align: float = 0.5,
    even: bool = False,
) -> Block:
    """Wrapped text. Its lines are about equally long if it is centred, or `even`."""
    if text and "\n" not in text and (line := one_line(text, fonts, size, color, bold, align)).width <= width:
        return line
    lines = wrap(text, width, fonts, size, bold, even or align == 0.5)
    widest = max([fonts.width(line, size, bold) for line in lines])
    step = size * LINE_HEIGHT
    items = [
        line_of_text(line, widest * align, index * step, fonts, size, color, bold, align)
        for index, line in enumerate(lines)
        if line
    ]
    return Block(widest, step * len(lines), items)


def wrap(text: str, width: float, fonts: Ruler, size: float, bold: bool = False, even: bool = False) -> list[str]:
    """Breaks a text into lines that fit. `even` makes them about equally long, for a label that is centred."""
    lines = []
    for paragraph in text.split("\n"):
        whole = fonts.width(paragraph, size, bold)
        if whole <= width:
            lines.append(paragraph)
            continue
        words = (part for word in _BREAK.split(paragraph) for part in _parts(word, width, fonts, size, bold))
        pieces = [piece for word in words for piece in _cut(word, width, fonts, size, bold)]
        filled = _fill(pieces, width, fonts, size, bold)
        if even:
            narrower = (whole / len(filled) * slack for slack in (1.0, 1.15, 1.3))
            tries = (_fill(pieces, each, fonts, size, bold) for each in narrower if each < width)
            filled = next((each for each in tries if len(each) == len(filled)), filled)
        lines += filled
    return lines


def longest_word(text: str, fonts: Ruler, size: float, bold: bool = False) -> float:
    """The least width at which `wrap` cuts no word."""
    words = (word for line in text.split("\n") for word in _BREAK.split(line))
    return max(fonts.width(part.rstrip(" "), size, bold) for word in words for part in _AFTER_UNDERSCORE.split(word))


def clip(text: str, width: float, fonts: Ruler, size: float, bold: bool = False) -> str:
    """One line, ending in an ellipsis if it would not fit."""
    text = text.replace("\n", " ")
    if fonts.width(text, size, bold) <= width:
        return text
    return _cut(text, width - fonts.width("…", size, bold), fonts, size, bold)[0].rstrip() + "…"


def _fill(pieces: list[str], width: float, fonts: Ruler, size: float, bold: bool) -> list[str]:
    lines = [""]
    for piece in pieces:
        if lines[-1] and fonts.width((lines[-1] + piece).rstrip(" "), size, bold) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip(" ") for line in lines]


def _parts(word: str, width: float, fonts: Ruler, size: float, bold: bool) -> list[str]:
    """A name such as loan_amount breaks only if it is too long for a line."""
    return [word] if fonts.width(word.rstrip(" "), size, bold) <= width else _AFTER_UNDERSCORE.split(word)


def _cut(word: str, width: float, fonts: Ruler, size: float, bold: bool) -> list[str]:
    """A word too long for any line, in pieces that fit."""
    if fonts.width(word.rstrip(" "), size, bold) <= width:
        return [word]
    ends = [0.0, *accumulate(fonts.width(character, size, bold) for character in word)]
    starts = [0]
    for index in range(1, len(word)):
        if ends[index + 1] - ends[starts[-1]] > width:
            starts.append(index)
    return [word[start:end] for start, end in zip(starts, [*starts[1:], len(word)], strict=True)]
