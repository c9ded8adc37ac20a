"""What each column becomes: a numeric feature, a categorical one, or left out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import RawColumn
from dtviz.table.inference.candidates import NumericCandidate
from dtviz.table.inference.categories import encode
from dtviz.table.inference.column_types import ColumnTypes
from dtviz.table.inference.distinct import Texts, distinct_texts
from dtviz.table.inference.identifiers import has_many_rare_values, judge_texts, named_as_identifier, numbers_identify
from dtviz.table.inference.numbers import are_small_codes
from dtviz.table.inference.roles import Roles
from dtviz.table.model import Categorical, Column, LeftOut, Numeric
from dtviz.table.notes import listed, log, quoted_list

_MOST_ROWS_OF_A_CODED_FILE = 50


@dataclass(frozen=True, eq=False)
class FeatureReader:
    """`rows` are the places in the source of the rows of `types`, and `counts` how many rows each stands for."""

    types: ColumnTypes
    roles: Roles
    rows: NDArray[np.intp]
    counts: NDArray[np.int64] | None

    def read_all(self) -> tuple[tuple[Column, ...], tuple[LeftOut, ...]]:
        roles, columns = self.roles, self.types.cells.by_name
        names = [name for name in columns if name not in (roles.target, roles.count, roles.weight)]
        read = {name: self._read(columns[name]) for name in names}
        # A column that only looks like an identifier is meant as a feature if there is no other.
        for name in reversed(names):
            if all(isinstance(each, LeftOut) for each in read.values()):
                read[name] = self._read(columns[name], last_resort=True)
        features = [each for each in read.values() if not isinstance(each, LeftOut)]
        left_out = tuple(each for each in read.values() if isinstance(each, LeftOut))
        if not features:
            reasons = f" Left out: {listed(list(map(str, left_out)))}." if left_out else ""
            advice = f", or {option_text('keep')} one" if left_out else ""
            raise TableError(f"No feature is left to learn from.{reasons} Add a column{advice}.")
        return tuple(self._codes_as_categories(features)), left_out

    def _read(self, column: RawColumn, last_resort: bool = False) -> Column | LeftOut:
        name, roles = column.name, self.roles
        candidate, wanted = self.types.candidates.get(name), roles.is_wanted(name)
        if name == roles.group and not wanted:
            return LeftOut(name, "group")
        if name in roles.ignore:
            found = distinct_texts(column.cells)
            return LeftOut(name, "ignored", int(found.counts[~self._known(column, found)].sum()))
        judged = not wanted and not column.order
        guessing = judged and (not last_resort or named_as_identifier(self._telling_name(column)))
        if guessing and candidate and self._numbers_identify(column, candidate):
            return LeftOut(name, "identifier", int(np.isnan(candidate.first.numbers).sum()))
        free = name not in roles.categorical and not column.categorical
        if name in roles.numeric or (free and (column.numeric or (candidate and is_numeric(candidate)))):
            advice = f"Fix it, list it with {option_text('missing')}, or give {option_text('categorical', name)}."
            numeric = self.types.numeric(column, advice)
            return LeftOut(name, "empty", len(self.rows)) if numeric.missing.all() and not wanted else numeric

        found = distinct_texts(column.cells)
        known = self._known(column, found)
        stored, samples = found.counts[known], found.samples(self.counts)[known]
        missing = len(self.rows) - int(stored.sum())
        if not len(stored) and not wanted and not column.values:
            return LeftOut(name, "empty", missing)
        if judged and len(stored) and (guessing or has_many_rare_values(samples)):
            verdict = judge_texts(self._telling_name(column), stored, samples, self._is_first(column))
            if verdict:
                return LeftOut(name, verdict, missing)
        if free and candidate and 0 < 5 * len(candidate.stray_rows) <= stored.sum():
            log.warning(
                f"{self.types.describe_strays(name, candidate)} Read the column as categories; "
                f"{option_text('missing')} marks a missing value."
            )
        return self._categories(column, found)

    def _known(self, column: RawColumn, found: Texts) -> NDArray[np.bool_]:
        return ~found.texts.is_in(list(self.types.markers_of(column, found.texts))).to_numpy()

    def _is_first(self, column: RawColumn) -> bool:
        return column is self.types.cells.columns[0]

    def _telling_name(self, column: RawColumn) -> str:
        """An unnamed first column holds row labels only where the other columns have names."""
        return "" if column.name == "column 1" and not self.types.cells.has_header else column.name

    def _numbers_identify(self, column: RawColumn, candidate: NumericCandidate) -> bool:
        name, numbers = self._telling_name(column), candidate.first.numbers
        return candidate.is_plain_numbers and numbers_identify(name, numbers, self.rows, self._is_first(column))

    def _categories(self, column: RawColumn, found: Texts) -> Categorical:
        if feature := read_categories(column, found, self.types, limits.BRANCHES):
            return feature
        raise LimitError(
            f"Column {quoted(column.name)} has over {limits.BRANCHES:,} values, the most branches that a split can "
            f"have. Leave it out with {option_text('ignore', column.name)}."
        )

    def _codes_as_categories(self, features: list[Column]) -> list[Column]:
        """In a small file whose features are all codes such as 1, 2, 3, the numbers stand for words."""
        cells = self.types.cells
        samples = len(cells) if self.counts is None else self.counts.sum()
        if not cells.from_file or samples > _MOST_ROWS_OF_A_CODED_FILE:
            return features
        if not all(self._holds_codes(feature.name) for feature in features):
            return features
        coded = {
            feature.name: self._categories(column, distinct_texts(column.cells))
            for feature in features
            if isinstance(feature, Numeric)
            and not (column := cells.by_name[feature.name]).numeric
            and feature.name not in self.roles.numeric
        }
        if coded:
            log.info(
                f"Every feature holds small codes, so read {quoted_list(coded)} as categories. "
                f"To split one as a number: {option_text('numeric', next(iter(coded)))}."
            )
        return [coded.get(feature.name, feature) for feature in features]

    def _holds_codes(self, name: str) -> bool:
        candidate = self.types.candidates.get(name)
        return candidate is not None and candidate.is_plain_numbers and are_small_codes(candidate.known)


def read_categories(column: RawColumn, found: Texts, types: ColumnTypes, limit: int) -> Categorical | None:
    """None if the column has more values than the limit."""
    if len(found.texts) > 10 * limit:  # too many even if spellings merge
        return None
    encoded = encode(column, found, types.markers_of(column, found.texts), types.options.keep_case)
    return encoded if len(encoded.values) <= limit else None


def is_numeric(candidate: NumericCandidate) -> bool:
    """Also true of numbers with a few stray words, which must be fixed and not turn the column into categories."""
    known, strays, kind = candidate.known, len(candidate.stray_rows), candidate.first.kind
    if not len(known) or (candidate.has_codes and kind == "number"):
        return False
    if candidate.has_suffixes:  # 36 months and 60 months are categories, and so are 1 year, 2 years, 10+ years
        return not strays and len(np.unique(known)) > 5
    if candidate.strays_are_infinite:
        return True
    if not strays:
        more_than_two = ((known != known.min()) & (known != known.max())).any()
        return kind in ("date", "datetime") or bool(more_than_two)
    # 0, 1, 2, 3+ are categories. Tickets such as 3101 and PC 175 have too many different words.
    different, words = len(np.unique(known)), candidate.stray_texts.n_unique()
    few_cells = 4 * strays <= len(known) and (words <= 10 or 50 * strays <= len(known))
    return (different > 5 and few_cells) or (different > 20 and words <= 3)
