"""Seeded, stratified choices of rows, for holding out and for cross-validation."""

import numpy as np

from dtviz.errors import OptionError
from dtviz.learn.criteria import Array
from dtviz.table.model import Table


def hold_out(table: Table, fraction: float, seed: int | None = None) -> tuple[Array, Array]:
    """The training rows and the held-out rows, each in the table's order. Every class keeps a training row."""
    classes = table.target.codes
    sizes = np.bincount(classes)
    exact = sizes * fraction
    quotas = np.minimum(exact.astype(int), np.maximum(sizes - 1, 0))
    # The rows that rounding down left over go to the classes that lost most by it.
    by_loss = np.argsort(quotas - exact, kind="stable")
    quotas[by_loss[(quotas < sizes - 1)[by_loss]][: round(len(classes) * fraction) - quotas.sum()]] += 1
    if not quotas.any():
        raise OptionError(f"--holdout {fraction} leaves no row of {len(classes)} to hold out. Raise it, or add rows.")
    order = _shuffled_within_classes(classes, seed)
    held = np.arange(len(order)) < (np.cumsum(sizes) - sizes + quotas)[classes[order]]
    return np.sort(order[~held]), np.sort(order[held])


def stratified_folds(table: Table, count: int, seed: int | None = None) -> list[tuple[Array, Array]]:
    """The training rows and the test rows of each fold. Every row is tested once."""
    if not 2 <= count <= len(table):
        raise OptionError(f"A table of {len(table)} rows cannot make {count} folds. Use from 2 folds to one per row.")
    folds = np.empty(len(table), np.intp)
    folds[_shuffled_within_classes(table.target.codes, seed)] = np.arange(len(table)) % count
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)]


def _shuffled_within_classes(classes: Array, seed: int | None) -> Array:
    # numpy promises the same raw stream in every release, which it does not for a Generator's shuffles.
    return np.lexsort((np.random.PCG64(seed or 0).random_raw(len(classes)), classes))
