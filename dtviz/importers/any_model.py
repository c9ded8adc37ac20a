"""One tree of any supported model as a graph: find the model's library, name its columns, and read the tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import networkx as nx

from dtviz.errors import LimitError, TreeError
from dtviz.importers.fitted.graph import graph_of
from dtviz.importers.fitted.indicators import find_indicators, undo_dummies
from dtviz.importers.fitted.names import class_names_of, feature_names_of, names_by_place, spelt_as_in, tree_index
from dtviz.importers.fitted.tree import FittedModel
from dtviz.importers.lightgbm.model import LightGBMModel
from dtviz.importers.sklearn.boosting import GradientBoostingModel, HistogramBoostingModel
from dtviz.importers.sklearn.estimator import Estimator, is_a
from dtviz.importers.sklearn.pipeline import gives_sparse_matrix, undo_steps, unwrap
from dtviz.importers.sklearn.trees import TreeModel, target_name
from dtviz.importers.xgboost.model import XGBoostModel
from dtviz.learn.given_data import GivenColumns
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


@dataclass(frozen=True)
class Naming:
    """What the user knows about a model's columns. `data` is read with `read_options`."""

    data: Any = None
    target: str | None = None
    feature_names: Any = None
    class_names: Any = None
    read_options: Mapping[str, Any] = field(default_factory=dict)


def _library_of(model: Any) -> str | None:
    packages = [base.__module__.partition(".")[0] for base in type(model).__mro__]
    return next((each for each in ("xgboost", "lightgbm") if each in packages), None)


def import_model(model: Any, index: int | None, naming: Naming) -> nx.DiGraph:
    steps, last = unwrap(model)
    return import_tree(_reader(last, steps), index, naming, steps)


def import_tree(reader: FittedModel, index: int | None, naming: Naming, steps: Sequence[Any] = ()) -> nx.DiGraph:
    """`steps` are those of a pipeline that come before the model."""
    if not reader.count:
        raise TreeError("The model has no trees. Train it for at least one round.")
    index = tree_index(index, reader.count)
    first = next((Estimator(step) for step in steps if hasattr(step, "n_features_in_")), reader)
    names, data = _names_and_data(first, naming)
    inputs = undo_dummies(names, data)
    classes = class_names_of(reader.classes, naming.class_names)
    fitted = reader.tree(index, undo_steps(steps, inputs), classes, data)
    if classes != reader.classes:
        fitted = replace(fitted, origin=replace(fitted.origin, own_classes=reader.classes or []))
    used = {column.name for column in fitted.columns}
    # A pipeline may have been given the target too, and have dropped it.
    features = [name for name in dict.fromkeys(each.name for each in inputs) if name != naming.target or name in used]
    if naming.target or fitted.info.classes:
        fitted = replace(fitted, info=replace(fitted.info, target=target_name(naming.target, features)))
    tree = graph_of(fitted, features, find_indicators(fitted, features, data))
    check_tree(tree)
    return tree


def _names_and_data(first: FittedModel | Estimator, naming: Naming) -> tuple[list[str], GivenColumns | None]:
    if first.width > _MOST_FEATURES:
        raise LimitError(f"The model has over {_MOST_FEATURES:,} features. Fit it to fewer.")
    names = feature_names_of(first.names, first.width, naming.feature_names)
    by_place = [f"{first.name_prefix}{place}" for place in range(first.width)]
    if naming.data is None:
        return names or by_place, None
    data = GivenColumns.of(naming.data, names or by_place, naming.read_options)
    if names is None and not all(name in data for name in by_place):
        return names_by_place(first.width, data, data.target or naming.target), data
    return spelt_as_in(data, names or by_place), data


def _reader(model: Any, steps: Sequence[Any]) -> FittedModel:
    name, library = type(model).__name__, _library_of(model)
    unfitted = TreeError(f"The {name} is not fitted. Call its fit method first.")
    if library in ("xgboost", "lightgbm") and is_a(model, "Booster", "XGBModel", "LGBMModel"):
        if not is_a(model, "Booster") and not model.__sklearn_is_fitted__():
            raise unfitted
        return XGBoostModel.of(model, gives_sparse_matrix(steps)) if library == "xgboost" else LightGBMModel.of(model)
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
