"""How a tree came about, for teaching: the figures behind each split, from the grower's own scoring."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dtviz.errors import TreeError
from dtviz.learn.criteria import Array
from dtviz.learn.grower.multiway import MultiwaySplitter
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision, PruningStep
from dtviz.learn.training import Training, reject_idle_seed, train
from dtviz.learn.working.model import Candidate, NodeWorking, RowSet
from dtviz.learn.working.multiway import multiway_candidate
from dtviz.learn.working.row_sets import row_set
from dtviz.learn.working.scored_node import ScoredNode, score_node
from dtviz.learn.working.two_way import two_way_candidate
from dtviz.table.model import Table
from dtviz.tree.predict import predict_table
from dtviz.tree.route import Router
from dtviz.tree.rules import conditions_to


def explain(table: Table, options: LearnOptions, **read_options: Any) -> "Explanation":
    """Learn a tree, and keep what it takes to show the working. A table of classes gets ID3 unless told otherwise."""
    if options.selected_algorithm is None:
        options = replace(options, algorithm="cart" if table.is_regression else "id3")
    training = train(table, options, read_options)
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
        self._encoded = training.grown.encoded
        self._router = Router(self.unpruned, self.training.columns, len(self.training))

    def rows_at(self, node: int) -> RowSet:
        """The rows of a node, without the cost of scoring its candidates."""
        return self._row_set(*self._reach(node))

    def node(self, node: int) -> NodeWorking:
        """The rows of a node, and every feature as a candidate to split them."""
        working = self.of_rows(*self._reach(node))
        asked = {condition.feature for condition in conditions_to(self.unpruned, node)}
        candidates = (
            replace(each, exclusion="asked") if each.exclusion == "constant" and each.feature in asked else each
            for each in working.candidates
        )
        return replace(working, node=node, candidates=tuple(candidates))

    def of_rows(self, rows: Array, shares: Array) -> NodeWorking:
        """As `node`, for any rows. `shares` is the part of each row that is here. The node's id is -1."""
        whole = self._row_set(rows, shares)
        if not len(rows) or not self.training.features:
            return NodeWorking(**vars(whole), node=-1, candidates=(), winner=None, average_gain=None)
        scored = score_node(self._encoded, self.algorithm.growth, whole)
        choice, columns = scored.choice, self._encoded.columns
        features = {column.name: index for index, column in enumerate(columns)}
        average = np.nan if choice.average_gain is None else choice.average_gain.item()
        return NodeWorking(
            **vars(whole),
            node=-1,
            candidates=tuple(_candidate(scored, features[column.name]) for column in self.training.features),
            winner=columns[choice.feature[0]].name if choice.found[0] else None,
            average_gain=None if np.isnan(average) else average,
        )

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

    def _reach(self, node: int) -> tuple[Array, Array]:
        if node not in self.unpruned:
            raise TreeError(f"The unpruned tree has no node {node}.")
        return self._router.reach(node)

    def _row_set(self, rows: Array, shares: Array) -> RowSet:
        sizes = self.training.sizes
        return row_set(self.training, rows, shares if sizes is None else shares * sizes[rows])


def _candidate(node: ScoredNode, feature: int) -> Candidate:
    splitter = node.growth.splitter
    if isinstance(splitter, TwoWaySplitter):
        return two_way_candidate(node, splitter, feature)
    assert isinstance(splitter, MultiwaySplitter)
    return multiway_candidate(node, splitter, feature)


def _changed(right: Array, decision: HoldOutDecision) -> Array:
    right = right.copy()
    right[decision.fixed], right[decision.broken] = True, False
    return right
