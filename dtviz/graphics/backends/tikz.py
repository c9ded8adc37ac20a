"""A Scene as TikZ commands, with live text."""

from collections.abc import Sequence

from dtviz.graphics.backends.latex import escape
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import DASH, Item, Path, Point, Rect, Scene, Shape, Text, shapes

# The document's font is not the one that was measured, so a line that comes out wider is narrowed to fit.
FIT_MACRO = (
    r"\def\dtviztext#1#2#3{\sffamily\fontsize{#1}{#1}\selectfont\sbox0{#3}"
    r"\ifdim\wd0>#2\resizebox{#2}{\height}{\usebox0}\else\usebox0\fi}"
)


def tikz_picture(scene: Scene) -> str:
    pen = Pen(scene.fonts)
    commands = pen.commands(scene.grounded)
    frame = f"\\useasboundingbox (0,0) rectangle {pen.point((scene.width, scene.height))};"
    lines = [f"\\begin{{tikzpicture}}[{pen.settings}]", FIT_MACRO, *pen.colors(), frame, *commands]
    return "\n".join([*lines, "\\end{tikzpicture}%\n"])


class Pen:
    """Turns shapes into commands at `scale`, and remembers the colours that they name."""

    settings = "x=1bp,y=-1bp,every node/.style={inner sep=0,outer sep=0}"

    def __init__(self, fonts: Fonts, scale: float = 1) -> None:
        self._fonts, self._scale = fonts, scale
        self._colors: dict[str, str] = {}

    def commands(self, items: Sequence[Item]) -> list[str]:
        return [self._command(shape) for shape in shapes(items)]

    def colors(self) -> list[str]:
        return [f"\\definecolor{{{name}}}{{HTML}}{{{color[1:]}}}" for color, name in self._colors.items()]

    def color(self, color: str) -> str:
        return self._colors.setdefault(color, f"dtviz{color[1:]}")

    def point(self, point: Point) -> str:
        return f"({self._number(point[0])},{self._number(point[1])})"

    def length(self, points: float) -> str:
        return f"{self._number(points)}bp"

    def _number(self, points: float) -> str:
        return f"{points * self._scale:z.2f}".rstrip("0").rstrip(".")

    def _command(self, shape: Shape) -> str:
        if isinstance(shape, Text):
            return self._text(shape)
        look = [f"fill={self.color(shape.fill)}"] if shape.fill else []
        if shape.stroke:
            look += [f"draw={self.color(shape.stroke)}", f"line width={self.length(shape.stroke_width)}"]
        if shape.dashed:
            look.append(f"dash pattern=on {self.length(DASH[0])} off {self.length(DASH[1])}")
        if isinstance(shape, Rect) and shape.radius:
            look.append(f"rounded corners={self.length(min(shape.radius, shape.width / 2, shape.height / 2))}")
        return f"\\path[{','.join(look)}] {self._rect(shape) if isinstance(shape, Rect) else self._path(shape)};"

    def _rect(self, rect: Rect) -> str:
        x, y, width, height = rect[:4]
        if rect.oval:
            radii = f"{self.length(width / 2)} and {self.length(height / 2)}"
            return f"{self.point((x + width / 2, y + height / 2))} ellipse ({radii})"
        return f"{self.point((x, y))} rectangle {self.point((x + width, y + height))}"

    def _path(self, path: Path) -> str:
        steps = [
            ("-- {}" if len(step) == 1 else ".. controls {} and {} .. {}").format(*map(self.point, step))
            for step in path.steps
        ]
        return " ".join([self.point(path.start), *steps, *(["-- cycle"] if path.fill else [])])

    def _text(self, text: Text) -> str:
        anchor, x = ("base", text.x + text.width / 2) if text.centred else ("base west", text.x)
        content = ("\\bfseries " if text.bold else "") + escape(text.text, self._fonts)
        fitted = f"\\dtviztext{{{self.length(text.size)}}}{{{self.length(text.width + 2)}}}{{{content}}}"
        return f"\\node[anchor={anchor},text={self.color(text.color)}] at {self.point((x, text.y))} {{{fitted}}};"
