"""Which pieces of a line run against its direction, for TeX, which does not work that out itself.

This is the part of Unicode's bidirectional algorithm that labels need: words, numbers, brackets and isolated names.
"""

import re
import unicodedata

# The patterns below read a line as one mark for each character. A neutral character, such as a space, is a dot.
_MARKS = {
    "L": "L", "R": "R", "AL": "R",  # letters
    "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%",  # digits, what separates them, and their units
    "NSM": "m",  # combining marks
    "FSI": "<", "LRI": "<", "RLI": "<", "PDI": ">",  # the ends of an isolated name
}  # fmt: skip
_BRACKETS = {"Ps": "(", "Pe": ")"}
# An isolated name that starts right to left; or such words, with the numbers and brackets that follow them.
_RIGHT_TO_LEFT = re.compile(r"<[^LR>]*R[^>]*>?|R(?:[^L<>]*?(?:\([^L()]*[R9][^L()]*\)|R|9%*))*m*")
# Words with the numbers and brackets that follow them; or a number.
_LEFT_TO_RIGHT = re.compile(r"L(?:[^R]*?(?:\([^R()]*[L9][^R()]*\)|L|9%*))*m*|%*9+(?:,9+)*%*")
_MIRRORED = str.maketrans("()[]{}<>≤≥«»", ")(][}{><≥≤»«")


def pieces_by_direction(text: str, right_to_left: bool = False) -> list[tuple[str, bool]]:
    """The pieces of a line that runs in this direction, each with whether it runs the other way."""
    marks = "".join(map(_mark, text))
    pieces, done = [], 0
    for found in (_LEFT_TO_RIGHT if right_to_left else _RIGHT_TO_LEFT).finditer(marks):
        pieces += [(text[done : found.start()], False), (text[found.start() : found.end()], True)]
        done = found.end()
    return [*pieces, (text[done:], False)]


def mirrored(text: str) -> str:
    """Brackets and signs face the other way in right-to-left text."""
    return text.translate(_MIRRORED)


def _mark(character: str) -> str:
    return _BRACKETS.get(unicodedata.category(character)) or _MARKS.get(unicodedata.bidirectional(character), ".")
