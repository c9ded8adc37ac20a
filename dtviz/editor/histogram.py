"""A numeric column among a node's rows: its bars, its axis, and the gain at each cut."""

from collections.abc import Iterator
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from dtviz.graphics.charts import round_steps
from dtviz.learn.criteria import Array
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, RowSet
from dtviz.table.model import Numeric
from dtviz.table.values import TIME_KINDS, Kind, number_text

_MOST_BARS, _MOST_STOPS, _MOST_POINTS = 40, 250, 250
# A few far values would squeeze all the rest into one bar. Up to this share at each end joins the end bars.
_TAIL = 0.005
# An axis of dates that is longer than this is marked by the calendar.
_MONTHS_FROM_DAYS = 62
# Round lengths of time, in seconds.
_ROUND_TIMES = (1, 5, 15, 60, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)


class Bar(NamedTuple):
    low: float
    high: float
    rows: RowSet


class Histogram:
    """Bars of a round width. Each holds the values above its `low` and up to its `high`, as a branch would.

    `step` is the round distance by which a cut is dragged.
    """

    def __init__(self, node: RowSet, column: Numeric) -> None:
        numbers = column.numbers[node.rows]
        known = ~np.isnan(numbers)
        self._rows, self._numbers, self._kind = node.part(known), numbers[known], column.kind
        least, most = (self._numbers.min().item(), self._numbers.max().item()) if len(self._numbers) else (0, 0)
        low, high = np.quantile(self._numbers, [_TAIL, 1 - _TAIL]).tolist() if most > least else (least, least + 1)
        if not 0 < high - low < (most - least) / 1.5 and most > least:
            low, high = least, most
        finest = 1 if (self._numbers == np.rint(self._numbers)).all() else 0
        self.step = max(_round_length(high - low, _MOST_STOPS, self._kind), finest)
        width = max(_round_length(high - low, _MOST_BARS, self._kind), finest)
        first = ceil(low / width) - 1 if width == finest else floor(low / width)
        self._edges = np.array([float(f"{each * width:.15g}") for each in range(first, ceil(high / width) + 1)])
        # A bar of one whole number stands over that number.
        self._shift = 0.5 if width == finest else 0
        self.low, self.high = self._edges[0].item() + self._shift, self._edges[-1].item() + self._shift

    def bars(self) -> Iterator[Bar]:
        places = np.searchsorted(self._edges[1:-1], self._numbers).astype(np.int8)
        for place, rows in enumerate(places_by_key(places, len(self._edges) - 1)):
            if len(rows):
                low, high = (self._edges[place : place + 2] + self._shift).tolist()
                yield Bar(low, high, self._rows.part(rows))

    def ticks(self) -> list[tuple[float, str]]:
        is_dated = self._kind in ("date", "datetime")
        if is_dated and self.high - self.low > _MONTHS_FROM_DAYS:
            return _first_days_of_months(self.low, self.high)
        most = 3 if is_dated else 7
        length = max(_round_length(self.high - self.low, most, self._kind), self.step)
        numbers = (
            float(f"{each * length:.15g}") for each in range(ceil(self.low / length), floor(self.high / length) + 1)
        )
        kind = "date" if self._kind == "datetime" and length >= 1 else self._kind
        return [(number, f"{number:,.12g}" if kind == "number" else number_text(number, kind)) for number in numbers]

    def gains(self, candidate: Candidate, best: float | None) -> list[tuple[float, float]]:
        """Evenly spread cuts and the `best`, each with what it takes off the algorithm's impurity."""
        spread = np.linspace(self.low, self.high, _MOST_POINTS)
        if (curve := candidate.curve_at(spread if best is None else np.append(spread, best))) is None:
            return []
        node = candidate.node
        gains = node.impurity(node.criterion) - curve.scores if node.criterion in LOWEST_WINS else curve.scores
        return list(zip(curve.cuts.tolist(), gains.tolist(), strict=True))


def places_by_key(keys: Array, count: int) -> list[Array]:
    """For each key from 0 to `count`, the places where it stands."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.searchsorted(keys[order], np.arange(count)))[1:]


def _first_days_of_months(low: float, high: float) -> list[tuple[float, str]]:
    first, last = np.array([floor(low), floor(high)], "datetime64[D]").astype("datetime64[M]")
    month = np.timedelta64(1, "M")
    months = np.arange(first + month, last + month, month)
    step = next((each for each in (1, 2, 3, 6) if len(months) <= 5 * each), 0) or 12 * ceil(len(months) / 72)
    months = months[months.astype(int) % step == 0]
    texts = np.datetime_as_string(months, "M" if step < 12 else "Y")
    return list(zip(months.astype("datetime64[D]").astype(float).tolist(), texts.tolist(), strict=True))


def _round_length(span: float, most: int, kind: Kind) -> float:
    """A round number that goes into the span no more than `most` times."""
    if kind in TIME_KINDS and span / most < 1:
        return next(each for each in _ROUND_TIMES if each >= span / most * 86400) / 86400
    return round_steps(0, span, most)[1]
