"""The browser view's form gives what `predict` gives, for rows that the tree has not seen."""

import calendar
import random
from datetime import date, datetime, time, timedelta
from functools import partial
from math import inf, isfinite, nextafter

import networkx as nx
import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import dtviz
from dtviz.table.values import number_text
from dtviz.tree.info import info_of
from dtviz.tree.predict import date_parts_of
from dtviz.tree.splits import branches_of, feature_of

UNSEEN = "never seen"
STEPS_IN_DAYS = {"date": 1, "datetime": 1 / 86_400, "time": 1 / 86_400, "duration": 1 / 86_400}

FILL_AND_READ = """rows => rows.map(row => {
    const form = document.querySelector("form");
    for (const label of form.querySelectorAll("label")) {
        const control = label.lastElementChild, text = row[label.firstChild.textContent.replace(" (%)", "")];
        if (!control.options) control.value = control.type === "datetime-local" ? text.replace(" ", "T") : text;
        else control.value = [...control.options].find(option => option.text === text)?.value ?? "-1";
    }
    form.dispatchEvent(new Event("input"));
    const answer = form.querySelector("output strong data");
    const lines = [...form.querySelectorAll(".share")];
    const shares = lines.map(line => [line.children[1].textContent, +line.lastChild.value]);
    return {text: answer?.textContent ?? form.querySelector("output").textContent, value: +answer?.value,
            shares: Object.fromEntries(shares)};
})"""


def mixed_rows(seed):
    """Numbers, whole numbers, percentages and categories, each with some missing."""
    dice, rows = random.Random(seed), []
    for _ in range(60):
        size, age, rate = dice.gauss(0, 3) / 7, dice.randrange(60), dice.randrange(200) / 2
        shop = dice.choice("abcdefg")
        score = size * 3 + age / 30 + rate / 60 + (shop in "adf") + dice.gauss(0, 0.3)
        row = {"size": repr(size), "age": str(age), "rate": f"{rate}%", "shop": shop, "open": dice.choice("yn")}
        row = {name: None if dice.random() < 0.1 else text for name, text in row.items()}
        grade = "ABC"[(score > 1.6) + (score > 3)]
        rows.append(row | {"weight": dice.randint(1, 9) / 4, "score": score, "grade": grade})
    return rows


def learnt(learn, seed, target="grade", **options):
    unused = {"grade", "score", "weight"} - {target, options.get("weight")}
    return learn(mixed_rows(seed), target, ignore=sorted(unused), **options)


def timed(target):
    dice = random.Random(0)
    rows = [
        {
            "day": date(2020, 1, 1) + timedelta(dice.randrange(900)),
            "moment": datetime(2021, 3, 1) + timedelta(seconds=dice.randrange(10**6) * 2),
            "clock": time(dice.randrange(24), dice.randrange(60)),
            "wait": timedelta(minutes=dice.randrange(3000)),
            "late": dice.choice(["yes", "no"]),
        }
        for _ in range(60)
    ]
    return dtviz.cart(rows, target, max_depth=5, min_leaf=1, prune=False, keep=["day", "moment", "clock", "wait"])


def from_sklearn():
    """Its thresholds are in 32 bits, and one is infinite: it separates the missing values from the known."""
    cells = np.array([[n % 7 / 10, np.nan if n % 5 == 0 else n % 11 / 3] for n in range(80)])
    tree = dtviz.from_sklearn(DecisionTreeClassifier(max_depth=4, random_state=0).fit(cells, np.arange(80) % 5 < 2))
    assert inf in dict(nx.get_edge_attributes(tree, "value")).values()
    return tree


def boosted():
    tree = nx.DiGraph(task="regression", boosted=True)
    tree.add_nodes_from([(0, {"feature": "x"}), (1, {"prediction": -0.25}), (2, {"feature": "shop"})])
    tree.add_nodes_from([(3, {"prediction": 0.125}), (4, {"prediction": 0.5})])
    tree.add_edges_from([(0, 1, {"op": "<", "value": 0.3, "missing": True}), (0, 2, {"op": ">=", "value": 0.3})])
    tree.add_edges_from([(2, 3, {"op": "in", "value": ["a", "b"]}), (2, 4, {"op": "not in", "value": ["a", "b"]})])
    return tree


TREES = {
    **{f"id3-{seed}": partial(learnt, dtviz.id3, seed) for seed in (0, 1)},
    **{f"c45-{seed}": partial(learnt, dtviz.c45, seed, prune=False) for seed in (0, 1)},
    **{f"cart-{seed}": partial(learnt, dtviz.cart, seed, prune=False, min_leaf=1) for seed in (0, 1)},
    "weighted": partial(learnt, dtviz.c45, 3, weight="weight", prune=False),
    "regression": partial(learnt, dtviz.cart, 4, "score", prune=False, max_depth=4),
    "times": partial(timed, "late"),
    "predicting-a-duration": partial(timed, "wait"),
    "predicting-a-date": partial(timed, "day"),
    "scikit-learn": from_sklearn,
    "booster": boosted,
    "bare-dict": partial(dtviz.from_dict, {"a": {"x": {"n": {"< 2": "lo", ">= 2": "hi"}}, "y": "hi", "z": "lo"}}),
}


def texts_for(test, kind):
    """Values at and beside a threshold, or else the categories of a test, as typed."""
    if not test.is_threshold:
        return [*map(str, test.categories), UNSEEN]
    if not isfinite(test.value):
        return [number_text(1, kind)]
    if step := STEPS_IN_DAYS.get(kind):
        nearest = round(test.value / step)
        return [number_text((nearest + offset) * step, kind) for offset in (-1, 0, 1)]
    return [number_text(each, kind) for each in (nextafter(test.value, -inf), test.value, nextafter(test.value, inf))]


def unseen_rows(tree, dice):
    """For each split, rows that reach it and then try each value around its tests; and some with missing values."""
    info = info_of(tree)
    splits = {node: feature_of(tree, node) for node in tree if tree.out_degree(node)}
    tried = {
        node: list(
            dict.fromkeys(t for test in branches_of(tree, node).values() for t in texts_for(test, info.kind(name)))
        )
        for node, name in splits.items()
    }
    pools = {name: [] for name in splits.values()}
    for node, name in splits.items():
        pools[name] += tried[node]
    starts = [{name: dice.choice(pool) for name, pool in pools.items()} for _ in range(400)]
    reaching = {}
    for row, leaf in zip(starts, dtviz.predict(tree, starts).leaves, strict=True):
        reaching |= dict.fromkeys(() if leaf is None else nx.ancestors(tree, leaf), row)
    rows = [row | {splits[node]: text} for node, row in reaching.items() for text in tried[node]]
    return rows + [{name: "" if dice.random() < 0.3 else text for name, text in row.items()} for row in rows[::4]]


@pytest.mark.parametrize("name", TREES)
def test_the_form_agrees_with_predict(view, name):
    tree = TREES[name]()
    rows = unseen_rows(tree, random.Random(name))
    # The form has no field for a date's month or weekday: it works them out, as `predict` then does.
    rows = [{key: text for key, text in row.items() if key not in date_parts_of(tree)} for row in rows]
    assert len(rows) >= 8
    expected = dtviz.predict(tree, rows)
    shown = view(dtviz.draw(tree, merge=True)).evaluate(FILL_AND_READ, rows)
    wording = dtviz.draw(tree).drawing.describer.wording
    for place, (row, answer) in enumerate(zip(rows, shown, strict=True)):
        if info_of(tree).is_regression:
            assert answer["value"] == pytest.approx(expected.values[place], rel=1e-12), row
            assert answer["text"] == wording.prediction(expected.values[place]), row
        else:
            assert answer["text"].endswith(f" = {expected.classes[place]}"), row
            named = {name.split(" = ")[-1]: share for name, share in answer["shares"].items()}
            shares = [named.get(str(label), 0) for label in expected.labels]
            assert shares == pytest.approx(expected.probabilities[place], abs=1e-12), row


@pytest.mark.parametrize(
    ("cells", "options", "typed"),
    [
        (["1.5", "2.5", "2,000.5", "3,000.5"], {}, ["1,500", "1.500", "1,5", "$1,200.50", "１２００", "−3", "1e4"]),
        (["1,5", "2,5", "2.000,5", "3.000,5"], {}, ["1,500", "1.500", "1.5", "1 500,5"]),
        (["1", "2000", "3000", "4000", "-999"], {"missing": "-999"}, ["-999", "-999.0", "-998"]),
    ],
)
def test_a_number_is_read_as_the_training_table_was(view, cells, options, typed):
    classes = ["low", "low", "high", "high"] if len(cells) == 4 else ["low", "high", "high", "high", "high"]
    tree = dtviz.id3({"x": cells * 2, "y": classes * 2}, numeric="x", **options)
    rows = [{"x": text} for text in typed]
    shown = view(dtviz.draw(tree)).evaluate(FILL_AND_READ, rows)
    expected = [f"y = {dtviz.predict(tree, [row]).classes[0]}" for row in rows]
    assert [answer["text"] for answer in shown] == expected
    assert set(expected) == {"y = low", "y = high"}


def test_one_date_gives_its_month_and_weekday(view):
    weekdays = {"day (weekday)": {"Sat": "weekend", "Sun": "weekend", "Mon": "monday", "Tue": "other"}}
    tree = dtviz.from_dict({"day (month)": {"Jan": weekdays, "Dec": weekdays, "Feb": "february"}})
    labels = {"month": list(calendar.month_abbr[1:]), "weekday": list(calendar.day_abbr)}
    parts = {f"day ({part})": {"column": "day", "part": part, "labels": each} for part, each in labels.items()}
    tree.graph["reading"] = {"date_parts": parts}
    days = {"1969-12-28": "weekend", "2024-01-01": "monday", "2024-12-31": "other", "2024-02-01": "february"}
    page = view(dtviz.draw(tree))
    shown = page.evaluate(FILL_AND_READ, [{"day": day} for day in days])
    assert [answer["text"] for answer in shown] == [f"class = {each}" for each in days.values()]
    assert page.locator("form label").count() == 1


def test_units_may_be_typed_and_are_shown(view):
    tree = dtviz.cart(
        {"load": [1, 2, 3, 7, 8, 9] * 5, "gain": [-4, -5, -6, 14, 15, 16] * 5}, max_depth=1, numeric="gain"
    )
    figure = dtviz.draw(tree, unit={"load": "kg", "gain": "£"})
    shown = view(figure).evaluate(FILL_AND_READ, [{"load (kg)": "2 kg"}, {"load (kg)": "8"}])
    assert [each["text"] for each in shown] == [figure.drawing.describer.wording.prediction(each) for each in (-5, 15)]
    assert "£15" in shown[1]["text"]
