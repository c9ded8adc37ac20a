"""From a SlideShow to its pages: the cover, and each slide's title, kicker, body, legend and footer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from dtviz import progress
from dtviz.diagram.content.language import Language
from dtviz.documents.model import Cover, Slide, SlideShow
from dtviz.documents.slides.content.pictures import CardRow
from dtviz.documents.slides.content.trees import TreePicture
from dtviz.documents.slides.layout.body import bodies
from dtviz.documents.slides.layout.elements import Element, LaidOutDeck, Page, PlacedPicture, TextBox
from dtviz.documents.slides.layout.frame import BODY, HEIGHT, MARGIN, WIDTH, Frame, Look
from dtviz.documents.slides.layout.pictures.rows import mix_block
from dtviz.documents.slides.layout.pictures.tree import tree_picture_block, whole_tree_layout
from dtviz.documents.slides.layout.text import text_box
from dtviz.graphics.blocks import swatch, text_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Rect, Scene, beside, line_of_text
from dtviz.graphics.wrap import clip

_TITLE_SIZES = (30.0, 27.0, 24.0, 21.0, 18.0)
_FOOTER_SIZE = 14.0
_COVER_LEFT = MARGIN + 30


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
    for index, body in enumerate(bodies(slide, frame.body, look)):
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
