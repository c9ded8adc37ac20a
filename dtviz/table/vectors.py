"""A target, counts, weights or groups that are given beside the table, as in `id3(X, y)`."""

from dataclasses import replace
from typing import Any

import numpy as np

from dtviz.errors import TableError
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, column_names, free_name
from dtviz.table.inference.distinct import as_text
from dtviz.table.notes import counted
from dtviz.table.options import ReadOptions
from dtviz.table.readers.frames import is_collection, raw_column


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
