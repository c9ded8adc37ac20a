"""Where a file's table is: its header, what stands above it, its totals, and what other programs declare."""

from datetime import time, timedelta
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

import dtviz
from dtviz.table.values import number_text
from support import reference, run

CASES = Path(__file__).parent / "cases" / "layouts"


def names(table):
    return [*table.columns, table.target.name]


def resaved(path, suffix):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", suffix, "--outdir", path.parent, path)
    return path.with_suffix(f".{suffix}")


@pytest.mark.parametrize(
    ("name", "rows", "columns", "note"),
    [
        ("hidden-column.xlsx", 40, "age churn", "Left out: 'hiv'"),
        ("notes-sheet-first.xlsx", 40, "visits plan renewed", "Read the sheet 'Members'"),
        ("spaces-and-a-tab.txt", 12, "length mass doors kind", ""),
        ("pivot-beside.csv", 10, "ground wind ride", "beside the table, which begin with 'Count of day' in line 3"),
    ],
)
def test_the_table_is_found(name, rows, columns, note, caplog):
    table = dtviz.read_table(CASES / name)
    assert (len(table), names(table)) == (rows, columns.split())
    assert note in caplog.text


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_hidden_columns_are_left_out_until_asked_for(suffix, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("people")
    sheet.append([None, "age", "pay", "debt", "town", "left", "helper"])
    for row in range(8):
        sheet.append([None, 20 + row % 4 * 3, row % 3, row % 2, "ab"[row % 2], "yn"[row // 4], "pq"[row % 2]])
    sheet.column_dimensions.group("C", "D", hidden=True)
    sheet.column_dimensions["G"].hidden = True
    book.save(path := tmp_path / "t.xlsx")
    path = path if suffix == "xlsx" else resaved(path, suffix)
    assert names(dtviz.read_table(path)) == ["age", "town", "left"]
    assert names(dtviz.read_table(path, keep="debt", target="helper")) == ["age", "debt", "town", "left", "helper"]


def test_hidden_columns_of_a_binary_workbook_are_left_out():
    table = dtviz.read_table(CASES / "hidden-columns.xlsb")  # written by SheetJS, since LibreOffice cannot
    assert [each.name for each in table.left_out if each.reason == "hidden"] == ["pay", "debt", "helper"]
    assert names(table) == ["age", "town", "left"]


RIDES = [["ground", "ride"], *[["dry", "yes"], ["wet", "no"]] * 4]
PIVOT = [["ground", "rides"], ["dry", 4], ["wet", 0]]


@pytest.mark.parametrize(("top", "left"), [(1, 7), (3, 7), (1, 1), (9, 8)])
def test_a_block_beside_the_table_is_left_out_wherever_it_stands(top, left, tmp_path):
    book = openpyxl.Workbook()
    for block, first_row, first_column in ((RIDES, 1, 4), (PIVOT, top, left)):
        for row, values in enumerate(block, first_row):
            for column, value in enumerate(values, first_column):
                book.active.cell(row, column, value)
    book.save(tmp_path / "t.xlsx")
    table = dtviz.read_table(tmp_path / "t.xlsx")
    assert (len(table), names(table)) == (8, ["ground", "ride"])


def test_an_empty_column_inside_a_table_does_not_end_it(read):
    assert names(read("a,b,,y|p,u,,no|q,v,,yes|p,v,,|q,u,,yes")) == ["a", "b", "y"]
    with pytest.raises(dtviz.TableError, match="Line 3 has too many cells"):
        read("a,y|p,no|q,,,yes|p,no|q,yes")


def test_tabs_still_separate_cells_that_hold_spaces(read):
    assert names(read("My table|first name\ty|Ann Lee\tno|Bo\tyes|Ann Lee\tno", keep="first name")) == [
        "first name",
        "y",
    ]
    assert names(read("Rides in May|a\tb\ty|p\tu\tno|q\tv\tyes|p\tv\tno")) == ["a", "b", "y"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a,b|x,1|,|z,5", 3),
        ("a,b|,|x,1|z,5", 3),
        ("a,b|x,1||z,5", 2),
        ("a,b|x,1|z,5|,|,", 2),
        ("a,b|x,1|z,5|,|Source: a survey,", 2),
    ],
)
def test_a_row_of_empty_cells_is_predicted(text, rows, file):
    tree = dtviz.fit(file("a,b,y|x,1,no|z,5,yes|x,2,no|z,7,yes", "train.csv"))
    classes = dtviz.predict(tree, file(text)).classes
    assert (len(classes), classes[-1]) == (rows, "yes")


@pytest.mark.parametrize("name", ["car", "iris", "vote", "labor", "titanic", "zoo", "mtcars", "watermelon3", "loan"])
def test_real_tables_without_their_header(name, file):
    header, *rows = reference(f"data/{name}.csv").read_text("utf-8").splitlines(keepends=True)
    with_header, without = (dtviz.read_table(file("".join(lines))) for lines in ([header, *rows], rows))
    assert with_header.target.name == header.strip().split(",")[-1]
    assert len(without) == len(with_header) == len(rows)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("0,1,2|5.1,3.5,0|0.9,1.0,2|4.7,3.2,1", "2"),
        ("land,2019,2020,2021|a,2100,1900,1|b,2050,1800,0|a,1990,2000,1", "2021"),
        ("x,y|a,y|b,n|a,y", "y"),
        ("milk,eggs,buys|milk,,buys|,eggs,buys|milk,eggs,no", "buys"),
        ("#,sky,plan|1,wet,stay|2,dry,go|3,wet,stay", "plan"),
        ("# sky,heat,plan|wet,1,stay|dry,2,go|wet,4,stay", "plan"),
        ("# one; two; three|#|sky,plan|wet,stay|dry,go|wet,stay", "plan"),
        ("colour,feel|#f00,warm|#00f,cold|#f00,warm", "feel"),
        ("#f00,red,warm|#00f,blue,cold|#f00,red,warm|#f00,blue,warm", "column 3"),
        ("# made today|wet,1.5,stay|dry,2,go|wet,4,stay", "column 3"),
        ("wet,,stay||dry,2,go|wet,4,stay|dry,2.5,go|wet,3,stay", "column 3"),
    ],
)
def test_the_header_is_told_from_the_rows(read, text, target):
    table = read(text)
    assert table.target.name == target
    rows = [line for line in text.split("|") if line and not line.startswith(("# one", "# made")) and line != "#"]
    assert len(table) == len(rows) - (not target.startswith("column"))


def test_options_decide_the_header_outright(read, caplog):
    rows = "wet,low,stay|dry,low,go|wet,high,stay|dry,high,go"
    assert names(read(rows, header=True)) == ["wet", "low", "stay"]
    assert len(read("a,b|c,d", header=False)) == 2
    assert names(read(rows, target=1)) == ["column 2", "column 3", "column 1"]
    assert len(table := read(rows, columns="sky,wind,plan")) == 4
    assert names(table) == ["sky", "wind", "plan"]
    assert len(read(f"sky,wind,plan|{rows}", columns="sky,wind,plan")) == 4
    assert names(read(f"a,b,c|{rows}", columns="sky,wind,plan", header=True)) == ["sky", "wind", "plan"]
    with pytest.raises(dtviz.TableError, match="has 1 name, and a row has 3"):
        read(rows, columns="sky")
    read("|".join(["a,b,c", *[rows] * 3]), columns="sky,wind,plan")
    assert "Read line 1 as data. If it is a header, give header=True" in caplog.text


def test_a_names_file(file):
    data = file("1,sunny,2,yes.|2,rain,4,no.|3,rain,?,no.", "golf.data")
    file("| golf\nno, yes.\nday: ignore.\nsky: rain, cloudy,\n  sunny. | comment\nholes: continuous.\n", "golf.names")
    table = dtviz.read_table(data)
    assert (table.target.values, table.columns["sky"].values) == (("no", "yes"), ("rain", "cloudy", "sunny"))
    assert (names(table), table.columns["holes"].kind) == (["sky", "holes", "class"], "number")
    file("1. Title: Golf\n2. Sources:\n   (a) Donor: a club\n", "golf.names")
    assert dtviz.read_table(data, header=False).target.name == "column 4"
    file("no, yes.\nsky: rain, sunny.\n", "golf.names")
    with pytest.raises(dtviz.TableError, match="describes 2 columns, and a row has 4"):
        dtviz.read_table(data)


@pytest.mark.parametrize(
    "header", ["plan\tlegs\tnote\tsize|d\tdiscrete\tstring\tc|class\t\tmeta\t", "cD#plan\tD#legs\tmS#note\tC#size"]
)
def test_orange_types_and_flags(read, header):
    table = read(f"{header}|go\t2\ta\t1|stay\t4\tb\t2|go\t8\ta\t1")
    assert [(each.name, each.kind) for each in table.features] == [("legs", "category"), ("size", "number")]
    assert (table.target.name, len(table)) == ("plan", 3)


def test_a_header_of_two_rows(workbook, read):
    rows = [["north", 1, 5, 2, "up"], ["south", 4, 7, 3, "down"], ["north", 9, 2, 7, "up"]]
    header = [["Sales"], ["region", "2023", None, "2024", "trend"], [None, "units", "price", "units"]]
    book = workbook(header + rows, ["A1:E1", "A2:A3", "B2:C2", "E2:E3"])
    saved_as_text = "region,2023,,2024,trend|,units,price,units,|" + "|".join(",".join(map(str, row)) for row in rows)
    for table in (dtviz.read_table(book), read(saved_as_text)):
        assert (names(table), len(table)) == (["region", "2023 units", "price", "2024 units", "trend"], 3)


def test_a_header_that_lacks_a_name_is_one_row(read):
    assert names(read("sky,,plan|wet,low,stay|dry,low,go|wet,high,stay")) == ["sky", "column 2", "plan"]


def test_a_merged_footnote_is_no_row(workbook):
    assert len(dtviz.read_table(workbook([["x", "y"], ["a", "p"], ["b", "q"], ["Source: a survey"]], ["A4:B4"]))) == 2


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_merged_cells_and_times_in_other_workbooks(workbook, suffix):
    rows = [["sunny", time(7, 30), "no"], [None, time(9), "no"], ["rain", time(14), "yes"]]
    path = workbook([["sky", "at", "play"], *rows], ["A2:A3"])
    sky, at = dtviz.read_table(resaved(path, suffix)).features
    assert sky.codes.tolist() == [0, 0, 1]
    assert [number_text(each, at.kind) for each in at.numbers] == ["07:30", "09:00", "14:00"]


def test_durations_in_a_workbook(workbook):
    rows = [[timedelta(hours=hours), "short" if hours < 3 else "long"] for hours in (1, 2, 5)]
    tree = dtviz.id3(workbook([["took", "y"], *rows]))
    assert "≤ 3:30 → short" in dtviz.to_text(tree)
    # A dict has no kinds, so the sign tells a duration from a time of day.
    assert dtviz.to_dict(tree) == {"took": {"<= +3:30": "short", "> +3:30": "long"}}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("k,n,y|a,1,p|b,2,q|a,5,p|Total,8,3 rows", 3),
        ("k,n,y|a,1,0|b,2,1|a,5,1|Total:,8,2|Average,2.67,0.67", 3),
        ("k,n,y|a,1,0|a,2,1|a Total,3,1|b,5,1|b,7,1|b Total,12,2|Grand Total,15,3", 4),
        ("k,n,y|Total,8,2|a,1,0|b,2,1|a,5,1", 3),
        ("k,n,y|a,1,0|b,2,1|a,5,1|b,3,1|,11,3", 4),
        ("id,k,n,y|1,a,1,0|2,b,2,1|3,a,5,1|,总计,8,2", 3),
        ("loss,n,y|Partial,1,p|Partial,2,q|Total,7,p|Partial,5,q|Partial,4,q|Total,9,p", 6),
        ("brand,n,y|Shell,1,p|BP,2,q|Shell,5,p|Total,3,q", 4),
        ("rating,n,y|good,1,0|poor,2,1|good,5,1|average,4,0", 4),
        ("rating,n,y|good,1,0|poor,2,0|average,3,0|good,5,1", 4),
        ("loss,day,note,y|Partial,2024-01-05,,1|Total,2024-02-01,,7|Partial,2024-03-01,late,2|Total,2024-03-09,,9", 4),
        ("a,b,y|1,1,0|2,1,1|1,3,0|4,2,1|8,7,1", 5),
    ],
)
def test_totals_are_not_samples(read, text, rows):
    assert len(read(text)) == rows


def test_keep_makes_total_a_category(read):
    assert len(read("k,n,y|a,1,0|b,2,1|a,5,1|Total,8,2", keep="k")) == 4


ARFF = (
    "@relation r\n@attribute 'the sky' {clear,\n 'very wet', 'it\\'s'}\n@attribute n REAL\n@attribute c{p,q}\n@DATA\n"
)


def test_arff_quotes_and_sparse_rows(read):
    table = read(ARFF + "'very wet' , 1.5 , p\n\"it's\",?,q % why\n{1 7, 2 q}, {2.5}\n{}\nclear,,p\n")
    sky, numbers = table.features
    assert (sky.name, sky.values, sky.codes.tolist()) == ("the sky", ("clear", "very wet", "it's"), [1, 2, 0, 0, 0])
    assert numbers.numbers.tolist() == pytest.approx([1.5, float("nan"), 7, 0, float("nan")], nan_ok=True)
    assert table.weights.tolist() == [1, 1, 2.5, 1, 1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("foggy,1,p", "'foggy', which is not one of its declared values"),
        ("clear,ten,p", "'ten', which is not a number"),
        ("clear,1", "2 values for 3 attributes"),
        ("'clear,1,p", "never closed"),
        ("{9 1}", "pairs"),
    ],
)
def test_arff_errors_name_the_line(read, row, message):
    with pytest.raises(dtviz.TableError, match=f"line 8: .*{message}"):
        read(f"{ARFF}clear,1,p\n{row}\n")


BODY = "170,60,m,a|182,85,m,b|165,52,f,a|158,49,f,b"


@pytest.mark.parametrize(
    "text",
    [
        f"height,weight,sex,y|cm,kg,,|{BODY}",
        f"height,weight,sex,y|(cm),[kg],-,-|{BODY}",
        f"height,weight,sex,y|{BODY}||Source: a survey, 2024, page 3, table 1",
        f"height,weight,sex,y|{BODY}|注：数据来自统计局|其余略",
        f"height,weight,sex,y|{BODY}||All figures are rounded",
        f"height,weight,sex,y|{BODY}|(4 rows)",
        f"```|height,weight,sex,y|{BODY}|```",
        '"height" "sex" "y"|"1" 170 "m" "a"|"2" 182 "m" "b"|"3" 165 "f" "a"|"4" 158 "f" "b"',
    ],
)
def test_units_notes_and_frames_are_neither_learnt_nor_predicted(text, file):
    table = dtviz.read_table(path := file(text))
    assert table.columns["height"].numbers.tolist() == [170, 182, 165, 158]
    assert dtviz.predict(dtviz.id3(table), path).classes == list("abab")


@pytest.mark.parametrize("rows", ["m,,|f,2,a|m,3,b", "a,1,a|b,2,a|Note: late,3,b", "a,1,a|b,2,a||c,,"])
def test_rows_that_only_resemble_units_or_notes_are_predicted(rows, file):
    tree = dtviz.id3(file("k,n,y|a,1,a|b,5,b", "train.csv"))
    assert len(dtviz.predict(tree, file(f"k,n,y|{rows}")).classes) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataSet = [['青绿', '是'],|['乌黑', '否']]", "holds a Python list"),
        ("['a', 'yes'],|['b', 'no'],", "holds a Python list"),
        ("Day,sky|1,clear,go|2,wet,stay", "too many cells"),  # it is the target that has no name
    ],
)
def test_a_layout_that_cannot_be_read_is_refused(read, text, message):
    with pytest.raises(dtviz.TableError, match=message):
        read(text)


def test_a_last_column_of_remarks_is_questioned(read, caplog):
    read("sky,plan,remarks|clear,go,|wet,stay,late|wet,stay,")
    assert "the same class in 'remarks'. If that is not the target" in caplog.text


@pytest.mark.parametrize(("whole", "damaged"), [(b"<v>0.5</v>", b"<v>-1e308</v>"), (b'<row r="3"', b'<rrow r="3"')])
def test_a_damaged_workbook_is_one_error(whole, damaged, workbook, tmp_path):
    path = workbook([["at", "y"], [time(12), "a"], [time(18), "b"]])
    tree = dtviz.id3(path, numeric="at")
    with ZipFile(path) as source, ZipFile(tmp_path / "bad.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(whole, damaged))
    with pytest.raises(dtviz.TableError, match="damaged"):
        dtviz.write_predictions(tree, tmp_path / "bad.xlsx", tmp_path / "out.xlsx")


@pytest.mark.parametrize("place", ["Z900000", "B900000", "XFD3", "XFD1048576"])
def test_a_cell_far_from_the_table_is_left_out_and_stays_in_the_copy(place, workbook, caplog):
    book = openpyxl.load_workbook(path := workbook([["x", "y"], *[["a", "p"], ["b", "q"]] * 50]))
    book.active[place] = "stray"
    book.save(path)
    table = dtviz.read_table(path)
    assert (len(table), names(table), table.rows_without_class) == (100, ["x", "y"], 0)
    assert f"1 cell far from the table: {place}." in caplog.text
    dtviz.write_predictions(dtviz.fit(table), path, copy := path.with_name("copy.xlsx"))
    sheet = openpyxl.load_workbook(copy).active
    assert [sheet[each].value for each in ("C1", "C3", place)] == ["prediction", "q", "stray"]


def test_a_binary_workbook_whose_sheet_is_cut_short_is_refused(tmp_path):
    with ZipFile(CASES / "hidden-columns.xlsb") as whole, ZipFile(tmp_path / "t.xlsb", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: 100 if name.endswith("sheet2.bin") else None])
    with pytest.raises(dtviz.TableError, match="may be damaged"):
        dtviz.read_table(tmp_path / "t.xlsb")
