"""What a model has forgotten about its table is worked out, and new releases' models are read as they predict."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fitted_models import NUMBERS, TEXT, as_categories, assert_same_leaves, classes, sample, with_probes
from scipy import sparse
from sklearn import ensemble, preprocessing
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

import dtviz
from support import module

FRAME, Y = sample()
COMPLETE = sample(missing=0)[0]
DART = Path(__file__).with_name("dart-3.4.json")


def of_leaves(tree, name):
    return [tree.nodes[node].get(name) for node in tree if not tree[node]]


def by_category(model, names):
    """The model with its own splits of categories or, before scikit-learn 1.10, with an encoder in their place."""
    if "categorical_features" in model.get_params():
        return model.set_params(categorical_features=names)
    return make_pipeline(OneHotEncoder(handle_unknown="ignore", sparse_output=False), model)


def test_a_tree_that_splits_categories_itself():
    rows = pd.DataFrame({"plan": pd.Categorical(np.repeat(list("abcd"), 30))})
    y = np.where(rows["plan"].isin(["a", "c"]), "churn", "stay")
    model = by_category(DecisionTreeClassifier(), ["plan"]).fit(rows, y)
    tree = dtviz.from_sklearn(model)
    assert dtviz.predict(tree, {"plan": list("abcd")}).classes == ["churn", "stay", "churn", "stay"]
    assert hasattr(model, "steps") or [edge["value"] for edge in tree[0].values()] == [["a", "c"]] * 2


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeRegressor(max_depth=4),
        ExtraTreeRegressor(max_depth=4),
        ensemble.RandomForestRegressor(1, max_depth=4),
        ensemble.ExtraTreesRegressor(1, max_depth=4),
    ],
    ids=lambda model: type(model).__name__,
)
def test_missing_and_unseen_categories_go_where_the_model_sends_them(model):
    model = by_category(model, TEXT).fit(FRAME[TEXT], Y)
    rows = pd.concat([FRAME, sample(1, colours=("red", "teal"), rows=40)[0]])[TEXT]
    np.testing.assert_allclose(dtviz.predict(dtviz.from_sklearn(model), rows).values, model.predict(rows))


def test_dropout_weights_as_xgboost_3_4_saves_them():
    assert of_leaves(dtviz.from_xgboost(DART), "prediction") == pytest.approx([-0.1244, 0.1244], abs=5e-5)


def test_a_file_from_a_newer_release_gets_a_note(caplog):
    saved = json.loads(DART.read_text())
    dtviz.from_xgboost(saved | {"version": [3, 4, 9]})
    assert "saved this model" not in caplog.text
    dtviz.from_xgboost(saved | {"version": [3, 10, 0]})
    assert "XGBoost 3.10.0 saved this model, and dtviz knows its files up to 3.4" in caplog.text
    lightgbm = module("lightgbm")
    dump = lightgbm.train({"verbose": -1}, lightgbm.Dataset(FRAME[NUMBERS], Y), 1).dump_model()
    dtviz.from_lightgbm(dump | {"version": "v5"})
    assert "LightGBM 5 saved this model" in caplog.text


def test_a_booster_predicts_with_the_trees_after_its_best_round(tmp_path):
    xgboost, random = module("xgboost"), np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(120, 2)), columns=["u", "v"])
    y = 4 * rows["u"] + random.normal(size=120)
    model = xgboost.XGBRegressor(learning_rate=0.8, n_jobs=1, early_stopping_rounds=3)
    booster = model.fit(rows[:80], y[:80], eval_set=[(rows[80:], y[80:])], verbose=False).get_booster()
    model.save_model(tmp_path / "estimator.json")
    booster.save_model(tmp_path / "booster.json")
    assert model.best_iteration + 4 == booster.num_boosted_rounds()
    by_booster, by_estimator = booster.predict(xgboost.DMatrix(rows)), model.predict(rows)
    sources = {booster: by_booster, tmp_path / "booster.json": by_booster, tmp_path / "estimator.json": by_estimator}
    for source, expected in sources.items():
        about = dtviz.from_xgboost(source).graph["model"]
        scores = [dtviz.predict(dtviz.from_xgboost(source, index), rows).values for index in range(about["count"])]
        np.testing.assert_allclose(about["base_score"] + sum(scores), expected, atol=1e-5)


@pytest.mark.parametrize("scaler", ["StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler"])
@pytest.mark.parametrize("values", ["whole", "tenths", "any, with data"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_scaler_that_works_in_32_bits(scaler, values, dtype):
    random = np.random.default_rng(0)
    ages = {"whole": random.integers(18, 70, 1000), "tenths": random.integers(-99, 99, 1000) / 10}
    rows = pd.DataFrame({"age": ages.get(values, random.normal(40, 9, 1000))}).astype(dtype)
    booster = module("xgboost").XGBRegressor(n_estimators=1, max_depth=6, n_jobs=1)
    model = make_pipeline(getattr(preprocessing, scaler)(), booster).fit(rows, random.normal(size=1000))
    tree = dtviz.from_xgboost(model, data=rows if "data" in values else None)
    assert_same_leaves(tree, rows, booster.apply(model[0].transform(rows)).ravel())


def test_a_filled_value_on_a_threshold_in_32_bits():
    rows = FRAME[NUMBERS].astype("float32")
    booster = module("xgboost").XGBRegressor(n_estimators=1, n_jobs=1)
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), booster).fit(rows, Y)
    assert_same_leaves(dtviz.from_xgboost(model), rows, booster.apply(model[:-1].transform(rows)).ravel())


def test_zeros_that_a_sparse_matrix_made_missing():
    x = np.array([0] * 10 + list(range(1, 31)), float).reshape(-1, 1)
    y = np.where(x[:, 0] == 0, 100.0, 0.0)
    model = module("xgboost").XGBRegressor(n_estimators=1, max_depth=1, n_jobs=1).fit(sparse.csr_matrix(x), y)
    for data in (x, sparse.csr_matrix(x)):
        tree = dtviz.from_xgboost(model, data=(data, y))
        assert (of_leaves(tree, "samples"), of_leaves(tree, "mean")) == ([30, 10], [0, 100])
        assert "The model takes 0 as a missing value." in dtviz.to_text(tree)
    dense = dtviz.from_xgboost(model.fit(x, y), data=(x, y))
    assert (of_leaves(dense, "samples"), dense.graph["model"].get("missing_number")) == ([10, 30], None)


@pytest.mark.parametrize("marker", [-999, 0])
def test_a_number_that_marks_missing_values(marker):
    rows = FRAME[NUMBERS].fillna(marker)
    model = module("xgboost").XGBRegressor(n_estimators=1, missing=marker, n_jobs=1).fit(rows, Y)
    tree = dtviz.from_xgboost(model, data=dtviz.read_table(rows.join(Y), keep="count"))
    probes = with_probes(rows, tree)
    assert_same_leaves(tree, probes, model.apply(probes).ravel())
    assert of_leaves(tree, "samples") == of_leaves(tree, "cover")
    assert f"The model takes {marker} as a missing value." in dtviz.to_text(tree)


def test_lightgbms_zeros_as_missing_values():
    lightgbm, rows = module("lightgbm"), FRAME[NUMBERS]
    data = lightgbm.Dataset(rows, rows["count"].fillna(0).replace(0, 9))
    booster = lightgbm.train({"verbose": -1, "zero_as_missing": True, "num_threads": 1}, data, 1)
    assert_same_leaves(dtviz.from_lightgbm(booster.dump_model()), rows, booster.predict(rows, pred_leaf=True).ravel())


def test_a_marker_that_a_pipeline_has_shifted_is_refused():
    rows = pd.DataFrame({"score": [-2.0, -1, 0, 1, 2] * 9}) + 5
    booster = module("xgboost").XGBRegressor(n_estimators=1, missing=0, n_jobs=1)
    with pytest.raises(dtviz.TreeError, match="fills or shifts 'score'"):
        dtviz.from_xgboost(make_pipeline(StandardScaler(), booster).fit(rows, rows["score"].replace(5, 9)))


def test_a_target_that_comes_first():
    table = pd.DataFrame(
        {"rent": [40, 42, 44, 70, 75, 79], "floor": [1, 3, 2, 1, 3, 2], "area": [30, 32, 35, 70, 75, 80]}
    )
    model = DecisionTreeRegressor(max_depth=1).fit(table[["floor", "area"]].to_numpy(), table["rent"])
    tree = dtviz.from_sklearn(model, data=table)
    assert (tree.graph["target"], tree.nodes[0]["feature"], of_leaves(tree, "samples")) == ("rent", "area", [3, 3])


@pytest.mark.parametrize("place", range(5))
def test_a_target_among_columns_that_look_like_it(place):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(2, size=(400, 4)), columns=list("abcd"))
    y = (table["a"] & table["b"]) | (table["c"] & table["d"])
    model = DecisionTreeClassifier().fit(table.to_numpy()[:200], y[:200])
    table.insert(place, "y", y)
    tree = dtviz.from_sklearn(model, data=table[200:])
    assert (tree.graph["target"], tree.graph["features"]) == ("y", list("abcd"))


def test_none_is_a_category_that_an_imputer_lets_through():
    for cells in (["a", "a", "b", None], ["a", None, None]):
        rows, y = pd.DataFrame({"k": pd.Series(cells * 20, dtype=object)}), ["no" if each else "yes" for each in cells]
        model = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(), DecisionTreeClassifier())
        tree = dtviz.from_sklearn(model.fit(rows, y * 20))
        assert (tree.nodes[0]["feature"], dtviz.predict(tree, rows[: len(y)]).classes) == ("k", y)


def test_none_is_a_category_of_histogram_boosting():
    rows = pd.DataFrame({"k": pd.Series(["a", "b", "b", None] * 30, dtype=object)})
    model = ensemble.HistGradientBoostingRegressor(max_iter=1, categorical_features=["k"]).fit(rows, [1, 1, 1, 9] * 30)
    tree = dtviz.from_sklearn(model)
    np.testing.assert_allclose(
        dtviz.predict(tree, rows).values + tree.graph["model"]["base_score"], model.predict(rows)
    )


def test_categories_that_label_encoder_numbered(caplog):
    table = pd.DataFrame({"sky": ["fog", "rain", "sun"] * 3, "walk": ["no", "no", "yes"] * 3})
    model = DecisionTreeClassifier().fit(table[["sky"]].apply(LabelEncoder().fit_transform), table["walk"])
    tree = dtviz.from_sklearn(model, data=table)
    assert dtviz.predict(tree, table).classes == table["walk"].tolist()
    assert of_leaves(tree, "samples") == [3, 6]
    assert "'fog' is 0, 'rain' is 1, 'sun' is 2" in caplog.text


@pytest.mark.parametrize("copies", [1, 3, 100])
@pytest.mark.parametrize("with_target", [True, False])
def test_balanced_categories_do_not_pass_for_sorted_ones(copies, with_target):
    table = pd.DataFrame({"size": ["small", "medium", "large"] * copies, "buy": ["no", "no", "yes"] * copies})
    model = DecisionTreeClassifier().fit(pd.DataFrame({"size": [0, 1, 2] * copies}), table["buy"])
    columns = list(table)[: 1 + with_target]
    with pytest.raises(dtviz.TableError, match="do not show"):
        dtviz.from_sklearn(model, data=table[columns])
    stated = table.astype({"size": pd.CategoricalDtype(["small", "medium", "large"])})
    assert dtviz.predict(dtviz.from_sklearn(model, data=stated[columns]), table).classes == table["buy"].tolist()


def test_categories_that_pandas_numbered():
    table = as_categories(FRAME).assign(size=pd.Categorical(FRAME["size"], ["small", "large", "huge"]))
    rows = table.assign(**{name: table[name].cat.codes for name in TEXT})
    model = DecisionTreeClassifier(max_depth=5).fit(rows, classes(Y))
    assert_same_leaves(dtviz.from_sklearn(model, data=table), table, model.apply(rows))


def test_categories_that_were_numbered_in_an_unknown_order_are_refused():
    rows = COMPLETE[["size"]].assign(size=COMPLETE["size"].map({"small": 0, "large": 1, "huge": 2}))
    with pytest.raises(dtviz.TableError, match=r"text, in 'size', .* Categorical"):
        dtviz.from_sklearn(DecisionTreeRegressor().fit(rows, Y), data=COMPLETE[["size"]])


def test_numbers_in_another_notation_are_not_numbered(tmp_path):
    rows = COMPLETE[["weight"]]
    model = DecisionTreeRegressor(max_depth=2).fit(rows, Y)
    (tmp_path / "rows.csv").write_text(re.sub(r"\.", ",", rows.join(Y).to_csv(sep=";", index=False)))
    assert dict(dtviz.from_sklearn(model, data=tmp_path / "rows.csv").nodes) == dict(dtviz.from_sklearn(model).nodes)


def test_a_model_that_was_fitted_on_an_array_predicts_one(tmp_path):
    rows = FRAME[NUMBERS].to_numpy()
    model = DecisionTreeClassifier(max_depth=3).fit(rows, classes(Y))
    for options in ({}, {"feature_names": NUMBERS}, {"data": FRAME[NUMBERS]}):
        dtviz.save_tree(dtviz.from_sklearn(model, **options), tmp_path / "tree.json")
        tree = dtviz.load_tree(tmp_path / "tree.json")
        for form in (rows, rows.tolist()):
            assert dtviz.predict(tree, form).classes == model.predict(rows).tolist()
    FRAME.iloc[:, ::-1].to_csv(tmp_path / "rows.csv", index=False)
    assert dtviz.predict(tree, tmp_path / "rows.csv").classes == model.predict(rows).tolist()
