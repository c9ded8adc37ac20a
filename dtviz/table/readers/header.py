"""A table's header: what stands above it, whether a row is one, how many rows it takes, and the names without one."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, log
from dtviz.options import option_text
from dtviz.table.cells import Cells, name_key
from dtviz.table.conventions import Conventions
from dtviz.table.inference.missing import MISSING_WORDS
from dtviz.table.notes import counted
from dtviz.table.options import ReadOptions
from dtviz.table.readers.frames import is_collection

Row = Sequence[str]

# The evidence is in logarithms of odds. Most files have a header, so one cell that fits is not enough.
_FITS = 2.5
_NUMBER_OUT_OF_RANGE = 1.6
_ENOUGH_FOR_DATA = 3.0
_ENOUGH_FOR_NAMES = -1.0
_PLAINLY_NAMES = -6.0
_MOST_HEADER_ROWS = 4

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,' ]*([eE][-+]?\d+)? ?[%€)]?")
_MOMENT = re.compile(r"\d+ ?[-/.:年] ?\d+([-/.:月 TZ+日]+\d*)*( ?[AaPp][Mm])?|\d\d?[- ][A-Za-z]{3,9}[-, ]+\d{2,4}")
_YEAR = re.compile(r"(19|20)\d\d")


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
    """The names that were given. `--columns a,b,c` names three."""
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


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def comment_rows(sample: list[Row], choice: HeaderChoice) -> int:
    """How many of the first rows are comments. `#` may also be a column's name, or begin a header or a colour."""
    count = _leading(sample, "#")
    if count == len(sample) or any(_begins(row, "#") and count_filled(row) > 1 for row in sample[count : count + 20]):
        count = _leading(sample, "# ")  # cells begin with it too
    if count in (0, len(sample)):
        return 0
    last, following = sample[count - 1], sample[count]
    is_as_wide_as_the_table = count_filled(last) == max(map(count_filled, sample[count:]))
    if choice.stated is False or not is_as_wide_as_the_table or choice.is_named_by(following):
        return count
    is_header = "#" in last or not _looks_like_names(following, sample[count + 1 :])
    return count - 1 if is_header else count


def title_rows(sample: list[Row], rows: NDArray[np.intp]) -> int:
    """How many of the first rows are a title, export details or group names. `rows` count the blank ones too."""
    filled = np.array([[bool(text) for text in row] for row in sample])
    counts = filled.sum(axis=1)
    is_caption = [row[0].endswith((":", "：")) for row in sample]
    usual = np.flatnonzero(2 * filled.sum(axis=0) >= len(filled))
    # A header names every usual column, except perhaps a first one of row labels.
    complete = filled[:, usual[1:]].all(axis=1) & (counts >= min(2, counts.max()))
    complete &= (counts > 2) | np.logical_not(is_caption)
    header = int(complete.argmax())
    for row in range(header):
        set_apart = rows[header] - rows[row] > header - row  # by a blank row
        if counts[row] > max(1, len(usual) // 2) and not set_apart and not is_caption[row]:
            return row  # too full for a title, so it is a header that lacks some names
        if counts[row] > 1 and looks_like_data(sample[row], sample[row + 1 :]):
            return row  # a first row with missing values, in a file with no header
    return header


def header_depth(sample: list[Row], merged_down: Sequence[bool], choice: HeaderChoice) -> int:
    """More than 1 where the first row names groups of columns, and the next names the columns in each.

    `merged_down` says of each row whether a merged cell runs on from it into the next.
    """
    most = max(1, min(_MOST_HEADER_ROWS, len(sample) - 1))
    for depth in range(1, most):
        if not (merged_down[depth - 1] or names_groups(sample[depth - 1 :], choice)):
            return depth
    return most


def names_groups(sample: list[Row], choice: HeaderChoice) -> bool:
    """Whether a name in the first row spans several columns, and the second row holds names too."""
    if len(sample) < 3:
        return False
    upper, lower, *below = sample
    first = next(place for place, pair in enumerate(zip(upper, lower, strict=True)) if any(pair))
    spans = any(lower[at] and upper[at] in ("", upper[at - 1]) for at in range(first + 1, len(upper)))
    own = ["" if text == above else text for above, text in zip(upper, lower, strict=True)]
    return spans and (choice.is_named_by(lower) or fits_nowhere(own, below))


def joined_names(header: list[Row]) -> list[str]:
    """Each column's lowest name, after the names of its groups where it would not be unique alone."""
    paths: list[list[str]] = []
    for place, texts in enumerate(zip(*header, strict=True)):
        path = list(texts)
        for level in range(len(path) - 1):
            if place and not any(texts[: level + 1]) and any(texts):
                path[level] = paths[-1][level]  # a group's name stands only over its first column
        paths.append(path)
    parts = [list(dict.fromkeys(filter(None, path))) or [""] for path in paths]
    uses = Counter(each[-1] for each in parts)
    return [" ".join(each) if uses[each[-1]] > 1 else each[-1] for each in parts]


def looks_like_data(row: Row, below: Sequence[Row]) -> bool:
    """Enough to overrule the usual case, that a file's first row is its header."""
    repeats_a_name = len(set(filter(None, row))) < len(list(filter(None, row)))
    return sum(_evidence(row, below)) + _FITS * repeats_a_name > _ENOUGH_FOR_DATA


def _looks_like_names(row: Row, below: Sequence[Row]) -> bool:
    """Where either is as likely beforehand."""
    return sum(_evidence(row, below)) < _ENOUGH_FOR_NAMES


def fits_nowhere(row: Row, below: Sequence[Row], plainly: bool = False) -> bool:
    """Whether no cell of the row is like those under it. With `plainly`, beyond what chance would give."""
    evidence = _evidence(row, below)
    return max(evidence, default=0) <= 0 and sum(evidence) < (_PLAINLY_NAMES if plainly else _ENOUGH_FOR_NAMES)


def _begins(row: Row, mark: str) -> bool:
    return f"{next(filter(None, row))} ".startswith(mark)


def _leading(sample: list[Row], mark: str) -> int:
    return next((place for place, row in enumerate(sample) if not _begins(row, mark)), len(sample))


def _evidence(row: Row, below: Sequence[Row]) -> list[float]:
    """For each cell, how much likelier it is to be data than a name."""
    others = [each for each in below if list(each) != list(row)]  # files that were joined repeat their header
    columns = [[each[place] for each in others] for place in range(len(row))]
    evidence = [_cell_evidence(cell, column) for cell, column in zip(row, columns, strict=True)]
    words = [each for cell, each in zip(row, evidence, strict=True) if not _is_measurement(cell)]
    if _numbers_the_columns(row) and max(words, default=0) <= 0:
        return words
    return evidence


def _cell_evidence(cell: str, below: list[str]) -> float:
    column = list(filter(None, below))
    if not cell or not column:
        return 0
    if cell in ("?", "？") or (cell.lower() in MISSING_WORDS and cell != "Na"):
        return _FITS
    counts = Counter(text.casefold() for text in column)
    if cell.casefold() in counts:
        # In a table of shopping baskets, the column Milk holds Milk or nothing.
        return 0 if len(counts) == 1 and "" in below else _FITS
    measurements = [text for text in column if _is_measurement(text)]
    if _is_measurement(cell) and 2 * len(measurements) >= len(column):
        return _measurement_evidence(cell, measurements)
    # A new word is as likely as the share of words that were seen only once (Good and Turing's estimate).
    seen_once = sum(count == 1 and not _is_measurement(text) for text, count in counts.items())
    return math.log((seen_once + 0.5) / (len(column) + 1))


def _measurement_evidence(cell: str, column: list[str]) -> float:
    numbers = [number for text in column if (number := _number(text)) is not None]
    if (number := _number(cell)) is None or not numbers:
        return _FITS
    spread = max(numbers) - min(numbers)
    if min(numbers) - spread <= number <= max(numbers) + spread:
        return _FITS
    return 0 if _YEAR.fullmatch(cell) else _NUMBER_OUT_OF_RANGE


def _numbers_the_columns(row: Row) -> bool:
    """Names such as 0, 1, 2, or years, wavelengths and dates in rising order."""
    cells = [cell for cell in row if _is_measurement(cell)]
    numbers = [number for cell in cells if (number := _number(cell)) is not None]
    if not numbers:
        return len(cells) >= 3 and len(set(cells)) == len(cells) >= len(row) - 2
    steps = [round(after - before, 9) for before, after in pairwise(numbers)]
    if not steps or min(steps) <= 0:
        return False
    years = all(map(_YEAR.fullmatch, cells))
    return years or len(steps) >= 7 or (len(set(steps)) == 1 and (len(steps) >= 2 or numbers == [0, 1]))


def _is_measurement(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _MOMENT.fullmatch(text))


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
