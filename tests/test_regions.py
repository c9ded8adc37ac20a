"""The regions that are plotted are those that the tree predicts."""

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation
from sklearn.tree import DecisionTreeRegressor

import dtviz
from dtviz.diagram.regions.cells import ensemble_outputs, intervals_of
from dtviz.graphics.scene import Text, shapes
from dtviz.importers.sources import source_of
from dtviz.learn.tree_data import model_table
from dtviz.tree.info import info_of
from support import PROJECT, module, overlap, pdf_text


def label_at(plane, x, y):
    (patch,) = [each for each in plane.patches if each.low[0] < x <= each.high[0] and each.low[1] < y <= each.high[1]]
    return patch


@pytest.mark.parametrize("learner", [dtviz.id3, dtviz.c45, dtviz.cart])
def test_every_point_of_the_plane_has_the_colour_of_its_prediction(learner):
    table = dtviz.read_table("iris", ignore=["petallength", "petalwidth"])
    tree = learner(table)
    plane = dtviz.regions(tree, table, "sepallength", "sepalwidth").plane
    dice = np.random.default_rng(0)
    xs, ys = (dice.uniform(axis.low, axis.high, 300) for axis in (plane.x, plane.y))
    predicted = dtviz.predict(tree, {"sepallength": xs, "sepalwidth": ys}).classes
    pairs = {(label_at(plane, x, y).color, label) for x, y, label in zip(xs, ys, predicted, strict=True)}
    assert len(pairs) == len({color for color, _ in pairs}) == 3
    assert len(plane.dots) == 150 and not any("also asks" in note for note in plane.notes)


def test_other_features_are_averaged_out_as_scikit_learn_does_and_the_plot_says_so():
    frame = pd.read_csv(PROJECT / "datasets" / "iris.csv").drop(columns="class")
    x, y = frame.drop(columns="sepallength"), frame["sepallength"]
    model = DecisionTreeRegressor(max_depth=4, min_samples_leaf=8, random_state=0).fit(x, y)
    tree = dtviz.cart(frame, "sepallength", max_depth=4, min_leaf=8, prune=False)
    plane = dtviz.regions(tree, frame, "petallength").plane
    middles = [(step.left + step.right) / 2 for step in plane.steps]
    theirs = [model.predict(x.assign(petallength=middle)).mean() for middle in middles]
    assert [step.level for step in plane.steps] == pytest.approx(theirs)
    assert any("also asks about sepalwidth" in note for note in plane.notes)


def test_the_most_important_features_are_the_default():
    plane = dtviz.regions(dtviz.id3("watermelon", max_depth=2), "watermelon").plane
    assert plane.x.title == "纹理" and [label.text for label in plane.x.labels] == ["清晰", "稍糊", "模糊"]


def test_a_rate_is_the_leafs_own():
    tree = dtviz.cart("bank", max_leaves=2)
    plane = dtviz.regions(tree, "bank").plane
    assert sorted(patch.label for patch in plane.patches if patch.label) == ["10%", "64%"]
    assert "The dots are 1,500 rows picked at random from 4,521." in plane.notes
    assert "The tree does not split on age or job." in dtviz.regions(tree, "bank", "age", "job").plane.notes


@pytest.mark.parametrize("arguments", [("iris",), ("bank", None, "job", "month"), ("penguins", "body_mass_g", "year")])
def test_no_text_overlaps_or_leaves_the_picture(arguments):
    table = dtviz.read_table(arguments[0], target=(*arguments, None)[1])
    scene = dtviz.regions(dtviz.fit(table), table, *arguments[2:]).scene
    texts = [each for each in shapes(scene.items) if isinstance(each, Text)]
    boxes = [(each.x, each.y - each.size * 0.7, each.width, each.size * 0.8) for each in texts]
    assert all(x >= 0 and x + width <= scene.width and 0 <= y <= scene.height for x, y, width, _ in boxes)
    assert not any(overlap(box, other) for index, box in enumerate(boxes) for other in boxes[:index])


def test_the_command(cli, tmp_path):
    assert cli("draw", "iris", "-o", "t.json").status == 0
    assert "--data" in cli("regions", "t.json", "-o", "r.pdf").err
    assert "Did you mean 'petalwidth'" in cli("regions", "iris", "--x", "petal width", "-o", "r.pdf").err
    assert cli("regions", "t.json", "--data", "iris", "--title", "Irises", "-o", "r.pdf").status == 0
    assert {"Irises", "2.45", "Iris-setosa"} <= set(pdf_text(tmp_path / "r.pdf").split())
    assert cli("regions", "iris", "-o", "r.pptx", "-o", "r.tex").status == 0
    (slide,) = Presentation(tmp_path / "r.pptx").slides
    assert "2.45" in [shape.text for shape in slide.shapes if shape.has_text_frame]
    assert "2.45}" in (tmp_path / "r.tex").read_text("utf-8")


FEW = {"n_estimators": 6, "random_state": 0}
ENSEMBLES = {
    **{f"sklearn.ensemble.{name}": FEW for name in ("RandomForest", "AdaBoost", "GradientBoosting")},
    "sklearn.ensemble.HistGradientBoosting": {"max_iter": 6},
    "lightgbm.LGBM": FEW | {"verbose": -1},
    "xgboost.XGB": FEW,
}


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("kind", ENSEMBLES)
def test_a_whole_model_predicts_each_cell_as_its_library_does(kind, classes):
    library, _, name = kind.rpartition(".")
    options = ENSEMBLES[kind] | ({"objective": "count:poisson"} if name == "XGB" and not classes else {})
    model = getattr(module(library), name + ("Classifier" if classes else "Regressor"))(**options)
    random = np.random.default_rng(0)
    X = random.integers(0, 30, (200, 2)).astype(float)
    y = X[:, 0] + X[:, 1] / 2 + random.uniform(0, 12, 200)
    y = (y * classes // 57).astype(int) if classes else y
    trees = source_of(model.fit(X, y)).trees((X, y))
    table = model_table(trees, (X, y))
    axes = [intervals_of(trees, table.columns[name]) for name in info_of(trees[0]).features]
    outputs = ensemble_outputs(trees, table, *axes)
    middles = [(each.edges[1:] + each.edges[:-1]) / 2 for each in axes]
    cells = np.stack(np.meshgrid(*middles, indexing="ij"), axis=-1).reshape(-1, 2)
    ours = outputs.reshape(len(cells), -1)
    if type(model).__name__ == "AdaBoostClassifier":  # its probabilities are a rescaling of the votes
        assert (ours.argmax(axis=1) == model.predict(cells)).all()
    else:
        assert ours == pytest.approx(
            model.predict_proba(cells) if classes else model.predict(cells)[:, None], rel=1e-4, abs=1e-6
        )
    assert "trees together" in " ".join(dtviz.regions(model, (X, y)).plane.notes)


def test_one_tree_of_a_model_has_true_rates_short_ticks_and_any_feature():
    from sklearn.ensemble import RandomForestClassifier

    X = np.random.default_rng(1).normal(size=(80, 2))
    y = (X[:, 0] + np.random.default_rng(2).normal(size=80) > 0).astype(int)
    forest = RandomForestClassifier(2, max_depth=1, max_features=None, random_state=0).fit(X, y)
    plane = dtviz.regions(forest, (X, y), "x0", "x1", index=0, positive=1).plane
    left = X[:, 0] <= forest.estimators_[0].tree_.threshold[0]
    assert {patch.label for patch in plane.patches} == {f"{y[side].mean():.0%}" for side in (left, ~left)}
    assert all(len(label.text) <= 6 for label in plane.x.labels)


def test_a_saved_booster_takes_the_tables_names_for_its_classes_and_plots_the_features_that_matter(tmp_path):
    X = np.random.default_rng(0).normal(size=(300, 4))
    codes = (X[:, 3] > 0) + (X[:, 3] > 0) * (X[:, 1] > 0) * 1
    module("xgboost").XGBClassifier(n_estimators=8).fit(X, codes).save_model(tmp_path / "model.json")
    names = np.array(["zebra", "ant", "moth"])  # not in the order of a label encoder
    table = {f"f{place}": X[:, place] for place in range(4)} | {"animal": names[codes]}
    plane = dtviz.regions(tmp_path / "model.json", table).plane
    assert (plane.x.title, plane.y.title) == ("f1", "f3")
    assert "0 = zebra, 1 = ant, 2 = moth" in " ".join(plane.notes)
    assert {dot.color for dot in plane.dots} == {entry.color for entry in plane.legend}
    with pytest.raises(dtviz.DtvizError, match="do not match the classes"):
        dtviz.regions(
            tmp_path / "model.json", table | {"animal": np.where(codes == 2, "a", np.where(X[:, 0] > 0, "b", "c"))}
        )
