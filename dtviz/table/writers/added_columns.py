"""A copy of an .xlsx file with columns added to one sheet.

The new cells go straight into the sheet's XML. A library that loads and saves a workbook would drop the results of
its formulas and round its numbers, and this way every other cell, format and sheet stays exactly as it was.
"""

from collections.abc import Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from rich.cells import cell_len
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from dtviz.errors import TableError
from dtviz.table.cells import SheetPlace
from dtviz.table.notes import log, quoted_list
from dtviz.table.readers.sheet_formatting import WORKBOOK_PART, is_xlsx, sheet_part
from dtviz.table.writers.workbook import SheetColumn, sheet_text, sheet_value

_LEAST_WIDTH, _MOST_WIDTH = 10, 40
_TYPES_PART = "[Content_Types].xml"


def can_add_columns(workbook: bytes) -> bool:
    """Whether it is a plain .xlsx. Under that suffix, Excel refuses a template or a file with macros."""
    if not is_xlsx(workbook):
        return False
    with ZipFile(BytesIO(workbook)) as package:
        return _TYPES_PART in package.namelist() and b"spreadsheetml.sheet.main+xml" in package.read(_TYPES_PART)


def with_added_columns(place: SheetPlace, rows: Sequence[int], columns: Sequence[SheetColumn]) -> bytes:
    """`rows` are the numbers of the sheet's rows, from 1, that the columns' values belong in."""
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
                _add_cell(row, f"{letter}{number}", sheet_value(value)[0], style)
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
        text.text = sheet_text(str(value))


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
