"""The working of CART: one feature as a candidate at one node, with the score of each split that it could make."""

from itertools import combinations
from math import isfinite

import numpy as np

from dtviz.learn.criteria import GINI, TINY, Array, gain_ratio
from dtviz.learn.grower.encoding import MISSING_CODE
from dtviz.learn.grower.split_rules import Threshold
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.working.model import Candidate, CandidateBranch, Curve, Exclusion, Grouping
from dtviz.learn.working.row_sets import divided, split_figures
from dtviz.learn.working.scored_node import ScoredNode
from dtviz.table.model import Categorical

# The groupings of up to this many categories are listed: four have seven.
_MOST_GROUPED = 4


def two_way_candidate(node: ScoredNode, splitter: TwoWaySplitter, feature: int) -> Candidate:
    encoded, whole = node.encoded, node.whole
    column, codes = encoded.columns[feature], encoded.codes(feature, whole.rows).astype(np.intp)
    branches: tuple[CandidateBranch, ...] = ()
    groupings: tuple[Grouping, ...] = ()
    threshold = curve = None
    exclusion: Exclusion | None = None
    if node.choice.valid[feature].item():
        (rule,) = splitter.rules(encoded, node.batch, node.scores, np.array([feature]), np.zeros(1, np.intp))
        branches = divided(encoded.table, whole, rule.tests(column), (~rule.goes_left(codes)).astype(np.intp))
        if isinstance(rule.known, Threshold) and isfinite(rule.known.value):
            threshold, curve = rule.known.value, _curve(node, splitter, feature, codes)
        elif isinstance(column, Categorical):
            groupings = _groupings(node, splitter, column, codes)
    else:
        exclusion = "constant" if node.is_constant(feature) else "small-leaves" if splitter.min_leaf > 1 else "no-gain"
    figures = split_figures(whole, branches or [whole])
    return Candidate(
        feature=column.name,
        exclusion=exclusion,
        branches=branches,
        missing_rows=whole.rows[:0],
        **figures,
        gain_ratio=gain_ratio(figures["gain"], np.array(figures["split_information"])).item(),
        threshold=threshold,
        curve=curve,
        groupings=groupings,
    )


def _curve(node: ScoredNode, splitter: TwoWaySplitter, feature: int, codes: Array) -> Curve:
    present, totals, missing = _totals_by_code(node, codes)
    scores = _scores(node, splitter, np.cumsum(totals, axis=0)[:-1], totals.sum(axis=0), missing)
    numbers, allowed = node.encoded.numbers(feature, present), np.isfinite(scores)
    lower, upper = numbers[:-1][allowed], numbers[1:][allowed]
    return Curve(lower / 2 + upper / 2, scores[allowed], lower, upper)


def _groupings(node: ScoredNode, splitter: TwoWaySplitter, column: Categorical, codes: Array) -> tuple[Grouping, ...]:
    present, totals, missing = _totals_by_code(node, codes)
    count = len(present)
    if not 2 <= count <= _MOST_GROUPED:
        return ()
    if column.ordered:
        groups = [tuple(range(size)) for size in range(1, count)]
    else:  # of two equal halves, only the one with the first category
        smaller = (group for size in range(1, count // 2 + 1) for group in combinations(range(count), size))
        groups = [group for group in smaller if 2 * len(group) < count or group[0] == 0]
    left = np.array([totals[list(group)].sum(axis=0) for group in groups])
    scores = _scores(node, splitter, left, totals.sum(axis=0), missing).tolist()
    return tuple(
        Grouping(tuple(column.values[present[place] - 1] for place in group), score)
        for group, score in zip(groups, scores, strict=True)
        if isfinite(score)
    )


def _totals_by_code(node: ScoredNode, codes: Array) -> tuple[Array, Array, Array]:
    """The known codes that occur, a line of totals for each, and the totals of the rows with a missing value.

    A line holds the number of rows. Then come the class weights, or else the weight and the summed residuals.
    """
    encoded, whole = node.encoded, node.whole
    present, places = np.unique(np.append(codes, MISSING_CODE), return_inverse=True)
    places, size = places[:-1], len(present)
    if encoded.targets is None:
        keys = places * encoded.class_count + encoded.classes[whole.rows]
        sums = np.bincount(keys, whole.weights, size * encoded.class_count).reshape(size, -1)
    else:
        residuals = whole.weights * (encoded.targets[whole.rows] - whole.mean)
        sums = np.column_stack([np.bincount(places, each, size) for each in (whole.weights, residuals)])
    totals = np.column_stack([np.bincount(places, node.batch.copies(encoded), size), sums])
    return present[1:], totals[1:], totals[0]


def _scores(node: ScoredNode, splitter: TwoWaySplitter, left: Array, known: Array, missing: Array) -> Array:
    """Missing values take the better side. A split that leaves too few rows on a side scores infinity."""

    def score(first: Array, second: Array) -> Array:
        if node.encoded.targets is None:
            value = (GINI.weighted_of(first[:, 1:]) + GINI.weighted_of(second[:, 1:])) / node.whole.samples
        else:
            removed = sum(side[:, 2] ** 2 / np.maximum(side[:, 1], TINY) for side in (first, second))
            value = node.whole.squared_error - removed
        return np.where(np.minimum(first[:, 0], second[:, 0]) >= splitter.min_leaf, np.maximum(value, 0), np.inf)

    return np.minimum(score(left, known - left + missing), score(left + missing, known - left))
