"""How each column that a model's trees compare is made from one of the user's own."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, isinf, nan
from typing import Any

from dtviz.errors import TreeError, quoted
from dtviz.table.values import Label
from dtviz.tree.schema import plain

Scaling = Callable[[float], float]


@dataclass(frozen=True)
class ModelColumn:
    """What the model gets for each cell of the user's column `name`.

    A category becomes its number in `categories`, and a number goes through each of `scalings`. `missing` and
    `unseen` are what a missing value and a new category become, or None where the model refuses such a cell.
    `missing_seen` says that the steps before the trees were fitted on missing values, or were made to fill them.
    `missing_cell` is NaN or None, whichever the model knows as the missing value.
    """

    name: str
    categories: Mapping[Label, float] | None = None
    missing: Any = nan
    unseen: float | None = None
    scalings: tuple[Scaling, ...] = ()
    missing_seen: bool = False
    missing_cell: float | None = nan

    def mapped(self, change: Callable[[Any], Any]) -> "ModelColumn":
        """After a step that changes what each category, and a missing value, has become so far."""
        categories = self.categories and {category: change(number) for category, number in self.categories.items()}
        missing, unseen = (None if number is None else change(number) for number in (self.missing, self.unseen))
        return replace(self, categories=categories, missing=missing, unseen=unseen)

    def scaled(self, scaling: Scaling) -> "ModelColumn":
        return replace(self.mapped(scaling), scalings=(*self.scalings, scaling))

    def encoded(self, codes: Mapping[Any, float], unseen: float | None) -> "ModelColumn":
        """After a model's own numbering of the categories, which leaves a missing value missing."""

        def code_of(cell: Any) -> float | None:
            return nan if is_missing(cell) else codes.get(cell, unseen)

        if self.categories is not None:
            return self.mapped(code_of)
        if self.scalings:
            raise TreeError(f"The pipeline scales {quoted(self.name)} and then reads it as categories. Do only one.")
        categories = {as_label(category): code for category, code in codes.items()}
        return replace(self.mapped(code_of), categories=categories, unseen=unseen)

    def encoded_by_sklearn(self, known: Sequence[Any]) -> "ModelColumn":
        """Its models take an unseen category as missing, and None as a category like any other."""
        column = self.encoded(numbered(known), nan)
        if None not in known or self.categories is not None:
            return column
        return replace(column, missing=known.index(None), missing_seen=True, missing_cell=None)

    def model_number(self, number: float) -> float:
        for scaling in self.scalings:
            number = scaling(number)
        return number

    def own_boundary(self, boundary: float) -> float:
        """The largest of the user's numbers that reaches the model as `boundary` or less.

        Undoing the scalings by algebra would miss it by a rounding error, so it is found by bisection.
        """
        if not self.scalings or isinf(boundary):
            return boundary
        low, high = -_rank(inf), _rank(inf)
        while high - low > 1:
            middle = (low + high) // 2
            if self.model_number(_float_of_rank(middle)) <= boundary:
                low = middle
            else:
                high = middle
        return _float_of_rank(low)


def numbered(categories: Sequence[Any]) -> dict[Any, float]:
    return {category: code for code, category in enumerate(categories) if not is_missing(category)}


def as_label(value: Any) -> Label:
    """A category or a class as a graph can hold it. A date or an interval becomes its text."""
    value = plain(value)
    return value if isinstance(value, str | int | float) else str(value)


def is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or cell != cell


def _rank(number: float) -> int:
    """Positive floats are in the same order as their bits."""
    return struct.unpack("q", struct.pack("d", number))[0]


def _float_of_rank(rank: int) -> float:
    number = struct.unpack("d", struct.pack("q", abs(rank)))[0]
    return -number if rank < 0 else number
