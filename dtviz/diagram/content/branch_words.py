"""What stands on each branch, and the note on the values that no branch names.

Together they decide every row. A missing or new value that takes the branch with more rows is left to the note.
Anywhere else, its branch names it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.phrases import Phrases
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node


class BranchText(NamedTuple):
    """`after_feature` is whether `label` follows its feature's name directly, as `≤ 15` does.

    A branch `is_question` if it can stand for its whole split, with "no" leading to the other branch.
    """

    label: str
    after_feature: bool = False
    is_question: bool = False
    leaves_missing_to_note: bool = False
    leaves_new_to_note: bool = False


class BranchWords:
    """With `whole_numbers`, a column of whole numbers reads `≤ 15` and `≥ 16`, not as its threshold is held."""

    def __init__(self, tree: nx.DiGraph, phrases: Phrases, whole_numbers: bool) -> None:
        self._tree, self.phrases, self._words = tree, phrases, phrases.words
        self.whole_numbers = whole_numbers and not is_textbook_tree(phrases.info)
        self._splits: dict[Node, dict[Node, BranchText]] = {}
        self._categories: dict[tuple[object, ...], BranchText] = {}

    def of_split(self, node: Node) -> dict[Node, BranchText]:
        if node not in self._splits:
            feature, tests = feature_of(self._tree, node), branches_of(self._tree, node)
            if len(tests) > 2 and all(test.op == "=" and not test.missing for test in tests.values()):
                self._splits[node] = {child: self._category(feature, test) for child, test in tests.items()}
            else:
                self._splits[node] = self._worded(node, tests)
        return self._splits[node]

    def label(self, parent: Node, child: Node) -> str:
        return self.of_split(parent)[child].label

    def condition(self, parent: Node, label: str, after_feature: bool) -> str:
        """A branch's label with its feature, to be read away from the split."""
        name = self.phrases.name(feature_of(self._tree, parent))
        return f"{name} {label}" if after_feature else self._words("figure.condition", feature=name, label=label)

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
        keys = ["note.missing_or_new" if missing and new else "note.missing" if missing else "note.new"]
        keys = keys if missing or new else []
        return [self._words(key) for key in keys + ["note.shared"] * (shared and not missing)]

    def _category(self, feature: object, test: BranchTest) -> BranchText:
        """Wide splits repeat the same few labels all over a tree."""
        key = (feature, test.value, type(test.value))
        if key not in self._categories:
            self._categories[key] = BranchText(self.phrases.value(feature, test.value))  # type: ignore[arg-type]
        return self._categories[key]

    def _worded(self, node: Node, tests: dict[Node, BranchTest]) -> dict[Node, BranchText]:
        feature, phrases = feature_of(self._tree, node), self.phrases
        largest = self._largest(tests)
        texts: dict[Node, BranchText] = {}
        needs_its_label, is_catch_all = set(), set()
        for child, test in tests.items():
            on_path = self._on_path(child) if test.op == "not in" else None
            if test.is_threshold and self.whole_numbers:
                test = phrases.whole_number_test(feature, test)
            if child != largest:
                test = test._replace(missing_seen=True)
            label = phrases.branch(feature, test, on_path)
            hides_new = False
            if on_path is not None and test.categories:
                reads_missing = phrases.remaining(on_path) == [] and test.missing and test.missing_seen
                if reads_missing or phrases.lists_its_values(test, on_path):
                    hides_new = on_path.one_of is None
                else:
                    is_catch_all.add(child)
            if hides_new and child != largest:
                label = self._words("rule.or_new", condition=label)
            if child != largest and (test.missing or test.negated):
                needs_its_label.add(child)
            texts[child] = BranchText(
                label,
                after_feature=label[:1] in "≤<>≥≠" and (test.is_threshold or test.op == "!="),
                leaves_missing_to_note=test.missing and child == largest,
                leaves_new_to_note=hides_new and child == largest,
            )
        if len(tests) == 2 and any(test.is_threshold or test.negated for test in tests.values()):
            for child, other in zip(tests, reversed(tests), strict=True):
                is_question = child not in is_catch_all and other not in needs_its_label
                texts[child] = texts[child]._replace(is_question=is_question)
        return texts

    def _on_path(self, child: Node) -> Condition:
        feature = feature_of(self._tree, next(self._tree.predecessors(child)))
        return next(each for each in conditions_to(self._tree, child) if each.feature == feature)

    def _largest(self, children: Iterable[Node]) -> Node | None:
        """The child with more rows than any other, if there is one."""
        rows = {child: value_of(self._tree, child).samples or 0 for child in children}
        most = max(rows.values())
        tied = [child for child in rows if rows[child] == most]
        return tied[0] if most and len(tied) == 1 else None
