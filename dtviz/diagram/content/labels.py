"""What each node and branch says, and in which colours."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx

from dtviz.diagram.content.branches import LONGEST_LABEL, BranchLabel, BranchLabels
from dtviz.diagram.content.choices import has_footnotes, shown_items
from dtviz.diagram.content.comparison import TableComparison
from dtviz.diagram.content.formatting import as_question, percent_text, printable, weight_text
from dtviz.diagram.content.groups import group_letters
from dtviz.diagram.content.measure import Measure, measure_of, rate_of, shown_counts, shows_weights, size_of
from dtviz.diagram.content.model import BranchContent, NodeContent, NodeKind, Paint, Share
from dtviz.diagram.content.node_rows import NodeRows
from dtviz.diagram.content.summaries import Summariser
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, log, quoted
from dtviz.graphics.colors import ColorScale, contrast, ink_on, mix, parse_color
from dtviz.graphics.theme import Theme, load_theme
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest, Split, is_open, name_of, note_of, reason_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, pooled, value_of
from dtviz.tree.walk import Node, preorder

_FOLDED_TITLE, _MOST_LETTERS = 40, 3

# The nodes that one box stands for: a single node, or leaves that are merged.
Siblings = tuple[Node, ...]
# A class colours a row of the table only where it has this share of the rows.
_DOMINANT = 0.6
_DIMMED = 0.3
# Words fade less than shapes, so that the other branches can still be read.
_DIMMED_TEXT = 0.48


@dataclass(frozen=True)
class Painter:
    """Colours the nodes on a highlighted path, or dims those beside it, or colours a tree with no such path."""

    theme: Theme
    is_highlighted: bool = False
    is_dimmed: bool = False

    def color(self, color: str) -> str:
        return mix(color, self.theme.background, _DIMMED) if self.is_dimmed else color

    def ribbon(self, color: str) -> str:
        has_path = self.is_highlighted or self.is_dimmed
        return mix(color, self.theme.background, 0.85 if has_path else self.theme.ribbon_tint)

    def paint(self, fill: str, stroke: str, stroke_width: float = 0.8) -> Paint:
        theme = self.theme
        if self.is_dimmed:
            faded = mix(theme.ink, theme.background, _DIMMED_TEXT)
            return Paint(self.color(fill), self.color(stroke), faded, faded, stroke_width)
        if self.is_highlighted:
            return Paint(fill, theme.ink, theme.ink, theme.muted, stroke_width * 2)
        return Paint(fill, stroke, theme.ink, theme.muted, stroke_width)

    @cached_property
    def card(self) -> Paint:
        return self.paint(self.theme.card, self.theme.border)

    @cached_property
    def label(self) -> Paint:
        """The paint of the words on a branch."""
        return self.paint(self.theme.background, self.theme.label_border, 0.6)

    @cached_property
    def line(self) -> str:
        """The colour of a branch that is no ribbon."""
        return self.theme.ink if self.is_highlighted else self.color(self.theme.border)

    def solid(self, fill: str) -> Paint:
        """The paint of a shape in a full colour, whose words are white or black to suit it."""
        if self.is_dimmed:  # faint words need a fainter ground than a bar or a ribbon has
            fill = mix(fill, self.theme.background, 0.55)
        paint = self.paint(fill, mix(self.theme.ink, fill, 0.14), 0.7)
        return paint if self.is_dimmed else paint._replace(ink=ink_on(fill), muted=ink_on(fill))


def _class_colors(theme: Theme, wording: Wording, rate: Measure | None) -> dict[Label, str]:
    """Each class's colour. Where colour shows the `rate` of one of two classes, they take the ends of its scale."""
    assigned, chosen = theme.class_colors(wording.classes), wording.chosen_colors
    if rate and len(assigned) == 2:
        low, high = rate.scale.stops[0], rate.scale._replace(low=0, high=1).color(0.8)
        assigned = {label: high if label == wording.positive else low for label in assigned}
    colors = {label: assigned[label] for label in wording.classes}
    for label, text in chosen.items():
        color = parse_color(text)
        # The class that had this colour takes the freed one, or the two would look the same.
        rival = next((each for each in colors if colors[each] == color and each not in chosen), label)
        colors[rival] = colors[label]
        colors[label] = color
    return colors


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
        self.show = shown_items(wording.info, style, self.theme, lambda: self.measure is not None, in_rows)
        self.shading = self.measure if "rate" in self.show or wording.info.is_regression else None
        if self.shading and color_range:
            self.shading = replace(self.shading, scale=ColorScale(self.theme.scale, *color_range))
        self.colors = _class_colors(self.theme, wording, self.shading)
        self.comparison = None if tested is None else TableComparison(tree, tested, wording, self.measure)
        self.summariser = Summariser(tree, wording, self.measure, self.show, self.comparison) if in_rows else None
        self._on_path = Painter(self.theme, is_highlighted=True)
        self._off_path = Painter(self.theme, is_dimmed=bool(highlighted))
        self._asks_for_counts = not {"counts", "percent"}.isdisjoint(style.named)
        self._rows = _rows_for(tree, self.show, table, self.branches)
        tells_twins_apart = highlighted or in_rows or tested or self._rows or "ids" in self.show
        self.lookalikes = {node: node for node in tree} if tells_twins_apart else twins
        self._twins = twins
        self._values: dict[tuple[Siblings, bool], _ValueLabels] = {}
        self._shortened = False

    @cached_property
    def measure(self) -> Measure | None:
        return measure_of(self.tree, self.wording, self.theme)

    @cached_property
    def letters(self) -> dict[Node, str]:
        return group_letters(self.tree, self.wording.positive)

    @cached_property
    def class_names(self) -> dict[Label, str]:
        return {label: self.short(self.wording.outcome(label)) for label in self.colors}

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
        figures = [*_impurities(value, show, wording)]
        if "gain" in show and isinstance(value, MeanValue):
            figures += _named_figure("error_drop", split.gain, wording)
        elif "gain" in show and isinstance(value, ClassValue):
            # Beside a model's Gini impurities, a bare "gain" would be taken for their drop.
            figures += _named_figure("information_gain" if wording.info.model else "gain", split.gain, wording)
            if (criterion := wording.info.criterion) in ("gain-ratio", "gini"):
                figures += _named_figure(str(criterion), split.score, wording)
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
        return self._for_nodes(labels.node("folded", title, labels.answer_paint, figures, show), nodes, labels)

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
            log.warning(
                f"Labels such as {quoted(label)} are cut to {LONGEST_LABEL} characters in pictures. "
                f"{option_text('rename')} gives them a shorter name."
            )
        # The middle goes, since long labels that begin alike often differ at the end.
        return label[: LONGEST_LABEL - 41] + "…" + label[-40:]

    def _labels(self, nodes: Siblings) -> "_ValueLabels":
        is_off_path = self.highlighted.isdisjoint(nodes)
        key = tuple([self._twins[node] for node in nodes]), is_off_path
        if (labels := self._values.get(key)) is None:
            value = pooled([value_of(self.tree, node) for node in nodes])
            painter = self._off_path if is_off_path else self._on_path
            labels = self._values[key] = _ValueLabels(value, painter, self)
        return labels

    def _for_nodes(self, content: NodeContent, nodes: Siblings, labels: "_ValueLabels") -> NodeContent:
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


@dataclass(eq=False)
class _ValueLabels:
    """All that a picture says of one value. Many nodes of a large tree have equal values, and share one of these."""

    value: NodeValue
    painter: Painter
    labeller: Labeller

    @cached_property
    def leaf(self) -> NodeContent:
        value, show = self.value, self.labeller.show
        if value.samples == 0 or shown_counts(value).keys() <= {value.prediction}:  # counts would repeat the size
            size = {"samples"} if show & {"samples", "counts"} else ()
            return self.node("leaf", self.answer, self.answer_paint, (), size)
        return self.node("leaf", self.answer, self.answer_paint, _impurities(value, show, self.labeller.wording), show)

    def branch(self, label: str) -> BranchContent:
        """The branch that leads to these rows."""
        painter, flow = self.painter, size_of(self.value)
        return BranchContent(label, painter.label, painter.line, flow, self._bands, flow == 0, painter.is_highlighted)

    @cached_property
    def _bands(self) -> tuple[tuple[str, float], ...]:
        if self.labeller.shading and size_of(self.value) is not None:
            return ((self._visible(self.color), 1.0),)
        return tuple([(share.ribbon, share.fraction) for share in self.shares])

    def _visible(self, color: str) -> str:
        """A ribbon has no outline, so the palest colours are darkened."""
        theme = self.painter.theme
        is_pale = contrast(color, theme.background) < 1.4 and not self.painter.is_dimmed
        return mix(theme.ink, color, 0.1) if is_pale else color

    def node(
        self, kind: NodeKind, title: str, paint: Paint, figures: tuple[str, ...], show: Collection[str]
    ) -> NodeContent:
        """A node's content, with the size, the rate or mean, and the classes that `show` asks for."""
        size, lead = self._size() if "samples" in show else "", self._lead(kind == "split")
        if self.value.true_mean is not None and (kind != "split" or isinstance(self.value, MeanValue)):
            lead = self.labeller.wording.join(filter(None, [lead, self.labeller.wording.observed(self.value)]), "facts")
        if "counts" not in show and "percent" not in show:
            return NodeContent(kind, title, paint, figures, size, lead=lead)
        theme, shares, unlisted = self.painter.theme, self.shares, ""
        has_many_classes = len(self.labeller.colors) > theme.distinct
        listed, most = shares, 3 if has_many_classes else 8
        if len(shares) > most:
            listed = tuple(sorted(shares, key=lambda share: -share.fraction)[: most - 1])
            unlisted = self.labeller.words("figure.more", count=len(shares) - len(listed))
        bar = shares if theme.legend else ()
        # Where the legend explains a scale, nothing else would say which class a figure belongs to.
        name_classes = has_many_classes or not bar or self.labeller.shading is not None
        return NodeContent(kind, title, paint, figures, size, bar, listed, unlisted, name_classes, lead=lead)

    @property
    def answer(self) -> str:
        """What the node predicts. Empty for a split that predicts nothing."""
        wording, prediction = self.labeller.wording, self.value.prediction
        if prediction is None:
            return ""
        if wording.info.boosted:
            return wording.prediction(prediction)
        names_target = "rate" in self.labeller.show and not wording.info.is_regression
        return self.labeller.short(wording.class_name(prediction) if names_target else wording.answer(prediction))

    @property
    def answer_paint(self) -> Paint:
        value, painter, theme, shading = self.value, self.painter, self.painter.theme, self.labeller.shading
        is_empty, number = value.samples == 0, shading.of(value) if shading else None
        if shading and number is not None and theme.leaf_tint and not is_empty:
            return painter.solid(shading.color(number))
        fill, stroke = theme.card, theme.border
        if isinstance(value, ClassValue) and value.prediction is not None and theme.leaf_tint and not shading:
            stroke = self.labeller.colors[value.prediction]
            fill = theme.card if is_empty else mix(stroke, theme.card, theme.leaf_tint)
        return painter.paint(fill, stroke, 1.0)._replace(dashed=is_empty)

    @property
    def color(self) -> str:
        """One colour for all the rows: by their rate or mean, or else by a class that dominates them."""
        theme, shading, counts = self.painter.theme, self.labeller.shading, shown_counts(self.value)
        color = mix(theme.border, theme.background, 0.5)
        if shading:
            color = color if (number := shading.of(self.value)) is None else shading.color(number)
        elif counts and max(counts.values()) >= _DOMINANT * sum(counts.values()):
            color = mix(self.labeller.colors[max(counts, key=counts.__getitem__)], theme.background, 0.7)
        return self.painter.color(color)

    @cached_property
    def shares(self) -> tuple[Share, ...]:
        """Each class's part. Weights are given only as percentages, so that none is taken for a number of rows."""
        labeller, painter, words = self.labeller, self.painter, self.labeller.words
        counts, is_weighted = shown_counts(self.value), shows_weights(self.value)
        total, shares = sum(counts.values()), []
        for label in filter(counts.__contains__, labeller.colors):
            amount, fraction = weight_text(counts[label]), counts[label] / total
            if "percent" in labeller.show or is_weighted:
                percent, shows_both = percent_text(fraction), "counts" in labeller.show and not is_weighted
                amount = words("figure.both", count=amount, percent=percent) if shows_both else percent
            name, color = labeller.class_names[label], painter.color(labeller.colors[label])
            named = words("figure.share", label=name, amount=amount)
            shares.append(Share(name, fraction, amount, named, color, painter.ribbon(color)))
        return tuple(shares)

    def _size(self) -> str:
        value, words = self.value, self.labeller.words
        if value.samples is not None:
            return words("figure.samples", count=weight_text(value.samples))
        if isinstance(value, ScoreValue) and value.cover is not None:
            return words("figure.cover", value=weight_text(value.cover))
        return ""

    def _lead(self, is_split: bool) -> str:
        """The rate or the mean. A leaf's title is its mean already, so it gives its spread."""
        value, wording, shading = self.value, self.labeller.wording, self.labeller.shading
        if not shading or value.samples == 0:
            return ""
        observed = value.observed if isinstance(value, ScoreValue) else value
        if isinstance(observed, MeanValue) and observed.median is not None:
            median, middle = wording.number(observed.median), wording.quartiles(observed)
            text = wording.words("figure.median_of", target=wording.target, value=median)
            return wording.words("figure.both", count=text, percent=middle) if middle and not is_split else text
        if isinstance(observed, MeanValue):
            if observed.mean is not None and (is_split or not shading.is_mean):
                # Under the name of a feature, a bare "mean" would seem to be that feature's.
                mean = wording.observed_mean(observed.mean)
                return wording.words("figure.mean_of", target=wording.target, value=mean)
            if observed.sd is None or "rate" not in self.labeller.show:
                return ""
            return wording.words("figure.sd", value=wording.spread(observed.sd))
        if wording.positive is None or (rate := rate_of(value, wording.positive)) is None:
            return ""
        name = wording.outcome_words or wording.class_name(wording.positive)
        stands_alone = wording.outcome_words or name == wording.outcome(wording.positive)
        key = "figure.rate" if stands_alone else "figure.rate_with"
        return wording.words(key, rate=shading.text(rate) if observed is value else percent_text(rate), name=name)


def _impurities(value: NodeValue, show: Collection[str], wording: Wording) -> tuple[str, ...]:
    """How mixed a node's own classes are."""
    if not isinstance(value, ClassValue):
        return ()
    entropy = _named_figure("entropy", value.entropy, wording) if "entropy" in show else ()
    return entropy + _named_figure("node_gini", value.gini, wording) if "gini" in show else entropy


def _named_figure(name: str, number: float | None, wording: Wording) -> tuple[str, ...]:
    """The number after its name, as in `gain 0.381`, or nothing if it is unknown."""
    return () if number is None else (wording.words(f"figure.{name}", value=wording.figure(number)),)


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
