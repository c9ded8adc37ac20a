"""Columns of Python values to a new .xlsx file."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from io import BytesIO
from math import ceil, isinf, isnan
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from python_calamine import CellError
from rich.cells import cell_len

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
_TALLEST_ROW = 409
# Widths are in digits, and heights in points.
_WIDEST_COLUMN, _PADDING, _LINE_POINTS = 70, 3, 15
_MEASURED_ROWS = 1000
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
        sheet = book.add_worksheet()
        style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        heights = [1] * (len(columns[0].values) if wrap and columns else 0)
        for place, column in enumerate(columns):
            if any(isinstance(value, str) and len(value) > _CELL_CHARACTERS for value in column.values):
                raise LimitError(f"Column {quoted(column.heading)} has text too long for a sheet. Write .csv instead.")
            width = _width(column)
            is_text = isinstance(next((value for value in column.values if value not in (None, "")), None), str)
            sheet.set_column(place, place, width + _PADDING)
            text_layout = {"align": "left", "indent": 1}
            heading_layout = text_layout if is_text else {"align": "right"}
            sheet.write_string(0, place, column.heading, style(bold=True, bottom=1, **heading_layout))
            text_style = style(text_wrap=wrap, **text_layout)
            for row, (value, number_format) in enumerate(map(sheet_value, column.values), 1):
                if isinstance(value, str):
                    sheet.write_string(row, place, value, text_style)  # never a formula or a link
                    if wrap:
                        heights[row - 1] = max(heights[row - 1], ceil(cell_len(value) / width))
                elif isinstance(value, CellError):
                    sheet.write_formula(row, place, f"={value.value}", None, value.value)
                elif value is not None:
                    sheet.write(row, place, value, style(num_format=column.number_format or number_format or "General"))
        for row, lines in enumerate(heights, 1):  # not every program fits a row to its wrapped text
            sheet.set_row(row, min(lines * _LINE_POINTS + 1, _TALLEST_ROW))
        sheet.freeze_panes(1, 0)
    return stream.getvalue()


def _width(column: SheetColumn) -> int:
    """In digits. xlsxwriter's autofit knows neither Chinese nor number formats, and so leaves ### in cells."""
    widths = [cell_len(column.heading), 1]
    for value, number_format in map(sheet_value, column.values[:_MEASURED_ROWS]):
        number_format = column.number_format or number_format or ""
        if isinstance(value, float):
            widths.append(max(len(f"{value:,.0f}") + len(number_format.partition(".")[2]) + 2, len(f"{value:.6g}")))
        elif value is not None:  # a date's format is as long as what it shows
            widths.append(len(number_format) + 2 if number_format else cell_len(str(value)))
    return min(max(widths), _WIDEST_COLUMN)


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
