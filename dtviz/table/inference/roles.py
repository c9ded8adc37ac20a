"""The part that each column is given by the options, or by the source itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from dtviz.errors import OptionError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells
from dtviz.table.inference.counts import find_count_column
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import clean_text

# The options that one column cannot have together.
_EXCLUSIVE = (
    *combinations(("target", "count", "weight", "group", "ignore"), 2),
    *(("keep", other) for other in ("ignore", "count", "weight")),
    *(("categorical", other) for other in ("numeric", "count", "weight")),
)


@dataclass(frozen=True)
class Roles:
    target: str
    count: str | None
    weight: str | None
    group: str | None
    ignore: frozenset[str]
    keep: frozenset[str]
    categorical: frozenset[str]
    numeric: frozenset[str]

    def is_wanted(self, name: str) -> bool:
        """Whether an option says that the column is to be used."""
        return any(name in each for each in (self.keep, self.categorical, self.numeric))


def assign_roles(cells: Cells, options: ReadOptions) -> Roles:
    named = {
        option: named_columns(cells, getattr(options, option))
        for option in ("ignore", "keep", "categorical", "numeric")
    }
    for option in ("target", "count", "weight", "group"):
        name = getattr(options, option)
        named[option] = frozenset(() if name is None else [cells.column(name).name])
    for one, other in _EXCLUSIVE:
        if both := named[one] & named[other]:
            raise OptionError(
                f"Column {quoted(min(both))} is given as both {option_text(one)} and {option_text(other)}. Choose one."
            )

    spoken_for = frozenset().union(*named.values())

    def declared(role: str) -> list[str]:
        return [column.name for column in cells.columns if column.role == role and column.name not in spoken_for]

    ignore = named["ignore"].union(declared("ignore"))
    weight = _first([*named["weight"], *declared("weight")])
    target = _first([*named["target"], *(column.name for column in cells.columns if column.role == "target")])
    count = _first(named["count"])
    if count is None:
        count = find_count_column(cells, spoken_for | ignore, target, weight, ignore, named["categorical"])
    if target is None:
        usable = [name for name in cells.by_name if name not in (count, weight, *named["group"], *declared("ignore"))]
        if not usable:
            raise TableError("No column is left to be the target. The table needs a target and a feature.")
        target = usable[-1]
    if target in ignore:
        raise OptionError(
            f"Column {quoted(target)} is the target and also in {option_text('ignore')}. "
            f"Name another {option_text('target')}, or drop that option."
        )
    return Roles(
        target, count, weight, _first(named["group"]), ignore, named["keep"], named["categorical"], named["numeric"]
    )


def named_columns(cells: Cells, names: Iterable[object]) -> frozenset[str]:
    """`--ignore a,b` names two columns, unless one has that very name."""
    parts = (
        [name] if clean_text(name) in cells.by_name else name.replace("，", ",").split(",") for name in map(str, names)
    )
    return frozenset(cells.column(name).name for part in parts for name in part)


def _first(names: Iterable[str]) -> str | None:
    return next(iter(names), None)
