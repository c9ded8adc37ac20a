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
    assert "not the true outcomes" in words(tree)
    assert "agrees with the model on 100% of 50 held-out rows" in words(tree)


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
    model = make_pipeline(encoder, LogisticRegression(solver="liblinear")).fit(FRAME, classes(Y))
    table = FRAME.assign(好坏=classes(Y))
    table.to_csv(tmp_path / "table.csv", index=False)
    forms = (table, tmp_path / "table.csv", (FRAME, table["好坏"]))
    first, *others = (dtviz.summarize(model, data, max_depth=2) for data in forms)
    assert (first.graph["target"], first.graph["features"]) == ("好坏（模型预测）", list(FRAME))
    assert all(dtviz.to_text(other) == dtviz.to_text(first) for other in others)


def test_a_polars_frame_gives_the_summary_that_a_pandas_frame_does():
    table = FRAME[NUMBERS].assign(y=classes(Y))
    model = LogisticRegression(solver="liblinear").fit(table[NUMBERS], table["y"])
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
    assert dtviz.summarize(booster, rows.join(Y)).graph["classes"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("model", "data", "options", "message"),
    [
        ("model.json", FRAME, {}, "no predict method"),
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
