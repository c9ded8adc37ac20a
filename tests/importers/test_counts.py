"""A weight is never given as a number of rows, and a table fills in the true counts."""

import numpy as np
import pandas as pd
import pytest
from fitted_models import NUMBERS, classes, sample
from sklearn.ensemble import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from dtviz.learn.tree_data import table_for
from dtviz.tree.rules import rules_of
from support import reference

FRAME, Y = sample()
X, ILL = FRAME[NUMBERS], (classes(Y, 10) == 9).map({False: "well", True: "ill"}).rename("state")


def counts_by_leaf(model, rows, y):
    """scikit-learn's own answer, from left to right."""
    return pd.crosstab(model.apply(rows), np.asarray(y)).to_dict("records")


def of_leaves(tree, name):
    return [tree.nodes[node].get(name) for node in tree if not tree[node]]


def words(tree):
    return " ".join(dtviz.to_text(tree).split())


@pytest.fixture(scope="module")
def stroke():
    table = pd.read_csv(reference("data/stroke.csv"), na_values="?")
    return table[["age", "avg_glucose_level", "bmi", "stroke"]]


def test_balanced_class_weights_are_not_shown_as_rows(stroke):
    features, y = stroke.iloc[:, :-1], stroke["stroke"]
    model = DecisionTreeClassifier(max_depth=2, class_weight="balanced").fit(features, y)
    tree = dtviz.from_sklearn(model)
    assert (tree.nodes[0]["samples"], tree.nodes[0]["row_counts"]) == (5110, {0: 4861, 1: 249})
    assert of_leaves(tree, "row_counts") == counts_by_leaf(model, features, y)
    assert (rules_of(tree)[-1].samples, round(rules_of(tree)[-1].accuracy, 3)) == (856, 0.174)
    assert "2,555" not in dtviz.to_text(tree) + dtviz.to_rules(tree)


def test_a_forests_tree_says_where_its_missing_values_went(stroke):
    features = stroke.iloc[:, :-1]
    forest = RandomForestClassifier(5, max_depth=2, random_state=0).fit(features, stroke["stroke"])
    marks, signs = [], []
    for index in range(5):
        tree = dtviz.from_sklearn(forest, index, data=stroke)
        for parent, _, edge in tree.edges(data=True):
            if edge.get("missing") and edge.get("missing_seen", True):
                marks.append(tree.nodes[parent]["feature"])
                signs.append(words(dtviz.from_sklearn(forest, index)))
    assert set(marks) == {"bmi"}
    assert all("or missing" in text or "follows the branch with more rows" in text for text in signs)


def test_missing_values_that_took_the_smaller_branch_are_marked_without_data():
    rows = pd.DataFrame({"bmi": [20, 21, 22, 23, 60, np.nan]})
    assert "> 41.5 or missing" in words(dtviz.from_sklearn(DecisionTreeClassifier().fit(rows, list("aaaabb"))))


def test_missing_values_that_took_the_larger_branch_are_found_in_the_data():
    rows = pd.DataFrame({"x": [1, 2, 3, np.nan, 8]})
    model = DecisionTreeClassifier().fit(rows, list("aaaab"))
    assert "follows the branch with more rows" in words(dtviz.from_sklearn(model))
    assert "≤ 5.5 or missing" in words(dtviz.from_sklearn(model, data=rows))


def test_weights_that_differ_within_a_class_need_the_data():
    weights = np.random.default_rng(0).uniform(1, 9, len(X))
    model = DecisionTreeClassifier(max_depth=3, class_weight="balanced").fit(X, ILL, weights)
    alone, counted = dtviz.from_sklearn(model), dtviz.from_sklearn(model, data=X, target=ILL)
    assert alone.nodes[0]["samples"] == 300
    assert "row_counts" not in alone.nodes[0]
    assert "not the true rates" in words(alone)
    assert of_leaves(counted, "row_counts") == counts_by_leaf(model, X, ILL)
    np.testing.assert_allclose(dtviz.predict(counted, X).probabilities, model.predict_proba(X))


def test_a_bootstrap_samples_draws_are_its_weight():
    forest = RandomForestClassifier(2, max_depth=2, random_state=0).fit(X, ILL)
    tree = dtviz.from_sklearn(forest, 1)
    assert (tree.nodes[0]["samples"], tree.nodes[0]["weight"]) == (len(set(forest.estimators_samples_[1])), 300)
    assert "bootstrap sample" in words(tree)


def test_adaboost_weights_its_rows_from_the_second_tree_on():
    filled = X.fillna(0)
    model = AdaBoostClassifier(n_estimators=2).fit(filled, ILL)
    assert dtviz.from_sklearn(model, 0).nodes[0]["counts"] == {"ill": 30, "well": 270}
    assert dtviz.from_sklearn(model, 1).nodes[0]["weight"] == pytest.approx(1)
    # Its regressor repeats the drawn rows, and so does not know how many different ones a node has.
    assert "samples" not in dtviz.from_sklearn(AdaBoostRegressor(n_estimators=1).fit(filled, Y)).nodes[0]


@pytest.mark.parametrize(
    "data",
    [
        X.assign(state=ILL),
        FRAME.assign(state=ILL).iloc[:, ::-1],
        (X, ILL),
        (X.to_numpy(), ILL.tolist()),
        np.column_stack([X.astype(object), ILL]),
        X.assign(state=ILL).to_dict("records"),
        dtviz.read_table(X.assign(state=ILL)),
    ],
    ids=["frame", "more columns", "pair", "pair of arrays", "array", "dicts", "table"],
)
def test_data_in_any_form(data):
    model = DecisionTreeClassifier(max_depth=3).fit(X[:150], ILL[:150])
    tree = dtviz.from_sklearn(model, data=data)
    assert of_leaves(tree, "row_counts") == counts_by_leaf(model, X, ILL)
    assert dtviz.draw(model, data=data).render("text").decode() == dtviz.to_text(tree)
    assert "given table's rows" in words(tree)


def test_renamed_classes_are_counted_under_either_name():
    numbers = (ILL == "ill").astype(int)
    model = DecisionTreeClassifier(max_depth=2).fit(X[:150], numbers[:150])
    for data in (X.join(numbers), X.join(ILL), dtviz.read_table(X.join(numbers))):
        tree = dtviz.from_sklearn(model, data=data, class_names=["well", "ill"])
        assert of_leaves(tree, "row_counts") == counts_by_leaf(model, X, ILL)


def test_the_training_table_changes_no_figure():
    for kind, y in ((DecisionTreeClassifier, ILL), (DecisionTreeRegressor, Y)):
        model = kind(max_depth=3, random_state=0)
        alone, counted = dtviz.from_sklearn(model.fit(X, y)), dtviz.from_sklearn(model, data=X.join(y))
        assert dict(counted.nodes) == dict(alone.nodes)
        assert counted.graph["target"] == y.name


def test_a_numeric_target_is_observed_beside_the_models_numbers():
    filled = X.fillna(0)
    booster = GradientBoostingRegressor(n_estimators=2).fit(filled, Y)
    tree = dtviz.from_sklearn(booster, 1, data=filled.join(Y))
    assert of_leaves(tree, "mean") == pytest.approx(Y.groupby(booster.apply(filled.to_numpy())[:, 1]).mean().tolist())
    assert of_leaves(tree, "prediction") == of_leaves(dtviz.from_sklearn(booster, 1), "prediction")


def test_a_spare_column_is_not_taken_for_the_target(caplog):
    for model, y in ((DecisionTreeClassifier(max_depth=2), ILL), (DecisionTreeRegressor(max_depth=2), Y)):
        model.fit(X, y)
        for spare in ({"id": range(300)}, {"year": 2020}):
            assert dict(dtviz.from_sklearn(model, data=X.assign(**spare)).nodes) == dict(
                dtviz.from_sklearn(model).nodes
            )
    assert caplog.text.count("No column of the table holds") == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": X.assign(a=ILL, b=ILL, c=1)}, "Any of 'a', 'b' could be the target"),
        ({"data": X.assign(state=ILL == "ill"), "target": "state"}, "the model's classes are 'ill', 'well'"),
        ({"data": X.drop(columns="weight")}, "no column 'weight'"),
        ({"data": X.to_numpy()[:, :1]}, "3 features"),
        ({"target": ILL}, "Add data"),
    ],
)
def test_data_that_does_not_fit(options, message):
    with pytest.raises(dtviz.DtvizError, match=message):
        dtviz.from_sklearn(DecisionTreeClassifier(max_depth=3).fit(X, ILL), **options)


def test_a_printed_dict_gets_the_textbooks_figures(cli, tmp_path):
    (tmp_path / "tree.dict").write_text(repr(dtviz.to_dict(dtviz.id3("watermelon"))), "utf-8")
    assert cli("draw", "tree.dict", "--data", "watermelon", "-o", "tree.json").status == 0
    counted, learnt = dtviz.load_tree("tree.json"), dtviz.id3("watermelon")
    assert counted.graph["target"] == "好瓜"
    assert (counted.nodes[0]["entropy"], counted.nodes[0]["gain"]) == pytest.approx((0.998, 0.381), abs=5e-4)
    for name in ("samples", "counts", "prediction"):
        assert of_leaves(counted, name) == of_leaves(learnt, name)


@pytest.mark.parametrize("header", ["no surfacing,flippers,fish", "fish,no surfacing,flippers"])
def test_a_dicts_numbers_match_a_files_text(cli, tmp_path, header):
    fish = pd.DataFrame({"no surfacing": [1, 1, 1, 0, 0], "flippers": [1, 1, 0, 1, 1], "fish": [7, 7, 8, 8, 8]})
    fish[header.split(",")].to_csv(tmp_path / "fish.csv", index=False)
    (tmp_path / "tree.dict").write_text("{'no surfacing': {0: 8, 1: {'flippers': {0: 8, 1: 7}}}}")
    assert cli("draw", "tree.dict", "--data", "fish.csv", "-o", "tree.json").status == 0
    counted = dtviz.load_tree("tree.json")
    assert of_leaves(counted, "counts") == [{8: 2, 7: 0}, {8: 1, 7: 0}, {8: 0, 7: 2}]
    assert counted.nodes[0]["gain"] == pytest.approx(0.420, abs=5e-4)


def test_a_trees_table_is_read_as_it_was_in_training():
    rows = {"level": [1, 2, -999, 8, 9], "state": ["low", "low", "low", "high", "high"]}
    assert table_for(dtviz.cart(rows, missing=-999), rows).columns["level"].missing.sum() == 1


def test_a_dict_takes_its_names_from_a_file_with_no_header(cli, tmp_path):
    (tmp_path / "sky.txt").write_text("clear,go\nwet,stay\nclear,go\nwet,stay\n")
    (tmp_path / "tree.dict").write_text("{'sky': {'clear': 'go', 'wet': 'stay'}}")
    assert cli("draw", "tree.dict", "--data", "sky.txt", "--columns", "sky,plan", "-o", "tree.json").status == 0
    assert dtviz.load_tree("tree.json").nodes[0]["counts"] == {"go": 2, "stay": 2}


def test_a_dict_whose_classes_are_not_in_the_table():
    with pytest.raises(dtviz.TableError, match="No column of the table holds the tree's classes"):
        dtviz.draw({"outlook": {"sunny": "P", "rainy": "N"}}, data="weather")


def test_the_line_of_all_rows_is_their_mean_and_not_a_bootstrap_samples():
    forest = RandomForestRegressor(2, max_depth=1, random_state=0).fit(X, Y)
    table = dtviz.draw(forest, data=(X, Y)).drawing.diagram.summaries
    assert table.overall == pytest.approx(np.mean(Y)) and table.overall_label.startswith("mean of all rows")
