"""Entropy, Gini impurity, squared error, and the measures of a split. Classes lie along the last axis of `counts`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Stands in for 0 under a logarithm or a division, where the numerator is 0 too.
TINY = 1e-300


def n_log_n(weights: Array) -> Array:
    terms = np.maximum(weights, TINY)
    np.log2(terms, out=terms)
    terms *= weights
    return terms


@dataclass(frozen=True)
class Impurity:
    """An impurity in two steps: `term` of each class's weight, then `weighted(total weight, sum of the terms)`.

    The result is the set's weight times its impurity. In this form the classes can be added in any order, and those
    that are absent can be skipped.
    """

    term: Callable[[Array], Array]
    weighted: Callable[[Array, Array], Array]

    def weighted_of(self, counts: Array) -> Array:
        return self.weighted(counts.sum(axis=-1), self.term(counts).sum(axis=-1))

    def of(self, counts: Array) -> Array:
        return _without_noise(self.weighted_of(counts) / np.maximum(counts.sum(axis=-1), TINY))


ENTROPY = Impurity(n_log_n, lambda weight, terms: n_log_n(weight) - terms)
GINI = Impurity(np.square, lambda weight, terms: weight - terms / np.maximum(weight, TINY))


@dataclass(frozen=True)
class SplitMeasures:
    """One number for each split. Gain and the decrease in Gini are those of the known rows, times their share."""

    gain: Array
    split_information: Array
    gini_index: Array


def measure(known: Array, starts: Array, counts: Array) -> SplitMeasures:
    """Measures some splits. `known` has a line for each branch, and each split's branches begin at `starts`.

    `counts` has a line for each split, and includes the rows whose value is missing.
    """
    weight = np.maximum(counts.sum(axis=1), TINY)
    all_known = np.add.reduceat(known, starts)

    def decrease(impurity: Impurity) -> Array:
        after = np.add.reduceat(impurity.weighted_of(known), starts)
        return _without_noise((impurity.weighted_of(all_known) - after) / weight)

    branch_terms = np.add.reduceat(n_log_n(known.sum(axis=1)), starts)
    information = split_information(weight, all_known.sum(axis=1), branch_terms)
    return SplitMeasures(decrease(ENTROPY), information, _without_noise(GINI.of(counts) - decrease(GINI)))


def split_information(weight: Array, known_weight: Array, branch_terms: Array) -> Array:
    """The entropy of the branch sizes, given their sum of n·log n. Missing values count as one more branch."""
    unknown = np.maximum(weight - known_weight, 0)
    return _without_noise((n_log_n(weight) - branch_terms - n_log_n(unknown)) / weight)


def gain_ratio(gain: Array, information: Array) -> Array:
    return np.where(information > 0, gain / np.maximum(information, TINY), 0)


def means_and_errors(targets: Array, weights: Array | None, owners: Array, totals: Array) -> tuple[Array, Array]:
    """The mean and the squared error of each node, whose weights are `totals`."""
    size, totals = len(totals), np.maximum(totals, TINY)
    means = np.bincount(owners, targets if weights is None else targets * weights, size) / totals
    deviations = targets - means[owners]
    weighted = deviations if weights is None else deviations * weights
    # This second pass takes out the first one's rounding, so that equal numbers have their own value as mean.
    drift = np.bincount(owners, weighted, size) / totals
    errors = np.bincount(owners, weighted * deviations, size) - totals * drift**2
    return means + drift, np.where(errors > totals * (means * 1e-14) ** 2, errors, 0)


def plain_numbers(weights: Array) -> list:
    """Weights as Python numbers: ints where they are whole, or miss it only by rounding."""
    nearest = np.rint(weights)
    whole = (np.abs(weights - nearest) <= 1e-12 * nearest) & (nearest < 2**53)
    integers = np.where(whole, nearest, 0).astype(int)
    return (integers if whole.all() else np.where(whole, integers.astype(object), weights.astype(object))).tolist()


def _without_noise(figures: Array) -> Array:
    """Rounding leaves ±1e-16 where the answer is 0."""
    return np.where(figures < 1e-13, 0.0, figures)
