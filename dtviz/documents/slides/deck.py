"""A deck of lecture slides, ready to be saved in any of its formats."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from dtviz.documents.formats import Setup, write
from dtviz.documents.request import Request
from dtviz.documents.slides.content.growing import growth_frames
from dtviz.documents.slides.content.lesson import lesson_of, pace_for
from dtviz.documents.slides.content.materials import MOST_CHIPS, Materials, materials_for
from dtviz.documents.slides.layout.elements import OWN_FRAME, LaidOutDeck, Look
from dtviz.documents.slides.layout.pages import growth_scenes, lay_out
from dtviz.documents.slides.options import DECK_SUFFIXES, SlideOptions
from dtviz.documents.worked.ensembles import as_numbers, ensemble_options, ensemble_table
from dtviz.documents.worked.solution import shown_table, solution_of
from dtviz.documents.writers.pdf import slides_bundle
from dtviz.errors import OutputError, log
from dtviz.export.output import Output
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.typst import typeset_scenes
from dtviz.learn.algorithms import default_algorithm, is_textbook_example
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.ensembles import BAGGED
from dtviz.learn.working.explain import explain, taught_algorithm
from dtviz.options import given_options, on_command_line, option_text
from dtviz.table.model import Table
from dtviz.tree.algorithms import CART

_FRAME_FORMATS = ("svg", "png")
_FRAME_DPI = 144
# Past this many rows, a table whose ID3 tree is too large to read is taught by CART, which prunes.
_LARGE_TABLE_ROWS = 500
# A lesson on an ensemble grows over a hundred trees, so it takes a sample of a larger table.
_ENSEMBLE_ROWS = 350
# What a tree shows on a slide is fixed. The frames show nothing but the tree.
_NEVER_USED = ("show", "layout", "positive")
_UNUSED_BY_FRAMES = ("notation", "sections", "author", "course", "digits")


class Deck(Output):
    """Saving to `tree.svg` or `tree.png` writes the growing tree as `tree-01.svg`, `tree-02.svg` and so on."""

    suffixes = DECK_SUFFIXES

    def __init__(self, asked: Request[SlideOptions], materials: Materials) -> None:
        self.inputs, self.lesson = asked.inputs, lesson_of(materials, asked.own, OWN_FRAME.room)
        self._options, self._materials = asked.own, materials
        wording = materials.wording
        self._look = Look(wording.fonts, materials.marks.theme, wording.words.lang)

    @property
    def laid_out(self) -> LaidOutDeck:
        """The pages of the PDF."""
        return lay_out(self.lesson, OWN_FRAME, self._look.fonts)

    def __repr__(self) -> str:
        return f"<Deck: {self.lesson.cover.title}>"

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return slides_bundle(self.laid_out)

    def _write(self, format: str) -> str | bytes:
        if format in _FRAME_FORMATS:
            raise OutputError(f"Frames are several files. Save them under a name such as tree.{format}.")
        show, template = self.lesson, self._options.template if format == "pptx" else None
        if template:  # its placeholders may hold less than our own slides
            from dtviz.documents.writers.pptx import open_master

            show = lesson_of(self._materials, self._options, open_master(template, show.theme.background).frame.room)
        return write(show, format, Setup(self._look.fonts, template=template))

    def _files(self, path: Path, format: str) -> dict[Path, bytes]:
        if format not in _FRAME_FORMATS:
            return super()._files(path, format)
        if self._options.ensemble:
            raise OutputError(f"Frames show one tree growing. Leave out {option_text('ensemble')}, or write .pdf.")
        trees = growth_frames(self._materials, pace_for(self._options))
        scenes = growth_scenes(trees, self.lesson.cover.title, self._look)
        if format == "png":
            pictures = typeset_scenes(scenes, "png", _FRAME_DPI)
        else:
            pictures = [svg_text(scene).encode() for scene in scenes]
        digits = max(2, len(str(len(pictures))))
        return {path.with_stem(f"{path.stem}-{number:0{digits}}"): each for number, each in enumerate(pictures, 1)}

    def _unused_options(self, format: str) -> Collection[str]:
        unused = [*_NEVER_USED, *(["template"] if format != "pptx" else [])]
        if format in _FRAME_FORMATS:
            unused += _UNUSED_BY_FRAMES
        elif self._options.ensemble:
            unused += ["sections", "detail", "notation"]
        elif "growing" not in (self._options.named_sections or ["growing"]):
            unused.append("steps")
        return [
            name for name in (*given_options(self._materials.style), *given_options(self._options)) if name in unused
        ]


def deck_for(asked: Request[SlideOptions]) -> Deck:
    table, learning, kind = shown_table(asked.table, asked.learning), asked.learning, asked.own.ensemble
    coded, seed = "", learning.seed or 0
    if kind:
        learning = ensemble_options(kind, learning, None if kind in BAGGED else 1)
        table, coded = as_numbers(kind, ensemble_table(kind, table, _ENSEMBLE_ROWS, seed), asked.style)
    elif table.samples <= MOST_CHIPS:  # so few counted rows are written out, and each gets its chip
        table = table.repeated()
    explanation = explain(table, _for_a_lecture(learning, table), **asked.reading)
    materials = materials_for(solution_of(explanation, asked.style, asked.own.notation))
    return Deck(asked, replace(materials, seed=seed, coded=coded))


def _for_a_lecture(options: LearnOptions, table: Table) -> LearnOptions:
    """Chooses the textbook's algorithm where the user has not, and says so if other commands would choose otherwise."""
    if options.selected is not None or is_textbook_example(table):
        return options
    is_large, traits = table.samples > _LARGE_TABLE_ROWS, taught_algorithm(options, table)
    if not default_algorithm(EncodedTable(table))[0].two_way:
        return options
    traits = CART if is_large else traits
    note = f"The lecture teaches the textbook's {traits.title}, whose tree may differ from the one that draw gives."
    if is_large:
        findings = (
            "dtviz report TABLE -o findings.pptx" if on_command_line.get() else "report(data).save('findings.pptx')"
        )
        note += f" For a deck of what the table shows, use {findings}."
    log.info(note)
    return replace(options, algorithm=traits.name)
