"""One tree of any supported model as a graph that asks about the user's own columns, and sends rows as it does."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf, isnan
from typing import Any, NamedTuple

import networkx as nx

from dtviz.errors import DtvizError, LimitError, TreeError, quoted
from dtviz.importers.fitted.check import LiveModel, check_against_model
from dtviz.importers.fitted.evidence import (
    class_names_of,
    feature_names_of,
    find_indicators,
    names_by_place,
    spelt_as_in,
    target_by_place,
    undo_dummies,
    undo_numbering,
    zeros_were_missing,
)
from dtviz.importers.fitted.pipeline import Preprocessing, gives_sparse_matrix, unwrap
from dtviz.importers.fitted.tree import LEFT, RIGHT, FittedModel, FittedSplit, FittedTree, ModelColumn
from dtviz.importers.lightgbm import LightGBMModel
from dtviz.importers.sklearn import Estimator, check_fitted, is_a, sklearn_reader, target_name
from dtviz.importers.tree_file import ImportOptions, TreeFile, tree_index
from dtviz.importers.xgboost import XGBoostModel
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import TreeInfo, info_of, with_origin
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import BranchTest, Split

_MOST_FEATURES = 1_000_000


def import_model(model: Any, options: ImportOptions) -> nx.DiGraph:
    steps, last = unwrap(model)
    return import_tree(_reader(last, steps), options, steps)


def import_saved(read: Callable[[Any], FittedModel], saved: Any, options: ImportOptions) -> nx.DiGraph:
    """Import from a model's file or its parsed JSON."""
    with damage_reported(saved.name if isinstance(saved, TreeFile) else "The dict"):
        return import_tree(read(saved), options)


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    """The readers trust a model's fields, so one that is absent or of the wrong type fails somewhere in them."""
    try:
        yield
    except DtvizError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, MemoryError) as error:
        raise TreeError(f"{name} is a damaged or cut-short model. Save it again.") from error


def import_tree(reader: FittedModel, options: ImportOptions, steps: Sequence[Any] = ()) -> nx.DiGraph:
    """Imports the tree that the options pick. `steps` are those of a pipeline that come before the model."""
    if not reader.count:
        raise TreeError("The model has no trees. Train it for at least one round.")
    index = tree_index(options.index, reader.count)
    first = next((Estimator(step) for step in steps if hasattr(step, "n_features_in_")), reader)
    if first.width > _MOST_FEATURES:
        raise LimitError(f"The model has over {_MOST_FEATURES:,} features. Fit it to fewer.")
    names = feature_names_of(first.names, first.width, options.feature_names)
    by_place = [f"{first.name_prefix}{place}" for place in range(first.width)]
    data = None if options.data is None else GivenColumns.of(options.data, names or by_place, options.read_options)
    classes = class_names_of(reader.classes, options.class_names)
    builder = _GraphBuilder(reader, steps, classes, options.target, data, first.names)
    if data is None:
        inputs = [ModelColumn(name) for name in names or by_place]
    else:
        builder, inputs = _fitted_to_data(builder, names or by_place, names is not None, data)
    tree, live = builder.build(inputs, index)
    if live.fitted.own_outputs:
        check_against_model(tree, live, data)
    if options.visit:
        for each in range(reader.count):
            options.visit(builder.build(inputs, each)[0])
    return tree


@dataclass(frozen=True)
class _GraphBuilder:
    """Makes the graph of any of a model's trees. One that was fitted on a bare array has no `own_names`."""

    reader: FittedModel
    steps: Sequence[Any]
    classes: list[Label] | None
    target: str | None
    data: GivenColumns | None
    own_names: list[str] | None

    def first_tree(self, inputs: list[ModelColumn]) -> nx.DiGraph:
        return self.build(inputs, 0)[0]

    def build(self, inputs: list[ModelColumn], index: int) -> tuple[nx.DiGraph, LiveModel]:
        preprocessing = self._preprocessing(inputs)
        fitted = self.reader.tree(index, preprocessing.columns, self.classes, self.data)
        if self.classes != self.reader.classes:
            fitted = replace(fitted, origin=replace(fitted.origin, own_classes=self.reader.classes or []))
        used = {column.name for column in fitted.columns}
        # A pipeline may have been given the target too, and have dropped it.
        features = [name for name in dict.fromkeys(each.name for each in inputs) if name != self.target or name in used]
        target = target_name(self.target, features) if self.target or fitted.info.classes else None
        reading = {"columns": features} if self.own_names is None and len(features) == len(inputs) else {}
        fitted = replace(fitted, info=replace(fitted.info, target=target, reading=reading))
        tree = graph_of(fitted, features, self.data)
        check_tree(tree)
        return tree, LiveModel(fitted, preprocessing, self.own_names)

    def _preprocessing(self, inputs: list[ModelColumn]) -> Preprocessing:
        """StandardScaler keeps no sign that it worked in 32 bits. The data may show it, or XGBoost's thresholds."""
        usual = Preprocessing(self.steps, inputs, self.data.in_float32 if self.data else ())
        if isinstance(self.reader, XGBoostModel) and any(column.scalings for column in usual.columns):
            narrow = Preprocessing(self.steps, inputs, [column.name for column in inputs])
            explained = self.reader.explained_thresholds
            if 0.75 <= explained(narrow.columns) > explained(usual.columns):
                return narrow
        return usual


def _fitted_to_data(
    builder: _GraphBuilder, names: list[str], named: bool, data: GivenColumns
) -> tuple[_GraphBuilder, list[ModelColumn]]:
    """Find in `data` what the model has forgotten: its inputs' names, how they were coded, and what was missing."""

    def find_target(columns: list[str]) -> str:
        nameless = replace(builder, data=None).first_tree([ModelColumn(name) for name in names])
        return target_by_place(nameless, data, names, columns)

    if named or all(name in data for name in names):
        inputs = undo_dummies(spelt_as_in(data, names), data)
    else:
        inputs = undo_dummies(names_by_place(len(names), data, data.target or builder.target, find_target), data)
    if worded := [each.name for each in inputs if each.categories is None and data.holds_words(each.name)]:
        kinds = info_of(builder.first_tree(inputs)).kinds
        used = {column.name for column in builder._preprocessing(inputs).columns}
        if worded := [name for name in worded if name in used and kinds.get(name) == "number"]:
            inputs = undo_numbering(inputs, worded, data, builder.first_tree)
    reader = builder.reader
    may_be_sparse = isinstance(reader, XGBoostModel) and reader.missing_number is None and not builder.steps
    if may_be_sparse and (data.sparse or zeros_were_missing(builder.first_tree(inputs), data)):
        builder = replace(builder, reader=replace(reader, missing_number=0.0))  # type: ignore[type-var]
    return builder, inputs


def _reader(model: Any, steps: Sequence[Any]) -> FittedModel:
    name, packages = type(model).__name__, {base.__module__.partition(".")[0] for base in type(model).__mro__}
    if packages & {"xgboost", "lightgbm"} and is_a(model, "Booster", "XGBModel", "LGBMModel"):
        check_fitted(model, is_a(model, "Booster") or model.__sklearn_is_fitted__())
        return XGBoostModel.of(model, gives_sparse_matrix(steps)) if "xgboost" in packages else LightGBMModel.of(model)
    if reader := sklearn_reader(model):
        return reader
    advice = "dtviz.summarize(model, data) fits a tree to the predictions of any model."
    raise TreeError(
        f"dtviz cannot import this {name}: it reads the trees of scikit-learn, XGBoost and LightGBM. "
        + (advice if hasattr(model, "predict") else "Pass the fitted model itself.")
    )


class _Branch(NamedTuple):
    """One side of a split. `ruled_out` are the (feature, category) pairs of the other; None is the missing value."""

    side: int
    test: BranchTest
    ruled_out: frozenset[tuple[str, Label | None]] = frozenset()


def graph_of(fitted: FittedTree, features: Sequence[str], data: GivenColumns | None) -> nx.DiGraph:
    builder, indicators = TreeBuilder(), find_indicators(fitted, features, data)
    asked: list[ModelColumn] = []
    missing_number = _missing_number(fitted)
    stack: list[tuple[int, int | None, BranchTest | None, frozenset]] = [(0, None, None, frozenset())]
    reached = set()
    while stack:
        node, parent, test, ruled_out = stack.pop()
        value, split = fitted.nodes[node]
        if node in reached or (split and split.column < 0):
            raise TreeError("The model is damaged: its splits do not form a tree over its features. Save it again.")
        reached.add(node)
        if split is None:
            builder.add(value, "open" if value.prediction is None else "imported", parent, test)
            continue
        column = fitted.columns[split.column]
        asked.append(column)
        number = builder.add(value, Split(column.name, split.gain, split.score, []), parent, test)
        branches = _by_number(split, column) if column.categories is None else _by_category(split, column, ruled_out)
        if column.missing is not None:
            can_reach_here = (column.name, None) not in ruled_out
            seen = can_reach_here and _marks_missing(split, column, column.name in indicators.columns)
            branches = [_with_missing(branch, column.name, split.side(column.missing), seen) for branch in branches]
        for branch in reversed(branches):
            stack.append((split.children[branch.side], number, branch.test, ruled_out | branch.ruled_out))
    shown = {column.name: indicators.columns[column.name] for column in asked if column.name in indicators.columns}
    origin = replace(
        fitted.origin,
        indicators={name: indicator._asdict() for name, indicator in shown.items()},
        indicators_unsure=not indicators.unsure.isdisjoint(shown),
        centers=_centers(asked),
        missing_number=missing_number,
    )
    info = _with_features(fitted, features, asked)
    if missing_number is not None:
        info = replace(info, reading={**info.reading, "missing": [repr(missing_number).removesuffix(".0")]})
    return builder.build(with_origin(info, origin))


def _missing_number(fitted: FittedTree) -> float | None:
    """A number that the model takes as missing, such as -999, if it goes against a threshold of this tree.

    The tree must then read that number as missing too.
    """
    splits = [(split, fitted.columns[split.column]) for _, split in fitted.nodes.values() if split]
    splits = [(split, column) for split, column in splits if column.categories is None]
    against = (
        split.missing_number
        for split, _ in splits
        if split.missing_number is not None
        and replace(split, missing_number=None).side(split.missing_number) != split.missing_side
    )
    if (number := next(against, None)) is None:
        return None
    for split, column in splits:
        if column.model_number(number) != number or split.side(number) != split.side(column.missing):
            raise TreeError(
                f"The model treats {number:g} as a missing value, and the pipeline fills or shifts "
                f"{quoted(column.name)} first, which one split cannot show. Fit it on dense data with NaN for missing "
                "values, or use dtviz.summarize."
            )
    return number


def _with_features(fitted: FittedTree, features: Sequence[str], asked: Collection[ModelColumn]) -> TreeInfo:
    encoded = {column.name for column in fitted.columns if column.categories is not None}
    if both := {column.name for column in asked if column.categories is None} & encoded:
        raise TreeError(
            f"The pipeline uses {quoted(min(both))} both as a number and as a category. Keep one of the two."
        )
    # A `!=` branch does not name its categories, and one may look like a missing value, or like another.
    known: dict[Label, list[Label]] = {
        each.name: list(each.categories) for each in asked if each.categories and each.name not in fitted.origin.coded
    }
    return replace(
        fitted.info,
        features=list(features),
        kinds={name: "category" if name in encoded else "number" for name in features},
        categories=known,
    )


def _centers(asked: Collection[ModelColumn]) -> dict[str, float]:
    scaled = {column.name: column for column in asked if column.scalings and column.categories is None}
    return {name: column.own_boundary(0.0) for name, column in scaled.items()}


def _marks_missing(split: FittedSplit, column: ModelColumn, is_indicator: bool) -> bool:
    """Whether pictures should say where missing values go. Where nothing is known, they do."""
    if column.missing_seen or not isnan(column.missing):
        return column.missing_seen
    return not is_indicator if split.missing_seen is None else split.missing_seen


def _with_missing(branch: _Branch, feature: str, missing_side: int, seen: bool) -> _Branch:
    if branch.side == missing_side:
        return branch._replace(test=branch.test._replace(missing=True, missing_seen=seen))
    return branch._replace(ruled_out=branch.ruled_out | {(feature, None)})


def _by_number(split: FittedSplit, column: ModelColumn) -> list[_Branch]:
    boundary = column.own_boundary(split.boundary)
    if boundary == -inf:
        # Every known number goes right. A graph says that with an upper bound of infinity.
        return [_Branch(RIGHT, BranchTest("<=", inf)), _Branch(LEFT, BranchTest(">", inf))]
    return [_Branch(LEFT, BranchTest("<=", boundary)), _Branch(RIGHT, BranchTest(">", boundary))]


def _by_category(split: FittedSplit, column: ModelColumn, ruled_out: frozenset) -> list[_Branch]:
    """One branch names its categories. The other takes the rest, and is where the model sends an unseen one."""
    sides: tuple[list[Label], list[Label]] = [], []
    for category, number in (column.categories or {}).items():
        if number is not None and (column.name, category) not in ruled_out:
            sides[split.side(number)].append(category)
    larger = RIGHT if len(sides[RIGHT]) > len(sides[LEFT]) else LEFT
    rest = larger if column.unseen is None else split.side(column.unseen)
    named = sides[1 - rest]
    # Pictures spell out what `not in` leaves, so that two categories read "female" and "male", not "≠ female".
    one_against_several = len(named) == 1 and len(sides[rest]) > 1
    ops, value = (("=", "!="), named[0]) if one_against_several else (("in", "not in"), named)
    return [
        _Branch(side, BranchTest(op, value), frozenset((column.name, each) for each in sides[1 - side]))
        for side, op in zip((1 - rest, rest), ops, strict=True)
    ]
