"""The drawn nodes' tests and answers, as templates/html/predict.js reads them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isinf
from typing import Any

import networkx as nx

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box
from dtviz.export.html.fields import FormField
from dtviz.tree.predict import steps_of
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import BranchTest, branch_to, feature_of
from dtviz.tree.walk import path_to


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
