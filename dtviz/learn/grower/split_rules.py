"""How a split sends rows to its branches, in codes for the grower and as tests for the graph."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import MISSING_CODE
from dtviz.table.model import Categorical, Column
from dtviz.tree.splits import BranchTest


@dataclass(frozen=True, slots=True)
class EachCategory:
    """A branch for each category. The first has code 1, so rows divide as at a cut there, with more branches."""

    code: int = 1

    def tests(self, column: Column) -> list[BranchTest]:
        assert isinstance(column, Categorical)
        return [BranchTest("=", value) for value in column.values]


@dataclass(frozen=True, slots=True)
class Threshold:
    """Rows with a code up to `code` go left."""

    value: float
    code: int

    def tests(self, column: Column) -> list[BranchTest]:
        return [BranchTest("<=", self.value), BranchTest(">", self.value)]


@dataclass(frozen=True, slots=True, eq=False)
class CategoryGroups:
    """`goes_left` has an item for each code. The heavier side takes the categories that the node has not seen."""

    goes_left: Array
    left_is_heavier: bool

    def tests(self, column: Column) -> list[BranchTest]:
        assert isinstance(column, Categorical)
        sides = zip(column.values, self.goes_left[1:].tolist(), strict=False)
        lighter = [value for value, left in sides if left != self.left_is_heavier]
        tests = [BranchTest("in", lighter), BranchTest("not in", lighter)]
        return tests[::-1] if self.left_is_heavier else tests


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
