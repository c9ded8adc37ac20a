"""The tree on a slide: as much of it as can be read from the back row, with every node keeping its place."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.arrange import Arrangement, arrange
from dtviz.diagram.cards import SMALL, Cards
from dtviz.diagram.compose import tree_block
from dtviz.diagram.describe import Describer
from dtviz.diagram.model import Box, Face
from dtviz.diagram.scene import Block, Group, Item, Rect
from dtviz.diagram.style import View
from dtviz.documents.slides.parts import Finished, Growth
from dtviz.documents.slides.steps import taught_splits
from dtviz.documents.slides.teacher import Teacher
from dtviz.tree.walk import Node, parent_of, path_to

Room = tuple[float, float]
_TITLE, _LABEL = 12.5, 11.5
_SMALLEST_TEXT = 13.0
_LARGEST = 1.9
_MOST_BOXES = 60
_HALO = 3.0


class _Layout(NamedTuple):
    boxes: list[Box]
    cards: Cards
    places: Arrangement
    scale: float


class Stage:
    """Draws the `Growth` of one lesson in one room. It keeps one layout for the first of `plans` that fits."""

    def __init__(self, teacher: Teacher, room: Room, *plans: Collection[Node]) -> None:
        self._outliner = outliner = _Outliner(teacher, teacher.tree, room, prunes=bool(teacher.explanation.decisions))
        self._tree, self._room = teacher.tree, room
        every = {node for node in islice(self._tree, _MOST_BOXES + 1) if self._tree.succ[node]}
        whole = [every] if len(self._tree) <= _MOST_BOXES else []
        self._fixed = next(filter(None, (outliner.fit(0, plan) for plan in (*whole, *plans))), None)

    def draw(self, growth: Growth) -> Block:
        layout, node = self._fixed, growth.current
        if not layout or not any(box.key == node and box.face.kind != "folded" for box in layout.boxes):
            layout = self._outliner.around(node or 0, node not in growth.cut)
        boxes, cards, places, _ = layout
        hidden: set[Node] = set()
        for box in boxes:
            if box.parent is not None and (
                boxes[box.parent].key in hidden or boxes[box.parent].key not in growth.split
            ):
                hidden.add(box.key)
        items = [item for item in tree_block(boxes, cards, places).items if isinstance(item, Group)]
        drawn: list[Item] = [item for item in items if item.role != "node" and item.key not in hidden]
        for index, box in enumerate(boxes):
            if box.key not in hidden:
                card = cards.card(self._face(box, growth))
                x, y = places.card_corner(index, card)
                if box.key == node:
                    ring = Rect(
                        x - _HALO,
                        y - _HALO,
                        card.width + 2 * _HALO,
                        card.height + 2 * _HALO,
                        None,
                        cards.theme.ink,
                        1.8,
                        8,
                    )
                    drawn.append(ring)
                drawn.append(Group(card.items, x, y, role="node", key=box.key))
        return _in_room(Block(places.width, places.height, drawn), layout.scale, self._room)

    def _face(self, box: Box, growth: Growth) -> Face:
        if box.key in growth.cut:
            return self._outliner.as_leaf(box.nodes)
        if box.face.kind == "leaf" or box.key in growth.split or len(box.nodes) > 1:
            return box.face
        return box.face._replace(kind="split", title="?", paint=box.face.paint._replace(dashed=True))


def finished_block(teacher: Teacher, picture: Finished, room: Room) -> Block:
    """With its counts if they fit; else bare; else folded to the largest splits, or to the lit path."""
    tree = teacher.explanation.tree
    outliner = _Outliner(teacher, tree, room, lit=picture.lit)
    every = taught_splits(tree, _MOST_BOXES)
    layout = None
    if len(tree) <= _MOST_BOXES:
        layout = outliner.fit(0, every)
        counted = _Outliner(teacher, tree, room, counts=True).fit(0, every) if not picture.lit else None
        if layout and counted and counted.cards.sideways == layout.cards.sideways:
            layout = counted
    if not layout and picture.lit:
        path = path_to(tree, [node for node in tree if node in picture.lit][-1])
        tries = (outliner.fit(top, picture.lit, most) for top in path[-8:-1] for most in (6, 3))
        layout = next(filter(None, tries), None)
    elif not layout:
        opened: set[Node] = set()
        for node in sorted(every, key=lambda each: -tree.nodes[each]["samples"]):
            if (node == 0 or parent_of(tree, node) in opened) and (wider := outliner.fit(0, opened | {node}, 9)):
                layout, opened = wider, opened | {node}
    layout = layout or outliner.around(0)
    return _in_room(tree_block(layout.boxes, layout.cards, layout.places), layout.scale, room)


def _in_room(tree: Block, scale: float, room: Room) -> Block:
    return Block(*room, [tree.at((room[0] - tree.width * scale) / 2, (room[1] - tree.height * scale) / 2, scale)])


class _Outliner:
    """Lays out parts of a tree with bare nodes: a name, and a bar for the class mix."""

    def __init__(
        self,
        teacher: Teacher,
        tree: nx.DiGraph,
        room: Room,
        lit: frozenset[Node] = frozenset(),
        prunes: bool = False,
        counts: bool = False,
    ) -> None:
        self._teacher, self._tree, self._prunes, self._counts = teacher, tree, prunes, counts
        self._room = (room[0] - 4 * _HALO, room[1] - 4 * _HALO)
        self._describer = Describer(tree, replace(teacher.style, show=("counts", "samples")), View(), teacher.table)
        self._describer.faces.lit = lit
        diagram = self._describer.diagram([self._describer.box((0,), None, None)])
        directions = [teacher.style.direction] if teacher.style.direction else ["down", "right"]
        self._cards = [Cards(replace(diagram, direction=each), teacher.fonts, narrow=True) for each in directions]
        for cards in self._cards:
            cards.title_size, cards.label_size = _TITLE, _LABEL
        self._least = _SMALLEST_TEXT / (SMALL if counts else _LABEL)

    def fit(self, top: Node, opened: Collection[Node], most: int = _MOST_BOXES, ems: float = 14) -> _Layout | None:
        """None if its text would be too small. Growing down is the textbooks' way, so it wins unless much smaller."""
        boxes = list(islice(self._boxes(top, opened, most, ems), _MOST_BOXES + 1))
        if len(boxes) > _MOST_BOXES:
            return None
        layouts = [layout for cards in self._cards if (layout := self._layout(boxes, cards)).scale >= self._least]
        return max(layouts, key=lambda each: each.scale * (0.75 if each.cards.sideways else 1), default=None)

    def around(self, node: Node, opens: bool = True) -> _Layout:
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

    def as_leaf(self, nodes: tuple[Node, ...]) -> Face:
        return self._bare(self._describer.faces.leaf(nodes), 14)

    def _layout(self, boxes: list[Box], cards: Cards) -> _Layout:
        sizes = [cards.card(box.face)[:2] for box in boxes]
        if self._prunes:  # a split needs room for the leaf that it may become
            leaves = [cards.card(self.as_leaf(box.nodes)) for box in boxes]
            sizes = [
                (max(size[0], leaf.width), max(size[1], leaf.height)) for size, leaf in zip(sizes, leaves, strict=True)
            ]
        labels = [cards.label(box.branch)[:2] if box.branch else (0, 0) for box in boxes]
        places = arrange([box.parent for box in boxes], sizes, labels, cards.sideways, tight=True)
        return _Layout(boxes, cards, places, min(self._room[0] / places.width, self._room[1] / places.height, _LARGEST))

    def _boxes(self, top: Node, opened: Collection[Node], most: int, ems: float) -> Iterator[Box]:
        describer, faces, count = self._describer, self._describer.faces, 0
        stack: list[tuple[tuple[Node, ...], int | None, Node | None, bool]] = [((top,), None, None, False)]
        while stack:
            nodes, parent, parent_node, lumped = stack.pop()
            box = describer.box(nodes, parent, parent_node, nodes[0] not in opened)
            if lumped:
                label = describer.words("figure.more", count=len(nodes))
                box = Box(
                    nodes,
                    faces.folded(nodes, sum(map(describer.sizes.__getitem__, nodes))),
                    parent,
                    faces.branch(parent_node, nodes, label),
                )
            branch = box.branch and box.branch._replace(label=self._teacher.short(box.branch.label, ems))
            yield box._replace(face=self._bare(box.face, ems), branch=branch)
            if box.face.kind == "split":
                kept, rest = self._fullest(describer.branches(box.key), opened, most)
                stack += [(rest, count, box.key, True)] if rest else []
                stack += [(each, count, box.key, False) for each in reversed(kept)]
            count += 1

    def _fullest(
        self, branches: Sequence[tuple[Node, ...]], opened: Collection[Node], most: int
    ) -> tuple[Sequence[tuple[Node, ...]], tuple[Node, ...]]:
        if len(branches) <= most:
            return branches, ()
        ranked = sorted(branches, key=lambda each: (each[0] not in opened, -self._tree.nodes[each[0]]["samples"]))
        return sorted(ranked[: most - 1], key=branches.index), tuple(
            node for each in ranked[most - 1 :] for node in each
        )

    def _bare(self, face: Face, ems: float) -> Face:
        face = face._replace(title=self._teacher.short(face.title, ems))
        if self._counts:
            return face
        return face._replace(samples="", listed=(), unlisted="", shares=face.shares if face.kind != "leaf" else ())
