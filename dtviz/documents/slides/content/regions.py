"""What a tree or an ensemble predicts over one or two features: a plane cut into regions, or a step function."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from dtviz.diagram.regions.cells import padded_range
from dtviz.diagram.regions.describe import number_axis, plane_of
from dtviz.diagram.regions.plane import Dot, Patch, Plane, Plateau
from dtviz.documents.model import Slide
from dtviz.documents.slides.content.materials import Materials, RowMarks, phrasebook
from dtviz.documents.slides.content.pictures import PlanePicture, TreePicture, describer_for
from dtviz.documents.slides.content.split_pictures import with_levels_on_axis
from dtviz.graphics.charts import Axis, AxisLabel
from dtviz.graphics.colors import mix
from dtviz.learn.criteria import Array
from dtviz.learn.working.ensembles import Ensemble
from dtviz.learn.working.explain import grow_unpruned, splits_by_gain, with_splits
from dtviz.learn.working.scoring import NodeWorking
from dtviz.table.model import Column, Numeric
from dtviz.tree.builder import set_info
from dtviz.tree.info import info_of
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.values import value_of

_FRAMES, _SPLITS_SEARCHED = 3, 12
_MOST_CUTS, _SHADES = 60, 8
_GOLDEN = (5**0.5 - 1) / 2


def region_slides(materials: Materials, numbers_only: bool) -> list[Slide]:
    """After the steps, the plane needs no build-up of its own."""
    steps, planes = list(_step_slides(materials)), list(_plane_slides(materials, numbers_only))
    return [*steps, *(planes[-1:] if steps else planes)]


def _plane_slides(materials: Materials, numbers_only: bool) -> Iterator[Slide]:
    """The first splits, as far as they ask about two features only. Nothing, if they ask about just one."""
    tree, columns = materials.finished.tree, materials.table.columns
    features: list[str] = []

    def is_in_plane(node: int) -> bool:
        feature = feature_of(tree, node)
        can_be_plotted = isinstance(columns[feature], Numeric) or not numbers_only
        if len(features) < 2 and feature not in features and can_be_plotted:
            features.append(feature)
        return feature in features

    splits = list(islice(splits_by_gain(tree, is_in_plane), _SPLITS_SEARCHED))
    if len(features) == 2:
        yield from _frames(materials, materials.finished, splits[:_FRAMES], features[0], features[1])


def _step_slides(materials: Materials) -> Iterator[Slide]:
    """A tree of its own, on the numeric feature that does best alone."""
    explanation, table = materials.explanation, materials.table
    if not table.is_regression or not explanation.unpruned.succ[0]:
        return
    cuts = [each for each in materials.split(0).candidates if each.threshold is not None]
    if cuts:
        feature = min(cuts, key=lambda each: each.squared_error).feature
        tree = grow_unpruned(explanation, replace(table, features=(table.columns[feature],)))
        yield from _frames(
            materials, materials.picture(tree), list(islice(splits_by_gain(tree), _FRAMES)), feature, None
        )


def _frames(materials: Materials, whole: TreePicture, splits: Sequence[int], x: str, y: str | None) -> Iterator[Slide]:
    wording, table, tree = materials.wording, materials.table, whole.tree
    say = phrasebook(materials, "plane" if y else "steps")
    earlier: Sequence[object] = ()
    for count, node in enumerate(splits, 1):
        partial = with_splits(tree, splits[:count])
        # Without its algorithm, a tree of two classes is coloured by class like the other slides, and not by rate.
        set_info(partial, replace(info_of(partial), algorithm=None))
        plane = plane_of(describer_for(partial, materials.style, table), table, x, y)
        new_borders = tuple(border for border in plane.borders if border not in earlier)
        earlier, made = plane.borders, frozenset(splits[:count])
        named = {"x": wording.quoted_name(x), "y": y and wording.quoted_name(y)}
        pieces = 1 + sum(len(tree.succ[each]) - 1 for each in made)
        picture = PlanePicture(
            with_levels_on_axis(plane), say("described", count=pieces, **named), new_borders=new_borders
        )
        title = say("first" if count == 1 else "last" if count == len(splits) else "next", count=pieces, **named)
        where = wording.facts(
            say("kicker", **named), wording.where(tree, node), wording.row_count(value_of(tree, node).samples or 0)
        )
        yield Slide(where, title, say("notes"), (picture,), (whole.cut_to(made, node),), left_share=0.54)


class _Scale(NamedTuple):
    """A feature along an axis: the `edges` of its cells, a value in each of the `cells`, and each row's place."""

    axis: Axis
    edges: list[float]
    cells: Column
    places: Array


def plotted_features(root: NodeWorking) -> tuple[Column, ...]:
    """The best two for classes, or the best one for a number. Numeric features come first."""
    ranked = sorted(root.ranked(), key=lambda each: each.threshold is None)
    return tuple(each.column for each in ranked[: 1 if root.table.is_regression else 2])


def boundary_picture(ensemble: Ensemble, marks: RowMarks) -> PlanePicture:
    """The rows over the prediction of an ensemble that has one or two features."""
    table, theme = ensemble.table, marks.theme
    x, *others = (_scale(ensemble, column, place, marks) for place, column in enumerate(table.features))
    y = others[0] if others else _lone_scale(table.target, marks)
    across, up = (each.ravel() for each in np.meshgrid(range(len(x.edges) - 1), range(len(y.edges) - 1)))
    grid = {scale.cells.name: scale.cells.take(cells) for scale, cells in ((x, across), (y, up))}
    lines = ensemble.output({name: grid[name] for name in table.columns}).reshape(
        len(y.edges) - 1, len(x.edges) - 1, -1
    )
    known = np.flatnonzero(~np.isnan(x.places + y.places)).tolist()
    strength = 0.55 if table.is_regression else 1  # the line must stand out from the rows
    dots = tuple(
        Dot((x.places[row], y.places[row]), mix(marks.color(row), theme.background, strength), theme.background)
        for row in known
    )
    plane = Plane(x.axis, y.axis, dots)
    if table.is_regression:
        levels = zip(pairwise(x.edges), lines[0, :, 0].tolist(), strict=True)
        plane = replace(plane, steps=tuple(Plateau(*ends, level, "") for ends, level in levels))
    else:
        plane = replace(plane, patches=tuple(_patches(lines, x.edges, y.edges, marks)))
    described = marks.wording.words("ensemble.all.boundary_described", count=len(ensemble.members), x=x.axis.title)
    return PlanePicture(plane, described)


def _scale(ensemble: Ensemble, column: Column, place: int, marks: RowMarks) -> _Scale:
    """Cells end at the trees' thresholds or, if those are too many, at an even choice of them."""
    wording = marks.wording
    if isinstance(column, Numeric):
        low, high = padded_range(column)
        branches = ((each.tree, *edge) for each in ensemble.members for edge in each.tree.edges)
        tests = (branch_to(tree, child) for tree, node, child in branches if feature_of(tree, node) == column.name)
        cuts = np.unique([test.value for test in tests if low < test.value < high])
        most = _MOST_CUTS * (6 if ensemble.table.is_regression else 1)
        edges = [low, *cuts[np.unique(np.linspace(0, len(cuts) - 1, min(len(cuts), most)).astype(int))].tolist(), high]
        middles = replace(column, numbers=np.array([a / 2 + b / 2 for a, b in pairwise(edges)]))
        return _Scale(number_axis(wording.name(column.name), column, low, high), edges, middles, column.numbers)
    size = len(column.values)
    labels = (AxisLabel(code + 0.5, wording.value(column.name, value)) for code, value in enumerate(column.values))
    # Multiples of an irrational number spread the rows of one cell evenly, in another way along each axis.
    spread = 0.15 + 0.7 * (np.arange(len(column.codes)) * (_GOLDEN, 2**0.5)[place] % 1)
    places = np.where(column.missing, np.nan, column.codes + spread)
    axis = Axis(wording.name(column.name), 0, size, tuple(labels), bands=True)
    return _Scale(axis, [*map(float, range(size + 1))], replace(column, codes=np.arange(size)), places)


def _lone_scale(target: Column, marks: RowMarks) -> _Scale:
    """The other axis where there is one feature: a numeric target, or else a single band."""
    if isinstance(target, Numeric):
        ends = padded_range(target)
        return _Scale(number_axis(marks.wording.target, target, *ends), list(ends), target, target.numbers)
    return _Scale(Axis("", 0, 1, (), bands=True), [0, 1], target, np.full(len(target.codes), 0.5))


def _patches(votes: Array, xs: list[float], ys: list[float], marks: RowMarks) -> Iterator[Patch]:
    """The winning class's colour, which is paler where its lead is narrower. Alike cells of a line are joined."""
    ordered = np.sort(votes, axis=-1)
    leads = ordered[..., -1] - ordered[..., :-1].max(axis=-1, initial=0)
    leads = np.ceil(leads / (leads.max() or 1) * _SHADES)
    classes = marks.table.classes.values
    for (bottom, top), winners, shades in zip(
        pairwise(ys), votes.argmax(axis=-1).tolist(), leads.tolist(), strict=True
    ):
        start = 0
        for (winner, shade), cells in groupby(zip(winners, shades, strict=True)):
            end = start + len(list(cells))
            color = mix(marks.colors[classes[winner]], marks.theme.background, 0.45 * shade / _SHADES)
            yield Patch((xs[start], bottom), (xs[end], top), color)
            start = end
