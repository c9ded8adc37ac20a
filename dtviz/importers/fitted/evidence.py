"""What a model has forgotten about its table: its names, which columns were dummies, and how text was numbered.

Where the table is at hand, a guess is right if its rows go down the first tree as the training rows did.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, permutations, takewhile
from math import inf, sqrt
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import polars as pl

from dtviz.errors import OptionError, TableError, log, quoted
from dtviz.importers.fitted.tree import FittedTree, ModelColumn, as_label, numbered
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns, spelling
from dtviz.learn.tree_data import could_be_target, find_target, with_missing_number
from dtviz.options import option_text
from dtviz.table.inference.distinct import as_text
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.model import MISSING, Categorical, Column, Numeric
from dtviz.table.notes import counted, listed
from dtviz.table.values import Label
from dtviz.tree.info import Indicator, Origin, info_of, origin_of
from dtviz.tree.predict import predict_rows, questions_of
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import ClassValue, MeanValue, ScoreValue, value_of
from dtviz.tree.walk import root_of

# By feature: an array of numbers, or an array of objects that holds categories, with None for a missing one.
Rows = Mapping[str, Array]

_SAMPLE = 2_000
_FEWEST_TO_JUDGE = 30
# Shares of the rows may differ by this much between a model's training table and another, beyond chance.
_DRIFT = 0.05
_MOST_NODES_TO_REORDER, _MOST_TO_PERMUTE = 200, 4

# Columns such as has_car and has_house are not two categories of "has", and num_cars is not an indicator at all.
_YES_NO_PREFIXES = ("is", "has", "had", "was")
_COUNT_PREFIXES = ("n", "no", "nb", "num", "number", "count", "total")
# What get_dummies calls the column that dummy_na adds.
_MISSING_SUFFIXES = ("nan", "<NA>")


def feature_names_of(own: list[str] | None, width: int, given: Any) -> list[str] | None:
    """None where neither the model nor the user has names."""
    if given is None:
        return own
    names = [str(name) for name in _flat_names("feature_names", given, width)]
    if own is not None and list(map(_with_underscores, names)) != list(map(_with_underscores, own)):
        raise OptionError("The model has other feature names of its own. Leave out feature_names, or use rename.")
    return names


def names_by_place(
    width: int, data: GivenColumns, target: str | None, find_target: Callable[[list[str]], str]
) -> list[str]:
    """For a model that was fitted on a bare array. `find_target` picks the target from among one column too many."""
    names = [name for name in data.names if name != target]
    if len(names) > width + (target not in data):
        names = [name for name in names if not named_as_identifier(name)]
    if len(names) not in (width, width + (target not in data)):
        raise TableError(
            f"The model knows its {counted(width, 'feature')} only by place, and the table has "
            f"{counted(len(data.names), 'column')}. Give those features in the model's order, and the target."
        )
    if len(names) > width:
        names.remove(find_target(names))
    log.info(f"The model has no feature names, so these are taken in order: {listed(list(map(quoted, names)))}.")
    return names


def spelt_as_in(data: GivenColumns, names: list[str]) -> list[str]:
    """LightGBM saves each space in a name as an underscore. The table still has the real name."""
    spellings = {_with_underscores(name): name for name in data.names if name not in names}
    return [name if name in data else spellings.get(name, name) for name in names]


def class_names_of(own: list[Label] | None, given: Any) -> list[Label] | None:
    """The classes' names. The user gives a list in the model's order, or a dict from its classes to their names."""
    if given is None:
        return own
    if own is None:
        raise OptionError("The model predicts a number, so it has no classes to name. Leave out class_names.")
    in_order = listed([repr(label) for label in own])
    if isinstance(given, Mapping):
        if strangers := [key for key in given if key not in own]:
            raise OptionError(f"class_names has the key {strangers[0]!r}, and the model's classes are {in_order}.")
        return _flat_names("class_names", [given.get(label, label) for label in own], len(own))
    names = _flat_names("class_names", given, len(own))
    folded = [_folded(label) for label in own]
    if any(_folded(name) in folded and _folded(name) != mine for name, mine in zip(names, folded, strict=True)):
        raise OptionError(
            f"class_names puts the model's own classes in another order, which would swap the leaves. Its order is "
            f"{in_order}. Leave out class_names, or give a dict from each class to its new name."
        )
    return names


def _flat_names(option: str, given: Any, wanted: int) -> list[Label]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping | set) else None
    if names is None or any(isinstance(name, Iterable) and not isinstance(name, str) for name in names):
        raise OptionError(f"{option} must be a flat list of {counted(wanted, 'name')}, in the model's order.")
    labels = [as_label(name) for name in names]
    if not len(labels) == len(set(map(str, labels))) == len(set(labels)) == wanted:
        raise OptionError(f"{option} must hold {wanted} different names, in the model's order.")
    return labels


def _with_underscores(name: str) -> str:
    return name.replace(" ", "_")


def _folded(label: Label) -> str:
    return str(label).strip().casefold()


def rows_of(data: GivenColumns, tree: nx.DiGraph, most: int, names: Mapping[str, str] | None = None) -> Rows:
    """Evenly spaced rows of the features that the tree asks about, or none if `data` lacks one.

    `names` gives each feature's column. A cell that the tree cannot read counts as missing.
    """
    kinds, categories = questions_of(tree)
    columns = {feature: (names or {}).get(feature, feature) for feature in kinds}
    if not all(name in data for name in columns.values()):
        return {}
    rows = {}
    for feature, name in columns.items():
        cells = _sample(data, name, most)
        if feature in categories:
            known = {spelling(each): each for each in categories[feature]} | {str(c): c for c in categories[feature]}
            texts = as_text(cells).to_list()
            found = {text: known.get(text, known.get(spelling(text))) for text in set(texts)}
            rows[feature] = np.array([found[text] for text in texts], object)
        else:
            if cells.dtype in (pl.String, pl.Categorical):
                cells = as_text(cells).str.strip_chars().str.to_lowercase().replace(["false", "true"], ["0", "1"])
            numbers = cells.cast(pl.Float64, strict=False).to_numpy()
            rows[feature] = np.where(np.abs(numbers) < 1e38, numbers, np.nan)
    return rows


def as_columns(rows: Rows, tree: nx.DiGraph) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, cells in rows.items():
        if cells.dtype == object:
            codes = {cell: code for code, cell in enumerate(dict.fromkeys(each for each in cells if each is not None))}
            columns[name] = Categorical(name, tuple(codes), np.array([codes.get(cell, MISSING) for cell in cells]))
        else:
            columns[name] = with_missing_number(Numeric(name, cells.astype(float)), tree)
    return columns


def target_by_place(tree: nx.DiGraph, data: GivenColumns, features: Sequence[str], columns: Sequence[str]) -> str:
    """The one that is left over, of `columns` that are one more than the model's nameless `features`."""
    last = columns[-1]
    misfits = {}
    for name in filter(lambda name: could_be_target(tree, data, name), columns):
        names = dict(zip(features, (each for each in columns if each != name), strict=True))
        misfits[name] = _gaps(tree, rows_of(data, tree, _SAMPLE, names), _sample(data, name, _SAMPLE)).sum()
    likely = [name for name, misfit in misfits.items() if misfit <= 1.25 * min(misfits.values()) + 1e-6] or [last]
    if last in likely or len(likely) == 1:
        return likely[-1]
    raise TableError(
        f"The model has no feature names, and any of {listed(list(map(quoted, likely)))} could be the target. "
        f"Name it with {option_text('target')}."
    )


def check_places(tree: nx.DiGraph, data: GivenColumns) -> None:
    """Refuse columns that were matched by place alone, if many of the tree's thresholds lie outside their numbers."""
    rows = rows_of(data, tree, _SAMPLE)
    cuts = [(feature_of(tree, node), test) for node in tree for test in branches_of(tree, node).values()]
    cuts = [(name, test) for name, test in cuts if test.is_threshold and test.value != inf and name in rows]
    outside = [name for name, test in cuts if not test.passes(rows[name]).any()]
    # Each threshold has two branches, so this is over a third of them.
    if len(data.cells) >= _FEWEST_TO_JUDGE and len(outside) > len(cuts) / 6:
        raise TableError(
            f"The tree knows its columns only by place, and its thresholds do not fit {quoted(outside[0])}. "
            "Give the model's columns in its order, and the target."
        )


def undo_numbering(
    inputs: list[ModelColumn], worded: Sequence[str], data: GivenColumns, first_tree: Callable[..., nx.DiGraph]
) -> list[ModelColumn]:
    """The inputs, where the `worded` columns reached the model numbered as by LabelEncoder or pandas' `cat.codes`."""
    coded = [_numbered(column, data) if column.name in worded else column for column in inputs]
    tree, names = first_tree(coded), listed(list(map(quoted, worded)), 5)
    rows = rows_of(data, tree, _SAMPLE)
    chance = sum(1 / sqrt(size) for size in (min(len(data.cells), _SAMPLE), _size(tree, root_of(tree)) or 1))
    outcomes = _sample(data, target, _SAMPLE) if (target := find_target(tree, data)) else None
    guessed = [each for each in coded if each.name in worded and not data.cells.column(each.name).categorical]
    if _gaps(tree, rows, outcomes).max() > _DRIFT + chance or any(
        _fits_in_another_order(tree, rows, outcomes, each) for each in guessed
    ):
        raise TableError(
            f"The model takes numbers where the table has text, in {names}, and the rows do not show that those are "
            "the categories' places in sorted order. Give the table as the model got it, or make each such column a "
            "pandas Categorical with its categories in the order of their numbers."
        )
    first = next(column for column in coded if column.name == worded[0])
    example = listed([f"{quoted(category)} is {code}" for category, code in (first.categories or {}).items()], 5)
    log.warning(f"The model takes numbers for {names}, so the categories are numbered in order: {example}.")
    return coded


def zeros_were_missing(tree: nx.DiGraph, data: GivenColumns) -> bool:
    """Whether `data` is the training table, and reached XGBoost as a sparse matrix, whose zeros it takes as missing."""
    sample = rows_of(data, tree, _SAMPLE)
    numbers = [cells for cells in sample.values() if cells.dtype != object]
    if any(np.isnan(cells).any() for cells in numbers) or not any((cells == 0).any() for cells in numbers):
        return False
    rows = rows_of(data, tree, len(data.cells))
    sparse = {name: np.where(cells == 0, np.nan, cells) for name, cells in rows.items()}
    if _gaps(tree, rows).max() < 1e-5 or _gaps(tree, sparse).max() > 1e-5:
        return False
    log.info(f"The model divides these {counted(len(data.cells), 'row')} as a sparse matrix, so 0 counts as missing.")
    return True


def _fits_in_another_order(tree: nx.DiGraph, rows: Rows, outcomes: pl.Series | None, column: ModelColumn) -> bool:
    """Whether numbering a column otherwise moves many rows, and fits as perfectly or far better.

    A few rows, or balanced categories, divide much as in training whatever their numbers.
    """
    if column.name not in rows or len(tree) > _MOST_NODES_TO_REORDER:
        return False
    known, cells = list(column.categories or ()), rows[column.name]

    def leaves(rows: Rows) -> Array:
        return np.array(predict_rows(tree, as_columns(rows, tree), len(cells)).leaves)

    own_leaves, own_gap = leaves(rows), _gaps(tree, rows, outcomes).sum()
    as_they_appear = dict.fromkeys([*(each for each in cells if each is not None), *known])
    for order in permutations(known) if len(known) <= _MOST_TO_PERMUTE else (known[::-1], as_they_appear):
        renamed = dict(zip(order, known, strict=False))
        rival = {**rows, column.name: np.array([renamed.get(each) for each in cells], object)}
        if np.mean(leaves(rival) != own_leaves) > 0.1 and _gaps(tree, rival, outcomes).sum() <= own_gap / 3 + 1e-9:
            return True
    return False


def _numbered(column: ModelColumn, data: GivenColumns) -> ModelColumn:
    """LabelEncoder numbers a missing value after the categories, and pandas as -1."""
    codes, raw = numbered(data.categories(column.name)), data.cells.column(column.name)
    missing = (-1 if raw.categorical else len(codes)) if (as_text(raw.cells) == "").any() else None
    return replace(column, categories=codes, missing=missing, missing_seen=missing is not None)


def _gaps(tree: nx.DiGraph, rows: Rows, outcomes: pl.Series | None = None) -> Array:
    """How far each node's share of these rows is from its share in training, and likewise its `outcomes`."""
    if not rows:
        return np.zeros(1)
    length, total = len(next(iter(rows.values()))), _size(tree, root_of(tree)) or 1
    reached = {node: indexes for node, indexes, _ in route(tree, as_columns(rows, tree), length)}
    gaps = [0.0]
    if _size(tree, root_of(tree)):  # a printout may give no sizes
        gaps += [len(indexes) / length - _size(tree, node) / total for node, indexes in reached.items()]
        gaps += [_size(tree, each) / total for node in reached for each in tree.successors(node) if each not in reached]
    origin = origin_of(info_of(tree)) or Origin()
    if outcomes is not None and not origin.weighted:
        texts = np.array([spelling(text) for text in as_text(outcomes)])
        numbers = pl.Series(texts).cast(pl.Float64, strict=False).fill_null(strategy="mean").to_numpy()
        for node, indexes in reached.items():
            value, share = value_of(tree, node), len(indexes) / length
            if isinstance(value, ClassValue):
                stated: dict[Any, float] = {label: value.share(label) or 0 for label in value.counts} or {
                    value.prediction: 1
                }
                held = [label for label in stated if spelling(label) in texts]
                gaps += [share * (np.mean(texts[indexes] == spelling(each)) - stated[each]) for each in held]
                continue
            start = origin.base_score if origin.link == "identity" and len(indexes) == length else None
            if (mean := value.prediction if isinstance(value, MeanValue) else start) is not None and numbers.std() > 0:
                gaps.append(share * (numbers[indexes].mean() - mean) / (2 * numbers.std()))
    return np.abs(gaps)


def _size(tree: nx.DiGraph, node: object) -> float:
    """In XGBoost's first tree every row has the same cover."""
    value = value_of(tree, node)
    return value.samples or (value.cover if isinstance(value, ScoreValue) else value.weight) or 0


def _sample(data: GivenColumns, name: str, most: int) -> pl.Series:
    cells = data.cells.column(name).cells
    return cells if len(cells) <= most else cells.gather(np.linspace(0, len(cells) - 1, most).astype(int))


class Indicators(NamedTuple):
    """Columns of 0 and 1. The `unsure` show only an underscore in the name, and a threshold between 0 and 1."""

    columns: Mapping[str, Indicator]
    unsure: frozenset[str] = frozenset()


def undo_dummies(names: Sequence[str], data: GivenColumns) -> list[ModelColumn]:
    """The model's inputs. One that `data` lacks is traced to the column that pandas.get_dummies made it from."""
    originals = sorted(set(data.names) - set(names), key=len, reverse=True)

    def original_of(name: str) -> str | None:
        return None if name in data else next((each for each in originals if name.startswith(f"{each}_")), None)

    inputs = []
    for original, run in groupby(names, original_of):
        run_names = list(run)
        dummies = _dummies(original, run_names, data) if original else []
        inputs += dummies or [ModelColumn(name) for name in run_names]
    return inputs


def _dummies(original: str, names: Sequence[str], data: GivenColumns) -> list[ModelColumn]:
    """None at all, unless the column holds at least one of the categories that the names end in."""
    suffixes = [name.removeprefix(f"{original}_") for name in names]
    held = {str(category): category for category in data.categories(original)}
    if held.keys().isdisjoint(suffix.strip() for suffix in suffixes):
        return []
    categories = held | {
        each.strip(): held.get(each.strip(), each) for each in suffixes if each not in _MISSING_SUFFIXES
    }
    return [
        ModelColumn(
            original,
            {category: float(text == suffix.strip()) for text, category in categories.items()},
            missing=float(suffix in _MISSING_SUFFIXES),
            unseen=0.0,
        )
        for suffix in suffixes
    ]


def find_indicators(fitted: FittedTree, features: Sequence[str], data: GivenColumns | None) -> Indicators:
    """The columns whose branches should read yes and no. Only the words change: the thresholds stay as they are."""
    places = {column.name: place for place, column in enumerate(fitted.columns) if column.categories is None}

    def holds_0_and_1(name: str, place: int) -> bool:
        if data and name in data:
            return data.holds_only_0_and_1(name)
        return "_" in name and fitted.could_be_indicator(place, fitted.columns[place])

    candidates = {name for name, place in places.items() if holds_0_and_1(name, place)}
    for _, split in fitted.nodes.values():
        if split and (column := fitted.columns[split.column]).name in candidates:
            candidates -= set() if 0 <= column.own_boundary(split.boundary) < 1 else {column.name}
    checked = {name for name in candidates if data and name in data}
    found = {name: Indicator(in_words=data.is_boolean(name)) for name in checked} if data else {}
    unsure: set[str] = set()
    for named_alike, run in groupby(features, lambda name: name in candidates and _may_be_dummy(name)):
        if not named_alike:
            continue
        names = list(run)
        dummies = dict(_categories_of_groups(names, features, data))
        # get_dummies puts its columns last, and drop_first leaves a single one of two categories.
        if dummies or names[-1] == features[-1]:
            found |= dict.fromkeys(names, Indicator()) | dummies
            unsure |= set() if dummies else set(names) - checked
    found |= {name: Indicator() for name in candidates if _prefix(name) in _YES_NO_PREFIXES}
    found |= {name: Indicator() for name in fitted.booleans if name in places and name not in found}
    return Indicators(found, frozenset(unsure.difference(fitted.booleans)))


def _prefix(name: str) -> str:
    return name.partition("_")[0].lower()


def _may_be_dummy(name: str) -> bool:
    return "_" in name.strip("_") and _prefix(name) not in _COUNT_PREFIXES


def _categories_of_groups(
    names: Sequence[str], features: Sequence[str], data: GivenColumns | None
) -> Iterator[tuple[str, Indicator]]:
    """Neighbouring columns that begin alike, each as one category of the feature that they begin with."""
    for prefix, run in groupby(names, _prefix):
        group = list(run)
        if len(group) < 2 or prefix in _YES_NO_PREFIXES:
            continue
        feature = _shared_start(group)
        categories = [name.removeprefix(f"{feature}_") for name in group]
        if data and all(name in data for name in group):
            exclusive = data.at_most_one_set(group)
        else:
            # Measurements are numbered in this way too, as in pixel_1 and pixel_2.
            numbered = all(category.replace("_", "").isdigit() for category in categories)
            exclusive = not numbered and sum(name.startswith(f"{feature}_") for name in features) == len(group)
        if feature and exclusive:
            yield from ((name, Indicator(feature, each)) for name, each in zip(group, categories, strict=True))


def _shared_start(names: Sequence[str]) -> str:
    """The words that all the names begin with, short of any name's last."""
    words = zip(*(name.split("_")[:-1] for name in names), strict=False)
    return "_".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, words))
