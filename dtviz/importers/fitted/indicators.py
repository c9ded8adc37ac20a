"""Recognising columns of 0 and 1, above all those that pandas.get_dummies makes and names FEATURE_CATEGORY."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from dtviz.importers.fitted.tree import FittedTree, ModelColumn
from dtviz.learn.given_data import GivenColumns
from dtviz.tree.origin import Indicator

# Columns such as has_car and has_house are not two categories of "has", and num_cars is not an indicator at all.
_YES_NO_PREFIXES = ("is", "has", "had", "was")
_COUNT_PREFIXES = ("n", "no", "nb", "num", "number", "count", "total")
# What get_dummies calls the column that dummy_na adds.
_MISSING_SUFFIXES = ("nan", "<NA>")


class Indicators(NamedTuple):
    """`unsure` are those with no better evidence than an underscore in the name, and a threshold between 0 and 1."""

    columns: Mapping[str, Indicator]
    unsure: frozenset[str] = frozenset()


def undo_dummies(names: Sequence[str], data: GivenColumns | None) -> list[ModelColumn]:
    """The model's inputs. One that `data` lacks is traced to the column of categories that it was made from."""
    if data is None:
        return [ModelColumn(name) for name in names]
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
