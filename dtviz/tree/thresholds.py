"""Other ways to write a threshold so that it decides alike."""

from math import isinf

import numpy as np

from dtviz.table.values import DAY_MILLISECONDS, TIME_KINDS, Kind, number_text
from dtviz.tree.info import TreeInfo
from dtviz.tree.splits import BranchTest

# A midpoint of two decimals, worked out in 64 bits, is off by no more than this share of its size.
_MIDPOINT_ERROR = 1e-14
# LightGBM writes a threshold at zero as 1e-35, and 32 bits can move one to 1e-45.
_ZERO = 2e-35


def shortest_form(test: BranchTest, info: TreeInfo, feature: object = None) -> BranchTest:
    """A threshold is shown as it is held, unless it is the exact boundary of an imported model.

    A model that compares in 32 bits cannot tell 2.45 from 2.4499999, so its boundary there is shown as `< 2.45`. The
    number shown, and every whole number, is decided as by the model. `feature` is the one that the test asks about.
    """
    if not (info.precision or info.model.get("library")) or not test.is_threshold or isinf(test.value):
        return test
    boundary = test.boundary
    # Under a half, so that no whole number lies between the boundary and what is shown.
    tolerance = min(max(_resolution(boundary, info, feature), _ZERO), 0.499)
    rounded = (float(f"{boundary:.{digits}g}") for digits in range(1, 18))
    shown = next(each for each in (0.0, *rounded) if abs(each - boundary) <= tolerance)
    lower_op, upper_op = ("<=", ">") if shown <= boundary else ("<", ">=")
    return test._replace(op=lower_op if test.is_upper_bound else upper_op, value=shown)


def _resolution(boundary: float, info: TreeInfo, feature: object) -> float:
    """The model's own rounding error at the boundary. It grows with any shift that a scaler has made."""
    centers = info.model.get("centers")
    center = centers.get(feature) if isinstance(centers, dict) else None
    size = max(abs(boundary), 2 * abs(boundary - center)) if isinstance(center, float) else abs(boundary)
    if info.precision != "float32":
        return size * _MIDPOINT_ERROR
    return float(np.spacing(np.float32(min(size, 1e38)))) * 1.5


def in_whole_units(test: BranchTest, kind: Kind) -> BranchTest:
    """A finite threshold as `<=` or `>` a whole day, or for a time a whole millisecond. It decides alike."""
    units_in_day = 1 if kind == "date" else DAY_MILLISECONDS
    units = round(test.boundary * units_in_day)
    if units / units_in_day > test.boundary:
        units -= 1
    return test._replace(op="<=" if test.is_upper_bound else ">", value=units / units_in_day)


def threshold_text(test: BranchTest, kind: Kind) -> str:
    """A finite threshold as a dict's key or an outline states it, such as `<= 2.45`. It reads back exactly."""
    test = in_whole_units(test, kind) if kind in TIME_KINDS else test
    sign = "+" if kind == "duration" and test.value >= 0 else ""  # or 21:30 would be a time of day
    return f"{test.op} {sign}{number_text(test.value, kind)}"
