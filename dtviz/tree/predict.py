"""Predicting classes or numbers from the graph alone, and each node as the data that exported code predicts with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple, cast

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import progress
from dtviz.errors import log
from dtviz.table.conventions import Conventions, DatePart
from dtviz.table.match import ExpectedColumns, MatchedRows, read_rows
from dtviz.table.model import MISSING, UNSEEN, Categorical, Column, Table
from dtviz.table.values import Kind, Label
from dtviz.tree.info import Task, classes_of, info_of, origin_of
from dtviz.tree.route import Router, branch_shares, has_answer
from dtviz.tree.schema import check_answers, check_tree, plain
from dtviz.tree.splits import BranchTest, branches_of, feature_of, features_asked
from dtviz.tree.values import ClassValue, class_value_of, value_of
from dtviz.tree.walk import Node, parent_of, preorder

# Probabilities this close are equal, and the first class wins.
TOLERANCE = 1e-9
# A node's `prediction` may trail its heaviest class by this share, since C4.5 compares weights as loosely.
_NEAR_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a tree says about each row.

    A tree of classes gives `classes`, and `probabilities` as rows × classes in the order of `labels`, which `codes`
    index. A tree with a numeric target gives `values`. `accuracy`, or else `rmse` and `r2`, are measured on the
    `scored` rows whose target is known, and are None where there are none.
    """

    task: Task
    labels: tuple[Label, ...]
    # Rows × classes, or a single column of numbers.
    outputs: NDArray[np.float64] = field(repr=False)
    codes: NDArray[np.intp] = field(repr=False)
    _ends: NDArray[np.object_] = field(repr=False)
    scored: float = 0
    accuracy: float | None = None
    rmse: float | None = None
    r2: float | None = None

    @cached_property
    def classes(self) -> list[Label]:
        """The predicted class of each row."""
        self._require("classification", "values")
        return [self.labels[code] for code in self.codes.tolist()]

    @property
    def probabilities(self) -> NDArray[np.float64]:
        self._require("classification", "values")
        return self.outputs

    @property
    def values(self) -> NDArray[np.float64]:
        """The predicted number of each row."""
        self._require("regression", "classes")
        return self.outputs[:, 0]

    @cached_property
    def leaves(self) -> list[Node | None]:
        """The node where each row ends. None for a row that a missing value has shared among branches."""
        return self._ends.tolist()

    def _require(self, task: Task, instead: str) -> None:
        if self.task != task:
            raise AttributeError(f"This is the prediction of a {self.task} tree. Use its .{instead}.")


def predict_table(tree: nx.DiGraph, table: Table) -> Prediction:
    """Predict rows that were read along with the training rows, such as a fold."""
    return scored(predict_rows(tree, table.columns, len(table)), table.target, table.counts, table.weights)


def predict_rows(tree: nx.DiGraph, features: Mapping[str, Column], length: int) -> Prediction:
    check_answers(tree)
    answers = Answers(tree)
    outputs = np.zeros((length, answers.width))
    outright, ends = np.full(length, -1), np.full(length, None)
    for visited, (node, _, _, fork) in enumerate(Router(tree, features, length).walk()):
        progress.report("Predicting", visited / len(tree))
        rows, weights = fork.stopped
        if len(rows):
            choice, output, _ = answers.at(node)
            outputs[rows] += weights[:, np.newaxis] * output
            whole = rows[weights == 1]
            outright[whole], ends[whole] = choice, node
    codes = np.where(outright >= 0, outright, likeliest(outputs))
    return Prediction(info_of(tree).task, answers.labels, outputs, codes, ends)


def scored(
    predicted: Prediction,
    target: Column | None,
    counts: NDArray[np.int64] | None = None,
    weights: NDArray[np.float64] | None = None,
) -> Prediction:
    """The prediction with its accuracy, or its RMSE and R², on the rows whose target is known."""
    if target is None or target.missing.all():
        return predicted
    known = ~target.missing
    repeats = np.ones(known.sum(), np.int64) if counts is None else counts[known]
    sizes = repeats if weights is None else repeats * weights[known]
    predicted = replace(predicted, scored=int(repeats.sum()))
    if isinstance(target, Categorical):
        right = predicted.codes == recoded(target, predicted.labels)
        return replace(predicted, accuracy=float(np.average(right[known], weights=sizes)))
    actual = target.numbers[known]
    error = float(np.average((actual - predicted.values[known]) ** 2, weights=sizes))
    variance = float(np.average((actual - np.average(actual, weights=sizes)) ** 2, weights=sizes))
    return replace(predicted, rmse=sqrt(error), r2=1 - error / variance if np.ptp(actual) else None)


def recoded(target: Categorical, labels: Sequence[Label]) -> NDArray[np.intp]:
    """Each row's class as an index into `labels`."""
    codes = {label: code for code, label in enumerate(labels)}
    return np.array([*(codes.get(label, UNSEEN) for label in target.values), UNSEEN, MISSING])[target.codes]


def read_for(tree: nx.DiGraph, data: Any, **read_options: Any) -> MatchedRows:
    """Read the columns that the tree asks about, and its target if that is there, in the tree's own terms."""
    check_tree(tree)
    info = info_of(tree)
    kinds, values = questions_of(tree)
    if (origin := origin_of(info)) and origin.count > 1:
        log.warning(f"This is one of the model's {origin.count:,} trees, so these are not the model's predictions.")
    classes = tuple(classes_of(tree))
    target_kind = (info.target_kind or "number") if info.is_regression else "category"
    target = info.target
    if info.boosted:  # its scores cannot be compared with the target
        target = read_options["target"] = None
    expected = ExpectedColumns(kinds, values, target, target_kind, classes, info.reading)
    return read_rows(data, expected, **read_options)


def questions_of(tree: nx.DiGraph) -> tuple[dict[str, Kind], dict[str, tuple[Label, ...]]]:
    """The kind of each feature that the tree asks about, and the categories that it knows."""
    info = info_of(tree)
    named: dict[str, dict[Label, None]] = {}
    numeric = set()
    for node in tree:
        for test in branches_of(tree, node).values():
            feature = feature_of(tree, node)
            named.setdefault(feature, {}).update(dict.fromkeys(test.categories))
            if test.is_threshold:
                numeric.add(feature)
    kinds: dict[str, Kind] = {name: info.kind(name) if name in numeric else "category" for name in named}
    known = {name: tuple(values | dict.fromkeys(info.categories.get(name, ()))) for name, values in named.items()}
    return kinds, {name: values for name, values in known.items() if name not in numeric}


def date_parts_of(tree: nx.DiGraph) -> dict[str, DatePart]:
    """The features that the tree asks about which are the month or the weekday of a date."""
    parts = Conventions.from_plain(info_of(tree).reading).date_parts
    return {name: parts[name] for name in features_asked(tree) if name in parts}


def date_columns(tree: nx.DiGraph) -> dict[str, Kind]:
    """The columns of dates that the tree asks about, themselves or by their parts."""
    kinds = {part["column"]: "date" for part in date_parts_of(tree).values()} | questions_of(tree)[0]
    return {name: cast(Kind, kind) for name, kind in kinds.items() if kind in ("date", "datetime")}


def likeliest(probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    return (probabilities >= probabilities.max(axis=-1, keepdims=True) - TOLERANCE).argmax(axis=-1)


class NodeAnswer(NamedTuple):
    """What a node says. `outputs` are the classes' probabilities, which `choice` indexes, or else the one number."""

    choice: int
    outputs: NDArray[np.float64]
    prediction: Label


class Answers:
    """What each node says about a row that ends there."""

    def __init__(self, tree: nx.DiGraph) -> None:
        self._tree = tree
        self.labels = () if info_of(tree).is_regression else tuple(classes_of(tree))
        self.width = len(self.labels) or 1
        self._codes = {label: code for code, label in enumerate(self.labels)}

    def at(self, node: Node) -> NodeAnswer:
        """A `prediction` that was edited against the counts wins outright."""
        value = value_of(self._tree, node)
        if not isinstance(value, ClassValue):
            return NodeAnswer(0, np.array([value.prediction or 0.0]), float(value.prediction or 0))
        shares = self._shares(node, value.counts)
        choice = int(likeliest(shares)) if value.prediction is None else self._codes[value.prediction]
        if value.prediction is not None and (not shares[choice] or shares[choice] < shares.max() - _NEAR_TIE):
            shares = (np.arange(len(shares)) == choice).astype(float)
        return NodeAnswer(choice, shares, plain(self.labels[choice]))

    def _shares(self, node: Node, counts: Mapping[Label, float]) -> NDArray[np.float64]:
        """An empty branch has its parent's shares, and a node without counts has all zeros."""
        if counts and not any(counts.values()) and (parent := parent_of(self._tree, node)) is not None:
            counts = class_value_of(self._tree, parent).counts
        weights = np.array([counts.get(label, 0) for label in self.labels], dtype=float)
        return weights / (weights.sum() or 1)


class Branch(NamedTuple):
    """A way out of a node. `share` is the part of a blended row that takes it."""

    test: BranchTest
    child: Node
    share: float


class RoutingStep(NamedTuple):
    """A node. The splits of a bare dict have no `answer` of their own."""

    feature: Label | None
    branches: tuple[Branch, ...]
    answer: NodeAnswer | None

    @property
    def blends_missing(self) -> bool:
        return bool(self.branches) and not any(branch.test.missing for branch in self.branches)

    @property
    def has_unlisted(self) -> bool:
        """Whether some category has no branch."""
        tests = [branch.test for branch in self.branches]
        if not tests or tests[0].is_threshold:
            return False
        listed = {category for test in tests if not test.negated for category in test.categories}
        return not any(test.negated and listed.issuperset(test.categories) for test in tests)

    @property
    def can_end(self) -> bool:
        """Whether a row can end here: at a leaf, or with a category that has no branch."""
        return self.answer is not None and (not self.branches or self.has_unlisted)


def steps_of(tree: nx.DiGraph, nodes: Iterable[Node] | None = None) -> dict[Node, RoutingStep]:
    """Of these nodes, or else of all, with parents first."""
    answers, steps = Answers(tree), {}
    for node in (each for each, _ in preorder(tree)) if nodes is None else nodes:
        tests = branches_of(tree, node)
        branches = tuple(map(Branch, tests.values(), tests, branch_shares(tree, node))) if tests else ()
        answer = answers.at(node) if has_answer(value_of(tree, node)) else None
        steps[node] = RoutingStep(plain(feature_of(tree, node)) if tests else None, branches, answer)
    return steps


def node_id(node: Node) -> int | str:
    """An edited graph may name its nodes by anything."""
    return name if type(name := plain(node)) is int else str(name)
