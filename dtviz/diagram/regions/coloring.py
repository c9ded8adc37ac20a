"""How regions and rows are coloured and named: by class, by the rate of one class, or by a number."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.charts import round_steps
from dtviz.graphics.colors import ColorScale, mix
from dtviz.graphics.theme import Theme
from dtviz.table.model import Numeric, Table
from dtviz.table.values import Label
from dtviz.tree.predict import likeliest

Output = NDArray[np.float64]
# A smaller table is a textbook example, whose regions are its classes.
_FEWEST_FOR_RATES = 51
_LEGEND_ENTRIES = 20


class Coloring(Protocol):
    def region(self, output: Output) -> tuple[str, str]:
        """The colour and the label of a region with this prediction."""

    def dot(self, row: int) -> tuple[str, str]:
        """A row's colour and outline."""

    def legend(self) -> list[LegendEntry]: ...

    def explanation(self) -> str: ...


def coloring_for(describer: Describer, table: Table, outputs: Output) -> Coloring:
    wording, theme = describer.wording, describer.labeller.theme
    if isinstance(table.target, Numeric):
        low, high = np.quantile(table.target.numbers, [0.02, 0.98]).tolist()
        scale = ColorScale(theme.scale, min(low, outputs.min()), max(high, outputs.max()))
        return _ByNumber(wording, theme, table.target, scale)
    by_rate = not is_textbook_tree(wording.info) and table.samples >= _FEWEST_FOR_RATES
    if wording.positive is not None and (by_rate or describer.style.positive is not None):
        place = wording.classes.index(wording.positive)
        return _ByRate(wording, theme, table, place, ColorScale(theme.scale, 0, outputs[..., place].max()))
    return _ByClass(wording, theme, table, describer.labeller.colors)


@dataclass(frozen=True)
class _ByClass:
    wording: Wording
    theme: Theme
    table: Table
    colors: dict[Label, str]

    def region(self, output: Output) -> tuple[str, str]:
        label = self.wording.classes[int(likeliest(output))]
        return mix(self.colors[label], self.theme.background, 0.17), self.wording.class_name(label)

    def dot(self, row: int) -> tuple[str, str]:
        classes = self.table.classes
        # A theme with few distinct colours is grey, and its pale dots need a dark outline.
        outline = self.theme.background if self.theme.distinct > 3 else self.theme.ink
        return self.colors.get(classes.values[classes.codes[row]], self.theme.border), outline

    def legend(self) -> list[LegendEntry]:
        entries = [LegendEntry(color, self.wording.outcome(label)) for label, color in self.colors.items()]
        if len(entries) > _LEGEND_ENTRIES:
            more = self.wording.words("figure.more", count=len(entries) - _LEGEND_ENTRIES)
            entries[_LEGEND_ENTRIES:] = [LegendEntry(None, more)]
        return entries

    def explanation(self) -> str:
        return self.wording.words("regions.by_class")


@dataclass(frozen=True)
class _ByRate:
    wording: Wording
    theme: Theme
    table: Table
    positive: int
    scale: ColorScale

    def region(self, output: Output) -> tuple[str, str]:
        rate = float(output[self.positive])
        return mix(self.scale.color(rate), self.theme.background, 0.5), percent_text(rate, int(rate < 0.095))

    def dot(self, row: int) -> tuple[str, str]:
        classes = self.table.classes
        is_positive = classes.values[classes.codes[row]] == self.wording.positive
        return (self.theme.ink, self.theme.background) if is_positive else (self.theme.background, self.theme.muted)

    def legend(self) -> list[LegendEntry]:
        return []

    def explanation(self) -> str:
        return self.wording.words("regions.by_rate", outcome=self.wording.equation(self.wording.classes[self.positive]))


@dataclass(frozen=True)
class _ByNumber:
    wording: Wording
    theme: Theme
    target: Numeric
    scale: ColorScale

    def region(self, output: Output) -> tuple[str, str]:
        return self.scale.color(float(output[0])), self.wording.number(float(output[0]))

    def dot(self, row: int) -> tuple[str, str]:
        return self.scale.color(float(self.target.numbers[row])), self.theme.ink

    def legend(self) -> list[LegendEntry]:
        low, high = self.scale.low, self.scale.high
        levels = [each for each in round_steps(low, high, 9) if low <= each <= high]
        return [LegendEntry(self.scale.color(each), self.wording.number(each)) for each in levels]

    def explanation(self) -> str:
        return self.wording.words("regions.by_number", target=self.wording.target)
