"""The question that a node asks, and the test on each of its branches, in any form that decides alike."""

from collections.abc import Mapping, Sequence
from math import inf, isinf, nextafter
from typing import Any, NamedTuple
from zlib import crc32

import networkx as nx
import numpy as np

from dtviz.table.values import DAY_MILLISECONDS, TIME_KINDS, Kind, Label, number_text
from dtviz.tree.info import TreeInfo
from dtviz.tree.walk import Node, parent_of, preorder

UPPER_BOUND_OPS = ("<=", "<")
THRESHOLD_OPS = (*UPPER_BOUND_OPS, ">", ">=")
LIST_OPS = ("in", "not in")
OPS = ("=", "!=", *THRESHOLD_OPS, *LIST_OPS)
_OPPOSITES = {"<=": ">", "<": ">=", "=": "!=", "in": "not in"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
SPLIT_ATTRIBUTES = ("feature", "gain", "score", "ties", "chosen", "checksum")
# The reasons of a leaf that is still to be worked out, or to be grown.
OPEN_REASONS = ("open", "grow")

# A midpoint of two decimals, worked out in 64 bits, is off by no more than this share of its size.
_MIDPOINT_ERROR = 1e-14
# LightGBM writes a threshold at zero as 1e-35, and 32 bits can move one to 1e-45.
_ZERO = 2e-35


class Split(NamedTuple):
    """A node's question. `gain` is in bits for classes, and is the drop in mean squared error for a number.

    `score` is the gain ratio or Gini index, where that is the criterion. `ties` are features that scored the same.
    A `chosen` split is the user's, and not the algorithm's.
    """

    feature: Any
    gain: float | None = None
    score: float | None = None
    ties: Sequence[str] | None = None
    chosen: bool = False

    def attributes(self) -> dict[str, Any]:
        attributes = {"feature": self.feature}
        if self.gain is not None:
            attributes["gain"] = self.gain
        if self.ties is not None:
            attributes["ties"] = self.ties
        if self.score is not None:
            attributes["score"] = self.score
        if self.chosen:
            attributes["chosen"] = True
        return attributes


class BranchTest(NamedTuple):
    """What a row must meet to take a branch.

    A branch with `missing` takes every missing value. `missing_seen` is false if no training row had one there.
    `seen` are the categories that training rows took down a negated branch, where that is known.
    """

    op: str
    value: Any
    missing: bool = False
    missing_seen: bool = True
    seen: Sequence[Label] | None = None

    @property
    def is_threshold(self) -> bool:
        return self.op in THRESHOLD_OPS

    @property
    def is_upper_bound(self) -> bool:
        return self.op in UPPER_BOUND_OPS

    @property
    def boundary(self) -> float:
        """The largest number on the lower side of a threshold, whichever side this branch is."""
        return float(self.value) if self.op in ("<=", ">") else nextafter(self.value, -inf)

    @property
    def negated(self) -> bool:
        """Whether the branch takes all but its `categories`, those never seen included."""
        return self.op in ("!=", "not in")

    @property
    def categories(self) -> tuple[Label, ...]:
        if self.op in THRESHOLD_OPS:
            return ()
        return tuple(self.value) if self.op in LIST_OPS else (self.value,)

    def opposite(self) -> "BranchTest":
        return self._replace(op=_OPPOSITES[self.op])

    def passes(self, numbers: Any) -> Any:
        """Of a known number, or of an array of them."""
        if not self.is_threshold:
            return np.isin(numbers, self.categories, invert=self.negated)
        return numbers <= self.boundary if self.is_upper_bound else numbers > self.boundary

    def attributes(self) -> dict[str, Any]:
        attributes = {"op": self.op, "value": list(self.value) if self.op in LIST_OPS else self.value}
        if self.missing:
            attributes["missing"] = True
            if not self.missing_seen:
                attributes["missing_seen"] = False
        if self.seen is not None:
            attributes["seen"] = list(self.seen)
        return attributes


EDGE_ATTRIBUTES = BranchTest._fields


def split_of(tree: nx.DiGraph, node: Node) -> Split:
    """Of a node that has branches. A leaf's has no feature, unless an outline asks for one there."""
    get = tree.nodes[node].get
    return Split(get("feature"), get("gain"), get("score"), get("ties"), bool(get("chosen")))


def feature_of(tree: nx.DiGraph, node: Node) -> Any:
    """The column that a node with branches asks about."""
    return tree.nodes[node]["feature"]


def reason_of(tree: nx.DiGraph, leaf: Node) -> str | None:
    """Why a leaf was not split."""
    return tree.nodes[leaf].get("reason")


def is_open(tree: nx.DiGraph, node: Node) -> bool:
    """Whether an outline has left the node to be worked out or grown. Its split may already name a feature."""
    return reason_of(tree, node) in OPEN_REASONS


def name_of(tree: nx.DiGraph, node: Node) -> str | None:
    """What the user calls the node's rows."""
    return _text(tree.nodes[node].get("name"))


def inherited_names(tree: nx.DiGraph) -> dict[Node, str]:
    """What the user calls the rows of each node that has a name, or that is under one."""
    names: dict[Node, str] = {}
    for node, _ in preorder(tree):
        if name := name_of(tree, node) or names.get(parent_of(tree, node)):
            names[node] = name
    return names


def note_of(tree: nx.DiGraph, node: Node) -> str | None:
    """The user's remark on the node, to be shown as typed."""
    return _text(tree.nodes[node].get("note"))


def line_of(tree: nx.DiGraph, node: Node) -> int | None:
    """Where the node was typed, in an outline that has not yet met its table."""
    return tree.nodes[node].get("line")


def branches_of(tree: nx.DiGraph, node: Node) -> dict[Node, BranchTest]:
    """Each child, in order, with the test that leads to it."""
    return {child: _branch_test(tree.get_edge_data(node, child)) for child in tree.successors(node)}


def branch_to(tree: nx.DiGraph, child: Node) -> BranchTest:
    return _branch_test(tree.succ[parent_of(tree, child)][child])


def features_asked(tree: nx.DiGraph) -> list[Any]:
    return list(dict.fromkeys(feature_of(tree, node) for node, children in tree.adjacency() if children))


def mark_counted(tree: nx.DiGraph, node: Node | None = None) -> None:
    """Records the tests that the figures under a split were counted with. Without `node`, it does so for all."""
    nodes = tree.nodes
    for each, edges in tree.adjacency() if node is None else [(node, tree.succ[node])]:
        if edges and not nodes[each].keys().isdisjoint(("samples", "weight", "counts", "cover")):
            nodes[each]["checksum"] = _checksum(nodes[each].get("feature"), edges)


def is_stale(tree: nx.DiGraph) -> bool:
    """Whether some split's tests were changed by hand after `mark_counted`."""
    splits = ((tree.nodes[node], edges) for node, edges in tree.adjacency() if edges)
    return any("checksum" in own and own["checksum"] != _checksum(own["feature"], edges) for own, edges in splits)


def shortest_form(test: BranchTest, info: TreeInfo, feature: object = None) -> BranchTest:
    """A threshold is shown as it is held, unless it is the exact boundary of an imported model.

    A model that compares in 32 bits cannot tell 2.45 from 2.4499999, so its boundary there is shown as `< 2.45`. The
    number shown, and every whole number, is decided as by the model. `feature` is the one that the test asks about.
    """
    if not (info.precision or info.model.get("library")) or not test.is_threshold or isinf(test.value):
        return test
    boundary = test.boundary
    # Under a half, so that no whole number lies between the boundary and what is shown.
    tolerance = min(max(_resolution(boundary, info, feature), _ZERO), 0.499)
    rounded = (float(f"{boundary:.{digits}g}") for digits in range(1, 18))
    shown = next(each for each in (0.0, *rounded) if abs(each - boundary) <= tolerance)
    lower_op, upper_op = ("<=", ">") if shown <= boundary else ("<", ">=")
    return test._replace(op=lower_op if test.is_upper_bound else upper_op, value=shown)


def _resolution(boundary: float, info: TreeInfo, feature: object) -> float:
    """The model's own rounding error at the boundary. It grows with any shift that a scaler has made."""
    centers = info.model.get("centers")
    center = centers.get(feature) if isinstance(centers, dict) else None
    size = max(abs(boundary), 2 * abs(boundary - center)) if isinstance(center, float) else abs(boundary)
    if info.precision != "float32":
        return size * _MIDPOINT_ERROR
    return float(np.spacing(np.float32(min(size, 1e38)))) * 1.5


def in_whole_units(test: BranchTest, kind: Kind) -> BranchTest:
    """A finite threshold as `<=` or `>` a whole day, or for a time a whole millisecond. It decides alike."""
    units_in_day = 1 if kind == "date" else DAY_MILLISECONDS
    units = round(test.boundary * units_in_day)
    if units / units_in_day > test.boundary:
        units -= 1
    return test._replace(op="<=" if test.is_upper_bound else ">", value=units / units_in_day)


def threshold_text(test: BranchTest, kind: Kind) -> str:
    """A finite threshold as a dict's key or an outline states it, such as `<= 2.45`. It reads back exactly."""
    test = in_whole_units(test, kind) if kind in TIME_KINDS else test
    sign = "+" if kind == "duration" and test.value >= 0 else ""  # or 21:30 would be a time of day
    return f"{test.op} {sign}{number_text(test.value, kind)}"


def _checksum(feature: Any, edges: Mapping[Node, Mapping[str, Any]]) -> int:
    tests = [f"{edge.get('op')}{edge.get('value')}{'?' if edge.get('missing') else ''}" for edge in edges.values()]
    return crc32(f"{feature}\n{'|'.join(tests)}".encode(errors="replace"))


def _branch_test(edge: Mapping[str, Any]) -> BranchTest:
    get = edge.get
    return BranchTest(get("op", "="), edge["value"], bool(get("missing")), get("missing_seen", True), get("seen"))


def _text(value: Any) -> str | None:
    return None if value is None else str(value)
