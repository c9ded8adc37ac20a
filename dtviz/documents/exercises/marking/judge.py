"""Judging each node of an answer on the rows that the answer itself sends there.

A node may be a leaf because of the limits, of C4.5's collapsing, or of the held-out rows.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import sqrt
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.formatting import precision_of
from dtviz.documents.exercises.by_hand import LEAF_MARKS, SPLIT_MARKS, Subset
from dtviz.documents.exercises.marking.faults import Fault, Faults
from dtviz.documents.exercises.marking.names import Coding, Translator, written_key
from dtviz.learn.working.scoring import Candidate
from dtviz.table.model import Categorical, Column
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest, branch_to, branches_of, feature_of, is_open
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, is_leaf, root_of

# C4.5 keeps a subtree only if it saves more training errors than this.
_COLLAPSE_SLACK = 1e-3
_SLACK = 1e-9
# A rounded mean may be this many of the target's standard deviations out, however few digits it has.
_MEAN_SLACK = 0.05


def _reason_to_stop(subset: Subset) -> str | None:
    """Why the node must be a leaf, whatever its features."""
    stopping = subset.growth.stopping
    if subset.error <= (0 if subset.table.is_regression else stopping.weight_tolerance):
        return "pure"
    if len(subset.path) >= stopping.max_depth:
        return "max_depth"
    return "min_samples" if subset.samples < stopping.min_samples - stopping.weight_tolerance else None


def _gains_enough(subset: Subset, split: Candidate) -> bool:
    return split.gain >= subset.growth.stopping.min_gain - subset.tolerance


def _errors_with_class(subset: Subset, label: int) -> float:
    """The weight of the node's held-out rows that are not of this class."""
    if (validation := subset.training.validation) is None:
        return 0
    wrong = subset.held_out[validation.classes.codes[subset.held_out] != label]
    return len(wrong) if validation.sizes is None else float(validation.sizes[wrong].sum())


def _errors_as_leaf(subset: Subset, pick: Callable[..., float]) -> float:
    """On the held-out rows, with the node's majority as its class. `pick` settles a tie."""
    return pick(_errors_with_class(subset, label) for label in subset.majorities)


def _errors_outside(subset: Subset, branches: Sequence[Subset], pick: Callable[..., float]) -> float:
    """Of the held-out rows that take none of these branches, and so get the node's majority."""
    return pick(
        _errors_with_class(subset, label) - sum(_errors_with_class(each, label) for each in branches)
        for label in subset.majorities
    )


def _errors_of_stump(subset: Subset, split: Candidate, pick: Callable[..., float]) -> float:
    """On the held-out rows, with each branch a leaf."""
    branches = _with_rows(subset, split)
    inside = sum(_errors_as_leaf(each, pick) for each in branches)
    return inside + _errors_outside(subset, branches, pick)


class Stopper:
    """Remembers what it has worked out about each node, for a whole class's answers."""

    def __init__(self) -> None:
        self._training_errors: dict[Subset, float] = {}
        self._held_out_errors: dict[Subset, float] = {}

    def may_stop(self, subset: Subset, label: int | None = None) -> bool:
        """Whether some breaking of ties ends in a leaf here, which for pruning must have the class `label`."""
        if self._may_stop_growing(subset):
            return True
        if label is None or not (pruning := subset.training.algorithm.pruning):
            return False
        as_leaf = _errors_with_class(subset, label) - _SLACK
        if pruning == "pre":
            return any(as_leaf <= _errors_of_stump(subset, split, max) for split in subset.winners)
        # Textbooks differ on whether a subtree that does exactly as well as a leaf is cut.
        _bottom_up(subset, self._held_out_errors, self._worst_pruned)
        return as_leaf <= self._worst_subtree(subset)

    def _may_stop_growing(self, subset: Subset) -> bool:
        if _cannot_grow(subset) or not all(_gains_enough(subset, split) for split in subset.winners):
            return True
        # Where no feature gains anything, programs differ on going on. It matters only if that would fix some row.
        if subset.training.algorithm.simplify or all(subset.gains_nothing(each) for each in subset.winners):
            return _bottom_up(subset, self._training_errors, self._worst_grown) >= subset.error - _COLLAPSE_SLACK
        return False

    def _worst_grown(self, subset: Subset) -> float:
        """The most training errors that a tree grown from here can make."""
        if _cannot_grow(subset):
            return subset.error
        return max(
            sum(self._training_errors[each] for each in _with_rows(subset, split))
            if _gains_enough(subset, split)
            else subset.error
            for split in subset.winners
        )

    def _worst_pruned(self, subset: Subset) -> float:
        """The most held-out errors that a tree grown from here can make after post-pruning."""
        as_leaf = _errors_as_leaf(subset, max)
        return as_leaf if self._may_stop_growing(subset) else min(as_leaf, self._worst_subtree(subset))

    def _worst_subtree(self, subset: Subset) -> float:
        return max(
            sum(self._held_out_errors[each] for each in _with_rows(subset, split))
            + _errors_outside(subset, _with_rows(subset, split), max)
            for split in subset.winners
        )


def _cannot_grow(subset: Subset) -> bool:
    return bool(_reason_to_stop(subset)) or not subset.winners


def _with_rows(subset: Subset, split: Candidate) -> list[Subset]:
    return [each for each in subset.children(split) if len(each.rows)]


def _bottom_up(start: Subset, known: dict[Subset, float], work_out: Callable[[Subset], float]) -> float:
    """Fills `known` for every node below `start` under every breaking of ties, children first."""
    stack = [start]
    while stack:
        subset = stack[-1]
        splits = [] if subset in known or _cannot_grow(subset) else subset.winners
        if waiting := [each for split in splits for each in _with_rows(subset, split) if each not in known]:
            stack += waiting
            continue
        if stack.pop() not in known:
            known[subset] = work_out(subset)
    return known[start]


@dataclass(frozen=True, eq=False)
class Place:
    """A node of the answer, or None for one that it lacks, and its rows. `siblings` are all its parent's children."""

    node: Node | None
    subset: Subset
    parent: "Place | None" = None
    siblings: Sequence[Subset] = ()

    @cached_property
    def worth(self) -> float:
        """The share of the score that rests on the node and all below it. More nodes after a slip earn no more."""
        if self.parent is None:
            return 1
        share = self.subset.marks / sum(each.marks for each in self.siblings)
        return (self.parent.worth - self.parent.own_worth) * share

    @property
    def own_worth(self) -> float:
        """The share that rests on the choice of its split."""
        return self.worth * SPLIT_MARKS / max(self.subset.marks, SPLIT_MARKS + 2 * LEAF_MARKS)

    def above(self) -> Iterator["Place"]:
        place = self
        while place.parent is not None:
            yield (place := place.parent)


class Slip(NamedTuple):
    """A fault at a node. One that is `followed` costs only the node's own split, and what lies below it is marked."""

    place: Place
    fault: Fault
    followed: bool


def score_of(slips: Sequence[Slip]) -> float:
    """From 0 to 1. A node loses its marks once, however much is wrong with it."""
    whole = {each.place for each in slips if not each.followed}
    places = (place for place in dict.fromkeys(each.place for each in slips) if whole.isdisjoint(place.above()))
    return round(max(1 - sum(place.worth if place in whole else place.own_worth for place in places), 0), 12)


class Judge:
    """One pass over one answer under one reading of its codes. `passed` counts the checks that it got through."""

    def __init__(self, answer: nx.DiGraph, coding: Coding, root: Subset, stopper: Stopper, faults: Faults) -> None:
        self._answer, self._root, self._stopper, self._faults = answer, root, stopper, faults
        self._translator = Translator(answer, coding, faults)
        self._algorithm, self._table = root.training.algorithm, root.training.table
        # Each is a node, a check of it, and whether marking goes on below it if that fails.
        self._pending: list[tuple[Place, Callable[[], None], bool]] = []
        # Running totals over the leaves so far. A subtree's own are the rise while it is walked.
        self._training_errors = self._held_out_errors = 0.0
        self._slips = self.passed = 0

    def slips(self) -> Iterator[Slip]:
        """Finds them from the root down, one at a time."""
        place = Place(root_of(self._answer), self._root)
        self._pending.append((place, partial(self._node, place), False))
        while self._pending:
            place, check, followed = self._pending.pop()
            try:
                check()
                self.passed += 1
            except Fault as fault:
                self._slips += 1
                yield Slip(place, fault, followed)

    def _node(self, place: Place) -> None:
        answer, node, has_rows = self._answer, place.node, len(place.subset.rows) > 0
        if not is_leaf(answer, node):
            self._split(place)
        elif is_open(answer, node) or (written := value_of(answer, node).prediction) is None:
            if has_rows:
                raise self._faults.fault("open")
        elif has_rows:
            self._leaf(place.subset, written)
        else:
            self._empty_branch(place, written)

    def _empty_branch(self, place: Place, written: Label) -> None:
        assert place.parent is not None, "the root has rows"
        if (label := self._translator.label(written)) not in place.parent.subset.majorities:
            raise self._faults.wrong_class("empty_class", place.parent.subset, written)
        self._held_out_errors += _errors_with_class(place.subset, label)

    def _leaf(self, subset: Subset, written: Label) -> None:
        label = None if self._table.is_regression else self._translator.label(written)
        if not self._stopper.may_stop(subset, label):
            raise self._faults.stops_early(subset)
        if label is None:
            self._check_mean(subset, written)
            return
        if label not in subset.majorities:
            raise self._faults.wrong_class("class", subset, written)
        self._training_errors += subset.error
        self._held_out_errors += _errors_with_class(subset, label)

    def _check_mean(self, subset: Subset, written: Label) -> None:
        """The mean may be rounded or cut short at its last digit."""
        try:
            number = float(written)
            last_digit = 10.0 ** -max(precision_of(number), 0)
        except ValueError:
            raise self._faults.wrong_mean(subset, written) from None
        spread = sqrt(self._root.error / self._root.samples)
        if abs(number - subset.mean) > min(last_digit, _MEAN_SLACK * spread) + 1e-6 * (spread or abs(subset.mean)):
            raise self._faults.wrong_mean(subset, written)

    def _split(self, place: Place) -> None:
        subset, branches = place.subset, branches_of(self._answer, place.node)
        if not len(subset.rows):
            raise self._faults.fault("empty_split")
        column = self._translator.feature(feature_of(self._answer, place.node))
        if reason := _reason_to_stop(subset):
            raise self._faults.splits_needlessly(reason, subset)
        by_value = isinstance(column, Categorical) and not self._algorithm.traits.two_way
        if by_value:
            split = subset.candidate(column.name)
        else:
            ways = self._translator.two_way(column, list(branches.values()), subset)
            split = max((subset.split(column.name, tests) for tests in ways), key=lambda each: each.merit)

        taken: list[Subset] = []
        totals = self._slips, self._training_errors, self._held_out_errors
        steps = [
            partial(self._value_branch, place, split, child, taken)
            if by_value
            else partial(self._follow, place, child, subset.children(split), index, taken)
            for index, child in enumerate(branches)
        ]
        if by_value:
            # Codes are settled one branch at a time, so a branch that they leave out shows only afterwards.
            complete = partial(self._check_complete, place, split)
            steps.insert(len(steps) if self._translator.is_coded(column) else 0, complete)
        self._pending += [
            (place, partial(self._check_subtree, subset, taken, *totals), True),
            *((place, step, False) for step in reversed(steps)),
            (place, partial(self._check_choice, place, split), True),
        ]

    def _check_choice(self, place: Place, split: Candidate) -> None:
        subset = place.subset
        if not subset.wins(split) and not self._is_idle_split(place, split.column):
            raise self._faults.wrong_split(subset, split)
        if not _gains_enough(subset, split):
            raise self._faults.gains_too_little(subset, split)
        if self._algorithm.pruning == "pre":
            as_leaf = _errors_as_leaf(subset, max)
            if (as_split := _errors_of_stump(subset, split, min)) >= as_leaf:
                raise self._faults.not_pruned("pre", as_split, as_leaf)

    def _is_idle_split(self, place: Place, column: Column) -> bool:
        """Where nothing gains, a textbook's ID3 still splits on any unused feature, even one that divides no rows."""
        subset, used = place.subset, dict(place.subset.path)
        if not self._algorithm.traits.splits_without_gain or not isinstance(column, Categorical) or column.name in used:
            return False
        return all(each.decrease <= subset.tolerance for each in subset.ranked())

    def _value_branch(self, place: Place, split: Candidate, child: Node, taken: list[Subset]) -> None:
        assert isinstance(split.column, Categorical)
        test, children = branch_to(self._answer, child), place.subset.children(split)
        values = self._translator.values(split.column, test)
        with_rows = [each for each in values if len(children[each].rows)]
        if len(with_rows) > 1:
            raise self._faults.fault("grouped", feature=split.column)
        if values:
            self._follow(place, child, children, (with_rows or values)[0], taken)
        elif not self._lacking(place, split):  # or else it is misspelt, which is one slip and not two
            if split.has_missing:
                raise self._faults.fault("missing_branch", feature=split.column, value=written_key(test))
            # A value that the table lacks is an empty branch, as when a program knows the values from a larger table.
            unseen = place.subset.split(split.feature, [BranchTest("=", str(test.value))])
            self._follow(place, child, [*children, *place.subset.children(unseen)], len(children), taken)

    def _follow(self, place: Place, child: Node, children: Sequence[Subset], branch: int, taken: list[Subset]) -> None:
        below = Place(child, children[branch], place, children)
        taken.append(below.subset)
        self._pending.append((below, partial(self._node, below), False))

    def _check_complete(self, place: Place, split: Candidate) -> None:
        children = place.subset.children(split)
        for code, fault in reversed(self._lacking(place, split).items()):
            self._pending.append((Place(None, children[code], place, children), fault.throw, False))

    def _lacking(self, place: Place, split: Candidate) -> dict[int, Fault]:
        assert isinstance(split.column, Categorical)
        tests = list(branches_of(self._answer, place.node).values())
        return self._translator.uncovered(split.column, tests, [len(each.rows) > 0 for each in split.branches])

    def _check_subtree(
        self, subset: Subset, taken: list[Subset], slips_before: int, training_before: float, held_before: float
    ) -> None:
        """Whether a subtree should be cut. One with a slip in it has no errors worth counting."""
        if self._slips > slips_before:
            return
        if self._algorithm.pruning == "post":
            self._held_out_errors += _errors_outside(subset, taken, min)
            as_leaf = _errors_as_leaf(subset, max)
            if (as_subtree := self._held_out_errors - held_before) > as_leaf + _SLACK:
                raise self._faults.not_pruned("post", as_subtree, as_leaf)
        elif self._algorithm.simplify and not self._algorithm.pruning:
            as_subtree = self._training_errors - training_before
            if as_subtree >= subset.error - _COLLAPSE_SLACK:
                raise self._faults.not_pruned("collapse", as_subtree, subset.error)
