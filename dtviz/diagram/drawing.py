"""One tree in one style, with each stage on its way to a picture built when a format first needs it."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import networkx as nx
from numpy.typing import NDArray

from dtviz import limits, progress
from dtviz.diagram.content.describe import MANY_BRANCHES, Describer, folded_to
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.layout.cards import Cards
from dtviz.diagram.layout.fitting import READABLE, fitted, on_one_sheet, scaled, unbounded
from dtviz.diagram.layout.frame import NARROW_MARGIN, SMALL, framed
from dtviz.diagram.layout.pages import Paper, paginate, paper_named
from dtviz.diagram.style import PAGE_POINTS, Style, View
from dtviz.errors import LimitError, log
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Scene
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.tree.schema import check_tree

# A picture gets a note if its text would be smaller than this on A4.
_TOO_SMALL_TO_PRINT = 4.0
_POINTS_PER_CM = 72 / 2.54


class Drawing:
    """Makes a tree's Diagram, Scene and pages.

    `fonts` are a document's own, where it shares them. With `most_boxes`, the view is folded to that many.
    `tested` is a copy of the tree that counts the rows of a test table.
    """

    def __init__(
        self,
        tree: nx.DiGraph,
        style: Style,
        view: View,
        table: Table | None = None,
        fonts: Fonts | None = None,
        most_boxes: int | None = None,
        tested: nx.DiGraph | None = None,
        in_browser: bool = False,
    ) -> None:
        twins = check_tree(tree)
        self.tree, self.style, self.view, self.table = tree, style, view, table
        self.describer = Describer(tree, style, view, table, in_browser=in_browser, tested=tested, twins=twins)
        self.fonts = fonts or Fonts(style.font)
        self._most_boxes, self._tested = most_boxes, tested

    def folded(self, most_boxes: int | None, in_browser: bool = False) -> "Drawing":
        return Drawing(self.tree, self.style, self.view, self.table, self.fonts, most_boxes, self._tested, in_browser)

    def for_browser(self) -> "Drawing":
        """The same boxes with nothing dimmed and no verdict, since the page marks paths itself. Rows can collapse."""
        return self.folded(self._most_boxes, in_browser=True)

    @cached_property
    def diagram(self) -> Diagram:
        progress.report("Describing the tree")
        return self.describer.diagram() if self._most_boxes is None else folded_to(self.describer, self._most_boxes)

    @cached_property
    def scene(self) -> Scene:
        """The whole view as one picture."""
        diagram, width = self.drawable(), self.view.width_points
        progress.report("Laying out")
        if width is not None:
            return self._in_column(diagram, width)
        if diagram.layout == "cards":
            return framed(Cards(diagram, self.fonts))
        return self._on_one_sheet or unbounded(diagram, self.fonts)

    def drawable(self) -> Diagram:
        """The diagram, unless it is too large for any picture."""
        if (count := len(self.diagram.boxes)) > limits.DRAWN_NODES:
            raise LimitError(
                f"The picture would have {count:,} nodes, and the limit is {limits.DRAWN_NODES:,}. "
                f"Fold it with {option_text('levels')}, or draw one {option_text('subtree')}."
            )
        return self.diagram

    def whole(self) -> Scene:
        """The scene for a file of its own, with a note if it is far too large to print."""
        scene = self.scene
        sides = zip(PAGE_POINTS["a4"], sorted((scene.width, scene.height)), strict=True)
        if not self.view.width and SMALL * min(paper / side for paper, side in sides) < _TOO_SMALL_TO_PRINT:
            log.warning(
                f"The picture is {scene.width / _POINTS_PER_CM:,.0f} cm wide and {scene.height / _POINTS_PER_CM:,.0f} "
                f"cm high, too large to read on one page. For a PDF on several, give {option_text('page', 'a4')}. "
                f"To fold the tree, give {option_text('levels')}."
            )
        return scene

    def pages(self, longest_side: float) -> list[Scene]:
        """The pages that the view asks for, or else one picture, or A4 pages if that is too large."""
        if self.view.page:
            return paginate(self.describer, self.drawable(), self.fonts, paper_named(self.view.page))
        # A table promises to fit A4. Cards, and a figure of a given width, take the size that they need.
        outgrows_a4 = self.diagram.layout != "cards" and not self.view.width and not self._on_one_sheet
        if not outgrows_a4 and max(self.scene.width, self.scene.height) <= longest_side:
            return [self.whole()]
        pages = paginate(self.describer, self.drawable(), self.fonts, paper_named("a4"))
        if len(pages) > 1:
            log.warning(
                f"The tree is too large for one page, so it is cut to fit A4 (pages: {len(pages):,}). "
                f"See {option_text('levels')}."
            )
        return pages

    def slides(self, longest_side: float) -> list[Scene]:
        """The pages of a deck: slides, unless the view gives another size."""
        if self.view.page or self.view.width:
            return self.pages(longest_side)
        return self.on_slides(paper_named("slide")._replace(smallest=SMALL), self.drawable())

    def on_slides(self, paper: Paper, diagram: Diagram) -> list[Scene]:
        slides = paginate(self.describer, diagram, self.fonts, paper)
        if len(slides) > 1:
            log.warning(
                f"The tree is too large for one slide, so it is on {len(slides):,}. "
                f"See {option_text('page')} and {option_text('levels')}."
            )
        return slides

    @cached_property
    def _on_one_sheet(self) -> Scene | None:
        return on_one_sheet(self.drawable(), self.fonts, self.style)

    def _in_column(self, diagram: Diagram, width: float) -> Scene:
        scene, scale = fitted(diagram, self.fonts, self.style, (width, inf), NARROW_MARGIN, READABLE)
        if SMALL * scale < READABLE:
            advice = option_text("layout", "outline") if self.style.layout != "outline" else option_text("show")
            log.warning(
                f"At {self.view.width} the smallest text is {SMALL * scale:.1f} pt. "
                f"For larger text, try {advice}, {option_text('levels')} or {option_text('page')}."
            )
        return scaled(scene, scale, width)


@dataclass(frozen=True)
class FixedPicture:
    """A finished Scene, which goes into a file as a Drawing does."""

    scene: Scene
    view: View

    def whole(self) -> Scene:
        return self.scene

    def pages(self, longest_side: float) -> list[Scene]:
        return [self.scene]

    slides = pages


Picture = Drawing | FixedPicture


class SizeGuard:
    """Refuses a tree that is too large to draw while it is still being grown, however its leaves are merged."""

    def __init__(self, merge: bool | None, empty_branches: bool) -> None:
        self._widest_unmerged = {None: MANY_BRANCHES, True: 0, False: limits.BRANCHES}[merge]
        self._empty_branches = empty_branches
        self._splits = self._branches = 0

    def __call__(self, widths: NDArray[Any], occupied_branches: int) -> None:
        unmerged = widths <= self._widest_unmerged
        self._splits += len(widths)
        self._branches += int((widths if self._empty_branches else 2 * unmerged)[unmerged].sum() + (~unmerged).sum())
        if max(self._splits, self._branches) >= limits.DRAWN_NODES:
            raise LimitError(
                f"The picture would have over {limits.DRAWN_NODES:,} nodes, which is the limit. Fold it with "
                f"{option_text('levels')}, or grow less with {option_text('max_depth')} or "
                f"{option_text('algorithm', 'cart')}."
            )
