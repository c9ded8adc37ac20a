"""What the table, the outline and the cards say of rates and means."""

from dataclasses import replace

import numpy as np
import pytest
from pictures import groups_of, lines_of, texts_of, words_of
from scipy.stats import binomtest

import dtviz
from dtviz.diagram.content.names import default_positive
from dtviz.graphics.colors import ColorScale, contrast
from dtviz.graphics.scene import Path, Rect, bounds, shapes
from dtviz.graphics.theme import load_theme
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import TreeInfo
from dtviz.tree.route import route
from dtviz.tree.splits import BranchTest, Split
from dtviz.tree.values import ScoreValue
from dtviz.tree.walk import leaves_of
from support import reference


def rows_by_leaf(tree, name, **reading):
    """The table, and which of its rows end in each leaf."""
    table = dtviz.read_table(name, **reading)
    reached = {node: rows for node, rows, _ in route(tree, table.columns, len(table))}
    return table, {leaf: reached[leaf] for leaf in leaves_of(tree)}


@pytest.mark.parametrize("layout", ["table", "outline"])
def test_each_row_agrees_with_plain_counting(bank, layout):
    table, rows = rows_by_leaf(bank, "bank")
    said_yes = np.array(table.classes.values)[table.classes.codes] == "yes"
    scene = dtviz.draw(bank, layout=layout, width="300mm").drawing.scene
    lines, groups = lines_of(scene, "node"), groups_of(scene, "node")
    for leaf, own in rows.items():
        rate = said_yes[own].mean()
        predicted = "yes" if rate > 0.5 else "no"
        assert lines[leaf][-4:] == [
            f"{rate:.0%}",
            f"{len(own):,}",
            f"{len(own) / len(table):.0%}",
            f"subscribed = {predicted}",
        ]
        *_, bar = (shape for shape in shapes(groups[leaf].items) if isinstance(shape, Rect))
        line = bounds([shape for shape in shapes(groups[leaf].items) if isinstance(shape, Path)])
        drawn = [(x - bar.x) / bar.width * rate for x in (line.x, line.x + line.width)]
        assert drawn == pytest.approx(binomtest(said_yes[own].sum(), len(own)).proportion_ci(method="wilson"), abs=1e-4)


def test_a_numeric_target_shows_its_mean_and_spread(body_mass):
    table, rows = rows_by_leaf(body_mass, "penguins", target="body_mass_g")
    lines = lines_of(dtviz.draw(body_mass).drawing.scene, "node")
    for leaf, own in rows.items():
        masses = table.target.numbers[own]
        assert lines[leaf][1:4] == [f"{masses.mean():,.0f}", f"{masses.std():,.0f}", str(len(own))]


def test_the_higher_rate_is_on_top_and_darker(bank):
    figure = dtviz.draw(bank)
    groups, measure = groups_of(figure.drawing.scene, "node"), figure.drawing.describer.measure
    rate = {box.key: box.content.summary.number for box in figure.drawing.diagram.boxes}
    for parent in set(bank) - set(leaves_of(bank)):
        upper, lower = sorted(bank.successors(parent), key=lambda child: bounds(groups[child].items).y)
        assert rate[upper] > rate[lower]
        assert contrast(measure.color(rate[upper]), "#FFFFFF") >= contrast(measure.color(rate[lower]), "#FFFFFF")


@pytest.mark.parametrize("name", ["default", "dark", "print"])
def test_the_scale_keeps_its_order_in_greyscale(name):
    theme = load_theme(name)
    contrasts = [contrast(ColorScale(theme.scale, 0, 20).color(step), theme.background) for step in range(21)]
    assert contrasts == sorted(set(contrasts)) and contrasts[-1] > 7


@pytest.mark.parametrize(
    ("counts", "positive"),
    [
        ({"Yes": 9, "No": 1}, "Yes"),
        ({0: 1, 1: 9}, 1),
        ({False: 1, True: 9}, True),
        ({"是": 9, "否": 1}, "是"),
        ({"paid": 9, "not paid": 1}, "paid"),
        ({"good": 9, "bad": 1}, "bad"),
        ({1: 9, 2: 1}, 2),
        ({"F": 1, "M": 9}, "F"),
        ({"a": 1, "b": 2, "c": 3}, None),
    ],
)
def test_the_class_of_interest_is_yes_like_or_else_rarer(counts, positive):
    assert default_positive(list(counts), counts) == positive


def test_positive_chooses_the_class(bank, species, body_mass):
    assert dtviz.to_text(bank, positive="no").split("\n")[0].startswith("subscribed = no")
    assert "the rate of species = Gentoo is 100%" in words_of(dtviz.draw(species, positive="Gentoo"))
    assert "64% with play = yes" in dtviz.to_text(dtviz.id3("weather"), positive="yes")
    with pytest.raises(dtviz.OptionError, match="Gentoo"):
        dtviz.draw(species, positive="Gento")
    with pytest.raises(dtviz.OptionError, match="predicts a number"):
        dtviz.draw(body_mass, positive="yes")


@pytest.mark.parametrize("format", ["dot", "mermaid", "svg"])
def test_cards_show_rates_and_means_but_no_entropy(bank, body_mass, format):
    text = dtviz.draw(bank, layout="cards").render(format).decode()
    assert "12% with subscribed = yes" in text and "entropy" not in text
    text = dtviz.draw(body_mass, layout="cards", rename={"body_mass_g": "mass"}).render(format).decode()
    assert "mean mass: 4,202" in text


def test_the_two_ginis_have_their_own_names():
    text = dtviz.to_text(dtviz.cart("iris", max_depth=1, prune=False), show="gini,gain")
    assert "Gini of node 0.667" in text and "Gini index of split 0.333" in text


def test_a_folded_box_names_its_prediction(bank):
    assert "sunny → no  (+2 nodes" in dtviz.to_text(dtviz.id3("weather"), levels=1)
    folded = [box.content for box in dtviz.draw(bank, levels=1).drawing.diagram.boxes[1:]]
    assert {each.title for each in folded} == {"subscribed = yes", "subscribed = no"}


def test_leaves_merge_only_where_their_rates_are_alike():
    bad = {"a": 0, "b": 0, "c": 10, "d": 12, "e": 40, "f": 45, "g": 3}
    rows = [{"grade": grade, "y": "bad" if n < count else "good"} for grade, count in bad.items() for n in range(100)]
    boxes = dtviz.draw(dtviz.id3(rows)).drawing.diagram.boxes
    assert [box.branch.label for box in boxes[1:]] == ["a, b", "c, d", "e, f", "g"]


@pytest.mark.parametrize(
    ("values", "listed"),
    [
        (["Oct", "Mar", "Dec"], "Mar, Oct, Dec"),
        (["B1", "A10", "A2"], "A2, A10, B1"),
        (["10月", "3月"], "3月, 10月"),
        (["low", "high", "May"], "low, high, May"),
        (["<10", "10-20"], "<10, 10-20"),
    ],
)
def test_a_branch_lists_months_and_codes_in_order(values, listed):
    rows = [{"x": value, "y": "a" if value in values else "b"} for value in [*values, *"pqrstu"]]
    assert f"── {listed} →" in dtviz.to_text(dtviz.cart(rows, prune=False, min_leaf=1, categorical=["x"]))


def test_a_splits_mean_comes_before_its_question(body_mass):
    scene = dtviz.draw(body_mass).drawing.scene
    root = sorted(texts_of(groups_of(scene, "node")[0].items), key=lambda text: text.x)
    assert [text.text for text in root] == ["4,202", "species?", "n = 342"]
    assert "Before each question is the mean body_mass_g of the rows" in words_of(dtviz.draw(body_mass))


def test_only_a_leaf_has_a_share_of_correct_rows(species):
    lines = lines_of(dtviz.draw(species, layout="outline").drawing.scene, "node")
    assert lines[0] == ["All rows", "344", "100%"]


def test_a_weight_is_never_called_rows():
    table = dtviz.read_table("weather")
    weights = np.where(table.classes.codes == table.classes.values.index("yes"), 10.0, 1.0)
    figure = dtviz.draw(dtviz.cart(replace(table, weights=weights), max_depth=1, prune=False, min_leaf=1))
    words = words_of(figure)
    assert "14 rows in 2 groups" in words and "all rows: 95%" in words
    assert "88% (weighted)" in words  # where nearly all play, the news is the low group
    assert "Weight" in words and "Branch width shows weight" in words and "Share" not in words


def test_a_tree_of_one_leaf_says_that_it_found_nothing():
    dice = np.random.default_rng(0)
    tree = dtviz.cart({"x": dice.random(300), "y": dice.choice(["a", "b"], 300)})
    for layout in ("table", "outline", "cards"):
        assert "No reliable grouping was found for y" in words_of(dtviz.draw(tree, layout=layout))


@pytest.mark.parametrize("layout", ["table", "outline", "cards"])
def test_a_boosted_leaf_is_a_score_and_cover_is_not_rows(layout):
    builder = TreeBuilder()
    builder.add(ScoreValue(cover=70.5), Split("x"))
    builder.add(ScoreValue(prediction=-0.25, cover=50), "leaf", 0, BranchTest("<", 2, missing=True, missing_seen=False))
    builder.add(ScoreValue(prediction=0.5, cover=20.5), "leaf", 0, BranchTest(">=", 2))
    tree = builder.build(TreeInfo(task="regression", boosted=True))
    words = words_of(dtviz.draw(tree, layout=layout))
    assert "Each leaf is a score" in words and "cover" in words.lower() and "< 2 or missing" in words
    assert "Rows" not in words and "n = " not in words


def test_a_regression_split_plots_its_target(body_mass):
    table = dtviz.read_table("penguins", target="body_mass_g")
    diagram = dtviz.draw(body_mass, show="+histogram", data=table).drawing.diagram
    plot, masses = diagram.boxes[0].content.plot, table.target.numbers
    assert diagram.layout == "cards" and (plot.bottom, plot.top) == ("2700", "6300")
    means = [masses.min() + height * np.ptp(masses) for height in plot.means]
    assert means == pytest.approx([body_mass.nodes[child]["mean"] for child in body_mass.successors(0)])


def test_lendings_grades_are_not_one_branch():
    table = dtviz.read_table(reference("data/lending.csv"))
    tree = dtviz.id3(replace(table, features=(table.columns["sub_grade"],)))
    assert len(tree) == 36 and 6 <= len(dtviz.draw(tree).drawing.diagram.boxes) <= 15


def test_typed_numbers_are_drawn_as_cards_with_no_invented_figure():
    figure = dtviz.draw(dtviz.from_dict({"Years < 4.5": [5.11, {"Hits < 117.5": [6.00, 6.745]}]}))
    assert figure.drawing.diagram.layout == "cards"
    assert sorted(words_of(figure).split()) == sorted(
        ["Years", "Hits", "<", "4.5", "≥", "4.5", "<", "117.5", "≥", "117.5", "5.110", "6.000", "6.745"]
    )


def test_a_moved_threshold_takes_its_old_figures_away(caplog):
    tree = dtviz.cart("penguins", max_depth=1)
    assert "215" in words_of(dtviz.draw(tree))
    for child in tree.successors(0):
        tree.edges[0, child]["value"] = 185
    figure = dtviz.draw(tree)
    assert "185" in words_of(figure) and "215" not in words_of(figure) + dtviz.to_rules(tree) + dtviz.to_text(tree)
    assert "tests have changed" in caplog.text
