"""How a report words its figures and sentences."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import Any, NamedTuple

import networkx as nx

from dtviz.diagram.content.formatting import cut_short, fixed, percent_text
from dtviz.diagram.content.groups import RowGroup
from dtviz.diagram.content.measure import goes_by_median, shows_weights
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.style import View
from dtviz.documents.model import Cells, keeping_spans, spans_of, typed
from dtviz.learn.evaluation import Evaluation
from dtviz.table.values import Label
from dtviz.tree.rules import Condition
from dtviz.tree.values import MeanValue, NodeValue, value_of
from dtviz.tree.walk import root_of

NO_FIGURE = "–"
_LONGEST_NAME = 80
_MOST_CONDITIONS, _MOST_VALUES, _MOST_LETTERS = 12, 6, 3
# A noun that takes a plain s, or any Chinese one, and then a word for its number.
_ENGLISH_ID = re.compile(
    r"((?:[A-Za-z]{3,}[ _][a-z]+|[A-Za-z][a-z]+)[^\Whsxyz_\d])(?:[ _.-](?i:id|no|number|code)|I[Dd])"
)
_CHINESE_ID = re.compile(r"([\u4e00-\u9fff]{2,})(?:编号|号码|代码|ID)")


class SummaryPoint(NamedTuple):
    """A few words that open a point, and the rest of it."""

    lead: str
    text: str


class ReportWording(Wording):
    """The tree's wording, with long names cut short, typed conditions, and the phrases under `report`."""

    def __init__(self, drawing: Drawing) -> None:
        describer = drawing.describer
        super().__init__(describer.tree, describer.style, drawing.table)
        self._drawing, self._clip, self.measure = drawing, _short, describer.measure
        self.fonts, self.theme = drawing.fonts, describer.labeller.theme
        self.is_weighted = shows_weights(value_of(describer.tree, root_of(describer.tree)))
        self.predicts_means = not self.measure or self.measure.is_mean
        self.by_median = goes_by_median(describer.tree)
        self.people = self._people(drawing.table.group_column) if drawing.table and drawing.table.group_column else ""

    def _people(self, column: str) -> str:
        """What the column that groups the rows counts: `patients` for `patient_id`, or else `ward values`."""
        name = self.name(column)
        if (english := _ENGLISH_ID.fullmatch(name)) and self.words.lang == "en":
            return f"{english[1].lower()}s".replace("_", " ")
        if (chinese := _CHINESE_ID.fullmatch(name)) and self.words.lang == "zh":
            return chinese[1]
        return self.say("values_of", column=name)

    def of(self, tree: nx.DiGraph) -> "ReportWording":
        """The same wording for another tree from the same table."""
        drawing = self._drawing
        style = replace(drawing.style, lang=self.words.lang, layout=None, show=())
        return ReportWording(Drawing(tree, style, View(), drawing.table, drawing.fonts))

    def say(self, key: str, /, **values: Any) -> str:
        return keeping_spans(self.words(f"report.{key}", **values), values.values())

    def sentences(self, *sentences: str) -> str:
        return keeping_spans(super().sentences(*sentences), sentences)

    @property
    def rows_heading(self) -> str:
        return self.words("column.rows")

    @property
    def renamed_test(self) -> str:
        """The user's name for the test table, for a sentence. Empty if they gave none."""
        return self.words("figure.quoted", name=self.table_name("test")) if "test" in self._renamed else ""

    @property
    def level_heading(self) -> str:
        return self.say("rules.median" if self.by_median else "rules.mean" if self.info.is_regression else "rules.rate")

    def rows_in(self, value: NodeValue) -> str:
        """A node's rows, where one that missing values share counts as whole."""
        return self.rows_from(max(round(value.samples or 0), 1), value.groups)

    def rows_from(self, rows: int, people: int | None) -> str:
        """The rows, as in `916 visits`, and how many people they are from if each has several."""
        if not (people and self.people):
            return self.rows(rows)
        return self.say("rows_from", rows=self.rows(rows), count=people, people=self.people)

    def group(self, group: RowGroup) -> str:
        """One group, as in `group A`, with its name if it has one."""
        if not group.name:
            return self.groups([group])
        return self.say("named_group", letter=group.letter, name=_short(group.name))

    def groups(self, groups: Sequence[RowGroup]) -> str:
        """Several groups, as in `groups A and B`."""
        return self.words("figure.groups", count=len(groups), letters=self.listing([each.letter for each in groups]))

    def run_of_groups(self, groups: Sequence[RowGroup]) -> str:
        """Groups whose letters follow each other, as in `groups A to F`."""
        if len(groups) <= _MOST_LETTERS:
            return self.groups(groups)
        return self.say("run_of_groups", first=groups[0].letter, last=groups[-1].letter)

    def letter_and_name(self, group: RowGroup) -> str:
        return self.say("letter_and_name", letter=group.letter, name=_short(group.name)) if group.name else group.letter

    def measured(self, label: Label | None) -> str:
        """What a level is: `the rate of Churn = Yes`, `the share that left`, or `the average price`."""
        if label is None:
            return self.say("measure.median" if self.by_median else "measure.mean", target=self.target)
        return self.about("measure.rate", label)

    def cases(self, label: Label) -> str:
        """The rows of one class: `the cases of Churn = Yes`, or `the customers that left`."""
        return self.about("measure.cases", label)

    def level_in(self, group: RowGroup) -> str:
        """The sentence that gives a group's size and level: `70% of these 916 customers left.`"""
        claim = self.claim("measure.share_of", "measure.level_in", group, rows=self.rows_in(group.value))
        return self.sentences(claim, self.middle_of(group.value))

    def claim(self, of_share: str, of_level: str, group: RowGroup, /, **values: str) -> str:
        """One of two phrases on a group's level. A mean or a weighted rate cannot be put as a share of the rows."""
        level = self.level(group.level)
        if group.label is None or self.is_weighted:
            return self.say(of_level, measure=self.measured(group.label), level=level, **values)
        return self.about(of_share, group.label, level=level, **values)

    def middle_of(self, value: NodeValue) -> str:
        """Sentences on the middle half and the mean, to go beside a median."""
        if not self.by_median or not isinstance(value, MeanValue) or value.mean is None:
            return ""
        ends = dict(zip(("low", "high"), map(self.level, value.quartiles or ()), strict=False))
        half = self.say("measure.quartiles", **ends) if ends else ""
        return self.sentences(half, self.say("measure.mean_beside", mean=self.level(value.mean)))

    def about(self, key: str, label: Label, **values: str) -> str:
        """A phrase about a class, in the user's words for the outcome if it is that class."""
        if self.outcome_words and label == self.positive:
            return self.say(f"{key}_outcome", outcome=self.outcome_words, **values)
        return self.say(key, case=self.equation(label), **values)

    def rate_decimals(self, everyone: RowGroup) -> int:
        return 1 if everyone.level >= 0.01 else 2

    def overall_level(self, everyone: RowGroup, level: float | None = None) -> str:
        """The level of all the rows, or another `level` to set beside it. A rate gets a decimal more than a group's."""
        level = everyone.level if level is None else level
        return self.level(level) if everyone.label is None else percent(level, self.rate_decimals(everyone))

    def whole(self, is_weighted: bool) -> str:
        """What a share is a share of."""
        return self.say("the_weight" if is_weighted else "the_rows")

    def rows_tested(self, evaluation: Evaluation) -> str:
        return self.say(
            "later_rows" if evaluation.method == "later" else "unseen_rows" if evaluation.is_unseen else "given_rows"
        )

    def class_name(self, label: Label) -> str:
        """A class as it can stand in a sentence: `Adelie`, but `Status = good` where it is one of two."""
        return self.equation(label) if len(self.classes) == 2 else super().class_name(label)

    def equation(self, label: Label) -> str:
        return typed(super().equation(label), "condition")

    def level(self, number: float) -> str:
        """A group's rate or mean, as the tree's picture writes it."""
        if self.measure:
            return self.measure.text(number)
        return self.number(number) if self.info.is_regression else percent(number, 0)

    def span(self, low: float, high: float) -> str:
        if self.info.is_regression:
            return self.words("figure.range", low=self.level(low), high=self.level(high))
        # A range is rounded outwards, since "98–>99%" is hard to read.
        start, end = self.level(low), self.level(high)
        return f"{'0' if start.startswith('<') else start.removesuffix('%')}–{'100%' if end.startswith('>') else end}"

    def ticks(self, steps: Sequence[float]) -> tuple[tuple[float, str], ...]:
        return tuple((step, self.tick(step)) for step in steps)

    def capped(self, rows: Sequence[Cells], most: int) -> tuple[Cells, ...]:
        """A table's rows, cut short with a count of the rest."""
        return tuple(cut_short(rows, most, lambda rest: (self.more(rest), *[""] * (len(rows[0]) - 1))))

    def rule(self, conditions: Sequence[Condition], *, long: bool = False, most: int | None = _MOST_CONDITIONS) -> str:
        texts = self.clipped(_short, _MOST_VALUES if long else None).condition_texts(conditions, long=long)
        rule = self.all_of(texts, long=long, most=most)
        return rule if long else keeping_spans(rule, [typed(text, "condition") for text in texts])


def capital(sentence: str) -> str:
    """A sentence of dtviz's own, with its first letter in upper case."""
    return keeping_spans(sentence[:1].upper() + sentence[1:], [typed(*span) for span in spans_of(sentence)[1:]])


def percent(share: float, decimals: int = 1) -> str:
    """A share as text, where NaN is a share of nothing. A last zero stays, so that a column's figures line up."""
    if isnan(share):
        return NO_FIGURE
    text = percent_text(share, decimals)
    return re.sub(r"^([1-9]\d?)%", r"\1.0%", text) if decimals == 1 else text


def sign_of(change: float) -> str:
    return "+" if change > 0 else "−" if change else ""


def score(number: float) -> str:
    """An AUC or an R²."""
    return NO_FIGURE if isnan(number) else fixed(number, 2)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 21]}…{text[-20:]}"
