"""TikZ: a standalone document, or the bare picture."""

from dtviz.diagram.drawing import Drawing
from dtviz.graphics.backends.latex import engine_for, font_setup
from dtviz.graphics.backends.tikz import tikz_picture

# TeX's lengths end at 16,383 pt, and its memory at a few thousand shapes on a page.
_LONGEST_SIDE = 5_000


def write(drawing: Drawing) -> str:
    pictures = [tikz_picture(scene) for scene in drawing.pages(_LONGEST_SIDE)]
    if drawing.view.bare:
        body = "\\par\n".join(pictures)
        return f"% Needs \\usepackage{{tikz}}, and {engine_for(body)} with fonts for its text.\n{body}"
    body = "".join(pictures)
    preamble = [f"% !TEX program = {engine_for(body)}", r"\documentclass[tikz]{standalone}", *font_setup(body)]
    return "\n".join([*preamble, r"\begin{document}", body + r"\end{document}", ""])
