"""XGBoost's trees, read from the JSON that it saves, so that a file needs no XGBoost."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from math import inf, isnan, log, log10, nan
from typing import Any, ClassVar

import numpy as np

from dtviz.errors import TreeError, quoted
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
    float32_below,
    note_if_newer,
    numbered,
    numbered_classes,
    only_cut_at,
    version_numbers,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.options import option_text
from dtviz.table.values import Label
from dtviz.tree.info import Origin
from dtviz.tree.values import ScoreValue

_LIBRARY = "XGBoost"
_NEWEST_KNOWN = (3, 4)
_JSON = re.compile(r'\s*\{.*"learner"\s*:\s*\{\s*"(attributes|feature_names|gradient_booster)"', re.DOTALL)
_BINARY_JSON = re.compile(rb"\{[LUiIl]\x00*.learner\{", re.DOTALL)

_LINKS = {
    **dict.fromkeys(["binary:logistic", "binary:logitraw", "reg:logistic"], "logit"),
    **dict.fromkeys(["multi:softmax", "multi:softprob"], "softmax"),
    **dict.fromkeys(["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"], "log"),
    **dict.fromkeys(["reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror"], "identity"),
    **dict.fromkeys(["reg:absoluteerror", "reg:quantileerror"], "identity"),
}
_KEEPS_WHOLE_NAMES = (3, 4)


def is_model_file(file: TreeFile) -> bool:
    return bool(_JSON.match(file.rough_text[:4096]) or _BINARY_JSON.match(file.content))


def is_model_dict(saved: Mapping[Any, Any]) -> bool:
    return isinstance(saved.get("learner"), Mapping) and "gradient_booster" in saved["learner"]


def read_model(source: TreeFile | Mapping[str, Any]) -> "XGBoostModel":
    saved = _parsed(source) if isinstance(source, TreeFile) else source
    note_if_newer(_LIBRARY, saved.get("version"), _NEWEST_KNOWN)
    return XGBoostModel(saved, "scikit_learn" in saved["learner"].get("attributes", {}))


def _parsed(file: TreeFile) -> Any:
    if not _BINARY_JSON.match(file.content):
        return json.loads(file.content)
    try:
        import ubjson  # optional, since it comes with no wheels
    except ImportError:
        raise TreeError(
            f"{file.name} is in XGBoost's binary format. To read it, run: pip install py-ubjson. "
            "Or save the model with save_model('model.json')."
        ) from None
    return ubjson.loadb(file.content)


@dataclass(frozen=True)
class XGBoostModel:
    """A model as its parsed JSON, `saved`. `missing_number` is one that the model takes as missing.

    An estimator that `stops_early` predicts with the trees up to its best round, and a Booster with all of them.
    """

    saved: Mapping[str, Any]
    stops_early: bool
    missing_number: float | None = None
    booster: Any = None
    name_prefix: ClassVar[str] = "f"

    @classmethod
    def of(cls, model: Any, sparse_input: bool) -> "XGBoostModel":
        """Of a Booster, or an estimator such as XGBClassifier. XGBoost takes a sparse matrix's zeros as missing."""
        booster = model.get_booster() if hasattr(model, "get_booster") else model
        missing = getattr(model, "missing", None)
        missing_number = 0.0 if sparse_input else None if missing is None or isnan(missing) else float(missing)
        return cls(json.loads(bytes(booster.save_raw("json"))), booster is not model, missing_number, booster)

    @property
    def learner(self) -> Mapping[str, Any]:
        return self.saved["learner"]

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
        trees, best = self._forest["trees"], self.learner.get("attributes", {}).get("best_iteration")
        if best is None or not self.stops_early:
            return len(trees)
        return min(len(trees), (int(best) + 1) * self._parallel_trees * self._outputs)

    @property
    def _parallel_trees(self) -> int:
        return int(self._forest["gbtree_model_param"].get("num_parallel_tree", 1))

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
        nodes = self._nodes(saved, self._scores(index).tolist())
        splits = [split for _, split in nodes.values() if split]
        columns, named, coded = self._columns(inputs, splits, data)
        return FittedTree(
            nodes,
            columns,
            booster_info("float32"),
            replace(self._origin(index, classes), coded=coded),
            self._could_be_indicator,
            None if self.booster is None else partial(self._own_outputs, index, named),
            booleans=[columns[place].name for place in self._places_of_type("i")],
            summed_with=self._parallel_trees - 1,
        )

    def explained_thresholds(self, columns: Sequence[ModelColumn]) -> float:
        """The share of the scaled columns' thresholds that stand exactly on a short number of the user's.

        XGBoost cuts at training values, so this is near 1 if they were short and `columns` scale them as in training.
        """
        scaled = [(place, each) for place, each in enumerate(columns) if each.scalings and each.categories is None]
        cuts = [(column, cut) for place, column in scaled for cut in sorted(self._thresholds.get(place, ()))]
        explained = []
        for column, cut in cuts[:: len(cuts) // 30 + 1]:
            number = column.own_boundary(float32_below(cut))
            size = max(abs(number), abs(column.own_boundary(0)), 1e-30)
            short = round(number, 4 - int(log10(size))) if size < inf else number
            explained.append(np.float32(column.model_number(short)) == np.float32(cut))
        return float(np.mean(explained)) if explained else 0

    def _own_outputs(self, index: int, named: dict[int, list[Label]], rows: Any) -> Array:
        places = self._places_of_type("c")
        whole = {place: names for place in places if (names := _saved_names(self._encoding(place), self._version))}
        matrix = sys.modules["xgboost"].DMatrix(
            booster_input(rows, named | whole, by_name=len(whole) == len(places)),
            missing=nan if self.missing_number is None else self.missing_number,
            enable_categorical=True,
            nthread=1,
        )
        per_round, outputs = self._parallel_trees * self._outputs, self._forest["tree_info"]
        stage, predict = index // per_round, partial(self.booster.predict, matrix, validate_features=False)
        sums = predict(output_margin=True, iteration_range=(stage, stage + 1))
        scores = sums.reshape(len(sums), -1)[:, outputs[index]].astype(float)
        # XGBoost gives only the sum of a round's parallel trees, so the others are taken off, read as this one is.
        in_round = range(stage * per_round, (stage + 1) * per_round)
        if others := [each for each in in_round if each != index and outputs[each] == outputs[index]]:
            leaves = predict(pred_leaf=True, iteration_range=(0, stage + 1)).astype(int)
            scores -= sum(self._scores(each)[leaves[:, each]] for each in others)
        return scores

    def _scores(self, index: int) -> Array:
        """Of a tree's leaves, by node. Dropout scales each tree, and XGBoost 3.4 moved its weights among the trees."""
        weights = self._forest.get("weight_drop") or self.learner["gradient_booster"].get("weight_drop")
        return np.array(self._forest["trees"][index]["split_conditions"], float) * (weights[index] if weights else 1)

    @property
    def _version(self) -> tuple[int, ...]:
        return version_numbers(self.saved.get("version"))

    def _encoding(self, place: int) -> Mapping[str, Any]:
        encodings = self._forest.get("cats", {}).get("enc")
        return encodings[place] if encodings else {}

    def _places_of_type(self, code: str) -> list[int]:
        """XGBoost writes c for a column of categories, and i for a boolean one."""
        return [place for place, each in enumerate(self.learner.get("feature_types", ())) if each == code]

    def _columns(
        self, inputs: Sequence[ModelColumn], splits: Sequence[FittedSplit], data: GivenColumns | None
    ) -> tuple[list[ModelColumn], dict[int, list[Label]], list[str]]:
        """The inputs with their categories numbered; those categories by place; the columns that have only codes."""
        columns, named, coded = list(inputs), {}, []
        # Only the columns that this tree asks about need their categories.
        for place in self._places_of_type("c"):
            columns[place] = replace(inputs[place], categories={})
        for place in sorted({split.column for split in splits if split.codes is not None}):
            if (categories := _category_names(self._encoding(place), self._version, inputs[place], data)) is not None:
                columns[place], named[place] = inputs[place].encoded(numbered(categories), None), categories
                continue
            codes = sorted({code for split in splits if split.column == place for code in split.codes or ()})
            columns[place] = inputs[place].encoded({code: code for code in codes}, -1)
            if inputs[place].categories is None:
                coded.append(inputs[place].name)
        if any(split.codes is None and columns[split.column].categories == {} for split in splits):
            raise TreeError("This XGBoost model compares categories as numbers. Fit it with tree_method='hist'.")
        return columns, named, coded

    def _nodes(self, saved: Mapping[str, Any], scores: Sequence[float]) -> dict[int, FittedNode]:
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
                nodes[node] = FittedNode(ScoreValue(None, scores[node], cover))
                continue
            split = FittedSplit(
                saved["split_indices"][node],
                children,
                LEFT if saved["default_left"][node] else RIGHT,
                missing_seen=None,
                boundary=inf if node in codes else float32_below(number),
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
            _LIBRARY,
            _LIBRARY,
            index,
            self.count,
            link=link,
            base_score=start,
            classes=classes or [],
            output=output if self._outputs > 1 else 1 if classes else None,
        )


def _saved_names(saved: Mapping[str, Any], version: tuple[int, ...]) -> list[Label] | None:
    """The categories in a column's encoding. None if it has none, or if they were cut short."""
    if "offsets" not in saved or not saved["values"]:
        return [as_label(number) for number in saved.get("values", ())] or None
    text = bytes(byte % 256 for byte in saved["values"])
    if not text.isascii() and version < _KEEPS_WHOLE_NAMES:
        return None
    try:
        return [text[start:end].decode() for start, end in pairwise(saved["offsets"])]
    except UnicodeError:  # an earlier release trained it
        return None


def _category_names(
    saved: Mapping[str, Any], version: tuple[int, ...], column: ModelColumn, data: GivenColumns | None
) -> list[Label] | None:
    """In the order of their codes. `saved` is the column's encoding, which releases before 3.1 did not keep.

    None if the model has only codes, and `data` has nothing better.
    """
    if whole := _saved_names(saved, version):
        return whole
    is_given = data is not None and column.name in data and column.categories is None
    given = data.categories(column.name) if data and is_given and data.holds_categories(column.name) else None
    if not saved.get("values"):
        return given
    text, spans = bytes(byte % 256 for byte in saved["values"]), list(pairwise(saved["offsets"]))
    # XGBoost measured a frame's names in characters but cut them in bytes, so only their lengths and start are left.
    lengths, names = [end - start for start, end in spans], [str(name) for name in given or ()]
    same_lengths = lengths in ([len(name) for name in names], [len(name.encode()) for name in names])
    if same_lengths and "".join(names).encode().startswith(text):
        return given
    raise TreeError(
        f"XGBoost has not kept the whole names of the {len(lengths)} categories of {quoted(column.name)}, as they "
        f"are not ASCII. Give the training table, with all of them, as {option_text('data')}."
    )
