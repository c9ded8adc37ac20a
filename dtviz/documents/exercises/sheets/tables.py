"""Rows of data and tables of figures, with their columns sized for the page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import floor

from dtviz.diagram.content.formatting import weight_text
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.model import COMPACT_WIDTH, TABLE_TEXT, Cells, TableStyle, TextTable, table_rows
from dtviz.table.model import Column, Table

# The room beside the text in a cell: at least, and where the page allows.
_PADDING, _ROOMY_PADDING = 9, 26
_SMALLEST_TEXT = 7.5
_WIDEST_COLUMN = 110
_FIGURE_COLUMN = 58


def data_tables(
    exercise: Exercise,
    table: Table,
    rows: Sequence[int],
    features: Sequence[Column],
    asked: Mapping[str, str] | None = None,
) -> list[TextTable]:
    """In as many tables as the columns need. For rows to predict, `asked` has their names and their target's cells."""
    wording = exercise.wording
    ids = (wording.words("working.row"), *(asked or (wording.row_id(table, row) for row in rows)))
    columns = [(wording.name(each.name), *(wording.cell(each, row) for row in rows)) for each in features]
    columns.append((wording.target, *(asked.values() if asked else (wording.cell(table.target, row) for row in rows))))
    if table.counts is not None:
        columns.append((wording.words("slides.count"), *(weight_text(int(table.counts[row])) for row in rows)))
    widths = [_width(exercise, each) for each in (ids, *columns)]
    if _SMALLEST_TEXT / TABLE_TEXT <= (scale := COMPACT_WIDTH / sum(widths)) < 1:  # better than two tables
        size = floor(2 * TABLE_TEXT * scale) / 2
        return [replace(_table(zip(ids, *columns, strict=True), [each * scale for each in widths]), size=size)]
    parts = [[ids]]
    for column in columns:
        if len(parts[-1]) > 1 and sum(_width(exercise, each) for each in (*parts[-1], column)) > COMPACT_WIDTH:
            parts.append([ids])
        parts[-1].append(column)
    return [_data_table(exercise, part) for part in parts]


def figure_table(
    exercise: Exercise, header: Cells, rows: Sequence[Cells], wide: int, form: bool = False, marked: int | None = None
) -> TextTable:
    """As wide as the page. Column `wide` takes the room that the others leave."""
    widths = [max(_width(exercise, column) + 4, _FIGURE_COLUMN) for column in zip(header, *rows, strict=True)]
    widths[wide] = 0
    scale = min(1, 0.7 * COMPACT_WIDTH / sum(widths))
    widths = [each * scale for each in widths]
    widths[wide] = COMPACT_WIDTH - sum(widths)
    return _table([header, *rows], widths, "form" if form else "grid", marked)


def strips(exercise: Exercise, labels: Cells, columns: Sequence[Cells]) -> list[TextTable]:
    """Short columns as tables that run across the page, as even in length as they can be."""
    first, cell = _width(exercise, labels) + 4, max(_width(exercise, each) for each in columns) + 2
    lines = -(-len(columns) // max(int((COMPACT_WIDTH - first) // cell), 1))
    size = -(-len(columns) // lines)
    parts = [columns[start : start + size] for start in range(0, len(columns), size)]
    return [_table(zip(labels, *part, strict=True), [first, *[cell] * len(part)], "strip") for part in parts]


def _data_table(exercise: Exercise, columns: Sequence[Cells]) -> TextTable:
    widths = [_width(exercise, each) for each in columns]
    spare = min((COMPACT_WIDTH - sum(widths)) / len(widths), _ROOMY_PADDING - _PADDING)
    return _table(zip(*columns, strict=True), [each + spare for each in widths])


def _table(
    lines: Iterable[Cells], widths: Sequence[float], style: TableStyle = "lines", marked: int | None = None
) -> TextTable:
    header, *rows = lines
    return TextTable(header, table_rows(rows, marked), "l" * len(header), style=style, widths=tuple(widths))


def _width(exercise: Exercise, column: Sequence[str]) -> float:
    """The first cell is a heading. Longer text wraps, though never inside a word of the heading."""
    fonts = exercise.wording.fonts

    def widest(texts: Sequence[str], bold: bool) -> float:
        return max((fonts.width(line, TABLE_TEXT, bold) for text in texts for line in text.split("\n")), default=0)

    natural = max(widest(column[:1], True), widest(column[1:], False))
    longest_word = widest([word for text in column for word in text.split(" ")], True)
    return min(natural, max(_WIDEST_COLUMN, min(longest_word, 1.5 * _WIDEST_COLUMN))) + _PADDING
