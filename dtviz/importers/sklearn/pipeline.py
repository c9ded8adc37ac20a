"""Tracing the columns that reach a scikit-learn model back through its Pipeline to the user's own."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np

from dtviz.errors import TreeError
from dtviz.learn.criteria import Array
from dtviz.table.values import Label

_UNSEEN_CATEGORY = "\0unseen"


@dataclass(frozen=True)
class Source:
    """What a column of a pipeline holds for each cell of the original column `name`.

    `missing` and `unseen` are None where the pipeline refuses such a cell.
    """

    name: str
    categories: Mapping[Label, float] | None = None
    missing: Any = nan
    unseen: float | None = None
    slope: float = 1.0
    offset: float = 0.0

    def original(self, number: float) -> float:
        return number * self.slope + self.offset

    def mapped(self, change: Callable[[Any], Any]) -> "Source":
        categories = self.categories and {category: change(number) for category, number in self.categories.items()}
        missing, unseen = (None if number is None else change(number) for number in (self.missing, self.unseen))
        return replace(self, categories=categories, missing=missing, unseen=unseen)


def undo_steps(steps: Sequence[Any], sources: list[Source]) -> list[Source]:
    for step in steps:
        kind = type(step).__name__
        if step in (None, "passthrough") or (kind == "FunctionTransformer" and step.func is None):
            continue
        if kind not in _UNDO:
            raise TreeError(f"dtviz cannot undo the pipeline's {kind}. Import the last step alone: model[-1].")
        with warnings.catch_warnings():
            # Probes are bare arrays and hold an unseen category, and scikit-learn warns of both.
            warnings.simplefilter("ignore", UserWarning)
            sources = _UNDO[kind](step, sources)
    return sources


def _column_transformer(step: Any, sources: list[Source]) -> list[Source]:
    if step.transformer_weights:
        raise TreeError("dtviz cannot undo a ColumnTransformer's weights. Import the last step alone: model[-1].")
    traced = []
    for name, transformer, columns in step.transformers_:
        if (outputs := step.output_indices_[name]).stop > outputs.start:
            traced += undo_steps([transformer], [sources[place] for place in _places(step, columns)])
    return traced


def _places(step: Any, columns: Any) -> list[int]:
    """A ColumnTransformer picks its columns by name, number, mask or slice."""
    places = {name: place for place, name in enumerate(getattr(step, "feature_names_in_", ()))}
    if isinstance(columns, slice):
        stop = places[columns.stop] + 1 if columns.stop in places else columns.stop
        return list(range(step.n_features_in_))[places.get(columns.start, columns.start) : stop : columns.step]
    return np.arange(step.n_features_in_)[[places.get(column, column) for column in columns]].tolist()


def _encoder(step: Any, sources: list[Source]) -> list[Source]:
    """Ask the encoder itself about each category, so that dropped and infrequent ones need no rules here."""
    outputs = [Source("")] * len(step.get_feature_names_out())  # a column that never varies is never split on
    for place, source in enumerate(sources):
        if source.categories is not None or (source.slope, source.offset) != (1, 0):
            raise TreeError(f"The pipeline encodes {source.name!r} after recoding it. Put the encoder first.")
        known = step.categories_[place].tolist()
        categories = [category for category in known if not _is_missing(category)]
        missing = next(filter(_is_missing, reversed(known)), nan) if _is_missing(source.missing) else source.missing
        lenient = step.handle_unknown != "error"
        takes_missing = lenient or any(map(_is_missing, known)) or missing in categories
        probes = [*categories, missing if takes_missing else known[0], _UNSEEN_CATEGORY if lenient else known[0]]
        encoded = _probe(step, place, probes)
        for output in np.flatnonzero(~np.isclose(encoded, encoded[0], rtol=0, equal_nan=True).all(axis=0)):
            *numbers, for_missing, for_unseen = encoded[:, output].tolist()
            by_category = dict(zip(categories, numbers, strict=True))
            outputs[output] = Source(
                source.name, by_category, for_missing if takes_missing else None, for_unseen if lenient else None
            )
    return outputs


def _probe(encoder: Any, place: int, cells: list[Any]) -> Array:
    rows = np.array([[categories.tolist()[0] for categories in encoder.categories_]] * len(cells), dtype=object)
    rows[:, place] = cells
    encoded = encoder.transform(rows)
    return np.asarray(encoded.toarray() if hasattr(encoded, "toarray") else encoded, dtype=float)


def _imputer(step: Any, sources: list[Source]) -> list[Source]:
    if step.add_indicator or not _is_missing(step.missing_values):
        raise TreeError("dtviz undoes only a SimpleImputer that fills NaN and adds no indicator. Import model[-1].")
    fills = zip(sources, step.statistics_.tolist(), strict=True)
    # The imputer drops a column that it has nothing to fill with.
    return [_filled(source, fill) for source, fill in fills if not _is_missing(fill)]


def _filled(source: Source, fill: Any) -> Source:
    return source.mapped(lambda cell: fill if _is_missing(cell) else cell)


def _scaler(step: Any, sources: list[Source]) -> list[Source]:
    far = 2.0**20  # a long step keeps the slope precise beside a large offset
    offsets, ends = np.asarray(step.inverse_transform(np.outer([0, far], np.ones(len(sources))))).tolist()
    return [
        _scaled(each, (end - offset) / far, offset) for each, offset, end in zip(sources, offsets, ends, strict=True)
    ]


def _scaled(source: Source, slope: float, offset: float) -> Source:
    scaled = source.mapped(lambda number: (number - offset) / slope)
    return replace(scaled, slope=source.slope * slope, offset=source.original(offset))


def _is_missing(cell: Any) -> bool:
    return cell is None or cell != cell


_UNDO: dict[str, Callable[[Any, list[Source]], list[Source]]] = {
    "Pipeline": lambda step, sources: undo_steps([inner for _, inner in step.steps], sources),
    "ColumnTransformer": _column_transformer,
    "OneHotEncoder": _encoder,
    "OrdinalEncoder": _encoder,
    "SimpleImputer": _imputer,
    **dict.fromkeys(["StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"], _scaler),
}
