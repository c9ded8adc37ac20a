"""How regions and rows are coloured and named: by class, by the rate of one class, or by a number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.captions import capped_legend
from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.charts import round_steps
from dtviz.graphics.colors import ColorScale, mix
from dtviz.graphics.theme import Theme
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.predict import likeliest

Output = NDArray[np.float64]
# A smaller table is a textbook example, whose regions are its classes.
_FEWEST_FOR_RATES = 51


class Coloring(NamedTuple):
    """A plot's colours. `region` gives a prediction's colour and label, and `dot` a row's colour and outline."""

    region: Callable[[Output], tuple[str, str]]
    dot: Callable[[int], tuple[str, str]]
    explanation: str
    legend: tuple[LegendEntry, ...] = ()


def coloring_for(describer: Describer, table: Table, outputs: Output) -> Coloring:
    wording, theme = describer.wording, describer.labeller.theme
    if isinstance(table.target, Numeric):
        return _by_number(wording, theme, table.target, outputs, describer.color_range)
    by_rate = not is_textbook_tree(wording.info) and table.samples >= _FEWEST_FOR_RATES
    if wording.positive is not None and (by_rate or describer.style.positive is not None):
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
        tuple(LegendEntry(scale.color(each), wording.number(each)) for each in levels),
    )
