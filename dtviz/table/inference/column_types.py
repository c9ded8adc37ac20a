"""Every column tried once as numbers, dates and times.

The columns also tell about each other: which words are missing values, the decimal mark, and the order of a date.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import progress
from dtviz.errors import TableError, log, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.conventions import DATE_ORDERS, DECIMAL_MARKS, Conventions
from dtviz.table.inference.dates import minutes_example, native_moments, parse_dates, parse_times, this_year
from dtviz.table.inference.distinct import are_among, as_text, texts_to_parse
from dtviz.table.inference.missing import (
    DASHES,
    SPREADSHEET_ERRORS,
    default_markers,
    given_markers,
    plain_values,
    words_among,
)
from dtviz.table.inference.numbers import Parsed, are_codes, are_mostly_multiplied, parse_numbers
from dtviz.table.model import Numeric
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import PADDING, clean_text
from dtviz.table.values import number_text

_INFINITY = r"(?i)^[-+−]?(inf|infinity|∞|[0-9.]+e\+?[0-9]{3,})$"

_EXPECTED = {"number": "a number", "percent": "a percentage", "time": "a time", "duration": "a duration"}
_NOTATIONS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
    "ymd": "the year first",
}
# New rows may run this many years past the training table's last two-digit year, if that was in the future.
_YEARS_TO_COME = 10
_MOST_SHAPES = 60


@dataclass(frozen=True, eq=False)
class NumericCandidate:
    """A column as numbers, row by row. `readings` has each notation that fits it best: point, comma, dmy and so on."""

    readings: dict[str, Parsed]
    # The rows that hold something else, and what they hold.
    stray_rows: NDArray[np.intp]
    stray_texts: pl.Series
    missing_words: frozenset[str] = frozenset()
    # Whether the numbers are codes such as 007, and whether some are written with a comma.
    has_codes: bool = False
    has_commas: bool = False
    # Whether most have a unit or a multiplier after them.
    has_suffixes: bool = False
    # The different texts that fit, where the cells were text.
    texts: pl.Series | None = None

    @property
    def first(self) -> Parsed:
        return next(iter(self.readings.values()))

    def take(self, rows: NDArray[np.intp]) -> "NumericCandidate":
        """Some rows of a column that has no strays."""
        readings = {notation: replace(each, numbers=each.numbers[rows]) for notation, each in self.readings.items()}
        return replace(self, readings=readings)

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


def _numeric_candidate(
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
    known = ~are_among(texts, {*markers, *missing_words})
    readings = _best_readings(column, texts if known.all() else texts.set(pl.Series(~known), None), options, remembered)
    first = next(iter(readings.values()))
    if not insist and not _fitting(first):
        return None
    stray_rows = np.flatnonzero((known & np.isnan(first.numbers))[found.index])
    # Readings that agree share one array, since a column can be long.
    shared = _without_markers(first, markers)[found.index]
    by_row = {
        notation: replace(each, numbers=shared if _agree(each, first) else _without_markers(each, markers)[found.index])
        for notation, each in readings.items()
    }
    strays = texts.gather(found.index[stray_rows])
    has_commas = texts.str.contains(",", literal=True).any()
    has_suffixes = bool(first.unit) or are_mostly_multiplied(texts.filter(known))
    has_codes, fitting = are_codes(texts, found.index), texts.filter(~np.isnan(first.numbers))
    return NumericCandidate(by_row, stray_rows, strays, missing_words, has_codes, has_commas, has_suffixes, fitting)


def _shapes(texts: pl.Series, notation: str) -> list[str]:
    """Of the texts that a database would not read by itself. Only a date keeps the number of its digits."""
    if notation in DATE_ORDERS:
        shapes = texts.filter(~texts.str.contains(r"^\d{4}-\d\d-\d\d(.\d\d:|$)")).str.replace_all(r"\d", "0")
    else:
        unusual = texts.cast(pl.Float64, strict=False).is_null()
        unusual |= texts.str.contains(".", literal=True) & (notation == "comma")
        shapes = texts.filter(unusual).str.replace_all("[0-9]+", "0").str.replace_all("[０-９]+", "０")
    return shapes.unique().sort().head(_MOST_SHAPES).to_list()


def _agree(one: Parsed, other: Parsed) -> bool:
    return one.numbers is other.numbers or np.array_equal(one.numbers, other.numbers, equal_nan=True)


def _best_readings(
    column: RawColumn, texts: pl.Series, options: ReadOptions, remembered: Conventions
) -> dict[str, Parsed]:
    numbers = _best(parse_numbers(texts), column.notation, options.decimal)
    if 2 * _most_fitting(numbers) > texts.count():
        return numbers
    dates = _best(parse_dates(texts, column.name, remembered), column.notation, options.date_order)
    times = parse_times(texts, column.name)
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


@dataclass(frozen=True, eq=False)
class ColumnTypes:
    """How each column can be read. `markers` are missing in all, and `missing_words` unless they are plainly values."""

    cells: Cells
    options: ReadOptions
    remembered: Conventions
    markers: frozenset[str]
    missing_words: frozenset[str]
    candidates: Mapping[str, NumericCandidate]

    def take(self, rows: NDArray[np.intp]) -> "ColumnTypes":
        """The types of fewer rows. Only a column with strays is tried again, since they may be in the other rows."""
        if len(rows) == len(self.cells):
            return self
        cells = self.cells.take(rows)
        candidates = {
            name: _numeric_candidate(cells.by_name[name], self.markers, self.options, self.remembered)
            if len(candidate.stray_rows)
            else candidate.take(rows)
            for name, candidate in self.candidates.items()
        }
        return replace(self, cells=cells)._with(candidates)

    def _with(self, tried: Mapping[str, NumericCandidate | None]) -> "ColumnTypes":
        candidates = {name: each for name, each in tried.items() if each}
        words = self.missing_words.union(
            *(each.missing_words for each in candidates.values() if not len(each.stray_rows))
        )
        return replace(
            self, candidates=candidates, missing_words=words if self.options.missing is None else frozenset()
        )

    def markers_of(self, column: RawColumn, texts: pl.Series) -> frozenset[str]:
        """The texts that are missing in a column of categories, whose distinct `texts` are given."""
        if self.options.missing is not None:
            return self.markers
        if column.values:  # a declared value is a value, even if it is spelt NA
            return frozenset({"", *self.remembered.missing})
        markers = self.markers.union(self.missing_words, SPREADSHEET_ERRORS, DASHES)
        is_doubtful = are_among(texts, (self.missing_words - self.cells.missing_words).union(DASHES))
        if not is_doubtful.any():
            return markers
        doubtful = texts.filter(is_doubtful).to_list()
        values = plain_values(doubtful, column.name, texts.filter(~texts.is_in(list(markers))))
        if "NA" in values and self._na_only_beside_missing_numbers(column):
            values.remove("NA")
        return markers - values

    def _na_only_beside_missing_numbers(self, column: RawColumn) -> bool:
        """Then it is how the file writes a row that lacks several values, whatever else NA could stand for."""
        own = self.cells.by_name[column.name].cells
        rows = (as_text(own).str.strip_chars(PADDING) == "NA").to_numpy()
        numbers = [each.first.numbers[rows] for each in self.candidates.values() if "NA" in each.missing_words]
        return bool(numbers) and bool(np.isnan(numbers).any(axis=0).all())

    def numeric(self, column: RawColumn, advice: str) -> Numeric:
        """The column as numbers, dates or times, or an error at the first cell that is something else."""
        candidate = self.candidates.get(column.name) or _numeric_candidate(
            column, self.markers, self.options, self.remembered, insist=True
        )
        assert candidate is not None
        if len(candidate.stray_rows):
            raise TableError(f"{self.describe_strays(column.name, candidate)} {advice}")
        notation, rival = self._notation(column.name, candidate)
        parsed = candidate.readings[notation]
        if rival:
            _warn_of_ambiguity(column, parsed, rival, candidate.readings[rival])
        self._add_notes(column, candidate, notation)
        return Numeric(column.name, parsed.numbers, parsed.kind)

    def describe_strays(self, name: str, candidate: NumericCandidate) -> str:
        expected = "a finite number" if candidate.strays_are_infinite else _EXPECTED.get(candidate.first.kind, "a date")
        more = len(candidate.stray_rows) - 1
        others = f", and {more:,} more {'cell is' if more == 1 else 'cells are'} like it" if more else ""
        return (
            f"In column {quoted(name)}, {self.cells.place(candidate.stray_rows[0])} has "
            f"{quoted(candidate.stray_texts[0])} where {expected} is expected{others}."
        )

    def conventions(self, numeric_columns: Iterable[str]) -> Conventions:
        """What a tree should remember of these columns, and of the table's missing values."""
        marks, units, shown_units, orders, zones, last_years = set(), {}, {}, {}, {}, {}
        shapes = {}
        for name in filter(self.candidates.__contains__, numeric_columns):
            candidate = self.candidates[name]
            notation, _ = self._notation(name, candidate)
            parsed, readings = candidate.readings[notation], candidate.readings
            differs = not all(_agree(parsed, each) for each in readings.values())
            if notation in DATE_ORDERS and (differs or len(readings) < len(DATE_ORDERS)):
                orders[name] = notation
            # The point is the default, so it is worth remembering only where new rows could suggest the comma.
            in_doubt = notation == "comma" or candidate.has_commas or self.cells.separator == ";"
            if notation in DECIMAL_MARKS and in_doubt and (differs or len(readings) == 1):
                marks.add(notation)
            if candidate.texts is not None and (typed := _shapes(candidate.texts, notation)):
                shapes[name] = typed
            if parsed.unit:
                units[name] = parsed.unit
            if parsed.shown_unit:
                shown_units[name] = parsed.shown_unit
            if parsed.zone:
                zones[name] = parsed.zone
            if parsed.short_years and parsed.short_years[1] > this_year():
                last_years[name] = min(parsed.short_years[1] + _YEARS_TO_COME, parsed.short_years[0] + 99)
        return Conventions(
            missing=given_markers(self.options),
            missing_words=sorted(self.missing_words),
            keep_case=self.options.keep_case,
            decimal=self.options.decimal or (marks.pop() if len(marks) == 1 else None),
            shapes=shapes,
            units=units,
            shown_units=shown_units,
            date_orders=orders,
            zones=zones,
            last_years=last_years,
        )

    def _remembered_notations(self, name: str) -> set[str | None]:
        return {self.remembered.decimal, self.remembered.date_orders.get(name)}

    @cached_property
    def _proven(self) -> set[str]:
        """The notations that some column fits alone, apart from those that it already had in training."""
        return {
            notation
            for name, candidate in self.candidates.items()
            if len(candidate.readings) == 1 and not len(candidate.stray_rows) and not self.cells.by_name[name].notation
            for notation in candidate.readings.keys() - {self.remembered.date_orders.get(name)}
        }

    def _notation(self, name: str, candidate: NumericCandidate) -> tuple[str, str | None]:
        """The notation to read a column in, and a rival to warn of where that is only a guess.

        Where 1,234 or 01/02/2024 fits several, the table's other columns decide, or else the training table.
        """
        readings = candidate.readings
        proven = [notation for notation in readings if notation in self._proven]
        if len(proven) == 1:
            return proven[0], None
        if remembered := [notation for notation in readings if notation in self._remembered_notations(name)]:
            return remembered[0], None
        usual, *others = readings
        rival = next((each for each in others if not _agree(readings[each], readings[usual])), None)
        if rival and usual == "point":
            european = self.cells.separator == ";"
            if candidate.has_commas and european:
                return "comma", "point"
            if not (candidate.has_commas or european or proven):
                return "point", None  # nothing suggests that 1.234 is anything else
        return usual, rival

    def _add_notes(self, column: RawColumn, candidate: NumericCandidate, notation: str) -> None:
        name, parsed = quoted(column.name), candidate.readings[notation]
        if errors := sorted(candidate.missing_words.intersection(SPREADSHEET_ERRORS[1:])):
            log.warning(f"Column {name} has the spreadsheet error {errors[0]}, which counts as missing.")
        before = self.remembered.date_orders.get(column.name) if notation in DATE_ORDERS else self.remembered.decimal
        stated = column.notation or notation in (self.options.decimal, self.options.date_order)
        unchanged = before in candidate.readings and _agree(candidate.readings[before], parsed)
        if before and notation in _NOTATIONS and not stated and not unchanged:
            log.info(f"Read column {name} with {_NOTATIONS[notation]}. The training table had {_NOTATIONS[before]}.")
        if parsed.short_years:
            years = " to ".join(map(str, dict.fromkeys(parsed.short_years)))
            log.warning(f"Read the two-digit years in column {name} as {years}. For others, write all four digits.")
        if parsed.kind == "duration" and not column.durations and (example := minutes_example(column.cells)):
            log.warning(
                f"Read {quoted(example)} in column {name} as hours and minutes. "
                f"For minutes and seconds, write 0:{example}."
            )
        if parsed.mixed_zones:
            log.info(f"Column {name} has times in several zones. They are shown in the commonest, {parsed.zone}.")


def infer_types(cells: Cells, options: ReadOptions, remembered: Conventions) -> ColumnTypes:
    """Tries every column as numbers. An option that is given outranks what is `remembered` from a training table."""
    markers, words = default_markers(options), set(cells.missing_words)
    if options.missing is None:
        markers = markers.union(remembered.missing)
        words.update(remembered.missing_words)
    candidates = {}
    for done, column in enumerate(cells.columns):
        progress.report("Reading", done / len(cells.columns))
        candidates[column.name] = _numeric_candidate(column, markers, options, remembered)
    return ColumnTypes(cells, options, remembered, markers, frozenset(words), {})._with(candidates)


def _warn_of_ambiguity(column: RawColumn, chosen: Parsed, rival: str, other: Parsed) -> None:
    row = int(np.argmax(np.abs(chosen.numbers - other.numbers) > 0))
    problem = "The decimal mark" if rival in DECIMAL_MARKS else "The order of day and month"
    option = option_text("decimal" if rival in DECIMAL_MARKS else "date_order", rival)
    log.warning(
        f"{problem} is ambiguous in column {quoted(column.name)}: read {quoted(clean_text(column.cells[row]))} as "
        f"{number_text(chosen.numbers[row], chosen.kind)}. "
        f"For {number_text(other.numbers[row], chosen.kind)}, give {option}."
    )
