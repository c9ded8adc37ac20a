"""A Figure in Jupyter."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

from dtviz.graphics.backends.png import png_bytes
from dtviz.graphics.backends.typst import typeset_scenes
from dtviz.graphics.scene import Group, Scene

_PIXELS = 4_000_000
# LaTeX shrinks a picture to the page, but cannot read one with a side of over 16,383 pt.
_LONGEST_PDF_SIDE = 5_000


def bundle(svg: str, scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """SVG for the browser, PDF for LaTeX, and a PNG of modest size for the converters that take neither.

    Without the PDF, nbconvert would try to make one from the SVG, and fail where Inkscape is not installed.
    """
    dpi = 72 * min(2.5, (_PIXELS / scene.width / scene.height) ** 0.5, 16_000 / max(scene.width, scene.height))
    formats = {
        "image/svg+xml": svg,
        "image/png": b64encode(png_bytes(scene, dpi)).decode(),
        "application/pdf": b64encode(_pdf(scene)).decode(),
    }
    return formats, {"image/png": {"width": round(scene.width * 96 / 72)}}


def _pdf(scene: Scene) -> bytes:
    scale = min(1.0, _LONGEST_PDF_SIDE / max(scene.width, scene.height))
    width, height = scene.width * scale, scene.height * scale
    fitted = replace(scene, width=width, height=height, items=[Group(scene.items, scale=scale)])
    return typeset_scenes([fitted], "pdf")[0]
