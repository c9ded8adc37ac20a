"""The fields of the form that traces a row: one for each feature that a drawn node asks about."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box
from dtviz.export.html.conditions import BoxCondition
from dtviz.table.conventions import Conventions
from dtviz.table.values import Kind, Label
from dtviz.tree.predict import questions_of
from dtviz.tree.splits import BranchTest, branch_to, branches_of, feature_of
from dtviz.tree.walk import path_to


class FormField(NamedTuple):
    """`unit` is a percent sign or a time zone, if either. `codes` give each category's place among the `choices`.

    A `signed` field needs a keyboard with a minus.
    """

    place: int
    name: str
    kind: Kind
    unit: str
    codes: dict[Label, int]
    choices: list[str]
    signed: bool


def fields_of(
    describer: Describer, boxes: Sequence[Box], conditions: Sequence[BoxCondition | None]
) -> dict[Any, FormField]:
    """By feature, those nearest the root first."""
    tree, phrases = describer.tree, describer.phrases
    kinds, _ = questions_of(tree)
    zones = Conventions.from_plain(describer.info.reading).zones
    named = _named_without_a_test(describer, boxes, conditions)
    fields: dict[Any, FormField] = {}
    for feature, tests in _tests_by_feature(describer, boxes).items():
        values = [value for test in tests for value in test.categories] + named.get(feature, [])
        known = [value for value in describer.info.categories.get(feature, ()) if value in values]
        codes = {value: code for code, value in enumerate(dict.fromkeys(known + values))}
        choices = [phrases.value(feature, value) for value in codes]
        signed = any(test.is_threshold and test.boundary <= 0 for test in tests)
        unit = "%" if kinds[feature] == "percent" else zones.get(feature, "")
        fields[feature] = FormField(len(fields), phrases.name(feature), kinds[feature], unit, codes, choices, signed)
    return fields


def _tests_by_feature(describer: Describer, boxes: Sequence[Box]) -> dict[Any, list[BranchTest]]:
    """The tests that are drawn, and those above a subtree that ask about the same features."""
    tree = describer.tree
    depths: list[int] = []
    for box in boxes:
        depths.append(0 if box.parent is None else depths[box.parent] + 1)
    tests: dict[Any, list[BranchTest]] = {}
    for _, box in sorted(zip(depths, boxes, strict=True), key=lambda pair: pair[0]):
        if box.content.kind == "split":
            tests.setdefault(feature_of(tree, box.key), []).extend(branches_of(tree, box.key).values())
    for parent, child in pairwise(path_to(tree, describer.top)):
        tests.get(feature_of(tree, parent), []).append(branch_to(tree, child))
    return tests


def _named_without_a_test(
    describer: Describer, boxes: Sequence[Box], conditions: Sequence[BoxCondition | None]
) -> dict[Any, list[Label]]:
    """A `not in` branch may be worded as the categories that it leaves, and a reader will look for those."""
    phrases = describer.phrases
    named: dict[Any, list[Label]] = {}
    for box, condition in zip(boxes, conditions, strict=True):
        if condition and box.branch and (part := condition.parts[0]).none_of:
            wording = f"{box.branch.label}\n{condition.text}"
            spelt_out = [each for each in phrases.remaining(part) or () if phrases.value(part.feature, each) in wording]
            named.setdefault(part.feature, []).extend(spelt_out)
    return named
