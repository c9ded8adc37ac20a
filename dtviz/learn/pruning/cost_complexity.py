"""CART's pruning: of the cost-complexity sequence, the subtree with the least cross-validated squared error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from dtviz.learn.grower.graph import GrownTree
from dtviz.learn.grower.nodes import copy_tree
from dtviz.learn.pruning.cross_validation import errors_by_size
from dtviz.learn.pruning.decisions import PruningStep
from dtviz.learn.pruning.pruner import Pruned
from dtviz.learn.pruning.weakest_link import squared_error, weakest_links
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
