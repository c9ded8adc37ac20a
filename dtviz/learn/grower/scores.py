"""Scoring every feature at every node of a batch."""

from dataclasses import dataclass, fields

import numpy as np

from dtviz.learn.criteria import Array, n_log_n, split_information
from dtviz.learn.grower.cuts import C45_MIN_BRANCH, find_cuts
from dtviz.learn.grower.encoding import EncodedTable, FeatureGroup
from dtviz.learn.grower.histogram import Batch, Histogram, histogram
from dtviz.learn.grower.runs import first_best, run_lengths, run_starts
from dtviz.learn.policy import Policy

# Small batches count several features in one pass, up to about this many cells, which stay in the processor's cache.
PASS_CELLS = 1 << 16


@dataclass(frozen=True)
class Scores:
    """Each array is features × nodes."""

    separates: Array
    decrease: Array  # in the criterion's impurity, times the share of known rows
    split_information: Array
    cuts: Array  # how many a numeric feature could choose from
    lower: Array  # the codes on either side of its best one
    upper: Array

    @classmethod
    def blank(cls, *shape: int) -> "Scores":
        return cls(np.zeros(shape, bool), *np.zeros((2, *shape)), *np.zeros((3, *shape), np.intp))

    def part(self, features: slice) -> "Scores":
        """A flat view with an item for each group of a tally."""
        return Scores(*(getattr(self, each.name)[features].reshape(-1) for each in fields(self)))


def score(encoded: EncodedTable, batch: Batch, policy: Policy) -> Scores:
    scores = Scores.blank(len(encoded.columns), len(batch))
    for group in encoded.feature_groups(max(1, PASS_CELLS // max(len(batch.rows), batch.counts.size))):
        counted, part = histogram(encoded, group, batch), scores.part(group.features)
        if group.numeric:
            remainder, branch_terms = _best_cuts(encoded, group, counted, policy, part)
        else:
            remainder, branch_terms = _categories(counted, policy, part)
        weights = counted.node_weights
        part.decrease[:] = (policy.impurity.weighted_of(counted.known) - remainder) / weights
        if policy.criterion == "gain-ratio":
            part.split_information[:] = split_information(weights, counted.known.sum(axis=1), branch_terms)
        if not policy.c45 and encoded.has_missing[group.features].any():
            # Where the known rows are of one class, every branch would get the node's own mix of classes.
            part.separates[np.count_nonzero(counted.known, axis=1) < 2] = False
    return scores


def _categories(counted: Histogram, policy: Policy, scores: Scores) -> tuple[Array, Array]:
    """Mark the groups that separate. Give each group's remaining impurity, and its branches' sum of n·log n."""
    starts = run_starts(counted.values)
    groups, size = counted.values[starts] >> counted.code_bits, len(counted.known)
    weights = counted.weights.astype(float)
    branches = np.add.reduceat(weights, starts)
    impurities = policy.impurity.weighted(branches, np.add.reduceat(policy.impurity.term(weights), starts))
    least = C45_MIN_BRANCH - policy.weight_tolerance if policy.c45 else 0
    scores.separates[:] = np.bincount(groups, branches > least, size) >= 2
    return np.bincount(groups, impurities, size), np.bincount(groups, n_log_n(branches), size)


def _best_cuts(
    encoded: EncodedTable, group: FeatureGroup, counted: Histogram, policy: Policy, scores: Scores
) -> tuple[Array, Array]:
    """As `_categories`, and note each group's best cut."""
    cuts = find_cuts(encoded, group, counted, policy)
    known = counted.known[cuts.groups].sum(axis=1)
    lengths = run_lengths(cuts.starts, len(cuts.places))
    weights = counted.node_weights[cuts.groups]
    best = first_best(cuts.remainder / np.repeat(-weights, lengths), cuts.starts, policy.tolerance)
    scores.separates[cuts.groups] = True
    scores.cuts[cuts.groups] = lengths
    scores.lower[cuts.groups] = counted.codes(cuts.places[best])
    scores.upper[cuts.groups] = counted.codes(cuts.places[best] + 1)
    remainder, branch_terms = np.zeros((2, len(counted.known)))
    remainder[cuts.groups] = cuts.remainder[best]
    branch_terms[cuts.groups] = n_log_n(cuts.left_weight[best]) + n_log_n(known - cuts.left_weight[best])
    return remainder, branch_terms
