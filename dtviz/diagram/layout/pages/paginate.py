"""A tree on pages of one size: an overview first, then its parts, linked both ways."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.layout.cards.cards import SMALL, Cards
from dtviz.diagram.layout.cards.compose import footer_block, header_block, place, scene_of, tree_block
from dtviz.diagram.layout.pages.parts import DoesNotFit, PartFinder, TreePart
from dtviz.diagram.style import PAGE_POINTS
from dtviz.errors import LimitError
from dtviz.graphics.blocks import text_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Item, Scene, beside, line_of_text, polyline, stacked
from dtviz.options import option_text

_GAP = 12.0
_TRIAL_BOXES = 700
_LOOK_BACK = 3  # a part may fill a gap this many pages before the last


class Paper(NamedTuple):
    """The smallest text is from `smallest` to `largest` points. A `plain` page is one figure in a document."""

    width: float
    height: float
    margin: float
    smallest: float
    largest: float
    may_turn: bool = False
    plain: bool = False


def paper_named(name: str) -> Paper:
    return (
        Paper(*PAGE_POINTS[name], 24, 12, 20)
        if name == "slide"
        else Paper(*PAGE_POINTS[name], 36, 8, 13.5, may_turn=True)
    )


def paginate(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> list[Scene]:
    """Tries each direction on the paper both ways round, and keeps the one that needs the fewest pages."""
    paginations = _paginations(describer, diagram, fonts, paper)
    if len(diagram.boxes) <= _TRIAL_BOXES:
        if page := _single_page(paginations):
            return [page]
    else:  # too slow to try them all, and a large tree packs best growing right on an upright page
        paginations.sort(key=lambda pagination: pagination.diagram.direction != "right")
    planned = []
    for pagination in paginations:
        try:
            pagination.plan()
        except DoesNotFit:
            continue
        planned.append(pagination)
        if len(diagram.boxes) > _TRIAL_BOXES:
            break
    if not planned:
        raise LimitError(
            "A node is too large for the page. "
            f"Shorten its labels with {option_text('rename')}, or show less with {option_text('show')}."
        )
    return min(planned, key=lambda pagination: (len(pagination.sheets), len(pagination.parts))).pages()


def single_page(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> Scene | None:
    """None if the text would be too small."""
    return _single_page(_paginations(describer, diagram, fonts, paper))


def _paginations(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> list["_Pagination"]:
    directions = [describer.style.direction] if describer.style.direction else ["down", "right"]
    turned = [paper._replace(width=paper.height, height=paper.width)] if paper.may_turn else []
    return [
        _Pagination(describer, replace(diagram, direction=direction), fonts, each)
        for direction in directions
        for each in (paper, *turned)
    ]


def _single_page(paginations: Sequence["_Pagination"]) -> Scene | None:
    for narrow in (False, True):
        best = max(paginations, key=lambda pagination: pagination.single_scale(narrow))
        if best.single_scale(narrow) >= best.scale:
            return best.single_page(narrow)
    return None


class _Pagination:
    """One direction on one paper. Lengths are in the figure's own points, which `scale` takes to the page's."""

    def __init__(self, describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> None:
        self.describer, self.diagram, self.fonts, self.paper = describer, diagram, fonts, paper
        self.scale = paper.smallest * 1.002 / SMALL  # a hair over, so that no format's rounding goes under
        self.width = (paper.width - 2 * paper.margin) / self.scale
        self.header = header_block(diagram, fonts, self.width)
        self.footer = footer_block(diagram, fonts, self.width)
        self.number_height = 0 if paper.plain else SMALL * LINE_HEIGHT + 2
        self.height = (paper.height - 2 * paper.margin) / self.scale - self.footer.height - self.number_height - _GAP
        self.cards = Cards(diagram, fonts, narrow=True)
        self.parts: list[TreePart] = []
        self.sheets: list[list[int]] = []
        self._where = cache(self._where_block)
        self.single_scale = cache(self._single_scale)

    def _single_scale(self, narrow: bool) -> float:
        places = place(self.diagram.boxes, Cards(self.diagram, self.fonts, narrow))
        room = self.height - self._header_height
        return min(
            self.scale * min(self.width / places.width, room / places.height),
            self.paper.largest / SMALL,
        )

    def single_page(self, narrow: bool) -> Scene:
        tree = tree_block(self.diagram.boxes, Cards(self.diagram, self.fonts, narrow))
        zoom = self.single_scale(narrow) / self.scale
        spare = self.height - self._header_height - tree.height * zoom
        top = self._header_height + (0 if self.paper.plain else spare / 2)
        items: list[Item] = [self.header.at(0, 0), tree.at((self.width - tree.width * zoom) / 2, top, zoom)]
        return self._page(items, top + tree.height * zoom)

    def plan(self) -> None:
        self.finder = PartFinder(self.describer, self.diagram.boxes, self.cards, self._room)
        self.parts = self.finder.parts()
        free: list[float] = []
        self.sheet_of: list[int] = []
        for index, part in enumerate(self.parts):
            height = place(self.finder.boxes_of(part), self.cards).height + self._top_height(part.top) + _GAP
            first = max(len(free) - _LOOK_BACK, 0 if part.source is None else self.sheet_of[part.source])
            sheet = next((each for each in range(first, len(free)) if free[each] >= height), len(free))
            if sheet == len(free):
                free.append(self.height + _GAP)
                self.sheets.append([])
            free[sheet] -= height
            self.sheets[sheet].append(index)
            self.sheet_of.append(sheet)

    def pages(self) -> list[Scene]:
        numbers = {index: number for number, index in enumerate((each for sheet in self.sheets for each in sheet), 1)}

        def reference(key: str, index: int) -> tuple[str, str]:
            words = self.describer.words(f"page.{key}", part=numbers[index], page=self.sheet_of[index] + 1)
            return words, f"part-{numbers[index]}"

        onward = {part.top: reference("go", index) for index, part in reversed(list(enumerate(self.parts)))}
        pages = []
        for page, sheet in enumerate(self.sheets, 1):
            items: list[Item] = [self.header.at(0, 0)] if page == 1 else []
            y = self._header_height if page == 1 else 0.0
            for index in sheet:
                part = self.parts[index]
                links = [reference("back", part.source)] if part.source is not None else []
                links += [reference("continues", index + 1)] if part.continues else []
                title = self._title(numbers[index], links, self._where(part.top))
                tree = tree_block(self.finder.boxes_of(part, onward), self.cards)
                items.append(Group(title.items, 0, y, anchor=f"part-{numbers[index]}"))
                items.append(tree.at(0 if self.cards.sideways else (self.width - tree.width) / 2, y + title.height + 4))
                y += title.height + 4 + tree.height + _GAP
            pages.append(
                self._page(items, y - _GAP, self.describer.words("page.number", page=page, pages=len(self.sheets)))
            )
        return pages

    @property
    def _header_height(self) -> float:
        return self.header.height + _GAP if self.header.height else 0

    def _top_height(self, top: int) -> float:
        """What stands above a part's tree."""
        return self._title(0, [], self._where(top)).height + 4 + (0 if top else self._header_height)

    def _room(self, top: int) -> tuple[float, float]:
        return self.width, self.height - self._top_height(top)

    def _where_block(self, top: int) -> Block:
        text = self.describer.where(self.diagram.boxes[top].key) if top else ""
        return (
            text_block(text, self.width, self.fonts, SMALL, self.diagram.theme.ink, align=0)
            if text
            else Block(0, 0, ())
        )

    def _title(self, number: int, links: Sequence[tuple[str, str]], where: Block) -> Block:
        theme = self.diagram.theme
        row = [
            text_block(self.describer.words("page.part", part=number), self.width, self.fonts, 11, theme.ink, True, 0)
        ]
        for words, link in links:
            text = text_block(words, self.width, self.fonts, SMALL, theme.muted, align=0)
            row.append(text._replace(items=[Group(text.items, link=link)]))
        rule = Block(self.width, 3, [polyline([(0, 0.5), (self.width, 0.5)], theme.rule, 0.6)])
        return stacked([rule, beside(row, 10), where])

    def _page(self, items: list[Item], used: float, number: str = "") -> Scene:
        """A plain page ends with its content."""
        paper = self.paper
        bottom = (used if paper.plain else self.height) + _GAP + self.footer.height
        items.append(self.footer.at(0, bottom - self.footer.height))
        if number:
            items.append(
                line_of_text(number, self.width, bottom + 2, self.fonts, SMALL, self.diagram.theme.muted, align=1)
            )
        height = bottom * self.scale + 2 * paper.margin if paper.plain else paper.height
        scaled = Group(items, paper.margin, paper.margin, self.scale)
        return scene_of(self.diagram, self.fonts, paper.width, height, [scaled])
