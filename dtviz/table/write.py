"""Tables to files: the user's own with columns added, or a new one."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import polars as pl

from dtviz.errors import OutputError, log, quoted, unknown
from dtviz.table.cells import Cells, RawColumn, free_name
from dtviz.table.inference.distinct import as_text
from dtviz.table.notes import counted
from dtviz.table.readers.frames import raw_column
from dtviz.table.values import number_text
from dtviz.table.xlsx import SheetColumn, can_add_columns, is_typed, typed_values, with_added_columns, workbook_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = r"^\s*([-+]?[$€£¥]?[0-9.,' ]+([eE][-+]?[0-9]+)?%?|[-+]+|-[0-9]+(:[0-9.]+)+)\s*$"


def table_bytes(cells: Cells, added: Mapping[str, Sequence[Any]], suffix: str, *, bom: bool = True) -> bytes:
    """The cells as they were, and the `added` columns, as a file of the kind that `suffix` names.

    Excel needs the `bom` to read a CSV as UTF-8; a pipe does not.
    """
    taken, new = list(cells.by_name), []
    for name, values in added.items():
        taken.append(free_name(name, taken))
        new.append(raw_column(taken[-1], values))
    if suffix.lower() != ".xlsx":
        return _flat_file([*cells.columns, *new], suffix, bom)
    # A class that was read from text is text, even if it is 0 or 1. In a sheet it should compare equal to a number.
    new_columns = [SheetColumn(column.name, typed_values(list(_values(column)))) for column in new]
    if cells.sheet and can_add_columns(cells.sheet.workbook):
        return with_added_columns(cells.sheet, cells.lines.tolist(), new_columns)
    return workbook_bytes([*(_sheet_column(column, cells.separator) for column in cells.columns), *new_columns])


def columns_bytes(
    columns: Mapping[str, Sequence[Any]], suffix: str, *, bom: bool = True, formats: Mapping[str, str] | None = None
) -> bytes:
    """A new table, in which text stays text. `formats` are Excel's number formats by column, such as 0.0%."""
    raw = [raw_column(name, values) for name, values in columns.items()]
    if suffix.lower() != ".xlsx":
        return _flat_file(raw, suffix, bom)
    sheet_columns = [SheetColumn(column.name, _values(column), (formats or {}).get(column.name)) for column in raw]
    return workbook_bytes(sheet_columns, wrap=True)


def _heading(column: RawColumn) -> str:
    return column.name if column.heading is None else column.heading


def _values(column: RawColumn) -> list[Any] | pl.Series:
    values = column.cells if column.original is None else column.original
    # A sheet has no time zones, and Python may have no database of them.
    if isinstance(values, pl.Series) and getattr(values.dtype, "time_zone", None):
        values = values.dt.replace_time_zone(None)
    return values


def _sheet_column(column: RawColumn, separator: str | None) -> SheetColumn:
    """A text file has no types, so its numbers and dates become the sheet's own, and can be sorted and summed."""
    values = _values(column)
    is_text = separator is not None and isinstance(values, pl.Series) and values.dtype == pl.String
    return SheetColumn(_heading(column), values, is_typed=is_text and is_typed(column.cells, separator != ","))


def _flat_file(columns: Sequence[RawColumn], suffix: str, bom: bool) -> bytes:
    suffix, stream = suffix.lower(), BytesIO()
    if suffix not in SUFFIXES:
        raise OutputError(unknown("table format", suffix, SUFFIXES))
    if suffix == ".parquet":
        headings = [_heading(column) or column.name for column in columns]
        names = headings if len(set(headings)) == len(columns) else [column.name for column in columns]
        pl.DataFrame(dict(zip(names, map(_typed_series, columns), strict=True))).write_parquet(stream)
        return stream.getvalue()
    # The header goes in as a row, so that it is guarded like any other.
    texts = {each.name: pl.concat([pl.Series([_heading(each)]), _text_series(each).alias("")]) for each in columns}
    pl.DataFrame(_guarded(texts)).write_csv(
        stream, separator="," if suffix == ".csv" else "\t", include_header=False, include_bom=bom
    )
    return stream.getvalue()


def _typed_series(column: RawColumn) -> pl.Series:
    """A Parquet column has one type, so one that mixes types is text."""
    original = column.original
    if isinstance(original, pl.Series) and original.dtype != pl.Object:
        return original
    if isinstance(original, list):
        kinds = {type(value).__name__ for value in original if value is not None}
        if kinds == {"int", "float"}:
            return pl.Series(original, dtype=pl.Float64, strict=False)
        if kinds == {"date", "datetime"}:
            return pl.Series(original, dtype=pl.Datetime, strict=False)
        if kinds in ({"float"}, {"bool"}, {"date"}, {"datetime"}, {"time"}, {"timedelta"}, {"Decimal"}):
            return pl.Series(original)
        if kinds == {"int"} and all(abs(value or 0) < 2**63 for value in original):
            return pl.Series(original, dtype=pl.Int64)
    return _text_series(column) if column.cells.dtype == pl.String else column.cells


def _text_series(column: RawColumn) -> pl.Series:
    original = column.original
    if isinstance(original, pl.Series) and (original.dtype.is_numeric() or original.dtype == pl.String):
        return original.cast(pl.String)
    if column.cells.dtype != pl.String:
        return as_text(column.cells)
    if isinstance(original, list) and float in map(type, original):  # the reader kept only the digits that Excel shows
        pairs = zip(original, column.cells, strict=True)
        return pl.Series([number_text(value) if text and type(value) is float else text for value, text in pairs])
    return column.cells


def _guarded(columns: Mapping[str, pl.Series]) -> dict[str, pl.Series]:
    """A leading apostrophe is the only way that CSV has to stop a spreadsheet from running a cell."""
    guarded, count, first = {}, 0, ""
    for name, texts in columns.items():
        formulas = (texts.str.contains(_FORMULA) & ~texts.str.contains(_HARMLESS)).fill_null(False)
        if formulas.any():
            count += int(formulas.sum())
            first = first or f"{quoted(texts.filter(formulas)[0])} in column {quoted(name)}"
            texts = ("'" + texts).zip_with(formulas, texts)
        guarded[name] = texts.replace("", None)  # polars would write ""
    if count:
        log.warning(
            f"Put an apostrophe before {counted(count, 'cell')} that a spreadsheet would run as a formula"
            f"{', such as' if count > 1 else ':'} {first}. In .xlsx and .parquet, such cells stay as they are."
        )
    return guarded
