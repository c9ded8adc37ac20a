"""Numbers and users' text, as they are printed."""

import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from math import floor, log10
from typing import TypeVar
from unicodedata import bidirectional

from dtviz.table.values import TIME_KINDS, Kind, number_text

Item = TypeVar("Item")
LEFT_TO_RIGHT_MARK = "\u200e"
_SHORT_DECIMALS = 3
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Text that XML, fonts and terminals can all take: a control character is spelt out, as in `\\x07`."""
    text = str(text)
    if not _UNPRINTABLE.search(text):
        return text
    text = re.sub("\r\n?|[\u2028\u2029]", "\n", text).replace("\t", " ")
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def isolated(name: str) -> str:
    """An Arabic or Hebrew name between two invisible left-to-right marks, so that it cannot reorder its sentence.

    Unicode's newer isolate characters would do the same, but older fonts and office programs draw them as boxes.
    """
    if name.isascii() or not any(bidirectional(character) in ("R", "AL") for character in name):
        return name
    return f"{LEFT_TO_RIGHT_MARK}{name}{LEFT_TO_RIGHT_MARK}"


def as_question(text: str, mark: str = "?") -> str:
    """The text with one question mark at its end."""
    return text if text.endswith(("?", "？")) else text + mark


def cut_short(items: Sequence[Item], most: int | None, stand_in: Callable[[Sequence[Item]], Item]) -> list[Item]:
    """At most that many items. Where there are more, the last stands in for all the rest."""
    return [*items[: most - 1], stand_in(items[most - 1 :])] if most and len(items) > most else list(items)


def fixed(number: float, decimals: int) -> str:
    """Rounded as by hand, so 0.0625 is 0.063, and never a negative zero."""
    text = f"{number:.{decimals + 6}f}"
    if text.endswith("500000") and abs(number) < 1e12:
        number = float(Decimal(text).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))
    return f"{number:z.{decimals}f}"


def weight_text(weight: float) -> str:
    """A count of rows, which missing values can make fractional."""
    if isinstance(weight, int) or weight >= 1000:
        return f"{weight:,.0f}"
    if 0 < weight < 0.005:
        return "<0.01"
    return fixed(weight, 2 if weight < 10 else 1).rstrip("0").rstrip(".")


def percent_text(share: float, decimals: int = 0) -> str:
    """Never 0% for a few or 100% for nearly all."""
    least = 10.0**-decimals
    if 1e-9 < share * 100 < least / 2:
        return f"<{least:g}%"
    if 100 - least / 2 <= share * 100 < 100 - 1e-9:
        return f">{100 - least:g}%"
    return fixed(share * 100, decimals).removesuffix(".0") + "%"


def decimals_for(spread: float) -> int:
    """The decimals that show three significant digits of a spread, and so enough of the means beside it."""
    return max(precision_for(spread), 0)


def precision_for(spread: float) -> int:
    """The same, but negative where whole numbers are more than enough: -3 is to the nearest thousand."""
    return 2 - floor(log10(spread)) if spread > 0 else 3


def precision_of(number: float) -> int:
    """The place of a number's last digit that is not zero: 2 for 0.25, and -3 for 12,000."""
    return -int(Decimal(repr(float(number))).normalize().as_tuple().exponent)


def shortened(number: float, decimals: int, multiples: Sequence[tuple[float, str]]) -> str | None:
    """A large number as `1.25M`, to the precision of these decimals (-3 is thousands). None if that is not short."""
    for size, sign in multiples:
        if size <= abs(number) < size * 10_000 and (places := max(decimals + round(log10(size)), 0)) <= _SHORT_DECIMALS:
            return mean_text(number / size, places) + sign
    return None


def mean_text(number: float, decimals: int, kind: Kind = "number") -> str:
    """A mean or a spread of the target, in its own unit."""
    if kind in TIME_KINDS:
        return number_text(round(number * 86_400) / 86_400, kind)
    # Past 15 digits, a float's are noise.
    form = "z.6g" if abs(number) >= 1e15 or decimals > 12 else f"z,.{decimals}f"
    return format(float(fixed(number, decimals)), form) + ("%" if kind == "percent" else "")
