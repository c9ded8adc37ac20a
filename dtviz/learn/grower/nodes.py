"""The tree while it is grown and pruned. Features and classes are indexes, and empty branches are left out.

A split's rule sends rows to its branches: by their codes in the grower, and as tests in the graph.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from dtviz.learn.criteria import ENTROPY, GINI, Array, plain_numbers
from dtviz.learn.grower.encoding import MISSING_CODE
from dtviz.table.model import Categorical, Column
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest


class _Other(str):
    """A label of its own type, so that `is` tells it from any text in a table."""


# The last value of a column whose rare categories are pooled. A test never names it: it goes with "not in".
OTHER = _Other("(other)")


def is_pooled(column: Column) -> bool:
    return isinstance(column, Categorical) and bool(column.values) and column.values[-1] is OTHER


def _named_codes(column: Categorical) -> list[int]:
    """The places of the categories that a tree may name, from low to high if they have an order."""
    return [code for code in column.order or range(len(column.values)) if column.values[code] is not OTHER]


def named_values(column: Categorical) -> list[Label]:
    return [column.values[code] for code in _named_codes(column)]


@dataclass(frozen=True, slots=True)
class EachCategory:
    """A branch for each category. The first has code 1, so rows divide as at a cut there, with more branches."""

    code: int = 1

    def tests(self, column: Column) -> list[BranchTest]:
        assert isinstance(column, Categorical)
        named = [value for value in column.values if value is not OTHER]
        return [BranchTest("=", value) for value in named] + [BranchTest("not in", named)] * is_pooled(column)


@dataclass(frozen=True, slots=True)
class Threshold:
    """Rows with a code up to `code` go left."""

    value: float
    code: int

    def tests(self, column: Column) -> list[BranchTest]:
        return [BranchTest("<=", self.value), BranchTest(">", self.value)]


@dataclass(frozen=True, slots=True, eq=False)
class CategoryGroups:
    """One side lists its categories, and the other takes all the rest.

    `goes_left` has an item for each code, and so has `present`, which is true for those that the node's rows have.
    """

    goes_left: Array
    rest_go_left: bool
    present: Array

    def tests(self, column: Column) -> list[BranchTest]:
        assert isinstance(column, Categorical)
        is_listed, present = (self.goes_left[1:] != self.rest_go_left).tolist(), self.present[1:].tolist()
        listed = [column.values[code] for code in _named_codes(column) if is_listed[code]]
        seen = [column.values[code] for code in _named_codes(column) if present[code] and not is_listed[code]]
        tests = [BranchTest("in", listed), BranchTest("not in", listed, seen=seen)]
        return tests[::-1] if self.rest_go_left else tests


@dataclass(frozen=True, slots=True)
class TwoWay:
    """CART's split: every row goes one way, those with a missing value too."""

    known: Threshold | CategoryGroups
    missing_left: bool
    missing_seen: bool

    def goes_left(self, codes: Array) -> Array:
        known = self.known
        left = codes <= known.code if isinstance(known, Threshold) else known.goes_left[codes]
        return np.where(codes == MISSING_CODE, self.missing_left, left)

    def tests(self, column: Column) -> list[BranchTest]:
        tests, side = self.known.tests(column), int(not self.missing_left)
        tests[side] = tests[side]._replace(missing=True, missing_seen=self.missing_seen)
        return tests


SplitRule = EachCategory | Threshold | TwoWay
EACH_CATEGORY = EachCategory()


@dataclass(slots=True, eq=False)
class GrownSplit:
    feature: int
    rule: SplitRule
    gain: float
    score: float | None
    ties: list[int]
    cuts: int  # how many thresholds there were to choose from
    children: dict[int, "GrownNode"]  # by branch, in order


@dataclass(slots=True, eq=False)
class GrownNode:
    counts: list[float]
    weight: float
    entropy: float
    prediction: int
    reason: str  # why it is a leaf, for as long as it has no split
    mean: float = 0  # of a numeric target, which counts as a single class
    squared_error: float = 0  # for classes, the weight times the Gini impurity
    split: GrownSplit | None = None


@dataclass(frozen=True)
class Stopping:
    """When a node stays a leaf. Weights within `weight_tolerance` are equal."""

    max_depth: float = inf
    min_samples: float = 0
    min_gain: float = 0
    min_groups: int = 0  # in each branch, where the table has groups
    weight_tolerance: float = 1e-9


def make_leaves(
    counts: Array, depth: int, stopping: Stopping, moments: tuple[Array, Array] | None = None
) -> tuple[list[GrownNode], Array]:
    """A leaf for each line of class weights, and a mask of those that may grow.

    `moments` are the leaves' means and squared errors, if the target is a number.
    """
    weights, heaviest, tolerance = counts.sum(axis=1), counts.max(axis=1), stopping.weight_tolerance
    predictions = (counts >= (heaviest - tolerance)[:, np.newaxis]).argmax(axis=1)
    stops = {
        "pure": weights - heaviest <= tolerance if moments is None else moments[1] == 0,
        "max-depth": np.full(len(counts), depth >= stopping.max_depth),
        "min-samples": weights < stopping.min_samples - tolerance,
        "no-split": np.ones(len(counts), dtype=bool),
    }
    first_stop = np.argmax(list(stops.values()), axis=0)
    reasons = np.array(list(stops), dtype=object)[first_stop]
    rest = (ENTROPY.of(counts), predictions, reasons, *(moments or (np.zeros(len(counts)), GINI.weighted_of(counts))))
    leaves = list(map(GrownNode, plain_numbers(counts), plain_numbers(weights), *(each.tolist() for each in rest)))
    return leaves, first_stop == len(stops) - 1


def splits_of(root: GrownNode) -> Iterator[tuple[GrownNode, GrownSplit]]:
    """The nodes that split, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.split:
            yield node, node.split
        if node.split:  # unless the caller has just cut it off
            stack.extend(node.split.children.values())


def copy_tree(root: GrownNode) -> GrownNode:
    """For a pruner that works in place."""
    copied = replace(root)
    for node, split in splits_of(copied):
        node.split = replace(split, children={place: replace(child) for place, child in split.children.items()})
    return copied
