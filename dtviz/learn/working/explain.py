"""How a tree came about, for teaching: the figures behind each split, from the grower's own scoring."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Any

import networkx as nx
import numpy as np

from dtviz.errors import TreeError
from dtviz.learn.criteria import ENTROPY, GINI, Array, Impurity, gain_ratio, plain_numbers
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.choice import Choice
from dtviz.learn.grower.encoding import FeatureGroup
from dtviz.learn.grower.histogram import histogram
from dtviz.learn.grower.partition import Partition
from dtviz.learn.grower.scores import Scores
from dtviz.learn.grower.split_rules import EACH_CATEGORY, Threshold
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision
from dtviz.learn.training import Training, reject_idle_seed, train
from dtviz.learn.working.model import Candidate, CandidateBranch, Curve, NodeWorking
from dtviz.table.model import Categorical, Table
from dtviz.tree.predict import predict_table
from dtviz.tree.route import Router


def explain(table: Table, options: LearnOptions, **read_options: Any) -> "Explanation":
    """Learn a tree, and keep what it takes to show the working. A table of classes gets ID3 unless told otherwise."""
    if options.selected_algorithm is None:
        options = replace(options, algorithm="cart" if table.is_regression else "id3")
    training = train(table, options, read_options)
    reject_idle_seed(training)
    return Explanation(training)


class Explanation:
    """Rows are indexes into `training` or `validation`. Node ids are those of `unpruned`."""

    training: Table
    validation: Table | None
    unpruned: nx.DiGraph
    tree: nx.DiGraph
    decisions: Sequence[HoldOutDecision | ErrorDecision]

    def __init__(self, training: Training) -> None:
        self.options, self.algorithm = training.learner.options, training.algorithm
        self.training, self.validation = training.table, training.validation
        self.unpruned, self.tree = training.unpruned, training.tree
        self.decisions = [each for each in training.decisions if isinstance(each, HoldOutDecision | ErrorDecision)]
        self._encoded = training.grown.encoded
        self._splitter: Any = self.algorithm.growth.splitter
        self._chooser = self.algorithm.growth.chooser
        self._features = {column.name: index for index, column in enumerate(self._encoded.columns)}
        self._router = Router(self.unpruned, self.training.columns, len(self.training))

    def node(self, node: int) -> NodeWorking:
        """The rows of a node, and every feature as a candidate to split them."""
        if node not in self.unpruned:
            raise TreeError(f"The unpruned tree has no node {node}.")
        rows, weights = self._router.reach(node)
        if (sizes := Batch.root(self._encoded).weights) is not None:
            weights = weights * sizes[rows]
        batch = Batch.of_one_node(self._encoded, rows, None if (weights == 1).all() else weights)
        counts, candidates, winner, average = batch.counts[0], [], None, None
        if len(rows) and self._features:
            scores = self._splitter.score(self._encoded, batch)
            choice = self._chooser.choose(self._encoded, scores, batch.counts.sum(axis=1))
            candidates = [self._candidate(column.name, batch, scores, choice) for column in self.training.features]
            winner = self._encoded.columns[choice.feature[0]].name if choice.found[0] else None
            if choice.average_gain is not None and not np.isnan(choice.average_gain[0]):
                average = choice.average_gain.item()
        return NodeWorking(node, rows, weights, *_mix(counts), tuple(candidates), winner, average)

    def right_rows(self, step: int) -> tuple[Array, Array]:
        """Masks of the validation rows that are right before hold-out decision `step`, and with its change made."""
        decisions = [each for each in self.decisions if isinstance(each, HoldOutDecision)]
        assert self.validation is not None, "only hold-out pruning has validation rows"
        start = self.unpruned.subgraph([0]) if self.options.prune == "pre" else self.unpruned
        before = predict_table(start, self.validation).codes == self.validation.classes.codes
        for earlier in decisions[:step]:
            if earlier.after > earlier.before:
                before = _changed(before, earlier)
        return before, _changed(before, decisions[step])

    def _candidate(self, name: str, batch: Batch, scores: Scores, choice: Choice) -> Candidate:
        encoded, feature = self._encoded, self._features[name]
        lower, upper = scores.lower[feature].item(), scores.upper[feature].item()
        threshold = self._splitter.threshold(encoded, feature, lower, upper) if upper else None
        # A numeric feature with no cut keeps its known rows together, and so scores nothing.
        rule = threshold or (Threshold(inf, len(encoded.table)) if encoded.numeric[feature] else EACH_CATEGORY)
        partition = self._splitter.partition(encoded, batch, np.array([feature]), [rule])
        figures, known = partition.measures(), partition.known.sum(axis=0)
        correction = self._chooser.cut_penalty(scores.cuts[feature], batch.counts.sum())
        return Candidate(
            feature=name,
            valid=choice.valid[feature].item(),
            branches=self._branches(feature, threshold, batch, partition),
            missing_rows=batch.rows[encoded.columns[feature].take(batch.rows).missing],
            known_counts=tuple(plain_numbers(known)),
            known_share=float(known.sum() / batch.counts.sum()),
            known_entropy=ENTROPY.of(known[np.newaxis]).item(),
            remainder=float(ENTROPY.weighted_of(partition.known).sum() / (known.sum() or 1)),
            gain=figures.gain.item(),
            split_information=figures.split_information.item(),
            gain_ratio=gain_ratio(figures.gain - correction, figures.split_information).item(),
            gini_index=figures.gini_index.item(),
            threshold=threshold.value if threshold else None,
            curve=self._curve(feature, batch) if threshold else None,
            mdl_correction=correction.item(),
            reaches_average=None if choice.reaches_average is None else choice.reaches_average[feature].item(),
        )

    def _branches(
        self, feature: int, threshold: Threshold | None, batch: Batch, partition: Partition
    ) -> tuple[CandidateBranch, ...]:
        column = self._encoded.columns[feature]
        if isinstance(column, Categorical):
            tests = [("=", value) for value in column.values]
        else:
            tests = [("<=", threshold.value), (">", threshold.value)] if threshold else []
        weights = np.ones(len(batch.rows)) if batch.weights is None else batch.weights
        sizes = np.bincount(partition.branch_of_entries, minlength=len(tests))
        entries = np.split(np.argsort(partition.branch_of_entries, kind="stable"), np.cumsum(sizes))
        shares = (partition.known_weights / (partition.known_weights.sum() or 1)).tolist()
        return tuple(
            CandidateBranch(op, value, batch.rows[own], weights[own], *_mix(counts), share)
            for (op, value), own, counts, share in zip(tests, entries, partition.known, shares, strict=False)
        )

    def _curve(self, feature: int, batch: Batch) -> Curve:
        encoded = self._encoded
        code_bits = len(encoded.distinct_numbers(feature)).bit_length()
        group = FeatureGroup(slice(feature, feature + 1), numeric=True, ordered=True, code_bits=code_bits)
        counted = histogram(encoded, group, batch)
        cuts = self._splitter.allowed_cuts(encoded, group, counted)

        def decrease(impurity: Impurity) -> Array:
            before, after = impurity.weighted_of(counted.known), cuts.scored(impurity).remainder
            return np.maximum(before - after, 0) / batch.counts.sum()

        lower, upper = (encoded.numbers(feature, counted.codes(cuts.places + step)) for step in (0, 1))
        gini_indexes = np.maximum(GINI.of(batch.counts) - decrease(GINI), 0)
        return Curve(lower / 2 + upper / 2, decrease(ENTROPY), gini_indexes, lower, upper)


def _mix(counts: Array) -> tuple[tuple[float, ...], float, float, float]:
    """Class weights, their sum, entropy and Gini impurity."""
    line = counts[np.newaxis]
    return (
        tuple(plain_numbers(counts)),
        plain_numbers(line.sum(axis=1))[0],
        ENTROPY.of(line).item(),
        GINI.of(line).item(),
    )


def _changed(right: Array, decision: HoldOutDecision) -> Array:
    right = right.copy()
    right[decision.fixed], right[decision.broken] = True, False
    return right
