"""Text to dates, times of day and durations, all held in days."""

import re
from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TreeError, quoted
from dtviz.table.conventions import DATE_ORDERS, Conventions
from dtviz.table.inference.distinct import factorise
from dtviz.table.inference.numbers import Parsed
from dtviz.table.values import DAY_MILLISECONDS, EPOCH, Kind

# What follows the hour, in a time or a date.
_AFTER_HOUR = (
    r"[:：时](?P<minute>[0-5][0-9])(?:[:：分](?P<second>[0-5][0-9](?:\.[0-9]+)?))?[分秒]?\s?(?P<half>[AaPp]\.?[Mm]\.?)?"
)
_CHINESE_HALF = r"(?:(?P<chinese_half>[上下]午) ?)?"
_TIME = rf"^(?P<minus>-)?(?:(?P<days>[0-9]{{1,5}}) days?,? )?{_CHINESE_HALF}(?P<hour>[0-9]{{1,6}}){_AFTER_HOUR}$"
_DURATION_NAME = re.compile(r"(?i)length|duration|elapsed|spent|taken|wait|delay|时长|時長|[用耗]时|[用耗]時")
_OFFSET = re.compile(r"([-+])(\d\d):(\d\d)")

# Spelt out here, because strptime's names follow the locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_ZONE = r"(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?(?P<sign>[-+])(?P<zone_hour>[01]?[0-9]):?(?P<zone_minute>[0-5][0-9])?)"
_MOMENT = rf"^(?P<day>.{{6,30}}?)(?:[T ,]+{_CHINESE_HALF}(?P<hour>[01]?[0-9]|2[0-3]){_AFTER_HOUR} ?{_ZONE}?)?$"
_COULD_BE_DATE = (
    r"[0-9] ?[-/.年] ?[0-9]{1,2} ?[-/.月] ?[0-9]|[A-Za-z]{3}[-/., ]+[0-9]{1,2}|^[0-9]{1,2}[A-Za-z]{3}[0-9]{4}"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?")
# With a short year, only slashes or full padding tell a date from a version number such as 1.2.10.
_YEAR_LAST = re.compile(r"\d\d?([-/.]) ?\d\d?\1 ?\d{4}|\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\2\d\d")
# The weekday, and the th of 4th.
_ORNAMENTS = re.compile(
    r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+| ?(星期|周)[一二三四五六日天]$|(?<=\d)(st|nd|rd|th)\b"
)
_DAY_MONTH_NAME = re.compile(r"(?P<d>\d\d?)[-/. ]*(?P<m>[a-z]+)[-/., ]*(?P<y>\d{4}|\d\d)")
_MONTH_NAME_DAY = re.compile(r"(?P<m>[a-z]+)[-/. ]+(?P<d>\d\d?)[-/, ]+(?P<y>\d{4}|\d\d)")

_FUTURE_NAME = re.compile(
    r"(?i)expir|(?<![a-z])(due|exp|until)(?![a-z])|matur|renew|deadline|到期|截止|有效期|失效|期限"
)
_BIRTH_NAME = re.compile(r"(?i)birth|born|(?<![a-z])dob|出生|生日")
# Years that run on past this one take steps of at most _STEP, and end within _REACH years. A column that is named for
# the future reaches _NAMED_REACH years.
_STEP, _REACH, _NAMED_REACH = 3, 20, 50


def parse_times(texts: pl.Series, name: str) -> dict[str, Parsed]:
    """Times such as 7:30 PM, or durations if the name says so or any is beyond a day. Nothing if they are neither."""
    if not texts.drop_nulls().head(1000).str.contains(_TIME).any():
        return {}
    parts = texts.str.extract_groups(_TIME).struct.unnest()
    milliseconds = _clock_milliseconds(parts) + _part_numbers(parts, "days") * DAY_MILLISECONDS
    milliseconds *= np.where(parts["minus"].is_null().to_numpy(), 1, -1)
    milliseconds[parts["hour"].is_null().to_numpy()] = np.nan
    beyond_a_day = ((milliseconds < 0) | (milliseconds > DAY_MILLISECONDS)).any() or parts["days"].count()
    lasts = beyond_a_day or (
        _DURATION_NAME.search(name) and not (parts["half"].count() or parts["chinese_half"].count())
    )
    return {"clock": Parsed(milliseconds / DAY_MILLISECONDS, "duration" if lasts else "time")}


def minutes_example(cells: pl.Series) -> str | None:
    """A duration such as 45:10, if all those with two parts could be minutes and seconds, as in a race's results."""
    if cells.dtype != pl.String:
        return None
    texts = cells.str.extract(r"^\s*([0-9]+:[0-9]{2})\s*$").drop_nulls()
    return texts[0] if len(texts) and texts.str.contains("^[0-5]?[0-9]:").all() else None


def _part_numbers(parts: pl.DataFrame, name: str) -> NDArray[np.float64]:
    """One group of a pattern as numbers, with 0 where it is absent."""
    return parts[name].cast(pl.Float64).fill_null(0).to_numpy()


def _clock_milliseconds(parts: pl.DataFrame) -> NDArray[np.float64]:
    """Whole milliseconds since midnight. Divided once by a day's, they compare exactly with a threshold."""
    half = parts["half"].fill_null(parts["chinese_half"])
    afternoon = half.str.contains("^[Pp下]").fill_null(False).to_numpy()
    hour = _part_numbers(parts, "hour")
    hour = np.where(half.is_null().to_numpy(), hour, hour % 12 + afternoon * 12)
    microseconds = np.round(_part_numbers(parts, "second") * 1e6)
    return (hour * 60 + _part_numbers(parts, "minute")) * 60_000 + microseconds // 1000


def zone_name(offset_minutes: int) -> str:
    hours, minutes = divmod(abs(offset_minutes), 60)
    return f"{'-' if offset_minutes < 0 else '+'}{hours:02}:{minutes:02}" if offset_minutes else "UTC"


def on_clock_of(zone: str, utc_milliseconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The moments on a zone's clock. It is an offset such as +08:00, or a name such as Europe/Paris."""
    if offset := _OFFSET.fullmatch(zone):
        return utc_milliseconds + int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3])) * 60_000
    moments = pl.Series(utc_milliseconds, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("ms", "UTC"))
    try:
        local = moments.dt.convert_time_zone(zone).dt.replace_time_zone(None)
    except pl.exceptions.PolarsError:
        raise TreeError(f"The tree's reading names an unknown time zone, {quoted(zone)}. Remove it.") from None
    return local.dt.epoch("ms").cast(pl.Float64).to_numpy()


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
    clock, zoned = _clock_milliseconds(parts), parts["zone"].is_not_null().to_numpy()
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
    minutes = _part_numbers(parts, "zone_hour") * 60 + _part_numbers(parts, "zone_minute")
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
    short = {each.year for each in dates if each and each.short_year}
    full = {each.year for each in dates if each and not each.short_year}
    last = max(last_year(name, short, full), remembered.last_years.get(name, 0))
    years = [full_year(year, last) for year in short]
    days = np.array([_day(each, last) if each else np.nan for each in dates], float)
    return days, (min(years), max(years)) if years else None


def _day(written: _WrittenDate, last: int) -> float:
    year = full_year(written.year, last) if written.short_year else written.year
    try:
        return (datetime(year, written.month, written.day) - EPOCH).days
    except ValueError:
        return np.nan


def this_year() -> int:
    return date.today().year


def last_year(name: str, short_years: Collection[int], full_years: Collection[int]) -> int:
    """The latest year that two digits stand for in a column. It is this year, unless the column says otherwise."""
    now = this_year()
    if _BIRTH_NAME.search(name):
        return now
    if _FUTURE_NAME.search(name):
        return now + _NAMED_REACH
    years = sorted({*(full_year(each, now + _NAMED_REACH) for each in short_years), *full_years})
    last = max([year for year in years if year <= now or year in full_years], default=now)
    for year in years:
        if last < year <= last + _STEP:
            last = year
    return last if now < last <= now + _REACH else now


def full_year(short_year: int, last: int) -> int:
    """The year that ends in these two digits, among the hundred up to `last`."""
    return last - (last - short_year) % 100
