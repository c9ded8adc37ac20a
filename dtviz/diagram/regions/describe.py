"""From a tree and its rows to a Plane, coloured by class, by the rate of one class, or by a number."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.captions import capped_legend
from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import decimals_for, fixed, percent_text, printable
from dtviz.diagram.content.measure import rate_of
from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.regions.cells import (
    CellGrid,
    Intervals,
    borders,
    by_effect,
    cell_blocks,
    cell_grid,
    classes_in_table,
    ensemble_outputs,
    intervals_of,
    padded_range,
    sampled,
)
from dtviz.diagram.regions.plane import Dot, Patch, Plane, Plateau
from dtviz.errors import OptionError, TreeError, unknown
from dtviz.graphics.charts import Axis, AxisLabel, round_steps
from dtviz.graphics.colors import ColorScale, mix, parse_color
from dtviz.graphics.theme import Theme
from dtviz.options import option_text
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.values import TIME_KINDS, Label, number_text
from dtviz.tree.predict import Answers, likeliest
from dtviz.tree.splits import split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, is_leaf, preorder

_MOST_DOTS = 1_500
_MOST_THRESHOLD_LABELS = 10
Output = NDArray[np.float64]
# A smaller table is a textbook example, whose regions are its classes.
_FEWEST_FOR_RATES = 51
_CLASS_SHADES, _NUMBER_SHADES = 5, 16


class _Coloring(NamedTuple):
    """A plot's colours. `region` gives a prediction's colour and label, and `dot` a row's colour and outline."""

    region: Callable[[Output], tuple[str, str]]
    dot: Callable[[int], tuple[str, str]]
    explanation: str
    legend: tuple[LegendEntry, ...] = ()


def plane_of(
    describer: Describer, table: Table, x: str | None = None, y: str | None = None, members: Sequence[nx.DiGraph] = ()
) -> Plane:
    """The regions of the describer's tree or, given all the `members` of its forest or booster, of that."""
    trees, wording = members or [describer.tree], describer.wording
    if wording.info.boosted and not members:
        raise TreeError("One tree of a booster predicts nothing alone. Name no tree, to plot the whole model.")
    sample = sampled(members, table)
    asked = by_effect(members, sample) if members else _by_importance(describer.tree)
    across, up = _chosen_features(asked, table, x, y)
    if members and up and x is y is None:  # as in the table, so that the plots of several models can be compared
        place = {name: place for place, name in enumerate(wording.info.features)}
        across, up = sorted((across, up), key=lambda column: place.get(column.name, 0))
    x_cuts, y_cuts = intervals_of(trees, across), intervals_of(trees, up) if up else None
    about = model_notes(wording)
    if members:
        classes, about = _model_classes(wording, members, sample)
        outputs = ensemble_outputs(members, sample, x_cuts, y_cuts)
        grid, bordered, coloring = _shaded(describer, table, outputs, classes)
    else:
        grid = cell_grid(trees[0], table, x_cuts, y_cuts, _shown_rates(describer, table))
        bordered, coloring = grid.region, _coloring_for(describer, table, grid.outputs)
    known = np.flatnonzero(~across.missing & ~(up or table.target).missing)
    rows = _rows_to_plot(table, known)
    places = list(zip(*_places([across, up or table.target], rows), strict=True))
    names = {"target": wording.target, "x": wording.name(across.name), "y": up and wording.name(up.name)}
    heading = printable(describer.style.title or wording.words(f"regions.title_{'two' if up else 'one'}", **names))
    plotted = [across.name, *([up.name] if up else [])]
    prefix = "regions.model" if members else "regions"
    notes = (*about, *_on_features(wording, prefix, asked, plotted), *_on_rows(wording, table, known, len(rows)))

    if y_cuts is None:
        assert isinstance(table.target, Numeric)
        title = _with_unit(wording.target, table.target, wording)
        y_axis = number_axis(title, table.target, *padded_range(table.target))
        theme = describer.labeller.theme
        dots = tuple(Dot(place, mix(theme.palette[0], theme.background, 0.6), theme.background) for place in places)
        notes = (wording.words(f"{prefix}.steps", target=wording.target), *notes)
        if members:
            levels = zip(pairwise(x_cuts.edges.tolist()), outputs[:, 0, 0].tolist(), strict=True)
            steps = tuple(Plateau(*ends, level, "") for ends, level in levels)
        else:
            steps = tuple(_steps(x_cuts, grid, wording))
        return Plane(_axis(x_cuts, wording), y_axis, dots, steps=steps, heading=heading, notes=notes)

    xs, ys = x_cuts.edges.tolist(), y_cuts.edges.tolist()
    upright = [((xs[at], ys[first]), (xs[at], ys[end])) for at, first, end in borders(bordered)]
    level = [((xs[first], ys[at]), (xs[end], ys[at])) for at, first, end in borders(bordered.T)]
    return Plane(
        _axis(x_cuts, wording),
        _axis(y_cuts, wording),
        tuple(Dot(place, *coloring.dot(row)) for place, row in zip(places, rows.tolist(), strict=True)),
        tuple(_patches(xs, ys, grid, coloring)),
        (*upright, *level),
        heading=heading,
        notes=(coloring.explanation, *notes),
        legend_title=wording.target if coloring.legend else "",
        legend=coloring.legend,
    )


def _goes_by_rate(describer: Describer, table: Table) -> bool:
    """Whether one tree's regions show the rate of the class of interest, and not their classes."""
    wording = describer.wording
    by_rate = not is_textbook_tree(wording.info) and table.samples >= _FEWEST_FOR_RATES
    return wording.positive is not None and (by_rate or describer.style.positive is not None)


def _shaded(
    describer: Describer, table: Table, outputs: Output, classes: Sequence[Label]
) -> tuple[CellGrid, NDArray[np.intp], _Coloring]:
    """A whole model's cells in a few shades, the class of each cell, and the colours. It has too many to label."""
    wording, theme = describer.wording, describer.labeller.theme
    if isinstance(table.target, Numeric):
        low, span = outputs.min(), np.ptp(outputs) or 1
        steps = np.rint((outputs - low) / span * _NUMBER_SHADES)
        plain = _by_number(wording, theme, table.target, outputs, None)
        grid = CellGrid(low + steps * span / _NUMBER_SHADES, steps[..., 0].astype(np.intp))
        coloring = plain._replace(region=lambda output: (plain.region(output)[0], ""))
        explanation = wording.words("regions.model.by_number", target=wording.target)
        return grid, np.zeros_like(grid.region), coloring._replace(explanation=explanation)
    colors = theme.class_colors(classes) | {label: parse_color(text) for label, text in wording.chosen_colors.items()}
    ordered, winners = np.sort(outputs, axis=-1), outputs.argmax(axis=-1)
    shades = np.ceil((ordered[..., -1] - ordered[..., :-1].max(axis=-1, initial=0)) * _CLASS_SHADES - 1e-9)

    def region(output: Output) -> tuple[str, str]:
        return mix(colors[classes[int(output[0])]], theme.background, 0.06 + 0.34 * output[1] / _CLASS_SHADES), ""

    grid = CellGrid(np.stack([winners, shades], axis=-1), winners * (_CLASS_SHADES + 1) + shades.astype(np.intp))
    coloring = _by_class(wording, theme, table.classes, colors)
    return grid, winners, coloring._replace(region=region, explanation=wording.words("regions.model.by_class"))


def _coloring_for(describer: Describer, table: Table, outputs: Output) -> _Coloring:
    wording, theme = describer.wording, describer.labeller.theme
    if isinstance(table.target, Numeric):
        return _by_number(wording, theme, table.target, outputs, describer.color_range)
    if _goes_by_rate(describer, table):
        assert wording.positive is not None
        return _by_rate(wording, theme, table.classes, wording.positive, outputs)
    return _by_class(wording, theme, table.classes, describer.labeller.colors)


def _by_class(wording: Wording, theme: Theme, classes: Categorical, colors: dict[Label, str]) -> _Coloring:
    # A theme with few distinct colours is grey, and its pale dots need a dark outline.
    outline = theme.background if theme.distinct > 3 else theme.ink

    def region(output: Output) -> tuple[str, str]:
        label = wording.classes[int(likeliest(output))]
        return mix(colors[label], theme.background, 0.17), wording.class_name(label)

    def dot(row: int) -> tuple[str, str]:
        return colors.get(classes.values[classes.codes[row]], theme.border), outline

    entries = [LegendEntry(color, wording.outcome(label)) for label, color in colors.items()]
    return _Coloring(region, dot, wording.words("regions.by_class"), capped_legend(entries, wording.words))


def _by_rate(wording: Wording, theme: Theme, classes: Categorical, positive: Label, outputs: Output) -> _Coloring:
    place = wording.classes.index(positive)
    scale = ColorScale(theme.scale, 0, outputs[..., place].max())

    def region(output: Output) -> tuple[str, str]:
        rate = float(output[place])
        return mix(scale.color(rate), theme.background, 0.5), percent_text(rate, int(rate < 0.095))

    def dot(row: int) -> tuple[str, str]:
        is_positive = classes.values[classes.codes[row]] == positive
        return (theme.ink, theme.background) if is_positive else (theme.background, theme.muted)

    return _Coloring(region, dot, wording.words("regions.by_rate", outcome=wording.equation(positive)))


def _by_number(
    wording: Wording, theme: Theme, target: Numeric, outputs: Output, ends: tuple[float, float] | None
) -> _Coloring:
    low, high = np.quantile(target.numbers, [0.02, 0.98]).tolist()
    scale = ColorScale(theme.scale, *ends or (min(low, outputs.min()), max(high, outputs.max())))
    levels = [each for each in round_steps(scale.low, scale.high, 9) if scale.low <= each <= scale.high]
    return _Coloring(
        lambda output: (scale.color(float(output[0])), wording.number(float(output[0]))),
        lambda row: (scale.color(float(target.numbers[row])), theme.ink),
        wording.words("regions.by_number", target=wording.target),
        tuple(LegendEntry(scale.color(each), wording.observed_mean(each)) for each in levels),
    )


def _model_classes(wording: Wording, members: Sequence[nx.DiGraph], table: Table) -> tuple[Sequence[Label], list[str]]:
    """A whole model's classes as the table has them, and the notes that say what is plotted."""
    notes = [wording.words("regions.model.whole", model=printable(wording.origin.name or ""), count=len(members))]
    own = wording.origin.classes if wording.info.boosted else wording.classes
    if table.is_regression or not set(own).isdisjoint(table.classes.values):
        return own, notes
    classes = classes_in_table(members, table)
    pairs = wording.some([f"{code} = {wording.outcome(name)}" for code, name in zip(own, classes, strict=True)], 8)
    return classes, [*notes, wording.words("regions.model.matched", pairs=pairs)]


def _shown_rates(describer: Describer, table: Table) -> Callable[[Node], NDArray[np.float64]] | None:
    """Where regions give rates: a leaf's true ones, which a model's weights or bootstrap sample would distort."""
    if not _goes_by_rate(describer, table):
        return None
    tree, answers = describer.tree, Answers(describer.tree)

    def rates(node: Node) -> NDArray[np.float64]:
        shares = [rate_of(value_of(tree, node), label) for label in answers.labels]
        return answers.at(node).outputs if None in shares else np.array(shares)

    return rates


def _rows_to_plot(table: Table, known: NDArray[np.intp]) -> NDArray[np.intp]:
    """All of them, or a fair sample in a shuffled order, so that no class is drawn on top of the others."""
    counts = np.ones(len(known), np.int64) if table.counts is None else table.counts[known]
    total = int(counts.sum())
    if total <= _MOST_DOTS:
        return np.repeat(known, counts)
    copies = np.random.default_rng(0).choice(total, _MOST_DOTS, replace=False)
    return known[np.cumsum(counts).searchsorted(copies, side="right")]


def _places(columns: list[Column], rows: NDArray[np.intp]) -> Iterator[list[float]]:
    """The rows of a category are scattered within its band, or they would hide each other."""
    for column, step in zip(columns, (0.7548776662, 0.5698402910), strict=True):  # steps of an even 2D sequence
        if isinstance(column, Numeric):
            yield column.numbers[rows].tolist()
        else:
            yield (column.codes[rows] + 0.15 + 0.7 * ((0.5 + np.arange(len(rows)) * step) % 1)).tolist()


def _axis(cuts: Intervals, wording: Wording) -> Axis:
    column, low, high = cuts.examples, float(cuts.edges[0]), float(cuts.edges[-1])
    title = _with_unit(wording.name(column.name), column, wording)
    if isinstance(column, Categorical):
        labels = (AxisLabel(code + 0.5, wording.value(column.name, value)) for code, value in enumerate(column.values))
        return Axis(title, low, high, tuple(labels), bands=True)
    named = cuts.thresholds if len(cuts.thresholds) <= _MOST_THRESHOLD_LABELS else ()
    strong = []
    for test in named:
        text, decimals = wording.threshold(column.name, test, plain=True)[1], decimals_for(high - low) + 1
        if column.kind == "number" and len(text.partition(".")[2]) > decimals + 1:  # more than an axis can show
            text = fixed(test.boundary, decimals)
        strong.append(AxisLabel(test.boundary, text, True))
    return number_axis(title, column, low, high, *strong)


def _with_unit(title: str, column: Column, wording: Wording) -> str:
    unit = wording.unit(column.name)
    return wording.words("figure.both", count=title, percent=unit) if unit else title


def number_axis(title: str, column: Numeric, low: float, high: float, *strong: AxisLabel) -> Axis:
    # Times are held in days, and read best at round days, hours or minutes.
    unit = next((each for each in (1, 24) if (high - low) * each >= 4), 1440) if column.kind in TIME_KINDS else 1
    unit = 1 if column.kind == "date" else unit
    values = [each / unit for each in round_steps(low * unit, high * unit, 8)]
    values = [each for each in values if low <= each <= high and not (column.kind == "date" and each % 1)]
    labels = (AxisLabel(each, number_text(each, column.kind)) for each in values)
    return Axis(title, low, high, (*strong, *labels))


def _patches(xs: list[float], ys: list[float], grid: CellGrid, coloring: _Coloring) -> Iterator[Patch]:
    blocks = sorted(
        cell_blocks(grid.region),
        key=lambda block: -(xs[block.right] - xs[block.left]) * (ys[block.top] - ys[block.bottom]),
    )
    labelled = set()
    for left, right, bottom, top in blocks:
        color, label = coloring.region(grid.outputs[left, bottom])
        region = grid.region[left, bottom]
        yield Patch((xs[left], ys[bottom]), (xs[right], ys[top]), color, "" if region in labelled else label)
        labelled.add(region)


def _steps(cuts: Intervals, grid: CellGrid, wording: Wording) -> Iterator[Plateau]:
    for block in cell_blocks(grid.region):
        level = float(grid.outputs[block.left, 0, 0])
        yield Plateau(float(cuts.edges[block.left]), float(cuts.edges[block.right]), level, wording.number(level))


def _on_features(wording: Wording, prefix: str, asked: Sequence[str], plotted: Sequence[str]) -> Iterator[str]:
    if unasked := [wording.name(name) for name in plotted if name not in asked]:
        yield wording.words(f"{prefix}.unasked", features=wording.join(unasked, "or"))
    if others := [wording.name(name) for name in asked if name not in plotted]:
        features = wording.some(others, 6) if others[6:] else wording.listing(others)
        yield wording.words(f"{prefix}.others", count=len(others), features=features)


def _on_rows(wording: Wording, table: Table, known: NDArray[np.intp], dots: int) -> Iterator[str]:
    words = wording.words
    complete = len(known) if table.counts is None else int(table.counts[known].sum())
    if dots < complete:
        yield words("regions.sample", shown=dots, count=complete)
    if complete < table.samples:
        yield words("regions.missing", count=table.samples - complete)
    if table.weights is not None:
        yield words("regions.weighted")


def _chosen_features(asked: Sequence[str], table: Table, x: str | None, y: str | None) -> tuple[Column, Column | None]:
    """The two features to plot, by default the first that are `asked`. The second is None where it is the target."""
    columns = table.columns
    for name in (x, y):
        if name is not None and name not in columns and not (name == y == table.target.name and table.is_regression):
            raise OptionError(unknown("feature", name, columns))
    if x is not None and x == y:
        raise OptionError(f"{option_text('x')} and {option_text('y')} are the same feature. Choose two.")
    asked = [name for name in asked if name in columns]
    others = sorted(columns, key=lambda name: not isinstance(columns[name], Numeric))
    ranked = [name for name in dict.fromkeys([*asked, *others]) if name not in (x, y)]
    steps = table.is_regression and (y == table.target.name or (y is None and (x is not None or len(asked) < 2)))
    if len(ranked) < (x is None) + (y is None and not steps):
        raise OptionError("Regions of classes need two features, and the table has one. Draw the tree instead.")
    across = columns[ranked.pop(0) if x is None else x]
    return across, None if steps else columns[ranked[0] if y is None else y]


def _by_importance(tree: nx.DiGraph) -> list[str]:
    """The features that a tree asks about, by their total gain, and then from the top down."""
    gains: dict[str, float] = {}
    for node, _ in sorted(preorder(tree), key=lambda visit: visit[1]):
        if not is_leaf(tree, node):
            split = split_of(tree, node)
            gains[split.feature] = gains.get(split.feature, 0) + (split.gain or 0) * (value_of(tree, node).size or 0)
    return sorted(gains, key=gains.__getitem__, reverse=True)
