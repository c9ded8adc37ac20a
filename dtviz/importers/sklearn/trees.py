"""scikit-learn's trees, alone or in a forest, bagging or AdaBoost. Each predicts a class or a number by itself."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from dtviz.errors import TreeError
from dtviz.importers.fitted.tree import FittedNode, FittedSplit, FittedTree, ModelColumn
from dtviz.importers.sklearn.estimator import (
    LIBRARY,
    AllSplits,
    Estimator,
    has_equal_weights,
    is_a,
    split_arrays,
    splits_of,
)
from dtviz.learn.criteria import ENTROPY, Array, measure, plain_numbers
from dtviz.learn.given_data import GivenColumns
from dtviz.learn.recount import drop_in_squared_error
from dtviz.table.cells import free_name
from dtviz.table.values import Label
from dtviz.tree.info import TreeInfo
from dtviz.tree.origin import Origin
from dtviz.tree.values import ClassValue, MeanValue

_VARIANCE_CRITERIA = ("squared_error", "friedman_mse")


def target_name(wanted: object, features: Collection[str]) -> str:
    """scikit-learn keeps no name for the target. It needs one that no feature has."""
    return free_name(str(wanted or "class"), features)


class TreeModel(Estimator):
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

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        member = self._members[index]
        if not is_a(member, "BaseDecisionTree"):
            raise TreeError(
                f"The {type(self.model).__name__} is made of {type(member).__name__} models, not of trees. "
                "dtviz.summarize fits a tree to any model."
            )
        all_splits = AllSplits(
            split_arrays(each.tree_, self._places(place)) for place, each in enumerate(self._members)
        )
        splits = splits_of(member.tree_, self._places(index).tolist(), all_splits)
        origin = self._origin(index, member)
        values: Sequence[ClassValue | MeanValue]
        if classes is None:
            values = self._mean_values(member, origin)
            splits = [
                split and _with_drop_in_error(split, value, values) for split, value in zip(splits, values, strict=True)
            ]
            info = TreeInfo(task="regression", criterion="squared-error" if values[0].sd is not None else None)
        else:
            by_class = getattr(self.model, "class_weight", None) is not None and not origin.sample
            values = class_values(member.tree_, classes, _holds_weights(origin), by_class)
            origin = replace(origin, true_counts=values[0].row_counts is not None)
            splits = _with_class_measures(splits, values, member.criterion == "gini")
            info = TreeInfo(classes=classes, criterion="gini" if member.criterion == "gini" else "gain")
        columns = self._columns(index, inputs)
        return FittedTree(
            dict(enumerate(map(FittedNode, values, splits))),
            columns,
            replace(info, algorithm="cart", precision="float32"),
            origin,
            lambda place: all_splits.could_be_indicator(place, columns[place]),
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
            weighted = getattr(member, "class_weight", None) is not None or not has_equal_weights(member.tree_)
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
        values = mean_values(member.tree_, member.criterion, _holds_weights(origin), origin.leaf_value is None)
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


def class_values(arrays: Any, classes: Sequence[Label], weighted: bool, by_class: bool) -> list[ClassValue]:
    """`by_class` says that the weights may depend on the class alone, so that the true counts can be worked out."""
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


def mean_values(arrays: Any, criterion: str, weighted: bool, holds_means: bool) -> list[MeanValue]:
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
