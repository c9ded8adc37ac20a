"""Which tree a table gets when no algorithm is named."""

import json

import numpy as np
import pytest

import dtviz
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.tree.walk import leaves_of
from support import reference


def table_with_leaves(leaves, rows):
    codes = np.arange(rows) % leaves
    return Table(Categorical("y", ("a", "b"), codes % 2), (Categorical("x", tuple(range(leaves)), codes),))


@pytest.mark.parametrize(
    ("leaves", "rows", "algorithm"),
    [(50, 50, "id3"), (24, 240, "id3"), (24, 239, "cart"), (25, 1000, "cart"), (5, 51, "id3"), (6, 51, "cart")],
)
def test_id3_where_its_tree_is_small_enough_to_read_and_to_trust(leaves, rows, algorithm):
    table = table_with_leaves(leaves, rows)
    assert dtviz.fit(table).graph["algorithm"] == dtviz.fit(table, max_depth=0).graph["algorithm"] == algorithm


def test_the_note_says_why_and_how_to_get_the_full_tree(cli):
    assert "CART" not in cli("draw", "watermelon").err
    note = cli("draw", "bank").err
    assert "over 24 leaves" in note and "--algorithm id3 gives the full tree" in note


@pytest.mark.parametrize(
    ("options", "algorithm"),
    [
        ({"criterion": "gini"}, "id3"), ({"prune": "pre", "holdout": 0.3}, "id3"), ({"min_gain": 0.1}, "id3"),
        ({"confidence": 0.1}, "c45"), ({"confidence": 0.1, "min_gain": 0.1}, "c45"),
        ({"alpha": 0.01}, "cart"), ({"max_leaves": 3}, "cart"), ({"min_leaf": 2}, "cart"), ({"prune": False}, "cart"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("table", ["weather", "penguins"])
def test_an_option_of_one_algorithm_selects_it(table, options, algorithm):
    assert dtviz.fit(table, **options).graph["algorithm"] == algorithm


@pytest.mark.parametrize(
    "options",
    [{"alpha": 0.1, "confidence": 0.1}, {"algorithm": "id3", "max_leaves": 4}, {"alpha": 0.1, "prune": False}],
)
def test_options_that_cannot_go_together(options):
    with pytest.raises(dtviz.OptionError, match=list(options)[-1]):
        dtviz.fit("weather", **options)


def test_a_textbook_table_is_grown_in_full_by_cart():
    assert dtviz.predict(dtviz.cart("watermelon"), "watermelon").accuracy == 1


@pytest.mark.parametrize("target", ["classes", "number"])
def test_random_labels_give_a_root_and_a_note(target, caplog):
    sizes = []
    for seed in range(5):
        dice = np.random.default_rng(seed)
        y = Numeric("y", dice.normal(size=400))
        y = y if target == "number" else Categorical("y", ("a", "b"), dice.integers(2, size=400))
        features = (Numeric("x", dice.normal(size=400)), Categorical("c", tuple("abcde"), dice.integers(5, size=400)))
        sizes.append(len(dtviz.fit(Table(y, features))))
    assert sizes.count(1) == caplog.text.count("No reliable grouping was found for 'y'") >= 4


def test_a_small_tree_with_mixed_leaves_gives_way_to_cart(caplog):
    dice = np.random.default_rng(0)
    y, x = (Categorical(name, ("a", "b"), dice.integers(2, size=200)) for name in "yx")
    assert len(dtviz.fit(Table(y, (x,)))) == 1 and "No reliable grouping" in caplog.text
    assert dtviz.fit("iris").graph["algorithm"] == "id3"


def test_a_pattern_that_no_single_column_shows_is_found():
    dice = np.random.default_rng(0)
    a, b = dice.integers(2, size=(2, 600))
    y = Categorical("y", (0, 1), a ^ b ^ (dice.random(600) < 0.1))
    assert len(dtviz.cart(Table(y, (Categorical("a", (0, 1), a), Categorical("b", (0, 1), b))))) == 7


def with_rare_towns(noise):
    """Two large towns, and 30 with two rows each that all say yes."""
    towns = ["Leeds", "York"] * 100 + [f"Hamlet {number // 2}" for number in range(60)]
    flipped = np.random.default_rng(0).random(len(towns)) < noise
    answers = ["yes" if (town != "York") ^ flip else "no" for town, flip in zip(towns, flipped, strict=True)]
    return {"town": towns, "size": np.random.default_rng(1).normal(size=len(towns)), "answer": answers}


@pytest.mark.parametrize(("noise", "algorithm"), [(0, "id3"), (0.1, "cart")])
def test_rare_categories_are_neither_named_nor_stored_and_go_with_other(noise, algorithm, tmp_path):
    data = with_rare_towns(noise)
    tree = dtviz.fit(data, keep="town")
    dtviz.save_tree(tree, path := tmp_path / "tree.json")
    assert tree.graph["algorithm"] == algorithm and tree.nodes[0]["feature"] == "town"
    assert tree.graph["pooled"] == ["town"]
    assert "Hamlet" not in path.read_text() and "(other)" not in path.read_text()

    new = dtviz.predict(dtviz.load_tree(path), {"town": ["Hamlet 3", "Atlantis", "York"], "size": [0, 0, 0]})
    assert list(new.classes) == ["yes", "yes", "no"] and new.leaves[0] == new.leaves[1]
    reached = np.bincount(dtviz.predict(tree, data).leaves)
    assert all(reached[leaf] == tree.nodes[leaf]["samples"] for leaf in leaves_of(tree))


def test_a_named_algorithm_and_a_textbook_table_keep_every_category():
    assert "Hamlet 3" in json.dumps(dtviz.to_dict(dtviz.id3(with_rare_towns(0), keep="town")))
    assert "overcast" in dtviz.to_dict(dtviz.fit("weather"))["outlook"]


def test_a_long_tail_of_countries_is_pooled():
    table = dtviz.read_table(reference("../cases/files/long-tail.csv"), keep="country")
    tree, countries = dtviz.fit(table), table.columns["country"]
    rare = [name for name, rows in zip(countries.values, np.bincount(countries.codes), strict=True) if rows < 5]
    stored = repr((tree.graph, list(tree.edges(data=True))))
    assert tree.nodes[0]["feature"] == "country" and len(rare) == 22
    assert not [name for name in rare if repr(name) in stored]


@pytest.mark.parametrize("rows", [3, 5, 9, 11])
def test_no_figure_of_a_regression_tree_rests_on_under_three_rows(rows):
    pay = [412_345.0, *(60_000.0 + 20_000 * (row % 2) + row for row in range(1, rows))]
    table = Table(Numeric("pay", np.array(pay)), (Numeric("rank", np.argsort(np.argsort(pay)).astype(float)),))
    for tree in dtviz.fit(table), dtviz.fit(table, prune=False):
        assert min(samples for _, samples in tree.nodes(data="samples")) >= 3


def test_finding_nothing_names_the_columns_that_were_left_out(caplog):
    dice = np.random.default_rng(0)
    dtviz.fit({"x": dice.normal(size=300), "plan": ["a", "b"] * 150, "y": dice.normal(size=300)}, ignore="plan")
    assert "No reliable grouping was found for 'y'. Left out: 'plan'" in caplog.text
