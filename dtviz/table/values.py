"""What a cell can hold, and how a number reads in its column's own terms."""

from datetime import datetime, timedelta
from typing import Literal

# A file gives text. A frame or a list keeps its own ints, floats and bools, so predictions compare equal to it.
Label = str | int | float | bool
Kind = Literal["category", "number", "percent", "date", "datetime"]

EPOCH = datetime(1970, 1, 1)


def number_text(number: float, kind: Kind = "number", decimals: int | None = None) -> str:
    """A cell or a threshold as text. A date rounds down, which keeps `≤` and `>` true of whole days and seconds."""
    if kind in ("date", "datetime"):
        moment = EPOCH + timedelta(milliseconds=round(number * 86_400_000))
        return moment.date().isoformat() if kind == "date" else moment.isoformat(" ", "seconds")
    number = float(number if decimals is None else round(number, decimals)) + 0.0  # adding 0.0 turns -0.0 into 0.0
    return repr(number).removesuffix(".0") + ("%" if kind == "percent" else "")
