"""How each kind of database writes names and values."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from dtviz.errors import OptionError, OutputError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.values import Label

# A double holds this many digits for certain. A longer decimal literal may be rounded twice on its way to one.
_SAFE_DIGITS = 15
_TABLE_PART = re.compile(r'"((?:[^"]|"")+)"|`([^`]+)`|\[([^\]]+)\]|([^."`\[]+)')


def _doubling(opener: str, closer: str) -> Callable[[str], str]:
    def quote(text: str) -> str:
        if "\0" in text:
            raise OutputError(f"SQL cannot hold the null character in {quoted(text)}. Remove it from the table.")
        return opener + text.replace(closer, closer * 2) + closer

    return quote


def _escaping(mark: str) -> Callable[[str], str]:
    escapes = str.maketrans({"\\": "\\\\", mark: "\\" + mark, "\n": "\\n", "\r": "\\r", "\0": "\\u0000"})
    return lambda text: mark + text.translate(escapes) + mark


def _mysql_text(text: str) -> str:
    """The quote is doubled, so that the literal ends in the same place under NO_BACKSLASH_ESCAPES."""
    escapes = str.maketrans({"\\": "\\\\", "'": "''", "\n": "\\n", "\r": "\\r", "\0": "\\0"})
    return f"'{text.translate(escapes)}'"


def _sqlserver_text(text: str) -> str:
    """A backslash before a line break would join the lines, and a line that says GO would end the batch."""
    literal = _doubling("N'", "'")(text)
    return re.sub("[\r\n]", lambda found: f"' + NCHAR({ord(found[0])}) + N'", literal)


def _spark_text(text: str) -> str:
    """Spark substitutes ${name} even inside quotes."""
    return _escaping("'")(text).replace("${", "\\u0024{")


_STANDARD_NAME, _STANDARD_TEXT = _doubling('"', '"'), _doubling("'", "'")


@dataclass(frozen=True)
class Dialect:
    """Templates of SQL. The defaults run in SQLite, DuckDB and PostgreSQL alike."""

    name: Callable[[str], str] = _STANDARD_NAME
    text: Callable[[str], str] = _STANDARD_TEXT
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    # These take a column of any type.
    as_text: str = "CAST({} AS VARCHAR)"
    as_double: str = "CAST({} AS DOUBLE PRECISION)"
    # These take text. `exact_text` makes it tell case and accents apart.
    has_digit: str = "LTRIM({}, ' +-.') BETWEEN '0' AND '9z'"
    exact_text: str = "{}"
    # SQLite has no type for dates and times, so where it may be the reader, they are compared as ISO text.
    moments_as_text: bool = False
    date: str = "DATE '{}'"
    datetime: str = "TIMESTAMP '{}'"
    time: str = "TIME '{}'"
    # A comparison with a time in a zone. A bare literal takes the column's type, with a zone or without.
    zoned: str = "{value} {op} '{clock}{offset}'"
    # A duration in seconds, from its text, where the database reads that itself.
    seconds: str = ""
    # A date's month, and its weekday from 1 for Monday.
    month: str = "EXTRACT(MONTH FROM {})"
    weekday: str = "EXTRACT(ISODOW FROM {})"
    # A column's times on the clock of a fixed offset, and of a named zone, where the database can give them.
    at_offset: str = ""
    in_zone: str = ""

    def literal(self, value: Label) -> str:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bool):
            return self.booleans[value]
        return str(value) if isinstance(value, int) else float_literal(value)

    def clock_of(self, zone: str) -> str:
        """The template that puts a column on a zone's clock. Empty if the database has none."""
        return self.at_offset if zone == "UTC" or zone.startswith(("+", "-")) else self.in_zone

    def table(self, name: str) -> str:
        """Dots separate a schema from its table, except in a part that the user has quoted."""
        parts = list(_TABLE_PART.finditer(name))
        if not parts or ".".join(part[0] for part in parts) != name:
            raise OptionError(f"{option_text('table')} takes a name such as sales or shop.sales, not {quoted(name)}.")
        return ".".join(
            self.name(part[1].replace('""', '"') if part[1] else part[part.lastindex or 0]) for part in parts
        )


def float_literal(number: float) -> str:
    """An exponent makes a literal a double."""
    text = repr(float(number) + 0.0)
    return f"{text}e0" if "e" not in text and sum(map(str.isdigit, text)) > _SAFE_DIGITS else text


def number_literal(number: float) -> str:
    return float_literal(number).removesuffix(".0")


# Gauss's rule for the weekday, in which January and February count in the year before.
_MONTH = "CAST(SUBSTR({0}, 6, 2) AS INTEGER)"
_YEAR = f"(CAST(SUBSTR({{0}}, 1, 4) AS INTEGER) - CASE WHEN {_MONTH} < 3 THEN 1 ELSE 0 END)"
_WEEKDAY = (
    f"({_YEAR} % 4 * 5 + {_YEAR} % 100 * 4 + {_YEAR} % 400 * 6 + CAST(SUBSTR('032503514624', {_MONTH}, 1) AS INTEGER)"
    " + CAST(SUBSTR({0}, 9, 2) AS INTEGER) + 6) % 7 + 1"
)
_STANDARD = Dialect(
    moments_as_text=True,
    date="'{}'",
    datetime="'{}'",
    time="'{}'",
    month=_MONTH,
    weekday="(SELECT " + _WEEKDAY.format("d.iso") + " FROM (SELECT {} AS iso) d)",
)
_SHORT_WEEKDAY = "(CAST(STRFTIME('%w', DATE(SUBSTR({}, 1, 10))) AS INTEGER) + 6) % 7 + 1"
_AT_OFFSET = "({column} AT TIME ZONE 'UTC') + INTERVAL '{minutes} minutes'"
_IN_ZONE = "({column} AT TIME ZONE {zone})"
_TYPED_INSTANT = "{value} {op} TIMESTAMP '{clock}{offset}'"
_DIALECTS = {
    "standard": _STANDARD,
    # Text without an offset is on the training table's clock.
    "sqlite": replace(
        _STANDARD,
        weekday=_SHORT_WEEKDAY,
        zoned="JULIANDAY({value} || CASE WHEN {value} GLOB '*:*[Z+-]*' THEN '' "
        "WHEN {value} LIKE '%:%' THEN '{offset}' ELSE ' 00:00{offset}' END) {op} JULIANDAY('{clock}{offset}')",
        at_offset="CASE WHEN {column} GLOB '*:*[Z+-]*' THEN DATETIME({column}, '{minutes} minutes') ELSE {column} END",
    ),
    "duckdb": replace(_STANDARD, weekday=_SHORT_WEEKDAY, at_offset=_AT_OFFSET, in_zone=_IN_ZONE),
    "postgresql": Dialect(
        has_digit="{} ~ '[0-9]'",
        seconds="EXTRACT(EPOCH FROM CAST({} AS INTERVAL))",
        at_offset=_AT_OFFSET,
        in_zone=_IN_ZONE,
    ),
    "mysql": Dialect(
        _doubling("`", "`"),
        _mysql_text,
        as_text="CONVERT({} USING utf8mb4)",
        as_double="{} + 0e0",
        has_digit="{} REGEXP '[0-9]'",
        exact_text="{} COLLATE utf8mb4_bin",
        zoned="{value} {op} CONVERT_TZ('{clock}', '{offset}', @@session.time_zone)",
        weekday="WEEKDAY({}) + 1",
        at_offset="CONVERT_TZ({column}, @@session.time_zone, '{offset}')",
    ),
    "sqlserver": Dialect(
        _doubling("[", "]"),
        _sqlserver_text,
        booleans=("0", "1"),
        as_text="CAST({} AS NVARCHAR(4000))",
        as_double="CAST({} AS FLOAT)",
        has_digit="{} LIKE '%[0-9]%'",
        exact_text="{} COLLATE Latin1_General_100_BIN2",
        date="CAST('{}' AS DATE)",
        datetime="CAST('{}' AS DATETIME2)",
        time="CAST('{}' AS TIME)",
        zoned="{value} {op} CAST('{clock}{offset}' AS DATETIMEOFFSET)",
        month="MONTH({})",
        weekday="DATEDIFF(DAY, '19000101', CAST({} AS DATE)) % 7 + 1",
        at_offset="SWITCHOFFSET({column}, '{offset}')",
    ),
    "bigquery": Dialect(
        _escaping("`"),
        _escaping("'"),
        as_text="CAST({} AS STRING)",
        as_double="CAST({} AS FLOAT64)",
        has_digit="REGEXP_CONTAINS({}, '[0-9]')",
        # Bare text takes the column's type, be it DATE, DATETIME or TIMESTAMP.
        date="'{}'",
        datetime="'{}'",
        zoned=_TYPED_INSTANT,
        weekday="MOD(EXTRACT(DAYOFWEEK FROM {}) + 5, 7) + 1",
        at_offset="DATETIME({column}, '{offset}')",
        in_zone="DATETIME({column}, {zone})",
    ),
    "spark": Dialect(
        _doubling("`", "`"),
        _spark_text,
        as_text="CAST({} AS STRING)",
        as_double="CAST({} AS DOUBLE)",
        has_digit="{} RLIKE '[0-9]'",
        time="'{}'",
        zoned=_TYPED_INSTANT,
        weekday="WEEKDAY({}) + 1",
        at_offset="CONVERT_TIMEZONE('{offset}', {column})",
        in_zone="CONVERT_TIMEZONE({zone}, {column})",
    ),
}
_OTHER_NAMES = {
    "postgres": "postgresql",
    "mariadb": "mysql",
    "mssql": "sqlserver",
    "tsql": "sqlserver",
}


def dialect_named(name: str) -> Dialect:
    key = re.sub(r"[-_ ]", "", str(name).lower())
    if (key := _OTHER_NAMES.get(key, key)) not in _DIALECTS:
        raise OptionError(unknown("dialect", name, _DIALECTS))
    return _DIALECTS[key]
