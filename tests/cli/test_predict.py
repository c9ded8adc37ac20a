from datetime import date, datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal
from python_calamine import CalamineWorkbook

import dtviz
from dtviz.table import xlsx
from support import PROJECT, office_to_pdf, pdf_text

CASES = PROJECT / "tests" / "table" / "cases" / "predict"


@pytest.fixture(autouse=True)
def files(cli):
    cli("draw", "weather", "-o", "tree.json")
    Path("new.csv").write_text("note,windy,humidity,outlook\n=1+1,TRUE,high,sunny\n007,FALSE,high,overcast\n")


def test_the_table_comes_back_with_a_prediction(cli):
    assert cli("predict", "tree.json", "new.csv").out.splitlines() == [
        "note,windy,humidity,outlook,prediction",
        "'=1+1,TRUE,high,sunny,no",
        "007,FALSE,high,overcast,yes",
    ]


def test_a_formula_stays_text_in_a_workbook(cli):
    cli("predict", "tree.json", "new.csv", "--probabilities", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet[2]] == ["=1+1", "TRUE", "high", "sunny", "no", 1, 0]
    assert (sheet["A2"].data_type, sheet["A3"].value) == ("s", "007")


def test_accuracy_is_printed_when_the_target_is_there(cli):
    assert cli("predict", "tree.json", "weather", "-o", "out.csv").out == "Accuracy: 100% (14 of 14 rows)\n"


def test_the_table_is_never_overwritten(cli):
    assert "also an input" in cli("predict", "tree.json", "new.csv", "-o", "new.csv").err


def sheet_cells(path, **keywords):
    sheet = openpyxl.load_workbook(path, **keywords).active
    return [[(cell.value, cell.data_type, cell.number_format) for cell in row] for row in sheet]


def sheet_values(path):
    return list(openpyxl.load_workbook(path).active.values)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [("marker", ["--missing", "-999"], "hot cold"), ("dates", [], "late early"), ("decimal", [], "heavy light")],
)
def test_new_rows_are_read_as_the_training_table_was(cli, name, options, expected):
    cli("draw", CASES / f"{name}.csv", *options, "-o", "t.json")
    lines = cli("predict", "t.json", CASES / f"{name}-new.csv").out.splitlines()
    assert [line.split(",")[-1] for line in lines[1:]] == expected.split()


def test_other_cells_keep_their_value_and_type(cli):
    cli("draw", CASES / "cells.csv", "-o", "t.json")
    for suffix in ("xlsx", "parquet"):
        cli("predict", "t.json", CASES / f"cells-new.{suffix}", "-o", f"out.{suffix}", "-o", f"{suffix}.csv")
    written = sheet_cells("out.xlsx")
    assert [row[:-1] for row in written] == sheet_cells(CASES / "cells-new.xlsx")
    assert [row[-1][0] for row in written] == ["prediction", "p", "q"]
    assert_frame_equal(pl.read_parquet("out.parquet").drop("prediction"), pl.read_parquet(CASES / "cells-new.parquet"))
    assert ",#N/A,2024-01-02 03:04:05.600,0.3333333333333333,p" in Path("xlsx.csv").read_text("utf-8")
    assert "b,12345678901234567.89," in Path("parquet.csv").read_text("utf-8")


@pytest.fixture
def ledger(cli):
    """A workbook with a title, a margin, formulas and totals, and its predictions."""
    with xlsxwriter.Workbook("ledger.xlsx") as book:
        sheet, shaded = book.add_worksheet(), book.add_format({"bg_color": "yellow"})
        sheet.write("B1", "Days")
        sheet.write_row("B3", ["outlook", "humidity", "windy", "cost"], book.add_format({"bold": True}))
        sheet.write_row("B4", ["sunny", "high", True, 2])
        sheet.write_row("B5", ["overcast", "high", False, 5])
        sheet.write_blank("G5", None, shaded)
        sheet.write("B6", "Total")
        sheet.write_formula("E6", "=SUM(E4:E5)", None, 7)
    assert cli("predict", "tree.json", "ledger.xlsx", "--leaf", "-o", "out.xlsx").status == 0
    return Path("out.xlsx").absolute()


def test_a_workbook_keeps_its_layout_and_formulas(ledger):
    assert [row[4:] for row in sheet_values(ledger)[2:]] == [
        ("cost", "prediction", "leaf"),
        (2, "no", 2),
        (5, "yes", 4),
        ("=SUM(E4:E5)", None, None),
    ]
    assert sheet_cells(ledger, data_only=True)[5][4][0] == 7
    with ZipFile("ledger.xlsx") as before, ZipFile(ledger) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]


def test_libreoffice_opens_the_workbook(ledger):
    assert "5 yes 4 Total 7" in " ".join(pdf_text(office_to_pdf(ledger)).split())


def test_text_becomes_a_number_in_a_sheet_only_where_nothing_is_lost(cli):
    header = "outlook;humidity;windy;price;zip;long;grouped;day"
    rows = ["1.10;02134;0.12345678901234567;25.000;2024-01-02", "NA;12345;2;1.5;2024-01-03"]
    Path("new.csv").write_text("\n".join([header, *(f"sunny;high;TRUE;{row}" for row in rows)]))
    cli("predict", "tree.json", "new.csv", "-o", "out.xlsx")
    _, first, second = sheet_values("out.xlsx")
    assert first[3:8] == (1.1, "02134", "0.12345678901234567", "25.000", datetime(2024, 1, 2))
    assert (second[3:5], sheet_cells("out.xlsx")[1][3][2]) == (("NA", "12345"), "0.00")


def test_guarded_cells_are_noted(cli):
    assert "1 cell that a spreadsheet would run as a formula: '=1+1'" in cli("predict", "tree.json", "new.csv").err
    assert "apostrophe" not in cli("predict", "tree.json", "new.csv", "-o", "out.xlsx").err


def test_the_leaf_is_the_node_and_is_empty_for_a_blended_row(cli):
    Path("new.csv").write_text(",outlook,humidity,windy\n0,overcast,high,TRUE\n1,?,high,TRUE\n")
    leaf = next(node for _, node, value in dtviz.load_tree("tree.json").edges(data="value") if value == "overcast")
    assert cli("predict", "tree.json", "new.csv", "--leaf").out.splitlines() == [
        ",outlook,humidity,windy,prediction,leaf",
        f"0,overcast,high,TRUE,yes,{leaf}",
        "1,?,high,TRUE,no,",
    ]


def test_a_number_is_scored_by_rmse_and_r2(cli):
    Path("t.csv").write_text("x,y\n" + "a,1.5\na,2.5\nb,7.5\nb,8.5\n" * 5)
    cli("draw", "t.csv", "--no-prune", "-o", "t.json")
    done = cli("predict", "t.json", "t.csv")
    assert done.out.splitlines()[1:4] == ["a,1.5,2.0", "a,2.5,2.0", "b,7.5,8.0"]
    assert done.err == "RMSE: 0.500, R²: 0.973 (20 rows)\n"  # 1 - 0.25 / 9.25
    assert "--probabilities cannot apply" in cli("predict", "t.json", "t.csv", "--probabilities").err


def test_a_weight_is_never_called_rows(cli):
    Path("t.csv").write_text("x,y,w\na,p,3\na,q,1\nb,q,4\n")
    cli("draw", "t.csv", "--weight", "w", "-o", "t.json")
    assert cli("predict", "t.json", "t.csv").err == "Weighted accuracy: 87.5% (3 rows)\n"


def test_a_role_cannot_be_changed(cli):
    done = cli("predict", "tree.json", "new.csv", "--numeric", "note")
    assert "--numeric has no effect" in done.err
    assert done.out == cli("predict", "tree.json", "new.csv").out != ""


def test_one_set_of_options_serves_to_learn_to_prune_and_to_predict():
    options = {"target": "play", "ignore": "temperature", "categorical": "windy"}
    tree = dtviz.prune(dtviz.id3("weather", **options), "weather", **options)
    assert dtviz.predict(tree, "weather", **options).accuracy == 1


def test_python_writes_the_same_file(cli):
    cli("predict", "tree.json", "new.csv", "--leaf", "--probabilities", "-o", "command.csv")
    tree = dtviz.load_tree("tree.json")
    assert dtviz.write_predictions(tree, "new.csv", "python.csv", leaf=True, probabilities=True).classes == [
        "no",
        "yes",
    ]
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.write_predictions(tree, "new.csv", "new.csv")


def test_a_frame_keeps_its_types():
    frame = pd.DataFrame({"outlook": ["overcast"] * 2, "humidity": "high", "windy": True, "cost": [0.1 + 0.2, None]})
    dtviz.write_predictions(dtviz.load_tree("tree.json"), frame.assign(n=pd.array([1, None], "Int64")), "out.parquet")
    assert pl.read_parquet("out.parquet").rows() == [
        ("overcast", "high", True, 0.1 + 0.2, 1, "yes"),
        ("overcast", "high", True, None, None, "yes"),
    ]


def test_a_new_workbook_holds_every_kind_of_value(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_CELLS_AT_A_TIME", 24)
    columns = {
        "x": [1.5, None, 1e-7, 3.0, float("inf")],
        "count": [1, -2, None, 10**15 - 1, 2**60],
        "flag": [True, False, None, True, True],
        "<text>": ["a & <b>", "<r>=1+1</r>", " 007 ", "bell\x07_x0041_", "纹理\n清晰"],
        "day": [date(2024, 2, 29), None, date(1900, 3, 1), date(2000, 1, 1), date(1999, 12, 31)],
        "moment": [datetime(2024, 1, 2, 3, 4, 5)] * 5,
        "clock": [time(23, 59, 59)] * 5,
        "span": [timedelta(hours=30)] * 5,
    }
    tree = dtviz.from_dict({"flag": {True: "p", False: "q"}})
    dtviz.write_predictions(tree, pl.DataFrame(columns), path := tmp_path / "out.xlsx")
    read = zip(
        *CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python(), strict=True
    )
    columns["x"][-1], columns["count"][-1] = "inf", str(2**60)
    assert {name: [None if each == "" else each for each in values] for name, *values in read} == columns | {
        "prediction": list("pqppp")
    }
    assert [len(row) for row in sheet_values(path)] == [9] * 6
    assert "a & <b>" in pdf_text(office_to_pdf(path))
