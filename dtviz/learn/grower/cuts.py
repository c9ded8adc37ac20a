"""Scoring every place where a numeric feature could be cut."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import EncodedTable, FeatureGroup
from dtviz.learn.grower.histogram import Histogram
from dtviz.learn.grower.runs import run_lengths, run_starts
from dtviz.learn.policy import Policy

C45_MIN_BRANCH = 2
C45_MIN_STEP = 1e-5


@dataclass(frozen=True)
class Cuts:
    """A cut lies between the tally's entries `places` and `places + 1`. The cuts of `groups` begin at `starts`."""

    places: Array
    groups: Array
    starts: Array
    left_weight: Array
    remainder: Array  # the two sides' weight times impurity


def find_cuts(
    encoded: EncodedTable, group: FeatureGroup, histogram: Histogram, policy: Policy, every: bool = False
) -> Cuts:
    """The cuts that might be the best, or else `every` cut that the policy allows."""
    groups, rises = histogram.groups, histogram.values[1:] != histogram.values[:-1]
    possible = rises & (groups[1:] == groups[:-1])
    # C4.5's guards, and slivers of rows, can leave a cut inside a run level with the best.
    if not (every or policy.c45 or histogram.fractional):
        possible &= _class_boundaries(histogram.classes, rises)
    places = np.flatnonzero(possible)
    sides = _Sides(histogram, groups, places)
    if policy.c45:
        sides = _Sides(histogram, groups, places[_admissible(encoded, group, histogram, sides, policy)])

    impurity = policy.impurity
    left_terms, right_terms = np.zeros((2, len(sides.places)))
    for each in np.flatnonzero(histogram.known.any(axis=0)):
        left, right = sides.weigh(histogram.classes == each)
        left_terms += impurity.term(left)
        right_terms += impurity.term(right)
    left, right = sides.weigh()
    remainder = impurity.weighted(left, left_terms) + impurity.weighted(right, right_terms)
    return Cuts(sides.places, sides.groups, sides.starts, left, remainder)


def _class_boundaries(classes: Array, rises: Array) -> Array:
    """The best cut never parts two numbers that belong to one and the same class (Fayyad and Irani, 1992)."""
    boundaries = classes[1:] != classes[:-1]
    boundaries[1:] |= ~rises[:-1]
    boundaries[:-1] |= ~rises[1:]
    return boundaries


class _Sides:
    """The weight on each side of each cut, from one running sum over all the groups.

    The sum is in integers, which may wrap round but never round. In floats, a heavy node would leave its rounding
    errors in the light nodes after it and break their ties.
    """

    def __init__(self, histogram: Histogram, groups: Array, places: Array) -> None:
        self.places = places
        owners = groups[places]
        self.starts = run_starts(owners)
        self.groups = owners[self.starts]
        self.lengths = run_lengths(self.starts, len(places))
        self._first = np.searchsorted(groups, self.groups)
        self._end = np.searchsorted(groups, self.groups, side="right")
        self._ticks, self._unit = histogram.weights, None
        if histogram.fractional:
            units = np.ldexp(1.0, np.frexp(histogram.known.sum(axis=1))[1] - 61)
            self._ticks, self._unit = (histogram.weights / units[groups]).astype(np.int64), units[owners]

    def weigh(self, entries: Array | None = None) -> tuple[Array, Array]:
        running = np.zeros(len(self._ticks) + 1, np.int64)
        np.cumsum(self._ticks if entries is None else self._ticks * entries, out=running[1:])
        at_cut = running[1:][self.places]
        left = at_cut - self.for_each_cut(running[self._first])
        right = self.for_each_cut(running[self._end]) - at_cut
        if self._unit is None:
            return left.astype(float), right.astype(float)
        return left * self._unit, right * self._unit

    def for_each_cut(self, by_group: Array) -> Array:
        return np.repeat(by_group, self.lengths)


def _admissible(
    encoded: EncodedTable, group: FeatureGroup, histogram: Histogram, sides: _Sides, policy: Policy
) -> Array:
    """C4.5 cuts only between numbers that clearly differ, and leaves a tenth of a class's share on each side."""
    nodes = len(histogram.known) // len(group)
    features = sides.for_each_cut(group.features.start + sides.groups // nodes)
    lower, upper = (encoded.numbers(features, histogram.codes(sides.places + step)) for step in (0, 1))
    least = np.clip(0.1 * histogram.known[sides.groups].sum(axis=1) / encoded.class_count, C45_MIN_BRANCH, 25)
    heavy = np.minimum(*sides.weigh()) > sides.for_each_cut(least - policy.weight_tolerance)
    return heavy & (lower + C45_MIN_STEP < upper)
