"""What scikit-learn's estimators and their trees' arrays hold, read by name so that it is never imported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from dtviz.importers.fitted.tree import (
    LEFT,
    RIGHT,
    FittedSplit,
    ModelColumn,
    as_label,
    codes_in_bitset,
    float32_boundary,
    only_cut_at,
)
from dtviz.learn.criteria import Array
from dtviz.table.values import Label

LIBRARY = "scikit-learn"
# The values of `split_kind`, from scikit-learn 1.10, for splits of categories.
_BY_BITSET, _BY_HASH = 1, 2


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


class AllSplits:
    """The column, threshold and way for missing values of every split of a model, and what they tell of its columns."""

    def __init__(self, parts: Iterable[tuple[Array, Array, Array]]) -> None:
        """Each tree gives its splits' columns, their thresholds, and whether each `proves_missing_values`."""
        self._parts = parts

    @cached_property
    def _arrays(self) -> list[Array]:
        return [np.concatenate(each) for each in zip(*self._parts, strict=True)]

    @cached_property
    def columns_with_missing_values(self) -> frozenset[int]:
        columns, _, proofs = self._arrays
        return frozenset(columns[proofs].tolist())

    def could_be_indicator(self, place: int, column: ModelColumn) -> bool:
        columns, thresholds, _ = self._arrays
        return only_cut_at(0.5, thresholds[columns == place], column)


def proves_missing_values(thresholds: Array, missing_left: Array, left_rows: Array, right_rows: Array) -> Array:
    """A split that has met no missing values sends them to its larger branch, so any other choice was learnt."""
    return (thresholds == np.inf) | (missing_left.astype(bool) != (left_rows > right_rows))


def split_arrays(arrays: Any, places: Array) -> tuple[Array, Array, Array]:
    """One tree's part of AllSplits. `places` gives the model's column for each of the tree's."""
    inner, rows = arrays.children_left >= 0, arrays.n_node_samples
    thresholds = arrays.threshold[inner]
    sizes = rows[arrays.children_left[inner]], rows[arrays.children_right[inner]]
    return (
        places[arrays.feature[inner]],
        thresholds,
        proves_missing_values(thresholds, arrays.missing_go_to_left[inner], *sizes),
    )


def splits_of(arrays: Any, places: Sequence[int], all_splits: AllSplits) -> list[FittedSplit | None]:
    """For each node. A row goes left if its number, rounded to 32 bits, is at most the threshold."""
    codes = _left_categories(arrays)
    return [
        FittedSplit(
            places[feature],
            (left, right),
            LEFT if missing_left else RIGHT,
            places[feature] in all_splits.columns_with_missing_values,
            float32_boundary(threshold),
            codes.get(node),
        )
        if left >= 0
        else None
        for node, feature, left, right, missing_left, threshold in zip(
            range(arrays.node_count),
            arrays.feature.tolist(),
            arrays.children_left.tolist(),
            arrays.children_right.tolist(),
            arrays.missing_go_to_left.tolist(),
            arrays.threshold.tolist(),
            strict=True,
        )
    ]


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


def has_equal_weights(arrays: Any) -> bool:
    """`arrays` is an estimator's `tree_`. AdaBoost's first tree weights every row by 1/n, which changes nothing."""
    per_row = arrays.weighted_n_node_samples / arrays.n_node_samples
    return bool(np.allclose(per_row, per_row[0], rtol=1e-9, atol=0))
