"""Printouts that the real programs make, among other lines, predict as their makers do and keep their figures."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fitted_models import NUMBERS, as_categories, assert_same_leaves, classes, sample
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_graphviz, export_text

import dtviz
from dtviz.importers.sources import source_of
from support import PROJECT, module, reference, run, unavailable

CASES = Path(__file__).with_name("printouts")
FRAME, Y = sample(missing=0)
X, BAND = FRAME[NUMBERS], pd.Series(np.array(["low band", "mid", "top"])[classes(Y, 3)], name="band")
WEKA = Path("/usr/share/java/weka.jar")


@pytest.fixture
def saved(tmp_path):
    def call(text, name="run.txt"):
        (path := tmp_path / name).write_text(f"Loaded {{'rows': 300}}\nalpha = 0.1\n{text}\nAccuracy: 0.93\n", "utf-8")
        assert source_of(path).kind == "model"
        return path

    return call


def of_leaves(tree, name):
    return [tree.nodes[node].get(name) for node in tree if not tree[node]]


def words(tree):
    return " ".join(dtviz.to_text(tree).split())


@pytest.mark.parametrize(
    ("name", "answers", "rows"),
    [
        ("export-text.txt", ["skip", "buy", "skip"], [None] * 3),
        ("j48.txt", ["skip", "buy", "skip"], [20, 25, 5]),
        ("sklearn.dot", [0, 1], [4, 6]),
        ("rpart.txt", ["buy", "skip"], [30, 20]),
        ("spark.txt", [1, 0], [None] * 2),
    ],
)
def test_small_printouts(name, answers, rows, cli):
    tree = dtviz.load_tree(CASES / name)
    assert (of_leaves(tree, "prediction"), of_leaves(tree, "samples")) == (answers, rows)
    drawn = cli("draw", CASES / name, "-o", "tree.svg", "-o", "tree.html", "-o", "tree.sql", "-o", "tree.tree")
    assert drawn.status == 0
    assert ("thresholds are rounded" in words(tree)) == (name != "spark.txt")


@pytest.mark.parametrize(
    ("export", "options"),
    [
        (export_text, {}),
        (export_text, {"show_weights": True, "spacing": 1}),
        (export_graphviz, {}),
        (export_graphviz, {"special_characters": True, "filled": True, "node_ids": True, "leaves_parallel": True}),
        (export_graphviz, {"label": "none", "impurity": False, "proportion": True}),
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_scikit_learn(export, options, named, saved):
    model = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, BAND)
    names = {"feature_names": NUMBERS, "class_names": list(model.classes_)} if named else {}
    path, table = saved(export(model, **options, **names)), X.join(BAND)
    counted = dtviz.from_sklearn(path, data=table)
    assert dtviz.predict(counted, X).classes == model.predict(X).tolist()
    assert of_leaves(counted, "counts") == pd.crosstab(model.apply(X), BAND).to_dict("records")
    if named:
        alone = dtviz.load_tree(path)
        assert dtviz.predict(alone, X).classes == model.predict(X).tolist()
        gives_rows = options.get("show_weights", export is export_graphviz) and "proportion" not in options
        assert of_leaves(alone, "samples") == [each if gives_rows else None for each in of_leaves(counted, "samples")]
        assert not gives_rows or alone.nodes[0]["counts"] == counted.nodes[0]["counts"]

    regressor = DecisionTreeRegressor(max_depth=3).fit(X, Y)
    tree = dtviz.from_sklearn(saved(export(regressor, **options)), feature_names=NUMBERS)
    np.testing.assert_allclose(dtviz.predict(tree, X).values, regressor.predict(X), atol=0.005)
    if export is export_graphviz and not options:
        assert (tree.nodes[0]["mean"], tree.nodes[0]["sd"]) == pytest.approx((Y.mean(), Y.std(ddof=0)), abs=1e-3)


def test_many_classes_and_weights_in_dot(saved):
    model = DecisionTreeClassifier(max_depth=2, class_weight={0: 9}).fit(X, classes(Y, 20))
    tree = dtviz.load_tree(saved(export_graphviz(model, feature_names=NUMBERS)))
    np.testing.assert_allclose(dtviz.predict(tree, X).probabilities, model.predict_proba(X))
    assert tree.nodes[0]["samples"] == 300 and "not the true rates" in words(tree)


@pytest.mark.parametrize("export", [export_text, export_graphviz])
def test_a_part_that_was_left_out_is_open(export, saved):
    model = DecisionTreeClassifier().fit(X, BAND)
    tree = dtviz.load_tree(saved(export(model, feature_names=NUMBERS, max_depth=0)))
    assert of_leaves(tree, "reason") == ["open", "open"]
    with pytest.raises(dtviz.TreeError):
        dtviz.predict(tree, X)


def test_data_undoes_dummies_and_finds_the_features_after_an_id_and_the_target(saved):
    dummies = pd.get_dummies(FRAME)
    model = DecisionTreeClassifier(max_depth=4).fit(dummies, BAND)
    tree = dtviz.from_sklearn(saved(export_text(model, feature_names=list(dummies))), data=FRAME.join(BAND))
    assert_same_leaves(tree, FRAME, model.apply(dummies))
    model = DecisionTreeRegressor(max_depth=3).fit(X, Y)
    tree = dtviz.from_sklearn(saved(export_text(model)), data=Y.to_frame().join(X).rename_axis("Id").reset_index())
    assert (tree.graph["target"], tree.graph["features"]) == ("y", NUMBERS)


def test_a_table_whose_columns_are_in_other_places_is_refused(saved):
    path = saved(export_text(DecisionTreeClassifier(max_depth=3).fit(X, BAND)))
    with pytest.raises(dtviz.TableError, match="only by place"):
        dtviz.from_sklearn(path, data=X.join(BAND).iloc[:, [2, 0, 1, 3]])


def test_several_trees_in_a_long_log(saved, cli):
    texts = [export_text(DecisionTreeClassifier(max_depth=depth).fit(X, BAND)) for depth in (1, 2)]
    path = saved("epoch 1, loss 0.5\n" * 9000 + "".join(f"12:00:01 INFO {text}\n" for text in texts), "train.log")
    assert [len(dtviz.from_sklearn(path, index)) for index in (0, 1)] == [3, 7]
    assert "one tree of" not in cli("draw", path).out


@pytest.mark.parametrize("form", ["dump_model", "get_dump"])
def test_xgboost(form, saved, tmp_path):
    xgboost, (frame, y) = module("xgboost"), sample()
    rows = as_categories(frame).assign(many=frame["count"] > 4).drop(columns="count")
    matrix = xgboost.DMatrix(rows, y, enable_categorical=True)
    booster = xgboost.train({"max_depth": 5, "nthread": 1}, matrix, 2)
    booster.dump_model(tmp_path / "dump", with_stats=True)
    path = saved((tmp_path / "dump").read_text() if form == "dump_model" else repr(booster.get_dump()))
    for index in range(2):
        tree = dtviz.from_xgboost(path, index, data=rows.join(y))
        assert {"many", "colour", "weight"} <= set(tree.graph["features"])
        assert_same_leaves(tree, rows, booster.predict(matrix, pred_leaf=True)[:, index])
        expected = dtviz.predict(dtviz.from_xgboost(booster, index), rows).values
        np.testing.assert_allclose(dtviz.predict(tree, rows).values, expected, atol=1e-7)
    alone = dtviz.load_tree(path)
    assert alone.nodes[0].get("cover") == (300 if form == "dump_model" else None)
    assert "one tree of 2" in words(alone) and "only by number" in words(alone)


SPARK = """RandomForestRegressionModel: uid=rfr_1, numTrees=2, numFeatures=3
  Tree 0 (weight 1.0):
    Predict: 4.0
  Tree 1 (weight 1.0):
    If (feature 1 in {0.0,2.0})
     If (feature 0 <= -1.5E-4)
      Predict: 1.0
     Else (feature 0 > -1.5E-4)
      Predict: 2.0
    Else (feature 1 not in {0.0,2.0})
     Predict: 3.0
"""


@pytest.mark.parametrize("text", [SPARK, re.sub(r"\n +", "\n", SPARK), repr(SPARK)], ids=["as is", "flat", "repr"])
def test_spark(text, saved):
    tree = dtviz.from_sklearn(saved(text), 1)
    assert dtviz.predict(tree, {"feature 0": [-1, 0, 0], "feature 1": [2, 0, 1]}).values.tolist() == [1, 2, 3]
    with pytest.raises(dtviz.TableError, match="'sky' only by number"):
        dtviz.from_sklearn(saved(text), 1, data={"x": [-1, 1], "sky": ["wet", "dry"], "y": [1, 3]})


R_MODELS = {
    "rpart classes": "rpart(band ~ . - y, rows, cp = 0.005)",
    "rpart numbers": "rpart(y ~ . - band, rows)",
    "rpart priors": "rpart(band ~ . - y, rows, parms = list(prior = c(0.6, 0.3, 0.1)))",
    "ctree classes": "ctree(band ~ . - y, rows)",
    "ctree numbers": "ctree(y ~ . - band, rows, control = ctree_control(multiway = TRUE))",
    "party of rpart": "as.party(rpart(band ~ . - y, rows))",
}
R_ROWS = FRAME.assign(change=pd.cut(FRAME["change"], 3).astype(str).str.replace(" ", "")).join(BAND).join(Y)


@pytest.fixture(scope="module")
def printed_by_r(tmp_path_factory):
    """For each model, its printout and its predictions."""
    if "partykit" not in run("Rscript", "-e", "cat(rownames(installed.packages()))"):
        unavailable("R's partykit is not installed")
    folder = tmp_path_factory.mktemp("r")
    R_ROWS.to_csv(folder / "rows.csv", index=False)
    lines = ["library(rpart); library(partykit); rows <- read.csv('rows.csv', stringsAsFactors = TRUE)"]
    for name, model in R_MODELS.items():
        kind = ", type = 'class'" if name in ("rpart classes", "rpart priors") else ""
        lines.append(f"fit <- {model}; capture.output(print(fit), file = '{name}.txt')")
        lines.append(f"writeLines(as.character(predict(fit, rows{kind})), '{name}.out')")
    run("Rscript", "-e", "; ".join(lines), cwd=folder)
    return {name: [(folder / f"{name}.{end}").read_text() for end in ("txt", "out")] for name in R_MODELS}


@pytest.mark.parametrize("name", R_MODELS)
def test_r(name, printed_by_r, saved):
    text, theirs = printed_by_r[name]
    tree, counted = (dtviz.from_sklearn(saved(text), data=data) for data in (None, R_ROWS))
    ours = dtviz.predict(tree, R_ROWS)
    if "numbers" in name:
        np.testing.assert_allclose(ours.values, np.array(theirs.split(), float), atol=1e-3)
        assert of_leaves(tree, "sd") == pytest.approx(of_leaves(counted, "sd"), abs=0.02)
    else:
        assert ours.classes == theirs.splitlines()
    assert len(tree) > 6 and of_leaves(tree, "samples") == of_leaves(counted, "samples")
    assert of_leaves(tree, "counts") == (
        of_leaves(counted, "counts") if name == "rpart classes" else [None] * len(of_leaves(tree, "counts"))
    )
    assert not any(of_leaves(counted, "note"))
    knitted = dtviz.load_tree(saved(re.sub("(?m)^", "## ", text)))
    assert dict(knitted.nodes) == dict(tree.nodes)


def test_a_class_that_rpart_never_predicts_gets_its_name_from_the_data(saved):
    path = saved("1) root 6 1 no (0.833 0.167)\n 2) x< 3.5 3 0 no (1 0) *\n 3) x>=3.5 3 1 no (0.667 0.333) *")
    assert dtviz.load_tree(path).nodes[0]["counts"] == {"no": 5, "class 2": 1}
    table = {"left": ["no"] * 5 + ["yes"], "x": [1, 2, 3, 4, 5, 6]}
    assert dtviz.from_sklearn(path, data=table).nodes[0]["counts"] == {"no": 5, "yes": 1}


def test_shares_that_rpart_printed_with_few_digits(saved):
    text = "1) root 3000 1111 b (0.37 0.63)\n2) x< 1 1000 {} a (0.62 0.38) *\n3) x>=1 2000 488 b (0.24 0.76) *"
    assert dtviz.load_tree(saved(text.format(377))).nodes[1]["counts"] == {"a": 623, "b": 377}
    assert "counts" not in dtviz.load_tree(saved(text.format(380))).nodes[1]


def test_the_package_tree(saved):
    lines = ["1) root 9 12.4 no ( 0.56 0.44 )", "2) sky: fog,sun 5 6.7 no ( 0.60 0.40 )", "4) x < 2.5 3 0 no ( 1 0 ) *"]
    lines += ["5) x > 2.5 2 0 yes ( 0 1 ) *", "3) sky: rain 4 5.5 no ( 0.50 0.50 ) *"]
    tree = dtviz.load_tree(saved("\n".join(lines)))
    assert dtviz.predict(tree, {"sky": ["fog", "sun", "rain"], "x": [2, 3, 3]}).classes == ["no", "yes", "no"]


def test_partykits_cut_of_an_ordered_factor(saved):
    path = saved(
        "[1] root\n|   [2] size <= medium: a (n = 2, err = 0.0%)\n|   [3] size > medium: b (n = 1, err = 0.0%)"
    )
    assert "≤ medium" in words(dtviz.load_tree(path))
    table = {"size": ["large", "small", "medium"], "kind": ["b", "a", "a"]}
    assert dtviz.predict(dtviz.from_sklearn(path, data=table), table).classes == table["kind"]


@pytest.mark.parametrize(
    ("learner", "table", "options"),
    [
        ("J48", "credit-g", []),
        ("J48", "contact-lenses", ["-B", "-U"]),
        ("Id3", "contact-lenses", []),
        ("REPTree", "credit-g", []),
        ("REPTree", "cpu.with.vendor", []),
        ("RandomTree", "weather.numeric", []),
    ],
)
def test_weka(learner, table, options, saved):
    arff = Path("/usr/share/doc/weka/examples") / f"{table}.arff"
    if not (WEKA.is_file() and arff.is_file()):
        unavailable("Weka is not installed")
    command = ["-cp", WEKA, f"weka.classifiers.trees.{learner}", "-t", arff, *options]
    tree = dtviz.load_tree(saved(run("java", *command, "-no-cv")))
    theirs = [
        line.split()[2] for line in run("java", *command, "-T", arff, "-p", 0).splitlines() if re.match(r" +\d+ ", line)
    ]
    ours = dtviz.predict(tree, arff)
    if ours.labels:
        assert ours.classes == [each.partition(":")[2] for each in theirs]
    else:
        np.testing.assert_allclose(ours.values, np.array(theirs, float), atol=0.006)
    assert len(tree) > 3 and tree.nodes[0].get("samples") == (None if learner == "Id3" else len(theirs))


def test_wekas_branches_alone_and_its_single_leaf(saved):
    branches = "\n".join((CASES / "j48.txt").read_text().splitlines()[3:7])
    assert of_leaves(dtviz.load_tree(saved(branches)), "note") == ["err = 3", None, "err = 2"]
    leaf = dtviz.load_tree(saved("J48 pruned tree\n------------------\n: yes (14.0/5.0)\n\nSize of the tree : \t1"))
    assert (of_leaves(leaf, "prediction"), of_leaves(leaf, "samples")) == (["yes"], [14])


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("watermelon", {}),
        ("weather-numeric", {"algorithm": "c45"}),
        ("penguins", {}),
        ("penguins", {"target": "body_mass_g"}),
        ("bank", {"algorithm": "cart"}),
    ],
)
def test_our_own_text_tree(table, options, lang, saved):
    original = dtviz.fit(table, **options)
    tree = dtviz.load_tree(saved(dtviz.to_text(original, lang=lang)))
    ours, theirs = dtviz.predict(tree, table), dtviz.predict(original, table)
    assert len(tree) == len(original) and len(set(zip(ours.leaves, theirs.leaves, strict=True))) == len(
        set(theirs.leaves)
    )
    assert ours.classes == theirs.classes if theirs.labels else np.allclose(ours.values, theirs.values, atol=0.5)
    assert sorted(of_leaves(tree, "samples")) == sorted(of_leaves(original, "samples"))
    if table == "watermelon":
        assert dict(tree.nodes(data="counts")) == dict(original.nodes(data="counts"))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("unit", [{}, {"size": "$"}, {"size": "parcels"}])
@pytest.mark.parametrize("cut", [-12, 16_940, 21_613.5, 2_500_000, 3e8, 4e9, 5e12])
def test_our_own_text_tree_with_commas_multiples_and_units(cut, unit, lang, saved):
    rows = {"size": [cut - 1, cut, cut + 1, cut + 2], "kind": ["low", "low", "high", "high"]}
    original = dtviz.edit(rows, unit=unit).split(0, "size", cut).tree
    tree = dtviz.load_tree(saved(dtviz.to_text(original, lang=lang)))
    assert [(test["op"], test["value"]) for test in tree[0].values()] == [("<=", cut), (">", cut)]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_our_own_text_tree_with_rare_values_and_a_rate_over_99_percent(lang, saved):
    towns = ["Ayr"] * 300 + ["Bath"] * 300 + ["Crewe"] * 200 + ["Deal"] * 50 + ["Ely", "Frome"] * 4
    rows = {"town": towns, "left": ["no"] + ["yes"] * 799 + ["no"] * 58}
    text = dtviz.to_text(original := dtviz.fit(rows, max_leaves=2), lang=lang)
    assert ">99%" in text and re.search("Deal (or other|或 其他)", text)
    assert dtviz.predict(dtviz.load_tree(saved(text)), rows).classes == dtviz.predict(original, rows).classes


@pytest.mark.parametrize("name", ["export-text.txt", "j48.txt", "sklearn.dot", "rpart.txt", "spark.txt"])
def test_a_printout_that_lacks_a_line_is_refused(name, saved):
    lines = (CASES / name).read_text().splitlines()
    last_leaf = max(place for place, line in enumerate(lines) if re.search(r"skip|Predict|0 -> 2", line))
    with pytest.raises(dtviz.TreeError, match=r"run.txt, line \d+: the tree is cut short"):
        dtviz.load_tree(saved("\n".join(lines[:last_leaf] + lines[last_leaf + 1 :])))


def test_limits(saved, monkeypatch):
    chain = "".join(f"If (feature 0 <= {cut})\nPredict: 0.0\nElse (feature 0 > {cut})\n" for cut in range(10_001))
    with pytest.raises(dtviz.LimitError, match="levels deep"):
        dtviz.load_tree(saved(chain + "Predict: 1.0"))
    monkeypatch.setattr("dtviz.limits.PRINTOUT_BYTES", 99)
    with pytest.raises(dtviz.LimitError, match="over 99 bytes"):
        dtviz.load_tree(CASES / "rpart.txt")


def test_no_table_is_taken_for_a_printout(tmp_path):
    tables = [*(PROJECT / "datasets").glob("*.[ct][sx][vt]"), *reference("data").glob("**/*.[ca][sr][vf]*")]
    for table in tables:
        (tmp_path / "table.txt").write_bytes(table.read_bytes()[:70_000])
        assert source_of(tmp_path / "table.txt").kind == "table", table
    assert len(tables) > 40


@pytest.mark.parametrize("rows", ["1e999", "1e-320"])
def test_a_size_that_no_table_has_is_refused(rows, saved):
    with pytest.raises(dtviz.TreeError, match="this is no number of rows"):
        dtviz.load_tree(saved(f"0:[a<1] yes=1,no=2,missing=1\n1:leaf=0.5,cover={rows}\n2:leaf=-0.5,cover=2\n"))
