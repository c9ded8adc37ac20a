"""SPSS, Stata and SAS files to cells, with their value labels."""

import re
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from dtviz.errors import TableError, log, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn
from dtviz.table.notes import listed
from dtviz.table.readers.frames import memory_cells, raw_column


class LabelledFormat(NamedTuple):
    """A program's format. `start` matches a file's first bytes, and `reader` is pyreadstat's function for it."""

    program: str
    start: bytes
    reader: str


_FORMATS = (
    LabelledFormat("SPSS", rb"\$FL[23]", "read_sav"),
    LabelledFormat("Stata", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", "read_dta"),
    LabelledFormat("SAS", rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat"),
    LabelledFormat("SAS", rb"HEADER RECORD\*{7}LIB", "read_xport"),
)


def labelled_format(content: bytes) -> LabelledFormat | None:
    return next((each for each in _FORMATS if re.match(each.start, content)), None)


def labelled_cells(content: bytes, format: LabelledFormat, path: Path, encoding: str | None) -> Cells:
    """Values that the file declares to be missing are missing."""
    try:
        import pyreadstat
    except ImportError:
        raise TableError(
            f"The file is from {format.program}. To read it, run `pip install pyreadstat`, or save it as CSV."
        ) from None
    catalog = _sas_catalog(path) if format.program == "SAS" else None
    try:
        frame, about = getattr(pyreadstat, format.reader)(BytesIO(content), encoding=encoding, output_format="polars")
        labels = about.variable_value_labels
        if catalog:
            log.info(f"Took the value labels from {quoted(catalog.name)}.")
            by_format = pyreadstat.read_sas7bcat(catalog, encoding=encoding, output_format="polars")[1].value_labels
            # A column's format may end in a width, as in YESNO3.
            labels = {
                name: by_format.get(each.rstrip("0123456789."), {}) for name, each in about.variable_to_label.items()
            }
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise TableError(
            f"Cannot read the {format.program} file: {str(error).rstrip('.')}. "
            f"Save it again, or give its {option_text('encoding')}."
        ) from None
    cells = memory_cells(pl.DataFrame([_whole_where_possible(column) for column in frame]))
    columns = (
        _with_labels(column, labels.get(name, {}), about.variable_measure.get(name) == "ordinal")
        for column, name in zip(cells.columns, frame.columns, strict=True)
    )
    return replace(cells, columns=tuple(columns), companions=(catalog,) if catalog else ())


def _sas_catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    return next(filter(Path.is_file, (path.parent / f"{stem}.sas7bcat" for stem in (path.stem, "formats"))), None)


def _whole_where_possible(column: pl.Series) -> pl.Series:
    """SPSS and SAS hold every number as a float, and a class should read 1, not 1.0."""
    is_whole = column.dtype.is_float() and ((column % 1 == 0) & (column.abs() < 2**53)).all()
    return column.cast(pl.Int64) if is_whole else column


def _with_labels(column: RawColumn, labels: Mapping[Any, str], is_ordinal: bool) -> RawColumn:
    """Categories, if most of its values have a label. A scale with only its two ends labelled stays a number."""
    codes = column.cells.drop_nulls().unique().sort().to_list() if labels else []
    if not (labelled := [code for code in codes if labels.get(code)]):
        return column
    if 2 * len(labelled) <= len(codes):
        meanings = listed([f"{code} is {quoted(labels[code])}" for code in labelled], 4)
        log.info(f"Most values of {quoted(column.name)} have no label, so all stay as they are, though {meanings}.")
        return column
    texts = [labels.get(code) or str(code) for code in codes]
    cells = column.cells.replace_strict(codes, texts, return_dtype=pl.String)
    values = tuple(dict.fromkeys(texts))
    return replace(raw_column(column.name, cells), categorical=True, values=values, order=values if is_ordinal else ())
