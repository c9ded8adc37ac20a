"""XGBoost's trees, read from the JSON that it saves, so that a file needs no XGBoost."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, isnan, log
from typing import Any, ClassVar

import numpy as np

from dtviz.errors import TreeError
from dtviz.importers.fitted.columns import ModelColumn, numbered
from dtviz.importers.fitted.tree import (
    LEFT,
    RIGHT,
    FittedNode,
    FittedSplit,
    FittedTree,
    booster_info,
    float32_boundary,
    numbered_classes,
    only_cut_at,
)
from dtviz.importers.xgboost.categories import category_names
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.origin import Origin
from dtviz.tree.values import ScoreValue

LIBRARY = "XGBoost"

_LINKS = {
    **dict.fromkeys(["binary:logistic", "binary:logitraw", "reg:logistic"], "logit"),
    **dict.fromkeys(["multi:softmax", "multi:softprob"], "softmax"),
    **dict.fromkeys(["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"], "log"),
    **dict.fromkeys(["reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror"], "identity"),
    **dict.fromkeys(["reg:absoluteerror", "reg:quantileerror"], "identity"),
}


@dataclass(frozen=True)
class XGBoostModel:
    """`learner` is that part of the saved JSON. `missing_number` is one that the model was told to take as missing."""

    learner: Mapping[str, Any]
    missing_number: float | None = None
    name_prefix: ClassVar[str] = "f"

    @classmethod
    def of(cls, model: Any, sparse_input: bool) -> "XGBoostModel":
        """Of a Booster, or an estimator such as XGBClassifier. XGBoost takes a sparse matrix's zeros as missing."""
        booster = model.get_booster() if hasattr(model, "get_booster") else model
        missing = getattr(model, "missing", None)
        missing_number = 0.0 if sparse_input else None if missing is None or isnan(missing) else float(missing)
        return cls(json.loads(bytes(booster.save_raw("json")))["learner"], missing_number)

    @property
    def names(self) -> list[str] | None:
        return [str(name) for name in self.learner.get("feature_names", ())] or None

    @property
    def width(self) -> int:
        return int(self.learner["learner_model_param"]["num_feature"])

    @property
    def classes(self) -> list[Label] | None:
        parameters = self.learner["learner_model_param"]
        if self._objective.startswith("multi:"):
            return numbered_classes(int(parameters["num_class"]))
        return [0, 1] if self._objective.startswith("binary:") and self._outputs == 1 else None

    @property
    def count(self) -> int:
        """The trees that were grown after the best round are saved too, but early stopping has discarded them."""
        trees, best = self._forest["trees"], self.learner.get("attributes", {}).get("best_iteration")
        if best is None:
            return len(trees)
        per_round = int(self._forest["gbtree_model_param"].get("num_parallel_tree", 1)) * self._outputs
        return min(len(trees), (int(best) + 1) * per_round)

    @property
    def _objective(self) -> str:
        return self.learner["objective"]["name"]

    @property
    def _outputs(self) -> int:
        parameters = self.learner["learner_model_param"]
        return max(int(parameters["num_class"]), int(parameters.get("num_target", 1)), 1)

    @property
    def _forest(self) -> Mapping[str, Any]:
        booster = self.learner["gradient_booster"]
        if booster["name"] == "gblinear":
            raise TreeError("This XGBoost model is linear, and has no trees. dtviz.summarize fits a tree to any model.")
        return booster.get("gbtree", booster)["model"]

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        saved = self._forest["trees"][index]
        if int(saved["tree_param"].get("size_leaf_vector", 1)) > 1:
            raise TreeError(
                "Each leaf of this XGBoost model holds several scores, and a dtviz leaf holds one. "
                "Fit it with multi_strategy='one_output_per_tree', or use dtviz.summarize."
            )
        drop_weights = self.learner["gradient_booster"].get("weight_drop")  # of the dart booster
        nodes = self._nodes(saved, drop_weights[index] if drop_weights else 1)
        splits = [split for _, split in nodes.values() if split]
        columns, coded = self._columns(inputs, splits, data)
        return FittedTree(
            nodes,
            columns,
            booster_info("float32"),
            replace(self._origin(index, classes), coded=coded),
            lambda place: self._could_be_indicator(place, columns[place]),
            booleans=[columns[place].name for place in self._places_of_type("i")],
        )

    def _places_of_type(self, code: str) -> list[int]:
        """XGBoost writes c for a column of categories, and i for a boolean one."""
        return [place for place, each in enumerate(self.learner.get("feature_types", ())) if each == code]

    def _columns(
        self, inputs: Sequence[ModelColumn], splits: Sequence[FittedSplit], data: GivenColumns | None
    ) -> tuple[list[ModelColumn], list[str]]:
        """The inputs with their categories numbered, and the names of those whose categories have no names."""
        columns, coded = list(inputs), []
        encodings = self._forest.get("cats", {}).get("enc")
        # Only the columns that this tree asks about need their categories.
        for place in self._places_of_type("c"):
            columns[place] = replace(inputs[place], categories={})
        for place in sorted({split.column for split in splits if split.codes is not None}):
            if (categories := category_names(encodings[place] if encodings else {}, inputs[place], data)) is not None:
                columns[place] = inputs[place].encoded(numbered(categories), None)
                continue
            codes = sorted({code for split in splits if split.column == place for code in split.codes or ()})
            columns[place] = inputs[place].encoded({code: code for code in codes}, -1)
            if inputs[place].categories is None:
                coded.append(inputs[place].name)
        if any(split.codes is None and columns[split.column].categories == {} for split in splits):
            raise TreeError("This XGBoost model compares categories as numbers. Fit it with tree_method='hist'.")
        return columns, coded

    def _nodes(self, saved: Mapping[str, Any], factor: float) -> dict[int, FittedNode]:
        """Those that the root leads to. The arrays also hold the nodes that pruning has deleted."""
        starts, sizes = saved.get("categories_segments", ()), saved.get("categories_sizes", ())
        codes = {
            node: frozenset(saved["categories"][start : start + size])
            for node, start, size in zip(saved.get("categories_nodes", ()), starts, sizes, strict=True)
        }
        nodes: dict[int, FittedNode] = {}
        stack = [0]
        while stack:
            if (node := stack.pop()) in nodes:
                continue
            cover, number = float(saved["sum_hessian"][node]), float(saved["split_conditions"][node])
            children = saved["left_children"][node], saved["right_children"][node]
            if children[0] == -1:
                nodes[node] = FittedNode(ScoreValue(None, number * factor, cover))
                continue
            split = FittedSplit(
                saved["split_indices"][node],
                children,
                LEFT if saved["default_left"][node] else RIGHT,
                missing_seen=None,
                boundary=inf if node in codes else _boundary_below(number),
                codes=codes.get(node),
                codes_side=RIGHT,
                missing_number=self.missing_number,
            )
            nodes[node] = FittedNode(ScoreValue(None, None, cover), split)
            stack += children
        return nodes

    def _could_be_indicator(self, place: int, column: ModelColumn) -> bool:
        """XGBoost cuts a column of 0 and 1 below 1, or with the exact method halfway."""
        thresholds = self._thresholds.get(place, ())
        return only_cut_at(1, thresholds, column) or only_cut_at(0.5, thresholds, column)

    @cached_property
    def _thresholds(self) -> dict[int, set[float]]:
        """Of each column, in all the trees."""
        thresholds = defaultdict(set)
        for tree in self._forest["trees"]:
            nodes = zip(tree["split_indices"], tree["split_conditions"], tree["left_children"], strict=True)
            for place, threshold, left_child in nodes:
                if left_child != -1:
                    thresholds[place].add(threshold)
        return thresholds

    def _origin(self, index: int, classes: list[Label] | None) -> Origin:
        link, output = _LINKS.get(self._objective), int(self._forest["tree_info"][index])
        starts = self.learner["learner_model_param"]["base_score"].strip("[]").split(",")
        start = float(starts[output if len(starts) > 1 else 0])
        # The start is saved as a prediction, except where the model predicts the sum itself.
        if link == "logit" and self._objective != "binary:logitraw":
            start = log(start / (1 - start))
        elif link == "log":
            start = log(start)
        return Origin(
            "boosted",
            LIBRARY,
            LIBRARY,
            index,
            self.count,
            link=link,
            base_score=start,
            classes=classes or [],
            output=output if self._outputs > 1 else 1 if classes else None,
        )


def _boundary_below(threshold: float) -> float:
    """A row goes left if its number is less than the threshold, with both rounded to 32 bits."""
    with np.errstate(over="ignore"):
        rounded = np.float32(threshold)
        return inf if rounded == inf else float32_boundary(float(np.nextafter(rounded, np.float32(-inf))))
