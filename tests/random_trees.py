"""Seeded trees of every kind, with new rows at and beside each threshold, for the formats that must agree."""

import random
from datetime import date, datetime, time, timedelta
from functools import cache
from math import inf, nextafter
from typing import NamedTuple
from zoneinfo import ZoneInfo

import networkx as nx
import pandas as pd
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

import dtviz
from dtviz.table.values import DAY_MILLISECONDS, EPOCH
from dtviz.tree.info import info_of
from dtviz.tree.predict import read_for
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of, features_asked, shortest_form

KINDS = ["id3", "c45", "cart", "regression", "weighted id3", "weighted cart", "sklearn", "boosted", "bare"]
PLAIN_NAMES = ["colour", "shape", "flag", "size", "rate", "day", "moment", "clock", "span"]
PLAIN_WORDS = ["red", "green", "blue", "pale", "dark", "清晰"]
AWKWARD_NAMES = [
    'say "hi"', "it's", "select", "a -- b", "back\\slash\\", "纹理", "a]b[", "`tick`", "prediction", "/* x", "${a}",
    "two\nlines", "Leaf", "age>30",
]  # fmt: skip
AWKWARD_WORDS = [
    "it's", 'say "hi"', "--", "ends\\", "\\n", "NULL", "'; DROP TABLE data; --", "清晰", "two\nlines", "<=30", ">30",
    "== 'a'", "a or missing", "50%", "${x}", "🍉", "é", "e", "2024-01-31", '"""',
]  # fmt: skip


class Case(NamedTuple):
    """`types` gives each column's Python type. Some of the `rows` have missing values and unseen categories."""

    tree: nx.DiGraph
    types: dict[str, type]
    rows: list[dict]
    # Rows within a rounding error of a threshold of 32 bits, which a picture shows in a shorter form.
    hairline_rows: list[dict]
    # For `all_rows`.
    predicted: dtviz.Prediction

    @property
    def all_rows(self):
        return self.rows + self.hairline_rows


@cache
def random_case(kind, seed=0, awkward=False):
    dice = random.Random(f"{kind} {seed}")
    names = dice.sample(AWKWARD_NAMES, len(PLAIN_NAMES)) if awkward else PLAIN_NAMES
    words = AWKWARD_WORDS if awkward else PLAIN_WORDS
    first, second, labels = dice.sample(words, 5), dice.sample(words, 2), dice.sample(words, 3)
    makers = [
        lambda: dice.choice(first),
        lambda: dice.choice(second),
        lambda: dice.random() < 0.5,
        lambda: dice.choice([dice.randrange(-40, 400) / 8, dice.uniform(-5, 50)]),
        lambda: dice.uniform(0, 1e-6),
        lambda: date(2024, 1, 1) + timedelta(dice.randrange(60)),
        lambda: datetime(2024, 3, 1) + timedelta(seconds=dice.randrange(400_000)),
        lambda: time(dice.randrange(24), dice.randrange(60)),
        lambda: timedelta(minutes=dice.randrange(4000)),
    ]
    columns = dict(zip(names, makers, strict=True))
    if kind in ("sklearn", "boosted"):
        columns = {name: columns[name] for name in names[3:5]}

    def new_row(missing):
        return {name: None if dice.random() < missing else make() for name, make in columns.items()}

    training = [new_row(0 if kind == "boosted" else 0.08) for _ in range(70)]
    tree = _learn(kind, training, [dice.choice(labels) for _ in training], dice)
    rows = training + [new_row(0.15) for _ in range(25)]
    rows += [new_row(0) | {name: "never seen"} for name in names[:2] * 6 if name in columns]
    near, hairline = _beside_thresholds(tree, rows)
    types = {name: type(make()) for name, make in columns.items()}
    return Case(tree, types, rows + near, hairline, dtviz.predict(tree, rows + near + hairline))


@cache
def seasonal_case(zone):
    """A tree that asks only about a date's month and weekday, its times, which are near midnight, and its answers."""
    dice, clock = random.Random(0), zone and (ZoneInfo(zone) if "/" in zone else datetime.strptime(zone, "%z").tzinfo)
    days = [datetime(2022, 1, 1, tzinfo=clock) + timedelta(dice.randrange(1000)) for _ in range(400)]
    moments = [*(day + timedelta(minutes=dice.randrange(-50, 50)) for day in days), None]
    classes = ["busy" if each and (each.month in (6, 7, 8) or each.weekday() > 4) else "calm" for each in moments]
    column = pd.Series(moments) if zone != "+05:30" else [each and each.isoformat() for each in moments]
    tree = dtviz.cart(table := pd.DataFrame({"at": column, "y": classes}), keep="at", max_depth=2)
    assert set(features_asked(tree)) == {"at (month)", "at (weekday)"}
    return tree, moments, dtviz.predict(tree, table)


def _learn(kind, rows, classes, dice):
    if kind in ("sklearn", "boosted"):
        frame = pd.DataFrame(rows) * 1.0
        if kind == "boosted":
            model = GradientBoostingClassifier(n_estimators=1, random_state=0)
            return dtviz.from_sklearn(model.fit(frame, [label == classes[0] for label in classes]))
        return dtviz.from_sklearn(DecisionTreeClassifier(max_depth=5, random_state=0).fit(frame, classes))
    targets = [dice.gauss(100, 30) for _ in rows] if kind == "regression" else classes
    table = [row | {"target": target} for row, target in zip(rows, targets, strict=True)]
    options = {"keep": list(rows[0]), "max_depth": 4}
    if kind.startswith("weighted"):
        table, options["weight"] = [{"w": dice.uniform(0.2, 3)} | row for row in table], "w"
    if kind in ("cart", "weighted cart", "regression"):
        return dtviz.cart(table, prune=False, min_leaf=1, **options | {"max_depth": 6})
    if kind == "c45":
        return dtviz.c45(table, prune=False, **options)
    tree = dtviz.id3(table, **options)
    return dtviz.from_dict(dtviz.to_dict(tree)) if kind == "bare" else tree


def _beside_thresholds(tree, rows):
    """For each threshold, a row that reaches it, with the value there and one step to each side."""
    info, matched = info_of(tree), read_for(tree, rows)
    near, hairline = [], []
    for node, reached, weights in route(tree, matched.features, len(rows)):
        test = next(iter(branches_of(tree, node).values()), None)
        if not test or not test.is_threshold or test.value == inf:
            continue
        feature, row = feature_of(tree, node), rows[reached[weights.argmax()]]
        values = _around(test.value, info.kind(feature))
        if info.precision == "float32":
            hairline += [row | {feature: value} for value in values]
            shown = shortest_form(test, info).value
            values = [shown * (1 - 1e-6), shown, shown * (1 + 1e-6)]
        near += [row | {feature: value} for value in values]
    return near, hairline


def _around(threshold, kind):
    if kind == "number":
        return [nextafter(threshold, -inf), threshold, nextafter(threshold, inf)]
    step = timedelta(days=1) if kind == "date" else timedelta(seconds=1)
    spans = [timedelta(milliseconds=round(threshold * DAY_MILLISECONDS)) + steps * step for steps in (-1, 0, 1)]
    moments = [EPOCH + span for span in spans]
    return {
        "duration": spans,
        "datetime": moments,
        "date": [moment.date() for moment in moments],
        "time": [moment.time() for moment in moments],
    }[kind]


def answers_of(prediction):
    """The classes, or the numbers."""
    return prediction.classes if prediction.task == "classification" else prediction.values.tolist()
