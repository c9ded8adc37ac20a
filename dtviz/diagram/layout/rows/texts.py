"""The wrapped text of the table and the outline: labels, and the cards that hold questions and details."""

import re
from collections.abc import Sequence
from math import sqrt

from dtviz.diagram.content.model import Diagram, NodeContent
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.plots import plot_block
from dtviz.graphics.blocks import text_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, beside, stacked
from dtviz.graphics.wrap import longest_word

NOTHING = Block(0, 0, ())
_LONGEST_WHOLE_WORD = 130.0


def wrapped(text: str, room: float, fonts: Fonts, color: str, size: float = SMALL, bold: bool = False) -> Block:
    """Wider than `room` only to keep a word whole, or to keep a long text from becoming a tall, thin column."""
    if not text:
        return NOTHING
    whole = fonts.width(text, size, bold)
    if whole > room:
        room = max(room, min(longest_word(text, fonts, size, bold), _LONGEST_WHOLE_WORD), sqrt(whole * size * 2.4))
        text = _broken_between_values(text, room, fonts, size, bold)
    return text_block(text, room, fonts, size, color, bold, 0)


def _broken_between_values(text: str, room: float, fonts: Fonts, size: float, bold: bool) -> str:
    """A list breaks after its commas or dots where it can, so that each value or figure stays in one piece."""
    lines: list[str] = []
    for value in re.split("(?<=[,·] )|(?<=、)", text):
        if fonts.width(value.rstrip(), size, bold) > room:
            return text
        if lines and fonts.width((lines[-1] + value).rstrip(), size, bold) <= room:
            lines[-1] += value
        else:
            lines.append(value)
    return "\n".join(line.rstrip().removesuffix(" ·") for line in lines if line)


def details(content: NodeContent, diagram: Diagram, fonts: Fonts, room: float, color: str) -> Block:
    """What was asked for beyond the columns: figures such as entropy, notes such as ids, and a plot."""
    figures: Sequence[str] = content.summary.details if content.summary else ()
    text = wrapped(diagram.joint.join([*figures, *content.notes]), room, fonts, color)
    return stacked([text, plot_block(content.plot, 0, fonts, content.paint) if content.plot else NOTHING])


def side_by_side(first: Block, second: Block, room: float, gap: float = 5) -> Block:
    """On one line if they fit it, and otherwise one under the other."""
    fits = first.width + gap + second.width <= room and max(first.height, second.height) < 2 * SMALL
    return beside([first, second], gap) if fits else stacked([first, second])
