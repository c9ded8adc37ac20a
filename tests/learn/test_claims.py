"""What is said of unseen rows must hold of new people and later dates."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import dtviz
from dtviz.learn.evaluation import evaluate, ranking_of, unseen_trials
from dtviz.learn.importance import giveaway, importances, strongest_differences
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out, stratified_folds
from dtviz.learn.significance import effective_rows
from dtviz.learn.training import train
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.tree.splits import features_asked
from dtviz.tree.walk import leaves_of
from support import reference


def case(name):
    return reference(f"../cases/claims/{name}.csv")


def unseen(table, **options):
    trials, method = unseen_trials(train(table, LearnOptions(**options)), table)
    return trials, evaluate(trials, method, 0 if table.is_regression else table.classes.values[0])


@pytest.mark.parametrize("algorithm", ["auto", "id3"])
def test_visits_teach_nothing_about_a_new_patient(algorithm):
    table = dtviz.read_table(case("visits"))
    _, evaluation = unseen(table, algorithm=algorithm)
    assert evaluation.group_count == 60 and ranking_of(evaluation, "yes").auc < 0.6
    assert len(dtviz.fit(table)) == 1


def test_bookings_depend_on_the_month_and_hold_next_year():
    report = dtviz.report(case("bookings"))
    assert report.tree.edges[0, 1]["value"] == ["Jun", "Jul", "Aug"] and "arrival" not in features_asked(report.tree)
    next_year = dtviz.predict(report.tree, case("bookings-next")).r2
    assert next_year > 0.92 and report.evaluation.errors.r2 == pytest.approx(next_year, abs=0.02)


def test_leavers_are_not_found_by_their_reason_for_leaving():
    tree = dtviz.fit(case("leavers"))
    assert tree.nodes[0]["feature"] == "contract" and "exit_reason" not in tree.graph["features"]


def test_spend_depends_on_the_plan():
    table = dtviz.read_table(case("spend"))
    tree, (_, evaluation) = dtviz.fit(table), unseen(table)
    assert features_asked(tree) == ["plan"]
    assert sorted(round(tree.nodes[leaf]["median"]) for leaf in leaves_of(tree)) == [20, 43, 74]
    assert evaluation.by_medians.verdict == "better" and evaluation.association > 5


def test_grades_have_a_rate_each_in_order():
    tree = dtviz.fit(case("grades"))
    rates = [tree.nodes[leaf]["counts"]["bad"] / tree.nodes[leaf]["samples"] for leaf in leaves_of(tree)]
    assert dtviz.predict(tree, {"grade": list("ABCDEF")}).leaves == leaves_of(tree)
    assert (round(rates[0], 3), round(rates[-1], 2)) == (0.007, 0.23) and "23%" in dtviz.to_text(tree)


def people(count=80, seed=0):
    """Each has 1 to 12 rows, an age, and a level of their own."""
    dice = np.random.default_rng(seed)
    groups = np.repeat(np.arange(count), dice.integers(1, 13, count))
    age, level = dice.uniform(20, 80, count)[groups], dice.normal(size=count)[groups]
    y = Categorical("y", ("no", "yes"), (2 * level + (age - 50) / 5 + dice.normal(size=len(age)) > 0) * 1)
    return Table(y, (Numeric("age", age),), groups=groups)


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("count", [3, 80])
def test_a_group_is_never_divided(count, counted):
    table = people(count)
    table = replace(table, counts=np.arange(len(table)) % 3 + 1) if counted else table
    folds = stratified_folds(table, 5)
    assert len(folds) == min(count, 5) and sum(test.of(table).samples for _, test in folds) == table.samples
    for training, test in [*folds, hold_out(table, 0.4)]:
        assert len(test.rows) and not set(table.groups[training.rows]) & set(table.groups[test.rows])


def test_a_leaf_has_several_groups_and_says_how_many():
    table = people()
    tree = dtviz.fit(table, prune=False, min_leaf=1)
    leaves = np.array(dtviz.predict(tree, table).leaves)
    assert len(leaves_of(tree)) > 3
    for leaf in leaves_of(tree):
        figures = tree.nodes[leaf]
        assert figures["groups"] == len(set(table.groups[leaves == leaf])) >= 5
        assert figures["effective_samples"] <= figures["samples"]


def test_copies_of_a_row_are_worth_one_row_and_independent_rows_are_worth_all():
    values, groups, ones = np.random.default_rng(0).normal(size=4_000), np.arange(4_000) // 10, np.ones(4_000)
    assert effective_rows(values[groups], ones, None, groups) == pytest.approx(400)
    assert effective_rows(values, ones, None, groups) > 3_400


def test_the_interval_of_the_accuracy_allows_for_groups():
    _, evaluation = unseen(people())
    as_rows = replace(evaluation, groups=None)
    assert np.ptp(evaluation.interval) > 1.5 * np.ptp(as_rows.interval) and evaluation.association < as_rows.association


@pytest.mark.parametrize(("days", "first_later", "grouped"), [(90, 60, False), (730, 365, False), (90, 60, True)])
def test_a_tree_that_cuts_a_date_is_tried_on_later_dates(days, first_later, grouped):
    day, dice = np.arange(1_460) % days, np.random.default_rng(0)
    y, groups = Numeric("y", 5 * day / days + dice.normal(size=len(day))), dice.integers(60, size=len(day))
    table = Table(y, (Numeric("day", day * 1.0, "date"),), groups=groups if grouped else None)
    trials, evaluation = unseen(table)
    tested = np.concatenate([trial.table.features[0].numbers for trial in trials])
    assert evaluation.method == "later" and tested.min() == first_later and len(tested) == (day >= first_later).sum()
    assert len(trials) == (5 if grouped else 1) and evaluation.errors.r2 < 0
    assert all(cut < first_later for trial in trials for _, _, cut in trial.tree.edges(data="value"))


@pytest.mark.parametrize("task", ["classes", "number"])
def test_a_column_that_gives_the_answer_is_found_and_set_aside(task):
    dice = np.random.default_rng(0)
    cause = dice.normal(size=600)
    y = cause + dice.normal(size=600)
    data = {"cause": cause, "echo": y + dice.normal(0, 0.05, 600), "y": y if task == "number" else y > 0}
    found = giveaway(train(dtviz.read_table(data), LearnOptions(prefer=("echo",))))
    assert found.feature == "echo" and found.score > 0.975 and features_asked(found.without.tree) == ["cause"]
    assert giveaway(found.without) is None


def test_an_ordinary_table_has_no_giveaway():
    assert giveaway(train(dtviz.read_table(reference("data/diabetes.csv")), LearnOptions())) is None


def test_the_strongest_difference_is_the_least_likely_to_be_luck():
    dice = np.random.default_rng(0)
    arms = {"arm": ["placebo"] * 130 + ["drug"] * 130, "y": [1] * 22 + [0] * 108 + [1] * 12 + [0] * 118}
    table = dtviz.read_table({f"x{number}": dice.normal(size=260) for number in range(4)} | arms)
    first, *others = strongest_differences(table)
    assert features_asked(first) == ["arm"] and [len(tree) for tree in others] == [3, 3]
    assert [round(first.nodes[leaf]["counts"][1] / 130, 3) for leaf in (1, 2)] == [0.169, 0.092]


@pytest.mark.parametrize("algorithm", ["auto", "id3"])
def test_importance_agrees_with_the_tree_whatever_it_is_tried_on(algorithm):
    rows = pl.read_csv(reference("data/diabetes.csv"))
    tree = dtviz.fit(rows[:700], algorithm=algorithm)
    shares = importances(tree, dtviz.read_table(rows[700:]))
    assert next(iter(shares)) == tree.nodes[0]["feature"] and len(shares) > 2 and sum(shares.values()) > 0.999
    assert (shares.keys() == set(features_asked(tree))) == (algorithm == "auto")


def test_a_long_table_is_judged_on_the_folds_that_chose_its_size(monkeypatch):
    table = dtviz.read_table(reference("data/telco.csv"))
    training = train(table, LearnOptions())

    def auc():
        trials, method = unseen_trials(training, table)
        assert sum(len(trial.table) for trial in trials) == len(table) and method == "folds"
        assert all(tree.nodes[0]["samples"] + len(rows) == len(table) for tree, rows in trials)
        return len(trials), ranking_of(evaluate(trials, method, "No"), "Yes").auc

    reused = auc()
    monkeypatch.setattr("dtviz.learn.evaluation._ROWS_TO_OUTWEIGH_THE_CHOICE", len(table))
    afresh = auc()
    assert (reused[0], afresh[0]) == (3, 5) and reused[1] == pytest.approx(afresh[1], abs=0.01)
