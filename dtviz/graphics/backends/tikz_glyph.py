"""One character as a small TikZ picture, which needs no font."""

from dtviz.graphics.fonts import FontFile
from dtviz.graphics.scene import Point


def glyph_picture(character: str, face: FontFile) -> str | None:
    """None if the glyph has no outline, as in a colour emoji font."""
    font = face.font
    glyph, outline = font.get_nominal_glyph(ord(character)), _GlyphPen(font.face.upem)
    font.draw_glyph_with_pen(glyph, outline)
    if not outline.steps and not character.isspace():
        return None
    width = font.get_glyph_h_advance(glyph) / font.face.upem
    frame = f"\\useasboundingbox (0,0) rectangle ({width:.3f},0.7);"
    return f"\\tikz[baseline=0,x=1em,y=1em,overlay=false]{{{frame}\\fill {' '.join(outline.steps)};}}"


class _GlyphPen:
    """A pen that HarfBuzz draws a glyph with. It collects the steps of a TikZ path, in ems."""

    def __init__(self, units_per_em: int) -> None:
        self._units_per_em = units_per_em
        self._at = (0.0, 0.0)
        self.steps: list[str] = []

    def moveTo(self, end: Point) -> None:
        self._step("{}", end)

    def lineTo(self, end: Point) -> None:
        self._step("-- {}", end)

    def curveTo(self, *points: Point) -> None:
        self._step(".. controls {} and {} .. {}", *points)

    def qCurveTo(self, control: Point, end: Point) -> None:
        """TikZ has only cubic curves. Their control points lie two thirds of the way to the quadratic one."""
        self.curveTo(*(((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._at, end)), end)

    def closePath(self) -> None:
        self.steps.append("-- cycle")

    def _step(self, form: str, *points: Point) -> None:
        self._at = points[-1]
        em = self._units_per_em
        self.steps.append(form.format(*(f"({x / em:.3f},{y / em:.3f})" for x, y in points)))
