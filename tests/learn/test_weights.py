"""Rows that stand for many, and weighted rows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

import dtviz
from dtviz.table.model import Categorical, Numeric, Table

LEARNERS = [
    {"algorithm": "id3"}, {"algorithm": "c45"}, {"algorithm": "cart"}, {}, {"prune": "post", "holdout": 0.3},
]  # fmt: skip


def table_of(seed, regression=False, rows=60):
    dice = np.random.default_rng(seed)
    x, c = dice.integers(30, size=rows).astype(float), dice.integers(-1, 4, size=rows)
    y = x / 10 + c % 2 + dice.normal(size=rows)
    x[dice.random(rows) < 0.1] = np.nan
    target = Numeric("y", y) if regression else Categorical("y", ("a", "b"), (y > 2).astype(int))
    return Table(target, (Numeric("x", x), Categorical("c", tuple("pqrs"), c))), dice


def assert_alike(first, second, names):
    assert list(first.edges(data=True)) == list(second.edges(data=True))
    for node in first:
        assert first.nodes[node].get("feature") == second.nodes[node].get("feature")
        for name in names:
            assert first.nodes[node].get(name) == pytest.approx(second.nodes[node].get(name)), (node, name)


@pytest.mark.parametrize("options", LEARNERS)
@pytest.mark.parametrize("seed", range(3))
def test_a_count_is_exactly_that_many_rows(seed, options):
    table, dice = table_of(seed)
    counted = replace(table, counts=dice.integers(1, 9, size=len(table)))
    tree, expected = dtviz.fit(counted, **options), dtviz.fit(counted.repeated(), **options)
    assert_alike(tree, expected, ["samples", "counts", "gain"])
    for step, same in zip(tree.graph.get("pruning", []), expected.graph.get("pruning", []), strict=True):
        for name in ("cv_error", "cv_standard_error", "after", "leaf"):
            assert step.get(name) == pytest.approx(same.get(name))


def test_counts_and_weights_together():
    table, dice = table_of(0, regression=True)
    both = replace(table, counts=dice.integers(1, 9, size=len(table)), weights=dice.uniform(1, 50, len(table)))
    assert_alike(
        dtviz.cart(both), dtviz.cart(both.repeated()), ["samples", "weight", "effective_samples", "mean", "sd"]
    )


def test_counts_in_the_billions_are_never_written_out():
    table, dice = table_of(0)
    counts = dice.integers(10**7, 10**8, size=len(table))
    assert dtviz.cart(replace(table, counts=counts)).nodes[0]["samples"] == counts.sum()


@pytest.mark.parametrize("options", LEARNERS)
def test_the_unit_of_the_weights_does_not_matter(options):
    table, dice = table_of(1)
    weights = dice.uniform(0.5, 2, len(table))
    small, large = (dtviz.fit(replace(table, weights=weights * unit), **options) for unit in (2**-10, 2**12))
    assert_alike(small, large, ["samples", "entropy", "gain"])
    assert large.nodes[0]["weight"] == pytest.approx(small.nodes[0]["weight"] * 2**22)


def test_weighted_regression_is_scikit_learns():
    table, dice = table_of(2, regression=True, rows=200)
    table = replace(table, features=table.features[:1], weights=dice.uniform(0.1, 5, 200))
    x = table.features[0].numbers[:, np.newaxis]
    model = DecisionTreeRegressor(min_samples_leaf=12).fit(x, table.target.numbers, table.weights)
    tree = dtviz.cart(table, prune=False, min_leaf=12)
    assert dtviz.predict(tree, table).values == pytest.approx(model.predict(x))
    assert sorted(rows for _, rows in tree.nodes(data="samples")) == sorted(model.tree_.n_node_samples)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("format", ["text", "rules", "svg", "dot", "mermaid"])
def test_a_weight_is_never_shown_as_rows(algorithm, format):
    codes = np.arange(20) % 2
    y, x = Categorical("y", ("a", "b"), codes), Categorical("x", ("p", "q"), codes)
    tree = dtviz.fit(Table(y, (x,), weights=np.where(codes, 37.1, 91.3)), algorithm=algorithm)
    assert [(each["samples"], each["weight"]) for each in tree.nodes.values()] == [
        (20, 1284), (10, 913), (10, 371),
    ]  # fmt: skip
    text = dtviz.draw(tree).render(format).decode()
    shown = " ".join(re.findall(r">([^<]*)</text>", text)) if format == "svg" else text
    assert re.search(r"\b10\b", shown) and not re.search(r"\b(1,?284|913|371)\b", shown)
