"""Which texts mark a missing value."""

import re
from collections.abc import Collection, Iterable

import polars as pl

from dtviz.table.options import ReadOptions
from dtviz.table.spelling import clean_text

USUAL_MARKERS = frozenset({"", "?", "？"})
# Missing among numbers, in upper or lower case. In a table whose numbers have none of them, they are ordinary values.
MISSING_WORDS = (
    *("na", "n/a", "nan", "null", "-", "--", "–", "—", "<na>", "nat", "#n/a", ".", "missing", "unknown", "no data"),
    *("/", "..", "n.a.", "\\n", "(null)", "(blank)", "0000-00-00", "0000-00-00 00:00:00"),
    *("暂无", "暂无数据", "无数据", "缺失", "未知", "不详", "未填", "未测", "未查", "缺考", "(空)", "(跳过)"),
)
# Missing among categories too.
DASHES = ("-", "–", "—")
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")

_PLUS_SIGNS = r"^[-0-9/]?[+＋±][-+＋/]*$"
# NA is North America beside other regions, and Namibia beside other countries.
_PLACE_CODES = r"^(EU|EUR|AS|AF|OC|AP|EMEA|APAC|APJ|ASIA|LATAM|MENA|MEA|ANZ|ROW|UK|GB|US|FR|JP|CN|ZA|BW)$"
_PLACE_COLUMN = re.compile(r"(?i)region|continent|country|market|territory|geo|地区|地區|区域|區域|国家|國家|洲")


def given_markers(options: ReadOptions) -> list[str]:
    return [clean_text(str(each)) for each in options.missing or ()]


def default_markers(options: ReadOptions) -> frozenset[str]:
    """The texts that are missing in every column, whatever else the table holds."""
    return USUAL_MARKERS if options.missing is None else frozenset({"", *given_markers(options)})


def is_missing(text: str, markers: Collection[str]) -> bool:
    return text in markers or text.removesuffix(".0") in markers  # --missing -999 in a column of floats


def words_among(texts: pl.Series) -> frozenset[str]:
    """Those of the texts that would be missing among numbers."""
    words = [*MISSING_WORDS, *map(str.lower, SPREADSHEET_ERRORS)]
    return frozenset(texts.filter(texts.str.to_lowercase().is_in(words)).unique())


def plain_values(words: Iterable[str], name: str, others: pl.Series) -> set[str]:
    """Those of the words that are plainly values in this column: NA among region codes, and - beside +.

    A dash beside a single other value is that one's opposite, as in a column of ticks.
    `others` are the column's other known texts.
    """
    found: set[str] = set()
    for word in words:
        if word in (*DASHES, "--") and (others.n_unique() == 1 or others.str.contains(_PLUS_SIGNS).any()):
            found.add(word)
        if word == "NA" and len(others) and others.str.contains("^[A-Z]{2,5}$").mean() > 0.5:  # type: ignore[operator]
            is_place = _PLACE_COLUMN.search(name) or others.str.contains(_PLACE_CODES).any()
            found.update([word] if is_place else [])
    return found
