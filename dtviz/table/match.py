"""Rows read in the terms of a tree or a training table, for prediction, validation and testing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, log, quoted, unknown
from dtviz.options import given_options, option_text, reject_unknown
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.conventions import Conventions
from dtviz.table.date_parts import part_of
from dtviz.table.inference.column_types import ColumnTypes, infer_types
from dtviz.table.inference.columns import label, read_counts, read_groups, read_weights, small_codes
from dtviz.table.inference.data_rows import data_rows, has_totals_label
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.inference.evidence import Evidence
from dtviz.table.inference.missing import DASHES, is_missing
from dtviz.table.model import MISSING, UNSEEN, Categorical, Column, Numeric, Table
from dtviz.table.notes import counted, listed, quoted_list, target_noun
from dtviz.table.options import ReadOptions
from dtviz.table.read import (
    reject_options,
    warn_of_idle_notations,
    warn_of_rows_without_class,
    with_remembered,
    with_row_ids,
)
from dtviz.table.readers.frames import is_collection, table_cells, with_vectors
from dtviz.table.readers.header import KnownColumns
from dtviz.table.readers.sources import load_cells
from dtviz.table.spelling import case_counts, clean_text, fold
from dtviz.table.values import Kind, Label

# Not a code such as 007, nor 1,000, whose comma may group thousands.
_DECIMAL = re.compile(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+|,[0-9]{1,2})?([eE][-+]?[0-9]{1,3})?")
# Kinds with the same name here can stand for each other.
_KIND_NAMES = {
    "number": "plain numbers",
    "percent": "percentages",
    "date": "dates",
    "datetime": "dates",
    "time": "times",
    "duration": "times",
}


@dataclass(frozen=True)
class ExpectedColumns:
    """What a tree or a training table knows of its columns. `values` are the categories of each feature."""

    kinds: Mapping[str, Kind]
    values: Mapping[str, Sequence[Label]]
    target: str | None = None
    target_kind: Kind = "category"
    classes: Sequence[Label] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class MatchedRows:
    """The rows of a source, except a file's totals and notes. `target` is None where the source has no such column.

    `cells` are these rows as typed. `source` has the totals too, for writing back, and `places` are the rows in it.
    `counts` and `weights` are as in a Table, but say nothing of a row whose target is missing. A row with a count or
    a weight of 0 is predicted, and its target counts as missing, so that it is in no score.
    """

    features: dict[str, Column]
    target: Column | None
    cells: Cells = field(repr=False)
    source: Cells = field(repr=False)
    places: NDArray[np.intp] = field(repr=False)
    counts: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None
    groups: NDArray[np.intp] | None = None
    group_column: str | None = None
    # The rows that have a target in the source, whatever their count or weight.
    with_target: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp), repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    def labelled(self, id_column: str | None = None) -> Table:
        """The rows that can be scored, with a note on those that have no target."""
        assert self.target is not None
        table = Table(self.target, tuple(self.features.values()), self.cells.name)
        if self.target.missing.all():
            raise TableError(
                f"None of the rows to test on has a {target_noun(table.is_regression)}. "
                f"Fill in column {quoted(self.target.name)}."
            )
        warn_of_rows_without_class(self.cells, self.with_target, self.target.name, table.is_regression)
        without_target = len(self) - len(self.with_target)
        table = replace(table, counts=self.counts, weights=self.weights, rows_without_class=without_target)
        if self.groups is not None:
            table = replace(table, groups=self.groups, group_column=self.group_column)
        ids = self.cells.column_like(id_column, self.features) if id_column else None
        table = with_row_ids(table, ids, self.places)
        return table.take(np.flatnonzero(~self.target.missing)) if self.target.missing.any() else table


def read_rows(source: Any, expected: ExpectedColumns, **options: Any) -> MatchedRows:
    """Every row of a source, with the expected columns found by name, and their categories coded as expected.

    The rows are read as the training table was, unless an option or the rows themselves say otherwise.
    """
    reject_unknown(options, ReadOptions)
    chosen = ReadOptions(**options)
    # People pass one set of options both to learn and to predict, so these are no error.
    if idle := [name for name in given_options(chosen) if name in ("ignore", "keep", "categorical", "numeric", "unit")]:
        given, have = listed(list(map(option_text, idle))), "has" if len(idle) == 1 else "have"
        log.warning(f"The tree has settled each column's role, so {given} {have} no effect.")
        chosen = replace(chosen, ignore=(), keep=(), categorical=(), numeric=(), unit=())
    return _read_rows(source, expected, chosen, skip_totals=isinstance(source, str | PathLike))


def read_matching(source: Any, table: Table, **training_options: Any) -> Table:
    """A validation or test table with the features of `table`, in its order and coding.

    Of the options that `table` was read with, only how a text file is laid out applies. `table.reading` has the rest.
    """
    expected = ExpectedColumns(
        kinds={column.name: column.kind for column in table.features},
        values={column.name: column.values for column in table.features if isinstance(column, Categorical)},
        target=table.target.name,
        target_kind=table.target.kind,
        classes=() if table.is_regression else table.classes.values,
        reading=table.reading,
    )
    shared = ("encoding", "separator") if _is_text_file(source) else ()
    options = ReadOptions(**{name: training_options[name] for name in shared if name in training_options})
    rows = _read_rows(source, expected, options, skip_totals=not isinstance(source, Table))
    if rows.target is None:
        raise TableError(
            f"The rows to test on need the target. {unknown('column', table.target.name, rows.cells.by_name)}"
        )
    matched = rows.labelled(table.id_column)
    if isinstance(source, Table):
        return replace(source, target=matched.target, features=matched.features, reading=table.reading)
    return replace(matched, reading=table.reading)


def _read_rows(source: Any, expected: ExpectedColumns, options: ReadOptions, skip_totals: bool) -> MatchedRows:
    remembered = Conventions.from_plain(expected.reading)
    if _is_one_row(source):
        source = [dict(source.items())]
    if isinstance(source, Table):
        reject_options(options, target_applies=True)
        loaded = table_cells(source)
    else:
        names = frozenset(str(name) for name in (*expected.kinds, expected.target) if name is not None)
        loaded = load_cells(source, options, KnownColumns(names, remembered, expected.target))
    cells, options = with_vectors(loaded, options)
    completed = with_remembered(options, remembered, cells)
    if skip_totals:
        types, places, _ = data_rows(cells, completed, remembered, _asked_about_totals(expected))
    else:
        types, places = infer_types(cells, completed, remembered), np.arange(len(cells))
    cells, features = types.cells, _features(expected, types)
    # One row given in Python, or as pairs, leaves out what is not known on purpose.
    if len(cells) > 1 or cells.from_file:
        _warn_of_empty_columns(features)
    warn_of_idle_notations(types)

    rows = MatchedRows(features, _target(expected, types), cells, loaded, places)
    if rows.target is None or rows.target.missing.all():
        if idle := [name for name in ("count", "weight", "group") if getattr(options, name) is not None]:
            raise OptionError(f"{option_text(idle[0])} only affects the score, and these rows have no target.")
        return rows
    rows = replace(rows, with_target=np.flatnonzero(~rows.target.missing))
    if isinstance(source, Table):
        return replace(
            rows, counts=source.counts, weights=source.weights, groups=source.groups, group_column=source.group_column
        )
    if types.options.group is not None:
        column = cells.column(types.options.group)
        rows = replace(rows, groups=read_groups(Evidence(column, types, places)), group_column=column.name)
    return _with_sizes(rows, types)


def _features(expected: ExpectedColumns, types: ColumnTypes) -> dict[str, Column]:
    """A date's month or weekday is worked out from the date, unless the rows have it as a column."""

    @cache
    def read(name: str, kind: Kind) -> Column:
        column = _feature_column(types.cells, name, expected)
        return _match_column(name, column, kind, expected.values.get(name, ()), types)

    features: dict[str, Column] = {}
    for name, kind in expected.kinds.items():
        if (part := types.remembered.date_parts.get(name)) and name not in types.cells.by_name:
            dates = read(part["column"], "datetime" if expected.kinds.get(part["column"]) == "datetime" else "date")
            features[name] = _match_part(part_of(cast(Numeric, dates), name, part), expected.values.get(name, ()))
        else:
            features[name] = read(name, kind)
    return features


def _asked_about_totals(expected: ExpectedColumns) -> list[str]:
    """The columns in which the tree knows a category such as Total, which then marks no totals row."""
    known = {**expected.values, expected.target or "": expected.classes}
    return [name for name, values in known.items() if has_totals_label(values)]


def _is_text_file(source: Any) -> bool:
    not_delimited = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() not in not_delimited


def _is_one_row(source: Any) -> bool:
    if isinstance(source, Mapping):
        return not any(map(is_collection, source.values()))
    return hasattr(source, "iloc") and source.ndim == 1


def _feature_column(cells: Cells, name: str, expected: ExpectedColumns) -> RawColumn:
    if column := cells.column_like(name, expected.kinds):
        return column
    others = [each for each in cells.by_name if each not in expected.kinds and each != expected.target]
    if not cells.has_header:
        advice = f"It has no header: name its columns with {option_text('columns')}."
    else:
        advice = f"Rename one of {quoted_list(others)} if it is the same." if others else "Add it."
    raise TableError(f"The table has no column {quoted(name)}, which the tree was learnt with. {advice}")


def _warn_of_empty_columns(features: Mapping[str, Column]) -> None:
    if empty := [name for name, column in features.items() if column.missing.all()]:
        subject = f"Column {quoted(empty[0])} is" if len(empty) == 1 else f"Columns {quoted_list(empty)} are"
        log.warning(f"{subject} empty in every row, so the tree has only missing values to go by there.")


def _target(expected: ExpectedColumns, types: ColumnTypes) -> Column | None:
    """A column that the options name must be there. The tree's own target need not be."""
    if types.options.target is not None:
        column: RawColumn | None = types.cells.column(types.options.target)
    else:
        column = None if expected.target is None else types.cells.column_like(expected.target, expected.kinds)
    if column is None:
        return None
    name = column.name if expected.target is None else expected.target
    return _match_column(name, column, expected.target_kind, expected.classes, types, extend=True)


def _with_sizes(rows: MatchedRows, types: ColumnTypes) -> MatchedRows:
    cells, options, known = types.cells, types.options, rows.with_target
    declared = next((column.name for column in cells.columns if column.role == "weight"), None)
    count = None if options.count is None else cells.column(options.count).name
    weight = declared if options.weight is None else cells.column(options.weight).name
    sizes: dict[str, Any] = {}
    scored = np.ones(len(rows), bool)
    for name, read in (("counts", read_counts(count, types, known)), ("weights", read_weights(weight, types, known))):
        if read is not None and (read != 1).any():
            scored[known[read == 0]] = False
            sizes[name] = np.ones(len(rows), read.dtype)
            sizes[name][known] = np.where(read == 0, 1, read)
    target = rows.target
    if isinstance(target, Categorical):
        target = replace(target, codes=np.where(scored, target.codes, MISSING))
    elif target is not None:
        target = replace(target, numbers=np.where(scored, target.numbers, np.nan))
    return replace(rows, target=target, **sizes)


def _match_column(
    name: str, column: RawColumn, kind: Kind, values: Sequence[Label], types: ColumnTypes, extend: bool = False
) -> Column:
    """Reads a column as that kind. New categories are UNSEEN, or with `extend` are added after the known `values`."""
    if kind == "category":
        return _match_categories(name, column, values, types, extend)
    return _match_numbers(name, column, kind, types)


def _match_part(part: Categorical, values: Sequence[Label]) -> Categorical:
    """A date's month or weekday, coded as the tree's `values` are."""
    codes = [values.index(each) if each in values else UNSEEN for each in part.values]
    return Categorical(part.name, tuple(values), small_codes([*codes, MISSING], len(values))[part.codes])


def _match_numbers(name: str, column: RawColumn, kind: Kind, types: ColumnTypes) -> Numeric:
    read = types.numeric(column, f"Fix it, or list it with {option_text('missing')}.")
    if read.missing.all():
        return Numeric(name, read.numbers, kind)
    unit = types.candidates[column.name].first.unit
    if unit and unit != (trained := types.remembered.units.get(name)):
        raise TableError(
            f"Column {quoted(name)} is in {unit}, and the tree was learnt on {trained or 'plain numbers'}. "
            "Write them as in the training table."
        )
    if (read.kind, kind) == ("number", "percent"):
        largest = np.nanmax(np.abs(read.numbers))
        if types.cells.sheet and 0 < largest <= 1:  # a sheet holds the cell that shows 12% as 0.12
            log.warning(f"Column {quoted(name)} had percent signs in training, so 0.12 in the sheet is read as 12%.")
            return Numeric(name, np.round(read.numbers * 100, 12), kind)
        if largest:
            log.warning(f"Column {quoted(name)} had percent signs in training and has none here, so 12 is read as 12%.")
    elif _KIND_NAMES[read.kind] != _KIND_NAMES[kind]:
        raise TableError(
            f"Column {quoted(name)} holds {_KIND_NAMES[read.kind]}, and the tree was learnt on {_KIND_NAMES[kind]}. "
            "Write them as in the training table."
        )
    # A branch that says `≤ 2024-01-05` takes the whole of that day.
    return Numeric(name, np.floor(read.numbers) if kind == "date" else read.numbers, kind)


def _match_categories(
    name: str, column: RawColumn, values: Sequence[Label], types: ColumnTypes, extend: bool
) -> Categorical:
    found = distinct_texts(column.cells)
    known = _KnownCategories(values, types.options.keep_case)
    # A few new rows cannot show that a word is a value here. The tree would know it.
    markers = types.markers_of(column, found.texts).difference(DASHES).union(types.markers, types.missing_words)
    codes, unseen = [], []
    for text in found.texts:
        code = known.find(text)
        if code is None and is_missing(text, markers):
            code = MISSING
        elif code is None and extend:
            code = known.add(label(column, text), text)
        elif code is None:
            code = UNSEEN
            unseen.append(text)
        codes.append(code)
    matched = Categorical(name, tuple(known.values), small_codes(codes, len(known.values))[found.index])
    if unseen:
        rows = counted(int((matched.codes == UNSEEN).sum()), "row")
        log.info(f"Column {quoted(name)} has new values in {rows}: {quoted_list(unseen, 3)}.")
    return matched


class _KnownCategories:
    """Finds a text among the training values: as typed, then folded as in training, then by the number it writes."""

    def __init__(self, values: Iterable[Label], keep_case: bool) -> None:
        self.values: list[Label] = []
        self._codes: dict[tuple[str, object], int] = {}
        values = list(values)
        self._keep_case = keep_case or case_counts(values)
        for value in values:
            self.add(value, clean_text(str(value)))

    def add(self, value: Label, text: str) -> int:
        for key in self._keys(text):
            self._codes.setdefault(key, len(self.values))
        self.values.append(value)
        return len(self.values) - 1

    def find(self, text: str) -> int | None:
        return next((self._codes[key] for key in self._keys(text) if key in self._codes), None)

    def _keys(self, text: str) -> list[tuple[str, object]]:
        keys: list[tuple[str, object]] = [("typed", text), ("folded", fold(text, self._keep_case))]
        if _DECIMAL.fullmatch(text):
            keys.append(("number", Decimal(text.replace(",", "."))))
        elif text.lower() in ("true", "false"):
            keys.append(("number", text.lower() == "true"))
        return keys
