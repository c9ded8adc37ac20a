"""What a node can show only with the table at hand: the ids of its rows, and a histogram."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.diagram.content.model import Histogram
from dtviz.table.model import Numeric, Table
from dtviz.table.values import TIME_KINDS, Label, number_text
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.walk import Node

_BINS = 18
_NONE = (np.empty(0, np.intp), np.empty(0))


class Ids(NamedTuple):
    first: list[str]
    total: int


class NodeRows:
    def __init__(self, tree: nx.DiGraph, table: Table) -> None:
        self._tree, self._table = tree, table
        self._columns = table.columns
        self._reached = {node: (rows, weights) for node, rows, weights in route(tree, self._columns, len(table))}

    def ids(self, nodes: Sequence[Node], most: int) -> Ids:
        rows = np.unique(np.concatenate([self._reached.get(node, _NONE)[0] for node in nodes]))
        return Ids([self._table.row_id(row) for row in rows[:most].tolist()], len(rows))

    def histogram(self, node: Node, colors: Mapping[Label, str]) -> Histogram | None:
        """None unless the node compares a number that varies among its rows."""
        column, test = (
            self._columns.get(feature_of(self._tree, node)),
            next(iter(branches_of(self._tree, node).values())),
        )
        if not isinstance(column, Numeric) or not test.is_threshold or self._table.is_regression:
            return None
        rows, weights = self._reached.get(node, _NONE)
        known = ~np.isnan(column.numbers[rows])
        rows, weights = rows[known], weights[known]
        numbers, cut = column.numbers[rows], test.boundary
        if not len(rows) or not (low := numbers.min()) <= cut < (high := numbers.max()) or np.isinf(high - low):
            return None
        # The threshold falls between two bins, so that no bar mixes the two sides.
        places = np.ceil((numbers - cut) / (high - low) * (_BINS - 1)).astype(int)
        first, classes = places.min(), self._table.classes.values
        heights = np.zeros((places.max() - first + 1, len(classes)))
        np.add.at(heights, (places - first, self._table.classes.codes[rows]), weights)
        heights /= heights.sum(axis=1).max()
        bins = tuple(
            tuple(
                (colors[label], height)
                for label, height in zip(classes, stack, strict=True)
                if height and label in colors
            )
            for stack in heights.tolist()
        )
        ends = (
            number_text(end if column.kind in TIME_KINDS else float(f"{end:.6g}"), column.kind) for end in (low, high)
        )
        return Histogram(bins, float((1 - first) / len(bins)), *ends)
