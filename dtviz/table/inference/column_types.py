"""What the columns of one table show about each other: its missing values, its decimal mark and its date order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from dtviz import progress
from dtviz.errors import TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.conventions import DATE_ORDERS, DECIMAL_MARKS, Conventions
from dtviz.table.inference.candidates import NumericCandidate, agree, numeric_candidate
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.missing import SPREADSHEET_ERRORS, default_markers, given_markers, plain_values
from dtviz.table.inference.numbers import Parsed
from dtviz.table.inference.times import minutes_example
from dtviz.table.inference.years import this_year
from dtviz.table.model import Numeric
from dtviz.table.notes import log
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import PADDING, clean_text
from dtviz.table.values import number_text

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


@dataclass(frozen=True, eq=False)
class ColumnTypes:
    """`markers` are missing in every column. `missing_words` are too, except where they are plainly values."""

    cells: Cells
    options: ReadOptions
    remembered: Conventions
    markers: frozenset[str]
    missing_words: frozenset[str]
    candidates: Mapping[str, NumericCandidate]

    def markers_of(self, column: RawColumn, texts: pl.Series) -> frozenset[str]:
        """The texts that are missing in a column of categories, whose distinct `texts` are given."""
        if self.options.missing is not None:
            return self.markers
        if column.values:  # a declared value is a value, even if it is spelt NA
            return frozenset({"", *self.remembered.missing})
        markers = self.markers.union(self.missing_words, SPREADSHEET_ERRORS)
        doubtful = self.missing_words - self.cells.missing_words
        if not doubtful:
            return markers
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
        candidate = self.candidates.get(column.name) or numeric_candidate(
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
        marks, units, orders, zones, last_years = set(), {}, {}, {}, {}
        for name in filter(self.candidates.__contains__, numeric_columns):
            candidate = self.candidates[name]
            notation, _ = self._notation(name, candidate)
            parsed, readings = candidate.readings[notation], candidate.readings
            differs = not all(agree(parsed, each) for each in readings.values())
            if notation in DATE_ORDERS and (differs or len(readings) < len(DATE_ORDERS)):
                orders[name] = notation
            # The point is the default, so it is worth remembering only where new rows could suggest the comma.
            in_doubt = notation == "comma" or candidate.has_commas or self.cells.separator == ";"
            if notation in DECIMAL_MARKS and in_doubt and (differs or len(readings) == 1):
                marks.add(notation)
            if parsed.unit:
                units[name] = parsed.unit
            if parsed.zone:
                zones[name] = parsed.zone
            if parsed.short_years and parsed.short_years[1] > this_year():
                last_years[name] = min(parsed.short_years[1] + _YEARS_TO_COME, parsed.short_years[0] + 99)
        return Conventions(
            missing=given_markers(self.options),
            missing_words=sorted(self.missing_words),
            keep_case=self.options.keep_case,
            decimal=self.options.decimal or (marks.pop() if len(marks) == 1 else None),
            units=units,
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
        rival = next((each for each in others if not agree(readings[each], readings[usual])), None)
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
        unchanged = before in candidate.readings and agree(candidate.readings[before], parsed)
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
        if candidate := numeric_candidate(column, markers, options, remembered):
            candidates[column.name] = candidate
            if not len(candidate.stray_rows):
                words.update(candidate.missing_words)
    missing_words = frozenset(words if options.missing is None else ())
    return ColumnTypes(cells, options, remembered, markers, missing_words, candidates)


def _warn_of_ambiguity(column: RawColumn, chosen: Parsed, rival: str, other: Parsed) -> None:
    row = int(np.argmax(np.abs(chosen.numbers - other.numbers) > 0))
    problem = "The decimal mark" if rival in DECIMAL_MARKS else "The order of day and month"
    option = option_text("decimal" if rival in DECIMAL_MARKS else "date_order", rival)
    log.warning(
        f"{problem} is ambiguous in column {quoted(column.name)}: read {quoted(clean_text(column.cells[row]))} as "
        f"{number_text(chosen.numbers[row], chosen.kind)}. "
        f"For {number_text(other.numbers[row], chosen.kind)}, give {option}."
    )
