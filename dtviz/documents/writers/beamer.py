"""Slides as Beamer source. Titles, the title page and the footer are Beamer's own, so that any theme can set them."""

from functools import partial

from dtviz.bundled import template_path
from dtviz.documents.formats import Setup
from dtviz.documents.math import latex
from dtviz.documents.model import SlideShow
from dtviz.documents.slides.layout.elements import BEAMER_FRAME, WIDTH, Equation, LaidOutDeck, Page, items_of
from dtviz.documents.slides.layout.pages import lay_out
from dtviz.graphics.backends.latex import engine_for, escape, font_setup
from dtviz.graphics.backends.tikz import FIT_MACRO, Pen

# Beamer's 16:9 page is 160 mm wide.
_SCALE = 160 / 25.4 * 72 / WIDTH


def write(show: SlideShow, setup: Setup) -> str:
    deck = lay_out(show, BEAMER_FRAME, setup.fonts)
    (fonts, theme, _), cover = deck.look, deck.cover
    pen = Pen(fonts, _SCALE)
    fields = {"title": cover.title, "subtitle": cover.subtitle, "author": cover.author, "institute": cover.course}
    front = [f"\\{name}{{{escape(text, fonts)}}}" for name, text in fields.items()]
    title_page = [r"\begin{frame}", r"\titlepage", f"\\note{{{escape(cover.notes, fonts)}}}", "\\end{frame}\n"]
    frames = [_frame(page, deck, pen) for page in deck.pages[1:]]
    body = "\n".join([*front, r"\date{}", r"\begin{document}", *title_page, *frames, "\\end{document}\n"])
    colors = [f"\\colorlet{{dtvizink}}{{{pen.color(theme.ink)}}}"]
    if theme.background != "#FFFFFF":
        colors.append(f"\\setbeamercolor{{background canvas}}{{bg={pen.color(theme.background)}}}")
        colors += [f"\\setbeamercolor{{{name}}}{{fg=dtvizink}}" for name in ("normal text", "structure")]
    preamble = [
        f"% !TEX program = {engine_for(body)}",
        r"\documentclass[aspectratio=169]{beamer}",
        r"% Any theme can go here, such as \usetheme{Madrid}",
        *font_setup(body),
        *pen.colors(),
        *colors,
        template_path("latex", "beamer.tex").read_text("utf-8").rstrip(),
        FIT_MACRO,
    ]
    return "\n".join([*preamble, body])


def _frame(page: Page, deck: LaidOutDeck, pen: Pen) -> str:
    fonts, body, legend = deck.look.fonts, deck.frame.body, deck.frame.legend
    corners = pen.point((body.x, body.y)), pen.point((body.x + body.width, legend.y + legend.height))
    commands = [f"\\useasboundingbox {corners[0]} rectangle {corners[1]};"]
    for element in page.elements:
        if isinstance(element, Equation):
            formula = f"$\\displaystyle {latex(element.maths, partial(escape, fonts=fonts))}$"
            fitted = f"\\dtviztext{{{pen.length(element.size)}}}{{{pen.length(element.width)}}}{{{formula}}}"
            middle = pen.point((element.x, element.y + element.height / 2))
            commands.append(f"\\node[anchor=west] at {middle} {{{fitted}}};")
        else:
            commands += pen.commands(list(items_of(element, deck.look)))
    return "\n".join([
        r"\begin{frame}",
        f"\\frametitle{{\\dtvizline{{{escape(page.title.text, fonts)}}}}}",
        f"\\framesubtitle{{\\dtvizline{{{escape(page.kicker, fonts)}}}}}",
        f"\\begin{{dtvizbody}}[{pen.settings}]",
        *commands,
        r"\end{dtvizbody}",
        f"\\note{{{escape(page.notes, fonts)}}}",
        "\\end{frame}\n",
    ])  # fmt: skip
