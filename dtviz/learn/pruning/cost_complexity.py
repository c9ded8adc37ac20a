"""CART's pruning: of the cost-complexity sequence, the subtree with the least cross-validated squared error.

See Breiman et al., Classification and Regression Trees, chapter 3.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.graph import GrownTree
from dtviz.learn.grower.grow import grow_on_samples
from dtviz.learn.grower.nodes import GrownNode, GrownSplit, TwoWay, copy_tree, splits_of
from dtviz.learn.pruning.decisions import Pruned, PruningStep
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.significance import first_split_is_significant
from dtviz.table.model import Table


@dataclass(frozen=True)
class CostComplexityPruner:
    """Chooses among the subtrees of up to `max_leaves`: by `alpha` if it is given, or else by cross-validation."""

    alpha: float | None = None
    max_leaves: float = inf
    seed: int | None = None

    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        steps = pruning_sequence(grown)
        first = next(index for index, step in enumerate(steps) if step.leaves <= self.max_leaves)
        if self.alpha is not None:
            chosen = max(first, sum(step.alpha <= self.alpha for step in steps) - 1)
        elif len(steps) == first + 1:
            chosen = first
        else:
            steps[first:], best = _cross_validated(grown, steps[first:], self.seed)
            chosen = first + best
        steps[chosen] = replace(steps[chosen], chosen=True)
        return Pruned(subtree(grown, steps[: chosen + 1]).graph(), steps)


def pruning_sequence(grown: GrownTree) -> list[PruningStep]:
    """From the whole tree to its root alone. Links of equal strength are cut in one step."""
    links, ids = weakest_links(grown.root), grown.split_ids()
    error = squared_error(grown.root) / grown.root.weight - sum(link.error for link in links)
    steps = [PruningStep(0.0, 1 + sum(link.leaves for link in links), max(error, 0.0), ())]
    for link in links:
        last = steps[-1]
        step = PruningStep(link.alpha, last.leaves - link.leaves, last.error + link.error, (ids[link.split],))
        if last.nodes and link.alpha <= last.alpha * (1 + 1e-9):
            steps[-1] = replace(step, alpha=last.alpha, nodes=tuple(sorted(last.nodes + step.nodes)))
        else:
            steps.append(step)
    return steps


def subtree(grown: GrownTree, steps: Sequence[PruningStep]) -> GrownTree:
    """The tree with these steps taken."""
    if not (cut := {node for step in steps for node in step.nodes}):
        return grown
    pruned = replace(grown, root=copy_tree(grown.root))
    for number, (node, _, _) in enumerate(list(pruned.preorder())):
        if number in cut:
            node.split, node.reason = None, "pruned"
    return pruned


def _cross_validated(grown: GrownTree, steps: list[PruningStep], seed: int | None) -> tuple[list[PruningStep], int]:
    """The steps with their errors on held-out rows, and the index of the best. The last step is the root alone."""
    errors = errors_by_size(grown, [step.leaves for step in steps], seed)
    # Of equally good subtrees, the smallest.
    best = int(np.flatnonzero(errors.means[:-1] <= errors.means[:-1].min() * (1 + 1e-9))[-1])
    # The best of many subtrees may beat the root by luck, so it must do so by more than a standard error. But in a
    # small table the folds can disagree enough to hide a first split that is plainly real.
    saving = errors.means[-1] - errors.means[best]
    if saving <= errors.standard_errors_against_root[best] and not first_split_is_significant(grown):
        best = len(steps) - 1
    figures = zip(steps, errors.means.tolist(), errors.standard_errors.tolist(), strict=True)
    return [replace(step, cv_error=error, cv_standard_error=spread) for step, error, spread in figures], best


class Link(NamedTuple):
    """A split that is cut when a leaf costs `alpha`, which adds `error` and takes away `leaves`."""

    alpha: float
    split: GrownSplit
    error: float
    leaves: int


def squared_error(node: GrownNode) -> float:
    """For classes, it is the node's weight times its Gini impurity."""
    if len(node.counts) == 1:
        return node.squared_error
    return node.weight - sum(weight * weight for weight in node.counts) / node.weight


def weakest_links(root: GrownNode) -> list[Link]:
    """In the order that they are cut. Errors are divided by the table's weight, as scikit-learn's are.

    A split below it goes with a link, and is not listed, unless it is the weaker. So from the bottom up, each split
    takes in the strongest links below it for as long as they are no weaker than what it has become.
    """
    below: dict[GrownNode, list[tuple[float, int, Link]]] = {}
    for order, (node, split) in enumerate(reversed(list(splits_of(root)))):
        children = split.children.values()
        *smaller, heap = sorted((below.pop(child, []) for child in children), key=len)
        for entry in (entry for each in smaller for entry in each):
            heappush(heap, entry)
        error = (squared_error(node) - sum(map(squared_error, children))) / root.weight
        leaves = len(children) - 1
        while heap and heap[0][2].alpha >= error / leaves * (1 - 1e-9):
            strongest = heappop(heap)[2]
            error, leaves = error + strongest.error, leaves + strongest.leaves
        heappush(heap, (-error / leaves, order, Link(error / leaves, split, error, leaves)))
        below[node] = heap
    return sorted((link for _, _, link in below.get(root, [])), key=lambda link: link.alpha)


class ErrorsBySize(NamedTuple):
    """Mean squared errors. The last array is for each one's difference from that of the root alone."""

    means: Array
    standard_errors: Array
    standard_errors_against_root: Array


def scheme_for(rows: int) -> tuple[int, int]:
    """How many folds, and how many deals. Three deals make a small table's seed matter less."""
    if rows <= 2_000:
        return min(rows, 10), 3
    return 10 if rows <= 10_000 else 5 if rows <= 20_000 else 3, 1


def errors_by_size(grown: GrownTree, sizes: Sequence[int], seed: int | None) -> ErrorsBySize:
    """`sizes` are numbers of leaves, falling to 1. Each fold's own tree is pruned to at most that many."""
    encoded, table = grown.encoded, grown.encoded.table
    count, repeats = scheme_for(table.samples)
    seeds = range((seed or 0) * repeats, ((seed or 0) + 1) * repeats)
    folds = [fold for each in seeds for fold in stratified_folds(table, count, each)]
    trees = grow_on_samples(encoded, grown.growth, [training for training, _ in folds])
    errors, savings = _Means(len(sizes)), _Means(len(sizes))
    for done, (_, test) in enumerate(folds):
        with progress.stage("Choosing the tree's size", done / len(folds)):
            held_out = Batch.root(encoded, test)
            for index, loss in enumerate(_losses(next(trees), sizes[::-1], encoded, held_out.rows)):
                if not index:
                    of_root = loss.copy()
                errors.add(-1 - index, loss, held_out, encoded)
                savings.add(-1 - index, of_root - loss, held_out, encoded)
    # Repeats test the same rows again, so they make the means no more certain.
    return ErrorsBySize(errors.means, errors.standard_errors * sqrt(repeats), savings.standard_errors * sqrt(repeats))


def _losses(root: GrownNode, sizes: Sequence[int], encoded: EncodedTable, rows: Array) -> Iterator[Array]:
    """For each of the rising sizes, the squared error of each of these rows under the subtree of that size."""
    links = weakest_links(root)
    closed = {link.split for link in links}
    loss, leaves, size = _loss(root, encoded, rows), {root.split: np.arange(len(rows))}, 1
    for most in sizes:
        while links and size + links[-1].leaves <= most:
            link = links.pop()
            size += link.leaves
            # A split that is no link of its own was cut with the one above it, so it comes back with it too.
            waiting = [link.split]
            while waiting:
                split = waiting.pop()
                assert isinstance(split.rule, TwoWay)
                own = leaves.pop(split)
                left = split.rule.goes_left(encoded.codes(split.feature, rows[own]))
                for child, part in zip(split.children.values(), (own[left], own[~left]), strict=True):
                    loss[part], leaves[child.split] = _loss(child, encoded, rows[part]), part
                    if child.split and child.split not in closed:
                        waiting.append(child.split)
        yield loss


def _loss(node: GrownNode, encoded: EncodedTable, rows: Array) -> Array:
    if encoded.targets is not None:
        return (encoded.targets[rows] - node.mean) ** 2
    shares = np.array(node.counts) / node.weight
    return (1 - 2 * shares + shares @ shares)[encoded.classes[rows]]


class _Means:
    """Weighted means over the held-out rows of all the folds, with their standard errors."""

    def __init__(self, count: int) -> None:
        # The sums of w and wx, and of w², w²x and w²x², over rows with weight w and value x.
        self._sums = np.zeros((count, 5))

    def add(self, index: int, values: Array, batch: Batch, encoded: EncodedTable) -> None:
        sizes = np.ones(len(values)) if batch.weights is None else batch.weights
        squares = sizes if encoded.weights is None else sizes * encoded.weights[batch.rows]
        self._sums[index] += (sizes.sum(), sizes @ values, squares.sum(), squares @ values, squares @ values**2)

    @property
    def means(self) -> Array:
        return self._sums[:, 1] / self._sums[:, 0]

    @property
    def standard_errors(self) -> Array:
        weight, _, squares, first, second = self._sums.T
        return np.sqrt(np.maximum(second - 2 * self.means * first + self.means**2 * squares, 0)) / weight
