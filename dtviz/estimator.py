"""dtviz's learners as scikit-learn estimators. This is the only module that needs scikit-learn."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

from dtviz.importers.sklearn import target_name
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import learn
from dtviz.options import pick
from dtviz.table.model import Categorical, Column, Numeric
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table
from dtviz.table.readers.frames import memory_cells
from dtviz.tree.predict import Prediction, predict_rows, read_for


class _Tree(BaseEstimator):
    categorical: tuple[str, ...]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _inputs(self, X: Any, y: Any, dtype: type | None) -> tuple[dict[str, Any], str, NDArray[Any]]:
        """X by column name, and y's name and values."""
        columns = self._columns(X, y=y)
        name = target_name(getattr(y, "name", None), columns)
        y = check_array(column_or_1d(y, warn=True), dtype=dtype, ensure_2d=False, input_name="y")
        check_consistent_length(X, y)
        return columns, name, y

    def _learn(self, columns: dict[str, Any], target: Column, options: LearnOptions) -> Self:
        categorical = ReadOptions(categorical=self.categorical).categorical
        typed = [column.name for column in memory_cells(columns, None).columns if column.cells.dtype.is_numeric()]
        # y is already checked, so the reader is given a stand-in for it.
        stand_in = np.zeros(len(target.missing), int)
        table = read_table(
            {**columns, target.name: stand_in},
            keep=list(columns),
            numeric=[name for name in typed if name not in categorical],
            categorical=[*categorical, target.name],
        )
        self.tree_ = learn(replace(table, target=target), options)
        return self

    def _predict(self, X: Any) -> Prediction:
        check_is_fitted(self)
        rows = read_for(self.tree_, self._columns(X, reset=False))
        return predict_rows(self.tree_, rows.features, len(rows))

    def _columns(self, X: Any, **checks: Any) -> dict[str, Any]:
        """X by column name. A frame is not made into an array, which would give all its columns one type."""
        is_frame = hasattr(X, "columns")
        X = X if is_frame else check_array(X, dtype=None, ensure_all_finite="allow-nan", estimator=self)
        validate_data(self, X, skip_check_array=True, **checks)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(self.n_features_in_)])
        return dict(zip(names, [X[name] for name in X.columns] if is_frame else X.T, strict=True))


@dataclass(eq=False, repr=False)
class TreeClassifier(ClassifierMixin, _Tree):
    """A decision tree that takes text, numbers and missing values as they are. `tree_` is the DiGraph, ready to draw.

    The parameters are those of `dtviz.fit`, but the algorithm is ID3 unless you name another. Every column of X is a
    feature. One of a numeric type is split by thresholds unless `categorical` names it; an array's columns are called
    x0, x1 and so on.
    """

    algorithm: str = "id3"
    _: KW_ONLY
    criterion: str | None = None
    prefer: tuple[str, ...] = ()
    max_depth: int | None = None
    min_samples: int | None = None
    min_gain: float | None = None
    empty_branches: bool = True
    confidence: float | None = None
    max_leaves: int | None = None
    min_leaf: int | None = None
    alpha: float | None = None
    prune: bool | str | None = None
    holdout: float | None = None
    seed: int | None = None
    categorical: tuple[str, ...] = ()

    def fit(self, X: Any, y: Any) -> Self:
        options = LearnOptions(**pick(LearnOptions, self.get_params()))
        columns, name, y = self._inputs(X, y, None)
        check_classification_targets(y)
        # scikit-learn has its classes sorted, and breaks ties in that order.
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._learn(columns, Categorical(name, tuple(self.classes_.tolist()), codes), options)

    def predict(self, X: Any) -> NDArray[Any]:
        codes = self._predict(X).codes
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self._predict(X).probabilities


@dataclass(eq=False, repr=False, kw_only=True)
class TreeRegressor(RegressorMixin, _Tree):
    """A CART tree for a numeric target. It takes X as `TreeClassifier` does, and the parameters of `dtviz.cart`."""

    prefer: tuple[str, ...] = ()
    max_depth: int | None = None
    min_samples: int | None = None
    max_leaves: int | None = None
    min_leaf: int | None = None
    alpha: float | None = None
    prune: bool | None = None
    seed: int | None = None
    categorical: tuple[str, ...] = ()

    def fit(self, X: Any, y: Any) -> Self:
        options = LearnOptions("cart", **pick(LearnOptions, self.get_params()))
        columns, name, y = self._inputs(X, y, np.float64)
        return self._learn(columns, Numeric(name, y), options)

    def predict(self, X: Any) -> NDArray[np.float64]:
        return self._predict(X).values
