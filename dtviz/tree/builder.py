"""The one way that learners and importers make a graph, and the changes that are made to one afterwards."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import networkx as nx

from dtviz.errors import log
from dtviz.options import option_text
from dtviz.table.date_parts import part_called
from dtviz.tree.info import GRAPH_ATTRIBUTES, TreeInfo, info_of
from dtviz.tree.saved_format import COUNT_ATTRIBUTES, Records
from dtviz.tree.splits import SPLIT_ATTRIBUTES, BranchTest, Split, branches_of, is_stale, mark_counted, split_of
from dtviz.tree.values import VALUE_ATTRIBUTES, NodeValue, value_of
from dtviz.tree.walk import Node, is_leaf, preorder, root_of

_CONTAINERS = (dict, list, set)
_SCALARS = frozenset({str, int, float, bool})  # quicker to rule out by their exact type


class TreeBuilder:
    """Nodes are numbered as they are added. Add them depth first, and a node's branches in order."""

    def __init__(self) -> None:
        self._nodes: list[dict[str, Any]] = []
        self._edges: dict[tuple[Node, ...], dict[str, Any]] = {}

    def add(
        self,
        value: NodeValue,
        question: Split | str,
        parent: int | None = None,
        test: BranchTest | None = None,
        name: str | None = None,
        note: str | None = None,
    ) -> int:
        """Adds a node, and returns its number. `question` is its split, or for a leaf the reason that it has none."""
        attributes = value.attributes()
        if isinstance(question, str):
            attributes["reason"] = question
        else:
            attributes |= question.attributes()
        if name:
            attributes["name"] = name
        if note:
            attributes["note"] = note
        return self._append(attributes, parent, test)

    def add_copy(self, leaf: int, parent: int | None, test: BranchTest | None) -> int:
        """Adds a leaf with the value and reason of an earlier one, which is quicker than `add`."""
        return self._append(self._nodes[leaf], parent, test)

    def mark_typed(self, node: int, line: int, asked: str | None = None) -> None:
        """Records a node's line in an outline, and for a leaf the column that it is to be split on."""
        self._nodes[node] |= {"line": line} if asked is None else {"line": line, "feature": asked}

    def build(self, info: TreeInfo) -> nx.DiGraph:
        tree = Records({}, dict(enumerate(self._nodes)), self._edges).as_graph()
        for _, attributes in tree.nodes(data=True):
            for name in COUNT_ATTRIBUTES:  # so that the copies of a leaf share none
                if name in attributes:
                    attributes[name] = dict(attributes[name])
        mark_counted(tree)
        set_info(tree, info)
        return tree

    def _append(self, attributes: dict[str, Any], parent: int | None, test: BranchTest | None) -> int:
        node = len(self._nodes)
        self._nodes.append(attributes)
        if test is not None:
            self._edges[parent, node] = test.attributes()
        return node


def set_info(tree: nx.DiGraph, info: TreeInfo) -> None:
    _replace(tree.graph, GRAPH_ATTRIBUTES, info.attributes())


def recognise_date_parts(tree: nx.DiGraph) -> None:
    """Notes the features that are named and split as a date's month or weekday, for a tree that came as bare text."""
    info, parts = info_of(tree), dict[str, Any]()
    for node in tree:
        if part := part_called(feature := split_of(tree, node).feature):
            tests, labels = branches_of(tree, node).values(), {label.lower() for label in part["labels"]}
            named = {str(value).lower() for test in tests for value in test.categories}
            parts |= {feature: part} if named <= labels and not any(test.is_threshold for test in tests) else {}
    if parts and not info.reading.get("date_parts"):
        set_info(tree, replace(info, reading={**info.reading, "date_parts": parts}))


def set_value(tree: nx.DiGraph, node: Node, value: NodeValue) -> None:
    _replace(tree.nodes[node], VALUE_ATTRIBUTES, value.attributes())


def set_split(tree: nx.DiGraph, node: Node, split: Split) -> None:
    _replace(tree.nodes[node], SPLIT_ATTRIBUTES, split.attributes())
    mark_counted(tree, node)


def set_question(
    tree: nx.DiGraph, node: Node, question: Split | str, branches: Sequence[tuple[BranchTest, Node | None]]
) -> None:
    """Gives a node a new split, or a leaf's reason. Each branch leads to one of its old children, or to a new leaf."""
    kept = {child for _, child in branches}
    dropped = [each for child in tree.successors(node) if child not in kept for each, _ in preorder(tree, child)]
    tree.remove_edges_from(list(tree.out_edges(node)))
    tree.remove_nodes_from(dropped)
    stated = {"reason": question} if isinstance(question, str) else question.attributes()
    _replace(tree.nodes[node], (*SPLIT_ATTRIBUTES, "reason"), stated)
    for place, (test, child) in enumerate(branches):
        if child is None:
            tree.add_node(child := (node, place), reason="chosen")
        tree.add_edges_from([(node, child, test.attributes())])


def forget_figures(tree: nx.DiGraph, keeps_answer: Callable[[Node], bool], top: Node | None = None) -> None:
    """Takes the figures off `top` and all under it, by default the whole tree, and the answers that are not kept."""
    for node, _ in preorder(tree, top):
        value = value_of(tree, node)
        set_value(tree, node, type(value)(prediction=value.prediction if keeps_answer(node) else None))  # type: ignore[arg-type]
        if not is_leaf(tree, node):
            set_split(tree, node, split_of(tree, node)._replace(gain=None, score=None, ties=None))


def set_name(tree: nx.DiGraph, node: Node, name: str | None) -> None:
    _replace(tree.nodes[node], ["name"], {"name": name} if name else {})


def set_note(tree: nx.DiGraph, node: Node, note: str | None) -> None:
    _replace(tree.nodes[node], ["note"], {"note": note} if note else {})


def set_branches(tree: nx.DiGraph, parent: Node, tests: Mapping[Node, BranchTest]) -> None:
    for child, test in tests.items():
        _replace(tree.edges[parent, child], test._fields, test.attributes())
    mark_counted(tree, parent)


def copy_of(tree: nx.DiGraph) -> nx.DiGraph:
    """Unlike `tree.copy()`, it shares no counts or lists with the original."""
    edges: dict[Any, Any] = {(node, child): edge for node, edges in tree.adjacency() for child, edge in edges.items()}
    return _unshared(Records(deepcopy(tree.graph), dict(tree.nodes(data=True)), edges).as_graph())


def cut_back(tree: nx.DiGraph, cut: Collection[Node]) -> nx.DiGraph:
    """A copy in which these nodes are pruned to leaves, with its nodes numbered afresh."""
    pruned = Records(deepcopy(tree.graph), {}, {})
    stack: list[tuple[Node, int | None, Mapping[str, Any]]] = [(root_of(tree), None, {})]
    while stack:
        node, parent, edge = stack.pop()
        number, attributes = len(pruned.nodes), dict(tree.nodes[node])
        if node in cut:
            _replace(attributes, SPLIT_ATTRIBUTES, {"reason": "pruned"})
        else:
            stack += reversed([(child, number, branch) for child, branch in tree.succ[node].items()])
        pruned.nodes[number] = attributes
        if parent is not None:
            pruned.edges[parent, number] = dict(edge)
    return _unshared(pruned.as_graph())


def without_stale_figures(tree: nx.DiGraph) -> nx.DiGraph:
    """The tree itself or, if its tests were changed after its rows were counted, a copy with only its answers."""
    if not is_stale(tree):
        return tree
    log.warning(
        "The tree's tests have changed since its rows were counted, so its figures are left out. "
        f"To count them again, give {option_text('data')}."
    )
    bare = copy_of(tree)
    forget_figures(bare, lambda _: True)
    set_info(bare, replace(info_of(tree), pruning=(), holdout={}, steered=True))
    return bare


def _replace(attributes: dict[str, Any], names: Collection[str], new: Mapping[str, Any]) -> None:
    for name in names:
        attributes.pop(name, None)
    attributes.update(new)


def _unshared(tree: nx.DiGraph) -> nx.DiGraph:
    """Gives each node and edge its own copies of its counts and lists."""
    records = [attributes for _, attributes in tree.nodes(data=True)]
    for attributes in records + [edge for _, edges in tree.adjacency() for edge in edges.values()]:
        for name, value in attributes.items():
            if type(value) not in _SCALARS and isinstance(value, _CONTAINERS):
                attributes[name] = value.copy()
    return tree
