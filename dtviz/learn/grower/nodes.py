"""The tree while it is grown and pruned. Features and classes are indexes, and empty branches are left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from dtviz.learn.criteria import ENTROPY, Array, plain_numbers
from dtviz.learn.grower.split_rules import SplitRule


@dataclass(slots=True, eq=False)
class GrownSplit:
    feature: int
    rule: SplitRule
    gain: float
    score: float | None
    ties: list[int]
    cuts: int  # how many thresholds there were to choose from
    children: dict[int, "GrownNode"]  # by branch, in order


@dataclass(slots=True, eq=False)
class GrownNode:
    counts: list[float]
    weight: float
    entropy: float
    prediction: int
    reason: str  # why it is a leaf, for as long as it has no split
    # Of a numeric target, which counts as a single class.
    mean: float = 0
    squared_error: float = 0
    split: GrownSplit | None = None


@dataclass(frozen=True)
class Stopping:
    """When a node stays a leaf. Weights within `weight_tolerance` are equal."""

    max_depth: float = inf
    min_samples: float = 0
    min_gain: float = 0
    weight_tolerance: float = 1e-9


def make_leaves(
    counts: Array, depth: int, stopping: Stopping, moments: tuple[Array, Array] | None = None
) -> tuple[list[GrownNode], Array]:
    """A leaf for each line of class weights, and a mask of those that may grow.

    `moments` are the leaves' means and squared errors, if the target is a number.
    """
    weights, heaviest, tolerance = counts.sum(axis=1), counts.max(axis=1), stopping.weight_tolerance
    predictions = (counts >= (heaviest - tolerance)[:, np.newaxis]).argmax(axis=1)
    stops = {
        "pure": weights - heaviest <= tolerance if moments is None else moments[1] == 0,
        "max-depth": np.full(len(counts), depth >= stopping.max_depth),
        "min-samples": weights < stopping.min_samples - tolerance,
        "no-split": np.ones(len(counts), dtype=bool),
    }
    first_stop = np.argmax(list(stops.values()), axis=0)
    reasons = np.array(list(stops), dtype=object)[first_stop]
    rest = (ENTROPY.of(counts), predictions, reasons, *(moments or ()))
    leaves = list(map(GrownNode, plain_numbers(counts), plain_numbers(weights), *(each.tolist() for each in rest)))
    return leaves, first_stop == len(stops) - 1


def splits_of(root: GrownNode) -> Iterator[tuple[GrownNode, GrownSplit]]:
    """The nodes that split, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.split:
            yield node, node.split
        if node.split:  # unless the caller has just cut it off
            stack.extend(node.split.children.values())


def copy_tree(root: GrownNode) -> GrownNode:
    """For a pruner that works in place."""
    copied = replace(root)
    for node, split in splits_of(copied):
        node.split = replace(split, children={place: replace(child) for place, child in split.children.items()})
    return copied
