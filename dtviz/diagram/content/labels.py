"""What each node and branch says, and in which colours."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import networkx as nx

from dtviz.diagram.content.branch_words import BranchWords
from dtviz.diagram.content.choices import shown_items
from dtviz.diagram.content.formatting import percent_text, printable, weight_text
from dtviz.diagram.content.measure import measure_of, rate_of, shown_counts, shows_weights
from dtviz.diagram.content.model import BranchContent, NodeContent, NodeSummary, Paint, Share
from dtviz.diagram.content.node_rows import NodeRows
from dtviz.diagram.content.painter import Painter, class_colors
from dtviz.diagram.content.summaries import Summariser
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, quoted
from dtviz.graphics.colors import mix
from dtviz.graphics.theme import load_theme
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.splits import Split, feature_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, pooled, value_of
from dtviz.tree.walk import Node, leaves_of, root_of

LONGEST_LABEL = 240
# A class colours a row of the table only where it has this share of the rows.
_DOMINANT = 0.6


class Labeller:
    """Words and colours for one tree in one style. `in_rows` adds what the table and the outline need.

    `shading` is the measure that colours the tree. It is None where the classes do.
    """

    def __init__(
        self,
        tree: nx.DiGraph,
        style: Style,
        branch_words: BranchWords,
        table: Table | None,
        highlighted: frozenset[Node],
        in_rows: bool,
    ) -> None:
        self.tree, self.branch_words, self.highlighted = tree, branch_words, highlighted
        self.phrases, self.words = branch_words.phrases, branch_words.phrases.words
        self.theme = load_theme(str(style.theme))
        self.measure = measure_of(tree, self.phrases, self.theme)
        self.show = shown_items(self.phrases.info, style, self.theme, self.measure is not None, in_rows)
        self.shading = self.measure if "rate" in self.show or self.phrases.info.is_regression else None
        self.colors = class_colors(self.theme, self.phrases, self.shading)
        self.summariser = None
        if in_rows:
            leaves = [value_of(tree, leaf) for leaf in leaves_of(tree)]
            self.summariser = Summariser(self.phrases, self.measure, self.show, value_of(tree, root_of(tree)), leaves)
        self._painter = Painter(self.theme, highlighted)
        self._asks_for_counts = not {"counts", "percent"}.isdisjoint(style.named)
        self._rows = _rows_for(tree, self.show, table, branch_words)
        self._shortened = False

    def value(self, nodes: Sequence[Node]) -> NodeValue:
        return pooled([value_of(self.tree, node) for node in nodes])

    def split(self, node: Node) -> NodeContent:
        split, value = split_of(self.tree, node), value_of(self.tree, node)
        notes = self._notes([node])
        if "ties" in self.show and (ties := split.ties):
            features = self.phrases.some([self.phrases.name(each) for each in ties], 5)
            notes += (self.short(self.words("figure.ties", features=features)),)
        plot = None
        if self._rows and "histogram" in self.show:
            colors = {label: self._painter.color(color, [node]) for label, color in self.colors.items()}
            plot = self._rows.plot(node, colors, self._painter.color(self.theme.palette[0], [node]))
        content = NodeContent(
            "split",
            self.short(self.phrases.name(split.feature)),
            self._painter.paint([node], self.theme.card, self.theme.border),
            tuple(filter(None, self.split_figures(split, value, self.show))),
            notes=notes,
            plot=plot,
        )
        return self._with_value(content, [node], value, self.show)

    def split_figures(self, split: Split, value: NodeValue, show: Collection[str]) -> list[str]:
        """How mixed the node is, and how good its split is. Those that the tree does not hold are empty."""
        if isinstance(value, MeanValue) and "gain" in show and split.gain is not None:
            return [self.words("figure.error_drop", value=self.phrases.figure(split.gain))]
        if not isinstance(value, ClassValue):
            return []
        figures = self._impurities(value, show)
        if "gain" in show:
            figures.append(self.figure("gain", split.gain))
            if (criterion := self.phrases.info.criterion) in ("gain-ratio", "gini"):
                figures.append(self.figure(str(criterion), split.score))
        return figures

    def leaf(self, nodes: Sequence[Node]) -> NodeContent:
        """One leaf, or sibling leaves of one class as one."""
        value = self.value(nodes)
        assert value.prediction is not None
        paint = self._answer_paint(nodes, value)
        content = NodeContent("leaf", self._answer(value.prediction), paint, notes=self._notes(nodes))
        if value.samples == 0 or shown_counts(value).keys() <= {value.prediction}:  # counts would repeat the size
            return self._with_value(content, nodes, value, {"samples"} if self.show & {"samples", "counts"} else ())
        if isinstance(value, ClassValue):
            content = content._replace(figures=tuple(filter(None, self._impurities(value, self.show))))
        return self._with_value(content, nodes, value, self.show)

    def folded(self, nodes: Sequence[Node], hidden: int) -> NodeContent:
        """Stands for `hidden` nodes, with what `nodes` would predict if the tree ended there."""
        value, count = self.value(nodes), self.words("figure.hidden", count=hidden)
        if isinstance(value, ClassValue) and value.counts and (nodes[1:] or value.prediction is None):
            value = replace(value, prediction=max(value.counts, key=value.counts.__getitem__))
        paint, notes = self._answer_paint(nodes, value), self._notes(nodes[:1])
        if value.prediction is None:
            content = NodeContent("folded", count, paint, notes=notes)
        else:
            content = NodeContent("folded", self._answer(value.prediction), paint, (count,), notes=notes)
        shows_mix = self.shading or "percent" in self.show
        return self._with_value(content, nodes, value, self.show if shows_mix else self.show | {"counts"})

    def branch(self, parent: Node, nodes: Sequence[Node], label: str | None = None) -> BranchContent:
        """`label` stands in for those of the `nodes`."""
        theme, value, highlighted = self.theme, self.value(nodes), self._painter.is_highlighted(nodes)
        texts = [self.branch_words.of_split(parent)[node] for node in nodes]
        label = self.short(label or self.phrases.join([text.label for text in texts]))
        flow = value.size if shows_weights(value) else value.samples
        if self.shading:
            bands: tuple[tuple[str, float], ...] = ((self._color(nodes, value), 1.0),)
        else:
            bands = tuple((share.ribbon, share.fraction) for share in self._shares(shown_counts(value), nodes, ()))
        paint = self._painter.paint(nodes, theme.background, theme.label_border, 0.6)
        color = theme.ink if highlighted else self._painter.color(theme.border, nodes)
        content = BranchContent(label, paint, color, flow, bands, flow == 0, highlighted)
        if not self.summariser:
            return content
        condition = (
            self.branch_words.condition(feature_of(self.tree, parent), label) if nodes[1:] else texts[0].condition
        )
        condition = self.short(condition)
        question = self.words("figure.question", condition=condition) if texts[0].is_question and not nodes[1:] else ""
        return content._replace(condition=condition, question=question)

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

    def _impurities(self, value: ClassValue, show: Collection[str]) -> list[str]:
        figures = [self.figure("entropy", value.entropy)] if "entropy" in show else []
        return figures + ([self.figure("node_gini", value.gini)] if "gini" in show else [])

    def _answer(self, prediction: Label) -> str:
        if self.phrases.info.boosted:
            return self.phrases.prediction(prediction)
        if "rate" in self.show and not self.phrases.info.is_regression:
            return self.short(self.phrases.class_name(prediction))
        return self.short(self.phrases.answer(prediction))

    def _answer_paint(self, nodes: Sequence[Node], value: NodeValue) -> Paint:
        theme, painter, empty = self.theme, self._painter, value.samples == 0
        number = self.shading.of(value) if self.shading else None
        if self.shading and number is not None and theme.leaf_tint and not empty:
            return painter.solid(nodes, self.shading.color(number))
        if isinstance(value, ClassValue) and value.prediction is not None and theme.leaf_tint and not self.shading:
            color = self.colors[value.prediction]
            paint = painter.paint(nodes, theme.card if empty else mix(color, theme.card, theme.leaf_tint), color, 1.0)
        else:
            paint = painter.paint(nodes, theme.card, theme.border, 1.0)
        return paint._replace(dashed=empty)

    def _color(self, nodes: Sequence[Node], value: NodeValue) -> str:
        """One colour for all of a node's rows: by its rate or mean, or else by a class that dominates it."""
        theme, counts = self.theme, shown_counts(value)
        color = mix(theme.border, theme.background, 0.5)
        if self.shading:
            color = color if (number := self.shading.of(value)) is None else self.shading.color(number)
        elif counts and max(counts.values()) >= _DOMINANT * sum(counts.values()):
            color = mix(self.colors[max(counts, key=counts.__getitem__)], theme.background, 0.7)
        return self._painter.color(color, nodes)

    def _notes(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        notes = []
        if "ids" in self.show:
            notes.append(self.words("figure.node", id=self.phrases.some([printable(node) for node in nodes], 8)))
        if self._rows and "rows" in self.show and (ids := self._rows.ids(nodes, 20)).first:
            listed = ", ".join([*map(printable, ids.first), *(["…"] if ids.total > len(ids.first) else [])])
            notes.append(self.short(self.words("figure.rows", ids=listed, count=ids.total)))
        return tuple(notes)

    def _with_value(
        self, content: NodeContent, nodes: Sequence[Node], value: NodeValue, show: Collection[str]
    ) -> NodeContent:
        """Adds the node's size, its rate or mean, and its classes."""
        size = ""
        if "samples" in show and value.samples is not None:
            size = self.words("figure.samples", count=weight_text(value.samples))
        elif "samples" in show and isinstance(value, ScoreValue) and value.cover is not None:
            size = self.words("figure.cover", value=weight_text(value.cover))
        content = content._replace(samples=size, lead=self._lead(value, content.kind == "split"))
        if "counts" in show or "percent" in show:
            shares = listed = self._shares(shown_counts(value), nodes, ("percent",) if shows_weights(value) else show)
            has_many_classes = len(self.colors) > self.theme.distinct
            most, unlisted = 3 if has_many_classes else 8, ""
            if len(shares) > most:
                listed = tuple(sorted(shares, key=lambda share: -share.fraction)[: most - 1])
                unlisted = self.words("figure.more", count=len(shares) - len(listed))
            bar = shares if self.theme.legend else ()
            # Where the legend explains a scale, nothing else would say which class a figure belongs to.
            name_classes = has_many_classes or not bar or self.shading is not None
            content = content._replace(shares=bar, listed=listed, unlisted=unlisted, name_classes=name_classes)
        return content._replace(summary=self._summary(content, nodes, value)) if self.summariser else content

    def _summary(self, content: NodeContent, nodes: Sequence[Node], value: NodeValue) -> NodeSummary:
        assert self.summariser
        counts = [*(share.named for share in content.listed), content.unlisted] if self._asks_for_counts else []
        is_unanswered = content.kind == "folded" and value.prediction is None
        details = [content.title if is_unanswered else "", *content.figures, *counts]
        return self.summariser.summary(value, self._color(nodes, value))._replace(
            answer="" if self.measure or value.prediction is None else self._answer(value.prediction),
            shares=() if self.measure else self._shares(shown_counts(value), nodes, ()),
            is_root=not self.tree.in_degree(nodes[0]),
            ink=self._painter.paint(nodes, self.theme.card, self.theme.border).ink,
            details=tuple(filter(None, details)),
        )

    def _lead(self, value: NodeValue, is_split: bool) -> str:
        """The rate or the mean. A leaf's title is its mean already, so it gives its spread."""
        phrases, positive = self.phrases, self.phrases.positive
        observed = value.observed if isinstance(value, ScoreValue) else value
        if not self.shading or value.samples == 0:
            return ""
        if isinstance(observed, MeanValue):
            if observed.mean is not None and (is_split or not self.shading.is_mean):
                return self.words("figure.mean", value=phrases.observed_mean(observed.mean))
            has_sd = observed.sd is not None and "rate" in self.show
            return self.words("figure.sd", value=phrases.spread(observed.sd or 0)) if has_sd else ""
        if positive is None or (rate := rate_of(value, positive)) is None:
            return ""
        text, name = self.shading.text(rate) if observed is value else percent_text(rate), phrases.class_name(positive)
        return self.words(
            "figure.rate" if name == phrases.outcome(positive) else "figure.rate_with", rate=text, name=name
        )

    def _shares(self, counts: Mapping[Label, float], nodes: Sequence[Node], show: Collection[str]) -> tuple[Share, ...]:
        total, shares = sum(counts.values()), []
        for label in filter(counts.__contains__, self.colors):
            amount, fraction = weight_text(counts[label]), counts[label] / total
            if "percent" in show:
                percent = percent_text(fraction)
                amount = self.words("figure.both", count=amount, percent=percent) if "counts" in show else percent
            name, color = self.short(self.phrases.outcome(label)), self._painter.color(self.colors[label], nodes)
            ribbon = mix(color, self.theme.background, 0.85 if self.highlighted else self.theme.ribbon_tint)
            named = self.words("figure.share", label=name, amount=amount)
            shares.append(Share(name, fraction, amount, named, color, ribbon))
        return tuple(shares)


def _rows_for(
    tree: nx.DiGraph, show: frozenset[str], table: Table | None, branch_words: BranchWords
) -> NodeRows | None:
    if not (needs_table := show & {"rows", "histogram"}):
        return None
    if table is None:
        raise OptionError(
            f"{option_text('show', min(needs_table))} needs the rows. Give the table with {option_text('data')}."
        )
    return NodeRows(tree, table, branch_words.label)
