"""Text to dates, with or without a time, held as days since 1970-01-01."""

import re
from datetime import datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.conventions import DATE_ORDERS, Conventions
from dtviz.table.inference.distinct import factorise
from dtviz.table.inference.numbers import Parsed
from dtviz.table.inference.times import (
    AFTER_HOUR,
    CHINESE_HALF,
    clock_milliseconds,
    on_clock_of,
    part_numbers,
    zone_name,
)
from dtviz.table.inference.years import full_year, last_year
from dtviz.table.values import DAY_MILLISECONDS, EPOCH, Kind

# Spelt out here, because strptime's names follow the locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_ZONE = r"(?P<zone>Z|UTC|GMT|(?P<sign>[-+])(?P<zone_hour>[01][0-9]):?(?P<zone_minute>[0-5][0-9])?)"
_MOMENT = rf"^(?P<day>.{{6,30}}?)(?:[T ,]+{CHINESE_HALF}(?P<hour>[01]?[0-9]|2[0-3]){AFTER_HOUR} ?{_ZONE}?)?$"
_COULD_BE_DATE = r"[0-9] ?[-/.年] ?[0-9]{1,2} ?[-/.月] ?[0-9]|[A-Za-z]{3}[-/., ]+[0-9]{1,2}"
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?")
# With a short year, only slashes or full padding tell a date from a version number such as 1.2.10.
_YEAR_LAST = re.compile(r"\d\d?([-/.]) ?\d\d?\1 ?\d{4}|\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\2\d\d")
# The weekday, and the th of 4th.
_ORNAMENTS = re.compile(
    r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+| ?(星期|周)[一二三四五六日天]$|(?<=\d)(st|nd|rd|th)\b"
)
_DAY_MONTH_NAME = re.compile(r"(?P<d>\d\d?)[-/. ]+(?P<m>[a-z]+)[-/., ]+(?P<y>\d{4}|\d\d)")
_MONTH_NAME_DAY = re.compile(r"(?P<m>[a-z]+)[-/. ]+(?P<d>\d\d?)[-/, ]+(?P<y>\d{4}|\d\d)")


class _WrittenDate(NamedTuple):
    year: int
    month: int
    day: int
    short_year: bool


def parse_dates(texts: pl.Series, name: str, remembered: Conventions) -> dict[str, Parsed]:
    """The texts of column `name` as read in each order of day, month and year. Nothing if they are not like dates."""
    if not texts.drop_nulls().head(1000).str.contains(_COULD_BE_DATE).any():
        return {}
    parts = texts.str.extract_groups(_MOMENT).struct.unnest()
    day_texts, index = factorise(parts["day"].fill_null(""))
    clock, zoned = clock_milliseconds(parts), parts["zone"].is_not_null().to_numpy()
    offsets = _offset_minutes(parts)[zoned]
    distinct, counts = np.unique(offsets, return_counts=True)
    zone = remembered.zones.get(name) or (zone_name(int(distinct[counts.argmax()])) if zoned.any() else None)
    readings = {}
    for order in DATE_ORDERS:
        days, short_years = _days([_written_date(text, order) for text in day_texts], name, remembered)
        milliseconds = days[index] * DAY_MILLISECONDS + clock
        if zone and zoned.any():
            milliseconds[zoned] = on_clock_of(zone, milliseconds[zoned] - offsets * 60_000)
        mixed_zones = len(distinct) > 1 and name not in remembered.zones
        readings[order] = Parsed(milliseconds / DAY_MILLISECONDS, _kind(milliseconds), zone, mixed_zones, short_years)
    return readings


def native_moments(cells: pl.Series, zone: str | None) -> Parsed:
    """A frame's own dates, times or durations. Those with a time zone go on its clock, or on that of `zone`."""
    if cells.dtype == pl.Time:
        return Parsed(_floats(cells.cast(pl.Int64) // 1_000_000) / DAY_MILLISECONDS, "time")
    if cells.dtype == pl.Duration:
        return Parsed(_floats(cells.dt.total_milliseconds()) / DAY_MILLISECONDS, "duration")
    milliseconds = _floats(cells.dt.epoch("ms"))
    if own_zone := getattr(cells.dtype, "time_zone", None):
        zone = zone or own_zone
        milliseconds = on_clock_of(zone, milliseconds)
    return Parsed(milliseconds / DAY_MILLISECONDS, _kind(milliseconds), zone)


def _floats(integers: pl.Series) -> NDArray[np.float64]:
    return integers.cast(pl.Float64).to_numpy()


def _kind(milliseconds: NDArray[np.float64]) -> Kind:
    return "datetime" if (milliseconds % DAY_MILLISECONDS > 0).any() else "date"


def _offset_minutes(parts: pl.DataFrame) -> NDArray[np.float64]:
    minutes = part_numbers(parts, "zone_hour") * 60 + part_numbers(parts, "zone_minute")
    return np.where((parts["sign"] == "-").fill_null(False).to_numpy(), -minutes, minutes)


def _written_date(text: str, order: str) -> _WrittenDate | None:
    text = _ORNAMENTS.sub("", text)
    if found := _YEAR_FIRST.fullmatch(text):
        parts = dict(zip("ymd", found.groups(), strict=True))
    elif _YEAR_LAST.fullmatch(text):
        parts = dict(zip(order, re.findall(r"\d+", text), strict=True))
    elif found := _DAY_MONTH_NAME.fullmatch(text.lower()) or _MONTH_NAME_DAY.fullmatch(text.lower()):
        parts = found.groupdict() | {"m": str(_MONTHS.get(found["m"], 0))}
    else:
        return None
    if len(parts["y"]) == 1:
        return None
    return _WrittenDate(int(parts["y"]), int(parts["m"]), int(parts["d"]), len(parts["y"]) == 2)


def _days(
    dates: list[_WrittenDate | None], name: str, remembered: Conventions
) -> tuple[NDArray[np.float64], tuple[int, int] | None]:
    """Each date in days, and the first and last of the years that had two digits."""
    short = {date.year for date in dates if date and date.short_year}
    full = {date.year for date in dates if date and not date.short_year}
    last = max(last_year(name, short, full), remembered.last_years.get(name, 0))
    years = [full_year(year, last) for year in short]
    days = np.array([_day(date, last) if date else np.nan for date in dates], float)
    return days, (min(years), max(years)) if years else None


def _day(date: _WrittenDate, last: int) -> float:
    year = full_year(date.year, last) if date.short_year else date.year
    try:
        return (datetime(year, date.month, date.day) - EPOCH).days
    except ValueError:
        return np.nan
