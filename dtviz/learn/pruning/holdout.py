"""Pruning against held-out rows (Zhou, Machine Learning, section 4.3). Only a strict improvement changes the tree."""

from dataclasses import dataclass
from typing import Any, Literal

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.learn.criteria import Array
from dtviz.learn.grower.grow import GrownTree
from dtviz.learn.pruning.decisions import HoldOutDecision, Pruned
from dtviz.table.model import Table
from dtviz.tree.builder import cut_back
from dtviz.tree.predict import Answers, likeliest, recoded
from dtviz.tree.route import Router
from dtviz.tree.splits import feature_of
from dtviz.tree.walk import Node, is_leaf, preorder, root_of


@dataclass(frozen=True)
class HoldOutPruner:
    """Cuts splits from the bottom up (`post`), or keeps them from the top down (`pre`), if the accuracy rises."""

    method: str

    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        assert validation is not None, "the options require held-out rows"
        return self.prune_graph(grown.graph(), validation)

    def prune_graph(self, tree: nx.DiGraph, validation: Table) -> Pruned:
        trial = _Trial(tree, validation)
        decisions = trial.top_down() if self.method == "pre" else trial.bottom_up()
        return Pruned(cut_back(tree, {each.node for each in decisions if each.outcome == "pruned"}), decisions)


class _Trial:
    """The validation rows' class probabilities under the tree as it stands, updated as nodes change.

    A row with a missing value ends in several leaves, so a node cannot be judged by its own rows' classes alone.
    A node's *vote* is what its rows get from it, or from the tree below it: rows × classes.
    """

    def __init__(self, tree: nx.DiGraph, validation: Table) -> None:
        self._tree, self._answers = tree, Answers(tree)
        self._truth = recoded(validation.classes, self._answers.labels)
        self._sizes = np.ones(len(validation)) if validation.sizes is None else validation.sizes
        self._total = float(self._sizes.sum())
        walk = Router(tree, validation.columns, len(validation)).walk()
        self._visits = {node: (rows, weights, fork) for node, rows, weights, fork in walk}
        self._splits = [(node, depth) for node, depth in preorder(tree) if not is_leaf(tree, node)]

    def top_down(self) -> list[HoldOutDecision]:
        root = root_of(self._tree)
        self._start(self._leaf_vote(root))
        decisions, open_nodes = [], {root}
        for node, _ in sorted(self._splits, key=lambda split: split[1]):
            if node in open_nodes:
                decisions.append(self._try(node, "pre", self._split_vote(node, {}) - self._leaf_vote(node)))
                if decisions[-1].outcome == "kept":
                    open_nodes.update(self._tree.successors(node))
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
        self._score = float(self._sizes @ self._right)

    def _try(self, node: Any, method: Literal["pre", "post"], change: Array) -> HoldOutDecision:
        rows, _ = self._rows(node)
        probabilities = self._probabilities[rows] + change
        was_right, right = self._right[rows], likeliest(probabilities) == self._truth[rows]
        fixed, broken = rows[right & ~was_right], rows[was_right & ~right]
        before = self._score
        after = before + float(self._sizes[fixed].sum() - self._sizes[broken].sum())
        if improves := after > before + 1e-12 * self._total:
            self._probabilities[rows], self._right[rows], self._score = probabilities, right, after
        outcome: Literal["kept", "pruned"] = "kept" if improves == (method == "pre") else "pruned"
        feature, total = feature_of(self._tree, node), self._total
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
