"""Seeded, stratified choices of rows, for holding out and for cross-validation.

A row with a count is treated as that many rows, so its copies may land on different sides. The rows of a group
always stay together.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtviz.errors import OptionError
from dtviz.learn.criteria import Array
from dtviz.options import option_text
from dtviz.table.model import Table

# Past this many, a counted table's rows are dealt by drawing counts, instead of one by one.
_MOST_DEALT = 5_000_000


class Sample(NamedTuple):
    """Some of a table's stored rows, in order, and how many copies of each. `counts` is None if the table has none."""

    rows: Array
    counts: Array | None

    def of(self, table: Table) -> Table:
        return replace(table.take(self.rows), counts=self.counts)

    def where(self, mask: Array) -> "Sample":
        """Those of its rows that a mask of the whole table has."""
        kept = mask[self.rows]
        return Sample(self.rows[kept], None if self.counts is None else self.counts[kept])


def hold_out(table: Table, fraction: float, seed: int | None = None) -> tuple[Sample, Sample]:
    """The training rows and the held-out rows. Every class keeps a training row."""
    if (counts := _counts_to_draw_from(table)) is not None:
        return _both_sides(table, np.random.default_rng(seed or 0).binomial(counts, fraction))
    classes = _strata(table)
    sizes = np.bincount(classes)
    exact = sizes * fraction
    quotas = np.minimum(exact.astype(int), np.maximum(sizes - 1, 0))
    # The rows that rounding down left over go to the classes that lost most by it.
    by_loss = np.argsort(quotas - exact, kind="stable")
    with_room = by_loss[(quotas < sizes - 1)[by_loss]]
    quotas[with_room[: round(len(classes) * fraction) - quotas.sum()]] += 1
    if not quotas.any():
        given = option_text("holdout", fraction)
        raise OptionError(f"{given} leaves no row of {len(classes)} to hold out. Raise it, or add rows.")
    order = _shuffled_within_classes(classes, seed)
    held = np.empty(len(order), bool)
    held[order] = np.arange(len(order)) < (np.cumsum(sizes) - sizes + quotas)[classes[order]]
    return _both_sides(table, _copies_of_rows(table, held))


def stratified_folds(table: Table, count: int, seed: int | None = None) -> list[tuple[Sample, Sample]]:
    """The training rows and the test rows of each fold. Every row is tested once. Few groups make fewer folds."""
    if not 2 <= count <= table.samples:
        raise OptionError(f"A table of {table.samples} rows cannot make {count} folds. Use from 2 to one for each row.")
    if (counts := _counts_to_draw_from(table)) is not None:
        dealt = np.random.default_rng(seed or 0).multinomial(counts, [1 / count] * count)
        return [_both_sides(table, tested) for tested in dealt.T]
    classes = _strata(table)
    folds, count = np.empty(len(classes), np.intp), min(count, len(classes))
    folds[_shuffled_within_classes(classes, seed)] = np.arange(len(folds)) % count
    return [_both_sides(table, _copies_of_rows(table, folds == fold)) for fold in range(count)]


def rows_outside_commonest(table: Table) -> int:
    """The rows that are not of the commonest class. For a numeric target, all."""
    return table.samples - (0 if table.is_regression else int(np.bincount(table.classes.codes, table.counts).max()))


def _counts_to_draw_from(table: Table) -> Array | None:
    return table.counts if table.samples > _MOST_DEALT and _groups_to_deal(table) is None else None


def _groups_to_deal(table: Table) -> Array | None:
    return table.groups if table.group_count > 1 else None


def _strata(table: Table) -> Array:
    """The class of each copy of each row, or of each group's first row. A numeric target is one class."""
    classes = np.zeros(len(table), np.int8) if table.is_regression else table.classes.codes
    if (groups := _groups_to_deal(table)) is not None:
        return classes[np.unique(groups, return_index=True)[1]]
    return classes if table.counts is None else np.repeat(classes, table.counts)


def _copies_of_rows(table: Table, chosen: Array) -> Array:
    """From a mask of the copies, or of the groups, to how many of each stored row's copies are chosen."""
    if (groups := _groups_to_deal(table)) is not None:
        chosen = chosen[np.unique(groups, return_inverse=True)[1]]
        return chosen if table.counts is None else chosen * table.counts
    if table.counts is None:
        return chosen
    return np.add.reduceat(chosen, np.cumsum(table.counts) - table.counts, dtype=np.int64)


def _both_sides(table: Table, chosen: Array) -> tuple[Sample, Sample]:
    if table.counts is None:
        return Sample(np.flatnonzero(~chosen), None), Sample(np.flatnonzero(chosen), None)
    rest = table.counts - chosen
    return Sample(np.flatnonzero(rest), rest[rest > 0]), Sample(np.flatnonzero(chosen), chosen[chosen > 0])


def _shuffled_within_classes(classes: Array, seed: int | None) -> Array:
    # numpy promises the same raw stream in every release, which it does not for a Generator's shuffles.
    shuffled = np.random.PCG64(seed or 0).random_raw(len(classes)).argsort()
    return shuffled[classes[shuffled].argsort(kind="stable")]
