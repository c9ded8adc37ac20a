"""The one number that a tree's nodes are compared by, with its wording and its colour."""

from dataclasses import dataclass
from typing import Literal

import networkx as nx

from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.content.phrases import Phrases
from dtviz.graphics.colors import ColorScale, parse_color
from dtviz.graphics.theme import Theme
from dtviz.table.values import Label
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of, wilson_interval
from dtviz.tree.walk import leaves_of, root_of

MeasureKind = Literal["rate", "mean", "score"]


@dataclass(frozen=True)
class Measure:
    """The rate of the class of interest, the mean of a numeric target, or a booster's score.

    `title` names it, as in `Churn = Yes`. `decimals` are those of a rate's percentage.
    """

    kind: MeasureKind
    title: str
    scale: ColorScale
    phrases: Phrases
    decimals: int = 0

    def of(self, value: NodeValue) -> float | None:
        """None for a node with no rows, or no figures."""
        return _number(value, self.phrases.positive)

    def spread(self, value: NodeValue) -> tuple[float, float] | None:
        """A rate's 95% interval, or one standard deviation on each side of a mean."""
        number = self.of(value)
        if number is None or isinstance(value, ScoreValue):
            return None
        if isinstance(value, MeanValue):
            return None if value.sd is None else (number - value.sd, number + value.sd)
        rows = value.effective_samples if shows_weights(value) else value.samples
        return wilson_interval(number, rows) if rows else None

    def text(self, number: float) -> str:
        return percent_text(number, self.decimals) if self.kind == "rate" else self.phrases.number(number)

    def color(self, number: float) -> str:
        return self.scale.color(number)


def measure_of(tree: nx.DiGraph, phrases: Phrases, theme: Theme) -> Measure | None:
    """None for a tree with no class of interest, or with no counts. The colours span the leaves of the whole tree."""
    info, positive = phrases.info, phrases.positive
    if not info.is_regression and positive is None:
        return None
    numbers = [each for leaf in leaves_of(tree) if (each := _number(value_of(tree, leaf), positive)) is not None]
    if not numbers:
        return None
    if info.is_regression:
        scale = ColorScale(theme.scale, min(numbers), max(numbers))
        if info.boosted:
            return Measure("score", phrases.words("column.score"), scale, phrases)
        return Measure("mean", phrases.words("column.mean", target=phrases.target), scale, phrases)
    assert positive is not None
    chosen = {label == positive: parse_color(color) for label, color in phrases.chosen_colors.items()}
    scale = ColorScale(theme.scale_between(chosen.get(False), chosen.get(True)), 0, max(numbers))
    overall = _number(value_of(tree, root_of(tree)), positive) or max(numbers)
    decimals = 0 if overall >= 0.1 else 1 if overall >= 0.005 else 2
    return Measure("rate", phrases.equation(positive), scale, phrases, decimals)


def shown_counts(value: NodeValue) -> dict[Label, float]:
    """The classes that a node has rows of: by true rows where those are known, and otherwise by weight."""
    mix = value.observed if isinstance(value, ScoreValue) else value
    if not isinstance(mix, ClassValue):
        return {}
    return {label: weight for label, weight in (mix.row_counts or mix.counts).items() if weight}


def shows_weights(value: NodeValue) -> bool:
    """Whether a node's shares and mean are weighted, so that they must not be given as numbers of rows."""
    return value.weight is not None and not (isinstance(value, ClassValue) and value.row_counts)


def _number(value: NodeValue, positive: Label | None) -> float | None:
    if isinstance(value, ClassValue):
        counts = shown_counts(value)
        return counts.get(positive, 0) / sum(counts.values()) if counts and positive is not None else None
    if isinstance(value, MeanValue) and value.prediction is None:
        return value.mean
    return value.prediction
