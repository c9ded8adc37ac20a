"""From a Lesson's slides to pages. Text takes the largest size that fits; what cannot fit at 16 pt runs on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dtviz import progress
from dtviz.documents.slides.content.model import Finished, Grid, Growth, Lesson, Picture, Slide
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.documents.slides.layout.column import BODY, Setter, Strip
from dtviz.documents.slides.layout.elements import Element, Page, Paragraph
from dtviz.documents.slides.layout.stage import Stage, finished_block
from dtviz.graphics.blocks import swatch, text_block
from dtviz.graphics.charts import Plot, plot_block
from dtviz.graphics.scene import LINE_HEIGHT, Block, Group, Item, beside, line_of_text
from dtviz.graphics.wrap import clip
from dtviz.tree.walk import path_to

HEIGHT = 540.0
MARGIN = 44.0
_BOTTOM, _FOOTER_TOP, _FOOTER_SIZE = 500.0, 508.0, 14.0
_SIZES = (28.0, 26.0, 24.0, 22.0, 20.0, 18.0, 17.0, BODY)
_TITLE_SIZES = (30.0, 27.0, 24.0, 21.0)


class Frame(NamedTuple):
    """A slide 540 high. A lecturer's own master may be narrower, and keep more of the top for its title."""

    width: float = 960
    kicker: float = 20
    body: float = 100

    @property
    def inner(self) -> float:
        return self.width - 2 * MARGIN


class Layout:
    def __init__(self, teacher: Teacher, lesson: Lesson, frame: Frame) -> None:
        self._teacher, self._lesson, self._frame = teacher, lesson, frame
        self._fonts, self._theme = teacher.fonts, teacher.theme
        self._height = _BOTTOM - frame.body
        self._room = (frame.inner * 0.47, self._height)
        self._column = frame.inner - self._room[0] - 16
        marked = {each.picture.current for each in lesson.slides if isinstance(each.picture, Growth)}
        plan = {node for current in marked for node in path_to(teacher.tree, current)}
        self._stage = Stage(teacher, self._room, plan, lesson.frames[-1].split)
        self._legend = self._legend_block()

    def pages(self) -> list[Page]:
        cover, *slides = self._lesson.slides
        pages = [self._cover(cover)]
        for done, slide in enumerate(slides):
            progress.report("Laying out the slides", done / len(slides))
            picture = [self._picture(slide.picture, bool(slide.parts))] if slide.picture else []
            for index, elements in enumerate(self._bodies(slide)):
                title = self._teacher.say("continued", title=slide.title) if index else slide.title
                around = (self._kicker(slide.kicker), self._footer(len(pages) + 1))
                pages.append(Page(self._title(title), (*elements, *picture, *around), slide.notes))
        return pages

    def _setter(self, width: float, size: float) -> Setter:
        return Setter(self._fonts, self._theme, width, self._height, size)

    def _bodies(self, slide: Slide) -> Iterator[list[Element]]:
        largest = 22 if slide.picture or any(isinstance(part, Grid) for part in slide.parts) else _SIZES[0]
        for size in (each for each in _SIZES if each <= largest):
            setter = self._setter(self._column if slide.picture else self._frame.inner, size)
            strips = [strip for part in slide.parts for strip in setter.strips(part)]
            if _height_of(strips) <= self._height * (0.6 if size > 24 else 1) and not setter.squeezed:
                break
        taken: list[Strip] = []
        for strip in strips:
            if taken and _height_of([*taken, strip]) > self._height:
                yield _placed(taken, self._frame.body)
                taken = []
            taken.append(strip)
        yield _placed(taken, self._frame.body + min((self._height - _height_of(taken)) / 2, 28))

    def _picture(self, picture: Picture, beside_text: bool) -> Group:
        room = self._room if beside_text else (self._frame.inner, self._height)
        match picture:
            case Plot():
                block = plot_block(picture, room[0] - 16, room[1] - 40, self._fonts, self._theme, BODY)
            case Growth():
                block = self._stage.draw(picture)
            case Finished():
                block = finished_block(self._teacher, picture, room)
        return block.at(self._frame.width - MARGIN - block.width, self._frame.body + (self._height - block.height) / 2)

    def _line(self, text: str, y: float, size: float, color: str, bold: bool = False) -> Paragraph:
        text = clip(text, self._frame.inner, self._fonts, size, bold)
        return Paragraph(MARGIN, y, self._frame.inner, text, (text,), size, color, bold)

    def _title(self, text: str) -> Paragraph:
        fitting = (size for size in _TITLE_SIZES if self._fonts.width(text, size, True) <= self._frame.inner)
        size = next(fitting, _TITLE_SIZES[-1])
        return self._line(text, 66 - size * LINE_HEIGHT / 2, size, self._theme.ink, True)

    def _kicker(self, text: str) -> Paragraph:
        return self._line(text, self._frame.kicker, BODY + 1, self._theme.muted)

    def _cover(self, slide: Slide) -> Page:
        setter, width = self._setter(self._frame.inner - 60, 22), self._frame.inner - 60
        text = clip(slide.title, width * 2.4, self._fonts, 46, True)
        title = setter.paragraph(text, MARGIN + 30, 0, width, 46, self._theme.ink, True)
        title = title._replace(y=260 - title.height)
        kicker = setter.paragraph(slide.kicker, MARGIN + 30, 274, width, 24, self._theme.muted)
        rows = _placed(setter.strips(slide.parts[0]), 364, MARGIN + 30)
        return Page(title, (kicker, *rows), slide.notes, is_cover=True)

    def _footer(self, number: int) -> Group:
        right, muted = self._frame.width - MARGIN, self._theme.muted
        name = clip(self._lesson.footer, self._frame.inner * 0.22, self._fonts, _FOOTER_SIZE)
        items: list[Item] = [
            line_of_text(name, MARGIN, _FOOTER_TOP, self._fonts, _FOOTER_SIZE, muted),
            self._legend.at(right - 44 - self._legend.width, _FOOTER_TOP - 1.4),
            line_of_text(str(number), right, _FOOTER_TOP, self._fonts, _FOOTER_SIZE, muted, align=1),
        ]
        return Group(items)

    def _legend_block(self) -> Block:
        def words(text: str, bold: bool = False) -> Block:
            return text_block(text, self._frame.inner, self._fonts, BODY, self._theme.ink, bold, 0)

        room, title = self._frame.inner * 0.76 - 44, words(self._lesson.legend_title, True)
        classes = [beside([swatch(str(color), 13), words(text)], 5) for color, text in self._lesson.legend]
        if (whole := beside([title, *classes], 14)).width <= room:
            return whole
        entries: list[Block] = []
        for index, entry in enumerate(classes):
            rest = len(classes) - index
            if beside([*entries, entry], 14).width > room - (90 if rest > 1 else 0):
                entries.append(words(self._teacher.words("figure.more", count=rest)))
                break
            entries.append(entry)
        return beside(entries, 14)


def _height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height + strip.gap for strip in strips) - (strips[0].gap if strips else 0)


def _placed(strips: Sequence[Strip], y: float, x: float = MARGIN) -> list[Element]:
    placed: list[Element] = []
    for index, strip in enumerate(strips):
        y += strip.gap if index else 0
        placed += [element._replace(x=element.x + x, y=element.y + y) for element in strip.elements]
        y += strip.height
    return placed
