"""One node as the grower scores it."""

from dataclasses import dataclass

import numpy as np

from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.choice import Choice
from dtviz.learn.grower.encoding import MISSING_CODE, EncodedTable
from dtviz.learn.grower.grow import Growth
from dtviz.learn.grower.scores import Scores
from dtviz.learn.working.model import RowSet


@dataclass(frozen=True, eq=False)
class ScoredNode:
    """`batch` holds the rows of `whole`, with their weights scaled as the grower has them."""

    encoded: EncodedTable
    growth: Growth
    whole: RowSet
    batch: Batch
    scores: Scores
    choice: Choice

    def is_constant(self, feature: int) -> bool:
        """Whether the rows have fewer than two known values of a feature."""
        codes = self.encoded.codes(feature, self.batch.rows)
        return len(np.unique(codes[codes != MISSING_CODE])) < 2


def score_node(encoded: EncodedTable, growth: Growth, whole: RowSet) -> ScoredNode:
    table = encoded.table
    weights = whole.weights / (1 if table.weights is None else np.average(table.weights, weights=table.counts))
    is_plain = table.sizes is None and (weights == 1).all()
    batch = Batch.of_one_node(encoded, whole.rows, None if is_plain else weights)
    scores = growth.splitter.score(encoded, batch)
    choice = growth.chooser.choose(encoded, scores, batch.counts.sum(axis=1))
    return ScoredNode(encoded, growth, whole, batch, scores, choice)
