"""Growing a tree, and making its graph. A whole level splits at once, so numpy does the work and depth is no limit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from math import sqrt
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz import limits, progress
from dtviz.errors import LimitError, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import Batch, EncodedTable, Partition
from dtviz.learn.grower.nodes import (
    EACH_CATEGORY,
    GrownNode,
    GrownSplit,
    Stopping,
    is_pooled,
    make_leaves,
    named_values,
)
from dtviz.learn.grower.scores import PASS_CELLS, Choice, Chooser, Splitter, run_starts
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.sampling import Sample
from dtviz.options import option_text
from dtviz.table.model import Categorical, Numeric
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder, set_branches
from dtviz.tree.info import TreeInfo
from dtviz.tree.rules import conditions_of_nodes
from dtviz.tree.splits import BranchTest, Split, branches_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue

# A level is grown in parts when its arrays would hold more items than this.
BATCH_CELLS = 1 << 21
# Every node counts every class, so past this many classes the limit on nodes falls in proportion.
_CLASSES_AT_NODE_LIMIT = 20


@dataclass(frozen=True)
class Growth:
    """How an algorithm grows a tree: its candidate splits, its rule for choosing one, and when it stops."""

    splitter: Splitter
    chooser: Chooser
    stopping: Stopping
    empty_branches: bool = True

    def to_depth(self, depth: float) -> "Growth":
        """The same growth, stopped at this depth if its own limit is no lower."""
        return replace(self, stopping=replace(self.stopping, max_depth=min(depth, self.stopping.max_depth)))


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


class _Waiting(NamedTuple):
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
        moments = batch.moments(batch.owners, batch.counts)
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

    def _add_children(self, splits: list[GrownSplit], partition: Partition, branches: Array, depth: int) -> None:
        moments = partition.batch.moments(partition.branch_of_entries, partition.counts)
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
        most = limits.NODES * _CLASSES_AT_NODE_LIMIT // max(self.encoded.class_count, _CLASSES_AT_NODE_LIMIT)
        if self.nodes + self.empty_leaves > most:
            if self.empty_leaves > self.nodes:
                advice += f", or leave out its many empty leaves with {option_text('empty_branches', False)}"
            raise LimitError(f"The tree has over {most:,} nodes by depth {depth}. {advice}.")


@dataclass(frozen=True, eq=False)
class GrownTree:
    """A tree that is grown and not yet pruned, with what it was grown from."""

    root: GrownNode
    encoded: EncodedTable
    growth: Growth
    info: TreeInfo

    def preorder(self) -> Iterator[tuple[GrownNode, int | None, BranchTest | None]]:
        """Each node in the order of its id, with its parent's id and the test on the branch between them."""
        columns = self.encoded.columns
        nothing: list[float] = [0] * self.encoded.class_count
        category_tests: dict[int, list[BranchTest]] = {}
        stack: list[tuple[GrownNode, int | None, BranchTest | None]] = [(self.root, None, None)]
        number = 0
        while stack:
            yield (visit := stack.pop())
            if split := visit[0].split:
                if split.rule is not EACH_CATEGORY:
                    tests = split.rule.tests(columns[split.feature])
                elif (tests := category_tests.get(split.feature, [])) == []:
                    tests = category_tests[split.feature] = split.rule.tests(columns[split.feature])
                children = split.children
                if self.growth.empty_branches and len(children) < len(tests):
                    empty = GrownNode(nothing, 0, 0.0, visit[0].prediction, "empty")
                    children = dict.fromkeys(range(len(tests)), empty) | children
                stack += [(child, number, tests[place]) for place, child in reversed(children.items())]
            number += 1

    def split_ids(self) -> dict[GrownNode, int]:
        return {node: number for number, (node, _, _) in enumerate(self.preorder()) if node.split}

    def graph(self) -> nx.DiGraph:
        names = [column.name for column in self.encoded.columns]
        builder, asked = TreeBuilder(), set()
        leaves: dict[tuple, int] = {}
        value_of = self._mean_value if self.info.is_regression else self._class_value
        for node, parent, test in self.preorder():
            if split := node.split:
                asked.add(split.feature)
                ties = [names[each] for each in split.ties]
                builder.add(value_of(node), Split(names[split.feature], split.gain, split.score, ties), parent, test)
                continue
            # Most leaves of a large tree are like an earlier one.
            key = (node.reason, node.prediction, node.mean, node.squared_error, *node.counts)
            if (like := leaves.get(key)) is None:
                leaves[key] = builder.add(value_of(node), node.reason, parent, test)
            else:
                builder.add_copy(like, parent, test)
        tree = builder.build(self._with_columns(sorted(asked, key=self.encoded.by_priority.tolist().index)))
        if isinstance(self.growth.splitter, TwoWaySplitter) and not self.encoded.numeric[list(asked)].all():
            _drop_ruled_out(tree)
        return tree

    def _class_value(self, node: GrownNode) -> NodeValue:
        classes = self.info.classes
        counts = dict(zip(classes, node.counts))  # noqa: B905 (`strict` is slow, and this runs for every node)
        return ClassValue(node.weight, counts, node.entropy, classes[node.prediction])

    def _mean_value(self, node: GrownNode) -> NodeValue:
        return MeanValue(node.weight, node.mean, sqrt(node.squared_error / node.weight), node.mean)

    def _with_columns(self, asked: list[int]) -> TreeInfo:
        """Adds what the branches do not say about the features that the tree asks about."""
        categories: dict[Label, list[Label]] = {}
        whole_numbers = []
        for feature in asked:
            column, numbers = self.encoded.columns[feature], self.encoded.distinct_numbers(feature)
            if isinstance(column, Categorical) and not self.growth.empty_branches:
                categories[column.name] = named_values(column)
            elif isinstance(column, Numeric) and column.kind == "number" and (numbers == np.rint(numbers)).all():
                whole_numbers.append(column.name)
        pooled = [column.name for feature in asked if is_pooled(column := self.encoded.columns[feature])]
        return replace(self.info, categories=categories, pooled=pooled, whole_numbers=whole_numbers)


def _drop_ruled_out(tree: nx.DiGraph) -> None:
    """Takes out of each list the categories that a branch above has sent elsewhere. A cut in an order lists them."""
    for node, asked in conditions_of_nodes(tree):
        if (above := asked.get(split_of(tree, node).feature)) and (above.one_of or above.none_of):
            tests = branches_of(tree, node)
            listed = above.narrowed(next(test for test in tests.values() if not test.negated)).one_of
            set_branches(tree, node, {child: test._replace(value=listed) for child, test in tests.items()})
