"""Reports on a tree or a model that was made earlier."""

import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from support import PROJECT


@pytest.fixture(scope="module")
def tree(bank):
    return dtviz.cart(bank[::2], max_depth=2)


def test_its_own_training_rows_are_recognised(tree, bank, read):
    reader = read(tree, data=bank[::2])
    assert "These are the rows that the tree learnt from." in reader.summary
    assert "not seen" not in reader.summary and "clearly better" not in reader.summary


def test_the_training_table_is_no_test_table(tree, bank, read):
    for reader in (read(tree, test=bank[::2]), read("weather", test="weather")):
        assert "These are the rows that the tree learnt from." in reader.summary and "not seen" not in reader.summary


def test_other_rows_may_be_training_rows(tree, bank, read):
    reader = read(tree, data=bank)
    assert "The tree may have learnt from these rows." in reader.summary and "not seen" not in reader.summary
    assert (reader.groups[-1]["Rows"], reader.tables("change")[0][-1]["Rows (test)"]) == ("2,261", "4,521")
    assert reader.report.evaluation.accuracy == pytest.approx(dtviz.predict(tree, bank).accuracy)


@pytest.mark.parametrize("with_data", [False, True])
def test_a_test_table_is_taken_as_unseen(with_data, tree, bank, read):
    reader = read(tree, data=bank[::2] if with_data else None, test=bank[1::2])
    assert "On rows that it has not seen" in reader.summary and "learnt from these" not in reader.summary
    assert reader.groups == read(bank[::2], algorithm="cart", max_depth=2, test=bank[1::2]).groups


def test_a_bare_dict_takes_its_figures_from_the_data(read):
    tree = dtviz.from_dict({"outlook": {"sunny": "no", "overcast": "yes", "rainy": "yes"}}, target="play")
    assert [(row["Rule"], row["Rate"]) for row in read(tree, data="weather").groups[:3]] == [
        ("outlook = overcast", "100%"),
        ("outlook = rainy", "60%"),
        ("outlook = sunny", "40%"),
    ]
    assert len(tree.nodes[0]) < 4, "the caller's graph is left alone"


def test_a_saved_regression_tree(houses, read, tmp_path):
    dtviz.save_tree(tree := dtviz.cart(houses[:300], alpha=20), tmp_path / "tree.json")
    errors = read(tmp_path / "tree.json", test=houses[300:]).report.evaluation.errors
    assert errors.r2 == pytest.approx(metrics.r2_score(houses.price[300:], dtviz.predict(tree, houses[300:]).values))


@pytest.fixture(scope="module")
def sizes(houses):
    return houses[:200][["area", "noise", "price"]]


def test_a_class_weighted_model_is_described_by_true_counts(bank, read):
    features, cases = bank[["age", "balance", "earlier calls"]], bank.subscribed
    model = DecisionTreeClassifier(max_depth=2, class_weight="balanced").fit(features, cases)
    reader = read(model, data=(features, cases))
    leaves = (cases == "yes").groupby(model.apply(features))
    expected = sorted(zip(leaves.mean(), leaves.size(), strict=True), reverse=True)
    assert [(row["Rate"][:2].strip("%"), row["Rows"]) for row in reader.groups[:-1]] == [
        (f"{100 * rate:.0f}", f"{rows:,}") for rate, rows in expected
    ]
    auc = metrics.roc_auc_score(cases == "yes", model.predict_proba(features)[:, 1])
    scores = reader.tables("quality")[0][0]
    assert (scores["Accuracy"], scores["AUC"]) == (f"{model.score(features, cases):.1%}", f"{auc:.2f}")
    assert "These are the rows that the tree learnt from." in reader.summary and "weighted" not in reader.summary


def test_a_fully_grown_model_is_described_by_its_upper_groups(sizes, read):
    reader = read(DecisionTreeRegressor(random_state=0).fit(sizes[["area", "noise"]], sizes.price), data=sizes)
    assert sum(int(row["Rows"]) for row in reader.groups[:-1]) == 200 and len(reader.groups) < 40
    assert "too many groups to list" in reader.sections["rules"][0].text


def test_counts_that_came_from_a_table_do_not_prove_it_the_training_table(sizes, read):
    model = DecisionTreeRegressor(max_depth=1).fit(sizes[["area", "noise"]][:100], sizes.price[:100])
    assert "may have learnt" in read(dtviz.from_sklearn(model, data=sizes[100:]), data=sizes[100:]).summary


def test_one_tree_of_many_is_never_judged_as_the_model(sizes, read):
    forest, booster = (
        kind(n_estimators=3, max_depth=2, random_state=0).fit(sizes[["area", "noise"]], sizes.price)
        for kind in (RandomForestRegressor, GradientBoostingRegressor)
    )
    whole = read(forest, data=sizes, max_depth=1)
    assert whole.points[0].startswith("This tree imitates a model (RandomForestRegressor).")
    assert whole.groups[-1]["Average"] == f"{forest.predict(sizes[['area', 'noise']]).mean():.1f}"
    assert read(forest, data=sizes, index=1).points[0].startswith("This is one tree, not the whole model.")
    with pytest.raises(dtviz.TreeError, match="the model itself"):
        dtviz.report(booster, data=sizes, index=0)


def test_a_table_may_still_be_given_as_data():
    frame = pd.read_csv(PROJECT / "datasets" / "weather.csv")
    reports = [dtviz.report(data=frame, target="windy"), dtviz.report(frame, "windy")]
    assert reports[0].render("markdown") == reports[1].render("markdown")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("tree.json", "Give --data"),
        ("tree.json --data weather --max-depth 2", "--max-depth cannot apply"),
        ("weather --data weather", "--data goes with a tree"),
        ("weather --tree 1", "no trees to choose from"),
        ("tree.json --data iris", "column"),
    ],
)
def test_a_wrong_call_gets_one_line_of_advice(arguments, advice, cli):
    dtviz.save_tree(dtviz.id3("weather"), "tree.json")
    status, _, err = cli("report", *arguments.split(), "-o", "r.md")
    assert (status, err.count("\n")) == (1, 1) and advice in err
