"""From a SlideShow to its pages: the cover, and each slide's title, kicker, body, legend and footer.

In a body, text takes the largest size that fits, and pictures the room that is left.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from dtviz import progress
from dtviz.diagram.content.language import Language
from dtviz.documents.math import Formula
from dtviz.documents.model import Cover, Drawn, Slide, SlideBlock, SlidePicture, SlideShow, TextTable
from dtviz.documents.slides.content.pictures import (
    CardRow,
    CutSearch,
    Flow,
    GainArea,
    GroupLines,
    LineChart,
    PlanePicture,
    RowBars,
    TreePicture,
    Votes,
)
from dtviz.documents.slides.layout.cards import card_row_block, flow_block, group_lines_block, mix_block, votes_block
from dtviz.documents.slides.layout.elements import (
    BODY,
    HEIGHT,
    MARGIN,
    WIDTH,
    Element,
    Frame,
    LaidOutDeck,
    Look,
    Page,
    PlacedPicture,
    TextBox,
)
from dtviz.documents.slides.layout.plots import (
    area_block,
    cut_search_block,
    plane_picture_block,
    row_bars_block,
)
from dtviz.documents.slides.layout.strips import (
    Strip,
    TextBlock,
    height_of_strips,
    placed,
    table_strips,
    text_box,
    text_strips,
)
from dtviz.documents.slides.layout.tree import tree_picture_block, whole_tree_layout
from dtviz.graphics.charts import plot_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Rect, Scene, beside, line_of_text, swatch
from dtviz.graphics.text import clip, text_block

_TITLE_SIZES = (30.0, 27.0, 24.0, 21.0, 18.0)
_FOOTER_SIZE = 14.0
_COVER_LEFT = MARGIN + 30
_TEXT_SIZES = (24.0, 22.0, 21.0, 20.0, 19.0, 18.0, 17.0, BODY)
_GUTTER, _GAP = 28.0, 12.0
# What runs below the columns takes no more than this share of the height, unless its text is the smallest.
_MOST_BELOW = 0.26
_MOST_STRETCH = 2.4


@lru_cache(maxsize=1)  # a show is often saved in two formats that have the same frame
def lay_out(show: SlideShow, frame: Frame, fonts: Fonts) -> LaidOutDeck:
    look = Look(fonts, show.theme, show.lang)
    pages = [_cover_page(show.cover, look)]
    for done, slide in enumerate(show.slides):
        progress.report("Laying out the slides", done / len(show.slides))
        pages += pages_of(slide, len(pages) + 1, show, frame, look)
    return LaidOutDeck(show.cover, tuple(pages), frame, look)


def pages_of(slide: Slide, number: int, show: SlideShow, frame: Frame, look: Look) -> Iterator[Page]:
    """The page with this `number`, and more if the slide runs on."""
    for index, body in enumerate(_bodies(slide, frame.body, look)):
        title = Language(look.lang)("slides.continued", title=slide.title) if index else slide.title
        around: list[Element] = [*_legend(show, frame.legend, look), *_footer(show.footer, number + index, frame, look)]
        if frame.kicker:
            around.insert(0, _one_line(slide.kicker, frame.kicker, BODY + 1, look.theme.muted, look))
        yield Page(_title(title, frame.title, look), slide.kicker, (*body, *around), slide.notes)


def growth_scenes(trees: Sequence[TreePicture], title: str, look: Look) -> list[Scene]:
    """The growing tree as pictures of one size, in which every node keeps its place.

    If the last tree is too large to be read, each picture shows as much of its own tree as fits.
    """
    width, height = WIDTH - MARGIN, HEIGHT - MARGIN
    fixed, scenes = whole_tree_layout(trees[-1], width, height, look), []
    for tree in trees:
        block = tree_picture_block(tree, width, height, look, fixed)
        items = [block.at((WIDTH - block.width) / 2, (HEIGHT - block.height) / 2)]
        scenes.append(
            Scene(WIDTH, HEIGHT, items, look.fonts, look.theme.background, title, tree.description, look.lang)
        )
    return scenes


def _one_line(text: str, place: Rect, size: float, color: str, look: Look, bold: bool = False) -> TextBox:
    text = clip(text, place.width, look.fonts, size, bold)
    return TextBox(
        place.x, place.y + (place.height - size * LINE_HEIGHT) / 2, place.width, text, (text,), size, color, bold
    )


def _title(text: str, place: Rect, look: Look) -> TextBox:
    size = next((each for each in _TITLE_SIZES if look.fonts.width(text, each, True) <= place.width), _TITLE_SIZES[-1])
    return _one_line(text, place, size, look.theme.ink, look, bold=True)


def _cover_page(cover: Cover, look: Look) -> Page:
    theme, width = look.theme, WIDTH - 2 * _COVER_LEFT

    def line(text: str, y: float, size: float, color: str) -> TextBox:
        return _one_line(text, Rect(_COVER_LEFT, y, width, size * LINE_HEIGHT), size, color, look)

    size = next((each for each in (46, 42, 38) if look.fonts.width(cover.title, each, True) <= width), 46)
    title = text_box(clip(cover.title, width * 1.7, look.fonts, size, True), width, size, theme.ink, look, True)
    elements: list[Element] = [line(cover.subtitle, 262, 24, theme.muted)]
    elements += [line(cover.course, 60, 22, theme.muted)] if cover.course else []
    elements += [line(cover.author, 446, 22, theme.ink)] if cover.author else []
    if isinstance(cover.picture, CardRow):
        mix = cover.picture.cards[0].mix
        rows = mix_block(
            mix, width, min(40, width / max(len(mix.chips), 1) - 4) if len(mix.chips) < 28 else 36, look, 0
        )
        elements.append(
            PlacedPicture(_COVER_LEFT, 336, rows.width, rows.height, tuple(rows.items), cover.picture.description)
        )
    else:
        elements.append(Group([Rect(_COVER_LEFT, 336, 120, 6, theme.palette[0])]))
    return Page(title._replace(x=_COVER_LEFT, y=248 - title.height), "", tuple(elements), cover.notes)


def _footer(text: str, number: int, frame: Frame, look: Look) -> Iterator[Group]:
    if place := frame.footer:
        top, muted = place.y + (place.height - _FOOTER_SIZE * LINE_HEIGHT) / 2, look.theme.muted
        name = clip(text, frame.legend.x - place.x - 8, look.fonts, _FOOTER_SIZE)
        yield Group([
            line_of_text(name, place.x, top, look.fonts, _FOOTER_SIZE, muted),
            line_of_text(str(number), place.x + place.width, top, look.fonts, _FOOTER_SIZE, muted, align=1),
        ])  # fmt: skip


def _legend(show: SlideShow, place: Rect, look: Look) -> list[Group]:
    """At the right end of its place. Its title goes first if room is short, and then the last classes."""

    def words(text: str, bold: bool = False) -> Block:
        return text_block(text, WIDTH, look.fonts, BODY, look.theme.ink, bold, 0)

    classes = [beside([swatch(str(color), 13), words(text)], 5) for color, text in show.legend]
    choices = [[words(show.legend_title, True), *classes], classes]
    for kept in range(min(len(classes) - 1, 12), 0, -1):
        choices.append([*classes[:kept], words(Language(look.lang)("figure.more", count=len(classes) - kept))])
    blocks = (beside(each, 14) for each in choices if classes)
    block = next((each for each in blocks if each.width <= place.width), None)
    return [block.at(place.x + place.width - block.width, place.y + (place.height - block.height) / 2)] if block else []


def _bodies(slide: Slide, area: Rect, look: Look) -> list[list[Element]]:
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
    for size in _TEXT_SIZES:
        strips = [strip for part in parts for strip in text_strips(part, area.width, size, look, centred=True)]
        is_prose = any(not isinstance(part, Formula) for part in parts)
        fits = height_of_strips(strips) <= area.height * _MOST_BELOW and not any(strip.cramped for strip in strips)
        if fits and (size <= 20 or not is_prose):
            break
    return strips


def _least_height(parts: Sequence[SlideBlock]) -> float:
    tables = [(len(part.rows) + 1) * (BODY * LINE_HEIGHT + 1) for part in parts if isinstance(part, TextTable)]
    return sum(tables) + sum(_heights_for(part)[0] for part in parts if not isinstance(part, TextBlock | TextTable))


def _text_size(parts: Sequence[SlideBlock], area: Rect, look: Look) -> float:
    """The largest that leaves the pictures the height that they want."""
    wanted = sum(_heights_for(part)[1] + _GAP for part in parts if not isinstance(part, TextBlock | TextTable))
    for size in _TEXT_SIZES[1:]:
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
            height = spare if spare >= _heights_for(part)[0] else area.height
            block = _DRAWERS[type(part)](part, area.width, height, look)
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


def _heights_for(picture: SlidePicture) -> tuple[float, float]:
    """The least that it can be read at, and what it wants."""
    match picture:
        case CardRow():
            return (72 * len(picture.cards), 110 * len(picture.cards)) if picture.stacked else (95, 150)
        case GroupLines():
            return 24 + 40 * len(picture.lines), 24 + 54 * len(picture.lines)
        case Flow():
            return 180, 275
    return 180, 290


def _line_chart_block(chart: LineChart, width: float, height: float, look: Look) -> Block:
    return plot_block(chart.plot, width, height, look.fonts, look.theme, BODY + (width > 380))


# Each takes the picture, a width, a height and the look.
_DRAWERS: dict[type, Callable[[Any, float, float, Look], Block]] = {
    CardRow: card_row_block,
    CutSearch: cut_search_block,
    Drawn: lambda picture, width, height, _: picture.draw(width, height),
    Flow: flow_block,
    GainArea: area_block,
    GroupLines: group_lines_block,
    LineChart: _line_chart_block,
    PlanePicture: plane_picture_block,
    RowBars: row_bars_block,
    TreePicture: tree_picture_block,
    Votes: votes_block,
}
