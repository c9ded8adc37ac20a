"""One tree of a fitted model, and the columns that it compares, in a form that is the same for every library."""

import re
import struct
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, isinf, isnan, nan, nextafter
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from dtviz import limits
from dtviz.errors import LimitError, TreeError, log, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns
from dtviz.table.values import Label
from dtviz.tree.info import Origin, TreeInfo
from dtviz.tree.schema import plain
from dtviz.tree.values import NodeValue

LEFT, RIGHT = 0, 1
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


@dataclass(frozen=True)
class FittedSplit:
    """Numbers up to `boundary` go left. Or else the category `codes` go to `codes_side`, and all others opposite.

    `missing_number` is one that the model treats as a missing value. `missing_seen` says that training rows had
    missing values in this column. It is None where the model gives no sign, and no rule tells a reader their way.
    `missing_side` is None where a printout does not say.
    """

    column: int
    children: tuple[int, int]
    missing_side: int | None
    missing_seen: bool | None
    boundary: float = inf
    codes: frozenset[int] | None = None
    codes_side: int = LEFT
    missing_number: float | None = None
    gain: float | None = None
    score: float | None = None

    def side(self, number: float) -> Any:
        if isnan(number) or number == self.missing_number:
            return self.missing_side
        if self.codes is not None:
            return self.codes_side if number in self.codes else 1 - self.codes_side
        return LEFT if number <= self.boundary else RIGHT


class FittedNode(NamedTuple):
    value: NodeValue
    split: FittedSplit | None = None


@dataclass(frozen=True)
class FittedTree:
    """One tree. Its `nodes` have the library's numbers, with the root at 0. `info` says nothing yet of the features.

    `could_be_indicator` says, of a place and its column, that the whole model treats it as a column of 0 and 1.
    `own_outputs` asks the live model what this tree gives for some rows, with a booster's starting score added.
    """

    nodes: Mapping[int, FittedNode]
    columns: Sequence[ModelColumn]
    info: TreeInfo
    origin: Origin
    could_be_indicator: Callable[[int, ModelColumn], bool]
    own_outputs: Callable[[Any], Array] | None
    # The names of the columns that the model knows were boolean.
    booleans: Collection[str] = ()
    # How many other trees the library adds to this one, in 32 bits, before `own_outputs` can take them off again.
    summed_with: int = 0


class FittedModel(Protocol):
    """A model of one library. `names` and `classes` are None where it keeps none; `width` counts its input columns."""

    @property
    def name_prefix(self) -> str:
        """The library calls a column without a name by this and its place."""

    @property
    def names(self) -> list[str] | None: ...

    @property
    def width(self) -> int: ...

    @property
    def classes(self) -> list[Label] | None: ...

    @property
    def count(self) -> int:
        """The trees that it predicts with."""

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        """Reads one tree, naming its classes `classes`. `data` may supply the categories that the model has lost."""


def installed_version(library: str) -> str:
    """Of the library that a live model belongs to."""
    return getattr(sys.modules.get("sklearn" if library == "scikit-learn" else library.lower()), "__version__", "")


def version_numbers(version: object) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", str(version))))


def note_if_newer(library: str, version: object, newest: tuple[int, ...]) -> None:
    """A file cannot be checked against its model, so a format that dtviz has not met may be misread."""
    if (numbers := version_numbers(version))[: len(newest)] > newest:
        log.warning(
            f"{library} {'.'.join(map(str, numbers))} saved this model, and dtviz knows its files up to "
            f"{'.'.join(map(str, newest))}. To have the tree checked, load the model in Python and pass it to dtviz."
        )


def booster_input(rows: Any, categories: Mapping[int, Sequence[Label]], by_name: bool = True) -> Any:
    """Rows as XGBoost and LightGBM take them. `categories` are those of the places that were a frame's categories.

    They are given `by_name` where pandas is there to do so, and else by number.
    """
    if hasattr(rows, "toarray"):
        return rows
    cells = np.array(rows, dtype=object)
    for place, known in categories.items():
        codes = {category: code for code, category in enumerate(known)}
        cells[:, place] = [codes.get(cell, np.nan) for cell in cells[:, place]]
    numbers = cells.astype(float)
    if not categories or not by_name or not (pandas := sys.modules.get("pandas")):
        return numbers
    frame = pandas.DataFrame(numbers)
    for place, known in categories.items():
        frame[place] = pandas.Categorical.from_codes(np.nan_to_num(numbers[:, place], nan=-1).astype(int), known)
    return frame


def numbered_classes(count: int) -> list[Label]:
    if count > limits.CLASSES:
        raise LimitError(f"The model has over {limits.CLASSES:,} classes. Fit it to fewer.")
    return list(range(count))


def booster_info(precision: Literal["float32"] | None) -> TreeInfo:
    """A booster's tree gives a number, whatever the whole model predicts."""
    return TreeInfo(task="regression", boosted=True, precision=precision)


def float32_boundary(threshold: float) -> float:
    """The largest float that is still at most `threshold` once it has been rounded to 32 bits."""
    if isinf(threshold):
        return threshold
    with np.errstate(over="ignore"):
        below = np.float32(threshold)
        if float(below) > threshold:
            below = np.nextafter(below, np.float32(-inf))
        halfway = (float(below) + float(np.nextafter(below, np.float32(inf)))) / 2
        return halfway if np.float32(halfway) == below else nextafter(halfway, -inf)


def float32_below(threshold: float) -> float:
    """The largest float that is less than `threshold` once both have been rounded to 32 bits."""
    with np.errstate(over="ignore"):
        rounded = np.float32(threshold)
        return inf if rounded == inf else float32_boundary(float(np.nextafter(rounded, np.float32(-inf))))


def only_cut_at(number: float, thresholds: Collection[float], column: ModelColumn) -> bool:
    """Whether all of a column's thresholds stand at one of the user's numbers, give or take 32-bit rounding."""
    return bool(np.allclose(list(thresholds), column.model_number(number), rtol=1e-6, atol=1e-6))


def codes_in_bitset(words: Sequence[int]) -> frozenset[int]:
    """The places of the set bits in a row of 32-bit words."""
    return frozenset(32 * place + bit for place, word in enumerate(words) for bit in range(32) if word >> bit & 1)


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
