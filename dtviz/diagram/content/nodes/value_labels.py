"""All that a picture says of one node's value. Many nodes of a large tree have equal values, and share one of these."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.measure import Measure, rate_of, shown_counts, shows_weights, size_of
from dtviz.diagram.content.model import BranchContent, NodeContent, NodeKind, Paint, Share
from dtviz.diagram.content.nodes.painter import Painter
from dtviz.diagram.content.wording import Wording
from dtviz.graphics.colors import contrast, mix
from dtviz.table.values import Label
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue

# A class colours a row of the table only where it has this share of the rows.
_DOMINANT = 0.6


@dataclass(frozen=True)
class LabelSettings:
    """What all labels share. `shading` is the measure that colours the tree, if any. `short` cuts a long label."""

    wording: Wording
    show: frozenset[str]
    shading: Measure | None
    colors: Mapping[Label, str]
    short: Callable[[str], str]

    @cached_property
    def class_names(self) -> dict[Label, str]:
        return {label: self.short(self.wording.outcome(label)) for label in self.colors}


@dataclass(eq=False)
class ValueLabels:
    value: NodeValue
    painter: Painter
    settings: LabelSettings

    @cached_property
    def leaf(self) -> NodeContent:
        value, show = self.value, self.settings.show
        if value.samples == 0 or shown_counts(value).keys() <= {value.prediction}:  # counts would repeat the size
            return self.node(
                "leaf", self.answer, self.answer_paint, (), {"samples"} if show & {"samples", "counts"} else ()
            )
        return self.node("leaf", self.answer, self.answer_paint, impurities(value, show, self.settings.wording), show)

    def branch(self, label: str) -> BranchContent:
        """The branch that leads to these rows."""
        painter, flow = self.painter, size_of(self.value)
        return BranchContent(label, painter.label, painter.line, flow, self._bands, flow == 0, painter.is_highlighted)

    @cached_property
    def _bands(self) -> tuple[tuple[str, float], ...]:
        if self.settings.shading and size_of(self.value) is not None:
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
            lead = self.settings.wording.join(filter(None, [lead, self.settings.wording.observed(self.value)]), "facts")
        if "counts" not in show and "percent" not in show:
            return NodeContent(kind, title, paint, figures, size, lead=lead)
        theme, shares, unlisted = self.painter.theme, self.shares, ""
        has_many_classes = len(self.settings.colors) > theme.distinct
        listed, most = shares, 3 if has_many_classes else 8
        if len(shares) > most:
            listed = tuple(sorted(shares, key=lambda share: -share.fraction)[: most - 1])
            unlisted = self.settings.wording.words("figure.more", count=len(shares) - len(listed))
        bar = shares if theme.legend else ()
        # Where the legend explains a scale, nothing else would say which class a figure belongs to.
        name_classes = has_many_classes or not bar or self.settings.shading is not None
        return NodeContent(kind, title, paint, figures, size, bar, listed, unlisted, name_classes, lead=lead)

    @property
    def answer(self) -> str:
        """What the node predicts. Empty for a split that predicts nothing."""
        wording, prediction = self.settings.wording, self.value.prediction
        if prediction is None:
            return ""
        if wording.info.boosted:
            return wording.prediction(prediction)
        names_target = "rate" in self.settings.show and not wording.info.is_regression
        return self.settings.short(wording.class_name(prediction) if names_target else wording.answer(prediction))

    @property
    def answer_paint(self) -> Paint:
        value, painter, theme, shading = self.value, self.painter, self.painter.theme, self.settings.shading
        is_empty, number = value.samples == 0, shading.of(value) if shading else None
        if shading and number is not None and theme.leaf_tint and not is_empty:
            return painter.solid(shading.color(number))
        fill, stroke = theme.card, theme.border
        if isinstance(value, ClassValue) and value.prediction is not None and theme.leaf_tint and not shading:
            stroke = self.settings.colors[value.prediction]
            fill = theme.card if is_empty else mix(stroke, theme.card, theme.leaf_tint)
        return painter.paint(fill, stroke, 1.0)._replace(dashed=is_empty)

    @property
    def color(self) -> str:
        """One colour for all the rows: by their rate or mean, or else by a class that dominates them."""
        theme, shading, counts = self.painter.theme, self.settings.shading, shown_counts(self.value)
        color = mix(theme.border, theme.background, 0.5)
        if shading:
            color = color if (number := shading.of(self.value)) is None else shading.color(number)
        elif counts and max(counts.values()) >= _DOMINANT * sum(counts.values()):
            color = mix(self.settings.colors[max(counts, key=counts.__getitem__)], theme.background, 0.7)
        return self.painter.color(color)

    @cached_property
    def shares(self) -> tuple[Share, ...]:
        """Each class's part. Weights are given only as percentages, so that none is taken for a number of rows."""
        settings, painter, words = self.settings, self.painter, self.settings.wording.words
        counts, is_weighted = shown_counts(self.value), shows_weights(self.value)
        total, shares = sum(counts.values()), []
        for label in filter(counts.__contains__, settings.colors):
            amount, fraction = weight_text(counts[label]), counts[label] / total
            if "percent" in settings.show or is_weighted:
                percent, shows_both = percent_text(fraction), "counts" in settings.show and not is_weighted
                amount = words("figure.both", count=amount, percent=percent) if shows_both else percent
            name, color = settings.class_names[label], painter.color(settings.colors[label])
            named = words("figure.share", label=name, amount=amount)
            shares.append(Share(name, fraction, amount, named, color, painter.ribbon(color)))
        return tuple(shares)

    def _size(self) -> str:
        value, words = self.value, self.settings.wording.words
        if value.samples is not None:
            return words("figure.samples", count=weight_text(value.samples))
        if isinstance(value, ScoreValue) and value.cover is not None:
            return words("figure.cover", value=weight_text(value.cover))
        return ""

    def _lead(self, is_split: bool) -> str:
        """The rate or the mean. A leaf's title is its mean already, so it gives its spread."""
        value, wording, shading = self.value, self.settings.wording, self.settings.shading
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
                return wording.words(
                    "figure.mean_of", target=wording.target, value=wording.observed_mean(observed.mean)
                )
            if observed.sd is None or "rate" not in self.settings.show:
                return ""
            return wording.words("figure.sd", value=wording.spread(observed.sd))
        if wording.positive is None or (rate := rate_of(value, wording.positive)) is None:
            return ""
        name = wording.outcome_words or wording.class_name(wording.positive)
        key = (
            "figure.rate" if wording.outcome_words or name == wording.outcome(wording.positive) else "figure.rate_with"
        )
        return wording.words(key, rate=shading.text(rate) if observed is value else percent_text(rate), name=name)


def impurities(value: NodeValue, show: Collection[str], wording: Wording) -> tuple[str, ...]:
    """How mixed a node's own classes are."""
    if not isinstance(value, ClassValue):
        return ()
    entropy = named_figure("entropy", value.entropy, wording) if "entropy" in show else ()
    return entropy + named_figure("node_gini", value.gini, wording) if "gini" in show else entropy


def named_figure(name: str, number: float | None, wording: Wording) -> tuple[str, ...]:
    """The number after its name, as in `gain 0.381`, or nothing if it is unknown."""
    return () if number is None else (wording.words(f"figure.{name}", value=wording.figure(number)),)
