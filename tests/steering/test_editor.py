"""Steering a tree, and counting it again."""

import random
import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from datetime import date

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from random_trees import AWKWARD_NAMES, AWKWARD_WORDS, answers_of
from sklearn.tree import DecisionTreeClassifier

import dtviz
from dtviz.bundled import DATASETS
from support import PROJECT

PENGUINS = pd.read_csv(DATASETS / "penguins.csv")
MEETS = {
    "=": lambda cells, value: cells == value,
    "!=": lambda cells, value: cells != value,
    "in": pd.Series.isin,
    "not in": lambda cells, values: ~cells.isin(values),
    "<=": pd.Series.le,
    "<": pd.Series.lt,
    ">": pd.Series.gt,
    ">=": pd.Series.ge,
}


def assert_counted(tree, frame, weight=None):
    """Every node's figures against a direct count. A missing value with no branch is shared by the known weights."""
    target, weights = frame[tree.graph["target"]], frame[weight] if weight else 1.0
    shares = {0: pd.Series(1.0, frame.index)}
    assert list(nx.dfs_preorder_nodes(tree, 0)) == list(range(len(tree)))
    for node, figures in tree.nodes(data=True):
        sizes = shares[node] * weights
        assert figures["samples"] == pytest.approx(shares[node].sum())
        if "counts" in figures:
            assert figures["counts"] == pytest.approx(sizes.groupby(target).sum().to_dict())
        elif sizes.any():
            assert [figures["mean"], figures["prediction"]] == pytest.approx([np.average(target, weights=sizes)] * 2)
        edges, taken = tree.succ[node], {}
        for child, edge in edges.items():
            cells = frame[figures["feature"]]
            taken[child] = MEETS[edge["op"]](cells, edge["value"]).where(cells.notna(), "missing" in edge).astype(float)
        known = sum((sizes * each).sum() for each in taken.values())
        for child in edges:
            blended = cells.isna() & (not any("missing" in edge for edge in edges.values()))
            share = (sizes * taken[child]).sum() / known if known else 1 / len(edges)
            shares[child] = shares[node] * (taken[child] + blended * share)


def random_frame(dice, regression):
    names, words = dice.sample(AWKWARD_NAMES, 4), dice.sample(AWKWARD_WORDS, 7)
    makers = [
        lambda: dice.choice(words[:4]),
        lambda: dice.choice(words[2:5]),
        lambda: dice.uniform(0, 900),
        dice.random,
    ]
    rows = [[None if dice.random() < 0.06 else make() for make in makers] for _ in range(120)]
    frame = pd.DataFrame(rows, columns=names).assign(w=[dice.uniform(0.3, 3) for _ in rows])
    signal = frame[names[2]].fillna(0) / 900 + [dice.gauss(0, 0.2) for _ in rows]
    return frame.assign(y=signal * 100 if regression else np.where(signal > 0.5, words[5], words[6]))


def random_step(editor, frame, dice):
    node, feature = dice.choice(list(editor.tree)), dice.choice(frame.columns[:4])
    values = frame[feature].dropna().unique().tolist()
    at = dice.choice(values) if frame[feature].dtype == float else [[each] for each in dice.sample(values, 2)]
    steps = [
        lambda: editor.split(node, feature),
        lambda: editor.split(node, feature, at),
        lambda: editor.split(node, feature, at),
        lambda: editor.collapse(node),
        lambda: editor.grow(node),
        lambda: editor.name(node, dice.choice(AWKWARD_WORDS)),
        editor.round,
    ]
    with suppress(dtviz.TreeError):  # no split on that column divides the node
        return dice.choice(steps)()
    return editor


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["auto", "id3", "c45", "cart", "regression", "weighted id3", "weighted cart"])
def test_after_random_steps_all_figures_are_counts_and_all_outputs_agree(kind, seed):
    dice = random.Random(f"{kind} {seed}")
    frame, weight = random_frame(dice, kind == "regression"), "w" if "weighted" in kind else None
    options = {"algorithm": kind.split()[-1].replace("regression", "cart"), "weight": weight, "max_depth": 4}
    # Some awkward words usually mark a missing value.
    editor = dtviz.edit(frame, ignore=[] if weight else "w", missing="?", **options)
    for _ in range(8):
        before, previous = editor.tree, editor
        editor = random_step(editor, frame, dice)
        assert nx.utils.graphs_equal(previous.tree, before)
        assert_counted(editor.tree, frame, weight)
    tree = editor.tree
    predicted = dtviz.predict(tree, frame)
    exec(dtviz.to_python(tree), model := {})
    assert [model["predict"](row) for row in frame.to_dict("records")] == pytest.approx(answers_of(predicted))
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database)
        leaf = -2 if any(name for _, name in tree.nodes(data="name")) else -1  # a group's name comes last
        assert [row[leaf] for row in database.execute(dtviz.to_sql(tree))] == predicted.leaves
    picture = dtviz.to_text(tree, layout="cards", show="samples", merge=False, lang="en")
    shown = [float(size) for size in re.findall(r"\bn = ([\d.]+)", picture)]
    assert shown == pytest.approx([node["samples"] for node in tree.nodes.values()], abs=0.051)
    for replayed in (editor.with_outline(editor.outline).tree, dtviz.from_outline(editor.outline, frame)):
        assert dtviz.predict(replayed, frame).outputs == pytest.approx(predicted.outputs)
        assert Counter(dict(replayed.nodes(data="name")).values()) == Counter(dict(tree.nodes(data="name")).values())


def test_candidates_are_the_textbooks():
    candidates = dtviz.edit("watermelon").candidates()
    assert [each.feature for each in candidates[:2]] == ["纹理", "脐部"]
    assert [each.gain for each in candidates[:2]] == pytest.approx([0.381, 0.289], abs=5e-4)


def test_a_moved_cut_keeps_what_is_under_it():
    editor = dtviz.edit("penguins", algorithm="cart", max_depth=2).name(2, "Short bills")
    moved = editor.split(0, "flipper_length_mm", 185).tree
    assert [node.get("feature") for node in moved.nodes.values()] == [
        n.get("feature") for n in editor.tree.nodes.values()
    ]
    assert moved.nodes[2]["name"] == "Short bills" and moved.nodes[0]["chosen"] and "chosen" not in moved.nodes[1]
    assert moved.graph["steered"] and "steered" not in editor.tree.graph
    assert_counted(moved, PENGUINS)
    assert all(node["counts"][node["prediction"]] == max(node["counts"].values()) for node in moved.nodes.values())
    assert len(editor.split(0, "island").tree) == 3


def test_regrouping_keeps_what_is_under_the_like_branch():
    editor = dtviz.edit("weather").split(0, "outlook", [["overcast", "RAINY"], ["sunny"]])
    assert dtviz.to_dict(editor.tree)["outlook"]["== 'sunny'"] == {"humidity": {"high": "no", "normal": "yes"}}
    assert editor.collapse(0).split(0, "outlook", "sunny").outline.splitlines()[-2:] == ["  sunny ->", "  != sunny ->"]


def test_rounding_moves_few_rows():
    numbers = np.random.default_rng(0).uniform(0, 5000, 2000)
    editor = dtviz.edit({"x": numbers, "y": np.where(numbers > 1987, "high", "low")}, algorithm="cart")
    assert editor.round().tree.edges[0, 1]["value"] == 2000
    assert abs(editor.round().tree.nodes[1]["samples"] - editor.tree.nodes[1]["samples"]) <= 20


def test_a_cut_on_a_date():
    days = [date(2024, 1, day) for day in range(1, 11)]
    editor = dtviz.edit({"day": days, "y": list("aabbbbbbbb")}, keep="day")
    assert [editor.split(0, "day", at).tree.nodes[1]["samples"] for at in (days[4], "2024-01-07")] == [5, 7]


def test_an_imported_tree_starts_as_its_model_and_offers_every_column():
    rows = PENGUINS.dropna()
    features = rows[["bill_length_mm", "flipper_length_mm"]]
    model = DecisionTreeClassifier(max_depth=3, class_weight={"Adelie": 1, "Chinstrap": 9, "Gentoo": 1})
    editor = dtviz.edit(model.fit(features, rows["species"]), rows)
    assert dtviz.predict(editor.tree, rows).classes == model.predict(features).tolist()
    assert "island" in [each.feature for each in editor.candidates()]
    assert_counted(editor.split(1, "island").grow(2).tree, rows)


def test_a_typed_answer_outlives_a_moved_cut():
    editor = dtviz.edit("humidity?\n <= 80 -> no\n > 80 ->", "weather-numeric").split(0, "humidity", 75)
    assert (editor.tree.nodes[1]["prediction"], editor.tree.nodes[1]["counts"]) == ("no", {"no": 1, "yes": 4})
    assert "<= 75 -> no" in editor.outline


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda editor: editor.collapse(99), "no node '99'"),
        (lambda editor: editor.split(0, "humdity"), "Did you mean 'humidity'"),
        (lambda editor: editor.split(0, "humidity", "damp"), "is cut at one number"),
        (lambda editor: editor.split(0, "humidity", float("nan")), "is cut at one number"),
        (lambda editor: editor.split(0, "outlook", ["suny"]), "Did you mean 'sunny'"),
        (lambda editor: editor.split(0, "outlook", [["sunny"], ["sunny"]]), "no other list has"),
        (lambda editor: editor.split(0, "windy", ["TRUE", "FALSE"]), "every value"),
        (lambda editor: dtviz.edit(editor.tree), "give its table too"),
        (lambda editor: dtviz.edit("weather", prune="post", holdout=0.3), "leave out holdout"),
    ],
)
def test_a_bad_step_says_what_to_do(step, message):
    with pytest.raises(dtviz.DtvizError, match=message):
        step(dtviz.edit("weather-numeric"))


def moved_by_hand():
    tree = dtviz.cart("penguins", max_depth=2)
    assert tree.edges[0, 1]["value"] == 206.5
    for child in tree.successors(0):
        tree.edges[0, child]["value"] = 185
    return tree


def test_a_cut_that_was_moved_by_hand_is_counted_again():
    for tree in (dtviz.recount(moved_by_hand(), "penguins"), dtviz.draw(moved_by_hand(), data="penguins").drawing.tree):
        assert tree.nodes[1]["samples"] == 43
        assert_counted(tree, PENGUINS)
        after = sum(tree.nodes[child]["entropy"] * tree.nodes[child]["samples"] for child in tree.successors(0)) / 344
        assert tree.nodes[0]["gain"] == pytest.approx(tree.nodes[0]["entropy"] - after)


def test_without_a_table_its_old_figures_are_not_drawn(cli):
    dtviz.save_tree(moved_by_hand(), "moved.json")
    done = cli("draw", "moved.json")
    assert "≤ 185" in done.out and "215" not in done.out and "344" not in done.out and "--data" in done.err
    assert "43" in cli("draw", "moved.json", "--data", "penguins").out
    assert "215" not in dtviz.to_rules(moved_by_hand())


def test_pruning_or_naming_by_hand_leaves_the_figures_true():
    tree = dtviz.cart("penguins", max_depth=2)
    tree.remove_nodes_from(list(tree.successors(1)))
    tree.nodes[1]["name"] = "Short flippers"
    assert "215" in dtviz.to_text(nx.relabel_nodes(tree, lambda node: f"n{node}"))


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_another_table_gives_its_own_figures(target):
    rows = PENGUINS.dropna(subset=target)
    old, new = rows[rows["year"] < 2009], rows[rows["year"] == 2009]
    tree = dtviz.cart(old, target, max_depth=3)
    assert nx.utils.graphs_equal(dtviz.recount(tree, old), tree)
    counted = dtviz.recount(tree, new)
    assert_counted(counted, new)
    assert tree.nodes[0]["samples"] == len(old) and counted.nodes[0]["gain"] != tree.nodes[0]["gain"]
    if target == "species":
        assert dtviz.predict(counted, rows).classes == dtviz.predict(tree, rows).classes


def test_the_manuals_outline_is_what_its_steps_give(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (PROJECT / "docs" / "steering.md").read_text("utf-8")
    start, steps, outline = re.findall(r"(?ms)^```(?:python|text)\n(.*?)^```", page)
    exec(re.sub("dtviz.draw.*", "", start + steps), names := {})
    assert names["editor"].outline == outline


def test_a_split_can_be_tried_before_it_is_made():
    editor = dtviz.edit("penguins")
    tried, made = editor.tried(editor.working(), "body_mass_g", 4000), editor.split(0, "body_mass_g", 4000).tree
    assert tried.gain == pytest.approx(made.nodes[0]["gain"])
    assert [branch.samples for branch in tried.branches] == [made.nodes[child]["samples"] for child in (1, 2)]
