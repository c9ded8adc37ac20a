"""scikit-learn's trees, alone, in an ensemble or boosted. They are read by name, so that it is never imported."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from dtviz.errors import TreeError
from dtviz.importers.fitted.pipeline import LIBRARY
from dtviz.importers.fitted.tree import (
    LEFT,
    RIGHT,
    FittedModel,
    FittedNode,
    FittedSplit,
    FittedTree,
    ModelColumn,
    as_label,
    booster_info,
    codes_in_bitset,
    float32_boundary,
    only_cut_at,
)
from dtviz.learn.criteria import ENTROPY, Array, measure, plain_numbers
from dtviz.learn.given_data import GivenColumns
from dtviz.learn.recount import drop_in_squared_error
from dtviz.table.cells import free_name
from dtviz.table.values import Label
from dtviz.tree.info import Origin, TreeInfo
from dtviz.tree.values import ClassValue, MeanValue, ScoreValue

_VARIANCE_CRITERIA = ("squared_error", "friedman_mse")
# The values of `split_kind`, from scikit-learn 1.10, for splits of categories.
_BY_BITSET, _BY_HASH = 1, 2
_LINKS = {"exponential": "half-logit", "poisson": "log", "gamma": "log"}


@dataclass(frozen=True)
class Estimator:
    model: Any
    name_prefix: ClassVar[str] = "x"

    @property
    def names(self) -> list[str] | None:
        names = getattr(self.model, "feature_names_in_", None)
        return None if names is None else [str(name) for name in names]

    @property
    def width(self) -> int:
        return int(self.model.n_features_in_)

    @property
    def classes(self) -> list[Label] | None:
        classes = getattr(self.model, "classes_", None)
        return None if classes is None else [as_label(label) for label in classes]


def is_a(model: Any, *class_names: str) -> bool:
    return any(base.__name__ in class_names for base in type(model).__mro__)


class _Trees(Estimator):
    """A model of trees. All their splits together tell more of its columns than those of one tree do."""

    @property
    def count(self) -> int:
        return len(self._members)

    @property
    def _members(self) -> list[Any]:
        return getattr(self.model, "estimators_", [self.model])

    def _places(self, index: int) -> Array:
        """Bagging gives each tree some of the columns."""
        chosen = getattr(self.model, "estimators_features_", None)
        return np.arange(self.width) if chosen is None else chosen[index]

    def _split_arrays(self) -> Iterator[tuple[Array, Array, Array]]:
        """For each tree: its splits' columns, their thresholds, and whether each `_proves_missing_values`."""
        for index, member in enumerate(self._members):
            arrays = member.tree_
            inner, rows = arrays.children_left >= 0, arrays.n_node_samples
            thresholds = arrays.threshold[inner]
            sizes = rows[arrays.children_left[inner]], rows[arrays.children_right[inner]]
            proofs = _proves_missing_values(thresholds, arrays.missing_go_to_left[inner], *sizes)
            yield self._places(index)[arrays.feature[inner]], thresholds, proofs

    def _splits(self, index: int) -> list[FittedSplit | None]:
        """For each node of a tree. A row goes left if its number, rounded to 32 bits, is at most the threshold."""
        arrays = self._members[index].tree_
        places, codes, met_missing = self._places(index).tolist(), _left_categories(arrays), self._met_missing
        features, thresholds = arrays.feature.tolist(), arrays.threshold.tolist()
        sides = np.where(arrays.missing_go_to_left, LEFT, RIGHT).tolist()
        children = list(zip(arrays.children_left.tolist(), arrays.children_right.tolist(), strict=True))

        def split(node: int) -> FittedSplit:
            place, boundary = places[features[node]], float32_boundary(thresholds[node])
            return FittedSplit(place, children[node], sides[node], place in met_missing, boundary, codes.get(node))

        return [split(node) if left >= 0 else None for node, (left, _) in enumerate(children)]

    @cached_property
    def _all_splits(self) -> list[Array]:
        return [np.concatenate(each) for each in zip(*self._split_arrays(), strict=True)]

    @cached_property
    def _met_missing(self) -> frozenset[int]:
        """The columns that had missing values in training."""
        columns, _, proofs = self._all_splits
        return frozenset(columns[proofs].tolist())

    def _could_be_indicator(self, place: int, column: ModelColumn) -> bool:
        columns, thresholds, _ = self._all_splits
        return only_cut_at(0.5, thresholds[columns == place], column)


def _proves_missing_values(thresholds: Array, missing_left: Array, left_rows: Array, right_rows: Array) -> Array:
    """A split that has met no missing values sends them to its larger branch, so any other choice was learnt."""
    return (thresholds == np.inf) | (missing_left.astype(bool) != (left_rows > right_rows))


def _left_categories(arrays: Any) -> dict[int, frozenset[int]]:
    """The codes that go left at each split of categories. A random split holds only a seed, to hash them with."""
    kinds = np.asarray(getattr(arrays, "split_kind", ()))
    codes = {}
    for node in np.flatnonzero(kinds == _BY_BITSET).tolist():
        codes[node] = codes_in_bitset(arrays._left_cat_bitset[node].tolist())
    for node in np.flatnonzero(kinds == _BY_HASH).tolist():
        count, seed = arrays._n_categories[arrays.feature[node]], arrays._left_cat_bitset[node][0]
        hashes = np.arange(count, dtype=np.uint32) ^ seed
        for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
            hashes = (hashes ^ hashes >> shift) * np.uint32(factor)
        codes[node] = frozenset(np.flatnonzero(hashes & 1).tolist())
    return codes


def _has_equal_weights(arrays: Any) -> bool:
    """Whether all the rows of a `tree_` weigh alike, as in AdaBoost's first tree, where each weighs 1/n."""
    per_row = arrays.weighted_n_node_samples / arrays.n_node_samples
    return bool(np.allclose(per_row, per_row[0], rtol=1e-9, atol=0))


def target_name(wanted: object, features: Collection[str]) -> str:
    """scikit-learn keeps no name for the target. It needs one that no feature has."""
    return free_name(str(wanted or "class"), features)


class _TreeModel(_Trees):
    """A tree, a forest, bagging or AdaBoost. Each tree predicts a class or a number by itself."""

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        member = self._members[index]
        if not is_a(member, "BaseDecisionTree"):
            raise TreeError(
                f"The {type(self.model).__name__} is made of {type(member).__name__} models, not of trees. "
                "dtviz.summarize fits a tree to any model."
            )
        splits, origin = self._splits(index), self._origin(index, member)
        values: Sequence[ClassValue | MeanValue]
        if classes is None:
            values = self._mean_values(member, origin)
            splits = [
                split and _with_drop_in_error(split, value, values) for split, value in zip(splits, values, strict=True)
            ]
            info = TreeInfo(task="regression", criterion="squared-error" if values[0].sd is not None else None)
        else:
            by_class = getattr(self.model, "class_weight", None) is not None and not origin.sample
            values = _class_values(member.tree_, classes, _holds_weights(origin), by_class)
            origin = replace(origin, true_counts=values[0].row_counts is not None)
            splits = _with_class_measures(splits, values, member.criterion == "gini")
            info = TreeInfo(classes=classes, criterion="gini" if member.criterion == "gini" else "gain")
        return FittedTree(
            dict(enumerate(map(FittedNode, values, splits))),
            self._columns(index, inputs),
            replace(info, algorithm="cart", precision="float32"),
            origin,
            self._could_be_indicator,
            partial(self._own_outputs, index),
        )

    def _columns(self, index: int, inputs: Sequence[ModelColumn]) -> list[ModelColumn]:
        """A forest numbers the categories for all its trees. Any other tree does so for itself."""
        columns, member = list(inputs), self._members[index]
        owner = self.model if is_a(self.model, "BaseForest") else member
        if (encoder := getattr(owner, "_categorical_encoder", None)) is not None:
            for place, known in zip(self._places(index)[owner.is_categorical_], encoder.categories_, strict=True):
                columns[place] = inputs[place].encoded_by_sklearn(known.tolist())
        return columns

    def _own_outputs(self, index: int, rows: Any) -> Array:
        model = self._members[index]
        if is_a(self.model, "BaseForest"):
            model = copy(self.model)
            model.estimators_, model.n_estimators, model.n_jobs, model.verbose = [self._members[index]], 1, 1, 0
        elif model is not self.model:
            rows = (rows if hasattr(rows, "toarray") else np.asarray(rows))[:, self._places(index)]
        return model.predict(rows) if self.classes is None else model.predict_proba(rows)

    def _origin(self, index: int, member: Any) -> Origin:
        model, boosts = self.model, is_a(self.model, "BaseWeightBoosting")
        redraws = boosts and self.classes is None
        if getattr(model, "bootstrap", redraws):
            sample = "bootstrap"
            # The weights have steered the draws, so the tree's own arrays do not show them.
            given = (getattr(model, name, None) for name in ("class_weight", "_sample_weight"))
            weighted = any(each is not None for each in given) or (redraws and index > 0)
        else:
            sample = None
            weighted = getattr(member, "class_weight", None) is not None or not _has_equal_weights(member.tree_)
            weighted |= getattr(model, "class_weight", None) is not None
            if is_a(model, "BaseBagging") and member.tree_.n_node_samples[0] < model._n_samples:
                sample = "subsample"
        leaf_value = "median" if member.criterion == "absolute_error" else None
        return Origin(
            "tree" if member is model else "vote" if boosts else "forest",
            LIBRARY,
            type(model).__name__,
            index,
            self.count,
            weight=float(model.estimator_weights_[index]) if boosts else None,
            sample=sample,
            weighted=weighted,
            leaf_value="constrained" if np.any(member.monotonic_cst) else leaf_value,
        )

    def _mean_values(self, member: Any, origin: Origin) -> list[MeanValue]:
        values = _mean_values(member.tree_, member.criterion, _holds_weights(origin), origin.leaf_value is None)
        if origin.kind != "vote":
            return values
        # AdaBoostRegressor fits each tree to the drawn rows themselves, so its counts are draws and not rows.
        return [replace(value, samples=None) for value in values]


def _with_drop_in_error(split: FittedSplit, value: Any, values: Sequence[Any]) -> FittedSplit:
    if value.mean is None:
        return split
    return replace(split, gain=drop_in_squared_error(value, [values[child] for child in split.children]))


def _with_class_measures(
    splits: list[FittedSplit | None], values: Sequence[ClassValue], gini: bool
) -> list[FittedSplit | None]:
    counts = np.array([list(value.counts.values()) for value in values], float)
    # A leaf stands in for its own children, and its measures go unused.
    children = [split.children if split else (node, node) for node, split in enumerate(splits)]
    measures = measure(counts[np.ravel(children)], np.arange(len(splits)) * 2, counts)
    return [
        split and replace(split, gain=gain, score=score if gini else None)
        for split, gain, score in zip(splits, measures.gain.tolist(), measures.gini_index.tolist(), strict=True)
    ]


def _holds_weights(origin: Origin) -> bool:
    """Whether the tree's class shares or means are not simply those of its rows."""
    return origin.weighted or origin.sample == "bootstrap" or origin.leaf_value == "constrained"


def _class_values(arrays: Any, classes: Sequence[Label], weighted: bool, by_class: bool) -> list[ClassValue]:
    """Each node's value. Where the weights may go `by_class` alone, the true counts are worked out too."""
    shares, rows = arrays.value[:, 0], arrays.n_node_samples
    sizes = arrays.weighted_n_node_samples if weighted else rows
    counts = shares * sizes[:, np.newaxis]
    row_counts = _row_counts(counts, rows) if weighted and by_class else None

    def by_label(table: Array) -> list[dict[Label, float]]:
        return [dict(zip(classes, line, strict=True)) for line in plain_numbers(table)]

    unknown = [None] * len(rows)
    return [
        ClassValue(samples, weights, entropy, classes[heaviest], true_counts, weight=weight)
        for samples, weights, entropy, heaviest, true_counts, weight in zip(
            rows.tolist(),
            by_label(counts),
            ENTROPY.of(counts).tolist(),
            shares.argmax(axis=1).tolist(),
            unknown if row_counts is None else by_label(row_counts),
            plain_numbers(sizes) if weighted else unknown,
            strict=True,
        )
    ]


def _row_counts(counts: Array, rows: Array) -> Array | None:
    """At every node, the classes' weights, each divided by the weight of one row, add up to the node's rows.

    That gives an equation for each node. None unless they have one solution, and it is in whole rows.
    """
    rows_per_weight, _, rank, _ = np.linalg.lstsq(counts, rows.astype(float))
    solved = counts * rows_per_weight
    whole = np.rint(solved)
    fits = np.allclose(solved, whole, rtol=1e-9, atol=1e-6) and (whole.sum(axis=1) == rows).all() and whole.min() >= 0
    return whole if rank == counts.shape[1] and fits else None


def _mean_values(arrays: Any, criterion: str, weighted: bool, holds_means: bool) -> list[MeanValue]:
    unknown = [None] * arrays.node_count
    predictions = arrays.value[:, 0, 0].tolist()
    has_spread = holds_means and criterion in _VARIANCE_CRITERIA
    return [
        MeanValue(samples, prediction if holds_means else None, sd, prediction, weight=weight)
        for samples, prediction, sd, weight in zip(
            arrays.n_node_samples.tolist(),
            predictions,
            np.sqrt(np.maximum(arrays.impurity, 0)).tolist() if has_spread else unknown,
            plain_numbers(arrays.weighted_n_node_samples) if weighted else unknown,
            strict=True,
        )
    ]


class _GradientBoostingModel(_Trees):
    """Each tree adds a score. They are numbered round by round, and within a round by class."""

    @cached_property
    def _members(self) -> list[Any]:
        return self.model.estimators_.ravel().tolist()

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        model, arrays, splits = self.model, self._members[index].tree_, self._splits(index)
        # Only the leaves hold scores. A split's value is a mean gradient, on another scale.
        scores = (arrays.value[:, 0, 0] * model.learning_rate).tolist()
        nodes = [
            FittedNode(ScoreValue(rows, None if split else score), split)
            for rows, score, split in zip(arrays.n_node_samples.tolist(), scores, splits, strict=True)
        ]
        starts_alike = model.init in (None, "zero")  # an estimator of the user's own starts each row differently
        base_scores = model._raw_predict_init(np.zeros((1, self.width), np.float32))[0] if starts_alike else None
        sampled = model.subsample < 1 or model.n_iter_no_change is not None
        return FittedTree(
            dict(enumerate(nodes)),
            inputs,
            booster_info("float32"),
            _booster_origin(self, index, classes, base_scores, sampled, weighted=not _has_equal_weights(arrays)),
            self._could_be_indicator,
            partial(self._own_outputs, index),
        )

    def _own_outputs(self, index: int, rows: Any) -> Array:
        model = copy(self.model)
        stage, output = divmod(index, model.n_trees_per_iteration_)
        model.estimators_ = model.estimators_[stage : stage + 1]
        model.init_ = model.init_ if model.init is None else "zero"
        scores = getattr(model, "decision_function", model.predict)(rows)
        return scores.reshape(len(scores), -1)[:, output]


class _HistogramBoostingModel(_Trees):
    """scikit-learn has no public way to its trees, so this reads the private attributes."""

    @property
    def _members(self) -> list[Any]:
        return [predictor for each_round in self.model._predictors for predictor in each_round]

    def _split_arrays(self) -> Iterator[tuple[Array, Array, Array]]:
        for nodes in (each.nodes for each in self._members):
            inner, rows = nodes[nodes["is_leaf"] == 0], nodes["count"]
            thresholds, sizes = inner["num_threshold"], (rows[inner["left"]], rows[inner["right"]])
            proofs = _proves_missing_values(thresholds, inner["missing_go_to_left"], *sizes)
            yield inner["feature_idx"], thresholds, proofs

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        model, predictor = self.model, self._members[index]
        nodes = [_histogram_node(record, predictor, self._met_missing) for record in predictor.nodes]
        sampled = model.do_early_stopping_ and model.validation_fraction is not None
        return FittedTree(
            dict(enumerate(nodes)),
            self._columns(inputs),
            booster_info(None),
            _booster_origin(self, index, classes, model._baseline_prediction[0], sampled),
            self._could_be_indicator,
            partial(self._own_outputs, index),
        )

    def _own_outputs(self, index: int, rows: Any) -> Array:
        model = copy(self.model)
        stage, output = divmod(index, model.n_trees_per_iteration_)
        model._predictors = model._predictors[stage : stage + 1]
        return model._raw_predict(rows)[:, output]

    def _columns(self, inputs: Sequence[ModelColumn]) -> list[ModelColumn]:
        """The model moves the columns of categories to the front, and takes an unseen category as missing."""
        if self.model.is_categorical_ is None:
            return list(inputs)
        flags = self.model.is_categorical_.tolist()
        categorical = [column for column, flag in zip(inputs, flags, strict=True) if flag]
        known = self.model._preprocessor.named_transformers_["encoder"].categories_
        encoded = [column.encoded_by_sklearn(each.tolist()) for column, each in zip(categorical, known, strict=True)]
        return encoded + [column for column, flag in zip(inputs, flags, strict=True) if not flag]


def _histogram_node(record: Any, predictor: Any, met_missing: Collection[int]) -> FittedNode:
    rows, column = int(record["count"]), int(record["feature_idx"])
    if record["is_leaf"]:
        return FittedNode(ScoreValue(rows, float(record["value"])))
    bitset = predictor.raw_left_cat_bitsets[record["bitset_idx"]].tolist() if record["is_categorical"] else None
    split = FittedSplit(
        column,
        (int(record["left"]), int(record["right"])),
        LEFT if record["missing_go_to_left"] else RIGHT,
        column in met_missing,
        float(record["num_threshold"]),
        None if bitset is None else codes_in_bitset(bitset),
    )
    return FittedNode(ScoreValue(rows), split)


def _booster_origin(
    booster: _Trees,
    index: int,
    classes: list[Label] | None,
    base_scores: Array | None,
    sampled: bool,
    weighted: bool = False,
) -> Origin:
    model = booster.model
    per_round = model.n_trees_per_iteration_
    usual_link = "identity" if classes is None else "logit" if per_round == 1 else "softmax"
    return Origin(
        "boosted",
        LIBRARY,
        type(model).__name__,
        index,
        booster.count,
        link=_LINKS.get(model.loss, usual_link) if isinstance(model.loss, str) else None,
        base_score=None if base_scores is None else float(base_scores[index % per_round]),
        classes=classes or [],
        output=None if classes is None else 1 if per_round == 1 else index % per_round,
        sample="subsample" if sampled else None,
        weighted=weighted,
    )


# The base classes of scikit-learn's models, each with its reader and an attribute that only fitting sets.
_READERS: dict[str, tuple[Any, str]] = {
    "BaseDecisionTree": (_TreeModel, "tree_"),
    **dict.fromkeys(["ForestClassifier", "ForestRegressor", "BaseWeightBoosting"], (_TreeModel, "estimators_")),
    **dict.fromkeys(["BaggingClassifier", "BaggingRegressor"], (_TreeModel, "estimators_")),
    "BaseGradientBoosting": (_GradientBoostingModel, "estimators_"),
    "BaseHistGradientBoosting": (_HistogramBoostingModel, "_predictors"),
}


def sklearn_reader(model: Any) -> FittedModel | None:
    """None for a model that is not one of scikit-learn's trees, nor made of them."""
    for base, (reader, fitted_attribute) in _READERS.items():
        if is_a(model, base):
            check_fitted(model, hasattr(model, fitted_attribute))
            if (targets := getattr(model, "n_outputs_", 1)) > 1:
                name = type(model).__name__
                raise TreeError(f"The {name} predicts {targets} columns, and a dtviz tree one. Fit it to one target.")
            return reader(model)
    return None


def check_fitted(model: Any, is_fitted: bool) -> None:
    if not is_fitted:
        raise TreeError(f"The {type(model).__name__} is not fitted. Call its fit method first.")
