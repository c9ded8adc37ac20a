"""A figure in its reader's words: who stands out, what the groups are called, and what has changed."""

import re

import numpy as np
import pandas as pd
import pytest
from pictures import groups_of, lines_of, words_of
from pptx import Presentation
from scipy.stats import chi2_contingency, ttest_ind

import dtviz
from dtviz.diagram.content.comparison import has_changed
from dtviz.graphics.colors import channels
from dtviz.graphics.scene import bounds
from dtviz.tree.builder import set_name
from dtviz.tree.values import ClassValue, MeanValue


def customers(monthly=(140, 200), yearly=(30, 300), trial=(40, 100), target="churn"):
    """Each plan has (those who left, all)."""
    plans = {"monthly": monthly, "yearly": yearly, "trial": trial}
    return [
        {"plan": plan, target: "yes" if n < left else "no"} for plan, (left, size) in plans.items() for n in range(size)
    ]


@pytest.fixture
def tree():
    return dtviz.cart(customers(), prune=False)


def rows_of(figure):
    """The texts of each group's row, by its letter."""
    lines = lines_of(figure.drawing.scene, "node")
    return {letter: lines[leaf] for leaf, letter in figure.drawing.describer.labeller.letters.items()}


@pytest.mark.parametrize(
    ("options", "heading", "column"),
    [
        ({}, "Where plan is monthly, the rate of churn = yes is 70%", "Rows"),
        ({"noun": "customers"}, "Where plan is monthly, 70% of these 200 customers have churn = yes", "Customers"),
        ({"noun": "customers", "outcome": "left"}, "Where plan is monthly, 70% of these 200 customers left", "Left"),
        ({"noun": "客户", "outcome": "流失"}, "当“plan”为“monthly”时，这 200 名客户中有 70% 流失", "客户数"),
    ],
)
def test_the_heading_says_who(tree, options, heading, column):
    figure = dtviz.draw(tree, **options)
    assert figure.drawing.diagram.finding == heading and column in words_of(figure).split()


def test_the_heading_keeps_a_threshold_apart_from_its_figure():
    rows = [{"age": n, "churn": "yes" if n < 16 else "no"} for n in range(10, 40)]
    figure = dtviz.draw(dtviz.cart(rows, prune=False), noun="customers", outcome="left")
    assert figure.drawing.diagram.finding == "Where age is at most 15.5: 100% of these 6 customers left"


def test_the_heading_says_who_among_many_classes():
    assert dtviz.draw(dtviz.cart("penguins")).drawing.diagram.finding.endswith(
        "99% of these 139 rows have species = Adelie"
    )


@pytest.mark.parametrize("table", ["penguins", "bank", customers((190, 200), (290, 300), (40, 100))])
def test_the_heading_and_the_report_lead_with_the_same_group(table):
    report = dtviz.report(table, max_depth=2)
    who = re.match(r"Where (.*?)(: \d|, the rate|, \d)", dtviz.draw(report.tree).drawing.diagram.finding)[1]
    assert f"here {who}." in report.content().sections[0].blocks[0].texts[0].replace("Here", "here")


def test_a_few_lucky_rows_do_not_make_the_heading():
    diagram = dtviz.draw(dtviz.id3(customers(trial=(3, 3))), layout="table").drawing.diagram
    assert "monthly" in diagram.finding and "from 10% to 100%" in diagram.basis


@pytest.mark.parametrize("layout", ["table", "outline"])
def test_groups_have_letters_in_order_of_rate_and_their_names(tree, layout):
    leaf = next(iter(dtviz.draw(tree).drawing.describer.labeller.letters))
    set_name(tree, leaf, "No ties")
    figure = dtviz.draw(tree, layout=layout)
    rows = rows_of(figure)
    assert all({letter, rate} <= set(rows[letter]) for letter, rate in zip("ABC", ("70%", "40%", "10%"), strict=True))
    assert "No ties" in rows["A"] and figure.drawing.diagram.finding.startswith("No ties: ")
    assert all("No ties" in write(tree) for write in (dtviz.to_text, dtviz.to_dot, dtviz.to_mermaid))


@pytest.mark.parametrize(
    ("target", "positive", "is_red"), [("churn", None, True), ("churn", "no", False), ("survived", None, False)]
)
def test_only_bad_news_is_red(target, positive, is_red):
    measure = dtviz.draw(dtviz.cart(customers(target=target)), positive=positive).drawing.describer.measure
    red, _, blue = channels(measure.color(1))
    assert (red > blue) == is_red


def test_a_theme_with_one_scale_uses_it_for_any_outcome(tmp_path):
    (tmp_path / "house.toml").write_text('scale = ["#FFFFFF", "#00AA00"]')
    figure = dtviz.draw(dtviz.cart(customers(target="survived")), theme=tmp_path / "house.toml")
    assert figure.drawing.describer.measure.color(1) == "#00AA00"


def test_a_narrow_figure_asks_no_negative_question_and_shows_each_fork():
    rows = [
        {"married": married, "age": age, "y": "yes" if n < (8 if married == "no" else 2) + age // 30 else "no"}
        for married in ("no", "yes")
        for age in (20, 40, 60)
        for n in range(12)
    ]
    scene = dtviz.draw(dtviz.cart(rows, prune=False), layout="table", width="50mm").drawing.scene
    assert " ".join(lines_of(scene, "node")[0]) == "married: yes†?"
    nodes = groups_of(scene, "node")
    for child, branch in groups_of(scene, "branch").items():
        card, (*_, (end,)) = bounds(nodes[branch.parent].items), branch.items[0].steps
        assert not card.y - 1 < end[1] < card.y + card.height + 1, child


@pytest.mark.parametrize(
    ("lang", "texts"), [("en", ["≤ £2.5M", "> £2.5M", "£1.20M", "£43,000"]), ("zh", ["≤ £250万", "£120万", "£43,000"])]
)
def test_money_keeps_its_sign_and_large_numbers_are_short(lang, texts):
    amounts = [(2_000_000 - n, 43_000) if n < 5 else (2_999_995 + n, 1_200_000) for n in range(10)]
    rows = [{"sales": f"£{sales:,}", "pay": f"£{pay:,}"} for sales, pay in amounts]
    tree = dtviz.cart(rows, prune=False, numeric="pay")
    shown = words_of(dtviz.draw(tree, lang=lang))
    assert [text for text in texts if text not in shown] == [], shown
    assert f"sales {texts[0]}" in dtviz.to_rules(tree, lang=lang)


def test_a_unit_can_be_given_for_a_finished_tree(cli):
    dtviz.save_tree(dtviz.cart([{"tenure": n, "y": "ab"[n > 11]} for n in (1, 11, 13, 20)], prune=False), "t.json")
    assert "≤ 12 months" in cli("draw", "t.json", "--unit", "tenure=months").out
    assert "Did you mean 'tenure'" in cli("draw", "t.json", "--unit", "tenur=months").err


def test_then_and_now(tree):
    later = customers(monthly=(100, 200), yearly=(66, 600), trial=(70, 200))
    figure = dtviz.draw(tree, test=later, rename={"training": "2024", "test": "2025"})
    rows = rows_of(figure)
    assert rows["A"][1:8] == ["70%", "50%", "▼", "33% →", "20%", "▼", "200 →"]
    assert rows["B"][1:5] == ["40%", "35%", "17% →", "20%"]
    assert rows["C"][1:6] == ["10%", "11%", "50% →", "60%", "▲"]
    assert "Overall: 35% in 2024, and 24% in 2025 (1,000 rows). It fell beyond chance in group A." in words_of(figure)
    assert "test: 50% ▼ · n = 200 ▼" in dtviz.to_text(tree, test=later, layout="cards")


@pytest.mark.parametrize(("answers", "level"), [("nnnynnnnnnyy", "33%"), ("abcabbbbbbcc", "67%")])
def test_branches_that_share_a_folded_box_are_compared_together(answers, level):
    rows = [{"shop": f"s{shop:02}", "bought": answer} for shop, answer in enumerate(answers) for _ in range(10)]
    figure = dtviz.draw(dtviz.id3(rows, keep="shop"), test=rows, merge=False, layout="cards", show="+ids")
    others = figure.drawing.folded(5).diagram.boxes[-1]
    assert len(others.nodes) == 9
    assert others.content.notes == (f"test: {level} · n = 90", "node 4, 5, 6, 7, 8, 9, 10, +2 more")


def test_the_test_table_is_never_overwritten_and_needs_figures_to_compare_with(cli, tmp_path):
    pd.DataFrame(customers()).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame(customers(trial=(0, 0))).to_csv(tmp_path / "b.csv", index=False)
    assert "17% →" in cli("draw", "a.csv", "--test", "b.csv").out
    assert cli("draw", "a.csv", "--test", "b.csv", "-o", "b.csv").status != 0
    with pytest.raises(dtviz.DtvizError, match="no figures of its own"):
        dtviz.draw(dtviz.from_dict({"plan": {"monthly": "yes", "yearly": "no"}}), test=customers())


def test_a_change_is_marked_where_the_usual_tests_find_one():
    random = np.random.default_rng(0)
    for _ in range(200):
        counts = random.integers(1, 40, (2, 2))
        then, now = (ClassValue(sum(row), dict(zip("ab", row, strict=True))) for row in counts.tolist())
        assert has_changed(then, now, "a", 4) == (chi2_contingency(counts).pvalue < 0.05 / 4)
        first, second = random.normal(0, 1, 15), random.normal(0.8, 1, 15)
        p = ttest_ind(first, second).pvalue
        then, now = (MeanValue(15, each.mean(), each.std()) for each in (first, second))
        assert abs(p - 0.0125) < 0.0003 or has_changed(then, now, None, 4) == (p < 0.0125)


def test_a_slide_takes_the_users_master(tree, tmp_path):
    house = Presentation()
    house.slides.add_slide(house.slide_layouts[0]).shapes.title.text = "Last year's results"
    house.save(tmp_path / "house.pptx")
    figure = dtviz.draw(tree, template=tmp_path / "house.pptx", noun="customers", outcome="left")
    figure.save(tmp_path / "tree.pptx")
    deck = Presentation(tmp_path / "tree.pptx")
    (slide,) = deck.slides
    assert deck.slide_width == house.slide_width and slide.slide_layout.name == "Title Only"
    assert slide.shapes.title.text == "Where plan is monthly, 70% of these 200 customers left"
    place = house.slide_layouts[1].placeholders[1]
    for shape in (each for each in slide.shapes if not each.is_placeholder):
        assert place.top <= shape.top and shape.left + shape.width <= place.left + place.width + 12_700, shape.name
    with pytest.raises(dtviz.DtvizError):
        figure.save(tmp_path / "house.pptx")


@pytest.mark.parametrize(
    ("outline", "cards"),
    [
        ("Hungry?\n  yes: Eat\n  no: Sleep", [["Hungry?"], ["Eat"], ["Sleep"]]),
        ("Sky?\n  Sun -> ? [2+, 3-]\n  Rain -> Wind?\n  Fog -> ...", [["Sky?"], ["?", "[2+, 3-]"], ["Wind?"], ["…"]]),
        ('Plan?\n  a -> "Loyal"\n  else -> yes "New"', [["Plan?"], ["Loyal"], ["yes", "New"]]),
    ],
)
def test_an_outline_is_drawn_as_typed(outline, cards):
    drawing = dtviz.draw(dtviz.from_outline(outline)).drawing
    assert list(lines_of(drawing.scene, "node").values()) == cards
    assert not (drawing.diagram.footnotes or drawing.diagram.legend or drawing.diagram.caption)


def test_a_skewed_target_shows_medians_and_quartiles():
    random = np.random.default_rng(0)
    spend = pd.DataFrame(
        {"plan": ["basic", "pro"] * 200, "spend": np.tile([20, 80], 200) * random.lognormal(0, 0.6, 400)}
    )
    spend.loc[[0, 2], "spend"] = 90_000
    rows = rows_of(dtviz.draw(dtviz.fit(spend)))
    for letter, plan in (("A", "pro"), ("B", "basic")):
        own = spend.spend[spend.plan == plan]
        low, median, high = own.quantile([0.25, 0.5, 0.75])
        assert rows[letter][1:4] == [f"{median:.0f}", f"{own.mean():.0f}", f"{low:.0f} to {high:.0f}"]
