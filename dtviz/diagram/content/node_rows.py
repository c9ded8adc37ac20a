"""What a node can show only with the table at hand: the ids of its rows, and a plot of them."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

import networkx as nx
import numpy as np

from dtviz.diagram.content.model import ClassHistogram, Scatter
from dtviz.table.model import Numeric, Table
from dtviz.table.values import TIME_KINDS, Kind, Label, number_text
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.walk import Node

_BINS = 18
_MOST_DOTS = 160
# Its multiples spread evenly between two whole numbers, with no pattern that the eye would catch.
_GOLDEN_RATIO = 1.6180339887
_NONE = (np.empty(0, np.intp), np.empty(0))


class NodeRows:
    """Finds each node's rows in a table. `label` gives the words on the branch from a node to a child."""

    def __init__(self, tree: nx.DiGraph, table: Table, label: Callable[[Node, Node], str]) -> None:
        self._tree, self._table, self._label = tree, table, label
        self._columns = table.columns
        self._reached = {node: (rows, weights) for node, rows, weights in route(tree, self._columns, len(table))}

    def ids(self, nodes: Sequence[Node], most: int) -> tuple[list[str], int]:
        """The first few ids, and the number of rows."""
        rows = np.unique(np.concatenate([self._reached.get(node, _NONE)[0] for node in nodes]))
        return [self._table.row_id(row) for row in rows[:most].tolist()], len(rows)

    def plot(self, node: Node, class_colors: Mapping[Label, str], dot_color: str) -> ClassHistogram | Scatter | None:
        """The node's rows along the feature that it asks about."""
        if isinstance(self._table.target, Numeric):
            return self._scatter(node, self._table.target, dot_color)
        return self._histogram(node, class_colors)

    def _scatter(self, node: Node, target: Numeric, color: str) -> Scatter | None:
        """Plots the target against a split's feature. The rows of a category are spread out on their branch's side."""
        column, branches = self._columns.get(feature_of(self._tree, node)), branches_of(self._tree, node)
        if column is None or len(branches) != 2:
            return None
        tests = list(branches.values())
        sides = [self._reached.get(child, _NONE)[0] for child in branches]
        if tests[0].is_threshold and not tests[0].is_upper_bound:
            sides.reverse()
        rows = np.concatenate(sides)
        if isinstance(column, Numeric) and tests[0].is_threshold:
            rows = rows[~column.missing[rows]]
            numbers = column.numbers[rows]
            if not len(rows) or not (low := numbers.min()) <= tests[0].boundary < (high := numbers.max()):
                return None
            across, cut = (numbers - low) / (high - low), (tests[0].boundary - low) / (high - low)
            ends = [_end_text(end, column.kind) for end in (low, high)]
        else:
            spread = 0.08 + 0.34 * (np.arange(len(rows)) * _GOLDEN_RATIO % 1)
            across, cut = spread + 0.5 * (np.arange(len(rows)) >= len(sides[0])), 0.5
            ends = [self._label(node, child) for child in branches]
        if not all(map(len, sides)) or (span := np.ptp(target.numbers[np.concatenate(sides)])) == 0:
            return None
        bottom, sizes = target.numbers[np.concatenate(sides)].min(), self._table.sizes
        heights = (target.numbers - bottom) / span
        left, right = (np.average(heights[side], weights=None if sizes is None else sizes[side]) for side in sides)
        step = ceil(len(rows) / _MOST_DOTS)
        points = tuple(zip(across[::step].tolist(), heights[rows[::step]].tolist(), strict=True))
        limits = (_end_text(end, target.kind) for end in (bottom, bottom + span))
        return Scatter(points, color, float(cut), (float(left), float(right)), *ends, *limits)

    def _histogram(self, node: Node, colors: Mapping[Label, str]) -> ClassHistogram | None:
        """Bins the classes along a split's feature. None unless that is a number which varies among the rows."""
        column = self._columns.get(feature_of(self._tree, node))
        test, *_ = branches_of(self._tree, node).values()
        if not isinstance(column, Numeric) or not test.is_threshold:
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
        return ClassHistogram(
            bins, float((1 - first) / len(bins)), *(_end_text(end, column.kind) for end in (low, high))
        )


def _end_text(number: float, kind: Kind) -> str:
    return number_text(number if kind in TIME_KINDS else float(f"{number:.6g}"), kind)
