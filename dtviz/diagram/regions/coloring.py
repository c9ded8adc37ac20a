"""How regions and rows are coloured and named: by class, by the rate of one class, or by a number."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.captions import capped_legend
from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.regions.cells import CellGrid
from dtviz.graphics.charts import round_steps
from dtviz.graphics.colors import ColorScale, mix, parse_color
from dtviz.graphics.theme import Theme
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.predict import likeliest

Output = NDArray[np.float64]
# A smaller table is a textbook example, whose regions are its classes.
_FEWEST_FOR_RATES = 51
_CLASS_SHADES, _NUMBER_SHADES = 5, 16


class Coloring(NamedTuple):
    """A plot's colours. `region` gives a prediction's colour and label, and `dot` a row's colour and outline."""

    region: Callable[[Output], tuple[str, str]]
    dot: Callable[[int], tuple[str, str]]
    explanation: str
    legend: tuple[LegendEntry, ...] = ()


def goes_by_rate(describer: Describer, table: Table) -> bool:
    """Whether one tree's regions show the rate of the class of interest, and not their classes."""
    wording = describer.wording
    by_rate = not is_textbook_tree(wording.info) and table.samples >= _FEWEST_FOR_RATES
    return wording.positive is not None and (by_rate or describer.style.positive is not None)


def shaded(
    describer: Describer, table: Table, outputs: Output, classes: Sequence[Label]
) -> tuple[CellGrid, NDArray[np.intp], Coloring]:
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


def coloring_for(describer: Describer, table: Table, outputs: Output) -> Coloring:
    wording, theme = describer.wording, describer.labeller.theme
    if isinstance(table.target, Numeric):
        return _by_number(wording, theme, table.target, outputs, describer.color_range)
    if goes_by_rate(describer, table):
        assert wording.positive is not None
        return _by_rate(wording, theme, table.classes, wording.positive, outputs)
    return _by_class(wording, theme, table.classes, describer.labeller.colors)


def _by_class(wording: Wording, theme: Theme, classes: Categorical, colors: dict[Label, str]) -> Coloring:
    # A theme with few distinct colours is grey, and its pale dots need a dark outline.
    outline = theme.background if theme.distinct > 3 else theme.ink

    def region(output: Output) -> tuple[str, str]:
        label = wording.classes[int(likeliest(output))]
        return mix(colors[label], theme.background, 0.17), wording.class_name(label)

    def dot(row: int) -> tuple[str, str]:
        return colors.get(classes.values[classes.codes[row]], theme.border), outline

    entries = [LegendEntry(color, wording.outcome(label)) for label, color in colors.items()]
    return Coloring(region, dot, wording.words("regions.by_class"), capped_legend(entries, wording.words))


def _by_rate(wording: Wording, theme: Theme, classes: Categorical, positive: Label, outputs: Output) -> Coloring:
    place = wording.classes.index(positive)
    scale = ColorScale(theme.scale, 0, outputs[..., place].max())

    def region(output: Output) -> tuple[str, str]:
        rate = float(output[place])
        return mix(scale.color(rate), theme.background, 0.5), percent_text(rate, int(rate < 0.095))

    def dot(row: int) -> tuple[str, str]:
        is_positive = classes.values[classes.codes[row]] == positive
        return (theme.ink, theme.background) if is_positive else (theme.background, theme.muted)

    return Coloring(region, dot, wording.words("regions.by_rate", outcome=wording.equation(positive)))


def _by_number(
    wording: Wording, theme: Theme, target: Numeric, outputs: Output, ends: tuple[float, float] | None
) -> Coloring:
    low, high = np.quantile(target.numbers, [0.02, 0.98]).tolist()
    scale = ColorScale(theme.scale, *ends or (min(low, outputs.min()), max(high, outputs.max())))
    levels = [each for each in round_steps(scale.low, scale.high, 9) if scale.low <= each <= scale.high]
    return Coloring(
        lambda output: (scale.color(float(output[0])), wording.number(float(output[0]))),
        lambda row: (scale.color(float(target.numbers[row])), theme.ink),
        wording.words("regions.by_number", target=wording.target),
        tuple(LegendEntry(scale.color(each), wording.observed_mean(each)) for each in levels),
    )
