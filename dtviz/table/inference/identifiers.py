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
# With fewer rows or values than these, a real feature can look like an identifier by chance.
_FEWEST_IN_A_SERIES = 5
_FEWEST_ALL_DIFFERENT = 10
_FEWEST_MOSTLY_UNIQUE = 20


def named_as_identifier(name: str) -> bool:
    return bool(_IDENTIFIER_NAME.fullmatch(name))


def numbers_identify(name: str, numbers: NDArray[np.float64], rows: NDArray[np.intp], first: bool) -> bool:
    """`rows` are the places that the numbers had before rows with no class were left out."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or (known != known.round()).any():
        return False
    if named_as_identifier(name) or (first and _LABEL_NAME.fullmatch(name)):
        return len(np.unique(known)) > 0.9 * len(known)
    if len(numbers) < _FEWEST_IN_A_SERIES:
        return False
    series = [rows, np.arange(len(rows))]
    if first and len(numbers) >= _FEWEST_MOSTLY_UNIQUE:  # row numbers stay row numbers when the rows are shuffled
        numbers = np.sort(numbers)
    return any(np.array_equal(numbers, each + start) for each in series for start in (0, 1))


def judge_texts(name: str, texts: pl.Series, known_rows: int, first: bool) -> Verdict:
    """`texts` are the column's distinct known values."""
    if len(texts) == known_rows:
        if named_as_identifier(name) or (_LABEL_NAME.fullmatch(name) and known_rows > 2):
            return "identifier"
        if first and known_rows >= _FEWEST_IN_A_SERIES and _is_series(texts):
            return "identifier"
        if known_rows >= _FEWEST_ALL_DIFFERENT:
            return "identifier" if first else "mostly-unique"
    if len(texts) >= _FEWEST_MOSTLY_UNIQUE and 2 * len(texts) > known_rows:
        return "mostly-unique"
    return None


def _is_series(texts: pl.Series) -> bool:
    """D1, D2, D3 and the like."""
    return texts.str.contains("[0-9]").all() and texts.str.replace("[0-9]+", "").n_unique() == 1
