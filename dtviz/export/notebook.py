"""A Figure in Jupyter."""

from base64 import b64encode
from typing import TYPE_CHECKING, Any

from dtviz.graphics.backends.png import png_bytes

if TYPE_CHECKING:
    from dtviz.export.figure import Figure

_PIXELS = 4_000_000


def bundle(figure: "Figure") -> tuple[dict[str, Any], dict[str, Any]]:
    """SVG for the browser, and a PNG of modest size for the converters that cannot take SVG."""
    svg, scene = figure.render("svg").decode(), figure.drawing.scene
    dpi = 72 * min(2.5, (_PIXELS / scene.width / scene.height) ** 0.5, 16_000 / max(scene.width, scene.height))
    formats = {"image/svg+xml": svg, "image/png": b64encode(png_bytes(scene, dpi)).decode()}
    return formats, {"image/png": {"width": round(scene.width * 96 / 72)}}
