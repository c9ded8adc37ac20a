import logging
import re

import pytest
from decks import PRUNED, deck_of, lines_of, parts_of, script, slide_text, titled
from equations import equalities, false_equations

import dtviz
from dtviz.documents.math import Formula, as_text
from dtviz.documents.model import TextTable
from dtviz.documents.slides.content.pictures import CutSearch, GainArea, PlanePicture, TreeDetail, TreePicture
from dtviz.documents.slides.options import SECTIONS
from support import reference, squeezed

TEXTBOOK_TABLES = [
    "watermelon2", "watermelon2-alpha", "watermelon2-train", "watermelon3", "weather-nominal", "weather-numeric",
    "contact-lenses", "loan", "restaurant", "iris",
]  # fmt: skip
METHODS = [{}, {"criterion": "gain-ratio"}, {"criterion": "gini"}, {"algorithm": "c45"}, {"algorithm": "cart"}]
WORKED = "measures,growing"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param("watermelon", {}, id="watermelon"),
        pytest.param("weather", {}, id="weather"),
        pytest.param("weather-numeric", {"algorithm": "c45"}, id="c45"),
        pytest.param("weather", {"criterion": "gini", "detail": "brief"}, id="gini"),
        pytest.param("watermelon-train", {"prune": "post", "sections": "pruning", **PRUNED}, id="post-pruning"),
    ],
)
def test_what_a_lecture_says(name, options, text_snapshot):
    assert script(deck_of(name, **options)) == text_snapshot


def equations_of(deck):
    return [as_text(each.whole) for each in parts_of(deck, Formula) if not each.is_definition]


@pytest.mark.parametrize("name", TEXTBOOK_TABLES)
def test_every_equation_in_a_deck_is_true_as_printed(name):
    """The full pace works every candidate, so it has the equations of the other paces too."""
    for method in METHODS:
        sections = WORKED + ",pruning" * ("algorithm" in method)
        equations = equations_of(deck_of(name, detail="full", sections=sections, **method))
        assert false_equations(equations) == []
        assert sum(any(equalities(line)) for line in equations) > 0.5 * len(equations) > 2


def test_a_regression_decks_equations_are_true_as_printed():
    for name, target in (("mtcars", "mpg"), ("penguins", "body_mass_g")):
        equations = equations_of(deck_of(name, target=target))
        assert sum(any(equalities(line)) for line in equations) > 4 and false_equations(equations) == []


@pytest.mark.parametrize(
    ("name", "options", "values"),
    [
        (
            "watermelon",
            {},
            "0.997503 0.108125 0.142675 0.140781 0.380592 0.289159 0.006046 "
            "0.764205 0.043068 0.458106 0.330856 0.251629 0.721928",
        ),
        ("watermelon", {"criterion": "gain-ratio"}, "1.579863 0.068440 0.263085 0.498865"),
        ("watermelon", {"criterion": "gini"}, "0.427451 0.277124 0.494118 0.148148"),
        ("weather", {}, "0.940286 0.246750 0.029223 0.151836 0.048127 0.570951 0.970951 0.019973"),
        ("restaurant", {}, "0.540852 0.207519 0.195710 0.020721 0.251629 0.500000"),
        ("loan", {}, "0.970951 0.083007 0.323650 0.419973 0.362990 0.251629 0.918296 0.473851"),
        ("loan", {"algorithm": "cart"}, "0.440000 0.480000 0.320000 0.266667 0.363636 0.474074"),
        ("watermelon3", {}, "0.3815 0.262439 0.126 0.349294 0.764205 最优划分点"),
        ("watermelon2-alpha", {}, "14/17 0.985228 0.251966 0.171178 0.144803 0.423560 0.288825 0.005713 7/15 5/15"),
        (
            "watermelon-train",
            {"prune": "pre", **PRUNED},
            "0.275489 优先选“脐部” 按“脐部”划分：验证集精度从42.9%升到71.4% 不按“色泽”划分 57.1% 不按“根蒂”划分",
        ),
        (
            "watermelon-train",
            {"prune": "post", **PRUNED},
            "剪去“纹理”：验证集精度从42.9%升到57.1% 剪去“色泽”：验证集精度从57.1%升到71.4% 保留“根蒂” 保留“脐部”",
        ),
    ],
)
def test_the_textbooks_values(name, options, values):
    text = squeezed(script(deck_of(name, digits=6, **options)))
    assert [value for value in values.split() if value not in text] == []


@pytest.mark.parametrize("name", ["watermelon", "watermelon2-alpha"])
def test_the_area_above_the_bars_is_the_gain(name):
    for area in parts_of(deck_of(name), GainArea):
        left = sum(bar.share * bar.impurity for bar in area.bars)
        assert area.before - left == pytest.approx(float(area.gain_text.split()[-1]), abs=0.0005)


def test_rows_with_a_missing_value_are_seen_in_every_branch():
    text = slide_text(titled(deck_of("watermelon2-alpha"), "进入每个分支"))
    assert re.findall(r"\(8\).*\(10\).* Ent = ([\d.]+) 仍然混杂", text) == ["0.691", "0.787", "0.323"]


def test_part_of_a_row_is_weighed_exactly():
    assert "8 | 乌黑 | 稍蜷 | 浊响 | 稍凹 | 硬滑 | 是 | 7/15" in script(deck_of("watermelon2-alpha"))


def test_a_mixed_leaf_is_counted_as_mixed():
    rows = [{"a": a, "b": b, "y": y} for a, b, y in ("pux", "pvz", "qux", "qux", "quz", "ruz", "ruz")]
    assert titled(dtviz.slides(rows), "After a,").title == "After a, 2 branches are still mixed"


def test_c45_shows_the_figure_that_it_compares_with_the_average():
    text = script(deck_of("weather-numeric", algorithm="c45"))
    assert "No gain after the penalty, so left out of the average: temperature, humidity." in text
    assert "gain | 0.420 | 0.971 | 0.020 |\ngain − penalty | 0.220 | 0.771 | 0.020 |" in text
    assert "Its gain less the penalty is below the average, 0.337" in text


def test_pre_pruning_never_grows_what_it_refuses():
    deck = deck_of("watermelon-train", prune="pre", **PRUNED)
    assert all(tree.made - tree.faded <= {0} for tree in parts_of(deck, TreePicture)[1:])  # after the example
    titles = [slide.title for slide in deck.lesson.slides]
    assert titles.index(titled(deck, "预剪枝").title) < titles.index(titled(deck, "并列最优").title)


def test_post_pruning_shows_the_subtree_that_it_cuts():
    deck = deck_of("watermelon-train", prune="post", **PRUNED)
    trees = [slide.right[0] for slide in deck.lesson.slides if slide.title.startswith("剪去")]
    assert len(trees) == 2 and all(tree.current in tree.made & tree.faded for tree in trees)


def test_the_table_has_every_feature_that_is_worked():
    tables = titled(deck_of("restaurant"), "Which questions").blocks
    assert {"WaitEstimate", "Patrons", "Alternate"} < set(tables[0].header)


def test_the_search_for_a_threshold_is_shown_once():
    assert [bool(search.curve) for search in parts_of(deck_of("iris"), CutSearch)] == [False, True]


def test_the_plane_gains_a_cut_and_the_step_function_a_step_on_each_slide():
    planes = parts_of(deck_of("iris", sections="regions"), PlanePicture)
    assert [len(each.new_borders) for each in planes] == [1, 1, 1]
    steps = parts_of(deck_of("mtcars", target="mpg", sections="regions"), PlanePicture)
    assert [len(each.plane.steps) for each in steps][:3] == [2, 3, 4]


def test_the_last_row_is_new_and_is_predicted_as_predict_does():
    deck = deck_of("watermelon")
    row = dict(each.cells for each in titled(deck, "会怎样预测").left[0].rows[:-1])
    table = titled(deck, "问哪些问题").left[0]
    assert tuple(row.values()) not in {each.cells[1:-1] for each in table.rows}
    assert titled(deck, "决策树的预测").title.endswith(dtviz.predict(dtviz.id3("watermelon"), [row]).classes[0])


def test_two_links_that_ask_the_same_are_told_apart():
    text = script(deck_of("iris", algorithm="cart"))
    assert all(f"petallength ≤ 4.95 ({side})" in text for side in ("left", "right"))


def test_pace():
    brief, usual, full = (len(deck_of("watermelon", detail=each).lesson.slides) for each in ("brief", None, "full"))
    assert brief < usual < full
    assert "其余 3 次划分方法相同" in script(deck_of("watermelon", steps=2))


def test_sections_divide_the_lecture_between_them():
    sections = [each for each in SECTIONS if each not in ("regions", "overfitting", "pruning", "summary")]
    apart = [slide.title for each in sections for slide in deck_of("weather", sections=each).lesson.slides]
    assert apart == [slide.title for slide in deck_of("weather").lesson.slides[:-1]]


@pytest.mark.parametrize(("sections", "error"), [("prunning", "pruning"), ("pruning", "a way to prune it")])
def test_a_section_that_cannot_be_taught_is_an_error(sections, error):
    with pytest.raises(dtviz.OptionError, match=error):
        dtviz.slides("weather", sections=sections)


def test_li_hangs_notation():
    text = script(deck_of("loan", notation="g", criterion="gain-ratio"))
    assert "g(D, A) = H(D) − H(D | A)" in text and "g_R(D, A) = (g(D, A))/H_A(D)" in text
    assert "Ent" not in text and "Gain" not in text


def test_show_gets_a_note(caplog):
    with caplog.at_level(logging.INFO, "dtviz"):
        dtviz.slides("weather", show="gini", sections="data").render("beamer")
    assert "show has no effect" in caplog.text


def test_a_long_name_leaves_room_for_its_value():
    rows = [{"How satisfied are you with the customer service overall?": each, "y": each} for each in ("much", "not")]
    rules = titled(dtviz.slides(rows), "is a rule").left[0].rows
    assert [row.cells[0].split()[-1] for row in rules] == ["much", "not"]


def test_renaming_a_value_leaves_the_row_numbers():
    rows = [{"x": "ab"[n % 2], "y": str(n % 2)} for n in range(4)]
    table = parts_of(dtviz.slides(rows, rename={"1": "yes"}), TextTable)[0]
    assert [row.cells for row in table.rows[:2]] == [("1", "a", "0"), ("2", "b", "yes")]


def test_a_wrong_prediction_is_wrong_even_if_the_names_clip_alike():
    first, second = ({"x": "same", "y": f"a class whose name is much too long, number {n}"} for n in (1, 2))
    deck = dtviz.slides([first, second, second], prune="post", validation=[first], sections="prediction")
    assert "The table says" in lines_of(deck.lesson.slides[-1].left[-1])[0]


def test_no_lesson_names_a_rare_category():
    towns = ["north"] * 30 + ["south"] * 30 + [f"hamlet {n}" for n in range(4) for _ in range(2)]
    rows = [{"town": town, "pet": "ab"[n % 3 > 0], "y": "xy"[town == "north"]} for n, town in enumerate(towns)]
    lecture = script(dtviz.slides(rows))
    key = dtviz.worksheet(rows, answers=True).render("markdown").decode()
    assert all("(other)" in text.replace("\\", "") and "hamlet" not in text for text in (lecture, key))


def test_a_large_table_is_taught_by_cart_and_pointed_to_the_findings(caplog):
    with caplog.at_level(logging.INFO, "dtviz"):
        deck = dtviz.slides("bank", sections="prediction")
    assert "textbook's CART" in caplog.text and "findings.pptx" in caplog.text
    assert deck.lesson.cover.subtitle.startswith("CART") and len(parts_of(deck, TreePicture)[0].made) < 16


def test_a_regression_lecture_keeps_to_one_error_one_best_size_and_one_colour_scale():
    deck = deck_of("hitters")
    text = script(deck)
    error, leaves = re.search(r"lowest unseen error shown is ([\d,]+), with (\d+) leaves", text).groups()
    assert re.search(rf"picks the subtree with {leaves} leaves\n(.*\n)*.* \| {leaves} \| .* \| {error}\n", text)
    assert "root mean" not in text and text.index("Cross-validation tests each row") < text.index("lowest unseen")
    plane, tree = titled(deck, "Each leaf is a box").blocks
    leaves = (box.content for box in tree.boxes(TreeDetail(0, tree.made)) if box.content.kind == "leaf")
    regions = {(patch.label, patch.color) for patch in plane.plane.patches if patch.label}
    assert {(leaf.title, leaf.paint.fill) for leaf in leaves} == regions and len(regions) == 3


def test_two_prices_of_a_leaf_never_print_alike():
    prices = [
        row[0]
        for row in titled(deck_of("diabetes", algorithm="cart", sections="pruning"), "picks the subtree").left[0].rows
    ]
    assert len(set(prices)) == len(prices) > 5


def test_c45_says_when_its_minimum_ends_a_branch_and_works_its_estimates():
    text = script(deck_of("watermelon3", algorithm="c45", lang="en"))
    assert "Under 稍糊, 触感 gains the most, but C4.5 needs two branches with at least 2 rows each." in text
    assert "its subtree = 2 × 0.500 + 7 × 0.180 = 2.26\none leaf = 9 × 0.387 ≈ 3.49" in text


def test_the_first_tree_gives_no_answer_away():
    first = titled(deck_of("weather"), "predicts by asking").right[0]
    assert {first.tree.nodes[node]["feature"] for node in first.made} == {"temperature", "windy"}


def test_a_slide_gives_a_figure_in_one_length():
    assert re.findall(r"\d\.\d{4,}", script(deck_of("weather")) + script(deck_of("watermelon"))) == []


def test_the_first_contrast_leaves_the_winner_to_be_found():
    assert titled(deck_of("watermelon"), "问哪个更有用").title == "“脐部”和“触感”，问哪个更有用？"


def test_a_winner_never_prints_the_score_of_a_rival():
    rows = [{"a": "pq"[n < 500], "b": "rs"[n < 499], "y": "xz"[n < 30]} for n in range(1000)]
    text = slide_text(titled(dtviz.slides(rows, criterion="gini", algorithm="id3"), "has the lowest"))
    assert re.findall(r"0\.\d+", text) == ["0.05640", "0.05639"]


def test_long_decimals_are_rounded_but_stay_apart_at_a_cut():
    rows = [{"x": x, "y": y} for x, y in ((1 / 7, "a"), (0.2210000038, "a"), (0.2210001038, "b"), (5 / 7, "b"))]
    text = script(dtviz.slides(rows))
    assert "1 | 0.142857 | a" in text and "between 0.221 and 0.2210001." in text


def test_a_large_table_is_cross_validated_once(monkeypatch):
    monkeypatch.setattr("dtviz.learn.working.explain.errors_by_size", None)
    text = script(dtviz.slides(reference("data/adult.csv"), sections="overfitting,pruning"))
    error, leaves = re.search(r"lowest unseen error shown is ([\d.]+), with (\d+) leaves", text).groups()
    assert f"picks the subtree with {leaves} leaves" in text and f"With 16 leaves, the error is {error[:3]}" in text
