"""The labels on a picture's branches, and the note on the values that no branch names.

Together they decide every row. A missing or new value that takes the branch with more rows is left to the note.
Anywhere else, its branch names it, or has a † if training saw neither.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from math import inf
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.choices import has_figures
from dtviz.diagram.content.formatting import as_question
from dtviz.diagram.content.wording import Wording, on_path
from dtviz.table.values import Label
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.splits import THRESHOLD_OPS, BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node

LONGEST_LABEL = 240
_ROOM_FOR_A_NAME = 60  # the outline puts the feature before a label
_UNSEEN_MARK = "†"
_PLAIN_OPS = ("=", *THRESHOLD_OPS)


class BranchLabel(NamedTuple):
    """A branch's text, with the test that it shows.

    It `is_question` if it can stand for its whole split, with "no" leading to the other branch.
    """

    text: str
    test: BranchTest
    is_question: bool = False
    leaves_missing_to_note: bool = False
    leaves_new_to_note: bool = False
    takes_unseen: bool = False


class BranchLabels:
    """Labels the branches of one tree's splits. Only a picture that `has_notes` can explain a mark."""

    def __init__(self, tree: nx.DiGraph, twins: Mapping[Node, Node], wording: Wording, has_notes: bool) -> None:
        self._tree, self._twins, self._wording, self._words = tree, twins, wording, wording.words
        self._has_notes, self._is_typed = has_notes, wording.info.steered and not has_figures(tree)
        self._mark = wording.words("figure.question", condition="")
        self._splits: dict[Node, dict[Node, BranchLabel]] = {}
        # A large tree repeats the same few labels.
        self._plain_labels = cache(self._plain_labels_of)

    def of_split(self, node: Node) -> dict[Node, BranchLabel]:
        if (labels := self._splits.get(node)) is None:
            if plain := self._plain_labels(self._twins[node]):
                labels = dict(zip(self._tree.successors(node), plain, strict=True))
            else:
                labels = self._labels(node, branches_of(self._tree, node))
            self._splits[node] = labels
        return labels

    def title(self, feature: Label) -> str:
        """What a split asks about. It is never a statement, which the figures beside it would seem to describe."""
        if dummy := self._wording.dummy(feature):
            return self._wording.name(dummy[0])
        name, indicator = self._wording.name(feature), self._wording.origin.indicator(feature)
        return as_question(name, self._mark) if self._is_typed or (indicator and indicator.in_words) else name

    def text(self, parent: Node, child: Node) -> str:
        return self.of_split(parent)[child].text

    def condition(self, parent: Node, label: BranchLabel) -> str:
        """A branch's label with its feature, to be read away from the split."""
        feature, test = feature_of(self._tree, parent), label.test
        if test.is_threshold and test.value != inf:
            return self._wording.condition(Condition(feature).narrowed(test))
        return self._words("figure.condition", feature=self._wording.name(feature), label=label.text)

    def notes(self, splits: Iterable[Node]) -> list[str]:
        """What these splits do with the values that their branches do not name."""
        missing = new = shared = marked = False
        for node in splits:
            labels = self.of_split(node).values()
            missing |= any(label.leaves_missing_to_note for label in labels)
            new |= any(label.leaves_new_to_note for label in labels)
            marked |= any(label.takes_unseen for label in labels)
            shared |= not any(test.missing for test in branches_of(self._tree, node).values())
        key = "missing_or_new" if missing and new else "missing" if missing else "new" if new else "shared" * shared
        return [self._words(f"note.{each}", mark=_UNSEEN_MARK) for each in (key, "marked" * marked) if each]

    def _plain_labels_of(self, node: Node) -> list[BranchLabel]:
        """A split's labels if they depend on its tests alone, and otherwise none."""
        feature, tests = feature_of(self._tree, node), branches_of(self._tree, node).values()
        if self._wording.info.model or any(test.op not in _PLAIN_OPS or test.missing for test in tests):
            return []
        return [BranchLabel(self._wording.branch(feature, test), test, test.op != "=") for test in tests]

    def _labels(self, node: Node, tests: dict[Node, BranchTest]) -> dict[Node, BranchLabel]:
        largest = self._largest(tests)
        labels = {child: self._label(node, test, child == largest) for child, test in tests.items()}
        is_two_way = len(tests) == 2 and any(test.is_threshold or test.negated for test in tests.values())
        for child, other in zip(tests, reversed(tests), strict=True):
            # A plain "no" would hide that the other branch takes the missing or new values.
            hides_values = other != largest and (tests[other].missing or tests[other].negated)
            if hides_values or not is_two_way:
                labels[child] = labels[child]._replace(is_question=False)
        return labels

    def _label(self, node: Node, test: BranchTest, is_largest: bool) -> BranchLabel:
        wording, feature = self._wording, feature_of(self._tree, node)
        is_indicator = wording.origin.indicator(feature) is not None  # such a column is never missing
        takes_unseen = (
            not is_largest and test.negated and bool(test.categories) and test.missing and not test.missing_seen
        )
        if not is_largest and not is_indicator and not takes_unseen:
            test = test._replace(missing_seen=True)
        above = () if test.is_threshold or test.op == "=" else conditions_to(self._tree, node)
        if dummy := wording.dummy(feature):
            is_negative = test.is_upper_bound
            text = wording.branch(dummy[0], test._replace(op="!=" if is_negative else "=", value=dummy[1]))
        else:
            is_negative = test.negated and bool(test.categories) and wording.branch_values(feature, test, above)[1]
            text = wording.branch(feature, test, above)
            most = LONGEST_LABEL // 4
            while len(text) > LONGEST_LABEL - _ROOM_FOR_A_NAME and most > 2:  # a list is cut between its names
                most = max(most * 3 // 4, 2)
                text = wording.clipped(str, most).branch(feature, test, above)
        is_negative = is_negative and text != self._words("rule.missing")
        asked = on_path(feature, test, above)
        hides_new = test.negated and bool(asked.none_of) and not is_negative and not wording.takes_rare(asked)
        if takes_unseen:
            text += _UNSEEN_MARK * self._has_notes
        elif hides_new and not is_largest:
            text = self._words("rule.or_new", condition=text)
        leaves_missing = test.missing and is_largest and not is_indicator
        # A "no" to the question "married: no?" would be a double negative.
        said = text.removesuffix(_UNSEEN_MARK), *(() if test.negated else test.categories)
        is_question = not is_negative and not any(wording.says_no(feature, each) for each in said)
        return BranchLabel(text, test, is_question, leaves_missing, hides_new and is_largest, takes_unseen)

    def _largest(self, children: Iterable[Node]) -> Node | None:
        """The child with more rows than any other, if there is one."""
        rows = {child: value_of(self._tree, child).samples or 0 for child in children}
        most = max(rows.values())
        tied = [child for child in rows if rows[child] == most]
        return tied[0] if most and len(tied) == 1 else None
