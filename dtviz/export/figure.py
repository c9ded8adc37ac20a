"""A figure of a tree, and a plot of its regions, ready to be written."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dtviz.diagram.drawing import Drawing, FixedPicture
from dtviz.diagram.regions.plane import Plane
from dtviz.diagram.style import View
from dtviz.errors import LimitError
from dtviz.export.formats import FORMATS, PICTURE_SUFFIXES, SUFFIXES
from dtviz.export.output import Output
from dtviz.files import PathLike
from dtviz.graphics.scene import Scene
from dtviz.options import given_options
from dtviz.tree.builder import without_stale_figures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLOT_DPI = 240


class DrawnTree(Output):
    """A tree in a style, in every format. The public `Figure` adds the user's own documents."""

    suffixes = SUFFIXES

    def __init__(self, drawing: Drawing, inputs: Sequence[PathLike] = ()) -> None:
        self._as_given, self.inputs = drawing, inputs

    @cached_property
    def drawing(self) -> Drawing:
        """Without the figures, if they were counted before the tests were changed."""
        given = self._as_given
        tree = without_stale_figures(given.tree)
        return given if tree is given.tree else Drawing(tree, given.style, given.view)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw into a matplotlib axis, by default the current one."""
        from dtviz.graphics.backends.matplotlib import plot

        return plot(self.drawing.scene, ax)

    def _unused_options(self, format: str) -> list[str]:
        given = [*given_options(self._as_given.style), *given_options(self._as_given.view)]
        return [name for name in given if name not in FORMATS[format].options]

    def _write(self, format: str) -> str | bytes:
        if FORMATS[format].takes in ("model", "graph"):
            return FORMATS[format].write(self._as_given.tree if FORMATS[format].takes == "graph" else self._as_given)
        if self.drawing.view.engine == "graphviz" and "engine" in FORMATS[format].options:
            from dtviz.export.pictures.dot import render

            return render(self.drawing, format)
        return FORMATS[format].write(self.drawing)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from dtviz.export.pictures.scenes import notebook_bundle

        try:
            return notebook_bundle(self._bytes("svg").decode(), self.drawing.scene)
        except LimitError as error:
            return {"text/plain": str(error)}, {}

    def __repr__(self) -> str:
        return f"<dtviz.Figure of a tree with {len(self.drawing.tree):,} nodes>"


class RegionPlot(Output):
    """A tree's regions. Make one with `regions`; then `save` it, `render` it or let a notebook show it."""

    suffixes = PICTURE_SUFFIXES

    def __init__(self, plane: Plane, scene: Scene, inputs: Sequence[PathLike] = ()) -> None:
        self.plane, self.scene, self.inputs = plane, scene, inputs

    def _write(self, format: str) -> str | bytes:
        return FORMATS[format].write(FixedPicture(self.scene, View(dpi=_PLOT_DPI)))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from dtviz.export.pictures.scenes import notebook_bundle

        return notebook_bundle(self._bytes("svg").decode(), self.scene)
