"""How a tree's error changes with its size, on its training rows and on unseen ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.evaluation.trials import TreeTrial
from dtviz.learn.pruning.cost_complexity import pruning_sequence
from dtviz.learn.pruning.cross_validation import errors_by_size
from dtviz.learn.training import Training
from dtviz.table.model import Numeric
from dtviz.tree.info import info_of
from dtviz.tree.predict import Answers, likeliest, recoded
from dtviz.tree.route import Router
from dtviz.tree.walk import Node, leaves_of, root_of

_DEEPEST = 15
_MOST_SIZES = 24


class SizeError(NamedTuple):
    """`size` is a number of leaves or a depth. `training` is None where the training rows are not at hand."""

    size: int
    unseen: float
    training: float | None


def errors_that_chose_the_size(tree: nx.DiGraph) -> list[SizeError]:
    """The mean squared errors that CART's cross-validation compared, by rising leaves. Empty for any other tree."""
    steps = [step for step in reversed(info_of(tree).pruning) if "cv_error" in step]
    return [SizeError(step["leaves"], step["cv_error"], step["error"]) for step in steps]


def errors_by_leaves(training: Training) -> list[SizeError]:
    """The same for a CART tree whose size was set by hand, from one leaf to twice as many as it has."""
    leaves = len(leaves_of(training.tree))
    steps = [step for step in reversed(pruning_sequence(training.grown)) if step.leaves <= max(2 * leaves, 16)]
    if len(steps) > _MOST_SIZES:
        spaced = set((np.geomspace(1, len(steps), _MOST_SIZES).round() - 1).tolist())
        steps = [step for index, step in enumerate(steps) if index in spaced or step.leaves == leaves]
    if len(steps) < 2:
        return []
    falling = [step.leaves for step in reversed(steps)]
    unseen = errors_by_size(training.grown, falling, training.learner.options.seed).means[::-1].tolist()
    return [SizeError(step.leaves, error, step.error) for step, error in zip(steps, unseen, strict=True)]


def errors_by_depth(unseen: Sequence[TreeTrial], training: TreeTrial | None, depth: int) -> list[SizeError]:
    """The share of wrong classes, or the mean squared error, with the trees cut off at each depth up to `depth`."""
    depths = min(depth, _DEEPEST) + 1
    on_training = [None] * depths if training is None else _mean_losses([training], depths)
    return list(map(SizeError, range(depths), _mean_losses(unseen, depths), on_training))


def _mean_losses(trials: Sequence[TreeTrial], depths: int) -> list[float]:
    totals, weight = np.zeros(depths), 0.0
    for trial in trials:
        sizes = np.ones(len(trial.table)) if trial.table.sizes is None else trial.table.sizes
        totals += [sizes @ losses for losses in _losses_by_depth(trial, depths)]
        weight += sizes.sum()
    return (totals / weight).tolist()


def _losses_by_depth(trial: TreeTrial, depths: int) -> Iterator[Array]:
    tree, table = trial
    answers, router = Answers(tree), Router(tree, table.columns, len(table))
    settled = np.zeros((len(table), answers.width))
    level: list[tuple[Node, tuple[Array, Array]]] = [(root_of(tree), (np.arange(len(table)), np.ones(len(table))))]
    for _ in range(depths):
        outputs, above, level = settled.copy(), level, []
        for node, (rows, shares) in above:
            answer, fork = answers.at(node)[1], router.fork(node, rows, shares)
            outputs[rows] += shares[:, np.newaxis] * answer
            settled[fork.stopped[0]] += fork.stopped[1][:, np.newaxis] * answer
            level += fork.children.items()
        if isinstance(table.target, Numeric):
            yield (outputs[:, 0] - table.target.numbers) ** 2
        else:
            yield likeliest(outputs) != recoded(table.target, answers.labels)
