"""Where a threshold lies between two neighbouring numbers. The number that is held is the number that is shown."""

from math import floor

from dtviz.table.values import DAY_MILLISECONDS, TIME_KINDS, Kind

# A midpoint of up to this many significant digits stays as it is, as in the textbooks. A longer one is rounded.
_EXACT_DIGITS = 7
_ROUNDED_DIGITS = 4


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


def midpoint(lower: float, upper: float) -> float:
    """The midpoint as a person works it out: 0.15 from 0.1 and 0.2, where floats give 0.15000000000000002."""
    middle = lower / 2 + upper / 2
    return next((value for value in (_rounded(middle, 15), middle) if lower <= value < upper), lower)


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
