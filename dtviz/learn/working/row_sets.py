"""The figures of a set of rows, and of a division of it into branches."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dtviz.learn.criteria import ENTROPY, GINI, Array, measure, plain_numbers
from dtviz.learn.grower.squared_error import means_and_errors
from dtviz.learn.working.model import CandidateBranch, RowSet
from dtviz.table.model import Numeric, Table
from dtviz.tree.splits import BranchTest


def row_set(table: Table, rows: Array, weights: Array) -> RowSet:
    mean = error = 0.0
    if isinstance(table.target, Numeric):
        counts = weights.sum(keepdims=True)
        moments = means_and_errors(table.target.numbers[rows], weights, np.zeros(len(rows), np.intp), counts)
        mean, error = (each.item() for each in moments)
    else:
        counts = np.bincount(table.target.codes[rows], weights, len(table.target.values)).astype(float)
    line = counts[np.newaxis]
    total = plain_numbers(line.sum(axis=1))[0]
    impurities = ENTROPY.of(line).item(), GINI.of(line).item()
    return RowSet(rows, weights, tuple(plain_numbers(counts)), total, *impurities, mean, error)


def divided(table: Table, whole: RowSet, tests: Sequence[BranchTest], places: Array) -> tuple[CandidateBranch, ...]:
    """`places` gives each row's branch. Rows whose place is past the last branch are set aside."""
    sizes = np.bincount(places, minlength=len(tests))[: len(tests)]
    members = np.split(np.argsort(places, kind="stable"), np.cumsum(sizes))[: len(tests)]
    parts = [row_set(table, whole.rows[own], whole.weights[own]) for own in members]
    known = sum(part.samples for part in parts) or 1
    return tuple(
        CandidateBranch(**vars(part), test=test, share=part.samples / known)
        for part, test in zip(parts, tests, strict=True)
    )


def split_figures(whole: RowSet, parts: Sequence[RowSet]) -> dict[str, Any]:
    """The fields of a Candidate that follow from its branches."""
    counts = np.array([part.counts for part in parts], float)
    measures, known = measure(counts, np.zeros(1, np.intp), np.array([whole.counts], float)), counts.sum(axis=0)
    return {
        "known_counts": tuple(plain_numbers(known)),
        "known_share": float(known.sum() / whole.samples),
        "known_entropy": ENTROPY.of(known[np.newaxis]).item(),
        "known_gini": GINI.of(known[np.newaxis]).item(),
        "remainder": float(ENTROPY.weighted_of(counts).sum() / (known.sum() or 1)),
        "gain": measures.gain.item(),
        "split_information": measures.split_information.item(),
        "gini_index": measures.gini_index.item(),
        "squared_error": sum(part.squared_error for part in parts),
    }
