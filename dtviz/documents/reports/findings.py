"""What a report is written from: a tree, and what was measured of it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isclose
from typing import Literal, NamedTuple

import networkx as nx

from dtviz import progress
from dtviz.diagram.content.groups import fewest_to_describe
from dtviz.diagram.content.measure import shown_counts, shows_weights
from dtviz.learn.evaluation import (
    ClassEvaluation,
    Method,
    NumberEvaluation,
    SizeError,
    TreeTrial,
    errors_by_depth,
    errors_by_leaves,
    errors_that_chose_the_size,
    evaluate,
    ranking_of,
    unseen_trials,
)
from dtviz.learn.importance import giveaway, importances, strongest_differences, worth_of_splits
from dtviz.learn.options import HOLD_OUT_METHODS
from dtviz.learn.recount import recounted
from dtviz.learn.training import Training
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.info import cross_validation_found_nothing, info_of, origin_of
from dtviz.tree.route import has_answer
from dtviz.tree.values import MeanValue, NodeValue, value_of
from dtviz.tree.walk import depth_of, leaves_of, root_of

FEWEST_TO_TELL = 30
# z-scores. The folds' trees share most of their rows, so luck reaches further than it would on a separate table.
_CLEAR_PATTERN, _FAINT_PATTERN = 3.0, 1.65
# Even one question about a column that gives the answer does better than this.
_LOOSE_AUC, _LOOSE_R2 = 0.9, 0.5


@dataclass(frozen=True, eq=False)
class Findings:
    """A tree and its measures. `training` is None if it was given. `folds` counts the trees that `evaluation` tried.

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
    by_leaves: Sequence[SizeError]
    by_depth: Sequence[SizeError]
    pruned_afresh: bool = False
    # The name of the model whose predictions are the target.
    imitates: str | None = None
    giveaway: "_Giveaway | None" = None
    # Trees of one question, where no reliable grouping was found.
    differences: Sequence[nx.DiGraph] = ()

    @property
    def counted_table(self) -> Table:
        """The table without any rows that were held out for pruning."""
        return self.training.table if self.training else self.table

    @property
    def fewest_rows(self) -> int:
        """The fewest rows whose figures the report gives."""
        return fewest_to_describe(self.table.samples, self.table.is_regression)

    @property
    def group_count(self) -> int:
        """How many leaves have rows."""
        return sum(value_of(self.tree, leaf).samples != 0 for leaf in leaves_of(self.tree))

    @property
    def other_table(self) -> Literal["test_table", "given_table"]:
        """Whose rows `retested` counts."""
        return "test_table" if self.evaluation and self.evaluation.method == "test" else "given_table"

    @property
    def is_cross_validated(self) -> bool:
        """Whether other trees, made in the same way from part of the table, were tried in this one's place."""
        return self.evaluation is not None and self.evaluation.method in ("folds", "part", "later")

    @cached_property
    def failure(self) -> Literal["nothing_predicts", "tree_fails", "past_only"] | None:
        """Why the tree's groups are not to be believed, where cross-validation shows that."""
        if cross_validation_found_nothing(info_of(self.tree)) or (self.training and self.training.found_nothing):
            return "nothing_predicts"
        unseen = self.evaluation
        if len(self.tree) == 1 or not unseen or not self.is_cross_validated or unseen.rows < FEWEST_TO_TELL:
            return None
        if any(split.beyond_luck for split in worth_of_splits(self.tree, self.counted_table)):
            failure: Literal["tree_fails", "past_only"] = "past_only" if unseen.method == "later" else "tree_fails"
            return failure if unseen.association < _FAINT_PATTERN else None
        return "nothing_predicts" if unseen.association < _CLEAR_PATTERN else None

    @cached_property
    def importances(self) -> dict[str, float]:
        """Each feature's share of the gain, the largest first. A tree that failed has none."""
        return {} if self.failure else importances(self.tree, self.table)


class _Giveaway(NamedTuple):
    """A column that gives the answer almost alone, its AUC or R², the findings without it, and any `second` such."""

    feature: str
    score: float
    without: Findings
    second: str | None


def screened(findings: Findings, test: Table | None) -> Findings:
    """The findings of a learnt tree, with its strongest single differences if it failed, or else with any giveaway."""
    assert findings.training
    if findings.failure:
        return replace(findings, differences=strongest_differences(findings.training.table))
    if _is_far_from_perfect(findings.on_training) or not (found := giveaway(findings.training)):
        return findings
    without = measure_training(found.without, with_only(findings.table, found.without.table.columns), test)
    second = None if _is_far_from_perfect(without.on_training) else giveaway(found.without)
    return replace(
        findings, giveaway=_Giveaway(found.feature, found.score, without, second.feature if second else None)
    )


def _is_far_from_perfect(own: ClassEvaluation | NumberEvaluation | None) -> bool:
    """Whether a tree fits its own rows so loosely that no column can give the answer, which saves trying each."""
    if isinstance(own, NumberEvaluation):
        return not own.by_medians and own.errors.r2 < _LOOSE_R2
    ranking = ranking_of(own, own.labels[0]) if own and len(own.labels) == 2 else None
    return ranking is not None and ranking.auc < _LOOSE_AUC


def with_only(table: Table, features: Container[Label]) -> Table:
    return replace(table, features=tuple(column for column in table.features if column.name in features))


def measure_training(training: Training, table: Table, test: Table | None) -> Findings:
    """Measures a learnt tree. `table` is all that was read, with any rows that were held out for pruning."""
    tree, own, guess = training.tree, TreeTrial(training.tree, training.table), _best_single_answer(training.tree)
    retested = None if test is None else recounted(tree, test)
    unseen: list[TreeTrial] = []
    evaluation, on_training = None, evaluate([own], "training", guess)
    if retested is not None and _count_alike(tree, retested):  # the training table was given as the test table
        evaluation, retested = on_training, None
    elif test is not None:
        unseen = [TreeTrial(tree, test)]
        evaluation = evaluate(unseen, "test", guess)
    elif table.samples > 1:
        unseen, method = unseen_trials(training, table)
        evaluation = evaluate(unseen, method, guess)
    progress.report("Measuring the tree")
    algorithm, by_leaves = training.algorithm, errors_that_chose_the_size(tree)
    if algorithm.traits.two_way and not algorithm.cross_validates and algorithm.pruning not in HOLD_OUT_METHODS:
        by_leaves = errors_by_leaves(training)
    return Findings(
        tree=tree,
        table=table,
        training=training,
        evaluation=evaluation,
        folds=len(unseen),
        pruned_afresh=any(info_of(trial.tree).pruning for trial in unseen),
        on_training=on_training if unseen else None,
        retested=retested,
        by_leaves=by_leaves,
        by_depth=errors_by_depth(unseen, own, depth_of(tree)) if unseen and not by_leaves else [],
    )


def measure_finished_tree(given: nx.DiGraph, shown: nx.DiGraph, table: Table, test: Table | None) -> Findings:
    """Measures the `given` tree's predictions. `shown` is the same tree, with the figures that it lacked filled in."""
    progress.report("Measuring the tree")
    counted, guess, by_leaves = recounted(given, table), _best_single_answer(shown), errors_that_chose_the_size(given)
    tried, retested = (table, counted) if test is None else (test, recounted(given, test))
    method: Method = "unknown" if test is None else "test"
    # Whoever steered a tree may have gone by the rows that it counts, and its open parts were grown on them.
    if _was_learnt_from(given, retested) or (info_of(shown).steered and _count_alike(shown, retested)):
        method = "training"
    has_both = method == "test" and _was_learnt_from(given, counted)
    # A bare dict has no answers to give where it is cut off.
    has_depths = method == "test" and not by_leaves and has_answer(value_of(given, root_of(given)))
    return Findings(
        tree=shown,
        table=table,
        training=None,
        evaluation=evaluate([TreeTrial(given, tried)], method, guess),
        folds=1,
        on_training=evaluate([TreeTrial(given, table)], "training", guess) if has_both else None,
        retested=None if _count_alike(shown, retested) else retested,
        by_leaves=by_leaves,
        by_depth=errors_by_depth([TreeTrial(given, tried)], None, depth_of(given)) if has_depths else [],
    )


def _best_single_answer(tree: nx.DiGraph) -> Label:
    root = value_of(tree, root_of(tree))
    if isinstance(root, MeanValue):
        return root.mean or 0.0
    counts = shown_counts(root)
    return max(counts, key=lambda label: (round(counts[label], 9), label == root.prediction))


def _was_learnt_from(tree: nx.DiGraph, counted: nx.DiGraph) -> bool:
    """Whether a tree was grown on the rows that its copy has `counted`. A dict's or a model's counts may be any."""
    info = info_of(tree)
    origin = origin_of(info)
    has_own_counts = info.algorithm is not None if origin is None else not origin.counted_from_data
    return has_own_counts and _count_alike(tree, counted)


def _count_alike(first: nx.DiGraph, second: nx.DiGraph) -> bool:
    """Whether each node has the same figures in both. Two different tables would hardly ever divide so."""
    return all(_has_same_rows(value_of(first, node), value_of(second, node)) for node in first)


def _has_same_rows(first: NodeValue, second: NodeValue) -> bool:
    if first.samples is None:
        return False
    pairs = [(first.samples, second.samples or 0)]
    if not shows_weights(first) and not shows_weights(second):
        pairs += [(rows, shown_counts(second).get(label, 0)) for label, rows in shown_counts(first).items()]
        if isinstance(first, MeanValue) and isinstance(second, MeanValue) and first.mean is not None:
            pairs.append((first.mean, second.mean or 0))
    return all(isclose(one, other, rel_tol=1e-6, abs_tol=1e-12) for one, other in pairs)
