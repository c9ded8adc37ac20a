"""Tracing the columns that reach a model back through its scikit-learn Pipeline to the user's own."""

import warnings
from collections.abc import Collection, Sequence
from ctypes import c_float
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.tree import ModelColumn, Scaling, as_label, installed_version, is_missing, version_numbers
from dtviz.learn.criteria import Array

_UNSEEN_CATEGORY = "\0unseen"
_INSTEAD = "Import the last step alone, as model[-1], or use dtviz.summarize."

LIBRARY = "scikit-learn"


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The steps that change the columns, and the model that gets them, from inside any searches and pipelines."""
    steps: list[Any] = []
    while True:
        if hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif hasattr(model, "steps"):
            *before, model = (step for _, step in model.steps)
            steps += [step for step in before if not _changes_nothing(step)]
        elif type(model).__name__.endswith("SearchCV"):
            raise TreeError(f"The {type(model).__name__} has no best estimator. Fit it with refit=True.")
        else:
            return steps, model


class Preprocessing:
    """The steps that come before a model. They make its `columns` out of the user's `inputs`.

    `categories` are all that an encoder knows of each input, as it holds them. `float32` names the inputs that are
    scaled in 32 bits. The argument names those that are known to hold such numbers.
    """

    def __init__(self, steps: Sequence[Any], inputs: list[ModelColumn], float32: Collection[str] = ()) -> None:
        self.steps, self.inputs = steps, inputs
        self.categories: dict[str, list[Any]] = {}
        self.float32: set[str] = set()
        self._given_in_float32 = set(float32)
        self.columns = self._undo(steps, inputs)

    def transform(self, rows: Any) -> Any:
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def number_type(self, name: str) -> type:
        return np.float32 if name in self.float32 else float

    def _undo(self, steps: Sequence[Any], columns: list[ModelColumn]) -> list[ModelColumn]:
        for step in steps:
            if not _changes_nothing(step):
                columns = self._undo_step(step, columns)
        return columns

    def _undo_step(self, step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
        match type(step).__name__:
            case "Pipeline":
                return self._undo([inner for _, inner in step.steps], columns)
            case "ColumnTransformer":
                return self._column_transformer(step, columns)
            case "SimpleImputer":
                return _imputer(step, columns)
            case "OneHotEncoder" | "OrdinalEncoder" | "TargetEncoder":
                for column, known in zip(columns, step.categories_, strict=True):
                    self.categories[column.name] = known.tolist()
                # Probes are bare arrays and hold an unseen category, and scikit-learn warns of both.
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    return _encoder(step, columns)
            case "StandardScaler" | "MaxAbsScaler" | "RobustScaler" | "MinMaxScaler":
                return self._scaler(step, columns)
            case _ if hasattr(step, "get_support"):
                return [columns[place] for place in step.get_support(indices=True)]
        raise TreeError(f"dtviz cannot undo the pipeline's {type(step).__name__}. {_INSTEAD}")

    def _column_transformer(self, step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
        if step.transformer_weights:
            raise TreeError(f"dtviz cannot undo a ColumnTransformer's weights. {_INSTEAD}")
        traced = []
        for name, transformer, picked in step.transformers_:
            if (outputs := step.output_indices_[name]).stop > outputs.start:
                traced += self._undo([transformer], [columns[place] for place in _places(step, picked)])
        return traced

    def _scaler(self, step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
        """A scaler works in 32 bits if all its columns are so. Each but StandardScaler then holds such numbers."""
        names = {column.name for column in columns if column.categories is None}
        fitted_types = [getattr(getattr(step, name, None), "dtype", None) for name in ("scale_", "center_")]
        all_given = len(names) == len(columns) and names <= self._given_in_float32 | self.float32
        in_float32 = all_given or any(each == np.float32 for each in fitted_types)
        self.float32 |= names if in_float32 else set()
        return list(map(ModelColumn.scaled, columns, _scalings(step, len(columns), in_float32)))


def gives_sparse_matrix(steps: Sequence[Any]) -> bool:
    """Only encoders and ColumnTransformers start or end sparseness. The other steps pass it on."""
    for step in reversed(steps):
        if hasattr(step, "steps"):
            return gives_sparse_matrix([*steps[: steps.index(step)], *(inner for _, inner in step.steps)])
        if (sparse := getattr(step, "sparse_output_", getattr(step, "sparse_output", None))) is not None:
            return bool(sparse)
    return False


def _changes_nothing(step: Any) -> bool:
    return step in (None, "passthrough") or (type(step).__name__ == "FunctionTransformer" and step.func is None)


def _places(step: Any, picked: Any) -> list[int]:
    """A ColumnTransformer picks its columns by name, number, mask or slice."""
    places = {name: place for place, name in enumerate(getattr(step, "feature_names_in_", ()))}
    if isinstance(picked, slice):
        stop = places[picked.stop] + 1 if picked.stop in places else picked.stop
        return list(range(step.n_features_in_))[places.get(picked.start, picked.start) : stop : picked.step]
    return np.arange(step.n_features_in_)[[places.get(column, column) for column in picked]].tolist()


def _encoder(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    """Ask the encoder itself about each category, so that dropped and infrequent ones need no rules here."""
    outputs = [ModelColumn("")] * len(step.get_feature_names_out())  # a column that never varies is never split on
    takes_unseen = getattr(step, "handle_unknown", "ignore") != "error"
    for place, column in enumerate(columns):
        if column.categories is not None or column.scalings:
            raise TreeError(f"The pipeline encodes {quoted(column.name)} after recoding it. Put the encoder first.")
        known = step.categories_[place].tolist()
        categories = [category for category in known if not is_missing(category)]
        saw_missing = len(categories) < len(known)
        # An imputer fills NaN and lets None through, so what the encoder saw is what the table holds.
        missing = next(filter(is_missing, reversed(known)), column.missing)
        takes_missing = takes_unseen or saw_missing or missing in categories
        unseen = _UNSEEN_CATEGORY if step.categories_[place].dtype.kind in "OU" else max(categories, default=0) + 1.5
        encoded = _probe(
            step, place, [*categories, missing if takes_missing else known[0], unseen if takes_unseen else known[0]]
        )
        for output in np.flatnonzero(~np.isclose(encoded, encoded[0], rtol=0, atol=0, equal_nan=True).all(axis=0)):
            *numbers, for_missing, for_unseen = encoded[:, output].tolist()
            outputs[output] = ModelColumn(
                column.name,
                dict(zip(map(as_label, categories), numbers, strict=True)),
                for_missing if takes_missing else None,
                for_unseen if takes_unseen else None,
                missing_seen=saw_missing or column.missing_seen,
                missing_cell=missing if saw_missing else nan,
            )
    return outputs


def _probe(encoder: Any, place: int, cells: list[Any]) -> Array:
    rows = np.array([[categories.tolist()[0] for categories in encoder.categories_]] * len(cells), dtype=object)
    rows[:, place] = cells
    encoded = encoder.transform(rows)
    return np.asarray(encoded.toarray() if hasattr(encoded, "toarray") else encoded, dtype=float)


def _imputer(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    if step.add_indicator or not is_missing(step.missing_values):
        raise TreeError(f"dtviz undoes only a SimpleImputer that fills NaN and adds no indicator. {_INSTEAD}")
    fills = zip(columns, step.statistics_.tolist(), strict=True)
    # The imputer drops a column that it has nothing to fill with.
    return [_filled(column, fill) for column, fill in fills if fill == fill]


def _filled(column: ModelColumn, fill: Any) -> ModelColumn:
    filled = column.mapped(lambda cell: fill if is_missing(cell) else cell)
    return replace(filled, missing_seen=column.missing_seen or is_missing(column.missing))


def _scalings(step: Any, width: int, in_float32: bool) -> list[Scaling]:
    """The scaler's own arithmetic for each column, rounded after each operation as it is there."""
    rounded: Any = _to_float32 if in_float32 else float
    if type(step).__name__ == "MinMaxScaler":
        # Its `clip` moves no number across a threshold, since thresholds lie within the training range.
        def stretching(scale: float, shift: float) -> Scaling:
            return lambda number: rounded(rounded(rounded(number) * scale) + shift)

        return list(map(stretching, step.scale_.tolist(), step.min_.tolist()))

    def standardizing(center: float, scale: float) -> Scaling:
        return lambda number: rounded(rounded(rounded(number) - center) / scale)

    centers = step.mean_ if getattr(step, "with_mean", False) else getattr(step, "center_", None)
    centers = np.zeros(width) if centers is None else centers
    scales = np.ones(width) if step.scale_ is None else step.scale_
    rounds_its_own = type(step).__name__ == "StandardScaler" and version_numbers(installed_version(LIBRARY)) >= (1, 8)
    if in_float32 and rounds_its_own:
        centers, scales = centers.astype(np.float32), scales.astype(np.float32)
    return list(map(standardizing, centers.tolist(), scales.tolist()))


def _to_float32(number: float) -> float:
    return c_float(number).value
