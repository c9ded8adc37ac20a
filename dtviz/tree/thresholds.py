"""The shortest way to write a threshold so that it decides alike."""

from math import isinf

import numpy as np

from dtviz.tree.info import TreeInfo
from dtviz.tree.splits import BranchTest


def shortest_form(test: BranchTest, info: TreeInfo) -> BranchTest:
    """A threshold is shown as it is held, unless the model that it came from compares in 32 bits.

    Such a model cannot tell 2.45 from 2.4499999, so its boundary there is shown as `< 2.45`. The number shown, and
    every whole number, is decided as by the model.
    """
    if info.precision != "float32" or not test.is_threshold or isinf(test.value):
        return test
    boundary = test.boundary
    with np.errstate(over="ignore"):
        resolution = min(float(np.spacing(np.float32(abs(boundary)))) * 1.5, 0.499)
    rounded = (float(f"{boundary:.{digits}g}") for digits in range(1, 18))
    shown = next((each for each in (0.0, *rounded) if abs(each - boundary) <= max(resolution, 1e-30)), boundary)
    lower_op, upper_op = ("<=", ">") if shown <= boundary else ("<", ">=")
    return test._replace(op=lower_op if test.is_upper_bound else upper_op, value=shown)
