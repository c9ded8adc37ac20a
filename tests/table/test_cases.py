"""Small files that were once misread. Each stands for a kind of fault."""

from pathlib import Path

import pytest

import dtviz
from dtviz.table.values import number_text

TABLES = Path(__file__).parent / "cases" / "tables"
PICNIC = {"clear": "go", "wet": "stay"}


@pytest.mark.parametrize(
    ("name", "rows", "columns", "tree"),
    [
        ("no-header.csv", 4, "column 1,column 2,column 3", {"column 1": PICNIC}),
        ("no-header-xor.csv", 4, "column 1,column 2,column 3", {"column 1": {"0": "no", "1": "yes"}}),
        ("picnic.data", 4, "sky,heat,class", {"sky": PICNIC}),
        ("orange.tab", 4, "sky,wind,plan", {"sky": PICNIC}),
        ("comment.csv", 3, "a,b,c", {"a": {"x": "no", "y": "yes"}}),
        ("merged.xlsx", 6, "outlook,wind,play", {"outlook": {"sunny": "no", "rain": "yes"}}),
        ("two-row-header.xlsx", 4, "色泽,根蒂,好瓜", {"根蒂": {"蜷缩": "是", "稍蜷": "否"}}),
        ("times.xlsx", 6, "t,y", {"t": {"<= 12:30": "am", "> 12:30": "pm"}}),
        ("totals.csv", 6, "region,sales,won", {"sales": {"<= 25": "0", "> 25": "1"}}),
        ("region-na.csv", 7, "region,sales,y", {"region": {"NA": "buy", "EU": "skip", "AS": "skip"}}),
        ("plus-minus.csv", 6, "marker,level,result", {"marker": {"+": "ill", "-": "well"}}),
        ("day-numbers.csv", 5, "sky,plan", {"sky": PICNIC}),
        ("identifier.arff", 24, "sky,plan", {"sky": PICNIC}),
        ("range.arff", 4, "legs,kind", {"legs": {"<= 3": "bird", "> 3": "dog"}}),
        ("comments.arff", 2, "sky,plan", {"sky": PICNIC}),
        ("spaces.arff", 2, "sky,plan", {"sky": PICNIC}),
        ("weights.arff", 2, "sky,plan", {"sky": PICNIC}),
    ],
)
def test_rows_columns_and_tree(name, rows, columns, tree):
    table = dtviz.read_table(TABLES / name)
    assert (len(table), [*table.columns, table.target.name]) == (rows, columns.split(","))
    assert dtviz.to_dict(dtviz.fit(table)) == tree


def test_two_digit_years(caplog):
    days = dtviz.read_table(TABLES / "two-digit-years.csv").features[0].numbers
    assert [number_text(day, "date")[:4] for day in days] == ["1945", "1955", "1965", "1975", "1985", "1995"]
    assert "as 1945 to 1995" in caplog.text


def test_coded_words_split_three_ways(caplog):
    tree = dtviz.fit(TABLES / "coded.csv")
    assert list(dtviz.to_dict(tree)["sky"]) == ["1", "2", "3"]
    assert tree.nodes[0]["gain"] == pytest.approx(0.685, abs=5e-4)
    assert "numeric='sky'" in caplog.text


def test_day_numbers_label_the_rows():
    table = dtviz.read_table(TABLES / "day-numbers.csv")
    assert [table.row_label(row) for row in range(5)] == ["2", "3", "7", "10", "12"]


def test_a_report_names_no_patient():
    path = TABLES / "few-patients.csv"
    assert dtviz.read_table(path).id_column == "patient"
    report = dtviz.report(path).render("markdown").decode()
    assert "smoker" in report
    assert not [line for line in path.read_text().splitlines()[1:] if line.split(",")[0] in report]


@pytest.mark.parametrize("target", ["faulty", None])
def test_counts(target, caplog):
    root = dtviz.fit(TABLES / "counts.csv", target).nodes[0]
    assert (root["samples"], root["counts"]) == (400, {"no": 295, "yes": 105})
    assert "Took column 'count' as the number of rows" in caplog.text


def test_arff_types_and_weights():
    assert dtviz.read_table(TABLES / "integer.arff").columns["n"].numbers.tolist() == [1.9, 1.2]
    assert number_text(dtviz.read_table(TABLES / "date-format.arff").columns["n"].numbers[0], "date") == "2020-01-02"
    assert dtviz.read_table(TABLES / "weights.arff").weights.tolist() == [5, 2]
    assert dtviz.read_table(TABLES / "picnic.data").columns["heat"].kind == "number"
