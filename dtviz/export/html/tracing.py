"""Tracing a row: the form's fields, and the drawn nodes' tests and answers as templates/html/predict.js reads them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isinf
from typing import Any, NamedTuple

import networkx as nx

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box, depths_of
from dtviz.export.html.boxes import BoxCondition
from dtviz.table.conventions import Conventions
from dtviz.table.values import Kind, Label
from dtviz.tree.predict import questions_of, steps_of
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import BranchTest, branch_to, branches_of, feature_of
from dtviz.tree.walk import path_to


class FormField(NamedTuple):
    """A field of the form that traces a row.

    Its `unit` may also be a percent sign or a time zone. `codes` give each category's place among the `choices`.
    A `signed` field needs a keyboard with a minus. One with a `part` is not shown: it is the month or the weekday
    of the date in the field at `source`, counted from January or Monday.
    """

    place: int
    name: str
    kind: Kind
    unit: str
    codes: dict[Label, int]
    choices: list[str]
    signed: bool = False
    part: str = ""
    source: int = 0

    def record(self) -> dict[str, Any]:
        """For the script."""
        derived = {"part": self.part, "source": self.source} if self.part else {}
        return {"name": self.name, "kind": self.kind, "unit": self.unit, **derived}


def fields_of(
    describer: Describer, boxes: Sequence[Box], conditions: Sequence[BoxCondition | None]
) -> dict[Any, FormField]:
    """By feature, those nearest the root first, and the parts of dates last."""
    tree, wording = describer.tree, describer.wording
    kinds, _ = questions_of(tree)
    conventions = Conventions.from_plain(describer.info.reading)
    named = _named_without_a_test(describer, boxes, conditions)
    tests_of, parts = _tests_by_feature(describer, boxes), conventions.date_parts
    fields: dict[Any, FormField] = {}
    for column in dict.fromkeys(parts[feature]["column"] if feature in parts else feature for feature in tests_of):
        tests, kind = tests_of.get(column, []), kinds[column] if column in tests_of else "date"
        values = [value for test in tests for value in test.categories] + named.get(column, [])
        known = [value for value in describer.info.categories.get(column, ()) if value in values]
        codes = {value: code for code, value in enumerate(dict.fromkeys(known + values))}
        choices = [wording.value(column, value) for value in codes]
        signed = any(test.is_threshold and test.boundary <= 0 for test in tests)
        unit = "%" if kind == "percent" else conventions.zones.get(column) or wording.unit(column)
        fields[column] = FormField(len(fields), wording.name(column), kind, unit, codes, choices, signed)
    for feature in filter(parts.__contains__, tests_of):
        part, codes = parts[feature], {label: code for code, label in enumerate(parts[feature]["labels"])}
        field = FormField(len(fields), wording.name(feature), "category", "", codes, [])
        fields[feature] = field._replace(part=part["part"], source=fields[part["column"]].place)
    return fields


def _tests_by_feature(describer: Describer, boxes: Sequence[Box]) -> dict[Any, list[BranchTest]]:
    """The tests that are drawn, and those above a subtree that ask about the same features."""
    tree = describer.tree
    tests: dict[Any, list[BranchTest]] = {}
    for _, box in sorted(zip(depths_of(boxes), boxes, strict=True), key=lambda pair: pair[0]):
        if box.content.kind == "split":
            tests.setdefault(feature_of(tree, box.key), []).extend(branches_of(tree, box.key).values())
    for parent, child in pairwise(path_to(tree, describer.top)):
        tests.get(feature_of(tree, parent), []).append(branch_to(tree, child))
    return tests


def _named_without_a_test(
    describer: Describer, boxes: Sequence[Box], conditions: Sequence[BoxCondition | None]
) -> dict[Any, list[Label]]:
    """A `not in` branch may be worded as the categories that it leaves, and a reader will look for those."""
    wording = describer.wording
    named: dict[Any, list[Label]] = {}
    for box, condition in zip(boxes, conditions, strict=True):
        if condition and box.branch and (part := condition.parts[0]).none_of:
            shown = f"{box.branch.label}\n{condition.text}"
            spelt_out = [each for each in wording.remaining(part) or () if wording.value(part.feature, each) in shown]
            named.setdefault(part.feature, []).extend(spelt_out)
    return named


def node_records(tree: nx.DiGraph, boxes: Sequence[Box], fields: Mapping[Any, FormField]) -> list[dict[str, Any]]:
    """One for each node, since leaves that share a box still predict separately."""
    box_of = {node: index for index, box in enumerate(boxes) for node in box.nodes}
    place_of = {node: place for place, node in enumerate(box_of)}
    records = []
    for node, (feature, branches, answer) in steps_of(tree, box_of).items():
        record: dict[str, Any] = {"box": box_of[node]}
        if answer:
            record["choice"] = answer.choice
            record["outputs"] = [pair for pair in enumerate(answer.outputs.tolist()) if pair[1]]
        if boxes[box_of[node]].content.kind == "split":
            record["field"] = fields[feature].place
            record["branches"] = [
                {"to": place_of[child], "share": share, **_test_record(test, fields[feature])}
                for test, child, share in branches
            ]
        records.append(record)
    return records


def tests_above(describer: Describer, fields: Mapping[Any, FormField]) -> list[dict[str, Any]]:
    """Where only a subtree is drawn: the tests on the way to it that a row in the form could fail."""
    tree = describer.tree
    texts = {each.feature: describer.wording.condition(each) for each in conditions_to(tree, describer.top)}
    records = []
    for parent, child in pairwise(path_to(tree, describer.top)):
        if field := fields.get(feature := feature_of(tree, parent)):
            test = _test_record(branch_to(tree, child), field)
            records.append({"field": field.place, "condition": texts[feature], **test})
    return records


def _test_record(test: BranchTest, field: FormField) -> dict[str, Any]:
    record: dict[str, Any]
    if test.is_threshold:
        boundary = "Infinity" if isinf(test.boundary) else test.boundary
        record = {"op": "<=" if test.is_upper_bound else ">", "boundary": boundary}
    else:
        values = [field.codes[each] if field.kind == "category" else each for each in test.categories]
        record = {"op": "not in" if test.negated else "in", "values": values}
    return record | ({"missing": True} if test.missing else {})
