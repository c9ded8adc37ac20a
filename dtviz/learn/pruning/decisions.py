"""The record of what pruning decided. `node` is an id in the unpruned tree."""

from dataclasses import dataclass
from typing import Any, Literal

from dtviz.learn.criteria import Array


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

    def as_plain(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("fixed", "broken")}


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

    def as_plain(self) -> dict[str, Any]:
        return dict(vars(self))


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

    def as_plain(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None} | {"nodes": list(self.nodes)}


Decision = HoldOutDecision | ErrorDecision | PruningStep
