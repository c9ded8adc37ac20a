"""Trees that are typed: what they say, what a table makes of them, and what is wrong with them."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from random_trees import KINDS, answers_of, random_case

import dtviz
from dtviz import limits
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branches_of, feature_of, is_open, name_of, note_of
from dtviz.tree.walk import is_leaf, leaves_of
from support import AWKWARD_LABELS, reference

CASES = Path(__file__).with_name("cases")
PLAIN = "outlook?\n  sunny -> humidity?\n    <= 75 -> yes\n    > 75 -> no\n  overcast, rainy -> yes\n"


def test_the_plain_form_is_written_back_as_typed():
    assert dtviz.to_outline(dtviz.from_outline(PLAIN)) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "outlook?\r\n\tsunny: humidity?\r\n\t\t<=75: yes\r\n\t\t>75:no\r\n\tovercast,rainy : yes",
        "- outlook?\n  - sunny → humidity?\n    * ≤ 75 → yes\n    * > 75 → no\n  - overcast, rainy → yes",
        "outlook?\n├── sunny → humidity?\n│   ├── ≤ 75 → yes\n│   └── > 75 → no\n└── overcast, rainy → yes",
        "\ufeffoutlook？\n　sunny：humidity？\n　　＜＝７５：yes\n　　＞ 75 －＞ no\n　overcast、rainy：yes",
        "# Plan\n```\n\n  outlook\n   sunny --> humidity ?  # damp\n     <= 75 -> yes\n     > 75 -> no\n\n"
        '   "overcast", “rainy” -> yes\n```',
        "outlook?\n outlook = sunny -> humidity?\n  humidity <= 75 -> yes\n  Humidity > 75 -> no\n"
        " overcast, rainy -> yes",
        "outlook?\n sunny -> humidity <= 75?\n  yes -> yes\n  no -> no\n overcast, rainy -> yes",
        "outlook:\n sunny => humidity <= 75?\n  Y - > yes\n  else => no\n overcast, rainy -》 yes",
        "outlook=?\n sunny -> humidity＝？\n  小于或等于75 -> yes\n  大于75 -> no\n overcast, rainy -> yes",
        "outlook?\n sunny\n  humidity?\n   <= 75:\n    yes\n   > 75\n    no\n overcast, rainy ->\n  yes",
    ],
)
def test_ways_to_type_it(text):
    assert dtviz.to_outline(dtviz.from_outline(text)) == PLAIN


@pytest.mark.parametrize(
    ("cut", "low", "high"),
    [
        ("1,200", 1200, 1201),
        ("$1.5K", 1500, 1501),
        ("12 months", 12, 13),
        ("1.2万", 12000, 12001),
        ("−3", -3, -2.5),
        ("12%", "12%", "13%"),
        ("9:30", "9:30", "9:31"),
        ("2024-01-05", "2024-01-05", "2024-01-06"),
    ],
)
def test_cuts(cut, low, high):
    tree = dtviz.from_outline(f"x?\n  <= {cut}: low\n  else: high")
    assert dtviz.predict(tree, {"x": [low, high, None]}).classes == ["low", "high", "high"]
    for text in (f"Is x > {cut}?\n yes -> high\n no -> low", f"x大于{cut}？\n 否 → low\n 是 → high"):
        assert dtviz.predict(dtviz.from_outline(text), {"x": [low, high]}).classes == ["low", "high"]


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ("<= 5 -> p; > 5 -> q; missing -> r", "pqr"),
        ("missing -> r; else -> q; <= 5 -> p", "pqr"),
        ("<= 5 or missing -> p; else -> q", "pqp"),
        ("缺失 -> r; 其余 -> q", "qqr"),
        ("1, missing -> p; else -> q", "pqp"),
        ("!= 1 or missing -> q; 1 -> p", "pqq"),
    ],
)
def test_missing_values(branches, expected):
    text, rows = "x?\n " + branches.replace("; ", "\n "), {"x": [1, 9, None], "y": list("pqr")}
    for tree in (dtviz.from_outline(text), dtviz.from_outline(text, rows)):
        assert dtviz.predict(tree, rows).classes == list(expected)
        assert dtviz.predict(dtviz.from_outline(dtviz.to_outline(tree)), rows).classes == list(expected)


def test_a_column_may_be_both_matched_and_cut():
    text, rows = "x?\n 0 -> p\n else -> x?\n  <= 5 -> q\n  > 5 -> r", {"x": [0, 3, 9], "y": list("pqr")}
    for tree in (dtviz.from_outline(text), dtviz.from_outline(text, rows)):
        exec(dtviz.to_python(tree), model := {})
        assert dtviz.predict(tree, rows).classes == [model["predict"]({"x": x}) for x in rows["x"]] == rows["y"]
        assert "0 →" in dtviz.to_text(tree)


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ("under 30; 30 or more", "aabbbb"),
        ("at most 30 years; over 30 years", "aaabbb"),
        ("< 18; 18-30; 31 to 60; 61+", "abbccd"),
        ("61+; 18–60; other", "cbbbba"),
        ("under 18; over 60; else", "accccb"),
        ("<= 18; (18, 45]; > 45", "aabbcc"),
        ("< 18; 18 <= age < 45; >= 45", "abbccc"),
        ("<= 18; > 18 and <= 45; > 45", "aabbcc"),
        ("5; 6-1,000", "abbbbb"),
        ("30岁以下; 30岁以上", "aabbbb"),
        ("18岁以下; 18～45岁; 45岁以上", "abbbcc"),
        ("不超过30; 超过30", "aaabbb"),
        ("0.001万以下; 0.001-0.005万; 0.005万以上", "abbbcc"),
    ],
)
def test_on_a_column_of_numbers_phrases_are_bands(branches, expected):
    rows = {"age": [5, 18, 30, 45, 60, 61], "y": list("pqpqpq")}
    lines = [f' {branch} -> "{name}"' for branch, name in zip(branches.split("; "), "abcd", strict=False)]
    tree = dtviz.from_outline("\n".join(["age?", *lines]), rows)
    assert "".join(name_of(tree, leaf) for leaf in dtviz.predict(tree, rows).leaves) == expected


@pytest.mark.parametrize(("last", "name"), [("18+ or missing -> 'b'", "b"), ("18+ -> 'b'\n missing -> 'c'", "c")])
def test_a_band_may_take_missing_values(last, name):
    rows = {"age": [5, 6, 7, 12, 30, None], "y": list("pqpqpq")}
    tree = dtviz.from_outline(f"age?\n under 10 ->\n 10-17 ->\n {last}".replace("'", '"'), rows)
    assert [name_of(tree, leaf) for leaf in dtviz.predict(tree, rows).leaves[3:]] == [None, "b", name]


def test_a_phrase_that_is_a_value_of_its_column_stays_one():
    rows = {"age": ["Under 18", "18+", "other", "18+"], "y": list("pqpq")}
    tree = dtviz.from_outline("age?\n under 18 ->\n 18+ ->\n Other ->", rows)
    assert list(dtviz.to_dict(tree)["age"]) == ["Under 18", "18+", "other"]


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("outlook?\n sunny or Rainy -> play = no\n other -> yes", [10, 4]),
        ("outlook?\n 'sunny' ->\n not sunny ->", [5, 9]),
        ("outlook?\n sunny或overcast：\n 其他：", [9, 5]),
        ("outlook = sunny?\n yes ->\n no ->", [5, 9]),
        ("windy?\n yes ->\n no ->", [6, 8]),
    ],
)
def test_a_table_explains_phrases_about_its_categories(text, sizes):
    tree = dtviz.from_outline(text, "weather-numeric")
    assert [tree.nodes[leaf]["samples"] for leaf in leaves_of(tree)] == sizes


def test_else_is_written_last():
    assert dtviz.to_outline(dtviz.from_outline("a?\n else -> p\n x -> q")) == "a?\n  x -> q\n  else -> p\n"


@pytest.mark.parametrize("text", ["...", "month?\n Mar, Sep, Oct, Dec -> ...\n else -> ..."])
def test_a_written_branch_names_only_values_that_can_reach_it(text):
    tree = dtviz.from_outline(dtviz.to_outline(dtviz.from_outline(text, "bank")))
    splits = [node for node in tree if not is_leaf(tree, node) and feature_of(tree, node) == "month"]
    assert len(splits) > 1
    for node in splits:
        above = next((each for each in conditions_to(tree, node) if each.feature == "month"), None)
        named = {value for test in branches_of(tree, node).values() for value in test.categories}
        assert above is None or (named < set(above.one_of) if above.one_of else named.isdisjoint(above.none_of))


def test_bands_among_categories_are_categories():
    tree = dtviz.from_outline("age?\n <=30 -> no\n 31..40 -> yes\n >40 -> yes\n (50, 60] -> no")
    assert list(dtviz.to_dict(tree)["age"]) == ["<=30", "31..40", ">40", "(50, 60]"]


def test_names_notes_and_open_nodes():
    tree = dtviz.load_tree(CASES / "half-grown.tree")
    assert [(is_open(tree, node), note_of(tree, node)) for node in (1, 2)] == [(True, "2+, 3-"), (False, "4+, 0-")]
    tree = dtviz.from_outline('a? "All" [n: 9]\n x -> yes “Keen” 【好】\n y ->\n z -> ... "Rest"')
    assert [(name_of(tree, node), note_of(tree, node)) for node in tree] == [
        ("All", "n: 9"), ("Keen", "好"), (None, None), ("Rest", None),
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["lunch", "half-grown", "regions"])
def test_with_no_table_there_is_no_figure_and_no_footnote(name, cli):
    typed = (path := CASES / f"{name}.tree").read_text("utf-8")
    assert dtviz.draw(path).drawing.diagram.layout == "cards"
    shown = cli("draw", path).out
    assert len(shown.splitlines()) == len(typed.splitlines())
    assert set(re.findall(r"\w+", shown)) <= set(re.findall(r"\w+", typed))


def test_a_dict_of_means_is_drawn_as_in_a_textbook(cli):
    assert dtviz.draw(CASES / "salary.dict").drawing.diagram.layout == "cards"
    assert len(cli("draw", CASES / "salary.dict").out.splitlines()) == 5


def test_churn():
    tree = dtviz.recount(CASES / "churn.tree", reference("data/telco.csv"))
    leaves = [tree.nodes[leaf] for leaf in leaves_of(tree)]
    assert [leaf["samples"] for leaf in leaves] == [916, 1212, 794, 953, 3168]
    assert [leaf["counts"]["Yes"] for leaf in leaves] == [643, 519, 321, 172, 214]
    assert (leaves[0]["name"], leaves[0]["prediction"], leaves[1]["prediction"]) == ("New on fibre", "Yes", "No")


def test_navel():
    tree = dtviz.from_outline((CASES / "navel.tree").read_text("utf-8"), "watermelon")
    hollow, slight, flat = tree.successors(0)
    assert dtviz.to_dict(tree)["脐部"]["凹陷"] == {"根蒂": {"蜷缩": "是", "稍蜷": "否", "硬挺": "是"}}
    assert tree.nodes[slight]["feature"] == "纹理" and all(is_leaf(tree, each) for each in tree.successors(slight))
    assert is_leaf(tree, flat) and tree.nodes[flat]["samples"] == 4
    assert [tree.nodes[node].get("chosen") for node in (0, hollow, slight)] == [True, None, True]
    assert tree.nodes[0]["gain"] == pytest.approx(0.289, abs=5e-4)  # Zhou, section 4.2.1


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart", "auto"])
@pytest.mark.parametrize("options", [{}, {"max_depth": 2}])
def test_dots_alone_grow_the_algorithms_own_tree(algorithm, options):
    grown, learnt = (make("penguins", algorithm=algorithm, **options) for make in (from_dots, dtviz.fit))
    assert dtviz.to_dict(grown) == dtviz.to_dict(learnt)
    assert [node["samples"] for node in grown.nodes.values()] == pytest.approx(
        [node["samples"] for node in learnt.nodes.values()]
    )


def from_dots(data, **options):
    return dtviz.from_outline("...", data, **options)


def test_a_table_gives_the_spellings_and_the_target():
    rows = [{"Is Member?": member, "left": left, "Age_Band": "A"} for member, left in ((True, "No"), (False, "Yes"))]
    tree = dtviz.from_outline("is member?\n  TRUE -> no\n  false -> yes", rows * 2)
    assert (tree.graph["target"], dtviz.to_dict(tree)) == ("left", {"Is Member?": {True: "No", False: "Yes"}})


def test_a_day_on_a_column_of_timestamps_is_the_whole_day():
    rows = {"at": ["2024-01-05 23:00", "2024-01-06 00:00"], "y": ["a", "b"]}
    tree = dtviz.from_outline("at?\n <= 2024-01-05 ->\n > 2024-01-05 ->", rows)
    assert [tree.nodes[node]["samples"] for node in tree] == [2, 1, 1]


def test_growing_names_no_rare_value():
    dice = random.Random(0)
    rows = [{"shop": dice.choice("ab"), "town": dice.choice("pq"), "y": "no"} for _ in range(200)]
    rows += [{"shop": "c", "town": town, "y": y} for town, y in [("Tinyville", "yes")] * 3 + [("p", "no")] * 9]
    for text in ("shop?\n c -> ...\n else ->", "town?"):
        assert "Tinyville" not in dtviz.draw(dtviz.from_outline(text, rows)).render("json").decode()
    with pytest.raises(dtviz.TreeError, match="3 rows with a rare value"):
        dtviz.from_outline("town?\n p ->\n q ->", rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("outlook?\n  sunny no", "line 2: 'sunny no' needs a branch and an arrow"),
        ("outlook?\nsunny -> no", "line 2: Only the first question"),
        ("outlook?\n  sunny -> ...\n    high -> no", "line 3: This is indented under line 2"),
        ("outlook?\n  sunny -> no\n   rainy -> yes", "line 3: This is indented under line 2"),
        ("targt: play\noutlook?", "line 1: There is no setting 'targt'. Did you mean 'target'"),
        ("algorithm: chaid\noutlook?", "line 1: There is no algorithm"),
        ("outlook?\n sunny -> no\n rainy, sunny -> yes", "line 3: This and line 2 overlap: both take 'sunny'"),
        ("outlook?\n sunny -> no\n Sunny -> yes\n else ->", "line 3: Two branches overlap"),
        ("outlook?\n else -> no\n else -> yes", "line 3: Line 2 takes all the rest too"),
        ("humidity?\n <= 80 -> no\n > 70 -> yes", "line 3: This and line 2 overlap.* the other side is > 80"),
        ("humidity?\n < 80 -> no\n > 80 -> yes", "line 3: .* leave rows that no branch takes.* >= 80"),
        ("humidity?\n <= 70 -> no\n <= 80 -> yes\n else -> no", "line 3: .* ask again under a side"),
        ("humidity?\n <= 70 -> no", "line 2: No branch takes the rows on the other side. Add > 70"),
        ("humidity?\n <= 7O -> no\n > 70 -> no", "line 2: '7O' is no number"),
        ("# plan\n\nOutlok?", "line 3: There is no column 'Outlok'. Did you mean 'outlook'"),
        ("outlook?\n suny -> no\n else ->", "line 2: Column 'outlook' has no value 'suny'. Did you mean 'sunny'"),
        ("outlook?\n sunny -> no\n rainy ->", "line 1: No branch takes the 4 rows with 'overcast'.* else"),
        ("outlook?\n sunny -> nope\n else ->", "line 2: Column 'play' has no value 'nope'.* double quotes"),
        ("outlook?\n <= 3 ->\n > 3 ->", "line 2: Column 'outlook' holds categories"),
        ("humidity?\n <= t1 ->\n > t1 ->", "line 2: Column 'humidity' is cut at a number"),
        ("humidity?\n <= 2024-01-01 ->\n else ->", "line 2: Column 'humidity' holds numbers"),
        ("humidity?\n 60-80 ->\n 80-99 ->", "line 3: The bands '60-80' and '80-99' overlap"),
        ("humidity?\n under 80 ->\n over 80 ->", "line 1: No band takes 2 rows"),
        ("humidity?\n 70-80 ->\n else ->", "line 1: No band takes 8 rows.* one gap"),
        ("humidity?\n under 1 million ->\n else ->", "line 2: Column 'humidity' is cut at a number"),
        ("play?", "line 1: 'play' is the target"),
    ],
)
def test_an_error_gives_the_line_and_the_fix(text, message):
    with pytest.raises(dtviz.TreeError, match=message):
        dtviz.from_outline(text, "weather-numeric")


def test_its_depth_and_size_are_limited(monkeypatch):
    deep = "a?\n" + "".join(f"{' ' * level}x -> a?\n" for level in range(1, 1500))
    assert len(dtviz.from_outline(deep)) == 1500
    for limit in ("DEPTH", "NODES"):
        with monkeypatch.context() as patch, pytest.raises(dtviz.LimitError, match="Use a smaller tree"):
            patch.setattr(limits, limit, 1000)
            dtviz.from_outline(deep)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_a_tree_predicts_alike_after_an_outline(kind, seed):
    case = random_case(kind, seed, awkward=True)
    text = dtviz.to_outline(case.tree)
    again = dtviz.predict(typed := dtviz.from_outline(text), case.all_rows)
    # With no table there are no counts to blend by, or to answer for a category that has no branch.
    ends = [place for place, leaf in enumerate(case.predicted.leaves) if leaf is not None and is_leaf(case.tree, leaf)]
    assert len(ends) > len(case.rows) / 3
    assert [answers_of(again)[place] for place in ends] == [answers_of(case.predicted)[place] for place in ends]
    pairs = {(again.leaves[place], case.predicted.leaves[place]) for place in ends}
    assert len(pairs) == len(dict(pairs)) == len({leaf for _, leaf in pairs})  # the same groups, however numbered
    assert dtviz.to_outline(dtviz.from_outline(dtviz.to_outline(typed))) == dtviz.to_outline(typed)


@pytest.mark.parametrize("learn", [dtviz.id3, dtviz.c45, dtviz.cart, dtviz.fit])
@pytest.mark.parametrize("target", ["species", "sex"])
def test_with_its_table_the_blends_come_back_too(learn, target):
    tree = learn("penguins", target, max_depth=4)
    again = dtviz.from_outline(dtviz.to_outline(tree), "penguins")
    np.testing.assert_allclose(*(dtviz.predict(each, "penguins").probabilities for each in (again, tree)), atol=1e-9)


@pytest.mark.parametrize(
    "label", [*AWKWARD_LABELS, "else", "Missing", "a, b", "...", "?", "x?", "- a", "<= 5", "0.5", 1]
)
def test_any_label_survives(label):
    tree = dtviz.from_dict({label: {label: {"label": label}, "b": {"label": label}}}, target=str(label) or None)
    tree.nodes[0]["name"] = tree.nodes[1]["name"] = tree.nodes[1]["note"] = str(label)
    again = dtviz.from_outline(dtviz.to_outline(tree))
    assert (again.nodes[0]["feature"], again.edges[0, 1]["value"]) == (str(label), str(label))
    assert again.nodes[1]["prediction"] == again.nodes[2]["prediction"] == label
    assert {name_of(again, 0), name_of(again, 1), note_of(again, 1), again.graph.get("target")} == {str(label) or None}


def test_every_command_takes_one(cli, tmp_path):
    (tmp_path / "plan.tree").write_text('humidity?\n  <= 80 -> "Dry"\n  > 80 -> ...\n', "utf-8")
    assert "Give its table with --data" in cli("predict", "plan.tree", "weather-numeric").err
    assert "Give its table with --data" in cli("draw", "plan.tree", "--format", "sql").err
    assert "Give that with --data" in cli("draw", "plan.tree", "--max-depth", "1").err
    data = ("--data", "weather-numeric")
    assert cli("draw", "plan.tree", *data, "--max-depth", "1", "--format", "outline").out.count("->") == 2
    assert len(cli("predict", "plan.tree", "weather-numeric", *data).out.splitlines()) == 15
    assert cli("report", "plan.tree", *data, "-o", "report.md").status == 0
    assert cli("regions", "plan.tree", *data, "-o", "regions.svg").status == 0
    assert "also an input" in cli("draw", "plan.tree", *data, "-o", "plan.tree").err
    cli("draw", "weather", "-o", "whole.tree")
    (tmp_path / "whole.txt").write_bytes((tmp_path / "whole.tree").read_text("utf-8").encode("utf-16"))
    assert "14 of 14" in cli("predict", "whole.txt", "weather").err


def test_a_chinese_outline_as_windows_saves_it(tmp_path):
    text = (CASES / "navel.tree").read_text("utf-8")
    (tmp_path / "plan.tree").write_bytes(text.replace("\n", "\r\n").encode("gbk"))
    assert dtviz.to_outline(dtviz.load_tree(tmp_path / "plan.tree")) == dtviz.to_outline(dtviz.from_outline(text))
