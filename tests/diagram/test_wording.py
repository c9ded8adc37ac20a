"""A condition reads alike wherever it is printed."""

import re

import pytest
from pictures import words_of

import dtviz
from dtviz.diagram.content.wording import Wording
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import TreeInfo
from dtviz.tree.rules import Condition
from dtviz.tree.splits import BranchTest, Split
from dtviz.tree.values import ClassValue
from support import pdf_text

PAYS = ["bank transfer", "credit card", "mailed cheque", "cash"]
TABLES = {
    "whole numbers": [{"income": n * 5000, "left": "yes" if n > 24 else "no"} for n in range(17, 33)],
    "a midpoint": [{"age": n, "left": "yes" if n > 15 else "no"} for n in range(8, 24)],
    "one against many": [{"pays": way, "left": "yes" if way == "cash" else "no"} for way in PAYS] * 4,
    "two against two": [{"pays": way, "left": "yes" if way in PAYS[:2] else "no"} for way in PAYS] * 4,
}


def printed(document, path):
    document.save(path)
    return " ".join(pdf_text(path).split())


@pytest.mark.parametrize(
    ("table", "branch", "condition"),
    [
        ("whole numbers", "> 122,500", "income > 122,500"),
        ("a midpoint", "> 15.5", "age > 15.5"),
        ("one against many", "not cash", "pays ≠ cash"),
        ("two against two", "mailed cheque, cash", "pays is mailed cheque or cash"),
    ],
)
def test_a_branch_reads_alike_in_every_output(table, branch, condition, tmp_path):
    rows, options = TABLES[table], {"algorithm": "cart", "prune": False}
    tree = dtviz.cart(rows, prune=False)
    assert branch in words_of(dtviz.draw(tree)) and branch in dtviz.to_text(tree)
    assert condition in dtviz.to_rules(tree)
    report = printed(dtviz.report(rows, **options), tmp_path / "report.pdf")
    slides = printed(dtviz.slides(rows, **options), tmp_path / "slides.pdf")
    key = printed(dtviz.worksheet(rows, answers=True, **options), tmp_path / "key.pdf")
    assert branch in report and condition in report
    assert branch in slides and condition in slides
    assert branch in key
    assert not re.search(r"≥ \d", report + slides + key)


def condition_of(*tests):
    condition = Condition("x")
    for test in tests:
        condition = condition.narrowed(BranchTest(*test))
    return condition


@pytest.mark.parametrize(
    ("tests", "short", "long", "chinese"),
    [
        ([(">", 2), ("<=", 5)], "2 < x ≤ 5", "x is over 2 but at most 5", "“x”大于 2 但不超过 5"),
        ([(">", 2, True)], "x > 2 or missing", "x is over 2 or is missing", "“x”大于 2（或缺失）"),
        ([("in", ["a", "b"])], "x is a or b", "x is a or b", "“x”为“a或b”"),
        ([("!=", "a"), ("!=", "b")], "x is none of a, b", "x is not a or b", "“x”不是“a或b”"),
        ([("!=", "a", True)], "x is missing or ≠ a", "x is not a or is missing", "“x”不是“a”（或缺失）"),
        ([("in", ["Rome, NY", "Oslo"])], "x is “Rome, NY” or Oslo", "x is “Rome, NY” or Oslo", None),
    ],
)
def test_the_short_and_the_long_form(tests, short, long, chinese):
    tree, condition = dtviz.from_dict({"x": {"a": "yes", "b": "no"}}), condition_of(*tests)
    wording = Wording(tree, dtviz.Style())
    assert (wording.condition(condition), wording.condition(condition, long=True)) == (short, long)
    assert chinese in (None, Wording(tree, dtviz.Style(lang="zh")).condition(condition, long=True))


def test_a_clipped_list_keeps_whole_names_and_counts_the_rest():
    wording = Wording(dtviz.from_dict({"x": {"a": "yes", "b": "no"}}), dtviz.Style()).clipped(str.upper, 3)
    assert wording.branch("x", BranchTest("in", list("abcde"))) == "A, B, +3 more"
    assert wording.condition(condition_of(("in", list("abcde"))), long=True) == "X is A, B or 3 other values"


def tree_of(known, *tests, **info):
    """One split on x, whose categories are `known`."""
    builder = TreeBuilder()
    root = builder.add(ClassValue(30, {"yes": 10, "no": 20}), Split("x"))
    for test, answer, rows in zip(tests, ("yes", "no"), (10, 20), strict=True):
        builder.add(ClassValue(rows, {answer: rows}, 0, answer), "pure", root, test)
    return builder.build(
        TreeInfo("y", features=["x"], classes=["yes", "no"], algorithm="cart", categories={"x": known}, **info)
    )


MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@pytest.mark.parametrize(
    ("known", "listed", "seen", "info", "labels", "condition"),
    [
        (MONTHS, ["Aug", "Jun", "Jul"], None, {}, ["Jun to Aug", "Sep to May"], "x is Sep to May"),
        (list("ABCDEFG"), list("EFG"), None, {}, ["E to G", "A to D"], "x is A to D"),
        (list("ABCDEFG"), list("CDE"), None, {}, ["C to E", "A, B, F, G"], "x is A, B, F or G"),
        (PAYS, ["cash"], ["credit card"], {}, ["cash", "credit card"], "x = credit card"),
        (["UK", "FR", "DE"], ["UK"], None, {"pooled": ["x"]}, ["UK", "FR, DE or other"], "x is FR, DE or other"),
        (["UK"], ["UK"], None, {"pooled": ["x"]}, ["UK", "other"], "x = other"),
        (["none", *PAYS], ["none"], None, {}, ["none", ", ".join(PAYS)], f"x is {', '.join(PAYS[:3])} or cash"),
    ],
)
def test_lists_of_categories(known, listed, seen, info, labels, condition):
    tree = tree_of(known, BranchTest("in", listed), BranchTest("not in", listed, seen=seen), **info)
    assert [box.branch.label for box in dtviz.draw(tree).drawing.diagram.boxes[1:]] == labels
    assert condition in dtviz.to_rules(tree)


def test_a_long_list_in_a_picture_is_cut_between_names():
    towns = [
        f"{first}{second} upon Sea"
        for first in ("Ash", "Elm", "Oak", "Yew", "Bay")
        for second in ("by", "ton", "ford", "ham", "wick", "ley")
    ]
    tree = tree_of([*towns, "Bath"], BranchTest("in", towns), BranchTest("in", ["Bath"]))
    *names, more = dtviz.draw(tree).drawing.diagram.boxes[1].branch.label.split(", ")
    assert names == sorted(towns)[: len(names)] and more == f"+{len(towns) - len(names)} more"
