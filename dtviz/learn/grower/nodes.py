"""The tree while it is grown and pruned. Features and classes are indexes, and empty branches are left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, SplitMeasures, gain_ratio
from dtviz.learn.grower.choice import mdl_correction
from dtviz.learn.grower.thresholds import Threshold
from dtviz.learn.policy import Policy


@dataclass(slots=True, eq=False)
class GrownSplit:
    feature: int
    gain: float
    score: float | None
    ties: list[int]
    threshold: Threshold | None
    cuts: int  # how many thresholds there were to choose from
    children: dict[int, "GrownNode"]  # by branch, in order


@dataclass(slots=True, eq=False)
class GrownNode:
    counts: list[float]
    samples: float
    entropy: float
    prediction: int
    reason: str  # why it is a leaf, for as long as it has no split
    split: GrownSplit | None = None


def make_leaves(counts: Array, depth: int, policy: Policy) -> tuple[list[GrownNode], Array]:
    """A leaf for each row of class weights, and a mask of those that may grow."""
    weights, heaviest = counts.sum(axis=1), counts.max(axis=1)
    predictions = (counts >= (heaviest - policy.weight_tolerance)[:, np.newaxis]).argmax(axis=1)
    stops = {
        "pure": weights - heaviest <= policy.weight_tolerance,
        "max-depth": np.full(len(counts), depth >= policy.max_depth),
        "min-samples": weights < policy.min_samples - policy.weight_tolerance,
        "no-split": np.ones(len(counts), dtype=bool),
    }
    stop = np.argmax(list(stops.values()), axis=0)
    reasons = np.array(list(stops), dtype=object)[stop]
    columns = plain(counts), plain(weights), ENTROPY.of(counts).tolist(), predictions.tolist(), reasons.tolist()
    return list(map(GrownNode, *columns)), stop == len(stops) - 1


def criterion_scores(figures: SplitMeasures, cuts: Array, weights: Array, policy: Policy) -> list:
    """Each split's gain ratio or Gini index, or None where the criterion is the gain itself."""
    if policy.criterion == "gain":
        return [None] * len(weights)
    if policy.criterion == "gini":
        return figures.gini_index.tolist()
    gain = figures.gain - mdl_correction(cuts, weights) if policy.c45 else figures.gain
    return gain_ratio(gain, figures.split_information).tolist()


def plain(weights: Array) -> list:
    """Weights as Python numbers: ints where they are whole, or miss it only by rounding."""
    nearest = np.rint(weights)
    whole = np.abs(weights - nearest) <= 1e-12 * nearest
    if whole.all():
        return nearest.astype(int).tolist()
    return np.where(whole, nearest.astype(int).astype(object), weights.astype(object)).tolist()


def splits_of(root: GrownNode) -> Iterator[tuple[GrownNode, GrownSplit]]:
    """The nodes that split, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.split:
            yield node, node.split
        if node.split:  # unless the caller has just cut it off
            stack.extend(node.split.children.values())
