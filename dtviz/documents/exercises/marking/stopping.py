"""Whether a node may be a leaf, or may be split: by the limits, by C4.5's collapsing, and by held-out rows."""

from collections.abc import Callable, Iterable

from dtviz.documents.exercises.by_hand import Subset
from dtviz.learn.working.scoring import Candidate

# C4.5 keeps a subtree only if it saves more training errors than this.
COLLAPSE_SLACK = 1e-3
_SLACK = 1e-9


def reason_to_stop(subset: Subset) -> str | None:
    """Why the node must be a leaf, whatever its features."""
    stopping = subset.growth.stopping
    if subset.error <= (0 if subset.table.is_regression else stopping.weight_tolerance):
        return "pure"
    if len(subset.path) >= stopping.max_depth:
        return "max_depth"
    return "min_samples" if subset.samples < stopping.min_samples - stopping.weight_tolerance else None


def gains_enough(subset: Subset, split: Candidate) -> bool:
    return split.gain >= subset.growth.stopping.min_gain - subset.tolerance


def gains_nothing(subset: Subset, split: Candidate) -> bool:
    return split.decrease + split.mdl_correction <= subset.tolerance


def held_out_errors(subset: Subset, label: int) -> float:
    """The weight of the node's held-out rows that are not of this class."""
    if (validation := subset.training.validation) is None:
        return 0
    wrong = subset.held_out[validation.classes.codes[subset.held_out] != label]
    return len(wrong) if validation.sizes is None else float(validation.sizes[wrong].sum())


def errors_outside(subset: Subset, branches: Iterable[Subset], pick: Callable[..., float]) -> float:
    """Of the held-out rows that take none of these branches, and so get the node's majority. `pick` settles a tie."""
    branches = list(branches)
    return pick(
        held_out_errors(subset, label) - sum(held_out_errors(each, label) for each in branches)
        for label in subset.majorities
    )


def errors_of_stump(subset: Subset, split: Candidate, pick: Callable[..., float]) -> float:
    """On the held-out rows, with each branch a leaf."""
    branches = _with_rows(subset, split)
    inside = sum(pick(held_out_errors(each, label) for label in each.majorities) for each in branches)
    return inside + errors_outside(subset, branches, pick)


class Stopper:
    """Remembers what it has worked out about each node, for a whole class's answers."""

    def __init__(self) -> None:
        self._training_errors: dict[Subset, float] = {}
        self._held_out_errors: dict[Subset, float] = {}

    def may_stop(self, subset: Subset, label: int | None = None) -> bool:
        """Whether some breaking of ties ends in a leaf here, which for pruning must have the class `label`."""
        if self._may_stop_growing(subset):
            return True
        if label is None or not (pruning := subset.training.algorithm.pruning):
            return False
        as_leaf = held_out_errors(subset, label) - _SLACK
        if pruning == "pre":
            return any(as_leaf <= errors_of_stump(subset, split, max) for split in subset.winners)
        # Textbooks differ on whether a subtree that does exactly as well as a leaf is cut.
        _bottom_up(subset, self._held_out_errors, self._worst_pruned)
        return as_leaf <= self._worst_subtree(subset)

    def _may_stop_growing(self, subset: Subset) -> bool:
        if _cannot_grow(subset) or not all(gains_enough(subset, split) for split in subset.winners):
            return True
        # Where no feature gains anything, programs differ on going on. It matters only if that would fix some row.
        if subset.training.algorithm.simplify or all(gains_nothing(subset, each) for each in subset.winners):
            return _bottom_up(subset, self._training_errors, self._worst_grown) >= subset.error - COLLAPSE_SLACK
        return False

    def _worst_grown(self, subset: Subset) -> float:
        """The most training errors that a tree grown from here can make."""
        if _cannot_grow(subset):
            return subset.error
        return max(
            sum(self._training_errors[each] for each in _with_rows(subset, split))
            if gains_enough(subset, split)
            else subset.error
            for split in subset.winners
        )

    def _worst_pruned(self, subset: Subset) -> float:
        """The most held-out errors that a tree grown from here can make after post-pruning."""
        as_leaf = max(held_out_errors(subset, label) for label in subset.majorities)
        return as_leaf if self._may_stop_growing(subset) else min(as_leaf, self._worst_subtree(subset))

    def _worst_subtree(self, subset: Subset) -> float:
        return max(
            sum(self._held_out_errors[each] for each in _with_rows(subset, split))
            + errors_outside(subset, _with_rows(subset, split), max)
            for split in subset.winners
        )


def _cannot_grow(subset: Subset) -> bool:
    return bool(reason_to_stop(subset)) or not subset.winners


def _with_rows(subset: Subset, split: Candidate) -> list[Subset]:
    return [each for each in subset.children(split) if len(each.rows)]


def _bottom_up(start: Subset, known: dict[Subset, float], work_out: Callable[[Subset], float]) -> float:
    """Fills `known` for every node below `start` under every breaking of ties, children first."""
    stack = [start]
    while stack:
        subset = stack[-1]
        splits = [] if subset in known or _cannot_grow(subset) else subset.winners
        if waiting := [each for split in splits for each in _with_rows(subset, split) if each not in known]:
            stack += waiting
            continue
        if stack.pop() not in known:
            known[subset] = work_out(subset)
    return known[start]
