"""Which rows are samples, and not totals, the units under a header, or the notes under a table."""

import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import log
from dtviz.table.cells import Cells
from dtviz.table.conventions import Conventions
from dtviz.table.inference.column_types import ColumnTypes, infer_types
from dtviz.table.inference.distinct import as_text, text_at
from dtviz.table.inference.numbers import is_unit
from dtviz.table.notes import places
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import PADDING, clean_text

_FOOTNOTE = re.compile(
    r"(?i)((data )?sources?|notes?|注释?|註|[备備][注註]|[说說]明|(数据|资料|資料)?[来來]源|制表人?) ?[:：]"
    r"|\(\d+ rows?\b"
)
_MOST_FOOTNOTES = 20
_BLANKS = ("", "-", "–", "—", "/")

_SUM = r"totals?|totale|totaal|sum|summe|gesamt|insgesamt|итого|всего|합계|汇总|匯總|集計"
# These are never the name of a category.
_ONLY_TOTALS = r"grand total|sub-?total|[合总總小共]\s*[计計]|总和|總和"
_MEAN = r"average|avg|mean|平均值?|均值"
_ANY = f"{_SUM}|{_ONLY_TOTALS}|{_MEAN}"
_LABEL = rf"(?i)^(.{{1,40}} )?({_ANY})\s*([:：]|[(（].*[)）])?$"
_OPENS_LIKE_A_LABEL = rf"(?i)^({_SUM}|{_ONLY_TOTALS}) "
_NUMBER_OR_DASH = re.compile(r"[-–—/]*|-?[$€£¥]?\d[\d,' ]*(\.\d+)?%?")
# A label stands in one of the first columns, and a total with no label in the first row or one of the last.
_LABEL_COLUMNS = _LAST_ROWS = 3
# A label that is in this many rows which are not totals is a category, and the search stops.
_MOST_MISSES = 20
# Sums are no coincidence where they could have come out in this many ways.
_BEYOND_CHANCE = 200


class DataRows(NamedTuple):
    """The samples, their places among the cells, and by column the units that stood in a row of their own."""

    types: ColumnTypes
    rows: NDArray[np.intp]
    units: dict[str, str]


def data_rows(cells: Cells, options: ReadOptions, remembered: Conventions, keep: Collection[str] = ()) -> DataRows:
    """Text in a column that the user says to `keep` never marks a total or a note."""
    rows, units = np.arange(len(cells)), {}
    if cells.from_file:
        units = _units_in_first_row(cells)
        rows = _without(rows, [0] if units else [], "the units", cells)
        rows = _without(rows, footnote_rows(cells, keep), "the notes under the table,", cells)
    types = infer_types(cells.take(rows), options, remembered)
    totals = sorted(_Totals(types, keep).find()) if len(rows) > 2 else []
    samples = _without(np.arange(len(rows)), totals, "the totals", types.cells)
    return DataRows(types.take(samples), rows[samples], units)


def has_totals_label(values: Iterable[object]) -> bool:
    return bool(_labels(pl.Series([str(value) for value in values], dtype=pl.String)))


def _without(rows: NDArray[np.intp], others: list[int], what: str, cells: Cells) -> NDArray[np.intp]:
    if not others or len(others) >= len(rows):
        return rows
    log.warning(f"Left out {what} in {places(cells.unit, cells.lines[others].tolist())}.")
    return np.setdiff1d(rows, others, assume_unique=True)


def _units_in_first_row(cells: Cells) -> dict[str, str]:
    """By column, if the row has nothing but units, and each stands over numbers."""
    if len(cells) < 3 or not cells.has_header:
        return {}
    filled = {}
    for column in cells.columns:
        first, second, third = map(clean_text, as_text(column.cells.head(3)))
        if first not in _BLANKS:
            if not is_unit(first) or not re.search(r"\d", second + third):
                return {}
            filled[column.name] = re.sub(r"^[(（\[](.*)[)）\]]$", r"\1", first)
    return filled


def footnote_rows(cells: Cells, keep: Collection[str] = ()) -> list[int]:
    """From the first of the last rows that begins like a note, or that is a lone sentence after a blank row."""
    if len(cells.columns) < 2 or cells.columns[0].name in keep:
        return []
    start = len(cells)
    for row in range(len(cells) - 1, max(0, len(cells) - _MOST_FOOTNOTES), -1):
        first, *others = (text_at(column.cells, row) for column in cells.columns)
        is_apart, is_alone = cells.lines[row] > cells.lines[row - 1] + 1, not any(others)
        is_sentence = is_apart and is_alone and len(others) > 1 and first.count(" ") > 1
        if is_sentence or (_FOOTNOTE.match(first) and (is_apart or not all(others))):
            start = row
        elif any(others):
            break
    # In a column of texts such as "Note: late", they are values.
    is_value = start < len(cells) and any(_FOOTNOTE.match(text) for text in as_text(cells.columns[0].cells[:start]))
    return [] if is_value else list(range(start, len(cells)))


class _Totals:
    """Finds the rows that sum up others. Arithmetic decides; a label or blank categories only lower the bar."""

    def __init__(self, types: ColumnTypes, keep: Collection[str]) -> None:
        self._cells, self._keep = types.cells, keep
        self._numbers = {
            name: each.first.numbers
            for name, each in types.candidates.items()
            if each.first.kind in ("number", "percent") and 2 * len(each.stray_rows) < len(types.cells)
        }

    def find(self) -> set[int]:
        columns = self._cells.columns[:_LABEL_COLUMNS]
        worded = [each for each in columns if each.cells.dtype == pl.String and not each.categorical]
        found = {row for each in worded if each.name not in self._keep for row in self._labelled(each.name)}
        if not self._cells.from_file or any(each.name in self._keep for each in columns):
            return found
        ends = (*range(len(self._cells) - 1, max(0, len(self._cells) - 1 - _LAST_ROWS), -1), 0)
        for row in ends:
            # A total may stand twice, as at the top and the bottom, and is then no part of its own sum.
            copies = {other for other in ends if all(each[other] == each[row] for each in self._filled(row))}
            if row not in found and self._adds_up_unlabelled(row, found | copies):
                return found | copies
        return found

    def _labelled(self, name: str) -> list[int]:
        """Subtotals count too. A word such as Total may also be a category, so the rest of its row must agree."""
        labels = _labels(self._cells.by_name[name].cells)
        labelled, totals = list(labels), []
        missed: list[str] = []
        for row, start in zip(labelled, [0, *(row + 1 for row in labelled)], strict=False):
            if self._bears_out_its_label(row, name, labels, start):
                totals.append(row)
            elif len(missed) < _MOST_MISSES:
                missed.append(labels[row])
            else:
                return []
        # One row of a category may add up, or lack its other values, by chance.
        return [row for row in totals if labels[row] not in missed]

    def _bears_out_its_label(self, row: int, name: str, labels: dict[int, str], group_start: int) -> bool:
        label, words = labels[row], self._words_beside(row, name)
        is_mean = re.search(_MEAN, label, re.IGNORECASE)
        if is_mean and row < len(self._cells) - _LAST_ROWS:
            return False
        if re.match(_ONLY_TOTALS, label, re.IGNORECASE) or (words and not any(words) and re.search(_LABEL, label)):
            return True
        columns = [(each[row], each[group_start:row], np.delete(each, list(labels))) for each in self._filled(row)]
        if is_mean:
            return bool(columns) and not any(words) and all(_is_mean(own, others) for own, _, others in columns)
        sums = [_sum_odds(own, group) or _sum_odds(own, others) for own, group, others in columns]
        return any(sums) and (all(sums) or not any(words) or math.prod(filter(None, sums)) > _BEYOND_CHANCE)

    def _adds_up_unlabelled(self, row: int, totals: set[int]) -> bool:
        """Whether a row holds the sums of those above it, or the first row of those below. Rates do not add up."""
        parts = np.arange(len(self._cells)) < row if row else np.ones(len(self._cells), bool)
        parts[list(totals)] = False
        columns = self._filled(row)
        sums = [odds for each in columns if (odds := _sum_odds(each[row], each[parts], fewest=3))]
        if not sums:
            return False
        words = self._words_beside(row)
        if not all(words):
            return len(sums) == len(columns) > 1 or math.prod(sums) > _BEYOND_CHANCE
        return 2 * len(sums) >= len(columns) and math.prod(sums) > _BEYOND_CHANCE

    def _filled(self, row: int) -> list[NDArray[np.float64]]:
        """The columns of numbers in which the row has one."""
        return [numbers for numbers in self._numbers.values() if not np.isnan(numbers[row])]

    def _words_beside(self, row: int, label_column: str | None = None) -> list[bool]:
        """For each other column that is mostly filled with text, whether the row has a category in it."""
        words = []
        for column in self._cells.columns:
            if column.name not in self._numbers and column.name != label_column:
                usual = as_text(column.cells.head(200))
                if 2 * (usual != "").sum() > len(usual):
                    text = text_at(column.cells, row)
                    words.append(not _NUMBER_OR_DASH.fullmatch(text) and not re.search(_LABEL, text))
        return words


def _labels(texts: pl.Series) -> dict[int, str]:
    """The texts that could label totals, by row."""
    # The plain search is several times faster than the whole pattern, and most tables stop at it.
    rows = texts.str.contains(f"(?i){_ANY}").arg_true()
    found = texts.gather(rows).str.strip_chars(PADDING)
    fits = found.str.contains(_LABEL) | found.str.contains(_OPENS_LIKE_A_LABEL)
    return dict(zip(rows.filter(fits).to_list(), found.filter(fits).to_list(), strict=True))


def _sum_odds(total: float, parts: NDArray[np.float64], fewest: int = 2) -> float:
    """0 unless the parts add up to the total. Otherwise the total in their own steps: 6 for 100, 200 and 300."""
    if not total or abs(float(np.nansum(parts)) - float(total)) > 1e-4 * abs(total):
        return 0
    parts = parts[np.isfinite(parts) & (parts != 0)]
    if len(parts) < fewest:
        return 0
    step = math.gcd(*(round(part * 1e4) for part in parts[:100].clip(-1e300, 1e300).tolist())) / 1e4
    return min(abs(total) / step, 1e4) if step else 1e4  # the sum is compared to only four digits


def _is_mean(mean: float, parts: NDArray[np.float64]) -> bool:
    """To within the rounding of a printed mean."""
    parts = parts[np.isfinite(parts)]
    return len(parts) > 1 and bool(np.isclose(parts.mean(), mean, rtol=0.01, atol=0.005))
