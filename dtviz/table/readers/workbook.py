"""Excel and OpenDocument workbooks to cells."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from dtviz.errors import TableError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.cells import Cells, check_width
from dtviz.table.notes import listed, log
from dtviz.table.readers.header import cells_under_header

if TYPE_CHECKING:
    from fastexcel import ExcelReader


def workbook_cells(content: bytes, sheet: str | None) -> Cells:
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        name = _first_sheet(book) if sheet is None else _named_sheet(book.sheet_names, str(sheet))
        texts, numbers = (
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
            for dtype in ("string", "float")
        )
    except fastexcel.FastExcelError:
        raise TableError(
            "The file is not a workbook that can be read: it may be damaged, have a password, or be a zip archive. "
            "Save it again as .xlsx or CSV."
        ) from None
    if texts.is_empty():
        raise TableError(f"The sheet {quoted(name)} is empty. Choose another with {option_text('sheet')}.")
    check_width(texts.width)
    grid = [_as_shown(text, number) for text, number in zip(texts, numbers, strict=True)]
    return cells_under_header(grid, np.arange(texts.height) + 1, "row")


def _named_sheet(names: list[str], sheet: str) -> str:
    by_place = {str(place): name for place, name in enumerate(names, 1)}
    if sheet not in names and sheet not in by_place:
        raise TableError(unknown("sheet", sheet, names))
    return sheet if sheet in names else by_place[sheet]


def _first_sheet(book: "ExcelReader") -> str:
    """The first visible sheet that is big enough to be a table, which a cover sheet seldom is."""
    names = book.sheet_names
    if len(names) == 1:
        return names[0]
    sheets = (book.load_sheet(name, header_row=None, dtypes="string") for name in names)
    name = next((each.name for each in sheets if each.visible == "visible" and min(each.width, each.height) > 1), None)
    if name is None:
        raise TableError(f"No visible sheet of the workbook holds a table. Name one with {option_text('sheet')}.")
    others = listed([quoted(other) for other in names if other != name])
    log.warning(f"Read the sheet {quoted(name)}. {option_text('sheet')} chooses another: {others}.")
    return name


def _as_shown(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel's text rounds numbers to nine decimals, lowers TRUE, and gives every date a time."""
    text, number = pl.col("text"), pl.col("number")
    shown = (
        pl.when(text.is_in(["true", "false"]) & number.is_not_null())
        .then(text.str.to_uppercase())
        .when((text.cast(pl.Float64, strict=False) - number).abs() > number.abs() * 1e-14)
        .then(number.cast(pl.String))
        .otherwise(text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"))
    )
    return pl.DataFrame({"text": texts, "number": numbers}).select(shown).to_series()
