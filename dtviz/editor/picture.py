"""The tree as the editor draws it."""

from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import Any

from dtviz.diagram.content.choices import layout_for
from dtviz.diagram.content.model import depths_of
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.fitting import READABLE, fitted
from dtviz.diagram.style import Style, View
from dtviz.export.html.pictures import boxes_as_drawn
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import flatten
from dtviz.learn.outlines import naming_categories
from dtviz.steering import Steering
from dtviz.tree.builder import set_info
from dtviz.tree.info import info_of
from dtviz.tree.splits import feature_of, split_of
from dtviz.tree.walk import path_to

_MOST_BOXES = 1000
_MARGIN = 8.0
_NARROWEST, _WIDEST = 220.0, 640.0


class Picture:
    """dtviz's own picture, with every node apart. A table of rates is set as an outline, where each node has a row."""

    def __init__(self, editor: Steering, style: Style, fonts: Fonts) -> None:
        tree, view = editor.tree, View(merge=False)
        table = editor.working().table  # the panel words splits on columns that the tree does not ask about
        set_info(tree, naming_categories(info_of(tree), table, table.columns))
        # A finding takes more lines or fewer after each step, which would move the rows under the pointer.
        style = replace(style, title=style.title or "")
        if not style.layout and layout_for(tree, style, view) == "table":
            style = replace(style, layout="outline")
        self._drawing = Drawing(
            tree, style, view, editor.table, fonts, _MOST_BOXES if len(tree) > _MOST_BOXES else None
        )
        self.tree, self.describer = tree, self._drawing.describer

    def part(self, room: float) -> dict[str, Any]:
        """The SVG, laid out for that many points if it can be, and its boxes in the order drawn."""
        drawing, wording = self._drawing, self.describer.wording
        diagram, size = drawing.diagram, (min(max(room, _NARROWEST), _WIDEST), inf)
        is_cards = diagram.layout == "cards"
        scene = drawing.scene if is_cards else fitted(diagram, drawing.fonts, drawing.style, size, _MARGIN, READABLE)[0]
        boxes = boxes_as_drawn(diagram, replace(scene, items=list(flatten(scene.items))))
        splits = [box.key for box in boxes if box.content.kind == "split"]
        chosen = {node for node in splits if split_of(self.tree, node).chosen}
        chosen = chosen if len(chosen) < len(splits) else set()  # a tag on every split would say nothing
        records = []
        for box, depth in zip(boxes, depths_of(boxes), strict=True):
            branch = (box.branch.condition or box.branch.label) if box.branch else wording.words("viewer.all_rows")
            label = wording.join([branch, box.content.title, *diagram.lines(box.content)], "facts")
            records.append(
                {
                    "node": box.key,
                    "parent": box.parent,
                    "level": depth + 1,
                    "label": label,
                    "isChosen": box.key in chosen,
                }
            )
        return {"svg": svg_text(scene, marked=True), "boxes": records, "inRows": diagram.layout == "outline"}

    def node_like(self, before: "Picture", node: int) -> int:
        """The node that stands where one did before a step, or else the nearest above it."""
        path = path_to(before.tree, node) if node in before.tree else [0]
        found = 0
        for parent, child in pairwise(path):
            place, children = list(before.tree.succ[parent]).index(child), list(self.tree.succ[found])
            if place >= len(children) or feature_of(self.tree, found) != feature_of(before.tree, parent):
                break
            found = children[place]
        return found
