"""LightGBM's trees, read from what it saves, so that a file needs no LightGBM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import nan
from typing import Any, ClassVar

from dtviz.errors import TreeError
from dtviz.importers.fitted.columns import ModelColumn, as_label, numbered
from dtviz.importers.fitted.tree import FittedTree, booster_info, booster_input, note_if_newer, numbered_classes
from dtviz.importers.lightgbm.dump import ZERO, Dump, FeatureRange, read_text_dump
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.options import option_text
from dtviz.table.values import Label
from dtviz.tree.origin import Origin

LIBRARY = "LightGBM"
_NEWEST_KNOWN = (4,)

# An objective with other settings, such as `sqrt` or another sigmoid, has no simple link.
_LINKS = {
    **dict.fromkeys(["binary", "cross_entropy", "multiclassova"], "logit"),
    "multiclass": "softmax",
    **dict.fromkeys(["poisson", "gamma", "tweedie"], "log"),
    **dict.fromkeys(["regression", "regression_l1", "huber", "fair", "quantile", "mape"], "identity"),
}


@dataclass(frozen=True)
class LightGBMModel:
    """`labels` are the classes of an LGBMClassifier, which a saved model knows only by number."""

    dump: Dump
    labels: list[Label] | None = None
    booster: Any = None
    name_prefix: ClassVar[str] = "Column_"

    @classmethod
    def of(cls, model: Any) -> "LightGBMModel":
        """Of a Booster, or an estimator such as LGBMClassifier. Their text ends at the best round."""
        booster = getattr(model, "booster_", model)
        labels = [as_label(label) for label in getattr(model, "classes_", ())]
        return cls(read_text_dump(booster.model_to_string()), labels or None, booster)

    @classmethod
    def saved(cls, dump: Dump) -> "LightGBMModel":
        note_if_newer(LIBRARY, dump.version, _NEWEST_KNOWN)
        return cls(dump)

    @property
    def names(self) -> list[str] | None:
        made_up = [f"{self.name_prefix}{place}" for place in range(self.width)]
        return None if self.dump.names == made_up else self.dump.names

    @property
    def width(self) -> int:
        return len(self.dump.names)

    @property
    def classes(self) -> list[Label] | None:
        if self.labels:
            return self.labels
        if self.dump.objective.startswith("multiclass"):
            return numbered_classes(self.dump.trees_per_round)
        return [0, 1] if self.dump.objective.startswith("binary") else None

    @property
    def count(self) -> int:
        return len(self.dump.trees)

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        dump, nodes = self.dump, self.dump.trees[index]()
        named = dict(zip(self._places_of_lists(inputs, data), dump.category_lists, strict=True))
        columns, coded = list(inputs), []
        for place, (column, seen) in enumerate(zip(inputs, dump.ranges, strict=True)):
            if place in named:
                columns[place] = column.encoded(numbered(named[place]), nan)
            elif seen.codes:
                columns[place] = column.encoded({code: code for code in sorted(seen.codes) if code >= 0}, -1)
                coded += [column.name] * (column.categories is None)
        for _, split in nodes.values():
            if split and split.codes is not None and columns[split.column].categories is None:
                raise ValueError("a column of numbers is split by category")
        name, *settings = dump.objective.split(" ")
        usual = all(each == "sigmoid:1" or each.startswith("num_class:") for each in settings)
        asked = {columns[split.column].name for _, split in nodes.values() if split}
        origin = Origin(
            "forest" if dump.averages else "boosted",
            LIBRARY,
            LIBRARY,
            index,
            self.count,
            link=_LINKS.get(name) if usual else None,
            classes=classes or [],
            output=index % dump.trees_per_round if dump.trees_per_round > 1 else 1 if classes else None,
            sample="subsample" if dump.samples_rows else None,
            coded=[name for name in coded if name in asked],
        )
        cuts = {split.column for _, split in nodes.values() if split and split.boundary != ZERO}
        flags = {place for place, seen in enumerate(dump.ranges) if (seen.low, seen.high) in ((0, 1), (0, 0))} - cuts
        own_outputs = None if self.booster is None else partial(self._own_outputs, index, named)
        return FittedTree(nodes, columns, booster_info(None), origin, flags.__contains__, own_outputs)

    def _own_outputs(self, index: int, categories: dict[int, list[Any]], rows: Any) -> Array:
        stage, output = divmod(index, self.dump.trees_per_round)
        rows = booster_input(rows, categories)
        if hasattr(rows, "toarray"):  # LightGBM takes tiny numbers as 0 only in a dense matrix
            rows.data[abs(rows.data) <= ZERO] = 0
        scores = self.booster.predict(rows, start_iteration=stage, num_iteration=1, raw_score=True, num_threads=1)
        return scores.reshape(len(scores), -1)[:, output]

    def _places_of_lists(self, inputs: Sequence[ModelColumn], data: GivenColumns | None) -> list[int]:
        """LightGBM saves the frame's lists of categories in order, but not which columns they belong to.

        Most often those are the columns that it splits by category. But it splits an ordered category as a number,
        and may be told to split a column of numbers by category.
        """
        lists, ranges = self.dump.category_lists, self.dump.ranges

        def by_data(place: int, categories: list[Any]) -> bool:
            return data is not None and data.could_hold(inputs[place].name, categories) and by_range(place, categories)

        def by_splits(place: int, categories: list[Any]) -> bool:
            return bool(ranges[place].codes) and by_range(place, categories)

        def by_range(place: int, categories: list[Any]) -> bool:
            return _could_be_codes(ranges[place], len(categories))

        for fits in (by_data, by_splits, by_range):
            earliest = _first_fits(range(self.width), lists, fits)
            latest = _first_fits(range(self.width)[::-1], lists[::-1], fits)[::-1]
            if len(earliest) == len(lists) and earliest == latest:
                return earliest
        raise TreeError(
            "LightGBM has not saved which columns its lists of categories belong to, and this model leaves it unclear. "
            f"Give the training table as {option_text('data')}."
        )


def _could_be_codes(seen: FeatureRange, categories: int) -> bool:
    if seen.codes:
        return max(seen.codes) < categories
    return 0 <= seen.low <= seen.high < categories and seen.low % 1 == seen.high % 1 == 0


def _first_fits(places: range, lists: list[list[Any]], fits: Callable[[int, list[Any]], bool]) -> list[int]:
    """For each list in turn, the next place that it fits."""
    found: list[int] = []
    for place in places:
        if len(found) < len(lists) and fits(place, lists[len(found)]):
            found.append(place)
    return found
