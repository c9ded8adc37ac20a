"""When two texts are the same value."""

import re
import unicodedata
from collections.abc import Iterable

# Spaces of every width, and the invisible marks that pasted or padded text carries.
PADDING = " \t\r\n\v\f\0\x1a\x85\xa0\u1680\u200b\u200e\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_FULL_STOP = re.compile(r"(?<=[^\W\d])[.。]$")
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def clean_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING))


def fold(text: str, keep_case: bool) -> str:
    """A key that is equal for spellings of one value: it ignores spacing, case, width and a final full stop."""
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return whole[1]
    text = " ".join(text.split())
    return text if keep_case else _FULL_STOP.sub("", text.translate(_HALF_WIDTH).lower())


def are_letter_codes(texts: Iterable[str]) -> bool:
    """In a column such as AA, Aa, aa, the case is the meaning. In one of Y and N it is not."""
    letters = {text.lower() for text in texts}
    return all(len(text) <= 2 for text in letters) and not any(pair <= letters for pair in _INITIALS)


def case_counts(values: Iterable[object]) -> bool:
    """Whether new rows must match these categories in case: they are letter codes, or were kept apart by it."""
    texts = [clean_text(str(value)) for value in values]
    kept_apart = len({fold(text, False) for text in texts}) < len(texts)
    return kept_apart or (bool(texts) and are_letter_codes(texts))
