"""A row to predict that the tree has not seen."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.thresholds import threshold_between
from dtviz.learn.working.explain import Explanation
from dtviz.table.model import Categorical, Column, Table
from dtviz.tree.route import route
from dtviz.tree.splits import features_asked
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf, preorder

# A path of this length is worth following, and can still be seen.
_BEST_DEPTH = 3
_ROWS_TRIED, _VALUES_TRIED = 500, 6


class NewRow(NamedTuple):
    """A table of one row. Its target is known unless the row is `invented`.

    Only a table that holds every combination of its values has to give one of its `training` rows.
    """

    table: Table
    source: Literal["validation", "invented", "training"]


def new_row(explanation: Explanation) -> NewRow:
    tree, table = explanation.tree, explanation.training
    if explanation.validation:
        return NewRow(_row_worth_following(tree, explanation.validation), "validation")
    row, asked = _row_worth_following(tree, table), features_asked(tree)
    same = np.array([_equal(column, own) for column, own in zip(table.features, row.features, strict=True)])
    # Changing a feature that the tree never asks about keeps the path.
    for place, column in sorted(enumerate(table.features), key=lambda each: each[1].name in asked):
        alike_otherwise = np.delete(same, place, axis=0).all(axis=0)
        for other in _other_values(column, row.features[place]):
            if not (alike_otherwise & _equal(column, other)).any():
                features = (*row.features[:place], other, *row.features[place + 1 :])
                return NewRow(replace(row, features=features), "invented")
    return NewRow(row, "training")


def _row_worth_following(tree: nx.DiGraph, table: Table) -> Table:
    """One with no missing value on its way, whose leaf holds many rows."""
    sample = table.take(np.unique(np.linspace(0, len(table) - 1, _ROWS_TRIED).astype(np.intp)))
    complete = ~np.any([column.missing for column in sample.features] or [np.zeros(len(sample), bool)], axis=0)
    depths, ends = dict(preorder(tree)), []
    for node, rows, weights in route(tree, sample.columns, len(sample)):
        if is_leaf(tree, node) and len(whole := rows[weights == 1]):
            row, size = whole[complete[whole].argmax()], value_of(tree, node).size or 0
            ends.append((not size, abs(depths[node] - _BEST_DEPTH), not complete[row], -size, row))
    return sample.take(np.array([min(ends)[-1] if ends else 0]))


def _other_values(column: Column, own: Column) -> Iterator[Column]:
    """As columns of one row: the categories, or the nearest numbers, or else a number beside its own."""
    if isinstance(column, Categorical):
        yield from (replace(column, codes=np.array([code])) for code in range(min(len(column.values), _VALUES_TRIED)))
    elif not isinstance(own, Categorical) and len(numbers := np.unique(column.numbers[~column.missing])) > 1:
        nearest = numbers[np.argsort(np.abs(numbers - own.numbers[0]), kind="stable")[:_VALUES_TRIED]].tolist()
        between = threshold_between(min(nearest[:2]), max(nearest[:2]), column.kind)
        yield from (replace(column, numbers=np.array([number])) for number in (*nearest, between))


def _equal(column: Column, own: Column) -> Array:
    """Which rows have the value of a column of one row."""
    return (values_of(column) == values_of(own)) | (column.missing & own.missing)


def values_of(column: Column) -> Array:
    """Its numbers, or the codes of its categories."""
    return column.codes if isinstance(column, Categorical) else column.numbers


def rows_of(columns: Iterable[Column]) -> list[tuple]:
    return list(zip(*(values_of(each).tolist() for each in columns), strict=True))
