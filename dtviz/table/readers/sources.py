"""Any source to its Cells: finds the file, and picks the reader."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

from dtviz import limits, progress
from dtviz.bundled import DATASETS, list_datasets
from dtviz.errors import LimitError, OptionError, TableError, log, quoted
from dtviz.files import user_path
from dtviz.options import option_text
from dtviz.table.cells import Cells
from dtviz.table.options import ReadOptions
from dtviz.table.readers.arff import arff_cells, is_arff
from dtviz.table.readers.c45 import NamesFile, parse_names, with_declared_columns
from dtviz.table.readers.delimited import delimited_cells
from dtviz.table.readers.frames import memory_cells, parquet_cells
from dtviz.table.readers.header import HeaderChoice, KnownColumns, with_column_names
from dtviz.table.readers.labelled import labelled_cells, labelled_format
from dtviz.table.readers.text import open_text
from dtviz.table.readers.workbook import workbook_cells

# A file's first bytes tell its format, because standard input has no suffix and exports often have the wrong one.
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"


def load_cells(source: Any, options: ReadOptions, known: KnownColumns | None = None) -> Cells:
    """Reads any source. `known` is what a tree expects of the columns, where the rows are read for one."""
    progress.report("Reading")
    known = known or KnownColumns()
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        cells = _file_cells(path, options, HeaderChoice.of(options, known))
        cells = replace(cells, name="table" if path == "-" else Path(path).stem, from_file=True)
    else:
        _check_options(options, "data in memory", "header")
        cells = memory_cells(source, options.header)
        if cells.has_header and options.header is False:
            raise OptionError("This table already has column names, so header=False cannot apply. Leave it out.")
    if not len(cells):
        raise TableError("The table has no rows. It needs a header with the column names, and data below it.")
    return with_column_names(cells, options, known)


def _file_cells(path: str, options: ReadOptions, header: HeaderChoice) -> Cells:
    content = source_bytes(path)
    if content.startswith(_WORKBOOK):
        _check_options(options, "a workbook", "sheet", "header")
        return workbook_cells(content, options.sheet, header)
    if content.startswith(_PARQUET) and b"\0" in content[:1000]:
        _check_options(options, "a Parquet file")
        return parquet_cells(content)
    if format := labelled_format(content):
        _check_options(options, f"a file from {format.program}", "encoding")
        return labelled_cells(content, format, user_path(path), options.encoding)
    with open_text(content, options.encoding or ("utf-8" if _is_bundled(path) else None)) as text:
        if options.encoding is None and not content.isascii() and not text.encoding.lower().startswith("utf"):
            # Only Unicode can be told for certain. A few Chinese words under English names may pass for another script.
            log.info(
                f"Read the text as {text.encoding}. If it looks wrong, give its {option_text('encoding')}, such as gbk."
            )
        if is_arff(text):
            _check_options(options, "an ARFF file", "encoding")
            return arff_cells(text)
        _check_options(options, "a text file", "encoding", "separator", "header")
        names = None if options.header or options.columns else _names_beside(path, options.encoding)
        if names is None:
            return delimited_cells(text, options.separator, header)
        return with_declared_columns(delimited_cells(text, options.separator, names.header_choice()), names)


def _check_options(options: ReadOptions, source: str, *usable: str) -> None:
    """Answers the options that only other kinds of source can use."""
    if options.sheet is not None and "sheet" not in usable:
        raise OptionError(f"{option_text('sheet')} is for workbooks, and this is {source}. Leave it out.")
    if options.header is not None and "header" not in usable:
        given = option_text("header", options.header)
        raise OptionError(f"The columns of {source} always have names, so {given} cannot apply. Leave it out.")
    for name in ("encoding", "separator"):
        if getattr(options, name) is not None and name not in usable:
            log.warning(f"{option_text(name)} has no effect on {source}.")


def _names_beside(path: str, encoding: str | None) -> NamesFile | None:
    """The C4.5 file that describes a .data or .test file. Many .names files are only prose, and are passed over."""
    file = user_path(path)
    if file.suffix.lower() not in (".data", ".test"):
        return None
    for beside in filter(Path.is_file, map(file.with_suffix, (".names", ".c45-names"))):
        with suppress(TableError), open_text(source_bytes(str(beside)), encoding) as text:
            if names := parse_names(text, beside):
                return names
    return None


def source_bytes(path: str) -> bytes:
    try:
        if path == "-":
            content = _all_of(sys.stdin)
        elif _is_bundled(path):
            return (DATASETS / list_datasets()[path].file).read_bytes()
        else:
            file = user_path(path)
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


def _is_bundled(path: str) -> bool:
    return path in list_datasets() and not Path(path).is_file()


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
