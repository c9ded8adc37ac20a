"""Thresholds on dates and times, as a calendar and a clock can state them."""

from dtviz.table.values import DAY_MILLISECONDS, Kind
from dtviz.tree.splits import BranchTest


def in_whole_units(test: BranchTest, kind: Kind) -> tuple[BranchTest, Kind]:
    """A finite threshold moved to a whole millisecond, so that it decides every whole millisecond alike.

    A date's threshold that lies within a day, as in an imported tree, becomes a date and time.
    """
    milliseconds = round(test.value * DAY_MILLISECONDS)
    if (nearest := milliseconds / DAY_MILLISECONDS) != test.value:
        milliseconds -= nearest > test.boundary
        test = test._replace(op="<=" if test.is_upper_bound else ">", value=milliseconds / DAY_MILLISECONDS)
    return test, "datetime" if kind == "date" and milliseconds % DAY_MILLISECONDS else kind
