"""What the page says beside the picture: its own phrases, and each box's condition and figures.

The script joins the conditions on a box's path into a rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.language import Language
from dtviz.diagram.content.measure import shown_counts, shows_weights
from dtviz.diagram.content.model import Box, Diagram, children_of
from dtviz.graphics.scene import Group, Scene, bounds
from dtviz.tree.rules import Condition, conditions_of_nodes, conditions_to
from dtviz.tree.splits import branch_to, feature_of, name_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import root_of

_SCRIPT_KEYS = (
    "split", "leaf", "folded", "rule", "top", "found", "not_found", "prediction", "path", "goes_on", "folded_shares",
    "tie", "tied_with", "blended", "blended_unseen", "stopped", "step_missing", "step_blends", "step_stops", "outside",
    "not_a_number", "not_a_duration", "unfinished",
)  # fmt: skip
_PLACEHOLDERS = ("count", "feature", "features", "classes", "choice", "conditions", "text")


@dataclass(frozen=True)
class Placeholder:
    """Fills a phrase with its own name in braces, in any format, for a script to fill in later."""

    name: str

    def __format__(self, spec: str) -> str:
        return f"{{{self.name}}}"


@dataclass(frozen=True)
class ViewerWords:
    """The page's own words, from viewer.toml. With `plain`, a phrase comes from [viewer.plain] where that has one."""

    words: Language
    plain: bool

    def __call__(self, key: str, /, **values: Any) -> str:
        is_plain = self.plain and f"viewer.plain.{key}" in self.words
        return self.words(f"viewer.plain.{key}" if is_plain else f"viewer.{key}", **values)

    def for_script(self) -> dict[str, str]:
        """The phrases that the script fills in, with their placeholders kept."""
        shared = {"more": "figure.more", "list": "join.list"}
        kept = {name: Placeholder(name) for name in _PLACEHOLDERS}
        return {key: self(key, **kept) for key in _SCRIPT_KEYS} | {
            key: self.words(name, **kept) for key, name in shared.items()
        }


def boxes_as_drawn(diagram: Diagram, scene: Scene) -> list[Box]:
    """Depth first, and from top to bottom in a table or an outline, so that the list beside it reads the same way.

    The scene's items must be flattened.
    """
    if diagram.layout == "cards":
        return list(diagram.boxes)
    tops = {item.key: bounds(item.items).y for item in scene.items if isinstance(item, Group) and item.role == "node"}
    children = children_of(diagram.boxes)
    ordered: list[Box] = []
    waiting: list[tuple[int, int | None]] = [(0, None)]
    while waiting:
        index, parent = waiting.pop()
        lowest_first = sorted(children[index], key=lambda child: -tops[diagram.boxes[child].key])
        waiting += [(child, len(ordered)) for child in lowest_first]
        ordered.append(diagram.boxes[index]._replace(parent=parent))
    return ordered


class BoxCondition(NamedTuple):
    """All that the path to a box asks of its parent's feature. `parts` has one for each of the box's nodes.

    `other_texts` are the other ways in which outputs word it: in a sentence, and as its last step alone.
    """

    feature: str
    text: str
    parts: tuple[Condition, ...]
    other_texts: tuple[str, ...]


def conditions_of_boxes(describer: Describer, boxes: Sequence[Box]) -> list[BoxCondition | None]:
    """None for the top box."""
    drawn = {node for box in boxes for node in box.nodes}
    asked = {node: conditions for node, conditions in conditions_of_nodes(describer.tree) if node in drawn}
    conditions: list[BoxCondition | None] = [None]
    for box in boxes[1:]:
        assert box.parent is not None
        feature = feature_of(describer.tree, boxes[box.parent].key)
        parts = tuple(asked[node][feature] for node in box.nodes)
        steps = [Condition(feature).narrowed(branch_to(describer.tree, node)) for node in box.nodes]
        text = _either(describer, parts)
        others = dict.fromkeys(
            describer.wording.condition(each, long=long) for each in (*parts, *steps) for long in (False, True)
        )
        conditions.append(BoxCondition(str(feature), text, parts, tuple(each for each in others if each != text)))
    return conditions


def conditions_above(describer: Describer) -> list[tuple[str, str]]:
    """Where only a subtree is drawn: each feature that is asked about above it, with its condition."""
    conditions = conditions_to(describer.tree, describer.top)
    return [(str(each.feature), describer.wording.condition(each)) for each in conditions]


def _either(describer: Describer, parts: Sequence[Condition]) -> str:
    if len(parts) > 1 and all(part.one_of for part in parts):
        values = tuple(value for part in parts for value in part.one_of or ())
        parts = [replace(max(parts, key=lambda part: part.or_missing), one_of=values)]
    return describer.wording.join([describer.wording.condition(part) for part in parts], "or")


class BoxWriter:
    """Words the record of each box, for the outline and the side panel."""

    def __init__(self, describer: Describer, words: ViewerWords) -> None:
        self._describer, self._words = describer, words
        self._tree, self._wording, self._labeller = describer.tree, describer.wording, describer.labeller
        self._root = root_of(self._tree)

    def record(self, box: Box, condition: BoxCondition | None) -> dict[str, Any]:
        value, kind = self._labeller.value(box.nodes), box.content.kind
        answer, color = self._answer(value, is_group=kind != "split")
        facts = [
            self._size(box, value),
            self._words("weighted_figures") if shows_weights(value) else "",
            *self._figures(value),
            self._wording.observed(value),
            self._split_figures(box, value),
            self._tie(box, value),
        ]
        return {
            "key": str(box.key),
            "parent": box.parent,
            "kind": kind,
            "feature": condition.feature if condition else None,
            "condition": condition.text if condition else self._describer.where(box.key) or self._words("all_rows"),
            "otherTexts": condition.other_texts if condition else (),
            "name": name_of(self._tree, box.key) or "",
            "title": self._title(box, value),
            "answer": answer,
            "color": color,
            "folded": self._answer(value, is_group=True) if kind == "split" and not answer else None,
            "facts": list(filter(None, facts)),
            "counts": self._counts(value),
        }

    def _title(self, box: Box, value: NodeValue) -> str:
        if box.content.kind == "leaf" and value.prediction is not None:
            return self._wording.prediction(value.prediction)
        return box.content.title

    def _answer(self, value: NodeValue, is_group: bool) -> tuple[str, str | None]:
        """For the outline, as in the picture: a rate or mean where colour shows one, and otherwise a group's class."""
        if (measure := self._labeller.shading) and (number := measure.of(value)) is not None:
            return measure.text(number), measure.color(number)
        if is_group and value.prediction is not None:
            return self._wording.answer(value.prediction), self._labeller.colors.get(value.prediction)
        return "", None

    def _size(self, box: Box, value: NodeValue) -> str:
        if value.samples is None:
            return ""
        # As the picture has it: a textbook's cards count samples.
        in_rows = self._words.plain or self._describer.layout != "cards"
        parts = [self._words("rows" if in_rows else "samples", count=weight_text(value.samples))]
        whole = value_of(self._tree, self._root)
        weighted = shows_weights(value)
        own, total = (value.weight, whole.weight) if weighted else (value.samples, whole.samples)
        if box.key != self._root and own and total:
            parts.append(self._words("weight_share" if weighted else "share", share=percent_text(own / total, 1)))
        return self._wording.join(parts, "facts")

    def _figures(self, value: NodeValue) -> list[str]:
        """A rate with its interval, a mean with its spread, or a booster's cover."""
        wording, words, measure = self._wording, self._words, self._labeller.shading
        if isinstance(value, ClassValue):
            if not measure or (rate := measure.of(value)) is None or not (interval := measure.spread(value)):
                return []
            low, high = map(measure.text, interval)
            return [words("rate", outcome=measure.title, rate=measure.text(rate), low=low, high=high)]
        if isinstance(value, ScoreValue):
            figures = [] if value.cover is None else [wording.words("figure.cover", value=weight_text(value.cover))]
            if isinstance(value.observed, MeanValue) and value.observed.mean is not None:
                figures.append(words("mean", target=wording.target, value=wording.observed_mean(value.observed.mean)))
            return [wording.join(figures, "facts")]
        if value.mean is None:
            return []
        figures = [words("mean", target=wording.target, value=wording.number(value.mean))]
        if value.median is not None:
            median = wording.words("figure.median_of", target=wording.target, value=wording.number(value.median))
            figures.insert(0, median)
        figures += [] if value.sd is None else [words("sd", value=wording.spread(value.sd))]
        return [wording.join(figures, "facts")]

    def _split_figures(self, box: Box, value: NodeValue) -> str:
        if self._words.plain or len(box.nodes) > 1 or value.samples == 0 or len(shown_counts(value)) == 1:
            return ""
        labeller = self._labeller
        # Cards in the colours of classes are a textbook's, whose readers want these even if the theme omits them.
        is_textbook = self._describer.layout == "cards" and not labeller.shading
        show = labeller.show | {"entropy", "gain"} if is_textbook else labeller.show
        figures = labeller.split_figures(split_of(self._tree, box.key), value, show)
        return self._wording.join(filter(None, figures), "facts")

    def _tie(self, box: Box, value: NodeValue) -> str:
        if box.content.kind != "leaf" or not isinstance(value, ClassValue) or value.prediction is None:
            return ""
        most = max(value.counts.values(), default=0)
        tied = [label for label, weight in value.counts.items() if weight == most]
        if not most or len(tied) == 1:
            return ""
        classes = self._words("tied_with").join(map(self._wording.outcome, tied))
        return self._words("tie", classes=classes, choice=self._wording.outcome(value.prediction))

    def _counts(self, value: NodeValue) -> list[tuple[int, float, str]]:
        """Each class's index, share and text. A weight is never given as a number of rows."""
        counts = shown_counts(value)
        total, lines = sum(counts.values()), []
        for index, label in enumerate(self._wording.classes):
            if label in counts:
                text = percent_text(counts[label] / total, 1)
                if not shows_weights(value):
                    text = self._wording.words("figure.both", count=weight_text(counts[label]), percent=text)
                lines.append((index, round(counts[label] / total, 6), text))
        return lines
