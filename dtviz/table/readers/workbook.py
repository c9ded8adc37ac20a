"""Excel and OpenDocument workbooks to cells."""

import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import partial
from io import BytesIO
from itertools import groupby
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from dtviz.errors import TableError, log, quoted, unknown
from dtviz.memory import allocating_in_bulk
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, SheetPlace, check_width
from dtviz.table.notes import counted, listed, quoted_list
from dtviz.table.readers.grid import Grid, cells_of_grid, find_layout
from dtviz.table.readers.header import HeaderChoice
from dtviz.table.readers.workbook_parts import (
    Range,
    hidden_columns,
    is_opendocument,
    opendocument_merges,
    sheet_part,
    without_far_cells,
)
from dtviz.table.values import duration_text

_DAMAGE = (CalamineError, BadZipFile, OSError, SyntaxError, struct.error, zlib.error)
_SAMPLE_ROWS = 100
# A run of this many full rows is a table, whatever else the sheet holds.
_TABLE_ROWS = 10


@allocating_in_bulk()
def workbook_cells(content: bytes, sheet_name: str | None, header: HeaderChoice) -> Cells:
    with _refusing_damage():
        near, far = without_far_cells(content)
        book = CalamineWorkbook.from_filelike(BytesIO(near))
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_opendocument(content))
        sheet = (
            _first_sheet(book, load) if sheet_name is None else load(_named_sheet(book.sheet_names, str(sheet_name)))
        )
        name = sheet.name
        if far and (strays := far.get(sheet_part(ZipFile(BytesIO(content)), name))):
            log.warning(f"Left out {counted(len(strays), 'cell')} far from the table: {listed(strays, 3)}.")
        if sheet.start is None or sheet.end is None:
            raise TableError(f"The sheet {quoted(sheet.name)} is empty. Choose another with {option_text('sheet')}.")
        check_width(sheet.width)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        merged = list(
            opendocument_merges(content, name) if is_opendocument(content) else sheet.merged_cell_ranges or ()
        )
        hidden = {place - sheet.start[1] for place in hidden_columns(content, name)}
    merged_down = _fill_merged(rows, merged)
    values = list(zip(*rows, strict=True))[sheet.start[1] :]
    texts = [pl.Series(list(map(_cell_text, column)), dtype=pl.String) for column in values]
    grid = Grid(texts, np.arange(len(rows)) + 1, "row", merged_down)
    layout = find_layout(grid, header)
    cells, data_rows = cells_of_grid(grid, layout), layout.rows.tolist()
    columns = tuple(
        _with_types(column, [values[place][row] for row in data_rows], place in hidden)
        for column, place in zip(cells.columns, layout.places, strict=True)
    )
    header_row = None if layout.header_row is None else layout.header_row + 1
    width = max([len(rows[0]), *(right + 1 for _, (_, right) in merged)])
    return replace(cells, columns=columns, sheet=SheetPlace(content, sheet.name, header_row, width))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # calamine panics on a date far out of range, and that exception's class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise TableError(
            "The file is not a workbook that can be read: it may be damaged, have a password, or be a zip archive. "
            "Save it again as .xlsx or CSV."
        ) from None


def _named_sheet(names: list[str], name: str) -> str:
    by_place = {str(place): each for place, each in enumerate(names, 1)}
    if name not in names and name not in by_place:
        raise TableError(unknown("sheet", name, names))
    return name if name in names else by_place[name]


def _first_sheet(book: CalamineWorkbook, load: Callable[[str], CalamineSheet]) -> CalamineSheet:
    """The first visible sheet that holds a table, and not a cover or a page of notes."""
    if len(book.sheet_names) == 1:
        return load(book.sheet_names[0])
    visible = [
        each.name
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    # New rows for a tree may have a single column.
    for will_do in (_is_tabular, lambda sheet: sheet.width > 1, lambda sheet: True):
        for sheet in map(load, visible):
            if sheet.height > 1 and will_do(sheet):
                others = quoted_list(name for name in book.sheet_names if name != sheet.name)
                log.warning(f"Read the sheet {quoted(sheet.name)}. {option_text('sheet')} chooses another: {others}.")
                return sheet
    raise TableError(f"No visible sheet of the workbook holds a table. Name one with {option_text('sheet')}.")


def _is_tabular(sheet: CalamineSheet) -> bool:
    """Whether half of its first rows make one run of rows with several cells. Notes break into lone cells."""
    widths = [width for row in sheet.to_python(nrows=_SAMPLE_ROWS) if (width := sum(cell != "" for cell in row))]
    longest = max((len(list(run)) for is_wide, run in groupby(widths, lambda width: width > 1) if is_wide), default=0)
    return longest > 1 and longest >= min(len(widths) / 2, _TABLE_ROWS)


def _fill_merged(rows: list[list[Any]], merged: Sequence[Range]) -> frozenset[int]:
    """Gives every cell of a merged range its value, and returns the rows from which one runs on downwards."""
    continued: set[int] = set()
    for (top, left), (bottom, right) in sorted(merged):
        if top >= len(rows) or left >= len(rows[top]) or (value := rows[top][left]) is None:
            continue
        if sum(cell is not None for cell in rows[top]) == 1 and right > left:
            continue  # a title or a footnote, which must not look like a full row
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [value] * len(row[left : right + 1])
        continued.update(range(top, bottom))
    return frozenset(continued)


def _cell_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # As many digits as a spreadsheet shows, so that 0.1 + 0.2 is 0.3. A long account number stays whole.
        return f"{value:.0f}" if 1e15 <= value < 1e21 else f"{value:.15g}"
    if isinstance(value, timedelta):
        return duration_text(value)
    if isinstance(value, datetime | time):
        return str(value).removesuffix("000") if value.microsecond else str(value)
    return value.value if isinstance(value, CellError) else str(value)


def _with_types(column: RawColumn, values: list[Any], is_hidden: bool) -> RawColumn:
    """What the sheet itself says of a column that is now text."""
    if is_hidden:
        column = replace(column, role="hidden")
    kinds = set(map(type, values))
    has_fractions = float in kinds and any(type(value) is float and value % 1 for value in values)
    durations = timedelta in kinds
    return replace(column, original=values, durations=durations, notation="point" if has_fractions else None)
