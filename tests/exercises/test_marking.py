import random
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from plain_id3 import every_tree, post_pruned, read_rows, values_of
from sklearn.tree import DecisionTreeClassifier, export_text

import dtviz
from dtviz.documents.exercises.marking.marker import marker_for
from support import PROJECT, reference

WEATHER = {
    "outlook": {
        "sunny": {"humidity": {"high": "no", "normal": "yes"}},
        "overcast": "yes",
        "rainy": {"windy": {"FALSE": "yes", "TRUE": "no"}},
    }
}
XOR = [{"a": a, "b": b, "y": "same" if a == b else "differ"} for a in "pq" for b in "pq"]


def weather(**branches):
    return {"outlook": {value: child for value, child in (WEATHER["outlook"] | branches).items() if child}}


def melons():
    rows = read_rows(PROJECT / "datasets/watermelon.txt")
    return [{name: cell for name, cell in row.items() if name != "编号"} for row in rows]


def random_rows(seeded, count):
    values = {"a": ["a1", "a2"], "b": ["b1", "b2", "b3"], "c": ["c1", "c2"], "y": ["in", "out"]}
    return [{name: seeded.choice(each) for name, each in values.items()} for _ in range(count)]


def consistent_rows(seeded):
    """With every value, and no two rows that differ only in class."""
    while True:
        rows = list({tuple(row.values())[:3]: row for row in random_rows(seeded, 12)}.values())
        if len({cell for row in rows for cell in row.values()}) == 9:
            return rows


def mutated(tree, seeded, values):
    """With one subtree replaced by a leaf, or by a stump."""
    holder = {"root": deepcopy(tree)}
    branches, value = holder, "root"
    while isinstance(branches[value], dict) and seeded.random() < 0.75:
        (branches,) = branches[value].values()
        value = seeded.choice(list(branches))
    feature = seeded.choice(list(values))
    stump = {feature: {each: seeded.choice(["in", "out"]) for each in values[feature]}}
    branches[value] = seeded.choice(["in", "out", stump])
    return holder["root"]


def test_every_breaking_of_the_watermelon_ties_is_correct():
    rows = melons()
    trees, marker = every_tree(rows, values_of(rows, "好瓜"), "好瓜"), marker_for("watermelon", {})
    assert {next(iter(tree["纹理"]["清晰"])) for tree in trees} == {"根蒂", "脐部", "触感"}
    assert {(mark.message, mark.score) for mark in map(marker.mark, trees)} == {("正确。", 1)}


def test_a_tree_is_correct_exactly_if_a_plain_id3_can_grow_it():
    seeded, verdicts = random.Random(1), []
    for _ in range(8):
        rows = consistent_rows(seeded)
        values = values_of(rows, "y")
        trees, marker = every_tree(rows, values, "y"), marker_for(rows, {})
        for tree in (seeded.choice(trees) for _ in range(8)):
            assert marker.mark(tree), (rows, tree)
            changed = mutated(tree, seeded, values)
            verdicts.append(marker.mark(changed).correct)
            assert verdicts[-1] == (changed in trees) == (marker.mark(changed).score == 1), (rows, changed)
    assert 3 < sum(verdicts) < len(verdicts) / 2


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ({"humidity": {"high": "no", "normal": "yes"}}, "at the root, humidity gains 0.152; outlook gains 0.247"),
        (
            weather(sunny={"temperature": {"hot": "no", "mild": "no", "cool": "yes"}}),
            "where outlook = sunny, temperature gains 0.571; humidity gains 0.971",
        ),
        (weather(overcast="no"), "where outlook = overcast, the rows are 4 yes, so the leaf is yes, not 'no'"),
        (
            weather(rainy="yes"),
            "where outlook = rainy, the tree stops although the rows still differ (2 no, 3 yes); windy gains 0.971",
        ),
        (
            weather(overcast={"windy": {"TRUE": "yes", "FALSE": "yes"}}),
            "where outlook = overcast, the rows all agree (4 yes), so this is a leaf",
        ),
        (
            weather(overcast=None, cloudy="yes"),
            "at the root, the rows with outlook = overcast have no branch, and 'cloudy' is not a value of outlook",
        ),
        (
            {"sky": {"sunny": "no"}},
            "at the root, 'sky' is not a feature of the table, which has outlook, temperature, humidity, windy",
        ),
        (weather(overcast="maybe"), "where outlook = overcast, 'maybe' is not a class of the table, which has no, yes"),
        ("yes", "at the root, the tree stops although the rows still differ (5 no, 9 yes); outlook gains 0.247"),
    ],
)
def test_a_wrong_node_is_named(tree, message):
    mark = dtviz.check(tree, "weather")
    assert (mark.correct, bool(mark), mark.message) == (False, False, f"Wrong: {message}.")


def test_messages_are_in_the_tables_language():
    tree = {"色泽": {"青绿": "是", "乌黑": "是", "浅白": "否"}}
    assert (
        dtviz.check(tree, "watermelon").message
        == "错误：在根结点，“色泽”的信息增益为 0.108，而“纹理”的信息增益为 0.381。"
    )
    assert "色泽 gains 0.108; 纹理 gains 0.381" in dtviz.check(tree, "watermelon", lang="en").message
    assert "不是可用于划分的属性" in dtviz.check({"编号": {"1": "是"}}, "watermelon").message


def test_an_empty_branch_may_be_absent_or_take_its_parents_majority():
    assert dtviz.check(dtviz.id3("watermelon", empty_branches=False), "watermelon")
    tree = dtviz.to_dict(dtviz.id3("watermelon"))
    colours = tree["纹理"]["清晰"]["根蒂"]["稍蜷"]["色泽"]
    assert colours["浅白"] == "是" and dtviz.check(tree, "watermelon")
    colours["浅白"] = "否"  # the whole table's majority
    assert "应取父结点（“是”2 个、“否”1 个）的多数类“是”" in dtviz.check(tree, "watermelon").message


def test_an_empty_branch_of_a_tied_parent_may_take_either_class():
    table = reference("data/restaurant.csv")
    tree = dtviz.to_dict(dtviz.id3(table))
    for label in ("Yes", "No"):
        tree["Patrons"]["Full"]["Hungry"]["Yes"]["Type"]["French"] = label
        assert dtviz.check(tree, table)


@pytest.mark.parametrize(
    "tree",
    [
        dtviz.to_dict(dtviz.from_dict(WEATHER), stats=True),
        f"entropy 0.94\ntree = {WEATHER}\ndone",
        str(WEATHER).title(),
        str(WEATHER).replace("'TRUE'", "True").replace("'FALSE'", "False").replace("'no'", "False"),
        str(WEATHER).replace("'no'", "'not play'").replace("'yes'", "'play'").replace("outlook", "outlook=?"),
        str(WEATHER).replace("'no'", "'否'").replace("'yes'", "'是'").replace("FALSE", "no").replace("TRUE", "yes"),
        {0: {2: {2: {0: 0, 1: 1}}, 0: 1, 1: {3: {0: 1, 1: 0}}}},
        {"A1": {1: {"A3": {1: "N", 2: "P"}}, 2: "P", 3: {"A4": {1: "P", 2: "N"}}}},
        {"outlook": {np.int64(2): {"humidity": {"0": "-1", "1": "1"}}, 0.0: 1, "1": {"windy": {0: 1, 1: -1}}}},
    ],
)
def test_spellings_and_codes(tree):
    assert dtviz.check(tree, "weather").correct


def test_codes_are_stated_and_must_be_consistent():
    tree = {"outlook": {0: {"humidity": {"high": 0, "normal": 1}}, 1: 1, 2: {"windy": {0: 1, 1: 0}}}}
    assert "outlook (0 = sunny, 1 = overcast, 2 = rainy)" in dtviz.check(tree, "weather").message
    tree["outlook"][2] = {"windy": {0: 0, 1: 1}}
    assert "where outlook = rainy and windy = FALSE, the rows are 3 yes" in dtviz.check(tree, "weather").message
    del tree["outlook"][2]
    assert "outlook = rainy have no branch" in dtviz.check(tree, "weather").message


def test_an_unusual_coding_is_found():
    rows = melons()
    codes = {
        name: {value: (3 * code + 1) % 4 for code, value in enumerate(each)}
        for name, each in values_of(rows, "好瓜").items()
    }
    coded = [{name: codes.get(name, {}).get(cell, cell) for name, cell in row.items()} for row in rows]
    tree = every_tree(coded, values_of(coded, "好瓜"), "好瓜")[-1]
    assert "纹理（0 = 稍糊、1 = 清晰、3 = 模糊）" in dtviz.check(tree, "watermelon").message


def test_the_loan_table_as_course_code_prints_it():
    tree = "{'有自己的房子': {0: {'有工作': {0: 'no', 1: 'yes'}}, 1: 'yes'}}"
    assert dtviz.check(tree, reference("data/loan.csv"))
    assert not dtviz.check(tree.replace("0: 'no', 1: 'yes'", "0: 'yes', 1: 'no'"), reference("data/loan.csv"))


def test_translated_names_need_rename():
    tree = {"height": {"short": "女", "tall": {"颜色": {"白": "男", "黑": "女"}}}}
    assert not dtviz.check(tree, "people")
    assert dtviz.check(tree, "people", rename={"身高": "height", "高": "tall", "低": "short"})


def test_categories_that_look_like_thresholds_and_numbers_that_are_flags():
    rows = [{"age": age, "flag": flag, "buys": buys} for age, flag, buys in [
        ("<=30", 0, "no"), ("<=30", 1, "yes"), (">30", 0, "yes"), (">30", 1, "yes"), (">30", 0, "yes"),
    ]]  # fmt: skip
    for flags in ({0: "no", 1: "yes"}, {"<= 0.5": "no", "> 0.5": "yes"}):
        assert dtviz.check({"age": {"<=30": {"flag": flags}, ">30": "yes"}}, rows)


@pytest.mark.parametrize(("cut", "correct"), [("0.3815", True), ("0.381", True), ("0.36", True), ("0.42", False)])
def test_any_threshold_that_divides_the_rows_alike(cut, correct):
    below = {"密度": {f"<={cut}": "坏瓜", f">{cut}": "好瓜"}}
    for tied in ({"触感": {"硬滑": "坏瓜", "软粘": "好瓜"}}, {"密度": {"<=0.56": "好瓜", ">0.56": "坏瓜"}}):
        mark = dtviz.check({"纹理": {"清晰": below, "稍糊": tied, "模糊": "坏瓜"}}, reference("data/watermelon3.csv"))
        assert mark.correct == correct
        assert correct or "“密度 ≤ 0.42”的信息增益为 0.458，而“密度 ≤ 0.3815”的信息增益为 0.764" in mark.message


def test_tied_thresholds():
    rows = [{"x": x, "y": y} for x, y in zip([1.5, 2.5, 3.5, 4.5], "abba", strict=True)]
    assert dtviz.check({"x": {"<= 2": "a", "> 2": {"x": {"<= 4": "b", "> 4": "a"}}}}, rows)
    assert dtviz.check({"x": {"<= 4": {"x": {"<= 2": "a", "> 2": "b"}}, "> 4": "a"}}, rows)
    assert "is a number" in dtviz.check({"x": {1.5: "a", 2.5: "b", 3.5: "b", 4.5: "a"}}, rows).message


def test_features_may_run_out_with_or_without_idle_splits():
    rows = [{"a": a, "b": "same", "y": y} for a, y in ["px", "py", "qy"]]
    for below in ("x", "y", {"b": {"same": "x"}}):
        assert dtviz.check({"a": {"p": below, "q": "y"}}, rows, keep="b")
    assert not dtviz.check({"a": {"p": {"a": {"p": "x"}}, "q": "y"}}, rows)


def test_zero_gain_stops_only_under_min_gain():
    assert "no feature gains anything alone" in dtviz.check("same", XOR).message
    assert dtviz.check("same", XOR, min_gain=0.01)
    assert "less than 0.01" in dtviz.check(dtviz.id3(XOR), XOR, min_gain=0.01).message


def test_limits_and_other_criteria():
    stump = weather(sunny="no", rainy="yes")
    assert dtviz.check(stump, "weather", max_depth=1) and dtviz.check(stump, "weather", min_samples=6)
    assert "greatest depth, 1" in dtviz.check(WEATHER, "weather", max_depth=1).message
    by_ratio = dtviz.id3(reference("data/watermelon3.csv"), criterion="gain-ratio")
    assert "若按增益率" in dtviz.check(by_ratio, reference("data/watermelon3.csv")).message
    assert "right as a CART tree" in dtviz.check(dtviz.cart("weather"), "weather").message
    wrong = dtviz.check({"windy": {"TRUE": "no", "FALSE": "yes"}}, "weather", criterion="gini")
    assert "windy has a Gini index of 0.429; outlook has a Gini index of 0.343" in wrong.message


@pytest.mark.parametrize("name", ["watermelon2-alpha", "watermelon3", "contact-lenses"])
@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "id3"},
        {"criterion": "gain-ratio"},
        {"algorithm": "c45", "prune": False},
        {"algorithm": "cart", "prune": False, "min_leaf": 1},
    ],
    ids=str,
)
def test_the_learners_own_tree_is_correct_as_a_dict(name, options):
    table = dtviz.read_table(reference(f"data/{name}.csv"))
    mark = dtviz.check(dtviz.to_dict(dtviz.fit(table, **options)), table, **options)
    assert mark.correct, mark.message


def test_c45_explains_its_own_rules():
    def message(tree, table):
        return dtviz.check(tree, table, algorithm="c45").message

    rows = [{"a": a, "y": y} for a, y in ["px", "px", "px", "qx", "qx", "qy"]]
    assert "gets 1 of the rows wrong and a leaf gets 1 wrong, so C4.5 makes it a leaf" in message(
        {"a": {"p": "x", "q": "x"}}, rows
    )
    assert message("x", rows) == "Correct."
    by_ratio = dtviz.id3("weather-numeric", criterion="gain-ratio")
    assert "≤ 84 gains 0.113, which does not cover C4.5's penalty of 0.226" in message(by_ratio, "weather-numeric")


def test_pandas_prints_the_value_none_as_nan():
    table = reference("data/restaurant.csv")
    assert dtviz.check(str(dtviz.to_dict(dtviz.id3(table))).replace("'None'", "nan"), table)


def test_a_regression_tree_may_round_its_means():
    rows = [{"x": x + 0.5, "y": y} for x, y in enumerate([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])]

    def mark(cut, low):
        return dtviz.check({"x": {f"<= {cut}": low, f"> {cut}": 8.91}}, rows, max_depth=1, numeric="y")

    assert mark(6, 6.24) and mark(6, 6.23) and mark(6, 6.236666666666667)
    assert "the mean of the rows is 6.23667, not '6.26'" in mark(6, 6.26).message
    assert "x ≤ 5 leaves a squared error of 3.911; x ≤ 6 leaves a squared error of 1.930" in mark(5, 6.07).message


@pytest.mark.parametrize("method", ["pre", "post"])
def test_the_textbooks_pruned_trees(method):
    options = {"prune": method, "validation": "watermelon-validation"}
    for root in ("色泽", "脐部"):
        assert dtviz.check(dtviz.id3("watermelon-train", prefer=root, **options), "watermelon-train", **options)
        unpruned = dtviz.check(dtviz.id3("watermelon-train", prefer=root), "watermelon-train", **options)
        assert not unpruned and "验证样本" in unpruned.message
    assert "验证集精度" in dtviz.check("是", "watermelon-train", **options).message


def test_a_post_pruned_tree_is_correct_exactly_if_plain_pruning_can_give_it():
    seeded, verdicts = random.Random(2), []
    while len(verdicts) < 60:
        rows = consistent_rows(seeded)
        values, held = values_of(rows, "y"), random_rows(seeded, 8)
        grown = every_tree(rows, values, "y")
        trees = [each for tree in grown for each in post_pruned(tree, rows, held, "y")]
        marker = marker_for(rows, {"prune": "post", "validation": held})
        for tree in (
            *(seeded.choice(trees) for _ in range(4)),
            *(mutated(seeded.choice(grown), seeded, values) for _ in range(6)),
        ):
            verdicts.append(marker.mark(tree).correct)
            assert verdicts[-1] == (tree in trees), (rows, held, tree)
    assert 24 <= sum(verdicts) < 50


def test_an_answer_with_no_tree_is_unreadable_and_a_bad_table_is_an_error():
    for answer in ("{'outlook': {'sunny': ", "nowhere.txt", "a\0b", "", {"a": 1, "b": 2}, None):
        mark = dtviz.check(answer, "weather")
        assert not mark.correct and not mark.readable and mark.message.startswith("Unreadable.")
    assert "请用纯文本" in dtviz.check("{'纹理': ", "watermelon").message
    with pytest.raises(dtviz.DtvizError, match="nowhere"):
        dtviz.check(WEATHER, "nowhere.csv")


def followed_through(root):
    """A wrong root, with what a plain ID3 grows in each of its branches."""
    rows = read_rows(PROJECT / "datasets/weather.csv")
    values = values_of(rows, "play")
    rest = {name: each for name, each in values.items() if name != root}
    parts = {value: [row for row in rows if row[root] == value] for value in values[root]}
    return {root: {value: every_tree(part, rest, "play")[0] for value, part in parts.items()}}


@pytest.mark.parametrize(
    ("tree", "marks", "errors"),
    [
        (followed_through("humidity"), 11, 1),
        (followed_through("temperature"), 11, 1),
        ({"temperature": {"hot": "yes", "mild": "no", "cool": "no"}}, 0, 4),
        (weather(sunny="no", rainy="yes"), 4, 2),
        (weather(overcast="no"), 13, 1),
        (weather(overcast=None, cloudy="yes"), 13, 1),
        (weather(overcast="no", rainy={"windy": {"FALSE": "no", "TRUE": "yes"}}), 11, 3),
        ({"sky": {"sunny": "no"}}, 0, 1),
    ],
)
def test_a_slip_costs_only_its_own_marks(tree, marks, errors):
    """The right tree has three splits of 3 marks, and five leaves of 1."""
    mark = dtviz.check(tree, "weather")
    assert (mark.score, len(mark.errors), len(str(mark).split("Wrong:")) - 1) == (
        pytest.approx(marks / 14),
        errors,
        errors,
    )


def test_a_branch_that_is_left_out_is_unfinished_and_not_wrong():
    mark = dtviz.check(weather(rainy=None), "weather")
    assert (mark.correct, mark.finished, mark.score) == (False, False, pytest.approx(9 / 14))
    assert mark.message == "Unfinished: at the root, the rows with outlook = rainy have no branch."


def test_a_hint_says_where_to_look_and_no_more():
    tree = weather(sunny={"windy": {"FALSE": "no", "TRUE": "no"}}, overcast="no")
    assert dtviz.check(tree, "weather", hint=True).errors == (
        "Wrong: where outlook = sunny, score the candidates again.",
        "Wrong: where outlook = sunny and windy = FALSE, check whether the tree stops here.",
        "Wrong: where outlook = sunny and windy = TRUE, check whether the tree stops here.",
        "Wrong: where outlook = overcast, look again at what the leaf predicts.",
    )


def test_a_students_sums_are_the_textbooks():
    assert dtviz.entropy([9, 5]) == dtviz.entropy({"yes": 9, "no": 5, "maybe": 0}) == pytest.approx(0.940286, abs=1e-6)
    sunny = {"temperature": 0.570951, "humidity": 0.970951, "windy": 0.019973}
    assert dtviz.gains("weather", where={"Outlook": "sunny"}) == pytest.approx(sunny, abs=1e-6)
    assert dtviz.gains("watermelon-numeric")["含糖率"] == pytest.approx(0.349294, abs=1e-6)
    assert dtviz.gains("watermelon-missing", where={"纹理": "清晰"})["根蒂"] == pytest.approx(0.387776, abs=1e-6)
    assert dtviz.gains("weather-numeric", where={"outlook": "sunny", "humidity": "> 75"})["windy"] == 0


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ({"outlok": "sunny"}, "outlook"),
        ({"outlook": "suny"}, "sunny"),
        ({"humidity": 75}, "a side of a cut"),
        ({"humidity": ["> 80", "<= 70"]}, "No row"),
        ("outlook = sunny", "takes a dict"),
    ],
)
def test_gains_explains_a_bad_way_to_a_node(where, said):
    with pytest.raises(dtviz.OptionError, match=said):
        dtviz.gains("weather-numeric", where=where)


@pytest.mark.parametrize("counts", [["yes", "no"], [3, -1], 5, [[1, 2]]])
def test_entropy_takes_only_counts(counts):
    with pytest.raises(dtviz.OptionError, match="how many rows"):
        dtviz.entropy(counts)


OUTLINE = """outlook?
  sunny -> humidity?
    high -> no
    normal -> yes
  overcast -> yes
  rainy -> windy?
    true -> no
    false -> yes
"""
TYPED = {
    "among other lines": f"Name: A. Student\nVariant 2\noutlook = 0.247\nwindy = 0.048\n\n{OUTLINE}\nIt has 5 leaves.",
    "under a heading": "My tree:\n" + "".join(f"    {line}\n" for line in OUTLINE.splitlines()),
    "no question marks": "Root: " + OUTLINE.replace("?", ""),
    "with working": OUTLINE.replace("?", "? (gain 0.971)").replace("no\n", "no (3)\n").replace("yes", "yes [2+, 0-]"),
    "tests": "outlook = sunny:\n\thumidity = high: no\n\thumidity = normal: yes\noutlook = overcast: yes\n"
    "outlook = rainy:\n\twindy = TRUE\n\t\tno\n\twindy = FALSE -> yes",
    "a line each": "outlook\n sunny\n  humidity\n   high\n    no\n   normal\n    yes\n overcast\n  yes\n"
    " rainy\n  windy\n   true\n    no\n   false\n    yes",
    "slips of the pen": OUTLINE.replace("outlook", "outlok").replace("rainy", "rain").replace("normal", "nromal"),
}


@pytest.mark.parametrize("style", TYPED)
def test_a_tree_is_read_as_students_type_it(style):
    assert dtviz.check(TYPED[style], "weather").message == "Correct."
    assert dtviz.check(TYPED[style].replace("overcast", "foggy"), "weather").score == pytest.approx(13 / 14)


def test_a_chinese_answer_from_an_old_notepad(tmp_path):
    text = "姓名：某同学\n纹理＝？\n　清晰→好瓜\n　稍糊→坏瓜\n　模糊→坏瓜\n"
    (tmp_path / "a.txt").write_text(text, "gbk")
    assert dtviz.check(tmp_path / "a.txt", "watermelon", max_depth=1).message == "正确。"


@pytest.mark.parametrize(
    ("value", "written"), [("high", "vhigh"), ("level1", "level12"), ("hot", "ho"), ("a+b c", "ab c")]
)
def test_another_word_is_no_slip_of_the_pen(value, written):
    rows = [{"x": value, "y": "in"}, {"x": "other", "y": "out"}]
    assert "is not a value of x" in dtviz.check({"x": {written: "in", "other": "out"}}, rows).message


def test_a_scikit_learn_tree_on_dummies_is_marked_in_the_tables_own_columns():
    table = pd.read_csv(PROJECT / "datasets/weather.csv", dtype=str)
    dummies = pd.get_dummies(table.drop(columns="play"))
    model = DecisionTreeClassifier(random_state=0).fit(dummies, table["play"])
    printout = export_text(model, feature_names=list(dummies))
    assert dtviz.check(printout, "weather", algorithm="cart") and dtviz.check(model, "weather", algorithm="cart")
    assert "would be right as a CART tree" in dtviz.check(printout, "weather").message


def test_a_word_file_is_not_blamed_on_its_encoding(tmp_path):
    dtviz.worksheet("weather").save(path := tmp_path / "answer.docx")
    assert dtviz.check(path, "weather").message.endswith("is a document or a picture. Save its tree as plain text.")
