"""From a model's tree to a graph that asks about the user's own columns, and sends every row the way the model does."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import inf, isnan
from typing import NamedTuple

import networkx as nx

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.indicators import Indicators
from dtviz.importers.fitted.tree import LEFT, RIGHT, FittedSplit, FittedTree, ModelColumn
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import TreeInfo
from dtviz.tree.origin import with_origin
from dtviz.tree.splits import BranchTest, Split


class _Branch(NamedTuple):
    """`ruled_out` holds the (feature, category) pairs that take the other branch. None is the missing value."""

    side: int
    test: BranchTest
    ruled_out: frozenset[tuple[str, Label | None]] = frozenset()


def graph_of(fitted: FittedTree, features: Sequence[str], indicators: Indicators) -> nx.DiGraph:
    builder = TreeBuilder()
    asked: list[ModelColumn] = []
    missing_number = _missing_number(fitted)
    stack: list[tuple[int, int | None, BranchTest | None, frozenset]] = [(0, None, None, frozenset())]
    reached = set()
    while stack:
        node, parent, test, ruled_out = stack.pop()
        value, split = fitted.nodes[node]
        if node in reached or (split and split.column < 0):
            raise TreeError("The model is damaged: its splits do not form a tree over its features. Save it again.")
        reached.add(node)
        if split is None:
            builder.add(value, "open" if value.prediction is None else "imported", parent, test)
            continue
        column = fitted.columns[split.column]
        asked.append(column)
        number = builder.add(value, Split(column.name, split.gain, split.score, []), parent, test)
        branches = _by_number(split, column) if column.categories is None else _by_category(split, column, ruled_out)
        if column.missing is not None:
            can_reach_here = (column.name, None) not in ruled_out
            seen = can_reach_here and _marks_missing(split, column, column.name in indicators.columns)
            branches = [_with_missing(branch, column.name, split.side(column.missing), seen) for branch in branches]
        for branch in reversed(branches):
            stack.append((split.children[branch.side], number, branch.test, ruled_out | branch.ruled_out))
    shown = {column.name: indicators.columns[column.name] for column in asked if column.name in indicators.columns}
    origin = replace(
        fitted.origin,
        indicators={name: indicator._asdict() for name, indicator in shown.items()},
        indicators_unsure=not indicators.unsure.isdisjoint(shown),
        centers=_centers(asked),
        missing_number=missing_number,
    )
    info = _with_features(fitted, features, asked)
    if missing_number is not None:
        info = replace(info, reading={**info.reading, "missing": [repr(missing_number).removesuffix(".0")]})
    return builder.build(with_origin(info, origin))


def _missing_number(fitted: FittedTree) -> float | None:
    """A number that the model takes as missing, such as -999, if it goes against a threshold of this tree.

    The tree must then read that number as missing too.
    """
    splits = [(split, fitted.columns[split.column]) for _, split in fitted.nodes.values() if split]
    splits = [(split, column) for split, column in splits if column.categories is None]
    against = (
        split.missing_number
        for split, _ in splits
        if split.missing_number is not None
        and replace(split, missing_number=None).side(split.missing_number) != split.missing_side
    )
    if (number := next(against, None)) is None:
        return None
    for split, column in splits:
        if column.model_number(number) != number or split.side(number) != split.side(column.missing):
            raise TreeError(
                f"The model treats {number:g} as a missing value, and the pipeline fills or shifts "
                f"{quoted(column.name)} first, which one split cannot show. Fit it on dense data with NaN for missing "
                "values, or use dtviz.summarize."
            )
    return number


def _with_features(fitted: FittedTree, features: Sequence[str], asked: Collection[ModelColumn]) -> TreeInfo:
    encoded = {column.name for column in fitted.columns if column.categories is not None}
    if both := {column.name for column in asked if column.categories is None} & encoded:
        raise TreeError(
            f"The pipeline uses {quoted(min(both))} both as a number and as a category. Keep one of the two."
        )
    # A `!=` branch does not name its categories, and one may look like a missing value, or like another.
    known: dict[Label, list[Label]] = {
        each.name: list(each.categories) for each in asked if each.categories and each.name not in fitted.origin.coded
    }
    return replace(
        fitted.info,
        features=list(features),
        kinds={name: "category" if name in encoded else "number" for name in features},
        categories=known,
    )


def _centers(asked: Collection[ModelColumn]) -> dict[str, float]:
    scaled = {column.name: column for column in asked if column.scalings and column.categories is None}
    return {name: column.own_boundary(0.0) for name, column in scaled.items()}


def _marks_missing(split: FittedSplit, column: ModelColumn, is_indicator: bool) -> bool:
    """Whether pictures should say where missing values go. Where nothing is known, they do."""
    if column.missing_seen or not isnan(column.missing):
        return column.missing_seen
    return not is_indicator if split.missing_seen is None else split.missing_seen


def _with_missing(branch: _Branch, feature: str, missing_side: int, seen: bool) -> _Branch:
    if branch.side == missing_side:
        return branch._replace(test=branch.test._replace(missing=True, missing_seen=seen))
    return branch._replace(ruled_out=branch.ruled_out | {(feature, None)})


def _by_number(split: FittedSplit, column: ModelColumn) -> list[_Branch]:
    boundary = column.own_boundary(split.boundary)
    if boundary == -inf:
        # Every known number goes right. A graph says that with an upper bound of infinity.
        return [_Branch(RIGHT, BranchTest("<=", inf)), _Branch(LEFT, BranchTest(">", inf))]
    return [_Branch(LEFT, BranchTest("<=", boundary)), _Branch(RIGHT, BranchTest(">", boundary))]


def _by_category(split: FittedSplit, column: ModelColumn, ruled_out: frozenset) -> list[_Branch]:
    """One branch names its categories. The other takes the rest, and is where the model sends an unseen one."""
    sides: tuple[list[Label], list[Label]] = [], []
    for category, number in (column.categories or {}).items():
        if number is not None and (column.name, category) not in ruled_out:
            sides[split.side(number)].append(category)
    larger = RIGHT if len(sides[RIGHT]) > len(sides[LEFT]) else LEFT
    rest = larger if column.unseen is None else split.side(column.unseen)
    named = sides[1 - rest]
    # Pictures spell out what `not in` leaves, so that two categories read "female" and "male", not "≠ female".
    one_against_several = len(named) == 1 and len(sides[rest]) > 1
    ops, value = (("=", "!="), named[0]) if one_against_several else (("in", "not in"), named)
    return [
        _Branch(side, BranchTest(op, value), frozenset((column.name, each) for each in sides[1 - side]))
        for side, op in zip((1 - rest, rest), ops, strict=True)
    ]
