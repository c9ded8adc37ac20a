"""Lessons on ensembles, against scikit-learn and Li Hang's example."""

import re
from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from decks import parts_of, script, slide_text, titled
from equations import equalities, false_equations
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor

import dtviz
from dtviz.documents.math import Formula, as_text
from dtviz.documents.slides.content.pictures import TreeDetail, TreePicture
from dtviz.learn.algorithms import algorithm_named
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import Learner
from dtviz.learn.working.ensembles import grow_ensemble
from dtviz.table.model import Categorical, Numeric, Table

LI_HANG = {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
NUMBERS = np.random.default_rng(3).normal(size=(60, 4)).astype(np.float32).astype(float)
SIGNAL = NUMBERS[:, 0] + NUMBERS[:, 1] ** 2 + np.random.default_rng(4).normal(size=60)


def grown(kind, target, size, depth=1):
    table = Table(target, tuple(Numeric(f"x{place}", column) for place, column in enumerate(NUMBERS.T)))
    options = LearnOptions(algorithm="cart", prune=False, min_leaf=1, max_depth=depth)
    return grow_ensemble(kind, table, Learner(algorithm_named("cart", options, table), options), size)


def classes(*cuts):
    return Categorical("y", tuple("abc"[: len(cuts) + 1]), np.digitize(SIGNAL, cuts))


@pytest.mark.parametrize("target", [classes(1), classes(0, 1.5)])
def test_adaboost_is_scikit_learns_with_half_the_alpha(target):
    ours, theirs = grown("adaboost", target, 8), AdaBoostClassifier(n_estimators=8).fit(NUMBERS, target.codes)
    assert [each.error for each in ours.members] == pytest.approx(theirs.estimator_errors_)
    assert [2 * each.say for each in ours.members] == pytest.approx(theirs.estimator_weights_)
    for member, stump in zip(ours.members, theirs.estimators_, strict=True):
        assert np.bincount(target.codes, member.before) == pytest.approx(stump.tree_.value[0, 0])
    assert ours.answers(ours.output()).tolist() == theirs.predict(NUMBERS).tolist()


@pytest.mark.parametrize("depth", [1, 2])
def test_the_residuals_are_scikit_learns(depth):
    theirs = GradientBoostingRegressor(n_estimators=6, max_depth=depth, learning_rate=0.5).fit(NUMBERS, SIGNAL)
    ours = grown("boosting", Numeric("y", SIGNAL), 6, depth)
    for member, predicted in zip(ours.members, theirs.staged_predict(NUMBERS), strict=True):
        assert member.after == pytest.approx(SIGNAL - predicted)
    assert ours.output()[:, 0] == pytest.approx(theirs.predict(NUMBERS))


def test_a_forest_asks_only_what_each_node_drew_and_votes_out_of_the_bag():
    forest = grown("forest", classes(1), 9, depth=None)
    for member in forest.members:
        splits = {node: feature for node, feature in member.tree.nodes(data="feature") if feature}
        assert len(splits) > 3 and all(feature in member.features[node] for node, feature in splits.items())
        assert {len(member.features[node]) for node in splits} == {2}
    for row, answer in enumerate(forest.answers(forest.output(out_of_bag=True))):
        votes = Counter(each.predictions[row] for each in forest.members if row not in each.drew)
        assert answer == int(votes[1] > votes[0]) if votes else np.isnan(answer)


def test_li_hangs_ten_points():
    text = script(dtviz.slides(LI_HANG, ensemble="adaboost"))
    assert re.findall(r"(?m)^e = .* ([\d.]+)$", text) == ["0.3000", "0.2143", "0.1818"]
    assert re.findall(r"(?m)^α = .* ([\d.]+)$", text)[:2] == ["0.4236", "0.6496"] and "error rate = 0/10 = 0" in text


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (LI_HANG, {"ensemble": "adaboost"}),
        ("contact-lenses", {"ensemble": "adaboost"}),
        ("watermelon-missing", {"ensemble": "boosting"}),
        ("weather-numeric", {"ensemble": "boosting", "target": "humidity", "numeric": "humidity"}),
        ("watermelon", {"ensemble": "bagging"}),
        ("weather-numeric", {"ensemble": "forest", "target": "humidity", "numeric": "humidity"}),
    ],
)
def test_every_equation_is_true_as_printed(data, options):
    deck, key = dtviz.slides(data, **options), dtviz.worksheet(data, answers=True, **options)
    blocks = [block for section in key.sheets[0].sections for block in section.every_block if block.kind == "equations"]
    for formulas in (parts_of(deck, Formula), [each for block in blocks for line in block.lines for each in line]):
        lines = [as_text(each.whole) for each in formulas if not each.is_definition]
        assert false_equations(lines) == [] and sum(any(equalities(line)) for line in lines) >= 2
        # An approximate sum is out by no more than its rounded terms can make it.
        for line in lines:
            for worked, stated, slack in equalities(line.replace("≈", "=")):
                assert abs(worked - stated) <= 40 * slack + 1e-9, line
    assert len(re.findall(rb"\{\d:[A-Z]+:", key.render("moodle"))) >= 6


def test_the_grid_of_votes_adds_up_to_the_error_under_it():
    slide = titled(dtviz.slides("watermelon-english", ensemble="bagging"), "out of the bag test")
    (grid,), said = slide.left, slide_text(slide)
    *trees, together = ([each and each.color for each in line.answers] for line in grid.lines)
    assert len(grid.rows) == 17 and len(trees) == 5
    for winner, *votes in zip(together, *trees, strict=True):
        counts = Counter(filter(None, votes))
        assert counts[winner] == max(counts.values()) if counts else winner is None
    wrong = [winner != row.color for winner, row in zip(together, grid.rows, strict=True) if winner]
    assert wrong == [each.hollow for each in grid.lines[-1].answers if each]
    assert f"error rate = {sum(wrong)}/{len(wrong)} " in said and any(wrong)


def test_a_boosting_round_marks_each_leafs_mean_over_its_own_rows():
    deck = dtviz.slides("weather-numeric", ensemble="boosting", target="humidity", numeric="humidity")
    leaves = groupby(titled(deck, "Tree 2 predicts").left[0].bars, lambda bar: bar.mark)
    means = [(mark, np.mean([bar.value for bar in bars])) for mark, bars in leaves]
    assert len(means) == 2 and all(mark == pytest.approx(mean) for mark, mean in means)


def test_the_unstable_tree_differs_where_it_is_marked():
    trees = titled(dtviz.slides("weather", ensemble="bagging"), "another tree grows").blocks
    whole, other = (each.tree.nodes[each.current]["feature"] for each in trees if isinstance(each, TreePicture))
    assert whole != other


@pytest.mark.parametrize(
    ("data", "options", "said"),
    [
        ("penguins", {"ensemble": "adaboost", "target": "body_mass_g"}, "predicts classes"),
        ("iris", {"ensemble": "boosting"}, "a number or two classes"),
        (LI_HANG, {"ensemble": "forest"}, "more features"),
        ("weather", {"ensemble": "bagging", "algorithm": "id3"}, "unpruned CART"),
        ({"x": list("aabb"), "y": list("ppqq")}, {"ensemble": "adaboost"}, "already perfect"),
    ],
)
def test_a_table_that_does_not_suit_gets_one_error(data, options, said):
    for make in (dtviz.slides, dtviz.worksheet):
        with pytest.raises(dtviz.DtvizError, match=said):
            make(data, **options)


def test_an_excerpt_of_the_votes_has_every_row_that_the_trees_dispute():
    deck = dtviz.slides("iris", ensemble="forest")
    (grid,), (left_out,) = titled(deck, "vote on each row").left, titled(deck, "out of the bag test").left
    assert sum(len({line.answers[at].color for line in grid.lines}) > 1 for at in range(len(grid.rows))) > 9
    assert sum(each.hollow for each in left_out.lines[-1].answers if each) == 9  # the error is 9/141


def test_a_rounds_bars_stand_in_the_order_of_its_leaves():
    slide = titled(dtviz.slides("watermelon-numeric", ensemble="boosting"), "树 1 拟合")
    assert [round(mark, 3) for mark, _ in groupby(bar.mark for bar in slide.left[0].bars)] == [0.307, -0.346]


def test_a_value_with_no_branch_is_explained_where_a_row_meets_one():
    deck = dtviz.slides("weather", ensemble="bagging")
    # Row 11 is sunny in tree 1, and rows 3 and 12 are overcast in tree 2.
    explained = ["no branch" in slide_text(titled(deck, f"Sample {number} grows")) for number in range(1, 6)]
    assert explained == [True, True, False, False, False]
    assert b"goes with the larger group" in dtviz.worksheet("weather", ensemble="bagging").render("markdown")


def test_a_picture_that_starts_below_the_root_says_so():
    picture = titled(dtviz.slides("weather", ensemble="bagging"), "Sample 1 grows").right[0]
    tops = (next(picture.boxes(TreeDetail(top, picture.made))).content.samples for top in (0, 1))
    assert list(tops) == ["", "part of the tree"]
