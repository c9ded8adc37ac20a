"""How well CART's subtrees of each size predict rows that they were not grown on."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.graph import GrownTree
from dtviz.learn.grower.grow import grow_on_samples
from dtviz.learn.grower.nodes import GrownNode
from dtviz.learn.grower.split_rules import TwoWay
from dtviz.learn.pruning.weakest_link import weakest_links
from dtviz.learn.sampling import stratified_folds


class Scheme(NamedTuple):
    folds: int
    repeats: int


class ErrorsBySize(NamedTuple):
    """Mean squared errors. The last array is for each one's difference from that of the root alone."""

    means: Array
    standard_errors: Array
    standard_errors_against_root: Array


def scheme_for(rows: int) -> Scheme:
    """Ten folds are usual. A small table is dealt three times, so that the seed matters less. A large one needs few."""
    if rows <= 2_000:
        return Scheme(min(rows, 10), 3)
    return Scheme(10 if rows <= 10_000 else 5 if rows <= 20_000 else 3, 1)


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
