"""The cards on a table's branches: each split's question, and the details of a leaf."""

import re
from dataclasses import dataclass

from dtviz.diagram.content.model import Diagram, NodeContent
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.rows.density import Density
from dtviz.diagram.layout.rows.texts import NOTHING, details, side_by_side, wrapped
from dtviz.graphics.blocks import one_line
from dtviz.graphics.colors import ink_on
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Rect, beside


def text_room(room: float) -> float:
    """The width to wrap at, where this much is left before the columns."""
    return min(max(room, 56), 200)


@dataclass(frozen=True)
class QuestionCards:
    diagram: Diagram
    fonts: Fonts
    density: Density

    def card(self, content: NodeContent, question: str, room: float) -> Block:
        """`question` stands in for the title. A leaf has a card only for details, since its row says the rest."""
        density, theme, paint = self.density, self.diagram.theme, content.paint
        room = max(text_room(room - 2 * density.padding), density.least_card)
        if content.kind == "split":
            heading = side_by_side(self._title(content, question, room), self._figures(content), room)
            inside = side_by_side(heading, details(content, self.diagram, self.fonts, room, paint.muted), 0)
        else:
            inside = details(content, self.diagram, self.fonts, room, theme.muted)
            paint = paint._replace(fill=theme.card, stroke=theme.label_border, stroke_width=0.6)
        if not inside.height:
            return NOTHING
        width = max(inside.width, density.trunk) + 2 * density.padding
        height = inside.height + (density.padding - 1.5) * 0.9
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width * 0.85, density.padding * 0.8)
        return Block(width, height, [frame, inside.at(density.padding, (height - inside.height) / 2)])

    def _title(self, content: NodeContent, question: str, room: float) -> Block:
        """The feature in bold, and after it the rest of a yes-or-no question."""
        ink, size = content.paint.ink, SMALL if self.density.compact else 10
        asked = re.fullmatch(rf"({re.escape(content.title)}[:：]?) ?(?<=[ ：])(.+)", question)
        if question and not asked:
            return wrapped(question, room, self.fonts, ink)
        name, rest = asked.groups() if asked else (content.title, "")
        bold = wrapped(name, room, self.fonts, ink, size, bold=True)
        return side_by_side(bold, wrapped(rest, room, self.fonts, ink), room, 0 if name.endswith("：") else 2.5)

    def _figures(self, content: NodeContent) -> Block:
        """The rate or mean on a small badge like a leaf's, so that it is not read as a share of the feature."""
        summary, paint, theme = content.summary, content.paint, self.diagram.theme
        if self.density.yes_or_no or not summary:
            return NOTHING
        size = wrapped("" if self.density.compact else content.samples, 200, self.fonts, paint.muted)
        if not summary.figure:
            return size
        fill = summary.color if theme.leaf_tint else theme.rule
        text = one_line(summary.figure, self.fonts, SMALL, ink_on(fill) if paint.ink == theme.ink else paint.ink)
        badge = Rect(0, 0.5, text.width + 5, text.height - 1, fill, radius=2.5)
        return beside([Block(badge.width, text.height, [badge, text.at(2.5, 0)]), size], 4)
