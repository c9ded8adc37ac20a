"""The sums that students do by hand, for them to check their own."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.documents.exercises.by_hand import Subset, train_by_hand
from dtviz.documents.exercises.marking.names import NameMatcher
from dtviz.errors import OptionError, quoted, unknown
from dtviz.learn.criteria import ENTROPY
from dtviz.learn.options import LearnOptions
from dtviz.table.model import Categorical, Column, Table
from dtviz.tree.splits import BranchTest

_COMPARISON = re.compile(r"\s*(<=|>=|≤|≥|<|>)\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*")


def entropy_of(counts: Iterable[float] | Mapping[Any, float]) -> float:
    try:
        weights = np.array([[*(counts.values() if isinstance(counts, Mapping) else counts)]], float)
    except (TypeError, ValueError):
        weights = np.array([np.nan])
    if weights.ndim != 2 or not (np.isfinite(weights) & (weights >= 0)).all():
        raise OptionError("entropy takes how many rows each class has, such as [9, 5].")
    return ENTROPY.of(weights).item()


def gains_of(table: Table, where: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(where, Mapping):
        raise OptionError("where takes a dict, such as {'outlook': 'sunny', 'humidity': '<= 75'}.")
    training = train_by_hand(table, LearnOptions(max_depth=0), {})
    node, names = Subset.root(training), NameMatcher(table, Wording(training.tree, Style(), table))
    for feature, written in where.items():
        if (column := names.feature(feature)) is None:
            raise OptionError(unknown("feature", feature, table.columns))
        for each in written if isinstance(written, list | tuple) else [written]:
            node = node.children(node.split(column.name, _tests(column, each, names)))[0]
    if not len(node.rows):
        raise OptionError(f"No row meets where={dict(where)}.")
    used_up = {feature for feature, test in node.path if not test.is_threshold}
    return {each.feature: each.gain for each in node.candidates if each.feature not in used_up}


def _tests(column: Column, written: Any, names: NameMatcher) -> list[BranchTest]:
    """The branch that is meant, and one for the other known values, which share the missing ones with it."""
    if isinstance(column, Categorical):
        if (code := names.value(column, written)) is None:
            raise OptionError(unknown(f"value of {quoted(column.name)}", written, map(str, column.values)))
        return [BranchTest(op, column.values[code]) for op in ("=", "!=")]
    if not (found := _COMPARISON.fullmatch(str(written))):
        raise OptionError(f"{quoted(column.name)} is a number, so where takes a side of a cut, such as '<= 75'.")
    op = found[1].replace("≤", "<=").replace("≥", ">=")
    return [test := BranchTest(op, float(found[2])), test.opposite()]
