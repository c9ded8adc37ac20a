"""The plane cut into cells at every threshold, and what a tree, a forest or a booster predicts in each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite, isqrt
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import limits, progress
from dtviz.errors import LimitError, TableError, TreeError, quoted
from dtviz.options import option_text
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.notes import quoted_list
from dtviz.table.values import Label
from dtviz.tree.info import Origin, info_of, origin_of
from dtviz.tree.predict import Answers, predict_rows
from dtviz.tree.route import Router, route
from dtviz.tree.splits import BranchTest, branches_of, feature_of, features_asked
from dtviz.tree.values import Z_95
from dtviz.tree.walk import Node, is_leaf, root_of

_MARGIN = 0.04
Outputs = NDArray[np.float64]
# The rows that stand for the features which are not plotted.
_MOST_ROWS = 1_000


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


def sampled(trees: Sequence[nx.DiGraph], table: Table) -> Table:
    """The rows that a model's plot is worked out on. It refuses a model that is too large."""
    if sum(map(len, trees)) > limits.REGION_NODES:
        raise LimitError(
            f"The model's trees have over {limits.REGION_NODES:,} nodes, too many to plot together. "
            "Plot the tree that dtviz.summarize gives, or a model with smaller trees."
        )
    if len(table) <= _MOST_ROWS:
        return table
    return table.take(np.sort(np.random.default_rng(0).choice(len(table), _MOST_ROWS, replace=False)))


def by_effect(trees: Sequence[nx.DiGraph], table: Table) -> list[str]:
    """The features that the trees ask about, by how far their splits move the rows' predictions apart."""
    effects: Counter[str] = Counter()
    for tree in trees:
        answers, weight = Answers(tree), _origin(tree).weight or 1
        sizes = {node: weights.sum() for node, _, weights in route(tree, table.columns, len(table)) if weights.any()}
        means: dict[Node, Outputs] = {}
        for node in reversed(sizes):
            if children := [child for child in tree.successors(node) if child in sizes]:
                below, shares = np.array([means[child] for child in children]), np.array([*map(sizes.get, children)])
                means[node] = shares @ below / shares.sum()
                effects[feature_of(tree, node)] += weight * shares @ ((below - means[node]) ** 2).sum(axis=1)
            else:
                means[node] = answers.at(node).outputs
    asked = dict.fromkeys(feature for tree in trees for feature in features_asked(tree))
    return sorted(asked, key=lambda feature: -effects[feature])


def classes_in_table(trees: Sequence[nx.DiGraph], table: Table) -> list[Label]:
    """The table's names for the classes that a booster knows only by number.

    Each class takes the name whose rows have the highest chance of it, if that is clearly ahead of the rest.
    """
    scores = [predict_rows(tree, table.columns, len(table)).outputs for tree in trees]
    chances, classes = _added(scores, list(map(_origin, trees))), table.classes
    codes = np.unique(classes.codes)
    by_name = [chances[classes.codes == code] for code in codes]
    means = np.array([own.mean(axis=0) for own in by_name])
    margins = np.array([Z_95 * own.std(axis=0) / np.sqrt(len(own)) for own in by_name])
    best = means.argmax(axis=0)
    rivals = (means + margins >= (means - margins)[best, np.arange(len(best))]).sum(axis=0) - 1
    if rivals.any() or sorted(best) != list(range(len(codes))):
        raise TableError(
            f"The model's predictions do not match the classes in column {quoted(classes.name)}. "
            f"Give the table with the model's own classes there: {quoted_list(_origin(trees[0]).classes)}."
        )
    return [classes.values[code] for code in codes[best]]


def ensemble_outputs(trees: Sequence[nx.DiGraph], table: Table, x: Intervals, y: Intervals | None) -> Outputs:
    """Each cell's class shares, or its number. The array is x × y × outputs."""
    origins = list(map(_origin, trees))
    is_vote, is_boosted = origins[0].kind == "vote", info_of(trees[0]).boosted
    grids = []
    for done, tree in enumerate(trees):
        progress.report("Combining the trees", done / len(trees))
        grids.append(cell_grid(tree, table, x, y, _vote_of(tree) if is_vote else None, finds_regions=False).outputs)
    if is_boosted:
        return _added(grids, origins)
    weights = np.array([origin.weight or 0 for origin in origins]) if is_vote else None
    if weights is not None and info_of(trees[0]).is_regression:
        return np.quantile(grids, 0.5, axis=0, weights=weights, method="inverted_cdf")
    return np.average(grids, axis=0, weights=weights)


def _origin(tree: nx.DiGraph) -> Origin:
    return origin_of(info_of(tree)) or Origin()


def _vote_of(tree: nx.DiGraph) -> Callable[[Node], Outputs]:
    """AdaBoost counts each tree's class, and not its shares."""
    answers = Answers(tree)
    return lambda node: np.eye(answers.width)[answers.at(node).choice] if answers.labels else answers.at(node).outputs


def _added(grids: Sequence[Outputs], origins: Sequence[Origin]) -> Outputs:
    """A booster's scores, added up for each of its outputs and put through its link."""
    first = origins[0]
    starts_from_a_model = first.base_score is None and first.library == "scikit-learn"
    outputs = sorted({origin.output for origin in origins}, key=lambda output: output or 0)
    is_known = first.link in _LINKS and (len(outputs) == 1 or len(outputs) == len(first.classes))
    if starts_from_a_model or not is_known or len(origins) < first.count:
        raise TreeError(
            "This model's trees do not add up to one prediction that dtviz can plot. "
            "Plot the tree that dtviz.summarize gives."
        )
    scores = []
    for output in outputs:
        own = [place for place, origin in enumerate(origins) if origin.output == output]
        total = sum(grids[place][..., 0] for place in own) / (len(own) if first.kind == "forest" else 1)
        scores.append(total + (origins[own[0]].base_score or 0))
    values = _LINKS[first.link](np.stack(scores, axis=-1))
    if not first.classes:
        return values
    if len(outputs) == 1:  # the chance of one of two classes
        both = [1 - values, values]
        return np.concatenate(both[::-1] if outputs[0] == 0 else both, axis=-1)
    return values / values.sum(axis=-1, keepdims=True)


def _logistic(scores: Outputs) -> Outputs:
    return (1 + np.tanh(scores / 2)) / 2


_LINKS: dict[str | None, Callable[[Outputs], Outputs]] = {
    "identity": lambda scores: scores,
    "log": np.exp,
    "logit": _logistic,
    "half-logit": lambda scores: _logistic(2 * scores),
    "softmax": lambda scores: np.exp(scores - scores.max(axis=-1, keepdims=True)),
}
