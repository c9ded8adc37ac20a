"""A node as one row of the table or the outline, and the columns and axis that all the rows share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.comparison import TableComparison
from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.measure import Measure, rate_of, shown_counts, shows_weights, size_of
from dtviz.diagram.content.model import Need, NodeSummary, SummaryColumn, SummaryTable
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.charts import Axis, AxisLabel, round_steps
from dtviz.table.values import Label
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import leaves_of, root_of


class _Cells(NamedTuple):
    """A column, and how a node's cell in it is worded. One `of_prediction` is empty where the node is split further."""

    column: SummaryColumn
    of: Callable[[NodeValue], str]
    of_prediction: bool = False


class Summariser:
    """Words the rows of a table. The whole tree decides the columns, so that all its parts have the same."""

    def __init__(
        self,
        tree: nx.DiGraph,
        wording: Wording,
        measure: Measure | None,
        show: frozenset[str],
        comparison: TableComparison | None,
    ) -> None:
        self._wording, self._words, self._measure = wording, wording.words, measure
        self._show, self._comparison = show, comparison
        self._root, self._leaves = value_of(tree, root_of(tree)), [value_of(tree, leaf) for leaf in leaves_of(tree)]

    def summary(self, value: NodeValue, color: str, is_split: bool) -> NodeSummary:
        measure = self._measure
        number = measure.of(value) if measure else None
        figure = measure.text(number) if measure and number is not None else ""
        cells = tuple("" if is_split and each.of_prediction else each.of(value) for each in self._cells)
        return NodeSummary(figure, color, number, measure.spread(value) if measure else None, cells)

    def table(self, summaries: Sequence[NodeSummary]) -> SummaryTable:
        wording, words, measure = self._wording, self._words, self._measure
        has_spread = any(each.spread for each in summaries)
        if measure:
            before_question = words.optional(f"note.before_question.{measure.figure_name}", target=wording.target)
            marks, title = "bar" if self._starts_at_zero else "dot", measure.heading
            key = words(f"note.{measure.figure_name}") if has_spread else ""
            key = wording.sentences(key, self._comparison.key("marks") if self._comparison else "")
        else:
            marks, title = "mix" if shown_counts(self._root) else "none", wording.target
            key = before_question = ""
        return SummaryTable(
            title,
            marks,
            self._axis(summaries),
            *self._overall,
            (*(cells.column for cells in self._cells), *(self._comparison.columns if self._comparison else ())),
            key,
            *self._prediction_notes(),
            all_rows=words("column.all_rows"),
            these_rows=words("column.these_rows"),
            yes=words("figure.yes"),
            no=words("figure.no"),
            question_mark=words("figure.question", condition=""),
            yes_goes_up=words("note.yes_goes_up"),
            before_question=before_question,
            own_name=wording.table_name("training") if self._comparison and measure else "",
            ribbons=words("note.weighted_ribbons" if shows_weights(self._root) else "note.ribbons"),
        )

    @property
    def _starts_at_zero(self) -> bool:
        """Scores that are all negative get dots, since the longest bar would be the lowest score."""
        assert self._measure
        if self._measure.kind == "score":
            return self._measure.scale.high >= 0
        return self._measure.kind == "rate"

    @cached_property
    def _overall(self) -> tuple[float | None, str]:
        """The figure of all the rows, and its label."""
        if not (measure := self._measure) or measure.kind == "score":
            return None, ""
        # A model's own prediction at its root may differ from the mean.
        mean = self._root.mean if isinstance(self._root, MeanValue) and measure.kind == "mean" else None
        overall = measure.of(self._root) if mean is None else mean
        key = "column.overall_mean" if measure.figure_name == "predicted" else "column.overall"
        return overall, "" if overall is None else self._words(key, value=measure.text(overall))

    def _axis(self, summaries: Sequence[NodeSummary]) -> Axis | None:
        if not (measure := self._measure):
            return None
        ends = ((each.number, each.tested, *(each.spread or ()), *(each.tested_spread or ())) for each in summaries)
        numbers = [end for own in ends for end in own if end is not None]
        numbers += [] if (overall := self._overall[0]) is None else [overall]
        numbers += [0] if self._starts_at_zero or not numbers else []
        low, high = min(numbers), max(numbers)
        if measure.kind == "rate" and high > 0.75:
            ticks, high = [0, 0.25, 0.5, 0.75, 1], 1
        else:
            ticks = round_steps(low, high, 6)
            within = [tick for tick in ticks if low <= tick <= high]
            # A lone dot at the very end would seem to belong to the figure in the next column.
            ends_in_dot = not self._starts_at_zero and any(each.number == high for each in summaries)
            if ends_in_dot and ticks[-1] > high:
                high, within = ticks[-1], [*within, ticks[-1]]
            low, high, ticks = (low, high, within) if len(within) > 2 else (ticks[0], ticks[-1], ticks)
        return Axis(measure.title, low, high, tuple(AxisLabel(tick, measure.tick_text(tick)) for tick in ticks))

    @cached_property
    def _cells(self) -> list[_Cells]:
        words, root, wording = self._words, self._root, self._wording
        cells = []

        def add(key: str, of: Callable[[NodeValue], str], need: Need = Need.ESSENTIAL) -> None:
            cells.append(_Cells(SummaryColumn(words(f"column.{key}", target=wording.target), need), of))

        if root.true_mean is not None:
            column = SummaryColumn(words("model.observed_column"))
            cells.append(_Cells(column, wording.true_mean, of_prediction=isinstance(root, ClassValue)))
        by_median = self._measure and self._measure.kind == "median"
        if by_median:
            add("plain_mean", self._observed)
        elif isinstance(root, MeanValue) and root.mean is not None and self._measure and not self._measure.is_mean:
            add("mean", self._observed)
        if isinstance(root, MeanValue) and root.median is not None:
            if not by_median:
                add("plain_median", self._median)
            add("quartiles", self._wording.quartiles, Need.EXTRA)
        elif isinstance(root, MeanValue) and root.sd is not None:
            add("sd", self._sd, Need.EXTRA)
        if isinstance(root, ClassValue) and not self._measure and root.counts:
            cells.append(_Cells(SummaryColumn(words("column.correct")), _correct, of_prediction=True))
        if isinstance(root, ScoreValue) and root.observed:
            if isinstance(root.observed, MeanValue):
                add("mean", self._observed)
            elif wording.positive is not None:
                cells.append(_Cells(SummaryColumn(wording.equation(wording.positive)), self._observed))
        if self._comparison:  # it has columns for the sizes, and needs the room
            return [each for each in cells if each.column.need == Need.ESSENTIAL]
        if "samples" in self._show:
            if root.samples is not None:
                add("rows", lambda value: _amount(value.samples))
            elif isinstance(root, ScoreValue) and root.cover is not None:
                add("cover", lambda value: _amount(value.cover if isinstance(value, ScoreValue) else None))
            if size_of(root):
                add("weight" if shows_weights(root) else "share", self._share, Need.USEFUL)
        if isinstance(root, ClassValue) and self._measure and len(self._predictions) > 1:
            need = Need.EXTRA if self._rate_decides else Need.ESSENTIAL
            column = SummaryColumn(words("column.predicts"), need, is_text=True)
            cells.append(_Cells(column, self._predicted, of_prediction=True))
        return cells

    @cached_property
    def _predictions(self) -> set[object]:
        return {leaf.prediction for leaf in self._leaves}

    @cached_property
    def _rate_decides(self) -> bool:
        """Whether a reader can tell each leaf's class from its rate alone."""
        measure, positive = self._measure, self._wording.positive
        rates = [(measure.of(leaf) if measure else None, leaf.prediction) for leaf in self._leaves]
        return len(self._wording.classes) == 2 and all(
            rate is not None and rate != 0.5 and (rate > 0.5) == (prediction == positive) for rate, prediction in rates
        )

    def _prediction_notes(self) -> tuple[str, str]:
        """What the caption always says of the predicted classes, and what it adds if their column is left out."""
        wording, first = self._wording, self._leaves[0].prediction
        if not self._measure or wording.positive is None or first is None or wording.info.is_regression:
            return "", ""
        if len(self._predictions) == 1:
            key = "note.all_predict" if self._leaves[1:] else "note.predicts"
            return self._words(key, outcome=self._answer(first)), ""
        return "", self._words("note.over_half", outcome=self._answer(wording.positive)) * self._rate_decides

    def _answer(self, label: Label) -> str:
        wording = self._wording
        if wording.outcome_words and label == wording.positive:
            return self._words("figure.quoted", name=wording.outcome_words)
        return wording.equation(label)

    def _sd(self, value: NodeValue) -> str:
        return self._wording.spread(value.sd) if isinstance(value, MeanValue) and value.sd is not None else ""

    def _median(self, value: NodeValue) -> str:
        return self._wording.number(value.median) if isinstance(value, MeanValue) and value.median is not None else ""

    def _share(self, value: NodeValue) -> str:
        size = size_of(value)
        return "" if size is None else percent_text(size / (size_of(self._root) or 1))

    def _predicted(self, value: NodeValue) -> str:
        return "" if value.prediction is None else self._wording.class_name(value.prediction)

    def _observed(self, value: NodeValue) -> str:
        """The true target of the rows in a node that predicts something else."""
        observed = value.observed if isinstance(value, ScoreValue) else value
        if isinstance(observed, MeanValue):
            return "" if observed.mean is None else self._wording.observed_mean(observed.mean)
        rate = rate_of(value, self._wording.positive)
        return "" if rate is None else percent_text(rate)


def _amount(number: float | None) -> str:
    return "" if number is None else weight_text(number)


def _correct(value: NodeValue) -> str:
    share = rate_of(value, value.prediction)
    return "" if share is None else percent_text(share)
