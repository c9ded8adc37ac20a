"""Slides as Beamer source: a frame for each, with its title, a TikZ body and the speaker's note."""

from collections.abc import Sequence

from dtviz.bundled import template_path
from dtviz.documents.math.latex import latex
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.documents.slides.layout.elements import Equation, Page, items_of
from dtviz.documents.slides.layout.pages import MARGIN, Frame
from dtviz.graphics.backends.latex import engine_for, escape, font_setup
from dtviz.graphics.backends.tikz import FIT_MACRO, Pen

# Beamer's 16:9 page is 160 mm wide.
_SCALE = 160 / 25.4 * 72 / Frame().width


def write(pages: Sequence[Page], teacher: Teacher) -> str:
    pen, theme = Pen(teacher.fonts, _SCALE), teacher.theme
    body = "".join(_frame(page, pen, teacher) for page in pages)
    colors = {"ink": theme.ink[1:], "ground": theme.background[1:]}
    look = template_path("latex", "beamer.tex").read_text("utf-8")
    preamble = [
        f"% !TEX program = {engine_for(body)}",
        r"\documentclass[aspectratio=169]{beamer}",
        *font_setup(body),
        *(f"\\definecolor{{dtviz{name}}}{{HTML}}{{{color}}}" for name, color in colors.items()),
        *pen.colors(),
        f"\\setbeamersize{{text margin left={pen.length(MARGIN)},text margin right={pen.length(MARGIN)}}}",
        look.rstrip(),
        FIT_MACRO,
    ]
    return "\n".join([*preamble, r"\begin{document}", body + r"\end{document}", ""])


def _frame(page: Page, pen: Pen, teacher: Teacher) -> str:
    fonts, title = teacher.fonts, page.title
    lines = [r"\begin{frame}"]
    if not page.is_cover:
        size = pen.length(title.size)
        lines.append(f"\\frametitle{{\\dtviztext{{{size}}}{{\\textwidth}}{{{escape(title.text, fonts)}}}}}")
    commands = []
    for element in (*([title] if page.is_cover else []), *page.elements):
        if isinstance(element, Equation):
            formula = f"$\\displaystyle {latex(element.maths, fonts)}$"
            fitted = f"\\dtviztext{{{pen.length(element.size)}}}{{{pen.length(element.width)}}}{{{formula}}}"
            commands.append(
                f"\\node[anchor=west] at {pen.point((element.x, element.y + element.height / 2))} {{{fitted}}};"
            )
        else:
            commands += pen.commands(list(items_of(element, fonts, teacher.theme)))
    lines += [f"\\begin{{dtvizbody}}[{pen.settings}]", *commands, r"\end{dtvizbody}"]
    return "\n".join([*lines, f"\\note{{{escape(page.notes, fonts)}}}", "\\end{frame}\n\n"])
