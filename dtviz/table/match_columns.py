"""One column of new rows, read as the kind that a tree expects and with the categories that it knows."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import RawColumn
from dtviz.table.inference.categories import label, small_codes
from dtviz.table.inference.column_types import ColumnTypes
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.inference.missing import DASHES, is_missing
from dtviz.table.model import MISSING, UNSEEN, Categorical, Column, Numeric
from dtviz.table.notes import counted, log, quoted_list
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


def match_column(
    name: str, column: RawColumn, kind: Kind, values: Sequence[Label], types: ColumnTypes, extend: bool = False
) -> Column:
    """With `extend`, new categories are added after the known `values`. Without it, they are UNSEEN."""
    if kind == "category":
        return _match_categories(name, column, values, types, extend)
    return _match_numbers(name, column, kind, types)


def match_part(part: Categorical, values: Sequence[Label]) -> Categorical:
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
