"""Columns that name rows and do not describe them. A tree would split on one at once, and learn nothing."""

import re
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

Verdict = Literal["identifier", "mostly-unique"] | None

_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[-_ .])?(id|uuid)|no\.?|nr\.?|[#№]|index|idx|rid|tid|uid|row( ?(no\.?|number|names?))?)"
    r"|Unnamed: 0|column 1"  # a first column with no name, as pandas and dtviz call it
    r"|.*[a-z\u4e00-\u9fff](Id|ID)|.*[\u4e00-\u9fff]id|.*(编号|編號|序号|序號|学号|學號|工号|单号|证号|账号|卡号|番号|번호)"
)
_LABEL_NAME = re.compile(r"(?i)name|example|instance|姓名|名字|名称|名稱|样本|样例|名前")
# Names for a column of whole numbers that count the rows off, as the days of the play-tennis table do.
_SERIAL_NAME = re.compile(
    r"(?i)(day|case|obs|observation|record|sample|example|instance|serial|trial|s/?n)([-_ .]*(no\.?|num|number|#))?"
    r"|.+[-_ .](no\.?|#)|天|日|第几天|第幾天|天次|日次|序|号|號"
)
# Longer numbers may be telephone or identity numbers.
_SERIAL_NUMBER = r"[0-9]{1,7}(\.0)?"
_SERIAL = re.compile(rf"(\D{{0,8}}){_SERIAL_NUMBER}")

# With fewer rows or values than these, a real feature can look like an identifier by chance.
_FEWEST_ROWS = 5
_MANY_VALUES = 20
# A value in fewer rows than this points to individuals.
_FEWEST_ROWS_OF_A_VALUE = 5


def may_number_the_rows(name: str) -> bool:
    return named_as_identifier(name) or bool(_SERIAL_NAME.fullmatch(name))


def named_as_identifier(name: str) -> bool:
    return bool(_IDENTIFIER_NAME.fullmatch(name))


def numbers_identify(name: str, numbers: NDArray[np.float64], rows: NDArray[np.intp], first: bool) -> bool:
    """`rows` are the places that the numbers had before any row was left out."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or (known != known.round()).any():
        return False
    if named_as_identifier(name) or (first and _LABEL_NAME.fullmatch(name)):
        return len(np.unique(known)) > 0.9 * len(known)
    if _SERIAL_NAME.fullmatch(name) and len(np.unique(known)) == len(known) > 2:
        return True
    if len(numbers) < _FEWEST_ROWS:
        return False
    if first and len(numbers) >= _MANY_VALUES:  # row numbers stay row numbers when the rows are shuffled
        numbers = np.sort(numbers)
    series = (rows, np.arange(len(rows)))
    return any(np.array_equal(numbers, each + start) for each in series for start in (0, 1))


def judge_texts(name: str, stored: NDArray[np.integer], samples: NDArray[np.integer], first: bool) -> Verdict:
    """For each known value of a text column, `stored` is how many rows hold it, and `samples` what they stand for."""
    if (stored == 1).all() and (named_as_identifier(name) or (_LABEL_NAME.fullmatch(name) and len(stored) > 2)):
        return "identifier"
    if (samples == 1).all() and len(samples) >= _FEWEST_ROWS:
        return "identifier" if first else "mostly-unique"
    return "mostly-unique" if has_many_rare_values(samples) else None


def has_many_rare_values(samples: NDArray[np.integer]) -> bool:
    return len(samples) >= _MANY_VALUES and 2 * int((samples < _FEWEST_ROWS_OF_A_VALUE).sum()) > len(samples)


def are_serial_numbers(ids: pl.Series) -> bool:
    """Whether the ids are such as 1, 2, 3 or D1, D2, D3, which tell nothing of anyone."""
    known = ids.filter(ids != "")
    first = _SERIAL.fullmatch(known[0]) if len(known) else None
    return first is not None and known.str.contains(f"^{pl.escape_regex(first[1])}{_SERIAL_NUMBER}$").all()
