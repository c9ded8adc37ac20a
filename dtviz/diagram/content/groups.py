"""The groups of rows that a heading, a report and a deck describe: their figures, and which of them leads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt
from string import ascii_uppercase

import networkx as nx

from dtviz.diagram.content.comparison import student
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.measure import goes_by_median, independent_rows, level_of, rate_of, shown_counts, size_of
from dtviz.table.model import SMALL_TABLE_ROWS
from dtviz.table.values import Label
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.splits import name_of
from dtviz.tree.values import Z_95, ClassValue, MeanValue, NodeValue, pooled, value_of, wilson_interval
from dtviz.tree.walk import Node, is_leaf, leaves_of, root_of

MOST_LISTED = 40
# A smaller group cannot be trusted, and its figures come close to showing single rows.
FEWEST_IN_GROUP = 5
# A tiny table has few groups that large. But the mean and spread of two rows would give both their values.
_FEWEST_TO_AVERAGE = 3
NOTABLE_LIFT = 1.5
USUAL_RATE = 2 / 3


@dataclass(frozen=True)
class RowGroup:
    """The rows of one `node`, or of several groups together, which have none.

    `label` is the class whose rate is followed, or None for a number. `retested` counts the rows of the test.
    """

    tree: nx.DiGraph
    node: Node | None
    label: Label | None
    value: NodeValue
    retested: NodeValue | None = None
    letter: str = ""
    name: str = ""
    by_median: bool = False

    def at(self, node: Node) -> "RowGroup":
        """The same measure of another node's rows."""
        return RowGroup(self.tree, node, self.label, value_of(self.tree, node), by_median=self.by_median)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return () if self.node is None else conditions_to(self.tree, self.node)

    @property
    def rows(self) -> float:
        return self.value.samples or 0

    @property
    def size(self) -> float:
        """What its shares are shares of: its rows, or their weight."""
        return size_of(self.value) or 0

    @cached_property
    def level(self) -> float:
        """Its rate, its mean or its median."""
        return self.level_in(self.value)

    def level_in(self, value: NodeValue) -> float:
        """The same measure of some other rows."""
        if not isinstance(value, MeanValue):
            return rate_of(value, self.label) or 0
        if self.by_median and value.median is not None:
            return value.median
        return float((value.prediction if value.mean is None else value.mean) or 0)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of its rate or mean."""
        value, level, rows = self.value, self.level, independent_rows(self.value)
        if isinstance(value, ClassValue):
            return wilson_interval(level, rows) if rows else None
        if not isinstance(value, MeanValue) or self.by_median or value.sd is None or rows < FEWEST_IN_GROUP:
            return None
        margin = student(Z_95, rows - 1) * value.sd / sqrt(rows - 1)
        return level - margin, level + margin


@dataclass(frozen=True)
class GroupedRows:
    """A tree's groups, from the highest level down or from the largest. Those too `small` to describe stand apart.

    Of a tree with many leaves, the groups are the ends of its picture, and `is_folded` is true.
    """

    everyone: RowGroup
    groups: Sequence[RowGroup]
    small: Sequence[RowGroup]
    is_folded: bool
    fewest_rows: int
    leaves: int

    @property
    def has_one_scale(self) -> bool:
        """Whether all groups are compared by one rate or mean, and not each by its own class."""
        return self.everyone.label is not None or isinstance(self.everyone.value, MeanValue)

    def listed_and_rest(self) -> tuple[Sequence[RowGroup], Sequence[RowGroup]]:
        """Of too many groups for a table, it lists those at both ends of the scale, or the largest."""
        groups, excess = self.groups, max(len(self.groups) - MOST_LISTED, 0)
        start = MOST_LISTED // 2 if self.has_one_scale else MOST_LISTED
        return [*groups[:start], *groups[start + excess :]], [*groups[start : start + excess], *self.small]

    def tied_with(self, group: RowGroup) -> list[RowGroup]:
        """The groups at its level, the largest first."""
        tolerance = 1e-9 * (self.groups[0].level - self.groups[-1].level)
        return [other for other in self.groups if abs(other.level - group.level) <= tolerance]

    @property
    def differ(self) -> bool:
        return len(self.tied_with(self.groups[0])) < len(self.groups)

    def excess(self, group: RowGroup) -> float:
        """How many more cases, or how much more of the total, it has than it would at the overall level."""
        return group.size * (group.level - self.everyone.level)

    def standing_out(self, sign: int) -> RowGroup:
        """The highest group that matters for a `sign` of 1, or the lowest for -1.

        It has at least half the largest excess, or shortfall, which a few lucky rows do not.
        """
        enough = max(sign * self.excess(group) for group in self.groups) / 2
        furthest = next((each for each in self.groups[::sign] if sign * self.excess(each) >= enough), self.groups[0])
        return max(self.tied_with(furthest), key=lambda group: group.size)

    @property
    def leading_sign(self) -> int:
        """-1 where most rows have the outcome, since the news is then where it is missing. Otherwise 1."""
        return -1 if self.everyone.label is not None and self.everyone.level > USUAL_RATE else 1

    @property
    def leading(self) -> RowGroup:
        """The group that a heading, a summary and a deck all open with."""
        return self.standing_out(self.leading_sign) if self.has_one_scale else self.main_by_class()[0]

    def share_of_notable(self, group: RowGroup) -> float:
        """Its share of the cases or, if the outcome is the usual one, of the exceptions."""
        if self.leading_sign > 0:
            return self.share_of_cases(group)
        return self.share_of_rows(group) * (1 - group.level) / (1 - self.everyone.level or 1)

    def concentration(self) -> list[RowGroup]:
        """The groups that have well over their share of the notable rows, or else all that have over it."""
        lifts = [(group, self.share_of_notable(group) / self.share_of_rows(group)) for group in self.groups]
        return [group for group, lift in lifts if lift >= NOTABLE_LIFT] or [group for group, lift in lifts if lift > 1]

    def beyond(self, group: RowGroup, sign: int) -> list[RowGroup]:
        """The groups that are higher for a `sign` of 1, or lower for -1: the furthest first, and small ones last."""
        tied = self.tied_with(group)
        others = [each for each in (*self.groups[::sign], *self.small) if each not in tied]
        return [each for each in others if sign * (each.level - group.level) > 0]

    def main_by_class(self) -> list[RowGroup]:
        """For each answer, the group that gives it to the most cases, from the commonest class down."""
        by_cases = sorted(self.groups, key=lambda group: (group.size * group.level, group.level))
        return sorted({group.label: group for group in by_cases}.values(), key=lambda group: -self.overall(group))

    def together(self, groups: Sequence[RowGroup]) -> RowGroup:
        retested = [each.retested for each in groups if each.retested]
        value = pooled([each.value for each in groups])
        return RowGroup(self.everyone.tree, None, self.everyone.label, value, pooled(retested) if retested else None)

    def retested_level(self, group: RowGroup) -> float | None:
        """None where the test has too few of the group's rows to describe."""
        value = group.retested
        if value is None or not value.samples or value.samples < self.fewest_rows:
            return None
        lacks_median = group.by_median and isinstance(value, MeanValue) and value.median is None
        return None if lacks_median else group.level_in(value)

    def retested_share(self, group: RowGroup) -> float:
        sizes = [size_of(each.retested) or 0 if each.retested else 0 for each in (group, self.everyone)]
        return sizes[0] / sizes[1]

    def change_by_mix(self) -> float:
        """The part of the overall change that is due to the groups' shares, by Kitagawa's decomposition."""

        def midway(group: RowGroup) -> float:
            now = group.retested
            return (group.level + group.level_in(now)) / 2 if now and now.samples else group.level

        return sum(
            (self.retested_share(group) - self.share_of_rows(group)) * (midway(group) - midway(self.everyone))
            for group in (*self.groups, *self.small)
        )

    def overall(self, group: RowGroup) -> float:
        """The level among all the rows, to compare the group's with."""
        return group.level_in(self.everyone.value)

    def share_of_rows(self, group: RowGroup) -> float:
        return group.size / self.everyone.size

    def lift(self, group: RowGroup) -> float:
        overall = self.overall(group)
        return group.level / overall if overall else float("nan")

    def share_of_cases(self, group: RowGroup) -> float:
        return self.lift(group) * self.share_of_rows(group)


def fewest_to_describe(table_rows: float, is_regression: bool) -> int:
    if table_rows > SMALL_TABLE_ROWS:
        return FEWEST_IN_GROUP
    return _FEWEST_TO_AVERAGE if is_regression else 0


def grouped_rows(
    tree: nx.DiGraph,
    positive: Label | None,
    fewest: int,
    retested: nx.DiGraph | None = None,
    ends: Sequence[Node] | None = None,
    top: Node | None = None,
) -> GroupedRows:
    """The leaves, or the `ends` of a picture that starts at `top`. Groups of under `fewest` rows stand apart."""
    by_median, leaves = goes_by_median(tree), leaves_of(tree)

    def group_at(node: Node, label: Label | None) -> RowGroup:
        again = None if retested is None else value_of(retested, node)
        return RowGroup(tree, node, label, value_of(tree, node), again, by_median=by_median)

    groups = [
        group_at(node, _own_class(value) if positive is None else positive)
        for node in (leaves if ends is None else ends)
        if (value := value_of(tree, node)).samples
    ]
    everyone = group_at(root_of(tree) if top is None else top, positive)
    is_folded = not all(is_leaf(tree, each.node) for each in groups)
    if not is_folded:
        letters = group_letters(tree, positive)
        groups = [
            replace(each, letter=letters[each.node], name=printable(name_of(tree, each.node) or "")) for each in groups
        ]
        groups.sort(key=lambda each: (len(each.letter), each.letter))
    else:  # only leaves have letters
        groups.sort(key=lambda each: (-each.level if positive is not None or each.label is None else 0, -each.size))
        groups = [replace(each, letter=str(number)) for number, each in enumerate(groups, 1)]
    large, small = [each for each in groups if each.rows >= fewest], [each for each in groups if each.rows < fewest]
    return GroupedRows(everyone, large, small, is_folded, fewest, len(leaves))


def group_letters(tree: nx.DiGraph, positive: Label | None) -> dict[Node, str]:
    """What every output calls each leaf, from A for the highest rate, mean or median, or else for the largest."""
    by_median = goes_by_median(tree)

    def rank(leaf: Node) -> tuple[float, float]:
        value = value_of(tree, leaf)
        level = level_of(value, positive, by_median)
        return inf if level is None else -level, -(size_of(value) or 0)

    leaves = sorted(leaves_of(tree), key=rank)
    return {leaf: _letters(place) for place, leaf in enumerate(leaves)}


def _letters(place: int) -> str:
    """A to Z and then AA, as a spreadsheet names its columns."""
    rounds, last = divmod(place, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[last]


def _own_class(value: NodeValue) -> Label | None:
    if not isinstance(value, ClassValue):
        return None
    counts = shown_counts(value)
    return max(counts, key=counts.__getitem__) if value.prediction is None else value.prediction
