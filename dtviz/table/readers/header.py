"""Whether a row of text is a header, judged by how well it fits the rows under it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log

from dtviz.table.inference.missing import MISSING_WORDS

Row = Sequence[str]

# The evidence is in logarithms of odds. Most files have a header, so one cell that fits is not enough.
_FITS = 2.5
_NUMBER_OUT_OF_RANGE = 1.6
_ENOUGH_FOR_DATA = 3.0
_ENOUGH_FOR_NAMES = -1.0
_PLAINLY_NAMES = -6.0

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,' ]*([eE][-+]?\d+)? ?[%€)]?")
_MOMENT = re.compile(r"\d+ ?[-/.:年] ?\d+([-/.:月 TZ+日]+\d*)*( ?[AaPp][Mm])?|\d\d?[- ][A-Za-z]{3,9}[-, ]+\d{2,4}")
_YEAR = re.compile(r"(19|20)\d\d")


def looks_like_data(row: Row, below: Sequence[Row]) -> bool:
    """Enough to overrule the usual case, that a file's first row is its header."""
    repeats_a_name = len(set(filter(None, row))) < len(list(filter(None, row)))
    return sum(_evidence(row, below)) + _FITS * repeats_a_name > _ENOUGH_FOR_DATA


def looks_like_names(row: Row, below: Sequence[Row]) -> bool:
    """Where either is as likely beforehand."""
    return sum(_evidence(row, below)) < _ENOUGH_FOR_NAMES


def fits_nowhere(row: Row, below: Sequence[Row], plainly: bool = False) -> bool:
    """Whether no cell of the row is like those under it. With `plainly`, beyond what chance would give."""
    evidence = _evidence(row, below)
    return max(evidence, default=0) <= 0 and sum(evidence) < (_PLAINLY_NAMES if plainly else _ENOUGH_FOR_NAMES)


def _evidence(row: Row, below: Sequence[Row]) -> list[float]:
    """For each cell, how much likelier it is to be data than a name."""
    others = [each for each in below if list(each) != list(row)]  # files that were joined repeat their header
    columns = [[each[place] for each in others] for place in range(len(row))]
    evidence = [_cell_evidence(cell, column) for cell, column in zip(row, columns, strict=True)]
    words = [each for cell, each in zip(row, evidence, strict=True) if not _is_measurement(cell)]
    if _numbers_the_columns(row) and max(words, default=0) <= 0:
        return words
    return evidence


def _cell_evidence(cell: str, below: list[str]) -> float:
    column = list(filter(None, below))
    if not cell or not column:
        return 0
    if cell in ("?", "？") or (cell.lower() in MISSING_WORDS and cell != "Na"):
        return _FITS
    counts = Counter(text.casefold() for text in column)
    if cell.casefold() in counts:
        # In a table of shopping baskets, the column Milk holds Milk or nothing.
        return 0 if len(counts) == 1 and "" in below else _FITS
    measurements = [text for text in column if _is_measurement(text)]
    if _is_measurement(cell) and 2 * len(measurements) >= len(column):
        return _measurement_evidence(cell, measurements)
    # A new word is as likely as the share of words that were seen only once (Good and Turing's estimate).
    seen_once = sum(count == 1 and not _is_measurement(text) for text, count in counts.items())
    return log((seen_once + 0.5) / (len(column) + 1))


def _measurement_evidence(cell: str, column: list[str]) -> float:
    numbers = [number for text in column if (number := _number(text)) is not None]
    if (number := _number(cell)) is None or not numbers:
        return _FITS
    spread = max(numbers) - min(numbers)
    if min(numbers) - spread <= number <= max(numbers) + spread:
        return _FITS
    return 0 if _YEAR.fullmatch(cell) else _NUMBER_OUT_OF_RANGE


def _numbers_the_columns(row: Row) -> bool:
    """Names such as 0, 1, 2, or years, wavelengths and dates in rising order."""
    cells = [cell for cell in row if _is_measurement(cell)]
    numbers = [number for cell in cells if (number := _number(cell)) is not None]
    if not numbers:
        return len(cells) >= 3 and len(set(cells)) == len(cells) >= len(row) - 2
    steps = [round(after - before, 9) for before, after in pairwise(numbers)]
    if not steps or min(steps) <= 0:
        return False
    years = all(map(_YEAR.fullmatch, cells))
    return years or len(steps) >= 7 or (len(set(steps)) == 1 and (len(steps) >= 2 or numbers == [0, 1]))


def _is_measurement(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _MOMENT.fullmatch(text))


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
