"""Tracing the columns that reach a model back through its scikit-learn Pipeline to the user's own."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.columns import ModelColumn, Scaling, as_label, is_missing
from dtviz.learn.criteria import Array

_UNSEEN_CATEGORY = "\0unseen"
_INSTEAD = "Import the last step alone, as model[-1], or use dtviz.summarize."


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


def undo_steps(steps: Sequence[Any], columns: list[ModelColumn]) -> list[ModelColumn]:
    for step in steps:
        if _changes_nothing(step):
            continue
        undo = _selector if hasattr(step, "get_support") else _UNDO.get(type(step).__name__)
        if undo is None:
            raise TreeError(f"dtviz cannot undo the pipeline's {type(step).__name__}. {_INSTEAD}")
        with warnings.catch_warnings():
            # Probes are bare arrays and hold an unseen category, and scikit-learn warns of both.
            warnings.simplefilter("ignore", UserWarning)
            columns = undo(step, columns)
    return columns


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


def _selector(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    return [columns[place] for place in step.get_support(indices=True)]


def _column_transformer(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    if step.transformer_weights:
        raise TreeError(f"dtviz cannot undo a ColumnTransformer's weights. {_INSTEAD}")
    traced = []
    for name, transformer, picked in step.transformers_:
        if (outputs := step.output_indices_[name]).stop > outputs.start:
            traced += undo_steps([transformer], [columns[place] for place in _places(step, picked)])
    return traced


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
        missing = next(filter(is_missing, reversed(known)), nan) if is_missing(column.missing) else column.missing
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
    return [_filled(column, fill) for column, fill in fills if not is_missing(fill)]


def _filled(column: ModelColumn, fill: Any) -> ModelColumn:
    filled = column.mapped(lambda cell: fill if is_missing(cell) else cell)
    return replace(filled, missing_seen=column.missing_seen or is_missing(column.missing))


def _standardizer(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    """StandardScaler, RobustScaler and MaxAbsScaler all subtract and then divide, and may skip either."""
    centers = step.mean_ if getattr(step, "with_mean", False) else getattr(step, "center_", None)
    centers = np.zeros(len(columns)) if centers is None else centers
    scales = np.ones(len(columns)) if step.scale_ is None else step.scale_

    def scaling(center: float, scale: float) -> Scaling:
        return lambda number: (number - center) / scale

    return list(map(ModelColumn.scaled, columns, map(scaling, centers.tolist(), scales.tolist())))


def _min_max_scaler(step: Any, columns: list[ModelColumn]) -> list[ModelColumn]:
    """Its `clip` moves no number across a threshold, since thresholds lie within the training range."""

    def scaling(scale: float, shift: float) -> Scaling:
        return lambda number: number * scale + shift

    return list(map(ModelColumn.scaled, columns, map(scaling, step.scale_.tolist(), step.min_.tolist())))


_UNDO: dict[str, Callable[[Any, list[ModelColumn]], list[ModelColumn]]] = {
    "Pipeline": lambda step, columns: undo_steps([inner for _, inner in step.steps], columns),
    "ColumnTransformer": _column_transformer,
    "SimpleImputer": _imputer,
    "MinMaxScaler": _min_max_scaler,
    **dict.fromkeys(["OneHotEncoder", "OrdinalEncoder", "TargetEncoder"], _encoder),
    **dict.fromkeys(["StandardScaler", "MaxAbsScaler", "RobustScaler"], _standardizer),
}
