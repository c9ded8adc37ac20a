"""The one number that a tree's nodes are compared by, with its wording and its colour."""

from dataclasses import dataclass
from math import inf, isclose
from typing import Literal

import networkx as nx

from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.colors import ColorScale, parse_color
from dtviz.graphics.theme import Theme
from dtviz.table.values import Label
from dtviz.tree.info import info_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of, wilson_interval
from dtviz.tree.walk import leaves_of, root_of

MeasureKind = Literal["rate", "mean", "median", "score"]


@dataclass(frozen=True)
class Measure:
    """The rate of the class of interest, a numeric target's mean (if it is skewed, its median), or a booster's score.

    `title` names it, as in `Churn = Yes`. `decimals` are those of a rate under 10%. `is_mean` is false
    for a model whose leaves predict something other than the mean of the rows shown.
    """

    kind: MeasureKind
    title: str
    scale: ColorScale
    wording: Wording
    decimals: int = 0
    is_mean: bool = False

    @property
    def heading(self) -> str:
        """Its name over a column or a legend, in the reader's words where they gave any."""
        outcome = self.wording.outcome_words
        if not outcome or self.kind != "rate":
            return self.title
        return self.wording.words("column.outcome", outcome=outcome[:1].upper() + outcome[1:])

    @property
    def figure_name(self) -> str:
        """Its kind, but `predicted` where a model's leaves do not give their rows' mean."""
        return "predicted" if self.kind == "mean" and not self.is_mean else self.kind

    def of(self, value: NodeValue) -> float | None:
        """A node's rate, mean or score. None if it has no rows, or no figures."""
        return level_of(value, self.wording.positive, self.kind == "median")

    def spread(self, value: NodeValue) -> tuple[float, float] | None:
        """A rate's 95% interval, the quartiles around a median, or one standard deviation on each side of a mean."""
        number = self.of(value)
        if number is None or isinstance(value, ScoreValue):
            return None
        if isinstance(value, MeanValue) and self.kind == "median":
            return (value.quartiles[0], value.quartiles[1]) if value.quartiles else None
        if isinstance(value, MeanValue):
            if value.sd is None or value.mean is None:
                return None
            least, most = (0, 100) if self.wording.origin.classes else (-inf, inf)  # a summary's probabilities, in %
            return max(value.mean - value.sd, least), min(value.mean + value.sd, most)
        return wilson_interval(number, rows) if (rows := independent_rows(value)) else None

    def text(self, number: float) -> str:
        if self.kind != "rate":
            return self.wording.number(number)
        # A rate near a half decides the class, so it must not be rounded to one.
        decimals = 1 if 0 < abs(number - 0.5) <= 0.005 else self.decimals if 0 < number < 0.0995 else 0
        text = percent_text(number, decimals)
        return text.replace("%", ".0%") if decimals == 1 and "." not in text else text

    def tick_text(self, number: float) -> str:
        """A round number on the axis."""
        return self.wording.tick(number) if self.kind != "rate" else f"{number * 100:g}%" if number else "0"

    def color(self, number: float) -> str:
        return self.scale.color(number)


def measure_of(tree: nx.DiGraph, wording: Wording, theme: Theme) -> Measure | None:
    """The tree's Measure, or None if it has no class of interest or no counts. Its colours span all the leaves."""
    info, positive = wording.info, wording.positive
    if not info.is_regression and positive is None:
        return None
    leaves = [value_of(tree, leaf) for leaf in leaves_of(tree)]
    by_median = goes_by_median(tree)
    numbers = [number for leaf in leaves if (number := level_of(leaf, positive, by_median)) is not None]
    if not numbers:
        return None
    if info.is_regression:
        scale = ColorScale(theme.scale, min(numbers), max(numbers))
        if info.boosted:
            return Measure("score", wording.words("column.score"), scale, wording)
        is_mean = all(map(_predicts_its_mean, leaves))
        kind: MeasureKind = "median" if by_median else "mean"
        title = wording.words(f"column.{kind}" if by_median or is_mean else "column.predicted", target=wording.target)
        return Measure(kind, title, scale, wording, is_mean=is_mean)
    assert positive is not None
    chosen = {label == positive: parse_color(color) for label, color in wording.chosen_colors.items()}
    scale = ColorScale(theme.scale_between(chosen.get(False), chosen.get(True)), 0, max(numbers) if leaves[1:] else 1)
    overall = level_of(value_of(tree, root_of(tree)), positive) or max(numbers)
    decimals = 0 if overall >= 0.1 else 1 if overall >= 0.005 else 2
    return Measure("rate", wording.equation(positive), scale, wording, decimals)


def shown_counts(value: NodeValue) -> dict[Label, float]:
    """The classes that a node has rows of: by true rows where those are known, and otherwise by weight."""
    mix = value.observed if isinstance(value, ScoreValue) else value
    if not isinstance(mix, ClassValue):
        return {}
    return {label: weight for label, weight in (mix.row_counts or mix.counts).items() if weight}


def rate_of(value: NodeValue, label: Label | None) -> float | None:
    """A class's share of the counts that are shown. None if there are none."""
    counts = shown_counts(value)
    return counts.get(label, 0) / sum(counts.values()) if counts and label is not None else None


def shows_weights(value: NodeValue) -> bool:
    """Whether a node's shares and mean are weighted, so that they must not be given as numbers of rows."""
    return value.weight is not None and not (isinstance(value, ClassValue) and value.row_counts)


def share_right(value: NodeValue, whole: NodeValue) -> float:
    """The share of all the rows that are in this node and have its answer."""
    right = 0 if value.prediction is None else shown_counts(value).get(value.prediction, 0)
    return right / (sum(shown_counts(whole).values()) or 1)


def size_of(value: NodeValue) -> float | None:
    """A node's rows, or their weight where that is what is shown."""
    return value.size if shows_weights(value) else value.samples


def independent_rows(value: NodeValue) -> float:
    """What a node's rows are worth in an interval or a test, where they are weighted or come in groups."""
    return (value.effective_samples if shows_weights(value) or value.groups else value.samples) or 0


def _predicts_its_mean(value: NodeValue) -> bool:
    if not isinstance(value, MeanValue) or value.mean is None or value.prediction is None:
        return value.samples == 0
    return isclose(value.mean, value.prediction, rel_tol=1e-6, abs_tol=1e-12)


def goes_by_median(tree: nx.DiGraph) -> bool:
    """Whether a tree's target is skewed, and every leaf has the rows for a median."""
    values = (value_of(tree, leaf) for leaf in leaves_of(tree))
    return info_of(tree).skewed and all(isinstance(each, MeanValue) and each.median is not None for each in values)


def level_of(value: NodeValue, positive: Label | None, by_median: bool = False) -> float | None:
    """A node's rate, median, mean or score."""
    if by_median and isinstance(value, MeanValue):
        return value.median
    if isinstance(value, ClassValue):
        return rate_of(value, positive)
    if isinstance(value, MeanValue) and value.prediction is None:
        return value.mean
    return value.prediction
