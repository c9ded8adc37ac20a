"""Which leaves of a wide split share one branch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import cos, sqrt

from dtviz.diagram.content.measure import shown_counts
from dtviz.table.values import Label
from dtviz.tree.values import NodeValue
from dtviz.tree.walk import Node

_LONGEST_LABEL = 200
# Cohen's h, an angle between two mixes of classes, is "small" up to 0.2: 40% and 50% are alike, 1% and 5% are not.
_LEAST_OVERLAP = cos(0.2 / 2)

Mix = tuple[tuple[Label, float], ...]


@dataclass
class _Merged:
    nodes: list[Node] = field(default_factory=list)
    mixes: set[Mix] = field(default_factory=set)
    label_length: int = 0

    def takes(self, mix: Mix, length: int) -> bool:
        fits = self.label_length + length <= _LONGEST_LABEL
        return fits and all(_are_alike(mix, other) for other in self.mixes)


def merged(children: list[Node], leaves: Mapping[Node, tuple[NodeValue, str]]) -> list[tuple[Node, ...]]:
    """The children in groups. Those in `leaves`, given with their labels, merge where their rates are alike."""
    groups: list[list[Node]] = []
    by_kind: dict[object, list[_Merged]] = {}
    for child in children:
        if child not in leaves:
            groups.append([child])
            continue
        value, label = leaves[child]
        mix, length = _mix(value), len(label) + 2
        # Empty branches merge only with each other: their class is a guess, and they are drawn so.
        candidates = by_kind.setdefault((value.prediction, value.samples == 0), [])
        group = next((each for each in reversed(candidates) if each.takes(mix, length)), None)
        if group is None:
            candidates.append(group := _Merged())
            groups.append(group.nodes)
        group.nodes.append(child)
        group.mixes.add(mix)
        group.label_length += length
    return [tuple(group) for group in groups]


def _mix(value: NodeValue) -> Mix:
    counts = shown_counts(value)
    total = sum(counts.values())
    return tuple((label, weight / total) for label, weight in counts.items())


def _are_alike(first: Mix, second: Mix) -> bool:
    shares = dict(second)
    return first == second or sum(sqrt(share * shares.get(label, 0)) for label, share in first) >= _LEAST_OVERLAP
