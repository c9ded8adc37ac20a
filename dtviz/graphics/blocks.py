"""Small building blocks of a Scene: wrapped text, colour swatches, and rows that wrap."""

from collections.abc import Sequence

from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import BASELINE, LINE_HEIGHT, Block, Rect, Text, beside, line_of_text, stacked
from dtviz.graphics.wrap import wrap


def one_line(text: str, fonts: Fonts, size: float, color: str, bold: bool = False, align: float = 0.5) -> Block:
    width = fonts.width(text, size, bold)
    return Block(width, size * LINE_HEIGHT, [Text(0, size * BASELINE, text, width, size, color, bold, align == 0.5)])


def text_block(
    text: str,
    width: float,
    fonts: Fonts,
    size: float,
    color: str,
    bold: bool = False,
    align: float = 0.5,
    even: bool = False,
) -> Block:
    """Wrapped text. Its lines are about equally long if it is centred, or `even`."""
    if text and "\n" not in text and (line := one_line(text, fonts, size, color, bold, align)).width <= width:
        return line
    lines = wrap(text, width, fonts, size, bold, even or align == 0.5)
    widest = max([fonts.width(line, size, bold) for line in lines])
    step = size * LINE_HEIGHT
    items = [
        line_of_text(line, widest * align, index * step, fonts, size, color, bold, align)
        for index, line in enumerate(lines)
        if line
    ]
    return Block(widest, step * len(lines), items)


def swatch(color: str, size: float = 7.0) -> Block:
    return Block(size, size, [Rect(0, 0, size, size, color, radius=size / 4.5)])


def flowed(blocks: Sequence[Block], width: float, gap: float, align: float = 0.5, leading: float = 0) -> Block:
    """Blocks in as few rows as fit the width."""
    rows: list[list[Block]] = []
    taken = width
    for block in blocks:
        if not rows or taken + gap + block.width > width + 0.01:
            rows.append([])
            taken = -gap
        rows[-1].append(block)
        taken += gap + block.width
    return stacked([beside(row, gap) for row in rows], leading, align)
