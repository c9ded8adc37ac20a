"""Which columns hold numbers or dates, and what they show of the file's habits: its gaps, decimal mark, date order."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz import progress
from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.dates import native_dates, parse_dates
from dtviz.table.inference.distinct import texts_to_parse
from dtviz.table.inference.numbers import Parsed, has_codes, parse_numbers
from dtviz.table.model import Numeric
from dtviz.table.notes import log
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import clean_text
from dtviz.table.values import number_text

# Gaps among numbers, in any case. In a file whose numbers have none of them, they are ordinary values.
MISSING_WORDS = ("na", "n/a", "nan", "null", "-", "--", "–", "—", "<na>", "nat", "#n/a")
SPREADSHEET_ERRORS = ("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")


@dataclass(frozen=True, eq=False)
class NumberReadings:
    """A column read as numbers or dates. `readings` holds, row by row, each way of reading that fits it best."""

    readings: dict[str, Parsed]
    # The rows that hold something else, and what.
    stray_rows: NDArray[np.intp]
    stray_texts: pl.Series
    missing_words: frozenset[str] = frozenset()
    codes: bool = False

    @property
    def first(self) -> Parsed:
        return next(iter(self.readings.values()))


def default_markers(options: ReadOptions) -> frozenset[str]:
    """The texts that are gaps in every column of every file."""
    return frozenset(
        {"", "?", "？"} if options.missing is None else {"", *(clean_text(str(each)) for each in options.missing)}
    )


class ColumnTypes:
    """`markers` are the texts that are missing in this file."""

    def __init__(self, cells: Cells, options: ReadOptions, markers: Iterable[str] = ()) -> None:
        self.cells, self.options = cells, options
        self.markers = default_markers(options).union(markers)
        self.measures: dict[str, NumberReadings] = {}
        for done, column in enumerate(cells.columns):
            progress.report("Reading", done / len(cells.columns))
            if measures := _measure(column, self.markers, options):
                self.measures[column.name] = measures
        clean = [each for each in self.measures.values() if not len(each.stray_rows)]
        self.markers = self.markers.union(*(each.missing_words for each in clean))
        self._proven = {style for each in clean if len(each.readings) == 1 for style in each.readings}

    def numeric(self, column: RawColumn, advice: str) -> Numeric:
        """The column as numbers or dates, or an error at the first cell that is neither."""
        measures = self.measures.get(column.name) or _measure(column, self.markers, self.options, insist=True)
        assert measures is not None
        if len(measures.stray_rows):
            raise TableError(f"{self.describe_strays(column.name, measures)} {advice}")
        if errors := sorted(word for word in measures.missing_words if word.lower() in SPREADSHEET_ERRORS):
            log.warning(f"Column {quoted(column.name)} has the spreadsheet error {errors[0]}, which counts as missing.")
        parsed = self._settle(column, measures.readings)
        return Numeric(column.name, parsed.numbers, parsed.kind)

    def describe_strays(self, name: str, measures: NumberReadings) -> str:
        what = {"number": "a number", "percent": "a percentage"}.get(measures.first.kind, "a date")
        more = len(measures.stray_rows) - 1
        return (
            f"In column {quoted(name)}, {self.cells.place(measures.stray_rows[0])} has "
            f"{quoted(measures.stray_texts[0])} where {what} is expected"
            + (
                f", and {more:,} more cells are like it."
                if more > 1
                else ", and 1 more cell is like it."
                if more
                else "."
            )
        )

    def _settle(self, column: RawColumn, readings: dict[str, Parsed]) -> Parsed:
        """Where 1,234 or 01/02/2024 fits two readings, follow the file's other columns, or else say so."""
        proven = [style for style in readings if style in self._proven]
        if len(proven) == 1:
            return readings[proven[0]]
        style, *others = readings
        chosen = readings[style]
        rivals = [each for each in others if not np.array_equal(readings[each].numbers, chosen.numbers, equal_nan=True)]
        if not rivals:
            return chosen
        rival = rivals[0]
        row = int(np.argmax(np.abs(chosen.numbers - readings[rival].numbers) > 0))
        typed = clean_text(column.cells[row])
        if style == "point":
            european = self.cells.separator == ";"
            if "," not in typed and not european and not proven:
                return chosen  # nothing suggests that 1.234 is anything else
            if "," in typed and european:
                chosen, rival = readings["comma"], "point"
        problem, option = (
            ("The decimal mark", "decimal") if style == "point" else ("The order of day and month", "date_order")
        )
        log.warning(
            f"{problem} is ambiguous in column {quoted(column.name)}: read {quoted(typed)} as "
            f"{number_text(chosen.numbers[row], chosen.kind)}. "
            f"For {number_text(readings[rival].numbers[row], chosen.kind)}, give {option_text(option, rival)}."
        )
        return chosen


def _measure(
    column: RawColumn, markers: Collection[str], options: ReadOptions, insist: bool = False
) -> NumberReadings | None:
    """None for a column with no numbers or dates, unless the caller insists."""
    if column.cells.dtype != pl.String:
        return _measure_native(column.cells, markers)
    found = texts_to_parse(column.cells)
    texts = found.texts
    if not insist and not texts.str.contains(r"\d").any():
        return None
    known = ~texts.is_in(list(markers))
    missing_words: frozenset[str] = frozenset()
    if options.missing is None:
        words = texts.filter(texts.cast(pl.Float64, strict=False).fill_nan(None).is_null())
        missing_words = frozenset(
            words.filter(words.str.to_lowercase().is_in(MISSING_WORDS + SPREADSHEET_ERRORS)).unique()
        )
        if missing_words:
            known &= ~texts.is_in(list(missing_words))
    candidates = texts if known.all() else texts.set(~known, None)
    readings = _best(parse_numbers(candidates), options.decimal)
    if 2 * _fitting(next(iter(readings.values()))) <= known.sum() and (dates := parse_dates(candidates)):
        dates = _best(dates, options.date_order)
        readings = max(readings, dates, key=lambda each: _fitting(next(iter(each.values()))))
    first = next(iter(readings.values()))
    if not insist and not _fitting(first):
        return None
    stray_rows = np.flatnonzero((known.to_numpy() & np.isnan(first.numbers))[found.index])
    # Readings that agree share one array, since a column can be long.
    by_row = Parsed(first.numbers[found.index], first.kind)
    readings = {
        style: by_row
        if np.array_equal(each.numbers, first.numbers, equal_nan=True)
        else Parsed(each.numbers[found.index], each.kind)
        for style, each in readings.items()
    }
    return NumberReadings(readings, stray_rows, texts.gather(found.index[stray_rows]), missing_words, has_codes(texts))


def _measure_native(cells: pl.Series, markers: Collection[str]) -> NumberReadings:
    parsed = native_dates(cells) if cells.dtype.is_temporal() else Parsed(cells.cast(pl.Float64).to_numpy(), "number")
    missing_numbers = pl.Series(list(markers)).cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    numbers = np.where(np.isin(parsed.numbers, missing_numbers), np.nan, parsed.numbers)
    infinite = np.flatnonzero(np.isinf(numbers))
    numbers[infinite] = np.nan
    too_long = cells.dtype.is_integer() and bool((np.abs(numbers) > 2**53).any())
    strays = cells.gather(infinite).cast(pl.String)
    return NumberReadings({"native": Parsed(numbers, parsed.kind)}, infinite, strays, codes=too_long)


def _fitting(parsed: Parsed) -> int:
    return int(np.isfinite(parsed.numbers).sum())


def _best(readings: dict[str, Parsed], chosen: str | None) -> dict[str, Parsed]:
    if chosen in readings:
        return {chosen: readings[chosen]}
    most = max(map(_fitting, readings.values()))
    return {style: parsed for style, parsed in readings.items() if _fitting(parsed) == most}
