"""The groups of rows that a report describes, and their figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose, sqrt

from dtviz.diagram.content.measure import rate_of, shown_counts, shows_weights
from dtviz.diagram.content.model import Diagram
from dtviz.documents.reports.findings import Findings
from dtviz.table.values import Label
from dtviz.tree.route import Router
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.values import Z_95, ClassValue, MeanValue, NodeValue, pooled, value_of, wilson_interval
from dtviz.tree.walk import Node, is_leaf, leaves_of, root_of

# A smaller group cannot be trusted, and its figures come close to showing single rows.
FEWEST_IN_GROUP = 5
# A tiny table has few groups that large. But the mean and spread of two rows would give both their values.
_FEWEST_TO_AVERAGE = 3
_MOST_LISTED = 40


@dataclass(frozen=True)
class RowGroup:
    """`label` is the class whose rate is followed, or None for a number. `retested` counts the rows of the test.

    `node` is None for several groups taken together.
    """

    node: Node | None
    conditions: tuple[Condition, ...]
    label: Label | None
    value: NodeValue
    retested: NodeValue | None

    @property
    def rows(self) -> float:
        return self.value.samples or 0

    @property
    def size(self) -> float:
        """What its shares are shares of: its rows, or their weight."""
        return (self.value.size if shows_weights(self.value) else self.value.samples) or 0

    @property
    def level(self) -> float:
        """Its rate or its mean."""
        return _level_of(self.value, self.label)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of its level."""
        value, level = self.value, self.level
        rows = value.effective_samples if shows_weights(value) else value.samples
        if isinstance(value, ClassValue):
            return wilson_interval(level, rows) if rows else None
        if not isinstance(value, MeanValue) or value.sd is None or not rows or rows < FEWEST_IN_GROUP:
            return None
        margin = _student_95(rows - 1) * value.sd / sqrt(rows - 1)
        return level - margin, level + margin


@dataclass(frozen=True)
class GroupedRows:
    """`groups` go from the highest level down, or class by class. Those that are too `small` to describe stand apart.

    Of a tree with many leaves, the groups are the ends of its picture, and `is_folded` is true.
    """

    everyone: RowGroup
    groups: Sequence[RowGroup]
    small: Sequence[RowGroup]
    is_folded: bool
    fewest_rows: int

    @property
    def has_one_scale(self) -> bool:
        """Whether all groups are compared by one rate or mean, and not each by its own class."""
        return self.everyone.label is not None or isinstance(self.everyone.value, MeanValue)

    def listed_and_rest(self) -> tuple[Sequence[RowGroup], Sequence[RowGroup]]:
        """Of too many groups for a table, it lists those at both ends of the scale, or of the commonest classes."""
        groups, excess = self.groups, max(len(self.groups) - _MOST_LISTED, 0)
        start = _MOST_LISTED // 2 if self.has_one_scale else _MOST_LISTED
        return [*groups[:start], *groups[start + excess :]], [*groups[start : start + excess], *self.small]

    def tied_with(self, group: RowGroup) -> list[RowGroup]:
        """The groups at its level, the largest first."""
        tolerance = 1e-9 * (self.groups[0].level - self.groups[-1].level)
        return [other for other in self.groups if abs(other.level - group.level) <= tolerance]

    def extreme(self, sign: int) -> RowGroup:
        """The highest group for a `sign` of 1, and the lowest for -1. Of several, it is the largest."""
        return self.tied_with(self.groups[0 if sign > 0 else -1])[0]

    def surest_extreme(self, sign: int) -> RowGroup:
        """The same by the cautious end of each interval, since the very ends are often held by a few lucky rows."""
        bounds = [
            (min(sign * end for end in interval), group)
            for group in self.groups
            if (interval := group.interval) and sign * (group.level - self.everyone.level) > 0
        ]
        return max(bounds, key=lambda each: each[0])[1] if bounds else self.extreme(sign)

    def together(self, groups: Sequence[RowGroup]) -> RowGroup:
        retested = [each.retested for each in groups if each.retested]
        value = pooled([each.value for each in groups])
        return RowGroup(None, (), self.everyone.label, value, pooled(retested) if retested else None)

    def retested_level(self, group: RowGroup) -> float | None:
        """None where the test has too few of the group's rows to describe."""
        value = group.retested
        if value is None or not value.samples or value.samples < self.fewest_rows:
            return None
        return _level_of(value, group.label)

    def overall(self, group: RowGroup) -> float:
        """The level among all the rows, to compare the group's with."""
        return _level_of(self.everyone.value, group.label)

    def share_of_rows(self, group: RowGroup) -> float:
        return group.size / self.everyone.size

    def lift(self, group: RowGroup) -> float:
        overall = self.overall(group)
        return group.level / overall if overall else float("nan")

    def share_of_cases(self, group: RowGroup) -> float:
        return self.lift(group) * self.share_of_rows(group)


def grouped_rows(findings: Findings, picture: Diagram, positive: Label | None) -> GroupedRows:
    tree, retested = findings.tree, findings.retested

    def group(node: Node, label: Label | None) -> RowGroup:
        again = None if retested is None else value_of(retested, node)
        return RowGroup(node, conditions_to(tree, node), label, value_of(tree, node), again)

    ends = [leaf for leaf in leaves_of(tree) if value_of(tree, leaf).samples]
    if len(ends) > _MOST_LISTED:
        parents = {box.parent for box in picture.boxes}
        ends = [node for index, box in enumerate(picture.boxes) if index not in parents for node in box.nodes]
        ends = [node for node in ends if value_of(tree, node).samples]
    groups = [group(node, _own_class(value_of(tree, node)) if positive is None else positive) for node in ends]
    everyone = group(root_of(tree), positive)
    # The sorts are stable, so of groups that tie the largest comes first.
    groups.sort(key=lambda each: -round(each.rows, 6))
    if findings.table.is_regression:
        groups.sort(key=lambda each: -each.level)
    elif positive is not None:
        groups.sort(key=lambda each: -float(f"{each.level:.12g}"))
    else:
        groups.sort(key=lambda each: (-_level_of(everyone.value, each.label), str(each.label)))
    fewest = FEWEST_IN_GROUP
    if findings.is_tiny:
        fewest = _FEWEST_TO_AVERAGE if findings.table.is_regression else 0
    large, small = [each for each in groups if each.rows >= fewest], [each for each in groups if each.rows < fewest]
    return GroupedRows(everyone, large, small, not all(is_leaf(tree, node) for node in ends), fewest)


def missing_values_in(findings: Findings, group: RowGroup) -> dict[Label, float]:
    """For each condition such as "over 45 or missing", how many of the group's rows meet it by a missing value."""
    features = [each.feature for each in group.conditions if each.or_missing and each.missing_seen]
    if not features or group.node is None:
        return {}
    table = findings.counted_table
    rows, shares = Router(findings.tree, table.columns, len(table)).reach(group.node)
    counts = shares if table.counts is None else shares * table.counts[rows]
    if not isclose(counts.sum(), group.rows):  # a saved tree counts other rows than those at hand
        return {}
    return {feature: float(counts @ table.columns[str(feature)].missing[rows]) for feature in features}


def _level_of(value: NodeValue, label: Label | None) -> float:
    if isinstance(value, MeanValue):
        return float((value.prediction if value.mean is None else value.mean) or 0)
    return rate_of(value, label) or 0


def _own_class(value: NodeValue) -> Label | None:
    if not isinstance(value, ClassValue):
        return None
    counts = shown_counts(value)
    return max(counts, key=counts.__getitem__) if value.prediction is None else value.prediction


def _student_95(degrees: float) -> float:
    """Fisher's series for Student's t. From 4 degrees of freedom it is within 0.3%."""
    z = Z_95
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / degrees**power for power, term in enumerate(terms))
