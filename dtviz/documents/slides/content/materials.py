"""What the slides of one lecture are made from: the solution, its trees, and the rows as chips, bars and tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.documents.model import TableRow, TextTable
from dtviz.documents.slides.content.pictures import CardRow, Chip, Mix, RowCard, TreePicture, describer_for, segments_of
from dtviz.documents.worked.solution import Solution, WorkedSplit, work_split
from dtviz.documents.worked.wording import Excerpt, LessonWording
from dtviz.graphics.colors import mix
from dtviz.graphics.theme import Theme
from dtviz.learn.criteria import Array
from dtviz.learn.working.explain import split_nodes
from dtviz.learn.working.scoring import RowSet
from dtviz.table.model import Table
from dtviz.table.values import Label

# Up to this many rows can each be a chip, and be found in the table.
MOST_CHIPS = 34
# What a table's cells keep clear on their two sides together, at the least.
PADDING_EMS = 0.65


@dataclass(frozen=True)
class RowMarks:
    """Turns the rows of one table into chips, bars and lines of a table."""

    table: Table
    wording: LessonWording
    theme: Theme
    colors: Mapping[Label, str]

    @property
    def has_chips(self) -> bool:
        return self.table.samples == len(self.table) <= MOST_CHIPS

    @property
    def shade(self) -> str:
        """The fill of a table's row that stands out."""
        return mix(self.theme.ink, self.theme.background, 0.08)

    def color(self, row: int) -> str:
        if self.table.is_regression:
            return self.theme.palette[0]
        classes = self.table.classes
        return self.colors.get(classes.values[classes.codes[row]], self.theme.border)

    def tint(self, color: str) -> str:
        return mix(color, self.theme.background, 0.2)

    def chip(self, row: int, hollow: bool = False) -> Chip:
        return Chip(self.wording.row_id(self.table, row) if self.has_chips else "", self.color(row), hollow, int(row))

    def line(self, cells: Iterable[str], stands_out: bool) -> TableRow:
        return TableRow(tuple(cells), self.shade if stands_out else None, stands_out)

    def cards(self, cards: Sequence[RowCard], stacked: bool = True) -> CardRow:
        """Cards that are described by their own words."""
        said = (": ".join(filter(None, (card.title, card.remark, card.figure))) for card in cards)
        return CardRow(tuple(cards), self.wording.facts(*said), stacked)

    def mix(self, rows: Array, weights: Array) -> Mix:
        """Sorted by class, so that a mix shows at a glance."""
        classes, codes = self.table.classes.values, self.table.classes.codes[rows]
        counts = np.bincount(codes, weights, len(classes)).tolist()
        segments = segments_of((self.colors.get(each, self.theme.border) for each in classes), counts)
        partial = weights < self._sizes(rows) * (1 - 1e-9)
        order = np.lexsort((rows, codes)).tolist() if self.has_chips else []
        return Mix(segments, tuple(self.chip(rows[at], bool(partial[at])) for at in order))

    def size(self, rows: RowSet) -> str:
        """How many rows, and their weight where that differs."""
        count = len(rows.rows) if self.table.counts is None else int(self.table.counts[rows.rows].sum())
        if self.table.weights is None and abs(count - rows.samples) < 1e-9:
            return self.wording.row_count(count)
        return self.wording.words(
            "slides.weighing", rows=self.wording.row_count(count), weight=weight_text(rows.samples)
        )

    def text_table(self, excerpt: Excerpt, weights: Sequence[float] | None = None) -> TextTable:
        """It gets a last column where the rows' counts or `weights` are not all 1."""
        sizes = self._sizes(np.array(excerpt.rows, np.intp))
        shown = sizes if weights is None else np.asarray(weights)
        header, cells = excerpt.header, excerpt.cells
        if (np.abs(shown - 1) > 1e-9).any():
            are_counts = self.table.weights is None and np.allclose(shown, sizes)
            header = (*header, self.wording.words("slides.count" if are_counts else "slides.weight"))
            cells = tuple(
                (*line, _exact_weight(size) if self.table.weights is None else weight_text(size))
                for line, size in zip(cells, shown.tolist(), strict=True)
            )
        fills = (None if self.table.is_regression else self.tint(self.color(row)) for row in excerpt.rows)
        return TextTable(header, tuple(map(TableRow, cells, fills)), "l" * len(header))

    def width_in_ems(self, table: TextTable) -> float:
        rows = [TableRow(table.header, bold=True), *table.rows]
        widths = [[self.wording.fonts.width(cell, 1, row.bold) for cell in row.cells] for row in rows]
        return sum(max(column) + PADDING_EMS for column in zip(*widths, strict=True))

    def described(self, counts: Sequence[float]) -> str:
        """Class weights in words, for alternative text."""
        words, pairs = self.wording.words, zip(self.table.classes.values, counts, strict=True)
        shares = [
            words("figure.share", label=self.wording.answer(label), amount=weight_text(n)) for label, n in pairs if n
        ]
        return self.wording.some(shares, 6) or self.wording.row_count(0)

    def _sizes(self, rows: Array) -> Array:
        sizes = self.table.sizes
        return np.ones(len(rows)) if sizes is None else sizes[rows]


def _exact_weight(weight: float) -> str:
    """Part of a row as a fraction, such as 7/15, so that the sums can be checked."""
    part = Fraction(weight).limit_denominator(99)
    return str(part) if weight < 1 and abs(part - weight) < 1e-9 else weight_text(weight)


@dataclass(frozen=True, eq=False)
class TaughtSplit(WorkedSplit):
    """A split, with the marks that stand for its rows."""

    marks: RowMarks

    @property
    def kicker(self) -> str:
        """Where the node is, and how many rows it has."""
        return self.wording.facts(self.where, self.marks.size(self.working))


@dataclass(frozen=True, eq=False)
class Materials(Solution):
    """A solution with its pictures: the `bare` tree before its first split, and the `finished` one.

    `split` is cached. An ensemble draws its samples by `seed`. `coded` names the class that counts as 1, if classes
    became numbers.
    """

    marks: RowMarks
    bare: TreePicture
    finished: TreePicture
    split: Callable[[int], TaughtSplit]
    seed: int = 0
    coded: str = ""

    def picture(self, tree: nx.DiGraph, table: Table | None = None) -> TreePicture:
        """Another tree, whole. `table` is needed only if its target is another."""
        return TreePicture(describer_for(tree, self.style, table or self.table), self.wording, split_nodes(tree))


def materials_for(solution: Solution) -> Materials:
    explanation, wording, style = solution.explanation, solution.wording, solution.style
    grown, finished = (
        describer_for(tree, style, explanation.training) for tree in (explanation.unpruned, explanation.tree)
    )
    marks = RowMarks(solution.table, wording, grown.labeller.theme, grown.labeller.colors)
    trees = TreePicture(grown, wording, frozenset()), TreePicture(finished, wording, split_nodes(explanation.tree))
    split = cache(lambda node: TaughtSplit(**vars(work_split(solution, node)), marks=marks))
    return Materials(explanation, wording, solution.formulas, style, marks, *trees, split)


def phrasebook(solution: Solution, topic: str) -> Callable[..., str]:
    """Fills in the phrases of one topic in slides.toml. Each may name the target, the score and the impurity."""
    wording = solution.wording
    usual = {
        "target": solution.target,
        "score": solution.score_name,
        "impurity": solution.impurity_name,
        "algorithm": wording.words(f"algorithm.{solution.explanation.algorithm.name}"),
    }

    def say(key: str, /, **values: Any) -> str:
        return wording.words(f"slides.{topic}.{key}", **usual | values)

    return say
