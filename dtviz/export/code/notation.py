"""SQL that reads numbers, dates and durations which a database holds as text, as the training table typed them."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from dtviz.export.code.dialects import Dialect, number_literal
from dtviz.table.inference.numbers import LOOKALIKES, MULTIPLIERS

_MARKS = re.compile(r"[^0０.,+\-()]+")
_DATE = re.compile(r"(0{1,4})([-/.年] ?)00?([-/.月] ?)(0{1,4})([日号]?)(?: 00?:00[0:.]*)?")


def number(text: str, column: str, changes: dict[str, str], shapes: Sequence[str], dialect: Dialect) -> str:
    """A double, or NULL where a cell has no digit. `text` is the `column` as text, in which `changes` are made."""
    cases = {}
    if zeros := [dialect.text(shape) for shape in shapes if not {"0", "０"} & set(shape)]:  # an accountant's $-
        cases[f"TRIM({text}) IN ({', '.join(zeros)})"] = "0"
    if changes:
        column = text = _replaced(text, changes, dialect)
    if any(shape.endswith(("0-", "%-")) for shape in shapes):  # as SAP prints a minus
        unsigned = dialect.as_double.format(_replaced(text, {"-": ""}, dialect))
        cases[f"{text} LIKE '%_-'"] = f"-({unsigned})"
    return first_true(cases | {dialect.has_digit.format(text): dialect.as_double.format(column)})


def number_changes(shapes: Sequence[str], units: Sequence[str], has_decimal_comma: bool) -> dict[str, str]:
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


def without_points(text: str) -> str:
    """Under a decimal comma, points part the thousands, unless the loader has already made this a number."""
    grouped = " OR ".join(f"{text} LIKE '{pattern}'" for pattern in ("%,%", "%.___", "%.___ %"))
    return f"CASE WHEN {grouped} THEN REPLACE({text}, '.', '') ELSE {text} END"


def duration_beyond(text: str, seconds: float, dialect: Dialect) -> str:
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
    return first_true(cases)


def iso_cases(text: str, shapes: Sequence[str], order: str, last_year: int) -> dict[str, str]:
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
    """`places` are where the year, month and day start, and how long they are."""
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


def first_true(cases: dict[str, str]) -> str:
    """The value of the first test that holds, or else NULL."""
    return f"CASE {' '.join(f'WHEN {test} THEN {value}' for test, value in cases.items())} END"
