"""A numeric target plotted against a split, with each row joined to the mean that predicts it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtviz.diagram.regions.cells import padded_range
from dtviz.diagram.regions.describe import number_axis
from dtviz.diagram.regions.model import Dot, Plane, Plateau
from dtviz.documents.slides.content.marks import RowMarks
from dtviz.documents.slides.content.pictures import PlanePicture
from dtviz.documents.worked.excerpt import spread_rows
from dtviz.documents.worked.split import WorkedSplit
from dtviz.graphics.axes import Axis, AxisLabel
from dtviz.graphics.colors import mix
from dtviz.learn.criteria import Array
from dtviz.learn.working.scoring import Candidate, RowSet
from dtviz.table.model import Numeric
from dtviz.table.values import number_text

_MOST_DOTS, _MOST_STEMS = 400, 80


def feature_axis(split: WorkedSplit, candidate: Candidate, cut: float | None) -> Axis:
    """Over the node's own values of a numeric feature, with a `cut` named on it."""
    names = split.solution.names
    column = split.solution.explanation.training.columns[candidate.feature].take(split.working.rows)
    assert isinstance(column, Numeric)
    strong = [] if cut is None else [AxisLabel(cut, number_text(cut, column.kind), True)]
    return number_axis(names.feature(column.name), column, *padded_range(column), *strong)


def split_scatter(split: WorkedSplit, candidate: Candidate, marks: RowMarks, means: int = 2) -> PlanePicture:
    """`means` is 2 for those of the branches, 1 for that of the node, or 0 for the rows alone."""
    whole, names, target = split.working, marks.names, marks.table.target
    assert isinstance(target, Numeric)
    axis, places, cut = _across(split, candidate, marks, marked=means == 2)
    sets: Sequence[RowSet] = ((), (whole,), candidate.branches)[means]
    edges = [axis.low, *[cut] * (means == 2), axis.high]
    steps = tuple(
        Plateau(left, right, rows.mean, names.phrases.number(rows.mean))
        for rows, left, right in zip(sets, edges, edges[1:], strict=False)
    )
    shown = spread_rows(len(whole.rows), _MOST_DOTS)
    points = list(zip(places[shown].tolist(), target.numbers[whole.rows[shown]].tolist(), strict=True))
    stems = [((x, y), (x, steps[-1 if x > cut else 0].level)) for x, y in points if steps]
    color = mix(marks.theme.palette[0], marks.theme.background, 0.8)
    dots = tuple(Dot(point, color, marks.theme.background) for point in points)
    up = number_axis(names.target, target, *padded_range(target.take(whole.rows)))
    described = names.words("slides.scatter.described", target=names.target, feature=axis.title)
    return PlanePicture(
        with_levels_on_axis(Plane(axis, up, dots, steps=steps)),
        names.facts(described, *(names.words("figure.mean", value=step.label) for step in steps)),
        tuple(stems) if len(stems) <= _MOST_STEMS else (),
    )


def with_levels_on_axis(plane: Plane) -> Plane:
    """The steps' labels move to the axis, where they hide no row."""
    levels = (AxisLabel(step.level, step.label, True) for step in plane.steps)
    steps = tuple(step._replace(label="") for step in plane.steps)
    return replace(plane, y=replace(plane.y, labels=(*levels, *plane.y.labels)), steps=steps)


def is_plain_cut(split: WorkedSplit, candidate: Candidate) -> bool:
    """Whether it is a threshold, and every row has a place on the feature's axis."""
    column = split.solution.explanation.training.columns[candidate.feature]
    return candidate.threshold is not None and not column.missing[split.working.rows].any()


def _across(split: WorkedSplit, candidate: Candidate, marks: RowMarks, marked: bool) -> tuple[Axis, Array, float]:
    """The axis, each row's place on it, and the place of the cut. Without a plain cut, each branch is a band."""
    column, rows = marks.table.columns[candidate.feature], split.working.rows
    if isinstance(column, Numeric) and candidate.threshold is not None and is_plain_cut(split, candidate):
        return (
            feature_axis(split, candidate, candidate.threshold if marked else None),
            column.numbers[rows],
            candidate.threshold,
        )
    places = np.zeros(len(rows))
    for band, branch in enumerate(candidate.branches):
        places[np.isin(rows, branch.rows)] = band + np.linspace(0.05, 0.95, len(branch.rows) + 2)[1:-1]
    labels = (AxisLabel(band + 0.5, split.label(candidate, branch)) for band, branch in enumerate(candidate.branches))
    return Axis(marks.names.feature(column.name), 0, 2, tuple(labels), bands=True), places, 1
