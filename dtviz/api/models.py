"""Trees that other libraries have fitted."""

from collections.abc import Sequence
from typing import Any

import networkx as nx

from dtviz.api.keywords import public
from dtviz.importers.sklearn import trees
from dtviz.table.values import Label


@public
def from_sklearn(
    model: Any,
    index: int | None = None,
    *,
    target: str | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[Label] | None = None,
) -> nx.DiGraph:
    """Import a fitted scikit-learn tree. Splits on encoded, imputed or scaled columns read in the original terms.

    Args:
        model: A DecisionTreeClassifier, a forest, or a Pipeline that ends in either.
        index: Which tree of a forest.
        target: The name of what the model predicts.
        feature_names: For a model that was fitted on a bare array.
        class_names: For a model that was fitted on class numbers, in the order of its `classes_`.

    Example:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = DecisionTreeClassifier().fit([[1], [3]], ["small", "big"])
        >>> dtviz.predict(dtviz.from_sklearn(model, feature_names=["size"]), {"size": 5}).classes
        ['big']
    """
    return trees.from_sklearn(model, index, target=target, feature_names=feature_names, class_names=class_names)
