"""An imported tree is checked against the model's own predictions."""

import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from support import PROJECT

TEXT, NUMBERS = ["colour", "size"], ["weight", "count"]
IRIS = load_iris(as_frame=True)


def cart(**options):
    return DecisionTreeClassifier(random_state=0, **options)


def sample(seed, gaps=0.0, colours=("red", "green", "blue", "grey", "pink")):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "colour": random.choice(colours, 300),
            "size": random.choice(["small", "large", "huge"], 300, p=[0.6, 0.37, 0.03]),
            "weight": random.normal(100, 20, 300),
            "count": random.integers(9, size=300),
        }
    )
    return frame.mask(random.random(frame.shape) < gaps), random.choice(["a", "b", "c"], 300)


def assert_predicts_alike(model, tree, rows, **options):
    ours = dtviz.predict(tree, rows, **options)
    assert ours.classes == model.predict(rows).tolist()
    assert ours.probabilities == pytest.approx(model.predict_proba(rows))


def test_iris_reads_as_a_person_would_write_it():
    model = cart(criterion="entropy").fit(IRIS.data.iloc[:, :3], IRIS.target)
    tree = dtviz.from_sklearn(model, target="species", class_names=IRIS.target_names)
    root, edge = tree.nodes[0], tree.edges[0, 1]
    assert (root["feature"], edge["op"], edge["value"]) == ("petal length (cm)", "<=", pytest.approx(2.45))
    assert root["counts"] == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert (root["entropy"], root["gain"]) == pytest.approx((1.584963, 0.918296), abs=1e-6)
    assert [each for _, each in tree.nodes(data="entropy")] == pytest.approx(model.tree_.impurity)
    assert max(map(len, re.findall(r"[≤<≥>] \d+\.(\d+)", dtviz.to_text(tree)))) == 2


@pytest.mark.parametrize("trained_gaps", [0, 0.2])
@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced", "max_depth": 4}, {"max_leaf_nodes": 20}])
def test_numbers_and_gaps(trained_gaps, options):
    frame, classes = sample(0, trained_gaps)
    model = cart(**options).fit(frame[NUMBERS], classes)
    for rows in (frame, sample(1, 0.2)[0]):
        assert_predicts_alike(model, dtviz.from_sklearn(model), rows[NUMBERS])


def test_numbers_at_a_threshold_are_compared_in_32_bits():
    frame, classes = sample(0)
    model = cart().fit(frame[["weight"]], classes)
    tree = dtviz.from_sklearn(model)
    near = np.array([*model.tree_.threshold, *(value for *_, value in tree.edges(data="value"))])
    probes = np.concatenate([near, np.nextafter(near, np.inf), np.nextafter(near, -np.inf), near + 3e-6, near - 3e-6])
    assert_predicts_alike(model, tree, pd.DataFrame({"weight": probes}))


def test_a_split_of_known_values_from_gaps():
    rows = pd.DataFrame({"x": [1, 2, 3, np.nan, np.nan]})
    model = cart().fit(rows, list("aaabb"))
    assert_predicts_alike(model, dtviz.from_sklearn(model), rows)


def test_dummies_of_true_and_false():
    frame, classes = sample(0)
    rows = pd.get_dummies(frame)
    model = cart().fit(rows, classes)
    assert_predicts_alike(model, dtviz.from_sklearn(model), rows)


def test_a_bare_array():
    rows = IRIS.data.to_numpy()
    model = cart().fit(rows, IRIS.target)
    assert dtviz.from_sklearn(model).graph["features"] == ["x0", "x1", "x2", "x3"]
    assert_predicts_alike(model, dtviz.from_sklearn(model, feature_names=list("abcd")), rows, columns=list("abcd"))


@pytest.mark.parametrize("forest", [RandomForestClassifier, ExtraTreesClassifier])
def test_one_tree_of_a_forest(forest):
    frame, classes = sample(0, 0.1)
    model = forest(3, random_state=0).fit(frame[NUMBERS], classes)
    ours = dtviz.predict(dtviz.from_sklearn(model, 2), frame)
    assert ours.labels == ("a", "b", "c")
    assert ours.codes.tolist() == model.estimators_[2].predict(frame[NUMBERS].to_numpy()).tolist()


ENCODERS = [
    OneHotEncoder(handle_unknown="ignore"),
    OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20, sparse_output=False),
    OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan, encoded_missing_value=-2),
    make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore", drop="first")),
]


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("trained_gaps", [0, 0.1])
@pytest.mark.parametrize("scaler", ["passthrough", make_pipeline(SimpleImputer(), StandardScaler()), MinMaxScaler()])
@pytest.mark.parametrize("encoder", ENCODERS)
def test_pipelines(encoder, scaler, trained_gaps):
    frame, classes = sample(0, trained_gaps)
    columns = make_column_transformer((encoder, TEXT), (scaler, NUMBERS), sparse_threshold=0)
    model = make_pipeline(columns, cart()).fit(frame, classes)
    tree = dtviz.from_sklearn(model)
    assert tree.graph["kinds"] == dict.fromkeys(TEXT, "category") | dict.fromkeys(NUMBERS, "number")
    for rows in (frame, sample(1, 0.1, ["red", "blue", "teal"])[0]):
        assert_predicts_alike(model, tree, rows)


@pytest.mark.parametrize("encoder", [OneHotEncoder(), OneHotEncoder(drop="if_binary"), OrdinalEncoder()])
@pytest.mark.parametrize(
    "colours", [["y", "n", "?"], ["Red", "red", "RED"], ["1", "1.0", "NA"], [1, 2, 3], [0.5, 2.0], [True, False]]
)
def test_categories_stay_apart_as_in_the_model(encoder, colours, caplog):
    caplog.set_level("INFO")
    for odd_one in colours:
        rows = pd.DataFrame({"colour": colours})
        model = make_pipeline(encoder, cart()).fit(rows, [each == odd_one for each in colours])
        assert_predicts_alike(model, dtviz.from_sklearn(model), rows)
    assert "new values" not in caplog.text


@pytest.mark.filterwarnings("error")
def test_one_hot_splits_name_the_category():
    frame = pd.read_csv(PROJECT / "datasets" / "weather.csv")
    model = make_pipeline(OneHotEncoder(), cart()).fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    tree = dtviz.from_sklearn(model)
    assert tree.nodes[0]["feature"] == "outlook"
    assert [(edge["op"], edge["value"]) for edge in tree[0].values()] == [("=", "overcast"), ("!=", "overcast")]
    assert json.loads(json.dumps(nx.node_link_data(tree))) == nx.node_link_data(tree)


def test_a_column_that_the_pipeline_drops_leaves_no_value_behind():
    frame, classes = sample(0)
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["size"])), cart()).fit(frame, classes)
    assert "pink" not in json.dumps(nx.node_link_data(dtviz.from_sklearn(model)))


def test_a_feature_called_class_is_not_taken_for_the_target():
    rows = pd.DataFrame({"class": [0, 1]})
    assert dtviz.predict(dtviz.from_sklearn(cart().fit(rows, [1, 0])), rows).accuracy is None


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (DecisionTreeRegressor(), {}, "cannot import a DecisionTreeRegressor"),
        (RandomForestClassifier(2), {}, "index=, from 0 to 1"),
        (RandomForestClassifier(2), {"index": 2}, "index=, from 0 to 1"),
        (cart(), {"index": 0}, "Leave it out"),
        (cart(), {"feature_names": list("abcd")}, "names of its own"),
        (cart(), {"class_names": ["a", "b"]}, "3 different names"),
        (make_pipeline(PCA(2), cart()), {}, "cannot undo the pipeline's PCA"),
    ],
)
def test_refusals(model, options, message):
    model.fit(IRIS.data, IRIS.target)
    with pytest.raises(dtviz.DtvizError, match=message):
        dtviz.from_sklearn(model, **options)


def test_an_unfitted_model_is_refused():
    with pytest.raises(dtviz.TreeError, match="not fitted"):
        dtviz.from_sklearn(make_pipeline(OneHotEncoder(), cart()))
