"""An answer's features, branches and classes in the table's own terms."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import networkx as nx
import numpy as np

from dtviz.documents.exercises.by_hand import Subset
from dtviz.documents.exercises.marking.faults import Fault, Faults
from dtviz.documents.exercises.marking.names import Coding, code_of
from dtviz.table.model import Categorical, Column, Numeric
from dtviz.table.values import Label, number_text
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf

# A program that reads the table with pandas prints these values as nan.
_MISSING_TO_PANDAS = ("None", "NA", "N/A", "n/a", "null", "NULL")


class Translator:
    """Raises a Fault for what the table does not have, and UnknownCode for a number that is not settled yet."""

    def __init__(self, answer: nx.DiGraph, coding: Coding, faults: Faults) -> None:
        self._answer, self._coding, self._faults = answer, coding, faults
        self._table = coding.names.table

    def feature(self, written: Label) -> Column:
        if column := self._coding.feature(written):
            return column
        if self._coding.names.is_left_out(written):
            raise self._faults.fault("left_out", name=written)
        raise self._faults.unknown("feature", written)

    def label(self, written: Label) -> int:
        if (found := self._value(self._table.classes, written)) is None:
            raise self._faults.unknown("class", written)
        return found

    def values(self, column: Categorical, test: BranchTest) -> list[int]:
        """The values that a branch takes."""
        if test.is_threshold:
            return self._values_by_threshold(column, test)
        if test.missing and not test.categories and not test.negated:
            return [code for code, value in enumerate(column.values) if value in _MISSING_TO_PANDAS][:1]
        named = [found for each in test.categories if (found := self._value(column, each)) is not None]
        return [each for each in range(len(column.values)) if each not in named] if test.negated else named

    def is_coded(self, column: Column) -> bool:
        names = self._coding.names
        return isinstance(column, Categorical) and any(
            names.value(column, each) is None and code_of(each) is not None for each in self._written[column.name]
        )

    def uncovered(self, column: Categorical, tests: Sequence[BranchTest], has_rows: Sequence[bool]) -> dict[int, Fault]:
        """The fault of each value that has rows and no branch."""
        taken = [self.values(column, test) for test in tests]
        covered = {each for values in taken for each in values}
        strays = [written_key(test) for test, values in zip(tests, taken, strict=True) if not values]
        lacking = (code for code, present in enumerate(has_rows) if present and code not in covered)
        return {code: self._faults.no_branch(column, code, strays[place:]) for place, code in enumerate(lacking)}

    def two_way(self, column: Column, tests: Sequence[BranchTest], subset: Subset) -> list[list[BranchTest]]:
        """The two tests. Under CART there are two such pairs, if the answer does not say where missing values go."""
        if isinstance(column, Categorical):
            sides = self._groups(column, tests, subset)
        elif tests[0].is_threshold:
            sides = list(tests)
        else:
            sides = self._two_numbers(column, tests, subset)
        if subset.shares_missing or not column.take(subset.rows).missing.any():
            return [[side._replace(missing=False, missing_seen=True) for side in sides]]
        stated = [index for index, test in enumerate(tests) if test.missing]
        return [
            [side._replace(missing=index == chosen, missing_seen=True) for index, side in enumerate(sides)]
            for chosen in stated or (0, 1)
        ]

    def _groups(self, column: Categorical, tests: Sequence[BranchTest], subset: Subset) -> list[BranchTest]:
        if len(tests) != 2:
            raise self._faults.fault("not_two_way", feature=column, count=len(tests))
        present = np.isin(np.arange(len(column.values)), column.codes[subset.rows])
        for fault in self.uncovered(column, tests, present.tolist()).values():
            raise fault
        groups = [tuple(column.values[each] for each in self.values(column, test)) for test in tests]
        if any(test.negated for test in tests):
            listed = groups[tests[0].negated]
            return [BranchTest("not in" if test.negated else "in", listed) for test in tests]
        return [BranchTest("in", group) for group in groups]

    def _two_numbers(self, column: Numeric, tests: Sequence[BranchTest], subset: Subset) -> list[BranchTest]:
        """A branch for each of two numbers, such as 0 and 1, is a cut between them."""
        present = set(column.numbers[subset.rows][~column.missing[subset.rows]].tolist())
        with suppress(ValueError, TypeError):
            numbers = [float(test.value) for test in tests if test.op == "="]
            if len(tests) == len(present) == 2 and set(numbers) == present:
                return [BranchTest("<=" if each == min(numbers) else ">", min(numbers)) for each in numbers]
        raise self._faults.not_cut(column)

    def _values_by_threshold(self, column: Categorical, test: BranchTest) -> list[int]:
        """Of a category such as `<=30`, or of a cut between categories that are numbers or codes."""
        if (named := self._coding.names.value(column, f"{test.op}{number_text(test.value)}")) is not None:
            return [named]
        with suppress(ValueError):
            return [code for code, value in enumerate(column.values) if test.passes(float(value))]
        if len(column.values) == 2 and 0 <= test.boundary < 1:
            found = self._coding.value(column, int(not test.is_upper_bound), (0, 1))
            return [] if found is None else [found]
        raise self._faults.fault("not_numbers", feature=column)

    def _value(self, column: Categorical, written: Label) -> int | None:
        return self._coding.value(column, written, self._written[column.name])

    @cached_property
    def _written(self) -> dict[str, set[Label]]:
        """All that the answer writes for the values of each column."""
        answer, target = self._answer, self._table.target.name
        written: dict[str, set[Label]] = {name: set() for name in (*self._table.columns, target)}
        for node in answer:
            if is_leaf(answer, node):
                written[target].add(str(value_of(answer, node).prediction))
            elif column := self._coding.feature(feature_of(answer, node)):
                written[column.name].update(
                    each for test in branches_of(answer, node).values() for each in test.categories
                )
        return written


def written_key(test: BranchTest) -> str:
    """A branch's key, much as the answer has it."""
    return f"{test.op} {test.value}" if test.is_threshold else ", ".join(map(str, test.categories)) or "nan"
