"""How a tree's groups differ in a test table, and whether by more than chance."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import sqrt
from statistics import NormalDist

import networkx as nx

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.measure import (
    Measure,
    independent_rows,
    rate_of,
    share_right,
    shows_weights,
    size_of,
)
from dtviz.diagram.content.model import Box, Need, NodeSummary, SummaryColumn
from dtviz.diagram.content.wording import Wording
from dtviz.table.values import Label
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, pooled, value_of
from dtviz.tree.walk import Node, leaves_of, root_of

_MOST_NAMED = 26
_FALSE_ALARMS = 0.05
# The standard error of a median of n rows is near this many interquartile ranges over √n (McGill and others, 1978).
_MEDIAN_ERROR = 1.25 / 1.35


class TableComparison:
    """Words how each node differs in `tested`, a copy of the tree that counts the test table's rows.

    A tree of many classes has no `measure`, and is compared by the share of a node's rows that it gets right.
    """

    def __init__(self, tree: nx.DiGraph, tested: nx.DiGraph, wording: Wording, measure: Measure | None) -> None:
        self._wording, self._words, self._measure = wording, wording.words, measure
        self._wholes = value_of(tree, root_of(tree)), value_of(tested, root_of(tested))
        self._trees = tree, tested
        self._names = {key: wording.table_name(key) for key in ("training", "test")}
        self._compared = len(leaves_of(tree))

    @property
    def columns(self) -> tuple[SummaryColumn, ...]:
        words, joined = self._words, SummaryColumn("", is_joined=True)
        share = joined._replace(heading=words("column.weight" if shows_weights(self._wholes[0]) else "column.share"))
        rows = SummaryColumn("", Need.EXTRA), joined._replace(heading=words("column.rows"), need=Need.EXTRA)
        name = self._names["test"]
        return SummaryColumn(name[:1].upper() + name[1:]), joined, SummaryColumn(""), share, joined, *rows

    def added_to(self, summary: NodeSummary, nodes: Sequence[Node], then: NodeValue) -> NodeSummary:
        now, measure = self._value(nodes, then), self._measure
        before, after = map(percent_text, self._shares(then, now))
        if (arrow := self._share_arrow(then, now)) and before == after:  # or the mark would seem to be a mistake
            before, after = (percent_text(share, 1) for share in self._shares(then, now))
        shares = before + " →", after, arrow
        rows = weight_text(then.samples or 0) + " →", weight_text(now.samples or 0)
        cells = (*summary.cells, self._level_text(now), self._arrow(then, now), *shares, *rows)
        number = self._level(now) if measure else None
        spread = measure.spread(now) if measure and number is not None else None
        return summary._replace(cells=cells, tested=number, tested_spread=spread)

    def note(self, nodes: Sequence[Node], then: NodeValue) -> str:
        """The same in one line, for a card."""
        now = self._value(nodes, then)
        level, share = f"{self._level_text(now)} {self._arrow(then, now)}", self._share_arrow(then, now)
        size = f"{self._words('figure.samples', count=weight_text(now.samples or 0))} {share}"
        text = self._wording.join([level.strip(), size.strip()], "facts")
        return self._words("figure.share", label=self._names["test"], amount=text)

    def overview(self, boxes: Sequence[Box]) -> str:
        """Sentences on all the rows of the test table and, if a few letters can name them, on the groups."""
        ends = [box for box in boxes if box.content.kind != "split"]
        lettered = {each.letter: box.key for box in ends if (each := box.content.summary) and each.letter}
        moved = self._moved(lettered) if len(lettered) == len(ends) <= _MOST_NAMED else ""
        return self._wording.sentences(self._overall(), moved)

    def _overall(self) -> str:
        then, now = self._wholes
        if self._measure:
            key, levels = "tested.overall", [self._level_text(then), self._level_text(now)]
        else:
            key, levels = "tested.overall_correct", [percent_text(_share_right(each)) for each in self._trees]
        rows = self._wording.rows(now.samples or 0)
        return self._words(key, rows=rows, then=levels[0], now=levels[1], **self._names)

    def _moved(self, leaves: Mapping[str, Node]) -> str:
        """Sentences that name, by their letters, the groups whose rate or mean has changed beyond chance."""
        tree, tested = self._trees
        arrows = {letter: self._arrow(value_of(tree, leaf), value_of(tested, leaf)) for letter, leaf in leaves.items()}
        sentences = []
        for key, arrow in (("rose", "▲"), ("fell", "▼")):
            if letters := sorted(letter for letter in arrows if arrows[letter] == arrow):
                groups = self._words("figure.groups", count=len(letters), letters=self._wording.join(letters))
                sentences.append(self._words(f"tested.{key}", groups=groups))
        return self._wording.sentences(*sentences) or self._words("tested.steady")

    def key(self, name: str) -> str:
        """The sentence that explains the `marks` on the axis, or the `arrows`."""
        return self._words(f"tested.{name}", **self._names)

    def _value(self, nodes: Sequence[Node], then: NodeValue) -> NodeValue:
        """The nodes' rows in the test table. Those that share a box have its answer."""
        now = pooled([value_of(self._trees[1], node) for node in nodes])
        return replace(now, prediction=then.prediction) if nodes[1:] and isinstance(now, ClassValue) else now

    def _level(self, value: NodeValue) -> float | None:
        """What a node's rows show, which is not what the tree predicts for them."""
        if not self._measure:
            return rate_of(value, value.prediction)
        if isinstance(value, MeanValue) and self._measure.kind == "mean":
            return value.mean if value.samples else None
        return self._measure.of(value)

    def _level_text(self, value: NodeValue) -> str:
        level = self._level(value)
        return "–" if level is None else self._measure.text(level) if self._measure else percent_text(level)

    def _shares(self, then: NodeValue, now: NodeValue) -> tuple[float, float]:
        before, after = (size_of(whole) or 1 for whole in self._wholes)
        return (size_of(then) or 0) / before, (size_of(now) or 0) / after

    def _arrow(self, then: NodeValue, now: NodeValue) -> str:
        measure, before, after = self._measure, self._level(then), self._level(now)
        label = self._wording.positive if measure else then.prediction
        by_median = bool(measure and measure.kind == "median")
        if before is None or after is None or not has_changed(then, now, label, self._compared, by_median):
            return ""
        return "▲" if after > before else "▼"

    def _share_arrow(self, then: NodeValue, now: NodeValue) -> str:
        before, after = shares = self._shares(then, now)
        return "" if not share_has_changed(shares, self._wholes, self._compared) else "▲" if after > before else "▼"


def _share_right(tree: nx.DiGraph) -> float:
    whole = value_of(tree, root_of(tree))
    return sum(share_right(value_of(tree, leaf), whole) for leaf in leaves_of(tree))


def has_changed(then: NodeValue, now: NodeValue, label: Label | None, compared: int, by_median: bool = False) -> bool:
    """Whether a group's rate of `label`, or its mean or median, differs between two tables by more than chance.

    The chance of any false alarm among the `compared` groups is at most 5%.
    """
    rows = _rows(then), _rows(now)
    then, now = ((each.observed or each) if isinstance(each, ScoreValue) else each for each in (then, now))
    if not isinstance(then, MeanValue) or not isinstance(now, MeanValue):
        return _shares_differ(rate_of(then, label), rate_of(now, label), *rows, compared)
    if min(rows) < 2:
        return False
    if by_median:
        if then.median is None or now.median is None or not then.quartiles or not now.quartiles:
            return False
        difference = now.median - then.median
        spreads = [_MEDIAN_ERROR * (high - low) for low, high in (then.quartiles, now.quartiles)]
    elif then.mean is None or now.mean is None or then.sd is None or now.sd is None:
        return False
    else:
        difference, spreads = now.mean - then.mean, [then.sd, now.sd]
    # Pooled where that is the larger, since a few rows can be alike by luck.
    own = sum(spread**2 / (count - 1) for spread, count in zip(spreads, rows, strict=True))
    pooled = sum(spread**2 * count for spread, count in zip(spreads, rows, strict=True)) / (sum(rows) - 2)
    t = student(_critical_z(compared), sum(rows) - 2)
    return abs(difference) > t * sqrt(max(own, pooled * (1 / rows[0] + 1 / rows[1])))


def share_has_changed(shares: tuple[float, float], wholes: tuple[NodeValue, NodeValue], compared: int) -> bool:
    """Whether a group's `shares` of all the rows of two tables differ by more than chance."""
    return _shares_differ(*shares, _rows(wholes[0]), _rows(wholes[1]), compared)


def _shares_differ(first: float | None, second: float | None, rows: float, other_rows: float, compared: int) -> bool:
    """The test of two proportions, with Yates's correction for few rows."""
    if first is None or second is None or not rows or not other_rows:
        return False
    pooled, inverses = (first * rows + second * other_rows) / (rows + other_rows), 1 / rows + 1 / other_rows
    return abs(first - second) - inverses / 2 > _critical_z(compared) * sqrt(max(pooled * (1 - pooled), 0) * inverses)


def _critical_z(compared: int) -> float:
    return NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / compared)


def _rows(value: NodeValue) -> float:
    return independent_rows(value) or value.samples or 0


def student(z: float, freedom: float) -> float:
    """The quantile of Student's t that matches a normal one, by Fisher's series."""
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))
