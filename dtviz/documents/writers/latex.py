"""A document as a LaTeX article, with its pictures in TikZ."""

from collections.abc import Iterator
from functools import partial

from dtviz.bundled import template_path
from dtviz.documents import model
from dtviz.documents.formats import Setup
from dtviz.documents.math import latex
from dtviz.documents.model import spans_of
from dtviz.graphics.backends.latex import engine_for, escape, font_setup
from dtviz.graphics.backends.tikz import tikz_picture
from dtviz.graphics.fonts import Fonts

_TONES = {"plain": "", "strong": r"\bfseries ", "aside": r"\small\color{dtvizmuted}"}


def write(document: model.Document, setup: Setup) -> str:
    text = partial(_text, fonts=setup.fonts)
    parts = [f"\\dtviztitle{{{text(document.title)}}}{{{text(document.subtitle)}}}{{{text(document.footer)}}}"]
    for section in document.sections:
        parts += [f"\\dtvizheading{{{text(section.heading)}}}"] if section.heading else []
        parts += [part for block in section.every_block for part in _block(block, setup.fonts)]
    body = "\n\n".join(parts)
    return "\n".join([
        f"% !TEX program = {engine_for(body)}",
        r"\documentclass{article}",
        f"\\usepackage[{setup.page}paper,textwidth={document.text_width:g}bp,vmargin=56bp]{{geometry}}",
        *font_setup(body),
        template_path("latex", "article.tex").read_text("utf-8"),
        f"\\begin{{document}}\n{body}\n\\end{{document}}\n",
    ])  # fmt: skip


def _block(block: model.Block, fonts: Fonts) -> Iterator[str]:
    """The paragraphs of a block. templates/latex/article.tex defines the commands."""
    text = partial(_text, fonts=fonts)
    match block:
        case model.Paragraph():
            yield f"{{{_TONES[block.tone]}{text(block.text)}\\par}}"
        case model.Command():
            yield f"{{\\ttfamily {text(block.text)}\\par}}"
        case model.Points():
            items = (f"\\item{{}}{text(each)}" for each in block.texts)
            yield _environment("enumerate" if block.numbered else "itemize", "", *items)
        case model.Equations():
            for line in block.lines:
                formulas = (r"\allowbreak ".join(latex(piece, text) for piece in each.pieces) for each in line)
                yield r"\qquad ".join(f"\\dtvizmaths{{{each}}}" for each in formulas)
        case model.TextTable():
            yield from _caption(block, fonts)
            yield _table(block, fonts)
        case model.Illustration():
            yield f"\\nopagebreak{{\\centering\n{tikz_picture(block.scene)}\\par}}"
            yield from _caption(block, fonts)
        case model.Blanks():
            yield r"\bigskip " + r"\quad ".join(f"{text(label)} \\hrulefill" for label in block.labels)
        case model.Space():
            yield f"\\dtvizspace{{{block.height:g}bp}}"
        case model.Question():
            yield f"\\dtvizquestion{{{text(block.text)}}}{{{text(block.label)}}}"


def _caption(block: model.TextTable | model.Illustration, fonts: Fonts) -> Iterator[str]:
    if block.caption:
        yield f"\\dtviz{block.kind}caption{{{_text(block.label, fonts)}}}{{{_text(block.caption, fonts)}}}"


def _table(table: model.TextTable, fonts: Fonts) -> str:
    widths = table.widths or table.shared_widths(model.TEXT_WIDTH)
    rule = "" if table.style == "lines" else "|"
    columns = rule.join(f"{align.upper()}{{{width:.1f}bp}}" for align, width in zip(table.aligns, widths, strict=True))
    lines = []
    for index, row in enumerate(table.lines):
        cells = " & ".join(r"\bfseries " * bold + f"{{{_text(cell, fonts)}}}" for cell, bold in row)
        room = r"\dtvizroom" if table.style == "form" and index else ""
        lines.append(f"{cells}{room}\\\\\\hline" + ("" if index else r"\endhead"))
    size = 8 if table.is_wide else table.size - 0.5
    return _environment("dtviztable", f"{{{size:g}}}{{{rule}{columns}{rule}}}", *([r"\hline"] if rule else []), *lines)


def _environment(name: str, arguments: str, *lines: str) -> str:
    return "\n".join([f"\\begin{{{name}}}{arguments}", *lines, f"\\end{{{name}}}"])


def _text(text: str, fonts: Fonts) -> str:
    pieces = ((escape(span.text, fonts), span.kind) for span in spans_of(text))
    return "".join(f"\\textbf{{{piece}}}" if kind == "strong" else piece for piece, kind in pieces)
