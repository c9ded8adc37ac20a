"""A tree as cards: each node's card and each branch's label, sized to their text and joined by branches."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import compress, pairwise
from math import hypot, sqrt
from typing import Any

import numpy as np

from dtviz.diagram.content.model import (
    Bands,
    Box,
    BranchContent,
    Diagram,
    NodeContent,
    Paint,
    Share,
    line_color,
    ribbon_shares,
)
from dtviz.diagram.layout.arrange import Arrangement, Floats, Level, Placement, arrange
from dtviz.diagram.layout.frame import SMALL
from dtviz.diagram.layout.plots import plot_block
from dtviz.graphics.colors import ink_on
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import (
    NOTHING,
    Block,
    Group,
    Item,
    Path,
    Point,
    Rect,
    beside,
    flowed,
    in_role,
    line_of_text,
    polyline,
    stacked,
    swatch,
)
from dtviz.graphics.text import clip, one_line, text_block

_FOLD_OFFSET = 2.5
_BAR_HEIGHT = 12.0
_TRUNK = 34.0
_THINNEST = 1.1
_BETWEEN = 1.2
_LABEL_PLACE = 0.58  # how far along a straight line its label sits


class Cards:
    """Lays a tree out as cards. `narrow` ones give each figure its own line. `sizes` are a title's and a label's."""

    def __init__(
        self, diagram: Diagram, fonts: Fonts, narrow: bool = False, sizes: tuple[float, float] | None = None
    ) -> None:
        self.diagram, self.fonts, self.theme = diagram, fonts, diagram.theme
        self.sideways = diagram.direction == "right"
        self.narrow = narrow
        self.title_size, self.label_size = sizes or ((11.0, 9.5) if narrow else (13.0, 10.5))
        # A large tree repeats the same few cards and texts.
        self.card, self._label = cache(self._card), cache(self._framed_label)
        self._text, self._small = cache(self._wrapped_text), cache(self._small_text)

    def arranged(self, boxes: Sequence[Box]) -> Arrangement:
        return arrange(boxes, *self._blocks(boxes), self.sideways, self.narrow)

    def size(self, boxes: Sequence[Box]) -> tuple[float, float]:
        places = self.arranged(boxes)
        return places.width, places.height

    def block(self, boxes: Sequence[Box], places: Arrangement | None = None) -> Block:
        """Branches, then labels, then nodes, each as a Group with its role."""
        nodes, labels = self._blocks(boxes)
        places = places or arrange(boxes, nodes, labels, self.sideways, self.narrow)
        placed = Placement(places, boxes, nodes, labels)
        keys, (xs, ys) = [box.nodes[0] for box in boxes], placed.label_corners()
        if self.theme.branches == "ribbon":
            items = _ribbons(boxes, np.array(ribbon_shares(boxes, self.theme)), placed)
        else:
            items, corners = _lines(boxes, nodes, labels, places)
            for index, corner in corners.items():
                xs[index], ys[index] = corner
        named = in_role("label", [label.items for label in labels], xs, ys, key=keys)
        items += compress(named, [box.branch for box in boxes])
        links = [box.link for box in boxes]
        items += in_role("node", [card.items for card in nodes], *placed.card_corners(), key=keys, link=links)
        return Block(places.width, places.height, items)

    def _blocks(self, boxes: Sequence[Box]) -> tuple[list[Block], list[Block]]:
        """Each box's card, and the label on its branch."""
        labels = _once_each(self._label_of, [box.branch for box in boxes])
        return _once_each(self.card, [box.content for box in boxes]), labels

    def _label_of(self, branch: BranchContent | None) -> Block:
        return self._label(branch.label, branch.paint) if branch else NOTHING

    def _framed_label(self, label: str, paint: Paint) -> Block:
        widest = 84 if not self.sideways else 96 if self.narrow else min(max(140, len(label) * 2.6), 300)
        text = self._wrapped_text(label, self.label_size, paint.ink, widest)
        padding = 4 if self.narrow else 6
        width, height = max(text.width + 2 * padding, 16), text.height + (1.5 if self.narrow else 2.5)
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width, min(height / 2, 8))
        return _centred_in(frame, text)

    def _wrapped_text(self, text: str, size: float, color: str, width: float, bold: bool = False) -> Block:
        # A long text wraps wider, so that its box stays roughly square.
        room = max(width, sqrt(self.fonts.width(text, size, bold) * size * 2.2))
        return text_block(text, room, self.fonts, size, color, bold)

    def _small_text(self, text: str, color: str) -> Block:
        return one_line(text, self.fonts, SMALL, color) if text else NOTHING

    def _content(self, content: NodeContent) -> Block:
        paint = content.paint
        size = self.label_size if content.kind == "folded" and not content.figures else self.title_size
        in_line = self.sideways and content.kind == "leaf"
        widest = 150 if in_line else (84 if self.narrow else 116) + (0 if content.kind == "leaf" else 16)
        title = self._text(content.title, size, paint.ink, widest, bold=True)
        samples = self._small(content.samples, paint.muted)
        is_one_line = len(content.figures) <= 2 and not self.narrow
        figures = [self.diagram.joint.join(content.figures)] if is_one_line else content.figures
        lead = [self._text(content.lead, SMALL, paint.ink, widest)] if content.lead else []
        lead[:0] = [self._text(content.name, self.label_size, paint.ink, widest)] if content.name else []
        rows = [title, *lead, *(self._small(figure, paint.muted) for figure in figures)]
        if in_line:  # here height is what costs, so a leaf spreads along its line
            joined = 1 if self.narrow else len(rows)
            rows, samples = [beside([title, samples, *rows[1:joined]], 6), *rows[joined:]], NOTHING
        notes = [self._text(note, SMALL, paint.muted, widest) for note in content.notes]
        least = 56 if content.kind == "leaf" else 64 if self.narrow else 88
        if content.shares and not content.listed:
            least = 26
        width = max(least, *(row.width for row in (*rows, *notes, samples)))
        if content.plot:
            rows.append(plot_block(content.plot, width, self.fonts, paint))
            width = rows[-1].width
        return stacked([*rows, *self._counts(content, samples, width), *notes], 0.5, 0.5)

    def _counts(self, content: NodeContent, samples: Block, width: float) -> list[Block]:
        """The figures go inside the bar where they all fit, and under a slim one otherwise."""
        if not content.listed:
            return [samples, self._bar(content.shares, width, 4.5)] if content.shares else [samples]
        room = width - samples.width - 5 if samples.height and width >= 100 else width
        if content.shares and not content.name_classes and not content.unlisted:
            for bar_width in (room, width):
                if all(self._fits(share, bar_width) for share in content.shares):
                    bar = self._bar(content.shares, bar_width, _BAR_HEIGHT)
                    return [samples, bar] if bar_width == width else [beside([samples, bar], 5)]
        entries = [self._entry(share, content) for share in content.listed]
        entries += [self._small(content.unlisted, content.paint.muted)] if content.unlisted else []
        width = max(width, *(entry.width for entry in entries))
        key = flowed(entries, width, 6) if content.name_classes else _in_rows(entries, width)
        if not content.shares:
            return [samples, key]
        if not samples.height and width - key.width >= 50:
            return [beside([self._bar(content.shares, width - key.width - 6, 4.5), key], 6)]
        return [samples, self._bar(content.shares, max(width, key.width), 4.5), key]

    def _fits(self, share: Share, width: float) -> bool:
        return self.fonts.width(share.amount, SMALL, True) + 3.5 <= share.fraction * width

    def _entry(self, share: Share, content: NodeContent) -> Block:
        text = share.amount
        if content.name_classes:
            text = share.named.replace(share.label, clip(share.label, 112, self.fonts, SMALL), 1)
        block = self._small(text, content.paint.muted)
        return beside([swatch(share.color), block], 2.5) if content.shares else block

    def _bar(self, shares: Sequence[Share], width: float, height: float) -> Block:
        items: list[Item] = []
        x, top = 0.0, 2.0
        for index, share in enumerate(shares):
            length = share.fraction * width
            drawn = max(length - (0.8 if index < len(shares) - 1 and length > 3 else 0), 0.3)
            items.append(Rect(x, top, drawn, height, share.color, radius=min(height / 6, drawn / 2)))
            if height == _BAR_HEIGHT:
                ink = ink_on(share.color)
                items.append(line_of_text(share.amount, x + drawn / 2, top + 0.2, self.fonts, SMALL, ink, True, 0.5))
            x += length
        return Block(width, height + 2 * top, items)

    def _card(self, content: NodeContent) -> Block:
        inside, paint, plain = self._content(content), content.paint, self.theme.questions == "oval"
        in_line = self.sideways and content.kind == "leaf"
        across, down = (5.5, 2.5) if self.narrow else (8.0, 4.0)
        width = max(inside.width + 2 * across, 32 if self.narrow or in_line else 48)
        height = inside.height + 2 * (down - 1.5 if in_line else down)
        oval = plain and content.kind == "split"
        if oval:  # the ellipse through the corners of the content
            width, height = max(inside.width * 1.42 + 6, 54), inside.height * 1.42 + 3
        radius = 0 if plain else min(6, height / 3.5)
        frame = Rect(0, 0, width, height, paint.fill, paint.stroke, paint.stroke_width, radius, paint.dashed, oval)
        card = _centred_in(frame, inside)
        if content.kind != "folded":
            return card
        behind = frame._replace(x=_FOLD_OFFSET, y=_FOLD_OFFSET)
        return Block(width + _FOLD_OFFSET, height + _FOLD_OFFSET, [behind, *card.items])


def _in_rows(figures: Sequence[Block], width: float) -> Block:
    """A little more width is better than a figure alone on its line."""
    if (row := beside(figures, 6)).width <= width + 26 or len(figures) == 2:
        return row
    half = (len(figures) + 1) // 2
    if half > 3:
        return flowed(figures, width, 6)
    return stacked([beside(figures[:half], 6), beside(figures[half:], 6)], 0, 0.5)


def _centred_in(frame: Rect, inside: Block) -> Block:
    placed = Group(inside.items, (frame.width - inside.width) / 2, (frame.height - inside.height) / 2)
    return Block(frame.width, frame.height, [frame, placed])


def _once_each(make: Callable[[Any], Block], contents: Sequence[object]) -> list[Block]:
    """Boxes that look alike share one content, and its identity is far quicker to look up than its value."""
    ids = list(map(id, contents))
    blocks = {key: make(content) for key, content in dict(zip(ids, contents, strict=True)).items()}
    return [blocks[key] for key in ids]


def _ribbons(boxes: Sequence[Box], shares: Floats, places: Placement) -> list[Group]:
    """Branches as class-coloured ribbons as wide as their rows, family by family."""
    children = 1 + np.argsort(places.parents[1:], kind="stable")
    parents = places.parents[children]
    widths = np.maximum(shares[children] * _trunk(shares, places.breadths), _THINNEST)
    # Branches leave side by side, closer together where they would not fit their card.
    spreads = np.bincount(parents, widths + _BETWEEN)[parents] - _BETWEEN
    squeezes = np.minimum(1.0, np.maximum(places.breadths[parents] - 10, 4) / spreads)
    before = np.cumsum(widths + _BETWEEN) - (widths + _BETWEEN)
    before -= before[np.searchsorted(parents, parents)]
    sources = places.centres[parents] + (before + widths / 2 - spreads / 2) * squeezes
    starts = places.starts[parents] + places.lengths[parents] - 3.5
    ends = (along[children] - starts for along in (places.bend_starts, places.bend_ends, places.starts))
    reaches = (places.centres[children] - sources).round(2)
    courses = zip(*(each.tolist() for each in (reaches, *ends, widths, squeezes)), strict=True)

    # A large tree repeats the same few ribbons, with other labels.
    below = [boxes[child] for child in children.tolist()]
    looks = [(branch.bands, branch.color, branch.dashed) for box in below if (branch := box.branch)]
    shapes = list(map(cache(partial(_ribbon, places.sideways)), courses, looks))
    return in_role(
        "branch",
        [paths for _, paths in shapes],
        *places.points(sources, starts),
        key=[box.nodes[0] for box in below],
        parent=[boxes[parent].nodes[0] for parent in parents.tolist()],
        line=[line for line, _ in shapes],
    )


def _lines(
    boxes: Sequence[Box], cards: Sequence[Block], labels: Sequence[Block], places: Arrangement
) -> tuple[list[Group], dict[int, Point]]:
    """A textbook's straight lines, and the corners of their labels. On a crowded level, lines bend at the labels."""
    ends: dict[int, tuple[Point, Point]] = {}
    middles: dict[Level, list[tuple[int, float, float]]] = {}
    for index, box in enumerate(boxes):
        if box.parent is not None:
            level, source, target = places.levels[index], places.centres[box.parent], places.centres[index]
            ends[index] = (places.point(source, level.bend_start), places.point(target, level.cards))
            across = source + (target - source) * _LABEL_PLACE
            middles.setdefault(level, []).append((index, across, places.extent(labels[index])[0] / 2))
    corners: dict[int, Point] = {}
    for level, row in middles.items():
        roomy = all(left + half + 3 <= right - other for (_, left, half), (_, right, other) in pairwise(row))
        room = (level.cards - level.bend_start) * (1 - _LABEL_PLACE)
        if roomy and all(places.extent(labels[index])[1] / 2 + 2 <= room for index, _, _ in row):
            for index, across, _ in row:
                x, y = places.point(across, level.cards - room)
                corners[index] = (x - labels[index].width / 2, y - labels[index].height / 2)
    groups = []
    for index, (start, end) in ends.items():
        box = boxes[index]
        assert box.parent is not None and box.branch
        card_end = places.levels[box.parent].cards + places.extent(cards[box.parent])[1]
        elbow = [] if index in corners else [places.point(places.centres[index], places.levels[index].bend_end)]
        points = [places.point(places.centres[box.parent], card_end), start, *elbow, end]
        line = polyline(
            list(dict.fromkeys(points)), box.branch.color, 1.8 if box.branch.highlighted else 0.8, box.branch.dashed
        )
        groups.append(Group([line], role="branch", key=box.key, parent=boxes[box.parent].key, line=line))
    return groups, corners


def _trunk(shares: Floats, breadths: Floats) -> float:
    """The width of all the rows together, narrowed until no ribbon is broader than its card."""
    fits = (breadths[shares > 0] - 6) / shares[shares > 0]
    return float(fits.min(initial=min(_TRUNK, breadths[0] - 12)))


def _ribbon(sideways: bool, course: tuple[float, ...], look: tuple[Bands, str, bool]) -> tuple[Path, list[Path]]:
    """A ribbon from the origin: as one line, and as it is drawn.

    It reaches across, bends from `top` to `bottom` and stops at `end`. Its width is squeezed where it starts.
    """
    reach, top, bottom, end, width, squeeze = course
    bands, color, dashed = look
    middle = (top + bottom) / 2
    point = _right if sideways else _down
    curve = (point(0, middle), point(reach, middle), point(reach, bottom))
    steps = ((point(0, top),), curve, (point(reach, end),))
    line = Path((0, 0), steps, None, line_color(bands, color), 0.8 if dashed else width, dashed)
    if not bands or (len(bands) == 1 and width <= 3):
        return line, [line]
    # Shifting an edge's control points along the tree keeps the ribbon's width where it runs at a slant.
    rise = bottom - top
    lean = -4 / 3 * (2 * reach / (hypot(2 * reach, rise) + rise)) * min(1.0, rise * 0.62 / width)
    paths = []
    left = -width / 2
    for band_color, fraction in bands:
        # Each band also runs a little under the next, so that no seam shows between them.
        right = min(left + fraction * width + 0.3, width / 2)
        left_source, right_source = left * squeeze, right * squeeze
        left_target, right_target = reach + left, reach + right
        left_middle, right_middle = middle + left * lean, middle + right * lean
        outline = (
            (point(left_source, top),),
            (point(left_source, left_middle), point(left_target, left_middle), point(left_target, bottom)),
            (point(left_target, end),),
            (point(right_target, end),),
            (point(right_target, bottom),),
            (point(right_target, right_middle), point(right_source, right_middle), point(right_source, top)),
            (point(right_source, 0),),
        )
        paths.append(Path(point(left_source, 0), outline, band_color))
        left += fraction * width
    return line, paths


def _down(across: float, along: float) -> Point:
    return across, along


def _right(across: float, along: float) -> Point:
    return along, across
