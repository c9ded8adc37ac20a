"""What a report says in words."""

import re
import tomllib
from string import Formatter

import numpy as np
import pandas as pd
import pytest

import dtviz
from support import PROJECT, reference


def test_the_summary_leads_with_the_groups_that_stand_out(bundled):
    reader = bundled("bank")
    by_letter = {row["Group"]: row for row in reader.groups}
    for point in reader.points[:2]:
        group = by_letter[point.split()[1]]
        assert f"at {group['Rate']}." in point and f"{group['Rate']} of these {group['Rows']} rows have" in point
    assert "last campaign is success" in reader.points[0]
    assert not re.search("entropy|gini|sample|leaf|node", reader.summary, re.I)


def test_a_few_lucky_rows_do_not_lead_and_the_leader_is_not_called_highest(read):
    lines = {"few": (6, 0), "high": (180, 20), "low": (20, 180), "rare": (0, 7)}
    rows = [{"x": x, "y": y} for x, (yes, no) in lines.items() for y in ["yes"] * yes + ["no"] * no]
    high, low, *_ = read(rows, algorithm="id3").points
    assert high.startswith("Group B stands out, at 90%. Here x is high. In all, 90% of these 200 rows have y = yes.")
    assert high.endswith("One smaller group is higher still: group A, at 100% in 6 rows.")
    assert low.startswith("Group C is low, at 10%.") and "lower still: group D, at 0% in 7 rows" in low


@pytest.mark.parametrize(
    ("words", "title", "sentence"),
    [
        (("customers", "left"), "Which customers left?", "70% of these 916 customers left."),
        (("客户", "流失"), "哪些客户流失？", "这 916 名客户中，有 70% 流失。"),
    ],
)
def test_the_readers_words(words, title, sentence, read):
    outline, telco = reference("../cases/outlines/churn.tree"), reference("data/telco.csv")
    reader = read(outline, data=telco, noun=words[0], outcome=words[1])
    assert reader.report.content().title == title
    assert sentence in reader.points[0] and "New on fibre" in reader.points[0]


def counted(**groups):
    """A table from each value of x to its rows of each class."""
    return [{"x": x, "y": y} for x, counts in groups.items() for y, count in counts.items() for _ in range(count)]


def test_the_highest_group_leads_if_it_holds_enough_of_the_cases(read):
    rows = counted(a={"yes": 80, "no": 20}, b={"yes": 200, "no": 200}, c={"yes": 50, "no": 950})
    assert read(rows, algorithm="id3").points[0].startswith("Group A is highest, at 80%.")


def test_of_a_usual_outcome_the_news_is_where_it_is_missing(read):
    reader = read(counted(a={"yes": 760, "no": 40}, b={"yes": 80, "no": 120}))
    assert reader.points[0].startswith("Group B is lowest, at 40%.") and "y = yes is 84.0%" in reader.points[0]
    assert "Group B holds 20% of the rows, but 75% of the cases of y = no." in reader.summary
    assert "the top 20% in its ranking hold 75% of the cases of y = no." in reader.summary


def test_a_classs_main_group_has_the_most_cases_and_not_the_most_rows(read):
    rows = counted(wide={"p": 40, "q": 30, "r": 30}, pure={"p": 60}, q={"q": 50}, r={"r": 50})
    assert "where x is pure" in read(rows, algorithm="id3").points[0]


def test_no_sentence_opens_with_a_figure_that_could_join_the_last(bundled):
    assert not re.search(r"\. \d", bundled("bank").summary)


def test_a_low_ceiling_on_the_gains_is_given(read, bundled):
    rows = [{"x": x, "y": y} for x, y in (("a", "yes"), ("b", "no"))] * 30
    assert "hold 40% of the cases of y = yes. No ranking could find more than 40%." in read(rows).summary
    assert "No ranking" not in bundled("bank").summary


def test_a_group_that_is_mostly_missing_values_says_so(read):
    lines = [(None, "yes", 40), (50, "yes", 5), (20, "no", 60), (30, "no", 60)]
    rows = [{"bmi": bmi, "ill": ill, "n": count} for bmi, ill, count in lines]
    highest = read(rows, "ill", count="n", numeric="bmi", algorithm="cart").points[0]
    assert "Here bmi is over 40 or is missing. In all, 100% of these 45 rows" in highest
    assert "In 40 of them, bmi is missing." in highest


def test_another_class_of_interest(read):
    summary = read("weather", positive="no").summary
    assert "outlook is sunny and humidity is high. In all, 100% of these 3 rows have play = no." in summary
    assert "AUC" in read("contact-lenses", positive="hard").summary


def test_many_classes_each_get_their_main_group(bundled):
    assert bundled("contact-lenses").points[0] == (
        "contact-lenses = none. The main group with this answer is group A, where tear-prod-rate is reduced. "
        "In all, 100% of these 12 rows have contact-lenses = none. Those are 80% of that class."
    )


def test_conditions_read_as_words(read):
    days = pd.date_range("2024-01-01", periods=12).strftime("%Y-%m-%d")
    rows = [{"joined": day, "left": "yes" if 3 < n < 9 else "no"} for n, day in enumerate(days)] * 2
    assert "Here joined is after 2024-01-04 but on or before 2024-01-09" in read(rows).points[0]


def test_a_rule_rules_values_out_where_the_picture_says_any_other(read):
    ways = ["bank transfer", "credit card", "mailed cheque", "cash"]
    reader = read([{"pays": way, "left": "yes" if way == "cash" else "no"} for way in ways] * 20, algorithm="cart")
    assert [row["Rule"] for row in reader.groups[:2]] == ["pays = cash", "pays ≠ cash"]
    assert "Here pays is not cash." in reader.points[1]


def test_a_rare_class_is_judged_by_its_ranking(read):
    reader = read(reference("data/stroke.csv"))
    summary = reader.summary
    assert "The tree ranks rows well." in summary and "use the tree to rank rows" in summary
    assert "no better" not in summary


@pytest.mark.parametrize(
    ("in_a", "in_b", "is_rare"),
    [
        pytest.param({"no": 495, "yes": 5}, {"no": 450, "yes": 50}, True, id="one in 18"),
        pytest.param({"no": 475, "yes": 25}, {"no": 325, "yes": 175}, False, id="one in 5"),
        pytest.param({"no": 25, "yes": 475}, {"no": 175, "yes": 325}, False, id="all but one in 5"),
        pytest.param({"no": 295, "maybe": 200, "yes": 5}, {"no": 250, "maybe": 200, "yes": 50}, False, id="3 classes"),
    ],
)
def test_rarity_is_blamed_only_where_one_answer_is_nearly_always_right(read, in_a, in_b, is_rare):
    summary = read(rows_of(a=in_a, b=in_b), algorithm="id3", positive="yes").summary
    assert "the tree to rank rows by their rates" in summary
    assert ("When cases are this rare" in summary) == is_rare


def test_rarity_does_not_excuse_a_tree_that_is_clearly_worse(read):
    training, test = rows_of(a={"no": 60}, b={"yes": 20}), rows_of(a={"no": 400}, b={"no": 80, "yes": 20})
    assert "clearly worse than that baseline. Use the tree to rank" in read(training, test=test).summary


def rows_of(**counts_by_x):
    return [{"x": x, "y": y} for x, counts in counts_by_x.items() for y, count in counts.items() for _ in range(count)]


def test_an_answer_that_is_a_digit_is_not_taken_for_a_figure(read):
    assert [row["Predicted y"] for row in read([{"x": "a", "y": 0}, {"x": "b", "y": 1}] * 9).groups[:2]] == ["1", "0"]


def test_a_tree_that_is_worse_than_the_baseline_is_called_worse(read):
    training = [{"x": x, "y": y} for x, y, count in (("a", "no", 60), ("b", "yes", 20)) for _ in range(count)]

    def verdict(wrong, right):
        test = [{"x": "a", "y": "no"}] * 40 + [{"x": "b", "y": "no"}] * wrong + [{"x": "b", "y": "yes"}] * right
        return re.search(r"The tree is ([^.]*baseline[^.]*)\.", read(training, test=test).summary)[1]

    assert verdict(20, 2) == "clearly worse than that baseline"
    assert verdict(4, 2) == "worse than that baseline, though the difference could be chance"
    assert verdict(2, 2) == "level with that baseline"
    assert verdict(2, 4) == "better than that baseline, but the difference could be chance"
    assert verdict(2, 20) == "better than that baseline, and the difference is beyond chance"


@pytest.mark.parametrize(
    ("columns", "target", "options"),
    [(2, "classes", {}), (4, "classes", {}), (5, "classes", {"algorithm": "id3"}), (1, "numbers", {})],
)
def test_random_labels_predict_nothing(columns, target, options, read):
    random = np.random.default_rng(columns)
    frame = pd.DataFrame(random.choice(list("abc"), (150, columns)), columns=list("ABCDEF")[:columns])
    frame["y"] = random.choice(["no", "yes"], 150) if target == "classes" else random.random(150)
    reader = read(frame, **options)
    lead = "No reliable grouping was found for y" + ("|This tree does not predict y" if options else "")
    assert re.match(lead, reader.points[0]) and reader.points[1].startswith("Unproven")
    assert "importance" not in reader.sections and not re.search("is highest|clearly better", reader.summary)
    assert ("overfits" in reader.summary) == bool(options)


def test_a_verdict_that_the_average_error_contradicts_is_explained(read):
    training = [{"x": x, "y": y + n / 100} for x, y in (("a", 0), ("b", 100)) for n in range(30)]
    test = [{"x": "a", "y": 0.5}] * 25 + [{"x": "b", "y": 0.5}] * 15
    summary = read(training, test=test, alpha=1).summary
    assert "off by 37.6 on average" in summary and "(RMSE), it is 61.0 against 49.6. The tree is worse" in summary


def test_few_rows_are_too_few_to_tell(bundled):
    assert "too small to tell" in bundled("weather").summary
    assert "Too little" not in bundled("bank").summary


def test_it_says_which_tree_and_why_with_the_settings_in_force(bundled, read):
    bank, weather = bundled("bank"), bundled("weather")
    assert "pruned CART tree, because the full ID3 tree" in bank.sections["tree"][0].text
    assert "full ID3 tree, which is small enough" in weather.sections["tree"][0].text
    expected = {"Algorithm": "CART", "Questions chosen by": "a booster's scores", "Most groups allowed": "16"}
    assert bank.settings.items() >= (expected | {"Fewest rows allowed in a group": "22"}).items()
    assert "cross-validation" in bank.settings["Pruning"] and weather.settings["Pruning"] == "none"
    by_hand = read("weather", alpha=0.05)
    assert by_hand.settings["Pruning"] == "cost-complexity, alpha 0.05"
    assert "Most groups allowed" not in by_hand.settings
    assert "because" not in by_hand.sections["tree"][0].text


def test_a_question_with_no_gain_of_its_own_is_still_used(read):
    reader = read([{"a": a, "b": b, "xor": a != b} for a in "01" for b in "01"] * 3)
    assert [row["Role"] for row in reader.tables("data")[1][1:]] == ["used by the tree"] * 2


def test_groups_that_tie(bundled, read):
    assert bundled("weather").points[0].endswith("2 other groups are level with it.")
    xor = [{"a": a, "b": b, "xor": a != b} for a in "01" for b in "01"]
    assert read(xor, max_depth=1).points[0].startswith("The groups do not differ.")


def test_tiny_groups_are_pooled_and_noted(read, caplog):
    rows = [{"ward": "a", "ill": "no"}] * 40 + [{"ward": "b", "ill": "yes"}] * 30 + [{"ward": "b", "ill": "no"}] * 9
    reader = read([*rows, {"ward": "secure unit", "ill": "yes"}], algorithm="id3")
    assert [row["Rule"] for row in reader.groups] == ["ward = b", "ward = a", "One other group", "All rows"]
    assert "secure unit" not in reader.summary and "One group is higher still, but is too small" in reader.points[0]
    assert reader.groups[2]["Rate"] == "" and "fewer than 5 rows" in caplog.text


def test_no_value_of_a_numeric_target_is_shown():
    random = np.random.default_rng(1)
    age = random.permutation(np.arange(20, 65))
    frame = pd.DataFrame({"age": age, "pay": 1000 * age + random.integers(9000, size=45)})
    frame.loc[0, "pay"] = 987_654
    reports = dtviz.report(frame[:18], test=frame[18:24]), dtviz.report(frame[1:], max_depth=1)
    text = "".join(report.render("markdown").decode() for report in reports)
    assert "Middle half" in text
    assert [pay for pay in frame.pay if f"{pay:,}" in text] == []


def test_both_languages_have_the_same_phrases():
    def phrases(lang):
        tables = [("", tomllib.loads((PROJECT / "templates/wording" / lang / "report.toml").read_text("utf-8")))]
        for prefix, table in tables:
            for key, entry in table.items():
                entry = entry.get("other", entry) if isinstance(entry, dict) else entry
                if isinstance(entry, dict):
                    tables.append((f"{prefix}{key}.", entry))
                else:
                    yield prefix + key, {name.lower() for _, name, _, _ in Formatter().parse(entry) if name}

    assert dict(phrases("zh")) == dict(phrases("en"))
