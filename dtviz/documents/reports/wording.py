"""How a report words names, figures and conditions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import floor, inf, isnan, log10
from typing import Any

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import fixed, mean_text, percent_text
from dtviz.diagram.content.measure import shows_weights
from dtviz.diagram.content.value_order import in_reading_order
from dtviz.documents.reports.content import Cells
from dtviz.graphics.charts import Tick
from dtviz.learn.evaluation.scores import Evaluation
from dtviz.table.values import Label
from dtviz.tree.rules import Condition
from dtviz.tree.splits import BranchTest
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of

NO_FIGURE = "–"
_LONGEST_NAME = 80
_MOST_CONDITIONS, _MOST_VALUES = 12, 6
_BOUNDS = {"≤": "at_most", "<": "under", ">": "over", "≥": "at_least"}


class ReportWording:
    """Its phrases are those under `report` in templates/wording/."""

    def __init__(self, describer: Describer) -> None:
        self.phrases, self.words, self._measure = describer.phrases, describer.words, describer.measure
        self.sentences = self.phrases.sentences
        self.target = _short(self.phrases.target)
        self.is_weighted = shows_weights(value_of(describer.tree, root_of(describer.tree)))
        self.amount = self.phrases.spread
        self.predicts_means = not self._measure or self._measure.is_mean

    def say(self, key: str, /, **values: Any) -> str:
        return self.words(f"report.{key}", **values)

    def whole(self, is_weighted: bool) -> str:
        """What a share is a share of."""
        return self.say("the_weight" if is_weighted else "the_rows")

    def rows_tested(self, evaluation: Evaluation) -> str:
        return self.say("unseen_rows" if evaluation.is_unseen else "given_rows")

    def name(self, column: Label) -> str:
        return _short(self.phrases.name(column))

    def outcome(self, label: Label) -> str:
        return _short(self.phrases.outcome(label))

    def class_name(self, label: Label) -> str:
        """A class as it can stand in a sentence: `Adelie`, but `Status = good` where it is one of two."""
        return self.case(label) if len(self.phrases.info.classes) == 2 else _short(self.phrases.class_name(label))

    def case(self, label: Label) -> str:
        return _short(self.phrases.equation(label))

    def level(self, number: float) -> str:
        """A group's rate or mean, as the tree's picture writes it."""
        if self._measure:
            return self._measure.text(number)
        return self.phrases.number(number) if self.phrases.info.is_regression else percent(number, 0)

    def span(self, low: float, high: float) -> str:
        if self.phrases.info.is_regression:
            return self.say("span", low=self.level(low), high=self.level(high))
        # A range is rounded outwards, since "98–>99%" is hard to read.
        start, end = self.level(low), self.level(high)
        return f"{'0' if start.startswith('<') else start.removesuffix('%')}–{'100%' if end.startswith('>') else end}"

    def ticks(self, steps: Sequence[float]) -> tuple[Tick, ...]:
        """An axis in the target's units. Round numbers need none of a mean's decimals."""
        decimals = max(0, -floor(log10(steps[1] - steps[0]) + 1e-6))
        return tuple((step, mean_text(step, decimals, self.phrases.info.target_kind or "number")) for step in steps)

    def listing(self, parts: Sequence[str], joint: str = "and") -> str:
        """`a, b and c`."""
        if len(parts) < 2:
            return "".join(parts)
        return self.say(f"list_{joint}", others=self.phrases.join(parts[:-1]), last=parts[-1])

    def capped(self, rows: Sequence[Cells], most: int) -> tuple[Cells, ...]:
        """A table's rows, cut short with a count of the rest."""
        if len(rows) <= most:
            return tuple(rows)
        return (*rows[: most - 1], (self.words("figure.more", count=len(rows) - most + 1), *[""] * (len(rows[0]) - 1)))

    def rule(self, conditions: Sequence[Condition]) -> str:
        """In signs, for a table."""
        texts = [self._condition_in_signs(each) for each in conditions]
        return self.say("between_lists").join(self._first_few(texts))

    def rule_in_words(self, conditions: Sequence[Condition]) -> str:
        """For a sentence."""
        texts = self._first_few([self._condition_in_words(each) for each in conditions])
        if len(texts) < 2:
            return "".join(texts)
        has_lists = any(self.words("join.list") in text for text in texts)
        joint = self.say("between_lists" if has_lists else "between_clauses")
        return self.say("clauses", others=joint.join(texts[:-1]), joint=joint, last=texts[-1])

    def _first_few(self, conditions: list[str]) -> list[str]:
        if len(conditions) <= _MOST_CONDITIONS:
            return conditions
        left = len(conditions) - _MOST_CONDITIONS + 1
        return [*conditions[: _MOST_CONDITIONS - 1], self.say("is.more", count=left)]

    def _condition_in_signs(self, condition: Condition) -> str:
        shown = replace(condition, or_missing=condition.or_missing and condition.missing_seen)
        text = self.phrases.condition(self.phrases.in_whole_numbers(shown), exact=self._reads_as_not(condition))
        return _short(text, 4 * _LONGEST_NAME)

    def _reads_as_not(self, condition: Condition) -> bool:
        """Where the picture says "any other", a rule names the values that it rules out."""
        if not condition.none_of:
            return False
        return not self.phrases.lists_its_values(BranchTest("not in", condition.none_of), condition)

    def _condition_in_words(self, condition: Condition) -> str:
        feature, phrases = condition.feature, self.phrases
        rounded = phrases.in_whole_numbers(condition)
        tests = [test for test in (rounded.lower, rounded.upper) if test]
        if asks_only_about_missing(condition) or phrases.origin.indicator(feature):
            return self._condition_in_signs(condition)
        if tests:
            scale = "date" if phrases.info.kind(feature) in ("date", "datetime") else "number"
            text = self._bounds_in_words([phrases.threshold(feature, test) for test in tests], scale)
        else:
            text = self._categories_in_words(condition)
        text = self.say("is.bounded" if tests else "is.valued", feature=self.name(feature), what=text)
        return self.say("is.or_missing", condition=text) if condition.or_missing and condition.missing_seen else text

    def _bounds_in_words(self, bounds: Sequence[tuple[str, str]], scale: str) -> str:
        """Each bound is a sign and a number."""
        if [sign for sign, _ in bounds] == ["≥", "≤"]:
            (_, low), (_, high) = bounds
            return self.say("is.exactly", value=low) if low == high else self.say("is.from_to", low=low, high=high)
        texts = [self.say(f"{scale}.{_BOUNDS[sign]}", value=number) for sign, number in bounds]
        return texts[0] if len(texts) == 1 else self.say("is.between", low=texts[0], high=texts[1])

    def _categories_in_words(self, condition: Condition) -> str:
        allowed = None if self._reads_as_not(condition) else self.phrases.remaining(condition)
        values = in_reading_order(allowed or condition.none_of)
        names = [_short(self.phrases.value(condition.feature, each)) for each in values]
        if len(names) > _MOST_VALUES:
            names[_MOST_VALUES - 1 :] = [self.say("is.others", count=len(names) - _MOST_VALUES + 1)]
        return self.say("is.one_of" if allowed else "is.none_of", values=self.listing(names, "or"))


def asks_only_about_missing(condition: Condition) -> bool:
    """Whether it is "is missing" or "is known"."""
    tests = [test for test in (condition.lower, condition.upper) if test]
    return any(test.value == inf for test in tests) or not (tests or condition.one_of or condition.none_of)


def percent(share: float, decimals: int = 1) -> str:
    """NaN is a share of nothing. A last zero stays, so that a column's figures line up."""
    if isnan(share):
        return NO_FIGURE
    text = percent_text(share, decimals)
    return re.sub(r"^([1-9]\d?)%", r"\1.0%", text) if decimals == 1 else text


def score(number: float) -> str:
    """An AUC or an R²."""
    return NO_FIGURE if isnan(number) else fixed(number, 2)


def _short(text: str, longest: int = _LONGEST_NAME) -> str:
    return text if len(text) <= longest else f"{text[: longest - 21]}…{text[-20:]}"
