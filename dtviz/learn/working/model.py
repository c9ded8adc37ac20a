"""The working at one node. Rows index the training Table, and counts are class weights in class order."""

from dataclasses import dataclass

from dtviz.learn.criteria import Array
from dtviz.table.values import Label


@dataclass(frozen=True, eq=False)
class CandidateBranch:
    """The rows whose value is known and passes the test. A row that lacks it joins them, with `share` of its weight."""

    op: str
    value: Label
    rows: Array
    weights: Array
    counts: tuple[float, ...]
    samples: float
    entropy: float
    gini: float
    share: float


@dataclass(frozen=True, eq=False)
class Curve:
    """Each cut that was tried, in rising order: the midpoint of the neighbouring numbers `lower` and `upper`."""

    cuts: Array
    gains: Array
    gini_indexes: Array
    lower: Array
    upper: Array


@dataclass(frozen=True, eq=False)
class Candidate:
    """A feature at a node, at its best threshold if it is numeric.

    gain = known_share × (known_entropy − remainder)
    gain_ratio = (gain − mdl_correction) / split_information
    """

    feature: str
    valid: bool  # whether the algorithm may split on it; not, for one, a category that is asked about further up
    branches: tuple[CandidateBranch, ...]  # the empty ones too; none for a numeric feature that cannot be cut
    missing_rows: Array
    known_counts: tuple[float, ...]
    known_share: float
    known_entropy: float
    remainder: float  # the branches' entropies, weighted by their shares
    gain: float
    split_information: float
    gain_ratio: float
    gini_index: float
    threshold: float | None
    curve: Curve | None
    mdl_correction: float  # 0 but for a numeric feature under C4.5
    reaches_average: bool | None  # C4.5's test of the corrected gain against the node's `average_gain`


@dataclass(frozen=True, eq=False)
class NodeWorking:
    """`winner` is the best candidate's feature, even at a leaf where a limit or C4.5's collapsing overruled it."""

    node: int
    rows: Array
    weights: Array
    counts: tuple[float, ...]
    samples: float
    entropy: float
    gini: float
    candidates: tuple[Candidate, ...]  # in the table's order; none at an empty node
    winner: str | None
    average_gain: float | None  # C4.5 only

    def candidate(self, feature: str) -> Candidate:
        return {candidate.feature: candidate for candidate in self.candidates}[feature]
