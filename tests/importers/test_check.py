"""Each import is checked against its live model: a misreading is refused, and no sound model is."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from fitted_models import NUMBERS, TEXT, as_categories, classes, sample
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from dtviz.importers import models
from dtviz.importers.fitted.tree import numbered
from dtviz.importers.xgboost import XGBoostModel
from support import module

FRAME, Y = sample()
X = as_categories(FRAME)


def fitted(library):
    if library == "xgboost":
        return module("xgboost").XGBRegressor(n_estimators=2, max_depth=3, enable_categorical=True, n_jobs=1).fit(X, Y)
    if library == "lightgbm":
        settings = {"verbose": -1, "n_jobs": 1, "min_data_per_group": 5, "num_leaves": 8}
        return module("lightgbm").LGBMRegressor(n_estimators=2, **settings).fit(X, Y)
    columns = make_column_transformer((OneHotEncoder(sparse_output=False), TEXT), (StandardScaler(), NUMBERS))
    return make_pipeline(columns, DecisionTreeRegressor(max_depth=4)).fit(FRAME, Y)


MISREADINGS = {
    "a threshold, by one step of 32 bits": lambda split: replace(
        split, boundary=split.boundary + abs(split.boundary) * 2e-7
    ),
    "the sides": lambda split: replace(split, children=split.children[::-1]),
    "the way of missing values": lambda split: replace(split, missing_side=1 - split.missing_side),
}


@pytest.mark.parametrize("misreading", MISREADINGS)
@pytest.mark.parametrize("library", ["sklearn", "xgboost", "lightgbm"])
def test_one_misread_split_is_refused(library, misreading, monkeypatch):
    model = fitted(library)
    assert len(dtviz.from_sklearn(model)) > 7
    graph_of = models.graph_of

    def misread(tree, *others):
        on_weight = [
            node for node, (_, split) in tree.nodes.items() if split and tree.columns[split.column].name == "weight"
        ]
        node = tree.nodes[on_weight[0]]
        changed = node._replace(split=MISREADINGS[misreading](node.split))
        return graph_of(replace(tree, nodes={**tree.nodes, on_weight[0]: changed}), *others)

    monkeypatch.setattr("dtviz.importers.models.graph_of", misread)
    with pytest.raises(dtviz.TreeError, match=rf"{sys.modules[library].__version__}: .* predicts otherwise"):
        dtviz.draw(model)


def test_categories_that_are_read_in_another_order_are_refused(monkeypatch):
    model = ensemble.HistGradientBoostingRegressor(max_iter=1).fit(X, Y)
    monkeypatch.setattr("dtviz.importers.fitted.tree.numbered", lambda known: numbered(known[::-1]))
    with pytest.raises(dtviz.TreeError, match=f"scikit-learn {sklearn.__version__}"):
        dtviz.from_sklearn(model)


@pytest.mark.parametrize("parallel", [1, 4])
def test_scores_that_miss_their_dropout_weights_are_refused(parallel, monkeypatch):
    settings = {"booster": "dart", "rate_drop": 0.9, "num_parallel_tree": parallel, "n_jobs": 1}
    model = module("xgboost").XGBRegressor(n_estimators=3, **settings).fit(X[NUMBERS], Y)
    assert len(dtviz.from_xgboost(model)) > 1
    monkeypatch.setattr(
        XGBoostModel, "_scores", lambda self, index: np.array(self._forest["trees"][index]["split_conditions"])
    )
    with pytest.raises(dtviz.TreeError, match="predicts otherwise"):
        dtviz.from_xgboost(model)


@pytest.mark.parametrize(
    "y", [Y + 1e4, Y - Y.mean(), classes(Y), classes(Y, 3)], ids=["far", "centred", "two", "three"]
)
def test_a_forest_of_parallel_trees_passes_and_a_misread_score_does_not(y, monkeypatch):
    xgboost = module("xgboost")
    forest = xgboost.XGBRFRegressor if y.dtype == float else xgboost.XGBRFClassifier
    model = forest(n_estimators=100, max_depth=3, n_jobs=1).fit(X[NUMBERS], y)
    assert all(len(dtviz.from_xgboost(model, index, data=X[NUMBERS])) > 1 for index in (0, 57, 99))
    scores = XGBoostModel._scores
    monkeypatch.setattr(XGBoostModel, "_scores", lambda self, index: 1.1 * scores(self, index))
    with pytest.raises(dtviz.TreeError, match="predicts otherwise"):
        dtviz.from_xgboost(model)


def test_the_data_is_tried_too():
    class Changed(DecisionTreeRegressor):
        def predict(self, rows):
            return super().predict(rows) + (rows["count"] == 2).to_numpy()

    model = Changed(max_depth=1).fit(X[["count"]], X["count"].fillna(0) > 4)
    assert len(dtviz.from_sklearn(model)) == 3
    with pytest.raises(dtviz.TreeError, match="predicts otherwise"):
        dtviz.from_sklearn(model, data=X[["count"]])


ODD = pd.DataFrame(
    {
        "day": pd.to_datetime(np.arange(300) % 4, unit="D").date,
        "flag": Y > 10,
        "code": np.arange(300) % 3,
        "constant": "same",
        "note": [f"text {row}" for row in range(300)],
        "huge": (Y * 1e30).astype("float32"),
        "small": (Y * 3).astype("int8"),
    }
)


@pytest.mark.parametrize("with_data", [False, True])
@pytest.mark.parametrize(
    "steps",
    [
        [make_column_transformer((OneHotEncoder(), ["day", "flag", "code", "constant"]))],
        [make_column_transformer((OrdinalEncoder(), ["day", "flag", "code"])), SelectKBest(k=1)],
        [make_column_transformer((make_pipeline(SimpleImputer(), StandardScaler()), ["small", "huge"]))],
        [
            make_column_transformer((OrdinalEncoder(), ["note"]), ("passthrough", ["flag"])).set_output(
                transform="pandas"
            )
        ],
    ],
)
def test_odd_columns_are_no_reason_to_refuse(steps, with_data):
    model = make_pipeline(*steps, DecisionTreeClassifier(max_depth=5)).fit(ODD, classes(Y, 3))
    tree = dtviz.from_sklearn(model, data=ODD if with_data else None)
    assert dtviz.predict(tree, ODD).classes == model.predict(ODD).tolist()


def test_lightgbm_after_a_sparse_encoder():
    columns = make_column_transformer((OneHotEncoder(), TEXT), ("passthrough", NUMBERS), sparse_threshold=1)
    booster = module("lightgbm").LGBMRegressor(n_estimators=1, n_jobs=1, verbose=-1, min_child_samples=3)
    model = make_pipeline(columns, booster).fit(FRAME, Y)
    np.testing.assert_allclose(dtviz.predict(dtviz.from_lightgbm(model), FRAME).values, model.predict(FRAME))


def test_a_program_without_pandas(monkeypatch):
    rows = pl.DataFrame(sample(missing=0)[0][[*TEXT, "count"]].to_dict("list"))
    model = make_pipeline(OneHotEncoder(), DecisionTreeRegressor(max_depth=4)).fit(rows, Y)
    expected = model.predict(rows)
    monkeypatch.setattr("dtviz.importers.fitted.check.sys", type("Bare", (), {"modules": {}}))
    tree = dtviz.from_sklearn(model, feature_names=rows.columns)
    np.testing.assert_allclose(dtviz.predict(tree, rows).values, expected)
