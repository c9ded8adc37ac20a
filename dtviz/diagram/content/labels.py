"""What each node and branch says, and in which colours."""

import logging
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import percent_text, printable, weight_text
from dtviz.diagram.content.measure import measure_of, shown_counts, shows_weights
from dtviz.diagram.content.model import BranchContent, NodeContent, Paint, Share
from dtviz.diagram.content.node_rows import NodeRows
from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.style import SHOWABLE, Style
from dtviz.errors import OptionError, quoted, unknown
from dtviz.graphics.colors import mix, parse_color
from dtviz.graphics.theme import Theme, load_theme
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import Split, branch_to, feature_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, pooled, value_of
from dtviz.tree.walk import Node

LONGEST_LABEL = 240
_DIMMED = 0.3


class Labeller:
    """Words and colours for one tree in one style. Where some nodes are `highlighted`, all others are dimmed."""

    def __init__(
        self, tree: nx.DiGraph, style: Style, phrases: Phrases, table: Table | None, highlighted: frozenset[Node]
    ) -> None:
        self.tree, self.phrases, self.words, self.highlighted = tree, phrases, phrases.words, highlighted
        self.theme = load_theme(str(style.theme))
        self.colors = _class_colors(self.theme, self.phrases)
        self.measure = measure_of(tree, phrases, self.theme)
        self.show = _shown(self.theme, style)
        self._rows = None
        if needs_table := self.show & {"rows", "histogram"}:
            if table is None:
                raise OptionError(
                    f"{option_text('show', min(needs_table))} needs the rows. "
                    f"Give the table with {option_text('data')}."
                )
            self._rows = NodeRows(tree, table)
        self._shortened = False
        self._shares: dict[tuple[Any, ...], tuple[Share, ...]] = {}

    def split(self, node: Node) -> NodeContent:
        split, value = split_of(self.tree, node), value_of(self.tree, node)
        figures = self.split_figures(split, value, self.show)
        notes = self._notes([node])
        if "ties" in self.show and (ties := split.ties):
            features = self.phrases.some([self.phrases.name(each) for each in ties], 5)
            notes += (self.short(self.words("figure.ties", features=features)),)
        histogram = None
        if self._rows and "histogram" in self.show:
            colors = [self._dim(color, [node]) for color in self.colors.values()]
            histogram = self._rows.histogram(node, dict(zip(self.colors, colors, strict=True)))
        content = NodeContent(
            "split",
            self.short(self.phrases.name(split.feature)),
            self._paint([node], self.theme.card, self.theme.border),
            tuple(filter(None, figures)),
            notes=notes,
            histogram=histogram,
        )
        return self._with_counts(content, [node], value, self.show)

    def split_figures(self, split: Split, value: NodeValue, show: Collection[str]) -> list[str]:
        if isinstance(value, MeanValue):
            return [] if value.mean is None else [self.words("figure.mean", value=self.phrases.number(value.mean))]
        if isinstance(value, ScoreValue):
            return []
        figures = [self.figure("entropy", value.entropy)] if "entropy" in show else []
        if "gain" in show:
            figures.append(self.figure("gain", split.gain))
            if (criterion := self.phrases.info.criterion) in ("gain-ratio", "gini"):
                figures.append(self.figure(str(criterion), split.score))
        return figures

    def leaf(self, nodes: Sequence[Node]) -> NodeContent:
        """One leaf, or sibling leaves of one class as one."""
        value = self.value(nodes)
        prediction, empty = value.prediction, value.samples == 0
        assert prediction is not None
        color = self.colors[prediction] if isinstance(value, ClassValue) and self.theme.leaf_tint else self.theme.border
        fill = self.theme.card if empty else mix(color, self.theme.card, self.theme.leaf_tint)
        paint = self._paint(nodes, fill, color, 1.0)._replace(dashed=empty)
        content = NodeContent("leaf", self.short(self.phrases.answer(prediction)), paint, notes=self._notes(nodes))
        if isinstance(value, MeanValue) and value.sd is not None and "counts" in self.show:
            content = content._replace(figures=(self.words("figure.sd", value=self.phrases.number(value.sd)),))
        if empty or shown_counts(value).keys() <= {prediction}:
            return self._with_counts(content, nodes, value, self.show & {"samples", "counts"} and {"samples"})
        if "entropy" in self.show and isinstance(value, ClassValue) and value.entropy is not None:
            content = content._replace(figures=(self.figure("entropy", value.entropy),))
        return self._with_counts(content, nodes, value, self.show)

    def folded(self, nodes: Sequence[Node], hidden: int) -> NodeContent:
        """Stands for `hidden` nodes, with the class mix of `nodes`."""
        paint = self._paint(nodes, self.theme.card, self.theme.border)
        content = NodeContent("folded", self.words("figure.hidden", count=hidden), paint, notes=self._notes(nodes[:1]))
        return self._with_counts(
            content, nodes, self.value(nodes), self.show if "percent" in self.show else self.show | {"counts"}
        )

    def branch(self, parent: Node, nodes: Sequence[Node], label: str | None = None) -> BranchContent:
        theme, highlighted = self.theme, not self.highlighted.isdisjoint(nodes)
        if label is None:
            label = self.phrases.join([self.branch_label(parent, node) for node in nodes])
        value = self.value(nodes)
        samples, counts = value.size if shows_weights(value) else value.samples, shown_counts(value)
        bands = tuple([(share.ribbon, share.fraction) for share in self._shares_of(counts, nodes, self.show)])
        paint = self._paint(nodes, theme.background, theme.label_border, 0.6)
        color = theme.ink if highlighted else self._dim(theme.border, nodes)
        return BranchContent(self.short(label), paint, color, samples, bands, samples == 0, highlighted)

    def branch_label(self, parent: Node, node: Node) -> str:
        feature, test, on_path = feature_of(self.tree, parent), branch_to(self.tree, node), None
        if test.op == "not in":
            on_path = next(each for each in conditions_to(self.tree, node) if each.feature == feature)
        return self.phrases.branch(feature, test, on_path)

    def short(self, label: str) -> str:
        if len(label) <= LONGEST_LABEL:
            return label
        if not self._shortened:
            self._shortened = True
            logging.getLogger("dtviz").warning(
                f"Labels such as {quoted(label)} are cut to {LONGEST_LABEL} characters in pictures. "
                f"{option_text('rename')} gives them a shorter name."
            )
        # The middle goes, since long labels that begin alike often differ at the end.
        return label[: LONGEST_LABEL - 41] + "…" + label[-40:]

    def figure(self, name: str, number: float | None) -> str:
        return "" if number is None else self.words(f"figure.{name}", value=self.phrases.figure(number))

    def _notes(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        notes = []
        if "ids" in self.show:
            notes.append(self.words("figure.node", id=self.phrases.some([printable(node) for node in nodes], 8)))
        if self._rows and "rows" in self.show and (ids := self._rows.ids(nodes, 20)).first:
            listed = ", ".join([*map(printable, ids.first), *(["…"] if ids.total > len(ids.first) else [])])
            notes.append(self.short(self.words("figure.rows", ids=listed, count=ids.total)))
        return tuple(notes)

    def value(self, nodes: Sequence[Node]) -> NodeValue:
        return pooled([value_of(self.tree, node) for node in nodes])

    def _with_counts(
        self, content: NodeContent, nodes: Sequence[Node], value: NodeValue, show: frozenset[str] | set[str]
    ) -> NodeContent:
        samples, counts = value.samples, shown_counts(value)
        if "samples" in show and samples is not None:
            content = content._replace(samples=self.words("figure.samples", count=weight_text(samples)))
        if "counts" not in show and "percent" not in show:
            return content
        if shows_weights(value):
            show = (show - {"counts"}) | {"percent"}
        shares = listed = self._shares_of(counts, nodes, show)
        name_classes = len(self.colors) > self.theme.distinct
        most = 3 if name_classes else 8
        unlisted = ""
        if len(shares) > most:
            listed = tuple(sorted(shares, key=lambda share: -share.fraction)[: most - 1])
            unlisted = self.words("figure.more", count=len(shares) - len(listed))
        bar = shares if self.theme.legend else ()
        return content._replace(shares=bar, listed=listed, unlisted=unlisted, name_classes=name_classes or not bar)

    def _shares_of(
        self, counts: Mapping[Label, float], nodes: Sequence[Node], show: frozenset[str] | set[str]
    ) -> tuple[Share, ...]:
        highlighted = self.highlighted and not self.highlighted.isdisjoint(nodes)
        key = (highlighted, "counts" in show, "percent" in show, *counts.items())
        if key not in self._shares:
            total = sum(counts.values())
            in_order = (label for label in self.colors if label in counts)
            self._shares[key] = tuple(self._share(label, counts[label], total, nodes, show) for label in in_order)
        return self._shares[key]

    def _share(
        self, label: Label, weight: float, total: float, nodes: Sequence[Node], show: frozenset[str] | set[str]
    ) -> Share:
        amount = weight_text(weight)
        if "percent" in show:
            percent = percent_text(weight / total)
            amount = self.words("figure.both", count=amount, percent=percent) if "counts" in show else percent
        name, color = self.short(self.phrases.outcome(label)), self._dim(self.colors[label], nodes)
        ribbon = mix(color, self.theme.background, 0.85 if self.highlighted else self.theme.ribbon_tint)
        return Share(name, weight / total, amount, self.words("figure.share", label=name, amount=amount), color, ribbon)

    def _paint(self, nodes: Sequence[Node], fill: str, stroke: str, stroke_width: float = 0.8) -> Paint:
        ink, muted = self.theme.ink, self.theme.muted
        if not self.highlighted:
            return Paint(fill, stroke, ink, muted, stroke_width)
        if not self.highlighted.isdisjoint(nodes):
            return Paint(fill, ink, ink, muted, stroke_width * 2)
        # Words fade less than shapes, so that the other branches can still be read.
        faded = mix(ink, self.theme.background, 0.48)
        return Paint(self._dim(fill, nodes), self._dim(stroke, nodes), faded, faded, stroke_width)

    def _dim(self, color: str, nodes: Sequence[Node]) -> str:
        return (
            mix(color, self.theme.background, _DIMMED)
            if self.highlighted and self.highlighted.isdisjoint(nodes)
            else color
        )


def _class_colors(theme: Theme, phrases: Phrases) -> dict[Label, str]:
    """In class order."""
    assigned, chosen = theme.class_colors(phrases.classes), phrases.chosen_colors
    colors = {label: assigned[label] for label in phrases.classes}
    for label, text in chosen.items():
        color = parse_color(text)
        # The class that had this colour takes the freed one, or the two would look the same.
        rival = next((each for each in colors if colors[each] == color and each not in chosen), label)
        colors[rival] = colors[label]
        colors[label] = color
    return colors


def _shown(theme: Theme, style: Style) -> frozenset[str]:
    adds = style.show is None or any("+" in str(each) for each in style.show)
    names = [*(theme.show if adds else ()), *style.named]
    for name in names:
        if name not in SHOWABLE:
            raise OptionError(unknown(f"{option_text('show')} choice", name, SHOWABLE))
    return frozenset(names)
