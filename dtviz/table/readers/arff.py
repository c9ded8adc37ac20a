"""Weka's ARFF files to cells, with their declared types and values, read as Weka reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TextIO

import numpy as np
import polars as pl

from dtviz.errors import TableError, quoted
from dtviz.table.cells import Cells, RawColumn, check_width, column_names, free_name
from dtviz.table.inference.dates import full_year, this_year
from dtviz.table.notes import counted
from dtviz.table.spelling import PADDING

# Commas, spaces and tabs all separate values, and % starts a comment. Two commas in a row leave a value out.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^ \t,{}%'"][^ \t,{}%]*|['"]""")
_NEEDS_TOKENS = re.compile(r"""['"%{} \t]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
# Java's date patterns, as strptime writes them.
_DATE_FIELD = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_DATE_CODES = {
    "yy": "%y", "y": "%Y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a", "EEEE": "%A",
    "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%f", "Z": "%z", "X": "%z", "z": "%Z", "%": "%%",
}  # fmt: skip
# Java puts a two-digit year no more than this many years ahead.
_YEARS_AHEAD = 20


@dataclass(frozen=True)
class _Attribute:
    """A declared column, whose `kind` is numeric, nominal, string or date."""

    name: str
    kind: str
    values: tuple[str, ...] = ()
    date_format: str | None = None

    @property
    def zero(self) -> str | None:
        """The value that a sparse row leaves out."""
        return "0" if self.kind == "numeric" else next(iter(self.values), None)


def is_arff(text: TextIO) -> bool:
    lines = (line.strip(PADDING) for line in text)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    text.seek(0)
    return first.lower().startswith("@relation")


def arff_cells(text: TextIO) -> Cells:
    lines = ((number, line.strip(PADDING)) for number, line in enumerate(text, 1))
    attributes = _attributes(lines)
    check_width(len(attributes))
    numbers, rows = [], []
    for number, line in lines:
        if line and not line.startswith("%"):
            numbers.append(number)
            rows.append(_row(line, number, attributes))
    *by_column, weights = zip(*rows, strict=True) if rows else [()] * (len(attributes) + 1)
    names = column_names([each.name for each in attributes])
    columns = [
        _column(name, attribute, pl.Series(cells, dtype=pl.String), numbers)
        for name, attribute, cells in zip(names, attributes, by_column, strict=True)
    ]
    if any(weights):
        cells = pl.Series(weights, dtype=pl.String).fill_null("1")
        columns.append(RawColumn(free_name("weight", names), cells, notation="point", role="weight"))
    return Cells(tuple(columns), np.array(numbers, int), "line")


def _invalid(line: int, problem: str) -> TableError:
    return TableError(f"The ARFF file is not valid at line {line}: {problem}")


def _tokens(line: str, number: int) -> list[str]:
    tokens = [token for token in _TOKEN.findall(line) if not token.startswith("%")]
    if "'" in tokens or '"' in tokens:
        raise _invalid(number, "a quote is never closed. Close it.")
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Reads up to and including @data."""
    declarations: list[tuple[int, list[str]]] = []
    for number, line in lines:
        keyword = line.split(None, 1)[0].lower() if line else "%"
        if keyword.startswith("@data"):
            return [_attribute(tokens, number) for number, tokens in declarations]
        if keyword == "@attribute":
            declarations.append((number, _tokens(line, number)[1:]))
        elif declarations and "{" in (tokens := declarations[-1][1]) and "}" not in tokens:
            tokens.extend(_tokens(line, number))  # a list of values may run over several lines
        elif not keyword.startswith(("%", "@relation", "@end")):
            raise _invalid(number, f"it has {quoted(line)} where @attribute or @data is expected.")
    raise TableError("The ARFF file has no @data line. Add one above the rows.")


def _attribute(tokens: list[str], number: int) -> _Attribute:
    if len(tokens) < 2:
        raise _invalid(number, "an @attribute needs a name and a type.")
    name, kind, rest = _unquoted(tokens[0]), tokens[1].lower(), tokens[2:]
    if kind == "{" and "}" in rest:
        return _Attribute(name, "nominal", tuple(_unquoted(each) for each in rest[: rest.index("}")] if each != "?"))
    if re.match(r"(numeric|real|integer)($|[\[(])", kind):  # a range may follow, which Weka ignores
        return _Attribute(name, "numeric")
    if kind in ("string", "date"):
        return _Attribute(name, kind, date_format=_unquoted(rest[0]) if rest and rest[0] != "{" else None)
    raise _invalid(
        number,
        f"the type of {quoted(name)} must be numeric, string, date or {{a list}}. "
        "Put quotes round a name that has spaces.",
    )


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[str | None]:
    """The row's values, and then its weight."""
    tokens = _tokens(line, number) if _NEEDS_TOKENS.search(line) else line.split(",")
    weight = None
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], tokens[-2]
    if tokens[:1] == ["{"] and tokens[-1] == "}":
        return [*_sparse_values(tokens[1:-1], number, attributes), weight]
    if len(tokens) > len(attributes):
        tokens = list(filter(None, tokens))
    if len(tokens) != len(attributes):
        raise _invalid(
            number,
            f"the row has {counted(len(tokens), 'value')} for {counted(len(attributes), 'attribute')}. "
            "Write ? for a missing value, and put quotes round one that has spaces.",
        )
    return [*map(_value, tokens), weight]


def _value(token: str) -> str | None:
    return None if token in ("?", "") else _unquoted(token)


def _sparse_values(tokens: list[str], number: int, attributes: list[_Attribute]) -> list[str | None]:
    values = [each.zero for each in attributes]
    if len(tokens) % 2 or not all(each.isdecimal() and int(each) < len(values) for each in tokens[::2]):
        raise _invalid(number, "a row in braces needs pairs of an attribute's number, from 0, and its value.")
    for place, token in zip(tokens[::2], tokens[1::2], strict=True):
        values[int(place)] = _value(token)
    return values


def _column(name: str, attribute: _Attribute, cells: pl.Series, lines: list[int]) -> RawColumn:
    def check(valid: pl.Series, expected: str) -> None:
        if len(bad := (cells.is_not_null() & ~valid).arg_true()):
            raise _invalid(lines[bad[0]], f"{quoted(name)} has {quoted(cells[bad[0]])}, which is not {expected}.")

    if attribute.kind == "nominal":
        check(cells.is_in(attribute.values), "one of its declared values")
        return RawColumn(name, cells, categorical=True, values=attribute.values)
    if attribute.kind == "numeric":
        numbers = cells.cast(pl.Float64, strict=False)
        check(numbers.is_not_null(), "a number")
        whole = cells.cast(pl.Int64, strict=False)
        original = whole if whole.count() == cells.count() else numbers
        return RawColumn(name, numbers.fill_nan(None), numeric=True, original=original)
    if attribute.kind == "string" or attribute.date_format is None:
        return RawColumn(name, cells, numeric=attribute.kind == "date")
    pattern = _DATE_FIELD.sub(_strptime_code, attribute.date_format)
    moments = {text: _iso_text(text, pattern) for text in cells.drop_nulls().unique()}
    iso = pl.Series([moments.get(text) for text in cells], dtype=pl.String)
    check(iso.is_not_null(), f"a date of the form {quoted(attribute.date_format)}")
    order = "".join(re.findall("%([ymd])", pattern.replace("%Y", "%y")))
    return RawColumn(name, iso, numeric=True, notation=order or None, original=cells)


def _strptime_code(field: re.Match[str]) -> str:
    text = field[0]
    if text.startswith("'"):
        return text[1:-1].replace("%", "%%") or "'"
    return _DATE_CODES.get(text) or _DATE_CODES.get(text[0], text)


def _iso_text(text: str, pattern: str) -> str | None:
    try:
        moment = datetime.strptime(text, pattern)
        if "%y" in pattern:
            moment = moment.replace(year=full_year(moment.year % 100, this_year() + _YEARS_AHEAD))
    except (ValueError, re.error):
        return None
    return moment.isoformat(" ") if re.search("%[YymbBdj]", pattern) else moment.time().isoformat()
