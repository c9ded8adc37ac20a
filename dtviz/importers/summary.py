"""A small CART tree that is fitted to a model's predictions, and how faithful it is to them."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import networkx as nx
import numpy as np
import polars as pl

from dtviz.errors import OptionError, TableError, TreeError, log, quoted, unknown
from dtviz.importers.fitted.evidence import spelt_as_in
from dtviz.importers.fitted.pipeline import unwrap
from dtviz.importers.fitted.tree import as_label
from dtviz.learn.algorithms import algorithm_named
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import USUALLY_MISSING, GivenColumns, columns_of, is_array, is_pair, spelling
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out
from dtviz.learn.training import Learner
from dtviz.table.cells import free_name
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.table.notes import counted, quoted_list
from dtviz.table.read import read_table
from dtviz.table.readers.frames import raw_column
from dtviz.table.values import Label
from dtviz.tree.algorithms import CART
from dtviz.tree.builder import set_info, set_value
from dtviz.tree.info import Origin, default_positive, info_of, with_origin
from dtviz.tree.predict import predict_table
from dtviz.tree.route import route
from dtviz.tree.values import value_of

_FEWEST_ROWS = 20
# A model that does not list its classes, and predicts more different whole numbers than this, is a regressor.
_MOST_NUMBERED_CLASSES = 20

# From the true target's name, if known, and the features' names, to the name of the model's predictions.
Namer = Callable[[str | None, Sequence[str]], str]


@dataclass(frozen=True)
class _Answers:
    """What a model says of some rows: the target of `table`, which is a percentage if it is `positive`'s probability.

    `outcomes` are the true ones where they are known, in the target's own terms: codes of classes, or numbers.
    """

    table: Table
    outcomes: Array | None
    positive: Label | None


def summarize(
    model: Any, data: Any, target: str | None, positive: Any, options: LearnOptions, holdout: float, namer: Namer
) -> nx.DiGraph:
    if isinstance(holdout, bool) or not isinstance(holdout, int | float) or not 0 < holdout < 1:
        raise OptionError(f"holdout must be a fraction between 0 and 1, such as 0.25, not {quoted(holdout)}.")
    answers = _ask(model, data, target, positive, namer)
    grown, held = hold_out(answers.table, holdout, options.seed)
    grown_on, held_out = grown.of(answers.table), held.of(answers.table)
    cart = algorithm_named(CART.name, options, grown_on)
    growth = replace(cart.growth, splitter=replace(cast(TwoWaySplitter, cart.growth.splitter), for_reading=True))
    tree = Learner(replace(cart, growth=growth), options).train(grown_on).tree
    if answers.outcomes is not None:
        _add_observed(tree, grown_on, answers.outcomes[grown.rows])
    origin = Origin("summary", name=type(unwrap(model)[1]).__name__, held_out=held_out.samples)
    classes = [] if answers.positive is None else [answers.positive]
    origin = replace(origin, classes=classes, counted_from_data=answers.outcomes is not None)
    set_info(tree, with_origin(info_of(tree), _with_fidelity(origin, tree, grown_on, held_out)))
    return tree


def prediction_table(model: Any, data: Any, target: str | None, namer: Namer) -> Table:
    """The model's features, with what a summary imitates as the target."""
    return _ask(model, data, target, None, namer).table


def _ask(model: Any, data: Any, target: str | None, positive: Any, namer: Namer) -> _Answers:
    if not hasattr(model, "predict"):
        raise TreeError(f"This {type(model).__name__} has no predict method. Pass the fitted model itself.")
    inputs, target, outcomes = _model_inputs(model, data, target)
    if len(inputs) < _FEWEST_ROWS:
        raise TableError(f"A summary needs {_FEWEST_ROWS} rows or more, so that some can test it. Give more rows.")
    columns = columns_of(inputs, _feature_names(model) or [f"x{place}" for place in range(np.shape(inputs[:1])[1])])
    table, rows = _features(columns, len(inputs))
    truth = None if outcomes is None else np.array([spelling(text) for text in as_text(outcomes.gather(rows))])
    predictions, classes = _predictions(model, inputs, truth)
    predictions, name = predictions[rows], free_name(namer(target, list(columns)), columns)
    if predictions.ndim == 1 and positive is not None:
        raise OptionError("positive picks a class's probability, and this model gives none. Leave it out.")
    if not classes:
        return _Answers(replace(table, target=Numeric(name, predictions)), _true_numbers(truth, predictions), None)
    codes = _true_classes(truth, classes, target)
    if predictions.ndim == 2 and (len(classes) == 2 or positive is not None):
        code = _positive_code(classes, predictions.sum(axis=0), positive)
        name = free_name(f"P({target} = {classes[code]})" if target else f"P({classes[code]})", columns)
        table = replace(table, target=Numeric(name, 100 * predictions[:, code], "percent"))
        return _Answers(
            table, None if codes is None else np.where(codes < 0, np.nan, 100 * (codes == code)), classes[code]
        )
    likeliest = predictions.argmax(axis=1) if predictions.ndim == 2 else predictions
    if np.ptp(likeliest) == 0:
        log.warning(f"The model predicts {quoted(classes[likeliest[0]])} for every row, so there is nothing to split.")
    return _Answers(replace(table, target=Categorical(name, tuple(classes), likeliest)), codes, None)


def _model_inputs(model: Any, data: Any, target: str | None) -> tuple[Any, str | None, pl.Series | None]:
    """The columns that the model takes, in the form that the user has them, and the true target's name and cells."""
    if is_pair(data):
        inputs, target, _ = _model_inputs(model, data[0], target or getattr(data[1], "name", None))
        outcomes = raw_column("target", np.ravel(data[1]) if np.ndim(data[1]) > 1 else data[1]).cells
        if len(outcomes) != len(inputs):
            raise TableError(f"There are {len(inputs):,} rows and {len(outcomes):,} outcomes. Give one for each row.")
        return inputs, target, outcomes
    width = getattr(model, "n_features_in_", None)
    if isinstance(data, np.ndarray) and data.shape[1:] == ((width or -1) + 1,):
        return data[:, :-1], target, raw_column("target", data[:, -1]).cells
    if is_array(data):
        return data, target, None
    given = GivenColumns.of(data, (), {})
    frame = data if hasattr(data, "columns") and not isinstance(data, Table | pl.LazyFrame) else _frame(given)
    own_names = dict(zip(given.names, frame.columns, strict=True))
    if names := _feature_names(model):
        features = [given.cells.column(name).name for name in spelt_as_in(given, names)]
    else:
        features = [name for name in given.names if name != target]
        features = features[:-1] if target not in given and len(features) - 1 == width else features
    spare = [name for name in given.names if name not in features]
    likely = [name for name in spare if not named_as_identifier(name)]
    target = target or (likely[-1] if len(likely) == 1 or given.names[-1] in likely else None)
    inputs = frame[[own_names[name] for name in features]]
    return inputs, target, given.cells.column(target).cells if target in given else None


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


def _features(columns: dict[str, Any], length: int) -> tuple[Table, Array]:
    """Read the features, under a stand-in for the target that tells which rows the reader has kept."""
    # To the model a column called "count" is a feature like any other, and not a number of rows.
    keep = [
        each
        for each, cells in columns.items()
        if np.asarray(cells).dtype.kind in "iuf" and not named_as_identifier(each)
    ]
    name = free_name("prediction", columns)
    table = read_table({**columns, name: np.arange(length) + 0.5}, keep=keep, numeric=[name])
    assert isinstance(table.target, Numeric)
    return table, table.target.numbers.astype(np.intp)


def _predictions(model: Any, inputs: Any, truth: Array | None) -> tuple[Array, list[Label]]:
    """Rows × classes of probabilities, or else each row's class by its code, or else numbers; and any classes."""
    # The predict of XGBoost's Booster takes only its own kind of matrix.
    predict = getattr(model, "predict_proba", None) or getattr(model, "inplace_predict", model.predict)
    try:
        outputs = np.asarray(predict(inputs))
    except (ValueError, TypeError, KeyError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TableError(
            f"The model cannot predict these rows: {reason}. Give them as its predict method takes them."
        ) from error
    outputs = outputs[:, 0] if outputs.shape[1:] == (1,) and not hasattr(model, "predict_proba") else outputs
    classes = [as_label(label) for label in getattr(model, "classes_", ())]
    if outputs.dtype.kind == "f" and not np.isfinite(outputs).all():
        raise TreeError("The model predicts NaN or infinity for some rows. Leave those rows out.")
    if outputs.shape == (len(inputs),):
        if classes or not _are_quantities(outputs):
            labels = outputs.astype(str) if outputs.dtype.kind == "O" and not classes else outputs
            found, codes = np.unique(labels, return_inverse=True)
            classes = classes or list(map(as_label, found.tolist()))
            return np.array([classes.index(as_label(label)) for label in found.tolist()])[codes], classes
        # A Booster or a network gives only the probability of class 1.
        if truth is None or set(truth) - {""} != {"0", "1"} or not 0 <= outputs.min() <= outputs.max() <= 1:
            return outputs.astype(float), []
        outputs = np.column_stack([1 - outputs, outputs])
    if outputs.ndim != 2 or len(outputs) != len(inputs) or not np.allclose(outputs.sum(axis=1), 1, atol=1e-4):
        raise TreeError(
            f"The model gives an array of shape {outputs.shape} for {counted(len(inputs), 'row')}. "
            "A summary needs one class or number for each row, or the probabilities of its classes."
        )
    return outputs.astype(float), classes or list(range(outputs.shape[1]))


def _are_quantities(predictions: Array) -> bool:
    kind = predictions.dtype.kind
    return kind == "f" or (kind in "iu" and len(np.unique(predictions)) > _MOST_NUMBERED_CLASSES)


def _positive_code(classes: list[Label], sizes: Array, positive: Any) -> int:
    if positive is None:
        return classes.index(default_positive(classes, dict(zip(classes, sizes.tolist(), strict=True))))  # type: ignore[arg-type]
    if spelling(positive) not in (spelt := list(map(spelling, classes))):
        raise OptionError(f"positive: {unknown('class', positive, classes)}")
    return spelt.index(spelling(positive))


def _true_classes(truth: Array | None, classes: list[Label], target: str | None) -> Array | None:
    """Each row's true class by its code, or -1 where it is missing."""
    if truth is None:
        return None
    codes = dict.fromkeys(USUALLY_MISSING, -1) | {spelling(label): code for code, label in enumerate(classes)}
    if strangers := set(truth.tolist()) - codes.keys():
        log.warning(
            f"{quoted(target or 'The target')} holds {quoted(min(strangers))}, and the model's classes are "
            f"{quoted_list(classes, 5)}, so the observed rates are left out."
        )
        return None
    return np.array([codes[text] for text in truth.tolist()])


def _true_numbers(truth: Array | None, predictions: Array) -> Array | None:
    """None for a column that cannot be what the model predicts."""
    if truth is None:
        return None
    numbers = pl.Series(truth).cast(pl.Float64, strict=False).to_numpy()
    known = numbers[np.isfinite(numbers)]
    return numbers if len(known) and known.min() <= predictions.mean() <= known.max() else None


def _add_observed(tree: nx.DiGraph, table: Table, outcomes: Array) -> None:
    """Give each node the mean of its rows' true outcomes, or the share of them that truly have its class."""
    known = np.isfinite(outcomes) if table.is_regression else outcomes >= 0
    for node, reached, _ in list(route(tree, table.columns, len(table))):
        value, truth = value_of(tree, node), outcomes[reached[known[reached]]]
        if len(truth):
            hits = truth if table.is_regression else truth == table.classes.values.index(value.prediction)
            set_value(tree, node, replace(value, true_mean=float(hits.mean())))


def _with_fidelity(origin: Origin, tree: nx.DiGraph, grown_on: Table, held_out: Table) -> Origin:
    scored = predict_table(tree, held_out)
    if isinstance(held_out.target, Categorical):
        commonest = np.bincount(grown_on.classes.codes).argmax()
        return replace(origin, agreement=scored.accuracy, baseline=float(np.mean(held_out.target.codes == commonest)))
    if origin.classes:  # they agree where both, or neither, give the class over a half
        likely = held_out.target.numbers > 50
        agreement, baseline = np.mean(likely == (scored.values > 50)), max(likely.mean(), 1 - likely.mean())
        origin = replace(origin, agreement=float(agreement), baseline=float(baseline))
    return replace(origin, r2=scored.r2, rmse=scored.rmse)
