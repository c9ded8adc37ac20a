"""How a report words its figures and sentences."""

import re
from collections.abc import Sequence
from math import floor, isnan, log10
from typing import Any

from dtviz.diagram.content.formatting import fixed, mean_text, percent_text
from dtviz.diagram.content.measure import shows_weights
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.documents.inline import keeping_spans, typed
from dtviz.documents.model import Cells
from dtviz.learn.evaluation.scores import Evaluation
from dtviz.table.values import Label
from dtviz.tree.rules import Condition
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of

NO_FIGURE = "–"
_LONGEST_NAME = 80
_MOST_CONDITIONS, _MOST_VALUES = 12, 6


class ReportWording(Wording):
    """The tree's wording, with long names cut short, typed conditions, and the phrases under `report`."""

    def __init__(self, drawing: Drawing) -> None:
        describer = drawing.describer
        super().__init__(describer.tree, describer.style, drawing.table)
        self._clip, self._measure = _short, describer.measure
        self.is_weighted = shows_weights(value_of(describer.tree, root_of(describer.tree)))
        self.predicts_means = not self._measure or self._measure.is_mean

    def say(self, key: str, /, **values: Any) -> str:
        return keeping_spans(self.words(f"report.{key}", **values), values.values())

    def sentences(self, *sentences: str) -> str:
        return keeping_spans(super().sentences(*sentences), sentences)

    def whole(self, is_weighted: bool) -> str:
        """What a share is a share of."""
        return self.say("the_weight" if is_weighted else "the_rows")

    def rows_tested(self, evaluation: Evaluation) -> str:
        return self.say("unseen_rows" if evaluation.is_unseen else "given_rows")

    def class_name(self, label: Label) -> str:
        """A class as it can stand in a sentence: `Adelie`, but `Status = good` where it is one of two."""
        return self.equation(label) if len(self.classes) == 2 else super().class_name(label)

    def equation(self, label: Label) -> str:
        return typed(super().equation(label), "condition")

    def level(self, number: float) -> str:
        """A group's rate or mean, as the tree's picture writes it."""
        if self._measure:
            return self._measure.text(number)
        return self.number(number) if self.info.is_regression else percent(number, 0)

    def span(self, low: float, high: float) -> str:
        if self.info.is_regression:
            return self.say("span", low=self.level(low), high=self.level(high))
        # A range is rounded outwards, since "98–>99%" is hard to read.
        start, end = self.level(low), self.level(high)
        return f"{'0' if start.startswith('<') else start.removesuffix('%')}–{'100%' if end.startswith('>') else end}"

    def ticks(self, steps: Sequence[float]) -> tuple[tuple[float, str], ...]:
        """An axis in the target's units. Round numbers need none of a mean's decimals."""
        decimals = max(0, -floor(log10(steps[1] - steps[0]) + 1e-6))
        return tuple((step, mean_text(step, decimals, self.info.target_kind or "number")) for step in steps)

    def capped(self, rows: Sequence[Cells], most: int) -> tuple[Cells, ...]:
        """A table's rows, cut short with a count of the rest."""
        if len(rows) <= most:
            return tuple(rows)
        return (*rows[: most - 1], (self.words("figure.more", count=len(rows) - most + 1), *[""] * (len(rows[0]) - 1)))

    def rule(self, conditions: Sequence[Condition], *, long: bool = False, most: int | None = _MOST_CONDITIONS) -> str:
        texts = self.clipped(_short, _MOST_VALUES if long else None).condition_texts(conditions, long=long)
        rule = self.all_of(texts, long=long, most=most)
        return rule if long else keeping_spans(rule, [typed(text, "condition") for text in texts])


def percent(share: float, decimals: int = 1) -> str:
    """NaN is a share of nothing. A last zero stays, so that a column's figures line up."""
    if isnan(share):
        return NO_FIGURE
    text = percent_text(share, decimals)
    return re.sub(r"^([1-9]\d?)%", r"\1.0%", text) if decimals == 1 else text


def score(number: float) -> str:
    """An AUC or an R²."""
    return NO_FIGURE if isnan(number) else fixed(number, 2)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 21]}…{text[-20:]}"
