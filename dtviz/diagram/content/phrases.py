"""How a tree's names, figures and conditions read, in one language and style. Every format gets its words here."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import inf
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import fixed, percent_text, printable, weight_text
from dtviz.diagram.content.words import Words, language_of
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, quoted, unknown
from dtviz.table.model import Categorical, Table
from dtviz.table.values import Label, number_text
from dtviz.tree.rules import Bound, Condition, Rule
from dtviz.tree.schema import LIST_OPS, THRESHOLD_OPS, classes_of


def split_pair(pair: Any, names: Collection[str], kind: str, flag: str) -> tuple[str, Any]:
    """`NAME=VALUE` cut at whichever `=` leaves a known name, since names such as `<=50K` hold one too."""
    if isinstance(pair, str):
        cuts = [(pair[: found.start()].strip(), pair[found.end() :].strip()) for found in re.finditer("=", pair)]
    else:
        cuts = [(str(pair[0]), pair[1])]
    if not cuts:
        raise OptionError(f"{flag} takes NAME=VALUE, not {quoted(pair)}.")
    for name, value in reversed(cuts):
        if name in names:
            return name, value
    raise OptionError(f"{flag}: {unknown(kind, cuts[-1][0], names)}")


class Phrases:
    def __init__(self, tree: nx.DiGraph, style: Style, table: Table | None = None) -> None:
        self.classes = classes_of(tree)
        self._target = tree.graph.get("target")
        self._kinds = tree.graph.get("kinds") or {}
        self._digits = style.digits
        self._renamed: dict[str, str] = {}
        if style.rename:
            names = _renamable(tree, self.classes, table)
            self._renamed = dict(
                split_pair(pair, names, "feature, value or class", "--rename") for pair in style.rename
            )
        asked = {feature for _, feature in tree.nodes(data="feature", default="")}
        shown = [*map(self.name, [self._target or "", *(tree.graph.get("features") or asked)])]
        self.words = Words(style.lang or language_of([*shown, *map(self.outcome, self.classes)]))

    @property
    def target(self) -> str:
        return self.words("rule.target") if self._target is None else self.name(self._target)

    def name(self, column: Label) -> str:
        return printable(self._renamed.get(str(column), column))

    def value(self, column: Label | None, value: Label) -> str:
        return printable(self._renamed.get(f"{column}:{value}", self._renamed.get(str(value), value)))

    def outcome(self, label: Label) -> str:
        """A class's name."""
        return self.value(self._target, label)

    def figure(self, number: float) -> str:
        """An entropy, gain or score."""
        return fixed(number, self._digits)

    def threshold(self, feature: Label, bound: Bound) -> str:
        kind = self._kinds.get(feature, "number")
        value = bound.value if bound.decimals is not None else float(f"{bound.value:.15g}")
        return number_text(value, kind, None if kind in ("date", "datetime") else bound.decimals)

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

    def branch(self, feature: Label, edge: Mapping[str, Any]) -> str:
        """What stands on a branch, under the node that names the feature."""
        op, value = edge.get("op", "="), edge["value"]
        if op in THRESHOLD_OPS and value == inf:
            return self.words("rule.known" if op == "<=" else "rule.missing")
        if op in THRESHOLD_OPS:
            text = f"{'≤' if op == '<=' else '>'} {self.threshold(feature, Bound(value, edge.get('decimals')))}"
        elif op in LIST_OPS:
            text = self.join(self.value(feature, each) for each in value)
            text = text if op == "in" else self.words("rule.not_any", values=text)
        else:
            text = ("≠ " if op == "!=" else "") + self.value(feature, value)
        return text

    def condition(self, condition: Condition) -> str:
        feature, name = condition.feature, self.name(condition.feature)
        above, at_most = condition.above, condition.at_most
        if (above and above.value == inf) or condition.one_of == ():
            return self.words("rule.is_missing", feature=name)
        if at_most and at_most.value == inf:
            if not above:
                return self.words("rule.is_known", feature=name)
            at_most = None
        if above and at_most:
            text = f"{self.threshold(feature, above)} < {name} ≤ {self.threshold(feature, at_most)}"
        elif bound := above or at_most:
            text = f"{name} {'>' if above else '≤'} {self.threshold(feature, bound)}"
        else:
            values = [self.value(feature, each) for each in condition.one_of or condition.none_of]
            if len(values) == 1:
                text = f"{name} {'=' if condition.one_of else '≠'} {values[0]}"
            elif condition.one_of:
                text = self.words("rule.is_any", feature=name, values=self.join(values, "or"))
            else:
                text = self.words("rule.is_none", feature=name, values=self.join(values))
        return self.words("rule.or_missing", condition=text) if condition.or_missing else text

    def conditions(self, conditions: Iterable[Condition]) -> str:
        return self.join(map(self.condition, conditions), "and")

    def prediction(self, label: Label) -> str:
        return f"{self.target} = {self.outcome(label)}"

    def rule(self, rule: Rule) -> str:
        if not rule.conditions:
            return self.words("rule.always", outcome=self.prediction(rule.prediction))
        return self.words(
            "rule.rule", conditions=self.conditions(rule.conditions), outcome=self.prediction(rule.prediction)
        )

    def support(self, rule: Rule) -> str:
        """A rule's coverage and accuracy, as far as the tree knows them."""
        if rule.samples == 0:
            return self.words("rule.no_rows")
        facts = []
        if rule.coverage is not None and rule.samples is not None:
            share = percent_text(rule.coverage, 1)
            facts.append(self.words("rule.coverage", share=share, samples=weight_text(rule.samples)))
        if rule.accuracy is not None:
            facts.append(self.words("rule.accuracy", share=percent_text(rule.accuracy, 1)))
        return self.join(facts, "facts")


def _renamable(tree: nx.DiGraph, classes: Sequence[Label], table: Table | None) -> dict[str, None]:
    """Each column and each value; a value also as `COLUMN:VALUE`, to rename it in that column only."""
    values: dict[Any, list[Label]] = {feature: [] for feature in tree.graph.get("features") or ()}
    values[tree.graph.get("target")] = list(classes)
    for parent, _, edge in tree.edges(data=True):
        known, op = values.setdefault(tree.nodes[parent]["feature"], []), edge.get("op", "=")
        known += [] if op in THRESHOLD_OPS else edge["value"] if op in LIST_OPS else [edge["value"]]
    for column in table.features if table else ():
        values.setdefault(column.name, []).extend(column.values if isinstance(column, Categorical) else ())
    pairs = [(column, value) for column, known in values.items() for value in known]
    return dict.fromkeys([*map(str, values), *(str(value) for _, value in pairs), *(f"{c}:{v}" for c, v in pairs)])
