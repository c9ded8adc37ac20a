"""What each column becomes: the target, a numeric or categorical feature, or left out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, OptionError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.inference.categories import encode
from dtviz.table.inference.column_types import ColumnTypes, NumberReadings
from dtviz.table.inference.distinct import Texts, distinct_texts
from dtviz.table.inference.identifiers import judge_texts, named_as_identifier, numbers_identify
from dtviz.table.model import Categorical, Column, LeftOut
from dtviz.table.notes import log
from dtviz.table.options import ReadOptions
from dtviz.table.spelling import clean_text


@dataclass(frozen=True)
class Roles:
    """The columns that the options name."""

    target: str
    ignore: frozenset[str]
    keep: frozenset[str]
    categorical: frozenset[str]
    numeric: frozenset[str]

    @classmethod
    def of(cls, cells: Cells, options: ReadOptions) -> "Roles":
        ignore, keep, categorical, numeric = (
            _named(cells, names) for names in (options.ignore, options.keep, options.categorical, options.numeric)
        )
        target = cells.columns[-1].name if options.target is None else cells.column(options.target).name
        for both, problem in (
            (ignore & keep, f"both {option_text('ignore')} and {option_text('keep')}"),
            (categorical & numeric, f"both {option_text('categorical')} and {option_text('numeric')}"),
            (ignore & {target}, f"the target and also in {option_text('ignore')}"),
        ):
            if both:
                advice = (
                    f"Name another {option_text('target')}, or drop that option."
                    if "target" in problem
                    else "Choose one."
                )
                raise OptionError(f"Column {quoted(min(both))} is {problem}. {advice}")
        return cls(target, ignore, keep, categorical, numeric)


def _named(cells: Cells, names: tuple[str, ...]) -> frozenset[str]:
    """`--ignore a,b` names two columns, unless one has that very name."""
    parts = (
        [name] if clean_text(name) in cells.by_name else name.replace("，", ",").split(",") for name in map(str, names)
    )
    return frozenset(cells.column(name).name for part in parts for name in part)


def read_target(column: RawColumn, types: ColumnTypes, roles: Roles) -> Column:
    name = quoted(column.name)
    measures = types.measures.get(column.name)
    free = not column.categorical and column.name not in roles.categorical
    if column.name in roles.numeric or (measures and free and _is_continuous(measures)):
        return types.numeric(column, f"Fix it, or give {option_text('categorical', column.name)}.")
    target = _categories(column, distinct_texts(column.cells), types, limits.CLASSES)
    if target is None:
        raise LimitError(
            f"The target {name} has over {limits.CLASSES:,} classes. Name another column with {option_text('target')}."
        )
    if len(target.values) == len(target.codes) >= 10:
        log.warning(
            f"Every row has a class of its own in {name}. "
            f"If that is not the target, name it with {option_text('target')}."
        )
    return target


def read_feature(
    column: RawColumn, types: ColumnTypes, roles: Roles, rows: NDArray[np.intp], guess: bool = True
) -> Column | LeftOut:
    """Without `guess`, only its name can make a column an identifier."""
    name, measures = column.name, types.measures.get(column.name)
    first = name == types.cells.columns[0].name
    wanted = any(name in each for each in (roles.keep, roles.categorical, roles.numeric))
    judged = not wanted and not column.values and (guess or named_as_identifier(name))
    if name in roles.ignore:
        return LeftOut(name, "ignored", _count_missing(column, types))
    if judged and measures and _all_numbers(measures) and numbers_identify(name, measures.first.numbers, rows, first):
        return LeftOut(name, "identifier", int(np.isnan(measures.first.numbers).sum()))

    free = name not in roles.categorical and not column.categorical
    if name in roles.numeric or (free and (column.numeric or (measures and _is_numeric(measures)))):
        advice = f"Fix it, list it with {option_text('missing')}, or give {option_text('categorical', name)}."
        numeric = types.numeric(column, advice)
        return LeftOut(name, "empty", len(rows)) if numeric.missing.all() and not wanted else numeric

    found = distinct_texts(column.cells)
    known = ~found.texts.is_in(list(types.markers))
    known_rows = int(found.counts[known.to_numpy()].sum())
    if not known_rows and not wanted and not column.values:
        return LeftOut(name, "empty", len(rows))
    if judged and (verdict := judge_texts(name, found.texts.filter(known), known_rows, first)):
        return LeftOut(name, verdict, len(rows) - known_rows)
    if free and measures and 0 < 5 * len(measures.stray_rows) <= known_rows:
        log.warning(
            f"{types.describe_strays(name, measures)} Read the column as categories; {option_text('missing')} "
            "marks a missing value."
        )
    if feature := _categories(column, found, types, limits.BRANCHES):
        return feature
    raise LimitError(
        f"Column {quoted(name)} has over {limits.BRANCHES:,} values, the most branches that a split can have. "
        f"Leave it out with {option_text('ignore', name)}."
    )


def _categories(column: RawColumn, found: Texts, types: ColumnTypes, limit: int) -> Categorical | None:
    """None past the limit."""
    if len(found.texts) > 10 * limit:  # too many even if spellings merge
        return None
    # A declared value is a value, even if it is spelt NA.
    markers = {""} if column.values and types.options.missing is None else types.markers
    encoded = encode(column, found, markers, types.options.keep_case)
    return encoded if len(encoded.values) <= limit else None


def _count_missing(column: RawColumn, types: ColumnTypes) -> int:
    found = distinct_texts(column.cells)
    return int(found.counts[found.texts.is_in(list(types.markers)).to_numpy()].sum())


def _all_numbers(measures: NumberReadings) -> bool:
    return measures.first.kind == "number" and not len(measures.stray_rows)


def _is_numeric(measures: NumberReadings) -> bool:
    """Also true of numbers with a few stray words, which must be fixed and not turn the column into categories."""
    numbers = measures.first.numbers
    known = numbers[~np.isnan(numbers)]
    strays = len(measures.stray_rows)
    if not len(known) or (measures.codes and measures.first.kind == "number"):
        return False
    if not strays:
        dates = measures.first.kind in ("date", "datetime")
        return dates or bool(((known != known.min()) & (known != known.max())).any())
    # 0, 1, 2, 3+ are categories. Tickets such as 3101 and PC 175 have too many different words.
    different, words = len(np.unique(known)), measures.stray_texts.n_unique()
    few_cells = 4 * strays <= len(known) and (words <= 10 or 50 * strays <= len(known))
    return (different > 5 and few_cells) or (different > 20 and words <= 3)


def _is_continuous(measures: NumberReadings) -> bool:
    numbers = measures.first.numbers
    if measures.first.kind in ("date", "datetime") or not _is_numeric(measures):
        return False
    values = np.unique(numbers[~np.isnan(numbers)])
    if (values != values.round()).any():
        return True
    numbered_classes = values[0] in (0, 1) and values[-1] < 1.25 * len(values)
    return not numbered_classes and (len(values) > 20 or (len(values) >= 8 and 2 * len(values) > len(numbers)))
