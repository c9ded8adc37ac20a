"""The body of a slide. Text takes the largest size that fits, and pictures the room that is left."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from dtviz.documents.math.terms import Formula
from dtviz.documents.model import Slide, SlideBlock, TextTable
from dtviz.documents.slides.layout.elements import Element, PlacedPicture
from dtviz.documents.slides.layout.frame import BODY, Look
from dtviz.documents.slides.layout.pictures.any_picture import DRAWERS, heights_for
from dtviz.documents.slides.layout.tables import table_strips
from dtviz.documents.slides.layout.text import Strip, TextBlock, height_of_strips, placed, text_strips
from dtviz.graphics.scene import LINE_HEIGHT, Rect

_SIZES = (24.0, 22.0, 21.0, 20.0, 19.0, 18.0, 17.0, BODY)
_GUTTER, _GAP = 28.0, 12.0
# What runs below the columns takes no more than this share of the height, unless its text is the smallest.
_MOST_BELOW = 0.26
_MOST_STRETCH = 2.4


def bodies(slide: Slide, area: Rect, look: Look) -> list[list[Element]]:
    """The elements of each page. There are several only where the smallest text does not fit."""
    below = _below(slide.below, area, look)
    taken = height_of_strips(below) + _GAP if below else 0
    shares_page = area.height - taken >= max(_least_height(slide.left), _least_height(slide.right))
    height = area.height - taken * shares_page
    left = area._replace(width=(area.width - _GUTTER) * slide.left_share if slide.right else area.width, height=height)
    right = left._replace(x=left.x + left.width + _GUTTER, width=area.width - left.width - _GUTTER)
    sides = [(parts, box) for parts, box in ((slide.left, left), (slide.right, right)) if parts]
    # Two halves are read together, so their text has one size.
    size = min(_text_size(*side, look) for side in sides) if slide.left_share == 0.5 else None
    columns = (_column(*side, look, size) for side in sides)
    pages = [[element for column in page for element in column] for page in zip_longest(*columns, fillvalue=[])]
    if below and shares_page:
        pages[-1] += placed(below, area.x, area.y + height + _GAP)
    elif below:
        pages += _paged(below, area)
    return pages


def _below(parts: Sequence[TextBlock], area: Rect, look: Look) -> list[Strip]:
    for size in _SIZES:
        strips = [strip for part in parts for strip in text_strips(part, area.width, size, look, centred=True)]
        is_prose = any(not isinstance(part, Formula) for part in parts)
        fits = height_of_strips(strips) <= area.height * _MOST_BELOW and not any(strip.cramped for strip in strips)
        if fits and (size <= 20 or not is_prose):
            break
    return strips


def _least_height(parts: Sequence[SlideBlock]) -> float:
    tables = [(len(part.rows) + 1) * (BODY * LINE_HEIGHT + 1) for part in parts if isinstance(part, TextTable)]
    return sum(tables) + sum(heights_for(part)[0] for part in parts if not isinstance(part, TextBlock | TextTable))


def _text_size(parts: Sequence[SlideBlock], area: Rect, look: Look) -> float:
    """The largest that leaves the pictures the height that they want."""
    wanted = sum(heights_for(part)[1] + _GAP for part in parts if not isinstance(part, TextBlock | TextTable))
    for size in _SIZES[1:]:
        strips = [strip for each in _strips_by_place(parts, area, size, look).values() for strip in each]
        if height_of_strips(strips) + wanted <= area.height and not any(strip.cramped for strip in strips):
            return size
    return BODY


def _strips_by_place(parts: Sequence[SlideBlock], area: Rect, size: float, look: Look) -> dict[int, list[Strip]]:
    """By the part's place. A table takes the height that the prose and formulas leave."""
    strips = {
        at: text_strips(part, area.width, size, look) for at, part in enumerate(parts) if isinstance(part, TextBlock)
    }
    spare = area.height - _taken(strips)
    for at, part in enumerate(parts):
        if isinstance(part, TextTable):
            least = (len(part.rows) + 1) * (size * LINE_HEIGHT + 1) + 1
            strips[at] = list(table_strips(part, area.width, min(max(spare, least), area.height), size, look))
    return dict(sorted(strips.items()))


def _taken(strips: dict[int, list[Strip]]) -> float:
    return sum(strip.height + strip.gap for each in strips.values() for strip in each)


def _column(parts: Sequence[SlideBlock], area: Rect, look: Look, size: float | None) -> list[list[Element]]:
    strips = _strips_by_place(parts, area, size or _text_size(parts, area, look), look)
    spare = area.height - _taken(strips) - _GAP * bool(strips)
    for at, part in enumerate(parts):
        if not isinstance(part, TextBlock | TextTable):
            height = spare if spare >= heights_for(part)[0] else area.height
            block = DRAWERS[type(part)](part, area.width, height, look)
            picture = PlacedPicture(0, 0, block.width, block.height, tuple(block.items), part.description)
            strips[at] = [Strip(block.height, _GAP, [picture._replace(x=(area.width - block.width) / 2)])]
    return list(_paged([strip for at in sorted(strips) for strip in strips[at]], area))


def _paged(strips: Sequence[Strip], area: Rect) -> Iterator[list[Element]]:
    taken: list[Strip] = []
    for strip in strips:
        if taken and height_of_strips([*taken, strip]) > area.height + 0.5:
            yield _spread(taken, area)
            taken = []
        taken.append(strip)
    yield _spread(taken, area)


def _spread(strips: Sequence[Strip], area: Rect) -> list[Element]:
    """Spare height widens the gaps, and the rest goes above and below."""
    gaps, spare = sum(strip.gap for strip in strips[1:]), max(area.height - height_of_strips(strips), 0)
    stretch = min(1 + spare / gaps * 0.7, _MOST_STRETCH) if gaps else 1
    return placed(strips, area.x, area.y + (spare - gaps * (stretch - 1)) * 0.42, stretch)
