"""The algorithm as a student runs it, which worksheets ask for and marking expects."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dtviz.errors import OptionError, TableError
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import Learner, Training, reject_idle_seed, train
from dtviz.options import option_text
from dtviz.table.model import UNSEEN, Categorical, Table
from dtviz.table.notes import counted, log
from dtviz.tree.splits import features_asked


def by_hand(options: LearnOptions, table: Table) -> LearnOptions:
    """ID3 unless told otherwise or the target is a number. Only held-out rows prune, and a leaf may hold one row."""
    if options.prune is True:
        methods = " or ".join(option_text("prune", method) for method in ("pre", "post"))
        raise OptionError(f"An exercise is pruned only against held-out rows. Give {methods}.")
    options = replace(options, prune=options.prune or None)
    if table.is_regression and options.given_for_classes:
        return options  # the learner explains what does not suit a number
    algorithm = options.selected_algorithm or ("cart" if table.is_regression else "id3")
    if algorithm == "id3":
        return replace(options, algorithm=algorithm)
    min_leaf = (options.min_leaf or 1) if algorithm == "cart" else None
    return replace(options, algorithm=algorithm, prune=options.prune or False, min_leaf=min_leaf, confidence=None)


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
    return Learner(learner.algorithm, replace(learner.options, validation=held_out, holdout=None), held_out).train(
        table
    )
