"""A source to a Table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, log, quoted
from dtviz.files import input_files, remember_sources
from dtviz.options import given_options, option_text, reject_unknown
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.conventions import DATE_ORDERS, DECIMAL_MARKS, Conventions, DatePart
from dtviz.table.date_parts import offered_parts, part_of
from dtviz.table.inference.column_types import ColumnTypes
from dtviz.table.inference.columns import (
    other_spellings,
    read_counts,
    read_feature,
    read_groups,
    read_target,
    read_weights,
)
from dtviz.table.inference.data_rows import DataRows, data_rows
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.evidence import Evidence
from dtviz.table.inference.identifiers import are_serial_numbers
from dtviz.table.inference.missing import DASHES
from dtviz.table.inference.roles import (
    Decision,
    GivenRoles,
    decide_features,
    decide_target,
    find_count,
    find_group,
    given_roles,
    target_name,
)
from dtviz.table.model import (
    FEWEST_ROWS_OF_A_VALUE,
    SMALL_TABLE_ROWS,
    Categorical,
    Column,
    LeftOut,
    Numeric,
    Reason,
    Table,
)
from dtviz.table.notes import counted, listed, places, quoted_list, summary, target_noun
from dtviz.table.options import ReadOptions
from dtviz.table.readers.frames import with_vectors
from dtviz.table.readers.header import KnownColumns
from dtviz.table.readers.sources import load_cells
from dtviz.table.spelling import PADDING

_IDS_AT_A_TIME = 50_000


def read_table(source: Any, reading: Mapping[str, Any] | None = None, /, **options: Any) -> Table:
    """Read a file, a bundled data set, a DataFrame, dicts, or rows whose `columns` you name.

    The options are the fields of `ReadOptions`. `reading` is a tree's, to read its table again as it was read then.
    Notes on what was read go to the `dtviz` logger.
    """
    reject_unknown(options, ReadOptions)
    chosen, remembered = ReadOptions(**options), Conventions.from_plain(reading or {})
    if isinstance(source, Table):
        reject_options(chosen, isinstance(chosen.target, str) and chosen.target == source.target.name)
        return source
    asked = (*chosen.categorical, *chosen.numeric) if reading is not None else ()
    loaded = load_cells(source, chosen, KnownColumns(frozenset(map(str, asked)), remembered))
    cells, chosen = with_vectors(loaded, chosen)
    if len(cells.columns) == 1:
        raise TableError(
            f"The table has one column, {quoted(cells.columns[0].name)}, and needs a target and a feature. "
            f"If its cells were not told apart, give {option_text('separator')}."
        )
    derived = {name: part for name, part in remembered.date_parts.items() if name not in cells.by_name}
    remembered = replace(remembered, date_parts=derived)
    chosen = with_remembered(_asking_for_dates(chosen, derived), remembered, cells)
    if chosen.missing is None and remembered.missing:
        chosen = replace(chosen, missing=tuple(remembered.missing))
    given = given_roles(cells, chosen)
    table = _table_of(data_rows(cells, chosen, remembered, given.keep if reading is None else ()), given)
    if not cells.has_header:
        table = replace(table, reading={**table.reading, "columns": list(loaded.by_name)})
    remember_sources(table, input_files({}, source, *cells.companions))
    return table


def with_remembered(options: ReadOptions, remembered: Conventions, cells: Cells) -> ReadOptions:
    """The options, with the training table's `keep_case`, and its counts, weights and groups if they are there."""
    sizes: dict[str, Any] = {
        option: column.name
        for option, name in (("count", remembered.count), ("weight", remembered.weight), ("group", remembered.group))
        if name and getattr(options, option) is None and (column := cells.column_like(name))
        if column.name not in (options.count, options.weight, *options.ignore)
    }
    return replace(options, keep_case=options.keep_case or remembered.keep_case, **sizes)


def _asking_for_dates(options: ReadOptions, parts: Mapping[str, DatePart]) -> ReadOptions:
    """A tree's feature such as `arrival (month)` is no column of its table. It needs the column that it came from."""
    dates = [parts[name]["column"] for name in options.keep if name in parts]
    keep, categorical = (
        tuple(name for name in each if name not in parts) for each in (options.keep, options.categorical)
    )
    return replace(options, keep=(*keep, *dates), categorical=categorical)


def _table_of(data: DataRows, given: GivenRoles) -> Table:
    source = data.types.cells
    if given.count is None and (count := _found_count(data, given)):
        given = replace(given, count=count)
    name = target_name(source, given)
    with_target = _rows_with_target(_evidence(data.types, data.rows)[name])
    counts = read_counts(given.count, data.types, with_target)
    weights = read_weights(given.weight, data.types, with_target)
    used = _rows_with_size(source, with_target, counts, weights)
    counts, weights = _unless_all_ones(counts, used), _unless_all_ones(weights, used)
    types, rows = data.types.take(with_target[used]), data.rows[with_target[used]]

    evidence = _evidence(types, rows, counts)
    target = read_target(evidence[name], decide_target(evidence[name], given))
    others = [each for each in evidence.values() if each.name not in (name, given.count, given.weight)]
    decisions = decide_features(others, given, target)
    features, left_out = _features(others, decisions)
    parts = _date_parts(features, types)
    group = find_group(others, decisions, given)
    groups = read_groups(evidence[group]) if group else None
    conventions = replace(
        _conventions(data, evidence, target, features),
        date_parts=parts,
        count=given.count,
        weight=given.weight,
        group=group,
    )
    table = Table(
        target,
        tuple(each for feature in features for each in _with_parts(feature, parts)),
        source.name,
        left_out=left_out,
        rows_without_class=len(source) - len(with_target),
        counts=counts,
        weights=weights,
        reading=conventions.as_plain(),
        groups=groups,
        group_column=None if groups is None else group,
    )
    labels = [evidence[each.name] for each in left_out if each.reason == "identifier"]
    table = with_row_ids(table, next((each.column for each in labels if each.all_differ), None), rows)

    log.info(summary(table))
    warn_of_rows_without_class(source, with_target, target.name, table.is_regression)
    warn_of_idle_notations(types)
    if source.from_file and types.options.header is None and not table.is_regression and name in table.classes.values:
        log.warning(
            f"The target's name, {quoted(name)}, is also a class. "
            f"If the file has no header, give {option_text('header', False)}."
        )
    return table


def _evidence(
    types: ColumnTypes, rows: NDArray[np.intp], counts: NDArray[np.int64] | None = None
) -> dict[str, Evidence]:
    return {column.name: Evidence(column, types, rows, counts) for column in types.cells.columns}


def _found_count(data: DataRows, given: GivenRoles) -> str | None:
    if count := find_count(_evidence(data.types, data.rows), given):
        log.warning(
            f"Took column {quoted(count)} as the number of rows that each row stands for. "
            f"If it is a feature, give {option_text('keep', count)}."
        )
    return count


def _rows_with_target(target: Evidence) -> NDArray[np.intp]:
    """A row without one, such as a footnote, gets no say in any column's type or values."""
    if not target.filled.any():
        raise TableError(
            f"No row has a value in column {quoted(target.name)}. Name the target with {option_text('target')}."
        )
    return np.flatnonzero(target.filled)


def _features(
    columns: Sequence[Evidence], decisions: Mapping[str, Decision]
) -> tuple[list[Column], tuple[LeftOut, ...]]:
    """The columns that are read, and those that are left out."""
    features, left_out = [], []
    for column in columns:
        if (decision := decisions[column.name]).is_feature:
            features.append(read_feature(column, decision))
        else:
            missing = int(np.count_nonzero(~column.filled))
            left_out.append(LeftOut(column.name, cast(Reason, decision.role), missing, decision.evidence))
    if not features:
        reasons = f" Left out: {listed(list(map(str, left_out)))}." if left_out else ""
        advice = f", or {option_text('keep')} one" if left_out else ""
        raise TableError(f"No feature is left to learn from.{reasons} Add a column{advice}.")
    if coded := [name for name, each in decisions.items() if each.evidence == "small codes"]:
        log.info(
            f"Every feature holds small codes, so read {quoted_list(coded)} as categories. "
            f"To split one as a number: {option_text('numeric', coded[0])}."
        )
    return features, tuple(left_out)


def _date_parts(features: Sequence[Column], types: ColumnTypes) -> dict[str, DatePart]:
    """Those that the tree had, if its table is read again, and any that these dates offer."""
    dates = {each.name: each for each in features if isinstance(each, Numeric) and each.kind in ("date", "datetime")}
    parts = {name: each for name, each in types.remembered.date_parts.items() if each["column"] in dates}
    for each in dates.values() if len(types.cells) > SMALL_TABLE_ROWS else ():
        parts = offered_parts(each, types.cells.by_name) | parts
    return parts


def _with_parts(feature: Column, parts: Mapping[str, DatePart]) -> list[Column]:
    if not isinstance(feature, Numeric):
        return [feature]
    return [feature, *(part_of(feature, name, each) for name, each in parts.items() if each["column"] == feature.name)]


def _conventions(
    data: DataRows, evidence: Mapping[str, Evidence], target: Column, features: Sequence[Column]
) -> Conventions:
    """How the columns that are used were written."""
    types = evidence[target.name].types
    numeric = [each.name for each in (target, *features) if isinstance(each, Numeric)]
    found = types.conventions(numeric)
    units = {name: unit for name, unit in data.units.items() if name in numeric}
    spellings, dashes = {}, set[str]()
    for feature in features:
        if isinstance(feature, Categorical):
            column = evidence[feature.name]
            dashes.update(column.markers.intersection(DASHES, column.found.texts.to_list()))
            if others := other_spellings(feature, column.found, _are_common(feature, column)):
                spellings[feature.name] = others
    return replace(
        found,
        missing_words=sorted(dashes.difference(found.missing).union(found.missing_words)),
        shown_units={**units, **found.shown_units, **given_units(types.options, types.cells, numeric)},
        spellings=spellings,
    )


def _are_common(feature: Categorical, column: Evidence) -> NDArray[np.bool_]:
    """For each category, whether a tree may name it without pointing to someone."""
    known, counts = ~feature.missing, column.counts
    samples = np.bincount(feature.codes[known], None if counts is None else counts[known], len(feature.values))
    return samples >= (FEWEST_ROWS_OF_A_VALUE if column.sample_count > SMALL_TABLE_ROWS else 0)


def given_units(options: ReadOptions, cells: Cells, numeric: Collection[str]) -> dict[str, str]:
    units = {}
    for each in options.unit:
        name, equals, unit = each.rpartition("=") if isinstance(each, str) else (each[0], "=", str(each[1]))
        if not equals:
            raise OptionError(f"{option_text('unit')} takes COLUMN=TEXT, such as Tenure=months, not {quoted(each)}.")
        if (name := cells.column(name).name) not in numeric:
            raise OptionError(
                f"Column {quoted(name)} is not read as numbers, so it cannot have a {option_text('unit')}."
            )
        units[name] = unit.strip()
    return units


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


def _rows_with_size(cells: Cells, rows: NDArray[np.intp], *sizes: NDArray[Any] | None) -> NDArray[np.intp]:
    """The places among `rows` of those whose count and weight are above 0."""
    used = np.ones(len(rows), bool)
    for each in sizes:
        if each is not None:
            used &= each > 0
    if not used.any():
        raise TableError("Every row has a count or a weight of 0. Check that column.")
    if not used.all():
        lines = cells.lines[rows[~used]].tolist()
        log.info(f"Left out {counted(len(lines), 'row')} with a count or a weight of 0: {places(cells.unit, lines)}.")
    return np.flatnonzero(used)


def _unless_all_ones(sizes: NDArray[Any] | None, rows: NDArray[np.intp]) -> NDArray[Any] | None:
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


def reject_options(options: ReadOptions, target_applies: bool) -> None:
    if given := [name for name in given_options(options) if name != "target" or not target_applies]:
        raise OptionError(
            f"This Table has already been read, so {given[0]}= cannot apply. Give it to read_table or load_dataset."
        )
