"""The colours of a tree's classes, and how a highlighted path dims all else."""

from dataclasses import dataclass
from functools import cached_property

from dtviz.diagram.content.measure import Measure
from dtviz.diagram.content.model import Paint
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.colors import ink_on, mix, parse_color
from dtviz.graphics.theme import Theme
from dtviz.table.values import Label

_DIMMED = 0.3
# Words fade less than shapes, so that the other branches can still be read.
_DIMMED_TEXT = 0.48


@dataclass(frozen=True)
class Painter:
    """Colours the nodes on a highlighted path, or dims those beside it, or colours a tree with no such path."""

    theme: Theme
    is_highlighted: bool = False
    is_dimmed: bool = False

    def color(self, color: str) -> str:
        return mix(color, self.theme.background, _DIMMED) if self.is_dimmed else color

    def ribbon(self, color: str) -> str:
        has_path = self.is_highlighted or self.is_dimmed
        return mix(color, self.theme.background, 0.85 if has_path else self.theme.ribbon_tint)

    def paint(self, fill: str, stroke: str, stroke_width: float = 0.8) -> Paint:
        theme = self.theme
        if self.is_dimmed:
            faded = mix(theme.ink, theme.background, _DIMMED_TEXT)
            return Paint(self.color(fill), self.color(stroke), faded, faded, stroke_width)
        if self.is_highlighted:
            return Paint(fill, theme.ink, theme.ink, theme.muted, stroke_width * 2)
        return Paint(fill, stroke, theme.ink, theme.muted, stroke_width)

    @cached_property
    def card(self) -> Paint:
        return self.paint(self.theme.card, self.theme.border)

    @cached_property
    def label(self) -> Paint:
        """The paint of the words on a branch."""
        return self.paint(self.theme.background, self.theme.label_border, 0.6)

    @cached_property
    def line(self) -> str:
        """The colour of a branch that is no ribbon."""
        return self.theme.ink if self.is_highlighted else self.color(self.theme.border)

    def solid(self, fill: str) -> Paint:
        """The paint of a shape in a full colour, whose words are white or black to suit it."""
        if self.is_dimmed:  # faint words need a fainter ground than a bar or a ribbon has
            fill = mix(fill, self.theme.background, 0.55)
        paint = self.paint(fill, mix(self.theme.ink, fill, 0.14), 0.7)
        return paint if self.is_dimmed else paint._replace(ink=ink_on(fill), muted=ink_on(fill))


def class_colors(theme: Theme, wording: Wording, rate: Measure | None) -> dict[Label, str]:
    """Each class's colour. Where colour shows the `rate` of one of two classes, they take the ends of its scale."""
    assigned, chosen = theme.class_colors(wording.classes), wording.chosen_colors
    if rate and len(assigned) == 2:
        low, high = rate.scale.stops[0], rate.scale._replace(low=0, high=1).color(0.8)
        assigned = {label: high if label == wording.positive else low for label in assigned}
    colors = {label: assigned[label] for label in wording.classes}
    for label, text in chosen.items():
        color = parse_color(text)
        # The class that had this colour takes the freed one, or the two would look the same.
        rival = next((each for each in colors if colors[each] == color and each not in chosen), label)
        colors[rival] = colors[label]
        colors[label] = color
    return colors
