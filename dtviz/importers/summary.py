"""A small CART tree that is fitted to a model's predictions, and how faithful it is to them."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from dtviz.errors import OptionError, TableError, TreeError, quoted
from dtviz.importers.fitted.names import spelt_as_in
from dtviz.importers.fitted.tree import as_label
from dtviz.importers.sklearn.pipeline import unwrap
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns, columns_of, is_array, is_pair
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out
from dtviz.learn.training import train
from dtviz.table.cells import free_name
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.model import Categorical, Table
from dtviz.table.notes import counted, log
from dtviz.table.read import read_table
from dtviz.tree.builder import set_info
from dtviz.tree.info import info_of
from dtviz.tree.origin import Origin, with_origin
from dtviz.tree.predict import predict_table

_FEWEST_ROWS = 20
# A model that does not list its classes, and predicts more different whole numbers than this, is a regressor.
_MOST_NUMBERED_CLASSES = 20

# From the true target's name, if known, and the features' names, to the name of the model's predictions.
Namer = Callable[[str | None, Sequence[str]], str]


def summarize(
    model: Any, data: Any, target: str | None, options: LearnOptions, holdout: float, name_predictions: Namer
) -> nx.DiGraph:
    if isinstance(holdout, bool) or not isinstance(holdout, int | float) or not 0 < holdout < 1:
        raise OptionError(f"holdout must be a fraction between 0 and 1, such as 0.25, not {quoted(holdout)}.")
    table = prediction_table(model, data, target, name_predictions)
    grown_on, held_out = (sample.of(table) for sample in hold_out(table, holdout, options.seed))
    tree = train(grown_on, options).tree
    origin = Origin("summary", name=type(unwrap(model)[1]).__name__, held_out=held_out.samples)
    set_info(tree, with_origin(info_of(tree), _with_fidelity(origin, tree, grown_on, held_out)))
    return tree


def prediction_table(model: Any, data: Any, target: str | None, name_predictions: Namer) -> Table:
    """The model's features, with its predictions as the target."""
    if not hasattr(model, "predict"):
        raise TreeError(f"This {type(model).__name__} has no predict method. Pass the fitted model itself.")
    inputs, target = _model_inputs(model, data, target)
    if len(inputs) < _FEWEST_ROWS:
        raise TableError(f"A summary needs {_FEWEST_ROWS} rows or more, so that some can test it. Give more rows.")
    columns = columns_of(inputs, _feature_names(model) or [f"x{place}" for place in range(np.shape(inputs[:1])[1])])
    name = free_name(name_predictions(target, list(columns)), columns)
    return _table(columns, name, _predictions(model, inputs), getattr(model, "classes_", None))


def _model_inputs(model: Any, data: Any, target: str | None) -> tuple[Any, str | None]:
    """The columns that the model takes, in the form that the user has them, and the name of the true target."""
    if is_pair(data):
        data, target = data[0], target or getattr(data[1], "name", None)
    width = getattr(model, "n_features_in_", None)
    if is_array(data):
        return (data[:, :-1] if isinstance(data, np.ndarray) and data.shape[1] - 1 == width else data), target
    given = GivenColumns.of(data, (), {})
    frame = data if hasattr(data, "columns") and not isinstance(data, Table | pl.LazyFrame) else _frame(given)
    own_names = dict(zip(given.names, frame.columns, strict=True))
    if names := _feature_names(model):
        features = [given.cells.column(name).name for name in spelt_as_in(given, names)]
    else:
        features = [name for name in given.names if name != target]
        features = features[:-1] if target not in given and len(features) - 1 == width else features
    spare = [name for name in given.names if name not in features]
    target = target or (spare[-1] if spare == given.names[-1:] else None)
    return frame[[own_names[name] for name in features]], target


def _frame(given: GivenColumns) -> Any:
    """For data that is no frame yet. It is pandas' where the program uses pandas, as its model then expects."""
    columns: dict[str, Any] = {}
    for column in given.cells.columns:
        cells = column.cells
        if cells.dtype == pl.String:
            texts = cells.str.strip_chars().replace(["", "?"], None)
            cells = texts if given.numbers(column.name) is None else texts.cast(pl.Float64, strict=False)
        columns[column.name] = cells
    if (pandas := sys.modules.get("pandas")) is None:
        return pl.DataFrame(columns)
    return pandas.DataFrame(
        {
            name: pandas.Categorical(cells.to_list()) if cells.dtype == pl.String else cells.to_numpy()
            for name, cells in columns.items()
        }
    )


def _feature_names(model: Any) -> list[str] | None:
    """As scikit-learn, XGBoost's Booster or LightGBM's keeps them."""
    names = getattr(model, "feature_names_in_", getattr(model, "feature_names", None))
    if names is None and hasattr(model, "feature_name"):
        names = model.feature_name()
    made_up = names is None or list(names[:1]) == ["Column_0"]
    return None if made_up else [str(name) for name in names]  # type: ignore[union-attr]


def _predictions(model: Any, inputs: Any) -> Array:
    # The predict of XGBoost's Booster takes only its own kind of matrix.
    predict = getattr(model, "inplace_predict", model.predict)
    try:
        predictions = np.asarray(predict(inputs))
    except (ValueError, TypeError, KeyError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TableError(
            f"The model cannot predict these rows: {reason}. Give them as its predict method takes them."
        ) from error
    if predictions.ndim == 2 and predictions.shape[1] == 1:
        predictions = predictions[:, 0]
    elif predictions.ndim == 2 and predictions.dtype.kind == "f" and np.allclose(predictions.sum(axis=1), 1, atol=1e-4):
        predictions = predictions.argmax(axis=1)  # they are the probabilities of numbered classes
    if predictions.shape != (len(inputs),):
        raise TreeError(
            f"The model gives an array of shape {predictions.shape} for {counted(len(inputs), 'row')}. "
            "A summary needs one class or number for each row."
        )
    return predictions


def _table(columns: dict[str, Any], name: str, predictions: Array, classes: Any) -> Table:
    # To the model a column called "count" is a feature like any other, and not a number of rows.
    keep = [
        each
        for each, cells in columns.items()
        if np.asarray(cells).dtype.kind in "iuf" and not named_as_identifier(each)
    ]
    if classes is None and _are_quantities(predictions):
        if not np.isfinite(predictions).all():
            raise TreeError("The model predicts NaN or infinity for some rows. Leave those rows out.")
        return read_table({**columns, name: predictions.astype(float)}, keep=keep, numeric=[name])
    may_mix_types = predictions.dtype.kind == "O" and classes is None
    labels, codes = np.unique(predictions.astype(str) if may_mix_types else predictions, return_inverse=True)
    if len(labels) == 1:
        log.warning(f"The model predicts {quoted(labels[0])} for every row, so there is nothing to split.")
    # The reader gets the classes' numbers, so that it takes no class for a missing value.
    table = read_table({**columns, name: codes}, keep=keep, categorical=[name])
    read = table.classes
    codes_read = np.array(read.values, np.intp)[read.codes]
    return replace(table, target=Categorical(name, tuple(map(as_label, labels.tolist())), codes_read))


def _are_quantities(predictions: Array) -> bool:
    kind = predictions.dtype.kind
    return kind == "f" or (kind in "iu" and len(np.unique(predictions)) > _MOST_NUMBERED_CLASSES)


def _with_fidelity(origin: Origin, tree: nx.DiGraph, grown_on: Table, held_out: Table) -> Origin:
    scored = predict_table(tree, held_out)
    if held_out.is_regression:
        return replace(origin, r2=scored.r2, rmse=scored.rmse)
    commonest = np.bincount(grown_on.classes.codes).argmax()
    return replace(origin, agreement=scored.accuracy, baseline=float(np.mean(held_out.classes.codes == commonest)))
