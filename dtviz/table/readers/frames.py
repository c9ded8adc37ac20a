"""Data that has types of its own to cells: frames, arrays, lists, dicts and Parquet."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, check_width, column_names, free_name
from dtviz.table.inference.distinct import as_text
from dtviz.table.model import Categorical, Column, Table
from dtviz.table.notes import counted
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import clean_text
from dtviz.table.values import DAY_MILLISECONDS, duration_text


def parquet_cells(content: bytes) -> Cells:
    try:
        frame = pl.read_parquet(content)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise TableError("The Parquet file is damaged or cut short. Export it again.") from None
    cells = memory_cells(frame)
    # pandas saves its index under this name.
    columns = (replace(each, role="ignore") if each.name == "__index_level_0__" else each for each in cells.columns)
    return replace(cells, columns=tuple(columns))


def memory_cells(source: Any, header: bool | None = None) -> Cells:
    """The columns of an array or of a list of rows are called x0, x1 and so on, unless `header` names them."""
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    names, columns = _named_columns(source) or _columns_of_rows(source)
    if names is None and header:
        names, columns = [column[0] for column in columns], [column[1:] for column in columns]
    check_width(len(columns))
    typed = [f"x{place}" for place in range(len(columns))] if names is None else names
    raw = tuple(
        replace(raw_column(name, column), heading=heading if isinstance(heading, str) else None)
        for name, heading, column in zip(column_names(typed), typed, columns, strict=True)
    )
    height = len(raw[0].cells) if raw else 0
    for column in raw:
        if len(column.cells) != height:
            raise TableError(
                f"Column {quoted(column.name)} has {counted(len(column.cells), 'value')}, and {quoted(raw[0].name)} "
                f"has {height:,}. Give every column one value for each row."
            )
    return Cells(raw, np.arange(height) + 1, has_header=names is not None)


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _named_columns(source: Any) -> tuple[list[Any], list[Any]] | None:
    if isinstance(source, pl.DataFrame):
        return source.columns, source.get_columns()
    if isinstance(source, np.ndarray) and source.dtype.names:
        return list(source.dtype.names), [source[name] for name in source.dtype.names]
    if isinstance(source, Mapping) or (hasattr(source, "iloc") and source.ndim == 2):
        pairs = list(source.items())
        return [name for name, _ in pairs], [column for _, column in pairs]
    return None


def _columns_of_rows(source: Any) -> tuple[list[Any] | None, list[Any]]:
    """The names, if the rows have any, and the columns."""
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return None, list(np.asarray(source).T)
    rows = list(source) if is_collection(source) and getattr(source, "ndim", None) != 0 else [source]
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if all(isinstance(row, Mapping) for row in rows):
        header = list(dict.fromkeys(name for row in rows for name in row))
        return header, [[row.get(name) for row in rows] for name in header]
    if not all(is_collection(row) and not isinstance(row, Mapping) for row in rows):
        raise TableError(
            f"Cannot read a table from this {type(source).__name__}. "
            "Give a path, a DataFrame, a list of dicts, a dict of columns, or a list of rows with columns=."
        )
    rows = [list(row) for row in rows]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise TableError(
                f"Row {number} has {counted(len(row), 'cell')}, and row 1 has {len(rows[0])}. "
                "Write None in each empty cell."
            )
    return None, list(zip(*rows, strict=True))


def raw_column(name: str, column: Any) -> RawColumn:
    """From a polars or pandas Series, an array or a list."""
    if isinstance(column, pl.Series):
        return replace(_from_polars(name, column), original=column)
    if not is_collection(column) or getattr(column, "ndim", 1) != 1:
        raise TableError(f"Column {quoted(name)} is not a list of values. Give every column one value for each row.")
    dtype = getattr(column, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biufMm":
        return raw_column(name, _from_numpy(np.asarray(column)))
    if hasattr(column, "iloc"):
        return _from_pandas(name, column)
    if isinstance(column, Mapping):  # as DataFrame.to_dict() gives
        column = column.values()
    values = column.tolist() if isinstance(column, np.ndarray) else list(column)
    return replace(_from_python(name, values), original=values)


def _from_pandas(name: str, column: Any) -> RawColumn:
    zone = getattr(column.dtype, "tz", None)
    if zone_name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        moments = _from_numpy(column.dt.tz_convert(None).to_numpy()).dt.replace_time_zone("UTC")
        return raw_column(name, moments.dt.convert_time_zone(zone_name))
    values = column.astype(object).where(column.notna(), None).tolist()  # pandas has several kinds of missing value
    raw = replace(_from_python(name, values), original=values)
    if str(column.dtype) != "category":
        return raw
    ranked = _from_python(name, column.cat.categories.astype(object).tolist()).cells
    return replace(raw, categorical=True, order=tuple(as_text(ranked)) if column.cat.ordered else ())


def _from_numpy(array: np.ndarray) -> pl.Series:
    if array.dtype.kind in "Mm":
        return pl.Series(array.astype("datetime64[us]" if array.dtype.kind == "M" else "timedelta64[us]"))
    if array.dtype.kind == "f" and array.dtype.itemsize != 4:
        return pl.Series(array.astype(np.float64, copy=False), nan_to_null=True)
    return pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False), nan_to_null=True)


def _from_polars(name: str, cells: pl.Series) -> RawColumn:
    dtype = cells.dtype
    if dtype in (pl.Categorical, pl.Enum):
        order = tuple(dtype.categories) if isinstance(dtype, pl.Enum) else ()
        return RawColumn(name, cells.cast(pl.String), categorical=True, order=order)
    if dtype.is_float() or dtype.is_decimal():
        return RawColumn(name, cells.cast(pl.Float64).fill_nan(None))
    if dtype.is_integer() or dtype.is_temporal() or dtype in (pl.String, pl.Boolean):
        return RawColumn(name, cells)
    return _from_python(name, cells.to_list())


def _from_python(name: str, values: list[Any]) -> RawColumn:
    types = set(map(type, values)) - {type(None)}
    try:
        if types <= {str}:
            return RawColumn(name, pl.Series(values, dtype=pl.String))
        if types in ({float}, {bool}):
            return _from_polars(name, pl.Series(values))
        durations = any(issubclass(each, timedelta) for each in types)
        values = [_plain(value) for value in values]
        # A dict makes one value of 1, 1.0 and True, as the tree's class counts would.
        texts = {value: None if value is None else str(value) for value in dict.fromkeys(values)}
        labels = {clean_text(text): value for value, text in texts.items() if text and not isinstance(value, str)}
        notation = "point" if Decimal in types or any(isinstance(value, float) for value in texts) else None
        cells = pl.Series([texts[value] for value in values], dtype=pl.String)
        return RawColumn(name, cells, labels, durations=durations, notation=notation)
    except UnicodeError:
        raise TableError(f"Column {quoted(name)} holds text that was decoded wrongly. Load it again.") from None


def _plain(value: Any) -> Any:
    """A Label, or None for a missing value."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, timedelta):
        return duration_text(value)
    return value if type(value) in (str, int, float, bool) else str(value)


def table_cells(table: Table) -> Cells:
    """A Table as the cells that would read to it."""
    columns: dict[str, Any] = {}
    if table.id_column:
        columns[table.id_column] = [table.row_id(row) for row in range(len(table))]
    columns |= {each.name: _values_of(each) for each in (*table.features, table.target)}
    cells = memory_cells(columns)
    # A percentage is text again, which must not be read with a decimal comma.
    return replace(cells, columns=tuple(replace(each, notation="point") for each in cells.columns), name=table.name)


def _values_of(column: Column) -> Any:
    if isinstance(column, Categorical):
        return np.array([*column.values, None, None], object)[column.codes]
    numbers = pl.Series(column.numbers, nan_to_null=True)
    if column.kind == "number":
        return numbers
    if column.kind == "percent":
        return numbers.cast(pl.String) + "%"
    milliseconds = (numbers * DAY_MILLISECONDS).round().cast(pl.Int64)
    if column.kind in ("time", "duration"):
        return milliseconds.cast(pl.Duration("ms"))
    moments = milliseconds.cast(pl.Datetime("ms"))
    return moments.dt.date() if column.kind == "date" else moments


def with_vectors(cells: Cells, options: ReadOptions) -> tuple[Cells, ReadOptions]:
    """The cells with each vector as a column, and the options with that column's name in its place."""
    for option in ("target", "count", "weight", "group"):
        if not is_collection(vector := getattr(options, option)):
            continue
        column = _column_of(vector, option)
        if len(column.cells) != len(cells):
            raise TableError(
                f"{option_text(option)} has {counted(len(column.cells), 'value')}, and the table has "
                f"{counted(len(cells), 'row')}. Give one value for each row, or one column's name."
            )
        # id3(frame, frame["y"]) must not learn y from itself.
        namesake = cells.by_name.get(column.name)
        if namesake is None or not as_text(namesake.cells).equals(as_text(column.cells)):
            column = replace(column, name=free_name(column.name, cells.by_name))
            cells = replace(cells, columns=(*cells.columns, column))
        options = replace(options, **{option: column.name})  # type: ignore[arg-type]
    return cells, options


def _column_of(vector: Any, option: str) -> RawColumn:
    shape = getattr(vector, "shape", ())
    if len(shape) > 1 and shape[1:] != (1,):
        raise TableError(f"{option_text(option)} has the shape {shape}. Give one value for each row.")
    if len(shape) > 1:
        vector = vector[vector.columns[0]] if hasattr(vector, "columns") else np.asarray(vector)[:, 0]
    name = getattr(vector, "name", None)
    return raw_column(column_names([name])[0] if name and isinstance(name, str) else option, vector)
