"""What every layout shares: the heading above the tree, the legend and caption below it, and the Scene around them."""

from collections.abc import Sequence
from typing import Protocol

from dtviz.diagram.content.model import Box, Diagram, LegendEntry
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import NOTHING, Block, Item, Scene, beside, flowed, stacked, swatch
from dtviz.graphics.text import clip, text_block
from dtviz.graphics.theme import Theme

SMALL = 9.0  # no text in a figure is smaller
MARGIN, NARROW_MARGIN = 14.0, 3.0
_NARROWEST_TEXT, _WIDEST_LEGEND = 230.0, 800.0


class TreeLayout(Protocol):
    """One way to arrange a diagram's boxes, or any part of them. `diagram` has the words that are true of it."""

    @property
    def diagram(self) -> Diagram: ...

    @property
    def fonts(self) -> Fonts: ...

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]: ...

    def block(self, boxes: Sequence[Box]) -> Block:
        """Branches, then labels, then nodes, each as a Group with its role."""


def framed(layout: TreeLayout, margin: float = MARGIN, room: float = _NARROWEST_TEXT) -> Scene:
    """The whole diagram as one picture, as wide as its tree. Words may widen a narrow tree, up to `room`."""
    diagram, fonts = layout.diagram, layout.fonts
    tree = layout.block(diagram.boxes)
    has_words = diagram.heading or diagram.subheadings or diagram.caption or diagram.footnotes
    width = max(tree.width, room if has_words else 0)
    is_cards = diagram.layout == "cards"
    placed = Block(width, tree.height, [tree.at((width - tree.width) / 2 if is_cards else 0, 0)])
    parts = [header_block(diagram, fonts, width), placed, footer_block(diagram, fonts, width)]
    whole = stacked(parts, 16 if is_cards else 9)
    return scene_of(diagram, fonts, whole.width + 2 * margin, whole.height + 2 * margin, [whole.at(margin, margin)])


def scene_of(diagram: Diagram, fonts: Fonts, width: float, height: float, items: Sequence[Item]) -> Scene:
    return Scene(width, height, items, fonts, diagram.theme.background, diagram.name, diagram.description, diagram.lang)


def header_block(diagram: Diagram, fonts: Fonts, width: float) -> Block:
    ink = diagram.theme.ink
    large, medium = (16, 10.5) if diagram.layout == "cards" else (15, 10) if width > 330 else (11.5, SMALL)
    lines = [text_block(diagram.heading, width, fonts, large, ink, True, 0, even=True)] if diagram.heading else []
    if diagram.layout != "cards" and diagram.basis:
        lines.append(text_block(diagram.basis, width, fonts, medium, diagram.theme.muted, align=0))
    lines += [text_block(line, width, fonts, medium, ink, align=0) for line in diagram.subheadings]
    return stacked(lines, 3 if diagram.layout == "cards" else 1.5)


def footer_block(diagram: Diagram, fonts: Fonts, width: float) -> Block:
    """The legend, with the caption beside it where there is room and under it otherwise, and then the footnotes."""

    def small(text: str) -> Block:
        return text_block(text, width, fonts, SMALL, diagram.theme.muted, align=0) if text else NOTHING

    size = 10 if diagram.layout == "cards" else SMALL
    legend = legend_block(diagram.legend_title, diagram.legend, min(width, _WIDEST_LEGEND), fonts, diagram.theme, size)
    caption, footnotes = small(diagram.caption), small(diagram.sentence_joint.join(diagram.footnotes))
    spare = width - legend.width - caption.width
    first = beside([legend, caption], spare if width < 1400 else min(spare, 260)) if spare >= 20 else None
    key = first or stacked([legend, caption], 3)
    return stacked([key, footnotes], 3) if footnotes.height else key


def legend_block(
    title: str, legend: Sequence[LegendEntry], width: float, fonts: Fonts, theme: Theme, size: float
) -> Block:
    def line(text: str, bold: bool = False) -> Block:
        room = min(width - 2 * size, 24 * size)
        return text_block(clip(text, room, fonts, size, bold), width, fonts, size, theme.ink, bold, 0)

    entries = [line(title, bold=True)] if title else []
    for color, text in legend:
        entries.append(beside([swatch(color, size * 0.9), line(text)], size * 0.35) if color else line(text))
    return flowed(entries, width, size, align=0, leading=1)
