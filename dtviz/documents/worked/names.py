"""A table's names, cells and conditions, clipped so that they fit a slide or a sheet."""

from collections.abc import Iterable
from dataclasses import dataclass

import networkx as nx

from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.content.words import Words
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.wrap import clip
from dtviz.table.model import Column, Numeric, Table
from dtviz.table.values import Label, number_text
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.splits import BranchTest
from dtviz.tree.walk import Node

_NAME_EMS, _CONDITION_EMS, _WHERE_EMS = 14, 30, 34
_MOST_CONDITIONS = 8
_LONGEST_ID, _IDS_CHECKED = 4, 40


@dataclass(frozen=True)
class Names:
    phrases: Phrases
    fonts: Fonts

    @property
    def words(self) -> Words:
        return self.phrases.words

    @property
    def target(self) -> str:
        return self.short(self.phrases.target)

    def short(self, text: str, ems: float = _NAME_EMS) -> str:
        return clip(text[:200], ems, self.fonts, 1)

    def feature(self, feature: Label) -> str:
        return self.short(self.phrases.name(feature))

    def quoted(self, name: str) -> str:
        """For a name inside a sentence. Chinese has no spaces to set it off, so it gets quotation marks."""
        return self.words("working.quoted", name=name)

    def answer(self, prediction: Label) -> str:
        """A class, or a predicted number."""
        return self.short(self.phrases.answer(prediction))

    def facts(self, *facts: str) -> str:
        return self.phrases.join(filter(None, facts), "facts")

    def rows(self, count: float) -> str:
        return self.words("working.rows", count=weight_text(count))

    def condition(self, condition: Condition, bracket: bool = False) -> str:
        """A long name is clipped first, so that it cannot push the value out."""
        text, feature = self.phrases.condition(condition, bracket=bracket), condition.feature
        return self.short(text.replace(self.phrases.name(feature), self.feature(feature), 1), _CONDITION_EMS)

    def branch(self, tree: nx.DiGraph, node: Node, column: Column, test: BranchTest) -> str:
        """What stands on a branch that leaves `node`."""
        return self.short(self.phrases.branch(column.name, test, conditions_to(tree, node)))

    def question(self, feature: Label, tests: Iterable[BranchTest]) -> str:
        """A two-way split as the condition of its named side."""
        asked = next(test for test in tests if test.op in ("<=", "in"))
        return self.condition(Condition(feature).narrowed(asked._replace(missing=False)))

    def where(self, tree: nx.DiGraph, node: Node) -> str:
        """The nearest conditions on the way to a node."""
        asked = conditions_to(tree, node)
        conditions = [self.condition(each, bracket=len(asked) > 1) for each in asked]
        shown = conditions[-_MOST_CONDITIONS:]
        while len(shown) > 1 and self.fonts.width(self.phrases.join(shown, "and"), 1) > _WHERE_EMS:
            shown = shown[1:]
        return self.phrases.join(shown if shown == conditions else ["…", *shown], "and") or self.words("working.root")

    def row_id(self, table: Table, row: int) -> str:
        """Rows whose serial numbers are long go by their place."""
        short = all(len(table.row_label(each)) <= _LONGEST_ID for each in range(min(len(table), _IDS_CHECKED)))
        return self.short(printable(table.row_label(row)), 3) if short else str(row + 1)

    def cell(self, column: Column, row: int) -> str:
        if column.missing[row]:
            return "?"
        if isinstance(column, Numeric):
            return self.short(number_text(column.numbers[row], column.kind))
        return self.short(self.phrases.value(column.name, column.values[column.codes[row]]))
