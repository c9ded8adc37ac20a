"""The best split on every feature at every node of a batch, and the interface of what finds them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from dtviz.learn.criteria import Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.partition import Partition

# Small batches count several features in one pass, up to about this many cells, which stay in the processor's cache.
PASS_CELLS = 1 << 16


@dataclass(frozen=True)
class Scores:
    """Each array is features × nodes."""

    separates: Array  # whether the feature can split the node at all
    decrease: Array  # in the criterion's impurity
    split_information: Array
    cuts: Array  # how many thresholds a numeric feature could choose from
    lower: Array  # the codes on either side of its best threshold; `upper` is 0 if no number lies above
    upper: Array
    missing_left: Array
    # For a two-way split of categories: feature → nodes × codes, true for the codes that go left.
    goes_left: dict[int, Array] = field(default_factory=dict)

    @classmethod
    def blank(cls, *shape: int) -> "Scores":
        decrease, information = np.zeros((2, *shape))
        cuts, lower, upper = np.zeros((3, *shape), np.intp)
        return cls(np.zeros(shape, bool), decrease, information, cuts, lower, upper, np.zeros(shape, bool))

    def part(self, features: slice) -> "Scores":
        """A flat view of some features, with an item for each feature at each node."""
        arrays: list[Any] = [each[features].reshape(-1) for each in vars(self).values() if isinstance(each, np.ndarray)]
        return Scores(*arrays)


class Splitter(Protocol):
    """An algorithm's candidate splits."""

    def score(self, encoded: EncodedTable, batch: Batch) -> Scores: ...

    def rules(self, encoded: EncodedTable, batch: Batch, scores: Scores, features: Array, nodes: Array) -> list[Any]:
        """The best split of each of `nodes` on its feature in `features`. `batch` holds only those nodes."""

    def partition(self, encoded: EncodedTable, batch: Batch, features: Array, rules: Sequence[Any]) -> Partition: ...


def features_per_pass(batch: Batch) -> int:
    return max(1, PASS_CELLS // max(len(batch.rows), batch.counts.size))
