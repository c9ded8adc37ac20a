"""From the grown nodes to the DiGraph that docs/graph.md describes."""

from collections.abc import Iterator
from typing import Any

import networkx as nx

from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.nodes import GrownNode, GrownSplit
from dtviz.learn.options import LearnOptions
from dtviz.table.model import Categorical, Table


def preorder(
    root: GrownNode, encoded: EncodedTable, empty_branches: bool
) -> Iterator[tuple[GrownNode, int, GrownSplit | None, int]]:
    """Each node in the order of its id, with its parent's id and split, and its place among the branches."""
    widths = encoded.widths.tolist()
    nothing: list[float] = [0] * encoded.class_count
    stack: list[tuple[GrownNode, int, GrownSplit | None, int]] = [(root, -1, None, 0)]
    number = 0
    while stack:
        yield (visit := stack.pop())
        if split := visit[0].split:
            empty = GrownNode(nothing, 0, 0.0, visit[0].prediction, "empty")
            places = range(widths[split.feature]) if empty_branches else split.children
            stack += [(split.children.get(place, empty), number, split, place) for place in reversed(places)]
        number += 1


def to_graph(root: GrownNode, encoded: EncodedTable, table: Table, options: LearnOptions) -> nx.DiGraph:
    classes = table.target.values
    tree = nx.DiGraph(
        target=table.target.name,
        features=[column.name for column in table.features],
        classes=list(classes),
        algorithm=options.algorithm,
        criterion=options.effective_criterion,
        kinds={column.name: column.kind for column in table.features},
    )
    names = [column.name for column in encoded.columns]
    values = [column.values if isinstance(column, Categorical) else () for column in encoded.columns]
    for number, (node, parent, split, place) in enumerate(preorder(root, encoded, options.empty_branches)):
        tree.add_node(
            number,
            samples=node.samples,
            counts=dict(zip(classes, node.counts, strict=True)),
            entropy=node.entropy,
            prediction=classes[node.prediction],
            **(_question(node.split, names) if node.split else {"reason": node.reason}),
        )
        if split and (threshold := split.threshold):
            tree.add_edge(parent, number, op=">" if place else "<=", value=threshold.value, decimals=threshold.decimals)
        elif split:
            tree.add_edge(parent, number, op="=", value=values[split.feature][place])
    return tree


def _question(split: GrownSplit, names: list[str]) -> dict[str, Any]:
    question = {"feature": names[split.feature], "gain": split.gain, "ties": [names[each] for each in split.ties]}
    return question if split.score is None else question | {"score": split.score}
