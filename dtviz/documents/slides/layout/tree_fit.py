"""Lays out a part of a tree as large as a slide's room allows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.describe import Describer, OtherBranches
from dtviz.diagram.content.model import Box, NodeContent
from dtviz.diagram.layout.cards.arrange import Arrangement, arrange
from dtviz.diagram.layout.cards.cards import SMALL, Cards
from dtviz.diagram.style import View
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.tree.walk import Node, parent_of

Room = tuple[float, float]
_TITLE, _LABEL = 12.5, 11.5
_SMALLEST_TEXT = 13.0
_LARGEST = 1.9
MOST_BOXES = 60
HALO = 3.0


class Outline(NamedTuple):
    boxes: list[Box]
    cards: Cards
    places: Arrangement
    scale: float


class Outliner:
    """Lays out parts of a tree with bare nodes: a name, and a bar for the class mix."""

    def __init__(
        self,
        teacher: Teacher,
        tree: nx.DiGraph,
        room: Room,
        highlighted: frozenset[Node] = frozenset(),
        prunes: bool = False,
        counts: bool = False,
    ) -> None:
        self._teacher, self._tree, self._prunes, self._counts = teacher, tree, prunes, counts
        self._room = (room[0] - 4 * HALO, room[1] - 4 * HALO)
        self._describer = Describer(
            tree, replace(teacher.style, show=("counts", "samples")), View(), teacher.table, highlighted
        )
        diagram = self._describer.diagram(list(self._describer.unfolded(0, lambda *_: ())))
        directions = [teacher.style.direction] if teacher.style.direction else ["down", "right"]
        self._cards = [
            Cards(replace(diagram, direction=each), teacher.fonts, True, (_TITLE, _LABEL)) for each in directions
        ]
        self._least = _SMALLEST_TEXT / (SMALL if counts else _LABEL)

    def fit(self, top: Node, opened: Collection[Node], most: int = MOST_BOXES, ems: float = 14) -> Outline | None:
        """None if its text would be too small. Growing down is the textbooks' way, so it wins unless much smaller."""
        boxes = list(islice(self._boxes(top, opened, most, ems), MOST_BOXES + 1))
        if len(boxes) > MOST_BOXES:
            return None
        layouts = [layout for cards in self._cards if (layout := self._layout(boxes, cards)).scale >= self._least]
        return max(layouts, key=lambda each: each.scale * (0.75 if each.cards.sideways else 1), default=None)

    def around(self, node: Node, opens: bool = True) -> Outline:
        """A node with its branches, and its parent too if there is room. One that does not open has its siblings."""
        parent = parent_of(self._tree, node)
        if not opens and parent is not None:
            layout = self.around(parent)
            if any(box.nodes == (node,) for box in layout.boxes):
                return layout
        tries = [(parent, {parent, node}, most, 14) for most in (8, 4) if parent is not None]
        tries += [(node, {node}, most, ems) for most, ems in ((10, 14), (6, 14), (6, 8), (4, 6), (3, 4))]
        layouts = filter(None, (self.fit(*each) for each in tries))
        return next(layouts, None) or self._layout(list(self._boxes(node, {node}, 2, 3)), self._cards[0])

    def as_leaf(self, nodes: tuple[Node, ...]) -> NodeContent:
        return self._bare(self._describer.labeller.leaf(nodes), 14)

    def _layout(self, boxes: list[Box], cards: Cards) -> Outline:
        sizes = [cards.card(box.content)[:2] for box in boxes]
        if self._prunes:  # a split needs room for the leaf that it may become
            leaves = [cards.card(self.as_leaf(box.nodes)) for box in boxes]
            sizes = [
                (max(size[0], leaf.width), max(size[1], leaf.height)) for size, leaf in zip(sizes, leaves, strict=True)
            ]
        labels = [cards.label(box.branch)[:2] if box.branch else (0, 0) for box in boxes]
        places = arrange([box.parent for box in boxes], sizes, labels, cards.sideways, tight=True)
        return Outline(boxes, cards, places, min(self._room[0] / places.width, self._room[1] / places.height, _LARGEST))

    def _boxes(self, top: Node, opened: Collection[Node], most: int, ems: float) -> Iterator[Box]:
        def unfold(node: Node, depth: int) -> list[tuple[Node, ...]]:
            kept, rest = self._fullest(self._describer.branches(node), opened, most) if node in opened else ((), ())
            return [*kept, OtherBranches(rest)] if rest else list(kept)

        for box in self._describer.unfolded(top, unfold):
            branch = box.branch and box.branch._replace(label=self._teacher.short(box.branch.label, ems))
            yield box._replace(content=self._bare(box.content, ems), branch=branch)

    def _fullest(
        self, branches: Sequence[tuple[Node, ...]], opened: Collection[Node], most: int
    ) -> tuple[Sequence[tuple[Node, ...]], tuple[Node, ...]]:
        if len(branches) <= most:
            return branches, ()
        ranked = sorted(branches, key=lambda each: (each[0] not in opened, -self._tree.nodes[each[0]]["samples"]))
        return sorted(ranked[: most - 1], key=branches.index), tuple(
            node for each in ranked[most - 1 :] for node in each
        )

    def _bare(self, content: NodeContent, ems: float) -> NodeContent:
        content = content._replace(title=self._teacher.short(content.title, ems))
        if self._counts:
            return content
        return content._replace(
            samples="", listed=(), unlisted="", shares=content.shares if content.kind != "leaf" else ()
        )
