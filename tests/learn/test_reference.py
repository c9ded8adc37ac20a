"""Trees that outside programs and textbooks give."""

import json
from dataclasses import replace

import numpy as np
import pytest

import dtviz
from support import reference

ID3 = """car contact-lenses kr-vs-kp loan mushroom nursery restaurant splice tic-tac-toe watermelon2-train watermelon2
weather-nominal zoo"""
J48 = f"""{ID3} adult breast-cancer credit-g diabetes glass iris labor penguins soybean titanic vote watermelon2-alpha
watermelon3 weather-numeric"""
J48_TREES = [f"{name}.j48" for name in J48.split()] + ["titanic.j48-ticket"]


CART = """attrition car carseats credit-g diabetes glass hitters iris kr-vs-kp lending loan mtcars nursery splice
tic-tac-toe watermelon2 watermelon3 zoo"""
CART_TREES = [f"{name}.cart" for name in CART.split()] + ["carseats.cart-weighted", "credit-g.cart-weighted"]


def load(name):
    table, answer = load_with_settings(name)
    return table, answer["tree"]


def load_with_settings(name):
    answer = json.loads(reference(f"trees/{name}.json").read_text("utf-8"))
    path = reference(f"data/{name.split('.')[0]}.csv")
    *features, target = path.read_text("utf-8").splitlines()[0].split(",")
    features = [each for each in features if each not in answer["dropped"]]
    numeric = [each for each in features if each not in answer["nominal"]]
    options = {"ignore": answer["dropped"], "keep": features, "categorical": answer["nominal"], "numeric": numeric}
    return dtviz.read_table(path, target=target, missing="?", keep_case=True, **options), answer


def assert_same(tree, answer, states_errors=True):
    pending = [(0, answer)]
    while pending:
        node, expected = pending.pop()
        found = tree.nodes[node]
        assert found.get("feature") == expected.get("feature"), node
        if "class" in expected:
            assert found["prediction"] == expected["class"]
            assert found["samples"] == pytest.approx(expected["weight"], abs=0.0051)
            errors = found["samples"] - found["counts"][found["prediction"]]
            assert not states_errors or errors == pytest.approx(expected.get("errors", 0), abs=0.0051)
        for (child, edge), branch in zip(tree[node].items(), expected.get("children", []), strict=True):
            assert (edge["op"], edge["value"]) == (branch["op"], pytest.approx(branch["value"], abs=5.1e-7))
            pending.append((child, branch["node"]))


@pytest.mark.parametrize("name", ID3.split())
def test_id3_matches_the_textbook_tree(name):
    table, answer = load(f"{name}.id3")
    assert_same(dtviz.id3(table), answer, states_errors=False)


@pytest.mark.parametrize("name", J48_TREES)
def test_c45_matches_j48(name):
    table, answer = load(name)
    assert_same(dtviz.c45(table), answer)


@pytest.mark.parametrize("name", J48_TREES)
def test_unpruned_c45_matches_j48(name):
    table, answer = load(f"{name}-unpruned")
    assert_same(dtviz.c45(table, prune=False), answer)


@pytest.mark.parametrize("name", CART_TREES)
def test_cart_matches_rpart(name):
    table, answer = load_with_settings(name)
    if "weights" in answer:
        table = replace(table, weights=np.resize(np.array(answer["weights"], float), len(table)))
    tree = dtviz.cart(table, prune=False, min_leaf=answer["min_leaf"], max_depth=answer["max_depth"])
    pending = [(0, answer["tree"])]
    while pending:
        node, expected = pending.pop()
        found = tree.nodes[node]
        assert (found.get("feature"), found["samples"]) == (expected.get("feature"), expected["rows"]), node
        if "counts" in expected:
            assert found["counts"] == pytest.approx(dict(zip(answer["classes"], expected["counts"], strict=True)))
        else:
            error = found["sd"] ** 2 * found.get("weight", found["samples"])
            assert (found["mean"], error) == pytest.approx((expected["mean"], expected["squared_error"]))
        for branch in expected.get("children", []):
            (child,) = [child for child, edge in tree[node].items() if takes_the_same(edge, branch)]
            pending.append((child, branch["node"]))


def takes_the_same(edge, branch):
    if branch["op"] != "in":
        return (edge["op"], edge["value"]) == (branch["op"], pytest.approx(branch["value"], rel=1e-9))
    if edge["op"] == "in":
        return set(edge["value"]) == set(branch["value"])
    return set(edge["value"]).isdisjoint(branch["value"])
