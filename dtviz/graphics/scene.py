"""A Scene: shapes and lines of text at fixed places, in points, with y running down. Every picture format draws one."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple

from dtviz import limits
from dtviz.errors import LimitError
from dtviz.graphics.fonts import Fonts
from dtviz.options import option_text

Point = tuple[float, float]
LINE_HEIGHT = 1.3
DASH = (3.0, 2.2)
BASELINE = LINE_HEIGHT / 2 + 0.365  # 0.365 em lies between the middles of capitals and of Han
_WIDTH, _HEIGHT = attrgetter("width"), attrgetter("height")


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    stroke: str | None = None
    stroke_width: float = 0.8
    radius: float = 0
    dashed: bool = False
    oval: bool = False


class Text(NamedTuple):
    """One line. `x` is its left end, `y` its baseline, and `width` is as measured."""

    x: float
    y: float
    text: str
    width: float
    size: float
    color: str
    bold: bool = False
    centred: bool = False


class Path(NamedTuple):
    """A line from `start`. Each step is one point (straight) or three (a cubic curve). A filled path is closed."""

    start: Point
    steps: tuple[tuple[Point, ...], ...]
    fill: str | None = None
    stroke: str | None = None
    stroke_width: float = 0.8
    dashed: bool = False


class Group(NamedTuple):
    """Items drawn at `scale` from (`x`, `y`).

    In a tree, `role` is "node", "label" or "branch" and `key` is the graph's node (a branch's child). A node or a
    label starts with its frame, unless it is stacked on one to show that it is folded. A branch's `parent` is the
    key that it leaves, and `line` stands in for its ribbons where a format needs a single connector. A click on a
    group with a `link` goes to the group with that `anchor`, on any page.
    """

    items: Sequence["Item"]
    x: float = 0
    y: float = 0
    scale: float = 1
    role: str = ""
    key: Hashable = None
    parent: Hashable = None
    line: Path | None = None
    link: str | None = None
    anchor: str | None = None


Shape = Rect | Text | Path
Item = Shape | Group


class Block(NamedTuple):
    """Items that fill a box whose corner is at the origin, not yet placed."""

    width: float
    height: float
    items: Sequence[Item]

    def at(self, x: float, y: float, scale: float = 1) -> Group:
        return Group(self.items, x, y, scale)


NOTHING = Block(0, 0, ())


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    items: Sequence[Item]
    fonts: Fonts
    background: str = "#FFFFFF"
    title: str = ""
    description: str = ""
    lang: str = "en"

    @property
    def grounded(self) -> list[Item]:
        """Its items for someone else's page, where only a background that is not white is painted."""
        ground = [] if self.background == "#FFFFFF" else [Rect(0, 0, self.width, self.height, self.background)]
        return [*ground, *self.items]


def line_of_text(
    text: str, x: float, top: float, fonts: Fonts, size: float, color: str, bold: bool = False, align: float = 0
) -> Text:
    """A line `size * LINE_HEIGHT` high below `top`. `align` 0 starts it at `x`, 0.5 centres it there, 1 ends it."""
    width = fonts.width(text, size, bold)
    return Text(x - width * align, top + size * BASELINE, text, width, size, color, bold, align == 0.5)


def top_of(text: Text) -> float:
    return text.y - text.size * BASELINE


def polyline(points: Sequence[Point], stroke: str, stroke_width: float = 0.8, dashed: bool = False) -> Path:
    return Path(points[0], tuple((point,) for point in points[1:]), None, stroke, stroke_width, dashed)


def circle(centre: Point, radius: float, fill: str | None, stroke: str | None = None, line: float = 0.8) -> Rect:
    return Rect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius, fill, stroke, line, oval=True)


def in_role(
    role: str, items: Iterable[Sequence[Item]], xs: Iterable[float], ys: Iterable[float], **columns: Iterable[Any]
) -> list[Group]:
    """Many groups at once, from a column for each of their fields. It is three times as quick as one by one."""
    given = {"items": items, "x": xs, "y": ys, "role": repeat(role), **columns}
    fields = (given[name] if name in given else repeat(Group._field_defaults[name]) for name in Group._fields)
    return list(map(tuple.__new__, repeat(Group), zip(*fields, strict=False)))


def stacked(blocks: Iterable[Block], gap: float = 0, align: float = 0) -> Block:
    """Blocks one under another. Those with no height take no gap."""
    blocks = [block for block in blocks if block.height]
    width = max(map(_WIDTH, blocks), default=0)
    items, y = [], 0.0
    for own_width, height, own in blocks:
        items.append(Group(own, (width - own_width) * align, y))
        y += height + gap
    return Block(width, max(y - gap, 0), items)


def beside(blocks: Iterable[Block], gap: float = 0) -> Block:
    """Blocks left to right, level at their middles."""
    blocks = [block for block in blocks if block.height]
    height = max(map(_HEIGHT, blocks), default=0)
    items, x = [], 0.0
    for width, own_height, own in blocks:
        items.append(Group(own, x, (height - own_height) / 2))
        x += width + gap
    return Block(max(x - gap, 0), height, items)


def swatch(color: str, size: float = 7.0) -> Block:
    return Block(size, size, [Rect(0, 0, size, size, color, radius=size / 4.5)])


def flowed(blocks: Sequence[Block], width: float, gap: float, align: float = 0.5, leading: float = 0) -> Block:
    """Blocks in as few rows as fit the width."""
    rows: list[list[Block]] = []
    taken = width
    for block in blocks:
        if not rows or taken + gap + block.width > width + 0.01:
            rows.append([])
            taken = -gap
        rows[-1].append(block)
        taken += gap + block.width
    return stacked([beside(row, gap) for row in rows], leading, align)


def flatten(items: Sequence[Item], x: float = 0, y: float = 0, scale: float = 1) -> Iterator[Item]:
    """The items in page coordinates. Only groups with a role, link or anchor remain, their items flattened too."""
    for item in items:
        if not isinstance(item, Group):
            yield _moved(item, x, y, scale)
            continue
        inner = (x + item.x * scale, y + item.y * scale, scale * item.scale)
        if item.role or item.link or item.anchor:
            line = item.line and _moved_path(item.line, *inner)
            yield item._replace(items=list(flatten(item.items, *inner)), x=0, y=0, scale=1, line=line)
        else:
            yield from flatten(item.items, *inner)


def in_drawing_order(items: Sequence[Item]) -> Iterator[Item]:
    """Every item in page coordinates. A group that `flatten` keeps comes before its own items."""
    pending = list(flatten(items))[::-1]
    while pending:
        yield (item := pending.pop())
        if isinstance(item, Group):
            pending += item.items[::-1]


def shapes(items: Sequence[Item]) -> Iterator[Shape]:
    return (item for item in in_drawing_order(items) if not isinstance(item, Group))


def bounds(items: Sequence[Item]) -> Rect:
    xs: list[float] = []
    ys: list[float] = []
    for shape in shapes(items):
        if isinstance(shape, Path):
            points = [shape.start, *(step[-1] for step in shape.steps)]
        elif isinstance(shape, Text):
            points = [(shape.x, shape.y - shape.size * 0.88), (shape.x + shape.width, shape.y + shape.size * 0.24)]
        else:
            points = [(shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height)]
        xs += (x for x, _ in points)
        ys += (y for _, y in points)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def check_pixels(scene: Scene, dpi: float) -> None:
    """Refuses a scene that would make too large a PNG."""
    width, height = round(scene.width * dpi / 72), round(scene.height * dpi / 72)
    if width * height > limits.PNG_PIXELS or max(width, height) > limits.PNG_SIDE:
        raise LimitError(
            f"The PNG would be {width:,} × {height:,} pixels, and the limit is {limits.PNG_PIXELS:,} in all and "
            f"{limits.PNG_SIDE:,} a side. "
            f"Fold the tree with {option_text('levels')}, lower {option_text('dpi')}, or write a PDF."
        )


def _moved(shape: Shape, x: float, y: float, scale: float) -> Shape:
    if isinstance(shape, Path):
        return _moved_path(shape, x, y, scale)
    left, top, width = x + shape.x * scale, y + shape.y * scale, shape.width * scale
    if isinstance(shape, Text):
        return Text(left, top, shape.text, width, shape.size * scale, shape.color, shape.bold, shape.centred)
    outline = (shape.stroke_width * scale, shape.radius * scale, shape.dashed, shape.oval)
    return Rect(left, top, width, shape.height * scale, shape.fill, shape.stroke, *outline)


def _moved_path(path: Path, x: float, y: float, scale: float) -> Path:
    steps = tuple([tuple([(x + px * scale, y + py * scale) for px, py in step]) for step in path.steps])
    start = (x + path.start[0] * scale, y + path.start[1] * scale)
    return Path(start, steps, path.fill, path.stroke, path.stroke_width * scale, path.dashed)
