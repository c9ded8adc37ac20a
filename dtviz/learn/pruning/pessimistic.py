"""C4.5's pruning, by pessimistic estimates of the errors (Quinlan, C4.5: Programs for Machine Learning, chapter 4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist
from typing import Literal

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import Batch, Partition
from dtviz.learn.grower.grow import GrownTree
from dtviz.learn.grower.nodes import GrownNode, GrownSplit, copy_tree, make_leaves, splits_of
from dtviz.learn.pruning.decisions import ErrorDecision, Pruned
from dtviz.table.model import Table

DEFAULT_CONFIDENCE = 0.25
COLLAPSE_SLACK = 1e-3
# The simpler tree wins unless its estimate is worse by more than this.
PRUNE_SLACK = 0.1


def collapse(root: GrownNode) -> None:
    """Undo the splits whose leaves make no fewer training errors than one leaf would."""
    below: dict[GrownNode, float] = {}
    for node, split in reversed(list(splits_of(root))):
        below[node] = sum(below[child] if child.split else _errors(child.counts) for child in split.children.values())
    for node, _ in splits_of(root):
        if below[node] >= _errors(node.counts) - COLLAPSE_SLACK:
            node.split, node.reason = None, "pruned"


def _errors(counts: Sequence[float]) -> float:
    return sum(counts) - max(counts)


class ErrorEstimate:
    """The upper confidence limit of a leaf's errors."""

    def __init__(self, confidence: float) -> None:
        self._confidence = confidence
        self._z = -NormalDist().inv_cdf(confidence)

    def __call__(self, counts: Sequence[float]) -> float:
        weight, errors = sum(counts), _errors(counts)
        return errors + self._margin(weight, errors) if weight else 0

    def _margin(self, weight: float, errors: float) -> float:
        if errors < 1:
            faultless = weight * (1 - self._confidence ** (1 / weight))
            return faultless + errors * (self._margin(weight, 1) - faultless)
        if errors + 0.5 >= weight:
            return max(weight - errors, 0)
        z, rate = self._z, (errors + 0.5) / weight
        spread = z * sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors


@dataclass(frozen=True, slots=True)
class _Visit:
    node: GrownNode
    rows: Array
    weights: Array | None
    recount: bool = False  # the node has other rows than it was grown on
    children_done: bool = False


@dataclass(frozen=True)
class PessimisticPruner:
    confidence: float = DEFAULT_CONFIDENCE

    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        pruned = replace(grown, root=copy_tree(grown.root))
        decisions = _Pruning(pruned, self.confidence).run(pruned.root)
        return Pruned(pruned.graph(), decisions)


class _Pruning:
    """Prunes children first, in place."""

    def __init__(self, grown: GrownTree, confidence: float) -> None:
        self._encoded, self._growth = grown.encoded, grown.growth
        self._ids = {node.split: number for node, number in grown.split_ids().items() if node.split}
        self._tolerance = grown.growth.stopping.weight_tolerance
        self._estimate = ErrorEstimate(confidence)
        self._subtree_estimates: dict[GrownSplit, float] = {}
        self._has_missing = np.zeros(len(self._encoded.table), dtype=bool)
        for feature in {split.feature for split in self._ids}:
            self._has_missing |= self._encoded.columns[feature].missing

    def run(self, root: GrownNode) -> list[ErrorDecision]:
        decisions = []
        everything = Batch.root(self._encoded)
        stack = [_Visit(root, everything.rows, everything.weights)]
        while stack:
            visit = stack.pop()
            if not (split := visit.node.split):
                continue
            if not visit.children_done:
                stack += [replace(visit, children_done=True), *reversed(self._children(visit, split))]
                continue
            progress.report("Pruning the tree", len(self._subtree_estimates) / len(self._ids))
            decisions.append(self._decide(visit, split))
            if decisions[-1].outcome == "raised":
                stack.append(replace(visit, recount=True, children_done=False))
        return decisions

    def _children(self, visit: _Visit, split: GrownSplit) -> list[_Visit]:
        partition = self._partition(split, visit.rows, visit.weights)
        if visit.recount:
            self._recount(visit, split, partition)
        below = _splits_below(split, partition)
        return [_Visit(child, batch.rows, batch.weights, visit.recount) for child, _, batch in below]

    def _decide(self, visit: _Visit, split: GrownSplit) -> ErrorDecision:
        node, slack = visit.node, PRUNE_SLACK + self._tolerance
        leaf = self._estimate(node.counts)
        subtree = self._subtree_estimates[split] = sum(map(self._estimate_below, split.children.values()))
        most = max(child.weight for child in split.children.values()) - self._tolerance
        place, heaviest = [(place, child) for place, child in split.children.items() if child.weight >= most][-1]
        branch = self._estimate_raised(visit, split, place, heaviest.split) if heaviest.split else leaf

        outcome: Literal["kept", "pruned", "raised"] = "kept"
        if leaf < min(subtree, branch) + slack:
            node.split, node.reason, outcome = None, "pruned", "pruned"
        elif branch < subtree + slack:
            node.split, outcome = heaviest.split, "raised"
        feature, errors = self._encoded.columns[split.feature].name, _errors(node.counts)
        return ErrorDecision(self._ids[split], feature, node.weight, errors, leaf, subtree, branch, outcome)

    def _estimate_below(self, node: GrownNode) -> float:
        return self._subtree_estimates[node.split] if node.split else self._estimate(node.counts)

    def _estimate_raised(self, visit: _Visit, split: GrownSplit, place: int, raised: GrownSplit) -> float:
        """The estimate for the subtree of branch `place`, were it given all the node's rows."""
        if visit.weights is not None or self._has_missing[visit.rows].any():
            return sum(self._estimate(counts.tolist()) for _, counts in self._leaves(raised, visit.rows, visit.weights))
        # With no missing values to share out afresh, the branch's own rows stay put. That saves most of the work.
        others = visit.rows[self._partition(split, visit.rows, None).branch_of_entries != place]
        estimate = self._subtree_estimates[raised]
        for leaf, added in self._leaves(raised, others, None):
            own = leaf.counts if leaf else [0]
            estimate += self._estimate((added + own).tolist()) - self._estimate(own)
        return estimate

    def _leaves(self, top: GrownSplit, rows: Array, weights: Array | None) -> Iterator[tuple[GrownNode | None, Array]]:
        """The leaves that these rows reach, with the rows' class weights. None is a branch that was empty."""
        stack = [(top, rows, weights)]
        while stack:
            split, rows, weights = stack.pop()
            partition = self._partition(split, rows, weights)
            stack += [(below, batch.rows, batch.weights) for _, below, batch in _splits_below(split, partition)]
            for place in np.flatnonzero(partition.known_weights).tolist():
                if not ((child := split.children.get(place)) and child.split):
                    yield child, partition.counts[place]

    def _partition(self, split: GrownSplit, rows: Array, weights: Array | None) -> Partition:
        batch = Batch.of_one_node(self._encoded, rows, weights)
        return self._growth.splitter.partition(self._encoded, batch, np.array([split.feature]), [split.rule])

    def _recount(self, visit: _Visit, split: GrownSplit, partition: Partition) -> None:
        """Bring a split's figures and children into line with the rows that it has gained."""
        measures, cuts, weights = partition.measures(), np.array([split.cuts]), np.array([visit.node.weight])
        split.gain, split.ties = measures.gain.item(), []
        (split.score,) = self._growth.chooser.stated_scores(measures, cuts, weights)
        places = np.flatnonzero(partition.known_weights)
        leaves, _ = make_leaves(partition.counts[places], 0, self._growth.stopping)
        children = dict(zip(places.tolist(), leaves, strict=True))
        for place, child in children.items():
            grown = split.children.get(place)
            child.split = grown.split if grown else None
            # A leaf that has taken in rows of other classes owes its mix to the pruning.
            if child.reason != "pure":
                child.reason = grown.reason if grown and grown.counts == child.counts else "pruned"
        split.children = children


def _splits_below(split: GrownSplit, partition: Partition) -> Iterator[tuple[GrownNode, GrownSplit, Batch]]:
    for place, child in split.children.items():
        if child.split and partition.known_weights[place]:
            yield child, child.split, partition.follow(np.array([place]))
