"""Rows read in the terms of a tree or a training table, for prediction, validation and testing."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import TableError, quoted, unknown
from dtviz.options import option_text, reject_unknown
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.categories import is_missing, label, small_codes
from dtviz.table.inference.column_types import ColumnTypes
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.model import MISSING, UNSEEN, Categorical, Column, Numeric, Table
from dtviz.table.notes import counted, listed, log
from dtviz.table.options import ReadOptions
from dtviz.table.read import row_ids, warn_of_rows_without_class
from dtviz.table.readers.frames import is_collection, table_cells
from dtviz.table.readers.sources import load_cells
from dtviz.table.spelling import are_letter_codes, clean_text, fold
from dtviz.table.values import Kind, Label

# Not a code such as 007, nor 1,000, whose comma may group thousands.
_DECIMAL = re.compile(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+|,[0-9]{1,2})?([eE][-+]?[0-9]{1,3})?")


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
    """`target` is None where the source has no such column. `cells` is the source as typed, for writing back."""

    features: dict[str, Column]
    target: Column | None
    cells: Cells = field(repr=False)
    # As in a Table.
    counts: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None

    def __len__(self) -> int:
        return len(self.cells)


def read_rows(
    source: Any,
    expected: ExpectedColumns,
    **options: Any,
) -> MatchedRows:
    """Every row of a source, with the expected columns found by name, and their categories coded as expected."""
    kinds, values, target = expected.kinds, expected.values, expected.target
    reject_unknown(options, ReadOptions)
    chosen = ReadOptions(**options)
    if _is_one_row(source):
        source = [dict(source.items())]
    cells = table_cells(source) if isinstance(source, Table) else load_cells(source, chosen)
    types = ColumnTypes(cells, chosen)
    features: dict[str, Column] = {}
    for name, kind in kinds.items():
        column = _find(cells, name, kinds)
        if column is None:
            others = [each for each in cells.by_name if each not in kinds and each != target]
            advice = f" Rename one of {listed(list(map(quoted, others)))} if it is the same." if others else " Add it."
            raise TableError(f"The table has no column {quoted(name)}, which the tree was learnt with.{advice}")
        if kind == "category":
            features[name] = _match_categories(name, column, values.get(name, ()), types)
        else:
            features[name] = _match_numbers(name, column, kind, types)
    if target is None or (column := _find(cells, target, kinds)) is None:
        return MatchedRows(features, None, cells)
    if expected.target_kind != "category":
        return MatchedRows(features, _match_numbers(target, column, expected.target_kind, types), cells)
    return MatchedRows(features, _match_categories(target, column, expected.classes, types, extend=True), cells)


def read_matching(source: Any, table: Table, **options: Any) -> Table:
    """A validation or test table with the features of `table`, in its order and coding."""
    options.pop("target", None)  # the training table has settled it
    expected = ExpectedColumns(
        kinds={column.name: column.kind for column in table.features},
        values={column.name: column.values for column in table.features if isinstance(column, Categorical)},
        target=table.target.name,
        target_kind=table.target.kind,
        classes=() if table.is_regression else table.classes.values,
        reading=table.reading,
    )
    rows = read_rows(source, expected, **options)
    if rows.target is None:
        raise TableError(
            f"The rows to test on need classes. {unknown('column', table.target.name, rows.cells.by_name)}"
        )
    matched = Table(rows.target, tuple(rows.features.values()), rows.cells.name)
    if isinstance(source, Table):
        matched = replace(matched, id_column=source.id_column, row_ids=source.row_ids)
    elif table.id_column and (ids := _find(rows.cells, table.id_column, rows.features)):
        matched = replace(matched, id_column=table.id_column, row_ids=row_ids(ids))
    kept = np.flatnonzero(~rows.target.missing)
    if not len(kept):
        raise TableError(f"None of the rows to test on has a class. Fill in column {quoted(table.target.name)}.")
    warn_of_rows_without_class(rows.cells, kept, table.target.name)
    return matched if len(kept) == len(rows) else replace(matched.take(kept), rows_without_class=len(rows) - len(kept))


def _is_one_row(source: Any) -> bool:
    if isinstance(source, Mapping):
        return not any(map(is_collection, source.values()))
    return hasattr(source, "iloc") and source.ndim == 1


def _find(cells: Cells, name: str, taken: Collection[str]) -> RawColumn | None:
    name = clean_text(str(name))
    if name in cells.by_name:
        return cells.by_name[name]
    alike = [each for each in cells.columns if each.name not in taken and fold(each.name, False) == fold(name, False)]
    return alike[0] if len(alike) == 1 else None


def _match_numbers(name: str, column: RawColumn, kind: Kind, types: ColumnTypes) -> Numeric:
    read = types.numeric(column, f"Fix it, or list it with {option_text('missing')}.")
    dates = ("date", "datetime")
    if not read.missing.all():
        if (read.kind in dates) != (kind in dates) or (read.kind, kind) == ("percent", "number"):
            raise TableError(
                f"Column {quoted(name)} holds {read.kind} values, and the tree was learnt on {kind} values. "
                "Write them as in the training table."
            )
        if (read.kind, kind) == ("number", "percent") and np.nanmax(np.abs(read.numbers)):
            log.warning(f"Column {quoted(name)} had percent signs in training and has none here, so 12 is read as 12%.")
    return Numeric(name, read.numbers, kind)


def _match_categories(
    name: str, column: RawColumn, values: Sequence[Label], types: ColumnTypes, extend: bool = False
) -> Categorical:
    """With `extend`, new values are added after the known ones; without, they are UNSEEN."""
    found = distinct_texts(column.cells)
    known = _Known(values, types.options.keep_case)
    codes, unseen = [], []
    for text in found.texts:
        code = known.find(text)
        if code is None and is_missing(text, types.markers):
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
        log.info(f"Column {quoted(name)} has new values in {rows}: {listed(list(map(quoted, unseen)), 3)}.")
    return matched


class _Known:
    """Finds a text among the training values: as typed, then folded as in training, then by the number it writes."""

    def __init__(self, values: Iterable[Label], keep_case: bool) -> None:
        self.values: list[Label] = []
        self._codes: dict[tuple[str, object], int] = {}
        values = list(values)
        texts = [clean_text(str(value)) for value in values]
        kept_apart = len({fold(text, False) for text in texts}) < len(texts)
        self._keep_case = keep_case or kept_apart or (bool(texts) and are_letter_codes(texts))
        for value, text in zip(values, texts, strict=True):
            self.add(value, text)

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
