"""How regions and rows are coloured and named: by class, by the rate of one class, or by a number."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.model import LegendEntry
from dtviz.diagram.content.phrases import Phrases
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
    phrases, theme = describer.phrases, describer.labeller.theme
    if isinstance(table.target, Numeric):
        low, high = np.quantile(table.target.numbers, [0.02, 0.98]).tolist()
        scale = ColorScale(theme.scale, min(low, outputs.min()), max(high, outputs.max()))
        return _ByNumber(phrases, theme, table.target, scale)
    by_rate = phrases.info.algorithm == "cart" and table.samples >= _FEWEST_FOR_RATES
    if phrases.positive is not None and (by_rate or describer.style.positive is not None):
        place = phrases.classes.index(phrases.positive)
        return _ByRate(phrases, theme, table, place, ColorScale(theme.scale, 0, outputs[..., place].max()))
    return _ByClass(phrases, theme, table, describer.labeller.colors)


@dataclass(frozen=True)
class _ByClass:
    phrases: Phrases
    theme: Theme
    table: Table
    colors: dict[Label, str]

    def region(self, output: Output) -> tuple[str, str]:
        label = self.phrases.classes[int(likeliest(output))]
        return mix(self.colors[label], self.theme.background, 0.17), self.phrases.class_name(label)

    def dot(self, row: int) -> tuple[str, str]:
        classes = self.table.classes
        # A theme with few distinct colours is grey, and its pale dots need a dark outline.
        outline = self.theme.background if self.theme.distinct > 3 else self.theme.ink
        return self.colors.get(classes.values[classes.codes[row]], self.theme.border), outline

    def legend(self) -> list[LegendEntry]:
        entries = [LegendEntry(color, self.phrases.outcome(label)) for label, color in self.colors.items()]
        if len(entries) > _LEGEND_ENTRIES:
            more = self.phrases.words("figure.more", count=len(entries) - _LEGEND_ENTRIES)
            entries[_LEGEND_ENTRIES:] = [LegendEntry(None, more)]
        return entries

    def explanation(self) -> str:
        return self.phrases.words("regions.by_class")


@dataclass(frozen=True)
class _ByRate:
    phrases: Phrases
    theme: Theme
    table: Table
    positive: int
    scale: ColorScale

    def region(self, output: Output) -> tuple[str, str]:
        rate = float(output[self.positive])
        return mix(self.scale.color(rate), self.theme.background, 0.5), percent_text(rate, int(rate < 0.095))

    def dot(self, row: int) -> tuple[str, str]:
        classes = self.table.classes
        is_positive = classes.values[classes.codes[row]] == self.phrases.positive
        return (self.theme.ink, self.theme.background) if is_positive else (self.theme.background, self.theme.muted)

    def legend(self) -> list[LegendEntry]:
        return []

    def explanation(self) -> str:
        return self.phrases.words("regions.by_rate", outcome=self.phrases.equation(self.phrases.classes[self.positive]))


@dataclass(frozen=True)
class _ByNumber:
    phrases: Phrases
    theme: Theme
    target: Numeric
    scale: ColorScale

    def region(self, output: Output) -> tuple[str, str]:
        return self.scale.color(float(output[0])), self.phrases.number(float(output[0]))

    def dot(self, row: int) -> tuple[str, str]:
        return self.scale.color(float(self.target.numbers[row])), self.theme.ink

    def legend(self) -> list[LegendEntry]:
        low, high = self.scale.low, self.scale.high
        levels = [each for each in round_steps(low, high, 9) if low <= each <= high]
        return [LegendEntry(self.scale.color(each), self.phrases.number(each)) for each in levels]

    def explanation(self) -> str:
        return self.phrases.words("regions.by_number", target=self.phrases.target)
