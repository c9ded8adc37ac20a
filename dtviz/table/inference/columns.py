"""Columns read in the roles that they were given: the target, the features, the counts, weights and groups."""

from collections.abc import Collection
from dataclasses import replace
from math import isinf

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, log, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.column_types import ColumnTypes, infer_types
from dtviz.table.inference.distinct import Texts, factorise, text_at
from dtviz.table.inference.evidence import Evidence
from dtviz.table.inference.missing import is_missing
from dtviz.table.inference.roles import Decision
from dtviz.table.model import MISSING, Categorical, Column, Numeric
from dtviz.table.notes import listed
from dtviz.table.ordering import natural_order
from dtviz.table.spelling import are_letter_codes, clean_text, fold
from dtviz.table.values import TIME_KINDS, Label

# Beyond these, a sum of counts is not exact in a float, and a sum of squared weights may overflow.
_MOST_ROWS = 2**53
_HEAVIEST = 1e100


def encode(column: RawColumn, found: Texts, markers: Collection[str], keep_case: bool) -> Categorical:
    """Values come in their declared order, or else in order of first appearance."""
    texts = found.texts.to_list()
    if column.values:
        groups = [[text] for text in dict.fromkeys(map(clean_text, column.values)) if text not in markers]
    else:
        counts = dict(zip(texts, found.counts.tolist(), strict=True))
        known = [text for text in texts if not is_missing(text, markers)]
        groups = [sorted(group, key=lambda text: -counts[text]) for group in _spellings(column.name, known, keep_case)]
    if column.order:
        ranks = {clean_text(text): rank for rank, text in enumerate(column.order)}
        groups.sort(key=lambda group: ranks.get(group[0], len(ranks)))
    for group in groups:
        if len(group[0]) > limits.LABEL_CHARACTERS:
            raise LimitError(
                f"Column {quoted(column.name)} has a value of {len(group[0]):,} characters, and the limit is "
                f"{limits.LABEL_CHARACTERS:,}. "
                f"Shorten it, or leave the column out with {option_text('ignore', column.name)}."
            )
    code_of = {text: code for code, group in enumerate(groups) for text in group}
    codes = small_codes([code_of.get(text, MISSING) for text in texts], len(groups))
    values = tuple(label(column, group[0]) for group in groups)
    ranked = values if column.order else natural_order(values)
    places = {value: code for code, value in enumerate(values)}
    order = None if ranked is None else tuple(places[value] for value in ranked)
    return Categorical(column.name, values, codes[found.index], bool(column.order), order)


def other_spellings(column: Categorical, found: Texts, wanted: NDArray[np.bool_]) -> dict[str, list[str]]:
    """For each `wanted` category, the other cells that were read as it, as typed but for the spaces round them."""
    if found.typed is None and len(found.texts) == len(column.values) and not column.missing.any():
        return {}
    code_of_text = np.empty(len(found.texts), np.intp)
    code_of_text[found.index] = column.codes
    typed, places = found.typed or (found.texts, np.arange(len(found.texts)))
    spellings: dict[str, dict[str, None]] = {}
    for text, code in zip(typed.str.strip_chars(" "), code_of_text[places].tolist(), strict=True):
        if code != MISSING and wanted[code] and isinstance(value := column.values[code], str) and text != value:
            spellings.setdefault(value, {})[text] = None
    return {value: list(texts) for value, texts in spellings.items()}


def small_codes(codes: list[int], values: int) -> NDArray[np.signedinteger]:
    """The codes in the smallest type that holds that many values, and MISSING and UNSEEN."""
    return np.array(codes, np.min_scalar_type(-values - 2))


def label(column: RawColumn, text: str) -> Label:
    """The value that the source holds where it shows this text."""
    dtype = column.cells.dtype
    if dtype == pl.Boolean:
        return text == "true"
    if dtype.is_integer():
        return int(text)
    value = float(text) if dtype.is_numeric() else column.labels.get(text, text)
    return text if isinstance(value, float) and isinf(value) else value  # JSON cannot hold infinity


def _spellings(name: str, texts: list[str], keep_case: bool) -> list[list[str]]:
    groups = _grouped(texts, keep_case)
    if len(groups) < len(texts) and are_letter_codes(texts) and len(apart := _grouped(texts, True)) > len(groups):
        log.warning(
            f"Column {quoted(name)} holds short codes, so case counts: kept {_examples(groups)} apart. "
            "If they mean the same, spell them alike."
        )
        return apart
    if len(groups) < len(texts):
        advice = f" {option_text('keep_case')} keeps them apart." if len(_grouped(texts, True)) > len(groups) else ""
        log.warning(f"In column {quoted(name)}, merged the spellings {_examples(groups)}.{advice}")
    return groups


def _grouped(texts: list[str], keep_case: bool) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for text in texts:
        groups.setdefault(fold(text, keep_case), []).append(text)
    return list(groups.values())


def _examples(groups: list[list[str]]) -> str:
    return listed([" / ".join(map(quoted, group[:4])) for group in groups if len(group) > 1], 3)


def read_target(column: Evidence, decision: Decision) -> Column:
    name = quoted(column.name)
    if decision.role == "numbers":
        return _checked_target(_numbers(column))
    if (classes := _categories(column, limits.CLASSES)) is None:
        raise LimitError(
            f"The target {name} has over {limits.CLASSES:,} classes. Name another column with {option_text('target')}."
        )
    types, candidate = column.types, column.candidate
    is_guessed = types.cells.from_file and types.options.target is None
    if len(classes.values) == column.samples.sum() >= 10 or (len(classes.values) == 1 and is_guessed):
        which = "a class of its own" if len(classes.values) > 1 else "the same class"
        log.warning(
            f"Every row has {which} in {name}. If that is not the target, name it with {option_text('target')}."
        )
    elif candidate and candidate.is_plain_numbers and decision.evidence and len(classes.values) > 5:
        log.info(
            f"Took each number in {name} as a class. To predict it as a number: {option_text('numeric', column.name)}."
        )
    return classes


def read_feature(column: Evidence, decision: Decision) -> Column:
    if decision.role == "numbers":
        return _numbers(column)
    candidate = column.candidate
    is_guessed = decision.evidence != "as given" and not column.column.categorical
    if candidate and is_guessed and 0 < 5 * len(candidate.stray_rows) <= column.filled.sum():
        log.warning(
            f"{column.types.describe_strays(column.name, candidate)} Read the column as categories; "
            f"{option_text('missing')} marks a missing value."
        )
    if feature := _categories(column, limits.BRANCHES):
        return feature
    raise LimitError(
        f"Column {quoted(column.name)} has over {limits.BRANCHES:,} values, the most branches that a split can "
        f"have. Leave it out with {option_text('ignore', column.name)}."
    )


def read_groups(column: Evidence) -> NDArray[np.intp] | None:
    """A number for each row's group, or None if no two rows share one. A row with no id is a group of its own."""
    texts = column.found.texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.replace(r"^(\d+)\.0+$", "${1}")
    distinct, numbers = factorise(texts)
    groups = numbers.astype(np.intp)[column.found.index]
    groups[~column.filled] = len(distinct) + np.arange(np.count_nonzero(~column.filled))
    numbered = np.unique(groups, return_inverse=True)[1]
    return numbered if numbered.max() + 1 < len(numbered) or column.counts is not None else None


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
    text = text_at(cells.by_name[name].cells, row)
    return f"In column {quoted(name)}, {cells.place(row)} {f'has {quoted(text)}' if text else 'is empty'}"


def _numbers(column: Evidence) -> Numeric:
    advice = f"Fix it, list it with {option_text('missing')}, or give {option_text('categorical', column.name)}."
    return column.types.numeric(column.column, advice)


def _categories(column: Evidence, limit: int) -> Categorical | None:
    """None if the column has more values than the limit."""
    if len(column.found.texts) > 10 * limit:  # too many even if spellings merge
        return None
    encoded = encode(column.column, column.found, column.markers, column.types.options.keep_case)
    return encoded if len(encoded.values) <= limit else None


def _checked_target(target: Numeric) -> Numeric:
    name = quoted(target.name)
    if target.kind in TIME_KINDS:
        raise TableError(
            f"The target {name} holds dates or times, and a tree predicts classes or plain numbers. "
            "Write it as a number, such as of days or minutes."
        )
    largest = np.abs(target.numbers[~target.missing]).max(initial=0)
    if largest and abs(np.log10(largest)) > limits.TARGET_EXPONENT:
        raise LimitError(
            f"The numbers in {name} reach {largest:.3g}, too {'large' if largest > 1 else 'small'} to work with. "
            "Give them in another unit, or as logarithms."
        )
    return target
