"""PNG from the built-in engine."""

from dtviz.diagram.drawing import Drawing
from dtviz.graphics.backends.png import png_bytes


def write(drawing: Drawing) -> bytes:
    return png_bytes(drawing.picture(), drawing.view.dpi)
