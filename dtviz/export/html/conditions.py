"""The condition that leads to each box. The script puts a box's rule together from those along its path."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.model import Box
from dtviz.tree.rules import Condition, conditions_of_nodes, conditions_to
from dtviz.tree.splits import branch_to, feature_of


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
