"""An imported tree is checked against LightGBM's own leaves and raw scores."""

import json

import numpy as np
import pandas as pd
import pytest
from fitted_models import (
    NUMBERS,
    as_categories,
    assert_same_leaves,
    classes,
    sample,
    summed_scores,
    with_probes,
)

import dtviz
from support import module

FRAME, Y = sample()
X = as_categories(FRAME)
SMALL = {"verbose": -1, "num_threads": 1, "min_data_in_leaf": 5, "min_data_per_group": 5, "cat_smooth": 1}


@pytest.fixture(scope="module")
def lightgbm():
    return module("lightgbm")


def trained(lightgbm, x, y, rounds=2, categorical="auto", **parameters):
    return lightgbm.train(SMALL | parameters, lightgbm.Dataset(x, y, categorical_feature=categorical), rounds)


def predicted(booster, rows, **options):
    return booster.predict(rows, num_threads=1, **options)


@pytest.mark.parametrize(
    ("parameters", "x", "y"),
    [
        ({"objective": "binary"}, X, classes(Y)),
        ({"objective": "multiclass", "num_class": 3}, X, classes(Y, 3)),
        ({"objective": "poisson", "boosting": "dart"}, X, Y),
        ({}, as_categories(sample(missing=0)[0]), sample(missing=0)[1]),
        ({"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.7}, X, Y),
    ],
)
def test_leaves_and_scores(lightgbm, parameters, x, y):
    booster = trained(lightgbm, x, y, **parameters)
    trees = [dtviz.from_lightgbm(booster, index) for index in range(booster.num_trees())]
    assert {"colour", "weight"} <= {feature for tree in trees for _, feature in tree.nodes(data="feature")}
    new = pd.concat([FRAME, sample(1, colours=("red", "teal", "blue"), rows=60)[0]])
    rows = as_categories(with_probes(new, trees[-1]))
    leaves = predicted(booster, rows, pred_leaf=True)
    assert_same_leaves(trees[-1], rows, leaves[:, -1])
    assert_same_leaves(dtviz.from_lightgbm(booster.dump_model(), len(trees) - 1), rows, leaves[:, -1])
    np.testing.assert_allclose(summed_scores(trees, rows), predicted(booster, rows, raw_score=True), atol=1e-12)
    assert ("average" in dtviz.to_text(trees[0])) == (parameters.get("boosting") == "rf")


def test_its_counts_are_rows(lightgbm):
    booster = trained(lightgbm, X, classes(Y), objective="binary", is_unbalance=True)
    own, counted = dtviz.from_lightgbm(booster, 1), dtviz.from_lightgbm(booster, 1, data=X)
    assert list(own.nodes(data="samples")) == list(counted.nodes(data="samples"))


def test_a_classifier_keeps_its_classes_and_the_data_its_spaces(lightgbm):
    rows = X.rename(columns={"weight": "net weight"})
    labels = pd.Series(np.array(["kept", "lost"])[classes(Y)], name="fate")
    model = lightgbm.LGBMClassifier(n_estimators=2, n_jobs=1, verbose=-1).fit(rows, labels)
    tree = dtviz.from_lightgbm(model, data=rows, target=labels)
    assert tree.graph["features"] == list(rows)
    assert tree.nodes[0]["counts"] == {"kept": 150, "lost": 150}
    assert "log-odds of fate = lost" in " ".join(dtviz.to_text(tree).split())


@pytest.mark.parametrize("name", ["model.txt", "model.json"])
def test_a_file(lightgbm, cli, tmp_path, name):
    booster = trained(lightgbm, X, Y)
    text = booster.model_to_string() if name == "model.txt" else json.dumps(booster.dump_model(), indent=1)
    (tmp_path / name).write_text(text, newline="\r\n")
    assert "LightGBM: one tree of 2 (index 1)" in cli("draw", name, "--tree", 1).out
    assert_same_leaves(dtviz.from_lightgbm(name, 1), X, predicted(booster, X, pred_leaf=True)[:, 1])


def test_thresholds_are_shown_short(lightgbm):
    rules = dtviz.to_rules(dtviz.from_lightgbm(trained(lightgbm, X[NUMBERS], Y)))
    assert "0000" not in rules
    assert "9999" not in rules
    assert "e-" not in rules


def test_ordered_categories_and_numbers_declared_as_categories(lightgbm):
    rows = X.assign(size=pd.Categorical(FRAME["size"], ["small", "large", "huge"], ordered=True))
    for categorical in ("auto", ["colour", "count"]):
        booster = trained(lightgbm, rows, Y, 1, categorical)
        for data in (None, FRAME):
            tree = dtviz.from_lightgbm(booster, data=data)
            assert_same_leaves(tree, rows, predicted(booster, rows, pred_leaf=True)[:, 0])


def test_lists_of_categories_that_fit_several_columns_need_the_data(lightgbm):
    rows = pd.DataFrame({"flag": np.arange(300) % 2, "size": pd.Categorical(FRAME["size"], ordered=True)})
    booster = trained(lightgbm, rows, Y, 1)
    with pytest.raises(dtviz.TreeError, match="Give the training table"):
        dtviz.from_lightgbm(booster)
    assert_same_leaves(dtviz.from_lightgbm(booster, data=rows), rows, predicted(booster, rows, pred_leaf=True)[:, 0])


def test_a_tree_with_no_split(lightgbm):
    booster = trained(lightgbm, X, Y, 1, min_data_in_leaf=1000)
    for model in (booster, booster.dump_model()):
        assert dtviz.from_lightgbm(model).nodes[0]["prediction"] == pytest.approx(Y.mean())


def test_linear_leaves_are_refused(lightgbm):
    booster = trained(lightgbm, X[NUMBERS], Y, linear_tree=True)
    for model in (booster, booster.dump_model()):
        with pytest.raises(dtviz.TreeError, match="linear model"):
            dtviz.from_lightgbm(model, 1)
