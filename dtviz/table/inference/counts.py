"""Rows that stand for many: finds a column of counts, and reads counts and weights."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.column_types import ColumnTypes, infer_types
from dtviz.table.inference.distinct import as_text, distinct_texts
from dtviz.table.inference.numbers import are_small_codes, parse_numbers
from dtviz.table.notes import log
from dtviz.table.spelling import PADDING

_COUNT_NAME = re.compile(
    r"(?i)counts?|cnt|freq\.?|frequency|frequencies|n|n_?(obs|rows)|tally|anzahl|häufigkeit|effectif|frecuencia"
    r"|频数|頻數|频次|頻次|计数|計數|人数|人數|次数|次數|个数|個數|例数|例數|数量|數量|样本数|樣本數|件数|度数|빈도"
)
# Beyond these, a sum of counts is not exact in a float, and a sum of squared weights may overflow.
_MOST_ROWS = 2**53
_HEAVIEST = 1e100


def find_count_column(
    cells: Cells,
    spoken_for: Collection[str],
    target: str | None,
    weight: str | None,
    ignore: Collection[str],
    categorical: Collection[str],
) -> str | None:
    """A column named like `count`, of whole numbers, beside categories whose combinations never repeat."""
    named = [
        column
        for column in cells.columns
        if _COUNT_NAME.fullmatch(column.name) and column.name not in (*spoken_for, target, weight)
    ]
    if (
        len(named) != 1
        or len(others := [each for each in cells.columns if each.name not in (named[0].name, weight)]) < 2
    ):
        return None
    # A footnote has no target, and has no say.
    rows = cells.take(np.flatnonzero(_trimmed(cells.by_name[target] if target else others[-1]) != ""))
    counts = _numbers(rows.by_name[named[0].name])
    if len(rows) < 2 or not _are_counts(counts):
        return None
    combination = []
    for column in (rows.by_name[each.name] for each in others):
        found = distinct_texts(column.cells)
        if len(found.texts) == len(rows) > 2:  # row labels, which would make any rows differ
            if _numbers(column) is None or column.name in (cells.columns[0].name, *ignore):
                continue
        elif column.name in categorical or _is_categories(column, len(found.texts)):
            combination.append(pl.Series(column.name, found.index))
            continue
        if column.name not in ignore:
            return None
    if len(combination) < 2 or pl.DataFrame(combination).is_duplicated().any():
        return None
    name = named[0].name
    log.warning(
        f"Took column {quoted(name)} as the number of rows that each row stands for. "
        f"If it is a feature, give {option_text('keep', name)}."
    )
    return name


def read_counts(name: str | None, types: ColumnTypes, rows: NDArray[np.intp]) -> NDArray[np.int64] | None:
    """The counts of these rows."""
    if name is None:
        return None
    counts = _read_sizes(name, "count", types, rows)
    if len(broken := np.flatnonzero(counts != counts.round())):
        may_be_grouped = name in types.candidates and "comma" in types.candidates[name].readings
        option = option_text("decimal", "comma") if may_be_grouped else f"{option_text('weight', name)} instead"
        raise TableError(
            f"{_describe(name, types.cells, rows[broken[0]])}, and a count must be a whole number. "
            f"Fix it, or give {option}."
        )
    if counts.sum() >= _MOST_ROWS:
        raise TableError(f"The counts in column {quoted(name)} are too large. Give {option_text('weight', name)}.")
    return counts.astype(np.int64)


def read_weights(name: str | None, types: ColumnTypes, rows: NDArray[np.intp]) -> NDArray[np.float64] | None:
    if name is None:
        return None
    weights = _read_sizes(name, "weight", types, rows)
    if weights.any() and not 1 / _HEAVIEST < weights.max() < _HEAVIEST:
        raise TableError(f"The weights in column {quoted(name)} are too large or too small. Scale them nearer to 1.")
    return weights


def _read_sizes(name: str, noun: str, types: ColumnTypes, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    """Only the given rows are read, so that a footnote or a row with no target needs no count."""
    cells = types.cells
    if len(rows) < len(cells):
        cells = replace(cells, columns=(cells.by_name[name],)).take(rows)
        types = infer_types(cells, types.options, types.remembered)
    advice = f"Give each row a {noun} of 0 or more."
    if noun == "count" and types.options.count is None:
        advice += f" If the column is a feature, give {option_text('keep', name)}."
    column = types.numeric(cells.by_name[name], advice)
    if column.kind not in ("number", "percent"):
        raise TableError(f"Column {quoted(name)} holds dates or times, so it cannot be the {option_text(noun)}.")
    if len(bad := np.flatnonzero(~(column.numbers >= 0))):
        raise TableError(f"{_describe(name, cells, bad[0])}. {advice}")
    return column.numbers


def _describe(name: str, cells: Cells, row: int) -> str:
    text = _trimmed(cells.by_name[name])[int(row)]
    return f"In column {quoted(name)}, {cells.place(row)} {f'has {quoted(text)}' if text else 'is empty'}"


def _trimmed(column: RawColumn) -> pl.Series:
    return as_text(column.cells).str.strip_chars(PADDING)


def _numbers(column: RawColumn) -> NDArray[np.float64] | None:
    """None unless most of the cells are numbers."""
    readings = parse_numbers(_trimmed(column)).values()
    numbers = min((each.numbers for each in readings), key=lambda each: (each != each.round()).sum())
    return numbers if 2 * np.isfinite(numbers).sum() > len(numbers) else None


def _are_counts(numbers: NDArray[np.float64] | None) -> bool:
    """A few cells that are not numbers do not stop it: they are mistakes in a column of counts, and are reported."""
    if numbers is None:
        return False
    known = numbers[~np.isnan(numbers)]
    if 5 * len(known) < 4 * len(numbers) or not ((known >= 0) & (known == known.round())).all() or not known.any():
        return False
    return not np.array_equal(numbers, np.arange(len(numbers)) + 1)  # n may only number the rows


def _is_categories(column: RawColumn, different: int) -> bool:
    if column.categorical or different <= 2 or (numbers := _numbers(column)) is None:
        return True
    return are_small_codes(numbers[~np.isnan(numbers)])
