"""Writing .xlsx files: a new one from columns, or a copy of the user's own with columns added.

For a new file, xlsxwriter makes the package and its styles. It takes several microseconds and a hundred bytes for each
cell, so the rows are put together here with polars, and go into the file a few thousand at a time.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from io import BytesIO
from math import ceil, isinf, isnan
from typing import Any, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import polars as pl
import xlsxwriter
from lxml import etree
from python_calamine import CellError
from rich.cells import cell_len
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

from dtviz.errors import LimitError, TableError, log, quoted
from dtviz.table.cells import SheetPlace
from dtviz.table.inference.missing import MISSING_WORDS
from dtviz.table.notes import quoted_list
from dtviz.table.readers.workbook_parts import WORKBOOK_PART, is_xlsx, sheet_part

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_POINT_MAY_GROUP = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"
# One that ends in 0, such as 1.10, needs a format to show it.
_SHORT_NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$"
_FINITE = "[0-9]"
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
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
_CELLS_AT_A_TIME, _CELLS_IN_A_PLAIN_ZIP = 100_000, 20_000_000
_SHEET_PART, _STRINGS_PART = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_TEXT_LAYOUT = {"align": "left", "indent": 1}
_BOOLEAN = ' t="b"><v>'
_DAY_0 = datetime(1899, 12, 30)
_MOMENT_FORMATS = (
    (datetime, "yyyy-mm-dd hh:mm:ss"),
    (date, "yyyy-mm-dd"),
    (time, "hh:mm:ss"),
    (timedelta, "[h]:mm:ss"),
)

_LEAST_WIDTH, _MOST_WIDTH = 10, 40
_TYPES_PART = "[Content_Types].xml"


class SheetColumn(NamedTuple):
    """A column to write. With `is_typed`, the text of a Series stands for the numbers and dates that it spells."""

    heading: str
    values: list[Any] | pl.Series
    number_format: str | None = None
    is_typed: bool = False


def is_typed(texts: pl.Series, may_group_with_point: bool = False) -> bool:
    """Whether every cell is plainly a number, a date or missing. With one 007 in a column, it all stays text."""
    is_number = texts.str.contains(f"^{_PLAIN_NUMBER.pattern}$")
    if may_group_with_point:
        is_number &= ~texts.str.contains(_POINT_MAY_GROUP)
    others = texts.filter(~is_number).unique()
    return all(_iso_moment(text) or text.strip().lower() in ("", "?", *MISSING_WORDS) for text in others)


def typed_values(values: list[Any]) -> list[Any]:
    """The values, with their text as numbers or dates if it `is_typed`."""
    typed = {text: _typed(text) for text in {value for value in values if isinstance(value, str)}}
    if not typed or not is_typed(pl.Series(list(typed))):
        return values
    return [typed[value] if isinstance(value, str) else value for value in values]


def _typed(text: str) -> Any:
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else _iso_moment(text) or text


def _iso_moment(text: str) -> date | None:
    try:
        return (date if len(text) == 10 else datetime).fromisoformat(text) if _ISO_DATE.fullmatch(text) else None
    except ValueError:
        return None


def workbook_bytes(columns: Sequence[SheetColumn], wrap: bool = False) -> bytes:
    """A new workbook. With `wrap`, a column of long texts is set in several lines."""
    if columns and len(columns[0].values) >= _SHEET_ROWS:
        raise LimitError(f"A sheet holds {_SHEET_ROWS - 1:,} rows, and the table has more. Write .csv or .parquet.")
    widths = list(map(_width, columns))
    cells, stream = _CellWriter(wrap), BytesIO()
    before, after = _package(widths, []).read(_SHEET_PART).decode().split("<sheetData/>")
    rows = len(columns[0].values) if columns else 0
    before = before.replace(
        '<dimension ref="A1"/>', f'<dimension ref="A1:{xl_rowcol_to_cell(rows, max(len(columns) - 1, 0))}"/>'
    )
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as package:
        with package.open(_SHEET_PART, "w", force_zip64=rows * len(columns) > _CELLS_IN_A_PLAIN_ZIP) as sheet:
            sheet.write(f"{before}<sheetData>".encode())
            sheet.write(_rows([pl.Series([cells.heading(column)]) for column in columns], 1))
            step = _CELLS_AT_A_TIME // (len(columns) or 1)
            for start in range(0, rows, step):
                part = [column._replace(values=column.values[start : start + step]) for column in columns]
                heights = _heights(part, widths) if wrap else None
                sheet.write(_rows(list(map(cells.column, part)), start + 2, heights))
            sheet.write(f"</sheetData>{after}".encode())
        styled = _package(widths, list(cells.styles))
        for name in styled.namelist():
            if name != _SHEET_PART:
                content = cells.shared_strings() if name == _STRINGS_PART else styled.read(name)
                package.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return stream.getvalue()


def _package(widths: Sequence[int], styles: Sequence[tuple]) -> ZipFile:
    """A workbook with a sample of each style, which xlsxwriter numbers from 1 in the order of the cells."""
    stream = BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same table gives the same bytes
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width + _PADDING)
        for row, style in enumerate(styles):
            sheet.write_string(row, 0, "text", book.add_format({"valign": "top", **dict(style)}))
    return ZipFile(stream)


def _rows(columns: Sequence[pl.Series], first: int, heights: pl.Series | None = None) -> bytes:
    """The XML of some rows. Each column holds what follows its cells' references."""
    if not columns:
        return b""
    number = pl.int_range(first, first + len(columns[0]), eager=True).cast(pl.String)
    height = pl.lit("") if heights is None else ' ht="' + heights.cast(pl.String) + '" customHeight="1"'
    cells = [
        pl.concat_str(pl.lit(f'<c r="{xl_col_to_name(place)}'), number, each) for place, each in enumerate(columns)
    ]
    row = [pl.lit('<row r="'), number, pl.lit('"'), height, pl.lit(">"), *cells, pl.lit("</row>")]
    return pl.select(pl.concat_str(row, ignore_nulls=True).str.join()).item().encode()


class _CellWriter:
    """Writes each cell from the end of its reference on. An empty cell is None."""

    def __init__(self, wrap: bool) -> None:
        self.styles: dict[tuple, int] = {}
        self._texts: dict[str, int] = {}
        self._text_style = {"text_wrap": wrap, **_TEXT_LAYOUT}

    def heading(self, column: SheetColumn) -> str:
        first = next((value for value in _shown(column) if value not in (None, "")), None)
        layout = _TEXT_LAYOUT if isinstance(first, str) else {"align": "right"}
        return self._text(column, column.heading, {"bold": True, "bottom": 1, **layout})

    def column(self, column: SheetColumn) -> pl.Series:
        values = column.values
        if isinstance(values, list) or not (
            values.dtype == pl.String or values.dtype.is_float() or values.dtype.is_integer()
        ):
            repeated = lru_cache(typed=True)(partial(self._cell, column))
            cells = [repeated(each) if type(each) in (str, int) else self._cell(column, each) for each in values]
            return pl.Series(cells, dtype=pl.String)
        # Most numbers can stand in the sheet as they are written. Any other value is worked out once.
        texts = values.cast(pl.String)
        as_written = texts.str.contains(_FINITE if values.dtype.is_float() else _SHORT_NUMBER)
        as_written &= values.dtype.is_float() or texts.str.len_bytes() <= _DIGITS
        as_written &= column.is_typed or values.dtype != pl.String
        others = values.filter(~as_written).unique()
        cells = [self._cell(column, _typed(each) if column.is_typed else each) for each in others]
        written = self._number_start(column, None) + texts + "</v></c>"
        if not cells:
            return written
        worked_out = texts.replace_strict(others.cast(pl.String), cells, default=None, return_dtype=pl.String)
        return written.zip_with(as_written.fill_null(False), worked_out)

    def _cell(self, column: SheetColumn, given: Any) -> str | None:
        value, number_format = _sheet_value(given)
        if value is None:
            return None
        if isinstance(value, str):
            return self._text(column, value, self._text_style)  # never a formula or a link
        if isinstance(value, CellError):
            return f'" t="e"><v>{escape(value.value)}</v></c>'
        start = self._number_start(column, number_format)
        if isinstance(value, bool):
            return f"{start.replace('><v>', _BOOLEAN)}{value:d}</v></c>"
        return f"{start}{value if isinstance(value, float) else _days(value)!r}</v></c>"

    def _number_start(self, column: SheetColumn, number_format: str | None) -> str:
        return f'" s="{self._style({"num_format": column.number_format or number_format or "General"})}"><v>'

    def _text(self, column: SheetColumn, text: str, style: dict[str, Any]) -> str:
        if len(text) > _CELL_CHARACTERS:
            raise LimitError(f"Column {quoted(column.heading)} has text too long for a sheet. Write .csv instead.")
        return f'" s="{self._style(style)}" t="s"><v>{self._texts.setdefault(text, len(self._texts))}</v></c>'

    def shared_strings(self) -> str:
        items = (f'<si><t xml:space="preserve">{escape(_sheet_text(text))}</t></si>' for text in self._texts)
        return f'<?xml version="1.0" encoding="UTF-8"?><sst xmlns="{_NAMESPACE}">{"".join(items)}</sst>'

    def _style(self, properties: dict[str, Any]) -> int:
        return self.styles.setdefault(tuple(properties.items()), len(self.styles) + 1)


def _sheet_text(text: str) -> str:
    """With Excel's own escapes for what XML cannot hold."""
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _days(moment: date | time | timedelta) -> float:
    """As a sheet holds it: since its day 0, or since midnight."""
    if isinstance(moment, time):
        moment = datetime.combine(_DAY_0, moment)
    elif isinstance(moment, date) and not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return (moment if isinstance(moment, timedelta) else moment.replace(tzinfo=None) - _DAY_0) / timedelta(days=1)


def _heights(columns: Sequence[SheetColumn], widths: Sequence[int]) -> pl.Series:
    """Not every program fits a row to its wrapped text."""
    lines = [
        [ceil(cell_len(value) / width) if isinstance(value, str) else 1 for value in column.values]
        for column, width in zip(columns, widths, strict=True)
    ]
    return pl.Series(np.minimum(np.max(lines, axis=0, initial=1) * _LINE_POINTS + 1, _TALLEST_ROW))


def _shown(column: SheetColumn) -> list[Any]:
    """The first values, as the sheet will hold them."""
    values = list(column.values[:_MEASURED_ROWS])
    return [value and _typed(value) for value in values] if column.is_typed else values


def _width(column: SheetColumn) -> int:
    """In digits. xlsxwriter's autofit knows neither Chinese nor number formats, and so leaves ### in cells."""
    widths = [cell_len(column.heading), 1]
    for value, number_format in map(_sheet_value, _shown(column)):
        number_format = column.number_format or number_format or ""
        if isinstance(value, float):
            widths.append(max(len(f"{value:,.0f}") + len(number_format.partition(".")[2]) + 2, len(f"{value:.6g}")))
        elif value is not None:  # a date's format is as long as what it shows
            widths.append(len(number_format) + 2 if number_format else cell_len(str(value)))
    return min(max(widths), _WIDEST_COLUMN)


def _sheet_value(value: Any) -> tuple[Any, str | None]:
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


def can_add_columns(workbook: bytes) -> bool:
    """Whether it is a plain .xlsx. Under that suffix, Excel refuses a template or a file with macros."""
    if not is_xlsx(workbook):
        return False
    with ZipFile(BytesIO(workbook)) as package:
        return _TYPES_PART in package.namelist() and b"spreadsheetml.sheet.main+xml" in package.read(_TYPES_PART)


def with_added_columns(place: SheetPlace, rows: Sequence[int], columns: Sequence[SheetColumn]) -> bytes:
    """A copy of the workbook with the columns' values in these `rows` of the sheet, which count from 1.

    The new cells go straight into the sheet's XML. A library that loads and saves a workbook would drop the results of
    its formulas and round its numbers, and this way every other cell, format and sheet stays exactly as it was.
    """
    stream = BytesIO()
    with ZipFile(BytesIO(place.workbook)) as package, ZipFile(stream, "w") as copy:
        sheets = [each.get("name") for each in _parsed(package, WORKBOOK_PART).iter("{*}sheet")]
        sheets.remove(place.name)
        part = sheet_part(package, place.name)
        if sheets:
            log.info(f"The .xlsx file is a copy of the workbook, so it also holds {quoted_list(sheets)}.")
        sheet = _parsed(package, part)
        _add_columns(sheet, place, rows, columns)
        edited = etree.tostring(sheet, xml_declaration=True, encoding="UTF-8", standalone=True)
        for entry in package.infolist():
            copy.writestr(entry, edited if entry.filename == part else package.read(entry), ZIP_DEFLATED)
    return stream.getvalue()


def _parsed(package: ZipFile, part: str) -> Any:
    try:
        return etree.fromstring(package.read(part), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:  # the reader is more lenient
        raise TableError("The workbook is damaged, so it cannot be copied. Save it again, or write .csv.") from None


def _add_columns(sheet: Any, place: SheetPlace, rows: Sequence[int], columns: Sequence[SheetColumn]) -> None:
    letters = [xl_col_to_name(place.width + offset) for offset in range(len(columns))]
    values: dict[int | None, Sequence[Any]] = dict(
        zip(rows, zip(*(each.values for each in columns), strict=True), strict=True)
    )
    values[place.header_row] = [column.heading for column in columns]
    number = 0
    for row in sheet.find("{*}sheetData").iterfind("{*}row"):
        number = int(row.get("r", number + 1))
        if number in values:
            far = _cut_after(row, place.width, len(columns))
            # The new headings look like the user's.
            style = row[-1].get("s") if number == place.header_row and len(row) else None
            for letter, value in zip(letters, values[number], strict=True):
                _add_cell(row, f"{letter}{number}", _sheet_value(value)[0], style)
            row.extend(far)
    if (dimension := sheet.find("{*}dimension")) is not None:
        dimension.set("ref", f"A1:{letters[-1]}{number}")
    _set_widths(sheet, place.width, columns)


def _cut_after(row: Any, width: int, added: int) -> list[Any]:
    """Removes the cells past the last column, which hold only formatting. Gives any far cell, to be put back."""
    row.attrib.pop("spans", None)
    far: list[Any] = []
    for cell in row.iterchildren("{*}c", reversed=True):
        place = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else row.index(cell)
        if place < width:
            break
        row.remove(cell)
        if len(cell) and place >= width + added:
            far.insert(0, cell)
    return far


def _add_cell(row: Any, reference: str, value: Any, style: str | None) -> None:
    if value is None:
        return
    cell = _child(row, "c", r=reference, **({"s": style} if style else {}))
    if isinstance(value, bool):
        cell.set("t", "b")
        _child(cell, "v").text = str(int(value))
    elif isinstance(value, float):
        _child(cell, "v").text = repr(value).removesuffix(".0")
    else:
        cell.set("t", "inlineStr")
        text = _child(_child(cell, "is"), "t", **{"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
        text.text = _sheet_text(str(value))


def _set_widths(sheet: Any, first: int, columns: Sequence[SheetColumn]) -> None:
    """Unless the sheet already says how wide those columns are."""
    widths = sheet.find("{*}cols")
    if widths is None:
        widths = _child(sheet, "cols")
        sheet.find("{*}sheetData").addprevious(widths)
    elif any(int(each.get("max")) > first for each in widths.iterfind("{*}col")):
        return
    for number, column in enumerate(columns, first + 1):
        longest = max(cell_len(each) for each in {column.heading, *column.values} if isinstance(each, str))
        width = min(max(longest, _LEAST_WIDTH), _MOST_WIDTH) + 2
        _child(widths, "col", min=str(number), max=str(number), width=str(width), customWidth="1")


def _child(parent: Any, name: str, **attributes: str) -> Any:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, parent.tag[: parent.tag.find("}") + 1] + name, attributes)
