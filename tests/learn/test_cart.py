"""CART against scikit-learn, and against trying every split."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import sklearn
from packaging.version import Version
from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from dtviz.table.model import Categorical, Numeric, Table
from support import reference


def numeric_table(seed, task, missing=0.0, rows=300):
    """Two columns have few values and two have many, so that both kinds of search run."""
    dice = np.random.default_rng(seed)
    x = np.column_stack([dice.integers(40, size=(rows, 2)) / 4, dice.normal(size=(rows, 2))]).astype(np.float32)
    signal = x[:, 0] / 3 + x[:, 2] * x[:, 3] + dice.normal(size=rows)
    shares = {"two": [0.4], "three": [0.3, 0.6], "many": np.arange(1, 12) / 12}.get(task)
    y = signal if shares is None else np.digitize(signal, np.quantile(signal, shares))
    x[dice.random(x.shape) < missing] = np.nan
    target = Numeric("y", y) if task == "number" else Categorical("y", tuple(range(y.max() + 1)), y)
    return Table(target, tuple(Numeric(f"x{n}", each.astype(float)) for n, each in enumerate(x.T))), x, y


def assert_same_sequence(tree, path):
    # scikit-learn cuts links of equal strength one at a time.
    last_of_ties = np.append(np.diff(path.ccp_alphas) > 1e-12, True)
    steps = tree.graph["pruning"]
    assert [step["alpha"] for step in steps] == pytest.approx(path.ccp_alphas[last_of_ties], abs=1e-10)
    assert [step["error"] for step in steps] == pytest.approx(path.impurities[last_of_ties], abs=1e-10)


# Old releases of scikit-learn put some rows with missing values in the wrong node.
@pytest.mark.parametrize("missing", [0, 0.15] if Version(sklearn.__version__) >= Version("1.9") else [0])
@pytest.mark.parametrize("task", ["number", "two", "three", "many"])
@pytest.mark.parametrize("seed", range(3))
def test_the_pruning_sequence_is_scikit_learns(seed, task, missing):
    table, x, y = numeric_table(seed, task, missing)
    model = (DecisionTreeRegressor if task == "number" else DecisionTreeClassifier)(min_samples_leaf=15, random_state=0)
    path = model.cost_complexity_pruning_path(x, y)
    assert_same_sequence(dtviz.cart(table, prune=False, min_leaf=15), path)

    alpha = path.ccp_alphas[-4:-2].mean()
    pruned = dtviz.cart(table, alpha=alpha, min_leaf=15)
    model.set_params(ccp_alpha=alpha).fit(x, y)
    theirs = model.predict(x)[:, np.newaxis] if task == "number" else model.predict_proba(x)
    assert len(pruned) == model.tree_.node_count
    assert dtviz.predict(pruned, table).outputs == pytest.approx(theirs)


def test_the_pruning_sequence_of_a_real_table_is_scikit_learns():
    x, y = load_diabetes(return_X_y=True, scaled=False)
    table = Table(Numeric("y", y), tuple(Numeric(f"x{n}", each) for n, each in enumerate(x.T)))
    path = DecisionTreeRegressor(min_samples_leaf=10, random_state=0).cost_complexity_pruning_path(x, y)
    assert_same_sequence(dtviz.cart(table, prune=False, min_leaf=10), path)


@pytest.mark.parametrize("classes", [None, 2, 4, 25])
@pytest.mark.parametrize("seed", range(6))
def test_the_category_groups_are_the_best_of_all(seed, classes):
    dice = np.random.default_rng(seed)
    codes, weights = dice.integers(-1, 6, size=90), dice.uniform(0.2, 3, 90)
    y = (
        dice.normal(size=90) + codes % 3
        if classes is None
        else (dice.integers(max(2, classes - 5), size=90) + codes) % classes
    )
    target = Numeric("y", y) if classes is None else Categorical("y", tuple(range(classes)), y)
    table = Table(target, (Categorical("x", tuple("abcdef"), codes),), weights=weights)
    outputs = y[:, np.newaxis] if classes is None else np.eye(classes)[y]

    def error(left):
        sides = [(outputs[side], weights[side]) for side in (left, ~left)]
        return sum(w @ ((each - np.average(each, 0, w)) ** 2).sum(axis=1) for each, w in sides)

    groups = (group for size in range(1, 7) for group in combinations(range(-1, 6), size))
    tree = dtviz.cart(table, prune=False, min_leaf=1, max_depth=1)
    ours = error(np.array(dtviz.predict(tree, table).leaves) == 1)
    assert ours == pytest.approx(min(error(np.isin(codes, group)) for group in groups))


@pytest.mark.parametrize("seed", range(3))
def test_the_cuts_of_many_weighted_classes_are_scikit_learns(seed):
    table, x, y = numeric_table(seed, "many")
    weights = np.random.default_rng(seed).uniform(0.1, 5, len(y))
    path = DecisionTreeClassifier(min_samples_leaf=5).cost_complexity_pruning_path(x, y, sample_weight=weights)
    assert_same_sequence(dtviz.cart(replace(table, weights=weights), prune=False, min_leaf=5), path)


def test_many_categories_and_classes_are_grouped_along_their_first_component():
    codes = np.arange(600) % 20
    classes = np.where(codes % 2, 0, 1 + np.arange(600) // 20 % 2)
    table = Table(Categorical("y", tuple("abc"), classes), (Categorical("x", tuple(range(20)), codes),))
    tree = dtviz.cart(table, max_depth=1, prune=False)
    assert sorted(tuple(tree.nodes[leaf]["counts"].values()) for leaf in (1, 2)) == [(0, 150, 150), (300, 0, 0)]


def test_an_ordered_category_is_cut_in_its_order():
    codes = np.array([0, 1, 2, 3] * 4 + [3, 3])
    target = Categorical("y", ("no", "yes"), (codes % 2).astype(int))

    def first_branch(ordered):
        column = Categorical("size", ("S", "M", "L", "XL"), codes, ordered)
        return dtviz.cart(Table(target, (column,))).edges[0, 1]["value"]

    assert first_branch(False) == ["S", "L"] and first_branch(True) == ["XL"]


def test_missing_rows_go_one_way_and_the_branch_says_so():
    rows = [{"x": x, "y": "lo" if x is None or x < 5 else "hi"} for x in [1, 2, 3, None, None, 7, 8, 9, 9, 9, 9]]
    tree = dtviz.cart(rows)
    assert [tree.nodes[node]["samples"] for node in tree] == [11, 5, 6]
    assert "≤ 5 or missing" in dtviz.to_text(tree) and dtviz.predict(tree, {"x": None}).classes == ["lo"]


def test_unseen_missing_values_and_categories_take_the_heavier_branch():
    tree = dtviz.cart([{"x": x, "y": x == "a"} for x in "aabbccc"])
    assert "or missing" not in dtviz.to_text(tree)
    assert dtviz.predict(tree, [{"x": None}, {"x": "new"}, {"x": "a"}]).classes == [False, False, True]


@pytest.mark.parametrize("known", [[1, 2, 3], ["a", "b", "c"], ["2024-01-01", "2024-01-02", "2024-01-03"]])
def test_being_missing_can_be_the_split(known):
    rows = [{"x": x, "y": "no" if x is None else "yes"} for x in [*known, None] * 2]
    tree = dtviz.cart(rows)
    assert len(tree) == 3 and dtviz.predict(tree, rows).accuracy == 1


def test_size_options():
    table, _, _ = numeric_table(0, "number")

    def leaves(**options):
        tree = dtviz.cart(table, **options)
        return [tree.nodes[node]["samples"] for node in tree if not tree[node]]

    assert len(leaves(max_leaves=3)) <= 3 < len(leaves()) <= 16 < len(leaves(prune=False))
    assert min(leaves(prune=False, min_leaf=40)) >= 40 and min(leaves(prune=False)) == 5


def test_the_chosen_step_has_the_least_cross_validated_error():
    tree = dtviz.cart("bank")
    compared = [step for step in tree.graph["pruning"] if "cv_error" in step]
    (chosen,) = [step for step in compared if step["chosen"]]
    assert chosen["cv_error"] == min(step["cv_error"] for step in compared)
    assert 2 * chosen["leaves"] - 1 == len(tree)
    # The root alone predicts the class shares, whose error is the table's Gini impurity.
    assert compared[-1]["cv_error"] == pytest.approx(2 * 521 * 4000 / 4521**2, rel=1e-3)


@pytest.mark.parametrize("name", ["stroke", "lending"])
def test_a_rare_class_keeps_its_risk_groups(name):
    tree = dtviz.fit(reference(f"data/{name}.csv"))
    rare = min(tree.nodes[0]["counts"], key=tree.nodes[0]["counts"].get)
    rates = [tree.nodes[node]["counts"][rare] / tree.nodes[node]["samples"] for node in tree if not tree[node]]
    assert len(rates) <= 16 and max(rates) > 3 * min(rates)


def test_regression_figures():
    tree = dtviz.cart({"x": [1, 2, 3, 4] * 10, "y": [1.0, 3.0, 10.5, 10.5] * 10}, max_depth=1, numeric="x")
    assert tree.graph["task"] == "regression"
    assert [(each["mean"], each["sd"], each["prediction"]) for each in map(tree.nodes.get, (1, 2))] == [
        (2, 1, 2),
        (10.5, 0, 10.5),
    ]
    predicted = dtviz.predict(tree, {"x": [1, 4], "y": [4.0, 10.5]})
    assert predicted.values.tolist() == [2, 10.5] and predicted.leaves == [1, 2]
    assert (predicted.rmse, predicted.r2) == pytest.approx((2**0.5, 1 - 4 / (2 * 3.25**2)))


@pytest.mark.parametrize("learner", [dtviz.id3, dtviz.c45])
def test_id3_and_c45_refuse_a_number_and_name_cart(learner):
    with pytest.raises(dtviz.TableError, match="cart"):
        learner("penguins", "body_mass_g")
