"""PDF from the built-in engine."""

from dtviz import limits
from dtviz.diagram.drawing import Drawing
from dtviz.graphics.backends.typst import typeset_scenes


def write(drawing: Drawing) -> bytes:
    return typeset_scenes(drawing.pages(limits.PDF_PAGE_POINTS), "pdf")[0]
