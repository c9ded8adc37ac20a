"""The part that each column plays: identifier, count, weight or target."""

import random
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dtviz
from support import reference

SHIFTS = "shift,faulty,{}|day,no,80|day,yes,20|night,no,30|night,yes,{}"


def made_up_names(count, rows):
    dice = random.Random(0)
    names = ["Q" + "".join(dice.choices("aeiouklmnrst", k=9)) for _ in range(count)]
    return [*names, *dice.choices(names, k=rows - count)]


def left_out(table):
    return {each.name: each.reason for each in table.left_out}


def test_identifiers(read):
    days = "Day,x,y\n" + "".join(f"D{n},{'ab'[n % 2]},c\n" for n in range(1, 15))
    assert (read(days).id_column, read(days).row_label(2)) == ("Day", "D3")
    assert list(read(days, keep="Day").columns) == ["Day", "x"]
    titanic = dtviz.read_table(reference("data/titanic.csv"), target="Survived")
    assert list(titanic.columns) == ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]


@pytest.mark.parametrize(
    ("sizes", "is_left_out"),
    [([4] * 20 + [70], True), ([4] * 20 + [90], False), ([2] * 19, False), ([1] * 5, True), ([1] * 4, False)],
)
def test_text_that_points_to_individuals_is_left_out(sizes, is_left_out):
    who = np.repeat([f"v{chr(97 + place)}" for place in range(len(sizes))], sizes)
    table = dtviz.read_table({"x": ["a"] * len(who), "who": who, "y": ["p"] * len(who)})
    assert ("who" in left_out(table)) == is_left_out


def test_a_lone_feature_stays_unless_it_holds_many_names():
    assert list(dtviz.read_table({"x": list("abcdef"), "y": list("pqpqpq")}).columns) == ["x"]
    with pytest.raises(dtviz.TableError, match="No feature is left"):
        dtviz.read_table({"x": made_up_names(30, 30), "y": list("pq") * 15})


def test_an_added_column_of_names_changes_nothing():
    telco = pl.read_csv(reference("data/telco.csv"), infer_schema=False)
    names = made_up_names(3000, len(telco))
    tree = dtviz.fit(table := dtviz.read_table(telco.insert_column(0, pl.Series("Surname", names))))
    assert left_out(table) == {"Surname": "identifier"}
    assert dtviz.to_dict(tree) == dtviz.to_dict(dtviz.fit(telco.drop("Surname")))
    figure = dtviz.draw(tree, data=table, show="ids")
    assert set(names).isdisjoint(re.findall("Q[a-z]{9}", (figure.render("json") + figure.render("text")).decode()))


def test_a_row_is_labelled_by_its_place_where_its_id_could_be_a_name():
    for ids in (made_up_names(6, 6), [f"1380013800{digit}" for digit in "739184"]):
        table = dtviz.read_table({"ID": ids, "x": list("aabbab"), "y": [None, *"pqpqp"]}).take(np.array([1, 3]))
        assert [(table.row_id(row), table.row_label(row)) for row in (0, 1)] == [(ids[2], "3"), (ids[4], "5")]


@pytest.mark.parametrize("name", ["count", "Freq", "频数", "n"])
def test_a_column_of_counts_is_found(read, name):
    assert read(SHIFTS.format(name, 70)).counts.tolist() == [80, 20, 30, 70]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (SHIFTS.format("size", 70), {}),
        (SHIFTS.format("count", 7.5), {}),
        (SHIFTS.format("count", 70) + "|day,no,3", {}),
        (SHIFTS.format("count", 70), {"keep": "count"}),
        ("heat,faulty,count|1.5,no,80|2.5,yes,20|7,no,30|7,yes,70", {}),
        ("shift,faulty,n|day,no,1|day,yes,2|night,no,3|night,yes,4", {}),
    ],
)
def test_other_columns_are_not_taken_for_counts(read, text, options):
    assert read(text, target="faulty", **options).counts is None


def test_r_row_names_do_not_hide_counts(read):
    table = read(",shift,faulty,Freq|1,day,no,8|2,day,yes,2|3,night,no,3|4,night,yes,0")
    assert (table.counts.tolist(), list(table.columns)) == ([8, 2, 3], ["shift"])


def test_counted_rows_are_read_as_if_repeated():
    towns = [f"town {chr(97 + place)}" for place in range(24)]
    counted = pl.DataFrame({"town": towns, "y": ["p", "q", "r"] * 8, "rows": [9, 6, 0] * 8})
    repeated = counted[np.repeat(np.arange(24), counted["rows"])].drop("rows")
    assert (
        dtviz.to_dict(dtviz.id3(counted, count="rows"), stats=True)["branches"]
        == (dtviz.to_dict(dtviz.id3(repeated), stats=True)["branches"])
    )
    assert dtviz.read_table(counted, count="rows").target.values == ("p", "q")


@pytest.mark.parametrize(
    ("cell", "option", "message"),
    [
        ("-1", "count", "line 5 has '-1'. Give each row a count of 0 or more"),
        ("2.5", "count", "must be a whole number. Fix it, or give weight='k'"),
        ("", "weight", "line 5 is empty"),
        ("many", "weight", "line 5 has 'many' where a number is expected"),
        ("1e300", "weight", "too large"),
        ("1e17", "count", "too large"),
    ],
)
def test_bad_counts_and_weights(read, cell, option, message):
    with pytest.raises(dtviz.TableError, match=message):
        read(SHIFTS.format("k", cell), **{option: "k"})


def test_one_column_has_one_role(read):
    with pytest.raises(dtviz.OptionError, match="both count and weight"):
        read(SHIFTS.format("k", 70), count="k", weight="k")


@pytest.mark.parametrize("learn", [dtviz.id3, dtviz.c45, dtviz.cart, dtviz.fit])
def test_features_and_target_apart(learn):
    X, y = np.array([[1.5, 7], [2.5, 3], [3.5, 9], [7.5, 4], [8.5, 8], [9.5, 1]]), np.array([0, 0, 0, 1, 1, 1])
    tree = learn(X, y)
    assert (tree.nodes[0]["feature"], tree.graph["target"]) == ("x0", "target")
    assert dtviz.predict(tree, X[::-1]).classes == [1, 1, 1, 0, 0, 0]
    assert dtviz.predict(tree, X, target=1 - y).accuracy == 0
    frame = pd.DataFrame(X, columns=["size", "age"]).assign(kind=y)
    for given in (learn(frame[["size", "age"]], frame["kind"]), learn(frame, frame[["kind"]])):
        assert (given.graph["features"], given.graph["target"]) == (["size", "age"], "kind")


def test_vectors():
    table = dtviz.read_table([["a"], ["b"], ["c"]], target=list("pqp"), weight=[2, 0, 0.5], columns=["x"])
    assert (table.weights.tolist(), table.features[0].values) == ([2, 0.5], ("a", "c"))
    with pytest.raises(dtviz.TableError, match="target has 2 values, and the table has 3 rows"):
        dtviz.id3({"x": list("abc")}, ["p", "q"])


def test_ordered_categories_keep_their_order():
    levels, cells = ["low", "mid", "high", "top"], ["high", "low", "mid", "high", "low", "mid"]
    y = ["p", "p", "q"] * 2
    for ordered in (pd.Series(pd.Categorical(cells, levels, ordered=True)), pl.Series(cells, dtype=pl.Enum(levels))):
        (feature,) = dtviz.read_table({"x": ordered, "y": y}).features
        assert (feature.ordered, feature.values) == (True, ("low", "mid", "high"))
        assert len(dtviz.cart({"x": ordered, "y": y})) == 5  # mid cannot be cut out in one step
    (feature,) = dtviz.read_table({"x": pd.Series(pd.Categorical(cells, levels)), "y": y}).features
    assert (feature.ordered, feature.values) == (False, ("high", "low", "mid"))


@pytest.mark.parametrize(
    ("name", "values", "is_regression"),
    [
        ("y", [0, 1, 2], False),
        ("y", [1, 2, 3, 5, 6, 7] * 2, False),
        ("y", [0, 50, 100] * 2, True),
        ("type", [100, 200, 500] * 2, False),
        ("label", [412, 81, 59, 64], True),
        ("class", list(range(26)) * 2, False),
        ("y", list(range(11)) * 9, True),
        ("y", [3, 4, 5, 6, 7, 8, 13], True),
        ("year", list(range(1979, 1989)) * 9, True),
        ("party size", [1, 2, 3, 4, 5, 6] * 9, True),
        ("score", [1, 2, 3, 4, 5] * 9, False),
        ("day_of_week", [1, 2, 3, 4, 5, 6, 7] * 9, False),
        ("y", [412, 81, 59, 64], True),
    ],
)
def test_whole_numbers_as_classes_or_amounts(name, values, is_regression):
    assert dtviz.read_table({"x": ["a"] * len(values), name: values}).is_regression == is_regression


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("k,n,rate,y|Everyone,243,0.5,1041|a,71,0.4,313|b,52,0.6,207|c,120,0.5,521", 3),
        ("k,n,y|a,1,10|b,2,20|Total North,3,30|c,4,50|d,1,5|Total South,5,55", 4),
        ("k,area,y|a,100,10|b,200,20|c,300,30|d,600,60", 4),
        ("k,n,y|a,71,313|b,52,207|c,120,521|Everyone,243,1041|All stores,243,1041", 3),
        ("k,n,y|Everyone,243,1041|a,71,313|b,52,207|c,120,521|Everyone,243,1041", 3),
        ("k,n,y|a,71,313|b,52,207|Subtotal,123,520|c,120,521|d,9,8|Subtotal,129,529|Everyone,252,1049", 4),
        ("k,kind,n,y|Shell,p,1,4|BP,q,2,7|Total Wine,,9,2", 3),
    ],
)
def test_arithmetic_decides_what_is_a_total(read, text, rows):
    assert len(read(text)) == rows


def test_a_numeric_target(read, caplog):
    table = read("x,y|a,1.5%|b,NA|a,|b,7%|a,12%")
    assert (table.target.kind, table.target.numbers.tolist()) == ("percent", [1.5, 7, 12])
    assert "2 rows with no value in 'y': lines 3, 4" in caplog.text
    assert "no class" not in caplog.text
    assert read("x,y|a,1.5|b,7|a,12", categorical="y").target.values == ("1.5", "7", "12")
    assert read("x,y|a,0|b,1|a,2").target.values == ("0", "1", "2")
    assert read("x,y|a,0|b,1|a,NA", numeric="y").target.numbers.tolist() == [0, 1]
    assert len(dtviz.read_table({"x": list("abab"), "y": [1.5, -999.0, 2.5, 7]}, missing=-999)) == 3
    with pytest.raises(dtviz.TableError, match="holds dates or times"):
        read("x,y|a,2024-01-01|b,2024-02-01", numeric="y")


@pytest.mark.parametrize("name", ["heat", "Staff"])
def test_one_odd_cell_is_named_and_costs_no_column(read, name):
    with pytest.raises(dtviz.TableError, match="line 2 has 'about 85'"):
        read(f"{name},y|about 85,p|" + "|".join(f"{60 + n % 11},{'pq'[n % 2]}" for n in range(14)))


def test_a_total_is_found_beside_a_labelled_one(read):
    assert len(read("k,n,y|a,71,313|b,52,207|c,120,521|Everyone,243,1041|Grand total,243,1041")) == 3
