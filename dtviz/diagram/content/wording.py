"""How a tree's names, figures and conditions read, in one language and style. Every output gets its words here."""

import re
from collections.abc import Callable, Iterable, Sequence, Sized
from copy import copy
from functools import cache, cached_property, partial
from math import inf

import networkx as nx

from dtviz.diagram.content.formatting import (
    cut_short,
    decimals_for,
    fixed,
    isolated,
    mean_text,
    percent_text,
    precision_for,
    precision_of,
    printable,
    shortened,
    weight_text,
)
from dtviz.diagram.content.language import Language, language_of
from dtviz.diagram.content.names import (
    in_reading_order,
    is_adverse,
    needs_target,
    positive_class,
    renamable,
    runs_of,
    says_no,
    scale_of,
    split_pair,
)
from dtviz.diagram.style import Style
from dtviz.table.model import Table
from dtviz.table.values import Label, number_text, with_unit
from dtviz.tree.info import Origin, classes_of, info_of, is_no_like, origin_of
from dtviz.tree.rules import Condition
from dtviz.tree.splits import LIST_OPS, BranchTest, features_asked, shortest_form
from dtviz.tree.values import MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import leaves_of, root_of

_SIGNS = {"<=": "≤", "<": "<", ">": ">", ">=": "≥"}
_SIGNS_IN_WORDS = {"≤": "at_most", "<": "under", ">": "over", "≥": "at_least"}
# Three categories are spelt out, in place of the fewer that they exclude, if they take no more characters than this.
_SHORT_TEXT = 20
_LARGE, _GROUPED = 1e6, 1e4
_TO_HUNDREDS = -2
_MULTIPLES = (1e12, 1e9, 1e8, 1e6, 1e4)
_PLURAL_UNITS = ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
# Chinese counts people with one word, and things with another.
_PEOPLE = (*"者人员生工客民童师", "客户", "用户", "储户")
_MOST_AGAINST_A_NO = 6
_FEW = 8
_HOLDS_A_LIST = re.compile(r", |[，、]|,\D")


class Wording:
    """Words one tree's names, figures and conditions.

    A condition has a short form, `Age > 30`, and a long one for sentences, `Age is over 30`. Under a node that names
    the feature, its branch reads `> 30`. All three give a threshold as it is held, so they decide every value alike.
    """

    def __init__(self, tree: nx.DiGraph, style: Style, table: Table | None = None) -> None:
        self.info = info_of(tree)
        self.origin = origin_of(self.info) or Origin()
        self.classes = classes_of(tree)
        self._clip: Callable[[str], str] = str
        self._most_values: int | None = None
        self._renamed: dict[str, str] = {}
        if style.rename:
            names = renamable(tree, self.classes, table)
            self._renamed = dict(split_pair(pair, names, "feature, value or class", "rename") for pair in style.rename)
        shown = [*map(self.name, [self.info.target or "", *(self.info.features or features_asked(tree))])]
        self.noun, self.outcome_words = (
            isolated(printable(each)) if each else None for each in (style.noun, style.outcome)
        )
        lang = style.lang or language_of([*shown, *map(self.outcome, self.classes), self.noun, self.outcome_words])
        self.words = Language(lang, self.noun)
        self._units = dict(self.info.reading.get("shown_units", {}))
        if style.unit:
            columns = dict.fromkeys(map(str, [*self.info.features, *features_asked(tree), self.info.target]))
            self._units.update(split_pair(pair, columns, "column", "unit") for pair in style.unit)
        self._multiples = [(size, sign) for size in _MULTIPLES if (sign := self.words(f"multiple.{size:.0f}"))]
        # A class answers to its own name and to its new one.
        class_named = {str(self._new_name(self.info.target, label)): label for label in self.classes}
        class_named |= {str(label): label for label in self.classes}
        pairs = (split_pair(pair, class_named, "class", "color") for pair in style.color)
        self.chosen_colors: dict[Label, str] = {class_named[name]: color for name, color in pairs}
        self.positive = positive_class(tree, class_named, style.positive, self.origin)
        self._digits, self._kind = style.digits, self.info.target_kind or "number"
        self._scale = cache(self._scale_of)
        self._precision = _target_precision(tree) if self.info.is_regression else 0
        self.decimals = max(self._precision, 0)
        if self.origin.kind == "summary" and self.origin.classes:  # a probability is rougher than a measurement
            self.decimals = max(self.decimals - 1, 0)
        root = value_of(tree, root_of(tree))
        observed = root.observed if isinstance(root, ScoreValue) else None
        self._observed_decimals = decimals_for(observed.sd or 0) if isinstance(observed, MeanValue) else self.decimals

    @property
    def is_adverse(self) -> bool:
        """Whether a high rate or mean is known to be bad news."""
        if self.outcome_words and is_adverse(self.outcome_words):
            return True
        if self.positive is None:
            return is_adverse(self.info.target, self.target)
        if needs_target(str(self.positive)):
            return is_adverse(self.info.target, self.target) and not is_no_like(self.positive)
        return is_adverse(self.positive, self.outcome(self.positive))

    def clipped(self, clip: Callable[[str], str], most_values: int | None = None) -> "Wording":
        """A copy that shortens each name and value with `clip`, and a list of categories to `most_values`."""
        short = copy(self)
        short._clip, short._most_values = clip, most_values
        return short

    # Names

    @property
    def target(self) -> str:
        if self.info.target is None:
            return self.words("rule.value" if self.info.is_regression else "rule.target")
        return self.name(self.info.target)

    def name(self, column: Label) -> str:
        """A column's name. A model's dummy reads `Contract = Monthly`."""
        plain = f"{dummy[0]} = {dummy[1]}" if (dummy := self.dummy(column)) else column
        return self._shown(self._renamed.get(str(column), plain))

    def dummy(self, column: Label) -> tuple[str, str] | None:
        """The column and the category that a model's column of 0 and 1 stands for, unless the user renamed it."""
        indicator = self.origin.indicator(column)
        if not indicator or not indicator.feature or str(column) in self._renamed:
            return None
        return indicator.feature, str(indicator.category)

    def value(self, column: Label | None, value: Label) -> str:
        return self._shown(self._new_name(column, value))

    def outcome(self, label: Label) -> str:
        """A class's name."""
        return self.value(self.info.target, label)

    def table_name(self, key: str) -> str:
        """What the `training` or the `test` table is called."""
        return self._shown(self._renamed.get(key) or self.words(f"tested.{key}"))

    def equation(self, label: Label) -> str:
        """A class with its target: `Churn = Yes`."""
        return f"{self.target} = {self.outcome(label)}"

    def class_name(self, label: Label) -> str:
        """A class as it can stand alone: `Adelie`, but `Churn = Yes` and never a bare `1`."""
        name = self.outcome(label)
        return self.equation(label) if self._needs_target or needs_target(name) else name

    @cached_property
    def _needs_target(self) -> bool:
        """If one of a few classes does, all get it, so that they read alike."""
        return len(self.classes) <= _FEW and any(needs_target(self.outcome(label)) for label in self.classes)

    def _new_name(self, column: Label | None, value: Label) -> Label:
        return self._renamed.get(f"{column}:{value}", self._renamed.get(str(value), value))

    def _shown(self, name: Label) -> str:
        return isolated(self._clip(printable(name)))

    # Lists

    def join(self, parts: Iterable[str], joint: str = "list") -> str:
        return self.words(f"join.{joint}").join(parts)

    def some(self, parts: Sequence[str], most: int) -> str:
        """A list, cut short with a count of the rest."""
        return self.join(cut_short(parts, most, self.more))

    def more(self, rest: Sized, key: str = "figure.more") -> str:
        """What stands for the items that a list leaves out."""
        return self.words(key, count=len(rest))

    def listing(self, parts: Sequence[str], joint: str = "and") -> str:
        """A list for a sentence: `a, b and c`."""
        if len(parts) < 2:
            return "".join(parts)
        return self.words(f"long.list_{joint}", others=self.join(parts[:-1]), last=parts[-1])

    def sentences(self, *sentences: str) -> str:
        return self.join(filter(None, sentences), "sentences")

    # Figures

    def figure(self, number: float) -> str:
        """An entropy, gain or score."""
        return fixed(number, self._digits)

    def number(self, number: float) -> str:
        """A mean or a spread of a numeric target, or a booster's score."""
        if self.info.boosted or self._kind != "number":
            return mean_text(number, self.decimals, self._kind)
        text = shortened(number, self._precision - 1, self._multiples) if abs(number) >= _LARGE else None
        return self._with_unit(text or mean_text(self.rounded(number), self.decimals), self.info.target)

    def rounded(self, number: float) -> float:
        """A number as `number` prints it, so that a difference agrees with the reader's own subtraction."""
        if self._precision > _TO_HUNDREDS or self._kind != "number":
            return float(fixed(number, self.decimals))
        # $497,565 is false precision where the prices differ by thousands.
        return round(number, max(self._precision, precision_for(abs(number))))

    def tick(self, number: float) -> str:
        """A round number on the target's axis. It has a currency's sign, but no longer unit."""
        precision = precision_of(number)
        if self.info.boosted or self._kind != "number":
            return mean_text(number, max(precision, 0), self._kind)
        text = shortened(number, precision, self._multiples) or mean_text(number, max(precision, 0))
        return with_sign if (with_sign := self._with_unit(text, self.info.target))[-1] == text[-1] else text

    def rows(self, count: float) -> str:
        """A number of rows in the reader's words: `916 customers`."""
        key = "noun.rows" if not self.noun else "noun.people" if self.noun.endswith(_PEOPLE) else "noun.things"
        return self.words(key, count=weight_text(count))

    def unit(self, column: Label | None) -> str:
        return printable(self._units.get(str(column), ""))

    def _with_unit(self, number: str, column: Label | None) -> str:
        unit = self.unit(column)
        return with_unit(number, unit.removesuffix("s") if number == "1" and unit in _PLURAL_UNITS else unit)

    def spread(self, number: float) -> str:
        """A standard deviation. That of a date or a time is a length of time."""
        if self._kind in ("date", "datetime"):
            return self.words("figure.days", count=mean_text(number, self.decimals))
        return mean_text(number, self.decimals, "duration") if self._kind == "time" else self.number(number)

    def quartiles(self, value: NodeValue) -> str:
        """The range of the middle half of a node's rows. Empty where it is not known."""
        if not isinstance(value, MeanValue) or not value.quartiles:
            return ""
        return self.words("figure.range", low=self.number(value.quartiles[0]), high=self.number(value.quartiles[1]))

    def observed_mean(self, number: float) -> str:
        """The mean of a node's true target, whose unit is not that of a booster's scores."""
        if not self.info.boosted:
            return self.number(number)
        return self._with_unit(mean_text(number, self._observed_decimals, self._kind), self.info.target)

    def true_mean(self, value: NodeValue) -> str:
        """What truly happened in a node of a model's summary. Empty if that is not known."""
        if value.true_mean is None:
            return ""
        return self.number(value.true_mean) if self.info.is_regression else percent_text(value.true_mean)

    def observed(self, value: NodeValue) -> str:
        return self.true_mean(value) and self.words("model.observed", value=self.true_mean(value))

    def answer(self, prediction: Label) -> str:
        """What a node predicts: a class's name, or a number."""
        return self.number(float(prediction)) if self.info.is_regression else self.outcome(prediction)

    def prediction(self, prediction: Label) -> str:
        if self.info.boosted:
            return self.words("figure.score", value=self.answer(prediction))
        return f"{self.target} = {self.answer(prediction)}"

    # Conditions

    def threshold(self, feature: Label, test: BranchTest, *, plain: bool = False) -> tuple[str, str]:
        """The sign and the number, such as `≤` and `£2.5M`. A `plain` number has no unit, and is written out."""
        shown = test if isinstance(test.value, int) else shortest_form(test, self.info, feature)
        text = number_text(shown.value, kind := self.info.kind(feature))
        if plain or kind != "number" or not (self.unit(feature) or _GROUPED <= abs(shown.value) < 1e15):
            return _SIGNS[shown.op], text
        precision = precision_of(shown.value)
        grouped = text if "e" in text else f"{shown.value:,.{max(precision, 0)}f}"
        return _SIGNS[shown.op], self._with_unit(shortened(shown.value, precision, self._multiples) or grouped, feature)

    def branch(self, feature: Label, test: BranchTest, above: Iterable[Condition] = ()) -> str:
        """What stands on a branch, under the node that names the feature. `above` leads to that node."""
        if test.op == "=" and not test.missing:
            return self.value(feature, test.value)
        if test.value == inf or (test.op in LIST_OPS and not test.value):
            return self.words("rule.known" if test.is_upper_bound or test.negated else "rule.missing")
        or_missing, is_negative = test.missing and test.missing_seen, False
        if test.is_threshold:
            text = self._indicator_answer(feature, test) or " ".join(self.threshold(feature, test))
        elif or_missing and self.remaining(asked := on_path(feature, test, above)) == [] and not self.takes_rare(asked):
            return self.words("rule.missing")
        else:
            values, is_negative = self.branch_values(feature, test, above)
            text = self.join(self._values(feature, values))
            if not is_negative and self.takes_rare(on_path(feature, test, above)):
                text = self.join(filter(None, [text, self.words("rule.other")]), "or")
            text = self.words("rule.not", values=text, count=len(values)) if is_negative else text
        if not or_missing:
            return text
        # "Not a or missing" would be read as "not missing".
        return self.words("rule.missing_or" if is_negative else "rule.or_missing", condition=text)

    def branch_values(
        self, feature: Label, test: BranchTest, above: Iterable[Condition] = ()
    ) -> tuple[Sequence[Label], bool]:
        """The categories that a branch spells out, and whether they are those that it rules out."""
        values, is_negative = self.named_values(condition := on_path(feature, test, above))
        if is_negative or not (values or self.takes_rare(condition)):
            return test.categories, test.negated
        if test.negated and not self._is_short(feature, values, test.categories):
            return test.categories, True  # the branches above have ruled out the rest
        return values, False

    def named_values(self, condition: Condition) -> tuple[Sequence[Label], bool]:
        """The categories that a condition spells out, and whether they are those that it rules out."""
        left = self.remaining(condition)
        if left == [] and self.takes_rare(condition):
            return (), False
        if condition.one_of is not None or (left and self._is_short(condition.feature, left, condition.none_of)):
            return left or (), False
        return condition.none_of, True

    def remaining(self, condition: Condition) -> list[Label] | None:
        """The categories that meet a condition, of those that its rows have. None if they are not known."""
        if condition.one_of is not None:
            return list(condition.one_of)
        known = self.info.categories.get(condition.feature) if condition.seen is None else condition.seen
        return None if known is None else [each for each in known if each not in condition.none_of]

    def says_no(self, feature: Label, value: Label) -> bool:
        """Whether a category is a denial. A 0 is one where the only other is 1."""
        known = self.info.categories.get(feature, ())
        return says_no(value) or (str(value) == "0" and len(known) == 2 and "1" in map(str, known))

    def takes_rare(self, condition: Condition) -> bool:
        """Whether a condition also takes the rare categories that the tree does not name."""
        return condition.feature in self.info.pooled and condition.one_of is None and bool(condition.none_of)

    def question(self, feature: Label, tests: Iterable[BranchTest]) -> str:
        """A two-way split as the condition of its named side."""
        asked = next(test for test in tests if test.is_upper_bound or not (test.is_threshold or test.negated))
        return self.condition(Condition(feature).narrowed(asked._replace(missing=False)))

    def condition(self, condition: Condition, *, long: bool = False, bracket: bool = False) -> str:
        """All that a path asks of one feature. `bracket` encloses a text that has alternatives."""
        name, bounds = self.name(condition.feature), _bounds(condition)
        or_missing = condition.or_missing and condition.missing_seen
        if asks_only_about_missing(condition):
            is_missing = (condition.lower and condition.lower.value == inf) or condition.one_of == ()
            return self.words("rule.is_missing" if is_missing else "rule.is_known", feature=name)
        if len(bounds) == 1 and (answer := self._indicator_answer(condition.feature, bounds[0])):
            if dummy := self.dummy(condition.feature):
                test = BranchTest("!=" if bounds[0].is_upper_bound else "=", dummy[1], or_missing)
                return self.condition(Condition(dummy[0]).narrowed(test), long=long, bracket=bracket)
            text, alternatives = self._or_missing(f"{name} = {answer}", or_missing, long), False
        elif bounds:
            text, alternatives = self._or_missing(self._range(condition.feature, bounds, long), or_missing, long), False
        else:
            text, alternatives = self._among(condition, or_missing, long)
        return self.words("rule.bracketed", condition=text) if bracket and (or_missing or alternatives) else text

    def condition_texts(self, conditions: Sequence[Condition], *, long: bool = False) -> list[str]:
        """The conditions, ready to be joined by "and"."""
        return [self.condition(each, long=long, bracket=len(conditions) > 1 and not long) for each in conditions]

    def rule(self, conditions: Sequence[Condition], *, long: bool = False, most: int | None = None) -> str:
        """Conditions that hold together. Past `most`, the rest are only counted."""
        return self.all_of(self.condition_texts(conditions, long=long), long=long, most=most)

    def all_of(self, texts: Sequence[str], *, long: bool = False, most: int | None = None) -> str:
        """Joins the texts of conditions that hold together."""
        texts = cut_short(texts, most, partial(self.more, key="long.more_conditions"))
        if not long or len(texts) < 2:
            return self.join(texts, "and")
        has_lists = any(self.words("join.list") in text for text in texts[:-1])
        if len(texts) == 2 and not has_lists:
            return self.words("long.two_clauses", first=texts[0], last=texts[1])
        joint = self.words("long.between_lists" if has_lists else "long.between_clauses")
        return self.words("long.clauses", others=joint.join(texts[:-1]), joint=joint, last=texts[-1])

    def _indicator_answer(self, feature: Label, test: BranchTest) -> str:
        """Yes or no, where the test separates the 0 of a model's column from its 1. Otherwise it is empty."""
        if not (indicator := self.origin.indicator(feature)) or not 0 <= test.boundary < 1:
            return ""
        if indicator.in_words:
            return self.words("model.no" if test.is_upper_bound else "model.yes")
        return "0" if test.is_upper_bound else "1"

    def _range(self, feature: Label, tests: Sequence[BranchTest], long: bool) -> str:
        name, bounds = self.name(feature), [self.threshold(feature, test) for test in tests]
        if long:
            scale = "date" if self.info.kind(feature) in ("date", "datetime") else "number"
            sides = [self.words(f"long.{scale}.{_SIGNS_IN_WORDS[sign]}", value=number) for sign, number in bounds]
            what = self.words("long.between", low=sides[0], high=sides[1]) if sides[1:] else sides[0]
            return self.words("long.bounded", feature=name, what=what)
        if len(bounds) == 1:
            return f"{name} {' '.join(bounds[0])}"
        (low_sign, low), (high_sign, high) = bounds
        return f"{low} {'<' if low_sign == '>' else '≤'} {name} {high_sign} {high}"

    def _among(self, condition: Condition, or_missing: bool, long: bool) -> tuple[str, bool]:
        """A condition on categories, and whether it lists several."""
        (values, is_negative), name = self.named_values(condition), self.name(condition.feature)
        listed = self._values(condition.feature, values, long)
        if not is_negative and self.takes_rare(condition):
            listed.append(self.words("long.other" if long else "rule.other"))
        count = max(len(values), len(listed))
        if long:
            text = self.words(
                "long.is_not" if is_negative else "long.is", feature=name, values=self.listing(listed, "or")
            )
        elif is_negative:
            key = "rule.is_missing_or_not" if or_missing else "rule.is_not"
            return self.words(key, feature=name, values=self.join(listed), count=count), count > 1
        else:
            values_text = self.listing(listed, "or") if listed[2:] else self.join(listed, "or")
            text = self.words("rule.is", feature=name, values=values_text, count=count)
        return self._or_missing(text, or_missing, long), len(listed) > 1

    def _or_missing(self, text: str, or_missing: bool, long: bool) -> str:
        return self.words("long.or_missing" if long else "rule.or_missing", condition=text) if or_missing else text

    def _values(self, feature: Label, values: Sequence[Label], long: bool = False) -> list[str]:
        """The items of a list of categories. One that holds a comma is quoted, or it would pass for two."""

        def item(value: Label) -> str:
            text = self.value(feature, value)
            return f"“{text}”" if values[1:] and _HOLDS_A_LIST.search(text) else text

        texts = [
            self.words("rule.run", first=item(run[0]), last=item(run[-1])) if run[1:] else item(run[0])
            for run in self._runs(feature, values)
        ]
        return cut_short(texts, self._most_values, partial(self.more, key="long.others" if long else "figure.more"))

    def _runs(self, feature: Label, values: Sequence[Label]) -> list[Sequence[Label]]:
        if not values[1:]:
            return [values] if values else []
        if set(values) <= set(scale := self._scale(feature)):
            return runs_of(values, scale)
        return [[each] for each in in_reading_order(values)]

    def _scale_of(self, feature: Label) -> Sequence[Label]:
        # A rare category may lie inside a run, and yet go the other way.
        return () if feature in self.info.pooled else scale_of(self.info.categories.get(feature, ()))

    def _is_short(self, feature: Label, left: Sequence[Label], excluded: Sequence[Label]) -> bool:
        """Whether to name the categories that are `left`, and not those that are `excluded`."""
        items, others = len(self._runs(feature, left)), len(self._runs(feature, excluded))
        # A long list is harder to read as what it rules out.
        if len(left) <= len(excluded) or items <= (2 if len(excluded) < 3 else max(2 * others, 4)):
            return True
        if items <= _MOST_AGAINST_A_NO and any(map(says_no, excluded)):  # "not none" is a double negative
            return True
        return items == 3 and len(", ".join(str(self._new_name(feature, each)) for each in left)) <= _SHORT_TEXT


def on_path(feature: Label, test: BranchTest, above: Iterable[Condition]) -> Condition:
    """All that a branch, and the conditions `above` it, ask of its feature."""
    return next((each for each in above if each.feature == feature), Condition(feature)).narrowed(test)


def asks_only_about_missing(condition: Condition) -> bool:
    """Whether a condition is "is missing" or "is known"."""
    if condition.lower and condition.lower.value == inf:
        return True
    return not (_bounds(condition) or condition.one_of or condition.none_of)


def _bounds(condition: Condition) -> list[BranchTest]:
    """The thresholds of a condition, the lower first. An infinite one only says that the value is known."""
    return [test for test in (condition.lower, condition.upper) if test and test.value != inf]


def _target_precision(tree: nx.DiGraph) -> int:
    """The decimals that tell a numeric target's means apart. -3 is to the nearest thousand."""
    root = value_of(tree, root_of(tree))
    if isinstance(root, MeanValue) and root.quartiles and (middle := root.quartiles[1] - root.quartiles[0]):
        return precision_for(middle) - 1  # a few huge values would take the decimals from all the rest
    if isinstance(root, MeanValue) and root.sd:
        return precision_for(root.sd)
    predictions = [float(value_of(tree, leaf).prediction or 0) for leaf in leaves_of(tree)]
    decimals = precision_for(max(predictions) - min(predictions) or abs(predictions[0]))
    if root.size is None and not info_of(tree).model:  # numbers that were typed are shown whole
        return next((each for each in range(7) if all(round(x, each) == x for x in predictions)), decimals)
    return decimals
