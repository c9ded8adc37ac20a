"""The user's own table written back, with columns added."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from io import BytesIO
from typing import Any

import polars as pl

from dtviz.errors import LimitError, OutputError, quoted, unknown
from dtviz.table.cells import Cells
from dtviz.table.readers.frames import memory_cells

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"^\s*([-+]?[$€£¥]?[0-9.,' ]+([eE][-+]?[0-9]+)?%?|[-+]+)\s*$"
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_ISO_DATE = re.compile(r"(19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?")
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767


def table_bytes(cells: Cells, added: Mapping[str, Sequence[Any]], suffix: str, *, bom: bool = True) -> bytes:
    """A file of the kind that `suffix` names. Excel needs the `bom` to read a CSV as UTF-8; a pipe does not."""
    suffix = suffix.lower()
    if suffix not in SUFFIXES:
        raise OutputError(unknown("table format", suffix, SUFFIXES))
    columns = {column.name: column.cells for column in cells.columns}
    for name, column in zip(added, memory_cells(added, None).columns, strict=True):
        free, copy = name, 1
        while free in columns:
            copy += 1
            free = f"{name} ({copy})"
        columns[free] = column.cells
    frame = pl.DataFrame(columns)
    if suffix == ".xlsx":
        return _workbook(frame)
    stream = BytesIO()
    if suffix == ".parquet":
        frame.write_parquet(stream)
    else:
        # The header goes in as a row, so that it is guarded like any other.
        texts = pl.concat([pl.DataFrame({name: [name] for name in columns}), frame.cast(pl.String)])
        pl.DataFrame([_not_formulas(column) for column in texts]).write_csv(
            stream, separator="," if suffix == ".csv" else "\t", include_header=False, include_bom=bom
        )
    return stream.getvalue()


def _not_formulas(texts: pl.Series) -> pl.Series:
    """A leading apostrophe is the only way that CSV has to stop a spreadsheet from running a cell."""
    formulas = texts.str.contains(_FORMULA) & ~texts.str.contains(_HARMLESS)
    if formulas.any():
        texts = ("'" + texts).zip_with(formulas, texts).alias(texts.name)
    return texts.replace("", None)  # polars would write ""


def _workbook(frame: pl.DataFrame) -> bytes:
    import xlsxwriter

    if frame.height >= _SHEET_ROWS:
        raise LimitError(f"A sheet holds {_SHEET_ROWS - 1:,} rows, and the table has more. Write .csv or .parquet.")
    stream = BytesIO()
    settings = {"in_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(stream, settings) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same table gives the same bytes
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        formats = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        for place, column in enumerate(frame):
            sheet.write_string(0, place, column.name, bold)
            for row, value in enumerate(map(_sheet_value, column), 1):
                if not isinstance(value, str):
                    sheet.write(row, place, value, formats.get(type(value)))
                elif len(value) > _CELL_CHARACTERS:
                    raise LimitError(f"Column {quoted(column.name)} has text too long for a sheet. Write .csv instead.")
                else:
                    sheet.write_string(row, place, value)  # never a formula or a link
        sheet.freeze_panes(1, 0)
        sheet.autofit(300)
    return stream.getvalue()


def _sheet_value(value: Any) -> Any:
    """Plain numbers and ISO dates become the sheet's own, so that they sort and sum. 007 and long ids stay text."""
    if isinstance(value, int) and abs(value) >= 10**15:
        return str(value)
    if not isinstance(value, str):
        return value
    if _PLAIN_NUMBER.fullmatch(value):
        return float(value)
    if _ISO_DATE.fullmatch(value):
        with suppress(ValueError):
            return date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value)
    return value or None
