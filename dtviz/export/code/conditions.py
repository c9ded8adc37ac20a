"""A branch's test as a SQL condition."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from math import isinf
from typing import Any

from dtviz.export.code.dialects import Dialect, float_literal
from dtviz.export.moments import in_whole_units
from dtviz.table.values import DAY_MILLISECONDS, TIME_KINDS, Kind, Label, number_text
from dtviz.tree.schema import plain
from dtviz.tree.splits import BranchTest

# Columns are named through this alias, because SQLite takes a bare quoted name that it cannot find for text.
ALIAS = "t"
_KATAKANA_OF = {code: code + 0x60 for code in range(0x3041, 0x3097)}


class Conditions:
    """`categories` are each feature's known ones. `markers` are the texts that the user gave as missing."""

    def __init__(
        self,
        dialect: Dialect,
        kinds: Mapping[Any, Kind],
        categories: Mapping[Any, Sequence[Label]],
        markers: Sequence[str],
    ) -> None:
        self._dialect, self._kinds = dialect, kinds
        self._missing_numbers = [float(marker) for marker in markers if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", marker)]
        self._as_text = {name for name, values in categories.items() if are_mixed(values)}
        self._exact = {name for name, values in categories.items() if _collide(values)}

    def is_missing(self, feature: Label) -> str:
        return f"{self._column(feature)} IS NULL"

    def of(self, feature: Label, test: BranchTest) -> str:
        """Never true of NULL unless the branch takes missing values."""
        column = self._column(feature)
        if isinf(test.value) if test.is_threshold else not test.categories:
            takes_known = test.is_upper_bound or test.negated
            if takes_known == test.missing:
                return "1 = 1" if takes_known else "1 = 0"
            return f"{column} IS {'NOT ' if takes_known else ''}NULL"
        condition = f"{column} {self._bound(feature, test)}" if test.is_threshold else self._member(feature, test)
        return f"({condition} OR {column} IS NULL)" if test.missing else condition

    def _column(self, feature: Label) -> str:
        column = f"{ALIAS}.{self._dialect.name(str(feature))}"
        for marker in self._missing_numbers if self._kinds[feature] in ("number", "percent") else ():
            column = f"NULLIF({column}, {_number(marker)})"
        return column

    def _member(self, feature: Label, test: BranchTest) -> str:
        column = (self._dialect.exact_text if feature in self._exact else "{}").format(self._column(feature))
        values = [
            self._dialect.literal(str(each) if feature in self._as_text else plain(each)) for each in test.categories
        ]
        if len(values) == 1:
            return f"{column} {'<>' if test.negated else '='} {values[0]}"
        return f"{column} {'NOT IN' if test.negated else 'IN'} ({', '.join(values)})"

    def _bound(self, feature: Label, test: BranchTest) -> str:
        kind = self._kinds[feature]
        if kind not in TIME_KINDS:
            return f"{test.op} {_number(test.value)}"
        test = in_whole_units(test, kind)
        if kind == "duration":
            return f"{test.op} {_number(round(test.value * DAY_MILLISECONDS) / 1000)}"
        if kind == "time":
            clock = number_text(test.value, kind)
            return f"{test.op} {self._dialect.time.format(clock if clock.count(':') == 2 else clock + ':00')}"
        if kind == "datetime":
            return f"{test.op} {self._dialect.datetime.format(number_text(test.value, kind))}"
        # A column of dates may hold timestamps. All of the threshold's day belongs to the lower side.
        next_day = self._dialect.date.format(number_text(test.value + 1, kind))
        return f"{'<' if test.is_upper_bound else '>='} {next_day}"


def are_mixed(values: Iterable[Label]) -> bool:
    """A column has one type, so numbers or booleans among text are written as text."""
    return len({(isinstance(value, str), isinstance(plain(value), bool)) for value in values}) > 1


def _number(number: float) -> str:
    return float_literal(number).removesuffix(".0")


def _collide(values: Sequence[Label]) -> bool:
    """Whether a default collation may take two of these for the same text."""
    texts = [value for value in values if isinstance(value, str)]
    return len(set(map(_loosely, texts))) < len(texts)


def _loosely(text: str) -> str:
    """Without case, accents, width, the kind of kana, and emoji, which older collations ignore."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_KATAKANA_OF)
    return "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "So") and each < "\U00010000")
