"""What stands on each branch, and the note on the values that no branch names.

Together they decide every row. A missing or new value that takes the branch with more rows is left to the note.
Anywhere else, its branch names it.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.phrases import Phrases
from dtviz.table.values import Label
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.splits import THRESHOLD_OPS, BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node

_PLAIN_OPS = ("=", *THRESHOLD_OPS)


class BranchText(NamedTuple):
    """`test` is the branch's as it is shown. It `is_question` if it can stand for its whole split, with "no" leading
    to the other branch.
    """

    label: str
    test: BranchTest
    is_question: bool = False
    leaves_missing_to_note: bool = False
    leaves_new_to_note: bool = False


class BranchWords:
    """With `whole_numbers`, a column of whole numbers reads `≤ 15` and `≥ 16`, not as its threshold is held."""

    def __init__(self, tree: nx.DiGraph, phrases: Phrases, whole_numbers: bool) -> None:
        self._tree, self.phrases, self._words = tree, phrases, phrases.words
        self.whole_numbers = whole_numbers and not is_textbook_tree(phrases.info)
        self._splits: dict[Node, dict[Node, BranchText]] = {}
        # A large tree repeats the same few labels.
        self._plain_text = lru_cache(maxsize=None, typed=True)(self._text_of)
        self.title = lru_cache(maxsize=None, typed=True)(self._title)

    def of_split(self, node: Node) -> dict[Node, BranchText]:
        if (texts := self._splits.get(node)) is None:
            feature, tests = feature_of(self._tree, node), branches_of(self._tree, node)
            is_plain = all(test.op in _PLAIN_OPS and not test.missing for test in tests.values())
            if self.whole_numbers or self.phrases.info.model or not is_plain:
                texts = self._worded(feature, tests)
            else:
                texts = {child: self._plain_text(feature, test.op, test.value) for child, test in tests.items()}
            self._splits[node] = texts
        return texts

    def _title(self, feature: Label) -> str:
        """What a split asks about. It is never a statement, which the figures beside it would seem to describe."""
        if dummy := self._dummy(feature):
            return self.phrases.name(dummy[0])
        name, indicator = self.phrases.name(feature), self.phrases.origin.indicator(feature)
        return as_question(name) if indicator and indicator.in_words else name

    def label(self, parent: Node, child: Node) -> str:
        return self.of_split(parent)[child].label

    def condition(self, parent: Node, text: BranchText) -> str:
        """A branch's label with its feature, to be read away from the split."""
        feature, test = feature_of(self._tree, parent), text.test
        if (test.is_threshold and test.value != inf) or test.op == "!=":
            return self.phrases.condition(Condition(feature).narrowed(test))
        return self._words("figure.condition", feature=self.phrases.name(feature), label=text.label)

    def where(self, node: Node) -> list[str]:
        """The conditions that lead to a node."""
        conditions = conditions_to(self._tree, node)
        if self.whole_numbers:
            conditions = tuple(map(self.phrases.in_whole_numbers, conditions))
        return self.phrases.condition_texts(conditions)

    def notes(self, splits: Iterable[Node]) -> list[str]:
        """What these splits do with the values that their branches do not name."""
        missing = new = shared = False
        for node in splits:
            texts = self.of_split(node).values()
            missing |= any(text.leaves_missing_to_note for text in texts)
            new |= any(text.leaves_new_to_note for text in texts)
            shared |= not any(test.missing for test in branches_of(self._tree, node).values())
        if missing or new:
            return [
                self._words("note.missing_or_new" if missing and new else "note.missing" if missing else "note.new")
            ]
        return [self._words("note.shared")] if shared else []

    def _text_of(self, feature: Label, op: str, value: Label) -> BranchText:
        test = BranchTest(op, value)
        return BranchText(self.phrases.branch(feature, test), test, op != "=")

    def _worded(self, feature: Label, tests: dict[Node, BranchTest]) -> dict[Node, BranchText]:
        largest = self._largest(tests)
        texts = {child: self._text(feature, child, test, child == largest) for child, test in tests.items()}
        is_two_way = len(tests) == 2 and any(test.is_threshold or test.negated for test in tests.values())
        for child, other in zip(tests, reversed(tests), strict=True):
            # A plain "no" would hide that the other branch takes the missing or new values.
            hides_values = other != largest and (tests[other].missing or tests[other].negated)
            if hides_values or not is_two_way:
                texts[child] = texts[child]._replace(is_question=False)
        return texts

    def _text(self, feature: Label, child: Node, test: BranchTest, is_largest: bool) -> BranchText:
        phrases, on_path = self.phrases, None
        is_indicator = phrases.origin.indicator(feature) is not None  # such a column is never missing
        if test.is_threshold and self.whole_numbers:
            test = phrases.whole_number_test(feature, test)
        if not is_largest and not is_indicator:
            test = test._replace(missing_seen=True)
        hides_new = is_catch_all = False
        if test.op == "not in" and test.categories:
            on_path = next(each for each in conditions_to(self._tree, child) if each.feature == feature)
            remaining = phrases.remaining(on_path)
            reads_missing = remaining == [] and test.missing and test.missing_seen
            is_catch_all = not reads_missing and not phrases.lists_its_values(test, on_path)
            hides_new = not is_catch_all and on_path.one_of is None
        label = self._one_or_any_other(feature, test) or phrases.branch(feature, test, on_path)
        if hides_new and not is_largest:
            label = self._words("rule.or_new", condition=label)
        leaves_missing = test.missing and is_largest and not is_indicator
        return BranchText(label, test, not is_catch_all, leaves_missing, hides_new and is_largest)

    def _one_or_any_other(self, feature: Label, test: BranchTest) -> str:
        """The label where a model sets one category against the rest, by a dummy or by `≠`. Otherwise it is empty."""
        label = self._words("rule.other")
        if dummy := self._dummy(feature):
            label = label if test.is_upper_bound else self.phrases.value(*dummy)
        elif test.op != "!=" or not self.phrases.info.model:
            return ""
        return self._words("rule.or_missing", condition=label) if test.missing and test.missing_seen else label

    def _dummy(self, feature: Label) -> tuple[str, str] | None:
        """The column and the category that a feature stands for, if it is a dummy that the user has not renamed."""
        indicator = self.phrases.origin.indicator(feature)
        if not indicator or not indicator.feature or self.phrases.is_renamed(feature):
            return None
        return indicator.feature, str(indicator.category)

    def _largest(self, children: Iterable[Node]) -> Node | None:
        """The child with more rows than any other, if there is one."""
        rows = {child: value_of(self._tree, child).samples or 0 for child in children}
        most = max(rows.values())
        tied = [child for child in rows if rows[child] == most]
        return tied[0] if most and len(tied) == 1 else None
