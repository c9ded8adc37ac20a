"""The grower. It splits a whole level of nodes at once, so that numpy does the work and depth is no limit."""

from dataclasses import dataclass

import numpy as np

from dtviz import limits, progress
from dtviz.errors import LimitError, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.grower.choice import Choice, choose
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.histogram import Batch
from dtviz.learn.grower.nodes import GrownNode, GrownSplit, criterion_scores, make_leaves
from dtviz.learn.grower.partition import CATEGORY_CUT, Partition
from dtviz.learn.grower.runs import run_starts
from dtviz.learn.grower.scores import Scores, score
from dtviz.learn.grower.thresholds import Threshold, place_threshold
from dtviz.learn.policy import Policy

# A level is grown in parts when its arrays would hold more items than this.
BATCH_CELLS = 1 << 21
# Every node counts every class, so past this many classes the limit on nodes falls in proportion.
CLASSES_AT_NODE_LIMIT = 20


@dataclass(frozen=True)
class _Waiting:
    """Nodes that may grow. Their rows are gathered only when their turn comes."""

    nodes: list[GrownNode]
    depth: int
    partition: Partition
    branches: Array


def grow(encoded: EncodedTable, policy: Policy) -> GrownNode:
    return _Grower(encoded, policy).grow()


class _Grower:
    def __init__(self, encoded: EncodedTable, policy: Policy) -> None:
        self.encoded, self.policy = encoded, policy
        self.waiting: list[_Waiting] = []
        self.size, self.empty_leaves = 1, 0
        self.growing_weight = float(len(encoded.classes))

    def grow(self) -> GrownNode:
        batch = Batch.of_one_node(self.encoded, np.arange(len(self.encoded.classes)))
        (root,), may_grow = make_leaves(batch.counts, 0, self.policy)
        if may_grow[0] and self.encoded.columns:
            self._split([root], batch, 0)
        while self.waiting:
            turn = self.waiting.pop()
            self._split(turn.nodes, turn.partition.follow(turn.branches), turn.depth)
        return root

    def _split(self, nodes: list[GrownNode], batch: Batch, depth: int) -> None:
        encoded, policy = self.encoded, self.policy
        progress.report("Growing the tree", max(0, 1 - float(self.growing_weight) / len(encoded.classes)))
        weights = batch.counts.sum(axis=1)
        self.growing_weight -= weights.sum()
        scores = score(encoded, batch, policy)
        choice = choose(encoded, scores, weights, policy)
        found = np.flatnonzero(choice.found)
        if not len(found):
            return

        features = choice.feature[found]
        thresholds = self._thresholds(scores, features, found)
        codes = np.array([threshold.code if threshold else CATEGORY_CUT for threshold in thresholds])
        partition = Partition(encoded, batch.select(choice.found), features, codes)
        figures, cuts = partition.figures(), scores.cuts[features, found]
        shown = criterion_scores(figures, cuts, weights[found], policy)
        columns = features.tolist(), figures.gain.tolist(), shown, self._ties(choice, found), thresholds, cuts.tolist()
        splits = list(map(GrownSplit, *columns, ({} for _ in found)))

        worthwhile = figures.gain >= policy.min_gain - policy.tolerance
        for index, split, kept in zip(found.tolist(), splits, worthwhile.tolist(), strict=True):
            if kept:
                nodes[index].split = split
            else:
                nodes[index].reason = "min-gain"
        branches = np.flatnonzero(worthwhile[partition.parents] & (partition.known_weights > 0))
        if len(branches):
            self._check_limits(features[worthwhile], len(branches), depth + 1)
            self._add_children(splits, partition, branches, depth + 1)

    def _thresholds(self, scores: Scores, features: Array, nodes: Array) -> list[Threshold | None]:
        sides = features.tolist(), scores.lower[features, nodes].tolist(), scores.upper[features, nodes].tolist()
        return [
            place_threshold(self.encoded, feature, lower, upper, self.policy) if upper else None
            for feature, lower, upper in zip(*sides, strict=True)
        ]

    def _ties(self, choice: Choice, nodes: Array) -> list[list[int]]:
        order = self.encoded.by_priority
        tied = choice.tied[order][:, nodes].T
        features, ends = order[tied.nonzero()[1]].tolist(), np.cumsum(tied.sum(axis=1)).tolist()
        return [features[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _add_children(self, splits: list[GrownSplit], partition: Partition, branches: Array, depth: int) -> None:
        children, may_grow = make_leaves(partition.counts[branches], depth, self.policy)
        parents = partition.parents[branches]
        places = branches - partition.starts[parents]
        for parent, place, child in zip(parents.tolist(), places.tolist(), children, strict=True):
            splits[parent].children[place] = child
        growing = np.flatnonzero(may_grow)
        self.growing_weight += partition.counts[branches[growing]].sum()
        for part in np.split(growing, self._part_starts(partition, branches[growing]))[1:]:
            self.waiting.append(
                _Waiting([children[index] for index in part.tolist()], depth, partition, branches[part])
            )

    def _part_starts(self, partition: Partition, branches: Array) -> Array:
        """Bound a batch's nodes, and its rows, which multiply where they have gaps."""
        encoded = self.encoded
        most_nodes = max(1, BATCH_CELLS // max(len(encoded.columns), encoded.class_count * encoded.widths.max()))
        parts = np.arange(len(branches)) // most_nodes
        if encoded.has_missing.any():
            parts += np.cumsum(partition.entries(branches)) // BATCH_CELLS
        return run_starts(parts)

    def _check_limits(self, features: Array, occupied_branches: int, depth: int) -> None:
        widths = self.encoded.widths[features]
        if widths.max() > limits.BRANCHES:
            name = quoted(self.encoded.columns[features[widths.argmax()]].name)
            raise LimitError(f"A split on {name} would have over {limits.BRANCHES:,} branches. Drop it with --ignore.")
        if depth > limits.DEPTH:
            raise LimitError(f"The tree is over {limits.DEPTH:,} levels deep. Stop it sooner with --max-depth.")
        self.size += occupied_branches
        self.empty_leaves += (int(widths.sum()) - occupied_branches) * self.policy.empty_branches
        most = limits.NODES * CLASSES_AT_NODE_LIMIT // max(self.encoded.class_count, CLASSES_AT_NODE_LIMIT)
        if self.size + self.empty_leaves > most:
            advice = "Stop it sooner with --max-depth"
            if self.empty_leaves > self.size:
                advice += ", or leave out its many empty leaves with --no-empty-branches"
            raise LimitError(f"The tree has over {most:,} nodes by depth {depth}. {advice}.")
