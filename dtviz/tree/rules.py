"""The conditions that lead to a node, merged so that each feature appears once, and a rule for each leaf."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from dtviz.table.values import Label
from dtviz.tree.schema import LIST_OPS
from dtviz.tree.walk import Node, path_to, root_of


class Bound(NamedTuple):
    value: float
    decimals: int | None


@dataclass(frozen=True)
class Condition:
    """All that a path asks of one feature. `or_missing`: a gap meets it too."""

    feature: Label
    above: Bound | None = None
    at_most: Bound | None = None
    one_of: tuple[Label, ...] | None = None
    none_of: tuple[Label, ...] = ()
    or_missing: bool = True

    def narrowed(self, edge: Mapping[str, Any]) -> "Condition":
        op, value = edge.get("op", "="), edge["value"]
        known = replace(self, or_missing=self.or_missing and bool(edge.get("missing")))
        if op == "<=":
            tighter = self.at_most is None or value < self.at_most.value
            return replace(known, at_most=Bound(value, edge.get("decimals"))) if tighter else known
        if op == ">":
            tighter = self.above is None or value > self.above.value
            return replace(known, above=Bound(value, edge.get("decimals"))) if tighter else known
        values = tuple(value) if op in LIST_OPS else (value,)
        if op in ("=", "in"):
            allowed = (each for each in values if self.one_of is None or each in self.one_of)
            return replace(known, one_of=tuple(each for each in allowed if each not in self.none_of), none_of=())
        if self.one_of is not None:
            return replace(known, one_of=tuple(each for each in self.one_of if each not in values))
        return replace(known, none_of=tuple(dict.fromkeys(self.none_of + values)))


@dataclass(frozen=True)
class Rule:
    """`coverage` is the leaf's share of all rows; `accuracy` is on those rows. Both are None where unknown."""

    leaf: Node
    conditions: tuple[Condition, ...]
    prediction: Label
    samples: float | None
    coverage: float | None
    accuracy: float | None


def conditions_to(tree: nx.DiGraph, node: Node) -> tuple[Condition, ...]:
    asked: dict[Label, Condition] = {}
    for parent, child in pairwise(path_to(tree, node)):
        asked = _asking(asked, tree.nodes[parent]["feature"], tree.edges[parent, child])
    return tuple(asked.values())


def conditions_of_nodes(tree: nx.DiGraph) -> Iterator[tuple[Node, dict[Label, Condition]]]:
    """Every node, parents first, with the condition that its path puts on each feature."""
    stack: list[tuple[Node, dict[Label, Condition]]] = [(root_of(tree), {})]
    while stack:
        yield (visit := stack.pop())
        node, asked = visit
        branches = reversed(list(tree.succ[node].items()))
        stack.extend((child, _asking(asked, tree.nodes[node]["feature"], edge)) for child, edge in branches)


def rules_of(tree: nx.DiGraph) -> list[Rule]:
    """One rule per leaf, left to right."""
    total = tree.nodes[root_of(tree)].get("samples")
    rules = []
    for node, asked in conditions_of_nodes(tree):
        if tree.succ[node]:
            continue
        attributes = tree.nodes[node]
        prediction, samples, counts = attributes["prediction"], attributes.get("samples"), attributes.get("counts")
        coverage = samples / total if samples is not None and total else None
        accuracy = counts.get(prediction, 0) / samples if counts and samples else None
        rules.append(Rule(node, tuple(asked.values()), prediction, samples, coverage, accuracy))
    return rules


def _asking(asked: dict[Label, Condition], feature: Label, edge: Mapping[str, Any]) -> dict[Label, Condition]:
    return {**asked, feature: asked.get(feature, Condition(feature)).narrowed(edge)}
