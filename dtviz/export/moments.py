"""Thresholds on dates and times, as a calendar and a clock can state them."""

from collections.abc import Sequence

import numpy as np

from dtviz.table.inference.times import on_clock_of
from dtviz.table.values import DAY_MILLISECONDS, Kind
from dtviz.tree.splits import BranchTest


def in_whole_units(test: BranchTest, kind: Kind) -> BranchTest:
    """A finite threshold as `<=` or `>` a whole day, or for a time a whole millisecond. It decides alike."""
    units_in_day = 1 if kind == "date" else DAY_MILLISECONDS
    units = round(test.boundary * units_in_day)
    if units / units_in_day > test.boundary:
        units -= 1
    return test._replace(op="<=" if test.is_upper_bound else ">", value=units / units_in_day)


def utc_offsets(zone: str, utc_milliseconds: Sequence[int] | np.ndarray) -> list[int]:
    """How many minutes a zone's clock is ahead of UTC at each moment."""
    moments = np.array(utc_milliseconds, float)
    return np.rint((on_clock_of(zone, moments) - moments) / 60_000).astype(int).tolist()
