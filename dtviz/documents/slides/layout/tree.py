"""The tree on a slide: as much of it as can be read from the back row, as large as the room allows."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from dtviz.diagram.content.model import Box, Diagram
from dtviz.diagram.layout.arrange import Arrangement, Level
from dtviz.diagram.layout.cards import Cards
from dtviz.diagram.layout.frame import SMALL
from dtviz.documents.slides.content.pictures import TreeDetail, TreePicture
from dtviz.documents.slides.layout.elements import SMALLEST, Look
from dtviz.graphics.scene import Block, Group, Item, Rect
from dtviz.tree.splits import feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, parent_of, path_to

_TITLE, _LABEL = 11.5, 10.5
_LARGEST_SCALE = 2.1
_MOST_BOXES, _MOST_TRIED = 60, 24
_RING = 2.5
# Spare room lengthens each branch by up to this much, and widens the tree by up to this factor.
_MOST_LENGTHENING, _MOST_WIDENING = 26.0, 1.5


class ScaledTree(NamedTuple):
    detail: TreeDetail
    boxes: list[Box]
    cards: Cards
    places: Arrangement
    scale: float

    @property
    def is_readable(self) -> bool:
        return self.scale * (SMALL if self.detail.counts else _LABEL) >= SMALLEST


def tree_picture_block(
    picture: TreePicture, width: float, height: float, look: Look, fixed: ScaledTree | None = None
) -> Block:
    """Draws the tree. With `fixed`, the layout of the same tree grown further, each node keeps its place there."""
    layout = fixed or whole_tree_layout(picture, width, height, look) or _folded(picture, width, height, look)
    own = {box.key: box for box in picture.boxes(layout.detail)}
    boxes = [box._replace(content=own.get(box.key, box).content) for box in layout.boxes]
    drawn = layout.cards.block(boxes, layout.places).items
    items: list[Item] = [
        Group([item], key=(item.role, _route(picture, own[item.key])))
        for item in drawn
        if isinstance(item, Group) and item.key in own
    ]
    for index, box in enumerate(boxes):
        if box.key == picture.current and len(box.nodes) == 1:
            card = layout.cards.card(box.content)
            x, y = layout.places.card_corner(index, card)
            size = card.width + 2 * _RING, card.height + 2 * _RING
            items.append(Group([Rect(x - _RING, y - _RING, *size, None, look.theme.ink, 1.5, 8)], key=("ring",)))
    margin, scale = 2 * _RING * layout.scale, layout.scale
    size = layout.places.width * scale + 2 * margin, layout.places.height * scale + 2 * margin
    return Block(*size, [Group(items, margin, margin, scale)])


def _route(picture: TreePicture, box: Box) -> tuple[tuple[str, int], ...]:
    """The questions and branches that lead to a box. Unlike its number, they are the same in another tree."""
    tree, steps = picture.tree, pairwise(path_to(picture.tree, box.nodes[0]))
    return tuple((feature_of(tree, parent), list(tree.succ[parent]).index(child)) for parent, child in steps)


def whole_tree_layout(picture: TreePicture, width: float, height: float, look: Look) -> ScaledTree | None:
    """With each node's rows, unless leaving them out lets it grow downwards. None if it cannot be read."""
    details = (TreeDetail(0, picture.made, counts, 12) for counts in (True, False))
    layouts = [layout for detail in details if (layout := _fitted(picture, detail, width, height, look))]
    return min(layouts, key=lambda each: each.cards.sideways, default=None)


def _folded(picture: TreePicture, width: float, height: float, look: Look) -> ScaledTree:
    """The nodes that must be seen, from as high up as fits, and then the largest other splits.

    It keeps the direction that those first nodes take, so that a tree does not turn from one slide to the next.
    """
    tree = picture.tree
    deepest = max(picture.wanted, key=lambda node: len(path_to(tree, node)), default=0)
    layout = None
    for detail in _ways_to_show(path_to(tree, deepest)):
        if layout := _fitted(picture, detail, width, height, look):
            break
    if layout is None:
        return max(_layouts(picture, detail, width, height, look), key=lambda each: each.scale)
    by_size = sorted(picture.made, key=lambda node: (-(value_of(tree, node).size or 0), len(path_to(tree, node))))
    for node in by_size[:_MOST_TRIED]:
        unfolded = layout.detail.unfolded
        if node not in unfolded and parent_of(tree, node) in unfolded:
            larger = _layouts(picture, layout.detail._replace(unfolded={*unfolded, node}), width, height, look)
            sideways = layout.cards.sideways
            layout = next((each for each in larger if each.is_readable and each.cards.sideways == sideways), layout)
    return layout


def _ways_to_show(path: list[Node]) -> Iterator[TreeDetail]:
    """From the fullest to the barest."""
    for start in range(max(len(path) - 8, 0), max(len(path) - 1, 1)):
        for branches, ems in ((9, 40), (9, 14), (5, 12), (3, 9)):
            yield TreeDetail(path[start], set(path[start:]), False, branches, ems)
    for branches, ems in ((5, 12), (3, 8), (3, 5), (2, 3)):
        yield TreeDetail(path[-1], {path[-1]}, False, branches, ems)


def _fitted(picture: TreePicture, detail: TreeDetail, width: float, height: float, look: Look) -> ScaledTree | None:
    readable = [each for each in _layouts(picture, detail, width, height, look) if each.is_readable]
    return min(readable, key=lambda each: each.cards.sideways, default=None)  # down is the textbooks' way


def _layouts(picture: TreePicture, detail: TreeDetail, width: float, height: float, look: Look) -> Iterator[ScaledTree]:
    """One for each direction that the tree may grow in."""
    boxes, asked = list(islice(picture.boxes(detail), _MOST_BOXES + 1)), picture.describer.style.direction
    if len(boxes) > _MOST_BOXES:
        return
    for direction in [asked] if asked else ["down", "right"]:
        cards = Cards(Diagram((), look.theme, direction), look.fonts, True, (_TITLE, _LABEL))
        places = cards.arranged(boxes)
        scale = min(width / (places.width + 4 * _RING), height / (places.height + 4 * _RING), _LARGEST_SCALE)
        room = width / scale - 4 * _RING, height / scale - 4 * _RING
        yield ScaledTree(detail, boxes, cards, _spread(places, *room), scale)


def _spread(places: Arrangement, width: float, height: float) -> Arrangement:
    """Into the spare room, with the cards at their own size."""
    breadth, length = places.point(places.width, places.height)
    most_breadth, most_length = places.point(width, height)
    levels = sorted(set(places.levels), key=lambda level: level.cards)
    extra = min((most_length - length) / max(len(levels) - 1, 1), _MOST_LENGTHENING)
    moved = {
        level: Level(
            level.bend_start + extra * max(depth - 1, 0), level.bend_end + extra * depth, level.cards + extra * depth
        )
        for depth, level in enumerate(levels)
    }
    first, span = min(places.centres), max(places.centres) - min(places.centres)
    factor = min(1 + (most_breadth - breadth) / span, _MOST_WIDENING) if span else 1
    size = places.point(breadth + span * (factor - 1), length + extra * (len(levels) - 1))
    centres = [first + (centre - first) * factor for centre in places.centres]
    return Arrangement(*size, places.sideways, centres, [moved[level] for level in places.levels])
