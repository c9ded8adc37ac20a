"""Where a threshold lies between two neighbouring numbers, and how many digits it shows."""

from dataclasses import dataclass
from math import floor, log10

from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.policy import Policy

SIGNIFICANT_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Threshold:
    value: float
    decimals: int
    code: int  # rows with a code up to this one go left


def place_threshold(encoded: EncodedTable, feature: int, lower_code: int, upper_code: int, policy: Policy) -> Threshold:
    """The midpoint; C4.5 moves it down to a number that occurs somewhere in the column."""
    numbers = encoded.distinct_numbers(feature)
    lower, upper = float(numbers[lower_code - 1]), float(numbers[upper_code - 1])
    value, code = midpoint(lower, upper), lower_code
    if policy.c45:
        code = min(int(numbers.searchsorted(value + policy.tolerance, side="right")), upper_code - 1)
        value = float(numbers[code - 1])
    return Threshold(value, decimals_between(value, lower, upper), code)


def midpoint(lower: float, upper: float) -> float:
    """The midpoint as a person works it out: 0.15 from 0.1 and 0.2, where floats give 0.15000000000000002."""
    middle = lower / 2 + upper / 2
    return next((value for value in (float(f"{middle:.15g}"), middle) if lower <= value < upper), lower)


def decimals_between(threshold: float, lower: float, upper: float) -> int:
    """The decimals of four significant digits, or as many more as keep `lower ≤ shown < upper`."""
    decimals = max(0, SIGNIFICANT_DIGITS - 1 - floor(log10(abs(threshold)))) if threshold else 0
    while not lower <= (shown := round(threshold, decimals)) < upper:
        decimals += 1
    while decimals and round(shown, decimals - 1) == shown:
        decimals -= 1
    return decimals
