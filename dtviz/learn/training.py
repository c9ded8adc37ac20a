"""From a Table and options to a finished tree: hold rows out, grow, prune."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import networkx as nx

from dtviz.errors import OptionError
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.graph import preorder, to_graph
from dtviz.learn.grower.grow import grow
from dtviz.learn.options import LearnOptions
from dtviz.learn.policy import policy_for
from dtviz.learn.pruning import holdout
from dtviz.learn.pruning.decisions import Decision
from dtviz.learn.pruning.pessimistic import Pruner, collapse
from dtviz.learn.sampling import hold_out
from dtviz.memory import allocating_in_bulk
from dtviz.options import pick, reject_unknown
from dtviz.table.match import read_matching
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table

# What says how cells are written holds for a validation table too. A sheet or a column's role does not.
_SHARED_READ_OPTIONS = ("missing", "keep_case", "encoding", "separator", "decimal", "date_order")


@allocating_in_bulk()
def learn(table: Table, options: LearnOptions, **read_options: Any) -> nx.DiGraph:
    """`read_options` are those that `table` was read with, so that a validation table is read alike."""
    return Fit(table, options, read_options).finish()[0]


def read_and_learn(algorithm: str, data: Any, keywords: dict[str, Any]) -> nx.DiGraph:
    """What `id3` and `c45` do with their keywords."""
    columns = keywords.pop("columns", None)
    reject_unknown(keywords, LearnOptions, ReadOptions)
    options = LearnOptions(**{"algorithm": algorithm, **pick(LearnOptions, keywords)})
    if options.algorithm != algorithm:
        raise OptionError(f"dtviz.{algorithm} grows no other kind of tree. Call dtviz.{options.algorithm} instead.")
    options.reject_idle_seed()
    read_options = {"columns": columns, **pick(ReadOptions, keywords)}
    return learn(read_table(data, **read_options), options, **read_options)


class Fit:
    """A tree that is grown and not yet pruned."""

    def __init__(self, table: Table, options: LearnOptions, read_options: dict[str, Any]) -> None:
        self.options, self.policy = options, policy_for(options)
        self.training, self.validation = _training_and_validation(table, options, read_options)
        self.encoded = EncodedTable(self.training, options.prefer)
        self._root = grow(self.encoded, self.policy)
        if self.policy.c45:
            collapse(self._root)

    def graph(self) -> nx.DiGraph:
        return to_graph(self._root, self.encoded, self.training, self.options)

    def finish(self) -> tuple[nx.DiGraph, Sequence[Decision]]:
        """Prune as the options say. Call it once, and after any call of `graph` for the unpruned tree."""
        if self.validation is not None:
            features = {column.name: column for column in self.validation.features}
            unpruned = self.graph()
            decisions = holdout.decide(unpruned, features, self.validation.target, str(self.options.prune))
            return holdout.apply(unpruned, decisions), decisions
        return self._prune_by_errors() if self.options.pruning else (self.graph(), ())

    def _prune_by_errors(self) -> tuple[nx.DiGraph, Sequence[Decision]]:
        nodes = enumerate(preorder(self._root, self.encoded, self.options.empty_branches))
        ids = {node.split: number for number, (node, *_) in nodes if node.split}
        decisions = Pruner(self.encoded, self.policy, self.options.confidence, ids).prune(self._root)
        tree = self.graph()
        tree.graph["pruning"] = [decision.as_plain() for decision in decisions]
        return tree, decisions


def _training_and_validation(
    table: Table, options: LearnOptions, read_options: dict[str, Any]
) -> tuple[Table, Table | None]:
    if options.holdout is not None:
        training, held_out = hold_out(table, options.holdout, options.seed)
        return table.take(training), table.take(held_out)
    return table, None if options.validation is None else read_alike(options.validation, table, read_options)


def read_alike(source: Any, table: Table, read_options: dict[str, Any]) -> Table:
    """A validation or test table, read as the training table was."""
    shared = {name: read_options[name] for name in _SHARED_READ_OPTIONS if name in read_options}
    columns = read_options.get("columns") if not isinstance(source, str | PathLike) else None
    return read_matching(source, table, columns=columns, **shared)
