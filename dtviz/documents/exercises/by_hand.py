"""The algorithm as a student runs it, which worksheets ask for and marking expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from dtviz.errors import OptionError, TableError, log
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import Batch
from dtviz.learn.grower.grow import grow_on_samples
from dtviz.learn.grower.nodes import splits_of
from dtviz.learn.grower.thresholds import midpoint
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import Sample
from dtviz.learn.training import Learner, Training, reject_idle_seed, train
from dtviz.learn.working.explain import taught_algorithm
from dtviz.learn.working.scoring import Candidate, NodeWorking, groupings
from dtviz.options import option_text
from dtviz.table.model import UNSEEN, Categorical, Numeric, Table
from dtviz.table.notes import counted
from dtviz.tree.route import branches_taken
from dtviz.tree.splits import features_asked

SPLIT_MARKS, LEAF_MARKS = 3, 1
# A regression tree would otherwise go on until each leaf has one row.
REGRESSION_DEPTH = 2
_MOST_CUTS = 200


def by_hand(options: LearnOptions, table: Table) -> LearnOptions:
    """ID3 unless told otherwise or the target is a number. Only held-out rows prune, and a leaf may hold one row."""
    if options.prune is True:
        methods = " or ".join(option_text("prune", method) for method in ("pre", "post"))
        raise OptionError(f"An exercise is pruned only against held-out rows. Give {methods}.")
    options = replace(options, prune=options.prune or None)
    if table.is_regression and options.given_for_classes:
        return options  # the learner explains what does not suit a number
    traits = taught_algorithm(options, table)
    prune = options.prune or (False if traits.own_pruning else None)
    min_leaf = (options.min_leaf or 1) if "min_leaf" in traits.options else None
    return replace(options, algorithm=traits.name, prune=prune, min_leaf=min_leaf, confidence=None)


def train_by_hand(table: Table, options: LearnOptions, reading: Mapping[str, Any]) -> Training:
    """Without the held-out rows that would be shared among branches, so that each node can be pruned on its own."""
    training = train(table, by_hand(options, table), reading)
    reject_idle_seed(training)
    if (held := training.validation) is None:
        return training
    asked, unusable = features_asked(training.unpruned), np.zeros(len(held), bool)
    for column in (*held.features, held.target):
        if column.name in asked:
            unusable |= column.missing
        if isinstance(column, Categorical):
            unusable |= column.codes == UNSEEN
    kept = np.flatnonzero(~unusable)
    if len(kept) == len(held):
        return training
    if not len(kept):
        raise TableError(
            f"Every held-out row has a missing or new value. Give {option_text('validation')} some complete rows."
        )
    log.warning(f"Left out {counted(len(held) - len(kept), 'held-out row')} with a missing or new value.")
    return pruned_against(held.take(kept), training.table, training.learner)


def pruned_against(held_out: Any, table: Table, learner: Learner) -> Training:
    """The learner's tree for this table, with these held-out rows in place of its own."""
    options = replace(learner.options, validation=held_out, holdout=None)
    return Learner(learner.algorithm, options, held_out).train(table)


@dataclass(frozen=True, eq=False, kw_only=True)
class Subset(NodeWorking):
    """A node of any tree that a student might grow, with every split that some breaking of ties chooses there."""

    training: Training = field(repr=False)

    @classmethod
    def root(cls, training: Training) -> "Subset":
        """With the weights scaled to average 1, as the algorithm's limits and tolerances expect."""
        batch = Batch.root(encoded := training.grown.encoded)
        weights = np.ones(len(batch.rows)) if batch.weights is None else batch.weights
        return cls(training.table, batch.rows, weights, encoded, training.algorithm.growth, training=training)

    @cached_property
    def held_out(self) -> Array:
        """The held-out rows that reach the node."""
        validation = self.training.validation
        assert validation is not None, "only pruning asks for them"
        rows = np.arange(len(validation))
        for feature, test in self.path:
            rows = rows[branches_taken(validation.columns[feature].take(rows), [test]) == 0]
        return rows

    @cached_property
    def majorities(self) -> list[int]:
        """The classes that tie for the most weight."""
        least = max(self.counts) - self.growth.stopping.weight_tolerance
        return [label for label, count in enumerate(self.counts) if count >= least]

    @property
    def error(self) -> float:
        """As a leaf: the weight of the rows that it gets wrong, or their squared error."""
        return self.squared_error if self.table.is_regression else sum(self.counts) - max(self.counts)

    @cached_property
    def tolerance(self) -> float:
        """Scores this close tie."""
        return max(self.growth.chooser.tolerance, 1e-9) * (self.error if self.table.is_regression else 1)

    @cached_property
    def marks(self) -> int:
        """What the right tree for these rows is worth, before any pruning."""
        if not len(self.rows):
            return LEAF_MARKS
        encoded, growth = self.encoded, self.growth.to_depth(self.growth.stopping.max_depth - len(self.path))
        shares = self.weights / (1 if encoded.weights is None else encoded.weights[self.rows])
        (root,) = grow_on_samples(encoded, growth, [Sample(self.rows, shares)])
        return LEAF_MARKS + sum(SPLIT_MARKS + LEAF_MARKS * (len(each.children) - 1) for _, each in splits_of(root))

    def gains_nothing(self, split: Candidate) -> bool:
        return split.decrease + split.mdl_correction <= self.tolerance

    def wins(self, split: Candidate) -> bool:
        """Whether some breaking of ties chooses this split."""
        if self.winner is None or not split.valid or split.reaches_average is False:
            return False
        is_best_cut = abs(split.decrease - self.candidate(split.feature).decrease) <= self.tolerance
        return is_best_cut and split.merit >= self._bar - self.tolerance

    @cached_property
    def winners(self) -> list[Candidate]:
        rivals = self.ranked()
        if self.criterion != "gain-ratio":
            rivals = [each for each in rivals if each.merit >= self._bar - self.tolerance]
        return [each for rival in rivals for each in self._tied_cuts(rival) if self.wins(each)]

    def alternatives(self, split: Candidate) -> list[Candidate]:
        """Every cut or grouping of the split's feature here, unless there are too many to try."""
        column, tests = split.column.take(self.rows), split.tests
        ways: list[Any] = []
        if isinstance(column, Numeric):
            numbers = np.unique(column.numbers[~column.missing]).tolist()
            ways = [midpoint(*pair) for pair in pairwise(numbers)] if len(numbers) <= _MOST_CUTS else []
        elif tests[0].op != "=" and 2 ** len(codes := np.unique(column.codes[~column.missing])) <= _MOST_CUTS:
            ways = groupings([column.values[code] for code in codes], column.ordered)
        return [self.split(split.feature, [test._replace(value=way) for test in tests]) for way in ways] or [split]

    @cached_property
    def _bar(self) -> float:
        """The least merit that can win. Cuts of equal gain may differ in gain ratio, so each counts its lowest."""
        rivals = [each for each in self.ranked() if each.reaches_average is not False]
        if self.criterion != "gain-ratio":
            return max((each.merit for each in rivals), default=0)
        return max((min(cut.merit for cut in self._tied_cuts(each)) for each in rivals), default=0)

    def _tied_cuts(self, best: Candidate) -> list[Candidate]:
        tied = [each for each in self.alternatives(best) if abs(each.decrease - best.decrease) <= self.tolerance]
        return tied or [best]
