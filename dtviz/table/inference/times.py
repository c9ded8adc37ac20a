"""Text to times of day and durations, and moments to the clock of a time zone."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import TreeError, quoted
from dtviz.table.inference.numbers import Parsed
from dtviz.table.values import DAY_MILLISECONDS

# What follows the hour, in a time or a date.
AFTER_HOUR = r"[:：](?P<minute>[0-5][0-9])(?:[:：](?P<second>[0-5][0-9](?:\.[0-9]+)?))?\s?(?P<half>[AaPp]\.?[Mm]\.?)?"
CHINESE_HALF = r"(?:(?P<chinese_half>[上下]午) ?)?"
_TIME = rf"^(?P<minus>-)?(?:(?P<days>[0-9]{{1,5}}) days?,? )?{CHINESE_HALF}(?P<hour>[0-9]{{1,6}}){AFTER_HOUR}$"
_OFFSET = re.compile(r"([-+])(\d\d):(\d\d)")


def parse_times(texts: pl.Series) -> dict[str, Parsed]:
    """Times such as 7:30 PM, or durations if any is negative or over a day. Nothing if the texts look like neither."""
    if not texts.drop_nulls().head(1000).str.contains(_TIME).any():
        return {}
    parts = texts.str.extract_groups(_TIME).struct.unnest()
    milliseconds = clock_milliseconds(parts) + part_numbers(parts, "days") * DAY_MILLISECONDS
    milliseconds *= np.where(parts["minus"].is_null().to_numpy(), 1, -1)
    milliseconds[parts["hour"].is_null().to_numpy()] = np.nan
    beyond_a_day = ((milliseconds < 0) | (milliseconds > DAY_MILLISECONDS)).any() or parts["days"].count()
    return {"clock": Parsed(milliseconds / DAY_MILLISECONDS, "duration" if beyond_a_day else "time")}


def minutes_example(cells: pl.Series) -> str | None:
    """A duration such as 45:10, if all those with two parts could be minutes and seconds, as in a race's results."""
    if cells.dtype != pl.String:
        return None
    texts = cells.str.extract(r"^\s*([0-9]+:[0-9]{2})\s*$").drop_nulls()
    return texts[0] if len(texts) and texts.str.contains("^[0-5]?[0-9]:").all() else None


def part_numbers(parts: pl.DataFrame, name: str) -> NDArray[np.float64]:
    """One group of a pattern as numbers, with 0 where it is absent."""
    return parts[name].cast(pl.Float64).fill_null(0).to_numpy()


def clock_milliseconds(parts: pl.DataFrame) -> NDArray[np.float64]:
    """Whole milliseconds since midnight. Divided once by a day's, they compare exactly with a threshold."""
    half = parts["half"].fill_null(parts["chinese_half"])
    afternoon = half.str.contains("^[Pp下]").fill_null(False).to_numpy()
    hour = part_numbers(parts, "hour")
    hour = np.where(half.is_null().to_numpy(), hour, hour % 12 + afternoon * 12)
    microseconds = np.round(part_numbers(parts, "second") * 1e6)
    return (hour * 60 + part_numbers(parts, "minute")) * 60_000 + microseconds // 1000


def zone_name(offset_minutes: int) -> str:
    hours, minutes = divmod(abs(offset_minutes), 60)
    return f"{'-' if offset_minutes < 0 else '+'}{hours:02}:{minutes:02}" if offset_minutes else "UTC"


def on_clock_of(zone: str, utc_milliseconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """`zone` is an offset such as +08:00, or a name such as Europe/Paris."""
    if offset := _OFFSET.fullmatch(zone):
        return utc_milliseconds + int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3])) * 60_000
    moments = pl.Series(utc_milliseconds, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("ms", "UTC"))
    try:
        local = moments.dt.convert_time_zone(zone).dt.replace_time_zone(None)
    except pl.exceptions.PolarsError:
        raise TreeError(f"The tree's reading names an unknown time zone, {quoted(zone)}. Remove it.") from None
    return local.dt.epoch("ms").cast(pl.Float64).to_numpy()
