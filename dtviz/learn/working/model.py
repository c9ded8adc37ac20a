"""The working at one node. Rows index the training Table. Counts and `samples` are weights, in the table's units."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from dtviz.learn.criteria import Array
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest

# Why a feature is no candidate at a node.
Exclusion = Literal["asked", "constant", "one-class", "small-branches", "penalty", "no-gain", "small-leaves"]


@dataclass(frozen=True, eq=False)
class RowSet:
    """Some rows, and how mixed their target is. A numeric target has one count, a mean and a sum of squared errors."""

    rows: Array
    weights: Array
    counts: tuple[float, ...]
    samples: float
    entropy: float
    gini: float
    mean: float
    squared_error: float

    def impurity(self, criterion: str) -> float:
        return {"gini": self.gini, "squared-error": self.squared_error}.get(criterion, self.entropy)


@dataclass(frozen=True, eq=False)
class CandidateBranch(RowSet):
    """Under ID3 and C4.5 it holds only rows whose value is known. The others join it later, with `share` of each."""

    test: BranchTest
    share: float

    @property
    def op(self) -> str:
        return self.test.op

    @property
    def value(self) -> Any:
        return self.test.value


@dataclass(frozen=True, eq=False)
class Curve:
    """Each cut that was tried, in rising order: the midpoint of the neighbouring numbers `lower` and `upper`.

    `scores` is what picks among them: the gain, or else the Gini index or squared error if that is the criterion.
    """

    cuts: Array
    scores: Array
    lower: Array
    upper: Array


class Grouping(NamedTuple):
    """A two-way split of categories, `values` against the rest, with its Gini index or squared error."""

    values: tuple[Label, ...]
    score: float


@dataclass(frozen=True, eq=False)
class Candidate:
    """A feature at a node, with its best threshold or, under CART, its best two groups of categories.

    gain = known_share × (known_entropy − remainder)
    gain_ratio = (gain − mdl_correction) / split_information
    """

    feature: str
    exclusion: Exclusion | None
    branches: tuple[CandidateBranch, ...]  # the empty ones too; none where no two-way split is possible
    missing_rows: Array  # those that are set aside; CART sends them down one branch instead
    known_counts: tuple[float, ...]
    known_share: float
    known_entropy: float
    known_gini: float
    remainder: float  # the branches' entropies, weighted by their shares
    gain: float
    split_information: float
    gain_ratio: float
    gini_index: float
    squared_error: float  # of the branches together
    threshold: float | None = None
    curve: Curve | None = None
    groupings: tuple[Grouping, ...] = ()  # CART only: every way to group a few categories
    mdl_correction: float = 0  # C4.5's penalty on a numeric feature
    reaches_average: bool | None = None  # C4.5's test of the corrected gain against the node's `average_gain`

    @property
    def valid(self) -> bool:
        """Whether the algorithm may split on it."""
        return self.exclusion is None

    def score(self, criterion: str) -> float:
        scores = {"gini": self.gini_index, "gain-ratio": self.gain_ratio, "squared-error": self.squared_error}
        return scores.get(criterion, self.gain)


@dataclass(frozen=True, eq=False)
class NodeWorking(RowSet):
    """`winner` is the best candidate's feature, even at a leaf where a limit or C4.5's collapsing overruled it."""

    node: int
    candidates: tuple[Candidate, ...]  # in the table's order; none at an empty node
    winner: str | None
    average_gain: float | None  # C4.5 only

    def candidate(self, feature: str) -> Candidate:
        return {candidate.feature: candidate for candidate in self.candidates}[feature]
