"""Trees that other libraries have fitted."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import networkx as nx
from numpy.typing import ArrayLike

from dtviz.api.keywords import public
from dtviz.diagram.content.provenance import name_of_predictions
from dtviz.errors import OptionError, TreeError
from dtviz.files import input_files, remember_sources
from dtviz.importers import summary
from dtviz.importers.sources import source_of
from dtviz.importers.tree_file import ImportOptions
from dtviz.learn.options import LearnOptions
from dtviz.learn.tree_data import with_data
from dtviz.table.values import Label


@public
def from_sklearn(
    model: Any,
    index: int | None = None,
    *,
    data: Any = None,
    target: str | ArrayLike | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[Label] | Mapping[Any, Label] | None = None,
) -> nx.DiGraph:
    """Import a fitted scikit-learn tree. Splits on encoded, imputed or scaled columns read in the original terms.

    Args:
        model: A tree, a forest, bagging, AdaBoost or gradient boosting, or a Pipeline or a search that ends in one.
        index: Which tree of an ensemble. Default: the first, 0.
        data: A table, frame or array of the features, with or without the target. The nodes then count its rows.
        target: The name of what the model predicts, or its values for the rows of `data`.
        feature_names: For a model that was fitted on a bare array.
        class_names: A name for each class, as a dict, or as a list in the model's order.

    Example:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = DecisionTreeClassifier().fit([[1], [3]], ["small", "big"])
        >>> dtviz.predict(dtviz.from_sklearn(model, feature_names=["size"]), {"size": 5}).classes
        ['big']
    """
    return _imported(model, index, data, target, feature_names, class_names)


@public
def from_xgboost(
    model: Any,
    index: int | None = None,
    *,
    data: Any = None,
    target: str | ArrayLike | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[Label] | Mapping[Any, Label] | None = None,
) -> nx.DiGraph:
    """Import one tree of an XGBoost model. Its leaves are scores, which the model adds up over all its trees.

    Args:
        model: A Booster, an estimator such as XGBClassifier, a Pipeline that ends in one, or a saved file.
        index: Which tree, counted round by round and within a round by class. Default: the first, 0.
        data: A table, frame or array of the features, with or without the target. The nodes then count its rows.
        target: The name of what the model predicts, or its values for the rows of `data`.
        feature_names: For a model that was fitted on a bare array.
        class_names: A name for each class, as a dict, or as a list in the model's order.

    Example:
        >>> from xgboost import XGBRegressor
        >>> model = XGBRegressor(n_estimators=5).fit([[1], [2], [8], [9]], [1, 2, 8, 9])
        >>> dtviz.from_xgboost(model, 3, feature_names=["size"]).nodes[0]["feature"]
        'size'
    """
    return _imported(model, index, data, target, feature_names, class_names)


@public
def from_lightgbm(
    model: Any,
    index: int | None = None,
    *,
    data: Any = None,
    target: str | ArrayLike | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[Label] | Mapping[Any, Label] | None = None,
) -> nx.DiGraph:
    """Import one tree of a LightGBM model. Its leaves are scores, which the model adds up over all its trees.

    Args:
        model: A Booster, an estimator such as LGBMClassifier, a Pipeline that ends in one, or a saved file.
        index: Which tree, counted round by round and within a round by class. Default: the first, 0.
        data: A table, frame or array of the features, with or without the target. The nodes then count its rows.
        target: The name of what the model predicts, or its values for the rows of `data`.
        feature_names: For a model that was fitted on a bare array.
        class_names: A name for each class, as a dict, or as a list in the model's order.

    Example:
        >>> from lightgbm import LGBMRegressor
        >>> model = LGBMRegressor(n_estimators=5, verbose=-1).fit([[size] for size in range(99)], list(range(99)))
        >>> dtviz.from_lightgbm(model, 3, feature_names=["size"]).nodes[0]["samples"]
        99
    """
    return _imported(model, index, data, target, feature_names, class_names)


@public
def summarize(
    model: Any,
    data: Any,
    *,
    target: str | None = None,
    positive: Label | None = None,
    max_leaves: int | None = None,
    max_depth: int | None = None,
    min_leaf: int | None = None,
    holdout: float = 0.25,
    seed: int | None = None,
) -> nx.DiGraph:
    """Fit a small CART tree to a model's probabilities or predictions. Its pictures state how faithful it is.

    Args:
        model: Anything with a `predict` method.
        data: Rows to ask the model about: a frame or an array as the model takes it, or a table's file.
        target: The name of the true outcome. If `data` has that column, each node shows what was observed.
        positive: The class whose probability the tree imitates. Default: of two, the yes-like or else the rarer.
        max_leaves: The most leaves. Default: 16, or more for many classes.
        max_depth: The most questions on the way to a leaf.
        min_leaf: The fewest rows in a leaf. Default: 5, or 0.5% of a large table.
        holdout: The share of the rows that is kept back to compare the tree with the model.
        seed: Picks the held-out rows, and the folds of cross-validation. Default: 0.

    Example:
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.svm import SVC
        >>> X, y = load_iris(return_X_y=True, as_frame=True)
        >>> dtviz.summarize(SVC().fit(X, y), X).graph["model"]["agreement"] > 0.9
        True
    """
    options = LearnOptions("cart", max_depth=max_depth, max_leaves=max_leaves, min_leaf=min_leaf, prune=True, seed=seed)
    tree = summary.summarize(model, data, target, positive, options, holdout, name_of_predictions)
    remember_sources(tree, input_files({}, data))
    return tree


def _imported(model: Any, index: Any, data: Any, target: Any, feature_names: Any, class_names: Any) -> nx.DiGraph:
    """The three functions differ only in name, since a pipeline may join two libraries."""
    if target is not None and not isinstance(target, str):
        if data is None:
            raise OptionError("target gives the outcomes of the rows in data. Add data, or give the target's name.")
        data, target = (data, target), getattr(target, "name", None)
    if (source := source_of(model)).kind != "model":
        name = model if isinstance(model, str | PathLike) else f"This {type(model).__name__}"
        raise TreeError(f"{name} is not a fitted model, nor the file of one. Pass one, or what its save_model wrote.")
    tree = source.read(ImportOptions(index, data, target, feature_names, class_names))
    if data is not None:
        tree, _ = with_data(tree, data)
    remember_sources(tree, input_files({}, model, data))
    return tree
