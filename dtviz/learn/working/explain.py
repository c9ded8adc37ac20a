"""How a tree came about, for teaching: the figures behind each split, from the grower's own scoring."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from dtviz.errors import TreeError
from dtviz.learn.criteria import ENTROPY, GINI, Array, gain_ratio
from dtviz.learn.grower.choice import Choice, choose, mdl_correction
from dtviz.learn.grower.cuts import find_cuts
from dtviz.learn.grower.encoding import FeatureGroup
from dtviz.learn.grower.histogram import Batch, histogram
from dtviz.learn.grower.nodes import plain
from dtviz.learn.grower.partition import CATEGORY_CUT, Partition
from dtviz.learn.grower.scores import Scores, score
from dtviz.learn.grower.thresholds import Threshold, place_threshold
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.decisions import Decision, HoldOutDecision
from dtviz.learn.training import Fit
from dtviz.learn.working.model import Candidate, CandidateBranch, Curve, NodeWorking
from dtviz.memory import allocating_in_bulk
from dtviz.table.model import Categorical, Table
from dtviz.tree.predict import predict_table
from dtviz.tree.route import Router


@allocating_in_bulk()
def explain(table: Table, options: LearnOptions, **read_options: Any) -> "Explanation":
    """Learn as `learn` does, and keep what it takes to show the working."""
    return Explanation(Fit(table, options, read_options))


class Explanation:
    """Rows are indexes into `training` or `validation`. Node ids are those of `unpruned`."""

    training: Table
    validation: Table | None
    unpruned: nx.DiGraph
    tree: nx.DiGraph
    decisions: Sequence[Decision]

    def __init__(self, fit: Fit) -> None:
        self.options, self.training, self.validation = fit.options, fit.training, fit.validation
        self.unpruned = fit.graph()
        self.tree, self.decisions = fit.finish()
        self._coded, self._policy = fit.encoded, fit.policy
        self._features = {column.name: index for index, column in enumerate(fit.encoded.columns)}
        self._router = Router(self.unpruned, {column.name: column for column in fit.encoded.columns}, len(fit.training))

    def node(self, node: int) -> NodeWorking:
        """The rows of a node, and every feature as a candidate to split them."""
        if node not in self.unpruned:
            raise TreeError(f"The unpruned tree has no node {node}.")
        rows, weights = self._router.reach(node)
        batch = Batch.of_one_node(self._coded, rows, None if (weights == 1).all() else weights)
        counts, candidates, winner, average = batch.counts[0], [], None, None
        if len(rows) and self._features:
            scores = score(self._coded, batch, self._policy)
            choice = choose(self._coded, scores, batch.counts.sum(axis=1), self._policy)
            candidates = [self._candidate(column.name, batch, scores, choice) for column in self.training.features]
            winner = self._coded.columns[choice.feature[0]].name if choice.found[0] else None
            if choice.average_gain is not None and not np.isnan(choice.average_gain[0]):
                average = choice.average_gain.item()
        return NodeWorking(node, rows, weights, *_mix(counts), tuple(candidates), winner, average)

    def right_rows(self, step: int) -> tuple[Array, Array]:
        """Masks of the validation rows that are right before hold-out decision `step`, and with its change made."""
        decisions = [each for each in self.decisions if isinstance(each, HoldOutDecision)]
        assert self.validation is not None, "only hold-out pruning has validation rows"
        start = self.unpruned.subgraph([0]) if self.options.prune == "pre" else self.unpruned
        before = predict_table(start, self.validation).codes == self.validation.target.codes
        for earlier in decisions[:step]:
            if earlier.after > earlier.before:
                before = _changed(before, earlier)
        return before, _changed(before, decisions[step])

    def _candidate(self, name: str, batch: Batch, scores: Scores, choice: Choice) -> Candidate:
        encoded, feature = self._coded, self._features[name]
        lower, upper = scores.lower[feature].item(), scores.upper[feature].item()
        threshold = place_threshold(encoded, feature, lower, upper, self._policy) if upper else None
        # A numeric feature with no cut keeps its known rows together, and so scores nothing.
        cut = threshold.code if threshold else len(encoded.classes) if encoded.numeric[feature] else CATEGORY_CUT
        partition = Partition(encoded, batch, np.array([feature]), np.array([cut]))
        figures, known = partition.figures(), partition.known.sum(axis=0)
        correction = mdl_correction(scores.cuts[feature], batch.counts.sum()) * self._policy.c45
        return Candidate(
            feature=name,
            valid=choice.valid[feature].item(),
            branches=self._branches(feature, threshold, batch, partition),
            missing_rows=batch.rows[encoded.columns[feature].take(batch.rows).missing],
            known_counts=tuple(plain(known)),
            known_share=float(known.sum() / batch.counts.sum()),
            known_entropy=ENTROPY.of(known[np.newaxis]).item(),
            remainder=float(ENTROPY.weighted_of(partition.known).sum() / (known.sum() or 1)),
            gain=figures.gain.item(),
            split_information=figures.split_information.item(),
            gain_ratio=gain_ratio(figures.gain - correction, figures.split_information).item(),
            gini_index=figures.gini_index.item(),
            threshold=threshold.value if threshold else None,
            decimals=threshold.decimals if threshold else None,
            curve=self._curve(feature, batch) if threshold else None,
            mdl_correction=correction.item(),
            reaches_average=None if choice.reaches_average is None else choice.reaches_average[feature].item(),
        )

    def _branches(
        self, feature: int, threshold: Threshold | None, batch: Batch, partition: Partition
    ) -> tuple[CandidateBranch, ...]:
        column = self._coded.columns[feature]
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
        encoded = self._coded
        group = FeatureGroup(slice(feature, feature + 1), True, len(encoded.distinct_numbers(feature)).bit_length())
        counted, weight = histogram(encoded, group, batch), batch.counts.sum()

        def decrease(criterion: str) -> tuple[Array, Array]:
            policy = replace(self._policy, criterion=criterion)
            cuts = find_cuts(encoded, group, counted, policy, every=True)
            return cuts.places, np.maximum(policy.impurity.weighted_of(counted.known) - cuts.remainder, 0) / weight

        (places, gains), (_, gini_decreases) = decrease("gain"), decrease("gini")
        lower, upper = (encoded.numbers(feature, counted.codes(places + step)) for step in (0, 1))
        return Curve(lower / 2 + upper / 2, gains, np.maximum(GINI.of(batch.counts) - gini_decreases, 0), lower, upper)


def _mix(counts: Array) -> tuple[tuple[float, ...], float, float, float]:
    """Class weights, their sum, entropy and Gini impurity."""
    line = counts[np.newaxis]
    return tuple(plain(counts)), plain(line.sum(axis=1))[0], ENTROPY.of(line).item(), GINI.of(line).item()


def _changed(right: Array, decision: HoldOutDecision) -> Array:
    right = right.copy()
    right[decision.fixed], right[decision.broken] = True, False
    return right
