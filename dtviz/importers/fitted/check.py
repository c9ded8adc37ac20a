"""Checking an imported tree against the live model, so that a new release of a library cannot make a picture lie."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf, nan, nextafter, sqrt
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from dtviz.errors import TreeError
from dtviz.importers.fitted.evidence import Rows, as_columns, rows_of
from dtviz.importers.fitted.pipeline import Preprocessing
from dtviz.importers.fitted.tree import FittedTree, ModelColumn, as_label, installed_version, is_missing
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.predict import predict_rows, questions_of
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.walk import Node, root_of

# A misreading is of a kind of split, so a large tree needs only some of its splits tried.
_MOST_SPLITS = 200
_MOST_CATEGORIES = 8
_ROWS_OF_DATA = 300
_MOST_CELLS = 2_000_000
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class LiveModel:
    """The model that `fitted` was read from. `names` are its own for its input columns, if it has any."""

    fitted: FittedTree
    preprocessing: Preprocessing
    names: Sequence[str] | None

    def outputs(self, rows: Rows, length: int) -> Array:
        """What the library says that the tree gives for each row."""
        made = {column.name: column for column in self.fitted.columns}
        columns = [self._cells(each, made.get(each.name, each), rows, length) for each in self.preprocessing.inputs]
        assert self.fitted.own_outputs
        with warnings.catch_warnings(action="ignore"):
            return self.fitted.own_outputs(self.preprocessing.transform(self._table(columns))).reshape(length, -1)

    def _cells(self, given: ModelColumn, made: ModelColumn, rows: Rows, length: int) -> Array:
        """One input column, as the user would give it. `made` is a column that the model makes of it."""
        if given.categories is not None:
            cells: Any = rows.get(given.name, [None] * length)
            numbers = [given.categories.get(cell, given.missing) or 0 for cell in cells]
            return np.array(numbers, self.preprocessing.number_type(given.name))
        known = self.preprocessing.categories.get(given.name) or list(made.categories or ())
        if not known:
            return np.asarray(rows.get(given.name, np.zeros(length)), self.preprocessing.number_type(given.name))
        own = {as_label(category): category for category in known} | {None: made.missing_cell}
        return np.array([own[cell] for cell in rows[given.name]] if given.name in rows else known[:1] * length, object)

    def _table(self, columns: list[Array]) -> Any:
        if self.names is None:
            return np.column_stack(columns)
        by_name = dict(zip(self.names, columns, strict=True))
        if pandas := sys.modules.get("pandas"):
            return pandas.DataFrame({name: pandas.Series(cells, dtype=cells.dtype) for name, cells in by_name.items()})
        return pl.DataFrame({name: _without_objects(cells) for name, cells in by_name.items()})


def check_against_model(tree: nx.DiGraph, model: LiveModel, data: GivenColumns | None) -> None:
    """Refuse a tree that differs from the model on rows on each side of its splits, or on a sample of `data`."""
    most = max(_MOST_CELLS // len(model.preprocessing.inputs), 10)
    probes = list(islice(_probes(tree), most))
    kinds, categories = questions_of(tree)
    usual = {name: (categories.get(name) or [0.0])[0] for name in kinds}
    made_up = {
        name: np.array([row.get(name, cell) for row in probes], object if name in categories else float)
        for name, cell in usual.items()
    }
    _compare(tree, model, made_up, len(probes))
    if data is not None and (sample := rows_of(data, tree, min(most, _ROWS_OF_DATA))):
        _compare(tree, model, sample, len(next(iter(sample.values()))))


def _compare(tree: nx.DiGraph, model: LiveModel, rows: Rows, length: int) -> None:
    rows = {
        name: cells if cells.dtype == object else cells.astype(model.preprocessing.number_type(name))
        for name, cells in rows.items()
    }
    incomplete = np.array([any(is_missing(cells[row]) for cells in rows.values()) for row in range(length)])
    for has_missing in set(incomplete.tolist()):
        chosen = incomplete == has_missing
        some, count = {name: cells[chosen] for name, cells in rows.items()}, int(chosen.sum())
        try:
            theirs = model.outputs(some, count)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            if has_missing and isinstance(error, ValueError):  # this model takes no missing values
                continue
            raise _misread(model, "the model cannot predict rows made from the tree as dtviz reads it") from error
        if not _agree(predict_rows(tree, as_columns(some, tree), count).outputs, theirs, model.fitted):
            raise _misread(model, "the tree as dtviz reads it predicts otherwise than the model")


def _agree(ours: Array, theirs: Array, fitted: FittedTree) -> bool:
    if ours.shape != theirs.shape:
        return False
    start = fitted.origin.base_score or 0
    errors = theirs - ours - start
    if fitted.origin.link == "logit":  # the start is saved as a probability, whose log-odds 32 bits hold only roughly
        errors -= np.clip(np.median(errors), -0.01, 0.01)
    terms = 1 + fitted.summed_with
    return bool(np.abs(errors).max() <= 1e-6 * sqrt(terms) * (terms * np.abs(ours).max() + abs(start)) + 1e-9)


def _misread(model: LiveModel, problem: str) -> TreeError:
    library = model.fitted.origin.library or ""
    return TreeError(
        f"dtviz cannot import this model of {library} {installed_version(library)}: {problem}. "
        "Upgrade dtviz, or use dtviz.summarize, which needs only the model's predictions."
    )


def _probes(tree: nx.DiGraph) -> Iterator[dict[str, Any]]:
    """Rows that reach a split and fall just on each side of it, or lack its value. Each names only some features."""
    _, known = questions_of(tree)
    step, tried, splits = len(tree) // (2 * _MOST_SPLITS) + 1, set(), 0
    yield {}
    # Each node comes with a row that reaches it, and with the categories that can.
    stack: list[tuple[Node, dict[str, Any], Mapping[str, Sequence[Label]]]] = [(root_of(tree), {}, known)]
    while stack:
        node, row, possible = stack.pop()
        if not (branches := branches_of(tree, node)):
            continue
        feature, splits = feature_of(tree, node), splits + 1
        is_tried = splits % step == 0 or feature not in tried
        tried.add(feature)
        for child, test in branches.items():
            cells = _cells_taken(test, possible.get(feature, ()), row.get(feature, 0.0))
            missing = [nan if test.is_threshold else None] * test.missing
            if is_tried:
                yield from (row | {feature: cell} for cell in (*cells[:_MOST_CATEGORIES], *missing))
            if cells or missing:
                left = possible if test.is_threshold else {**possible, feature: cells}
                stack.append((child, row | {feature: [*cells, *missing][0]}, left))


def _cells_taken(test: BranchTest, categories: Sequence[Label], so_far: Any) -> list[Any]:
    """The categories that take a branch, or the number that takes it by the least margin."""
    if not test.is_threshold:
        named = set(test.categories)
        return [category for category in categories if (category in named) != test.negated]
    if abs(test.boundary) >= _LARGEST_FLOAT32:
        return [so_far] if test.passes(so_far) else []
    return [test.boundary if test.is_upper_bound else nextafter(test.boundary, inf)]


def _without_objects(cells: Array) -> Any:
    return [None if is_missing(cell) else cell for cell in cells] if cells.dtype == object else cells
