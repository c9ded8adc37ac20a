"""Walking an answer beside the table's rows, as far as its first wrong node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import sqrt

import networkx as nx

from dtviz.documents.exercises.by_hand import Subset
from dtviz.documents.exercises.marking.faults import Fault, Faults
from dtviz.documents.exercises.marking.names import Coding
from dtviz.documents.exercises.marking.stopping import (
    COLLAPSE_SLACK,
    Stopper,
    errors_of_stump,
    errors_outside,
    gains_enough,
    held_out_errors,
    reason_to_stop,
)
from dtviz.documents.exercises.marking.translate import Translator, written_key
from dtviz.learn.working.scoring import Candidate
from dtviz.table.model import Categorical, Column
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, is_leaf, root_of

# A rounded mean may be this many of the target's standard deviations out, however few digits it has.
_MEAN_SLACK = 0.05


@dataclass(frozen=True)
class Place:
    """A node of the answer, its rows, and those of its parent."""

    node: Node
    subset: Subset
    parent: Subset | None = None


class Judge:
    """One pass over one answer under one reading of its codes. `passed` counts the checks that it got through."""

    def __init__(self, answer: nx.DiGraph, coding: Coding, root: Subset, stopper: Stopper, faults: Faults) -> None:
        self._answer, self._root, self._stopper, self._faults = answer, root, stopper, faults
        self._translator = Translator(answer, coding, faults)
        self._algorithm, self._table = root.training.algorithm, root.training.table
        self._pending: list[tuple[Place, Callable[[], None]]] = []
        # Running totals over the leaves so far. A subtree's own are the rise while it is walked.
        self._training_errors = self._held_out_errors = 0.0
        self.passed = 0

    def first_fault(self) -> str | None:
        place = Place(root_of(self._answer), self._root)
        self._pending.append((place, partial(self._node, place)))
        while self._pending:
            place, check = self._pending.pop()
            try:
                check()
            except Fault as fault:
                return self._faults.at(place.subset.path, str(fault))
            self.passed += 1
        return None

    def _node(self, place: Place) -> None:
        if not len(place.subset.rows):
            self._empty_branch(place)
        elif is_leaf(self._answer, place.node):
            self._leaf(place)
        else:
            self._split(place)

    def _empty_branch(self, place: Place) -> None:
        assert place.parent is not None, "the root has rows"
        if not is_leaf(self._answer, place.node):
            raise self._faults.fault("empty_split")
        written = self._prediction(place)
        if (label := self._translator.label(written)) not in place.parent.majorities:
            raise self._faults.wrong_class("empty_class", place.parent, written)
        self._held_out_errors += held_out_errors(place.subset, label)

    def _leaf(self, place: Place) -> None:
        subset, written = place.subset, self._prediction(place)
        label = None if self._table.is_regression else self._translator.label(written)
        if not self._stopper.may_stop(subset, label):
            raise self._faults.stops_early(subset)
        if label is None:
            self._check_mean(subset, written)
            return
        if label not in subset.majorities:
            raise self._faults.wrong_class("class", subset, written)
        self._training_errors += subset.error
        self._held_out_errors += held_out_errors(subset, label)

    def _check_mean(self, subset: Subset, written: Label) -> None:
        """The mean may be rounded or cut short at its last digit."""
        try:
            number = float(written)
            last_digit = 10.0 ** min(int(Decimal(repr(number)).normalize().as_tuple().exponent), 0)
        except ValueError:
            raise self._faults.wrong_mean(subset, written) from None
        spread = sqrt(self._root.error / self._root.samples)
        if abs(number - subset.mean) > min(last_digit, _MEAN_SLACK * spread) + 1e-6 * (spread or abs(subset.mean)):
            raise self._faults.wrong_mean(subset, written)

    def _split(self, place: Place) -> None:
        subset, branches = place.subset, branches_of(self._answer, place.node)
        column = self._translator.feature(feature_of(self._answer, place.node))
        if reason := reason_to_stop(subset):
            raise self._faults.splits_needlessly(reason, subset)
        by_value = isinstance(column, Categorical) and not self._algorithm.traits.two_way
        if isinstance(column, Categorical) and by_value:
            split = subset.candidate(column.name)
        else:
            ways = self._translator.two_way(column, list(branches.values()), subset)
            split = max((subset.split(column.name, tests) for tests in ways), key=lambda each: each.merit)
        self._check_choice(place, split)

        taken: list[Subset] = []
        totals = self._training_errors, self._held_out_errors
        steps = [
            (place, partial(self._value_branch, place, split, child, test, taken))
            if by_value
            else (place, partial(self._follow, place, split, child, index, taken))
            for index, (child, test) in enumerate(branches.items())
        ]
        if by_value:
            # Codes are settled one branch at a time, so a branch that they leave out shows only afterwards.
            complete = (place, partial(self._check_complete, split, list(branches.values())))
            steps.insert(len(steps) if self._translator.is_coded(column) else 0, complete)
        steps.append((place, partial(self._check_subtree, subset, taken, *totals)))
        self._pending += reversed(steps)

    def _check_choice(self, place: Place, split: Candidate) -> None:
        subset = place.subset
        if not subset.wins(split) and not self._is_idle_split(place, split.column):
            raise self._faults.wrong_split(subset, split)
        if not gains_enough(subset, split):
            raise self._faults.gains_too_little(subset, split)
        if self._algorithm.pruning == "pre":
            as_leaf = max(held_out_errors(subset, label) for label in subset.majorities)
            if (as_split := errors_of_stump(subset, split, min)) >= as_leaf:
                raise self._faults.not_pruned("pre", as_split, as_leaf)

    def _is_idle_split(self, place: Place, column: Column) -> bool:
        """Where nothing gains, a textbook's ID3 still splits on any unused feature, even one that divides no rows."""
        subset, used = place.subset, dict(place.subset.path)
        if not self._algorithm.traits.splits_without_gain or not isinstance(column, Categorical) or column.name in used:
            return False
        return all(each.decrease <= subset.tolerance for each in subset.ranked())

    def _value_branch(self, place: Place, split: Candidate, child: Node, test: BranchTest, taken: list[Subset]) -> None:
        assert isinstance(split.column, Categorical)
        values = self._translator.values(split.column, test)
        with_rows = [each for each in values if len(split.branches[each].rows)]
        if len(with_rows) > 1:
            raise self._faults.fault("grouped", feature=split.column)
        if values:
            self._follow(place, split, child, (with_rows or values)[0], taken)
            return
        # A value that the table lacks is an empty branch, as when a program knows the values from a larger table.
        unseen = place.subset.split(split.feature, [BranchTest("=", str(test.value))])
        if split.column.take(place.subset.rows).missing.any():
            raise self._faults.fault("missing_branch", feature=split.column, value=written_key(test))
        self._follow(place, unseen, child, 0, taken)

    def _follow(self, place: Place, split: Candidate, child: Node, branch: int, taken: list[Subset]) -> None:
        below = Place(child, place.subset.children(split)[branch], place.subset)
        taken.append(below.subset)
        self._pending.append((below, partial(self._node, below)))

    def _check_complete(self, split: Candidate, tests: Sequence[BranchTest]) -> None:
        assert isinstance(split.column, Categorical)
        self._translator.check_covers(split.column, tests, [len(each.rows) > 0 for each in split.branches])

    def _check_subtree(self, subset: Subset, taken: list[Subset], training_before: float, held_before: float) -> None:
        if self._algorithm.pruning == "post":
            self._held_out_errors += errors_outside(subset, taken, min)
            as_leaf = max(held_out_errors(subset, label) for label in subset.majorities)
            if (as_subtree := self._held_out_errors - held_before) > as_leaf + 1e-9:
                raise self._faults.not_pruned("post", as_subtree, as_leaf)
        elif self._algorithm.simplify and not self._algorithm.pruning:
            as_subtree = self._training_errors - training_before
            if as_subtree >= subset.error - COLLAPSE_SLACK:
                raise self._faults.not_pruned("collapse", as_subtree, subset.error)

    def _prediction(self, place: Place) -> Label:
        written = value_of(self._answer, place.node).prediction
        assert written is not None, "check_tree gives every leaf one"
        return written
