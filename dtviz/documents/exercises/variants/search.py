"""Picking, from random tables, those whose trees have the same shape and no close call."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from dtviz import progress
from dtviz.documents.exercises.by_hand import REGRESSION_DEPTH, Subset, by_hand, pruned_against
from dtviz.documents.exercises.variants.proposals import Proposal, Proposer
from dtviz.errors import TableError
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import grow_on_samples
from dtviz.learn.grower.nodes import GrownNode, splits_of
from dtviz.learn.options import HOLD_OUT_METHODS, LearnOptions
from dtviz.learn.pruning.decisions import HoldOutDecision
from dtviz.learn.sampling import Sample
from dtviz.learn.training import Training, learner_for
from dtviz.learn.working.ensembles import seeded
from dtviz.learn.working.explain import taught_algorithm
from dtviz.learn.working.new_row import rows_of
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.tree.builder import cut_back
from dtviz.tree.predict import predict_rows
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, preorder

# How far the winner must lead. That of the squared error is a share of the node's own.
MARGINS = {"gain": 0.05, "gain-ratio": 0.05, "gini": 0.025, "squared-error": 0.03}
_AVERAGE_MARGIN = 0.01
_FEWEST_ROWS, _MOST_ROWS, _USUAL_ROWS, _HELD_OUT_ROWS = 10, 17, 14, 7
_PROPOSALS_AT_ONCE, _BARREN_ROUNDS, _HELD_OUT_TRIES = 150, 16, 40
# Variants have different trees, until this many tables in a row have brought no new one.
_REPEATED_TREES = 12


class Shape(NamedTuple):
    splits: int
    depth: int


_SHAPES = (Shape(3, 2), Shape(2, 2), Shape(1, 1))


def for_variants(options: Mapping[str, Any]) -> dict[str, Any]:
    """Each variant gets held-out rows of its own, so pruning needs none from the user."""
    if options.get("variants") is not None and options.get("prune") in HOLD_OUT_METHODS:
        return {**options, "validation": None, "holdout": 0.5}
    return dict(options)


def variants_of(
    table: Table, options: LearnOptions, count: int, suits: Callable[[Training], bool] = bool
) -> list[Training]:
    """Each variant's table, held-out rows and tree. A table is passed over unless it also `suits` the caller."""
    options, seed = by_hand(options, table), options.seed or 0
    if table.is_regression and options.max_depth is None:
        options = replace(options, max_depth=REGRESSION_DEPTH)
    for shape in _SHAPES:
        if options.max_depth is None or shape.depth <= options.max_depth:
            found = []
            for training in islice(_different(_Search(table, options, shape, seed).trainings(suits)), count):
                found.append(training)
                progress.report("Making variants", len(found) / count)
            if len(found) == count:
                return found
    advice = (
        "Ask for fewer"
        if options.max_depth != 0 and found
        else "Use a table with a few features, each of two to five values, and at least two classes"
    )
    if len(table.features) > 8:
        advice = f"Leave out some of its {len(table.features)} features with {option_text('ignore')}"
    raise TableError(
        f"Cannot make {option_text('variants', count)}: the table's columns do not give enough different small tables "
        f"with a clear winner at each split. {advice}."
    )


class _Search:
    def __init__(self, table: Table, options: LearnOptions, shape: Shape, seed: int) -> None:
        self._options, self._shape = options, shape
        self._rows = max(table.samples, _FEWEST_ROWS) if table.samples <= _MOST_ROWS else _USUAL_ROWS
        if table.is_regression:
            self._rows = _FEWEST_ROWS
        self._random = seeded(seed)
        traits = taught_algorithm(options, table)
        self._proposer = Proposer(table, self._rows, traits.two_way, self._random)
        growing = options
        if options.prune in HOLD_OUT_METHODS:
            growing = replace(options, prune=False if traits.own_pruning else None, validation=None, holdout=None)
        self._learner = learner_for(table, growing)[0]

    def trainings(self, suits: Callable[[Training], bool]) -> Iterator[Training]:
        barren = 0
        while barren < _BARREN_ROUNDS and self._proposer.has_a_choice:
            barren += 1
            for proposal in self._promising():
                grown = self._learner.train(self._proposer.table_of([proposal]))
                if _shape_of(grown.tree) != self._shape or not (is_clear(grown) and suits(grown)):
                    continue
                if training := self._pruned(proposal, grown) if self._options.prune in HOLD_OUT_METHODS else grown:
                    barren = 0
                    yield training

    def _promising(self) -> list[Proposal]:
        """Most proposals fail, so many are grown side by side, which is far quicker than one by one."""
        planted = _SHAPES[0].splits if self._options.max_depth == 1 else self._shape.splits
        drawn = (self._proposer.propose(planted) for _ in range(_PROPOSALS_AT_ONCE))
        if not (proposals := [each for each in drawn if each]):
            return []
        encoded = EncodedTable(self._proposer.table_of(proposals))
        samples = [Sample(rows, None) for rows in np.arange(len(encoded.table)).reshape(len(proposals), -1)]
        roots = grow_on_samples(encoded, self._learner.algorithm.growth, samples)
        return [proposal for proposal, root in zip(proposals, roots, strict=True) if self._may_do(root)]

    def _may_do(self, root: GrownNode) -> bool:
        splits = [split for _, split in splits_of(root)]
        return len(splits) == self._shape.splits and not any(split.ties for split in splits)

    def _pruned(self, proposal: Proposal, grown: Training) -> Training | None:
        """With held-out rows that keep the root, cut some split below it, and never leave the accuracy level."""
        learner = learner_for(grown.table, self._options)[0]
        below = [node for node, depth in preorder(grown.tree) if depth and not is_leaf(grown.tree, node)]
        for _ in range(_HELD_OUT_TRIES):
            cells = self._proposer.new_rows(proposal, _HELD_OUT_ROWS)
            features = self._proposer.table_of([Proposal(cells, np.zeros(len(cells)))]).columns
            truth = cut_back(grown.tree, [below[self._random.randint(len(below))]] if below else [])
            classes = predict_rows(truth, features, len(cells)).codes
            classes[self._random.randint(len(cells))] = self._random.choice(proposal.target)
            held = replace(
                self._proposer.table_of([Proposal(cells, classes)]), row_ids=np.arange(len(cells)) + self._rows + 1
            )
            training = pruned_against(held, grown.table, learner)
            decisions = [each for each in training.decisions if isinstance(each, HoldOutDecision)]
            cut = sum(each.outcome == "pruned" for each in decisions)
            if all(each.before != each.after for each in decisions) and cut == bool(below) and len(training.tree) > 1:
                return training
        return None


def is_clear(training: Training) -> bool:
    """Whether every node has rows and one majority, and every split wins by a margin."""
    pending: list[tuple[Node, Subset]] = [(0, Subset.root(training))]
    while pending:
        node, subset = pending.pop()
        if not len(subset.rows) or len(subset.majorities) > 1:
            return False
        if not is_leaf(training.tree, node):
            if subset.winner is None or not _wins_clearly(subset):
                return False
            pending += zip(branches_of(training.tree, node), subset.children(subset.winner), strict=True)
    return True


def _wins_clearly(subset: Subset) -> bool:
    winner, algorithm = subset.winner, subset.training.algorithm
    assert winner is not None
    margin = MARGINS[algorithm.criterion] * (subset.error if subset.table.is_regression else 1)
    if winner.decrease < margin:
        return False
    average = subset.average_gain if len(subset.ranked()) > 1 else None
    for rival in subset.ranked():
        close = rival.merit > winner.merit - margin
        if close and average is not None and abs(rival.decrease - average) < _AVERAGE_MARGIN:
            return False
        if close and rival is not winner and rival.reaches_average is not False:
            return False
        # Another cut matters if it could win, or would give its feature another gain ratio.
        if rival is winner or algorithm.criterion == "gain-ratio":
            lead = margin if rival is winner else subset.tolerance
            if sum(each.decrease > rival.decrease - lead for each in subset.alternatives(rival)) > 1:
                return False
    return True


def _different(trainings: Iterator[Training]) -> Iterator[Training]:
    tables: set[tuple] = set()
    trees: set[tuple] = set()
    repeats = 0
    for training in trainings:
        table = tuple(sorted(rows_of((*training.table.features, training.table.target))))
        tree = _outline_of(training.unpruned)
        repeats = repeats + 1 if tree in trees or table in tables else 0
        if table not in tables and (not repeats or repeats > _REPEATED_TREES):
            tables.add(table)
            trees.add(tree)
            yield training
            repeats = min(repeats, _REPEATED_TREES)
        elif repeats > _PROPOSALS_AT_ONCE:
            return


def _shape_of(tree: nx.DiGraph) -> Shape:
    return Shape(sum(not is_leaf(tree, node) for node in tree), depth_of(tree))


def _outline_of(tree: nx.DiGraph) -> tuple:
    return tuple(value_of(tree, node).prediction if is_leaf(tree, node) else feature_of(tree, node) for node in tree)
