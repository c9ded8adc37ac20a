import ast
import json
from pathlib import Path

import networkx as nx
import pytest

import dtviz
from samples import awkward_tree, chain, random_tree

VERSION_1 = Path(__file__).with_name("version-1.json")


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
    """The file is never rewritten: it stands for those that users have saved."""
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
    ("edit", "message"),
    [
        (lambda saved: saved.update(version=3), "newer dtviz"),
        (lambda saved: saved["nodes"].pop(), "not in 'nodes'"),
        (lambda saved: saved["edges"].pop(), "both roots"),
        (lambda saved: saved["edges"].append({"from": 2, "to": 0, "op": "=", "value": "x"}), "not a tree"),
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
