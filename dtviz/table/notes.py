"""What the reader tells the user, through `logging`."""

import logging
from collections.abc import Sequence

from dtviz.errors import quoted
from dtviz.options import option_text
from dtviz.table.model import Table

log = logging.getLogger("dtviz")

_REASONS = {"identifier": "identifier", "mostly-unique": "mostly unique", "empty": "empty", "ignored": "ignored"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def listed(items: Sequence[str], most: int = 8) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def summary(table: Table) -> str:
    """The one note that says what was read."""
    note = f"Read {counted(len(table), 'row')}"
    if table.rows_without_class:
        note += f" (and left out {table.rows_without_class:,} with no class)"
    classes = "a number" if table.is_regression else counted(len(table.classes.values), "class")
    features = listed([quoted(column.name) for column in table.features])
    note += f". Target: {quoted(table.target.name)} ({classes}). {counted(len(table.features), 'feature')}: {features}."
    if table.left_out:
        note += f" Left out: {listed([f'{quoted(each.name)} ({_REASONS[each.reason]})' for each in table.left_out])}."
    if guessed := [each.name for each in table.left_out if each.reason in ("identifier", "mostly-unique")]:
        note += f" To use {'it' if len(table.left_out) == 1 else 'one'}: {option_text('keep', guessed[0])}."
    return note
