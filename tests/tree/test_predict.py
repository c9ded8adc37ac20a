import networkx as nx
import pandas as pd
import polars as pl
import pytest

import dtviz
from support import PROJECT, program, reference, run

WEATHER = PROJECT / "datasets" / "weather.csv"


def chance_of_play(tree, outlook, humidity="high", windy="FALSE"):
    prediction = dtviz.predict(tree, {"windy": windy, "humidity": humidity, "outlook": outlook})
    return prediction.probabilities[0, prediction.labels.index("yes")]


@pytest.fixture
def weather():
    return dtviz.id3("weather")


@pytest.mark.parametrize("read", [lambda path: path, pd.read_csv, pl.read_csv, dtviz.read_table])
def test_a_full_tree_gets_its_training_rows_right(weather, read):
    prediction = dtviz.predict(weather, read(WEATHER))
    assert prediction.classes == pd.read_csv(WEATHER)["play"].tolist()
    assert prediction.accuracy == 1


def test_a_missing_value_blends_the_branches(weather):
    assert chance_of_play(weather, None) == pytest.approx((0 + 4 + 5) / 14)
    assert chance_of_play(weather, "?", windy="TRUE") == pytest.approx((0 + 4 + 0) / 14)
    assert chance_of_play(weather, "sunny", humidity="") == pytest.approx(2 / 5)


def test_a_missing_number_blends_too():
    tree = dtviz.id3({"x": [1, 2, 3, 4], "y": list("abbb")}, keep="x")
    assert dtviz.predict(tree, {"x": [1.5, 1.51, None]}).probabilities.tolist() == [[1, 0], [0, 1], [0.25, 0.75]]


def test_an_unseen_value_stops_at_its_node(weather):
    assert chance_of_play(weather, "foggy", windy="TRUE") == pytest.approx(9 / 14)
    assert chance_of_play(weather, "rainy", windy="gale") == pytest.approx(3 / 5)


@pytest.mark.parametrize("empty_branches", [True, False])
def test_an_empty_branch_answers_as_its_parent(empty_branches):
    tree = dtviz.id3("watermelon", empty_branches=empty_branches)
    prediction = dtviz.predict(tree, {"纹理": "清晰", "根蒂": "稍蜷", "色泽": "浅白", "触感": "硬滑"})
    assert (prediction.classes, prediction.probabilities[0].tolist()) == (["是"], pytest.approx([2 / 3, 1 / 3]))


def test_accuracy_counts_the_rows_that_have_a_class(weather):
    rows = {"outlook": ["overcast"] * 4, "humidity": ["high"] * 4, "windy": ["TRUE"] * 4}
    assert dtviz.predict(weather, rows).accuracy is None
    assert dtviz.predict(weather, rows | {"play": ["yes", "no", "maybe", None]}).accuracy == pytest.approx(1 / 3)


def test_an_edited_prediction_holds(weather):
    (overcast,) = (child for child, edge in weather[0].items() if edge["value"] == "overcast")
    weather.nodes[overcast]["prediction"] = "no"
    assert chance_of_play(weather, "overcast") == 0


def test_a_tree_without_figures_shares_a_row_equally():
    tree = nx.DiGraph()
    tree.add_node("root", feature="x")
    for value, answer in zip("abc", ["no", "yes", "yes"], strict=True):
        tree.add_node(value, prediction=answer)
        tree.add_edge("root", value, value=value)
    prediction = dtviz.predict(tree, {"x": ["a", None, "unseen"]})
    assert prediction.classes == ["no", "yes", "yes"]
    assert prediction.probabilities[:, 1] == pytest.approx([0, 2 / 3, 2 / 3])


def test_a_tree_of_one_leaf_answers_every_row():
    assert dtviz.predict(dtviz.id3("weather", max_depth=0), {"other": [1, 2]}).classes == ["yes", "yes"]


def test_a_column_that_is_asked_about_must_be_there(weather):
    with pytest.raises(dtviz.TableError, match="no column 'windy'"):
        dtviz.predict(weather, {"outlook": "sunny", "humidity": "high"})


@pytest.mark.parametrize("name", ["labor", "vote"])
def test_predictions_with_gaps_are_those_of_j48(name):
    path = reference(f"data/arff/{name}.arff")
    printed = run(program("weka"), "-c", "weka.classifiers.trees.J48", "--", "-t", path, "-T", path, "-p", 0)
    confidences = [float(line.split()[-1]) for line in printed.splitlines() if line.count(":") == 2]
    assert dtviz.predict(dtviz.c45(path), path).probabilities.max(axis=1) == pytest.approx(confidences, abs=5.1e-4)
