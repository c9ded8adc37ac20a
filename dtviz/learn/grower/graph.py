"""From the grown nodes to the DiGraph that docs/graph.md describes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt

import networkx as nx
import numpy as np

from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import Growth
from dtviz.learn.grower.nodes import EACH_CATEGORY, GrownNode, is_pooled, named_codes
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.table.model import Categorical, Numeric
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder, set_branches
from dtviz.tree.info import TreeInfo
from dtviz.tree.rules import conditions_of_nodes
from dtviz.tree.splits import BranchTest, Split, branches_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue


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
                categories[column.name] = [column.values[code] for code in named_codes(column)]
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
