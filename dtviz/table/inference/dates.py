"""Text to dates and times, held as days since 1970-01-01."""

import re
from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.inference.distinct import factorise
from dtviz.table.inference.numbers import Parsed
from dtviz.table.values import EPOCH

ORDERS = ("dmy", "mdy", "ymd")

# Spelt out here, because strptime's names follow the locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_MOMENT = (
    r"^(?P<day>.{6,30}?)(?:[T ,]+(?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?\s?(?P<half>[AaPp][Mm])?"
    r" ?(?:Z|UTC|(?P<sign>[-+])(?P<zone_hour>[01][0-9]):?(?P<zone_minute>[0-5][0-9])?)?)?$"
)
_COULD_BE_DATE = r"[0-9] ?[-/.年] ?[0-9]{1,2} ?[-/.月] ?[0-9]|[A-Za-z]{3}[-/., ]+[0-9]{1,2}"
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?")
# With a short year, only slashes or full padding tell a date from a version number such as 1.2.10.
_YEAR_LAST = re.compile(r"\d\d?([-/.]) ?\d\d?\1 ?\d{4}|\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\2\d\d")
_DAY_MONTH_NAME = re.compile(r"(?P<d>\d\d?)[-/. ]+(?P<m>[a-z]+)[-/., ]+(?P<y>\d{4}|\d\d)")
_MONTH_NAME_DAY = re.compile(r"(?P<m>[a-z]+)[-/. ]+(?P<d>\d\d?)[-/, ]+(?P<y>\d{4}|\d\d)")


def parse_dates(texts: pl.Series) -> dict[str, Parsed]:
    """The texts as read in each order of day, month and year; nothing if they do not look like dates."""
    if not texts.head(1000).str.contains(_COULD_BE_DATE).any():
        return {}
    parts = texts.str.extract_groups(_MOMENT).struct.unnest()
    days, index = factorise(parts["day"].fill_null(""))
    time = _time_of_day(parts)
    return {
        order: Parsed(
            np.array([_day(text, order) for text in days])[index] + time, "datetime" if time.any() else "date"
        )
        for order in ORDERS
    }


def native_dates(cells: pl.Series) -> Parsed:
    days = cells.dt.epoch("ms").cast(pl.Float64).to_numpy() / 86_400_000
    return Parsed(days, "datetime" if (days % 1 > 0).any() else "date")


def _time_of_day(parts: pl.DataFrame) -> NDArray[np.float64]:
    """In days. A time with an offset becomes UTC."""

    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(part("hour")).otherwise(part("hour") % 12 + (half == "pm") * 12)
    offset = (part("zone_hour") * 60 + part("zone_minute")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return parts.select((hour * 60 + part("minute") - offset) * 60 + part("second")).to_series().to_numpy() / 86_400


def _day(text: str, order: str) -> float:
    if found := _YEAR_FIRST.fullmatch(text):
        parts = dict(zip("ymd", found.groups(), strict=True))
    elif _YEAR_LAST.fullmatch(text):
        parts = dict(zip(order, re.findall(r"\d+", text), strict=True))
    elif found := _DAY_MONTH_NAME.fullmatch(text.lower()) or _MONTH_NAME_DAY.fullmatch(text.lower()):
        parts = found.groupdict() | {"m": str(_MONTHS.get(found["m"], 0))}
    else:
        return np.nan
    year = int(parts["y"])
    if len(parts["y"]) <= 2:
        year += 2000 if year < 69 else 1900  # as strptime does
    try:
        return (datetime(year, int(parts["m"]), int(parts["d"])) - EPOCH).days
    except ValueError:
        return np.nan
