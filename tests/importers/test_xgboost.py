"""An imported tree is checked against XGBoost's own leaves and raw scores."""

import json

import numpy as np
import pandas as pd
import pytest
from fitted_models import (
    NUMBERS,
    TEXT,
    as_categories,
    assert_same_leaves,
    classes,
    sample,
    summed_scores,
    with_probes,
)
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import dtviz
from support import module

FRAME, Y = sample()
X = as_categories(FRAME)


@pytest.fixture(scope="module")
def xgboost():
    return module("xgboost")


def trained(xgboost, x, y, rounds=2, **parameters):
    matrix = xgboost.DMatrix(x, y, enable_categorical=True, nthread=1)
    return xgboost.train({"max_depth": 4, "nthread": 1} | parameters, matrix, rounds)


def predicted(xgboost, booster, rows, **options):
    return booster.predict(xgboost.DMatrix(rows, enable_categorical=True, nthread=1), **options)


@pytest.mark.parametrize(
    ("parameters", "y"),
    [
        ({"objective": "binary:logistic"}, classes(Y, 4) > 0),
        ({"objective": "binary:logitraw"}, classes(Y, 4) > 0),
        ({"objective": "multi:softprob", "num_class": 3}, classes(Y, 4).clip(0, 2)),
        ({"objective": "count:poisson", "max_cat_to_onehot": 9}, Y.round()),
        ({"num_parallel_tree": 2, "subsample": 0.8}, Y),
        ({"booster": "dart", "rate_drop": 0.9}, Y),
        ({"tree_method": "approx"}, np.column_stack([Y, -Y])),
    ],
)
def test_leaves_and_scores(xgboost, parameters, y):
    booster = trained(xgboost, X, y, **parameters)
    trees = [dtviz.from_xgboost(booster, index) for index in range(len(booster.get_dump()))]
    assert {"colour", "weight"} <= {feature for tree in trees for _, feature in tree.nodes(data="feature")}
    rows = with_probes(X, trees[-1])
    leaves = predicted(xgboost, booster, rows, pred_leaf=True)
    for index, tree in enumerate(trees):
        assert_same_leaves(tree, rows, leaves[:, index])
    raw = predicted(xgboost, booster, rows, output_margin=True)
    np.testing.assert_allclose(summed_scores(trees, rows), raw, atol=1e-5)


def test_the_exact_method_leaves_deleted_nodes_behind(xgboost):
    booster = trained(xgboost, X[NUMBERS], Y, 1, tree_method="exact", gamma=15, max_depth=6)
    saved = json.loads(bytes(booster.save_raw("json")))
    assert saved["learner"]["gradient_booster"]["model"]["trees"][0]["tree_param"]["num_deleted"] != "0"
    tree = dtviz.from_xgboost(saved)
    rows = with_probes(X[NUMBERS], tree)
    assert_same_leaves(tree, rows, predicted(xgboost, booster, rows, pred_leaf=True).ravel())


def test_a_file_is_drawn_with_cover_and_no_rows(xgboost, cli):
    trained(xgboost, X, classes(Y), 4, objective="binary:logistic").save_model("model.json")
    drawn = cli("draw", "model.json", "--tree", 3)
    assert drawn.status == 0
    assert "XGBoost: one tree of 4 (index 3)" in drawn.out
    assert "log-odds of class 1" in " ".join(drawn.out.split())
    assert "n = " not in drawn.out
    assert all("samples" not in node for node in dtviz.from_xgboost("model.json").nodes.values())
    assert "--tree a whole number from 0 to 3" in cli("draw", "model.json", "--tree", 4).err

    FRAME.assign(sold=np.array(["no", "yes"])[classes(Y)]).to_csv("table.csv", index=False)
    assert cli("draw", "model.json", "--data", "table.csv", "-o", "tree.json").status == 0
    assert dtviz.load_tree("tree.json").nodes[0]["counts"] == {"no": 150, "yes": 150}


def test_early_stopping_discards_the_last_trees(xgboost):
    other, other_y = sample(1)
    model = xgboost.XGBRegressor(early_stopping_rounds=2, learning_rate=0.9, n_jobs=1, max_depth=3)
    model.fit(X[NUMBERS], Y, eval_set=[(other[NUMBERS], other_y)], verbose=False)
    trees = [dtviz.from_xgboost(model, index) for index in range(model.best_iteration + 1)]
    np.testing.assert_allclose(summed_scores(trees, X), model.predict(X[NUMBERS]), atol=1e-5)
    with pytest.raises(dtviz.OptionError):
        dtviz.from_xgboost(model, len(trees))


def test_names_that_are_not_ascii_come_from_the_model_or_else_the_data(xgboost):
    frame, y = sample(colours=("红色", "绿", "blue", "é", "深灰色"))
    rows = as_categories(frame)
    booster = trained(xgboost, rows, y, 1)
    too_little, enough = [None, frame[frame["colour"] != "绿"]], [rows, frame]
    if tuple(map(int, xgboost.__version__.split(".")[:2])) >= (3, 4):
        too_little, enough = [], too_little + enough
    for data in too_little:
        with pytest.raises(dtviz.TreeError, match="5 categories of 'colour'"):
            dtviz.from_xgboost(booster, data=data)
    for data in enough:
        tree = dtviz.from_xgboost(booster, data=data)
        assert_same_leaves(tree, frame, predicted(xgboost, booster, rows, pred_leaf=True).ravel())


def test_categories_that_are_numbers(xgboost):
    rows = pd.DataFrame({"count": pd.Categorical(FRAME["count"].fillna(0).astype(int) * 10)})
    booster = trained(xgboost, rows, Y, 1)
    assert_same_leaves(dtviz.from_xgboost(booster), rows, predicted(xgboost, booster, rows, pred_leaf=True).ravel())

    codes = FRAME[["count"]].to_numpy()
    matrix = xgboost.DMatrix(codes, Y, feature_types=["c"], enable_categorical=True)
    booster = xgboost.train({"nthread": 1}, matrix, 1)
    tree = dtviz.from_xgboost(booster)
    assert_same_leaves(tree, {"f0": codes[:, 0]}, booster.predict(matrix, pred_leaf=True).ravel())
    assert "only by number" in dtviz.to_text(tree)


@pytest.mark.parametrize("sparse", [0, 1])
def test_a_pipeline_whose_zeros_may_be_missing_values(xgboost, sparse):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), TEXT),
        (StandardScaler(), [] if sparse else NUMBERS),
        sparse_threshold=sparse,
    )
    model = make_pipeline(columns, xgboost.XGBRegressor(n_estimators=1, n_jobs=1)).fit(FRAME, Y)
    tree = dtviz.from_xgboost(model)
    rows = with_probes(FRAME, tree)
    assert_same_leaves(tree, rows, model[-1].apply(model[:-1].transform(rows)).ravel())


def test_thresholds_are_shown_as_xgboost_has_them(xgboost):
    rows = pd.DataFrame({"dose": [0.1, 2.45] * 9, "smoker": [True, False, False] * 6})
    rules = dtviz.to_rules(dtviz.from_xgboost(trained(xgboost, rows, rows["dose"] * 9 + rows["smoker"] * 20, 1)))
    assert "dose < 2.45" in rules
    assert "smoker = yes" in rules


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"booster": "gblinear"}, Y, "linear"),
        ({"multi_strategy": "multi_output_tree"}, np.column_stack([Y, -Y]), "several scores"),
    ],
)
def test_refusals(xgboost, options, y, message):
    model = xgboost.XGBRegressor(n_estimators=1, n_jobs=1, **options)
    with pytest.raises(dtviz.TreeError, match="not fitted"):
        dtviz.from_xgboost(model)
    with pytest.raises(dtviz.TreeError, match=message):
        dtviz.from_xgboost(model.fit(X[["count"]].fillna(0), y))


def test_its_default_binary_file(xgboost, cli):
    booster = trained(xgboost, X, Y)
    booster.save_model("model.ubj")
    assert cli("draw", "model.ubj", "--tree", 1).out == dtviz.to_text(dtviz.from_xgboost(booster, 1))
    leaves = predicted(xgboost, booster, X, pred_leaf=True)
    assert_same_leaves(dtviz.load_tree("model.ubj"), X, leaves[:, 0])


def test_its_json_dump_is_refused_by_name(xgboost, cli):
    booster = trained(xgboost, X, Y, 1)
    booster.dump_model("dump.json", dump_format="json")
    error = " ".join(cli("draw", "dump.json").err.split())
    assert "dump of its trees as JSON" in error and "save_model('model.json')" in error
