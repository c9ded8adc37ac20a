"""What a table adds to its columns, or takes away: a date's parts, units, spellings, and columns that leak."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import dtviz
from dtviz.table.values import with_unit
from dtviz.tree.splits import features_asked

CLAIMS = Path(__file__).parent / "cases" / "claims"


def dated(name="day", days=730):
    dates = pd.date_range("1969-03-01", periods=days)
    return pd.DataFrame({name: dates, "y": ["shut" if each.weekday() == 6 else "open" for each in dates]})


def labels(column):
    return [column.values[code] for code in column.codes]


def test_a_date_offers_its_month_and_weekday():
    columns = dtviz.read_table(frame := dated()).columns
    assert labels(columns["day (month)"]) == frame["day"].dt.month_name().str[:3].tolist()
    assert labels(columns["day (weekday)"]) == frame["day"].dt.day_name().str[:3].tolist()
    chinese = dtviz.read_table(dated("日期")).columns
    assert (labels(chinese["日期（月份）"])[0], labels(chinese["日期（星期）"])[0]) == ("3月", "周六")


@pytest.mark.parametrize(("days", "features"), [(50, ["day"]), (365, ["day", "day (weekday)"])])
def test_a_part_must_come_round_again(days, features):
    assert list(dtviz.read_table(dated(days=days)).columns) == features


def test_new_rows_need_only_the_date(tmp_path, file):
    dtviz.save_tree(dtviz.fit(dated()), tmp_path / "t.json")
    tree = dtviz.load_tree(tmp_path / "t.json")
    assert tree.nodes[0]["feature"] == "day (weekday)"
    predicted = dtviz.predict(tree, file("day,k|2025-06-01 23:30,a|2025-06-02,a|,a"))
    assert (predicted.classes[:2], predicted.leaves[2]) == (["shut", "open"], None)
    assert dtviz.predict(tree, {"day (weekday)": "Sun"}).classes == ["shut"]
    with pytest.raises(dtviz.TableError, match="no column 'day'"):
        dtviz.predict(tree, {"k": ["a"]})
    assert dtviz.draw(tree, data=dated(days=14), show="ids").render("text")


def test_a_season_holds_next_year():
    tree = dtviz.fit(CLAIMS / "bookings.csv")
    assert "arrival (month)" in features_asked(tree) and "arrival" not in features_asked(tree)
    assert dtviz.predict(tree, CLAIMS / "bookings-next.csv").r2 > 0.9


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


def test_a_query_strips_the_commas_between_thousands(read):
    tree = dtviz.id3(read('n,y|"1,200",p|"3,400",p|900,q|50,q'))
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE data (n TEXT); INSERT INTO data VALUES ('2,000'), ('20')")
        rows = database.execute(dtviz.to_sql(tree, dialect="sqlite")).fetchall()
    assert [row[1] for row in rows] == ["p", "q"]


def test_a_unit_stands_where_readers_expect_it():
    pairs = [("−43", "£"), ("5", "HK$"), ("12", "months"), ("20", "°C"), ("25", "岁"), ("7", None)]
    assert [with_unit(*each) for each in pairs] == ["−£43", "HK$5", "12 months", "20°C", "25岁", "7"]


def test_other_spellings_are_remembered_unless_the_category_is_rare():
    plans = ["Basic"] * 40 + ["basic", " BASIC ", "Basic\u00a0"] * 5 + ["Pro"] * 9 + ["Secret", "secret"]
    table = dtviz.read_table({"plan": plans, "y": ["p", "q"] * 33})
    assert table.reading["spellings"] == {"plan": {"Basic": ["basic", "BASIC", "Basic\u00a0"]}}
