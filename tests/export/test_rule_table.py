"""The rules as a table."""

import csv
import io
from collections import Counter

import openpyxl
import pytest
from random_trees import random_case
from scipy.stats import binomtest

import dtviz


def table_of(tree, **options):
    return list(csv.DictReader(io.StringIO(dtviz.draw(tree, **options).render("csv").decode("utf-8-sig"))))


def test_the_ids_and_figures_are_those_of_predict(cli):
    cli("draw", "penguins", "-o", "t.json", "-o", "rules.csv")
    predicted = list(csv.DictReader(io.StringIO(cli("predict", "t.json", "penguins", "--leaf").out)))
    rules = table_of(dtviz.load_tree("t.json"))
    assert {rule["leaf"]: int(rule["rows"]) for rule in rules} == Counter(row["leaf"] for row in predicted)
    for rule in rules:
        rows = [row for row in predicted if row["leaf"] == rule["leaf"]]
        species = Counter(row["species"] for row in rows)
        assert {row["prediction"] for row in rows} == {rule["prediction"]}
        assert int(rule["rows: Gentoo"]) == species["Gentoo"]
        assert float(rule["accuracy"]) == pytest.approx(species[rule["prediction"]] / len(rows), abs=1e-6)
        assert float(rule["share of rows"]) == pytest.approx(len(rows) / 344, abs=1e-6)


def test_the_rate_and_its_interval():
    sunny, *_ = table_of(dtviz.id3("weather", max_depth=1), positive="no")
    expected = binomtest(3, 5).proportion_ci(method="wilson")
    assert (sunny["conditions"], sunny["rate of play = no"]) == ("outlook = sunny", "0.6")
    assert (float(sunny["95% interval from"]), float(sunny["95% interval to"])) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "headings"),
    [
        ("bare", "prediction"),
        ("regression", "prediction, rows, share of rows, SD"),
        ("boosted", "score, rows, share of rows"),
        ("weighted cart", "prediction, rows, weight, share of weight, weighted accuracy"),
    ],
)
def test_only_known_figures_have_columns_and_weights_are_not_rows(kind, headings):
    names = [
        name for name in table_of(random_case(kind).tree, lang="en")[0] if not name.startswith(("weight: ", "also"))
    ]
    assert ", ".join(names) == f"leaf, conditions, {headings}"


def test_users_text_stays_text_in_a_sheet(tmp_path):
    tree = dtviz.id3([{"=A1": "a", "y": "=1+1"}, {"=A1": "b", "y": "1.10"}, {"=A1": "c", "y": "007"}] * 2)
    dtviz.draw(tree).save(tmp_path / "rules.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "rules.xlsx").active.iter_rows()
    assert [(row[2].value, row[2].data_type) for row in rows] == [("=1+1", "s"), ("1.10", "s"), ("007", "s")]
    assert [(cell.value, cell.data_type) for cell in rows[0][:2]] == [(1, "n"), ("=A1 = a", "s")]
    assert rows[0][4].number_format == "0.0%"
    assert table_of(tree)[0]["conditions"] == "'=A1 = a"


def test_a_subtree_renamed():
    rules = table_of(dtviz.id3("weather"), subtree=1, rename={"no": "stay in"})
    assert [(rule["leaf"], rule["prediction"]) for rule in rules] == [("2", "stay in"), ("3", "yes")]
    assert rules[0]["conditions"] == "outlook = sunny and humidity = high"


def test_the_rules_never_overwrite_the_table(cli, tmp_path):
    (path := tmp_path / "data.csv").write_text(table := "a,y\np,yes\nq,no\n")
    cli("draw", "data.csv", "-o", "t.json")
    assert "also an input" in cli("draw", "data.csv", "-o", "./data.csv").err
    assert "also an input" in cli("draw", "t.json", "--data", "data.csv", "-o", "data.csv").err
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.draw(dtviz.id3(path)).save(path)
    assert path.read_text() == table


def test_a_sheet_has_room_for_chinese_and_for_long_rules():
    sheet = openpyxl.load_workbook(io.BytesIO(dtviz.draw(dtviz.id3("watermelon")).render("xlsx"))).active
    assert sheet["B4"].value == "纹理 = 清晰 且 根蒂 = 稍蜷 且 色泽 = 乌黑 且 触感 = 硬滑"
    assert sheet.column_dimensions["B"].width > 56  # a Chinese character is two digits wide
    long = dtviz.from_dict({"x": {"word " * 30 + "end": "a", "short": "b"}})
    sheet = openpyxl.load_workbook(io.BytesIO(dtviz.draw(long).render("xlsx"))).active
    assert sheet.row_dimensions[2].height > 2.5 * sheet.row_dimensions[3].height
