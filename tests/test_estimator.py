import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import dtviz
from dtviz.estimator import TreeClassifier, TreeRegressor
from support import PROJECT

PENGUINS = PROJECT / "datasets" / "penguins.csv"


@parametrize_with_checks([TreeClassifier(), TreeClassifier("c45"), TreeClassifier("cart"), TreeRegressor(alpha=0.001)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def penguins(**options):
    frame = pd.read_csv(PENGUINS, **options)
    return frame.drop(columns="species"), frame["species"]


@pytest.mark.parametrize("options", [{"na_values": "?"}, {"dtype": str, "keep_default_na": False}])
def test_cross_validation_on_typed_and_on_text_frames(options):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    scores = cross_val_score(TreeClassifier("c45"), *penguins(**options), cv=folds, error_score="raise")
    assert scores.min() > 0.9


def test_grid_search():
    search = GridSearchCV(TreeClassifier(), {"max_depth": [0, 3], "criterion": ["gain", "gini"]}, cv=2)
    search.fit(*penguins(na_values="?"))
    assert search.best_params_["max_depth"] == 3


@pytest.mark.parametrize("library", [pd, pl])
def test_grows_the_tree_that_id3_grows(library):
    frame = library.read_csv(PROJECT / "datasets" / "contact-lenses.csv")
    *features, target = frame.columns
    model = TreeClassifier().fit(frame[features], frame[target])
    tree = dtviz.id3("contact-lenses")
    assert list(model.tree_.edges(data=True)) == list(tree.edges(data=True))
    assert model.tree_.graph["target"] == target
    assert model.tree_.graph["classes"] == list(model.classes_) == sorted(tree.graph["classes"])
    assert list(model.predict(frame[features])) == list(frame[target])


def test_numbers_are_split_by_thresholds_unless_named_categorical():
    X, y = np.array([[1], [2], [1], [2]]), ["a", "b", "a", "b"]
    assert TreeClassifier().fit(X, y).predict([[7]]) == ["b"]
    assert TreeClassifier(categorical="x0").fit(X, y).predict_proba([[7]]).tolist() == [[0.5, 0.5]]


def test_a_feature_may_be_called_class():
    model = TreeClassifier().fit(pd.DataFrame({"class": ["first", "third"]}), [1, 0])
    assert model.predict(pd.DataFrame({"class": ["third"]})) == [0]
