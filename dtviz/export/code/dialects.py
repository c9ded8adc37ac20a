"""How each kind of database writes names and values."""

import re
from collections.abc import Callable
from dataclasses import dataclass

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
    """`date`, `datetime` and `time` wrap ISO text. `exact_text` makes a column tell case and accents apart."""

    name: Callable[[str], str] = _STANDARD_NAME
    text: Callable[[str], str] = _STANDARD_TEXT
    date: str = "DATE '{}'"
    datetime: str = "TIMESTAMP '{}'"
    time: str = "TIME '{}'"
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    exact_text: str = "{}"

    def literal(self, value: Label) -> str:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bool):
            return self.booleans[value]
        return str(value) if isinstance(value, int) else float_literal(value)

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


DIALECTS = {
    # SQLite has no DATE literal, and the others convert bare text.
    "standard": Dialect(date="'{}'", datetime="'{}'", time="'{}'"),
    "postgresql": Dialect(),
    "mysql": Dialect(_doubling("`", "`"), _mysql_text, exact_text="CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin"),
    "sqlserver": Dialect(
        _doubling("[", "]"),
        _sqlserver_text,
        date="CAST('{}' AS DATE)",
        datetime="CAST('{}' AS DATETIME2)",
        time="CAST('{}' AS TIME)",
        booleans=("0", "1"),
        exact_text="{} COLLATE Latin1_General_100_BIN2",
    ),
    # Bare text takes the column's type, be it DATE, DATETIME or TIMESTAMP.
    "bigquery": Dialect(_escaping("`"), _escaping("'"), date="'{}'", datetime="'{}'"),
    "spark": Dialect(_doubling("`", "`"), _spark_text, time="'{}'"),
}
_OTHER_NAMES = {
    "sqlite": "standard",
    "duckdb": "standard",
    "postgres": "postgresql",
    "mariadb": "mysql",
    "mssql": "sqlserver",
    "tsql": "sqlserver",
}


def dialect_named(name: str) -> Dialect:
    key = re.sub(r"[-_ ]", "", str(name).lower())
    if (key := _OTHER_NAMES.get(key, key)) not in DIALECTS:
        raise OptionError(unknown("dialect", name, DIALECTS))
    return DIALECTS[key]
