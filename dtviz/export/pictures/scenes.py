"""PDF, SVG, PNG and TikZ, and what a notebook shows."""

from base64 import b64encode
from typing import Any

from dtviz import limits
from dtviz.diagram.drawing import Picture
from dtviz.diagram.layout.fitting import scaled
from dtviz.graphics.backends.latex import engine_for, font_setup
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.tikz import tikz_picture
from dtviz.graphics.backends.typst import png_bytes, typeset_scenes
from dtviz.graphics.scene import Scene

# TeX's lengths end at 16,383 pt, and its memory at a few thousand shapes on a page.
_LONGEST_SIDE_IN_TEX = 5_000
_NOTEBOOK_PIXELS = 4_000_000


def write_pdf(picture: Picture) -> bytes:
    return typeset_scenes(picture.pages(limits.PDF_PAGE_POINTS), "pdf")[0]


def write_svg(picture: Picture) -> str:
    return svg_text(picture.whole())


def write_png(picture: Picture) -> bytes:
    return png_bytes(picture.whole(), picture.view.dpi)


def write_tikz(picture: Picture) -> str:
    """A standalone document, or the bare picture."""
    pictures = [tikz_picture(scene) for scene in picture.pages(_LONGEST_SIDE_IN_TEX)]
    if picture.view.bare:
        body = "\\par\n".join(pictures)
        return f"% Needs \\usepackage{{tikz}}, and {engine_for(body)} with fonts for its text.\n{body}"
    body = "".join(pictures)
    preamble = [f"% !TEX program = {engine_for(body)}", r"\documentclass[tikz]{standalone}", *font_setup(body)]
    return "\n".join([*preamble, r"\begin{document}", body + r"\end{document}", ""])


def notebook_bundle(svg: str, scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """SVG for the browser, PDF for LaTeX, and a PNG of modest size for the converters that take neither.

    Without the PDF, nbconvert would try to make one from the SVG, and fail where Inkscape is not installed.
    """
    longest = max(scene.width, scene.height)
    dpi = 72 * min(2.5, (_NOTEBOOK_PIXELS / scene.width / scene.height) ** 0.5, 16_000 / longest)
    pdf = typeset_scenes([scaled(scene, min(1.0, _LONGEST_SIDE_IN_TEX / longest))], "pdf")[0]
    formats = {
        "image/svg+xml": svg,
        "image/png": b64encode(png_bytes(scene, dpi)).decode(),
        "application/pdf": b64encode(pdf).decode(),
    }
    return formats, {"image/png": {"width": round(scene.width * 96 / 72)}}
