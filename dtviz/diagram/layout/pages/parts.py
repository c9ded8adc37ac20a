"""Cutting a tree that is too large for one page into parts that each fit."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from dtviz import progress
from dtviz.diagram.content.describe import Describer, Siblings
from dtviz.diagram.content.model import Box, children_of
from dtviz.diagram.layout.frame import TreeLayout
from dtviz.tree.walk import Node


class DoesNotFit(Exception):
    """A split with just one of its branches is larger than the page."""


@dataclass
class TreePart:
    """The box `top` with the `branches` under it. Below those, only `opened` boxes show their own branches.

    `source` indexes the part that leads here. A split with more branches than fit `continues` in the next part.
    """

    top: int
    branches: Sequence[int]
    source: int | None
    opened: set[int] = field(default_factory=set)
    continues: bool = False


class PartFinder:
    """Cuts a tree into parts. `room` gives the width and height that a part may take, by its top box."""

    def __init__(
        self, describer: Describer, boxes: Sequence[Box], layout: TreeLayout, room: Callable[[int], tuple[float, float]]
    ) -> None:
        self._describer, self._boxes, self._layout, self._room = describer, boxes, layout, room
        self.children, self._sizes = children_of([box.parent for box in boxes]), [1] * len(boxes)
        for index, family in reversed(list(enumerate(self.children))):
            self._sizes[index] += sum(self._sizes[child] for child in family)
        # Wider than any real reference, so that filling one in never makes a part outgrow its page.
        widest = int("8" * len(str(len(boxes) // 8)))
        self._reference = describer.words("page.go", part=widest, page=widest)
        self._index_of = {box.key: index for index, box in enumerate(boxes)}
        self._whole: dict[int, bool] = {}

    def parts(self) -> list[TreePart]:
        """The parts in reading order: each one, then those that it leads to."""
        parts: list[TreePart] = []
        waiting = [TreePart(0, self.children[0], None)]
        while waiting:
            part = waiting.pop()
            progress.report("Cutting pages", part.top / len(self._boxes))
            rest = self._fill(part)
            parts.append(part)
            below = [
                TreePart(top, self.children[top], len(parts) - 1) for top in self._shown(part) if self._folds(part, top)
            ]
            waiting += below[::-1] + ([TreePart(part.top, rest, len(parts) - 1)] if rest else [])
        return parts

    def boxes_of(self, part: TreePart, references: Mapping[int, tuple[str, str]] | None = None) -> list[Box]:
        """A part as a tree of its own. `references` gives the words and the link for each box that is folded."""

        def unfold(node: Node, depth: int) -> list[Siblings]:
            index = self._index_of[node]
            branches = part.branches if not depth else self.children[index] if index in part.opened else ()
            return [self._boxes[each].nodes for each in branches]

        boxes = list(self._describer.unfolded(self._boxes[part.top].key, unfold))
        for at, box in enumerate(boxes):
            if box.content.kind == "folded" and self.children[index := self._index_of[box.key]]:
                words, link = references[index] if references else (self._reference, None)
                boxes[at] = box._replace(content=box.content._replace(notes=(*box.content.notes, words)), link=link)
        return boxes

    def _fill(self, part: TreePart) -> Sequence[int]:
        """Open as much of the part as fits. Returns the branches that must wait for another part."""
        every = part.branches
        if not self._fits(part):
            count = _most(len(every), lambda count: self._fits(TreePart(part.top, every[:count], None)))
            if not count:
                raise DoesNotFit
            part.branches, part.continues = every[:count], True
        # A subtree too large for a page is cut here anyway, so its upper levels go first. Small subtrees then join
        # whole, and the rest keep a part to themselves, where they need no further cut.
        frontier = [index for index in part.branches if self.children[index]]
        whole: list[int] = []
        while frontier:
            whole += [index for index in frontier if self._fits_whole(index)]
            opened = self._open(part, [[index] for index in frontier if not self._fits_whole(index)])
            frontier = [child for index in opened for child in self.children[index] if self.children[child]]
        self._open(part, [self._subtree(index) for index in sorted(whole, key=self._sizes.__getitem__)])
        return every[len(part.branches) :]

    def _open(self, part: TreePart, choices: Sequence[Collection[int]]) -> list[int]:
        """Take the choices in turn, each one that still fits. Returns the boxes opened."""

        def fits(chosen: Sequence[Collection[int]]) -> bool:
            return self._fits(TreePart(part.top, part.branches, None, part.opened.union(*chosen)))

        taken = list(choices[: _most(len(choices), lambda count: fits(choices[:count]))])
        for choice in choices[len(taken) + 1 : len(taken) + 5]:
            if fits([*taken, choice]):
                taken.append(choice)
        part.opened.update(*taken)
        return [index for choice in taken for index in choice]

    def _fits_whole(self, top: int) -> bool:
        if top not in self._whole:
            width, height = self._room(top)
            hopeless = self._sizes[top] * 900 > width * height  # no node takes less paper than this
            self._whole[top] = not hopeless and self._fits(
                TreePart(top, self.children[top], None, set(self._subtree(top)))
            )
        return self._whole[top]

    def _fits(self, part: TreePart) -> bool:
        (width, height), (most_width, most_height) = self._layout.size(self.boxes_of(part)), self._room(part.top)
        return width <= most_width + 0.01 and height <= most_height

    def _subtree(self, top: int) -> range:
        return range(top, top + self._sizes[top])

    def _folds(self, part: TreePart, index: int) -> bool:
        return bool(self.children[index]) and index not in part.opened

    def _shown(self, part: TreePart) -> list[int]:
        shown, stack = [], list(part.branches)[::-1]
        while stack:
            shown.append(index := stack.pop())
            if index in part.opened:
                stack += self.children[index][::-1]
        return shown


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `limit` that fits. Doubling first keeps each trial near the size of a page."""
    high = 1
    while high <= limit and fits(high):
        high *= 2
    return bisect_left(range(min(high, limit + 1)), True, lo=high // 2 + 1, key=lambda count: not fits(count)) - 1
