"""Breaking text into lines that fit a width."""

import re
from itertools import accumulate
from typing import Protocol

from rich.cells import cell_len

_CJK = "\u2e80-\u9fff\uff00-\uffef"
_CLOSING = "、。，．：；！？）」』】》”’%"
_OPENING = "（「『【《“‘"
# After spaces (but a sign stays with its value), after a joining mark inside a word,
# and beside a CJK character unless that strands punctuation.
_BREAK = re.compile(
    rf"(?<= )(?<![=≠≤≥<>] )(?! )|(?<=[^\W\d]{{2}}[-/])(?=\w\w)"
    rf"|(?:(?<=[{_CJK}])|(?=[{_CJK}]))(?<![{_OPENING}])(?![ {_CLOSING}])"
)
_AFTER_UNDERSCORE = re.compile(r"(?<=[^\W\d]{2}_)(?=\w\w)")


class Ruler(Protocol):
    def width(self, text: str, size: float, bold: bool = False) -> float: ...


class TerminalRuler:
    """Measures as a terminal does, for formats whose reader picks the font."""

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return size * cell_len(text)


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
