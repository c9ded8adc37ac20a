"""Choosing, of the layouts that a diagram allows, the roomiest that stays readable in the space given."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from dtviz.diagram.content.model import Diagram, Need
from dtviz.diagram.layout.cards import Cards
from dtviz.diagram.layout.frame import MARGIN, SMALL, TreeLayout, framed
from dtviz.diagram.layout.outline import OutlineLayout
from dtviz.diagram.layout.table import CLOSE, DENSITIES, ROOMY, SQUEEZED, TableLayout
from dtviz.diagram.style import PAGE_POINTS, Style
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Group, Scene

_COMFORTABLE, READABLE = 8.0, 7.0
_NARROWEST_TEXT = 330.0
_A4_WITHIN_MARGINS = (PAGE_POINTS["a4"][0] - 72, PAGE_POINTS["a4"][1] - 56)
# An outline can wrap its text into almost any room, but keeps a column only where it has at least this much.
_OUTLINE_ROOMS = {Need.EXTRA: 420, Need.USEFUL: 330, Need.ESSENTIAL: -inf}
_WIDE_ENOUGH_FOR_FULL_SIZE = 440.0
_MOST_ON_A_SHEET = 160


def table_layouts(diagram: Diagram, fonts: Fonts, room: float) -> list[TreeLayout]:
    """The tables to try, from the roomiest to the tightest."""
    if diagram.layout != "table":
        return []
    return [TableLayout(diagram, fonts, density, room) for density in DENSITIES]


def outline_layouts(diagram: Diagram, fonts: Fonts, room: float, style: Style) -> list[TreeLayout]:
    """The outlines to try where a table does not fit, unless the table was asked for by name."""
    if style.layout == "table":
        return []
    return [OutlineLayout(diagram, fonts, need, room) for need, least in _OUTLINE_ROOMS.items() if room >= least]


def paged_layouts(diagram: Diagram, fonts: Fonts, room: float, style: Style) -> list[TreeLayout]:
    """The layouts to try for a table or an outline that needs several pages."""
    densities = [CLOSE._replace(pitch=(0, 26), least_card=70), SQUEEZED] if diagram.layout == "table" else []
    tables: list[TreeLayout] = [TableLayout(diagram, fonts, density, room) for density in densities]
    if style.layout == "table":
        return tables
    return [*tables[:1], OutlineLayout(diagram, fonts, Need.USEFUL, room), *tables[1:]]


def cards_layouts(diagram: Diagram, fonts: Fonts, style: Style, narrow: bool) -> list[TreeLayout]:
    directions = [style.direction] if style.direction else ["down", "right"]
    return [Cards(replace(diagram, direction=direction), fonts, narrow) for direction in directions]


def fitted(
    diagram: Diagram, fonts: Fonts, style: Style, size: tuple[float, float], margin: float, smallest: float
) -> tuple[Scene, float]:
    """A picture, and the scale that brings it within `size`: the first whose text is `smallest` or more.

    If none is that large, it is the one that comes nearest.
    """
    tried = []
    for layout, text_size, room in _candidates(diagram, fonts, style, size[0], margin, smallest):
        if isinstance(layout, Cards):
            scene = framed(layout, margin if layout.narrow else MARGIN)
        else:
            scene = framed(layout, margin, min(room, _NARROWEST_TEXT))
        scale = min(size[0] / scene.width, size[1] / scene.height, 1.0)
        if SMALL * scale >= text_size:
            return scene, scale
        tried.append((scene, scale))
    return max(tried, key=lambda each: each[1])


def on_one_sheet(diagram: Diagram, fonts: Fonts, style: Style) -> Scene | None:
    """A table or an outline that fits within A4's margins with its text at 8 pt or more, if there is one."""
    if len(diagram.boxes) > _MOST_ON_A_SHEET:
        return None
    scene, scale = fitted(diagram, fonts, style, _A4_WITHIN_MARGINS, 8, _COMFORTABLE)
    return scaled(scene, scale) if SMALL * scale >= _COMFORTABLE else None


def unbounded(diagram: Diagram, fonts: Fonts) -> Scene:
    """A table or an outline at whatever size it needs, for a screen."""
    if diagram.layout == "table":
        return framed(TableLayout(diagram, fonts, ROOMY._replace(most_stretch=0, pitch=(0, 26)), inf))
    return framed(OutlineLayout(diagram, fonts, Need.EXTRA, inf))


def scaled(scene: Scene, scale: float, width: float | None = None) -> Scene:
    """Scales a scene, and centres it in a picture of this width, if one is given."""
    width = scene.width * scale if width is None else width
    items = [Group(scene.items, (width - scene.width * scale) / 2, 0, scale)]
    return replace(scene, width=width, height=scene.height * scale, items=items)


def _candidates(
    diagram: Diagram, fonts: Fonts, style: Style, width: float, margin: float, smallest: float
) -> Iterator[tuple[TreeLayout, float, float]]:
    """Each layout in order of preference, with the size of text that it must reach and the width it is set to."""
    if diagram.layout == "cards":
        pairs = zip(*(cards_layouts(diagram, fonts, style, narrow) for narrow in (False, True)), strict=True)
        yield from ((layout, _COMFORTABLE, inf) for pair in pairs for layout in pair)
        return
    # A hair is kept in hand, so that no format's rounding takes the text under its size.
    rooms = {size: width * SMALL / (size * 1.004) - 2 * margin for size in (_COMFORTABLE, smallest)}
    if width >= _WIDE_ENOUGH_FOR_FULL_SIZE:
        room = width - 2 * margin - 0.01
        yield (table_layouts(diagram, fonts, room) or outline_layouts(diagram, fonts, room, style))[0], SMALL, room
    for size, room in rooms.items():
        yield from ((layout, size, room) for layout in table_layouts(diagram, fonts, room))
    for size, room in rooms.items():
        yield from ((layout, size, room) for layout in outline_layouts(diagram, fonts, room, style))
