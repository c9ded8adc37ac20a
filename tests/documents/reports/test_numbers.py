"""A report's figures, against plain counting, scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import dtviz
from dtviz.learn.sampling import stratified_folds
from support import reference


def number(text):
    return float(text.strip("%×").replace(",", "").replace("−", "-"))


def shown_as(value, text):
    """Whether the text is the value, rounded to the text's decimals."""
    decimals = len(text.strip("%×").partition(".")[2])
    return abs(number(text) - value * (100 if text.endswith("%") else 1)) <= 0.5001 * 10**-decimals


def by_leaf(report, frame):
    return frame.groupby(np.array(dtviz.predict(report.tree, frame).leaves))


def test_each_groups_figures_are_plain_counts(bundled, bank):
    reader, overall = bundled("bank"), (bank.subscribed == "yes").mean()
    parts = [part.subscribed == "yes" for _, part in by_leaf(reader.report, bank)]
    parts = [*sorted(parts, key=lambda part: -part.mean()), bank.subscribed == "yes"]
    for row, cases in zip(reader.groups, parts, strict=True):
        interval = stats.binomtest(cases.sum(), len(cases)).proportion_ci(method="wilson")
        low, high = row["Likely range"].split("–")
        assert number(row["Rows"]) == len(cases)
        assert shown_as(cases.mean(), row["Rate"]) and shown_as(cases.mean() / overall, row["Lift"])
        assert shown_as(interval.low, low + "%") and shown_as(interval.high, high)
        assert shown_as(cases.sum() / (bank.subscribed == "yes").sum(), row["Cases"])


def test_a_test_table_gives_each_group_its_rate_on_unseen_rows(read, bank):
    training, test = bank[::2], bank[1::2]
    reader = read(training, test=test, max_depth=2)
    rates = by_leaf(reader.report, training).subscribed.agg(lambda part: (part == "yes").mean())
    tested = by_leaf(reader.report, test)
    (changes,) = reader.tables("change")
    for row, leaf in zip(changes[:-1], rates.sort_values(ascending=False).index, strict=True):
        cases = tested.get_group(leaf).subscribed == "yes"
        assert number(row["Rows (test)"]) == len(cases) and shown_as(cases.mean(), row["Rate (test)"])
        assert shown_as(len(cases) / len(test), row["Share (test)"])
    leader = next(row for row in changes if row["Group"] == reader.points[0].split()[1])
    assert f"In the test table, this group is at {leader['Rate (test)']}" in reader.points[0]
    predicted = dtviz.predict(reader.report.tree, test)
    chances = predicted.probabilities[:, predicted.labels.index("yes")]
    assert shown_as(metrics.roc_auc_score(test.subscribed == "yes", chances), reader.tables("quality")[0][0]["AUC"])


def test_auc_and_gains_are_scikit_learns(bundled):
    reader = bundled("bank")
    unseen = reader.report.evaluation
    code = unseen.labels.index("yes")
    cases, chances = unseen.actual == code, unseen.probabilities[:, code]
    scores, gains, *_ = reader.tables("quality")
    assert shown_as(metrics.roc_auc_score(cases, chances), scores[0]["AUC"])
    false, true, _ = metrics.roc_curve(cases, chances)
    taken = true * cases.mean() + false * (1 - cases.mean())
    for share, found in (row.values() for row in gains):
        assert shown_as(np.interp(number(share) / 100, taken, true), found)


@pytest.mark.parametrize("table", ["bank", "contact-lenses"])
def test_accuracy_and_mistakes_are_scikit_learns(table, bundled):
    reader = bundled(table)
    unseen, (scores, *_, confusion, per_class) = reader.report.evaluation, reader.tables("quality")
    cells = [[number(cell) for cell in list(row.values())[1:]] for row in confusion]
    assert cells == metrics.confusion_matrix(unseen.actual, unseen.predicted).tolist()
    assert shown_as(metrics.accuracy_score(unseen.actual, unseen.predicted), scores[0]["Accuracy"])
    precision, recall, *_ = metrics.precision_recall_fscore_support(unseen.actual, unseen.predicted)
    for row in per_class:
        code = unseen.labels.index(next(iter(row.values())))
        assert shown_as(precision[code], row["Precision"]) and shown_as(recall[code], row["Recall"])


@pytest.mark.parametrize("weighted", [False, True])
def test_a_numeric_target(weighted, read, houses):
    houses = houses.assign(w=np.where(houses.town == "B", 3.5, 1.0)) if weighted else houses
    reader = read(houses, "price", alpha=5, max_depth=2, **({"weight": "w"} if weighted else {}))
    unseen, (scores, bins) = reader.report.evaluation, reader.tables("quality")
    judges = {"R²": metrics.r2_score, "RMSE": metrics.root_mean_squared_error, "MAE": metrics.mean_absolute_error}
    guess = np.full(len(houses), np.average(houses.price, weights=houses.get("w")))
    for row, predicted in zip(scores, (unseen.predicted, guess), strict=False):
        for name, judge in judges.items():
            assert shown_as(judge(unseen.actual, predicted, sample_weight=unseen.weights), row[name])
    assert sum(number(row["Rows"]) for row in bins) == len(houses)
    assert min(number(row["Rows"]) for row in bins) >= 10
    parts = [(np.average(part.price, weights=part.get("w")), part) for _, part in by_leaf(reader.report, houses)]
    for row, (mean, part) in zip(reader.groups[:-1], sorted(parts, key=lambda each: -each[0]), strict=True):
        assert number(row["Rows"]) == len(part) and shown_as(mean, row["Average"])
        assert shown_as(number(row["Average"]) - number(reader.groups[-1]["Average"]), row["Against overall"])
        if not weighted:
            interval = stats.ttest_1samp(part.price, 0).confidence_interval()
            assert shown_as(interval.high - mean, row["Margin"].removeprefix("±"))
    assert [row["Column"] for row in reader.tables("importance")[0]] == ["area", "town"]


def test_the_size_chart_marks_the_least_error(bundled):
    reader = bundled("bank")
    figures = reader.sections["size"][1].figures
    size, error, _ = figures.rows[figures.marked[0][0]]
    assert figures.rows[0].cells == ("1", "100%", "100%")
    assert int(size) == len(reader.groups) - 1
    assert number(error) == min(number(row[1]) for row in figures.rows)


@pytest.mark.parametrize(
    ("options", "folds"),
    [({"prune": "post", "holdout": 0.3}, 10), ({"min_leaf": 3, "prune": True}, 5)],
)
def test_each_row_is_predicted_by_a_tree_that_was_grown_and_pruned_without_it(options, folds):
    table = dtviz.load_dataset("penguins").take(np.arange(0, 344, 6))
    expected = [
        dtviz.predict(dtviz.fit(training.of(table), **options), test.of(table)).probabilities
        for training, test in stratified_folds(table, folds)
    ]
    assert dtviz.report(table, **options).evaluation.probabilities == pytest.approx(np.concatenate(expected))


def test_a_large_table_is_tested_on_one_part_and_says_so(read, houses, monkeypatch):
    monkeypatch.setattr("dtviz.learn.evaluation._MANY_ROWS", 2000)
    monkeypatch.setattr("dtviz.learn.evaluation._ENOUGH_CASES", 400)
    stages = []
    token = dtviz.progress.listener.set(lambda stage, _: stages.append(stage))
    reader = read(houses, max_depth=1)
    dtviz.progress.listener.reset(token)
    assert "so 420 rows, picked at random, were enough" in reader.sections["quality"][0].text
    assert stages.count("Testing on unseen rows") == 1


@pytest.mark.parametrize("target", [["no", "yes"], [1.5, 20.25]])
def test_counts_give_the_report_of_the_repeated_rows(target):
    lines = [(a, b, target[y], 3 + (a == "p") * y * 40 + (b == "s") * 9) for a in "pq" for b in "rst" for y in (0, 1)]
    counted = pd.DataFrame(lines, columns=["a", "b", "y", "n"])
    repeated = counted.loc[counted.index.repeat(counted.n), ["a", "b", "y"]]
    roles = {"numeric": "y"} if target[0] == 1.5 else {}
    first, second = (
        dtviz.report(table, "y", **roles, **options).render("markdown").decode().split("## The data")[0]
        for table, options in ((counted, {"count": "n"}), (repeated, {}))
    )
    assert first == second and f"({len(repeated)} rows)" in first


def test_weights_are_never_called_rows(read, bank):
    weights = np.where(bank.subscribed == "yes", 700.0, 100.0)
    reader = read(bank.assign(w=weights), "subscribed", weight="w", algorithm="id3", max_depth=1)
    unseen, (scores, _, confusion, per_class) = reader.report.evaluation, reader.tables("quality")
    assert sum(number(row["Rows"]) for row in reader.groups[:-1]) == len(bank)
    assert sum(number(row["Rows"]) for row in per_class) == number(scores[0]["Rows"]) == len(bank)
    assert all(row["subscribed = yes"].endswith("%") for row in confusion)
    assert "% of the rows" not in reader.summary and "of the total weight" in reader.summary
    assert shown_as(np.average(bank.subscribed == "yes", weights=weights), reader.groups[-1]["Rate"])
    code = unseen.labels.index("yes")
    auc = metrics.roc_auc_score(unseen.actual == code, unseen.probabilities[:, code], sample_weight=unseen.weights)
    assert shown_as(auc, scores[0]["AUC"])
    low, high = unseen.interval
    assert (high - low) / 2 == pytest.approx(
        1.96 * np.sqrt(unseen.accuracy * (1 - unseen.accuracy) * (weights**2).sum()) / weights.sum(), rel=0.01
    )


def test_the_textbooks_validation_rows(read):
    reader = read("watermelon-train", test="watermelon-validation", prefer="脐部", lang="en")
    assert reader.report.evaluation.accuracy == pytest.approx(3 / 7)
    assert [row["unseen rows"] for row in reader.tables("size")[0][:2]] == ["57.1%", "28.6%"]


def test_importance_in_a_textbook_table_is_the_share_of_weighted_gain(bundled):
    shares = {row["Column"]: row["Share"] for row in bundled("weather").tables("importance")[0]}
    assert shares == {"outlook": "26%", "humidity": "37%", "windy": "37%"}  # 0.247 of 0.940 bits is the root's


def test_importance_does_not_reward_memorising(read):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"real": random.choice(["a", "b"], 600), "noise": random.random(600)})
    frame["y"] = np.where(random.random(600) < np.where(frame.real == "a", 0.2, 0.6), "yes", "no")
    reader = read(frame, test=frame, algorithm="id3", max_depth=12)
    assert [row["Column"] for row in reader.tables("importance")[0]] == ["real"]
    assert "also asks about noise" in reader.sections["importance"][0].text


def test_gender_earns_nothing_on_telco(read):
    telco = reference("data/telco.csv")
    ranked = [row["Column"] for row in read(telco, algorithm="id3", test=telco).tables("importance")[0]]
    assert ranked[0] == "Contract" and "gender" not in ranked
