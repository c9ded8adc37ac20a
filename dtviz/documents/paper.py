"""A tree as one picture on a document's page."""

from dataclasses import replace

from dtviz.diagram.content.describe import folded_to
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages.paginate import Paper, single_page, too_large_for_the_page
from dtviz.graphics.scene import Scene

_MOST_BOXES = 60
_SMALLEST_TEXT = 5


def tree_within(drawing: Drawing, paper: Paper) -> tuple[Diagram, Scene]:
    """The tree in one readable picture, folded as little as that takes. The document gives it its heading."""
    most = min(len(drawing.tree), _MOST_BOXES)
    while True:
        diagram = replace(folded_to(drawing.describer, max(most, 3)), heading="", finding="", basis="")
        if page := single_page(drawing.describer, diagram, drawing.fonts, paper):
            return page
        if most > 3:
            most = min(most, len(diagram.boxes)) * 7 // 8
        elif paper.smallest > _SMALLEST_TEXT:  # very long labels should not cost the whole document
            paper = paper._replace(smallest=paper.smallest - 1)
        else:
            raise too_large_for_the_page()
