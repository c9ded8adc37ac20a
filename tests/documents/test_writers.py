"""What every writer of documents must do with the one model."""

import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

import dtviz
from dtviz.documents.model import Span, keeping_spans, spans_of, typed
from samples import awkward_rows
from support import compile_tex, pdf_text, squeezed


def test_a_sentence_keeps_the_spans_of_its_parts():
    short, long = typed("a > 1", "condition"), typed("a > 12", "condition")
    sentence = keeping_spans("If a > 12 or a > 1, stop.", [short, long, "stop", 3])
    assert sentence == "If a > 12 or a > 1, stop."
    assert [span.text for span in spans_of(sentence) if span.kind == "condition"] == [long, short]
    assert spans_of("plain") == (Span("plain"),)


@pytest.mark.parametrize("answers", [False, True])
def test_a_sheet_says_the_same_in_html_markdown_and_latex(answers, page, tmp_path):
    sheet = dtviz.worksheet("watermelon" if answers else "weather", answers=answers)
    sheet.save(*(tmp_path / f"s.{suffix}" for suffix in ("html", "md", "tex")))
    blocks = [block for section in sheet.sheets[0].sections for block in section.every_block]
    lines = [line for block in blocks if block.kind == "equations" for line in block.lines]
    markdown = MarkdownIt("commonmark").enable("table").render((tmp_path / "s.md").read_text("utf-8"))
    assert markdown.count("language-math") == len(lines) > 0
    assert markdown.count("<table>") == sum(block.kind == "table" for block in blocks)
    page.goto((tmp_path / "s.html").as_uri())
    assert page.locator("math").count() == sum(map(len, lines))
    shown = [
        page.inner_text("body"),
        unescape(re.sub("<.*?>", "", markdown)),
        pdf_text(compile_tex(tmp_path / "s.tex")),
    ]
    for text in map(squeezed, shown):
        assert [each.text for each in blocks if hasattr(each, "text") and squeezed(each.text) not in text] == []
    assert "Overfull" not in (tmp_path / "s.log").read_text("utf-8", "replace")


def test_awkward_labels_stay_text_in_latex(tmp_path):
    rows, labels = awkward_rows()
    for name, made in {"sheet": dtviz.worksheet(rows, answers=True), "report": dtviz.report(rows)}.items():
        made.save(tmp_path / f"{name}.tex")
        text = squeezed(pdf_text(compile_tex(tmp_path / f"{name}.tex")))
        assert [label for label in labels if squeezed(label) not in text] == []


def test_a_name_cannot_end_a_formula_in_markdown():
    rows = [{"a}_$b": "xy"[n % 2], "c": "uv"[n % 2]} for n in range(6)]
    assert r"\text{a}\}\text{}\_\text{}\$\text{b}" in dtviz.worksheet(rows, answers=True).render("markdown").decode()


def test_a_sheet_shows_itself_in_a_notebook():
    shown = dtviz.worksheet("weather", variants=2)._repr_mimebundle_()
    assert "Variant 1" in shown["text/html"] and shown["text/markdown"].startswith("# ")


def test_on_a_phone_a_pictures_text_stays_readable(page, tmp_path):
    dtviz.report("weather").save(tmp_path / "r.html")
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((tmp_path / "r.html").as_uri())
    heights = page.locator(".illustration text").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().height)"
    )
    assert min(heights) > 10 and page.evaluate("document.documentElement.scrollWidth") == 375
