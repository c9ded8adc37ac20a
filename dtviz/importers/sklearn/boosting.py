"""scikit-learn's gradient boosting, plain and histogram-based. Each tree adds a score."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from dtviz.importers.fitted.tree import (
    LEFT,
    RIGHT,
    FittedNode,
    FittedSplit,
    FittedTree,
    ModelColumn,
    booster_info,
    codes_in_bitset,
)
from dtviz.importers.sklearn.estimator import (
    LIBRARY,
    AllSplits,
    Estimator,
    has_equal_weights,
    proves_missing_values,
    split_arrays,
    splits_of,
)
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.origin import Origin
from dtviz.tree.values import ScoreValue

_LINKS = {"exponential": "half-logit", "poisson": "log", "gamma": "log"}


class GradientBoostingModel(Estimator):
    """Its trees are numbered round by round, and within a round by class."""

    @property
    def count(self) -> int:
        return self.model.estimators_.size

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        model, members, places = self.model, self.model.estimators_.ravel(), np.arange(self.width)
        arrays = members[index].tree_
        all_splits = AllSplits(split_arrays(each.tree_, places) for each in members)
        splits = splits_of(arrays, places.tolist(), all_splits)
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
            _origin(self, index, classes, base_scores, sampled, weighted=not has_equal_weights(arrays)),
            lambda place: all_splits.could_be_indicator(place, inputs[place]),
            partial(self._own_outputs, index),
        )

    def _own_outputs(self, index: int, rows: Any) -> Array:
        model = copy(self.model)
        stage, output = divmod(index, model.n_trees_per_iteration_)
        model.estimators_ = model.estimators_[stage : stage + 1]
        model.init_ = model.init_ if model.init is None else "zero"
        scores = getattr(model, "decision_function", model.predict)(rows)
        return scores.reshape(len(scores), -1)[:, output]


class HistogramBoostingModel(Estimator):
    """scikit-learn has no public way to its trees, so this reads the private attributes."""

    @property
    def count(self) -> int:
        return sum(map(len, self.model._predictors))

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        model, columns = self.model, self._columns(inputs)
        predictors = [predictor for each_round in model._predictors for predictor in each_round]
        all_splits = AllSplits(_split_arrays(each.nodes) for each in predictors)
        nodes = [_node(record, predictors[index], all_splits) for record in predictors[index].nodes]
        sampled = model.do_early_stopping_ and model.validation_fraction is not None
        return FittedTree(
            dict(enumerate(nodes)),
            columns,
            booster_info(None),
            _origin(self, index, classes, model._baseline_prediction[0], sampled),
            lambda place: all_splits.could_be_indicator(place, columns[place]),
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


def _node(record: Any, predictor: Any, all_splits: AllSplits) -> FittedNode:
    rows, column = int(record["count"]), int(record["feature_idx"])
    if record["is_leaf"]:
        return FittedNode(ScoreValue(rows, float(record["value"])))
    bitset = predictor.raw_left_cat_bitsets[record["bitset_idx"]].tolist() if record["is_categorical"] else None
    split = FittedSplit(
        column,
        (int(record["left"]), int(record["right"])),
        LEFT if record["missing_go_to_left"] else RIGHT,
        column in all_splits.columns_with_missing_values,
        float(record["num_threshold"]),
        None if bitset is None else codes_in_bitset(bitset),
    )
    return FittedNode(ScoreValue(rows), split)


def _split_arrays(nodes: Array) -> tuple[Array, Array, Array]:
    inner, rows = nodes[nodes["is_leaf"] == 0], nodes["count"]
    thresholds = inner["num_threshold"]
    proofs = proves_missing_values(thresholds, inner["missing_go_to_left"], rows[inner["left"]], rows[inner["right"]])
    return inner["feature_idx"], thresholds, proofs


def _origin(
    booster: GradientBoostingModel | HistogramBoostingModel,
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
