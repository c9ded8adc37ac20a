"""One column tried as numbers, dates and times, in every notation that could be meant."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.cells import RawColumn
from dtviz.table.conventions import Conventions
from dtviz.table.inference.dates import native_moments, parse_dates
from dtviz.table.inference.distinct import texts_to_parse
from dtviz.table.inference.missing import words_among
from dtviz.table.inference.numbers import Parsed, has_codes, parse_numbers
from dtviz.table.inference.times import parse_times
from dtviz.table.inference.units import are_mostly_multiplied
from dtviz.table.options import ReadOptions

_INFINITY = r"(?i)^[-+−]?(inf|infinity|∞|[0-9.]+e\+?[0-9]{3,})$"


@dataclass(frozen=True, eq=False)
class NumericCandidate:
    """A column as numbers, row by row. `readings` has each notation that fits it best: point, comma, dmy and so on."""

    readings: dict[str, Parsed]
    # The rows that hold something else, and what they hold.
    stray_rows: NDArray[np.intp]
    stray_texts: pl.Series
    missing_words: frozenset[str] = frozenset()
    # Whether some numbers are codes such as 007, and whether some are written with a comma.
    has_codes: bool = False
    has_commas: bool = False
    # Whether most have a unit or a multiplier after them.
    has_suffixes: bool = False

    @property
    def first(self) -> Parsed:
        return next(iter(self.readings.values()))

    @property
    def known(self) -> NDArray[np.float64]:
        numbers = self.first.numbers
        return numbers[~np.isnan(numbers)]

    @property
    def is_plain_numbers(self) -> bool:
        return self.first.kind == "number" and not len(self.stray_rows)

    @property
    def strays_are_infinite(self) -> bool:
        return bool(len(self.stray_rows)) and self.stray_texts.str.contains(_INFINITY).all()


def numeric_candidate(
    column: RawColumn, markers: Collection[str], options: ReadOptions, remembered: Conventions, insist: bool = False
) -> NumericCandidate | None:
    """None for a column with no numbers, dates or times, unless the caller insists."""
    if column.cells.dtype != pl.String:
        return _native_candidate(column.cells, markers, remembered.zones.get(column.name))
    found = texts_to_parse(column.cells)
    texts = found.texts
    if not insist and not texts.str.contains(r"\d").any():
        return None
    missing_words: frozenset[str] = frozenset()
    if options.missing is None:
        missing_words = words_among(texts.filter(texts.cast(pl.Float64, strict=False).fill_nan(None).is_null()))
    known = ~texts.is_in([*markers, *missing_words])
    readings = _best_readings(column, texts if known.all() else texts.set(~known, None), options, remembered)
    first = next(iter(readings.values()))
    if not insist and not _fitting(first):
        return None
    stray_rows = np.flatnonzero((known.to_numpy() & np.isnan(first.numbers))[found.index])
    # Readings that agree share one array, since a column can be long.
    shared = _without_markers(first, markers)[found.index]
    by_row = {
        notation: replace(each, numbers=shared if agree(each, first) else _without_markers(each, markers)[found.index])
        for notation, each in readings.items()
    }
    strays = texts.gather(found.index[stray_rows])
    has_commas = texts.str.contains(",", literal=True).any()
    has_suffixes = bool(first.unit) or are_mostly_multiplied(texts.filter(known))
    return NumericCandidate(by_row, stray_rows, strays, missing_words, has_codes(texts), has_commas, has_suffixes)


def agree(one: Parsed, other: Parsed) -> bool:
    return one.numbers is other.numbers or np.array_equal(one.numbers, other.numbers, equal_nan=True)


def _best_readings(
    column: RawColumn, texts: pl.Series, options: ReadOptions, remembered: Conventions
) -> dict[str, Parsed]:
    numbers = _best(parse_numbers(texts), column.notation, options.decimal)
    if 2 * _most_fitting(numbers) > texts.count():
        return numbers
    dates = _best(parse_dates(texts, column.name, remembered), column.notation, options.date_order)
    times = parse_times(texts)
    if times and column.durations:
        times = {notation: replace(parsed, kind="duration") for notation, parsed in times.items()}
    return max(numbers, dates, times, key=_most_fitting)


def _native_candidate(cells: pl.Series, markers: Collection[str], zone: str | None) -> NumericCandidate:
    if cells.dtype.is_temporal():
        parsed = native_moments(cells, zone)
    else:
        parsed = Parsed(cells.cast(pl.Float64).to_numpy(), "number")
    numbers = _without_markers(parsed, markers)
    infinite = np.flatnonzero(np.isinf(numbers))
    numbers = np.where(np.isinf(numbers), np.nan, numbers)
    too_long = cells.dtype.is_integer() and bool((np.abs(numbers) > 2**53).any())
    strays = cells.gather(infinite).cast(pl.String) if len(infinite) else pl.Series(dtype=pl.String)
    return NumericCandidate({"native": replace(parsed, numbers=numbers)}, infinite, strays, has_codes=too_long)


def _without_markers(parsed: Parsed, markers: Collection[str]) -> NDArray[np.float64]:
    """A marker such as -999 is missing however it is written: -999.0 too."""
    marked = pl.Series(list(markers), dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    if not len(marked) or parsed.kind not in ("number", "percent"):
        return parsed.numbers
    return np.where(np.isin(parsed.numbers, marked), np.nan, parsed.numbers)


def _fitting(parsed: Parsed) -> int:
    return int(np.isfinite(parsed.numbers).sum())


def _most_fitting(readings: dict[str, Parsed]) -> int:
    return max(map(_fitting, readings.values()), default=-1)


def _best(readings: dict[str, Parsed], *stated: str | None) -> dict[str, Parsed]:
    """The reading in the notation that the source or the user states, or else those that fit the most texts."""
    for notation in stated:
        if notation in readings:
            return {notation: readings[notation]}
    most = _most_fitting(readings)
    return {notation: parsed for notation, parsed in readings.items() if _fitting(parsed) == most}
