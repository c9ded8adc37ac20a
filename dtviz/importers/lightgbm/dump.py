"""The two forms in which LightGBM writes a model, its text file and the dict of `dump_model`, read into one."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf, nextafter
from typing import Any

import numpy as np

from dtviz.errors import TreeError
from dtviz.importers.fitted.tree import LEFT, RIGHT, FittedNode, FittedSplit, codes_in_bitset
from dtviz.tree.values import ScoreValue

# LightGBM takes every number within this of 0 as 0.
ZERO = float(np.float32(1e-35))
_MISSING_TYPES = ("None", "Zero", "NaN")


@dataclass(frozen=True)
class FeatureRange:
    """What training saw of a column: the `codes` of its categories, or else its least and greatest number."""

    codes: Sequence[int] = ()
    low: float = 0
    high: float = 0


@dataclass(frozen=True)
class Dump:
    """`trees` read their nodes when called. `category_lists` belong to the frame's category columns, in order."""

    names: list[str]
    ranges: list[FeatureRange]
    objective: str
    trees_per_round: int
    version: str
    averages: bool
    trees: list[Callable[[], dict[int, FittedNode]]]
    category_lists: list[list[Any]]
    # Whether each tree is grown on some of the rows. Only the text says.
    samples_rows: bool = False


def read_text_dump(text: str) -> Dump:
    model, found, rest = text.replace("\r\n", "\n").partition("\nend of trees")
    if not found:
        raise TreeError("The LightGBM model is cut short. Save it again.")
    header, *trees = (_fields(part) for part in model.split("\nTree="))
    _, found, lists = rest.rpartition("\npandas_categorical:")
    return Dump(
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


def read_dict_dump(dump: Mapping[str, Any]) -> Dump:
    seen = [dump["feature_infos"].get(name, {}) for name in dump["feature_names"]]
    return Dump(
        list(dump["feature_names"]),
        [FeatureRange(each.get("values", ()), each.get("min_value", 0), each.get("max_value", 0)) for each in seen],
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


def _text_range(text: str) -> FeatureRange:
    if text == "none":  # the column never varied
        return FeatureRange()
    if text.startswith("["):
        low, high = map(float, text.strip("[]").split(":"))
        return FeatureRange((), low, high)
    return FeatureRange([int(code) for code in text.split(":")])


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
    if -ZERO <= cut < 0:
        cut = nextafter(-ZERO, -inf)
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
