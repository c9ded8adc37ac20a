from pathlib import Path

import openpyxl
import pytest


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
