"""Whether chance alone could give a node's candidate split."""

from math import log

import numpy as np

from dtviz.learn.criteria import TINY
from dtviz.learn.significance import chi_squared_limit
from dtviz.learn.working.scoring import Candidate, NodeWorking
from dtviz.table.model import Categorical

_LEVEL = 0.05
# Neighbouring cuts are so alike that any number of them give chance about this many tries.
_MOST_TRIES = 50


class Chance:
    """A likelihood-ratio test at 5%, which allows for all the columns and their cuts or groupings (Bonferroni)."""

    def __init__(self, node: NodeWorking) -> None:
        table, self._node, self._rows = node.table, node, node.samples
        if table.weights is not None and len(node.rows):
            self._rows = node.samples**2 / float(node.weights @ table.weights[node.rows])  # Kish's effective size
        if table.groups is not None:
            self._rows = min(self._rows, len(np.unique(table.groups[node.rows])))

    def could_give(self, candidate: Candidate) -> bool:
        node, column = self._node, candidate.column
        if not isinstance(column, Categorical):
            cuts = min(len(node.encoded.distinct_numbers(node.feature_places[column.name])), len(node.rows)) - 1
            return self._is_within_chance(candidate, 2, min(max(cuts, 1), _MOST_TRIES))
        # No grouping can beat a branch for each category. Those with no rows here count only if they would matter.
        if not self._is_within_chance(candidate, len(column.values) + 1, 1):
            return False
        codes = column.codes[node.rows].astype(np.intp) + 1
        return self._is_within_chance(candidate, int(np.count_nonzero(np.bincount(codes))), 1)

    def _is_within_chance(self, candidate: Candidate, branches: int, tries: int) -> bool:
        node = self._node
        if node.table.is_regression:
            left = max(1 - candidate.decrease / (node.squared_error or 1), TINY)
            statistic, degrees = -(self._rows - (branches + 2) / 2) * log(left), branches - 1
        else:
            statistic = 2 * log(2) * self._rows * node.decreases(candidate.totals[np.newaxis], "gain").item()
            degrees = (branches - 1) * (sum(map(bool, node.counts)) - 1)
        return bool(degrees < 1 or statistic <= chi_squared_limit(degrees, _LEVEL / (len(node.table.features) * tries)))
