"""The text of the table and the outline, and how closely it is set: labels, and cards for questions and details."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.model import Diagram, Need, NodeContent
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.plots import plot_block
from dtviz.graphics.blocks import one_line, text_block
from dtviz.graphics.colors import ink_on
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import NOTHING, Block, Item, Rect, beside, stacked
from dtviz.graphics.wrap import longest_word

_LONGEST_WHOLE_WORD = 130.0
_NAME_ROOM = 120.0


class Density(NamedTuple):
    """How closely a table is set.

    `trunk` is the width of all the rows' ribbon. Labels wrap at `label_room`, and cards never before `least_card`.
    `pitch` is the range of the distance between rows. Spare width stretches each level by up to `most_stretch`. With
    `yes_or_no`, a question is the whole condition of one branch, and the branches have no labels.
    """

    trunk: float
    radius: float
    padding: float
    label_room: float
    least_card: float
    pitch: tuple[float, float]
    most_stretch: float
    need: Need
    compact: bool = False
    yes_or_no: bool = False


ROOMY = Density(18, 8, 5, label_room=96, least_card=150, pitch=(36, 42), most_stretch=24, need=Need.EXTRA)
CLOSE = Density(14, 5, 4, 50, least_card=110, pitch=(30, 39), most_stretch=14, need=Need.USEFUL, compact=True)
TIGHT = Density(6, 3.5, 2.5, 44, 70, (24, 26), most_stretch=14, need=Need.USEFUL, compact=True, yes_or_no=True)
SQUEEZED = TIGHT._replace(pitch=(0, 19), radius=3, most_stretch=44)
# From the roomiest to the tightest. Each gives up a little width or height for the next.
DENSITIES = (
    ROOMY,
    ROOMY._replace(need=Need.USEFUL, label_room=60, radius=6, trunk=16),
    CLOSE,
    CLOSE._replace(pitch=(0, 26)),
    TIGHT,
    TIGHT._replace(need=Need.ESSENTIAL),
    SQUEEZED,
    SQUEEZED._replace(need=Need.ESSENTIAL),
)


def wrapped(text: str, room: float, fonts: Fonts, color: str, size: float = SMALL, bold: bool = False) -> Block:
    """Wraps a text. It passes `room` only to keep a word whole, or to keep a long text from a tall, thin column."""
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
    """What was asked for beyond the columns: a name, figures such as entropy, notes such as ids, and a plot."""
    figures: Sequence[str] = content.summary.details if content.summary else ()
    text = wrapped(diagram.joint.join([*figures, *content.notes]), room, fonts, color)
    name = wrapped(
        content.name, min(room, _NAME_ROOM), fonts, content.summary.ink if content.summary else color, bold=True
    )
    return stacked([name, text, plot_block(content.plot, 0, fonts, content.paint) if content.plot else NOTHING])


def side_by_side(first: Block, second: Block, room: float, gap: float = 5) -> Block:
    """On one line if they fit it, and otherwise one under the other."""
    fits = first.width + gap + second.width <= room and max(first.height, second.height) < 2 * SMALL
    return beside([first, second], gap) if fits else stacked([first, second])


def shows_figure(content: NodeContent) -> bool:
    """Whether a node is a split that knows its rate or mean."""
    return content.kind == "split" and bool(content.summary and content.summary.figure)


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
        """A split's card, with `question` in place of its title. A leaf has one only for details that its row lacks."""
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
        if not summary or self.density.yes_or_no or not shows_figure(content):
            return NOTHING
        is_dimmed = paint.ink != self.diagram.theme.ink
        return one_line(
            summary.figure, self.fonts, SMALL, paint.ink if is_dimmed else ink_on(self._badge_color(content))
        )

    def _badge_color(self, content: NodeContent) -> str:
        theme = self.diagram.theme
        return content.summary.color if content.summary and theme.leaf_tint else theme.rule
