"""A plot of a tree's regions, ready to be written."""

from collections.abc import Sequence
from typing import Any

from dtviz.diagram.regions.model import Plane
from dtviz.diagram.regions.options import REGION_SUFFIXES
from dtviz.export.output import Output
from dtviz.files import PathLike
from dtviz.graphics.backends.png import png_bytes
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.typst import typeset_scenes
from dtviz.graphics.scene import Scene

_DPI = 240


class RegionPlot(Output):
    """Make one with `regions`; then `save` it, `render` it or let a notebook show it."""

    suffixes = REGION_SUFFIXES

    def __init__(self, plane: Plane, scene: Scene, inputs: Sequence[PathLike] = ()) -> None:
        self.plane, self.scene, self.inputs = plane, scene, inputs

    def _write(self, format: str) -> str | bytes:
        if format == "svg":
            return svg_text(self.scene)
        return png_bytes(self.scene, _DPI) if format == "png" else typeset_scenes([self.scene], "pdf")[0]

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from dtviz.export.notebook import bundle

        return bundle(svg_text(self.scene), self.scene)
