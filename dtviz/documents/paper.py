"""A tree as one picture on a document's page."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from dtviz.diagram.content.describe import folded_to
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper, single_page, too_large_for_the_page
from dtviz.graphics.scene import Scene
from dtviz.tree.walk import Node

_MOST_BOXES = 60
_SMALLEST_TEXT = 5


def tree_within(drawing: Drawing, paper: Paper, unfolded: Iterable[Node] = ()) -> tuple[Diagram, Scene]:
    """The tree in one readable picture, folded as little as that takes, and last at the `unfolded` nodes.

    The document gives it its heading.
    """
    describer = copy(drawing.describer)
    describer.path |= frozenset(unfolded)
    most = min(len(drawing.tree), _MOST_BOXES)
    while True:
        diagram = replace(folded_to(describer, max(most, 3)), heading="", finding="", basis="")
        if page := single_page(describer, diagram, drawing.fonts, paper):
            return page
        if most > 3:
            most = min(most, len(diagram.boxes)) * 7 // 8
        elif paper.smallest > _SMALLEST_TEXT:  # very long labels should not cost the whole document
            paper = paper._replace(smallest=paper.smallest - 1)
        else:
            raise too_large_for_the_page()
