"""Predicting classes and probabilities from the graph alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import progress
from dtviz.table.match import MatchedRows, read_rows
from dtviz.table.model import MISSING, UNSEEN, Categorical, Column, Table
from dtviz.table.values import Kind, Label
from dtviz.tree.route import Router, edge_values
from dtviz.tree.schema import THRESHOLD_OPS, check_tree, classes_of
from dtviz.tree.walk import Node, parent_of

# Probabilities this close are equal, and the first class wins.
TOLERANCE = 1e-9
# A node's `prediction` may trail its heaviest class by this share, since C4.5 compares weights as loosely.
NEAR_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Prediction:
    """`probabilities` is rows × classes, in the order of `labels`, and `codes` index `labels`.

    `accuracy` counts the rows that have a class, and is None when none has.
    """

    labels: tuple[Label, ...]
    codes: NDArray[np.intp]
    probabilities: NDArray[np.float64]
    accuracy: float | None

    @cached_property
    def classes(self) -> list[Label]:
        """The predicted class of each row."""
        return [self.labels[code] for code in self.codes.tolist()]


def predict(tree: nx.DiGraph, data: Any, **read_options: Any) -> Prediction:
    """Predict each row of a file, frame or list. Columns match by name, and only those the tree asks about count."""
    rows = read_for(tree, data, **read_options)
    return predict_rows(tree, rows.features, len(rows), rows.target)


def predict_table(tree: nx.DiGraph, table: Table) -> Prediction:
    """Predict rows that were read along with the training rows, such as a fold."""
    return predict_rows(tree, {column.name: column for column in table.features}, len(table), table.target)


def predict_rows(
    tree: nx.DiGraph, features: Mapping[str, Column], length: int, target: Categorical | None = None
) -> Prediction:
    answers = Answers(tree)
    probabilities = np.zeros((length, len(answers.labels)))
    outright = np.full(length, -1)
    for visited, (node, _, _, fork) in enumerate(Router(tree, features, length).walk()):
        progress.report("Predicting", visited / len(tree))
        rows, weights = fork.stopped
        if len(rows):
            choice, shares = answers.at(node)
            probabilities[rows] += weights[:, np.newaxis] * shares
            outright[rows[weights == 1]] = choice
    codes = np.where(outright >= 0, outright, likeliest(probabilities))
    accuracy = None
    if target is not None and not target.missing.all():
        accuracy = float(np.mean((codes == answers.codes_of(target))[~target.missing]))
    return Prediction(answers.labels, codes, probabilities, accuracy)


def read_for(tree: nx.DiGraph, data: Any, **read_options: Any) -> MatchedRows:
    """Read the columns that the tree asks about, and its target if that is there, in the tree's own terms."""
    check_tree(tree)
    kinds, values = questions_of(tree)
    target = read_options.pop("target", None) or tree.graph.get("target")
    return read_rows(data, kinds=kinds, values=values, target=target, classes=tuple(classes_of(tree)), **read_options)


def questions_of(tree: nx.DiGraph) -> tuple[dict[str, Kind], dict[str, tuple[Label, ...]]]:
    """The kind of each feature that the tree asks about, and the categories that it knows."""
    named: dict[str, dict[Label, None]] = {}
    numeric = set()
    for parent, _, edge in tree.edges(data=True):
        feature = tree.nodes[parent]["feature"]
        values = named.setdefault(feature, {})
        if edge.get("op") in THRESHOLD_OPS:
            numeric.add(feature)
        else:
            values.update(dict.fromkeys(edge_values(edge)))
    for feature, categories in (tree.graph.get("categories") or {}).items():
        named.get(feature, {}).update(dict.fromkeys(categories))
    declared = {name: kind for name, kind in (tree.graph.get("kinds") or {}).items() if kind != "category"}
    kinds: dict[str, Kind] = {name: declared.get(name, "number") if name in numeric else "category" for name in named}
    return kinds, {name: tuple(values) for name, values in named.items() if name not in numeric}


def likeliest(probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    return (probabilities >= probabilities.max(axis=-1, keepdims=True) - TOLERANCE).argmax(axis=-1)


class Answers:
    """What each node says about a row that ends there."""

    def __init__(self, tree: nx.DiGraph) -> None:
        self._tree = tree
        self.labels = tuple(classes_of(tree))
        self._codes = {label: code for code, label in enumerate(self.labels)}

    def codes_of(self, target: Categorical) -> NDArray[np.intp]:
        recoded = [self._codes.get(label, UNSEEN) for label in target.values]
        return np.array([*recoded, UNSEEN, MISSING])[target.codes]

    def at(self, node: Node) -> tuple[int, NDArray[np.float64]]:
        """The class and the probabilities. A `prediction` that was edited against the counts wins outright."""
        attributes = self._tree.nodes[node]
        shares = self._shares(node)
        if attributes.get("prediction") is None:
            return int(likeliest(shares)), shares
        choice = self._codes[attributes["prediction"]]
        if not shares[choice] or shares[choice] < shares.max() - NEAR_TIE:
            shares = (np.arange(len(shares)) == choice).astype(float)
        return choice, shares

    def _shares(self, node: Node) -> NDArray[np.float64]:
        """An empty branch has its parent's shares, and a node without counts has all zeros."""
        counts = self._tree.nodes[node].get("counts") or {}
        if counts and not any(counts.values()) and (parent := parent_of(self._tree, node)) is not None:
            counts = self._tree.nodes[parent].get("counts") or {}
        weights = np.array([counts.get(label, 0) for label in self.labels], dtype=float)
        return weights / (weights.sum() or 1)
