"""A variant's table as a file, for students to run their programs on and for marking them."""

from collections.abc import Sequence
from logging import LogRecord

from dtviz.options import option_text
from dtviz.table.model import Column, Numeric, Table
from dtviz.table.notes import log
from dtviz.table.read import read_table
from dtviz.table.values import number_text
from dtviz.table.write import columns_bytes


def table_csv(table: Table) -> bytes:
    return columns_bytes(_texts(table), ".csv")


def note_reading_options(tables: Sequence[Table]) -> None:
    """So few rows may not show a column's type, and marking must read it as the sheet did."""
    if needed := dict.fromkeys(option for table in tables for option in _reading_options(table)):
        log.warning(f"Give {' '.join(needed)} when you mark against these tables.")


def _reading_options(table: Table) -> list[str]:
    texts = _texts(table)
    if not any(character.isdigit() for cells in texts.values() for cell in cells for character in cell):
        return []

    def silence(_: LogRecord) -> bool:
        return False

    log.addFilter(silence)
    try:
        again = read_table(texts)
    finally:
        log.removeFilter(silence)
    kinds = {column.name: column.kind for column in (*again.features, again.target)}
    return [
        option_text("numeric" if isinstance(column, Numeric) else "categorical", column.name)
        for column in (*table.features, table.target)
        if kinds.get(column.name) != column.kind
    ]


def _texts(table: Table) -> dict[str, list[str]]:
    return {column.name: _cells(column) for column in (*table.features, table.target)}


def _cells(column: Column) -> list[str]:
    if isinstance(column, Numeric):
        return [number_text(each, column.kind) for each in column.numbers.tolist()]
    return [str(column.values[code]) for code in column.codes.tolist()]
