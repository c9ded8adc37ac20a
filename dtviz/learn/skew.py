"""Amounts with a few huge values: knowing them, capping them while splits are chosen, and their middle figures."""

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.table.model import SMALL_TABLE_ROWS, Numeric, Table

# Each tail is this share of the rows, and at least this many.
_TAIL_SHARE, _FEWEST_IN_TAIL = 0.01, 3
# Capping the tails takes about 5% off a normal variance, 15% off an exponential one and 40% off a typical log-normal.
_SKEWED_LOSS = 1 / 3
# So that at least five rows lie on each side of a figure, and none can be put down to one person.
FEWEST_FOR_MEDIAN, _FEWEST_FOR_QUARTILES = 10, 20


def capped_target(table: Table) -> Array | None:
    """The target with its tails capped, if they hold so much of its variance that they would decide the splits."""
    if not isinstance(table.target, Numeric) or table.samples <= SMALL_TABLE_ROWS:
        return None
    numbers = table.target.numbers
    capped = with_tails_capped(numbers, table.counts)
    whole, rest = (np.cov(each, aweights=table.sizes, ddof=0) for each in (numbers, capped))
    return capped if rest < (1 - _SKEWED_LOSS) * whole else None


def with_tails_capped(numbers: Array, counts: Array | None) -> Array:
    """Rows at the median are not counted, so that an amount that is nearly always 0 keeps its other values."""
    median = _quantiles(numbers, counts, [0.5])[0]
    others = numbers != median
    rows = others.sum() if counts is None else counts[others].sum()
    if rows <= 2 * _FEWEST_IN_TAIL:
        return numbers
    tail = (max(_FEWEST_IN_TAIL, int(_TAIL_SHARE * rows)) + 0.5) / rows
    low, high = _quantiles(numbers[others], None if counts is None else counts[others], [tail, 1 - tail])
    return np.clip(numbers, min(low, median), max(high, median))


def median_and_quartiles(
    table: Table, rows: Array, sizes: Array, samples: float
) -> tuple[float | None, list[float] | None]:
    """Of the target in some rows. Each is None if it would rest on too few. Between two values, it is their mean."""
    people = samples if table.groups is None else len(np.unique(table.groups[rows]))
    if not isinstance(table.target, Numeric) or people < FEWEST_FOR_MEDIAN:
        return None, None
    numbers, shares = table.target.numbers[rows], np.array([0.25, 0.5, 0.75])
    low, median, high = _quantiles(numbers, sizes, [shares - 1e-12, shares + 1e-12]).mean(axis=0).tolist()
    return median, [low, high] if people >= _FEWEST_FOR_QUARTILES else None


def _quantiles(numbers: Array, sizes: Array | None, shares: list) -> Array:
    return np.quantile(numbers, shares, weights=sizes, method="inverted_cdf")
