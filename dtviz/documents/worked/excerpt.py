"""As much of a table as fits a width."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtviz.documents.worked.names import Names
from dtviz.table.model import Column, Table

_MOST_COLUMNS = 20


class Excerpt(NamedTuple):
    """`cells` has a line for each of `rows`: its id, its `features`, and its target."""

    header: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    rows: tuple[int, ...]
    features: tuple[str, ...]


def spread_rows(count: int, most: int) -> list[int]:
    """Evenly over a table, since many are sorted by class."""
    return list(range(count)) if count <= most else np.linspace(0, count - 1, most).round().astype(int).tolist()


def excerpt_of(
    table: Table, rows: Sequence[int], names: Names, ems: float, wanted: Sequence[str] = (), padding: float = 1
) -> Excerpt:
    """Where columns must go, the `wanted` features stay longest, in that order. Each column has `padding` ems."""
    rank = {feature: place for place, feature in enumerate(dict.fromkeys(wanted))}

    def width(column: Column) -> float:
        cells = (names.fonts.width(names.cell(column, row), 1) for row in rows)
        return max([names.fonts.width(names.feature(column.name), 1, True), *cells]) + padding

    room = ems - width(table.target) - 2.5 - padding
    kept: set[str] = set()
    for column in sorted(table.features, key=lambda each: rank.get(each.name, len(rank)))[:_MOST_COLUMNS]:
        if (room := room - width(column)) >= 0 or not kept:
            kept.add(column.name)
    features = [column for column in table.features if column.name in kept]
    columns = [*features, table.target]
    return Excerpt(
        (names.words("working.row"), *(names.feature(column.name) for column in columns)),
        tuple((names.row_id(table, row), *(names.cell(column, row) for column in columns)) for row in rows),
        tuple(rows),
        tuple(column.name for column in features),
    )
