"""An imported tree is checked against scikit-learn's own leaves and predictions."""

import re

import numpy as np
import pandas as pd
import pytest
from fitted_models import NUMBERS, as_categories, assert_same_leaves, classes, sample, summed_scores, with_probes
from sklearn import ensemble
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from dtviz.estimator import TreeClassifier

IRIS = load_iris(as_frame=True)
FRAME, Y = sample()
X, FILLED = FRAME[NUMBERS], FRAME[NUMBERS].fillna(1)


def cart(**options):
    return DecisionTreeClassifier(random_state=0, **options)


def test_iris_reads_as_a_person_would_write_it():
    model = cart(criterion="entropy").fit(IRIS.data.iloc[:, :3], IRIS.target)
    tree = dtviz.from_sklearn(model, target="species", class_names=IRIS.target_names)
    root, edge = tree.nodes[0], tree.edges[0, 1]
    assert (root["feature"], edge["op"], edge["value"]) == ("petal length (cm)", "<=", pytest.approx(2.45))
    assert root["counts"] == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert (root["entropy"], root["gain"]) == pytest.approx((1.584963, 0.918296), abs=1e-6)
    assert [each for _, each in tree.nodes(data="entropy")] == pytest.approx(model.tree_.impurity)
    assert max(map(len, re.findall(r"[≤<≥>] \d+\.(\d+)", dtviz.to_text(tree)))) == 2


@pytest.mark.parametrize("features", [X, FILLED], ids=["missing", "complete"])
@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced", "max_depth": 4}, {"max_leaf_nodes": 20}])
def test_a_classifier(features, options):
    model = cart(**options).fit(features, classes(Y, 3).clip(0, 1))
    tree = dtviz.from_sklearn(model)
    rows = with_probes(X, tree)
    assert_same_leaves(tree, rows, model.apply(rows))
    ours = dtviz.predict(tree, rows)
    assert ours.classes == model.predict(rows).tolist()
    np.testing.assert_allclose(ours.probabilities, model.predict_proba(rows))


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "poisson"])
def test_a_regressor(criterion):
    model = DecisionTreeRegressor(criterion=criterion, max_depth=4).fit(FILLED, Y)
    tree = dtviz.from_sklearn(model)
    rows = with_probes(FILLED, tree).fillna(0)
    assert_same_leaves(tree, rows, model.apply(rows))
    np.testing.assert_allclose(dtviz.predict(tree, rows).values, model.predict(rows))
    root = tree.nodes[0]
    assert root.get("mean") == (None if criterion == "absolute_error" else pytest.approx(Y.mean()))
    assert root.get("sd") == (pytest.approx(Y.std(ddof=0)) if criterion == "squared_error" else None)


def test_a_split_of_known_values_from_missing_ones():
    rows = pd.DataFrame({"x": [1, 2, 3, np.nan, np.nan]})
    assert dtviz.predict(dtviz.from_sklearn(cart().fit(rows, list("aaabb"))), rows).classes == list("aaabb")


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(3, max_depth=4),
        ensemble.RandomForestRegressor(3, max_depth=4),
        ensemble.ExtraTreesClassifier(3, max_depth=4),
        ensemble.BaggingClassifier(cart(max_depth=4), 3, max_features=2),
        ensemble.BaggingRegressor(DecisionTreeRegressor(max_depth=4), 3, bootstrap_features=True),
        ensemble.AdaBoostClassifier(cart(max_depth=2), n_estimators=3),
        ensemble.AdaBoostRegressor(n_estimators=3),
    ],
    ids=lambda model: type(model).__name__,
)
def test_one_tree_of_an_ensemble(model):
    name = type(model).__name__
    y = np.array(["low", "mid", "top"])[classes(Y, 3)] if "Classifier" in name else Y
    model.set_params(random_state=0).fit(FILLED if "Ada" in name else X, y)
    tree, member = dtviz.from_sklearn(model, 2), model.estimators_[2]
    rows = with_probes(X, tree)
    theirs = rows.to_numpy()[:, model.estimators_features_[2]] if "Bagging" in name else rows.to_numpy()
    assert_same_leaves(tree, rows, member.apply(theirs))
    ours = dtviz.predict(tree, rows)
    if "Classifier" in name:
        assert ours.labels == ("low", "mid", "top")
        np.testing.assert_allclose(ours.probabilities, member.predict_proba(theirs))
    else:
        np.testing.assert_allclose(ours.values, member.predict(theirs))
    assert f"{name}: one tree of 3 (index 2)." in dtviz.to_text(tree)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (ensemble.GradientBoostingClassifier(), classes(Y, 4) > 0),
        (ensemble.GradientBoostingClassifier(subsample=0.7), classes(Y, 3)),
        (ensemble.GradientBoostingRegressor(loss="huber"), Y),
    ],
)
def test_gradient_boosting(model, y):
    model.set_params(n_estimators=2, random_state=0).fit(FILLED, y)
    trees = [dtviz.from_sklearn(model, index) for index in range(model.estimators_.size)]
    rows = with_probes(FILLED, trees[-1]).fillna(0)
    assert_same_leaves(trees[-1], rows, model.estimators_[-1, -1].apply(rows.to_numpy()))
    raw = getattr(model, "decision_function", model.predict)(rows)
    np.testing.assert_allclose(summed_scores(trees, rows), raw)
    assert "prediction" not in trees[0].nodes[0]


@pytest.mark.parametrize("class_count", [None, 2, 3])
def test_histogram_gradient_boosting(class_count):
    kind = ensemble.HistGradientBoostingClassifier if class_count else ensemble.HistGradientBoostingRegressor
    model = kind(max_iter=2, min_samples_leaf=5).fit(
        as_categories(FRAME), classes(Y, class_count) if class_count else Y
    )
    trees = [dtviz.from_sklearn(model, index) for index in range(2 * model.n_trees_per_iteration_)]
    assert {"colour", "weight"} <= {feature for _, feature in trees[0].nodes(data="feature")}
    new = pd.concat([FRAME, sample(1, colours=("red", "teal", "blue"), rows=60)[0]])
    rows = as_categories(with_probes(new, trees[0]))
    # It has no `apply`. Every leaf has a score of its own, so equal sums mean equal leaves.
    raw = getattr(model, "decision_function", model.predict)(rows)
    np.testing.assert_allclose(summed_scores(trees, rows), raw, rtol=1e-12, atol=1e-12)


def test_a_search_gives_its_best_estimator():
    search = GridSearchCV(make_pipeline(cart()), {"decisiontreeclassifier__max_depth": [1, 2]}, cv=2)
    search.fit(IRIS.data, IRIS.target)
    assert dtviz.predict(dtviz.from_sklearn(search), IRIS.data).classes == search.predict(IRIS.data).tolist()


def test_draw_takes_a_model_as_it_is():
    forest = ensemble.RandomForestClassifier(3, max_depth=2, random_state=0).fit(IRIS.data, IRIS.target)
    assert "one tree of 3 (index 0)" in dtviz.draw(forest).render("text").decode()
    assert "one tree of 3 (index 1)" in dtviz.draw(forest, index=1, data=IRIS.frame).render("text").decode()
    own = TreeClassifier("c45").fit(IRIS.data, IRIS.target)
    assert dtviz.draw(own).render("text").decode() == dtviz.to_text(own.tree_)


def test_a_bare_array():
    rows = IRIS.data.to_numpy()
    model = cart().fit(rows, IRIS.target)
    assert dtviz.from_sklearn(model).graph["features"] == ["x0", "x1", "x2", "x3"]
    assert dtviz.from_sklearn(model, data=IRIS.frame).graph["features"] == list(IRIS.data)
    tree = dtviz.from_sklearn(model, feature_names=list("abcd"))
    assert dtviz.predict(tree, rows, columns=list("abcd")).classes == model.predict(rows).tolist()


def test_a_feature_called_class_is_not_taken_for_the_target():
    rows = pd.DataFrame({"class": [0, 1]})
    assert dtviz.predict(dtviz.from_sklearn(cart().fit(rows, [1, 0])), rows).accuracy is None


def test_class_names_cannot_swap_the_leaves():
    model = cart().fit([[0], [1]], ["yes", "no"])
    for names in (["yes", "no"], ["Yes", "No"]):
        with pytest.raises(dtviz.OptionError, match="another order"):
            dtviz.from_sklearn(model, class_names=names)
    for names in (["No", "Yes"], {"yes": "Yes", "no": "No"}):
        assert dtviz.predict(dtviz.from_sklearn(model, class_names=names), {"x0": 0}).classes == ["Yes"]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (LogisticRegression(tol=1), {}, "cannot import this LogisticRegression.*summarize"),
        (ensemble.IsolationForest(n_estimators=2), {}, "cannot import this IsolationForest"),
        (ensemble.BaggingClassifier(LogisticRegression(tol=1), 2), {}, "not of trees"),
        (GridSearchCV(cart(), {}, cv=2, refit=False), {}, "refit=True"),
        (ensemble.RandomForestClassifier(2), {"index": 2}, "from 0 to 1"),
        (ensemble.RandomForestClassifier(2), {"index": "1"}, "from 0 to 1"),
        (cart(), {"index": 1}, "Leave it out"),
        (cart(), {"feature_names": list("abcd")}, "names of its own"),
        (cart(), {"feature_names": [list("abcd")]}, "flat list of 4 names"),
        (cart(), {"class_names": ["a", "b"]}, "3 different names"),
        (cart(), {"class_names": "abc"}, "flat list of 3 names"),
        (cart(), {"class_names": {5: "a"}}, "the key 5"),
        (DecisionTreeRegressor(), {"class_names": ["a"]}, "no classes"),
        (make_pipeline(PCA(2), cart()), {}, "cannot undo the pipeline's PCA"),
    ],
)
def test_refusals(model, options, message):
    model.fit(IRIS.data, IRIS.target)
    with pytest.raises(dtviz.DtvizError, match=message):
        dtviz.from_sklearn(model, **options)


def test_an_unfitted_model_and_one_of_several_targets_are_refused():
    with pytest.raises(dtviz.TreeError, match="not fitted"):
        dtviz.from_sklearn(make_pipeline(OneHotEncoder(), cart()))
    with pytest.raises(dtviz.TreeError, match="predicts 2 columns"):
        dtviz.from_sklearn(DecisionTreeRegressor().fit([[0], [1]], [[0, 1], [1, 0]]))
