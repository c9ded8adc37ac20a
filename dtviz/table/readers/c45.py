"""C4.5's .names file, which gives the names and types of the columns of a .data file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dtviz.errors import TableError, log, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells, RawColumn, free_name
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.notes import counted
from dtviz.table.readers.header import HeaderChoice
from dtviz.table.spelling import PADDING, clean_text

_NUMERIC = ("continuous", "date", "time", "timestamp")
_IGNORED = ("ignore", "label")
# A backslash takes the meaning from the mark after it.
_COMMENT, _COLON, _COMMA = (re.compile(rf"(?<!\\){mark}") for mark in (r"\|.*", ":", ","))
_ORDERED = "[ordered]"


@dataclass(frozen=True)
class NamesFile:
    """A parsed .names file. `types` has what follows each column's name, in the order of the columns."""

    path: Path
    types: dict[str, str]
    target: str

    def header_choice(self) -> HeaderChoice:
        return HeaderChoice(given=tuple(self.types))


def parse_names(lines: Iterable[str], path: Path) -> NamesFile | None:
    """None for a file that is not in C4.5's form: the classes, and then `name: type.` for each column."""
    entries: list[str] = []
    for line in lines:
        if line := _COMMENT.sub("", line).strip(PADDING):
            if entries and not _COLON.search(line):
                entries[-1] += f" {line}"
            else:
                entries.append(line)
    if len(entries) < 2 or _COLON.search(entries[0]):
        return None
    classes, *attributes = (entry.removesuffix(".").strip() for entry in entries)
    pairs = (_COLON.split(each, maxsplit=1) for each in attributes)
    types = {_unescaped(name): declared.strip() for name, declared in pairs}
    if len(types) < len(attributes) or not all(map(_is_type, types.values())):
        return None
    if _unescaped(classes) in types:  # C5.0 names the target's column instead of listing the classes
        return NamesFile(path, types, _unescaped(classes))
    target = free_name("class", types)
    return NamesFile(path, types | {target: classes}, target) if _is_type(classes) else None


def with_declared_columns(cells: Cells, names: NamesFile) -> Cells:
    if len(cells.columns) != len(names.types):
        raise TableError(
            f"{quoted(names.path.name)} describes {counted(len(names.types), 'column')}, and a row has "
            f"{counted(len(cells.columns), 'cell')}. Fix it, or name the columns with {option_text('columns')}."
        )
    log.info(f"Took the columns' names and types from {quoted(names.path.name)}.")
    *first, last = cells.renamed(list(names.types)).columns
    # A row may end with a full stop.
    last = replace(last, cells=last.cells.str.strip_chars_end(PADDING).str.strip_suffix("."))
    columns = [
        _declared(column, declared) for column, declared in zip((*first, last), names.types.values(), strict=True)
    ]
    marked = (replace(column, role="target") if column.name == names.target else column for column in columns)
    return replace(cells, columns=tuple(marked), companions=(names.path,))


def _is_type(declared: str) -> bool:
    return bool(declared in (*_NUMERIC, *_IGNORED) or re.fullmatch(r"discrete( \d+)?|\S+", declared) or "," in declared)


def _declared(column: RawColumn, declared: str) -> RawColumn:
    if declared in _NUMERIC:
        return replace(column, numeric=True, notation="point")
    if declared in _IGNORED:
        return replace(column, role="ignore")
    values = tuple(_unescaped(value) for value in _COMMA.split(declared.removeprefix(_ORDERED)))
    if not set(distinct_texts(column.cells).texts) <= {*values, "?", "", "N/A"}:
        return replace(column, categorical=True)  # `discrete 20`, or a list that does not match the data
    order = values if declared.startswith(_ORDERED) else ()
    return replace(column, categorical=True, values=values, order=order)


def _unescaped(text: str) -> str:
    return clean_text(re.sub(r"\\(.)", r"\1", text))
