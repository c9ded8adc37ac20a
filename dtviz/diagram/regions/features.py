"""Which features a plot of regions is drawn on."""

import networkx as nx

from dtviz.errors import OptionError, unknown
from dtviz.options import option_text
from dtviz.table.model import Column, Numeric, Table
from dtviz.tree.splits import split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf, preorder


def chosen_features(tree: nx.DiGraph, table: Table, x: str | None, y: str | None) -> tuple[Column, Column | None]:
    """The second is None where the numeric target takes its place."""
    columns = table.columns
    for name in (x, y):
        if name is not None and name not in columns and not (name == y == table.target.name and table.is_regression):
            raise OptionError(unknown("feature", name, columns))
    if x is not None and x == y:
        raise OptionError(f"{option_text('x')} and {option_text('y')} are the same feature. Choose two.")
    asked = [name for name in by_importance(tree) if name in columns]
    others = sorted(columns, key=lambda name: not isinstance(columns[name], Numeric))
    ranked = [name for name in dict.fromkeys([*asked, *others]) if name not in (x, y)]
    steps = table.is_regression and (y == table.target.name or (y is None and (x is not None or len(asked) < 2)))
    if len(ranked) < (x is None) + (y is None and not steps):
        raise OptionError("Regions of classes need two features, and the table has one. Draw the tree instead.")
    across = columns[ranked.pop(0) if x is None else x]
    return across, None if steps else columns[ranked[0] if y is None else y]


def by_importance(tree: nx.DiGraph) -> list[str]:
    """The features that the tree asks about, by their total gain, or else from the top down."""
    gains: dict[str, float] = {}
    for node, _ in sorted(preorder(tree), key=lambda visit: visit[1]):
        if not is_leaf(tree, node):
            split = split_of(tree, node)
            gains[split.feature] = gains.get(split.feature, 0) + (split.gain or 0) * (value_of(tree, node).size or 0)
    return sorted(gains, key=lambda name: -gains[name])
