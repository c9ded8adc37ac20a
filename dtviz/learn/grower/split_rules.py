"""How a split sends rows to its branches, in codes for the grower and as tests for the graph."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import MISSING_CODE
from dtviz.table.model import Categorical, Column
from dtviz.tree.splits import BranchTest


class _Other(str):
    """A label of its own type, so that `is` tells it from any text in a table."""


# The last value of a column whose rare categories are pooled. A test never names it: it goes with "not in".
OTHER = _Other("(other)")


def is_pooled(column: Column) -> bool:
    return isinstance(column, Categorical) and bool(column.values) and column.values[-1] is OTHER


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
    """`goes_left` has an item for each code. One side lists its categories, and the other takes all the rest."""

    goes_left: Array
    rest_go_left: bool

    def tests(self, column: Column) -> list[BranchTest]:
        assert isinstance(column, Categorical)
        sides = zip(column.values, self.goes_left[1:].tolist(), strict=False)
        listed = [value for value, left in sides if left != self.rest_go_left]
        tests = [BranchTest("in", listed), BranchTest("not in", listed)]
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
