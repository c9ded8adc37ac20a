"""Splits on encoded, imputed, scaled and dummy columns read in the user's own terms, and decide as the model's do."""

import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from fitted_models import NUMBERS, TEXT, assert_same_leaves, classes, sample, with_probes
from sklearn import preprocessing
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import dtviz
from support import PROJECT

WEATHER = pd.read_csv(PROJECT / "datasets" / "weather.csv")
NEW_ROWS = sample(1, colours=("red", "blue", "teal"), rows=80)[0]


def cart(**options):
    return DecisionTreeClassifier(random_state=0, **options)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize(
    ("encoder", "scaler"),
    [
        (OneHotEncoder(handle_unknown="ignore"), "passthrough"),
        (OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=50), StandardScaler()),
        (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), MinMaxScaler(clip=True)),
        (
            OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan, encoded_missing_value=-2),
            make_pipeline(preprocessing.RobustScaler(), preprocessing.MaxAbsScaler()),
        ),
        (
            make_pipeline(
                SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore", drop="first")
            ),
            make_pipeline(SimpleImputer(), StandardScaler(with_mean=False), SelectKBest(k=2)),
        ),
        (preprocessing.TargetEncoder(), make_pipeline(StandardScaler(), SimpleImputer())),
    ],
)
def test_pipelines(encoder, scaler, missing):
    frame, y = sample(0, missing)
    columns = make_column_transformer((encoder, TEXT), (scaler, NUMBERS), sparse_threshold=0)
    model = make_pipeline(columns, cart(max_depth=6)).fit(frame, classes(y))
    tree = dtviz.from_sklearn(model)
    assert tree.graph["kinds"] == dict.fromkeys(TEXT, "category") | dict.fromkeys(NUMBERS, "number")
    rows = with_probes(pd.concat([frame, NEW_ROWS]), tree)
    assert_same_leaves(tree, rows, model[-1].apply(model[:-1].transform(rows)))


@pytest.mark.parametrize("scaler", ["passthrough", StandardScaler(), MinMaxScaler()])
def test_thresholds_are_shown_short_and_true(scaler):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"dose": random.integers(1, 900, 200) / 10})
    model = make_pipeline(scaler, cart()).fit(rows, random.integers(2, size=200))
    shown = re.findall(r"dose ([≤<]) ([\d.]+)", dtviz.to_rules(dtviz.from_sklearn(model)))
    assert len(shown) > 50
    assert max(len(number.partition(".")[2]) for _, number in shown) <= 2
    for sign, number in shown:
        probes = pd.DataFrame({"dose": [float(number) - 0.001, float(number)]})
        below, on = model[-1].apply(model[:-1].transform(probes))
        assert (below == on) == (sign == "≤")


@pytest.mark.parametrize(
    "colours", [["y", "n", "?"], ["Red", "red", "RED"], ["1", "1.0", "NA"], [0.5, 2], [True, False]]
)
@pytest.mark.parametrize("encoder", [OneHotEncoder(drop="if_binary"), OrdinalEncoder()])
def test_categories_stay_apart_as_in_the_model(encoder, colours, caplog):
    caplog.set_level("INFO")
    rows = pd.DataFrame({"colour": colours})
    model = make_pipeline(encoder, cart()).fit(rows, range(len(colours)))
    tree = dtviz.from_sklearn(model, data=rows, target=range(len(colours)))
    assert dtviz.predict(tree, rows).classes == list(range(len(colours)))
    assert "row_counts" not in tree.nodes[0]
    assert "new values" not in caplog.text


@pytest.mark.filterwarnings("error")
def test_one_hot_splits_name_the_category():
    model = make_pipeline(OneHotEncoder(), cart()).fit(WEATHER.iloc[:, :-1], WEATHER["play"])
    tree = dtviz.from_sklearn(model)
    assert tree.nodes[0]["feature"] == "outlook"
    assert [(edge["op"], edge["value"]) for edge in tree[0].values()] == [("=", "overcast"), ("!=", "overcast")]
    plain = nx.node_link_data(tree, edges="edges")
    assert json.loads(json.dumps(plain)) == plain


def test_a_column_that_the_pipeline_drops_leaves_no_value_behind():
    frame, y = sample(0, 0)
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["size"])), cart()).fit(frame, classes(y))
    assert "pink" not in json.dumps(nx.node_link_data(dtviz.from_sklearn(model), edges="edges"))


def test_a_dummys_category_stands_on_its_branch_and_not_beside_the_figures_of_all_rows():
    model = cart(max_depth=1).fit(pd.get_dummies(WEATHER[["outlook"]]), WEATHER["play"])
    root, *leaves = dtviz.draw(model).drawing.diagram.boxes
    assert root.content.title == "outlook"
    assert {leaf.branch.label: leaf.content.samples for leaf in leaves} == {
        "overcast": "n = 4",
        "not overcast": "n = 10",
    }
    renamed = dtviz.draw(model, rename={"outlook_overcast": "cloudy"}).drawing.diagram.boxes
    assert [renamed[0].content.title, *(leaf.branch.label for leaf in renamed[1:])] == ["cloudy?", "no", "yes"]


@pytest.mark.parametrize("options", [{}, {"drop_first": True, "dtype": int}, {"dummy_na": True}])
def test_dummies_are_traced_to_the_categories_in_the_data(options):
    frame, y = sample()
    dummies = pd.get_dummies(frame, **options)
    model = cart(max_depth=6).fit(dummies, classes(y))
    tree = dtviz.from_sklearn(model, data=frame)
    assert tree.graph["features"] == NUMBERS + TEXT
    assert_same_leaves(tree, frame, model.apply(dummies))
    assert_same_leaves(dtviz.from_sklearn(model), dummies, model.apply(dummies))


@pytest.mark.parametrize("with_data", [False, True])
def test_dummies_read_as_categories_without_the_original_table(with_data):
    dummies = pd.get_dummies(WEATHER[["outlook", "humidity"]])
    tree = dtviz.from_sklearn(cart().fit(dummies, WEATHER["play"]), data=dummies if with_data else None)
    rules = dtviz.to_rules(tree)
    assert "If outlook = overcast, then" in rules
    assert "outlook ≠ overcast" in rules
    assert "0.5" not in rules + dtviz.to_text(tree)


@pytest.mark.parametrize(
    ("names", "condition"),
    [
        (["age", "Sex_male"], "Sex_male = yes"),
        (["has_house", "has_car"], "has_car = yes"),
        (["pixel_1", "pixel_2"], "pixel_2 = yes"),
        (["num_cars", "num_children"], "num_children > 0.5"),
        (["age", "siblings"], "siblings > 0.5"),
    ],
)
def test_only_what_looks_like_a_dummy_is_read_as_one(names, condition):
    model = cart().fit(pd.DataFrame([[0, 0], [0, 1]], columns=names), ["a", "b"])
    assert condition in dtviz.to_rules(dtviz.from_sklearn(model))


def test_data_can_show_that_a_column_is_no_dummy():
    rows = pd.DataFrame({"school_years": [0, 1, 2]})
    model = cart().fit(rows, list("abb"))
    assert "1 or more" in dtviz.to_text(dtviz.from_sklearn(model))
    assert "school_years > 0.5" in dtviz.to_rules(dtviz.from_sklearn(model, data=rows))
