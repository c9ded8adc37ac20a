"""A tree as data that can be read back: JSON, GraphML and nested dicts. They take the bare graph, and no style."""

import json
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from math import inf, isinf
from typing import Any

import networkx as nx

from dtviz import limits
from dtviz.diagram.content.formatting import printable
from dtviz.errors import LimitError, TreeError, log, quoted
from dtviz.importers.branch_keys import OR_MISSING, read_keys
from dtviz.importers.nested import are_means
from dtviz.options import option_text
from dtviz.table.values import TIME_KINDS, Kind, Label
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.route import blended_in_training
from dtviz.tree.saved_format import COUNT_ATTRIBUTES, FORMAT, VERSION, Records, nested_record, records_of
from dtviz.tree.schema import check_answers, check_tree, plain
from dtviz.tree.splits import LIST_OPS, BranchTest, branches_of, feature_of, threshold_text
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, leaves_of, preorder, root_of

# Up to here, every whole number is exact as a double, which is how igraph holds all numbers.
_LARGEST_EXACT = 2**53
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain)


def write_json(tree: nx.DiGraph) -> str:
    """The saved tree, with a line for each node and edge, so that two trees diff well."""
    records, classes = records_of(tree), classes_of(tree)
    nodes, edges = [], []
    for node, attributes in records.nodes.items():
        _check_names(node, attributes, ("id",))
        record = {"id": node, **attributes}
        for name in COUNT_ATTRIBUTES:
            if (counts := record.get(name)) is not None:
                record[name] = [counts.get(label, 0) for label in classes]
        nodes.append(_json(record))
    for (parent, child), edge in records.edges.items():
        _check_names(child, edge, ("from", "to"))
        infinite = {"value": "inf"} if edge["value"] == inf else {}  # JSON has no such number
        edges.append(_json({"from": parent, "to": child, **edge, **infinite}))
    graph, joint = _json({**records.graph, "task": info_of(tree).task, "classes": classes}), ",\n    "
    return (
        f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "graph": {graph},\n'
        f'  "nodes": [\n    {joint.join(nodes)}\n  ],\n  "edges": [\n    {joint.join(edges)}\n  ]\n}}\n'
    )


def _check_names(node: Any, attributes: dict[str, Any], taken: tuple[str, ...]) -> None:
    if type(plain(node)) not in (int, str):
        raise TreeError(f"Cannot save node {node!r}: its name is no integer or text. Relabel the nodes.")
    if clashes := attributes.keys() & taken:
        raise TreeError(f"Cannot save the attribute {min(clashes)!r} at node {node!r}: the file uses it. Rename it.")


def _json(record: dict[str, Any]) -> str:
    try:
        return _ENCODER.encode(record)
    except (TypeError, ValueError, RecursionError):
        raise TreeError(f"Cannot save {quoted(record)}: JSON cannot hold one of its values. Remove it.") from None


def write_graphml(tree: nx.DiGraph) -> bytes:
    """GraphML has no lists or dicts, so those are written as JSON text."""
    graph, nodes, edges = records_of(tree)
    ends = [tuple(map(printable, each)) for each in edges]
    flat = Records(
        _with_one_type_per_name([graph])[0],
        dict(zip(map(printable, nodes), _with_one_type_per_name(nodes.values()), strict=True)),
        dict(zip(ends, _with_one_type_per_name(edges.values()), strict=True)),
    )
    stream = BytesIO()
    nx.write_graphml_xml(flat.as_graph(), stream)
    return stream.getvalue() + b"\n"


def _with_one_type_per_name(records: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """networkx declares a name once for each type that it has, and igraph refuses such a file."""
    stated = [{printable(name): plain(value) for name, value in each.items() if value is not None} for each in records]
    columns: dict[str, list[Any]] = {}
    for record in stated:
        for name, value in record.items():
            columns.setdefault(name, []).append(value)
    convert = {name: _common_type(values) for name, values in columns.items()}
    return [{name: convert[name](value) for name, value in record.items()} for record in stated]


def _common_type(values: list[Any]) -> Callable[[Any], Any]:
    types = set(map(type, values))
    if types == {bool}:
        return bool
    if types <= {int, float} and all(isinstance(each, float) or abs(each) <= _LARGEST_EXACT for each in values):
        return float if float in types else int
    return _text


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        value = {str(key): each for key, each in value.items()}
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))


def to_dict(tree: nx.DiGraph, stats: bool = False) -> Any:
    """The tree as `{feature: {value: subtree or class}}`. With `stats`, a node is its attributes and `branches`."""
    check_tree(tree)
    info = info_of(tree)
    leaves = {} if stats else _classic_leaves(tree)
    parts: dict[Node, Any] = {}
    for node, _ in reversed(list(preorder(tree))):
        if is_leaf(tree, node):
            parts[node] = nested_record(tree, node) if stats else leaves[node]
            continue
        feature, tests = plain(feature_of(tree, node)), branches_of(tree, node)
        keys = _keys(feature, [test._replace(seen=None) for test in tests.values()], info.kind(feature))
        branches = {key: parts.pop(child) for key, child in zip(keys, tests, strict=True)}
        parts[node] = nested_record(tree, node) | {"branches": branches} if stats else {feature: branches}
    if not stats and blended_in_training(tree):
        log.info(
            "A classic dict holds no counts, so it cannot weigh the branches for a row with a missing value. "
            "To predict such rows as this tree does, save it as .json, or use to_dict(tree, stats=True)."
        )
    return parts[root_of(tree)]


def write_dict(tree: nx.DiGraph) -> str:
    if depth_of(tree) > limits.NESTED_DICT_DEPTH:
        raise LimitError(
            f"Python cannot read back the text of a dict over {limits.NESTED_DICT_DEPTH} levels deep. "
            f"Save it as .json, or give {option_text('max_depth')}."
        )
    return f"{to_dict(tree)!r}\n"


def _classic_leaves(tree: nx.DiGraph) -> dict[Node, Any]:
    """A leaf is its bare answer, unless that would pass for another kind: then it is `{"mean": 3.0}` or the like."""
    check_answers(tree)
    info = info_of(tree)
    answers = {leaf: plain(value_of(tree, leaf).prediction) for leaf in leaves_of(tree)}
    if not info.boosted and are_means(answers.values()) == info.is_regression:
        return answers
    name = "score" if info.boosted else "mean" if info.is_regression else "label"
    return {leaf: {name: answer} for leaf, answer in answers.items()}


def _keys(feature: Label, tests: list[BranchTest], kind: Kind) -> list[Any]:
    """Bare categories wherever they read back as themselves. Otherwise each key states its test."""
    if tests[0].is_threshold:
        return [_threshold_key(test, kind) for test in tests]
    bare = [f"!= {test.value}" if test.negated else plain(test.value) for test in tests]
    if not any(test.op in LIST_OPS for test in tests) and read_keys(feature, bare) == (feature, tests, "category"):
        return bare
    return [_category_key(test) for test in tests]


def _threshold_key(test: BranchTest, kind: Kind) -> str:
    if isinf(test.value) and kind in TIME_KINDS:  # no date says this, but an empty list also sets the missing apart
        return _stated(test, "not in []" if test.is_upper_bound else "in []")
    return _stated(test, threshold_text(test, kind))


def _category_key(test: BranchTest) -> str:
    values = [plain(category) for category in test.categories]
    op, value = "==" if test.op == "=" else test.op, values if test.op in LIST_OPS else values[0]
    return _stated(test, f"{op} {value!r}")


def _stated(test: BranchTest, text: str) -> str:
    return text + OR_MISSING * test.missing
