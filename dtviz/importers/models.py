"""One tree of any supported model as a graph: find the model's library, name its columns, and read the tree."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx

from dtviz.errors import DtvizError, LimitError, TreeError
from dtviz.importers.fitted.check import LiveModel, check_against_model
from dtviz.importers.fitted.evidence import target_by_place, undo_numbering, zeros_were_missing
from dtviz.importers.fitted.graph import graph_of
from dtviz.importers.fitted.indicators import find_indicators, undo_dummies
from dtviz.importers.fitted.names import class_names_of, feature_names_of, names_by_place, spelt_as_in, tree_index
from dtviz.importers.fitted.tree import FittedModel, FittedTree, ModelColumn
from dtviz.importers.lightgbm import LightGBMModel
from dtviz.importers.sklearn.pipeline import Preprocessing, gives_sparse_matrix, unwrap
from dtviz.importers.sklearn.trees import (
    Estimator,
    GradientBoostingModel,
    HistogramBoostingModel,
    TreeModel,
    is_a,
    target_name,
)
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.importers.xgboost import XGBoostModel
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.info import info_of
from dtviz.tree.schema import check_tree

_MOST_FEATURES = 1_000_000
# The base classes of scikit-learn's models, each with its reader and an attribute that only fitting sets.
_SKLEARN_READERS: dict[str, tuple[Any, str]] = {
    "BaseDecisionTree": (TreeModel, "tree_"),
    **dict.fromkeys(["ForestClassifier", "ForestRegressor", "BaseWeightBoosting"], (TreeModel, "estimators_")),
    **dict.fromkeys(["BaggingClassifier", "BaggingRegressor"], (TreeModel, "estimators_")),
    "BaseGradientBoosting": (GradientBoostingModel, "estimators_"),
    "BaseHistGradientBoosting": (HistogramBoostingModel, "_predictors"),
}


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
    """`steps` are those of a pipeline that come before the model."""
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
    builder = _GraphBuilder(reader, steps, classes, options.target, data, on_array=first.names is None)
    if data is None:
        inputs = undo_dummies(names or by_place, None)
    else:
        builder, inputs = _fitted_to_data(builder, names or by_place, names is not None, data)
    tree, fitted, preprocessing = builder.build(inputs, index)
    if fitted.own_outputs:
        check_against_model(tree, LiveModel(fitted, preprocessing, first.names), data)
    if options.visit:
        for each in range(reader.count):
            options.visit(builder.build(inputs, each)[0])
    return tree


@dataclass(frozen=True)
class _GraphBuilder:
    """`on_array` says that the model was fitted on a bare array."""

    reader: FittedModel
    steps: Sequence[Any]
    classes: list[Label] | None
    target: str | None
    data: GivenColumns | None
    on_array: bool

    def first_tree(self, inputs: list[ModelColumn]) -> nx.DiGraph:
        return self.build(inputs, 0)[0]

    def build(self, inputs: list[ModelColumn], index: int) -> tuple[nx.DiGraph, FittedTree, Preprocessing]:
        preprocessing = self._preprocessing(inputs)
        fitted = self.reader.tree(index, preprocessing.columns, self.classes, self.data)
        if self.classes != self.reader.classes:
            fitted = replace(fitted, origin=replace(fitted.origin, own_classes=self.reader.classes or []))
        used = {column.name for column in fitted.columns}
        # A pipeline may have been given the target too, and have dropped it.
        features = [name for name in dict.fromkeys(each.name for each in inputs) if name != self.target or name in used]
        if self.target or fitted.info.classes:
            fitted = replace(fitted, info=replace(fitted.info, target=target_name(self.target, features)))
        if self.on_array and len(features) == len(inputs):
            fitted = replace(fitted, info=replace(fitted.info, reading={"columns": features}))
        tree = graph_of(fitted, features, find_indicators(fitted, features, self.data))
        check_tree(tree)
        return tree, fitted, preprocessing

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
        return target_by_place(replace(builder, data=None).first_tree(undo_dummies(names, None)), data, names, columns)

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
    unfitted = TreeError(f"The {name} is not fitted. Call its fit method first.")
    if packages & {"xgboost", "lightgbm"} and is_a(model, "Booster", "XGBModel", "LGBMModel"):
        if not is_a(model, "Booster") and not model.__sklearn_is_fitted__():
            raise unfitted
        return XGBoostModel.of(model, gives_sparse_matrix(steps)) if "xgboost" in packages else LightGBMModel.of(model)
    for base, (reader, fitted_attribute) in _SKLEARN_READERS.items():
        if is_a(model, base):
            if not hasattr(model, fitted_attribute):
                raise unfitted
            if (targets := getattr(model, "n_outputs_", 1)) > 1:
                raise TreeError(f"The {name} predicts {targets} columns, and a dtviz tree one. Fit it to one target.")
            return reader(model)
    advice = "dtviz.summarize(model, data) fits a tree to the predictions of any model."
    raise TreeError(
        f"dtviz cannot import this {name}: it reads the trees of scikit-learn, XGBoost and LightGBM. "
        + (advice if hasattr(model, "predict") else "Pass the fitted model itself.")
    )
