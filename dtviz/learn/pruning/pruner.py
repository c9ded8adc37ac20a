"""What every pruning method takes and gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import networkx as nx

from dtviz.learn.grower.graph import GrownTree
from dtviz.learn.pruning.decisions import Decision
from dtviz.table.model import Table


class Pruned(NamedTuple):
    tree: nx.DiGraph
    decisions: Sequence[Decision]


class Pruner(Protocol):
    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        """Leaves `grown` as it is. `validation` holds the held-out rows, for a method that needs them."""


class NoPruner:
    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        return Pruned(grown.graph(), ())
