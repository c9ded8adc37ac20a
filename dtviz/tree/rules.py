"""The conditions that lead to a node, merged so that each feature appears once, and a rule for each leaf."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import networkx as nx

from dtviz.table.values import Label
from dtviz.tree.schema import check_answers
from dtviz.tree.splits import BranchTest, branch_to, branches_of, feature_of
from dtviz.tree.values import ClassValue, NodeValue, value_of
from dtviz.tree.walk import Node, is_leaf, path_to, root_of


@dataclass(frozen=True)
class Condition:
    """All that a path asks of one feature. `lower` and `upper` are its tightest thresholds.

    With `or_missing`, a missing value meets it too. `missing_seen` is false if no training row with one came this way.
    `seen` are the categories that training rows brought, where the path only rules some out and that is known.
    """

    feature: Label
    lower: BranchTest | None = None
    upper: BranchTest | None = None
    one_of: tuple[Label, ...] | None = None
    none_of: tuple[Label, ...] = ()
    or_missing: bool = True
    missing_seen: bool = True
    seen: tuple[Label, ...] | None = None

    def narrowed(self, test: BranchTest) -> "Condition":
        known = replace(
            self, or_missing=self.or_missing and test.missing, missing_seen=self.missing_seen and test.missing_seen
        )
        if test.is_upper_bound:
            return replace(known, upper=test) if not self.upper or test.boundary < self.upper.boundary else known
        if test.is_threshold:
            return replace(known, lower=test) if not self.lower or test.boundary > self.lower.boundary else known
        if not test.negated:
            allowed = (each for each in test.categories if self.one_of is None or each in self.one_of)
            one_of = tuple(each for each in allowed if each not in self.none_of)
            return replace(known, one_of=one_of, none_of=(), seen=None)
        if self.one_of is not None:
            return replace(known, one_of=tuple(each for each in self.one_of if each not in test.categories))
        latest = self.seen if test.seen is None else test.seen
        seen = None if latest is None else tuple(each for each in latest if each not in test.categories)
        return replace(known, none_of=tuple(dict.fromkeys(self.none_of + test.categories)), seen=seen)


@dataclass(frozen=True)
class Rule:
    """The way to a leaf. `coverage` is its share of all the rows, or of their weight, or None if that is unknown."""

    leaf: Node
    conditions: tuple[Condition, ...]
    value: NodeValue
    coverage: float | None

    @property
    def prediction(self) -> Label:
        assert self.value.prediction is not None, "check_answers gives every leaf one"
        return self.value.prediction

    @property
    def samples(self) -> float | None:
        return self.value.samples

    @property
    def accuracy(self) -> float | None:
        """On the leaf's training rows. None for a number, or where the counts are unknown."""
        if not isinstance(self.value, ClassValue):
            return None
        return ClassValue(counts=self.value.row_counts or self.value.counts).share(self.prediction)


def conditions_to(tree: nx.DiGraph, node: Node) -> tuple[Condition, ...]:
    asked: dict[Label, Condition] = {}
    for parent, child in pairwise(path_to(tree, node)):
        asked = _asking(asked, feature_of(tree, parent), branch_to(tree, child))
    return tuple(asked.values())


def conditions_of_nodes(tree: nx.DiGraph) -> Iterator[tuple[Node, dict[Label, Condition]]]:
    """Every node, parents first, with the condition that its path puts on each feature."""
    stack: list[tuple[Node, dict[Label, Condition]]] = [(root_of(tree), {})]
    while stack:
        node, asked = stack.pop()
        yield node, asked
        for child, test in reversed(branches_of(tree, node).items()):
            stack.append((child, _asking(asked, feature_of(tree, node), test)))


def rules_of(tree: nx.DiGraph) -> list[Rule]:
    """One rule per leaf, left to right."""
    check_answers(tree)
    total = _covered(value_of(tree, root_of(tree)))
    rules = []
    for node, asked in conditions_of_nodes(tree):
        if is_leaf(tree, node):
            value = value_of(tree, node)
            size = _covered(value)
            rules.append(Rule(node, tuple(asked.values()), value, size / total if size is not None and total else None))
    return rules


def _covered(value: NodeValue) -> float | None:
    """Class weights only steer a model, so where the true counts are known, rules go by those."""
    return value.samples if isinstance(value, ClassValue) and value.row_counts else value.size


def _asking(asked: dict[Label, Condition], feature: Label, test: BranchTest) -> dict[Label, Condition]:
    return {**asked, feature: asked.get(feature, Condition(feature)).narrowed(test)}
