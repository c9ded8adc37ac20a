"""What markers ask for, and what goes in their place."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper, single_page
from dtviz.documents.model import Document, Paragraph, Points, TextTable, table_rows
from dtviz.documents.paper import tree_within
from dtviz.errors import LimitError, log
from dtviz.graphics.scene import Scene
from dtviz.options import option_text

Part = Literal["tree", "groups", "summary"]
_PARTS: tuple[Part, ...] = ("tree", "groups", "summary")
# What follows `dtviz:` is the marker. Word's AutoCorrect may capitalise it, and a Chinese keyboard widens the colon.
TYPED_MARKER = re.compile(r"\{\{\s*[Dd]tviz\s*[:：]\s*([\w.:：-]{1,50})\s*\}\}")


def marker_of(typed: re.Match[str]) -> str:
    return typed[1].replace("：", ":")


def part_for(marker: str, name: str) -> Part | None:
    """What a marker asks of the tree of that name: `churn` and `churn:groups`, or for the tree with none, `groups`."""
    if marker == name:
        return "tree"
    prefixes = (f"{name}:", "") if name == "tree" else (f"{name}:",)
    return next((part for part in _PARTS for prefix in prefixes if marker == prefix + part), None)


@dataclass(frozen=True, eq=False)
class Contents:
    """The parts of the tree that markers know by `name`. The `report` is made only if a marker asks for its text.

    With `linked`, Markdown gets a link to an SVG file in place of Mermaid.
    """

    name: str
    drawing: Drawing
    report: Callable[[], Document]
    linked: bool = False

    def scene(self, width: float, height: float, smallest: float = 8, largest: float = 9.9) -> Scene:
        """The tree within that many points, with its smallest text in that range. It has a heading only if asked."""
        drawing = self.drawing
        paper = Paper(min(drawing.view.width_points or width, width), height, 3, smallest, largest, plain=True)
        titled = drawing.style.title and single_page(drawing.describer, drawing.drawable(), drawing.fonts, paper)
        try:
            diagram, scene = titled or tree_within(drawing, paper)
        except LimitError:
            raise LimitError(
                f"The tree does not fit its place, which is {width * 2.54 / 72:.1f} by {height * 2.54 / 72:.1f} cm. "
                f"Make the place larger, or shorten the labels with {option_text('rename')}."
            ) from None
        if drawing.view.levels is None and diagram.is_folded:
            log.warning(f"The tree is folded to fit its place. Choose the part with {option_text('levels')}.")
        return scene

    @cached_property
    def summary(self) -> tuple[str, ...]:
        prose = (block for block in self._blocks("summary") if not isinstance(block, TextTable))
        return tuple(text for each in prose for text in (each.texts if isinstance(each, Points) else [each.text]))

    @cached_property
    def groups(self) -> TextTable:
        """A tree that found no groups has the summary's first sentence in their place, so that no old table stays."""
        tables = (block for block in self._blocks("rules") if isinstance(block, TextTable))
        return next(tables, None) or TextTable((self.summary[0],), table_rows([]), "l")

    def texts(self, part: Part) -> list[str]:
        """The summary's sentences, or the table's cells."""
        return list(self.summary) if part == "summary" else [cell for row in self.groups.lines for cell, _ in row]

    @cached_property
    def _document(self) -> Document:
        return self.report()

    def _blocks(self, section: str) -> list[Paragraph | Points | TextTable]:
        blocks = (block for each in self._document.sections if each.name == section for block in each.blocks)
        return [block for block in blocks if isinstance(block, Paragraph | Points | TextTable)]


def alternative_text(scene: Scene) -> str:
    return "\n".join(filter(None, [scene.title, scene.description]))
