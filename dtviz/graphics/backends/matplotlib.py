"""A Scene in a matplotlib axis."""

from typing import TYPE_CHECKING, Any

from dtviz.errors import OutputError
from dtviz.graphics.scene import DASH, Path, Rect, Scene, Text, shapes

try:
    from matplotlib import patches
    from matplotlib.artist import Artist
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path as Outline
    from matplotlib.text import Text as Label
except ImportError:
    raise OutputError("Figure.plot needs matplotlib. Run: pip install matplotlib") from None

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(scene: Scene, ax: "Axes | None") -> "Axes":
    if ax is None:
        from matplotlib.pyplot import gca

        ax = gca()
    ax.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    ax.set_axis_off()
    ax.add_artist(_Picture(scene, ax))
    return ax


class _Picture(Artist):
    """matplotlib sizes text and lines in points, so they are scaled to the axis each time that it is drawn."""

    def __init__(self, scene: Scene, ax: "Axes") -> None:
        super().__init__()
        self._ax = ax
        self._parts: list[tuple[Any, float]] = []
        for shape in shapes([Rect(0, 0, scene.width, scene.height, scene.background), *scene.items]):
            if isinstance(shape, Text):
                self._parts += [(label, shape.size) for label in _labels(shape, scene)]
            else:
                self._parts.append((_patch(shape), shape.stroke_width))
        for part, _ in self._parts:
            part.set(figure=ax.figure, transform=ax.transData)

    def get_children(self) -> list[Artist]:
        return [part for part, _ in self._parts]

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self._ax.transData.transform([(0, 0), (1, 0)])
        scale = abs(right - left) / renderer.points_to_pixels(1)
        for part, size in self._parts:
            (part.set_fontsize if isinstance(part, Label) else part.set_linewidth)(size * scale)
            part.draw(renderer)


def _labels(text: Text, scene: Scene) -> list[Label]:
    """One for each font, since a font given by its file has no fallback. Each is placed, so direction marks go."""
    labels, x = [], text.x
    for family, run in scene.fonts.runs(text.text.replace("\u200e", ""), text.bold):
        font = FontProperties(fname=family.face(text.bold).path)
        labels.append(Label(x, text.y, run, color=text.color, fontproperties=font, parse_math=False, usetex=False))
        x += scene.fonts.width(run, text.size, text.bold)
    return labels


def _patch(shape: Rect | Path) -> patches.Patch:
    look: dict[str, Any] = {"facecolor": shape.fill or "none", "edgecolor": shape.stroke or "none"}
    look["linestyle"] = (0, DASH) if shape.dashed else "solid"
    if isinstance(shape, Path):
        codes = [Outline.LINETO if len(step) == 1 else Outline.CURVE4 for step in shape.steps for _ in step]
        points = [shape.start, *(point for step in shape.steps for point in step)]
        return patches.PathPatch(Outline(points, [Outline.MOVETO, *codes]), **look)
    x, y, width, height = shape[:4]
    if shape.oval:
        return patches.Ellipse((x + width / 2, y + height / 2), width, height, **look)
    return patches.FancyBboxPatch((x, y), width, height, f"round,pad=0,rounding_size={shape.radius}", **look)
