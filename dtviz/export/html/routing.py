"""The drawn nodes' tests and answers, as templates/html/predict.js reads them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isinf
from typing import Any

import networkx as nx

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box
from dtviz.export.html.fields import FormField
from dtviz.tree.predict import Answers
from dtviz.tree.route import branch_shares, has_answer
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import BranchTest, branch_to, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import path_to


def node_records(tree: nx.DiGraph, boxes: Sequence[Box], fields: Mapping[Any, FormField]) -> list[dict[str, Any]]:
    """One for each node, since leaves that share a box still predict separately."""
    answers = Answers(tree)
    box_of = {node: index for index, box in enumerate(boxes) for node in box.nodes}
    place_of = {node: place for place, node in enumerate(box_of)}
    records = []
    for node, box in box_of.items():
        record: dict[str, Any] = {"box": box}
        if has_answer(value_of(tree, node)):
            choice, outputs = answers.at(node)
            record |= {"choice": choice, "outputs": [pair for pair in enumerate(outputs.tolist()) if pair[1]]}
        if boxes[box].content.kind == "split":
            field = fields[feature_of(tree, node)]
            record["field"] = field.place
            record["branches"] = [
                {"to": place_of[child], "share": share, **_test_record(test, field)}
                for (child, test), share in zip(branches_of(tree, node).items(), branch_shares(tree, node), strict=True)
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
