"""The grower. It splits a whole level of nodes at once, so that numpy does the work and depth is no limit."""

from dataclasses import dataclass

import numpy as np

from dtviz import limits, progress
from dtviz.errors import LimitError, quoted
from dtviz.learn.choice import Choice, choose
from dtviz.learn.coded import Coded
from dtviz.learn.criteria import Array
from dtviz.learn.divide import CATEGORY_CUT, Division
from dtviz.learn.nodes import Node, Split, criterion_scores, make_leaves
from dtviz.learn.policy import Policy
from dtviz.learn.runs import run_starts
from dtviz.learn.scores import Scores, score
from dtviz.learn.tally import Batch
from dtviz.learn.thresholds import Threshold, place_threshold

# A level is grown in parts when its arrays would hold more items than this.
BATCH_CELLS = 1 << 21
# Every node counts every class, so past this many classes the limit on nodes falls in proportion.
CLASSES_AT_NODE_LIMIT = 20


@dataclass(frozen=True)
class _Waiting:
    """Nodes that may grow. Their rows are gathered only when their turn comes."""

    nodes: list[Node]
    depth: int
    division: Division
    branches: Array


def grow(coded: Coded, policy: Policy) -> Node:
    return _Grower(coded, policy).grow()


class _Grower:
    def __init__(self, coded: Coded, policy: Policy) -> None:
        self.coded, self.policy = coded, policy
        self.waiting: list[_Waiting] = []
        self.size, self.empty_leaves = 1, 0
        self.growing_weight = float(len(coded.classes))

    def grow(self) -> Node:
        batch = Batch.of_one_node(self.coded, np.arange(len(self.coded.classes)))
        (root,), may_grow = make_leaves(batch.counts, 0, self.policy)
        if may_grow[0] and self.coded.columns:
            self._split([root], batch, 0)
        while self.waiting:
            turn = self.waiting.pop()
            self._split(turn.nodes, turn.division.follow(turn.branches), turn.depth)
        return root

    def _split(self, nodes: list[Node], batch: Batch, depth: int) -> None:
        coded, policy = self.coded, self.policy
        progress.report("Growing the tree", max(0, 1 - float(self.growing_weight) / len(coded.classes)))
        weights = batch.counts.sum(axis=1)
        self.growing_weight -= weights.sum()
        scores = score(coded, batch, policy)
        choice = choose(coded, scores, weights, policy)
        found = np.flatnonzero(choice.found)
        if not len(found):
            return

        features = choice.feature[found]
        thresholds = self._thresholds(scores, features, found)
        codes = np.array([threshold.code if threshold else CATEGORY_CUT for threshold in thresholds])
        division = Division(coded, batch.select(choice.found), features, codes)
        figures, cuts = division.figures(), scores.cuts[features, found]
        shown = criterion_scores(figures, cuts, weights[found], policy)
        columns = features.tolist(), figures.gain.tolist(), shown, self._ties(choice, found), thresholds, cuts.tolist()
        splits = list(map(Split, *columns, ({} for _ in found)))

        worthwhile = figures.gain >= policy.min_gain - policy.tolerance
        for index, split, kept in zip(found.tolist(), splits, worthwhile.tolist(), strict=True):
            if kept:
                nodes[index].split = split
            else:
                nodes[index].reason = "min-gain"
        branches = np.flatnonzero(worthwhile[division.parents] & (division.known_weights > 0))
        if len(branches):
            self._check_limits(features[worthwhile], len(branches), depth + 1)
            self._add_children(splits, division, branches, depth + 1)

    def _thresholds(self, scores: Scores, features: Array, nodes: Array) -> list[Threshold | None]:
        sides = features.tolist(), scores.lower[features, nodes].tolist(), scores.upper[features, nodes].tolist()
        return [
            place_threshold(self.coded, feature, lower, upper, self.policy) if upper else None
            for feature, lower, upper in zip(*sides, strict=True)
        ]

    def _ties(self, choice: Choice, nodes: Array) -> list[list[int]]:
        order = self.coded.by_priority
        tied = choice.tied[order][:, nodes].T
        features, ends = order[tied.nonzero()[1]].tolist(), np.cumsum(tied.sum(axis=1)).tolist()
        return [features[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _add_children(self, splits: list[Split], division: Division, branches: Array, depth: int) -> None:
        children, may_grow = make_leaves(division.counts[branches], depth, self.policy)
        parents = division.parents[branches]
        places = branches - division.starts[parents]
        for parent, place, child in zip(parents.tolist(), places.tolist(), children, strict=True):
            splits[parent].children[place] = child
        growing = np.flatnonzero(may_grow)
        self.growing_weight += division.counts[branches[growing]].sum()
        for part in np.split(growing, self._part_starts(division, branches[growing]))[1:]:
            self.waiting.append(_Waiting([children[index] for index in part.tolist()], depth, division, branches[part]))

    def _part_starts(self, division: Division, branches: Array) -> Array:
        """Bound a batch's nodes, and its rows, which multiply where they have gaps."""
        coded = self.coded
        most_nodes = max(1, BATCH_CELLS // max(len(coded.columns), coded.class_count * coded.widths.max()))
        parts = np.arange(len(branches)) // most_nodes
        if coded.has_gaps.any():
            parts += np.cumsum(division.entries(branches)) // BATCH_CELLS
        return run_starts(parts)

    def _check_limits(self, features: Array, occupied_branches: int, depth: int) -> None:
        widths = self.coded.widths[features]
        if widths.max() > limits.BRANCHES:
            name = quoted(self.coded.columns[features[widths.argmax()]].name)
            raise LimitError(f"A split on {name} would have over {limits.BRANCHES:,} branches. Drop it with --ignore.")
        if depth > limits.DEPTH:
            raise LimitError(f"The tree is over {limits.DEPTH:,} levels deep. Stop it sooner with --max-depth.")
        self.size += occupied_branches
        self.empty_leaves += (int(widths.sum()) - occupied_branches) * self.policy.empty_branches
        most = limits.NODES * CLASSES_AT_NODE_LIMIT // max(self.coded.class_count, CLASSES_AT_NODE_LIMIT)
        if self.size + self.empty_leaves > most:
            advice = "Stop it sooner with --max-depth"
            if self.empty_leaves > self.size:
                advice += ", or leave out its many empty leaves with --no-empty-branches"
            raise LimitError(f"The tree has over {most:,} nodes by depth {depth}. {advice}.")
