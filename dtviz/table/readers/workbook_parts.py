"""What calamine does not handle in a sheet: hidden columns, OpenDocument's merged cells, and stray far cells."""

import posixpath
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from io import BytesIO, StringIO
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

import numpy as np

from dtviz import limits

# The first and the last cell of a merged range, each as (row, column) from 0.
Range = tuple[tuple[int, int], tuple[int, int]]

WORKBOOK_PART, _RELATIONS_PART = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
# The records BrtBundleSh, BrtColInfo and BrtBeginSheetData of [MS-XLSB].
_XLSB_SHEET, _XLSB_COLUMNS, _XLSB_CELLS = 156, 60, 145
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')
_FILLED_CELL = re.compile(rb'(?s)<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>.*?</c>')
# A smaller sheet is quick to read however empty it is.
_FEWEST_CELLS = 1_000_000
# A sheet that is mostly filled takes more than this for each cell.
_CELL_BYTES = 8
# A cell is far if it lies this many rows or columns beyond twice the extent of nine cells in ten.
_MARGINS = (1000, 100)


def is_opendocument(content: bytes) -> bool:
    return b"opendocument.spreadsheet" in content[:200]


def is_xlsx(content: bytes) -> bool:
    """Whether it is an .xlsx file, perhaps with macros or as a template. An .xlsb file is not."""
    return is_zipfile(BytesIO(content)) and {WORKBOOK_PART, _RELATIONS_PART} <= set(
        ZipFile(BytesIO(content)).namelist()
    )


def hidden_columns(content: bytes, name: str) -> Iterator[int]:
    """The places, from 0, of the columns that the sheet of that name hides."""
    if is_opendocument(content):
        return _hidden_in_opendocument(content, name)
    if is_xlsx(content):
        return _hidden_in_xlsx(content, name)
    return _hidden_in_xlsb(content, name) if content.startswith(b"PK") else _hidden_in_xls(content, name)


def sheet_part(package: ZipFile, name: str) -> str:
    """The member of an .xlsx file that holds the sheet of that name."""
    sheets = ElementTree.fromstring(package.read(WORKBOOK_PART))
    sheet = next(each for each in sheets.iterfind(".//{*}sheet") if each.get("name") == name)
    wanted = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    return _related_part(package, _RELATIONS_PART, wanted)


def _related_part(package: ZipFile, relations: str, wanted: str) -> str:
    target = next(
        each.attrib["Target"] for each in ElementTree.XML(package.read(relations)) if each.get("Id") == wanted
    )
    path = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
    return next(each for each in package.namelist() if each.lower() == path.lower())


def opendocument_merges(content: bytes, name: str) -> Iterator[Range]:
    top = 0
    for row in _opendocument_elements(content, name, "table-row", b"-spanned"):
        left = 0
        for cell in row:
            height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += _number(cell, "columns-repeated")
        top += _number(row, "rows-repeated")


def _hidden_in_xlsx(content: bytes, name: str) -> Iterator[int]:
    with ZipFile(BytesIO(content)) as package, package.open(sheet_part(package, name)) as part:
        for _, element in ElementTree.iterparse(part, ["start"]):
            tag = element.tag.rpartition("}")[2]
            if tag == "sheetData":  # the columns are described before the cells
                return
            if tag == "col" and (element.get("hidden") in ("1", "true") or element.get("width") == "0"):
                yield from range(int(element.get("min", 1)) - 1, min(int(element.get("max", 0)), limits.COLUMNS))


def _hidden_in_xlsb(content: bytes, name: str) -> Iterator[int]:
    with ZipFile(BytesIO(content)) as package:
        # A sheet's record ends in its relation and its name, each after its length.
        ending = struct.pack("<I", len(encoded := name.encode("utf-16-le")) // 2) + encoded
        sheets = (body for kind, body in _records(package.open("xl/workbook.bin")) if kind == _XLSB_SHEET)
        relation = next(body[12 : -len(ending)] for body in sheets if body.endswith(ending)).decode("utf-16-le")
        for kind, body in _records(package.open(_related_part(package, "xl/_rels/workbook.bin.rels", relation))):
            if kind == _XLSB_CELLS:
                return
            if kind == _XLSB_COLUMNS:
                first, last, width, _, flags = struct.unpack_from("<4IH", body)
                if flags & 1 or not width:
                    yield from range(first, min(last + 1, limits.COLUMNS))


def _records(part: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The kind and the body of each record in a member of an .xlsb file."""
    while (kind := _seven_bit_number(part)) is not None:
        yield kind, part.read(_seven_bit_number(part) or 0)


def _seven_bit_number(part: IO[bytes]) -> int | None:
    """A number in bytes of seven bits, lowest first, whose eighth says that more follow. None at the end."""
    number = shift = 0
    while byte := part.read(1):
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return number
        shift += 7
    return None


def _hidden_in_xls(content: bytes, name: str) -> Iterator[int]:
    import xlrd

    with suppress(xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError):  # it is stricter than calamine
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=StringIO())
        yield from (place for place, column in book.sheet_by_name(name).colinfo_map.items() if column.hidden)


def _hidden_in_opendocument(content: bytes, name: str) -> Iterator[int]:
    left = 0
    for column in _opendocument_elements(content, name, "table-column", b'"collapse"'):
        right = min(left + _number(column, "columns-repeated"), limits.COLUMNS)
        if column.get(f"{_TABLE}visibility") == "collapse":
            yield from range(left, right)
        left = right


def _opendocument_elements(content: bytes, name: str, tag: str, sign: bytes) -> Iterator[ElementTree.Element]:
    """A sheet's elements with that tag. Parsing is slow, so there are none unless the file holds the `sign`."""
    with ZipFile(BytesIO(content)) as package:
        xml = package.read("content.xml")
    for sheet in ElementTree.fromstring(xml).iter(f"{_TABLE}table") if sign in xml else ():
        if sheet.get(f"{_TABLE}name") == name:
            yield from sheet.iter(_TABLE + tag)


def _number(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(f"{_TABLE}number-{attribute}", 1))


def without_far_cells(content: bytes) -> tuple[bytes, dict[str, list[str]]]:
    """The workbook without stray cells far from its tables, and their references by member of the package.

    calamine holds every cell up to the last, so one at Z900000 would take gigabytes.
    """
    if not is_xlsx(content):
        return content, {}
    with ZipFile(BytesIO(content)) as package:
        names = package.namelist()
        sparse = (name for name in names if "worksheets/" in name and _claims_more_than_it_holds(package, name))
        found = {name: cells for name in sparse if (cells := _far_cells(package.read(name)))}
        if not found:
            return content, {}
        with ZipFile(stream := BytesIO(), "w") as copy:
            for name in names:
                copy.writestr(name, _without(package.read(name), found.get(name, [])))
    return stream.getvalue(), {name: [(cell[1] + cell[2]).decode() for cell in cells] for name, cells in found.items()}


def _claims_more_than_it_holds(package: ZipFile, name: str) -> bool:
    with package.open(name) as part:
        dimension = _DIMENSION.search(part.read(4000))
    rows, columns = _place(dimension) if dimension else (0, 0)
    return rows * columns > max(_FEWEST_CELLS, package.getinfo(name).file_size // _CELL_BYTES)


def _far_cells(xml: bytes) -> list[re.Match[bytes]]:
    if not (cells := list(_FILLED_CELL.finditer(xml))):
        return []
    places = np.array([_place(cell) for cell in cells])
    is_far = (places > 2 * np.quantile(places, 0.9, axis=0, method="lower") + _MARGINS).any(axis=1)
    return [cells[at] for at in np.flatnonzero(is_far)]


def _place(reference: re.Match[bytes]) -> tuple[int, int]:
    """The row and the column, from 1."""
    return int(reference[2]), reduce(lambda number, letter: 26 * number + letter - ord("@"), reference[1], 0)


def _without(xml: bytes, cells: list[re.Match[bytes]]) -> bytes:
    starts, ends = [0, *(cell.end() for cell in cells)], [*(cell.start() for cell in cells), len(xml)]
    return b"".join(xml[start:end] for start, end in zip(starts, ends, strict=True))
