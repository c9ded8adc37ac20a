"""The cards on a table's branches: each split's question, and the details of a leaf."""

import re
from dataclasses import dataclass

from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.model import Diagram, NodeContent
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.rows.density import Density
from dtviz.diagram.layout.rows.texts import NOTHING, details, side_by_side, wrapped
from dtviz.graphics.blocks import one_line
from dtviz.graphics.colors import ink_on
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Block, Item, Rect


def text_room(room: float) -> float:
    """The width to wrap at, where this much is left before the columns."""
    return min(max(room, 56), 200)


@dataclass(frozen=True)
class QuestionCards:
    diagram: Diagram
    fonts: Fonts
    density: Density
    question_mark: str

    def card(self, content: NodeContent, question: str, room: float) -> Block:
        """`question` stands in for the title. A leaf has a card only for details, since its row says the rest."""
        density, theme, paint = self.density, self.diagram.theme, content.paint
        room = max(text_room(room - 2 * density.padding), density.least_card)
        figure = self._figure(content)
        badge_width = figure.width + 1.6 * density.padding if figure.width else 0
        if content.kind == "split":
            size = wrapped("" if density.compact else content.samples, 200, self.fonts, paint.muted)
            heading = side_by_side(self._title(content, question, room - badge_width), size, room - badge_width)
            inside = side_by_side(heading, details(content, self.diagram, self.fonts, room, paint.muted), 0)
        else:
            inside = details(content, self.diagram, self.fonts, room, theme.muted)
            paint = paint._replace(fill=theme.card, stroke=theme.label_border, stroke_width=0.6)
        if not inside.height:
            return NOTHING
        width = max(badge_width + inside.width, density.trunk) + 2 * density.padding
        height = inside.height + (density.padding - 1.5) * 0.9
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width * 0.85, density.padding * 0.8)
        items: list[Item] = [frame, inside.at(badge_width + density.padding, (height - inside.height) / 2)]
        if badge_width:
            badge = frame._replace(width=badge_width, fill=self._badge_color(content))
            items[1:1] = [badge, figure.at((badge_width - figure.width) / 2, (height - figure.height) / 2)]
        return Block(width, height, items)

    def _title(self, content: NodeContent, question: str, room: float) -> Block:
        """The feature in bold, and after it the rest of a yes-or-no question."""
        ink, size = content.paint.ink, SMALL if self.density.compact else 10
        asked = re.fullmatch(rf"({re.escape(content.title)}[:：]?) ?(?<=[ ：])(.+)", question)
        if question and not asked:
            return wrapped(question, room, self.fonts, ink)
        name, rest = asked.groups() if asked else (as_question(content.title, self.question_mark), "")
        bold = wrapped(name, room, self.fonts, ink, size, bold=True)
        return side_by_side(bold, wrapped(rest, room, self.fonts, ink), room, 0 if name.endswith("：") else 2.5)

    def _figure(self, content: NodeContent) -> Block:
        """A split's rate or mean. It comes before the question, since `Price 10.2` would be read as a price."""
        summary, paint = content.summary, content.paint
        if content.kind != "split" or self.density.yes_or_no or not summary or not summary.figure:
            return NOTHING
        is_dimmed = paint.ink != self.diagram.theme.ink
        return one_line(
            summary.figure, self.fonts, SMALL, paint.ink if is_dimmed else ink_on(self._badge_color(content))
        )

    def _badge_color(self, content: NodeContent) -> str:
        theme = self.diagram.theme
        return content.summary.color if content.summary and theme.leaf_tint else theme.rule
