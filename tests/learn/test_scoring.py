"""The scorer of a node's candidates, against scikit-learn and against scoring each cut on its own."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtviz.learn.algorithms import algorithm_named
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.scoring import node_working
from dtviz.table.model import Categorical, Numeric, Table


def weighted_table(regression, gaps=0.0):
    random = np.random.default_rng(1)
    numbers = random.normal(size=(3, 90)).round(1)
    signal = numbers[1] + numbers[2] / 2 + random.normal(size=90) / 2
    numbers[random.random(numbers.shape) < gaps] = np.nan
    target = Numeric("y", signal) if regression else Categorical("y", tuple("abc"), np.digitize(signal, [-0.5, 0.5]))
    features = tuple(Numeric(f"x{place}", column) for place, column in enumerate(numbers))
    return Table(target, features, weights=random.uniform(50, 300, 90))


def scored(table, algorithm, rows=None):
    options = LearnOptions(algorithm=algorithm, min_leaf=1 if algorithm == "cart" else None)
    return node_working(EncodedTable(table), algorithm_named(algorithm, options, table).growth, rows)


@pytest.mark.parametrize("regression", [False, True])
def test_each_candidate_of_some_weighted_rows_is_scikit_learns_stump(regression):
    table, rows = weighted_table(regression), np.arange(0, 90, 2)
    node, drops = scored(table, "cart", rows), {}
    target = table.target.numbers if regression else table.target.codes
    for column in table.features:
        stump = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(max_depth=1)
        found = stump.fit(column.numbers[rows, np.newaxis], target[rows], table.weights[rows]).tree_
        left_over = found.impurity[1:] @ found.weighted_n_node_samples[1:] / found.weighted_n_node_samples[0]
        drops[column.name], candidate = found.impurity[0] - left_over, node.candidate(column.name)
        assert candidate.threshold == pytest.approx(found.threshold[0], abs=1e-6)
        assert (candidate.gain if regression else candidate.decrease) == pytest.approx(drops[column.name])
    assert [each.feature for each in node.ranked()] == sorted(drops, key=drops.get, reverse=True)


@pytest.mark.parametrize("algorithm, regression", [("id3", False), ("c45", False), ("cart", False), ("cart", True)])
def test_the_curve_gives_the_gain_of_each_cut(algorithm, regression):
    node = scored(weighted_table(regression, gaps=0.15), algorithm)
    best = node.winner
    assert len(best.curve.cuts) > 15
    for cut, gain in zip(best.curve.cuts, best.curve.gains, strict=True):
        sides = (0, 1) if algorithm == "cart" else (None,)
        ways = [
            node.split(
                best.feature, [test._replace(value=cut, missing=at == side) for at, test in enumerate(best.tests)]
            )
            for side in sides
        ]
        assert gain == pytest.approx(max(ways, key=lambda each: each.decrease).gain, abs=1e-9)
    assert sum(child.samples for child in node.children(best)) == pytest.approx(node.samples)
