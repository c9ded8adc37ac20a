"""Which century a two-digit year is in."""

import re
from collections.abc import Collection
from datetime import date

_FUTURE_NAME = re.compile(
    r"(?i)expir|(?<![a-z])(due|exp|until)(?![a-z])|matur|renew|deadline|到期|截止|有效期|失效|期限"
)
_BIRTH_NAME = re.compile(r"(?i)birth|born|(?<![a-z])dob|出生|生日")
# Years that run on past this one take steps of at most _STEP, and end within _REACH years. A column that is named for
# the future reaches _NAMED_REACH years.
_STEP, _REACH, _NAMED_REACH = 3, 20, 50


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
