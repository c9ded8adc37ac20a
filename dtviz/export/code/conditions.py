"""A branch's test as a SQL condition, which reads each cell as `predict` would, whatever the column's type."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, product
from math import isinf
from typing import Any
from unicodedata import normalize

import networkx as nx
import numpy as np

from dtviz.export.code.dialects import Dialect, float_literal, number_literal
from dtviz.table.conventions import Conventions, DatePart
from dtviz.table.inference.dates import last_year, on_clock_of, zone_name
from dtviz.table.inference.missing import USUAL_MARKERS
from dtviz.table.inference.numbers import LOOKALIKES, MULTIPLIERS
from dtviz.table.spelling import case_counts
from dtviz.table.values import DAY_MILLISECONDS, TIME_KINDS, Label, number_text
from dtviz.tree.info import info_of
from dtviz.tree.predict import questions_of
from dtviz.tree.schema import plain
from dtviz.tree.splits import BranchTest, branches_of, feature_of, in_whole_units, shortest_form

# Columns are named through this alias, because SQLite takes a bare quoted name that it cannot find for text.
ALIAS = "t"
# A double tells apart all numbers of this many digits.
_NUMBER = re.compile(r"-?[0-9]{1,12}(\.[0-9]{1,6})?")
# What a loader may take for a BOOLEAN, which then prints as true and false, or as 1 and 0.
_TRUTH_WORDS = (("true", "false"), ("yes", "no"), ("t", "f"), ("y", "n"))
_MARKS = re.compile(r"[^0０.,+\-()]+")
_DATE = re.compile(r"(0{1,4})([-/.年] ?)00?([-/.月] ?)(0{1,4})([日号]?)(?: 00?:00[0:.]*)?")


class Conditions:
    """Writes the conditions of one tree in one dialect."""

    def __init__(self, tree: nx.DiGraph, dialect: Dialect) -> None:
        self._dialect, self._info = dialect, info_of(tree)
        self._reading = Conventions.from_plain(self._info.reading)
        self._kinds, self._categories = questions_of(tree)
        self._flags = _flags(tree)
        self._coded = {name for name, known in self._categories.items() if _are_numbers(known)}
        self._flags |= {name for name in self._coded if {float(each) for each in self._categories[name]} <= {0, 1}}
        self._keeps_case = {
            name for name, known in self._categories.items() if self._reading.keep_case or case_counts(known)
        }
        self._truths = {name: _truths(known) for name, known in self._categories.items()}
        self._keeps_case -= {name for name, truths in self._truths.items() if truths}

    def is_missing(self, feature: Any) -> str:
        return self.of(feature, BranchTest("in", (), missing=True))

    def of(self, feature: Any, test: BranchTest) -> str:
        """Never true of a missing value unless the branch takes those."""
        if test.is_threshold and isinf(test.value):  # it separates the known values from the missing ones
            test = test._replace(op="not in" if test.is_upper_bound else "in", value=())
        if not test.is_threshold and not test.categories and test.negated == test.missing:
            return "1 = 1" if test.missing else "1 = 0"
        if part := self._reading.date_parts.get(feature):
            named = {str(category).lower() for category in test.categories}
            places = [place for place, label in enumerate(part["labels"], 1) if label.lower() in named]
            value, test = self._date_part(part), test._replace(op="not in" if test.negated else "in", value=places)
        elif self._kinds[feature] == "duration":
            return self._duration_condition(feature, test)
        elif self._kinds[feature] in TIME_KINDS:
            value = self._moment(feature)
        elif self._kinds[feature] == "category" and feature not in self._coded:
            return self._text_condition(feature, test)
        else:
            value = self._number(feature)
        if not test.is_threshold:
            numbers = [each for each in test.categories if not isinstance(each, str) or _NUMBER.fullmatch(each)]
            condition = _among(value, [number_literal(float(each)) for each in numbers], test.negated)
        elif self._kinds[feature] in TIME_KINDS:
            condition = self._moment_condition(feature, value, test)
        else:
            condition = self._number_condition(value, test)
        return _or_null(condition, value, test)

    def _column(self, feature: Any) -> str:
        return f"{ALIAS}.{self._dialect.name(str(feature))}"

    def _text_condition(self, feature: Any, test: BranchTest) -> str:
        dialect, column = self._dialect, self._column(feature)
        texts = [text for category in test.categories for text in self._spellings(feature, category)]
        if test.missing != test.negated:
            markers = USUAL_MARKERS.union(self._reading.missing, self._reading.missing_words)
            known = {str(each).lower() for each in self._categories[feature]}
            texts += sorted(marker for marker in markers if marker.lower() not in known)
        value = f"TRIM({dialect.as_text.format(column)})"
        literals = [dialect.text(text) for text in texts]
        if feature not in self._keeps_case:
            value, literals = f"LOWER({value})", [each for text in texts for each in self._lowered(text)]
        condition = _among(dialect.exact_text.format(value), list(dict.fromkeys(literals)), test.negated)
        return _or_null(condition, column, test)

    def _spellings(self, feature: Any, category: Label) -> list[str]:
        """All that a database may hold for a category, as TRIM leaves it."""
        text = str(plain(category))
        typed = [text, *self._reading.spellings.get(feature, {}).get(text, ())]
        typed += [normalize("NFD", each) for each in typed]
        return [each.strip(" ") for each in typed] + self._truths[feature].get(category, [])

    def _lowered(self, text: str) -> list[str]:
        """Databases differ in which letters they lower, so a capital past ASCII is left to the database."""
        literals = [self._dialect.text(text.lower())]
        if any(letter != letter.lower() for letter in text if not letter.isascii()):
            literals.append(f"LOWER({self._dialect.text(text)})")
        return literals

    def _number(self, feature: Any) -> str:
        """The column as a double, which is NULL where a cell has no digit or is marked as missing."""
        dialect, reading, column = self._dialect, self._reading, self._column(feature)
        text, shapes = dialect.as_text.format(column), reading.shapes.get(feature, ())
        percent = "%" if self._kinds[feature] == "percent" else None
        units = [each for each in (reading.units.get(feature), reading.shown_units.get(feature), percent) if each]
        changes = _number_changes(shapes, units, reading.decimal == "comma")
        if feature in self._flags:
            text, changes = f"LOWER({text})", {"true": "1", "false": "0"}
        elif reading.decimal == "comma" and any("." in shape for shape in shapes):
            text = _without_points(text)
        number = _typed_number(text, column, changes, shapes, dialect)
        for marker in filter(_NUMBER.fullmatch, reading.missing):
            number = f"NULLIF({number}, {number_literal(float(marker))})"
        return number

    def _number_condition(self, value: str, test: BranchTest) -> str:
        """A REAL column holds 2.45 as 2.4500000477, which must still count as 2.45."""
        condition = f"{value} {test.op} {number_literal(test.value)}"
        if self._info.precision or abs(test.value) > 1e38:
            return condition
        single = np.float32(test.value)
        held, meant = float(single), float(str(single))
        if test.passes(held) == test.passes(meant) or _NUMBER.fullmatch(number_literal(held)):
            return condition
        literal = float_literal(held)
        if test.passes(meant):
            return f"({condition} OR {value} = {literal})"
        return f"{condition} AND {value} <> {literal}"

    def _moment(self, feature: Any) -> str:
        dialect, column, kind = self._dialect, self._column(feature), self._kinds[feature]
        text = dialect.as_text.format(column)
        if not dialect.moments_as_text:
            return column
        if kind == "time":
            return _first_true({f"{text} LIKE '_:%'": f"'0' || {text}", dialect.has_digit.format(text): text})
        return self._iso(feature, column if feature in self._reading.zones else f"REPLACE({text}, 'T', ' ')")

    def _iso(self, name: str, usual: str) -> str:
        """A column of dates as ISO text, which is `usual` unless it is typed as the training table's was."""
        reading, text = self._reading, self._dialect.as_text.format(self._column(name))
        last = max(last_year(name, (), ()), reading.last_years.get(name, 0))
        cases = _iso_cases(text, reading.shapes.get(name, ()), reading.date_orders.get(name, "dmy"), last)
        return _first_true(cases | {self._dialect.has_digit.format(text): usual})

    def _duration_condition(self, feature: Any, test: BranchTest) -> str:
        dialect, text = self._dialect, self._dialect.as_text.format(self._column(feature))
        seconds = round(in_whole_units(test, "duration").value * DAY_MILLISECONDS) / 1000 if test.is_threshold else 0
        if dialect.seconds:
            value, bound = _first_true({dialect.has_digit.format(text): dialect.seconds.format(text)}), seconds
        else:
            value, bound = _duration_beyond(text, seconds, dialect), 0
        if not test.is_threshold:
            return _or_null(_among(value, [], test.negated), value, test)
        return _or_null(f"{value} {'<=' if test.is_upper_bound else '>'} {number_literal(bound)}", value, test)

    def _date_part(self, part: DatePart) -> str:
        dialect, dates, zone = self._dialect, self._column(part["column"]), self._reading.zones.get(part["column"])
        if zone and (on_clock := dialect.clock_of(zone)):
            minutes = utc_offsets(zone, [0])[0]
            dates = on_clock.format(
                column=dates, zone=dialect.text(zone), minutes=minutes, offset=_offset_text(minutes)
            )
        if dialect.moments_as_text:
            dates = self._iso(part["column"], dialect.as_text.format(dates))
        return (dialect.month if part["part"] == "month" else dialect.weekday).format(dates)

    def _moment_condition(self, feature: Any, value: str, test: BranchTest) -> str:
        """All of the threshold's day, or of its millisecond, belongs to the lower side."""
        dialect, kind = self._dialect, self._kinds[feature]
        last = round(in_whole_units(test, kind).value * DAY_MILLISECONDS)
        op, first = "<" if test.is_upper_bound else ">=", last + (DAY_MILLISECONDS if kind == "date" else 1)
        if zone := self._reading.zones.get(feature):
            roughly = first - 60_000 * utc_offsets(zone, [first])[0]
            clock, offset = number_text(first / DAY_MILLISECONDS, "datetime"), utc_offsets(zone, [roughly])[0]
            return dialect.zoned.format(value=value, op=op, clock=clock, offset=_offset_text(offset))
        clock = number_text(first / DAY_MILLISECONDS, kind)
        if dialect.moments_as_text:  # 09:30 sorts before 09:30:00, and is no earlier
            clock = re.sub(r"( 00:00)?:00$", "", clock) if kind == "datetime" else clock
        elif kind == "time" and clock.count(":") == 1:
            clock += ":00"
        return f"{value} {op} {getattr(dialect, kind).format(clock)}"


def utc_offsets(zone: str, utc_milliseconds: list[int] | np.ndarray) -> list[int]:
    """How many minutes a zone's clock is ahead of UTC at each moment."""
    moments = np.array(utc_milliseconds, float)
    return np.rint((on_clock_of(zone, moments) - moments) / 60_000).astype(int).tolist()


def _flags(tree: nx.DiGraph) -> set[Any]:
    """The features that may be booleans although the tree compares them with numbers, as an imported one does."""
    info, cuts = info_of(tree), dict[Any, set[float]]()
    if info.algorithm and not info.model and not info.precision:
        return set()
    for node in tree:
        for test in branches_of(tree, node).values():
            if test.is_threshold and not isinf(test.value):
                feature = feature_of(tree, node)
                cuts.setdefault(feature, set()).add(shortest_form(test, info, feature).value)
    return {feature for feature, own in cuts.items() if own <= {0, 0.5, 1} and info.kind(feature) == "number"}


def _are_numbers(categories: Iterable[Label]) -> bool:
    """Whether these are codes that a database may hold as 1, as 1.0 or as text."""
    texts = [str(each) for each in categories]
    return bool(texts) and all(map(_NUMBER.fullmatch, texts)) and len(set(map(float, texts))) == len(texts)


def _truths(categories: Iterable[Label]) -> dict[Label, list[str]]:
    """For a column of true and false, the texts that a database may print for each."""
    words = {category: str(category).lower() for category in categories}
    for true, false in _TRUTH_WORDS:
        if words and set(words.values()) <= {true, false} and len(set(words.values())) == len(words):
            printed = {true: ["true", "1", "1.0"], false: ["false", "0", "0.0"]}
            return {category: printed[word] for category, word in words.items()}
    return {}


def _among(value: str, literals: list[str], negated: bool) -> str:
    """Empty if no value is among them."""
    if not literals:
        return f"{value} IS NOT NULL" if negated else ""
    if len(literals) == 1:
        return f"{value} {'<>' if negated else '='} {literals[0]}"
    return f"{value} {'NOT IN' if negated else 'IN'} ({', '.join(literals)})"


def _or_null(condition: str, value: str, test: BranchTest) -> str:
    if not test.missing:
        return condition or "1 = 0"
    return f"({condition} OR {value} IS NULL)" if condition else f"{value} IS NULL"


def _offset_text(minutes: int) -> str:
    return zone_name(minutes) if minutes else "+00:00"


# Numbers, dates and durations that a database holds as text, as the training table typed them


def _typed_number(text: str, column: str, changes: dict[str, str], shapes: Sequence[str], dialect: Dialect) -> str:
    """A double, or NULL where a cell has no digit. `text` is the `column` as text, in which `changes` are made."""
    cases = {}
    if zeros := [dialect.text(shape) for shape in shapes if not {"0", "０"} & set(shape)]:  # an accountant's $-
        cases[f"TRIM({text}) IN ({', '.join(zeros)})"] = "0"
    if changes:
        column = text = _replaced(text, changes, dialect)
    if any(shape.endswith(("0-", "%-")) for shape in shapes):  # as SAP prints a minus
        unsigned = dialect.as_double.format(_replaced(text, {"-": ""}, dialect))
        cases[f"{text} LIKE '%_-'"] = f"-({unsigned})"
    return _first_true(cases | {dialect.has_digit.format(text): dialect.as_double.format(column)})


def _number_changes(shapes: Sequence[str], units: Sequence[str], has_decimal_comma: bool) -> dict[str, str]:
    """What stands in and around the digits, and what to put in its place, in that order."""
    typed = set("".join(shapes))
    changes = {odd: usual for odd, usual in LOOKALIKES.items() if odd in typed or (odd.isdigit() and "０" in typed)}
    plain = [shape.translate(str.maketrans(changes)) for shape in shapes]
    marks = {*units, *(mark for shape in plain for mark in _MARKS.findall(shape))} - {"e", "E"}
    for mark in sorted(marks, key=lambda mark: (-len(mark), mark)):
        exponents = (exponent for pattern, exponent in MULTIPLIERS.items() if re.fullmatch(f"{pattern} ?元?", mark))
        changes.setdefault(mark, next(exponents, ""))
    if "(" in typed:
        changes |= {"(": "-", ")": ""}
    if has_decimal_comma:
        return changes | {",": "."}
    return changes | {",": ""} if changes or "," in typed else changes


def _without_points(text: str) -> str:
    """Under a decimal comma, points part the thousands, unless the loader has already made this a number."""
    grouped = " OR ".join(f"{text} LIKE '{pattern}'" for pattern in ("%,%", "%.___", "%.___ %"))
    return f"CASE WHEN {grouped} THEN REPLACE({text}, '.', '') ELSE {text} END"


def _duration_beyond(text: str, seconds: float, dialect: Dialect) -> str:
    """A number with the sign of a duration less these `seconds`. It is held as seconds, or as 1:30, or as 1:30:00.

    Without its colons a clock is a number that sorts as the time does, and so is the threshold written alike.
    """

    def digits(changes: dict[str, str]) -> str:
        return dialect.as_double.format(_replaced(text, changes | {":": ""}, dialect))

    def threshold(with_days: bool) -> str:
        minutes, rest = divmod(abs(seconds), 60)
        hours, minutes = divmod(minutes, 60)
        hours = hours // 24 * 100 + hours % 24 if with_days else hours
        return f"({'-' * (seconds < 0)}{number_literal(round(hours * 10_000 + minutes * 100 + rest, 3))})"

    cases = {
        f"{text} LIKE '%day%:%'": f"{digits({' days ': '', ' day ': ''})} - {threshold(True)}",
        f"{text} LIKE '%:%:%'": f"{digits({})} - {threshold(False)}",
        f"{text} LIKE '%:%'": f"100 * ({digits({})}) - {threshold(False)}",
        dialect.has_digit.format(text): f"{dialect.as_double.format(text)} - ({number_literal(seconds)})",
    }
    return _first_true(cases)


def _iso_cases(text: str, shapes: Sequence[str], order: str, last_year: int) -> dict[str, str]:
    """Each test for a date in numbers, such as 2024/1/5 or 05.01.24 9:30, with the ISO text of one that passes."""
    found = [match for shape in shapes if (match := _DATE.fullmatch(shape))]
    widths = (1, 2) if any(re.search("(?<!0)0(?!0)", match[0]) for match in found) else (2,)
    cases: dict[str, str] = {}
    for match in found:
        own = "ymd" if len(match[1]) == 4 else order
        year, marks = len(match[1] if own == "ymd" else match[4]), (match[2], match[3], match[5])
        for sizes in product(*((year,) if part == "y" else widths for part in own)):
            pattern = "".join("_" * size + mark for size, mark in zip(sizes, marks, strict=True))
            starts = accumulate((size + len(mark) for size, mark in zip(sizes, marks, strict=True)), initial=1)
            day = _iso_day(text, dict(zip(own, zip(starts, sizes, strict=False), strict=True)), last_year)
            cases |= _with_clocks(text, pattern, day, widths if ":" in match[0] else ())
    return cases


def _iso_day(text: str, places: dict[str, tuple[int, int]], last_year: int) -> str:
    """A day as ISO text, from the `places` where its year, month and day start, and how long they are."""
    year, month, day = (f"SUBSTR({text}, {places[part][0]}, {places[part][1]})" for part in "ymd")
    if places["y"][1] == 2:
        century, last = divmod(last_year, 100)
        year = f"CASE WHEN {year} <= '{last:02}' THEN '{century}' ELSE '{century - 1}' END || {year}"
    before_month, before_day = ("-".ljust(3 - places[part][1], "0") for part in "md")
    return f"{year} || '{before_month}' || {month} || '{before_day}' || {day}"


def _with_clocks(text: str, pattern: str, day: str, hour_widths: Sequence[int]) -> Iterator[tuple[str, str]]:
    yield f"{text} LIKE '{pattern}'", day
    for width in hour_widths:
        clock = f"'{' '.ljust(3 - width, '0')}' || SUBSTR({text}, {len(pattern) + 2})"
        yield f"{text} LIKE '{pattern} {'_' * width}:%'", f"{day} || {clock}"


def _replaced(text: str, changes: dict[str, str], dialect: Dialect) -> str:
    for old, new in changes.items():
        text = f"REPLACE({text}, {dialect.text(old)}, {dialect.text(new)})"
    return text


def _first_true(cases: dict[str, str]) -> str:
    """The value of the first test that holds, or else NULL."""
    return f"CASE {' '.join(f'WHEN {test} THEN {value}' for test, value in cases.items())} END"
