"""The plane cut into cells at every threshold, and what the tree predicts in each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite, isqrt
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.tree.predict import Answers
from dtviz.tree.route import Router
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.walk import Node, is_leaf, root_of

_MARGIN = 0.04


@dataclass(frozen=True, eq=False)
class Intervals:
    """One axis, cut at `edges`. Category i lies between i and i + 1. `examples` has a value from each interval."""

    edges: NDArray[np.float64]
    examples: Column
    thresholds: tuple[BranchTest, ...] = ()

    def __len__(self) -> int:
        return len(self.edges) - 1


@dataclass(frozen=True, eq=False)
class CellGrid:
    """What the tree predicts in each cell, x × y. Cells that end in the same leaves have the same `region`."""

    outputs: NDArray[np.float64]
    region: NDArray[np.intp]


class CellBlock(NamedTuple):
    """A rectangle of cells of one region: the ranges [left, right) and [bottom, top)."""

    left: int
    right: int
    bottom: int
    top: int


def intervals_of(trees: Sequence[nx.DiGraph], column: Column) -> Intervals:
    """Cuts a column at the trees' thresholds. Those of a whole model may be too many, and then the cuts are even."""
    if isinstance(column, Categorical):
        codes = np.arange(len(column.values))
        return Intervals(np.arange(len(codes) + 1.0), Categorical(column.name, column.values, codes))
    low, high = padded_range(column)
    cuts = {
        test.boundary: test
        for tree in trees
        for node in tree
        for test in branches_of(tree, node).values()
        if test.is_upper_bound and feature_of(tree, node) == column.name and low < test.boundary < high
    }
    if trees[1:] and len(cuts) > (most := isqrt(limits.REGION_CELLS) // 2):
        edges = np.linspace(low, high, most + 1)
        return Intervals(edges, Numeric(column.name, edges[:-1] / 2 + edges[1:] / 2, column.kind))
    edges = np.array([low, *sorted(cuts), high])
    return Intervals(edges, Numeric(column.name, edges[1:], column.kind), tuple(cuts.values()))


def padded_range(column: Numeric) -> tuple[float, float]:
    if column.missing.all():
        raise TableError(f"Column {quoted(column.name)} has no values to plot. Choose another.")
    low, high = float(np.nanmin(column.numbers)), float(np.nanmax(column.numbers))
    margin = (high - low) * _MARGIN or max(abs(high) * _MARGIN, 0.5)
    if not isfinite((high + margin) - (low - margin)):
        raise TableError(f"The numbers in column {quoted(column.name)} are too far apart to plot. Choose another.")
    return low - margin, high + margin


def cell_grid(
    tree: nx.DiGraph,
    table: Table,
    x: Intervals,
    y: Intervals | None,
    output_of: Callable[[Node], NDArray[np.float64]] | None = None,
    finds_regions: bool = True,
) -> CellGrid:
    """Predicts each cell. Over other features, it averages the table's rows (partial dependence).

    `output_of` stands in for what a leaf predicts.
    """
    shape = (len(x), len(y) if y else 1)
    if shape[0] * shape[1] > limits.REGION_CELLS:
        raise LimitError(
            f"The tree cuts this plane into over {limits.REGION_CELLS:,} cells. "
            f"Plot a smaller tree ({option_text('max_depth')}), or other features."
        )
    answers = Answers(tree)
    outputs, keys = np.zeros((*shape, answers.width)), np.zeros(shape, np.intp)
    sizes = np.ones(len(table)) if table.sizes is None else table.sizes
    # The cells along x, the cells along y and the rows go down the tree side by side. Each split divides one of them.
    axes = [each for each in (x, y) if each]
    routers = [Router(tree, {each.examples.name: each.examples}, len(each)) for each in axes]
    routers.append(Router(tree, table.columns, len(table)))
    place_of = {each.examples.name: place for place, each in enumerate(axes)}
    everything = [*((np.arange(len(each)), np.ones(len(each))) for each in axes), (np.arange(len(table)), sizes)]
    stack, unused_key = [(root_of(tree), everything)], 1
    while stack:
        node, parts = stack.pop()
        place = len(axes) if is_leaf(tree, node) else place_of.get(feature_of(tree, node), len(axes))
        fork = routers[place].fork(node, *parts[place])
        stack += [(child, [*parts[:place], part, *parts[place + 1 :]]) for child, part in fork.children.items()]
        if len(fork.stopped[0]):
            ended = [*parts[:place], fork.stopped, *parts[place + 1 :]]
            (columns, across), (_, weights) = ended[0], ended[-1]
            lines, up = ended[1] if y else (np.array([0]), np.ones(1))
            block = np.ix_(columns, lines)
            shares = np.outer(across, up) * weights.sum() / sizes.sum()
            outputs[block] += shares[:, :, np.newaxis] * (output_of(node) if output_of else answers.at(node).outputs)
            if not finds_regions:
                continue
            # Cells that were alike so far stay alike only if this leaf takes both.
            kinds, inverse = np.unique(keys[block], return_inverse=True)
            keys[block] = unused_key + inverse.reshape(shares.shape)
            unused_key += len(kinds)
    return CellGrid(outputs, keys)


def cell_blocks(region: NDArray[np.intp]) -> Iterator[CellBlock]:
    """Covers the grid with rectangles, each as tall and then as wide as its region allows."""
    waiting = np.ones(region.shape, bool)
    for left, bottom in np.ndindex(region.shape):
        if waiting[left, bottom]:
            same = waiting[left:, bottom:] & (region[left:, bottom:] == region[left, bottom])
            height = int(np.append(same[0], False).argmin())
            width = int(np.append(same[:, :height].all(axis=1), False).argmin())
            waiting[left : left + width, bottom : bottom + height] = False
            yield CellBlock(left, left + width, bottom, bottom + height)


def borders(region: NDArray[np.intp]) -> Iterator[tuple[int, int, int]]:
    """Each unbroken border between columns i − 1 and i, as (i, its first line, the line after its last)."""
    differs = np.pad(region[1:] != region[:-1], ((0, 0), (1, 1)))
    columns, changes = np.nonzero(differs[:, 1:] != differs[:, :-1])
    return zip((columns[::2] + 1).tolist(), changes[::2].tolist(), changes[1::2].tolist(), strict=True)
