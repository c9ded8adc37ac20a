"""The Python file, run without dtviz."""

import csv
import io
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from random_trees import KINDS, answers_of, random_case

import dtviz
from dtviz.bundled import DATASETS
from samples import chain

NO_ZONES = os.environ | {"PYTHONTZPATH": ""}


def load(tree):
    model = {}
    exec(compile(dtviz.to_python(tree).encode(), "model.py", "exec"), model)
    return model


def assert_agrees(tree, rows, predicted):
    model = load(tree)
    assert [model["leaf"](row) for row in rows] == predicted.leaves
    assert [model["predict"](row) for row in rows] == answers_of(predicted)
    if predicted.task == "classification":
        assert tuple(model["CLASSES"]) == predicted.labels
        assert [list(model["probabilities"](row).values()) for row in rows] == predicted.probabilities.tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_predict_on_values_and_on_their_text(kind):
    case = random_case(kind, awkward=True)
    assert_agrees(case.tree, case.all_rows, case.predicted)
    writer = csv.DictWriter(stream := io.StringIO(), list(case.types))
    writer.writeheader()
    writer.writerows(case.all_rows)
    assert_agrees(case.tree, list(csv.DictReader(io.StringIO(stream.getvalue()))), case.predicted)


@pytest.mark.parametrize("learn", [dtviz.c45, dtviz.cart])
def test_a_real_file_as_csv_and_pandas_read_it(learn):
    path = DATASETS / "penguins.csv"
    predicted = dtviz.predict(tree := learn(path), path)
    with path.open(encoding="utf-8") as stream:
        assert_agrees(tree, list(csv.DictReader(stream)), predicted)
    assert_agrees(tree, pd.read_csv(path).to_dict("records"), predicted)
    assert_agrees(tree, pd.read_csv(path).convert_dtypes().to_dict("records"), predicted)


@pytest.mark.parametrize(
    ("low", "high", "new", "options"),
    [
        ("Yes", "No", [" YES ", "no.", "Ｎｏ", "maybe", "?", ""], {"categorical": "x"}),
        ("AA", "aa", ["AA", "aa", "Aa"], {"categorical": "x"}),
        ("1", "2", ["1.0", "2", "+2"], {"categorical": "x"}),
        ("900,5", "20.000,5", ["25.000", "1.100", "10450,5"], {}),
        ("$1,200.50", "$9,000", ["$5,100.25", "5100.26", "(7,000)", "NA", "６０００"], {}),
        ("10", "2000", ["0950", "256-", "1500", "1,500-"], {}),
        ("10", "30", ["12", "25", "暂无数据", "n/a", "#DIV/0!"], {}),
        ("1.2万", "60K", ["36K", "36.001k", "3.6万元", "5"], {}),
        ("1 year", "9 years", ["5 Years", "5.5years", "4 years"], {}),
        ("10℃", "30℃", ["20°C", "21 ℃"], {}),
        ("Monday, January 1, 2024", "5th Jan 2024", ["Wed 3rd Jan 2024", "2024年1月4日 星期四"], {}),
        ("5%", "12.5%", ["8.75%", "8.76%", "0"], {}),
        ("10", "30", ["-999", "-999.0", "21"], {"numeric": "x", "missing": -999}),
        ("01/15/2024", "11/30/2024", ["11/01/2024", "02/12/2024", "3/4/24"], {}),
        ("2024-01-15", "2024-11-30", ["2024年2月1日", "5 Dec 2024", "March 3, 2024", "2024/12/1"], {}),
        ("2024-01-15 08:00+08:00", "2024-01-15 10:00+08:00", ["2024-01-15T01:00Z", "2024-01-15T01:00:01Z"], {}),
        ("9:00", "16:00", ["12:30", "12:31", "1:00 PM", "12:30 am", "下午 2:00"], {}),
    ],
)
def test_text_is_read_as_predict_reads_it(low, high, new, options, tmp_path):
    def save(name, lines):
        (tmp_path / name).write_text("x\ty\n" + "".join(lines), "utf-8")
        return tmp_path / name

    tree = dtviz.id3(save("old.tsv", [f"{low}\tlow\n", f"{high}\thigh\n"] * 3), **options or {"numeric": "x"})
    predicted = dtviz.predict(tree, save("new.tsv", [f"{text}\tlow\n" for text in new]))
    assert_agrees(tree, [{"x": text} for text in new], predicted)
    assert set(predicted.classes) == {"low", "high"}


def test_zones_need_no_database_of_them(tmp_path):
    """As on Windows. The summer time of 2024 began on 31 March at 01:00 UTC."""
    moments = [datetime(2024, 3, 30, 20, tzinfo=UTC) + timedelta(minutes=30 * step) for step in range(24)]
    local = pl.Series(moments).dt.convert_time_zone("Europe/Berlin")
    classes = ["a"] * 8 + ["b"] * 8 + ["c"] * 8
    dtviz.draw(dtviz.cart(pl.DataFrame({"at": local, "y": classes}), keep="at")).save(tmp_path / "model.py")
    script = f"import model; print(*[model.predict(dict(at=at)) for at in {[each.isoformat() for each in moments]}])"
    done = subprocess.run([sys.executable, "-Sc", script], capture_output=True, cwd=tmp_path, env=NO_ZONES, text=True)
    assert done.stdout.split() == classes


def test_a_zoned_table_is_predicted_to_a_workbook_without_them(tmp_path):
    table = Path(__file__).with_name("cases") / "zoned.parquet"
    dtviz.save_tree(dtviz.fit(table), tmp_path / "tree.json")
    script = "import sys; sys.modules['tzdata'] = None; from dtviz.cli.main import main; main()"
    command = [sys.executable, "-c", script, "predict", "tree.json", table, "-o", "x.xlsx"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=NO_ZONES, text=True)
    assert done.returncode == 0, done.stderr
    clock = pl.read_parquet(table)["t"].dt.replace_time_zone(None).to_list()
    assert pd.read_excel(tmp_path / "x.xlsx", engine="openpyxl")["t"].tolist() == clock


def test_any_depth():
    tree = chain(1500)
    row = {f"q{level}": "go" for level in range(1500)}
    model = load(tree)
    assert model["predict"](row) == "end"
    assert model["probabilities"](row | {"q1499": None}) == {"no": 0.5, "end": 0.5}


def test_what_cannot_be_read_is_an_error():
    predict = load(dtviz.from_dict({"day": {"<= 2024-03-01": "a", "> 2024-03-01": "b"}}))["predict"]
    assert predict({"\ufeffDay": "25/02/2024"}) == "a"
    for row, message in [({}, "no column 'day'"), ({"day": "soon"}, "Cannot read"), ({"day": "01/04/2024"}, "several")]:
        with pytest.raises(ValueError, match=message):
            predict(row)


def test_it_needs_only_the_standard_library(cli, tmp_path):
    assert cli("draw", "watermelon", "-o", "model.py").status == 0
    dtviz.draw(random_case("id3", awkward=True).tree).save("dates.py")
    dtviz.draw(dtviz.from_dict("yes", target="coding: rot13")).save("bare.py")
    script = "import model, dates, bare; print(model.leaf(dict.fromkeys(model.COLUMNS)), bare.predict({}))"
    assert subprocess.run([sys.executable, "-SEc", script], capture_output=True).stdout.split() == [b"None", b"yes"]
