"""The target: which rows have one, and whether it is a class or a number."""

import numpy as np
from numpy.typing import NDArray

from dtviz import limits
from dtviz.errors import LimitError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.inference.candidates import NumericCandidate
from dtviz.table.inference.column_types import ColumnTypes
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.inference.features import is_numeric, read_categories
from dtviz.table.inference.roles import Roles
from dtviz.table.model import Column
from dtviz.table.notes import log
from dtviz.table.values import TIME_KINDS


def read_target(types: ColumnTypes, roles: Roles, counts: NDArray[np.int64] | None) -> Column:
    column, name = types.cells.by_name[roles.target], quoted(roles.target)
    samples = len(types.cells) if counts is None else int(counts.sum())
    candidate = types.candidates.get(column.name)
    free = not column.categorical and column.name not in roles.categorical
    if column.name in roles.numeric or (candidate and free and _is_continuous(candidate, samples)):
        advice = f"Fix it, list it with {option_text('missing')}, or give {option_text('categorical', column.name)}."
        numbers = types.numeric(column, advice)
        if numbers.kind in TIME_KINDS:
            raise TableError(
                f"The target {name} holds dates or times, and a tree predicts classes or plain numbers. "
                "Write it as a number, such as of days or minutes."
            )
        largest = np.abs(numbers.numbers[~numbers.missing]).max(initial=0)
        if largest and abs(np.log10(largest)) > limits.TARGET_EXPONENT:
            raise LimitError(
                f"The numbers in {name} reach {largest:.3g}, too {'large' if largest > 1 else 'small'} to work with. "
                "Give them in another unit, or as logarithms."
            )
        return numbers
    classes = read_categories(column, distinct_texts(column.cells), types, limits.CLASSES)
    if classes is None:
        raise LimitError(
            f"The target {name} has over {limits.CLASSES:,} classes. Name another column with {option_text('target')}."
        )
    is_guessed = types.cells.from_file and types.options.target is None
    if len(classes.values) == samples >= 10 or (len(classes.values) == 1 and is_guessed):
        which = "a class of its own" if len(classes.values) > 1 else "the same class"
        log.warning(
            f"Every row has {which} in {name}. If that is not the target, name it with {option_text('target')}."
        )
    elif candidate and free and candidate.is_plain_numbers and len(classes.values) > 5:
        log.info(
            f"Took each number in {name} as a class. To predict it as a number: {option_text('numeric', column.name)}."
        )
    return classes


def _is_continuous(candidate: NumericCandidate, samples: int) -> bool:
    """Whether the numbers are measurements, and not the names of classes as 0, 1, 2 are."""
    if candidate.first.kind in TIME_KINDS or not is_numeric(candidate):
        return False
    values = np.unique(candidate.known)
    if candidate.strays_are_infinite or (values != values.round()).any():
        return True
    numbered_classes = values[0] in (0, 1) and values[-1] < 1.25 * len(values)
    return not numbered_classes and (len(values) > 20 or (len(values) >= 8 and 2 * len(values) > samples))
