import ast
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import dtviz
from dtviz.tree.splits import is_stale
from samples import awkward_tree, chain, random_tree

# What the first release saved, and what it predicted from those files. They are never rewritten.
SAVED_BEFORE = Path(__file__).with_name("version-1")
VERSION_1 = SAVED_BEFORE / "weather.json"
VERSION_2 = Path(__file__).with_name("version-2")


def assert_same(first, second):
    assert nx.utils.graphs_equal(first, second)
    assert list(first.edges) == list(second.edges)


@pytest.mark.parametrize("seed", range(15))
def test_round_trips(seed, tmp_path):
    tree = random_tree(seed)
    dtviz.save_tree(tree, tmp_path / "t.json")
    assert_same(dtviz.load_tree(tmp_path / "t.json"), tree)
    assert_same(dtviz.from_dict(dtviz.to_dict(tree, stats=True)), tree)
    printed = ast.literal_eval(dtviz.draw(tree).render("dict").decode())
    assert dtviz.to_dict(dtviz.from_dict(printed)) == printed == dtviz.to_dict(tree)


@pytest.mark.parametrize("make", [awkward_tree, lambda: chain(2000), lambda: dtviz.c45("penguins")])
def test_odd_trees_round_trip(make, tmp_path):
    dtviz.save_tree(tree := make(), tmp_path / "t.json")
    assert_same(dtviz.load_tree(tmp_path / "t.json"), tree)


def test_a_version_1_file_opens_whole():
    tree = dtviz.load_tree(VERSION_1)
    assert dtviz.to_dict(tree) == {
        "outlook": {
            "sunny": {"humidity": {"<= 75": "yes", "> 75": "no"}},
            "overcast": "yes",
            "rainy": {"windy": {"FALSE": "yes", "TRUE": "no"}},
        }
    }
    assert tree.nodes[0]["counts"] == {"no": 5, "yes": 9}
    assert tree.nodes[0]["gain"] == pytest.approx(0.246750, abs=1e-6)
    assert [each["outcome"] for each in tree.graph["pruning"]] == ["kept"] * 3
    assert dtviz.predict(tree, "weather-numeric").accuracy == 1


@pytest.mark.parametrize(
    "name",
    [
        *(f"{tree}.json" for tree in ("id3", "c45", "holdout", "sklearn", "pipeline", "bare", "edited")),
        *(f"{tree}.dict" for tree in ("id3", "sklearn")),
    ],
)
def test_version_1_predicts_what_it_did_and_saves_as_version_3(name, tmp_path):
    before = json.loads((SAVED_BEFORE / "predictions.json").read_text("utf-8"))
    expected, tree = before["predictions"][Path(name).stem], dtviz.load_tree(SAVED_BEFORE / name)
    predicted = dtviz.predict(tree, before["rows"])
    assert (list(predicted.labels), predicted.classes) == (expected["labels"], expected["classes"])
    np.testing.assert_allclose(predicted.probabilities, expected["probabilities"], atol=1e-8)
    assert "stay" in dtviz.draw(tree).render("svg").decode()
    dtviz.save_tree(tree, tmp_path / "t.json")
    assert json.loads((tmp_path / "t.json").read_text("utf-8"))["version"] == 3
    assert_same(dtviz.load_tree(tmp_path / "t.json"), tree)


@pytest.mark.parametrize("name", ["id3", "c45", "holdout", "sklearn", "bare"])
def test_version_1_loses_nothing(name):
    saved = json.loads((SAVED_BEFORE / f"{name}.json").read_text("utf-8"))
    tree = dtviz.load_tree(SAVED_BEFORE / f"{name}.json")
    assert all(tree.graph[key] == value for key, value in saved["graph"].items())
    for node in saved["nodes"]:
        opened = tree.nodes[node.pop("id")]
        opened.pop("checksum", None)
        assert opened | ({"counts": list(opened["counts"].values())} if "counts" in node else {}) == node
    for edge in saved["edges"]:
        opened = tree.edges[edge.pop("from"), edge.pop("to")]
        assert all(opened[key] == value for key, value in edge.items() if key != "decimals")


@pytest.mark.parametrize(
    ("name", "times"), [("times", ["12:30", "12:31"]), ("zones", ["2024-01-15 12:30+08:00", "2024-01-15 12:31+08:00"])]
)
def test_version_1_times_decide_as_they_did(name, times):
    assert dtviz.predict(dtviz.load_tree(SAVED_BEFORE / f"{name}.json"), {"at": times}).classes == ["am", "pm"]


def test_a_users_attribute_that_version_2_needs_is_set_aside():
    tree = dtviz.load_tree(SAVED_BEFORE / "edited.json")
    assert (tree.graph["user_model"], tree.nodes[0]["user_weight"], tree.nodes[1]["user_mean"]) == ("v7", "heavy", 3)


def test_version_1_weights_are_not_called_rows():
    tree = dtviz.load_tree(SAVED_BEFORE / "pipeline.json")
    assert tree.nodes[2]["weight"] == 8.75 and "samples" not in tree.nodes[2]
    assert "weights its rows" in dtviz.to_text(tree)


@pytest.mark.parametrize("path", sorted(VERSION_2.glob("*.*")), ids=lambda path: path.name)
def test_version_2_predicts_what_it_did_and_loses_nothing(path, tmp_path):
    before, tree = json.loads((VERSION_2 / "expected").read_text("utf-8")), dtviz.load_tree(path)
    expected = before["trees"][path.stem]
    np.testing.assert_allclose(dtviz.predict(tree, before["rows"]).outputs, expected["outputs"], atol=1e-9)

    def as_released(attributes):
        own = {name.removeprefix("user_"): value for name, value in attributes.items() if name != "checksum"}
        return json.loads(json.dumps(own))

    if path.stem != "edited":
        assert expected["graph"].items() <= as_released(tree.graph).items()
        assert [as_released(node) for node in tree.nodes.values()] == expected["nodes"]
        assert [as_released(edge) for edge in tree.edges.values()] == expected["edges"]
    assert dtviz.draw(tree).render("svg")
    dtviz.save_tree(tree, tmp_path / "t.json")
    assert_same(dtviz.load_tree(tmp_path / "t.json"), tree)


@pytest.mark.parametrize("name", ["edited.json", "edited.dict"])
def test_a_users_attribute_that_version_3_needs_is_set_aside(name):
    tree = dtviz.load_tree(VERSION_2 / name)
    assert (tree.nodes[1]["user_name"], tree.nodes[1]["user_user_name"]) == ("ann", ["a", "list"])
    assert (tree.nodes[0]["user_checksum"], tree.nodes[2]["user_median"]) == ("abc", "high")
    assert "name" not in tree.nodes[1] and not is_stale(tree)
    if name.endswith("json"):  # a dict never held a user's attributes of the graph
        assert (tree.graph["user_pooled"], tree.edges[0, 1]["user_seen"]) == (True, "Monday")


def test_saving_does_not_overwrite_the_table(tmp_path):
    (path := tmp_path / "data.txt").write_text(table := "a,y\np,yes\nq,no\n")
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.save_tree(dtviz.id3(path), path)
    assert path.read_text() == table


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda saved: saved.update(version=4), "newer dtviz"),
        (lambda saved: saved["nodes"].pop(), "not in 'nodes'"),
        (lambda saved: saved["edges"].pop(), "both roots"),
        (lambda saved: saved["edges"].append({"from": 2, "to": 0, "op": "=", "value": "x"}), "not a tree"),
        (lambda saved: saved.update(version=2) or saved["edges"][3].update(value=70), "overlap or leave a hole"),
        (lambda saved: saved["nodes"][0].update(counts=[1]), "one for each class"),
        (lambda saved: saved["nodes"][0].update(gain="__import__('os')"), "'gain' to be a number"),
    ],
)
def test_an_edited_file_is_refused_with_the_cause(edit, message, tmp_path):
    edit(saved := json.loads(VERSION_1.read_text("utf-8")))
    (path := tmp_path / "t.json").write_text(json.dumps(saved))
    with pytest.raises(dtviz.TreeError, match=message):
        dtviz.load_tree(path)


def test_a_file_that_is_cut_short(tmp_path):
    whole = VERSION_1.read_bytes().rstrip()
    for length in range(1, len(whole), 37):
        (path := tmp_path / "t.json").write_bytes(whole[:length])
        with pytest.raises(dtviz.TreeError, match="cut short"):
            dtviz.load_tree(path)


def test_a_students_dict_draws_without_figures():
    tree = dtviz.from_dict({"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}})
    assert dtviz.to_text(tree) == "no surfacing?\n├── 0 → no\n└── 1 → flippers?\n    ├── 0 → no\n    └── 1 → yes\n"


def test_a_graph_that_is_not_a_tree():
    tree = dtviz.id3("weather")
    tree.add_edge(1, 4, op="=", value="x")
    with pytest.raises(dtviz.TreeError, match="node 4 has 2 parents"):
        dtviz.draw(tree)


@pytest.mark.parametrize("edit", [{"value": 80}, {"value": 70}, {"op": "<"}, {"op": "=", "value": "high"}])
@pytest.mark.parametrize("use", [dtviz.draw, dtviz.to_dict, lambda tree: dtviz.predict(tree, "weather-numeric")])
def test_thresholds_that_overlap_or_leave_a_hole(edit, use):
    tree = dtviz.id3("weather-numeric")
    tree.edges[1, 2].update(edit)
    with pytest.raises(dtviz.TreeError, match="overlap or leave a hole"):
        use(tree)


@pytest.mark.parametrize("edit", [{"value": "rainy"}, {"op": "!="}, {"op": "in", "value": ["sunny", "overcast"]}])
def test_categories_that_overlap(edit):
    tree = dtviz.id3("weather")
    tree.edges[0, 1].update(edit)
    with pytest.raises(dtviz.TreeError, match="two take the same category"):
        dtviz.draw(tree)
