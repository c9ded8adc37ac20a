"""Sets each part of a slide in a column of some width, as strips that can move to the next slide one by one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dtviz.documents.math.metrics import height_of, width_of
from dtviz.documents.math.terms import Maths
from dtviz.documents.slides.content.model import Chip, Formula, Grid, Heap, Heaps, Part, Prose, Row, Segment
from dtviz.documents.slides.layout.elements import CELL_PADDING, Element, Equation, Line, Paragraph, Sheet
from dtviz.graphics.blocks import flowed
from dtviz.graphics.colors import ink_on, mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Item, Rect, line_of_text
from dtviz.graphics.theme import Theme
from dtviz.graphics.wrap import clip, wrap

BODY = 16.0
# A script is 70% of its formula's size, and must still be 12 pt.
_SMALLEST_MATHS = 17.5
_LEAST_BAR = 60.0


class Strip(NamedTuple):
    """Elements whose top is at 0. `gap` goes above it, unless it is first on its slide."""

    height: float
    gap: float
    elements: Sequence[Element]


class Setter:
    """`size` is that of plain text. `height` is the most that one strip may take."""

    def __init__(self, fonts: Fonts, theme: Theme, width: float, height: float, size: float) -> None:
        self.fonts, self.theme, self.width, self.height, self.size = fonts, theme, width, height, size
        self._air = (size - BODY) * 1.6 + 4
        self._maths_size = max(size, _SMALLEST_MATHS)
        self.squeezed = False  # whether anything was clipped or too wide, so that a smaller size would serve better

    def strips(self, part: Part) -> list[Strip]:
        match part:
            case Prose():
                strips = [self._prose(part)]
            case Formula():
                strips = list(self._formula(part))
            case Grid():
                strips = list(self._grid(part))
            case Heaps():
                strips = list(self._heaps(part.heaps))
        return [strips[0]._replace(gap=self._air + 3), *strips[1:]]

    def paragraph(
        self, text: str, x: float, y: float, width: float, size: float, color: str, bold: bool = False
    ) -> Paragraph:
        return Paragraph(x, y, width, text, tuple(wrap(text, width, self.fonts, size, bold)), size, color, bold)

    def _prose(self, prose: Prose) -> Strip:
        size, color = (
            (max(self.size - 4, BODY), self.theme.muted) if prose.tone == "aside" else (self.size, self.theme.ink)
        )
        paragraph = self.paragraph(prose.text, 0, 0, self.width, size, color, prose.tone == "strong")
        return Strip(paragraph.height, 0, [paragraph])

    def _equation(self, maths: Maths, x: float, size: float) -> Equation:
        return Equation(x, 0, width_of(maths, self.fonts) * size, height_of(maths) * size, maths, size)

    def _formula(self, formula: Formula) -> Iterator[Strip]:
        size, indent = self._maths_size, 1.5 * self._maths_size
        lines: list[Maths] = [()]
        for piece in formula.pieces:
            room = self.width - (indent if lines[1:] else 0)
            if lines[-1] and width_of(lines[-1] + piece, self.fonts) * size > room:
                lines.append(())
            lines[-1] += piece
        for index, line in enumerate(lines):
            equation = self._equation(line, indent if index else 0, size)
            self.squeezed |= equation.x + equation.width > self.width or (index > 0 and size > 20)
            yield Strip(equation.height, 2, [equation])

    def _grid(self, grid: Grid) -> Iterator[Strip]:
        """As many tables as it takes, each with the header."""
        size, has_bars = self.size, grid.rows[0].bar is not None
        rows = [Row(grid.header, bold=True), *grid.rows]
        widths = [
            max(self.fonts.width(row.cells[at], size, row.bold) for row in rows) + 2 * CELL_PADDING + 0.5
            for at in range(len(grid.header))
        ]
        if has_bars:
            widths[-2] = _LEAST_BAR
        # Wrapped text keeps some slack, or an office program's wider spacing would add a line.
        self.squeezed |= (sum(widths) > 0.8 * self.width and size > 18) if grid.wraps else sum(widths) > self.width
        while (excess := sum(widths) - self.width) > 0.01:
            widest = 0 if grid.wraps and widths[0] > self.width / 3 else widths.index(max(widths))
            widths[widest] -= min(excess, 4)
        spare = self.width - sum(widths)
        if has_bars or grid.wraps:
            widths[-2 if has_bars else 0] += spare
        else:
            widths = [width + spare / len(widths) for width in widths]
        padding = min(self._air, max((self.height - 2) / len(rows) - size * LINE_HEIGHT, 1))
        header, *lines = (self._line(row, widths, grid.wraps, padding) for row in rows)
        header = header._replace(color=self.theme.muted)
        start = 0
        while start < len(lines):
            end, height = start, header.height
            while end < len(lines) and (end == start or height + lines[end].height <= self.height):
                end, height = end + 1, height + lines[end].height
            sheet = Sheet(0, 0, tuple(widths), grid.aligns, (header, *lines[start:end]), size)
            yield Strip(height, 0, [sheet, *([self._bars(sheet, grid.rows[start:end])] if has_bars else [])])
            start = end

    def _line(self, row: Row, widths: Sequence[float], wraps: bool, padding: float) -> Line:
        rooms = [width - 2 * CELL_PADDING for width in widths]
        cells = [
            (clip(text, room, self.fonts, self.size, row.bold),) for text, room in zip(row.cells, rooms, strict=True)
        ]
        first = tuple(wrap(row.cells[0], rooms[0] * 0.88, self.fonts, self.size, row.bold)) if wraps else cells[0]
        return Line(
            (first, *cells[1:]), len(first) * self.size * LINE_HEIGHT + padding, self.theme.ink, row.fill, row.bold
        )

    def _bars(self, sheet: Sheet, rows: Sequence[Row]) -> Group:
        x, y, bars = sum(sheet.widths[:-2]) + CELL_PADDING, sheet.lines[0].height, []
        for row, line in zip(rows, sheet.lines[1:], strict=True):
            length, thickness = max((row.bar or 0) * (sheet.widths[-2] - CELL_PADDING), 1), self.size * 0.75
            color = self.theme.ink if row.bold else mix(self.theme.ink, self.theme.background, 0.32)
            bars.append(Rect(x, y + (line.height - thickness) / 2, length, thickness, color, radius=min(2, length / 2)))
            y += line.height
        return Group(bars)

    def _heaps(self, heaps: Sequence[Heap]) -> Iterator[Strip]:
        """Labels, rows and figures stand in three columns."""
        size, maths_size = self.size, max(self.size - 2, _SMALLEST_MATHS)
        figures = max(width_of(heap.maths, self.fonts) for heap in heaps) * maths_size
        labels = min(
            max(self.fonts.width(heap.label, size, True) for heap in heaps), self.width * (0.33 if figures else 0.45)
        )
        start = labels + size if labels else 0
        room = max(self.width - start - (figures + size if figures else 0), 2 * size)
        drawn = (
            self._bars_within(heaps, room)
            if any(heap.bar for heap in heaps)
            else [self._chips(heap.chips, room) for heap in heaps]
        )
        self.squeezed |= room < self.width * 0.3 or any(
            self.fonts.width(heap.label, size, True) > labels for heap in heaps
        )
        self.squeezed |= size > 22 and any(block.height > size * 2 for block in drawn)
        figures_x = start + max(block.width for block in drawn) + size
        for heap, block in zip(heaps, drawn, strict=True):
            equation = self._equation(heap.maths, figures_x, maths_size)
            height = max(block.height, equation.height, size * LINE_HEIGHT)
            label = clip(heap.label, labels, self.fonts, size, True)
            elements: list[Element] = [block.at(start, (height - block.height) / 2)]
            if label:
                elements.append(
                    self.paragraph(label, 0, (height - size * LINE_HEIGHT) / 2, start, size, self.theme.ink, True)
                )
            if heap.maths:
                elements.append(equation._replace(y=(height - equation.height) / 2))
            if heap.remark:
                small = max(size - 3, BODY)
                y = height + 1 if block.height else (height - small * LINE_HEIGHT) / 2
                elements.append(
                    remark := self.paragraph(heap.remark, start, y, self.width - start, small, self.theme.muted)
                )
                height = max(height, y + remark.height)
            yield Strip(height, self._air, elements)

    def _chips(self, chips: Sequence[Chip], room: float) -> Block:
        return flowed([self._chip(chip) for chip in chips], room, 3, align=0, leading=3)

    def _chip(self, chip: Chip) -> Block:
        size = max(self.size * 0.76, 14)
        height = size * 1.8
        width = max(height, self.fonts.width(chip.text, size, True) + 7)
        fill = mix(chip.color, self.theme.background, 0.1) if chip.partial else chip.color
        disc = Rect(
            0.75, 0.75, width - 1.5, height - 1.5, fill, chip.color, 1.5, height / 2 - 0.75, oval=width == height
        )
        top = (height - size * LINE_HEIGHT) / 2
        return Block(
            width, height, [disc, line_of_text(chip.text, width / 2, top, self.fonts, size, ink_on(fill), True, 0.5)]
        )

    def _bars_within(self, heaps: Sequence[Heap], room: float) -> list[Block]:
        """On one scale, shortened until the counts that stand outside fit too."""
        for share in (1, 0.85, 0.7, 0.55):
            bars = [self._bar(heap.bar, room * share, True) for heap in heaps]
            if all(bar.width <= room + 0.01 for bar in bars):
                return bars
        return [self._bar(heap.bar, room, False) for heap in heaps]

    def _bar(self, segments: Sequence[Segment], longest: float, outside: bool) -> Block:
        """A few counts that do not all fit inside the bar may follow it."""
        size, x, height = max(self.size * 0.76, BODY), 0.0, self.size * 1.5
        top = (height - size * LINE_HEIGHT) / 2
        items: list[Item] = []
        for segment in segments:
            length = segment.length * longest
            items.append(Rect(x, 0, max(length, 0.6), height, segment.color))
            if self.fonts.width(segment.text, size, True) + 4 <= length:
                ink = ink_on(segment.color)
                items.append(line_of_text(segment.text, x + length / 2, top, self.fonts, size, ink, True, 0.5))
            x += length
        if not outside or len(segments) > 3 or len(items) == 2 * len(segments):
            return Block(x, height if segments else 0, items)
        counts = " + ".join(segment.text for segment in segments)
        text = line_of_text(counts, x + 6, top, self.fonts, size, self.theme.muted)
        return Block(text.x + text.width, height, [*(item for item in items if isinstance(item, Rect)), text])
