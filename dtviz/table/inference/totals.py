"""Rows that sum up other rows, and so are not samples."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.cells import Cells
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.numbers import parse_numbers
from dtviz.table.spelling import PADDING, clean_text

_SUM = r"totals?|totale|totaal|sum|summe|gesamt|insgesamt|итого|всего|합계|汇总|匯總|集計"
# These are never the name of a category.
_ONLY_TOTALS = r"grand total|sub-?total|[合总總小共]\s*[计計]|总和|總和"
_MEAN = r"average|avg|mean|平均值?|均值"
_ANY = f"{_SUM}|{_ONLY_TOTALS}|{_MEAN}"
_LABEL = rf"(?i)^(.{{1,40}} )?({_ANY})\s*([:：]|[(（].*[)）])?$"
_NUMBER_OR_DASH = re.compile(r"[-–—/]*|-?[$€£¥]?\d[\d,' ]*(\.\d+)?%?")
# A label stands in one of the first columns, and a mean in one of the last rows.
_LABEL_COLUMNS = _LAST_ROWS = 3
_SAMPLE_ROWS = 200
# A label that is in this many rows which are not totals is a category, and the search stops.
_MOST_MISSES = 20


def total_rows(cells: Cells, keep: Collection[str]) -> list[int]:
    """Text in a column that the user says to `keep` never marks one."""
    return sorted(_Totals(cells, keep).find()) if len(cells) > 2 else []


def has_totals_label(values: Iterable[object]) -> bool:
    return pl.Series([str(value) for value in values], dtype=pl.String).str.contains(_LABEL).any()


class _Totals:
    def __init__(self, cells: Cells, keep: Collection[str]) -> None:
        self._cells, self._keep = cells, keep
        self._numbers = cache(self._read_numbers)
        self._content = cache(self._usual_content)

    def find(self) -> set[int]:
        found: set[int] = set()
        for place, column in enumerate(self._cells.columns[:_LABEL_COLUMNS]):
            if column.cells.dtype == pl.String and not column.categorical and column.name not in self._keep:
                found.update(self._labelled_totals(place))
        if not found and self._cells.from_file and self._last_row_is_bare_sums():
            found.add(len(self._cells) - 1)
        return found

    def _labelled_totals(self, place: int) -> list[int]:
        """Subtotals count too. A word such as Total may also be a category, so the rest of its row must agree."""
        labels = _labels(self._cells.columns[place].cells)
        labelled, totals = list(labels), []
        missed: list[str] = []
        for row, start in zip(labelled, [0, *(row + 1 for row in labelled)], strict=False):
            if self._is_total(row, place, labels, start):
                totals.append(row)
            elif len(missed) < _MOST_MISSES:
                missed.append(labels[row])
            else:
                return []
        # One row of a category may add up, or lack its other values, by chance.
        return [row for row in totals if labels[row] not in missed]

    def _is_total(self, row: int, place: int, labels: dict[int, str], group_start: int) -> bool:
        label, words = labels[row], self._words_beside(row, place)
        near_the_end = row >= len(self._cells) - _LAST_ROWS
        lacks_its_words = bool(words) and not any(words)
        if re.match(_ONLY_TOTALS, label, re.IGNORECASE):
            return True
        if re.search(_MEAN, label, re.IGNORECASE):
            means = self._compare(row, lambda numbers: _is_mean(numbers[row], np.delete(numbers, list(labels))))
            return near_the_end and (lacks_its_words or (not any(words) and bool(means) and all(means)))
        is_last_and_bare = near_the_end and len(labels) <= _LAST_ROWS and re.fullmatch(rf"(?i)({_SUM})\W*", label)
        if lacks_its_words or (not words and is_last_and_bare and list(labels.values()).count(label) == 1):
            return True

        def adds_up(numbers: NDArray[np.float64]) -> bool:
            group, others = numbers[group_start:row], np.delete(numbers, list(labels))
            return _is_sum(numbers[row], group) or _is_sum(numbers[row], others)

        sums = self._compare(row, adds_up)
        return any(sums) and (all(sums) or not any(words))

    def _words_beside(self, row: int, place: int) -> list[bool]:
        """For each other column that usually holds text, whether the row has a category in it."""
        others = (at for at in range(len(self._cells.columns)) if at != place and self._content(at) == "text")
        texts = (self._text(row, at) for at in others)
        return [not _NUMBER_OR_DASH.fullmatch(text) and not re.search(_LABEL, text) for text in texts]

    def _compare(self, row: int, test: Callable[[NDArray[np.float64]], bool]) -> list[bool]:
        """The test's answer for each column of numbers in which the row has one."""
        columns = (self._numbers(at) for at in range(len(self._cells.columns)) if self._content(at) == "numbers")
        return [test(numbers) for numbers in columns if np.isfinite(numbers[row])]

    def _last_row_is_bare_sums(self) -> bool:
        """A last row with no label and no text, in which two or more numbers are their columns' sums."""
        last, width = len(self._cells) - 1, len(self._cells.columns)
        filled = [place for place in range(width) if self._text(last, place)]
        if last < 4 or len(filled) < 2 or any(self._content(place) != "numbers" for place in filled):
            return False
        return all(_is_sum(self._numbers(place)[last], self._numbers(place)[:last], fewest=3) for place in filled)

    def _text(self, row: int, place: int) -> str:
        return clean_text(as_text(self._cells.columns[place].cells.slice(row, 1))[0])

    def _usual_content(self, place: int) -> Literal["numbers", "text", "little"]:
        texts = as_text(self._cells.columns[place].cells.head(_SAMPLE_ROWS)).str.strip_chars(PADDING)
        filled = int((texts != "").sum())
        if 2 * np.isfinite(_best_numbers(texts)).sum() > filled:
            return "numbers"
        return "text" if 2 * filled > len(texts) else "little"

    def _read_numbers(self, place: int) -> NDArray[np.float64]:
        return _best_numbers(as_text(self._cells.columns[place].cells).str.strip_chars(PADDING))


def _labels(texts: pl.Series) -> dict[int, str]:
    """The texts that could label totals, by row."""
    # The plain search is several times faster than the whole pattern, and most tables stop at it.
    rows = texts.str.contains(f"(?i){_ANY}").arg_true()
    found = texts.gather(rows).str.strip_chars(PADDING)
    fits = found.str.contains(_LABEL)
    return dict(zip(rows.filter(fits).to_list(), found.filter(fits).to_list(), strict=True))


def _best_numbers(texts: pl.Series) -> NDArray[np.float64]:
    readings = parse_numbers(texts.replace("", None)).values()
    return max((each.numbers for each in readings), key=lambda numbers: np.isfinite(numbers).sum())


def _is_sum(total: float, parts: NDArray[np.float64], fewest: int = 2) -> bool:
    parts = parts[np.isfinite(parts) & (parts != 0)]
    return len(parts) >= fewest and bool(total) and bool(np.isclose(parts.sum(), total, rtol=1e-4, atol=0))


def _is_mean(mean: float, parts: NDArray[np.float64]) -> bool:
    """To within the rounding of a printed mean."""
    parts = parts[np.isfinite(parts)]
    return len(parts) > 1 and bool(np.isclose(parts.mean(), mean, rtol=0.01, atol=0.005))
