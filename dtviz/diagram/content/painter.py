"""The colours of a tree's classes, and how a highlighted path dims all else."""

from collections.abc import Sequence
from dataclasses import dataclass

from dtviz.diagram.content.measure import Measure
from dtviz.diagram.content.model import Paint
from dtviz.diagram.content.phrases import Phrases
from dtviz.graphics.colors import ink_on, mix, parse_color
from dtviz.graphics.theme import Theme
from dtviz.table.values import Label
from dtviz.tree.walk import Node

_DIMMED = 0.3
# Words fade less than shapes, so that the other branches can still be read.
_DIMMED_TEXT = 0.48


@dataclass(frozen=True)
class Painter:
    """Where some nodes are `highlighted`, all others are dimmed."""

    theme: Theme
    highlighted: frozenset[Node]

    def is_highlighted(self, nodes: Sequence[Node]) -> bool:
        return not self.highlighted.isdisjoint(nodes)

    def is_dimmed(self, nodes: Sequence[Node]) -> bool:
        return bool(self.highlighted) and self.highlighted.isdisjoint(nodes)

    def color(self, color: str, nodes: Sequence[Node]) -> str:
        return mix(color, self.theme.background, _DIMMED) if self.is_dimmed(nodes) else color

    def paint(self, nodes: Sequence[Node], fill: str, stroke: str, stroke_width: float = 0.8) -> Paint:
        theme = self.theme
        if self.is_dimmed(nodes):
            faded = mix(theme.ink, theme.background, _DIMMED_TEXT)
            return Paint(self.color(fill, nodes), self.color(stroke, nodes), faded, faded, stroke_width)
        if self.highlighted:
            return Paint(fill, theme.ink, theme.ink, theme.muted, stroke_width * 2)
        return Paint(fill, stroke, theme.ink, theme.muted, stroke_width)

    def solid(self, nodes: Sequence[Node], fill: str) -> Paint:
        """For a shape in a full colour, whose words are white or black to suit it."""
        paint = self.paint(nodes, fill, mix(self.theme.ink, fill, 0.14), 0.7)
        return paint if self.is_dimmed(nodes) else paint._replace(ink=ink_on(fill), muted=ink_on(fill))


def class_colors(theme: Theme, phrases: Phrases, rate: Measure | None) -> dict[Label, str]:
    """In class order. Where colour shows the `rate` of one of two classes, they take the ends of its scale."""
    assigned, chosen = theme.class_colors(phrases.classes), phrases.chosen_colors
    if rate and len(assigned) == 2:
        low, high = rate.scale.stops[0], rate.scale._replace(low=0, high=1).color(0.8)
        assigned = {label: high if label == phrases.positive else low for label in assigned}
    colors = {label: assigned[label] for label in phrases.classes}
    for label, text in chosen.items():
        color = parse_color(text)
        # The class that had this colour takes the freed one, or the two would look the same.
        rival = next((each for each in colors if colors[each] == color and each not in chosen), label)
        colors[rival] = colors[label]
        colors[label] = color
    return colors
