"""Rows that sum up other rows, and so are not samples."""

from collections.abc import Collection, Iterable
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.cells import Cells
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.numbers import parse_numbers
from dtviz.table.notes import log, places
from dtviz.table.spelling import PADDING, clean_text

_SUM = r"totals?|totale|totaal|sum|summe|gesamt|insgesamt|итого|всего|합계|汇总|匯總|集計"
_ONLY_TOTALS = r"grand total|sub-?total|[合总總小共]\s*[计計]|总和|總和"
_MEAN = r"average|avg|mean|平均值?|均值"
_LABEL = rf"(?i)^(.{{1,40}} )?({_SUM}|{_ONLY_TOTALS}|{_MEAN})\s*([:：]|[(（].*[)）])?$"
# A label stands in one of the first columns.
_LABEL_COLUMNS = 3
_SAMPLE_ROWS = 200
# More labelled rows than this share of the table are a category, such as an average rating or a total loss.
_MOST_LABELLED = 0.4


def data_rows(cells: Cells, keep: Collection[str] = ()) -> NDArray[np.intp]:
    """The rows that are not totals. Text in a column that the user says to `keep` never marks one."""
    rows = np.arange(len(cells))
    if len(cells) < 3:
        return rows
    totals = sorted(_Totals(cells, keep).find())
    if not totals:
        return rows
    log.warning(f"Left out the totals in {places(cells.unit, cells.lines[totals].tolist())}.")
    return np.delete(rows, totals)


def has_totals_label(values: Iterable[object]) -> bool:
    return pl.Series([str(value) for value in values], dtype=pl.String).str.contains(_LABEL).any()


class _Totals:
    def __init__(self, cells: Cells, keep: Collection[str]) -> None:
        self._cells, self._keep = cells, keep
        self._numbers = cache(self._read_numbers)
        self._holds_numbers = cache(self._mostly_numbers)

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
        texts = self._cells.columns[place].cells
        # The plain search is several times faster than the pattern, and most tables stop at it.
        rows = texts.str.contains(f"(?i){_SUM}|{_ONLY_TOTALS}|{_MEAN}").arg_true()
        labels = texts.gather(rows).str.strip_chars(PADDING)
        labelled = rows.filter(labels.str.contains(_LABEL)).to_list()
        if not labelled or len(labelled) > max(2, _MOST_LABELLED * len(texts)):
            return []
        labels = texts.gather(labelled).str.strip_chars(PADDING)
        certain = labels.str.contains(rf"(?i)^({_ONLY_TOTALS})").to_list()
        bare = labels.str.contains(rf"(?i)^({_SUM})\W*$").to_list()
        last_alone = [labels.unique_counts().max() == 1 and row >= len(texts) - 2 for row in labelled]
        totals = []
        for at, row in enumerate(labelled):
            words = self._words_beside(row, place)
            before = labelled[at - 1] + 1 if at else 0
            if (
                (not any(words) and (words or (bare[at] and last_alone[at])))
                or certain[at]
                or self._adds_up(row, before, labelled, strictly=any(words))
            ):
                totals.append(row)
            elif not last_alone[at] and at >= len(totals) + 20:  # so many that do not add up are a category
                return []
        # One row of a category may add up, or lack its other values, by chance.
        missed = {labels[at] for at, row in enumerate(labelled) if row not in totals}
        return [row for at, row in enumerate(labelled) if row in totals and labels[at] not in missed]

    def _words_beside(self, row: int, place: int) -> list[bool]:
        """For each other column of text, whether the row has a word in it."""
        others = (at for at in range(len(self._cells.columns)) if at != place and not self._holds_numbers(at))
        texts = (self._text(row, at) for at in others)
        return [text[:1].isalpha() and not has_totals_label([text]) for text in texts]

    def _adds_up(self, row: int, first: int, labelled: list[int], strictly: bool) -> bool:
        """Whether one of the row's numbers, or `strictly` each, is the sum of its group or of the whole column."""
        results = []
        for place in filter(self._holds_numbers, range(len(self._cells.columns))):
            numbers = self._numbers(place)
            if np.isfinite(numbers[row]):
                groups = (numbers[first:row], np.delete(numbers, labelled))
                results.append(any(_is_sum(numbers[row], group) for group in groups))
        return any(results) and (all(results) or not strictly)

    def _last_row_is_bare_sums(self) -> bool:
        """A last row with no label and no text, in which two or more numbers are their columns' sums."""
        last, width = len(self._cells) - 1, len(self._cells.columns)
        filled = [place for place in range(width) if self._text(last, place)]
        if last < 4 or len(filled) < 2 or not all(map(self._holds_numbers, filled)):
            return False
        return all(_is_sum(self._numbers(place)[last], self._numbers(place)[:last], fewest=3) for place in filled)

    def _text(self, row: int, place: int) -> str:
        return clean_text(as_text(self._cells.columns[place].cells.slice(row, 1))[0])

    def _mostly_numbers(self, place: int) -> bool:
        texts = as_text(self._cells.columns[place].cells.head(_SAMPLE_ROWS)).str.strip_chars(PADDING)
        return 2 * np.isfinite(_best_numbers(texts)).sum() > (texts != "").sum()

    def _read_numbers(self, place: int) -> NDArray[np.float64]:
        return _best_numbers(as_text(self._cells.columns[place].cells).str.strip_chars(PADDING))


def _best_numbers(texts: pl.Series) -> NDArray[np.float64]:
    readings = parse_numbers(texts.replace("", None)).values()
    return max((each.numbers for each in readings), key=lambda numbers: np.isfinite(numbers).sum())


def _is_sum(total: float, parts: NDArray[np.float64], fewest: int = 2) -> bool:
    parts = parts[np.isfinite(parts) & (parts != 0)]
    return len(parts) >= fewest and bool(total) and bool(np.isclose(parts.sum(), total, rtol=1e-4, atol=0))
