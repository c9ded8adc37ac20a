"""A branch of the table: up or down from under its parent's card, round a corner, and right."""

from dtviz.diagram.content.model import Box
from dtviz.graphics.colors import mix
from dtviz.graphics.scene import Path, Point
from dtviz.graphics.theme import Theme

_CIRCLE = 0.5523  # how far along its tangents a cubic curve's control points go to draw a quarter circle


def elbow(box: Box, theme: Theme, start: Point, end: Point, width: float, radius: float, is_ribbon: bool) -> list[Path]:
    """A ribbon of this width in the colour of the box's rows, or else a plain line."""
    branch, summary = box.branch, box.content.summary
    assert branch and summary
    (x, start_y), (end_x, y) = start, end
    sign = 1 if y > start_y else -1
    radius = min(radius + width / 2, abs(y - start_y), end_x - x)
    pull = radius * (1 - _CIRCLE)
    corner = ((x, y - sign * pull), (x + pull, y), (x + radius, y))
    steps = (((x, y - sign * radius),), corner, ((end_x + 0.2, y),))
    if not is_ribbon:
        return [Path(start, steps, None, branch.color, 1.8 if branch.highlighted else 0.8, branch.dashed)]
    # A darker edge keeps a thin, pale ribbon visible.
    edge, margin = (theme.ink, 0.8) if branch.highlighted else (mix(branch.paint.ink, summary.color, 0.16), 0.3)
    return [Path(start, steps, None, edge, width + margin), Path(start, steps, None, summary.color, width - margin)]
