"""The words of the reader's notes."""

from collections.abc import Iterable, Sequence

from dtviz.errors import quoted
from dtviz.options import option_text
from dtviz.table.model import Table

_KINDS = {
    "number": "numbers",
    "percent": "numbers",
    "date": "dates",
    "datetime": "dates",
    "time": "times of day",
    "duration": "durations",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def listed(items: Sequence[str], most: int = 8) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def quoted_list(names: Iterable[object], most: int = 8) -> str:
    return listed([quoted(name) for name in names], most)


def places(unit: str, lines: Sequence[int]) -> str:
    """Such as `lines 3, 8`."""
    return f"{unit}{'s' if len(lines) > 1 else ''} {listed([str(line) for line in lines], 5)}"


def target_noun(is_regression: bool) -> str:
    """What a row lacks when its target is missing."""
    return "value" if is_regression else "class"


def summary(table: Table) -> str:
    """The one note that says what was read."""
    sentences = (_rows(table), _target(table), *_features(table), _missing(table), left_out_note(table))
    return " ".join(filter(None, sentences))


def _rows(table: Table) -> str:
    note = f"Read {counted(len(table), 'row')}"
    if table.counts is not None:
        note += f", standing for {table.samples:,}"
    if table.groups is not None:
        note += f", in {counted(table.group_count, 'group')} by {quoted(table.group_column)}"
    if table.weights is not None:
        note += f", weighted by {quoted(table.reading['weight'])}"
    if table.rows_without_class:
        note += f" (and left out {table.rows_without_class:,} with no {target_noun(table.is_regression)})"
    return note + "."


def _target(table: Table) -> str:
    content = "a number" if table.is_regression else counted(len(table.classes.values), "class")
    return f"Target: {quoted(table.target.name)} ({content})."


def _features(table: Table) -> list[str]:
    sentences = [f"{counted(len(table.features), 'feature')}: {quoted_list(table.columns)}."]
    for kind in dict.fromkeys(_KINDS.values()):
        names = [column.name for column in table.features if _KINDS.get(column.kind) == kind]
        if names:
            everything = len(names) == len(table.features) > 1
            sentences.append(f"Read as {kind}: {'all of them' if everything else quoted_list(names)}.")
    return sentences


def _missing(table: Table) -> str:
    counts = {column.name: count for column in table.features if (count := int(column.missing.sum()))}
    if not counts:
        return ""
    return f"Took {counted(sum(counts.values()), 'cell')} as missing, in {quoted_list(counts, 4)}."


def left_out_note(table: Table) -> str:
    """Names the columns that the tree could not use. Empty if there are none."""
    if not table.left_out:
        return ""
    note = f"Left out: {listed([str(each) for each in table.left_out])}."
    if guessed := [each.name for each in table.left_out if each.reason not in ("empty", "ignored", "group")]:
        note += f" To use {'it' if len(table.left_out) == 1 else 'one'}: {option_text('keep', guessed[0])}."
    return note
