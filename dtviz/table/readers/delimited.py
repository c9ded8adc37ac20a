"""Lines of text to cells: finds the separator and splits by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice, zip_longest
from typing import TYPE_CHECKING, TextIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.errors import OptionError, TableError, log, quoted
from dtviz.memory import allocating_in_bulk
from dtviz.options import option_text
from dtviz.table.cells import Cells, check_width
from dtviz.table.inference.data_rows import footnote_rows
from dtviz.table.notes import counted
from dtviz.table.readers.grid import Grid, Layout, cells_of_grid, find_layout
from dtviz.table.readers.header import HeaderChoice
from dtviz.table.spelling import PADDING

if TYPE_CHECKING:
    from _csv import Reader

# People who type Chinese switch between the two commas within one file.
BOTH_COMMAS = ",，"
SPACE = " "
WIDE_SPACE = "  "  # aligned columns whose cells may hold single spaces
# In order of preference: a comma is the likeliest to stand inside cells.
_MARKS = ("\t", ";", ",", "，", "；", "|", BOTH_COMMAS)
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "comma": ",", "semicolon": ";"}
# For a file of one column, whose cells may hold commas and spaces.
_NO_MARK = "\x1f"
_MARKUP = ("<!doctype", "<html", "<?xml", "<table", '{"', "[{", "{\n", "[\n")
_PYTHON_ROWS = re.compile(r"\s*(\w+\s*=\s*)?(\[\s*\[|\[['\"\d].*\],\s*\[)")
_SAMPLE_LINES = 200
_CHUNK_CHARACTERS = 2_000_000
_END = "\ufdd0"  # a noncharacter, read after the last line to find a quote that never closes

Chunk = tuple[list[pl.Series], NDArray[np.integer], NDArray[np.integer]]  # columns, line numbers, cells per row


@allocating_in_bulk()
def delimited_cells(text: TextIO, separator: str | None, header: HeaderChoice) -> Cells:
    sample = list(islice((line for line in text if line.strip(PADDING)), _SAMPLE_LINES))
    if not sample:
        raise TableError("The file is empty. It needs a header with the column names, and data below it.")
    if sample[0].lstrip(PADDING).lower().startswith(_MARKUP):
        raise TableError("The file holds HTML, XML or JSON, not a table. Save it as CSV or as an Excel workbook.")
    if _PYTHON_ROWS.match("".join(sample[:2])):
        raise TableError(
            "The file holds a Python list, not a table. Remove the brackets and quotes, "
            "or give the list itself to dtviz.fit(rows, columns=[...])."
        )
    sample = list(dropwhile(lambda line: line.lstrip(PADDING).startswith("#"), sample)) or sample
    if separator is not None:
        mark = _named_separator(separator, sample)
    elif "\t" not in sample[0] and header.is_named_by([sample[0].strip(PADDING + '"')]):
        mark = _NO_MARK
    else:
        mark = _find_separator(sample)
    text.seek(0)
    parts, line_parts, width_parts = zip(*_chunks(text, mark), strict=True)
    lines, widths = np.concatenate(line_parts), np.concatenate(width_parts)
    columns = [
        pl.concat([part[place] if place < len(part) else part[0].clear(len(part[0])) for part in parts])
        for place in range(widths.max())
    ]
    grid = Grid(columns, lines, "line")
    layout = find_layout(grid, header)
    if header.expected:
        layout = _with_empty_rows(grid, layout, widths)
    cells = cells_of_grid(grid, layout)
    cells = replace(cells, separator=mark, missing_words=frozenset(["NA"] if _written_by_r(sample) else []))
    _check_short_rows(cells, widths[np.searchsorted(lines, cells.lines)])
    return cells


def _with_empty_rows(grid: Grid, layout: Layout, widths: NDArray[np.integer]) -> Layout:
    """Among rows to predict, a line such as `,,` is a row of missing values, so that the answers stay in step.

    Those under the last row are what a spreadsheet leaves behind.
    """
    empty = np.flatnonzero(~grid.filled.any(axis=1) & (widths >= len(layout.places)))
    if not len(empty) or not len(layout.rows):
        return layout
    first = layout.rows[0] if layout.header_row is None else layout.header_row
    last = np.delete(layout.rows, footnote_rows(cells_of_grid(grid, layout)))[-1]
    return replace(layout, rows=np.union1d(layout.rows, empty[(empty > first) & (empty < last)]))


def _written_by_r(sample: list[str]) -> bool:
    """R puts quotes round every text, so an NA without them is missing."""
    rows = "".join(sample[1:])
    has_bare_na = re.search(r"(?m)(^|[,;\t ])NA($|[,;\t ])", re.sub(r'"[^"]*"', '""', rows))
    return (
        bool(re.fullmatch(r'("[^"]*"[,;\t ]?)+\s*', sample[0]) and has_bare_na) and '"' in rows and '"NA"' not in rows
    )


def _named_separator(separator: str, sample: list[str]) -> str:
    mark = _NAMES.get(separator, separator)
    if len(mark) != 1 or mark in '"\r\n':
        raise OptionError(
            f"{option_text('separator')} cannot be {quoted(separator)}. Give one character, or tab or space."
        )
    return _find_spacing(sample) if mark == SPACE else mark


def _find_separator(sample: list[str]) -> str:
    """The mark that cuts the most lines into the same number of cells."""
    mark = max(_MARKS, key=lambda each: _agreement(sample, each))
    spacing = _find_spacing(sample)
    (agreeing, width), (spaced, spaced_width) = _usual_width(sample, mark), _usual_width(sample, spacing)
    if mark == "\t" and spaced > agreeing and spaced_width != width:
        return spacing  # tabs and spaces together align the columns
    if mark == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in sample):
        return spacing if spaced > agreeing else mark  # every comma may be part of a number
    widths = _widths(sample, mark)
    if 2 * sum(width > 1 for width in widths) > len(widths) or agreeing >= spaced:
        return mark
    return spacing


def _find_spacing(sample: list[str]) -> str:
    def rank(mark: str) -> tuple[int, int]:
        return _agreement(sample, mark), max(_widths(sample, mark), default=0)

    return max((WIDE_SPACE, SPACE), key=rank)


def _agreement(sample: list[str], mark: str) -> int:
    return _usual_width(sample, mark)[0]


def _usual_width(sample: list[str], mark: str) -> tuple[int, int]:
    """How many lines the mark cuts into the commonest number of cells, and that number."""
    widths = Counter(width for width in _widths(sample, mark) if width > 1)
    return max(((lines, width) for width, lines in widths.items()), default=(0, 0))


def _widths(sample: list[str], mark: str) -> list[int]:
    try:
        return [len(row) for row in _rows(sample, mark)]
    except csv.Error:
        return []


def _rows(lines: Iterable[str], mark: str) -> "Reader":
    if mark == BOTH_COMMAS:
        lines, mark = (line.replace("，", ",") for line in lines), ","
    elif mark == SPACE:
        lines = (re.sub(r"[\t\u3000\xa0]", " ", line).strip(" \n") for line in lines)
    elif mark == WIDE_SPACE:
        lines, mark = (re.sub(r"\s{2,}|[\t\u3000]", "\t", line.strip()) for line in lines), "\t"
    return csv.reader(lines, delimiter=mark, skipinitialspace=True)


def _chunks(text: TextIO, mark: str) -> Iterator[Chunk]:
    """The file in pieces, so that only one piece is ever held as Python strings."""
    line = 1
    while lines := text.readlines(_CHUNK_CHARACTERS):
        if line == 1:
            lines[0] = lines[0].removeprefix("\ufeff")
        regular = _split_regular(lines, mark, line)
        chunk, used = (regular, len(lines)) if regular else _split_any(lines, text, mark, line)
        yield chunk
        line += used


def _split_regular(lines: list[str], mark: str, first_line: int) -> Chunk | None:
    """Where each line is one row and all are as wide, polars splits them several times faster. Otherwise None."""
    if mark in (SPACE, WIDE_SPACE) or not mark.isascii():
        return None
    rows, text, escaped = pl.Series(lines), "".join(lines), f"\\x{ord(mark):02x}"
    if '"' in text:
        cell = f'("([^"]|"")*"|[^"{escaped}]*)'
        if not rows.str.contains(f"^{cell}({escaped}{cell})*\n?$").all():
            return None
        rows = rows.str.replace_all('"[^"]*"', "")
    widths = rows.str.count_matches(mark, literal=True).to_numpy() + 1
    if not 1 < widths.min() == widths.max():
        return None
    check_width(widths[0])
    # Under a header of our own, since polars takes text that starts like x^2 to be compressed.
    header = mark.join(f'"{place}"' for place in range(widths[0]))
    frame = pl.read_csv(f"{header}\n{text}".encode(), separator=mark, infer_schema=False)
    return frame.fill_null("").rechunk().get_columns(), np.arange(len(lines)) + first_line, widths


def _split_any(lines: list[str], rest: TextIO, mark: str, first_line: int) -> tuple[Chunk, int]:
    """Splits lines of any shape, and says how many it used, since a quoted cell can run on into the `rest`."""
    reader = _rows(chain(lines, iter(rest.readline, ""), [_END]), mark)
    rows, starts = [], []
    try:
        while reader.line_num < len(lines):
            starts.append(first_line + reader.line_num)
            rows.append(next(reader) or [""])
        closed = not rows[-1][-1].endswith(_END)
    except (csv.Error, StopIteration):
        closed = False
    if not closed:
        raise TableError(f'Line {starts[-1]} has a " that is never closed, or a very long cell. Fix that line.')
    widths = np.fromiter(map(len, rows), np.uint32)
    check_width(widths.max())
    columns = [pl.Series(column, dtype=pl.String) for column in zip_longest(*rows)]
    return (columns, np.array(starts), widths), reader.line_num


def _check_short_rows(cells: Cells, widths: NDArray[np.integer]) -> None:
    short = np.flatnonzero(widths < len(cells.columns))
    if not len(short) or not len(short := np.setdiff1d(short, np.array(footnote_rows(cells), int))):
        return
    problem = f"Line {cells.lines[short[0]]} has {counted(widths[short[0]], 'cell')} for {len(cells.columns)} columns"
    if cells.separator in (SPACE, WIDE_SPACE):
        raise TableError(
            f"{problem}, and spaces do not show which is empty. Write ? "
            f"in each empty cell, or give {option_text('separator')}."
        )
    others = f" ({counted(len(short), 'line')} are short)" if len(short) > 1 else ""
    log.warning(f"{problem}{others}. The last cells count as missing.")
