"""A grid of text to named columns: finds where the table starts, and drops what is not data."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, column_names
from dtviz.table.notes import counted, log
from dtviz.table.readers.header import Row, fits_nowhere, looks_like_data, looks_like_names
from dtviz.table.readers.naming import HeaderChoice
from dtviz.table.readers.orange import declaring_rows, split_prefixes, with_orange_declarations
from dtviz.table.spelling import PADDING, clean_text

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000
_MOST_HEADER_ROWS = 4
_RULE = re.compile(r":?[-=+]{3,}:?")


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
    rows = np.flatnonzero(grid.filled.any(axis=1))
    if not len(rows):
        raise TableError("The table is empty. It needs a header with the column names, and data below it.")
    sample = grid.texts(rows[: min(_SAMPLE_ROWS, max(20, _SAMPLE_CELLS // len(grid.columns)))])
    comments = top = _comment_rows(sample, choice)
    if choice.stated is not False:
        top += _title_rows(sample[top:], rows[top:])
    is_header = _is_header(sample[top], sample[top + 1 :], choice)
    if top > comments:
        say = log.warning if max(map(_count_filled, sample[comments:top])) > 1 else log.info
        start = "as the header" if is_header else "as the first row"
        say(f"Took {grid.place(rows[top])} {start}, and skipped what is above it.")
    if is_header:
        return _layout_under_header(grid, sample[top:], rows[top:], choice)
    if choice.stated is None and choice.given and fits_nowhere(sample[top], sample[top + 1 :], plainly=True):
        log.warning(f"Read {grid.place(rows[top])} as data. If it is a header, give {option_text('header', True)}.")
    return _layout_without_header(grid, rows[top:], choice)


def _is_header(row: Row, below: list[Row], choice: HeaderChoice) -> bool:
    if choice.stated is not None:
        return choice.stated
    return choice.is_named_by(row) or not (choice.given or looks_like_data(row, below))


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
    depth = 1 if declarations else _header_depth(grid, sample, rows, choice)
    if depth == 1:
        names: Row = [column[int(rows[0])] or "" for column in grid.columns]
    else:
        names = _joined_names(sample[:depth])
        log.info(f"Took {grid.unit}s {grid.lines[rows[0]]} to {grid.lines[rows[depth - 1]]} as the header.")
    start = depth + sum(map(any, declarations))
    if not declarations:
        names, declarations = split_prefixes(names)
    if start < len(sample) and all(_RULE.fullmatch(text) for text in sample[start] if text):
        start += 1  # the rule under the header of a Markdown or printed table
    elif start < len(sample) and fits_nowhere(sample[start], sample[start + 1 :], plainly=True):
        log.warning(f"Read {grid.place(rows[start])} as data, though it is unlike the rest. Delete it if it is not.")
    data = _without_repeated_header(grid, sample[0], rows[start:])
    named = np.flatnonzero([bool(clean_text(name)) for name in names])
    _check_long_rows(grid, data, int(named[-1]) + 1, "the header has")
    used = np.union1d(named, np.flatnonzero(grid.filled[data].any(axis=0)))
    return Layout(int(rows[depth - 1]), names, data, used.tolist(), declarations)


def _comment_rows(sample: list[Row], choice: HeaderChoice) -> int:
    """How many of the first rows are comments. `#` may also be a column's name, or begin a colour or a header."""
    marked = [next(filter(None, row)).startswith("#") for row in sample]
    count = marked.index(False) if False in marked else 0
    if not count or any(row[0][:1] == "#" and _count_filled(row) > 1 for row in sample[count : count + 20]):
        # Cells begin with it too, so only a `# ` marks a comment.
        count = next((at for at, row in enumerate(sample) if not row[0].startswith("# ")), 0)
    if not count:
        return 0
    last, following = sample[count - 1], sample[count]
    if last[0] == "#" and _count_filled(last) == _count_filled(following):
        return count - 1
    if choice.stated is False or _count_filled(last) < max(map(_count_filled, sample[count:])):
        return count
    if _count_filled(last) > max(map(_count_filled, sample[count:])) or choice.is_named_by(following):
        return count
    return count if looks_like_names(following, sample[count + 1 :]) else count - 1


def _count_filled(row: Row) -> int:
    return sum(map(bool, row))


def _title_rows(sample: list[Row], rows: NDArray[np.intp]) -> int:
    """How many of the first non-blank rows are a title, export details or group names."""
    filled = np.array([[bool(text) for text in row] for row in sample])
    counts = filled.sum(axis=1)
    is_caption = [row[0].endswith((":", "：")) for row in sample]
    usual = np.flatnonzero(2 * filled.sum(axis=0) >= len(filled))
    # A header names every usual column, except perhaps a first one of row labels.
    complete = filled[:, usual[1:]].all(axis=1) & (counts >= min(2, counts.max()))
    complete &= (counts > 2) | np.logical_not(is_caption)
    header = int(complete.argmax())
    for row in range(header):
        set_apart = rows[header] - rows[row] > header - row  # by a blank row
        if counts[row] > max(1, len(usual) // 2) and not set_apart and not is_caption[row]:
            return row  # too full for a title, so it is a header that lacks some names
    return header


def _header_depth(grid: Grid, sample: list[Row], rows: NDArray[np.intp], choice: HeaderChoice) -> int:
    """More than 1 where the first row names groups of columns, and the next names the columns in each."""
    for depth in range(1, min(_MOST_HEADER_ROWS, len(sample) - 1)):
        upper, lower = sample[depth - 1], sample[depth]
        if rows[depth - 1] in grid.merged_down:
            continue
        first = next(place for place, (above, below) in enumerate(zip(upper, lower, strict=True)) if above or below)
        grouped = any(lower[at] and upper[at] in ("", upper[at - 1]) for at in range(first + 1, len(upper)))
        own = ["" if below == above else below for above, below in zip(upper, lower, strict=True)]
        if not grouped or not (choice.is_named_by(lower) or fits_nowhere(own, sample[depth + 1 :])):
            return depth
    return max(1, min(_MOST_HEADER_ROWS, len(sample) - 1))


def _joined_names(header: list[Row]) -> list[str]:
    """Each column's lowest name, after the names of its groups where it would not be unique alone."""
    paths: list[list[str]] = []
    for place, texts in enumerate(zip(*header, strict=True)):
        path = list(texts)
        for level in range(len(path) - 1):
            if place and not any(texts[: level + 1]) and any(texts):
                path[level] = paths[-1][level]  # a group's name stands only over its first column
        paths.append(path)
    parts = [list(dict.fromkeys(filter(None, path))) or [""] for path in paths]
    uses = Counter(each[-1] for each in parts)
    return [" ".join(each) if uses[each[-1]] > 1 else each[-1] for each in parts]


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
