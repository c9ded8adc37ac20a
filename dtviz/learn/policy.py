"""The settings that make the one grower ID3 or C4.5."""

from dataclasses import dataclass, replace
from math import inf

from dtviz.learn.criteria import ENTROPY, GINI, Impurity
from dtviz.learn.options import C45_MIN_SAMPLES, LearnOptions


@dataclass(frozen=True)
class Policy:
    criterion: str
    max_depth: float
    min_samples: float
    min_gain: float
    empty_branches: bool
    # Scores, and weights, that are this close are equal.
    tolerance: float = 1e-12
    weight_tolerance: float = 1e-9
    # Quinlan's guards: branches of some weight, a charge for choosing a cut, and the average-gain test.
    c45: bool = False

    @property
    def impurity(self) -> Impurity:
        return GINI if self.criterion == "gini" else ENTROPY


def policy_for(options: LearnOptions) -> Policy:
    c45 = options.algorithm == "c45"
    # Without a floor of one row, ID3 would go on splitting slivers of the rows that have gaps.
    least = C45_MIN_SAMPLES if c45 else 1
    policy = Policy(
        criterion=options.effective_criterion,
        max_depth=inf if options.max_depth is None else options.max_depth,
        min_samples=least if options.min_samples is None else options.min_samples,
        min_gain=options.min_gain or 0,
        empty_branches=options.empty_branches,
    )
    return replace(policy, c45=True, tolerance=1e-6, weight_tolerance=1e-6) if c45 else policy
