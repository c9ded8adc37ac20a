"""One tree in one style, with each stage on its way to a picture built when a format first needs it."""

import logging
from dataclasses import replace
from functools import cached_property

import networkx as nx

from dtviz import limits, progress
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.fold import folded_to
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.layout.cards.cards import SMALL
from dtviz.diagram.layout.cards.compose import compose
from dtviz.diagram.layout.pages.paginate import Paper, paginate, paper_named
from dtviz.diagram.style import Style, View
from dtviz.errors import LimitError
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Group, Scene
from dtviz.options import option_text
from dtviz.table.model import Table

log = logging.getLogger("dtviz")
_COMFORTABLE, _READABLE = 8.0, 7.0


class Drawing:
    """`fonts` are a document's own, where it shares them. With `most_boxes`, the view is folded to that many."""

    def __init__(
        self,
        tree: nx.DiGraph,
        style: Style,
        view: View,
        table: Table | None = None,
        fonts: Fonts | None = None,
        most_boxes: int | None = None,
    ) -> None:
        self.tree, self.style, self.view, self.table = tree, style, view, table
        self.describer = Describer(tree, style, view, table)
        self.fonts = fonts or Fonts(style.font)
        self._most_boxes = most_boxes

    def folded(self, most_boxes: int) -> "Drawing":
        return Drawing(self.tree, self.style, self.view, self.table, self.fonts, most_boxes)

    @cached_property
    def diagram(self) -> Diagram:
        progress.report("Describing the tree")
        return self.describer.diagram() if self._most_boxes is None else folded_to(self.describer, self._most_boxes)

    @cached_property
    def scene(self) -> Scene:
        """The whole view as one picture."""
        diagram, width = self.drawable(), self.view.width_points
        progress.report("Laying out")
        return compose(diagram, self.fonts) if width is None else self._fitted(diagram, width)

    def drawable(self) -> Diagram:
        """The diagram, unless it is too large for any picture."""
        if (count := len(self.diagram.boxes)) > limits.DRAWN_NODES:
            raise LimitError(
                f"The picture would have {count:,} nodes, and the limit is {limits.DRAWN_NODES:,}. "
                f"Fold it with {option_text('levels')}, or draw one {option_text('subtree')}."
            )
        return self.diagram

    def on_paper(self, paper: Paper) -> list[Scene]:
        return paginate(self.describer, self.drawable(), self.fonts, paper)

    def pages(self, longest_side: float) -> list[Scene]:
        """For a format with pages: those that --page asks for, or one picture, or A4 if that is too large."""
        if self.view.page:
            return self.on_paper(paper_named(self.view.page))
        if max(self.scene.width, self.scene.height) <= longest_side:
            return [self.scene]
        pages = self.on_paper(paper_named("a4"))
        log.warning(
            f"The tree is too large for one page, so it is cut to fit A4 (pages: {len(pages):,}). "
            f"See {option_text('levels')}."
        )
        return pages

    def _fitted(self, diagram: Diagram, width: float) -> Scene:
        """The roomiest layout that keeps its text readable at this width, or else the narrowest."""
        directions = [self.style.direction] if self.style.direction else ["down", "right"]
        scenes = []
        for direction, narrow in ((direction, narrow) for direction in directions for narrow in (False, True)):
            scenes.append(compose(replace(diagram, direction=direction), self.fonts, narrow))
            if SMALL * width / scenes[-1].width >= _COMFORTABLE:
                break
        scene = min(scenes, key=lambda each: each.width)
        scale = min(width / scene.width, 1.0)
        if SMALL * scale < _READABLE:
            log.warning(
                f"At {self.view.width} the smallest text is {SMALL * scale:.1f} pt. "
                f"For larger text, use {option_text('levels')}, {option_text('show')}, or {option_text('page')}."
            )
        scaled = Group(scene.items, (width - scene.width * scale) / 2, 0, scale)
        return replace(scene, width=width, height=scene.height * scale, items=[scaled])
