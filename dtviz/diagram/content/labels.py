"""What each node and branch says, and in which colours."""

import logging
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import networkx as nx

from dtviz.diagram.content.choices import has_footnotes, shown_items
from dtviz.diagram.content.formatting import as_question, printable
from dtviz.diagram.content.groups import TableComparison
from dtviz.diagram.content.measure import Measure, measure_of
from dtviz.diagram.content.model import BranchContent, NodeContent
from dtviz.diagram.content.nodes.branches import LONGEST_LABEL, BranchLabel, BranchLabels
from dtviz.diagram.content.nodes.node_rows import NodeRows
from dtviz.diagram.content.nodes.painter import Painter, class_colors
from dtviz.diagram.content.nodes.summaries import Summariser
from dtviz.diagram.content.nodes.value_labels import LabelSettings, ValueLabels, impurities, named_figure
from dtviz.diagram.content.row_groups import group_letters
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, quoted
from dtviz.graphics.colors import ColorScale
from dtviz.graphics.theme import load_theme
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.tree.splits import BranchTest, Split, is_open, name_of, note_of, reason_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, pooled, value_of
from dtviz.tree.walk import Node, leaves_of, preorder, root_of

_FOLDED_TITLE, _MOST_LETTERS = 40, 3

# The nodes that one box stands for: a single node, or leaves that are merged.
Siblings = tuple[Node, ...]


class Labeller:
    """Gives the words and colours of one tree in one style. `in_rows` adds what the table and the outline need.

    `shading` is the measure that colours the tree. It is None where the classes do. `lookalikes` gives for each node
    one whose card, and the look of the branch to it, are the same.
    """

    def __init__(
        self,
        tree: nx.DiGraph,
        twins: Mapping[Node, Node],
        style: Style,
        wording: Wording,
        table: Table | None,
        highlighted: frozenset[Node],
        in_rows: bool,
        color_range: tuple[float, float] | None = None,
        tested: nx.DiGraph | None = None,
    ) -> None:
        self.tree, self.highlighted = tree, highlighted
        self.branches = BranchLabels(tree, twins, wording, in_rows or has_footnotes(tree))
        self.wording, self.words = wording, wording.words
        theme = load_theme(str(style.theme))
        self.theme = theme if wording.is_adverse else replace(theme, scale=theme.neutral_scale)
        self.show = shown_items(self.wording.info, style, self.theme, lambda: self.measure is not None, in_rows)
        self.shading = self.measure if "rate" in self.show or self.wording.info.is_regression else None
        if self.shading and color_range:
            self.shading = replace(self.shading, scale=ColorScale(self.theme.scale, *color_range))
        self.colors = class_colors(self.theme, self.wording, self.shading)
        self.comparison = None if tested is None else TableComparison(tree, tested, wording, self.measure)
        self.summariser = None
        if in_rows:
            leaves = [value_of(tree, leaf) for leaf in leaves_of(tree)]
            self.summariser = Summariser(
                self.wording, self.measure, self.show, value_of(tree, root_of(tree)), leaves, self.comparison
            )
        self._settings = LabelSettings(self.wording, self.show, self.shading, self.colors, self.short)
        self._on_path = Painter(self.theme, is_highlighted=True)
        self._off_path = Painter(self.theme, is_dimmed=bool(highlighted))
        self._asks_for_counts = not {"counts", "percent"}.isdisjoint(style.named)
        self._rows = _rows_for(tree, self.show, table, self.branches)
        tells_twins_apart = highlighted or in_rows or tested or self._rows or "ids" in self.show
        self.lookalikes = {node: node for node in tree} if tells_twins_apart else twins
        self._twins = twins
        self._values: dict[tuple[Siblings, bool], ValueLabels] = {}
        self._shortened = False

    @cached_property
    def measure(self) -> Measure | None:
        return measure_of(self.tree, self.wording, self.theme)

    @cached_property
    def letters(self) -> dict[Node, str]:
        return group_letters(self.tree, self.wording.positive)

    def value(self, nodes: Siblings) -> NodeValue:
        return self._labels(nodes).value

    def split(self, node: Node) -> NodeContent:
        split, labels = split_of(self.tree, node), self._labels((node,))
        title = self.short(self.branches.title(split.feature))
        figures = self.split_figures(split, labels.value, self.show)
        content = labels.node("split", title, labels.painter.card, tuple(figures), self.show)
        if "ties" in self.show and split.ties:
            features = self.wording.some([self.wording.name(each) for each in split.ties], 5)
            content = content._replace(notes=(self.short(self.words("figure.ties", features=features)),))
        if self._rows and "histogram" in self.show:
            colors = {label: labels.painter.color(color) for label, color in self.colors.items()}
            content = content._replace(plot=self._rows.plot(node, colors, labels.painter.color(self.theme.palette[0])))
        return self._for_nodes(content, (node,), labels)

    def split_figures(self, split: Split, value: NodeValue, show: Collection[str]) -> list[str]:
        """How mixed the node is, and how good its split is, as far as the tree knows."""
        wording = self.wording
        figures = [*impurities(value, show, wording)]
        if "gain" in show and isinstance(value, MeanValue):
            figures += named_figure("error_drop", split.gain, wording)
        elif "gain" in show and isinstance(value, ClassValue):
            # Beside a model's Gini impurities, a bare "gain" would be taken for their drop.
            figures += named_figure("information_gain" if wording.info.model else "gain", split.gain, wording)
            if (criterion := wording.info.criterion) in ("gain-ratio", "gini"):
                figures += named_figure(str(criterion), split.score, wording)
        return figures

    def leaf(self, nodes: Siblings) -> NodeContent:
        """One leaf, or merged leaves as one."""
        labels = self._labels(nodes)
        content = labels.leaf
        if is_open(self.tree, node := nodes[0]):
            feature, mark = split_of(self.tree, node).feature, "…" if reason_of(self.tree, node) == "grow" else "?"
            title = mark if feature is None else as_question(self.short(self.wording.name(feature)))
            content = labels.node("leaf", title, labels.painter.card._replace(dashed=True), (), self.show)
        return self._for_nodes(content, nodes, labels)

    def folded(self, nodes: Siblings, hidden: int) -> NodeContent:
        """Stands for `hidden` nodes, with what `nodes` would predict if the tree ended there."""
        labels, count = self._labels(nodes), self._groups_under(nodes) or self.words("figure.hidden", count=hidden)
        if isinstance(value := labels.value, ClassValue) and value.counts and (nodes[1:] or value.prediction is None):
            labels = replace(labels, value=replace(value, prediction=max(value.counts, key=value.counts.__getitem__)))
        show = self.show if self.shading or "percent" in self.show else self.show | {"counts"}
        # A box is folded to save room, so it cuts a long name short.
        answer = labels.answer if len(labels.answer) <= _FOLDED_TITLE else labels.answer[: _FOLDED_TITLE - 1] + "…"
        title, figures = (answer, (count,)) if answer else (count, ())
        return self._for_nodes(labels.node("folded", title, labels.answer_paint, figures, show), nodes[:1], labels)

    def _groups_under(self, nodes: Siblings) -> str:
        """The groups that a folded row stands for. Cards have no letters."""
        if not self.summariser or self.wording.info.boosted:
            return ""
        below = (node for top in nodes for node, _ in preorder(self.tree, top))
        letters = sorted((len(letter), letter) for node in below if (letter := self.letters.get(node)))
        key = "figure.groups" if len(letters) <= _MOST_LETTERS else "figure.group_count"
        return self.words(key, count=len(letters), letters=self.wording.join(letter for _, letter in letters))

    def branch(self, parent: Node, nodes: Siblings, text: str | None = None) -> BranchContent:
        """The branch to `nodes`. `text` stands in for their labels."""
        labels = self.branches.of_split(parent)
        if text is None and len(nodes) == 1:
            label = labels[nodes[0]]
        else:
            text = text or self.wording.join([labels[node].text for node in nodes])
            label = BranchLabel(text, BranchTest("=", text))
        content = self._labels(nodes).branch(self.short(label.text))
        if not self.summariser:
            return content
        condition = self.short(self.branches.condition(parent, label))
        question = self.words("figure.question", condition=condition) if label.is_question else ""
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

    def _labels(self, nodes: Siblings) -> ValueLabels:
        is_off_path = self.highlighted.isdisjoint(nodes)
        key = tuple([self._twins[node] for node in nodes]), is_off_path
        if (labels := self._values.get(key)) is None:
            value = pooled([value_of(self.tree, node) for node in nodes])
            painter = self._off_path if is_off_path else self._on_path
            labels = self._values[key] = ValueLabels(value, painter, self._settings)
        return labels

    def _for_nodes(self, content: NodeContent, nodes: Siblings, labels: ValueLabels) -> NodeContent:
        """Adds what nodes with equal values do not share."""
        name, note = (self.short(printable(of(self.tree, nodes[0]) or "")) for of in (name_of, note_of))
        if name and not nodes[1:]:
            content = content._replace(name=name) if content.title or self.summariser else content._replace(title=name)
        if note and not nodes[1:]:
            content = content._replace(notes=(f"[{note}]", *content.notes))
        if "ids" in self.show or self._rows:
            content = content._replace(notes=(*self._ids(nodes), *content.notes))
        if not self.summariser:
            tested = [self.comparison.note(nodes, labels.value)] if self.comparison else []
            return content._replace(notes=(*tested, *content.notes)) if tested else content
        counts = [*(share.named for share in content.listed), content.unlisted] if self._asks_for_counts else []
        hidden = content.title if content.kind == "folded" and not labels.answer else ""
        summary = self.summariser.summary(labels.value, labels.color, content.kind == "split")._replace(
            is_root=not self.tree.in_degree(nodes[0]),
            ink=labels.painter.card.ink,
            answer="" if self.measure else labels.answer,
            shares=() if self.measure else labels.shares,
            details=tuple(filter(None, [hidden, *content.figures, *counts])),
        )
        if content.kind == "leaf" and not nodes[1:] and len(self.letters) > 1 and not self.wording.info.boosted:
            summary = summary._replace(letter=self.letters[nodes[0]])
        if self.comparison:
            summary = self.comparison.added_to(summary, nodes, labels.value)
        return content._replace(summary=summary)

    def _ids(self, nodes: Siblings) -> Iterator[str]:
        """The ids of the nodes, and of their rows."""
        if "ids" in self.show:
            yield self.words("figure.node", id=self.wording.some([printable(node) for node in nodes], 8))
        ids, total = self._rows.ids(nodes, 20) if self._rows and "rows" in self.show else ([], 0)
        if ids:
            listed = ", ".join([*map(printable, ids), *(["…"] if total > len(ids) else [])])
            yield self.short(self.words("figure.rows", ids=listed, count=total))


def is_marked(tree: nx.DiGraph, node: Node) -> bool:
    """Whether the user has named a node, left it open or put a note on it."""
    return bool(name_of(tree, node) or note_of(tree, node)) or is_open(tree, node)


def _rows_for(tree: nx.DiGraph, show: frozenset[str], table: Table | None, branches: BranchLabels) -> NodeRows | None:
    if not (needs_table := show & {"rows", "histogram"}):
        return None
    if table is None:
        raise OptionError(
            f"{option_text('show', min(needs_table))} needs the rows. Give the table with {option_text('data')}."
        )
    return NodeRows(tree, table, branches.text)
