"""A report's claims hold on new people and later dates, and say what they rest on."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import dtviz
from support import reference


def case(name):
    return reference(f"../cases/claims/{name}.csv")


def rows_of(**groups):
    """A table from each value of x to its rows with y = yes and with y = no."""
    return [{"x": x, "y": y} for x, (yes, no) in groups.items() for y in ["yes"] * yes + ["no"] * no]


def test_nothing_is_claimed_about_a_new_patient(read):
    reader = read(case("visits"))
    assert reader.points[0].startswith("No reliable grouping was found for headache.")
    assert "left out: patient_id" in reader.points[0] and "ranks" not in reader.summary
    assert reader.report.content().subtitle.endswith("(1,029 rows from 60 patients)")
    visits = pd.read_csv(case("visits"))
    north = visits[visits.clinic == "north"]
    side = f"{(north.headache == 'yes').mean():.0%} in the {len(north)} rows from {north.patient_id.nunique()} patients"
    assert reader.points[1].startswith("Unproven: clinic.") and side in reader.points[1]
    assert not any(str(each) in reader.report.render("markdown").decode() for each in visits.patient_id.unique())


def test_people_are_counted_as_well_as_rows(read):
    random = np.random.default_rng(0)
    ward = np.repeat(np.arange(80), 6)
    ill = random.random(480) < np.where(ward % 2, 0.8, 0.2)
    reader = read(pd.DataFrame({"ward": ward, "side": np.where(ward % 2, "east", "west"), "ill": ill}), group="ward")
    assert "these 240 rows from 40 ward values" in reader.points[0]
    assert "On ward values that it has not seen" in reader.summary
    assert [row["Ward values"] for row in reader.groups] == ["40", "40", "80"]


def test_a_season_is_found_and_holds_next_year(read):
    reader, following = read(case("bookings")), pd.read_csv(case("bookings-next"))
    assert "arrival (month) is Jun to Aug" in reader.points[0]
    claimed = float(re.search(r"R² = ([\d.]+\d)", reader.summary)[1])
    real = metrics.r2_score(following.price, dtviz.predict(reader.report.tree, following).values)
    assert claimed == pytest.approx(real, abs=0.03) and real > 0.9


def test_a_trend_is_judged_on_later_dates(read):
    days = pd.date_range("2021-01-01", periods=900)
    sales = np.arange(900) + np.random.default_rng(0).normal(0, 20, 900)
    reader = read(pd.DataFrame({"day": days, "sales": sales}))
    assert "On later dates than it learnt from" in reader.summary and "explains none" in reader.summary
    assert reader.points[0].startswith("This tree describes the past") and "day is after" in reader.points[1]
    assert "luck" not in reader.summary and "than chance" not in reader.summary
    assert "The tree asks about day" in reader.sections["quality"][0].text


def test_a_column_that_only_leavers_have_is_left_out(read):
    reader = read(case("leavers"))
    assert "Here contract is monthly" in reader.points[0] and "very well" not in reader.summary
    assert "exit_reason is filled in for only one outcome" in reader.summary


def test_a_giveaway_comes_first_and_then_the_finding_without_it(read):
    leavers = pd.read_csv(case("leavers")).drop(columns="exit_reason")
    reader = read(leavers.assign(last_bill=np.where(leavers.left == "yes", 0, 30 + leavers.months % 7)), "left")
    assert reader.points[0].startswith("last_bill gives the answer almost alone.")
    assert "Is it known before left is?" in reader.points[0]
    honest = re.search(r"AUC is ([\d.]+\d)", read(leavers, "left").summary)[1]
    assert "contract is monthly" in reader.points[1] and f"(AUC {honest})" in reader.points[1]
    assert reader.report.slides().slides[0].title == "last_bill gives the answer almost alone"


def test_a_second_giveaway_is_named_too(read):
    leavers = pd.read_csv(case("leavers")).drop(columns="exit_reason")
    bill = np.where(leavers.left == "yes", 0, 30 + leavers.months % 7)
    reader = read(leavers.assign(bill=bill, tax=bill / 5), "left")
    assert "But tax also gives the answer almost alone" in reader.points[1]


def test_differences_are_those_of_the_printed_averages(read):
    random = np.random.default_rng(0)
    town = random.integers(0, 4, 400)
    price = 50_000 + 20_000 * town + random.normal(0, 5_000, 400)
    *groups, everyone = read(pd.DataFrame({"town": np.array(list("wxyz"))[town], "price": price})).groups

    def number(text):
        return int(text.replace(",", "").replace("−", "-"))

    overall = number(everyone["Average"])
    assert [number(row["Against overall"]) for row in groups] == [number(row["Average"]) - overall for row in groups]


def test_chinese_has_no_space_after_a_unit(read):
    rows = [{"面积": f"{50 + n}平米", "总价": f"{200 + 400 * (n > 30) + n}万"} for n in range(60)]
    titles = " ".join(slide.title for slide in read(rows).report.slides().slides)
    assert "万到 " in titles and not re.search("[万米] [到时不]", titles)


def test_a_skewed_amount_goes_by_medians(read):
    reader = read(case("spend"))
    assert [row["Median"] for row in reader.groups[:3]] == ["£74", "£43", "£20"]
    spend = pd.read_csv(case("spend"), dtype=str).query("plan == 'pro'").spend.str.replace("[£,]", "", regex=True)
    amounts = spend.astype(float)
    low, high = map(float, re.findall(r"\d+", reader.groups[0]["Middle half"]))
    assert [low, high] == pytest.approx(amounts.quantile([0.25, 0.75]).tolist(), rel=0.03)
    assert reader.groups[0]["Average"] == f"£{amounts.mean():.0f}" and "R²" not in reader.summary


def test_grades_keep_their_rates(read):
    reader = read(case("grades"))
    assert [row["Rule"][-1] for row in reader.groups[:-1]] == list("FEDCBA")
    assert (reader.groups[0]["Rate"], reader.groups[-2]["Rate"]) == ("23%", "0.7%")


def test_importance_on_a_test_table_agrees_with_the_tree(read, bank):
    tree = dtviz.fit(bank[::2])
    tested, own = (read(tree, **rows).tables("importance") for rows in ({"test": bank[1:200:2]}, {"data": bank[::2]}))
    assert tested == own and tree.nodes[0]["feature"] in [row["Column"] for row in tested[0]]


def test_it_says_how_the_questions_were_chosen(bundled):
    assert "follow a larger model" in bundled("bank").sections["tree"][0].text
    assert "best divides the rows" in bundled("weather").sections["tree"][0].text


def test_a_steered_trees_own_rows_are_never_unseen(read, bank):
    outline = dtviz.from_outline("target: subscribed\nhousing loan?\n  yes -> ...\n  else -> ...")
    steered = dtviz.edit(outline, bank[::2]).tree
    for tree, rows in ((outline, {"test": bank[::2]}), (steered, {"test": bank[::2]}), (steered, {"data": bank[::2]})):
        reader = read(tree, **rows)
        assert "These rows are no fair test." in reader.summary and "not seen" not in reader.summary
    assert (
        "set by hand, and dtviz chose the others: housing loan, which comes first." in reader.sections["tree"][0].text
    )
    assert "On rows that it has not seen" in read(steered, test=bank[1::2]).summary


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (
            rows_of(a=(180, 120), b=(20, 80)),
            "the mix of groups accounts for +10.0 points, and the rates within them for 0.0",
        ),
        (
            rows_of(a=(160, 40), b=(40, 160)),
            "the mix of groups accounts for 0.0 points, and the rates within them for +10.0",
        ),
    ],
    ids=["mix", "rates"],
)
def test_then_and_now_divides_the_change_between_the_mix_and_the_rates(now, expected, read):
    reader = read(rows_of(a=(120, 80), b=(40, 160)), test=now)
    (point,) = (each for each in reader.points if each.startswith("Then and now."))
    assert "rose from 40.0% to 50.0%" in point and expected in point
    assert ("group A, from 60% to 80%" in point) == expected.endswith("+10.0")


def test_a_change_within_chance_stays_out_of_the_summary(read):
    reader = read(rows_of(a=(120, 80), b=(40, 160)), test=rows_of(a=(124, 76), b=(38, 162)))
    assert "Then and now" not in reader.summary and "within chance" in reader.sections["change"][0].text


def test_the_summary_calls_a_renamed_test_table_by_its_name(read):
    then, now = rows_of(a=(60, 40), b=(10, 90)), rows_of(a=(50, 50), b=(10, 90))
    assert "In the test table, this group is at 50%" in read(then, test=now).summary
    assert "In “2026”, this group is at 50%" in read(then, test=now, rename=["test=2026"]).summary
