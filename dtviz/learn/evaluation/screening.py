"""Each column on its own: one that gives the answer away, or the best that there is when no tree holds up."""

from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.learn.algorithms import TEXTBOOK_ROWS
from dtviz.learn.default import with_rare_pooled
from dtviz.learn.evaluation.importance import importances
from dtviz.learn.evaluation.scores import NumberEvaluation, ranking_of
from dtviz.learn.evaluation.trials import TreeTrial, evaluate
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out, stratified_folds
from dtviz.learn.significance import LEVEL, chi_squared_limit, ways_to_split
from dtviz.learn.skew import capped_target
from dtviz.learn.training import Learner, Training, learner_for
from dtviz.table.model import Table
from dtviz.tree.algorithms import CART

_GIVEAWAY_AUC, _GIVEAWAY_R2 = 0.975, 0.95
# A column that gives the answer is among the first that a tree relies on, and shows it on few rows.
_SUSPECTS, _ENOUGH_ROWS, _FOLDS = 3, 10_000, 3
# Each side of a single difference has this share of the rows, and at least this many.
_SIDE_SHARE, _FEWEST_ON_A_SIDE = 0.05, 5
_DIFFERENCES = 3


class Giveaway(NamedTuple):
    """A column that gives the answer, with its own AUC or R² on unseen rows, and the tree learnt `without` it."""

    feature: str
    score: float
    without: Training


def giveaway(training: Training) -> Giveaway | None:
    """The column that gives the answer almost alone, as one that is filled in afterwards would."""
    table, options = training.table, training.learner.options
    if table.samples <= TEXTBOOK_ROWS or len(table.features) < 2:
        return None
    some = table if len(table) <= _ENOUGH_ROWS else hold_out(table, _ENOUGH_ROWS / len(table))[1].of(table)
    scores = {name: _score_alone(some, name) for name in list(importances(training.tree, table))[:_SUSPECTS]}
    name = max(scores, key=scores.__getitem__, default=None)
    if name is None or not scores[name] > (_GIVEAWAY_R2 if table.is_regression else _GIVEAWAY_AUC):
        return None
    others = replace(table, features=tuple(column for column in table.features if column.name != name))
    options = replace(options, prefer=tuple(each for each in options.prefer if each != name))
    learner, _, _ = learner_for(others, options)
    return Giveaway(name, scores[name], replace(learner, validation=training.learner.validation).train(others))


def strongest_differences(table: Table) -> list[nx.DiGraph]:
    """Trees of one question, each on another column, with the least likely to be luck first."""
    table = with_rare_pooled(table)
    options = LearnOptions(max_depth=1, min_leaf=max(_FEWEST_ON_A_SIDE, int(_SIDE_SHARE * table.samples)), prune=False)
    learner, encoded = Learner.of(CART, options, table), EncodedTable(table)
    if (capped := capped_target(table)) is not None:
        encoded = encoded.with_targets(capped)
    scores, degrees = learner.algorithm.growth.splitter.score(encoded, Batch.root(encoded)), encoded.class_count - 1

    def beyond_chance(feature: int) -> float:
        """The split's chi-squared, less what the best of so many splits reaches by chance."""
        numeric = bool(encoded.numeric[feature])
        values = len(encoded.distinct_numbers(feature)) if numeric else int(encoded.widths[feature])
        chance = chi_squared_limit(degrees or 1, LEVEL / ways_to_split(values, numeric))
        return scores.decrease[feature].item() * table.group_count * (degrees or 1) - chance

    best = sorted(np.flatnonzero(scores.separates).tolist(), key=beyond_chance, reverse=True)[:_DIFFERENCES]
    trees = (learner.train(replace(table, features=(encoded.columns[feature],))).tree for feature in best)
    return [tree for tree in trees if len(tree) > 1]


def _score_alone(table: Table, name: str) -> float:
    """With more than two classes, the AUC is the mean of each against the rest."""
    table = replace(table, features=(table.columns[name],))
    learner = Learner.of(CART, LearnOptions(CART.name, prune=False), table)
    folds = stratified_folds(table, _FOLDS)
    trials = [TreeTrial(learner.train(training.of(table)).tree, test.of(table)) for training, test in folds]
    unseen = evaluate(trials, "folds", 0 if table.is_regression else table.classes.values[0])
    if isinstance(unseen, NumberEvaluation):
        return unseen.errors.r2
    areas = [ranking.auc for label in unseen.labels if (ranking := ranking_of(unseen, label))]
    return float(np.mean(areas)) if areas else 0.0
