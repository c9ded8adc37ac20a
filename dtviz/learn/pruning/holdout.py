"""Pruning against held-out rows (Zhou, Machine Learning, section 4.3). Only a strict improvement changes the tree."""

from collections.abc import Collection, Mapping
from copy import copy, deepcopy
from typing import Any, Literal

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.errors import OptionError, TableError, TreeError, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.options import HOLD_OUT_METHODS
from dtviz.learn.pruning.decisions import HoldOutDecision
from dtviz.table.model import Categorical, Column
from dtviz.tree.predict import Answers, likeliest, read_for
from dtviz.tree.route import Router
from dtviz.tree.walk import Node, preorder, root_of

_SPLIT_ATTRIBUTES = ("feature", "gain", "score", "ties")


def prune(tree: nx.DiGraph, validation: Any, method: str = "post", **read_options: Any) -> nx.DiGraph:
    """A new tree without the splits that the validation table does not bear out.

    `post` cuts splits from the bottom up where that raises the accuracy; `pre` keeps them from the top down only
    where that raises it. The decisions are in the new tree's `graph["pruning"]`.
    """
    if method not in HOLD_OUT_METHODS:
        raise OptionError(f"The pruning method must be pre or post, not {quoted(method)}.")
    rows = read_for(tree, validation, **read_options)
    if any(attributes.get("prediction") is None for attributes in tree.nodes.values()):
        raise TreeError("Pruning needs a prediction at each split, which this tree lacks. Learn it from a table.")
    if rows.target is None or rows.target.missing.all():
        raise TableError(f"The validation table needs the classes, in a column {quoted(tree.graph.get('target'))}.")
    labelled = np.flatnonzero(~rows.target.missing)
    features = {name: column.take(labelled) for name, column in rows.features.items()}
    return apply(tree, decide(tree, features, rows.target.take(labelled), method))


def decide(tree: nx.DiGraph, features: Mapping[str, Column], target: Categorical, method: str) -> list[HoldOutDecision]:
    trial = _Trial(tree, features, target)
    return trial.top_down() if method == "pre" else trial.bottom_up()


def apply(tree: nx.DiGraph, decisions: Collection[HoldOutDecision]) -> nx.DiGraph:
    """A copy of the tree with the decisions carried out, and its nodes numbered afresh."""
    cut = {decision.node for decision in decisions if decision.outcome == "pruned"}
    pruned = nx.DiGraph()
    pruned.graph.update(deepcopy(tree.graph), pruning=[decision.as_plain() for decision in decisions])
    stack: list[tuple[Node, int | None, dict[str, Any]]] = [(root_of(tree), None, {})]
    while stack:
        node, parent, edge = stack.pop()
        number, attributes = len(pruned), _copied(tree.nodes[node])
        if node in cut:
            attributes = {key: value for key, value in attributes.items() if key not in _SPLIT_ATTRIBUTES}
            attributes["reason"] = "pruned"
        else:
            stack += reversed([(child, number, branch) for child, branch in tree.succ[node].items()])
        pruned.add_nodes_from([(number, attributes)])
        if parent is not None:
            pruned.add_edges_from([(parent, number, _copied(edge))])
    return pruned


def _copied(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: copy(value) for key, value in attributes.items()}


class _Trial:
    """The validation rows' class probabilities under the tree as it stands, updated as nodes change.

    A row with a gap ends in several leaves, so a node cannot be judged by its own rows' classes alone. A node's
    *vote* is what its rows get from it, or from the tree below it: rows × classes.
    """

    def __init__(self, tree: nx.DiGraph, features: Mapping[str, Column], target: Categorical) -> None:
        self._tree, self._answers = tree, Answers(tree)
        self._truth = self._answers.codes_of(target)
        walk = Router(tree, features, len(self._truth)).walk()
        self._visits = {node: (rows, weights, fork) for node, rows, weights, fork in walk}
        self._splits = [(node, depth) for node, depth in preorder(tree) if tree.succ[node]]

    def top_down(self) -> list[HoldOutDecision]:
        root = root_of(self._tree)
        self._start(self._leaf_vote(root))
        decisions, open_nodes = [], {root}
        for node, _ in sorted(self._splits, key=lambda split: split[1]):
            if node in open_nodes:
                decisions.append(self._try(node, "pre", self._split_vote(node, {}) - self._leaf_vote(node)))
                if decisions[-1].outcome == "kept":
                    open_nodes.update(self._tree.succ[node])
        return decisions

    def bottom_up(self) -> list[HoldOutDecision]:
        self._start(self._whole_vote())
        decisions: list[HoldOutDecision] = []
        votes: dict[Node, Array] = {}
        for node, _ in sorted(self._splits, key=lambda split: -split[1]):
            progress.report("Pruning the tree", len(decisions) / len(self._splits))
            as_split, as_leaf = self._split_vote(node, votes), self._leaf_vote(node)
            decisions.append(self._try(node, "post", as_leaf - as_split))
            votes[node] = as_leaf if decisions[-1].outcome == "pruned" else as_split
        return decisions

    def _start(self, probabilities: Array) -> None:
        self._probabilities = probabilities
        self._right = likeliest(probabilities) == self._truth
        self._score = int(self._right.sum())

    def _try(self, node: Any, method: Literal["pre", "post"], change: Array) -> HoldOutDecision:
        rows, _ = self._rows(node)
        probabilities = self._probabilities[rows] + change
        was_right, right = self._right[rows], likeliest(probabilities) == self._truth[rows]
        fixed, broken = rows[right & ~was_right], rows[was_right & ~right]
        before, after = self._score, self._score + len(fixed) - len(broken)
        if improves := after > before:
            self._probabilities[rows], self._right[rows], self._score = probabilities, right, after
        outcome: Literal["kept", "pruned"] = "kept" if improves == (method == "pre") else "pruned"
        feature, total = self._tree.nodes[node]["feature"], len(self._truth)
        return HoldOutDecision(node, feature, method, before / total, after / total, outcome, fixed, broken)

    def _rows(self, node: Node) -> tuple[Array, Array]:
        return self._visits[node][:2] if node in self._visits else (np.empty(0, np.intp), np.empty(0))

    def _vote(self, node: Node, weights: Array) -> Array:
        return weights[:, np.newaxis] * self._answers.at(node)[1]

    def _leaf_vote(self, node: Node) -> Array:
        return self._vote(node, self._rows(node)[1])

    def _split_vote(self, node: Node, votes: dict[Node, Array]) -> Array:
        """A child's vote is taken out of `votes`, or else the child counts as a leaf."""
        rows, _ = self._rows(node)
        vote = np.zeros((len(rows), len(self._answers.labels)))
        if len(rows):
            fork = self._visits[node][2]
            vote[rows.searchsorted(fork.stopped[0])] = self._vote(node, fork.stopped[1])
            for child, (own, _) in fork.children.items():
                vote[rows.searchsorted(own)] += votes.pop(child) if child in votes else self._leaf_vote(child)
        return vote

    def _whole_vote(self) -> Array:
        vote = np.zeros((len(self._truth), len(self._answers.labels)))
        for node, (_, _, fork) in self._visits.items():
            vote[fork.stopped[0]] += self._vote(node, fork.stopped[1])
        return vote
