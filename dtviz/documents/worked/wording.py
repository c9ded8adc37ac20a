"""The words of a lesson: names clipped to fit a slide or a sheet, and the cells of as much of a table as fits."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import precision_for, printable, weight_text
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.text import clip
from dtviz.learn.grower.nodes import OTHER
from dtviz.table.model import UNSEEN, Categorical, Column, Numeric, Table
from dtviz.table.values import TIME_KINDS, Kind, Label, number_text
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import BranchTest
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node

# The longest name, in ems, and the longest list of categories. On paper a student must be able to tell them apart.
_ON_SLIDES, _ON_PAPER = (22, 4), (60, 12)
_WHERE_EMS, _QUESTION_EMS, _MOST_CONDITIONS = 34, 18, 8
_LONGEST_ID, _IDS_CHECKED = 4, 40
_MOST_COLUMNS, _CROWDED_EMS = 20, 14


class LessonWording(Wording):
    """Words a tree together with the rows that it is grown from, and the splits that it passes over."""

    def __init__(self, tree: nx.DiGraph, style: Style, table: Table, on_paper: bool = False) -> None:
        super().__init__(tree, style, table)
        self.fonts, self.whole_target, self.on_paper = Fonts(style.font), self.target, on_paper
        self._clip, (self._ems, self._most_values) = self.short, _ON_PAPER if on_paper else _ON_SLIDES
        columns = (each for each in table.features if isinstance(each, Categorical))
        self.info = replace(self.info, categories={each.name: each.values for each in columns})

    def short(self, text: str, ems: float | None = None) -> str:
        return clip(text[:200], ems or self._ems, self.fonts, 1)

    def value(self, column: Label | None, value: Label) -> str:
        return self.words("working.other") if value == OTHER else super().value(column, value)

    def quoted(self, name: str) -> str:
        """Sets a name off inside a sentence. Chinese has no spaces to do that, and a sheet must be unambiguous."""
        return self.words("slides.quoted" if self.on_paper and " " in name else "working.quoted", name=name)

    def quoted_name(self, feature: Label) -> str:
        name = self.name(feature)
        return self.words("slides.quoted" if " " in name else "working.quoted", name=name)

    def is_short(self, text: str, ems: float) -> bool:
        return self.fonts.width(text, 1) <= ems

    def brief_question(self, feature: Label, tests: Collection[BranchTest]) -> str:
        """A slide has no room for a long list of categories, and gives the feature's name alone."""
        question, is_cut = self.question(feature, tests), any(test.is_threshold for test in tests)
        return question if self.on_paper or is_cut or self.is_short(question, _QUESTION_EMS) else self.name(feature)

    def facts(self, *facts: str) -> str:
        return self.join(filter(None, facts), "facts")

    def row_count(self, count: float) -> str:
        return self.words("working.rows", count=weight_text(count))

    def where(self, tree: nx.DiGraph, node: Node) -> str:
        """The conditions on the way to a node. A slide has room only for the nearest."""
        shown = conditions = self.condition_texts(conditions_to(tree, node))
        if not self.on_paper:
            shown = conditions[-_MOST_CONDITIONS:]
            while len(shown) > 1 and self.fonts.width(self.all_of(shown), 1) > _WHERE_EMS:
                shown = shown[1:]
        return self.all_of(shown if shown == conditions else ["…", *shown]) or self.words("working.root")

    def answer_at(self, tree: nx.DiGraph, node: Node) -> str:
        return self.answer(prediction_at(tree, node))

    def row_ids(self, table: Table, rows: Iterable[int]) -> str:
        return ", ".join(self.row_id(table, row) for row in rows) or self.words("worksheet.none")

    def row_id(self, table: Table, row: int) -> str:
        """Rows whose serial numbers are long go by their place."""
        short = all(len(table.row_label(each)) <= _LONGEST_ID for each in range(min(len(table), _IDS_CHECKED)))
        return self.short(printable(table.row_label(row)), 3) if short else str(row + 1)

    def cell(self, column: Column, row: int, apart_from: Sequence[float] = ()) -> str:
        """A slide rounds a long number, but keeps it apart from those that it is compared with."""
        if column.missing[row]:
            return "?"
        if isinstance(column, Numeric):
            number = column.numbers[row].item()
            number = number if self.on_paper else rounded([number, *apart_from], column.kind)[0]
            return self.short(number_text(number, column.kind))
        return self.value(column.name, OTHER if column.codes[row] == UNSEEN else column.values[column.codes[row]])


def prediction_at(tree: nx.DiGraph, node: Node) -> Label:
    prediction = value_of(tree, node).prediction
    assert prediction is not None, "a learner gives every node one"
    return prediction


def rounded(numbers: Sequence[float], kind: Kind) -> list[float]:
    """To six significant digits or two decimals, or to as many more as tell them apart. Times stay as they are."""
    if kind in TIME_KINDS:
        return list(numbers)
    fewest = max(precision_for(max(map(abs, numbers))) + 3, 2)
    ways = ([round(each, decimals) for each in numbers] for decimals in count(fewest))
    return next(each for each in ways if len(set(each)) == len(set(numbers)))


class Excerpt(NamedTuple):
    """Part of a table, as text. `cells` has a line for each of `rows`: its id, its `features`, and its target."""

    header: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    rows: tuple[int, ...]
    features: tuple[str, ...]


def spread_rows(count: int, most: int) -> list[int]:
    """Evenly over a table, since many are sorted by class."""
    return list(range(count)) if count <= most else np.linspace(0, count - 1, most).round().astype(int).tolist()


def excerpt_of(
    table: Table,
    rows: Sequence[int],
    wording: LessonWording,
    ems: float,
    wanted: Sequence[str] = (),
    padding: float = 1,
) -> Excerpt:
    """Where columns must go, the `wanted` features stay longest, in that order. Each column has `padding` ems."""
    rank = {feature: place for place, feature in enumerate(dict.fromkeys(wanted))}

    def texts(column: Column, clipped: bool) -> list[str]:
        whole = [wording.name(column.name), *(wording.cell(column, row) for row in rows)]
        return [wording.short(text, _CROWDED_EMS) for text in whole] if clipped else whole

    def width(column: Column, clipped: bool) -> float:
        return (
            max(wording.fonts.width(text, 1, not place) for place, text in enumerate(texts(column, clipped))) + padding
        )

    is_crowded = (
        sum(width(each, False) for each in (*table.features[:_MOST_COLUMNS], table.target)) + 2.5 + padding > ems
    )
    room = ems - width(table.target, is_crowded) - 2.5 - padding
    kept: set[str] = set()
    for column in sorted(table.features, key=lambda each: rank.get(each.name, len(rank)))[:_MOST_COLUMNS]:
        if (room := room - width(column, is_crowded)) >= 0 or not kept:
            kept.add(column.name)
    features = [column for column in table.features if column.name in kept]
    ids = [wording.words("working.row"), *(wording.row_id(table, row) for row in rows)]
    header, *cells = zip(ids, *(texts(each, is_crowded) for each in (*features, table.target)), strict=True)
    return Excerpt(header, tuple(cells), tuple(rows), tuple(column.name for column in features))
