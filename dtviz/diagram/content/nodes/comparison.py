"""A tree's figures beside those of a test table."""

from collections.abc import Mapping, Sequence

import networkx as nx

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.groups import has_changed, share_has_changed
from dtviz.diagram.content.measure import Measure, rate_of, share_right, shows_weights, size_of
from dtviz.diagram.content.model import Need, NodeSummary, SummaryColumn
from dtviz.diagram.content.wording import Wording
from dtviz.tree.values import MeanValue, NodeValue, pooled, value_of
from dtviz.tree.walk import Node, leaves_of, root_of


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
        now, measure = self._value(nodes), self._measure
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
        now = self._value(nodes)
        level, share = f"{self._level_text(now)} {self._arrow(then, now)}", self._share_arrow(then, now)
        size = f"{self._words('figure.samples', count=weight_text(now.samples or 0))} {share}"
        text = self._wording.join([level.strip(), size.strip()], "facts")
        return self._words("figure.share", label=self._names["test"], amount=text)

    def overall(self) -> str:
        """A sentence on all the rows of the test table."""
        then, now = self._wholes
        if self._measure:
            key, levels = "tested.overall", [self._level_text(then), self._level_text(now)]
        else:
            key, levels = "tested.overall_correct", [percent_text(_share_right(each)) for each in self._trees]
        rows = self._wording.rows(now.samples or 0)
        return self._words(key, rows=rows, then=levels[0], now=levels[1], **self._names)

    def moved(self, ends: Mapping[str, tuple[Sequence[Node], NodeValue]]) -> str:
        """Sentences that name, by their letters, the groups whose rate or mean has changed beyond chance."""
        arrows = {letter: self._arrow(then, self._value(nodes)) for letter, (nodes, then) in ends.items()}
        sentences = []
        for key, arrow in (("rose", "▲"), ("fell", "▼")):
            if letters := sorted(letter for letter in arrows if arrows[letter] == arrow):
                groups = self._words("figure.groups", count=len(letters), letters=self._wording.join(letters))
                sentences.append(self._words(f"tested.{key}", groups=groups))
        return self._wording.sentences(*sentences) or self._words("tested.steady")

    def key(self, name: str) -> str:
        """The sentence that explains the `marks` on the axis, or the `arrows`."""
        return self._words(f"tested.{name}", **self._names)

    def _value(self, nodes: Sequence[Node]) -> NodeValue:
        return pooled([value_of(self._trees[1], node) for node in nodes])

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
