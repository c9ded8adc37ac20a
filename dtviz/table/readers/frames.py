"""Data that has types of its own to cells: frames, arrays, lists, dicts and Parquet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from dtviz.errors import OptionError, TableError, quoted
from dtviz.table.cells import Cells, RawColumn, check_width, column_names
from dtviz.table.model import Categorical, Table
from dtviz.table.notes import counted
from dtviz.table.spelling import clean_text


def parquet_cells(content: bytes) -> Cells:
    try:
        frame = pl.read_parquet(content)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise TableError("The Parquet file is damaged or cut short. Export it again.") from None
    return memory_cells(frame.drop("__index_level_0__", strict=False), None)  # pandas saves its index so


def memory_cells(source: Any, names: Sequence[object] | None) -> Cells:
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    header, columns = _named_columns(source) or _columns_of_rows(source, names)
    if names is not None and list(map(str, names)) != list(map(str, header[: len(names)])):
        raise OptionError("columns= is for a list of rows or an array. This table already has column names.")
    check_width(len(header))
    raw = tuple(_raw_column(name, column) for name, column in zip(column_names(header), columns, strict=True))
    height = len(raw[0].cells) if raw else 0
    for column in raw:
        if len(column.cells) != height:
            raise TableError(
                f"Column {quoted(column.name)} has {counted(len(column.cells), 'value')}, and {quoted(raw[0].name)} "
                f"has {height:,}. Give every column one value for each row."
            )
    return Cells(raw, np.arange(height) + 1)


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


def _columns_of_rows(source: Any, names: Sequence[object] | None) -> tuple[list[Any], list[Any]]:
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return _header(names, source.shape[1]), list(np.asarray(source).T)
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
    return _header(names, len(rows[0])), list(zip(*rows, strict=True))


def _header(names: Sequence[object] | None, width: int) -> list[object]:
    if names is None:
        raise TableError("The rows have no column names. Give them with columns=[...].")
    header = list(names)
    if len(header) == width - 1:  # textbook code names only the features
        header.append("class" if "class" not in header else "target")
    if len(header) != width:
        raise TableError(
            f"columns= has {counted(len(names), 'name')}, and a row has {counted(width, 'cell')}. "
            "Name every column, or all but the last."
        )
    return header


def _raw_column(name: str, column: Any) -> RawColumn:
    if isinstance(column, pl.Series):
        return _from_polars(name, column)
    if not is_collection(column) or getattr(column, "ndim", 1) != 1:
        raise TableError(f"Column {quoted(name)} is not a list of values. Give every column one value for each row.")
    dtype = getattr(column, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biufM":
        return _from_polars(name, _from_numpy(np.asarray(column)))
    if hasattr(column, "iloc"):  # pandas has several kinds of gap
        values = column.astype(object).where(column.notna(), None).tolist()
        return replace(_from_python(name, values), categorical=str(dtype) == "category")
    if isinstance(column, Mapping):  # as DataFrame.to_dict() gives
        column = column.values()
    return _from_python(name, column.tolist() if isinstance(column, np.ndarray) else list(column))


def _from_numpy(array: np.ndarray) -> pl.Series:
    if array.dtype.kind == "M":
        return pl.Series(array.astype("datetime64[us]"))
    if array.dtype.kind == "f" and array.dtype.itemsize != 4:
        return pl.Series(array.astype(np.float64, copy=False))
    return pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False))


def _from_polars(name: str, cells: pl.Series) -> RawColumn:
    dtype = cells.dtype
    if dtype in (pl.Categorical, pl.Enum):
        return RawColumn(name, cells.cast(pl.String), categorical=True)
    if dtype.is_float() or dtype.is_decimal():
        return RawColumn(name, cells.cast(pl.Float64).fill_nan(None))
    if dtype.is_integer() or dtype in (pl.String, pl.Boolean, pl.Date, pl.Datetime):
        return RawColumn(name, cells)
    return _from_python(name, cells.to_list())


def _from_python(name: str, values: list[Any]) -> RawColumn:
    types = set(map(type, values)) - {type(None)}
    try:
        if types <= {str}:
            return RawColumn(name, pl.Series(values, dtype=pl.String))
        if types in ({float}, {bool}):
            return _from_polars(name, pl.Series(values))
        values = [_plain(value) for value in values]
        # A dict makes one value of 1, 1.0 and True, as the tree's class counts would.
        texts = {value: None if value is None else str(value) for value in dict.fromkeys(values)}
        labels = {clean_text(text): value for value, text in texts.items() if text and not isinstance(value, str)}
        return RawColumn(name, pl.Series([texts[value] for value in values], dtype=pl.String), labels)
    except UnicodeError:
        raise TableError(f"Column {quoted(name)} holds text that was decoded wrongly. Load it again.") from None


def _plain(value: Any) -> Any:
    """A Label, or None for a gap."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, bytes):
        return value.decode()
    return value if type(value) in (str, int, float, bool) else str(value)


def table_cells(table: Table) -> Cells:
    """A Table as the cells that would read to it."""
    columns: dict[str, Any] = {}
    if table.id_column:
        columns[table.id_column] = [table.row_id(row) for row in range(len(table))]
    for column in (*table.features, table.target):
        if isinstance(column, Categorical):
            columns[column.name] = np.array([*column.values, None, None], object)[column.codes]
        elif column.kind == "number":
            columns[column.name] = column.numbers
        elif column.kind == "percent":
            columns[column.name] = pl.Series(column.numbers, nan_to_null=True).cast(pl.String) + "%"
        else:
            moments = (pl.Series(column.numbers, nan_to_null=True) * 86_400_000).round().cast(pl.Datetime("ms"))
            columns[column.name] = moments.dt.date() if column.kind == "date" else moments
    return replace(memory_cells(columns, None), name=table.name)
