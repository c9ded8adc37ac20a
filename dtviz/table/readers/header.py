"""A grid of text to named columns: finds the header, and drops what is not data."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TableError, quoted
from dtviz.table.cells import Cells, RawColumn, column_names
from dtviz.table.notes import counted, log
from dtviz.table.spelling import PADDING, clean_text

_SAMPLE_ROWS = 200
_RULE = re.compile(r":?[-=+]{3,}:?")


def cells_under_header(grid: list[pl.Series], lines: NDArray[np.integer], unit: str) -> Cells:
    filled = np.array([_is_filled(column) for column in grid]).T
    rows = np.flatnonzero(filled.any(axis=1))
    if not len(rows):
        raise TableError("The table is empty. It needs a header with the column names, and data below it.")
    sample = rows[:_SAMPLE_ROWS]
    skipped = _rows_above_header(filled[sample], sample, [clean_text(text or "") for text in grid[0].gather(sample)])
    top, rows = int(rows[skipped]), rows[skipped + 1 :]
    header = [column[top] or "" for column in grid]
    if skipped:
        say = log.warning if filled[:top].sum(axis=1).max() > 1 else log.info
        say(f"Took {unit} {lines[top]} as the header, and skipped what is above it.")
    if len(rows) and all(
        _RULE.fullmatch(clean_text(grid[at][int(rows[0])] or "")) for at in np.flatnonzero(filled[top])
    ):
        rows = rows[1:]  # the rule under the header of a Markdown or printed table
    rows = _without_repeated_header(grid, header, rows, lines, unit)

    width = np.flatnonzero(filled[top])[-1] + 1
    if len(overlong := rows[filled[rows, width:].any(axis=1)]):
        row = int(overlong[0])
        last = np.flatnonzero(filled[row])[-1]
        advice = "Put quotes round a cell that holds the separator, or name" if unit == "line" else "Clear it, or name"
        raise TableError(
            f"{unit.title()} {lines[row]} has too many cells: {last + 1}, ending in {quoted(grid[last][row])}, "
            f"where the header has {width}. {advice} the extra column."
        )
    unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    columns = tuple(
        RawColumn(name, column.slice(int(rows[0]), len(rows)) if unbroken else column.gather(rows))
        for name, column, used in zip(column_names(header), grid, np.any(filled[top:], axis=0).tolist(), strict=True)
        if used
    )
    return Cells(columns, lines[rows], unit)


def _is_filled(column: pl.Series) -> NDArray[np.bool_]:
    return (column.str.strip_chars_start(PADDING) != "").fill_null(False).to_numpy()


def _rows_above_header(filled: NDArray[np.bool_], rows: NDArray[np.intp], first_cells: list[str]) -> int:
    """How many of the first non-blank rows are a title, export details or group names."""
    counts = filled.sum(axis=1)
    usual = np.flatnonzero(2 * filled.sum(axis=0) >= len(filled))
    # A header names every usual column, except perhaps a first one of row labels.
    complete = filled[:, usual[1:]].all(axis=1) & (counts >= min(2, counts.max()))
    complete &= [count > 2 or not text.endswith((":", "：")) for count, text in zip(counts, first_cells, strict=True)]
    header = int(complete.argmax())
    for row in range(header):
        set_apart = rows[header] - rows[row] > header - row  # by a blank row
        if counts[row] > max(1, len(usual) // 2) and not set_apart and not first_cells[row].endswith((":", "：")):
            return row  # too full for a title, so it is a header that lacks some names
    return header


def _without_repeated_header(
    grid: list[pl.Series], header: list[str], rows: NDArray[np.intp], lines: NDArray[np.integer], unit: str
) -> NDArray[np.intp]:
    """Files that were joined end to end repeat their header."""
    repeats = rows
    for column, name in zip(grid, header, strict=True):
        same = column.gather(repeats).fill_null("").str.strip_chars(PADDING) == name.strip(PADDING)
        repeats = repeats[same.to_numpy()]
        if not len(repeats):
            return rows
    log.warning(f"Left out {counted(len(repeats), 'repeat')} of the header, first in {unit} {lines[repeats[0]]}.")
    return np.setdiff1d(rows, repeats)
