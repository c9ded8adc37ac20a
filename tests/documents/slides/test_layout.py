import re
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import pdfplumber
import pytest
from decks import deck_of
from PIL import Image

import dtviz
from dtviz.documents.slides.layout.elements import Equation, PlacedTable, TextBox, items_of
from dtviz.documents.writers.pdf import equation_pictures
from dtviz.graphics.scene import Text, bounds, shapes
from support import overlap


def assert_legible(deck):
    for number, page in enumerate(deck.pages, 1):
        boxes = [each[:4] for each in page.elements if isinstance(each, Equation)]
        for element in (page.title, *page.elements):
            assert not isinstance(element, TextBox | PlacedTable | Equation) or element.size >= 16
            if not isinstance(element, Equation):
                drawn = shapes(list(items_of(element, deck.look)))
                boxes += [bounds([each])[:4] for each in drawn if isinstance(each, Text) and each.text]
        assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)], number
        assert all(x >= 0 and y >= 0 and x + wide <= 960 and y + high <= 540 for x, y, wide, high in boxes), number


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic", {"target": "Survived", "algorithm": "cart"}), ("soybean", {}), ("car", {"sections": "measures"}),
        ("watermelon2-alpha", {}), ("restaurant", {"theme": "dark"}), ("penguins", {"prune": "pre", "holdout": 0.3}),
        ("mtcars", {"target": "mpg"}), ("labor", {"algorithm": "c45"}), ("credit-g", {}), ("adult", {}),
        ("watermelon3", {"ensemble": "forest"}), ("glass", {"ensemble": "adaboost"}),
        ("hitters", {"ensemble": "boosting"}), ("mtcars", {"target": "mpg", "ensemble": "bagging"}),
    ],
)  # fmt: skip
def test_any_table_fits(name, options):
    deck = deck_of(name, **options).laid_out
    assert len(deck.pages) <= 40
    assert not [page.title.text for page in deck.pages[3:] if "continued" in page.title.text]
    assert_legible(deck)


@pytest.mark.parametrize("name", ["credit-g", "credit"])
def test_long_names_wrap_and_are_not_clipped(name):
    deck = deck_of(name).laid_out
    elements = [each for page in deck.pages for each in page.elements if not isinstance(each, Equation)]
    drawn = [shape for each in elements for shape in shapes(list(items_of(each, deck.look)))]
    # A folded node ends in a space and an ellipsis.
    assert [each.text for each in drawn if isinstance(each, Text) and re.search(r"\S…", each.text)] == []


def test_chinese_lines_end_with_a_clause():
    page = deck_of("watermelon", sections="algorithm").laid_out.pages[1]
    assert page.elements[0].lines == ("若属于停止的情形，", "把当前结点标为叶结点。")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("watermelon2-alpha", {"sections": "measures,growing", "steps": 2}),
        ("mtcars", {"target": "mpg", "sections": "measures,pruning"}),
    ],
)
def test_the_printed_type_is_large_enough_and_formulas_stay_in_their_boxes(name, options):
    """Only typst knows the true size of a formula."""
    deck = deck_of(name, **options)
    with pdfplumber.open(BytesIO(deck.render("pdf"))) as document:
        for page, printed in zip(deck.laid_out.pages, document.pages, strict=True):
            assert (printed.width, printed.height) == (960, 540)
            assert min(each["size"] for each in printed.chars) >= 12
            assert all(each["x0"] >= 0 and each["x1"] <= 930 for each in printed.chars)
            boxes = [each for each in page.elements if isinstance(each, Equation)]
            for char in (each for each in printed.chars if "NewCM" in each["fontname"]):
                y = 540 - char["matrix"][5]
                assert any(
                    box.x - 1 <= char["x0"] and char["x1"] <= box.x + box.width + 1 and box.y <= y <= box.y + box.height
                    for box in boxes
                ), (printed.page_number, char["text"])


@pytest.mark.parametrize("rows", [300, 5000])
def test_long_row_ids_do_not_run_together(rows):
    table = [{"id": f"D{n + 1}", "a": n * 7 % 11, "b": n % 5, "y": "pq"[n * 7 % 11 + n % 5 > 7]} for n in range(rows)]
    assert_legible(dtviz.slides(table, ensemble="adaboost").laid_out)


def test_the_picture_of_a_sum_has_room_for_the_words_under_it():
    deck = dtviz.slides("weather", ensemble="adaboost").laid_out
    error = deck.pages[2].equations[0]
    (roomy,) = equation_pictures(
        [replace(deck.pages[2], elements=(error._replace(width=600),))], deck.look, "png"
    ).values()
    picture = Image.open(BytesIO(roomy))
    assert picture.getchannel("A").getbbox()[2] / picture.width * 600 <= error.width
