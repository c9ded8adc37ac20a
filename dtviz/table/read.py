"""A source to a Table."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, quoted
from dtviz.options import option_text, reject_unknown
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.categories import is_missing
from dtviz.table.inference.column_types import ColumnTypes, default_markers
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.inference.roles import Roles, read_feature, read_target
from dtviz.table.model import Categorical, Column, LeftOut, Table
from dtviz.table.notes import counted, listed, log, summary
from dtviz.table.options import ReadOptions
from dtviz.table.readers.sources import load_cells


def read_table(source: Any, **options: Any) -> Table:
    """Read a file, a bundled data set, a DataFrame, dicts, or rows whose `columns` you name.

    The options are the fields of `ReadOptions`. Notes on what was read go to the `dtviz` logger.
    """
    reject_unknown(options, ReadOptions)
    chosen = ReadOptions(**options)
    if isinstance(source, Table):
        _reject_options(source, chosen)
        return source
    cells = load_cells(source, chosen)
    if len(cells.columns) == 1:
        raise TableError(
            f"The table has one column, {quoted(cells.columns[0].name)}, and needs a target and a feature. "
            f"If its cells were not told apart, give {option_text('separator')}."
        )
    roles = Roles.of(cells, chosen)
    types, rows = _types_of_rows_with_class(cells, roles.target, chosen)
    target = read_target(types.cells.column(roles.target), types, roles)
    features, left_out = _read_features(types, roles, rows)
    id_column = next((each.name for each in left_out if each.reason == "identifier"), None)
    ids = row_ids(types.cells.column(id_column)) if id_column else rows + 1 if len(rows) < len(cells) else None
    table = Table(target, features, cells.name, id_column, ids, left_out, len(cells) - len(rows))
    log.info(summary(table))
    warn_of_rows_without_class(cells, rows, target.name)
    if cells.unit == "line" and isinstance(target, Categorical) and target.name in target.values:
        log.warning(f"The target's name, {quoted(target.name)}, is also a class. If the file has no header, add one.")
    return table


def row_ids(column: RawColumn) -> NDArray[np.generic]:
    texts = column.cells.cast(str).fill_null("").str.strip_chars()
    return np.array(texts.to_list(), np.dtypes.StringDType())


def warn_of_rows_without_class(cells: Cells, kept: NDArray[np.intp], target: str) -> None:
    if len(kept) < len(cells):
        lines = np.delete(cells.lines, kept)
        places = f"{cells.unit}{'s' if len(lines) > 1 else ''} {listed(list(map(str, lines)), 5)}"
        log.warning(f"Left out {counted(len(lines), 'row')} with no class in {quoted(target)}: {places}.")


def _reject_options(table: Table, options: ReadOptions) -> None:
    unset = vars(ReadOptions())
    given = [name for name, value in vars(options).items() if value != unset[name]]
    if options.target == table.target.name:
        given.remove("target")
    if given:
        raise OptionError(
            f"This Table has already been read, so {given[0]}= cannot apply. Give it to read_table or load_dataset."
        )


def _types_of_rows_with_class(cells: Cells, target: str, options: ReadOptions) -> tuple[ColumnTypes, NDArray[np.intp]]:
    """Rows with no class, such as totals and footnotes, get no say in a column's type or values."""
    column = cells.column(target)
    found = distinct_texts(column.cells)

    def rows_with_class(markers: Collection[str]) -> NDArray[np.intp]:
        markers = {""} if column.values and options.missing is None else markers
        rows = np.flatnonzero(np.array([not is_missing(text, markers) for text in found.texts])[found.index])
        if not len(rows):
            raise TableError(
                f"No row has a class in column {quoted(target)}. Name the target with {option_text('target')}."
            )
        return rows

    rows = rows_with_class(default_markers(options))
    types = ColumnTypes(cells if len(rows) == len(cells) else cells.take(rows), options)
    if len(fewer := rows_with_class(types.markers)) < len(rows):  # the numbers have shown that NA is a gap
        return ColumnTypes(cells.take(fewer), options, types.markers), fewer
    return types, rows


def _read_features(
    types: ColumnTypes, roles: Roles, rows: NDArray[np.intp]
) -> tuple[tuple[Column, ...], tuple[LeftOut, ...]]:
    columns = [column for column in types.cells.columns if column.name != roles.target]
    read = [read_feature(column, types, roles, rows) for column in columns]
    if all(isinstance(each, LeftOut) for each in read):
        # A column that only looks like an identifier is meant as a feature if there is no other.
        read = [read_feature(column, types, roles, rows, guess=False) for column in columns]
    features = tuple(each for each in read if not isinstance(each, LeftOut))
    left_out = tuple(each for each in read if isinstance(each, LeftOut))
    if not features:
        reasons = listed([f"{quoted(each.name)} ({each.reason})" for each in left_out])
        raise TableError(
            f"No feature is left to learn from. Left out: {reasons}. Add a column, or {option_text('keep')} one."
        )
    return features, left_out
