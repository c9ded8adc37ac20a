"""The shape of the CASE expression that follows a tree."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from dtviz.export.code.conditions import Conditions
from dtviz.export.code.steps import Branch, RoutingStep
from dtviz.tree.splits import BranchTest
from dtviz.tree.walk import Node

# SQL Server allows 10, and a condition may hold a CASE of its own.
MOST_NESTED = 9


class Line(NamedTuple):
    """A line of the expression. `text` is followed by the answer of the node `end`, if there is one.

    A line that tests a branch has the node that it `leads_to`.
    """

    level: int
    text: str
    end: Node | None = None
    leads_to: Node | None = None


class _Visit(NamedTuple):
    """A node whose WHENs go in the CASE at `level`. `above` are the conditions that the CASE has not yet settled."""

    node: Node
    level: int
    above: tuple[str, ...] = ()


class Cases:
    """Where a row would be blended no WHEN is true, so the answer is NULL.

    A subtree too deep to nest is continued in its parent's CASE. The first true WHEN wins, so the largest branch can
    come last and need no condition. That keeps the text in proportion to the tree, however deep the tree is.
    """

    def __init__(self, steps: Mapping[Node, RoutingStep], conditions: Conditions) -> None:
        self._steps, self._conditions = steps, conditions

    def lines(self) -> list[Line]:
        """Those between the outermost CASE and its END."""
        sizes: dict[Node, int] = {}
        heights: dict[Node, int] = {}
        for node, step in reversed(list(self._steps.items())):
            sizes[node] = 1 + sum(sizes[branch.child] for branch in step.branches)
            heights[node] = 1 + max((heights[branch.child] for branch in step.branches), default=-1)
        lines = []
        stack: list[Line | _Visit] = [_Visit(next(iter(self._steps)), 1)]
        while stack:
            if isinstance(item := stack.pop(), Line):
                lines.append(item)
                continue
            step = without_needless_blending(self._steps[item.node])
            fits = not item.above and item.level + heights[item.node] <= MOST_NESTED + 1
            largest = max(step.branches, key=lambda branch: sizes[branch.child])
            stack += reversed(list(self._whens(item, step, None if fits else largest)))
        return lines

    def _whens(self, visit: _Visit, step: RoutingStep, last: Branch | None) -> Iterator[Line | _Visit]:
        """With `last`, every other row is settled first, and that branch is what remains."""
        assert step.feature is not None
        if last is None and len(step.branches) == 2 and not (step.blends_missing or step.has_unlisted):
            tested, rest = sorted(step.branches, key=lambda branch: branch.test.missing)
            yield from self._branch(visit, self._conditions.of(step.feature, tested.test), tested.child)
            yield from self._branch(visit, None, rest.child)
            return
        for branch in step.branches:
            if branch is not last:
                yield from self._branch(visit, self._conditions.of(step.feature, branch.test), branch.child)
        if step.has_unlisted and step.answer:
            yield Line(visit.level, _when(*visit.above, self._unlisted(step, exact=last is not None)), visit.node)
        elif step.has_unlisted and last:
            yield Line(visit.level, _when(*visit.above, self._unlisted(step, exact=True)) + "NULL")
        if last is None:
            return
        if step.blends_missing:
            yield Line(visit.level, _when(*visit.above, self._conditions.is_missing(step.feature)) + "NULL")
        if self._steps[last.child].branches:
            yield visit._replace(node=last.child)
        else:
            yield from self._branch(visit, self._conditions.of(step.feature, last.test), last.child)

    def _branch(self, visit: _Visit, condition: str | None, child: Node) -> Iterator[Line | _Visit]:
        """A branch with no `condition` takes every row that is left."""
        conditions = (*visit.above, condition) if condition else visit.above
        opening = _when(*conditions) if conditions else "ELSE "
        if not self._steps[child].branches:
            yield Line(visit.level, opening, child, child)
        elif visit.level < MOST_NESTED:
            yield Line(visit.level, opening + "CASE", None, child)
            yield _Visit(child, visit.level + 1)
            yield Line(visit.level, "END")
        else:
            yield _Visit(child, visit.level, conditions)

    def _unlisted(self, step: RoutingStep, exact: bool) -> str:
        """The condition of a category with no branch. Unless `exact`, the branches have taken their rows already."""
        assert step.feature is not None
        tests = [branch.test for branch in step.branches]
        listed = [category for test in tests if not test.negated for category in test.categories] if exact else []
        for test in tests:
            if test.negated and exact:
                unlisted = [category for category in test.categories if category not in listed]
                return self._conditions.of(step.feature, BranchTest("in", unlisted))
        return self._conditions.of(step.feature, BranchTest("not in", listed))


def without_needless_blending(step: RoutingStep) -> RoutingStep:
    """Where only one branch has a share, a row that would be blended simply takes that branch."""
    shared = [branch for branch in step.branches if branch.share]
    if len(shared) != 1:
        return step
    test = shared[0].test._replace(missing=shared[0].test.missing or step.blends_missing)
    others = [branch.test for branch in step.branches if not branch.share]
    if step.has_unlisted and not step.answer and not any(other.negated for other in others):
        test = test._replace(op="not in", value=[category for other in others for category in other.categories])
    return replace(step, branches=tuple(replace(each, test=test) if each.share else each for each in step.branches))


def _when(*conditions: str) -> str:
    return f"WHEN {' AND '.join(conditions)} THEN "
