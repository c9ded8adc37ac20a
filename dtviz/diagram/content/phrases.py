"""How a tree's figures and conditions read, in one language and style. Every format gets its words here."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, inf

import networkx as nx

from dtviz.diagram.content.formatting import (
    decimals_for,
    fixed,
    mean_text,
    percent_text,
    weight_text,
)
from dtviz.diagram.content.indicators import indicator_branch, indicator_condition
from dtviz.diagram.content.names import TreeNames
from dtviz.diagram.content.value_order import in_reading_order
from dtviz.diagram.style import Style
from dtviz.table.model import Table
from dtviz.table.values import Label, number_text
from dtviz.tree.rules import Condition, Rule
from dtviz.tree.splits import LIST_OPS, BranchTest
from dtviz.tree.thresholds import shortest_form
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import leaves_of, root_of

_SIGNS = {"<=": "≤", "<": "<", ">": ">", ">=": "≥"}
# A list of categories is spelt out if it is within both of these, or no longer than the other branch's.
_SHORT_LIST, _SHORT_TEXT = 3, 20


class Phrases(TreeNames):
    def __init__(self, tree: nx.DiGraph, style: Style, table: Table | None = None) -> None:
        super().__init__(tree, style, table)
        self._digits = style.digits
        self.decimals = _target_decimals(tree) if self.info.is_regression else 0
        root = value_of(tree, root_of(tree))
        observed = root.observed if isinstance(root, ScoreValue) else None
        self._observed_decimals = decimals_for(observed.sd or 0) if isinstance(observed, MeanValue) else self.decimals

    def figure(self, number: float) -> str:
        """An entropy, gain or score."""
        return fixed(number, self._digits)

    def number(self, number: float) -> str:
        """A mean or a spread of a numeric target, or a booster's score."""
        return mean_text(number, self.decimals, self.info.target_kind or "number")

    def spread(self, number: float) -> str:
        """A standard deviation. That of a date or a time is a length of time."""
        kind = self.info.target_kind or "number"
        if kind in ("date", "datetime"):
            return self.words("figure.days", count=mean_text(number, self.decimals))
        return mean_text(number, self.decimals, "duration" if kind == "time" else kind)

    def observed_mean(self, number: float) -> str:
        """The mean of a node's true target, whose unit is not that of a booster's scores."""
        return mean_text(number, self._observed_decimals, self.info.target_kind or "number")

    def answer(self, prediction: Label) -> str:
        """What a node predicts: a class's name, or a number."""
        return self.number(float(prediction)) if self.info.is_regression else self.outcome(prediction)

    def threshold(self, feature: Label, test: BranchTest) -> tuple[str, str]:
        """The sign and the number, such as `≤` and `2.45`."""
        shown = test if isinstance(test.value, int) else shortest_form(test, self.info, feature)
        return _SIGNS[shown.op], number_text(shown.value, self.info.kind(feature))

    def whole_number_test(self, feature: Label, test: BranchTest) -> BranchTest:
        """On a column of whole numbers, `≤ 15` or `≥ 16` for a threshold of 15.5. Any other test is unchanged."""
        if feature not in self.info.whole_numbers or not abs(test.value) < 1e7:
            return test
        below = floor(test.boundary)
        return test._replace(op="<=", value=below) if test.is_upper_bound else test._replace(op=">=", value=below + 1)

    def in_whole_numbers(self, condition: Condition) -> Condition:
        lower, upper = (
            test and self.whole_number_test(condition.feature, test) for test in (condition.lower, condition.upper)
        )
        return replace(condition, lower=lower, upper=upper)

    def remaining(self, condition: Condition) -> list[Label] | None:
        """The known categories that meet a condition. None if it rules some out, and the others are not known."""
        if condition.one_of is not None:
            return list(condition.one_of)
        known = self.info.categories.get(condition.feature)
        return None if known is None else [each for each in known if each not in condition.none_of]

    def branch(self, feature: Label, test: BranchTest, on_path: Condition | None = None) -> str:
        """What stands on a branch, under the node that names the feature.

        `on_path` is all that the path down to here asks of the feature. It lets `not in` name what it leaves.
        """
        if test.value == inf or (test.op in LIST_OPS and not test.value):
            return self.words("rule.known" if test.is_upper_bound or test.negated else "rule.missing")
        is_negative = test.op == "!="
        if test.is_threshold:
            text = indicator_branch(self.origin, feature, test, self.words) or " ".join(self.threshold(feature, test))
        elif test.op == "not in":
            on_path = on_path or Condition(feature).narrowed(test)
            remaining = self.remaining(on_path)
            if remaining is None:
                text, is_negative = self.words("rule.not_any", values=self._values(feature, test.categories)), True
            elif not remaining and test.missing and test.missing_seen:
                return self.words("rule.missing")
            elif self.lists_its_values(test, on_path):
                text = self._values(feature, remaining)
            else:
                text = self.words("rule.other")
        else:
            text = ("≠ " if test.negated else "") + self._values(feature, test.categories)
        if not (test.missing and test.missing_seen):
            return text
        # "Not a or missing" would be read as "not missing".
        return self.words("rule.missing_or" if is_negative else "rule.or_missing", condition=text)

    def lists_its_values(self, test: BranchTest, on_path: Condition) -> bool:
        """Whether a `not in` branch names the known values that it takes. If not, it reads "any other"."""
        remaining, feature = self.remaining(on_path), on_path.feature
        if not remaining or len(remaining) > max(_SHORT_LIST, len(test.categories)):
            return False
        length = len(self._values(feature, remaining))
        return len(remaining) == 1 or length <= max(_SHORT_TEXT, len(self._values(feature, test.categories)))

    def condition(self, condition: Condition, exact: bool = False, bracket: bool = False) -> str:
        """`exact` also covers the values that training never saw. `bracket` encloses a text that has alternatives."""
        name, lower, upper = self.name(condition.feature), condition.lower, condition.upper
        if (lower and lower.value == inf) or condition.one_of == ():
            return self.words("rule.is_missing", feature=name)
        upper = None if upper and upper.value == inf else upper
        or_missing = condition.or_missing and (exact or condition.missing_seen)
        alternatives = False
        if answer := indicator_condition(self.origin, condition, name, self.words):
            text, or_missing = answer, condition.or_missing and condition.missing_seen
        elif lower or upper:
            text = self._range(condition.feature, lower, upper)
        elif condition.one_of or condition.none_of:
            text, alternatives = self._category_condition(condition, exact, or_missing)
        else:
            return self.words("rule.is_known", feature=name)
        if or_missing and not (condition.one_of or condition.none_of):
            text = self.words("rule.or_missing", condition=text)
        return self.words("rule.bracketed", condition=text) if bracket and (or_missing or alternatives) else text

    def _range(self, feature: Label, lower: BranchTest | None, upper: BranchTest | None) -> str:
        name = self.name(feature)
        bounds = [self.threshold(feature, test) for test in (lower, upper) if test]
        if len(bounds) == 1:
            return f"{name} {' '.join(bounds[0])}"
        (low_sign, low), (high_sign, high) = bounds
        if (low_sign, high_sign, low) == ("≥", "≤", high):
            return f"{name} = {low}"
        return f"{low} {'<' if low_sign == '>' else '≤'} {name} {high_sign} {high}"

    def _category_condition(self, condition: Condition, exact: bool, or_missing: bool) -> tuple[str, bool]:
        """The text, and whether it lists several values."""
        feature, name = condition.feature, self.name(condition.feature)
        allowed = condition.one_of if exact else self.remaining(condition)
        if condition.one_of is None and allowed and len(allowed) > max(2, len(condition.none_of)):
            allowed = None
        values = allowed or condition.none_of
        several = len(values) > 1
        if allowed:
            listed = self._values(feature, values, "or")
            text = self.words("rule.is_any", feature=name, values=listed) if several else f"{name} = {listed}"
            return self.words("rule.or_missing", condition=text) if or_missing else text, several
        key = ("rule.is_none" if several else "rule.is_not") + ("_or_missing" if or_missing else "")
        return self.words(key, feature=name, values=self._values(feature, values)), several

    def _values(self, feature: Label, values: Sequence[Label], joint: str = "list") -> str:
        return self.join((self.value(feature, each) for each in in_reading_order(values)), joint)

    def condition_texts(self, conditions: Sequence[Condition], exact: bool = False) -> list[str]:
        """Ready to be joined by "and"."""
        return [self.condition(each, exact, bracket=len(conditions) > 1) for each in conditions]

    def conditions(self, conditions: Sequence[Condition], exact: bool = False) -> str:
        return self.join(self.condition_texts(conditions, exact), "and")

    def prediction(self, prediction: Label) -> str:
        if self.info.boosted:
            return self.words("figure.score", value=self.answer(prediction))
        return f"{self.target} = {self.answer(prediction)}"

    def support(self, rule: Rule) -> str:
        """A rule's coverage and accuracy, as far as the tree knows them."""
        if rule.samples == 0:
            return self.words("rule.no_rows")
        facts = []
        if rule.coverage is not None and rule.samples is not None:
            share = percent_text(rule.coverage, 1)
            key = (
                "rule.coverage"
                if rule.value.weight is None or _has_row_counts(rule.value)
                else "rule.weighted_coverage"
            )
            facts.append(self.words(key, share=share, samples=weight_text(rule.samples)))
        if rule.accuracy is not None:
            facts.append(self.words("rule.accuracy", share=percent_text(rule.accuracy, 1)))
        if isinstance(rule.value, MeanValue) and rule.value.sd is not None:
            facts.append(self.words("rule.sd", value=self.spread(rule.value.sd)))
        return self.join(facts, "facts")


def _has_row_counts(value: NodeValue) -> bool:
    return isinstance(value, ClassValue) and bool(value.row_counts)


def _target_decimals(tree: nx.DiGraph) -> int:
    root = value_of(tree, root_of(tree))
    if isinstance(root, MeanValue) and root.sd:
        return decimals_for(root.sd)
    predictions = [float(value_of(tree, leaf).prediction or 0) for leaf in leaves_of(tree)]
    return decimals_for(max(predictions) - min(predictions) or abs(predictions[0]))
