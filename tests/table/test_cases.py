"""Small files that were once misread. Each stands for a kind of fault."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest

import dtviz
from dtviz.options import on_command_line
from dtviz.table.values import number_text

TABLES = Path(__file__).parent / "cases" / "tables"
FILES = TABLES.parent / "files"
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


@pytest.mark.parametrize(
    ("name", "rows", "kinds"),
    [
        ("leading-zero", 300, {"income": "number", "plan": "category"}),
        ("trailing-minus", 300, {"balance": "number", "plan": "category"}),
        ("customer-number", 300, {"age": "number"}),
        ("account-number", 60, {"plan": "category"}),
        ("total-sales", 30, {"Region": "category", "Staff": "number"}),
        ("all-stores", 30, {"Region": "category", "Staff": "number"}),
        ("brand-called-total", 7, {"brand": "category", "price": "number", "pumps": "number"}),
        ("no-data-word", 12, {"使用面积": "number", "朝向": "category"}),
        ("no-data-once", 40, {"使用面积": "number", "朝向": "category"}),
        ("call-length", 300, {"call_length": "duration"}),
    ],
)
def test_rows_and_features(name, rows, kinds):
    table = dtviz.read_table(FILES / f"{name}.csv")
    assert (table.samples, {each.name: each.kind for each in table.features}) == (rows, kinds)


@pytest.mark.parametrize(
    ("name", "root"), [("long-tail", "country"), ("hours-run", "hours"), ("tenure-run", "tenure_months")]
)
def test_the_best_column_is_kept(name, root):
    assert dtviz.fit(FILES / f"{name}.csv").nodes[0]["feature"] == root


def test_odd_cells_are_read_or_missing():
    assert 950 in dtviz.read_table(FILES / "leading-zero.csv").features[0].numbers
    assert dtviz.read_table(FILES / "trailing-minus.csv").features[0].numbers[1] == -256
    missing = [dtviz.read_table(FILES / f"no-data-{each}.csv").features[0].missing.sum() for each in ("word", "once")]
    assert missing == [4, 1]


@pytest.mark.parametrize("name", ["scores", "minutes-as-classes"])
def test_whole_numbers_from_zero_can_be_amounts(name):
    assert dtviz.read_table(FILES / f"{name}.csv").is_regression


@pytest.mark.parametrize("name", ["total-sales", "all-stores"])
def test_a_row_of_sums_is_a_total_whatever_it_is_called(name):
    assert dtviz.read_table(FILES / f"{name}.csv").target.numbers.mean() == pytest.approx(544.3, abs=0.05)


@pytest.mark.parametrize(("name", "column"), [("frequency", "Frequency"), ("quantity", "数量")])
def test_an_amount_is_no_count(name, column):
    table = dtviz.read_table(FILES / f"{name}-is-a-feature.csv")
    assert (table.samples, table.columns[column].kind) == (8, "number")


def test_a_doubtful_last_column_stops_the_command():
    for name, words in {"name-is-last": "looks like names.*--target", "count-is-last": "--target.*--count"}.items():
        token = on_command_line.set(True)
        with pytest.raises(dtviz.TableError, match=words):
            dtviz.read_table(FILES / f"{name}.csv")
        on_command_line.reset(token)
    assert dtviz.read_table(FILES / "count-is-last.csv", target="count").is_regression
    assert dtviz.read_table(FILES / "count-is-last.csv", count="count").target.name == "daytype"
    assert len(dtviz.read_table(FILES / "name-is-last.csv", target="model").target.values) == 50


def test_dashes_are_missing_as_in_zhous_table():
    others = ["根蒂", "敲声", "纹理", "脐部", "触感"]
    assert dtviz.id3(FILES / "dashes.csv", ignore=others).nodes[0]["gain"] == pytest.approx(0.252, abs=5e-4)


def test_y_and_n_are_two_classes():
    assert dtviz.read_table(FILES / "y-and-n.csv").target.values == ("n", "y")


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("patients", ["patient_id"]),
        ("emails", ["customer_email"]),
        ("one-name-twice", ["Name"]),
        ("phones", ["姓名", "手机号"]),
    ],
)
def test_no_output_holds_an_identifier(name, columns, caplog):
    path = TABLES.parent / "private" / f"{name}.csv"
    table = dtviz.read_table(path)
    assert {each.name for each in table.left_out if each.reason == "identifier"} >= set(columns)
    figure = dtviz.draw(dtviz.fit(table), data=table)
    outputs = [figure.render(each) for each in ("html", "json", "python", "graphml", "sql", "svg")]
    outputs.append(dtviz.report(table).render("markdown"))
    if len(table) <= 20:
        outputs.append(dtviz.slides(table).render("beamer"))
        sheet = ZipFile(BytesIO(dtviz.worksheet(table).render("docx")))
        outputs.append(sheet.read("word/document.xml"))
    everything = b" ".join(outputs).decode() + caplog.text
    cells = pl.read_csv(path, infer_schema=False)
    assert [cell for column in columns for cell in cells[column].unique() if cell in everything] == []
    assert columns[-1] in dtviz.read_table(path, keep=columns[-1]).columns


def test_no_figure_rests_on_one_or_two_salaries():
    tree = dtviz.fit(path := TABLES.parent / "private" / "salaries.csv")
    assert min(samples for _, samples in tree.nodes(data="samples")) >= 3
    for output in (dtviz.report(path).render("markdown"), *map(dtviz.draw(tree).render, ("svg", "json"))):
        assert not re.search(r"412,?345|Alice", output.decode())


def test_an_empty_row_of_new_rows_gets_a_prediction(cli):
    folder = TABLES.parent / "predict"
    assert cli("draw", folder / "blank.csv", "-o", "tree.json").status == 0
    assert cli("predict", "tree.json", folder / "blank-new.csv", "-o", "out.csv").status == 0
    assert pl.read_csv("out.csv")["prediction"].is_not_null().to_list() == [True] * 3


@pytest.mark.parametrize("name", ["dashes", "all-stores", "quantity-is-a-feature", "trailing-minus", "call-length"])
@pytest.mark.parametrize(
    ("separator", "encoding", "line_end"),
    [(";", "utf-8-sig", "\r\n"), ("\t", "utf-16", "\r\n"), ("|", "gb18030", "\r")],
)
def test_a_table_saved_another_way_reads_alike(name, separator, encoding, line_end, tmp_path):
    lines = (path := FILES / f"{name}.csv").read_text("utf-8").splitlines()
    (resaved := tmp_path / "t.txt").write_bytes(line_end.join(lines).replace(",", separator).encode(encoding))
    first, second = (
        dtviz.to_dict(dtviz.cart(each, max_depth=3, prune=False), stats=True)["branches"] for each in (path, resaved)
    )
    assert first == second
