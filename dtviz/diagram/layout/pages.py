"""A tree on pages of one size. One that is too large is cut into parts: an overview first, linked both ways."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby, product
from typing import NamedTuple

from dtviz import progress
from dtviz.diagram.content.describe import Describer, Siblings
from dtviz.diagram.content.model import Box, Diagram, children_of
from dtviz.diagram.layout.fitting import cards_layouts, outline_layouts, paged_layouts, table_layouts
from dtviz.diagram.layout.frame import SMALL, TreeLayout, footer_block, header_block, scene_of
from dtviz.diagram.style import PAGE_POINTS
from dtviz.errors import LimitError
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
from dtviz.graphics.text import text_block
from dtviz.options import option_text
from dtviz.tree.walk import Node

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
    if name == "slide":
        return Paper(*PAGE_POINTS[name], 24, 12, 20)
    return Paper(*PAGE_POINTS[name], 36, 8, 13.5, may_turn=True)


def paginate(describer: Describer, diagram: Diagram, fonts: Fonts, paper: Paper) -> list[Scene]:
    """One page if the tree fits it. Otherwise, of the ways to cut it into parts, the one with the fewest pages."""
    is_small = len(diagram.boxes) <= _TRIAL_BOXES
    if is_small and (page := single_page(describer, diagram, fonts, paper)):
        return [page[1]]
    if diagram.layout == "cards":
        paginations = _choices(describer, diagram, fonts, paper)[-1]
    else:
        layouts = paged_layouts(diagram, fonts, paper.room, describer.style)
        paginations = [_Pagination(describer, layout, paper) for layout in layouts]
    if not is_small:  # too slow to try them all, and a large tree packs best growing right on an upright page
        paginations.sort(key=lambda each: (each.diagram.direction != "right", each.diagram.layout == "table"))
    lengths = {}
    for pagination in paginations:
        with suppress(_DoesNotFit):
            lengths[pagination] = pagination.page_count, len(pagination.parts)
        if lengths and not is_small:
            break
    if not lengths:
        raise too_large_for_the_page()
    return min(lengths, key=lengths.__getitem__).pages()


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
    widths = (cards_layouts(diagram, fonts, style, narrow) for narrow in (False, True))
    return [[_Pagination(describer, *each) for each in product(layouts, papers)] for layouts in widths]


class _DoesNotFit(Exception):
    """A split with just one of its branches is larger than the page."""


@dataclass
class _Part:
    """The box `top` with the `branches` under it. Below those, only `opened` boxes show their own branches.

    `source` indexes the part that leads here. A split with more branches than fit `continues` in the next part.
    Its `page` counts from 0.
    """

    top: int
    branches: Sequence[int]
    source: int | None
    opened: set[int] = field(default_factory=set)
    continues: bool = False
    page: int = 0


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

    @cached_property
    def parts(self) -> list[_Part]:
        """The parts in reading order, each on the first page that has room for it."""
        parts, free = self._finder.parts(), list[float]()
        for part in parts:
            height = self.layout.size(self._finder.boxes_of(part))[1] + self._top_height(part.top) + _GAP
            first = max(len(free) - _LOOK_BACK, 0 if part.source is None else parts[part.source].page)
            part.page = next((each for each in range(first, len(free)) if free[each] >= height), len(free))
            if part.page == len(free):
                free.append(self.height + _GAP)
            free[part.page] -= height
        return parts

    @cached_property
    def page_count(self) -> int:
        return 1 + max(part.page for part in self.parts)

    def pages(self) -> list[Scene]:
        words, parts = self.describer.words, self.parts
        in_order = sorted(range(len(parts)), key=lambda index: parts[index].page)
        numbers = {index: number for number, index in enumerate(in_order, 1)}

        def reference(key: str, index: int) -> tuple[str, str]:
            return words(f"page.{key}", part=numbers[index], page=parts[index].page + 1), f"part-{numbers[index]}"

        onward = {part.top: reference("go", index) for index, part in reversed(list(enumerate(parts)))}
        pages = []
        for page, on_page in groupby(in_order, lambda index: parts[index].page + 1):
            items: list[Item] = [self.header.at(0, 0)] if page == 1 else []
            y = self._header_height if page == 1 else 0.0
            for index in on_page:
                part = parts[index]
                links = [reference("back", part.source)] if part.source is not None else []
                links += [reference("continues", index + 1)] if part.continues else []
                title = self._title(numbers[index], links, self._where(part.top))
                tree = self.layout.block(self._finder.boxes_of(part, onward))
                left = 0 if self.diagram.direction == "right" else (self.width - tree.width) / 2
                items.append(Group(title.items, 0, y, anchor=f"part-{numbers[index]}"))
                items.append(tree.at(left, y + title.height + 4))
                y += title.height + 4 + tree.height + _GAP
            number = words("page.number", page=page, pages=self.page_count)
            pages.append(self._page(items, y - _GAP if self.paper.plain else self.height, number))
        return pages

    @cached_property
    def _finder(self) -> "_PartFinder":
        return _PartFinder(self.describer, self.layout, self._room)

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
        theme, name = self.diagram.theme, self.describer.words("page.part", part=number)
        row = [text_block(name, self.width, self.fonts, 11, theme.ink, True, 0)]
        for words, link in links:
            text = text_block(words, self.width, self.fonts, SMALL, theme.muted, align=0)
            row.append(text._replace(items=[Group(text.items, link=link)]))
        rule = Block(self.width, 3, [polyline([(0, 0.5), (self.width, 0.5)], theme.rule, 0.6)])
        return stacked([rule, beside(row, 10), where])

    def _page(self, items: list[Item], used: float, number: str = "") -> Scene:
        """The footer follows what is `used`. A plain page ends there."""
        paper, muted = self.paper, self.diagram.theme.muted
        bottom = used + _GAP + self.footer.height
        items.append(self.footer.at(0, bottom - self.footer.height))
        if number:
            items.append(line_of_text(number, self.width, bottom + 2, self.fonts, SMALL, muted, align=1))
        height = bottom * paper.scale + 2 * paper.margin if paper.plain else paper.height
        scaled = Group(items, paper.margin, paper.margin, paper.scale)
        return scene_of(self.diagram, self.fonts, paper.width, height, [scaled])


class _PartFinder:
    """Cuts a tree into parts. `room` gives the width and height that a part may take, by its top box."""

    def __init__(self, describer: Describer, layout: TreeLayout, room: Callable[[int], tuple[float, float]]) -> None:
        self._describer, self._layout, self._room = describer, layout, room
        self._boxes = boxes = layout.diagram.boxes
        self._children, self._sizes = children_of(boxes), [1] * len(boxes)
        for index, family in reversed(list(enumerate(self._children))):
            self._sizes[index] += sum(self._sizes[child] for child in family)
        # Wider than any real reference, so that filling one in never makes a part outgrow its page.
        widest = int("8" * len(str(len(boxes) // 8)))
        self._reference = describer.words("page.go", part=widest, page=widest)
        self._index_of = {box.key: index for index, box in enumerate(boxes)}
        self._fits_whole = cache(self._subtree_fits)

    def parts(self) -> list[_Part]:
        """The parts in reading order: each one, then those that it leads to."""
        parts: list[_Part] = []
        waiting = [_Part(0, self._children[0], None)]
        while waiting:
            part = waiting.pop()
            progress.report("Cutting pages", part.top / len(self._boxes))
            rest = self._fill(part)
            parts.append(part)
            below = [_Part(top, self._children[top], len(parts) - 1) for top in self._folded_in(part)]
            waiting += below[::-1] + ([_Part(part.top, rest, len(parts) - 1)] if rest else [])
        return parts

    def boxes_of(self, part: _Part, references: Mapping[int, tuple[str, str]] | None = None) -> list[Box]:
        """A part as a tree of its own. `references` gives the words and the link for each box that is folded."""

        def unfold(node: Node, depth: int) -> list[Siblings]:
            index = self._index_of[node]
            branches = part.branches if not depth else self._children[index] if index in part.opened else ()
            return [self._boxes[each].nodes for each in branches]

        boxes = list(self._describer.unfolded(self._boxes[part.top].key, unfold))
        for at, box in enumerate(boxes):
            if box.content.kind == "folded" and self._children[index := self._index_of[box.key]]:
                words, link = references[index] if references else (self._reference, None)
                boxes[at] = box._replace(content=box.content._replace(notes=(*box.content.notes, words)), link=link)
        return boxes

    def _fill(self, part: _Part) -> Sequence[int]:
        """Open as much of the part as fits. Returns the branches that must wait for another part."""
        every = part.branches
        if not self._fits(part):
            count = _most(len(every), lambda count: self._fits(_Part(part.top, every[:count], None)))
            if not count:
                raise _DoesNotFit
            part.branches, part.continues = every[:count], True
        # A subtree too large for a page is cut here anyway, so its upper levels go first. Small subtrees then join
        # whole, and the rest keep a part to themselves, where they need no further cut.
        frontier = [index for index in part.branches if self._children[index]]
        whole: list[int] = []
        while frontier:
            whole += [index for index in frontier if self._fits_whole(index)]
            opened = self._open(part, [[index] for index in frontier if not self._fits_whole(index)])
            frontier = [child for index in opened for child in self._children[index] if self._children[child]]
        self._open(part, [self._subtree(index) for index in sorted(whole, key=self._sizes.__getitem__)])
        return every[len(part.branches) :]

    def _open(self, part: _Part, choices: Sequence[Collection[int]]) -> list[int]:
        """Take the choices in turn, each one that still fits. Returns the boxes opened."""

        def fits(chosen: Sequence[Collection[int]]) -> bool:
            return self._fits(_Part(part.top, part.branches, None, part.opened.union(*chosen)))

        taken = list(choices[: _most(len(choices), lambda count: fits(choices[:count]))])
        for choice in choices[len(taken) + 1 : len(taken) + 5]:
            if fits([*taken, choice]):
                taken.append(choice)
        part.opened.update(*taken)
        return [index for choice in taken for index in choice]

    def _subtree_fits(self, top: int) -> bool:
        width, height = self._room(top)
        hopeless = self._sizes[top] * 900 > width * height  # no node takes less paper than this
        return not hopeless and self._fits(_Part(top, self._children[top], None, set(self._subtree(top))))

    def _fits(self, part: _Part) -> bool:
        (width, height), (most_width, most_height) = self._layout.size(self.boxes_of(part)), self._room(part.top)
        return width <= most_width + 0.01 and height <= most_height

    def _subtree(self, top: int) -> range:
        return range(top, top + self._sizes[top])

    def _folded_in(self, part: _Part) -> list[int]:
        """The splits that a part shows without their branches, in reading order."""
        shown = set(part.branches).union(*(self._children[index] for index in part.opened))
        return [index for index in sorted(shown - part.opened) if self._children[index]]


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `limit` that fits. Doubling first keeps each trial near the size of a page."""
    high = 1
    while high <= limit and fits(high):
        high *= 2
    return bisect_left(range(min(high, limit + 1)), True, lo=high // 2 + 1, key=lambda count: not fits(count)) - 1
