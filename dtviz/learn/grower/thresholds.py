"""Where a threshold lies between two neighbouring numbers. The number that is held is the number that is shown."""

from calendar import isleap, monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta
from math import floor, log10

from dtviz.table.values import DAY_MILLISECONDS, EPOCH, TIME_KINDS, Kind

# A midpoint of up to this many significant digits stays as it is, as in the textbooks. A longer one is rounded.
_EXACT_DIGITS = 7
_ROUNDED_DIGITS = 4
_ROUND_SECONDS = (86_400, 3_600, 1_800, 900, 300, 60, 30, 10, 5, 1)


def threshold_between(lower: float, upper: float, kind: Kind = "number") -> float:
    """The midpoint, or a shorter number near it. Always `lower ≤ threshold < upper`."""
    middle = midpoint(lower, upper)
    if kind in TIME_KINDS:
        milliseconds = round(middle * DAY_MILLISECONDS)
        units = (DAY_MILLISECONDS,) if kind == "date" else (1000, 1)
        shorter = (milliseconds // unit * unit / DAY_MILLISECONDS for unit in units)
    elif _rounded(middle, _EXACT_DIGITS) == middle or middle % 0.5 == 0:
        return middle
    else:
        whole_digits = len(str(floor(abs(middle))))
        shorter = (_rounded(middle, digits) for digits in range(max(_ROUNDED_DIGITS, whole_digits), 17))
    return next((each for each in shorter if lower <= each < upper), middle)


def round_threshold(lower: float, upper: float, kind: Kind = "number") -> float:
    """The roundest threshold with `lower ≤ threshold < upper`, and of several the nearest to the midpoint."""
    middle = lower / 2 + upper / 2
    for step in _round_times(middle, kind) if kind in TIME_KINDS else _round_numbers(middle, lower, upper):
        if fitting := [each for each in step if lower <= each < upper]:
            return min(fitting, key=lambda each: abs(each - middle))
    return threshold_between(lower, upper, kind)


def _round_numbers(middle: float, lower: float, upper: float) -> Iterator[list[float]]:
    """The multiples on either side of the middle: of a power of ten, of half of it, and so on down."""
    # No larger step has more than one multiple in the range, and this one finds that too.
    power = floor(log10(upper / 2 - lower / 2 or 5e-324)) + 2
    for exponent in range(power, power - 4, -1):
        for step in (10, 5):
            if size := float(f"{step}e{exponent - 1}"):
                below = floor(middle / size)
                yield [float(f"{each * step}e{exponent - 1}") for each in (below, below + 1)]


def _round_times(middle: float, kind: Kind) -> Iterator[list[float]]:
    """The last days of a year and of a month, since a date's threshold is its last day. Then whole days and hours."""
    if kind == "date":
        day = EPOCH + timedelta(floor(middle))
        year, month = datetime(day.year, 1, 1), datetime(day.year, day.month, 1)
        for start, length in ((year, 365 + isleap(day.year)), (month, monthrange(day.year, day.month)[1])):
            yield [(start - EPOCH).days - 1.0 + days for days in (0, length)]
    for seconds in _ROUND_SECONDS:
        below = floor(middle * 86_400 / seconds)
        yield [each * seconds * 1000 / DAY_MILLISECONDS for each in (below, below + 1)]


def midpoint(lower: float, upper: float) -> float:
    """The midpoint as a person works it out: 0.15 from 0.1 and 0.2, where floats give 0.15000000000000002."""
    middle = lower / 2 + upper / 2
    return next((value for value in (_rounded(middle, 15), middle) if lower <= value < upper), lower)


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
