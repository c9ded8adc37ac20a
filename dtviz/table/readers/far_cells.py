"""Stray cells far from a sheet's table. calamine holds every cell up to the last, so one at Z900000 takes gigabytes."""

import re
from functools import reduce
from io import BytesIO
from zipfile import ZipFile

import numpy as np

from dtviz.table.readers.sheet_formatting import is_xlsx

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')
_FILLED_CELL = re.compile(rb'(?s)<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>.*?</c>')
# A smaller sheet is quick to read however empty it is.
_FEWEST_CELLS = 1_000_000
# A sheet that is mostly filled takes more than this for each cell.
_CELL_BYTES = 8
# A cell is far if it lies this many rows or columns beyond twice the extent of nine cells in ten.
_MARGINS = (1000, 100)


def without_far_cells(content: bytes) -> tuple[bytes, dict[str, list[str]]]:
    """The workbook without them, and for each member of the package that had any, their references."""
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
