"""How a tree came about, for teaching: the figures behind each split, from the grower's own scoring."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from dtviz.learn.criteria import Array
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision, PruningStep
from dtviz.learn.training import Training, reject_idle_seed, train
from dtviz.learn.working.scoring import NodeWorking, node_working
from dtviz.table.model import Table
from dtviz.tree.algorithms import CART, ID3, Traits
from dtviz.tree.predict import predict_table
from dtviz.tree.route import Router
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.walk import path_to


def taught_algorithm(options: LearnOptions, table: Table) -> Traits:
    """The textbook algorithm that the options select, or else ID3 for classes and CART for a number."""
    return options.selected or (CART if table.is_regression else ID3)


def explain(table: Table, options: LearnOptions, **read_options: Any) -> "Explanation":
    """Learns a tree, and keeps what it takes to show the working."""
    training = train(table, replace(options, algorithm=taught_algorithm(options, table).name), read_options)
    reject_idle_seed(training)
    return Explanation(training)


class Explanation:
    """Rows are indexes into `training` or `validation`. Node ids are those of `unpruned`.

    `decisions` are those of hold-out or C4.5's pruning, and `sequence` is CART's, from the whole tree to its root.
    """

    def __init__(self, training: Training) -> None:
        self.learner, self.options, self.algorithm = training.learner, training.learner.options, training.algorithm
        self.training, self.validation = training.table, training.validation
        self.unpruned, self.tree = training.unpruned, training.tree
        self.decisions = [each for each in training.decisions if isinstance(each, HoldOutDecision | ErrorDecision)]
        self.sequence = [each for each in training.decisions if isinstance(each, PruningStep)]
        self.grown = training.grown
        self._router = Router(self.unpruned, self.training.columns, len(self.training))

    def node(self, node: int) -> NodeWorking:
        """The rows of a node, and every feature as a candidate to split them."""
        tree = self.unpruned
        path = tuple((feature_of(tree, each), branch_to(tree, child)) for each, child in pairwise(path_to(tree, node)))
        return node_working(self.grown.encoded, self.algorithm.growth, *self._router.reach(node), path)

    def right_rows(self, step: int) -> tuple[Array, Array]:
        """Masks of the validation rows that are right before hold-out decision `step`, and with its change made."""
        decisions: Sequence[HoldOutDecision] = [each for each in self.decisions if isinstance(each, HoldOutDecision)]
        assert self.validation is not None, "only hold-out pruning has validation rows"
        start = self.unpruned.subgraph([0]) if self.options.prune == "pre" else self.unpruned
        before = predict_table(start, self.validation).codes == self.validation.classes.codes
        for earlier in decisions[:step]:
            if earlier.after > earlier.before:
                before = _changed(before, earlier)
        return before, _changed(before, decisions[step])


def _changed(right: Array, decision: HoldOutDecision) -> Array:
    right = right.copy()
    right[decision.fixed], right[decision.broken] = True, False
    return right
