"""LightGBM's trees, read from its text or from the dict of `dump_model`, so that a file needs no LightGBM."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf, nan, nextafter
from typing import Any, ClassVar

import numpy as np

from dtviz.errors import TreeError
from dtviz.importers.fitted.tree import (
    LEFT,
    RIGHT,
    FittedNode,
    FittedSplit,
    FittedTree,
    ModelColumn,
    as_label,
    booster_info,
    booster_input,
    codes_in_bitset,
    note_if_newer,
    numbered,
    numbered_classes,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.options import option_text
from dtviz.table.values import Label
from dtviz.tree.info import Origin
from dtviz.tree.values import ScoreValue

# LightGBM takes every number within this of 0 as 0.
_ZERO = float(np.float32(1e-35))
_MISSING_TYPES = ("None", "Zero", "NaN")
_LIBRARY = "LightGBM"
_NEWEST_KNOWN = (4,)
_START = re.compile(r'tree\r?\nversion=|\s*\{.*"(num_tree_per_iteration|max_feature_idx)"\s*:\s*\d', re.DOTALL)

# An objective with other settings, such as `sqrt` or another sigmoid, has no simple link.
_LINKS = {
    **dict.fromkeys(["binary", "cross_entropy", "multiclassova"], "logit"),
    "multiclass": "softmax",
    **dict.fromkeys(["poisson", "gamma", "tweedie"], "log"),
    **dict.fromkeys(["regression", "regression_l1", "huber", "fair", "quantile", "mape"], "identity"),
}


@dataclass(frozen=True)
class _FeatureRange:
    """What training saw of a column: the `codes` of its categories, or else its least and greatest number."""

    codes: Sequence[int] = ()
    low: float = 0
    high: float = 0


@dataclass(frozen=True)
class LightGBMModel:
    """A model whose `trees` read their nodes when called. `category_lists` are the frame's categories, in order."""

    saved_names: list[str]
    ranges: list[_FeatureRange]
    objective: str
    trees_per_round: int
    version: str
    averages: bool
    trees: list[Callable[[], dict[int, FittedNode]]]
    category_lists: list[list[Any]]
    # Whether each tree is grown on some of the rows. Only the text says.
    samples_rows: bool = False
    # The classes of an LGBMClassifier, which a saved model knows only by number.
    labels: list[Label] | None = None
    booster: Any = None
    name_prefix: ClassVar[str] = "Column_"

    @staticmethod
    def of(model: Any) -> "LightGBMModel":
        """Of a Booster, or an estimator such as LGBMClassifier. Their text ends at the best round."""
        booster = getattr(model, "booster_", model)
        labels = [as_label(label) for label in getattr(model, "classes_", ())]
        return replace(_from_text(booster.model_to_string()), labels=labels or None, booster=booster)

    @property
    def names(self) -> list[str] | None:
        made_up = [f"{self.name_prefix}{place}" for place in range(self.width)]
        return None if self.saved_names == made_up else self.saved_names

    @property
    def width(self) -> int:
        return len(self.saved_names)

    @property
    def classes(self) -> list[Label] | None:
        if self.labels:
            return self.labels
        if self.objective.startswith("multiclass"):
            return numbered_classes(self.trees_per_round)
        return [0, 1] if self.objective.startswith("binary") else None

    @property
    def count(self) -> int:
        return len(self.trees)

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        nodes = self.trees[index]()
        named = dict(zip(self._places_of_lists(inputs, data), self.category_lists, strict=True))
        columns, coded = list(inputs), []
        for place, (column, seen) in enumerate(zip(inputs, self.ranges, strict=True)):
            if place in named:
                columns[place] = column.encoded(numbered(named[place]), nan)
            elif seen.codes:
                columns[place] = column.encoded({code: code for code in sorted(seen.codes) if code >= 0}, -1)
                coded += [column.name] * (column.categories is None)
        for _, split in nodes.values():
            if split and split.codes is not None and columns[split.column].categories is None:
                raise ValueError("a column of numbers is split by category")
        name, *settings = self.objective.split(" ")
        usual = all(each == "sigmoid:1" or each.startswith("num_class:") for each in settings)
        asked = {columns[split.column].name for _, split in nodes.values() if split}
        origin = Origin(
            "forest" if self.averages else "boosted",
            _LIBRARY,
            _LIBRARY,
            index,
            self.count,
            link=_LINKS.get(name) if usual else None,
            classes=classes or [],
            output=index % self.trees_per_round if self.trees_per_round > 1 else 1 if classes else None,
            sample="subsample" if self.samples_rows else None,
            coded=[name for name in coded if name in asked],
        )
        cuts = {split.column for _, split in nodes.values() if split and split.boundary != _ZERO}
        flags = {place for place, seen in enumerate(self.ranges) if (seen.low, seen.high) in ((0, 1), (0, 0))} - cuts
        own_outputs = None if self.booster is None else partial(self._own_outputs, index, named)
        return FittedTree(nodes, columns, booster_info(None), origin, lambda place, _: place in flags, own_outputs)

    def _own_outputs(self, index: int, categories: dict[int, list[Any]], rows: Any) -> Array:
        stage, output = divmod(index, self.trees_per_round)
        rows = booster_input(rows, categories)
        if hasattr(rows, "toarray"):  # LightGBM takes tiny numbers as 0 only in a dense matrix
            rows.data[abs(rows.data) <= _ZERO] = 0
        scores = self.booster.predict(rows, start_iteration=stage, num_iteration=1, raw_score=True, num_threads=1)
        return scores.reshape(len(scores), -1)[:, output]

    def _places_of_lists(self, inputs: Sequence[ModelColumn], data: GivenColumns | None) -> list[int]:
        """LightGBM saves the frame's lists of categories in order, but not which columns they belong to.

        Most often those are the columns that it splits by category. But it splits an ordered category as a number,
        and may be told to split a column of numbers by category.
        """
        lists, ranges = self.category_lists, self.ranges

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


def is_model_file(file: TreeFile) -> bool:
    return bool(_START.match(file.rough_text[:4096]))


def is_model_dict(saved: Mapping[Any, Any]) -> bool:
    return {"tree_info", "max_feature_idx"} <= saved.keys()


def read_model(source: TreeFile | Mapping[str, Any]) -> LightGBMModel:
    if isinstance(source, TreeFile) and source.rough_text.startswith("tree"):
        model = _from_text(source.rough_text)
    else:
        model = _from_dict(json.loads(source.content) if isinstance(source, TreeFile) else source)
    note_if_newer(_LIBRARY, model.version, _NEWEST_KNOWN)
    return model


def _from_text(text: str) -> LightGBMModel:
    model, found, rest = text.replace("\r\n", "\n").partition("\nend of trees")
    if not found:
        raise TreeError("The LightGBM model is cut short. Save it again.")
    header, *trees = (_fields(part) for part in model.split("\nTree="))
    _, found, lists = rest.rpartition("\npandas_categorical:")
    return LightGBMModel(
        header["feature_names"].split(" "),
        [_text_range(each) for each in header["feature_infos"].split(" ")],
        header.get("objective", ""),
        int(header["num_tree_per_iteration"]),
        header["version"],
        "average_output" in header,
        [partial(_text_nodes, tree) for tree in trees],
        (json.loads(lists) if found else None) or [],
        _samples_rows(dict(re.findall(r"^\[(\w+): (.*)\]$", rest, re.MULTILINE))),
    )


def _from_dict(dump: Mapping[str, Any]) -> LightGBMModel:
    seen = [dump["feature_infos"].get(name, {}) for name in dump["feature_names"]]
    return LightGBMModel(
        list(dump["feature_names"]),
        [_FeatureRange(each.get("values", ()), each.get("min_value", 0), each.get("max_value", 0)) for each in seen],
        dump.get("objective", ""),
        int(dump["num_tree_per_iteration"]),
        dump.get("version", ""),
        bool(dump["average_output"]),
        [partial(_dict_nodes, tree["tree_structure"]) for tree in dump["tree_info"]],
        dump.get("pandas_categorical") or [],
    )


def _fields(lines: str) -> dict[str, str]:
    return {name: value for name, _, value in (line.partition("=") for line in lines.split("\n"))}


def _samples_rows(settings: Mapping[str, str]) -> bool:
    fractions = (value for name, value in settings.items() if name.endswith("bagging_fraction"))
    bags = settings.get("bagging_freq", "0") != "0" and any(float(each) < 1 for each in fractions)
    return bags or "goss" in (settings.get("boosting"), settings.get("data_sample_strategy"))


def _text_range(text: str) -> _FeatureRange:
    if text == "none":  # the column never varied
        return _FeatureRange()
    if text.startswith("["):
        low, high = map(float, text.strip("[]").split(":"))
        return _FeatureRange((), low, high)
    return _FeatureRange([int(code) for code in text.split(":")])


def _text_nodes(tree: Mapping[str, str]) -> dict[int, FittedNode]:
    """Splits are numbered from 0, and leaves from -1 down. A tree with no split has its leaf at 0."""
    if tree.get("is_linear") == "1":
        raise _linear_leaves()

    def numbers(name: str, kind: type = int) -> list[Any]:
        return [kind(each) for each in tree.get(name, "").split()]

    scores, rows = numbers("leaf_value", float), numbers("leaf_count")
    if int(tree["num_leaves"]) == 1:
        return {0: _leaf(scores[0], rows[0] if rows else 0)}
    nodes = {~leaf: _leaf(*each) for leaf, each in enumerate(zip(scores, rows, strict=True))}
    bitsets, bounds = numbers("cat_threshold"), numbers("cat_boundaries")
    arrays = map(numbers, ("split_feature", "decision_type", "left_child", "right_child", "internal_count"))
    splits = zip(*arrays, numbers("threshold", float), strict=True)
    for node, (column, decision, left, right, count, threshold) in enumerate(splits):
        # Bit 0 of the decision marks categories, bit 1 sends missing values left, and the next two give their type.
        if decision & 1:
            threshold = codes_in_bitset(bitsets[bounds[int(threshold)] : bounds[int(threshold) + 1]])
        split = _split(column, (left, right), threshold, bool(decision & 2), _MISSING_TYPES[decision >> 2 & 3])
        nodes[node] = FittedNode(ScoreValue(count), split)
    return nodes


def _dict_nodes(root: Mapping[str, Any]) -> dict[int, FittedNode]:
    nodes, parts = {}, [root]
    for node, part in enumerate(parts):
        if "leaf_coeff" in part:
            raise _linear_leaves()
        if "leaf_value" in part:
            nodes[node] = _leaf(float(part["leaf_value"]), part.get("leaf_count", 0))
            continue
        threshold = part["threshold"]
        cut = frozenset(map(int, str(threshold).split("||"))) if part["decision_type"] == "==" else float(threshold)
        children = len(parts), len(parts) + 1
        split = _split(part["split_feature"], children, cut, part["default_left"], part["missing_type"])
        nodes[node] = FittedNode(ScoreValue(part["internal_count"]), split)
        parts += [part["left_child"], part["right_child"]]
    return nodes


def _leaf(score: float, rows: int) -> FittedNode:
    return FittedNode(ScoreValue(rows or None, score))


def _split(
    column: int, children: tuple[int, int], cut: float | frozenset[int], default_left: bool, missing_type: str
) -> FittedSplit:
    saw_missing = missing_type == "NaN"
    if isinstance(cut, frozenset):
        return FittedSplit(column, children, RIGHT, saw_missing, codes=cut)
    if -_ZERO <= cut < 0:
        cut = nextafter(-_ZERO, -inf)
    elif cut >= 1e300:  # how it writes infinity, in a split of the known values from the missing ones
        cut = inf
    if missing_type == "None":  # a missing value is then taken as 0
        return FittedSplit(column, children, LEFT if cut >= 0 else RIGHT, False, cut)
    zero = 0.0 if missing_type == "Zero" else None
    return FittedSplit(column, children, LEFT if default_left else RIGHT, True, cut, missing_number=zero)


def _linear_leaves() -> TreeError:
    return TreeError(
        "Each leaf of this LightGBM model holds a linear model, and a dtviz leaf holds one score. "
        "Fit it without linear_tree, or use dtviz.summarize."
    )


def _could_be_codes(seen: _FeatureRange, categories: int) -> bool:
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
