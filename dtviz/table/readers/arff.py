"""Weka's ARFF files to cells, with their declared types and values."""

import re
from typing import TextIO

import numpy as np
import polars as pl

from dtviz.errors import TableError
from dtviz.table.cells import Cells, RawColumn, column_names
from dtviz.table.spelling import PADDING

# liac-arff knows no dates, so they are read as text and then like any other file's dates.
_DATE_ATTRIBUTE = re.compile(r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.IGNORECASE)
_KEYWORD = re.compile(r"^\s*(@\w+)\s+")


def is_arff(text: TextIO) -> bool:
    lines = (line.strip(PADDING) for line in text)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    text.seek(0)
    return first.lower().startswith("@relation")


def arff_cells(text: TextIO) -> Cells:
    import arff

    lines = [_DATE_ATTRIBUTE.sub(r"\1string", _KEYWORD.sub(r"\1 ", line.strip(PADDING))) for line in text]
    try:
        relation = arff.load(lines)
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        line = getattr(error, "line", -1)
        raise TableError(
            f"The ARFF file is not valid{f' at line {line}' if line > 0 else ''}. Check that each @attribute has a "
            "new name and a type, and that each row has one declared value for each."
        ) from None
    rows = relation["data"]
    names = column_names([name for name, _ in relation["attributes"]])
    columns = []
    for place, (_, declared) in enumerate(relation["attributes"]):
        cells = [row[place] for row in rows]
        if isinstance(declared, list):
            values = tuple(value for value in declared if value is not None)
            columns.append(RawColumn(names[place], pl.Series(cells, dtype=pl.String), categorical=True, values=values))
        elif declared == "STRING":
            columns.append(RawColumn(names[place], pl.Series(cells, dtype=pl.String)))
        else:
            columns.append(RawColumn(names[place], pl.Series(np.array(cells, float), nan_to_null=True), numeric=True))
    return Cells(tuple(columns), np.arange(len(rows)) + 1)
