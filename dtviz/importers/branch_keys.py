"""What the keys of a nested dict's branches mean: categories, or the sides of a test."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from dtviz.importers.literals import NUMBER, whole_literal
from dtviz.table.inference.numbers import MULTIPLIERS, is_unit
from dtviz.table.values import DAY_MILLISECONDS, EPOCH, Kind, Label
from dtviz.tree.splits import LIST_OPS, OPS, THRESHOLD_OPS, UPPER_BOUND_OPS, BranchTest

OR_MISSING = " or missing"

_SPELLINGS = {
    "<=": ("<=", "≤", "≦", "=<", "小于等于", "小于或等于", "不大于"),
    ">=": (">=", "≥", "≧", "=>", "大于等于", "大于或等于", "不小于"),
    "<": ("<", "＜", "小于"),
    ">": (">", "＞", "大于"),
    "!=": ("!=", "≠", "不等于"),
    "=": ("==", "=", "等于"),
    "not in": ("not in ",),
    "in": ("in ",),
}
OP_OF = {spelling: op for op, spellings in _SPELLINGS.items() for spelling in spellings}
_SIGN = "|".join(sorted(OP_OF, key=len, reverse=True))
_KEY = re.compile(rf"\s*(?P<sign>{_SIGN})(?P<space>\s*)(?P<value>.+)", re.S)
_QUESTION = re.compile(
    rf"(?P<feature>.+?)(?P<sign>(?!in |not in )(?:{_SIGN})|(?<= )(?:not )?in (?=[(\[]))(?P<value>.+)"
)
_CLOCK = re.compile(r"([-+]?)([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]{1,3})?))?")
_EXPONENTS = {"万亿": "e12", "T": "e12", "B": "e9", "M": "e6", **MULTIPLIERS}
_AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₹₩]?)(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3})++|[0-9]++)(?:\.[0-9]++)?)"
    rf"(?:(?P<multiple>{'|'.join(_EXPONENTS)})(?![A-Za-z]))? ?(?P<unit>[^0-9]*+2?)"
)
_YES, _NO = ("yes", "y", "true", "是", "1"), ("no", "n", "false", "否", "0")


class Reading(NamedTuple):
    """A split as a dict states it, with a test for each key."""

    feature: Label
    tests: list[BranchTest]
    kind: Kind = "category"


class Amount(NamedTuple):
    value: float
    kind: Kind
    unit: str = ""


def among(values: list[str]) -> BranchTest:
    return BranchTest("=", values[0]) if len(values) == 1 else BranchTest("in", values)


def note_kind(kinds: dict[Label, Kind], feature: Label, kind: Kind) -> None:
    """One threshold of a feature may show more than the others do, such as a time of day, or hours past 24."""
    if kinds.get(feature, "category") == "category" or kind in ("percent", "datetime", "duration"):
        kinds[feature] = kind


def read_keys(feature: Label, keys: Sequence[Any]) -> Reading:
    """Keys are categories, unless they are plainly tests, or yes and no under a question such as `size <= 2.5`."""
    return (
        _answers_to_question(feature, keys)
        or _sides_of_threshold(feature, keys)
        or _category_tests(feature, keys)
        or read_categories(feature, keys)
    )


def read_categories(feature: Label, keys: Sequence[Any]) -> Reading:
    """A tuple is a group of categories. NaN and None are what a program finds where a value is missing."""
    tests = []
    for key in keys:
        if key is None or key != key:
            tests.append(BranchTest("in", (), missing=True))
        else:
            tests.append(BranchTest("in" if isinstance(key, tuple) else "=", key))
    for place, other in ((0, 1), (1, 0)) if len(keys) == 2 else ():
        if keys[place] == f"!= {keys[other]}":
            tests[place] = tests[other].opposite()
    return Reading(feature, tests)


def read_question(question: Any) -> Reading | None:
    """The tests of yes and of no under a question such as `size <= 2.5` or `sky = clear`."""
    found = _QUESTION.fullmatch(question.rstrip("?？ ")) if isinstance(question, str) else None
    if not found:
        return None
    op, text = OP_OF[found["sign"]], found["value"].strip()
    stated: tuple[Any, Kind] | None = _read_threshold(text) if op in THRESHOLD_OPS else (_category(text), "category")
    if stated is None or isinstance(stated[0], tuple) != (op in LIST_OPS):
        return None
    value, kind = stated
    return Reading(found["feature"].strip(), [test := BranchTest(op, value), test.opposite()], kind)


def _answers_to_question(question: Label, keys: Sequence[Any]) -> Reading | None:
    answers = tuple(str(key).lower() for key in keys)
    pairs = list(zip(_YES, _NO, strict=True))
    if not (answers in pairs or answers[::-1] in pairs) or not (reading := read_question(question)):
        return None
    # `sex=male` over 0 and 1 is an indicator column. `density=0.381` is how some programs write ≤.
    if reading.kind == "category" and (answers[0] in ("0", "1") or isinstance(reading.tests[0].value, float)):
        return None
    return reading if answers in pairs else reading._replace(tests=reading.tests[::-1])


class _StatedTest(NamedTuple):
    op: str
    text: str
    missing: bool
    spaced: bool


def _stated_tests(keys: Sequence[Any]) -> list[_StatedTest]:
    """Of keys such as `<= 2.5` and `("<=", 2.5)`. Empty unless every key is one."""
    stated = []
    for key in keys:
        if isinstance(key, tuple) and len(key) == 2 and OP_OF.get(key[0], key[0]) in OPS:
            key = f"{key[0]} {key[1] if OP_OF.get(key[0]) in THRESHOLD_OPS else repr(key[1])}"
        if not isinstance(key, str) or not (found := _KEY.fullmatch(key.removesuffix(OR_MISSING))):
            return []
        op = OP_OF[found["sign"]]
        stated.append(_StatedTest(op, found["value"].strip(), key.endswith(OR_MISSING), bool(found["space"])))
    return stated


def _sides_of_threshold(feature: Label, keys: Sequence[Any]) -> Reading | None:
    sides = _stated_tests(keys) if len(keys) == 2 else []
    if not sides or not all(side.op in THRESHOLD_OPS for side in sides):
        return None
    first, second = (_read_threshold(side.text) for side in sides)
    if not first or not second or (sides[0].op in UPPER_BOUND_OPS) == (sides[1].op in UPPER_BOUND_OPS):
        return None
    # `<=30` beside `>40` are two age bands. `<= 30` beside `> 40` is our own form with a slip, and will be refused.
    if first[0] != second[0] and not all(side.spaced for side in sides):
        return None
    ops = [side.op for side in sides]
    if set(ops) == {"<", ">"}:  # loosely written, since a midpoint is in no row
        ops[ops.index("<")] = "<="
    values = (first[0], second[0])
    tests = [BranchTest(op, value, side.missing) for op, value, side in zip(ops, values, sides, strict=True)]
    return Reading(feature, tests, first[1])


def _category_tests(feature: Label, keys: Sequence[Any]) -> Reading | None:
    """Keys such as `== '<=30'` and `not in ['a', 'b'] or missing`."""
    stated = _stated_tests(keys)
    tests = [BranchTest(each.op, _category(each.text), each.missing) for each in stated]
    if not tests or (len(tests) == 1 and not stated[0].spaced):  # one key alone may just begin with a sign
        return None
    fits = all(not test.is_threshold and isinstance(test.value, tuple) == (test.op in LIST_OPS) for test in tests)
    return Reading(feature, tests) if fits else None


def _category(text: str) -> Any:
    """Text need not be quoted. A list becomes a tuple."""
    value = whole_literal(text)
    if isinstance(value, list | tuple):
        return tuple(value)
    return value if isinstance(value, str) or (isinstance(value, int | float) and str(value) == text) else text


def read_amount(text: str, any_unit: bool = False) -> Amount | None:
    """A threshold as people write it, such as `$1,200`, `2.5M` or `12 months`."""
    if threshold := _read_threshold(text := text.replace("−", "-")):
        return Amount(*threshold)
    if not (found := _AMOUNT.fullmatch(text)) or (found["unit"] and not any_unit and not is_unit(found["unit"])):
        return None
    exponent = next((power for key, power in _EXPONENTS.items() if re.fullmatch(key, found["multiple"] or "")), "")
    value, unit = float(found["sign"] + found["digits"].replace(",", "") + exponent), found["currency"] or found["unit"]
    return Amount(value, "percent") if unit == "%" else Amount(value, "number", unit)


def _read_threshold(text: str) -> tuple[float, Kind] | None:
    if re.fullmatch(rf"{NUMBER}%", text):
        return float(text[:-1]), "percent"
    if type(number := whole_literal(text)) in (int, float) and "#" not in text:
        return float(number), "number"
    if clock := _CLOCK.fullmatch(text):
        sign, hours, minutes, seconds = clock.groups()
        milliseconds = (int(hours) * 60 + int(minutes)) * 60_000 + round(float(seconds or 0) * 1000)
        is_time_of_day = not sign and len(hours) == 2 and int(hours) < 24
        milliseconds *= -1 if sign == "-" else 1
        return milliseconds / DAY_MILLISECONDS, "time" if is_time_of_day else "duration"
    try:
        return (datetime.fromisoformat(text) - EPOCH) / timedelta(days=1), "datetime" if ":" in text else "date"
    except (ValueError, TypeError):
        return None
