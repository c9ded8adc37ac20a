"""From a Table and options to a finished tree: choose the algorithm, hold rows out, grow, prune."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import networkx as nx

from dtviz.errors import OptionError, log, quoted
from dtviz.learn.algorithms import Algorithm, algorithm_named, default_algorithm, with_rare_pooled
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import GrownTree, Watcher, grow
from dtviz.learn.grower.nodes import GrownNode
from dtviz.learn.guided import default_cart
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.cost_complexity import CostComplexityPruner
from dtviz.learn.pruning.decisions import Decision, Pruned, as_plain
from dtviz.learn.recount import recounted
from dtviz.learn.sampling import Sample, hold_out
from dtviz.memory import allocating_in_bulk
from dtviz.options import option_text
from dtviz.table.match import read_matching
from dtviz.table.model import Table
from dtviz.table.notes import left_out_note
from dtviz.tree.algorithms import Traits
from dtviz.tree.builder import set_info
from dtviz.tree.info import TreeInfo, cross_validation_found_nothing, info_of
from dtviz.tree.walk import leaves_of


@dataclass(frozen=True, eq=False)
class Learner:
    """An algorithm with all its settings fixed, so that each fold of a table is learnt in the same way."""

    algorithm: Algorithm
    options: LearnOptions
    validation: Table | None = None

    @classmethod
    def of(cls, traits: Traits, options: LearnOptions, table: Table) -> "Learner":
        return cls(algorithm_named(traits.name, options, table), options)

    @allocating_in_bulk()
    def train(self, table: Table, encoded: EncodedTable | None = None, watcher: Watcher | None = None) -> "Training":
        """Grows and prunes a tree. `encoded` saves encoding, and `watcher` sees it grow unless it may be cut back."""
        algorithm, options, validation = self.algorithm, self.options, self.validation
        info = tree_info(table, algorithm)
        if options.holdout is not None:
            held = {"fraction": options.holdout, "seed": options.seed or 0, "samples": table.samples}
            info = replace(info, holdout=held)
            table, validation = (sample.of(table) for sample in hold_out(table, options.holdout, options.seed))
        table = with_rare_pooled(table) if options.is_default else table
        if encoded is None or encoded.table is not table:
            encoded = EncodedTable(table, options.prefer)
        if options.is_default and isinstance(algorithm.pruner, CostComplexityPruner) and not options.alpha:
            grown, pruned = default_cart(encoded, algorithm.growth, algorithm.pruner, info)
        else:
            watcher = None if algorithm.pruning or algorithm.simplify else watcher
            grown = GrownTree(grow(encoded, algorithm.growth, watcher), encoded, algorithm.growth, info)
            if algorithm.simplify:
                algorithm.simplify(grown.root)
            pruned = algorithm.pruner.prune(grown, validation)
        tree = _in_table_units(with_decisions(pruned), table)
        return Training(self, table, validation, grown, tree, pruned.decisions, pruned.folds)


@dataclass(frozen=True, eq=False)
class Training:
    """A finished tree and how it came about. `table` holds the rows that it was grown on."""

    learner: Learner
    table: Table
    validation: Table | None
    grown: GrownTree
    tree: nx.DiGraph
    decisions: Sequence[Decision]
    folds: Sequence[tuple[GrownNode, Sample]] = ()

    @property
    def algorithm(self) -> Algorithm:
        return self.learner.algorithm

    @property
    def found_nothing(self) -> bool:
        """Whether the root alone did as well on held-out rows as any larger tree."""
        return cross_validation_found_nothing(info_of(self.tree))

    @cached_property
    def unpruned(self) -> nx.DiGraph:
        """The tree whose node ids the decisions use."""
        return _in_table_units(self.grown.graph(), self.table)


def train(
    table: Table, options: LearnOptions, read_options: Mapping[str, Any] | None = None, watcher: Watcher | None = None
) -> Training:
    """Learns a tree, with notes on how it went. A validation table is read as `table` was, with `read_options`."""
    pooled = with_rare_pooled(table) if options.is_default else table
    learner, encoded, reason = learner_for(pooled, options)
    if options.validation is not None:
        learner = replace(learner, validation=read_matching(options.validation, table, **read_options or {}))
    training = learner.train(pooled, encoded, watcher)
    if reason:
        log.info(_default_note(reason, training.tree, table.is_regression))
    if training.found_nothing:
        log.warning(f"No reliable grouping was found for {quoted(table.target.name)}. {left_out_note(table)}".strip())
    return training


def _default_note(reason: str, tree: nx.DiGraph, regression: bool) -> str:
    leaves = len(leaves_of(tree))
    note = f"Grew a CART tree, pruned to {leaves:,} {'leaf' if leaves == 1 else 'leaves'}, because {reason}."
    return note if regression else f"{note} {option_text('algorithm', 'id3')} gives the full tree."


def learner_for(table: Table, options: LearnOptions) -> tuple[Learner, EncodedTable | None, str]:
    """The learner, the table encoded if choosing needed that, and the reason if the default is not ID3."""
    encoded, algorithm, reason = None, options.selected, ""
    if algorithm is None:
        encoded = EncodedTable(table, options.prefer)
        algorithm, reason = default_algorithm(encoded)
    return Learner.of(algorithm, options, table), encoded, reason


def learn(
    table: Table, options: LearnOptions, read_options: Mapping[str, Any] | None = None, watcher: Watcher | None = None
) -> nx.DiGraph:
    """As `train`, for a caller that wants only the tree."""
    training = train(table, options, read_options, watcher)
    reject_idle_seed(training)
    return training.tree


def reject_idle_seed(training: Training) -> None:
    """For callers that draw no folds of their own, and so have no other use for a seed."""
    options, seed = training.learner.options, option_text("seed")
    if options.seed is None or options.holdout is not None or training.algorithm.cross_validates:
        return
    if options.selected and options.selected.own_pruning != "cost-complexity":
        raise OptionError(
            f"{seed} picks the rows for {option_text('holdout')}, and nothing else is random. Leave it out."
        )
    log.warning(f"{seed} has no effect, since nothing in this tree is random.")


def training_rows(tree: nx.DiGraph, table: Table) -> Table:
    """Of the table that a tree was learnt from, the rows that its nodes count: those that were not held out."""
    held = info_of(tree).holdout
    if held.get("samples") != table.samples:
        return table
    return hold_out(table, held["fraction"], held["seed"])[0].of(table)


def with_decisions(pruned: Pruned) -> nx.DiGraph:
    """The pruned tree, with its decisions written into it."""
    set_info(pruned.tree, replace(info_of(pruned.tree), pruning=[as_plain(each) for each in pruned.decisions]))
    return pruned.tree


def tree_info(table: Table, algorithm: Algorithm) -> TreeInfo:
    return TreeInfo(
        target=table.target.name,
        task="regression" if table.is_regression else "classification",
        features=list(table.columns),
        classes=[] if table.is_regression else list(table.classes.values),
        algorithm=algorithm.name,
        criterion=algorithm.criterion,
        kinds={column.name: column.kind for column in table.features},
        target_kind=table.target.kind if table.is_regression else None,
        reading=dict(table.reading),
    )


def _in_table_units(tree: nx.DiGraph, table: Table) -> nx.DiGraph:
    """The grower knows only scaled weights. The graph states each node's rows, true weight, groups and median."""
    is_plain = table.weights is None and table.groups is None and not info_of(tree).skewed
    return tree if is_plain else recounted(tree, table)
