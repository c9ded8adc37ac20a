"""A tree on pages of one size: an overview first, then its parts, linked both ways."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.layout.fitting import cards_layouts, outline_layouts, paged_layouts, table_layouts
from dtviz.diagram.layout.frame import SMALL, TreeLayout, footer_block, header_block, scene_of
from dtviz.diagram.layout.pages.parts import DoesNotFit, PartFinder, TreePart
from dtviz.diagram.style import PAGE_POINTS
from dtviz.errors import LimitError
from dtviz.graphics.blocks import text_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import (
    LINE_HEIGHT,
    NOTHING,
    Block,
    Group,
    Item,
    Scene,
    beside,
    line_of_text,
    polyline,
    stacked,
)
from dtviz.options import option_text

_GAP = 12.0
_TRIAL_BOXES = 700
_MOST_ZOOM_UNDER_HEADING = 1.3  # any more, and the rows would outgrow it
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

    @property
    def scale(self) -> float:
        """The scale from a figure's points to the page's: a hair over, so that no format's rounding goes under."""
        return self.smallest * 1.002 / SMALL

    @property
    def room(self) -> float:
        """The width between the margins, in a figure's own points."""
        return (self.width - 2 * self.margin) / self.scale


def paper_named(name: str) -> Paper:
    return (
        Paper(*PAGE_POINTS[name], 24, 12, 20)
        if name == "slide"
        else Paper(*PAGE_POINTS[name], 36, 8, 13.5, may_turn=True)
    )


def paginate(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> list[Scene]:
    """One page if the tree fits it. Otherwise, of the ways to cut it into parts, the one with the fewest pages."""
    is_small = len(diagram.boxes) <= _TRIAL_BOXES
    if is_small and (page := single_page(describer, diagram, fonts, paper)):
        return [page[1]]
    if diagram.layout == "cards":
        paginations = _choices(describer, diagram, fonts, paper)[-1]
    else:
        paginations = [
            _Pagination(describer, each, paper) for each in paged_layouts(diagram, fonts, paper.room, describer.style)
        ]
    if not is_small:  # too slow to try them all, and a large tree packs best growing right on an upright page
        paginations.sort(key=lambda each: (each.diagram.direction != "right", each.diagram.layout == "table"))
    plans = []
    for pagination in paginations:
        with suppress(DoesNotFit):
            plans.append((pagination, pagination.plan()))
        if plans and not is_small:
            break
    if not plans:
        raise too_large_for_the_page()
    pagination, plan = min(plans, key=lambda each: (len(each[1].sheets), len(each[1].parts)))
    return pagination.pages(plan)


def single_page(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> tuple[Diagram, Scene] | None:
    """The diagram as it is drawn, and its page. None if the text would be too small."""
    for paginations in _choices(describer, diagram, fonts, paper):
        best = max(paginations, key=lambda pagination: pagination.zoom)
        if best.zoom >= 1 - 1e-6:
            return best.diagram, best.single_page()
    return None


def too_large_for_the_page() -> LimitError:
    return LimitError(
        "A node is too large for the page. "
        f"Shorten its labels with {option_text('rename')}, or show less with {option_text('show')}."
    )


def _choices(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> list[list["_Pagination"]]:
    """The ways to set the diagram, from the roomiest to the tightest. Those in one list are equally good."""
    style = describer.style
    if diagram.layout != "cards":
        layouts = table_layouts(diagram, fonts, paper.room) + outline_layouts(diagram, fonts, paper.room, style)
        return [[_Pagination(describer, layout, paper)] for layout in layouts]
    papers = [paper, paper._replace(width=paper.height, height=paper.width)] if paper.may_turn else [paper]
    return [
        [
            _Pagination(describer, layout, each)
            for layout in cards_layouts(diagram, fonts, style, narrow)
            for each in papers
        ]
        for narrow in (False, True)
    ]


class _PagePlan(NamedTuple):
    """Which part goes on which page. `sheets` lists each page's parts, and `sheet_of` gives each part's page."""

    finder: PartFinder
    parts: list[TreePart]
    sheets: list[list[int]]
    sheet_of: list[int]


class _Pagination:
    """One layout on one paper. Lengths are in the figure's own points, which `paper.scale` takes to the page's."""

    def __init__(self, describer: Describer, layout: TreeLayout, paper: Paper) -> None:
        self.describer, self.layout, self.paper = describer, layout, paper
        self.diagram, self.fonts, self.width = layout.diagram, layout.fonts, paper.room
        self._where = cache(self._where_block)

    @cached_property
    def header(self) -> Block:
        return header_block(self.diagram, self.fonts, self.width)

    @cached_property
    def footer(self) -> Block:
        return footer_block(self.diagram, self.fonts, self.width)

    @cached_property
    def height(self) -> float:
        """The height of the room above the footer."""
        paper = self.paper
        page_number = 0 if paper.plain else SMALL * LINE_HEIGHT + 2
        return (paper.height - 2 * paper.margin) / paper.scale - self.footer.height - page_number - _GAP

    @cached_property
    def zoom(self) -> float:
        """How much larger than the smallest text the whole tree can be on one page. Under 1, it does not fit."""
        width, height = self.layout.size(self.diagram.boxes)
        largest = max(self.paper.largest / SMALL / self.paper.scale, 1)
        if self.diagram.heading and self.diagram.layout != "cards":
            largest = min(largest, _MOST_ZOOM_UNDER_HEADING)
        return min(self.width / width, (self.height - self._header_height) / height, largest)

    def single_page(self) -> Scene:
        tree, zoom = self.layout.block(self.diagram.boxes), self.zoom
        is_cards = self.diagram.layout == "cards"
        spare = self.height - self._header_height - tree.height * zoom
        top = self._header_height + (spare / 2 if is_cards and not self.paper.plain else 0)
        items: list[Item] = [self.header.at(0, 0), tree.at((self.width - tree.width * zoom) / 2, top, zoom)]
        return self._page(items, self.height if is_cards and not self.paper.plain else top + tree.height * zoom)

    def plan(self) -> _PagePlan:
        finder = PartFinder(self.describer, self.diagram.boxes, self.layout, self._room)
        plan = _PagePlan(finder, finder.parts(), [], [])
        free: list[float] = []
        for index, part in enumerate(plan.parts):
            height = self.layout.size(finder.boxes_of(part))[1] + self._top_height(part.top) + _GAP
            first = max(len(free) - _LOOK_BACK, 0 if part.source is None else plan.sheet_of[part.source])
            sheet = next((each for each in range(first, len(free)) if free[each] >= height), len(free))
            if sheet == len(free):
                free.append(self.height + _GAP)
                plan.sheets.append([])
            free[sheet] -= height
            plan.sheets[sheet].append(index)
            plan.sheet_of.append(sheet)
        return plan

    def pages(self, plan: _PagePlan) -> list[Scene]:
        words = self.describer.words
        numbers = {index: number for number, index in enumerate((each for sheet in plan.sheets for each in sheet), 1)}

        def reference(key: str, index: int) -> tuple[str, str]:
            return words(f"page.{key}", part=numbers[index], page=plan.sheet_of[index] + 1), f"part-{numbers[index]}"

        onward = {part.top: reference("go", index) for index, part in reversed(list(enumerate(plan.parts)))}
        pages = []
        for page, sheet in enumerate(plan.sheets, 1):
            items: list[Item] = [self.header.at(0, 0)] if page == 1 else []
            y = self._header_height if page == 1 else 0.0
            for index in sheet:
                part = plan.parts[index]
                links = [reference("back", part.source)] if part.source is not None else []
                links += [reference("continues", index + 1)] if part.continues else []
                title = self._title(numbers[index], links, self._where(part.top))
                tree = self.layout.block(plan.finder.boxes_of(part, onward))
                left = 0 if self.diagram.direction == "right" else (self.width - tree.width) / 2
                items += [
                    Group(title.items, 0, y, anchor=f"part-{numbers[index]}"),
                    tree.at(left, y + title.height + 4),
                ]
                y += title.height + 4 + tree.height + _GAP
            number = words("page.number", page=page, pages=len(plan.sheets))
            pages.append(self._page(items, y - _GAP if self.paper.plain else self.height, number))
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
        return text_block(text, self.width, self.fonts, SMALL, self.diagram.theme.ink, align=0) if text else NOTHING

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
        """The footer follows what is `used`. A plain page ends there."""
        paper = self.paper
        bottom = used + _GAP + self.footer.height
        items.append(self.footer.at(0, bottom - self.footer.height))
        if number:
            items.append(
                line_of_text(number, self.width, bottom + 2, self.fonts, SMALL, self.diagram.theme.muted, align=1)
            )
        height = bottom * paper.scale + 2 * paper.margin if paper.plain else paper.height
        scaled = Group(items, paper.margin, paper.margin, paper.scale)
        return scene_of(self.diagram, self.fonts, paper.width, height, [scaled])
