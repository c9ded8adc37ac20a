import re
from io import BytesIO

import openpyxl
import pdfplumber
import pytest

import dtviz
from dtviz import limits
from dtviz.graphics.charts import round_steps
from samples import chain
from support import PROJECT

ODD_TABLES = {
    "one row": [{"x": "a", "y": "b"}],
    "one class": [{"x": n % 3, "y": "same"} for n in range(9)],
    "all missing": [{"empty": None, "x": n % 2, "y": n % 2} for n in range(9)],
    "long labels": [{"q" * 5000: f"{n % 3} word" * 833, "问" * 5000: "长文"[n % 3 % 2] * 5000} for n in range(9)],
}


@pytest.mark.parametrize("name", ODD_TABLES)
def test_odd_tables_make_every_document(name):
    rows = ODD_TABLES[name]
    tree = dtviz.id3(rows)
    assert dtviz.predict(tree, rows).accuracy == 1
    for output in (dtviz.draw(tree), dtviz.slides(rows), dtviz.worksheet(rows, answers=True), dtviz.report(rows)):
        with pdfplumber.open(BytesIO(output.render("pdf"))) as document:
            pages = document.pages[:3]
            letters = [(letter, page) for page in pages for letter in page.chars if letter["text"].strip()]
            assert str(tree.nodes[len(tree) - 1]["prediction"])[0] in {letter["text"] for letter, _ in letters}
            assert all(-1 < letter["x0"] < letter["x1"] < page.width + 1 for letter, page in letters)
            assert all(-1 < letter["top"] < letter["bottom"] < page.height + 1 for letter, page in letters)


def test_depth_needs_no_recursion():
    figure = dtviz.draw(chain(1500))
    assert figure.render("text").count(b"\n") == 3001
    assert b">q1499<" in figure.render("svg")


def test_a_pdf_past_the_page_limit_is_paged(monkeypatch, caplog):
    monkeypatch.setattr(limits, "PDF_PAGE_POINTS", 1000)
    with pdfplumber.open(BytesIO(dtviz.draw(chain(60)).render("pdf"))) as document:
        assert {round(max(page.width, page.height)) for page in document.pages} == {842}
    assert "too large for one page" in caplog.text


@pytest.mark.parametrize(
    ("limit", "value", "advice"),
    [
        ("FILE_BYTES", 100, "Parquet"), ("COLUMNS", 4, "only the columns"), ("CLASSES", 1, "--target"),
        ("BRANCHES", 2, "--ignore"), ("NODES", 5, "--max-depth"), ("DEPTH", 1, "--max-depth"),
        ("LABEL_CHARACTERS", 7, "Shorten"), ("DRAWN_NODES", 5, "--levels"), ("PNG_PIXELS", 1000, "--levels"),
    ],
)  # fmt: skip
def test_past_a_limit_one_line_says_what_helps(limit, value, advice, cli, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, limit, value)
    status, _, err = cli("draw", PROJECT / "datasets" / "weather.csv", "-o", "t.png")
    assert (status, err.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert advice in err


def test_a_tree_too_large_to_draw_is_refused_while_it_grows(cli, monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_NODES", 50)
    # Growing it in full would meet this limit first.
    monkeypatch.setattr(limits, "NODES", 1000)
    assert "--levels" in cli("draw", "bank", "--algorithm", "id3", "-o", "t.svg").err
    assert "over 1,000 nodes" in cli("draw", "bank", "--algorithm", "id3", "--levels", "1", "-o", "t.svg").err


def planets(unit):
    return [{"radius": n + 0.5, "mass": (1.5 if n < 30 else 4.5) * unit} for n in range(60)]


@pytest.mark.parametrize(("unit", "shown"), [(1e27, "4.5e+27"), (1e-27, "4.5e-27")])
def test_a_very_large_or_small_mean_has_an_exponent(unit, shown):
    assert shown in dtviz.to_text(dtviz.fit(planets(unit), numeric="mass"))
    assert shown in dtviz.report(planets(unit), numeric="mass").render("markdown").decode()


@pytest.mark.parametrize(("unit", "form"), [(1e27, "0.00E+00"), (1e-27, "0.00E+00"), (1, "#,##0.00")])
def test_a_sheet_of_rules_shows_such_a_mean_with_its_exponent(unit, form):
    content = dtviz.draw(dtviz.fit(planets(unit), numeric="mass")).render("xlsx")
    mean = openpyxl.load_workbook(BytesIO(content)).active["C2"]
    assert (mean.value, mean.number_format) == (pytest.approx(1.5 * unit, rel=1e-12, abs=0), form)


@pytest.mark.parametrize(("unit", "word"), [(1e140, "large"), (1e-140, "small")])
def test_a_target_whose_squares_cannot_be_held_is_refused(unit, word):
    with pytest.raises(dtviz.LimitError, match=f"too {word} to work with"):
        dtviz.fit(planets(unit), numeric="mass")


@pytest.mark.parametrize("unit", [1, 1e-12])
def test_the_unit_of_the_target_changes_no_finding(unit):
    rows = planets(unit)
    assert re.search("is highest.*radius is over 30", dtviz.report(rows, numeric="mass").render("markdown").decode())
    assert round_steps(1.5 * unit, 4.5 * unit) == pytest.approx([each * unit for each in range(1, 6)], abs=0)
