"""What a pruning method gives: a tree, and the record of what it decided. `node` is an id in the unpruned tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import networkx as nx

from dtviz.learn.criteria import Array
from dtviz.learn.grower.grow import GrownTree
from dtviz.learn.grower.nodes import GrownNode
from dtviz.learn.sampling import Sample
from dtviz.table.model import Table


@dataclass(frozen=True, eq=False)
class HoldOutDecision:
    """The whole tree's validation accuracy before a change, and after it whether or not it was made.

    Pre-pruning tries to split a leaf, and post-pruning to cut a split back to a leaf. So `kept` is an improvement in
    the first and the lack of one in the second.
    """

    node: int
    feature: str
    method: Literal["pre", "post"]
    before: float
    after: float
    outcome: Literal["kept", "pruned"]
    # The validation rows that the change would turn from wrong to right, and from right to wrong.
    fixed: Array
    broken: Array


@dataclass(frozen=True)
class ErrorDecision:
    """C4.5's estimated errors: of the node as a leaf, of its subtree, and of its heaviest branch in its place."""

    node: int
    feature: str
    samples: float
    errors: float  # the training errors of the node as a leaf
    leaf: float
    subtree: float
    branch: float
    outcome: Literal["kept", "pruned", "raised"]
    method: Literal["error"] = "error"


@dataclass(frozen=True)
class PruningStep:
    """One subtree of the cost-complexity sequence: the best for every cost from `alpha` up to the next step's.

    `nodes` are the splits that this step turns into leaves. Errors are means of the squared error, which for classes
    is the Gini impurity of the leaves. Only the subtrees that cross-validation compared have a `cv_error`.
    """

    alpha: float
    leaves: int
    error: float
    nodes: tuple[int, ...]
    cv_error: float | None = None
    cv_standard_error: float | None = None
    chosen: bool = False
    method: Literal["cost-complexity"] = "cost-complexity"


Decision = HoldOutDecision | ErrorDecision | PruningStep


def as_plain(decision: Decision) -> dict[str, Any]:
    """The decision as the graph keeps it: in plain values, and without the rows that it turned."""
    stated = {name: value for name, value in vars(decision).items() if isinstance(value, str | int | float | tuple)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in stated.items()}


class Pruned(NamedTuple):
    """If cross-validation chose the size, `folds` has each fold's tree at that size, and its test rows."""

    tree: nx.DiGraph
    decisions: Sequence[Decision]
    folds: Sequence[tuple[GrownNode, Sample]] = ()


class Pruner(Protocol):
    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        """Leaves `grown` as it is. `validation` holds the held-out rows, for a method that needs them."""


class NoPruner:
    def prune(self, grown: GrownTree, validation: Table | None) -> Pruned:
        return Pruned(grown.graph(), ())
