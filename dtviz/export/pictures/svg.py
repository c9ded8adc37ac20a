"""SVG from the built-in engine."""

from dtviz.diagram.drawing import Drawing
from dtviz.graphics.backends.svg import svg_text


def write(drawing: Drawing) -> str:
    return svg_text(drawing.picture())
