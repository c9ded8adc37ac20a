"""What every part of a lesson draws on: the learner's working, and the words, names and colours for it."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.diagram.style import Style, View
from dtviz.documents.math.formulas import Formulas
from dtviz.documents.math.notation import NOTATIONS
from dtviz.documents.request import Request
from dtviz.documents.slides.content.model import Chip, Grid, Heap, Row, Segment
from dtviz.graphics.colors import mix
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.wrap import clip
from dtviz.learn.criteria import Array
from dtviz.learn.working.explain import Explanation, explain
from dtviz.table.model import Column, Numeric, Table
from dtviz.table.values import Label, number_text
from dtviz.tree.rules import Condition, conditions_to
from dtviz.tree.walk import Node

# Up to this many rows can each be a chip, and be found in the table.
MOST_CHIPS = 34
_NAME_EMS, _WHERE_EMS = 14, 34
_MOST_CONDITIONS = 8
_LONGEST_ID = 4


class Teacher:
    def __init__(self, explanation: Explanation, style: Style, notation: str | None) -> None:
        self.explanation, self.table, self.tree = explanation, explanation.training, explanation.unpruned
        self.options, self.style = explanation.options, style
        self.criterion = explanation.algorithm.criterion
        self.describer = Describer(self.tree, style, View(), self.table)
        self.phrases, self.words = self.describer.phrases, self.describer.words
        self.theme, self.colors = self.describer.labeller.theme, self.describer.labeller.colors
        self.fonts = Fonts(style.font)
        self.formulas = Formulas(NOTATIONS[notation or self.words("working.notation")], self.criterion, style.digits)
        self.sentences = self.phrases.sentences
        self.study = cache(explanation.node)
        self.target = self.short(self.phrases.target)
        self.score_name = self.say(f"score.{self.criterion}")

    def say(self, key: str, /, **values: Any) -> str:
        return self.words(f"slides.{key}", **values)

    def short(self, text: str, ems: float = _NAME_EMS) -> str:
        return clip(text[:200], ems, self.fonts, 1)

    def name(self, feature: Label) -> str:
        return self.short(self.phrases.name(feature))

    def outcome(self, label: Label) -> str:
        return self.short(self.phrases.outcome(label))

    def facts(self, *facts: str) -> str:
        return self.phrases.join(filter(None, facts), "facts")

    def rows_text(self, weight: float) -> str:
        return self.say("rows", count=weight_text(weight))

    def condition(self, condition: Condition) -> str:
        """A long name is clipped first, so that it cannot push the value out."""
        text = self.phrases.condition(condition)
        return self.short(text.replace(self.phrases.name(condition.feature), self.name(condition.feature), 1), 30)

    def where(self, node: Node) -> str:
        """The nearest conditions on the way to a node."""
        conditions = [self.condition(each) for each in conditions_to(self.tree, node)]
        shown = conditions[-_MOST_CONDITIONS:]
        while len(shown) > 1 and self.fonts.width(self.phrases.join(shown, "and"), 1) > _WHERE_EMS:
            shown = shown[1:]
        return self.phrases.join(shown if shown == conditions else ["…", *shown], "and") or self.say("root")

    def row_id(self, table: Table, row: int) -> str:
        """A chip has no room for a name, so rows with long ids go by their number."""
        short = all(len(table.row_id(each)) <= _LONGEST_ID for each in range(min(len(table), MOST_CHIPS)))
        return self.short(printable(table.row_id(row)), 3) if short else str(row + 1)

    def cell(self, column: Column, row: int) -> str:
        if column.missing[row]:
            return "?"
        if isinstance(column, Numeric):
            return number_text(column.numbers[row], column.kind)
        return self.phrases.value(column.name, column.values[column.codes[row]])

    def tint(self, label: Label) -> str:
        return mix(self.colors.get(label, self.theme.border), self.theme.background, 0.2)

    def grid(self, table: Table, rows: Iterable[int], features: Sequence[Column]) -> Grid:
        """Rows of a table, tinted by class."""
        columns: list[Column] = [*features, table.target]
        listed = []
        for row in rows:
            cells = (self.row_id(table, row), *(self.short(self.cell(column, row)) for column in columns))
            listed.append(Row(cells, self.tint(table.classes.values[table.classes.codes[row]])))
        header = (self.say("row"), *(self.name(column.name) for column in columns))
        return Grid(header, tuple(listed), "l" * len(header))

    def heap(self, label: str, rows: Array, weights: Array, longest: float) -> Heap:
        """Chips sorted by class, so that a mix shows at a glance; in a long table, a bar."""
        classes, codes = self.table.classes.values, self.table.classes.codes[rows]
        if len(self.table) <= MOST_CHIPS:
            chips = (
                Chip(self.row_id(self.table, rows[at]), self.colors[classes[codes[at]]], bool(weights[at] < 1 - 1e-9))
                for at in np.argsort(codes, kind="stable")
            )
            return Heap(label, chips=tuple(chips))
        counts = np.bincount(codes, weights, len(classes)).tolist()
        bar = [
            Segment(weight_text(n), self.colors[each], n / longest)
            for each, n in zip(classes, counts, strict=True)
            if n
        ]
        return Heap(label, bar=tuple(bar))


def teacher_for(asked: Request[Any]) -> Teacher:
    return Teacher(explain(asked.table, asked.learning, **asked.reading), asked.style, asked.own.notation)
