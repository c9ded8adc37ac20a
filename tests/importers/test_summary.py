"""A small tree that imitates any model, and says how well."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from fitted_models import NUMBERS, TEXT, as_categories, classes, sample
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import dtviz
from support import module

FRAME, Y = sample(missing=0, rows=200)


class Rule:
    """A model of no library."""

    def __init__(self, function):
        self.predict = function


def words(tree):
    return " ".join(dtviz.to_text(tree).split())


def test_it_finds_a_rule_that_a_tree_can_hold():
    model = Rule(lambda rows: np.where((rows["count"] > 3) & (rows["colour"] != "red"), "NA", "?"))
    tree = dtviz.summarize(model, FRAME.assign(sold=Y), target="sold")
    assert dtviz.predict(tree, FRAME).classes == model.predict(FRAME).tolist()
    assert (len(tree), tree.nodes[0]["samples"], tree.graph["target"]) == (5, 150, "predicted sold")
    assert "not the true outcomes" in words(tree) and "true_mean" not in tree.nodes[0]
    assert "agrees with the model on 100% of 50 held-out rows" in words(tree)


class Risk:
    """A rare event, which is never the likelier class."""

    classes_ = ("ill", "well")

    def predict_proba(self, rows):
        risk = np.where(rows["count"] > 5, 0.3, 0.02)
        return np.column_stack([risk, 1 - risk])

    def predict(self, rows):
        return np.full(len(rows), "well")


def test_a_rare_events_probability_is_imitated_beside_its_observed_rate(tmp_path):
    table = FRAME.assign(state=np.where(FRAME["count"] > 5, "well", "ill"))  # the opposite of what the model thinks
    dtviz.save_tree(dtviz.summarize(Risk(), table, target="state"), tmp_path / "tree.json")
    tree = dtviz.load_tree(tmp_path / "tree.json")
    assert tree.graph["target"] == "P(state = ill)"
    assert [tree.nodes[leaf]["prediction"] for leaf in tree[0]] == pytest.approx([2, 30])
    assert [tree.nodes[leaf]["true_mean"] for leaf in tree[0]] == [100, 0]
    assert tree.nodes[0]["true_mean"] == pytest.approx(100 * tree.nodes[1]["samples"] / 150)
    assert tree.graph["model"]["r2"] == pytest.approx(1)
    assert "Observed" in words(tree) and "is the true rate" in words(tree)
    for name in ("rules", "dot", "html"):
        assert "observed 100" in dtviz.draw(tree).render(name).decode()
    other = dtviz.summarize(Risk(), FRAME, positive="well")
    assert dtviz.predict(other, {"count": [0, 9]}).values == pytest.approx([98, 70])
    assert "observed" not in words(other).lower() and "not a true rate" in words(other)


def test_observed_rates_are_those_of_each_nodes_own_rows():
    y = classes(Y, 4) == 3
    model = LogisticRegression().fit(FRAME[NUMBERS], y)
    tree = dtviz.summarize(model, (FRAME[NUMBERS], y), max_leaves=4, holdout=0.005)
    leaves = pd.Series(dtviz.predict(tree, FRAME).leaves)
    for leaf, outcomes in y.groupby(leaves):
        node = tree.nodes[leaf]
        held_out = len(outcomes) - node["samples"]
        assert outcomes.sum() - held_out <= round(node["true_mean"] * node["samples"] / 100, 6) <= outcomes.sum()
    assert leaves.nunique() == 4


def test_several_classes_give_the_likeliest_or_one_probability():
    y = pd.Series(np.array(["low", "mid", "top"])[classes(FRAME["weight"], 3)], name="band")
    model = DecisionTreeClassifier().fit(FRAME[NUMBERS], y)
    table = FRAME[NUMBERS].join(y.replace("top", "mid"))
    tree = dtviz.summarize(model, table)
    truly = {tree.nodes[leaf]["prediction"]: tree.nodes[leaf]["true_mean"] for leaf in tree if not tree[leaf]}
    assert truly == {"low": 1, "mid": 1, "top": 0}
    assert dtviz.summarize(model, table, positive="top").graph["target"] == "P(band = top)"


def test_a_column_of_other_values_is_not_shown_as_observed(caplog):
    tree = dtviz.summarize(Risk(), FRAME.assign(state=classes(Y)), target="state")
    assert "true_mean" not in tree.nodes[0] and "observed rates are left out" in caplog.text
    model = LinearRegression().fit(FRAME[NUMBERS], Y)
    assert "true_mean" not in dtviz.summarize(model, FRAME[NUMBERS].assign(year=2020)).nodes[0]
    assert dtviz.summarize(model, FRAME[NUMBERS].join(Y)).nodes[0]["true_mean"] == pytest.approx(Y.mean(), abs=0.2)


def test_fidelity_is_measured_on_rows_that_the_tree_has_not_seen():
    model = Rule(lambda rows: classes(Y, 3).clip(0, 1).to_numpy())
    tree = dtviz.summarize(model, FRAME, max_leaves=3)
    facts = tree.graph["model"]
    right_in_all = (np.array(dtviz.predict(tree, FRAME).classes) == model.predict(FRAME)).sum()
    right_in_training = sum(max(tree.nodes[node]["counts"].values()) for node in tree if not tree[node])
    assert facts["agreement"] == pytest.approx((right_in_all - right_in_training) / 50)
    assert facts["baseline"] == pytest.approx(2 / 3, abs=0.02)


def test_a_regressor_fitted_on_an_array():
    rows = FRAME[NUMBERS].to_numpy()
    tree = dtviz.summarize(LinearRegression().fit(rows, Y), rows)
    assert tree.graph["task"] == "regression"
    assert 0.5 < tree.graph["model"]["r2"] < 1
    assert "LinearRegression" in words(tree)
    assert f"R² is {tree.graph['model']['r2']:.3f}" in words(tree)


def test_the_model_gets_its_own_columns_from_a_frame_or_a_file(tmp_path):
    encoder = make_column_transformer((OneHotEncoder(), TEXT), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression(max_iter=999)).fit(FRAME, classes(Y))
    table = FRAME.assign(好坏=classes(Y))
    table.to_csv(tmp_path / "table.csv", index=False)
    forms = (table, tmp_path / "table.csv", (FRAME, table["好坏"]))
    first, *others = (dtviz.summarize(model, data, max_depth=2) for data in forms)
    assert (first.graph["target"], first.graph["features"]) == ("P(好坏 = 1)", list(FRAME))
    assert all(dtviz.to_text(other) == dtviz.to_text(first) for other in others)


def test_a_polars_frame_gives_the_summary_that_a_pandas_frame_does():
    table = FRAME[NUMBERS].assign(y=classes(Y))
    model = LogisticRegression(max_iter=999).fit(table[NUMBERS], table["y"])
    first, second = (dtviz.summarize(model, data) for data in (table, pl.DataFrame(table.to_dict("list"))))
    assert len(first) > 1 and dtviz.to_text(second) == dtviz.to_text(first)


def test_boosters_without_scikit_learns_interface():
    xgboost, lightgbm, rows = module("xgboost"), module("lightgbm"), as_categories(FRAME)
    matrix = xgboost.DMatrix(rows, Y, enable_categorical=True)
    assert (
        dtviz.summarize(xgboost.train({"nthread": 1, "max_depth": 2}, matrix, 2), rows.join(Y)).graph["model"]["r2"]
        > 0.5
    )
    settings = {"objective": "multiclass", "num_class": 3, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, classes(Y, 3)), 2)
    assert dtviz.summarize(booster, rows).graph["classes"] == [0, 1, 2]
    booster = lightgbm.train(settings | {"objective": "binary", "num_class": 1}, lightgbm.Dataset(rows, classes(Y)), 2)
    assert dtviz.summarize(booster, rows.join(classes(Y))).graph["target"] == "P(y = 1)"


@pytest.mark.parametrize(
    ("model", "data", "options", "message"),
    [
        ("model.json", FRAME, {}, "no predict method"),
        (Risk(), FRAME, {"positive": "il"}, "Did you mean 'ill'"),
        (Rule(lambda rows: rows["weight"]), FRAME, {"positive": 1}, "this model gives none"),
        (Risk(), (FRAME, Y[:9]), {}, "200 rows and 9 outcomes"),
        (Rule(len), FRAME[:5], {}, "20 rows or more"),
        (Rule(len), FRAME, {"holdout": 1}, "holdout must be a fraction"),
        (Rule(lambda rows: np.ones((200, 3))), FRAME, {}, "one class or number for each row"),
        (Rule(lambda rows: np.full(200, np.nan)), FRAME, {}, "NaN"),
        (LinearRegression(), FRAME[NUMBERS], {}, "cannot predict these rows: .* not fitted"),
        (LinearRegression().fit(FRAME[NUMBERS], Y), pd.DataFrame({"a": Y}), {}, "no column 'weight'"),
    ],
)
def test_refusals(model, data, options, message):
    with pytest.raises(dtviz.DtvizError, match=message):
        dtviz.summarize(model, data, **options)


def test_its_cuts_are_round():
    class Model:
        def predict(self, rows):
            return 1.0 * (rows["x"] > 40)

    tree = dtviz.summarize(Model(), pd.DataFrame({"x": np.random.default_rng(0).uniform(0, 100, 60)}))
    assert [edge["value"] for edge in tree[0].values()] == [40, 40]
