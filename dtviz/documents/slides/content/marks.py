"""Rows of a table as slides show them: chips and bars in their classes' colours, and tinted tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.documents.model import TableRow, TextTable
from dtviz.documents.slides.content.pictures import Chip, Mix, Segment
from dtviz.documents.worked.excerpt import Excerpt
from dtviz.documents.worked.names import Names
from dtviz.graphics.colors import mix
from dtviz.graphics.theme import Theme
from dtviz.learn.criteria import Array
from dtviz.learn.working.scoring import RowSet
from dtviz.table.model import Table
from dtviz.table.values import Label

# Up to this many rows can each be a chip, and be found in the table.
MOST_CHIPS = 34


@dataclass(frozen=True)
class RowMarks:
    """For the rows of one table."""

    table: Table
    names: Names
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
        return Chip(self.names.row_id(self.table, row) if self.has_chips else "", self.color(row), hollow)

    def mix(self, rows: Array, weights: Array) -> Mix:
        """Sorted by class, so that a mix shows at a glance."""
        classes, codes = self.table.classes.values, self.table.classes.codes[rows]
        counts = np.bincount(codes, weights, len(classes)).tolist()
        segments = (Segment(weight_text(n), self.colors[each], n) for each, n in zip(classes, counts, strict=True) if n)
        partial = weights < self._sizes(rows) * (1 - 1e-9)
        order = np.lexsort((rows, codes)).tolist() if self.has_chips else []
        return Mix(tuple(segments), tuple(self.chip(rows[at], bool(partial[at])) for at in order))

    def size(self, rows: RowSet) -> str:
        """How many rows, and their weight where that differs."""
        count = len(rows.rows) if self.table.counts is None else int(self.table.counts[rows.rows].sum())
        if self.table.weights is None and abs(count - rows.samples) < 1e-9:
            return self.names.rows(count)
        return self.names.words("slides.weighing", rows=self.names.rows(count), weight=weight_text(rows.samples))

    def text_table(self, excerpt: Excerpt, weights: Sequence[float] | None = None) -> TextTable:
        """It gets a last column where the rows' counts or `weights` are not all 1."""
        sizes = self._sizes(np.array(excerpt.rows, np.intp))
        shown = sizes if weights is None else np.asarray(weights)
        header, cells = excerpt.header, excerpt.cells
        if (np.abs(shown - 1) > 1e-9).any():
            are_counts = self.table.weights is None and np.allclose(shown, sizes)
            header = (*header, self.names.words("slides.count" if are_counts else "slides.weight"))
            cells = tuple(
                (*line, _exact_weight(size) if self.table.weights is None else weight_text(size))
                for line, size in zip(cells, shown.tolist(), strict=True)
            )
        fills = (None if self.table.is_regression else self.tint(self.color(row)) for row in excerpt.rows)
        return TextTable(header, tuple(map(TableRow, cells, fills)), "l" * len(header))

    def described(self, counts: Sequence[float]) -> str:
        """Class weights in words, for alternative text."""
        words, pairs = self.names.words, zip(self.table.classes.values, counts, strict=True)
        shares = [
            words("figure.share", label=self.names.answer(label), amount=weight_text(n)) for label, n in pairs if n
        ]
        return self.names.phrases.some(shares, 6) or self.names.rows(0)

    def _sizes(self, rows: Array) -> Array:
        sizes = self.table.sizes
        return np.ones(len(rows)) if sizes is None else sizes[rows]


def _exact_weight(weight: float) -> str:
    """Part of a row as a fraction, such as 7/15, so that the sums can be checked."""
    part = Fraction(weight).limit_denominator(99)
    return str(part) if weight < 1 and abs(part - weight) < 1e-9 else weight_text(weight)
