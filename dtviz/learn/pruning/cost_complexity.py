"""CART's pruning: of the cost-complexity sequence, the subtree with the least cross-validated squared error.

See Breiman et al., Classification and Regression Trees, chapter 3.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import Batch, EncodedTable
from dtviz.learn.grower.grow import GrownTree, grow_on_samples
from dtviz.learn.grower.nodes import GrownNode, copy_tree, splits_of
from dtviz.learn.grower.two_way import rows_by_node
from dtviz.learn.pruning.decisions import Pruned, PruningStep
from dtviz.learn.sampling import Sample, stratified_folds
from dtviz.learn.significance import LEVEL, chi_squared_limit, g_statistic, independent_rows
from dtviz.table.model import Table


class Link(NamedTuple):
    """Splits that are cut together when a leaf costs `alpha`. `nodes` begin with the top one, and each adds a leaf."""

    alpha: float
    nodes: list[GrownNode]


class RankedTree(NamedTuple):
    """A tree, with its links from the weakest to the strongest."""

    root: GrownNode
    links: list[Link]

    def cut_to(self, max_leaves: float) -> "RankedTree":
        """Cuts the weakest links, in place, until the tree has at most so many leaves."""
        links = self.links[::-1]
        leaves = 1 + sum(len(link.nodes) for link in links)
        while leaves > max_leaves:
            nodes = links.pop().nodes
            nodes[0].split, nodes[0].reason, leaves = None, "pruned", leaves - len(nodes)
        return RankedTree(self.root, links[::-1])


class ErrorsBySize(NamedTuple):
    """The mean squared errors of the trees of at most 1, 2, 3… leaves.

    `luck` is how far below the root's error each may come by chance: the standard error of their difference.
    """

    means: Array
    standard_errors: Array
    luck: Array
    folds: Sequence[tuple[RankedTree, Sample]]


@dataclass(frozen=True)
class CostComplexityPruner:
    """Chooses among the subtrees of up to `max_leaves`: by `alpha` if it is given, or else by cross-validation.

    With `one_fold_may_do`, the other folds are skipped if the largest subtree does best on the first.
    """

    alpha: float | None = None
    max_leaves: float = inf
    seed: int | None = None
    one_fold_may_do: bool = False

    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        return chosen_subtree(grown, *self.choose(grown, pruning_sequence(grown, weakest_links(grown.root))))

    def choose(
        self, grown: GrownTree, steps: list[PruningStep], errors: ErrorsBySize | None = None
    ) -> tuple[list[PruningStep], ErrorsBySize | None]:
        """The steps with one marked as chosen, and any errors on held-out rows. Those may be known already."""
        first = next(index for index, step in enumerate(steps) if step.leaves <= self.max_leaves)
        if self.alpha is not None:
            return _with_chosen(steps, max(first, sum(step.alpha <= self.alpha for step in steps) - 1)), None
        if first == len(steps) - 1:
            return _with_chosen(steps, first), None
        errors = errors or errors_by_size(grown, steps[first].leaves, self.seed, self.one_fold_may_do)
        sizes = [step.leaves - 1 for step in steps[first:]]
        means, spreads, luck = errors.means[sizes], errors.standard_errors[sizes], errors.luck[sizes]
        # Of equally good subtrees, the smallest. The last is the root alone.
        best = int(np.flatnonzero(means[:-1] <= means[:-1].min() * (1 + 1e-9))[-1])
        # The best of many subtrees may beat the root by luck, so it must do so by a margin. But in a small table
        # the folds can disagree enough to hide a first split that is plainly real.
        if means[-1] - means[best] <= luck[best] and not _first_split_is_significant(grown):
            best = len(means) - 1
        figures = zip(steps[first:], means.tolist(), spreads.tolist(), strict=True)
        tested = [replace(step, cv_error=error, cv_standard_error=spread) for step, error, spread in figures]
        return _with_chosen(steps[:first] + tested, first + best), errors


def pruning_sequence(grown: GrownTree, links: Sequence[Link]) -> list[PruningStep]:
    """From the whole tree to its root alone. Links of equal strength are cut in one step."""
    ids, weight = grown.split_ids(), grown.root.weight
    added = [sum(map(error_removed, link.nodes)) / weight for link in links]
    error = grown.root.squared_error / weight - sum(added)
    steps = [PruningStep(0.0, 1 + len(ids), max(error, 0.0), ())]
    for link, error in zip(links, added, strict=True):
        last = steps[-1]
        step = PruningStep(link.alpha, last.leaves - len(link.nodes), last.error + error, (ids[link.nodes[0]],))
        if last.nodes and link.alpha <= last.alpha * (1 + 1e-9):
            steps[-1] = replace(step, alpha=last.alpha, nodes=tuple(sorted(last.nodes + step.nodes)))
        else:
            steps.append(step)
    return steps


def _first_split_is_significant(grown: GrownTree) -> bool:
    """Allows for the number of two-way splits that it was the best of (Bonferroni's correction)."""
    encoded, split = grown.encoded, grown.root.split
    if split is None or encoded.targets is not None:
        return False
    feature = split.feature
    cuts, groupings = len(encoded.distinct_numbers(feature)), 2 ** min(int(encoded.widths[feature]) - 1, 900)
    tried = len(encoded.columns) * (cuts if encoded.numeric[feature] else groupings)
    everything = np.arange(len(table := encoded.table))
    rows = independent_rows(table, everything, np.ones(len(table)) if table.sizes is None else table.sizes)
    degrees = int(np.count_nonzero(grown.root.counts)) - 1
    return bool(g_statistic(rows, split.gain) > chi_squared_limit(degrees, LEVEL / tried))


def _with_chosen(steps: list[PruningStep], chosen: int) -> list[PruningStep]:
    return [*steps[:chosen], replace(steps[chosen], chosen=True), *steps[chosen + 1 :]]


def chosen_subtree(grown: GrownTree, steps: Sequence[PruningStep], errors: ErrorsBySize | None) -> Pruned:
    """The tree with the steps taken as far as the chosen one."""
    chosen = next(index for index, step in enumerate(steps) if step.chosen)
    if cut := {node for step in steps[: chosen + 1] for node in step.nodes}:
        grown = replace(grown, root=copy_tree(grown.root))
        for number, (node, _, _) in enumerate(list(grown.preorder())):
            if number in cut:
                node.split, node.reason = None, "pruned"
    folds = [(tree.cut_to(steps[chosen].leaves).root, test) for tree, test in errors.folds] if errors else []
    return Pruned(grown.graph(), steps, folds)


def error_removed(node: GrownNode) -> float:
    return node.squared_error - sum(child.squared_error for child in node.split.children.values()) if node.split else 0


def weakest_links(root: GrownNode) -> list[Link]:
    """In the order that they are cut. Errors are divided by the table's weight, as scikit-learn's are.

    A split below it goes with a link, and is not a link itself, unless it is the weaker. So from the bottom up, each
    split takes in the strongest links below it for as long as they are no weaker than what it has become.
    """
    below: dict[GrownNode, list[tuple[float, int, Link]]] = {}
    for order, (node, split) in enumerate(reversed(list(splits_of(root)))):
        *smaller, heap = sorted((below.pop(child, []) for child in split.children.values()), key=len)
        for entry in (entry for each in smaller for entry in each):
            heappush(heap, entry)
        error, nodes = error_removed(node) / root.weight, [node]
        while heap and heap[0][2].alpha >= error / len(nodes) * (1 - 1e-9):
            strongest = heappop(heap)[2]
            error += strongest.alpha * len(strongest.nodes)
            nodes += strongest.nodes
        heappush(heap, (-error / len(nodes), order, Link(error / len(nodes), nodes)))
        below[node] = heap
    return sorted((link for _, _, link in below.get(root, [])), key=lambda link: link.alpha)


def ranked(root: GrownNode, max_leaves: float) -> RankedTree:
    return RankedTree(root, weakest_links(root)).cut_to(max_leaves)


def scheme_for(rows: int) -> tuple[int, int]:
    """How many folds, and how many deals. Three deals make a small table's seed matter less."""
    if rows <= 2_000:
        return min(rows, 10), 3
    return 10 if rows <= 10_000 else 5 if rows <= 20_000 else 3, 1


def errors_by_size(grown: GrownTree, max_leaves: int, seed: int | None, one_fold_may_do: bool = False) -> ErrorsBySize:
    """Cross-validates the way that a tree was grown. Each fold's own tree is pruned to each size."""
    encoded, table = grown.encoded, grown.encoded.table
    count, repeats = scheme_for(table.samples)
    seeds = range((seed or 0) * repeats, ((seed or 0) + 1) * repeats)
    trainings, tests = zip(*(fold for each in seeds for fold in stratified_folds(table, count, each)), strict=True)
    trees = (ranked(root, max_leaves) for root in grow_on_samples(encoded, grown.growth, trainings))
    errors = held_out_errors(encoded, trees, tests, max_leaves, one_fold_may_do)
    # Repeats test the same rows again, so they make the means no more certain.
    return errors._replace(standard_errors=errors.standard_errors * sqrt(repeats), luck=errors.luck * sqrt(repeats))


def held_out_errors(
    encoded: EncodedTable,
    trees: Iterable[RankedTree],
    tests: Sequence[Sample],
    max_leaves: int,
    one_fold_may_do: bool = False,
) -> ErrorsBySize:
    """Tries each tree, at each size, on its own test rows. `trees` may grow them as they are asked for."""
    sums, folds, waiting = [], [], iter(trees)
    for done, test in enumerate(tests):
        with progress.stage("Choosing the tree's size", done / len(tests)):
            tree, held_out = next(waiting), Batch.root(encoded, test)
            of_root, own = _loss(tree.root, encoded, held_out.rows), np.empty((2, max_leaves, 5))
            for leaves, loss in _losses(tree, encoded, held_out.rows):
                # These figures also stand for the larger sizes, until the next subtree fits.
                own[:, leaves - 1 :] = [[_sums(each, held_out, encoded)] for each in (loss, of_root - loss)]
            sums.append(own)
            folds.append((tree, test))
        if one_fold_may_do and not done and tree.links and own[0, :, 1].argmin() == leaves - 1:
            break
    errors, savings = map(_mean_and_standard_error, np.sum(sums, axis=0))
    return ErrorsBySize(*errors, savings[1], folds)


def _losses(tree: RankedTree, encoded: EncodedTable, rows: Array) -> Iterator[tuple[int, Array]]:
    """From the root alone to the whole tree: the number of leaves, and the squared error of each of these rows."""
    reached, loss, leaves = dict(rows_by_node(tree.root, encoded, rows)), _loss(tree.root, encoded, rows), 1
    yield leaves, loss
    for link in reversed(tree.links):
        for child in (child for node in link.nodes if node.split for child in node.split.children.values()):
            loss[reached[child]] = _loss(child, encoded, rows[reached[child]])
        yield (leaves := leaves + len(link.nodes)), loss


def _loss(node: GrownNode, encoded: EncodedTable, rows: Array) -> Array:
    if encoded.targets is not None:
        return (encoded.targets[rows] - node.mean) ** 2
    shares = np.array(node.counts) / node.weight
    return (1 - 2 * shares + shares @ shares)[encoded.classes[rows]]


def _sums(values: Array, batch: Batch, encoded: EncodedTable) -> tuple[Any, ...]:
    """The sums of w and wx, and of w², w²x and w²x², over units of weight w and mean value x.

    The units are what is independent: the rows, or the groups if there are any.
    """
    sizes = np.ones(len(values)) if batch.weights is None else batch.weights
    if (groups := encoded.table.groups) is not None:
        totals, sizes = (np.bincount(groups[batch.rows], each) for each in (sizes * values, sizes))
        return sizes.sum(), totals.sum(), sizes @ sizes, sizes @ totals, totals @ totals
    squares = sizes if encoded.weights is None else sizes * encoded.weights[batch.rows]
    # Not `@`: BLAS wakes its threads for each product, which takes far longer than the sum on a busy machine.
    return sizes.sum(), (sizes * values).sum(), squares.sum(), (squares * values).sum(), (squares * values**2).sum()


def _mean_and_standard_error(sums: Array) -> tuple[Array, Array]:
    weight, total, squares, first, second = sums.T
    means = total / weight
    return means, np.sqrt(np.maximum(second - 2 * means * first + means**2 * squares, 0)) / weight
