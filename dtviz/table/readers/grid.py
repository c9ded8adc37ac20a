"""A grid of text to named columns: finds where the table starts, and drops what is not data."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TableError, log, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, column_names
from dtviz.table.inference.identifiers import may_number_the_rows
from dtviz.table.inference.numbers import is_unit
from dtviz.table.notes import counted
from dtviz.table.readers.header import (
    HeaderChoice,
    Row,
    comment_rows,
    count_filled,
    fits_nowhere,
    header_depth,
    joined_names,
    looks_like_data,
    names_groups,
    title_rows,
)
from dtviz.table.readers.orange import declaring_rows, split_prefixes, with_orange_declarations
from dtviz.table.spelling import PADDING, clean_text

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000
_RULE = re.compile(r":?[-=+]{3,}:?")
# What closes a table that was copied from a chat or a terminal.
_FRAME = re.compile(r"```|(\+[-=]{3,})+\+")


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of a file or a sheet, as columns of text. `lines` is where each stands, counted in `unit`s from 1."""

    columns: list[pl.Series]
    lines: NDArray[np.integer]
    unit: str
    # The rows in which a merged cell runs on into the next row.
    merged_down: frozenset[int] = frozenset()

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """Rows × columns."""
        return np.array([(each.str.strip_chars_start(PADDING) != "").fill_null(False) for each in self.columns]).T

    def texts(self, rows: NDArray[np.intp]) -> list[Row]:
        return list(
            zip(*([clean_text(text or "") for text in each.gather(rows)] for each in self.columns), strict=True)
        )

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


@dataclass(frozen=True)
class Layout:
    """Where a grid's table is: its header's last row (None without one), its data rows, and its columns' places."""

    header_row: int | None
    names: Row
    rows: NDArray[np.intp]
    places: list[int]
    # The rows under the header in which Orange gives each column's type and role.
    declarations: tuple[Row, ...] = ()


def cells_of_grid(grid: Grid, layout: Layout) -> Cells:
    rows, names = layout.rows, column_names(layout.names)
    unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    columns = []
    for place in layout.places:
        texts = grid.columns[place]
        cells = texts.slice(int(rows[0]), len(rows)) if unbroken else texts.gather(rows)
        heading = None if layout.header_row is None else layout.names[place]
        column = RawColumn(names[place], cells, heading=heading)
        columns.append(with_orange_declarations(column, *(row[place] for row in layout.declarations)))
    if layout.header_row is None:
        columns = [replace(column, name=f"column {place}") for place, column in enumerate(columns, 1)]
    return Cells(tuple(columns), grid.lines[rows], grid.unit, has_header=layout.header_row is not None)


def find_layout(grid: Grid, choice: HeaderChoice) -> Layout:
    if not choice.given:
        grid = _without_side_blocks(grid)
    rows = np.flatnonzero(grid.filled.any(axis=1))
    while len(rows) and len(grid.columns) > 1 and _FRAME.fullmatch("".join(grid.texts(rows[-1:])[0])):
        rows = rows[:-1]
    if not len(rows):
        raise TableError("The table is empty. It needs a header with the column names, and data below it.")
    sample = grid.texts(rows[: min(_SAMPLE_ROWS, max(20, _SAMPLE_CELLS // len(grid.columns)))])
    comments = top = comment_rows(sample, choice)
    if choice.stated is not False:
        top += title_rows(sample[top:], rows[top:])
    is_header = _is_header(sample[top], sample[top + 1 :], choice)
    if top > comments:
        say = log.warning if max(map(count_filled, sample[comments:top])) > 1 else log.info
        start = "as the header" if is_header else "as the first row"
        say(f"Took {grid.place(rows[top])} {start}, and skipped what is above it.")
    if is_header:
        return _layout_under_header(grid, sample[top:], rows[top:], choice)
    if choice.stated is None and choice.given and fits_nowhere(sample[top], sample[top + 1 :], plainly=True):
        log.warning(f"Read {grid.place(rows[top])} as data. If it is a header, give {option_text('header', True)}.")
    return _layout_without_header(grid, rows[top:], choice)


def _without_side_blocks(grid: Grid) -> Grid:
    """Blanks what stands beside the table, past an empty column, such as a pivot table or a key.

    The table is the fullest block of columns. Another block is part of it if it fills much the same rows.
    """
    used = np.flatnonzero(grid.filled.any(axis=0))
    blocks = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    if len(blocks) == 1:
        return grid
    table = grid.filled[:, max(blocks, key=lambda block: grid.filled[:, block].sum())]
    top, table_rows = int((table.mean(axis=1) > 0.5).argmax()), table.any(axis=1)
    aside: list[int] = []
    for block in blocks:
        if grid.unit == "line" and grid.columns[block[0]][top] is None:
            continue  # a spreadsheet pads every line, so this is a line with too many cells
        rows = np.asarray(grid.filled[:, block].any(axis=1))
        shared = (rows & table_rows).sum() / (rows | table_rows).sum()
        if shared < (0.5 if rows[top] else 0.9):
            aside += block.tolist()
    if not aside:
        return grid
    row = int(grid.filled[:, aside].any(axis=1).argmax())
    first = grid.columns[aside[grid.filled[row, aside].argmax()]][row]
    log.warning(f"Left out the cells beside the table, which begin with {quoted(first)} in {grid.place(row)}.")
    return replace(
        grid, columns=[each.clear(len(each)) if at in aside else each for at, each in enumerate(grid.columns)]
    )


def _is_header(row: Row, below: list[Row], choice: HeaderChoice) -> bool:
    if choice.stated is not None:
        return choice.stated
    if choice.is_named_by(row) or choice.given:
        return choice.is_named_by(row)
    return not looks_like_data(row, below) or names_groups([row, *below], choice)


def _layout_without_header(grid: Grid, rows: NDArray[np.intp], choice: HeaderChoice) -> Layout:
    filled = grid.filled[rows]
    used = np.flatnonzero(filled.any(axis=0))
    usual = np.flatnonzero(filled[0] | (2 * filled.sum(axis=0) >= len(rows)))
    # Names go by place, so an empty column counts, except as a margin.
    first, width = int(used[0]), int(usual[-1]) + 1
    if choice.given and grid.unit == "line" and len(choice.given) >= len(grid.columns):
        first, width = 0, len(grid.columns)
    elif choice.given:
        width = max(width, min(int(used[-1]) + 1, first + len(choice.given)))
    _check_long_rows(grid, rows, width, "the other rows have")
    return Layout(None, [""] * len(grid.columns), rows, list(range(first, width)))


def _layout_under_header(grid: Grid, sample: list[Row], rows: NDArray[np.intp], choice: HeaderChoice) -> Layout:
    """The header is the first of the `rows`, and may run on into the next few."""
    declarations = declaring_rows(sample[1:3], grid.lines[rows[:3]].tolist())
    merged_down = [row in grid.merged_down for row in rows[: len(sample)].tolist()]
    depth = 1 if declarations else header_depth(sample, merged_down, choice)
    if depth == 1:
        names: Row = [column[int(rows[0])] or "" for column in grid.columns]
    else:
        names = joined_names(sample[:depth])
        log.info(f"Took {grid.unit}s {grid.lines[rows[0]]} to {grid.lines[rows[depth - 1]]} as the header.")
    start = depth + sum(map(any, declarations))
    if not declarations:
        names, declarations = split_prefixes(names)
    if start < len(sample) and all(_RULE.fullmatch(text) for text in sample[start] if text):
        start += 1  # the rule under the header of a Markdown or printed table
    elif start < len(sample) and _is_odd(sample[start], sample[start + 1 :]):
        log.warning(f"Read {grid.place(rows[start])} as data, though it is unlike the rest. Delete it if it is not.")
    data = _without_repeated_header(grid, sample[0], rows[start:])
    if _has_row_labels(grid, names, data):
        names = ["", *names[:-1]]
    named = np.flatnonzero([bool(clean_text(name)) for name in names])
    _check_long_rows(grid, data, int(named[-1]) + 1, "the header has")
    used = np.union1d(named, np.flatnonzero(grid.filled[data].any(axis=0)))
    return Layout(int(rows[depth - 1]), names, data, used.tolist(), declarations)


def _is_odd(row: Row, below: list[Row]) -> bool:
    """A row of units is left out later, with its own note."""
    return fits_nowhere(row, below, plainly=True) and not all(is_unit(text) for text in row if text)


def _has_row_labels(grid: Grid, names: Row, rows: NDArray[np.intp]) -> bool:
    """R's write.table and a printed data frame number the rows, and leave that column out of the header."""
    if grid.unit != "line" or len(rows) < 2 or names[-1] or not all(names[:-1]) or not grid.filled[rows, -1].all():
        return False
    labels = grid.columns[0].gather(rows).cast(pl.Int64, strict=False).fill_null(-1).to_numpy()
    return labels[0] in (0, 1) and bool((np.diff(labels) == 1).all()) and not may_number_the_rows(clean_text(names[0]))


def _without_repeated_header(grid: Grid, header: Row, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Files that were joined end to end repeat their header."""
    repeats = rows
    for column, name in zip(grid.columns, header, strict=True):
        same = column.gather(repeats).fill_null("").str.strip_chars(PADDING) == name
        repeats = repeats[same.to_numpy()]
        if not len(repeats):
            return rows
    log.warning(f"Left out {counted(len(repeats), 'repeat')} of the header, first in {grid.place(repeats[0])}.")
    return np.setdiff1d(rows, repeats)


def _check_long_rows(grid: Grid, rows: NDArray[np.intp], width: int, standard: str) -> None:
    if not len(long := rows[grid.filled[rows, width:].any(axis=1)]):
        return
    row = int(long[0])
    last = np.flatnonzero(grid.filled[row])[-1]
    advice = "Put quotes round a cell that holds the separator, or name" if grid.unit == "line" else "Clear it, or name"
    raise TableError(
        f"{grid.place(row).title()} has too many cells: {last + 1}, ending in {quoted(grid.columns[last][row])}, "
        f"where {standard} {width}. {advice} the extra column."
    )
