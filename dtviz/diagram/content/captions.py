"""The words around a tree: its finding, its legend, its caption, and its description for screen readers."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.groups import RowGroup, fewest_to_describe, grouped_rows
from dtviz.diagram.content.labels import Labeller
from dtviz.diagram.content.language import Language
from dtviz.diagram.content.measure import rate_of, share_right, shown_counts, shows_weights
from dtviz.diagram.content.model import Box, LegendEntry
from dtviz.diagram.content.names import in_reading_order
from dtviz.tree.info import cross_validation_found_nothing
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import feature_of
from dtviz.tree.values import NodeValue
from dtviz.tree.walk import path_to

_LEGEND_ENTRIES = 20
_FEW_CLASSES = 8
_SCALE_STEPS = 4
_LONGEST_WHO, _MOST_TRIED = 100, 50


class Captions:
    """Writes the words around the `boxes` of one picture."""

    def __init__(self, labeller: Labeller, boxes: Sequence[Box]) -> None:
        self._labeller, self._boxes, self._top = labeller, boxes, labeller.value(boxes[0].nodes)
        self._tree, self._wording, self._words = labeller.tree, labeller.wording, labeller.words

    @property
    def name(self) -> str:
        if self._wording.info.target is None:
            return self._words("figure.name")
        return self._words("figure.name_for", target=self._wording.target)

    @property
    def nothing_found(self) -> str:
        if len(self._tree) == 1 and cross_validation_found_nothing(self._wording.info):
            return self._words("finding.nothing", target=self._wording.target)
        return ""

    def who(self) -> str:
        """The group that stands out most, and its figure. Empty if no group differs, or none is quickly described."""
        words, measure = self._words, self._labeller.measure
        if measure and (measure.kind == "score" or not self._extremes()):
            return ""
        names = {box.key: box.content.name for box in self._boxes}
        for group in self._leading_and_wider():
            where = self._wording.rule(group.conditions, long=True)
            if (name := names[group.node]) or cell_len(where) <= _LONGEST_WHO:
                claim = self._claim(group.value)
                # After "at most 15", a comma would run two numbers together.
                key = "named" if name else "where_these" if where[-1].isdigit() and not claim[0].isalpha() else "where"
                finding = words(f"finding.{key}", who=name or _spaced(where, words), claim=claim)
                return words("finding.by_weight", finding=finding) if shows_weights(self._top) else finding
        return ""

    def _leading_and_wider(self) -> Iterator[RowGroup]:
        """The group that a report leads with, and then those around it that stand out too, by fewer conditions."""
        tree, wording, top = self._tree, self._wording, self._boxes[0].key
        ends = [box.key for box in self._boxes[1:] if box.content.kind != "split" and not box.nodes[1:]]
        fewest = fewest_to_describe(self._top.samples or 0, wording.info.is_regression)
        grouped = grouped_rows(tree, wording.positive, fewest, ends=ends, top=top)
        if not grouped.groups:
            return
        path = path_to(tree, (leading := grouped.leading).node)
        wider = path[path.index(top) + 1 : -1][:_MOST_TRIED]
        for group in (leading, *map(leading.at, reversed(wider))):
            is_same_answer = grouped.has_one_scale or group.value.prediction == leading.label
            if is_same_answer and grouped.leading_sign * (group.level - grouped.overall(group)) > 0:
                yield group

    def _claim(self, value: NodeValue) -> str:
        wording, measure = self._wording, self._labeller.measure
        level = measure.text(measure.of(value) or 0) if measure else percent_text(rate_of(value, value.prediction) or 0)
        if not measure or (measure.kind == "rate" and value.samples and (wording.outcome_words or wording.noun)):
            label, did = (wording.positive, wording.outcome_words) if measure else (value.prediction, None)
            assert label is not None
            key, rows = "finding.these_did" if did else "finding.these_have", wording.rows(value.samples or 0)
            return wording.words(key, rate=level, rows=rows, outcome=did or wording.equation(label))
        key = "did" if measure.figure_name == "mean" and wording.outcome_words else measure.figure_name
        names = {"title": measure.title, "target": wording.target, "outcome": wording.outcome_words}
        return wording.words(f"finding.claim.{key}", value=level, **names)

    def finding(self) -> str:
        """How far the groups differ, in a few words. Empty if there is no such thing to say."""
        return self.finding_between(*extremes) if (extremes := self._extremes()) else ""

    def span(self) -> str:
        """The same as a sentence, under a heading that has named the measure."""
        extremes, measure = self._extremes(), self._labeller.measure
        if not extremes or not measure:
            return ""
        key = "finding.rates_span" if measure.kind == "rate" else "finding.span"
        return self._words(key, low=extremes[0], high=extremes[1])

    def _extremes(self) -> tuple[str, str] | None:
        """The lowest and the highest group's figure, if they differ."""
        measure = self._labeller.measure
        numbers = [number for value in self._ends() if measure and (number := measure.of(value)) is not None]
        if not measure or not numbers or measure.text(min(numbers)) == measure.text(max(numbers)):
            return None
        return measure.text(min(numbers)), measure.text(max(numbers))

    def finding_between(self, low: str, high: str) -> str:
        measure, words = self._labeller.measure, self._words
        assert measure
        outcome = self._wording.outcome_words
        key = "outcome" if outcome and measure.kind == "rate" else "mean" if measure.kind == "median" else measure.kind
        finding = words(f"finding.{key}", title=measure.title, outcome=outcome, low=low, high=high)
        is_weighted = measure.kind != "score" and shows_weights(self._top)
        return words("finding.by_weight", finding=finding) if is_weighted else finding

    def basis(self) -> str:
        """The rows that the finding rests on."""
        ends = self._ends()
        return self.basis_for(len(ends), percent_text(sum(share_right(end, self._top) for end in ends)))

    def basis_for(self, groups: object, share_right: str) -> str:
        wording, words, top = self._wording, self._words, self._top
        if top.samples is None:
            return ""
        rows = wording.rows(top.samples)
        sentences = [words("finding.groups", rows=rows, count=groups)]
        if top.groups and (column := wording.info.reading.get("group")):
            sentences.append(words("finding.grouped", count=top.groups, column=wording.name(column)))
        if not self._labeller.measure and shown_counts(top) and groups != 1:
            key = "finding.weighted_correct" if shows_weights(top) else "finding.correct"
            sentences.append(words(key, share=share_right))
        if shows_weights(top):
            sentences.append(words("finding.weighted"))
        return wording.sentences(*sentences)

    def legend(self) -> tuple[str, tuple[LegendEntry, ...]]:
        """The legend's title and entries."""
        if not (measure := self._labeller.shading):
            return "" if self._wording.info.target is None else self._wording.target, self._class_entries()
        low, high = measure.scale.low, measure.scale.high
        steps = [low + (high - low) * step / _SCALE_STEPS for step in range(_SCALE_STEPS + 1)]
        colors = {measure.text(number): measure.color(number) for number in steps}
        return measure.heading, tuple(LegendEntry(color, text) for text, color in colors.items())

    def caption(self) -> str:
        wording, words, top = self._wording, self._words, self._top
        facts = [words.optional(f"algorithm.{wording.info.algorithm}")]
        if top.samples is not None:
            total = words("figure.total", count=weight_text(top.samples))
            facts.append(wording.rows(top.samples) if wording.noun else total)
        if shows_weights(top):
            facts.append(words("figure.weighted"))
        if top.size is not None and self._labeller.theme.branches == "ribbon" and len(self._boxes) > 1:
            facts.append(words("figure.weighted_ribbons" if shows_weights(top) else "figure.ribbons"))
        if self._has_empty_branch:
            facts.append(words("figure.unreached" if wording.info.model else "figure.empty"))
        return wording.join(filter(None, facts), "facts")

    def empty_note(self) -> str:
        if not self._has_empty_branch:
            return ""
        return self._words("note.unreached" if self._wording.info.model else "note.empty")

    def description(self, nodes: int, leaves: int) -> list[str]:
        """Sentences that give the tree's size, its first question, and its highest and lowest group."""
        labeller, words, wording = self._labeller, self._words, self._wording
        if nodes == 1:
            return [words("figure.only_leaf", outcome=self._boxes[0].content.title), self.nothing_found]
        feature = wording.name(feature_of(self._tree, self._boxes[0].key))
        sentences = [
            words("figure.description", nodes=nodes, leaves=leaves),
            words("figure.first_question", feature=feature),
        ]
        if not (measure := labeller.shading):
            return sentences
        ends = [box for box in self._boxes if box.content.kind != "split"]
        numbers = {box.key: each for box in ends if (each := measure.of(labeller.value(box.nodes))) is not None}
        if len(set(numbers.values())) > 1:
            for key, pick in (("highest", max), ("lowest", min)):
                node = pick(numbers, key=numbers.__getitem__)
                conditions = labeller.short(wording.clipped(str, 6).rule(conditions_to(self._tree, node), most=8))
                value = measure.text(numbers[node])
                sentences.append(words(f"figure.{key}", title=measure.title, value=value, conditions=conditions))
        return sentences

    @property
    def _has_empty_branch(self) -> bool:
        return any(box.branch and box.branch.dashed for box in self._boxes)

    def _ends(self) -> list[NodeValue]:
        return [self._labeller.value(box.nodes) for box in self._boxes if box.content.kind != "split"]

    def _class_entries(self) -> tuple[LegendEntry, ...]:
        labeller, words, top = self._labeller, self._words, self._top
        counts = shown_counts(top)
        entries = []
        # A table's rows name their classes. Past a few, a legend that repeats them only takes their room.
        repeats = labeller.summariser and len(labeller.colors) > _FEW_CLASSES
        named = {value.prediction for value in self._ends()} if repeats else set()
        labels = [label for label in labeller.colors if label not in named]
        for label in in_reading_order(labels) if labeller.summariser and len(labels) <= _LEGEND_ENTRIES else labels:
            text, color = self._wording.outcome(label), labeller.colors[label]
            if counts:
                weight = counts.get(label, 0)
                amount = percent_text(weight / sum(counts.values())) if shows_weights(top) else weight_text(weight)
                text = words("figure.share", label=text, amount=amount)
            entries.append(LegendEntry(color, text))
        return capped_legend(entries, words)


def _spaced(where: str, words: Language) -> str:
    """Chinese leaves a space on both sides of a number."""
    return where + " " * (words.lang == "zh" and where[-1].isascii())


def capped_legend(entries: Sequence[LegendEntry], words: Language) -> tuple[LegendEntry, ...]:
    """The first entries, and a count of any others."""
    more = LegendEntry(None, words("figure.more", count=len(entries) - _LEGEND_ENTRIES))
    return (*entries[:_LEGEND_ENTRIES], more) if entries[_LEGEND_ENTRIES:] else tuple(entries)
