import html
import logging
import re
from fractions import Fraction
from functools import cache
from io import BytesIO
from math import log2
from zipfile import ZipFile

import docx
import pytest
from equations import equalities, false_equations

import dtviz
from dtviz.documents.math import as_text
from dtviz.graphics.backends.svg import svg_text
from support import AWKWARD_LABELS, office_to_pdf, pdf_text, reference, squeezed

STEPS = [{"x": x + 0.5, "y": y} for x, y in enumerate([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])]
PRUNING = {"prefer": "脐部", "validation": "watermelon-validation"}
TEXTBOOK_TABLES = [
    "watermelon2", "watermelon2-alpha", "watermelon2-train", "watermelon3", "weather-nominal", "weather-numeric",
    "contact-lenses", "loan", "restaurant", "iris",
]  # fmt: skip
METHODS = [{}, {"criterion": "gain-ratio"}, {"criterion": "gini"}, {"algorithm": "c45"}, {"algorithm": "cart"}]


def sheet_of(data, **options):
    return dtviz.worksheet(data, **options).sheets[0]


@cache
def textbook_table(name):
    return dtviz.read_table(reference(f"data/{name}.csv"))


def blocks_of(sheet, *kinds):
    """A table's kind is its style."""
    blocks = [block for section in sheet.sections for block in section.every_block]
    return [block for block in blocks if getattr(block, "style", block.kind) in kinds]


def equations_of(sheet):
    return [as_text(each.whole) for block in blocks_of(sheet, "equations") for line in block.lines for each in line]


def outline(sheet):
    def lines(block):
        if hasattr(block, "rows"):
            return [" | ".join(row).replace("\n", " // ").rstrip() for row in (block.header, *block.rows)]
        if block.kind == "equations":
            return ["    ".join(as_text(each.whole) for each in line) for line in block.lines]
        if block.kind == "points":
            return [f"- {text}" for text in block.texts]
        if block.kind == "blanks":
            return [" ".join(f"{label} ____" for label in block.labels)]
        if block.kind == "question":
            return ["", f"{block.number}. {block.text} {block.label}"]
        return [getattr(block, "text", f"[{block.kind}]")]

    text = [sheet.title, sheet.subtitle]
    for section in sheet.sections:
        text += [section.heading] if section.heading else []
        text += [line for block in section.every_block for line in lines(block)]
    return "\n".join(text).replace("\u00a0", " ") + "\n"


@pytest.mark.parametrize(
    ("data", "options"),
    [
        pytest.param("weather", {}, id="weather"),
        pytest.param("weather-numeric", {"algorithm": "c45", "answers": True}, id="c45-key"),
        pytest.param("watermelon-train", {"prune": "pre", "answers": True, **PRUNING}, id="pre-pruning-key"),
        pytest.param(STEPS, {"answers": True}, id="regression-key"),
        pytest.param("iris", {"algorithm": "cart", "steps": 2}, id="counts-given"),
    ],
)
def test_what_a_sheet_says(data, options, text_snapshot):
    assert outline(sheet_of(data, **options)) == text_snapshot


@pytest.mark.parametrize("name", TEXTBOOK_TABLES)
def test_every_equation_in_a_key_is_true_as_printed(name):
    for method in METHODS:
        equations = equations_of(sheet_of(textbook_table(name), answers=True, show="none", **method))
        assert false_equations(equations) == []
        assert sum(any(equalities(line)) for line in equations) > 0.8 * len(equations) > 3


def test_the_evaluator_finds_a_false_sum():
    lines = ["Gain(D, a) = 0.998 − 0.889 = 0.108", "H = − 2/5 log₂ 2/5 − 3/5 log₂ 3/5 = 0.970", "1,200 − 9²/3 = 1,172"]
    assert false_equations(lines) == lines


def test_a_regression_keys_equations_are_true_as_printed():
    for data, target in ((STEPS, "y"), (reference("data/mtcars.csv"), "mpg"), ("penguins", "body_mass_g")):
        equations = equations_of(sheet_of(data, target=target, answers=True))
        assert len(equations) > 15 and false_equations(equations) == []


@pytest.mark.parametrize("name", ["watermelon2", "restaurant", "contact-lenses", "iris"])
def test_the_sheets_logarithms_give_the_keys_figures_within_its_tolerance(name):
    """Works each gain as a student would: from the printed logarithms, rounding at every step."""
    sheet, key = sheet_of(textbook_table(name), lang="en"), sheet_of(textbook_table(name), lang="en", answers=True)
    logs = {
        int(n): float(text)
        for strip in blocks_of(sheet, "strip")
        for n, text in zip(strip.header[1:], strip.rows[0][1:], strict=True)
    }
    assert all(abs(value - log2(n)) <= 0.00005 for n, value in logs.items())

    def entropy(counts):
        return round(sum(round(n / sum(counts) * (logs[sum(counts)] - logs[n]), 3) for n in counts if n), 3)

    tolerance = float(re.search(r"±([\d.]+)", outline(key))[1])
    rows = [row for table in blocks_of(key, "grid") for row in table.rows]
    for _, branches, gain in rows:
        parts = [[int(n) for n in each.split("/")] for each in re.findall(r"\(([\d/]+)\)", squeezed(branches))]
        whole = [sum(column) for column in zip(*parts, strict=True)]
        worked = entropy(whole) - sum(round(Fraction(sum(part), sum(whole)) * entropy(part), 3) for part in parts)
        assert abs(worked - float(gain)) <= tolerance + 1e-9
    assert len(rows) > 10


def test_post_pruning_has_the_textbooks_figures():
    key = sheet_of("watermelon-train", prune="post", answers=True, **PRUNING)
    decisions = next(table for table in blocks_of(key, "grid") if table.header[-1] == "是否剪枝")
    assert [row[1:] for row in decisions.rows] == [
        ("8, 9", "0", "1", "剪为“是”"),
        ("8, 9", "1", "1", "保留"),
        ("4, 5, 13", "1", "2", "剪为“是”"),
        ("8, 9", "1", "1", "保留"),
        ("4, 5, 8, 9, 11, 12, 13", "5", "3", "保留"),
    ]
    assert "7 个验证样本中，剪枝前分对 3 个，剪枝后分对 5 个。" in outline(key)
    assert "后剪枝" in outline(sheet_of("watermelon-train", prune="post", **PRUNING))


def test_held_out_rows_too_many_to_print_are_given_as_counts(caplog):
    sheet = sheet_of("penguins", prune="post", holdout=0.3)
    (given,) = (table for table in blocks_of(sheet, "grid") if table.header[0].startswith("held-out"))
    assert sum(int(n) for _, counts in given.rows for n in counts.split("/")) == 103 - 1
    assert "Left out 1 held-out row " in caplog.text


def test_rows_to_predict_are_new_and_the_key_agrees_with_predict():
    key = sheet_of("watermelon", answers=True)
    table, asked = blocks_of(key, "lines")
    assert not {row[1:-1] for row in asked.rows} & {row[1:-1] for row in table.rows}
    rows = [dict(zip(asked.header[1:-1], row[1:-1], strict=True)) for row in asked.rows]
    assert dtviz.predict(dtviz.id3("watermelon"), rows).classes == [row[-1] for row in asked.rows]
    assert {row[-1] for row in asked.rows} == {"是", "否"}
    assert [row[:-1] for row in blocks_of(sheet_of("watermelon"), "lines")[1].rows] == [row[:-1] for row in asked.rows]


def test_counted_rows_have_the_key_of_repeated_rows_and_weights_are_not_called_rows():
    rows = [{"a": a, "b": b, "y": y, "n": n} for a, b, y, n in ["pux3", "pvz1", "quz4", "qvz2"]]
    repeated = [{name: row[name] for name in "aby"} for row in rows for _ in range(int(row["n"]))]
    assert equations_of(sheet_of(rows, count="n", answers=True)) == equations_of(sheet_of(repeated, answers=True))
    weighted = outline(sheet_of(rows, weight="n"))
    assert "The class weights are 3 / 7." in weighted and "counts" not in weighted


def test_a_wide_table_is_printed_whole_and_long_names_stay_apart():
    question = "How satisfied are you with the customer service of our "
    rows = [{**{f"{question}shop {k}?": "ab"[n >> k % 3 & 1] for k in range(7)}, "y": "xz"[n > 4]} for n in range(8)]
    headers = [name for table in blocks_of(sheet_of(rows), "lines") for name in table.header]
    assert set(rows[0]) < set(headers)
    assert all(sum(table.widths) < 491 for table in blocks_of(sheet_of(rows), "lines", "form"))


def test_a_worksheet_keeps_its_answers_for_the_key(cli):
    assert cli("worksheet", "watermelon", "-o", "blank.pdf").status == 0
    assert cli("worksheet", "watermelon", "--answers", "-o", "key.pdf").status == 0
    blank, key = squeezed(pdf_text("blank.pdf")), squeezed(pdf_text("key.pdf"))
    assert "青绿蜷缩浊响清晰凹陷硬滑是" in blank and "学号" in blank
    for answer in ("0.381", "0.458", "纹理=清晰", "改选“脐部”、“触感”同样正确"):
        assert answer in key and answer not in blank


def test_word_gets_real_tables_and_equations_and_keeps_text_as_text():
    labels = [each for each in AWKWARD_LABELS if each and "\n" not in each]
    rows = [{"<b>&": label, "y": "xz"[n % 2]} for n, label in enumerate(labels)]
    key = dtviz.worksheet(rows, answers=True, keep="<b>&")
    content = key.render("docx")
    assert [row.cells[1].text for row in docx.Document(BytesIO(content)).tables[0].rows] == ["<b>&", *labels]
    body = ZipFile(BytesIO(content)).read("word/document.xml").decode()
    assert body.count("<m:oMath>") == len(equations_of(key.sheets[0]))
    assert key.render("pdf").startswith(b"%PDF")


def test_libreoffice_opens_the_word_sheet(tmp_path):
    dtviz.worksheet("watermelon").save(tmp_path / "sheet.docx")
    text = squeezed(pdf_text(office_to_pdf(tmp_path / "sheet.docx")))
    assert "17青绿蜷缩沉闷稍糊稍凹硬滑否" in text and "8.用你的树预测" in text


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"theme": "dark"}, "theme has no effect without answers=True"),
        ({"steps": 9}, "steps has no effect past the tree's 3 splits"),
        ({"prune": False}, "prune=False has no effect"),
        ({"algorithm": "c45", "confidence": 0.1}, "confidence has no effect on an exercise"),
        ({"seed": 1, "algorithm": "cart"}, "seed has no effect"),
        ({"variants": 1, "prefer": "windy"}, "prefer has no effect on variants"),
    ],
)
def test_an_idle_option_gets_a_note(options, note, caplog):
    with caplog.at_level(logging.INFO, "dtviz"):
        assert "ID3" in outline(sheet_of("weather", **options)) or "algorithm" in options
    assert note in caplog.text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"prune": "post"}, "needs held-out rows"),
        ({"prune": True}, "only against held-out rows"),
        ({"alpha": 0.1}, "no option 'alpha'"),
        ({"variants": 0}, "from 1 to 200"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(options, error):
    with pytest.raises(dtviz.OptionError, match=error):
        dtviz.worksheet("weather", **options)


@pytest.mark.parametrize("name", ["weather-numeric", "restaurant", "penguins"])
def test_a_keys_tree_and_its_working_name_each_branch_alike(name):
    key = sheet_of(textbook_table(name), algorithm="cart", answers=True, max_depth=3)
    outcomes = [text for block in blocks_of(key, "points") for text in block.texts if ": " in text.partition(" → ")[2]]
    drawn = squeezed("".join(re.findall(r">([^<]+)</", svg_text(blocks_of(key, "figure")[0].scene))))
    assert len(outcomes) >= 4
    assert [text for text in outcomes if squeezed(html.escape(text.partition(" → ")[0])) not in drawn] == []


@pytest.mark.parametrize("total", [6, 10, 100])
def test_a_sheet_takes_a_course_and_a_total_and_may_lack_the_formulas(total):
    sheet = sheet_of("weather", course="CS 229", marks=total, formulas=False)
    marks = [each.marks for each in blocks_of(sheet, "question")]
    assert sheet.subtitle == f"CS 229 · {total} marks in all" and not equations_of(sheet)
    assert marks == {6: [1] * 6, 10: [1, 2, 2, 2, 2, 1], 100: [8, 24, 20, 20, 16, 12]}[total]
    with pytest.raises(dtviz.OptionError, match="has 6 questions"):
        sheet_of("weather", marks=5)


@pytest.mark.parametrize("options", [{}, {"steps": 2}, {"algorithm": "cart"}, {"max_depth": 1}])
def test_growing_only_the_top_of_a_large_tree_changes_no_word(options, monkeypatch):
    def key():
        sheet = dtviz.worksheet(reference("data/telco.csv"), answers=True, **options)
        return sheet.render("markdown"), len(sheet.exercises[0].unpruned)

    text, nodes = key()
    monkeypatch.setattr("dtviz.documents.exercises.sheets.exercise._QUICK_ROWS", 10**9)
    whole_text, all_nodes = key()
    assert text == whole_text and (nodes < all_nodes / 2 or "max_depth" in options)
