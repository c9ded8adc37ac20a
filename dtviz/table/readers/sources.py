"""Any source to its Cells: finds the file, and picks the reader."""

import os
import sys
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

from dtviz import limits, progress
from dtviz.bundled import DATASETS
from dtviz.errors import LimitError, OptionError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells
from dtviz.table.datasets import list_datasets
from dtviz.table.options import ReadOptions
from dtviz.table.readers.arff import arff_cells, is_arff
from dtviz.table.readers.delimited import delimited_cells
from dtviz.table.readers.frames import memory_cells, parquet_cells
from dtviz.table.readers.text import open_text
from dtviz.table.readers.workbook import workbook_cells

# A file's first bytes tell its format, because standard input has no suffix and exports often have the wrong one.
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"


def load_cells(source: Any, options: ReadOptions) -> Cells:
    columns = options.columns
    progress.report("Reading")
    if not isinstance(source, str | os.PathLike):
        cells = memory_cells(source, columns)
    elif columns is not None:
        raise OptionError("columns= names the cells of a list of rows or an array. A file has its names in its header.")
    else:
        path = os.fsdecode(source)
        name = "table" if path == "-" else Path(path).stem
        cells = replace(_file_cells(source_bytes(path), options), name=name)
    if not len(cells):
        raise TableError("The table has no rows. It needs a header with the column names, and data below it.")
    return cells


def _file_cells(content: bytes, options: ReadOptions) -> Cells:
    if content.startswith(_WORKBOOK):
        return workbook_cells(content, options.sheet)
    if options.sheet is not None:
        raise OptionError(f"{option_text('sheet')} is for workbooks, and this file is not one. Leave it out.")
    if content.startswith(_PARQUET) and b"\0" in content[:1000]:
        return parquet_cells(content)
    with open_text(content, options.encoding) as text:
        return arff_cells(text) if is_arff(text) else delimited_cells(text, options.separator)


def source_bytes(path: str) -> bytes:
    try:
        if path == "-":
            content = _all_of(sys.stdin)
        elif (dataset := list_datasets().get(path)) and not Path(path).is_file():
            return (DATASETS / dataset.file).read_bytes()
        else:
            file = Path(path).expanduser()
            if file.is_dir():
                raise TableError(f"{quoted(path)} is a folder. Name the table's file.")
            _check_size(file.stat().st_size)
            with file.open("rb") as stream:
                content = stream.read(limits.FILE_BYTES + 1)  # a pipe has no size to check first
    except FileNotFoundError:
        raise TableError(_no_such_file(Path(path))) from None
    except OSError as error:
        raise TableError(f"Cannot read {quoted(path)}: {error.strerror}. Check the path and its permissions.") from None
    _check_size(len(content))
    return content


@lru_cache(maxsize=1)
def _all_of(stream: TextIO) -> bytes:
    """Kept, since standard input is looked at to tell a tree from a table before it is read as one."""
    return stream.buffer.read(limits.FILE_BYTES + 1)


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise LimitError(
            f"The file is over the limit of {limits.FILE_BYTES:,} bytes. Save fewer rows or columns, or use Parquet."
        )


def _no_such_file(path: Path) -> str:
    neighbours = [each.name for each in path.parent.glob("*")]
    if nearest := get_close_matches(path.name, [*neighbours, *list_datasets()], n=1, cutoff=0.7):
        advice = f"Did you mean {quoted(nearest[0])}?"
    else:
        advice = "Check the path, or run `dtviz datasets` for the bundled tables."
    return f"There is no file or data set {str(path)!r}. {advice}"
