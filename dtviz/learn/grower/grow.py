"""The grower. It splits a whole level of nodes at once, so that numpy does the work and depth is no limit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from dtviz import limits, progress
from dtviz.errors import LimitError, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch, Partition
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.nodes import GrownNode, GrownSplit, Stopping, make_leaves
from dtviz.learn.grower.scores import PASS_CELLS, Choice, Chooser, Splitter, run_starts
from dtviz.learn.grower.squared_error import means_and_errors
from dtviz.learn.sampling import Sample
from dtviz.options import option_text

# A level is grown in parts when its arrays would hold more items than this.
BATCH_CELLS = 1 << 21
# Every node counts every class, so past this many classes the limit on nodes falls in proportion.
CLASSES_AT_NODE_LIMIT = 20


@dataclass(frozen=True)
class Growth:
    """How an algorithm grows a tree: its candidate splits, its rule for choosing one, and when it stops."""

    splitter: Splitter
    chooser: Chooser
    stopping: Stopping
    empty_branches: bool = True


# Is told of each batch of new splits: how many branches each has, and how many of them all have rows. It may raise.
Watcher = Callable[[Array, int], None]


def grow(encoded: EncodedTable, growth: Growth, watcher: Watcher | None = None) -> GrownNode:
    return _Grower(encoded, growth, Batch.root(encoded), watcher).grow()[0]


def grow_on_samples(encoded: EncodedTable, growth: Growth, samples: Sequence[Sample]) -> Iterator[GrownNode]:
    """A tree for each sample of the table."""
    return grow_each(encoded, growth, (Batch.root(encoded, sample) for sample in samples))


def grow_each(encoded: EncodedTable, growth: Growth, roots: Iterable[Batch]) -> Iterator[GrownNode]:
    """A tree for each batch of one node. Small ones are grown side by side, which shares numpy's overhead."""
    waiting = iter(roots)
    while together := list(islice(waiting, max(1, PASS_CELLS // len(encoded.table)))):
        yield from _Grower(encoded, growth, Batch.joined(together), None).grow()


@dataclass(frozen=True)
class _Waiting:
    """Nodes that may grow. Their rows are gathered only when their turn comes."""

    nodes: list[GrownNode]
    depth: int
    partition: Partition
    branches: Array


class _Grower:
    def __init__(self, encoded: EncodedTable, growth: Growth, roots: Batch, watcher: Watcher | None) -> None:
        self.encoded, self.growth, self.roots, self.watcher = encoded, growth, roots, watcher
        self.waiting: list[_Waiting] = []
        self.nodes = 1
        self.empty_leaves = 0
        self.total_weight = self.growing_weight = float(roots.counts.sum())

    def grow(self) -> list[GrownNode]:
        batch = self.roots
        moments = self._moments(batch, batch.owners, batch.counts)
        roots, may_grow = make_leaves(batch.counts, 0, self.growth.stopping, moments)
        if may_grow.any() and self.encoded.columns:
            self._split(list(compress(roots, may_grow)), batch.select(may_grow), 0)
        while self.waiting:
            turn = self.waiting.pop()
            self._split(turn.nodes, turn.partition.follow(turn.branches), turn.depth)
        return roots

    def _split(self, nodes: list[GrownNode], batch: Batch, depth: int) -> None:
        encoded, splitter, chooser = self.encoded, self.growth.splitter, self.growth.chooser
        progress.report("Growing the tree", max(0, 1 - self.growing_weight / self.total_weight))
        weights = batch.counts.sum(axis=1)
        self.growing_weight -= float(weights.sum())
        scores = splitter.score(encoded, batch)
        choice = chooser.choose(encoded, scores, weights)
        found = np.flatnonzero(choice.found)
        if not len(found):
            return

        features, batch = choice.feature[found], batch.select(choice.found)
        nodes = [nodes[index] for index in found.tolist()]
        rules = splitter.rules(encoded, batch, scores, features, found)
        partition = splitter.partition(encoded, batch, features, rules)
        measures, cuts = partition.measures(), scores.cuts[features, found]
        gains = measures.gain
        if encoded.targets is not None:
            gains = scores.decrease[features, found] * [node.squared_error / node.weight for node in nodes]
        stated, ties = chooser.stated_scores(measures, cuts, weights[found]), self._ties(choice, found)
        children: list[dict[int, GrownNode]] = [{} for _ in nodes]
        splits = list(map(GrownSplit, features.tolist(), rules, gains.tolist(), stated, ties, cuts.tolist(), children))

        worthwhile = gains >= self.growth.stopping.min_gain - chooser.tolerance
        shared_widely = self._has_enough_groups(partition)
        for node, split, gains_enough, wide in zip(nodes, splits, worthwhile.tolist(), shared_widely, strict=True):
            if gains_enough and wide:
                node.split = split
            else:
                node.reason = "min-samples" if gains_enough else "min-gain"
        worthwhile &= shared_widely
        branches = np.flatnonzero(worthwhile[partition.parents] & (partition.known_weights > 0))
        if len(branches):
            self._check_limits(features[worthwhile], partition.widths[worthwhile], len(branches), depth + 1)
            self._add_children(splits, partition, branches, depth + 1)

    def _has_enough_groups(self, partition: Partition) -> list[bool]:
        """For each node, whether all its branches have rows of enough groups."""
        groups, least = self.encoded.table.groups, self.growth.stopping.min_groups
        if groups is None or not least:
            return [True] * len(partition.batch)
        width = int(groups.max()) + 1
        pairs = np.unique(partition.branch_of_entries * width + groups[partition.batch.rows])
        by_branch = np.bincount(pairs // width, minlength=len(partition.parents))
        return (np.minimum.reduceat(by_branch, partition.starts) >= least).tolist()

    def _ties(self, choice: Choice, nodes: Array) -> list[list[int]]:
        order = self.encoded.by_priority
        tied = choice.tied[order][:, nodes].T
        features, ends = order[tied.nonzero()[1]].tolist(), np.cumsum(tied.sum(axis=1)).tolist()
        return [features[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _moments(self, batch: Batch, owners: Array, counts: Array) -> tuple[Array, Array] | None:
        if batch.targets is None:
            return None
        return means_and_errors(batch.targets, batch.weights, owners, counts[:, 0])

    def _add_children(self, splits: list[GrownSplit], partition: Partition, branches: Array, depth: int) -> None:
        moments = self._moments(partition.batch, partition.branch_of_entries, partition.counts)
        moments = moments and (moments[0][branches], moments[1][branches])
        children, may_grow = make_leaves(partition.counts[branches], depth, self.growth.stopping, moments)
        parents = partition.parents[branches]
        places = branches - partition.starts[parents]
        for parent, place, child in zip(parents.tolist(), places.tolist(), children, strict=True):
            splits[parent].children[place] = child
        growing = np.flatnonzero(may_grow)
        self.growing_weight += float(partition.counts[branches[growing]].sum())
        for part in np.split(growing, self._part_starts(partition, branches[growing]))[1:]:
            nodes = [children[index] for index in part.tolist()]
            self.waiting.append(_Waiting(nodes, depth, partition, branches[part]))

    def _part_starts(self, partition: Partition, branches: Array) -> Array:
        """Bound a batch's nodes, and its entries, which multiply where missing values are shared out."""
        encoded = self.encoded
        most_nodes = max(1, BATCH_CELLS // max(len(encoded.columns), encoded.class_count * encoded.widths.max()))
        # A node, a code and a row's index must fit in one 64-bit sorting key.
        most_nodes = min(most_nodes, 1 << (63 - 2 * len(encoded.table).bit_length()))
        parts = np.arange(len(branches)) // most_nodes
        if encoded.has_missing.any():
            parts += np.cumsum(partition.entries(branches)) // BATCH_CELLS
        return run_starts(parts)

    def _check_limits(self, features: Array, widths: Array, occupied_branches: int, depth: int) -> None:
        self.nodes += occupied_branches
        self.empty_leaves += (int(widths.sum()) - occupied_branches) * self.growth.empty_branches
        if self.watcher:
            self.watcher(widths, occupied_branches)
        if widths.max() > limits.BRANCHES:
            name = quoted(self.encoded.columns[features[widths.argmax()]].name)
            advice = f"Leave it out with {option_text('ignore')}."
            raise LimitError(f"A split on {name} would have over {limits.BRANCHES:,} branches. {advice}")
        advice = f"Stop it sooner with {option_text('max_depth')}"
        if depth > limits.DEPTH:
            raise LimitError(f"The tree is over {limits.DEPTH:,} levels deep. {advice}.")
        most = limits.NODES * CLASSES_AT_NODE_LIMIT // max(self.encoded.class_count, CLASSES_AT_NODE_LIMIT)
        if self.nodes + self.empty_leaves > most:
            if self.empty_leaves > self.nodes:
                advice += f", or leave out its many empty leaves with {option_text('empty_branches', False)}"
            raise LimitError(f"The tree has over {most:,} nodes by depth {depth}. {advice}.")
