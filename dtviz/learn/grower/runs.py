"""Arithmetic on an array that holds many runs, one after another."""

import numpy as np

from dtviz.learn.criteria import Array


def run_starts(keys: Array) -> Array:
    """Where each run of equal keys starts."""
    starts = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts.nonzero()[0]


def run_lengths(starts: Array, total: int) -> Array:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def first_best(scores: Array, starts: Array, tolerance: float) -> Array:
    """The winner of each run, when a score must beat the best one before it by more than `tolerance`."""
    lengths = run_lengths(starts, len(scores))
    highest = np.maximum.reduceat(scores, starts)
    contenders = np.flatnonzero(scores >= np.repeat(highest - 2 * tolerance, lengths))
    winners = contenders[np.searchsorted(contenders, starts)]
    # Only where scores creep up by less than the tolerance does the result depend on every step.
    for run in np.flatnonzero(scores[winners] < highest - tolerance):
        winners[run] = starts[run] + _scan(scores[starts[run] : starts[run] + lengths[run]].tolist(), tolerance)
    return winners


def _scan(scores: list[float], tolerance: float) -> int:
    best = 0
    for index, score in enumerate(scores):
        if score > scores[best] + tolerance:
            best = index
    return best
