"""The order in which a list of categories is read."""

import re
from collections.abc import Sequence

from dtviz.table.values import Label

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_CALENDARS = [
    {name[:length]: place for place, name in enumerate(names.split()) for length in (3, len(name))}
    for names in (_MONTHS, _WEEKDAYS)
]
# As in A3, term_36 and 10月. A sign or a second number makes a range, whose order is not that of its text.
_NUMBERED = re.compile(r"([^\W\d]*) ?(\d{1,18})([^\W\d]*)")


def in_reading_order(values: Sequence[Label]) -> Sequence[Label]:
    """Months, weekdays and numbered codes are sorted. Others keep their order, which may mean something."""
    texts = {value: str(value).casefold() for value in values}
    for places in _CALENDARS:
        if all(text in places for text in texts.values()):
            return sorted(values, key=lambda value: places[texts[value]])
    codes = {value: (code[1], code[3], int(code[2])) for value in values if (code := _NUMBERED.fullmatch(texts[value]))}
    return sorted(values, key=codes.__getitem__) if len(codes) == len(values) else values
