"""A source to a Table."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, quoted
from dtviz.files import input_files, remember_sources
from dtviz.options import given_options, option_text, reject_unknown
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.conventions import DATE_ORDERS, DECIMAL_MARKS, Conventions
from dtviz.table.inference.column_types import ColumnTypes, infer_types
from dtviz.table.inference.counts import read_counts, read_weights
from dtviz.table.inference.data_rows import data_rows
from dtviz.table.inference.distinct import as_text, distinct_texts, texts_to_parse
from dtviz.table.inference.features import FeatureReader
from dtviz.table.inference.identifiers import are_serial_numbers
from dtviz.table.inference.missing import default_markers
from dtviz.table.inference.roles import Roles, assign_roles, named_columns
from dtviz.table.inference.target import read_target
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.table.notes import counted, log, places, summary, target_noun
from dtviz.table.options import ReadOptions
from dtviz.table.readers.naming import KnownColumns
from dtviz.table.readers.sources import load_cells
from dtviz.table.spelling import PADDING
from dtviz.table.vectors import with_vectors

_IDS_AT_A_TIME = 50_000


def read_table(source: Any, reading: Mapping[str, Any] | None = None, /, **options: Any) -> Table:
    """Read a file, a bundled data set, a DataFrame, dicts, or rows whose `columns` you name.

    The options are the fields of `ReadOptions`. `reading` is a tree's, to read its table again as it was read then.
    Notes on what was read go to the `dtviz` logger.
    """
    reject_unknown(options, ReadOptions)
    chosen, remembered = ReadOptions(**options), Conventions.from_plain(reading or {})
    if isinstance(source, Table):
        _reject_options(source, chosen)
        return source
    asked = (*chosen.categorical, *chosen.numeric) if reading is not None else ()
    loaded = load_cells(source, chosen, KnownColumns(frozenset(map(str, asked)), remembered))
    cells, chosen = with_vectors(loaded, chosen)
    if len(cells.columns) == 1:
        raise TableError(
            f"The table has one column, {quoted(cells.columns[0].name)}, and needs a target and a feature. "
            f"If its cells were not told apart, give {option_text('separator')}."
        )
    chosen = with_remembered(chosen, remembered, cells)
    if chosen.missing is None and remembered.missing:
        chosen = replace(chosen, missing=tuple(remembered.missing))
    rows = data_rows(cells, named_columns(cells, chosen.keep) if reading is None else ())
    cells = cells.take(rows)
    table = _table_of(cells, rows, assign_roles(cells, chosen), chosen, remembered)
    if not cells.has_header:
        table = replace(table, reading={**table.reading, "columns": list(loaded.by_name)})
    remember_sources(table, input_files({}, source, *cells.companions))
    return table


def with_remembered(options: ReadOptions, remembered: Conventions, cells: Cells) -> ReadOptions:
    """The options, with the training table's `keep_case`, and its count and weight columns where they are present."""
    sizes: dict[str, Any] = {
        option: column.name
        for option, name in (("count", remembered.count), ("weight", remembered.weight))
        if name and getattr(options, option) is None and (column := cells.column_like(name))
        if column.name not in (options.count, options.weight, *options.ignore)
    }
    return replace(options, keep_case=options.keep_case or remembered.keep_case, **sizes)


def _table_of(
    cells: Cells, rows: NDArray[np.intp], roles: Roles, options: ReadOptions, remembered: Conventions
) -> Table:
    """The cells in these roles. `rows` are their places in the source."""
    types, with_target = _rows_with_target(cells, roles.target, options, remembered)
    everything = np.arange(len(with_target))
    counts, weights = read_counts(roles.count, types, everything), read_weights(roles.weight, types, everything)
    used = rows_with_size(types.cells, counts, weights)
    if len(used) < len(everything):
        types = _narrowed(types, used)
    counts, weights = unless_all_ones(counts, used), unless_all_ones(weights, used)
    rows = rows[with_target[used]]

    target = read_target(types, roles, counts)
    features, left_out = FeatureReader(types, roles, rows, counts).read_all()
    numeric = [column.name for column in (target, *features) if isinstance(column, Numeric)]
    conventions = replace(types.conventions(numeric), count=roles.count, weight=roles.weight, group=roles.group)
    table = Table(
        target,
        features,
        cells.name,
        left_out=left_out,
        rows_without_class=len(cells) - len(with_target),
        counts=counts,
        weights=weights,
        reading=conventions.as_plain(),
    )
    id_column = next((types.cells.by_name[each.name] for each in left_out if each.reason == "identifier"), None)
    table = with_row_ids(table, id_column, rows)

    if roles.group:
        found = distinct_texts(types.cells.by_name[roles.group].cells)
        table = replace(table, groups=found.index.astype(np.intp), group_column=roles.group)

    log.info(summary(table))
    warn_of_rows_without_class(cells, with_target, target.name, table.is_regression)
    warn_of_idle_notations(types)
    if cells.from_file and options.header is None and isinstance(target, Categorical) and target.name in target.values:
        log.warning(
            f"The target's name, {quoted(target.name)}, is also a class. "
            f"If the file has no header, give {option_text('header', False)}."
        )
    return table


def with_row_ids(table: Table, column: RawColumn | None, rows: NDArray[np.intp]) -> Table:
    """The table with its rows labelled by a column, or else by `rows`, their places in the source from 0."""
    if column is None:
        return replace(table, row_ids=rows + 1 if rows[-1] >= len(rows) else None)
    texts = as_text(column.cells).str.strip_chars(PADDING)
    ids: NDArray[Any] = np.empty(len(texts), np.dtypes.StringDType())
    for start in range(0, len(texts), _IDS_AT_A_TIME):  # Python strings take several times the memory
        ids[start : start + _IDS_AT_A_TIME] = texts.slice(start, _IDS_AT_A_TIME).to_list()
    return replace(
        table, id_column=column.name, row_ids=ids, row_numbers=None if are_serial_numbers(texts) else rows + 1
    )


def rows_with_size(cells: Cells, *sizes: NDArray[Any] | None) -> NDArray[np.intp]:
    """The rows whose count and weight are above 0."""
    used = np.ones(len(cells), bool)
    for each in sizes:
        if each is not None:
            used &= each > 0
    if not used.any():
        raise TableError("Every row has a count or a weight of 0. Check that column.")
    if not used.all():
        lines = cells.lines[~used].tolist()
        log.info(f"Left out {counted(len(lines), 'row')} with a count or a weight of 0: {places(cells.unit, lines)}.")
    return np.flatnonzero(used)


def unless_all_ones(sizes: NDArray[Any] | None, rows: NDArray[np.intp]) -> NDArray[Any] | None:
    return None if sizes is None or (sizes[rows] == 1).all() else sizes[rows]


def warn_of_rows_without_class(cells: Cells, kept: NDArray[np.intp], target: str, is_regression: bool = False) -> None:
    if len(kept) < len(cells):
        lines = np.delete(cells.lines, kept).tolist()
        log.warning(
            f"Left out {counted(len(lines), 'row')} with no {target_noun(is_regression)} in "
            f"{quoted(target)}: {places(cells.unit, lines)}."
        )


def warn_of_idle_notations(types: ColumnTypes) -> None:
    written = {notation for candidate in types.candidates.values() for notation in candidate.readings}
    for option, notations, what in (("decimal", DECIMAL_MARKS, "numbers"), ("date_order", DATE_ORDERS, "dates")):
        if getattr(types.options, option) and written.isdisjoint(notations):
            log.warning(f"{option_text(option)} has no effect, since no column holds {what} written as text.")


def _reject_options(table: Table, options: ReadOptions) -> None:
    given = given_options(options)
    if isinstance(options.target, str) and options.target == table.target.name:
        given.remove("target")
    if given:
        raise OptionError(
            f"This Table has already been read, so {given[0]}= cannot apply. Give it to read_table or load_dataset."
        )


def _rows_with_target(
    cells: Cells, target: str, options: ReadOptions, remembered: Conventions
) -> tuple[ColumnTypes, NDArray[np.intp]]:
    """The types of the rows that have a target, and those rows. A footnote gets no say in a column's type or values."""
    column = cells.by_name[target]
    found = texts_to_parse(column.cells)

    def rows_without(markers: Collection[str]) -> NDArray[np.bool_]:
        missing = found.texts.is_in([*markers, *(f"{each}.0" for each in markers if each)])
        return ~missing.to_numpy()[found.index]

    def checked(known: NDArray[np.bool_]) -> NDArray[np.intp]:
        if not known.any():
            raise TableError(
                f"No row has a value in column {quoted(target)}. Name the target with {option_text('target')}."
            )
        return np.flatnonzero(known)

    rows = checked(rows_without({""} if column.values and options.missing is None else default_markers(options)))
    types = infer_types(cells.take(rows), options, remembered)
    # Only now is it known whether NA is missing here.
    markers = types.markers_of(column, found.texts)
    candidate = types.candidates.get(target)
    known = rows_without(markers)[rows]
    if candidate and not len(candidate.stray_rows) and not column.values:
        known &= ~np.isnan(candidate.first.numbers)
    if known.all():
        return types, rows
    return _narrowed(types, checked(known)), rows[known]


def _narrowed(types: ColumnTypes, rows: NDArray[np.intp]) -> ColumnTypes:
    """The types of fewer rows. What the others showed to be missing stays missing."""
    remembered = replace(types.remembered, missing_words=sorted(types.missing_words))
    return infer_types(types.cells.take(rows), types.options, remembered)
