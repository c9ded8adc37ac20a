"""An outline's branches that only its table can explain.

`Under 18` may be a category or a band of a number, and `other` a category or all the rest. So such a branch is drawn as
typed, and is read as a phrase only where its column has no such value.
"""

import re
from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple
from unicodedata import normalize

import networkx as nx
import numpy as np

from dtviz.errors import TreeError, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import spelling
from dtviz.table.inference.numbers import is_unit
from dtviz.table.model import Categorical, Column, Numeric
from dtviz.table.notes import counted
from dtviz.table.values import Label
from dtviz.tree.builder import set_branches, set_question
from dtviz.tree.splits import BranchTest, Split, branches_of
from dtviz.tree.walk import Node

_REST = ("other", "others", "rest", "the rest", "all others", "anything else", "default", "其他", "其它")
_OR = re.compile(r"(?i) or |或者?|[;；/|]")
_NOT = re.compile(r"(?i)(?:not |非|不是)(.+)")
_TRUTHS = {"yes": "1", "y": "1", "是": "1", "no": "0", "n": "0", "否": "0"}

_MULTIPLES = {"": 1, "k": 1e3, "千": 1e3, "万": 1e4, "亿": 1e8}
_AMOUNT = r" ?[$€£¥₹₩]?(-?[0-9]++(?:,[0-9]{3})*+(?:\.[0-9]++)?)(k(?![a-z])|[千万亿]|) ?(\D{0,12}?) ?"
# The words before a number, and those after it. 以下 and 以上 take the number itself unless another band does.
_ONE_SIDED = {
    "<=": ("<=|≤|《=|at most|up to|不超过|不大于|不高于|至多", "(?:or|and) (?:less|fewer|under|below)|[及或]以下|以内"),
    ">=": (">=|≥|》=|at least|from|不低于|不小于|不少于|至少", r"\+|(?:or|and) (?:more|over|above|up)|[及或]以上"),
    "<": ("<|《|under|below|less than|fewer than|小于|低于|少于|不足|[未不]满", "以下"),
    ">": (">|》|over|above|more than|greater than|大于|高于|多于|超过", "以上"),
}
_RANGE = re.compile(
    rf"(?P<opens>[\[(]|>=?|≥|over|from|between|){_AMOUNT}"
    rf"(?P<joint>[-–—~,至到]|\.\.|to(?: under)?|and|(?:and|&|,|且) ?(?:<=?|≤)|(?:<=?|≤) ?\D*? ?(?:<=?|≤)){_AMOUNT}"
    r"(?P<closes>[\])]?)"
)


class BranchError(TreeError):
    """A fault in the branch that leads to `node`."""

    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.node = node


class _Band(NamedTuple):
    """A band that `yields` has its own end only if no other band has."""

    lower: BranchTest = BranchTest(">", -inf)
    upper: BranchTest = BranchTest("<", inf)
    yields: bool = False

    def takes(self, numbers: Array | float) -> Array:
        return self.lower.passes(numbers) & self.upper.passes(numbers)


def read_phrases(tree: nx.DiGraph, node: Node, column: Column) -> None:
    """Turns the phrases under a question into tests, in place. `column` holds the node's rows."""
    tests = branches_of(tree, node)
    if isinstance(column, Categorical):
        set_branches(tree, node, _groups(tests, column.values))
    elif column.kind in ("number", "percent") and (bands := _bands(tests)):
        _cut_between(tree, node, column, _in_order(bands, tests, column, node))


def value_like(value: Label, values: Sequence[Label]) -> Label | None:
    """A value as a column spells it. Yes and no answer to true and false."""
    if value in values:
        return values[values.index(value)]
    exact = [each for each in values if str(each) == str(value)]
    spelt = spelling(str(value).strip("'‘’"))
    if all(str(each).lower() in ("true", "false") for each in values):
        spelt = _TRUTHS.get(spelt, spelt)
    alike = (each for key in (spelling(value), spelt) for each in values if spelling(each) == key)
    return exact[0] if exact else next(alike, None)


def _groups(tests: Mapping[Node, BranchTest], values: Sequence[Label]) -> dict[Node, BranchTest]:
    def listed(typed: Label) -> list[Label]:
        parts = [part.strip() for part in _OR.split(str(typed))]
        is_list = value_like(typed, values) is None and all(value_like(part, values) is not None for part in parts)
        return [*parts] if is_list else [typed]

    read, rest = dict(tests), [child for child, test in tests.items() if test.negated]
    for child, test in tests.items():
        named = [part for each in test.categories for part in listed(each)]
        if len(named) > len(test.categories):
            read[child] = test._replace(op="not in" if test.negated else "in", value=named)
        elif test.op == "=" and not rest and value_like(test.value, values) is None:
            others = [part for each in tests.values() if each is not test for part in each.categories]
            denied = _NOT.fullmatch(str(test.value))
            denies_others = denied and {value_like(each, values) for each in others} == {value_like(denied[1], values)}
            if spelling(test.value) in _REST or denies_others:
                rest.append(child)
    if len(rest) == 1 and not tests[rest[0]].negated:
        named = [value for child, test in read.items() if child != rest[0] for value in test.categories]
        read[rest[0]] = tests[rest[0]]._replace(op="not in", value=named)
    return read


def _bands(tests: Mapping[Node, BranchTest]) -> dict[Node, _Band]:
    """Of each branch but `else` and `missing`. Empty unless all are bands."""
    stated = {child: test for child, test in tests.items() if test.categories and not test.negated}
    if not all(test.op == "=" and isinstance(test.value, str) for test in stated.values()):
        return {}
    bands = {child: _band(test.value) for child, test in stated.items() if spelling(test.value) not in _REST}
    return {child: band for child, band in bands.items() if band} if all(bands.values()) else {}


def _band(typed: str) -> _Band | None:
    text = " ".join(normalize("NFKC", typed).lower().split())
    if (found := re.fullmatch(_AMOUNT, text)) and (only := _number(*found.groups())) is not None:
        return _Band(BranchTest(">=", only), BranchTest("<=", only))
    for op, (before, after) in _ONE_SIDED.items():
        found = re.fullmatch(f"(?:{before}){_AMOUNT}", text) or re.fullmatch(f"{_AMOUNT}(?:{after})", text)
        if found and (cut := _number(*found.groups())) is not None:
            end = {"upper" if op[0] == "<" else "lower": BranchTest(op, cut)}
            return _Band(**end, yields=len(op) == 1 and text.endswith(after))
    if not (found := _RANGE.fullmatch(text)):
        return None
    low, high, joint = _number(*found.group(2, 3, 4)), _number(*found.group(6, 7, 8)), found["joint"]
    if low is None or high is None or low > high:
        return None
    if not found[3] and low * _MULTIPLES[found[7]] < high:  # 1-2万
        low *= _MULTIPLES[found[7]]
    is_over = found["opens"] in ("(", ">", "over") or re.match("<(?!=)", joint)
    is_under = found["closes"] == ")" or joint.endswith(("<", "under"))
    return _Band(BranchTest(">" if is_over else ">=", low), BranchTest("<" if is_under else "<=", high))


def _number(digits: str, multiple: str, unit: str) -> float | None:
    is_known = unit in ("", "%", "元") or is_unit(unit)
    return float(f"{float(digits.replace(',', '')) * _MULTIPLES[multiple]:.15g}") if is_known else None


def _in_order(
    bands: dict[Node, _Band], tests: Mapping[Node, BranchTest], column: Numeric, node: Node
) -> list[tuple[Node, _Band]]:
    """From the lowest up, with `else` in the one gap that they leave."""
    for child in sorted(bands, key=lambda child: -bands[child].lower.value):
        side = "upper" if bands[child].lower.value == -inf else "lower"
        end: BranchTest = getattr(bands[child], side)
        if bands[child].yields and not any(band.takes(end.value) for band in bands.values()):
            bands[child] = bands[child]._replace(**{side: end._replace(op=f"{end.op}=")})  # type: ignore[arg-type]
    ordered = sorted(bands.items(), key=lambda each: (each[1].lower.value, each[1].upper.value))
    left = column.numbers[~column.missing]
    for place, (child, band) in enumerate(ordered):
        before, earlier = ordered[place - 1]
        if place and (earlier.upper.value > band.lower.value or (earlier.takes(left) & band.takes(left)).any()):
            both = " and ".join(quoted(tests[each].value) for each in (before, child))
            raise BranchError(child, f"The bands {both} overlap. Start this one after the other ends.")
    for _, band in ordered:
        left = left[~band.takes(left)]
    rest = [child for child, test in tests.items() if child not in bands and (test.categories or test.negated)]
    gaps = np.unique(sum(~band.upper.passes(left) for _, band in ordered)).tolist()
    if len(rest) > 1 or len(gaps) > len(rest):
        raise BranchError(
            node,
            f"No band takes {counted(len(left), 'row')} of {quoted(column.name)}. "
            "Widen the bands until they meet. Else can fill one gap.",
        )
    if rest:
        unused = len(ordered) if ordered[-1][1].upper.value < inf else int(ordered[0][1].lower.value == -inf)
        ordered.insert(gaps[0] if gaps else unused, (rest[0], _Band()))
    return ordered


def _cut_between(tree: nx.DiGraph, node: Node, column: Numeric, ordered: list[tuple[Node, _Band]]) -> None:
    """A graph cuts a number in two, so each further band takes another split under the upper side."""
    tests, split = branches_of(tree, node), Split(column.name, chosen=True)
    only_missing = [child for child in tests if child not in dict(ordered)]
    if len(ordered) < 2:
        raise BranchError(node, f"One band does not divide {quoted(column.name)}. Add another, or else.")
    tree.remove_edges_from([(node, child) for child in tests])
    if only_missing:
        tree.add_node(known := (node, "known"))
        absent = BranchTest(">", inf, missing=True)
        set_question(tree, node, split, [(BranchTest("<=", inf), known), (absent, only_missing[0])])
        node = known
    for place, (child, band) in enumerate(ordered[:-1]):
        higher, start = [each for each, _ in ordered[place + 1 :]], ordered[place + 1][1].lower
        lower = band.upper if band.upper.value < inf else start.opposite()
        upper = lower.opposite()._replace(missing=any(tests[each].missing for each in higher))
        tree.add_node(above := higher[0] if len(higher) == 1 else (child, "above"))
        set_question(tree, node, split, [(lower._replace(missing=tests[child].missing), child), (upper, above)])
        node = above
