"""The default CART tree: guided by a booster, and asking as a person would."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import dtviz
from dtviz.learn.grower.thresholds import round_threshold
from dtviz.learn.pruning import cost_complexity
from dtviz.learn.recount import recounted
from dtviz.learn.sampling import stratified_folds
from dtviz.learn.skew import capped_target
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.tree.builder import copy_of
from dtviz.tree.route import route
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.walk import leaves_of, parent_of
from support import reference


def many_small_causes(task, rows=1_200):
    dice = np.random.default_rng(0)
    x = dice.normal(size=(6, rows)).round(2)
    x[0, dice.random(rows) < 0.05] = np.nan
    signal = np.nan_to_num(x).sum(axis=0) * 0.6 + dice.logistic(size=rows)
    cuts = {"two": [1], "three": [-1, 1]}.get(task)
    target = (
        Categorical("y", tuple("abc"[: len(cuts) + 1]), np.digitize(signal, cuts)) if cuts else Numeric("y", signal)
    )
    return Table(target, tuple(Numeric(f"x{number}", each) for number, each in enumerate(x)))


@pytest.mark.parametrize(
    ("task", "sizes"), [("two", None), ("three", None), ("number", None), ("two", "weights"), ("three", "counts")]
)
def test_a_guided_trees_figures_are_those_of_the_true_rows(task, sizes):
    table = many_small_causes(task, 600 if sizes == "counts" else 1_200)
    if sizes:
        table = replace(table, **{sizes: np.arange(len(table)) % 2 + (1 if sizes == "counts" else 0.5)})
    tree = dtviz.fit(table)
    assert tree.graph["guided"] and tree.graph["algorithm"] == "cart" and 4 <= len(leaves_of(tree)) <= 16

    bare = copy_of(tree)
    for _, figures in bare.nodes(data=True):
        for name in ("gain", "score", "prediction"):
            figures.pop(name, None)
    for node, expected in recounted(bare, table).nodes(data=True):
        for name in expected.keys() & {"samples", "counts", "entropy", "gain", "mean", "sd", "prediction"}:
            assert tree.nodes[node][name] == pytest.approx(expected[name])
    (chosen,) = (step for step in tree.graph["pruning"] if step["chosen"])
    outputs = dtviz.predict(tree, table).outputs
    truth = table.target.numbers[:, np.newaxis] if task == "number" else np.eye(outputs.shape[1])[table.target.codes]
    assert chosen["leaves"] == len(leaves_of(tree))
    assert chosen["error"] == pytest.approx(np.average(((outputs - truth) ** 2).sum(axis=1), weights=table.sizes))


def test_it_ranks_new_rows_better_than_the_textbooks_tree():
    table = dtviz.read_table(reference("data/attrition.csv"))
    folds = [(training.of(table), test.of(table)) for training, test in stratified_folds(table, 5)]

    def mean_auc(learn):
        chances = ((test, dtviz.predict(learn(training), test).probabilities[:, 1]) for training, test in folds)
        return np.mean([roc_auc_score(test.target.codes, each) for test, each in chances])

    assert mean_auc(dtviz.fit) > mean_auc(dtviz.cart) + 0.02
    assert "guided" not in dtviz.cart(table).graph


def test_plain_cart_stays_where_it_does_better():
    tree = dtviz.fit(reference("data/tic-tac-toe.csv"))
    assert tree.graph["algorithm"] == "cart" and "guided" not in tree.graph


def test_the_limits_of_cart_apply_to_it():
    table = many_small_causes("two")
    assert len(leaves_of(small := dtviz.fit(table, max_leaves=4))) <= 4 and small.graph["guided"]
    assert min(rows for _, rows in dtviz.fit(table, min_leaf=100).nodes(data="samples")) >= 100
    assert len(dtviz.fit(table, max_depth=2)) <= 7


def days(*parts):
    return float((date(*parts) - date(1970, 1, 1)).days)


@pytest.mark.parametrize(
    ("lower", "upper", "kind", "roundest"),
    [
        (73.75, 74.5, "number", 74), (15, 16, "number", 15), (0, 1, "number", 0), (-3, 8, "number", 0),
        (1.9, 3, "number", 2), (0.1, 0.2, "number", 0.1), (4_870, 5_230, "number", 5_000), (41, 49, "number", 45),
        (-0.37, -0.21, "number", -0.3), (999.2, 1_000, "number", 999.5), (1.1e-20, 2.9e-20, "number", 2e-20),
        (1, 1 + 2**-52, "number", 1), (-1e308, 1.7e308, "number", 0),
        (days(2023, 5, 28), days(2023, 6, 3), "date", days(2023, 5, 31)),
        (days(2023, 11, 2), days(2024, 1, 3), "date", days(2023, 12, 31)),
        (days(2023, 5, 10), days(2023, 5, 11), "date", days(2023, 5, 10)),
        (8.8 / 24, 9.6 / 24, "time", 9 / 24),
    ],
)  # fmt: skip
def test_the_roundest_cut(lower, upper, kind, roundest):
    assert round_threshold(lower, upper, kind) == roundest


@pytest.mark.parametrize(("options", "textbook"), [({"numeric": "dose"}, dtviz.cart), ({}, dtviz.id3)])
def test_only_the_default_rounds_its_cuts(options, textbook):
    data = {"weight": [70.5, 73.75, 74.5, 80.25] * 15, "dose": [1, 1, 2, 2] * 15}
    assert [learn(data, **options).edges[0, 1]["value"] for learn in (dtviz.fit, textbook)] == [74, 74.125]


def test_iris_keeps_the_cuts_that_every_textbook_has():
    assert dtviz.to_dict(dtviz.fit("iris")) == dtviz.to_dict(dtviz.id3("iris"))


@pytest.mark.parametrize(
    ("means", "second_branch"),
    [
        ([0, 0, 5.6, 4.5, 10, 10], "CDEF"),  # the best grouping is ABD, which is barely better than a cut
        ([0, 0, 9, 9, 0, 0], "CD"),
        ([0, 9, 0, 9, 0, 9], "BDF"),
    ],
)
def test_ordered_categories_are_cut_in_runs_where_that_costs_little(means, second_branch):
    grades = list("DAFCEB") * 20
    tree = dtviz.fit({"grade": grades, "y": [means[ord(each) - ord("A")] for each in grades]}, numeric="y", max_depth=1)
    leaves = dtviz.predict(tree, {"grade": list("ABCDEF")}).leaves
    assert "".join(grade for grade, leaf in zip("ABCDEF", leaves, strict=True) if leaf == 2) == second_branch
    assert tree.graph["categories"]["grade"] == list("ABCDEF")


def test_a_grade_that_a_node_lacks_goes_with_its_neighbour():
    codes = np.array([0] * 30 + [1] * 10)
    table = Table(Numeric("y", codes * 1.0), (Categorical("grade", tuple("ABC"), codes, order=(0, 1, 2)),))
    assert dtviz.predict(dtviz.fit(table), {"grade": ["C"]}).values.tolist() == [1]


@pytest.mark.parametrize("name", ["bank", "data/attrition.csv", "data/soybean.csv"])
def test_a_branch_names_only_the_categories_of_its_own_rows(name):
    table = dtviz.read_table(name if name == "bank" else reference(name))
    tree, checked = dtviz.fit(table), 0
    for node, rows, _ in route(tree, table.columns, len(table)):
        if node and not (test := branch_to(tree, node)).is_threshold:
            column = table.columns[feature_of(tree, parent_of(tree, node))]
            held = {column.values[code] for code in column.codes[rows] if code >= 0}
            named = held & set(tree.graph["categories"][column.name])
            assert set(test.seen if test.negated else test.value) == named
            checked += 1
    assert checked > 5


def test_a_cut_in_an_order_does_not_list_what_a_branch_above_ruled_out():
    sizes = {"A": 200, "B": 200, "C": 20, "D": 100}
    grades = [grade for grade, rows in sizes.items() for _ in range(rows)]
    y = [{"A": 0, "B": 0, "C": 10, "D": 12}[grade] for grade in grades]
    tree = dtviz.fit({"grade": grades, "y": y}, numeric="y")
    assert [value for _, _, value in tree.edges(data="value")] == [["C", "D"], ["C", "D"], ["C"], ["C"]]


@pytest.mark.parametrize(("steps", "folds"), [(2, 3), (40, 1)])
def test_one_fold_does_for_a_large_table_only_if_every_leaf_helps(steps, folds, monkeypatch):
    dice, tested = np.random.default_rng(0), []
    x = dice.random(40_000)
    table = Table(Numeric("y", np.floor(x * steps) + dice.normal(size=len(x))), (Numeric("x", x),))
    losses = cost_complexity._losses
    monkeypatch.setattr(cost_complexity, "_losses", lambda *given: tested.append(given) or losses(*given))
    assert len(leaves_of(dtviz.fit(table))) == min(steps, 16) and len(tested) == folds


def test_the_default_tree_of_very_many_classes_stays_small_unless_asked():
    codes = np.arange(4_000) // 20
    table = Table(Categorical("y", tuple(range(200)), codes), (Numeric("x", codes * 1.0),))
    assert len(leaves_of(dtviz.fit(table))) <= 150
    assert dtviz.predict(dtviz.fit(table, max_leaves=400), table).accuracy == 1


@pytest.mark.parametrize(
    ("numbers", "is_skewed"),
    [
        (lambda dice: dice.normal(size=500), False),
        (lambda dice: dice.exponential(size=2_000), False),
        (lambda dice: dice.lognormal(0, 1.5, 2_000), True),
        (lambda dice: np.append(dice.normal(size=98), [60, -80]), True),
        (lambda dice: np.append(np.zeros(2_000), np.ones(10)), False),
    ],
)
def test_what_counts_as_skewed(numbers, is_skewed):
    assert (capped_target(Table(Numeric("y", numbers(np.random.default_rng(0))), ())) is not None) == is_skewed


@pytest.mark.parametrize("rows", [80, 1_000, 12_000])
def test_huge_values_neither_decide_a_split_nor_hide_one(rows):
    dice = np.random.default_rng(0)
    member, age = dice.integers(2, size=rows), dice.uniform(18, 80, rows)
    spend = 20 + 30 * member + dice.normal(0, 5, rows)
    spend[age.argsort()[-2:]] = 1e6
    table = Table(Numeric("spend", spend), (Numeric("age", age), Categorical("member", ("no", "yes"), member)))
    tree = dtviz.fit(table)
    assert tree.nodes[0]["feature"] == "member" and tree.graph["skewed"]

    leaves = np.array(dtviz.predict(tree, table).leaves)
    for leaf in leaves_of(tree):
        own, figures = spend[leaves == leaf], tree.nodes[leaf]
        assert len(own) >= 10 and figures["prediction"] == pytest.approx(own.mean()) == figures["mean"]
        assert figures["median"] == pytest.approx(np.median(own))
        quartiles = np.quantile(own, [0.25, 0.75], method="averaged_inverted_cdf").tolist()
        assert figures.get("quartiles") == (pytest.approx(quartiles) if len(own) >= 20 else None)


def test_a_guide_does_not_part_rows_whose_true_rates_are_alike():
    """Its own scores would part 41% of 105 rows from 37% of 89."""
    tree = dtviz.fit("bank")
    pairs = [
        [tree.nodes[leaf] for leaf in tree[node]]
        for node in tree
        if tree[node] and not any(tree[n] for n in tree[node])
    ]
    assert tree.graph["guided"] and len(pairs) > 3
    for one, other in pairs:
        rates = [each["counts"]["yes"] / each["samples"] for each in (one, other)]
        both = np.average(rates, weights=[one["samples"], other["samples"]])
        assert abs(rates[0] - rates[1]) > np.sqrt(both * (1 - both) * (1 / one["samples"] + 1 / other["samples"]))
