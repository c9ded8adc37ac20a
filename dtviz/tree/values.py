"""A node's value: the classes of its rows, their mean and spread, or a booster's score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isclose, log2, sqrt
from typing import Any, cast

import networkx as nx

from dtviz.table.values import Label
from dtviz.tree.walk import Node, parent_of

Z_95 = 1.959964


@dataclass(slots=True)
class _Sized:
    """A node's size: `samples` rows, of `groups` people where each has several. Only a weighted tree has `weight`.

    With weights or groups, intervals use `effective_samples`. In a summary of a model, `true_mean` is the mean of the
    rows' true outcomes, or the share of them that truly have the node's class.
    """

    samples: float | None = None
    weight: float | None = field(default=None, kw_only=True)
    effective_samples: float | None = field(default=None, kw_only=True)
    groups: int | None = field(default=None, kw_only=True)
    true_mean: float | None = field(default=None, kw_only=True)

    @property
    def size(self) -> float | None:
        """The weight of the rows, which is their number unless they are weighted."""
        return self.samples if self.weight is None else self.weight

    def _size_attributes(self) -> dict[str, Any]:
        attributes = {} if self.samples is None else {"samples": self.samples}
        if self.weight is not None:
            attributes["weight"] = self.weight
        if self.effective_samples is not None:
            attributes["effective_samples"] = self.effective_samples
        if self.groups is not None:
            attributes["groups"] = self.groups
        if self.true_mean is not None:
            attributes["true_mean"] = self.true_mean
        return attributes


@dataclass(slots=True)
class ClassValue(_Sized):
    """A node's classes. `counts` holds each one's weight, and in a weighted tree `row_counts` may hold its rows."""

    counts: Mapping[Label, float] = field(default_factory=dict)
    entropy: float | None = None
    prediction: Label | None = None
    row_counts: Mapping[Label, float] | None = None

    def share(self, label: Label) -> float | None:
        total = sum(self.counts.values())
        return self.counts.get(label, 0) / total if total else None

    def interval(self, label: Label) -> tuple[float, float] | None:
        """The 95% interval of a class's share."""
        share, rows = self.share(label), self.effective_samples or self.samples
        return wilson_interval(share, rows) if share is not None and rows else None

    @property
    def gini(self) -> float | None:
        total = sum(self.counts.values())
        return 1 - sum((weight / total) ** 2 for weight in self.counts.values()) if total else None

    def attributes(self) -> dict[str, Any]:
        attributes = self._size_attributes()
        if self.counts:
            attributes["counts"] = self.counts
        if self.row_counts:
            attributes["row_counts"] = self.row_counts
        if self.entropy is not None:
            attributes["entropy"] = self.entropy
        if self.prediction is not None:
            attributes["prediction"] = self.prediction
        return attributes


@dataclass(slots=True)
class MeanValue(_Sized):
    """The mean and standard deviation of a node's own rows. `prediction` is the mean, unless it was edited.

    Only a skewed target has a `median`, and `quartiles` as the lower and the upper.
    """

    mean: float | None = None
    sd: float | None = None
    prediction: float | None = None
    median: float | None = None
    quartiles: list[float] | None = None

    def attributes(self) -> dict[str, Any]:
        figures = _stated(mean=self.mean, sd=self.sd, median=self.median, quartiles=self.quartiles)
        return self._size_attributes() | figures | _stated(prediction=self.prediction)


@dataclass(slots=True)
class ScoreValue(_Sized):
    """A boosted tree's node. `prediction` is what it adds to the model's score, and `cover` the booster's weight.

    `observed` describes the true target of the rows, where a table was given.
    """

    prediction: float | None = None
    cover: float | None = None
    observed: ClassValue | MeanValue | None = None

    def attributes(self) -> dict[str, Any]:
        observed = self.observed.attributes() if self.observed else {}
        observed.pop("prediction", None)
        return observed | self._size_attributes() | _stated(prediction=self.prediction, cover=self.cover)


NodeValue = ClassValue | MeanValue | ScoreValue
VALUE_ATTRIBUTES = (
    "samples", "weight", "effective_samples", "groups", "counts", "row_counts", "entropy", "mean", "sd", "median",
    "quartiles", "prediction", "cover", "true_mean",
)  # fmt: skip


def value_of(tree: nx.DiGraph, node: Node) -> NodeValue:
    attributes = tree.nodes[node]
    if tree.graph.get("task") != "regression":
        return _class_value(attributes)
    if not tree.graph.get("boosted"):
        return _mean_value(attributes)
    observed: ClassValue | MeanValue | None = None
    if attributes.get("counts") or attributes.get("mean") is not None:
        unscored = {**attributes, "prediction": None}
        observed = _class_value(unscored) if attributes.get("counts") else _mean_value(unscored)
    get = attributes.get
    return ScoreValue(get("samples"), get("prediction"), get("cover"), observed, weight=get("weight"))


def class_value_of(tree: nx.DiGraph, node: Node) -> ClassValue:
    """For code that handles only classification trees."""
    return _class_value(tree.nodes[node])


def has_own_answer(tree: nx.DiGraph, node: Node) -> bool:
    """Whether a node's answer was typed or edited, and is not simply what its figures say."""
    value = value_of(tree, node)
    if value.prediction is None:
        return False
    if value.samples == 0 and (parent := parent_of(tree, node)) is not None:
        return value.prediction != value_of(tree, parent).prediction
    if isinstance(value, ClassValue):
        return not value.counts or value.counts.get(value.prediction, 0) < max(value.counts.values()) * (1 - 1e-6)
    if isinstance(value, MeanValue) and value.mean is not None and value.size is not None:
        return not isclose(value.prediction, value.mean, rel_tol=1e-9, abs_tol=1e-12)
    return True


def pooled(values: Sequence[NodeValue]) -> NodeValue:
    """The value of several nodes' rows together. Pooled classes keep the first node's prediction."""
    first = values[0]
    if len(values) == 1:
        return first
    samples, weight = _total([each.samples for each in values]), _total([each.weight for each in values])
    value: NodeValue
    if isinstance(first, ClassValue):
        value = _pooled_classes(cast(Sequence[ClassValue], values))
    elif isinstance(first, MeanValue):
        value = _pooled_means(cast(Sequence[MeanValue], values))
    else:
        scores = cast(Sequence[ScoreValue], values)
        observed = [each.observed for each in scores if each.observed]
        value = ScoreValue(cover=_total([each.cover for each in scores]))
        value.observed = cast(ClassValue | MeanValue, pooled(observed)) if observed else None
    value.samples, value.weight = samples, weight
    squares = sum((each.size or 0) ** 2 / each.effective_samples for each in values if each.effective_samples)
    if value.size and squares:
        value.effective_samples = value.size**2 / squares
    return value


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the usual formula, it holds for few rows and for shares near 0 or 1."""
    square = Z_95**2
    centre = share + square / (2 * rows)
    margin = Z_95 * sqrt(max(share * (1 - share), 0) / rows + square / (4 * rows**2))
    scale = 1 + square / rows
    return max((centre - margin) / scale, 0), min((centre + margin) / scale, 1)


def _class_value(attributes: Mapping[str, Any]) -> ClassValue:
    get = attributes.get
    value = ClassValue(get("samples"), get("counts") or {}, get("entropy"), get("prediction"), get("row_counts"))
    value.weight, value.effective_samples, value.groups = get("weight"), get("effective_samples"), get("groups")
    value.true_mean = get("true_mean")
    return value


def _mean_value(attributes: Mapping[str, Any]) -> MeanValue:
    get = attributes.get
    value = MeanValue(get("samples"), get("mean"), get("sd"), get("prediction"), get("median"), get("quartiles"))
    value.weight, value.effective_samples, value.groups = get("weight"), get("effective_samples"), get("groups")
    value.true_mean = get("true_mean")
    return value


def _pooled_classes(values: Sequence[ClassValue]) -> ClassValue:
    counts = _added([each.counts for each in values])
    total = sum(counts.values())
    entropy = sum(weight / total * log2(total / weight) for weight in counts.values() if weight) if total else None
    return ClassValue(None, counts, entropy, values[0].prediction, _added([each.row_counts for each in values]) or None)


def _pooled_means(values: Sequence[MeanValue]) -> MeanValue:
    parts = [(each.size, each.mean, each.sd) for each in values if each.size and each.mean is not None]
    if not parts:
        return MeanValue()
    total = sum(size for size, _, _ in parts)
    mean = sum(size * own for size, own, _ in parts) / total
    squares = _total([None if sd is None else size * (sd**2 + (own - mean) ** 2) for size, own, sd in parts])
    return MeanValue(None, mean, None if squares is None else sqrt(squares / total), mean)


def _added(counts: Sequence[Mapping[Label, float] | None]) -> dict[Label, float]:
    totals: dict[Label, float] = {}
    for each in counts:
        for label, weight in (each or {}).items():
            totals[label] = totals.get(label, 0) + weight
    return totals


def _total(numbers: Sequence[float | None]) -> float | None:
    """Unknown if any part is."""
    return None if None in numbers else sum(cast(Sequence[float], numbers))


def _stated(**attributes: Any) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}
