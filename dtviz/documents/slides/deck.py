"""Lecture slides."""

from functools import cached_property
from pathlib import Path

from dtviz.documents.request import Request
from dtviz.documents.slides.content.lesson import lesson_of
from dtviz.documents.slides.content.model import Growth, Lesson
from dtviz.documents.slides.content.teacher import Teacher, teacher_for
from dtviz.documents.slides.layout.column import BODY
from dtviz.documents.slides.layout.elements import Page
from dtviz.documents.slides.layout.pages import HEIGHT, MARGIN, Frame, Layout
from dtviz.documents.slides.layout.stage import Stage
from dtviz.documents.slides.options import DECK_SUFFIXES, SlideOptions
from dtviz.documents.slides.writers import to_beamer, to_pdf
from dtviz.errors import OutputError
from dtviz.export.output import Output
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.typst import typeset_scenes
from dtviz.graphics.scene import Scene

_FRAME_FORMATS = ("svg", "png")
_FRAME_DPI = 144


class Deck(Output):
    """Saving to `tree.svg` or `tree.png` writes the growing tree as `tree-01.svg`, `tree-02.svg` and so on."""

    suffixes = DECK_SUFFIXES

    def __init__(self, asked: Request[SlideOptions]) -> None:
        self.inputs, self._options = asked.inputs, asked.own
        self._teacher: Teacher = teacher_for(asked)
        self.lesson = self._lesson(Frame())

    @cached_property
    def pages(self) -> list[Page]:
        return Layout(self._teacher, self.lesson, Frame()).pages()

    def _lesson(self, frame: Frame) -> Lesson:
        return lesson_of(self._teacher, self._options.detail, self._options.steps, frame.inner / BODY)

    def _write(self, format: str) -> str | bytes:
        if format in _FRAME_FORMATS:
            raise OutputError(f"Frames are several files. Name them with -o, such as -o tree.{format}.")
        if format != "pptx":
            return (to_pdf if format == "pdf" else to_beamer).write(self.pages, self._teacher)
        from dtviz.documents.slides.writers import to_pptx
        from dtviz.documents.slides.writers.master import open_master

        master = open_master(self._options.template, self._teacher.theme.background)
        pages = Layout(self._teacher, self._lesson(master.frame), master.frame).pages() if master.own else self.pages
        return to_pptx.write(pages, self._teacher, master)

    def _files(self, path: Path, format: str) -> dict[Path, bytes]:
        if format not in _FRAME_FORMATS:
            return super()._files(path, format)
        scenes = self._frames()
        pictures = (
            typeset_scenes(scenes, "png", _FRAME_DPI)
            if format == "png"
            else [svg_text(each).encode() for each in scenes]
        )
        digits = max(2, len(str(len(pictures))))
        return {path.with_stem(f"{path.stem}-{number:0{digits}}"): each for number, each in enumerate(pictures, 1)}

    def _frames(self) -> list[Scene]:
        teacher, width, grown = self._teacher, Frame().width, self.lesson.frames[-1].split
        stage = Stage(teacher, (width - MARGIN, HEIGHT - MARGIN), grown)
        blocks = [stage.draw(growth) for growth in (*self.lesson.frames, Growth(grown))]
        about = (teacher.theme.background, self.lesson.slides[0].title, "", teacher.words.lang)
        return [Scene(width, HEIGHT, [block.at(MARGIN / 2, MARGIN / 2)], teacher.fonts, *about) for block in blocks]
