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
        return {name: value for name, value in vars(self).items() if name not in ("mended", "broken")}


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


Decision = HoldOutDecision | ErrorDecision
