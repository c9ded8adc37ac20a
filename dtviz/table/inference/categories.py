"""A column to categories: one value for each thing meant, however it was spelt."""

from collections.abc import Collection
from math import isinf

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, quoted
from dtviz.options import option_text
from dtviz.table.cells import RawColumn
from dtviz.table.inference.distinct import Texts
from dtviz.table.inference.missing import is_missing
from dtviz.table.model import MISSING, Categorical
from dtviz.table.notes import listed, log
from dtviz.table.ordering import natural_order
from dtviz.table.spelling import are_letter_codes, clean_text, fold
from dtviz.table.values import Label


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
