"""The month and the weekday of a date, as features of their own."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from dtviz.table.conventions import DatePart
from dtviz.table.model import MISSING, Categorical, Numeric

_LABELS: dict[str, Any] = {
    "en": {
        "month": ("{} (month)", "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"),
        "weekday": ("{} (weekday)", "Mon Tue Wed Thu Fri Sat Sun"),
    },
    "zh": {
        "month": ("{}（月份）", "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月"),
        "weekday": ("{}（星期）", "周一 周二 周三 周四 周五 周六 周日"),
    },
}
# Until a part has come round again it is only the date in disguise, and would pass a trend off as a season.
_FEWEST_DAYS = {"month": 548, "weekday": 28}
_THURSDAY = 3  # 1970-01-01


def offered_parts(dates: Numeric, taken: Collection[str]) -> dict[str, DatePart]:
    """The parts that these dates can tell something about, by the name of the feature that each would be."""
    if dates.missing.all():
        return {}
    span = np.nanmax(dates.numbers) - np.nanmin(dates.numbers)
    offered = {}
    for part, (pattern, labels) in _LABELS["zh" if re.search("[\u4e00-\u9fff]", dates.name) else "en"].items():
        name, described = pattern.format(dates.name), DatePart(column=dates.name, part=part, labels=labels.split())
        if span >= _FEWEST_DAYS[part] and name not in taken and len(part_of(dates, name, described).values) > 1:
            offered[name] = described
    return offered


def part_called(name: object) -> DatePart | None:
    """The part that a feature's name stands for, in a dict or an outline, which have only the name."""
    for parts in _LABELS.values():
        for part, (pattern, labels) in parts.items():
            if isinstance(name, str) and (column := name.removesuffix(pattern.format(""))) != name:
                return DatePart(column=column, part=part, labels=labels.split())
    return None


def part_of(dates: Numeric, name: str, described: DatePart) -> Categorical:
    """The feature, with the labels that occur as its values, in the calendar's order."""
    known = ~dates.missing
    days = np.floor(dates.numbers[known]).astype(np.int64)
    if described["part"] == "month":
        places = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    else:
        places = (days + _THURSDAY) % 7
    occurs = np.bincount(places, minlength=1) > 0
    codes = np.full(len(known), MISSING, np.int8)
    codes[known] = (np.cumsum(occurs) - 1)[places]
    labels = tuple(described["labels"][place] for place in np.flatnonzero(occurs).tolist())
    return Categorical(name, labels, codes, order=tuple(range(len(labels))))
