"""Columns of Python values to a new .xlsx file."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from io import BytesIO
from math import isinf, isnan
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from python_calamine import CellError

from dtviz.errors import LimitError, quoted
from dtviz.table.inference.missing import MISSING_WORDS

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_POINT_MAY_GROUP = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?")
# Excel's own limits. Its calendar is wrong before this day.
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_DIGITS = 15
_FIRST_DAY = (1900, 3)
_WRAP_CHARACTERS = 60
_MOMENT_FORMATS = (
    (datetime, "yyyy-mm-dd hh:mm:ss"),
    (date, "yyyy-mm-dd"),
    (time, "hh:mm:ss"),
    (timedelta, "[h]:mm:ss"),
)


class SheetColumn(NamedTuple):
    heading: str
    values: list[Any]
    number_format: str | None = None


def typed_values(values: list[Any], may_group_with_point: bool = False) -> list[Any]:
    """A column of text as numbers or dates, if every cell is plainly one. With one 007 in it, it all stays text."""
    typed: dict[str, Any] = {}
    for text in {value for value in values if isinstance(value, str)}:
        if _PLAIN_NUMBER.fullmatch(text) and not (may_group_with_point and _POINT_MAY_GROUP.fullmatch(text)):
            typed[text] = Decimal(text)
        elif moment := _iso_moment(text):
            typed[text] = moment
        elif text.strip().lower() not in ("", "?", *MISSING_WORDS):
            return values
    return [typed.get(value, value) if isinstance(value, str) else value for value in values]


def _iso_moment(text: str) -> date | None:
    try:
        return (date if len(text) == 10 else datetime).fromisoformat(text) if _ISO_DATE.fullmatch(text) else None
    except ValueError:
        return None


def workbook_bytes(columns: Sequence[SheetColumn], wrap: bool = False) -> bytes:
    """With `wrap`, a column of long texts is set in several lines."""
    if columns and len(columns[0].values) >= _SHEET_ROWS:
        raise LimitError(f"A sheet holds {_SHEET_ROWS - 1:,} rows, and the table has more. Write .csv or .parquet.")
    stream = BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True, "remove_timezone": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same table gives the same bytes
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        style_for = cache(lambda number_format: number_format and book.add_format({"num_format": number_format}))
        for place, column in enumerate(columns):
            longest = max((len(value) for value in column.values if isinstance(value, str)), default=0)
            if longest > _CELL_CHARACTERS:
                raise LimitError(f"Column {quoted(column.heading)} has text too long for a sheet. Write .csv instead.")
            text_style = book.add_format({"text_wrap": True}) if wrap and longest > _WRAP_CHARACTERS else None
            sheet.write_string(0, place, column.heading, bold)
            for row, (value, number_format) in enumerate(map(sheet_value, column.values), 1):
                if isinstance(value, str):
                    sheet.write_string(row, place, value, text_style)  # never a formula or a link
                elif isinstance(value, CellError):
                    sheet.write_formula(row, place, f"={value.value}", None, value.value)
                elif value is not None:
                    sheet.write(row, place, value, style_for(column.number_format or number_format))
        sheet.freeze_panes(1, 0)
        sheet.autofit(450 if wrap else 300)
    return stream.getvalue()


def sheet_value(value: Any) -> tuple[Any, str | None]:
    """What a sheet can hold of the value, and the number format that shows it. What it would alter stays text."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | bool | CellError):
        return (None if value == "" else value), None
    if isinstance(value, float):
        return (None if isnan(value) else str(value) if isinf(value) else value), None
    if isinstance(value, int | Decimal):
        _, digits, exponent = Decimal(value).as_tuple()
        if not isinstance(exponent, int) or len(digits) > _DIGITS:
            return str(value), None
        return float(value), (f"0.{'0' * -exponent}" if exponent < 0 and not digits[-1] else None)  # 1.10
    if isinstance(value, date) and (value.year, value.month) < _FIRST_DAY:
        return str(value), None
    return next(((value, shown) for kind, shown in _MOMENT_FORMATS if isinstance(value, kind)), (str(value), None))
