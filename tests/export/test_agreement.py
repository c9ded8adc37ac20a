"""What is printed, read as a person would read it, agrees with `predict` at and beside each threshold."""

import json
import logging
import operator
import re
from datetime import UTC, date, datetime, time, timedelta

import polars as pl
import pytest
from random_trees import KINDS, answers_of, random_case, seasonal_case

import dtviz
from dtviz.tree.predict import questions_of
from dtviz.tree.rules import conditions_to
from dtviz.tree.walk import is_leaf, leaves_of
from support import reference

SIGNS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
EACH_KIND = pytest.mark.parametrize("kind", KINDS)


def as_plain_columns(text):
    """With a weekday named like any other column, and each run of days, such as Mon to Wed, spelt out."""

    def days(run):
        first = WEEKDAYS.index(run[1])
        return ", ".join((WEEKDAYS * 2)[first : (WEEKDAYS * 2).index(run[2], first) + 1])

    day = "|".join(WEEKDAYS)
    return re.sub(f"({day}) to ({day})", days, text.replace(" (weekday)", "_weekday"))


def with_weekday(row):
    return row | {"day_weekday": row["day"] and WEEKDAYS[row["day"].weekday()]} if "day" in row else row


def compare(value, sign, text):
    """A printed threshold is read in the type of the row's value."""
    if isinstance(value, timedelta):
        threshold = timedelta(**dict(zip(("hours", "minutes", "seconds"), map(float, text.split(":")), strict=False)))
    else:
        threshold = type(value).fromisoformat(text) if isinstance(value, date | datetime | time) else float(text)
    return SIGNS[sign](value, threshold)


def meets(value, label):
    """Of the words on a branch, or after a feature's name in a rule."""
    if ("missing" in label or "†" in label) and value is None:
        return True
    label = re.sub("^missing or | or missing$|†$", "", label)
    if value is None or label in ("missing", "known"):
        return value is not None and label == "known"
    if label[0] in SIGNS:
        return compare(value, *label.split(" ", 1))
    negated = re.match("≠ |not |none of ", label)
    listed = re.split(", | or ", label[negated.end() :] if negated else label.removeprefix("= "))
    return (str(value) in listed) != bool(negated)


def follow_text(lines, row):
    """The leaf's line, or None where no branch names the row's value."""
    while len(lines) > 1:
        value = row[re.search(r"(\w+)\?", lines[0])[1]]
        indent = re.search("[├└]", lines[1]).start()
        starts = [place for place, line in enumerate(lines) if line[indent : indent + 1] in ("├", "└")]
        labels = {place: lines[place][indent + 4 :].split(" → ")[0] for place in starts}
        taken = [place for place, label in labels.items() if meets(value, label)]
        taken = taken or [
            place for place, label in labels.items() if re.search("any other|†", label) and value is not None
        ]
        if not taken:
            return None
        (start,) = taken
        lines = lines[start : next((place for place in starts if place > start), None)]
    return lines[0]


def rule_holds(rule, row):
    for condition in re.match("If (.*), then ", rule)[1].split(" and "):
        unseen = {"†": (None, "never seen"), "‡": ("never seen",)}.get(condition[-1], ())
        condition = condition.rstrip("†‡").strip("()")
        if between := re.fullmatch(r"(-?\d.*) ([<≤]) ([A-Za-z]\w*) (.*)", condition):
            low, sign, name, label = between.groups()
            if row[name] is not None and not compare(row[name], ">" if sign == "<" else "≥", low):
                return False
        else:
            name, label = re.fullmatch(r"(\w+) (?:is )?(.*)", condition).groups()
        if not meets(row[name], label) and row[name] not in unseen:
            return False
    return True


def is_new_to_its_branch(row, conditions):
    """A rule lists the values that training rows brought that way, and marks that it takes others."""
    seen = {as_plain_columns(each.feature): each.seen for each in conditions if each.seen is not None}
    return any(row.get(feature) not in (None, "never seen", *values) for feature, values in seen.items())


def assert_states(text, answer):
    """A number is printed rounded."""
    if isinstance(answer, float):
        number = re.search(r"[-+−]?[\d,]+(?:\.(\d+))?", text)
        printed = float(number[0].replace(",", "").replace("−", "-"))
        assert abs(printed - answer) <= 0.501 / 10 ** len(number[1] or "")
    else:
        assert text.split()[-1] == answer


@EACH_KIND
def test_the_text_tree(kind):
    case = random_case(kind)
    text = as_plain_columns(dtviz.to_text(case.tree, show="ids", merge=False, lang="en"))
    lines = [line for line in text.splitlines() if "(node " in line]
    predicted, followed = case.predicted, 0
    for row, leaf, answer in zip(map(with_weekday, case.rows), predicted.leaves, answers_of(predicted), strict=False):
        if line := follow_text(lines, row):
            followed += 1
            assert line.endswith(f"(node {leaf})"), row
            assert_states(line.split(" → ")[1].split("  (")[0], answer)
        elif None not in row.values() and "never seen" not in row.values():
            assert case.tree.graph.get("algorithm") == "cart" or not is_leaf(case.tree, leaf), row
    assert followed > len(case.rows) / 2


@EACH_KIND
def test_the_rules(kind):
    case = random_case(kind)
    lines = as_plain_columns(dtviz.to_rules(case.tree, lang="en")).splitlines()
    rules = dict(zip(leaves_of(case.tree), lines, strict=False))
    predicted = case.predicted
    for row, leaf, answer in zip(map(with_weekday, case.rows), predicted.leaves, answers_of(predicted), strict=False):
        if leaf in rules and is_new_to_its_branch(row, conditions_to(case.tree, leaf)):
            assert re.search("[†‡]", rules[leaf])
            continue
        matched = [node for node, rule in rules.items() if rule_holds(rule, row)]
        assert matched == ([leaf] if leaf in rules else []), row
        if matched:
            assert_states(rules[leaf].split(", then ")[1].split("  [")[0], answer)


@EACH_KIND
def test_the_dicts_and_the_saved_file(kind, tmp_path):
    case = random_case(kind, awkward=True)
    tree, rows, predicted = case.tree, case.all_rows, case.predicted
    dtviz.draw(tree).save(tmp_path / "t.json", tmp_path / "t.dict")
    (tmp_path / "stats.dict").write_text(repr(dtviz.to_dict(tree, stats=True)), "utf-8")
    for name in ("t.json", "stats.dict"):
        again = dtviz.predict(dtviz.load_tree(tmp_path / name), rows)
        assert (answers_of(again), again.leaves) == (answers_of(predicted), predicted.leaves)
        assert again.outputs.tolist() == predicted.outputs.tolist()
    # The classic form has no counts, so it cannot answer alike for a row that ends anywhere but at one leaf.
    at_leaves = [place for place, leaf in enumerate(predicted.leaves) if leaf is not None and is_leaf(tree, leaf)]
    assert len(at_leaves) == len(rows) or tree.graph.get("algorithm") != "cart"
    classic = dtviz.load_tree(tmp_path / "t.dict")
    assert dtviz.to_dict(classic) == dtviz.to_dict(tree)
    asked = questions_of(tree)[0]
    assert all(kind in (asked[name], "category") for name, kind in questions_of(classic)[0].items())
    json.dumps(dtviz.to_dict(tree))
    again = dtviz.predict(classic, rows)
    assert [answers_of(again)[place] for place in at_leaves] == [answers_of(predicted)[place] for place in at_leaves]


@pytest.mark.parametrize("zone", [None, "+05:30", "Europe/Berlin"])
def test_a_dates_month_and_weekday_in_python_dicts_and_outlines(zone):
    tree, moments, predicted = seasonal_case(zone)
    texts = [each and str(each.astimezone(UTC) if zone else each) for each in moments]
    exec(dtviz.to_python(tree), model := {})
    assert [model["predict"]({"at": text}) for text in texts] == predicted.classes
    table, outline = {"at": texts, "y": predicted.classes}, dtviz.to_outline(tree)
    copies = [
        dtviz.from_dict(dtviz.to_dict(tree, stats=True)),
        dtviz.from_outline(outline),
        dtviz.from_outline(outline, table),
    ]
    # A classic dict holds no zone.
    for copy in (
        copies if zone else [*copies, classic := dtviz.from_dict(dtviz.to_dict(tree)), dtviz.recount(classic, table)]
    ):
        assert dtviz.predict(copy, table).classes == predicted.classes


def test_a_column_may_have_the_name_of_a_date_part():
    table = {"start (month)": ["Jan", "Feb"] * 2, "y": ["a", "b"] * 2}
    for tree in (dtviz.from_dict(dtviz.to_dict(dtviz.id3(table))), dtviz.from_outline("start (month)?")):
        exec(dtviz.to_python(counted := dtviz.recount(tree, table)), model := {})
        assert dtviz.predict(counted, table).accuracy == 1 and model["predict"]({"start (month)": "Feb"}) == "b"


def test_a_classic_dict_says_when_it_loses_the_blending(caplog):
    with caplog.at_level(logging.INFO, "dtviz"):
        dtviz.to_dict(dtviz.id3("weather"))
        assert "holds no counts" not in caplog.text
        dtviz.to_dict(dtviz.c45("penguins"))
        assert "holds no counts" in caplog.text


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ([{"x": "<=30", "y": "lo"}, {"x": ">30", "y": "hi"}], {}),
        ([{"x": "a", "y": "lo"}, {"x": "!= a", "y": "hi"}], {}),
        ([{"age>30": "yes", "y": "lo"}, {"age>30": "no", "y": "hi"}], {}),
        ([{"x": "a", "y": 0.5}, {"x": "b", "y": 1.5}], {"categorical": "y"}),
        ([{"x": "a", "y": 3.0}, {"x": "b", "y": 5.0}], {"numeric": "y"}),
        ([{"x": 1.5, "y": "lo"}, {"x": 1.5, "y": "lo"}, {"x": None, "y": "hi"}], {"algorithm": "cart", "numeric": "x"}),
        ([{"x": date(2024, 1, 1), "y": "lo"}, {"x": None, "y": "hi"}], {"algorithm": "cart", "numeric": "x"}),
        ([{"x": "5%", "y": "lo"}, {"x": "12.5%", "y": "hi"}], {"numeric": "x"}),
    ],
)
def test_a_classic_dict_that_could_be_misread(table, options, tmp_path):
    tree = dtviz.fit(table * 30, **options)
    dtviz.draw(tree).save(tmp_path / "t.dict")
    again = dtviz.predict(dtviz.load_tree(tmp_path / "t.dict"), table)
    assert again.task == tree.graph["task"]
    assert answers_of(again) == [row["y"] for row in table]


def test_categories_that_look_like_bounds_stay_categories(cli, tmp_path):
    (tmp_path / "ranges.csv").write_text("x,y\n" + '"<=30",lo\n' * 3 + '">30",hi\n' * 3)
    cli("draw", "ranges.csv", "-o", "t.dict")
    assert cli("predict", "t.dict", "ranges.csv").out.split()[1:] == ["<=30,lo,lo"] * 3 + [">30,hi,hi"] * 3


def test_the_threshold_shown_is_the_one_that_decides(cli, tmp_path):
    incomes = "".join(f"{10000 + step},lo\n{10009 + step},hi\n" for step in range(3))
    (tmp_path / "t.csv").write_text("income,y\n" + incomes)
    (tmp_path / "new.csv").write_text("income\n10005.5\n10006\n")
    assert "≤ 10,005.5 → lo" in cli("draw", "t.csv").out
    cli("draw", "t.csv", "-o", "t.json")
    assert cli("predict", "t.json", "new.csv").out.split() == ["income,prediction", "10005.5,lo", "10006,hi"]


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_every_row_of_credit_is_accounted_for(algorithm):
    path = reference("data/credit.csv")
    tree = dtviz.fit(path, max_depth=4, algorithm=algorithm)
    rows = pl.read_csv(path, null_values=["NA", "?"]).to_dicts()
    lines = dtviz.to_rules(tree).splitlines()
    rules = dict(zip(leaves_of(tree), lines, strict=False))
    unmatched = 0
    for row, leaf in zip(rows, dtviz.predict(tree, path).leaves, strict=True):
        if leaf is None:
            unmatched += 1
            assert None in row.values()
        else:
            assert rule_holds(rules[leaf], row)
    if algorithm == "cart":
        assert not unmatched and lines[-2].startswith("† A missing value meets")
        assert all(sum(rule_holds(rule, row) for rule in rules.values()) == 1 for row in rows)
    else:
        assert unmatched and lines[-1].startswith("A row that lacks a value follows every rule")


def test_the_rules_of_a_subtree_keep_the_conditions_above_it():
    tree = dtviz.id3("weather")
    assert dtviz.to_rules(tree, subtree=1).splitlines() == dtviz.to_rules(tree).splitlines()[:2]
    assert dtviz.to_rules(tree, subtree=1).startswith("If outlook = sunny and humidity = high")


def test_rules_name_the_known_categories_and_mark_the_way_of_the_rest():
    tree = dtviz.cart({"plan": ["monthly"] * 4 + ["one year", "two years"], "y": ["left"] * 4 + ["stayed"] * 2})
    assert sorted(line.split(", then")[0] for line in dtviz.to_rules(tree).splitlines()[:2]) == [
        "If plan = monthly†",
        "If plan is one year or two years",
    ]
    assert dtviz.predict(tree, {"plan": [None, "weekly"]}).classes == ["left", "left"]
    table = pl.read_csv(dtviz.draw(tree).render("csv")).sort("conditions")
    assert table["conditions"][0] == "plan = monthly"
    assert table["also takes missing or new values of"].to_list() == ["plan", None]
