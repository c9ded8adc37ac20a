"""A tree's leaves as groups: their letters and names, and whether they have changed in another table."""

from math import inf, sqrt
from statistics import NormalDist
from string import ascii_uppercase
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.measure import goes_by_median, independent_rows, level_of, rate_of, size_of
from dtviz.table.values import Label
from dtviz.tree.splits import name_of
from dtviz.tree.values import MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import Node, leaves_of

_FALSE_ALARMS = 0.05
# The standard error of a median of n rows is near this many interquartile ranges over √n (McGill and others, 1978).
_MEDIAN_ERROR = 1.25 / 1.35


class GroupName(NamedTuple):
    """What every output calls a leaf. `name` is the user's, if they gave one."""

    letter: str
    name: str | None


def group_names(tree: nx.DiGraph, positive: Label | None) -> dict[Node, GroupName]:
    """Each leaf's letter and name, from A for the highest rate, mean or median. Without those, the largest is first."""
    by_median = goes_by_median(tree)

    def rank(leaf: Node) -> tuple[float, float]:
        value = value_of(tree, leaf)
        level = level_of(value, positive, by_median)
        return inf if level is None else -level, -(size_of(value) or 0)

    leaves = sorted(leaves_of(tree), key=rank)
    return {leaf: GroupName(_letters(place), name_of(tree, leaf)) for place, leaf in enumerate(leaves)}


def _letters(place: int) -> str:
    """A to Z and then AA, as a spreadsheet names its columns."""
    rounds, last = divmod(place, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[last]


def has_changed(then: NodeValue, now: NodeValue, label: Label | None, compared: int, by_median: bool = False) -> bool:
    """Whether a group's rate of `label`, or its mean or median, differs between two tables by more than chance.

    The chance of any false alarm among the `compared` groups is at most 5%.
    """
    rows = _rows(then), _rows(now)
    then, now = ((each.observed or each) if isinstance(each, ScoreValue) else each for each in (then, now))
    if not isinstance(then, MeanValue) or not isinstance(now, MeanValue):
        return _shares_differ(rate_of(then, label), rate_of(now, label), *rows, compared)
    if min(rows) < 2:
        return False
    if by_median:
        if then.median is None or now.median is None or not then.quartiles or not now.quartiles:
            return False
        difference = now.median - then.median
        spreads = [_MEDIAN_ERROR * (high - low) for low, high in (then.quartiles, now.quartiles)]
    elif then.mean is None or now.mean is None or then.sd is None or now.sd is None:
        return False
    else:
        difference, spreads = now.mean - then.mean, [then.sd, now.sd]
    # Pooled where that is the larger, since a few rows can be alike by luck.
    own = sum(spread**2 / (count - 1) for spread, count in zip(spreads, rows, strict=True))
    pooled = sum(spread**2 * count for spread, count in zip(spreads, rows, strict=True)) / (sum(rows) - 2)
    t = student(_critical_z(compared), sum(rows) - 2)
    return abs(difference) > t * sqrt(max(own, pooled * (1 / rows[0] + 1 / rows[1])))


def share_has_changed(shares: tuple[float, float], wholes: tuple[NodeValue, NodeValue], compared: int) -> bool:
    """Whether a group's `shares` of all the rows of two tables differ by more than chance."""
    return _shares_differ(*shares, _rows(wholes[0]), _rows(wholes[1]), compared)


def _shares_differ(first: float | None, second: float | None, rows: float, other_rows: float, compared: int) -> bool:
    """The test of two proportions, with Yates's correction for few rows."""
    if first is None or second is None or not rows or not other_rows:
        return False
    pooled, inverses = (first * rows + second * other_rows) / (rows + other_rows), 1 / rows + 1 / other_rows
    return abs(first - second) - inverses / 2 > _critical_z(compared) * sqrt(max(pooled * (1 - pooled), 0) * inverses)


def _critical_z(compared: int) -> float:
    return NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / compared)


def _rows(value: NodeValue) -> float:
    return independent_rows(value) or value.samples or 0


def student(z: float, freedom: float) -> float:
    """The quantile of Student's t that matches a normal one, by Fisher's series."""
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))
