"""How a tree's names, figures and conditions read, in one language and style. Every format gets its words here."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from math import floor, inf
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import (
    decimals_for,
    fixed,
    isolated,
    mean_text,
    percent_text,
    printable,
    weight_text,
)
from dtviz.diagram.content.positive import default_positive, needs_target
from dtviz.diagram.content.words import Words, language_of
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.model import Categorical, Table
from dtviz.table.values import Label, number_text
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.predict import questions_of
from dtviz.tree.rules import Condition, Rule
from dtviz.tree.splits import LIST_OPS, BranchTest, features_asked
from dtviz.tree.thresholds import shortest_form
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, class_value_of, value_of
from dtviz.tree.walk import leaves_of, root_of

_SIGNS = {"<=": "≤", "<": "<", ">": ">", ">=": "≥"}
# A list of categories is spelt out if it is within both of these, or no longer than the other branch's.
_SHORT_LIST, _SHORT_TEXT = 3, 28


def split_pair(pair: Any, names: Collection[str], kind: str, option: str) -> tuple[str, Any]:
    """`NAME=VALUE` cut at whichever `=` leaves a known name, since names such as `<=50K` hold one too."""
    if isinstance(pair, str):
        cuts = [(pair[: found.start()].strip(), pair[found.end() :].strip()) for found in re.finditer("=", pair)]
    else:
        cuts = [(str(pair[0]), pair[1])]
    if not cuts:
        raise OptionError(f"{option_text(option)} takes NAME=VALUE, not {quoted(pair)}.")
    for name, value in reversed(cuts):
        if name in names:
            return name, value
    raise OptionError(f"{option_text(option)}: {unknown(kind, cuts[-1][0], names)}")


class Phrases:
    def __init__(self, tree: nx.DiGraph, style: Style, table: Table | None = None) -> None:
        self.info = info_of(tree)
        self.classes = classes_of(tree)
        self._target, self._digits = self.info.target, style.digits
        self._decimals = _target_decimals(tree) if self.info.is_regression else 0
        observed = getattr(value_of(tree, root_of(tree)), "observed", None)
        self._observed_decimals = decimals_for(observed.sd or 0) if isinstance(observed, MeanValue) else self._decimals
        self._renamed: dict[str, str] = {}
        if style.rename:
            names = _renamable(tree, self.classes, table)
            self._renamed = dict(split_pair(pair, names, "feature, value or class", "rename") for pair in style.rename)
        shown = [*map(self.name, [self._target or "", *(self.info.features or features_asked(tree))])]
        self.words = Words(style.lang or language_of([*shown, *map(self.outcome, self.classes)]))
        # A class answers to its own name and to its new one.
        class_named = {str(name(label)): label for name in (self._plain_outcome, str) for label in self.classes}
        pairs = (split_pair(pair, class_named, "class", "color") for pair in style.color)
        self.chosen_colors: dict[Label, str] = {class_named[name]: color for name, color in pairs}
        self.positive = _positive(tree, class_named, style.positive)

    @property
    def target(self) -> str:
        if self._target is None:
            return self.words("rule.value" if self.info.is_regression else "rule.target")
        return self.name(self._target)

    def name(self, column: Label) -> str:
        return isolated(printable(self._renamed.get(str(column), column)))

    def value(self, column: Label | None, value: Label) -> str:
        return isolated(printable(self._new_name(column, value)))

    def _new_name(self, column: Label | None, value: Label) -> Label:
        return self._renamed.get(f"{column}:{value}", self._renamed.get(str(value), value))

    def _plain_outcome(self, label: Label) -> Label:
        return self._new_name(self._target, label)

    def outcome(self, label: Label) -> str:
        """A class's name."""
        return self.value(self._target, label)

    def equation(self, label: Label) -> str:
        """A class with its target: `Churn = Yes`."""
        return f"{self.target} = {self.outcome(label)}"

    def class_name(self, label: Label) -> str:
        """A class as it can stand alone: `Adelie`, but `Churn = Yes` and never a bare `1`."""
        name = self.outcome(label)
        return self.equation(label) if needs_target(name) else name

    def figure(self, number: float) -> str:
        """An entropy, gain or score."""
        return fixed(number, self._digits)

    def number(self, number: float) -> str:
        """A mean or a spread of a numeric target, or a booster's score."""
        return mean_text(number, self._decimals, self.info.target_kind or "number")

    def spread(self, number: float) -> str:
        """A standard deviation. That of a date or a time is a length of time."""
        kind = self.info.target_kind or "number"
        if kind in ("date", "datetime"):
            return self.words("figure.days", count=mean_text(number, self._decimals))
        return mean_text(number, self._decimals, "duration" if kind == "time" else kind)

    def observed_mean(self, number: float) -> str:
        """The mean of a node's true target, whose unit is not that of a booster's scores."""
        return mean_text(number, self._observed_decimals, self.info.target_kind or "number")

    def answer(self, prediction: Label) -> str:
        """What a node predicts: a class's name, or a number."""
        return self.number(float(prediction)) if self.info.is_regression else self.outcome(prediction)

    def threshold(self, feature: Label, test: BranchTest) -> tuple[str, str]:
        """The sign and the number, such as `≤` and `2.45`."""
        shown = test if isinstance(test.value, int) else shortest_form(test, self.info)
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

    def join(self, parts: Iterable[str], joint: str = "list") -> str:
        return self.words(f"join.{joint}").join(parts)

    def some(self, parts: Sequence[str], most: int) -> str:
        """A list, cut short with a count of the rest."""
        if len(parts) <= most:
            return self.join(parts)
        return self.join([*parts[: most - 1], self.words("figure.more", count=len(parts) - most + 1)])

    def all_of(self, conditions: Sequence[str], most: int) -> str:
        """Conditions that hold together; too many become a list that is cut short."""
        return self.join(conditions, "and") if len(conditions) <= most else self.some(conditions, most)

    def sentences(self, *sentences: str) -> str:
        return self.join(filter(None, sentences), "sentences")

    def branch(self, feature: Label, test: BranchTest, on_path: Condition | None = None) -> str:
        """What stands on a branch, under the node that names the feature.

        `on_path` is all that the path down to here asks of the feature. It lets `not in` name what it leaves.
        """
        if test.value == inf or (test.op in LIST_OPS and not test.value):
            return self.words("rule.known" if test.is_upper_bound or test.negated else "rule.missing")
        if test.is_threshold:
            text = " ".join(self.threshold(feature, test))
        elif test.op == "not in":
            on_path = on_path or Condition(feature).narrowed(test)
            remaining = self.remaining(on_path)
            if remaining is None:
                text = self.words("rule.not_any", values=self._values(feature, test.categories))
            elif not remaining and test.missing and test.missing_seen:
                return self.words("rule.missing")
            elif self.lists_its_values(test, on_path):
                text = self._values(feature, remaining)
            else:
                text = self.words("rule.other")
        else:
            text = ("≠ " if test.negated else "") + self._values(feature, test.categories)
        return self.words("rule.or_missing", condition=text) if test.missing and test.missing_seen else text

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
        if lower and upper and (lower.op, upper.op) == (">=", "<=") and lower.value == upper.value:
            text = f"{name} = {self.threshold(condition.feature, upper)[1]}"
        elif lower and upper:
            (low_sign, low), high = self.threshold(condition.feature, lower), self.threshold(condition.feature, upper)
            text = f"{low} {'<' if low_sign == '>' else '≤'} {name} {' '.join(high)}"
        elif bound := lower or upper:
            text = f"{name} {' '.join(self.threshold(condition.feature, bound))}"
        elif condition.one_of or condition.none_of:
            text, alternatives = self._category_condition(condition, exact)
        else:
            return self.words("rule.is_known", feature=name)
        text = self.words("rule.or_missing", condition=text) if or_missing else text
        return self.words("rule.bracketed", condition=text) if bracket and (or_missing or alternatives) else text

    def _category_condition(self, condition: Condition, exact: bool) -> tuple[str, bool]:
        """The text, and whether it lists several values."""
        feature, name = condition.feature, self.name(condition.feature)
        allowed = condition.one_of if exact else self.remaining(condition)
        if condition.one_of is None and allowed and len(allowed) > max(2, len(condition.none_of)):
            allowed = None
        values = allowed or condition.none_of
        if len(values) == 1:
            return f"{name} {'=' if allowed else '≠'} {self.value(feature, values[0])}", False
        if allowed:
            return self.words("rule.is_any", feature=name, values=self._values(feature, values, "or")), True
        return self.words("rule.is_none", feature=name, values=self._values(feature, values)), True

    def _values(self, feature: Label, values: Iterable[Label], joint: str = "list") -> str:
        return self.join((self.value(feature, each) for each in values), joint)

    def condition_texts(self, conditions: Sequence[Condition], exact: bool = False) -> list[str]:
        """Ready to be joined by "and"."""
        return [self.condition(each, exact, bracket=len(conditions) > 1) for each in conditions]

    def conditions(self, conditions: Sequence[Condition], exact: bool = False) -> str:
        return self.join(self.condition_texts(conditions, exact), "and")

    def prediction(self, prediction: Label) -> str:
        if self.info.boosted:
            return self.words("figure.score", value=self.answer(prediction))
        return f"{self.target} = {self.answer(prediction)}"

    def rule(self, rule: Rule) -> str:
        if not rule.conditions:
            return self.words("rule.always", outcome=self.prediction(rule.prediction))
        return self.words(
            "rule.rule",
            conditions=self.conditions(rule.conditions, exact=True),
            outcome=self.prediction(rule.prediction),
        )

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


def _positive(tree: nx.DiGraph, class_named: Mapping[str, Label], wanted: Label | None) -> Label | None:
    classes = list(dict.fromkeys(class_named.values()))
    if wanted is None:
        root = class_value_of(tree, root_of(tree))
        return default_positive(classes, root.row_counts or root.counts)
    if not classes:
        raise OptionError(f"{option_text('positive')} names a class, and this tree predicts a number. Leave it out.")
    if str(wanted) in class_named:
        return class_named[str(wanted)]
    if wanted in classes:  # 1 for a class that is 1.0 or True
        return classes[classes.index(wanted)]
    raise OptionError(f"{option_text('positive')}: {unknown('class', wanted, class_named)}")


def _has_row_counts(value: NodeValue) -> bool:
    return isinstance(value, ClassValue) and bool(value.row_counts)


def _target_decimals(tree: nx.DiGraph) -> int:
    root = value_of(tree, root_of(tree))
    if isinstance(root, MeanValue) and root.sd:
        return decimals_for(root.sd)
    predictions = [float(value_of(tree, leaf).prediction or 0) for leaf in leaves_of(tree)]
    return decimals_for(max(predictions) - min(predictions) or abs(predictions[0]))


def _renamable(tree: nx.DiGraph, classes: Sequence[Label], table: Table | None) -> dict[str, None]:
    """Each column and each value; a value also as `COLUMN:VALUE`, to rename it in that column only."""
    info, (kinds, categories) = info_of(tree), questions_of(tree)
    values: dict[Any, list[Label]] = {
        feature: list(categories.get(feature, ())) for feature in (*info.features, *kinds)
    }
    values[info.target] = list(classes)
    for column in table.features if table else ():
        values.setdefault(column.name, []).extend(column.values if isinstance(column, Categorical) else ())
    pairs = [(column, value) for column, known in values.items() for value in known]
    return dict.fromkeys([*map(str, values), *(str(value) for _, value in pairs), *(f"{c}:{v}" for c, v in pairs)])
