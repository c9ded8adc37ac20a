"""A table in a column of some width."""

from collections.abc import Iterator, Sequence
from math import ceil

from dtviz.documents.inline import unbroken
from dtviz.documents.model import TableRow, TextTable
from dtviz.documents.slides.content.tables import PADDING_EMS
from dtviz.documents.slides.layout.elements import PlacedRow, PlacedTable
from dtviz.documents.slides.layout.frame import BODY, Look
from dtviz.documents.slides.layout.text import Strip
from dtviz.graphics.colors import mix
from dtviz.graphics.scene import LINE_HEIGHT, Group, Item, Rect
from dtviz.graphics.wrap import clip, wrap

_LEAST_BAR, _MOST_PADDING, _MOST_LEADING = 50.0, 9.0, 28.0
# Wrapped text keeps some slack, or an office program's wider spacing would add a line.
_WRAPPED_SHARE = 0.88


def table_strips(table: TextTable, width: float, height: float, size: float, look: Look) -> Iterator[Strip]:
    """Its rows spread to fill the height. If they cannot fit it, there are several tables, each with the header."""
    rows = [TableRow(table.header, bold=True), *table.rows]
    widths, padding, cramped = _columns(table, rows, width, size, look)
    cells = [_cells(row, [each - 2 * padding for each in widths], table.wraps, size, look) for row in rows]
    heights = [len(each[0]) * size * LINE_HEIGHT for each in cells]
    parts = ceil((sum(heights[1:]) + len(rows)) / max(height - heights[0], 1))
    per_part = ceil(len(table.rows) / parts)
    for start in range(1, len(rows), per_part):
        members = [0, *range(start, min(start + per_part, len(rows)))]
        leading = min(max((height - 1 - sum(heights[each] for each in members)) / len(members), 1), _MOST_LEADING)
        lines = tuple(
            PlacedRow(
                cells[at],
                heights[at] + leading,
                look.theme.ink if at else look.theme.muted,
                rows[at].fill,
                rows[at].bold,
            )
            for at in members
        )
        placed = PlacedTable(0, 0, tuple(widths), table.aligns, lines, size, padding)
        marks = [*_bars(placed, [rows[at] for at in members[1:]], look), *_outline(placed, table.outlined, look)]
        is_tight = cramped or parts > 1 or (leading < size * 0.25 and size > BODY)
        yield Strip(placed.height, size * 0.6, [placed, *([Group(marks)] if marks else [])], is_tight)


def _columns(
    table: TextTable, rows: Sequence[TableRow], width: float, size: float, look: Look
) -> tuple[list[float], float, bool]:
    """Their widths, the padding of a cell, and whether the text is short of room."""
    count, has_bars = len(table.header), table.rows[0].bar is not None
    texts = [max(look.fonts.width(row.cells[at], size, row.bold) for row in rows) + 0.1 for at in range(count)]
    if has_bars:
        texts[-2] = _LEAST_BAR
        texts[0] = min(texts[0] / _WRAPPED_SHARE, width * 0.54) if table.wraps else texts[0]
    least = PADDING_EMS * size / 2 - 0.1
    padding = _MOST_PADDING if table.wraps else min(max((width - sum(texts)) / count / 2, least), _MOST_PADDING)
    widths = [text + 2 * padding for text in texts]
    is_prose = table.wraps and not has_bars
    cramped = sum(widths) > 0.8 * width and size > 18 if is_prose else sum(texts) + size * 0.8 * count > width
    cramped = cramped and size > BODY
    while (excess := sum(widths) - width) > 0.01:
        widest = 0 if table.wraps and widths[0] > width / 3 else widths.index(max(widths))
        widths[widest] -= min(excess, 4)
    spare = width - sum(widths)
    if has_bars or table.wraps:
        share = min(spare / count, size / 2 if table.wraps else size) * has_bars
        widths = [each + share for each in widths]
        widths[-2 if has_bars else 0] += spare - share * count
        return widths, padding, cramped
    return [each + spare / count for each in widths], padding, cramped


def _cells(row: TableRow, rooms: Sequence[float], wraps: bool, size: float, look: Look) -> tuple[tuple[str, ...], ...]:
    cells = [(clip(text, room, look.fonts, size, row.bold),) for text, room in zip(row.cells, rooms, strict=True)]
    if wraps:
        return tuple(wrap(unbroken(row.cells[0]), rooms[0] * _WRAPPED_SHARE, look.fonts, size, row.bold)), *cells[1:]
    return tuple(cells)


def _bars(table: PlacedTable, rows: Sequence[TableRow], look: Look) -> Iterator[Item]:
    x, y, theme = sum(table.widths[:-2]) + table.padding, table.rows[0].height, look.theme
    for row, line in zip(rows, table.rows[1:], strict=True):
        if row.bar is not None:
            length, thickness = max(row.bar * (table.widths[-2] - table.padding), 1), table.size * 0.8
            color = row.bar_color or (theme.ink if row.bold else mix(theme.ink, theme.background, 0.32))
            yield Rect(x, y + (line.height - thickness) / 2, length, thickness, color, radius=min(2, length / 2))
        y += line.height


def _outline(table: PlacedTable, column: int | None, look: Look) -> Iterator[Item]:
    if column is not None:
        yield Rect(sum(table.widths[:column]), 0, table.widths[column], table.height, None, look.theme.ink, 2, 5)
