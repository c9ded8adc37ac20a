"""What each column is read as."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dtviz
from dtviz.table.inference import dates
from dtviz.table.values import number_text


def test_spellings_merge_but_codes_stay_apart(column, caplog):
    assert column("Yes|yes|yes|YES|No").values == ("yes", "No")
    assert column("male|male|ｍａｌｅ|male.|other").values == ("male", "other")
    assert column("Yes|yes|No", keep_case=True).values == ("Yes", "yes", "No")
    assert column("AA|Aa|aa").values == ("AA", "Aa", "aa")
    assert "short codes" in caplog.text


def test_what_is_missing(column, read):
    assert column("EU|NA|None|?|").values == ("EU", "NA", "None")
    assert column("EU|NA|?", missing="EU").values == ("NA", "?")
    numbers, words = read("n,w,y\n1.5,EU,a\nNA,NA,b\n2.5,EU,a\n7,US,b\n").features
    assert numbers.missing.tolist() == words.missing.tolist() == [False, True, False, False]
    assert read("x,y\na,b\nc,\nd,?\n").rows_without_class == 2


@pytest.mark.parametrize(
    ("cells", "options", "kind"),
    [
        ("5|1|3", {}, "number"),
        ("0|1", {}, "category"),
        ("007|012|100", {}, "category"),
        ("02134|10001|94105", {}, "category"),
        ("0950|904|1200|87", {}, "number"),
        ("0|1|2|3|4|5|6|7|8|9|10+", {}, "category"),
        ("5%|1%|3%", {}, "percent"),
        ("2024-03-01|2023-12-31|2024-01-15", {}, "date"),
        ("5|1|3", {"categorical": "x"}, "category"),
        ("0|1", {"numeric": "x"}, "number"),
        ("7:30|12:00:15|9:05 PM", {}, "time"),
        ("1:30:00|26:00:00|0:05:00", {}, "duration"),
        ("1:1|2:0|3:2", {}, "category"),
    ],
)
def test_kinds(column, cells, options, kind):
    assert column(cells, **options).kind == kind


def test_dates_split_in_time_order_and_show_as_dates(read):
    table = read("day,y\n31/12/2023,a\n02/01/2024,b\n15/11/2023,a\n20/02/2024,b\n")
    assert dtviz.to_dict(dtviz.id3(table)) == {"day": {"<= 2024-01-01": "a", "> 2024-01-01": "b"}}


def test_an_ambiguous_date_is_named(column, caplog):
    assert np.diff(column("01/02/2024|01/03/2024|01/04/2024", date_order="mdy").numbers[:3]).tolist() == [1, 1]
    column("01/02/2024|01/03/2024|01/04/2024")
    assert "ambiguous" in caplog.text and "date_order='mdy'" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,x\n2,y,z\n3,x\n", "Line 3 has too many cells"),
        ("a,a,b\n1,2,x\n", "both named 'a'"),
        ("a,b\n" + "".join(f"{n * n},x\n" for n in range(20)) + "ten,y\n", "line 22 has 'ten'"),
        ('a,b\n"x,1\ny,2\n', 'Line 2 has a " that is never closed'),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(dtviz.TableError, match=message):
        read(text)


def shown(column):
    return [number_text(number, column.kind) for number in dict.fromkeys(column.numbers.tolist())]


@pytest.mark.parametrize(
    ("name", "cells", "missing"),
    [
        ("sex", "M F NA F", 1),
        ("state", "CA NY NA CA", 1),
        ("answer", "YES NO NA NO", 1),
        ("area", "EMEA APAC NA EMEA", 0),
        ("country", "DE IT NA DE", 0),
        ("colour", "red blue - red", 1),
        ("protein", "1+ ± - ++", 0),
        ("colour", "red blue #N/A red", 1),
    ],
)
def test_na_and_dashes_are_missing_unless_plainly_values(read, name, cells, missing):
    rows = [f"{cell},{number},c" for cell, number in zip(cells.split(), ["NA", "-", 1.5, 7], strict=True)]
    assert read("|".join([f"{name},n,y", *rows])).features[0].missing.sum() == missing


def test_r_quotes_its_text_so_a_bare_na_is_missing(read):
    assert read('"region","y"|"EU","a"|NA,"a"|"AS","b"|"EU","b"').features[0].values == ("EU", "AS")
    assert read('"region","y"|"EU","a"|"NA","a"|"EU","b"').features[0].values == ("EU", "NA")


def test_a_numeric_marker_is_missing_however_it_is_written(column):
    assert column("1,5|-999,0|-999|2,5|7", missing=-999).missing.sum() == 4


def test_a_dash_is_missing_unless_it_is_the_other_answer(column):
    assert column("red|blue|-").values == ("red", "blue")
    assert column("x|-").values == ("x", "-")


def test_the_note_counts_missing_cells_and_names_numeric_columns(read, caplog):
    read("n,w,y|1.5,?,a|NA,p,b|2.5,q,a|7,,b")
    assert "Read as numbers: 'n'. Took 3 cells as missing, in 'n', 'w'." in caplog.text


def test_codes_are_categories_only_in_a_small_file_of_nothing_else(read):
    def kinds(table):
        return [each.kind for each in table.features]

    rows = ["1,0,p", "2,1,q", "3,2,p", "1,2,q", "3,0,p"]
    coded = "|".join(["a,b,y", *rows])
    assert kinds(read(coded)) == ["category", "category"]
    assert kinds(read(coded, numeric="a")) == ["number", "category"]
    assert kinds(read(coded + "|1,7,p")) == ["number", "number"]
    assert kinds(read("|".join(["a,b,y", *rows * 11]))) == ["number", "number"]
    assert kinds(dtviz.read_table({"a": [1, 2, 3, 1, 3], "y": list("pqpqp")})) == ["number"]


@pytest.mark.parametrize(
    ("name", "short", "full"),
    [
        ("x", "45 75 05", "1945 1975 2005"),
        ("x", "24 26 27 29", "2024 2026 2027 2029"),
        ("x", "31 60 99 24", "1931 1960 1999 2024"),
        ("expiry", "31 40 24", "2031 2040 2024"),
        ("date of birth", "25 26 28", "2025 2026 1928"),
    ],
)
def test_two_digit_years_are_past_unless_the_column_says_otherwise(column, monkeypatch, name, short, full):
    monkeypatch.setattr(dates, "this_year", lambda: 2026)
    days = column("|".join(f"15/03/{year}" for year in short.split()), name, date_order="dmy")
    assert shown(days) == [f"{year}-03-15" for year in full.split()]


def test_times_show_in_their_own_zone(column, caplog):
    expected = ["2024-01-01 07:00:00", "2024-07-01 23:30:00"]
    assert shown(column("2024-01-01T07:00:00+08:00|2024-07-01T23:30:00+08:00")) == expected
    paris = pd.to_datetime(expected).tz_localize("Europe/Paris")
    in_polars = pl.Series(expected).str.to_datetime(time_zone="America/Chicago")
    for moments in (pd.Series(paris), in_polars):
        assert shown(dtviz.read_table({"t": moments, "y": ["a", "b"]}).features[0]) == expected
    mixed = column("2024-01-01 07:00+02:00|2024-01-01 09:00+02:00|2024-01-01 09:00Z")
    assert shown(mixed)[2] == "2024-01-01 11:00:00"
    assert "several zones" in caplog.text


def test_a_frame_has_durations():
    spans = [timedelta(hours=hours) for hours in (1, 2.5, 30)]
    for cells in (spans, pd.Series(spans), pl.Series(spans)):
        assert shown(dtviz.read_table({"t": cells, "y": list("aab")}).features[0]) == ["1:00", "2:30", "30:00"]


def test_a_moment_is_the_same_number_as_text_and_in_a_frame():
    moments = [datetime(2024, 3, 5) + timedelta(seconds=7919 * step) for step in range(200)]
    table = dtviz.read_table({"text": list(map(str, moments)), "own": pl.Series(moments), "y": ["a"] * 200})
    assert table.features[0].numbers.tolist() == table.features[1].numbers.tolist()


@pytest.mark.parametrize("where", ["x", "y", "w"])
def test_infinity_is_an_error_in_the_table(read, where):
    columns = {"x": [1.5, 2.5, 1.5], "y": [0.5, 1.5, 2.5], "w": [1.0, 2.0, 1.0]}
    columns[where][1] = float("inf")
    with pytest.raises(dtviz.TableError, match=f"column '{where}', row 2 has 'inf' where a finite number"):
        dtviz.fit(columns, "y", weight="w")
    with pytest.raises(dtviz.TableError, match="line 3 has 'inf'"):
        read(pl.DataFrame(columns).write_csv(), target="y", weight="w")


def test_infinity_can_be_called_missing_or_a_category():
    columns = {"x": [1.5, np.inf, 2.5, 4], "y": list("abab")}
    assert dtviz.read_table(columns, missing="inf").features[0].missing.tolist() == [False, True, False, False]
    assert dtviz.to_dict(dtviz.id3(columns, categorical="x"))["x"]["inf"] == "b"


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("125K|100K|70K|97.5k|60K|220K", [125_000, 100_000, 70_000, 97_500, 60_000, 220_000]),
        ("8000元|1.1万|3万元|0.5亿|9千|12万", [8000, 11_000, 30_000, 50_000_000, 9000, 120_000]),
        ("53 kg|56kg|1,200 KG|0|62.5 kg|70 kg", [53, 56, 1200, 0, 62.5, 70]),
        ("1 year|2 years|3 years|5 years|8 years|13 years", [1, 2, 3, 5, 8, 13]),
        ("23岁|31岁|45岁|52岁|60岁|18岁", [23, 31, 45, 52, 60, 18]),
    ],
)
def test_numbers_with_a_unit_or_a_multiplier(column, cells, numbers):
    assert column(cells).numbers.tolist() == numbers * 2


@pytest.mark.parametrize(
    "cells",
    [
        "36 months|60 months|12 months",
        "1 year|2 years|3 years|4 years|5 years|6 years|7 years|10+ years",
        "1班|2班|3班|4班|5班|6班",
        "500 g|750 g|250 g|100 g|1.2 kg|2 kg|3 kg",
        "$5|$6|$7|€8|€9|£10",
    ],
)
def test_few_amounts_or_mixed_units_are_categories(column, cells):
    assert column(cells).values == tuple(cells.split("|"))


def test_dates_with_a_weekday_or_an_ordinal(column):
    days = column("Monday, January 1, 2024|2nd Jan 2024|2024年1月3日 星期三|Thu 4 Jan 2024").numbers
    assert (days[:4] - 19723).tolist() == [0, 1, 2, 3]


def test_months_after_a_point_are_no_decimals(column):
    assert column("2024.1|2024.9|2024.10|2025.1").values == ("2024.1", "2024.9", "2024.10", "2025.1")
    assert column("2024.15|2024.9|2024.10").kind == "number"


def test_durations_that_may_be_minutes_get_a_note(column, caplog):
    column("45:10|75:00|1:02:03")
    assert "as hours and minutes" not in caplog.text
    column("45:10|59:59|1:02:03")
    assert "For minutes and seconds, write 0:45:10" in caplog.text


AS_TYPED = [
    ("{}年", "7年", "7"),
    ("{}件", "248件", "248"),
    ("{}元/平米", "9856元/平米", "9856"),
    ("USD {}", "USD 3088.5", "3088.5"),
    ("{} EUR", "12 EUR", "12"),
    ("R$ {}", "R$ 631", "631"),
    ("${}", "$-", "0"),
    ("{}", "256-", "-256"),
    ("2024年6月{}日 9时05分", "2024年6月2日 2时18分", "2024-06-02 02:18:00"),
    ("2024/06/{} 1:00:00 AM GMT+8", "2024/06/02 8:51:07 PM GMT+8", "2024-06-02 20:51:07"),
    ("{}MAR2024", "03MAR2024", "2024-03-03"),
]


@pytest.mark.parametrize(("pattern", "cell", "value"), AS_TYPED)
def test_amounts_and_dates_as_exports_write_them(column, pattern, cell, value):
    assert shown(column("|".join([cell, *map(pattern.format, range(13, 20))])))[0] == value


@pytest.mark.parametrize("word", ["/", "..", "n.a.", "\\N", "(blank)", "未测", "缺考", "(跳过)"])
def test_a_mark_for_no_answer_is_missing_among_numbers(column, word):
    assert column(f"{word}|1.5|7|12").missing.tolist()[:2] == [True, False]


def test_odd_answers_in_one_row_of_twelve_do_not_turn_a_target_into_classes(read):
    heights = [*(f"5'{n}" for n in range(12)), *range(60, 192)]
    with pytest.raises(dtviz.TableError, match=r"line 2 has .* where a number is expected"):
        read("|".join(["sex,height", *(f"f,{each}" for each in heights)]))
