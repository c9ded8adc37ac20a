"""What a report is written from: a tree, and what was measured of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose
from typing import Literal

import networkx as nx

from dtviz import progress
from dtviz.diagram.content.measure import shown_counts
from dtviz.learn.algorithms import TEXTBOOK_ROWS
from dtviz.learn.evaluation.importance import SplitWorth, worth_of_splits
from dtviz.learn.evaluation.scores import ClassEvaluation, Method, NumberEvaluation
from dtviz.learn.evaluation.tree_size import SizeError, errors_by_depth, errors_by_leaves, errors_that_chose_the_size
from dtviz.learn.evaluation.trials import Trial, cross_validation_trials, evaluate
from dtviz.learn.options import HOLD_OUT_METHODS
from dtviz.learn.recount import recounted
from dtviz.learn.training import Training
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.info import cross_validation_found_nothing, info_of
from dtviz.tree.origin import origin_of
from dtviz.tree.values import MeanValue, NodeValue, value_of
from dtviz.tree.walk import depth_of, root_of

FEWEST_TO_TELL = 30
# z-scores. The folds' trees share most of their rows, so luck reaches further than it would on a separate table.
_CLEAR_PATTERN, _FAINT_PATTERN = 3.0, 1.65


@dataclass(frozen=True, eq=False)
class Findings:
    """`training` is None for a tree that was given. `folds` counts the trees that `evaluation` tried.

    `evaluation` is the fairest measure at hand, and is None for one row, which cannot be both learnt from and tested
    on. `on_training` is a less fair one to set beside it. `retested` is the tree with its nodes counting the rows of
    `evaluation`, where the tree itself was tried on rows other than those that it counts.
    """

    tree: nx.DiGraph
    table: Table
    training: Training | None
    evaluation: ClassEvaluation | NumberEvaluation | None
    folds: int
    on_training: ClassEvaluation | NumberEvaluation | None
    retested: nx.DiGraph | None
    splits: Sequence[SplitWorth]
    by_leaves: Sequence[SizeError]
    by_depth: Sequence[SizeError]
    # The name of the model whose predictions are the target.
    imitates: str | None = None

    @property
    def is_tiny(self) -> bool:
        """Whether the table is so small that hardly any split could be told from luck."""
        return self.table.samples <= TEXTBOOK_ROWS

    @property
    def failure(self) -> Literal["nothing_predicts", "tree_fails"] | None:
        """Why the tree's groups are not to be believed, where cross-validation shows that."""
        if cross_validation_found_nothing(info_of(self.tree)) or (self.training and self.training.found_nothing):
            return "nothing_predicts"
        unseen = self.evaluation
        if len(self.tree) == 1 or not unseen or unseen.method not in ("folds", "part") or unseen.rows < FEWEST_TO_TELL:
            return None
        if any(split.beyond_luck for split in self.splits):
            return "tree_fails" if unseen.association < _FAINT_PATTERN else None
        return "nothing_predicts" if unseen.association < _CLEAR_PATTERN else None


def measure_training(training: Training, table: Table, test: Table | None) -> Findings:
    """`table` is all that was read, with any rows that were held out for pruning."""
    tree, own, guess = training.tree, Trial(training.tree, training.table), _best_single_answer(training.tree)
    trials: list[Trial] = []
    method: Method = "test"
    if test is not None:
        trials = [Trial(tree, test)]
    elif table.samples > 1:
        trials = cross_validation_trials(table, training.learner)
        method = "folds" if sum(trial.table.samples for trial in trials) == table.samples else "part"
    progress.report("Measuring the tree")
    by_leaves = errors_that_chose_the_size(tree)
    algorithm = training.algorithm
    if algorithm.name == "cart" and not algorithm.cross_validates and algorithm.pruning not in HOLD_OUT_METHODS:
        by_leaves = errors_by_leaves(training)
    return Findings(
        tree=tree,
        table=table,
        training=training,
        evaluation=evaluate(trials, method, guess) if trials else None,
        folds=len(trials),
        on_training=evaluate([own], "training", guess),
        retested=None if test is None else recounted(tree, test),
        splits=list(worth_of_splits(tree, training.table)),
        by_leaves=by_leaves,
        by_depth=errors_by_depth(trials, own, depth_of(tree)) if trials and not by_leaves else [],
    )


def measure_finished_tree(given: nx.DiGraph, shown: nx.DiGraph, table: Table, test: Table | None) -> Findings:
    """`given` makes the predictions. `shown` is the same tree, with the figures that it lacked filled in."""
    progress.report("Measuring the tree")
    own, counted, guess = Trial(given, table), recounted(given, table), _best_single_answer(shown)
    is_training = _counts_its_training_rows(given) and _count_alike(given, counted)
    by_leaves = errors_that_chose_the_size(given)
    if test is None:
        evaluation, on_training = evaluate([own], "training" if is_training else "unknown", guess), None
        retested, by_depth = None if _count_alike(shown, counted) else counted, []
    else:
        trials = [Trial(given, test)]
        evaluation = evaluate(trials, "test", guess)
        on_training = evaluate([own], "training", guess) if is_training else None
        retested = recounted(given, test)
        by_depth = [] if by_leaves else errors_by_depth([Trial(shown, test)], None, depth_of(given))
    splits = list(worth_of_splits(counted, table))
    return Findings(shown, table, None, evaluation, 1, on_training, retested, splits, by_leaves, by_depth)


def _best_single_answer(tree: nx.DiGraph) -> Label:
    root = value_of(tree, root_of(tree))
    if isinstance(root, MeanValue):
        return root.mean or 0.0
    counts = shown_counts(root)
    return max(counts, key=lambda label: (round(counts[label], 9), label == root.prediction))


def _counts_its_training_rows(tree: nx.DiGraph) -> bool:
    """A dict or a model may have had its counts filled in from any table."""
    info = info_of(tree)
    origin = origin_of(info)
    return info.algorithm is not None if origin is None else not origin.counted_from_data


def _count_alike(first: nx.DiGraph, second: nx.DiGraph) -> bool:
    """Whether each node has as many rows in both. Two different tables would hardly ever divide so."""
    return all(_as_many(value_of(first, node), value_of(second, node)) for node in first)


def _as_many(first: NodeValue, second: NodeValue) -> bool:
    return first.samples is not None and isclose(first.samples, second.samples or 0, rel_tol=1e-6, abs_tol=1e-6)
