"""The tree on a slide: as much of it as can be read from the back row, with every node keeping its place."""

from collections.abc import Collection
from itertools import islice

from dtviz.diagram.content.model import Box, NodeContent
from dtviz.diagram.layout.cards.compose import tree_block
from dtviz.documents.slides.content.model import Finished, Growth
from dtviz.documents.slides.content.steps import taught_splits
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.documents.slides.layout.tree_fit import HALO, MOST_BOXES, Outliner, Room
from dtviz.graphics.scene import Block, Group, Item, Rect
from dtviz.tree.walk import Node, parent_of, path_to


class Stage:
    """Draws the `Growth` of one lesson in one room. It keeps one layout for the first of `plans` that fits."""

    def __init__(self, teacher: Teacher, room: Room, *plans: Collection[Node]) -> None:
        self._outliner = outliner = Outliner(teacher, teacher.tree, room, prunes=bool(teacher.explanation.decisions))
        self._tree, self._room = teacher.tree, room
        every = {node for node in islice(self._tree, MOST_BOXES + 1) if self._tree.succ[node]}
        whole = [every] if len(self._tree) <= MOST_BOXES else []
        self._fixed = next(filter(None, (outliner.fit(0, plan) for plan in (*whole, *plans))), None)

    def draw(self, growth: Growth) -> Block:
        layout, node = self._fixed, growth.current
        if not layout or node not in {None, *(box.key for box in layout.boxes if box.content.kind != "folded")}:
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
                        x - HALO,
                        y - HALO,
                        card.width + 2 * HALO,
                        card.height + 2 * HALO,
                        None,
                        cards.theme.ink,
                        1.8,
                        8,
                    )
                    drawn.append(ring)
                drawn.append(Group(card.items, x, y, role="node", key=box.key))
        return _in_room(Block(places.width, places.height, drawn), layout.scale, self._room)

    def _face(self, box: Box, growth: Growth) -> NodeContent:
        if box.key in growth.cut:
            return self._outliner.as_leaf(box.nodes)
        if box.content.kind == "leaf" or box.key in growth.split or len(box.nodes) > 1:
            return box.content
        return box.content._replace(kind="split", title="?", paint=box.content.paint._replace(dashed=True))


def finished_block(teacher: Teacher, picture: Finished, room: Room) -> Block:
    """With its counts if they fit; else bare; else folded to the largest splits, or to the lit path."""
    tree = teacher.explanation.tree
    outliner = Outliner(teacher, tree, room, highlighted=picture.highlighted)
    every = taught_splits(tree, MOST_BOXES)
    layout = None
    if len(tree) <= MOST_BOXES:
        layout = outliner.fit(0, every)
        counted = Outliner(teacher, tree, room, counts=True).fit(0, every) if not picture.highlighted else None
        if layout and counted and counted.cards.sideways == layout.cards.sideways:
            layout = counted
    if not layout and picture.highlighted:
        path = path_to(tree, [node for node in tree if node in picture.highlighted][-1])
        tries = (outliner.fit(top, picture.highlighted, most) for top in path[-8:-1] for most in (6, 3))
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
