"""The places on a slide, and the look of what goes in them."""

from typing import NamedTuple

from dtviz.documents.model import Room
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Rect
from dtviz.graphics.theme import Theme

WIDTH, HEIGHT, MARGIN = 960.0, 540.0, 44.0
# The smallest running text, and the smallest text inside a picture.
BODY, SMALLEST = 16.0, 12.5
# A line for the kicker or the legend.
_STRIP = 24.0


class Look(NamedTuple):
    fonts: Fonts
    theme: Theme
    lang: str


class Frame(NamedTuple):
    """A place that is None is left to the format: a template numbers its own slides, and Beamer sets the kicker."""

    title: Rect
    kicker: Rect | None
    body: Rect
    legend: Rect
    footer: Rect | None = None

    @property
    def room(self) -> Room:
        return Room(self.body.width / BODY, int((self.body.height - 2) / (BODY * LINE_HEIGHT + 1)))


_INNER = WIDTH - 2 * MARGIN
OWN_FRAME = Frame(
    title=Rect(MARGIN, 42, _INNER, 48),
    kicker=Rect(MARGIN, 20, _INNER, _STRIP),
    body=Rect(MARGIN, 100, _INNER, 400),
    legend=Rect(MARGIN + _INNER * 0.3, 509, _INNER * 0.7 - 44, _STRIP),
    footer=Rect(MARGIN, 509, _INNER, _STRIP),
)
BEAMER_FRAME = OWN_FRAME._replace(kicker=None, legend=Rect(MARGIN, 502, _INNER, _STRIP), footer=None)


def frame_within(title: Rect, content: Rect) -> Frame:
    """For a template's placeholders. The kicker and the legend share the first line of the content."""
    kicker = content._replace(width=content.width * 0.62, height=_STRIP)
    legend = kicker._replace(x=kicker.x + kicker.width + 8, width=content.width - kicker.width - 8)
    return Frame(title, kicker, content._replace(y=content.y + _STRIP + 4, height=content.height - _STRIP - 4), legend)
