"""Which rows are samples, and not totals, the units under a header, or the notes under a table."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from dtviz.table.cells import Cells
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.totals import total_rows
from dtviz.table.inference.units import is_unit
from dtviz.table.notes import log, places
from dtviz.table.spelling import clean_text

_FOOTNOTE = re.compile(
    r"(?i)((data )?sources?|notes?|注释?|註|[备備][注註]|[说說]明|(数据|资料|資料)?[来來]源|制表人?) ?[:：]"
    r"|\(\d+ rows?\b"
)
_MOST_FOOTNOTES = 20
_BLANKS = ("", "-", "–", "—", "/")


def data_rows(cells: Cells, keep: Collection[str] = ()) -> NDArray[np.intp]:
    """Text in a column that the user says to `keep` never marks a total or a note."""
    rows = np.arange(len(cells))
    if cells.from_file:
        rows = _without(rows, _unit_rows(cells), "the units", cells)
        rows = _without(rows, footnote_rows(cells, keep), "the notes under the table,", cells)
    totals = rows[total_rows(cells.take(rows), keep)]
    return _without(rows, totals.tolist(), "the totals", cells)


def _without(rows: NDArray[np.intp], others: list[int], what: str, cells: Cells) -> NDArray[np.intp]:
    if not others or len(others) >= len(rows):
        return rows
    log.warning(f"Left out {what} in {places(cells.unit, cells.lines[others].tolist())}.")
    return np.setdiff1d(rows, others, assume_unique=True)


def _unit_rows(cells: Cells) -> list[int]:
    """The first, if it has nothing but units, and each stands over numbers."""
    if len(cells) < 3 or not cells.has_header:
        return []
    filled = {place: text for place, text in enumerate(_texts(cells, 0)) if text not in _BLANKS}
    if not filled or not all(map(is_unit, filled.values())):
        return []
    second, third = _texts(cells, 1), _texts(cells, 2)
    return [0] if all(re.search(r"\d", second[place] + third[place]) for place in filled) else []


def footnote_rows(cells: Cells, keep: Collection[str] = ()) -> list[int]:
    """From the first of the last rows that begins like a note, or that is a lone sentence after a blank row."""
    if len(cells.columns) < 2 or cells.columns[0].name in keep:
        return []
    start = len(cells)
    for row in range(len(cells) - 1, max(0, len(cells) - _MOST_FOOTNOTES), -1):
        first, *others = _texts(cells, row)
        is_apart, is_alone = cells.lines[row] > cells.lines[row - 1] + 1, not any(others)
        is_sentence = is_apart and is_alone and len(others) > 1 and first.count(" ") > 1
        if is_sentence or (_FOOTNOTE.match(first) and (is_apart or not all(others))):
            start = row
        elif any(others):
            break
    # In a column of texts such as "Note: late", they are values.
    is_value = start < len(cells) and any(_FOOTNOTE.match(text) for text in as_text(cells.columns[0].cells[:start]))
    return [] if is_value else list(range(start, len(cells)))


def _texts(cells: Cells, row: int) -> list[str]:
    return [clean_text(as_text(column.cells.slice(row, 1))[0]) for column in cells.columns]
