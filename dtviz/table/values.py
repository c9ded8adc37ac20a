"""What a cell can hold, and how a number reads in its column's own terms."""

import unicodedata
from datetime import datetime, timedelta
from typing import Literal

# A file gives text. A frame or a list keeps its own ints, floats and bools, so predictions compare equal to it.
Label = str | int | float | bool
Kind = Literal["category", "number", "percent", "date", "datetime", "time", "duration"]

# These are held in days: dates since EPOCH, and times of day since midnight.
TIME_KINDS = ("date", "datetime", "time", "duration")
EPOCH = datetime(1970, 1, 1)
DAY_MILLISECONDS = 86_400_000


def number_text(number: float, kind: Kind = "number") -> str:
    """A cell or a threshold as text. A date rounds down, which keeps `≤` and `>` true of whole days."""
    if kind not in TIME_KINDS:
        text = repr(float(number) + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
        return text + ("%" if kind == "percent" else "")
    milliseconds = round(number * DAY_MILLISECONDS)
    if kind in ("time", "duration"):
        return _clock_text(milliseconds, hour_digits=2 if kind == "time" else 1)
    moment = EPOCH + timedelta(milliseconds=milliseconds)
    if kind == "date":
        return moment.date().isoformat()
    return moment.isoformat(" ", "milliseconds" if moment.microsecond else "seconds")


def with_unit(number: str, unit: str | None) -> str:
    """A written number with its unit or currency: -£43, 12 months, 20°C, 25岁."""
    if not unit:
        return number
    if unicodedata.category(unit[-1]) == "Sc":
        digits = number.lstrip("-−+")
        return number.removesuffix(digits) + unit + digits
    is_set_close = unit[0] in "%°℃℉" or unicodedata.east_asian_width(unit[0]) == "W"
    return number + ("" if is_set_close else " ") + unit


def duration_text(duration: timedelta) -> str:
    """In hours, as a spreadsheet shows it: 30:00 for a day and a quarter."""
    return _clock_text(round(duration / timedelta(milliseconds=1)), hour_digits=1)


def _clock_text(milliseconds: int, hour_digits: int) -> str:
    minutes, rest = divmod(abs(milliseconds), 60_000)
    seconds = f":{rest / 1000:06.3f}".removesuffix(".000") if rest else ""
    return f"{'-' if milliseconds < 0 else ''}{minutes // 60:0{hour_digits}}:{minutes % 60:02}{seconds}"
