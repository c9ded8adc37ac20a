"""What a table adds to its columns, or takes away: a date's parts, units, spellings, and columns that leak."""

from pathlib import Path

import pytest

import dtviz
from dtviz.table.values import with_unit

CLAIMS = Path(__file__).parent / "cases" / "claims"


def test_a_column_filled_in_after_the_event_is_left_out(caplog):
    table = dtviz.read_table(CLAIMS / "leavers.csv")
    assert "'exit_reason' (filled in for only one outcome)" in caplog.text
    assert dtviz.fit(table).nodes[0]["feature"] == "contract"
    assert "exit_reason" in dtviz.read_table(CLAIMS / "leavers.csv", keep="exit_reason").columns


def test_a_sparse_column_may_miss_a_rare_class_by_chance():
    columns = {"x": [0, 1] * 100, "remark": ["a", "b"] * 10 + [None] * 180, "y": ["no"] * 190 + ["yes"] * 10}
    assert dtviz.read_table(columns).left_out == ()


def test_units_come_from_the_cells_a_row_or_an_option(read):
    rows = "|".join(f"{n + 2} years,{n * n + 150},{n * 3},{n * 40}元,£{n * 7}.50" for n in range(6))
    table = read(f"age,height,tenure,fee,y|,(cm),,,|{rows}", unit={"tenure": "months"})
    assert table.reading["shown_units"] == {"age": "years", "height": "cm", "tenure": "months", "fee": "元", "y": "£"}
    for unit, message in {"x": "takes COLUMN=TEXT", "x=kg": "not read as numbers"}.items():
        with pytest.raises(dtviz.OptionError, match=message):
            read("x,y|a,p|b,q", unit=unit)


def test_a_unit_stands_where_readers_expect_it():
    pairs = [("−43", "£"), ("5", "HK$"), ("12", "months"), ("20", "°C"), ("25", "岁"), ("7", None)]
    assert [with_unit(*each) for each in pairs] == ["−£43", "HK$5", "12 months", "20°C", "25岁", "7"]


def test_other_spellings_are_remembered_unless_the_category_is_rare():
    plans = ["Basic"] * 40 + ["basic", " BASIC ", "Basic\u00a0"] * 5 + ["Pro"] * 9 + ["Secret", "secret"]
    table = dtviz.read_table({"plan": plans, "y": ["p", "q"] * 33})
    assert table.reading["spellings"] == {"plan": {"Basic": ["basic", "BASIC", "Basic\u00a0"]}}
