"""Names for the columns of a table that has no header: from the user, or from the tree that it is read for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dtviz.errors import OptionError, TableError
from dtviz.options import option_text
from dtviz.table.cells import Cells, name_key
from dtviz.table.conventions import Conventions
from dtviz.table.notes import counted, log
from dtviz.table.options import ReadOptions
from dtviz.table.readers.frames import is_collection


@dataclass(frozen=True)
class KnownColumns:
    """The `names` that a tree will look for, its `target` among them, and how its own table was read."""

    names: frozenset[str] = frozenset()
    remembered: Conventions = field(default_factory=Conventions)
    target: str | None = None


@dataclass(frozen=True)
class HeaderChoice:
    """What is known, before looking at the rows, of whether a file's first row is its header."""

    stated: bool | None = None
    # The names that the columns will get if there is no header. The first row is then data, unless it repeats them.
    given: tuple[str, ...] = ()
    # The names that a tree expects. A row with one of them is a header.
    expected: frozenset[str] = frozenset()

    @classmethod
    def of(cls, options: ReadOptions, known: KnownColumns) -> "HeaderChoice":
        if options.columns is not None:
            return cls(options.header, tuple(map(str, _given_names(options.columns))))
        return cls(options.header, tuple(known.remembered.columns), known.names)

    def is_named_by(self, row: Iterable[str]) -> bool:
        """Whether a row holds the names that are given or expected."""
        keys = {name_key(text) for text in row if text}
        if not keys:
            return False
        if self.given and keys <= set(map(name_key, self.given)):
            return True
        expected = set(map(name_key, self.expected))
        return bool(expected) and 2 * len(keys & expected) >= min(len(keys), len(expected))


def with_column_names(cells: Cells, options: ReadOptions, known: KnownColumns) -> Cells:
    if options.columns is not None:
        return _with_given_names(cells, _given_names(options.columns), options)
    if cells.has_header or cells.companions:
        return cells
    if known.remembered.columns:
        return cells.renamed(_remembered_names(len(cells.columns), known))
    if not cells.from_file:
        if options.header is None and not is_collection(options.target):
            raise TableError(
                "The rows have no column names. "
                "Give them with columns=[...], or give the target apart, as in fit(X, y)."
            )
    elif not known.names:
        detected = options.header is None
        reason = "The first row looks like the rest, so it is data. " if detected else ""
        override = f" If it is a header, give {option_text('header', True)}." if detected else ""
        say = log.warning if detected else log.info
        say(
            f"{reason}The columns are called 'column 1' to 'column {len(cells.columns)}'; "
            f"{option_text('columns')} names them.{override}"
        )
    return cells


def _given_names(columns: Sequence[object]) -> list[object]:
    """`--columns a,b,c` names three."""
    if len(columns) == 1 and isinstance(columns[0], str):
        return list(columns[0].replace("，", ",").split(","))
    return list(columns)


def _with_given_names(cells: Cells, names: list[object], options: ReadOptions) -> Cells:
    width, given = len(cells.columns), len(names)
    if cells.has_header and not options.header:
        if [name_key(str(name)) for name in names] != [name_key(name) for name in cells.by_name][:given]:
            raise OptionError(
                f"This table already has other column names, so {option_text('columns')} cannot apply. Leave it out."
            )
        return cells
    if given == width - 1 and not is_collection(options.target):  # textbook code names only the features
        names = [*names, "target" if "class" in names else "class"]
    if len(names) != width:
        raise TableError(
            f"{option_text('columns')} has {counted(given, 'name')}, and a row has {counted(width, 'cell')}. "
            "Name every column, or all but the last."
        )
    return cells.renamed(names)


def _remembered_names(width: int, known: KnownColumns) -> list[str]:
    """New rows have the training table's columns in order, perhaps without the target, the counts and the weights."""
    remembered = known.remembered
    for absent in ((), (known.target,), (known.target, remembered.count, remembered.weight)):
        if len(names := [name for name in remembered.columns if name not in absent]) == width:
            return names
    if width == len(remembered.columns) + 1 and known.target and known.target not in remembered.columns:
        return [*remembered.columns, known.target]
    raise TableError(
        f"The rows have {counted(width, 'cell')} and no header, and the training table had "
        f"{counted(len(remembered.columns), 'column')}. Name the columns with {option_text('columns')}."
    )
