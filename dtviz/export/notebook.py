"""A Figure in Jupyter."""

from base64 import b64encode
from typing import Any

from dtviz.graphics.backends.png import png_bytes
from dtviz.graphics.scene import Scene

_PIXELS = 4_000_000


def bundle(svg: str, scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """SVG for the browser, and a PNG of modest size for the converters that cannot take SVG."""
    dpi = 72 * min(2.5, (_PIXELS / scene.width / scene.height) ** 0.5, 16_000 / max(scene.width, scene.height))
    formats = {"image/svg+xml": svg, "image/png": b64encode(png_bytes(scene, dpi)).decode()}
    return formats, {"image/png": {"width": round(scene.width * 96 / 72)}}
