"""Growing the tree, node by node. Under pre-pruning, the validation rows have their say before each split is made."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dtviz import progress
from dtviz.documents.model import Room, Slide
from dtviz.documents.slides.content.materials import Materials
from dtviz.documents.slides.content.sections import choosing, cuts, hold_out, splitting
from dtviz.documents.slides.content.trees import TreePicture, splits_of
from dtviz.documents.worked.solution import main_splits
from dtviz.documents.worked.split import WorkedSplit


class Pace(NamedTuple):
    """How much is taught. A tree of up to `whole_tree` splits is taught whole, and a larger one for `large_tree`.

    Besides the winner, `rivals` are worked at each split. `asks` poses a question before the first choices.
    """

    whole_tree: int
    large_tree: int
    decisions: int
    rivals: int = 0
    asks: bool = True
    steps: int | None = None

    def splits(self, count: int) -> int:
        return self.steps or (count if count <= self.whole_tree else self.large_tree)


def taught_splits(materials: Materials, pace: Pace) -> list[int]:
    """In the order that they are taught."""
    explanation = materials.solution.explanation
    if explanation.algorithm.pruning == "pre":
        return [each.node for each in explanation.decisions[: pace.splits(len(explanation.decisions))]]
    return main_splits(explanation.unpruned, pace.splits(len(splits_of(explanation.unpruned))))


def growth(materials: Materials, pace: Pace) -> list[TreePicture]:
    """The tree before each split that is taught, and after the last. A split that pre-pruning refuses is closed."""
    explanation = materials.solution.explanation
    refused = {each.node for each in explanation.decisions if each.method == "pre" and each.outcome == "pruned"}
    trees = [materials.bare]
    for node in taught_splits(materials, pace):
        last = trees[-1]
        trees.append(
            replace(last, closed=last.closed | {node}) if node in refused else replace(last, made=last.made | {node})
        )
    return trees


def growth_frames(materials: Materials, pace: Pace) -> list[TreePicture]:
    """The bare root, the tree after each split with that split ringed, and the last tree once more without a ring."""
    trees, nodes = growth(materials, pace), [0, *taught_splits(materials, pace)]
    return [*(replace(tree, current=node) for tree, node in zip(trees, nodes, strict=True)), trees[-1]]


def growing_slides(materials: Materials, pace: Pace, room: Room, with_decisions: bool) -> Iterator[Slide]:
    """`with_decisions` shows why pre-pruning makes or refuses each split."""
    marks, nodes, trees = materials.marks, taught_splits(materials, pace), growth(materials, pace)
    pre_prunes, searched = materials.solution.explanation.algorithm.pruning == "pre", False
    for step, node in enumerate(nodes):
        progress.report("Working the splits", step / len(nodes))
        split, (before, after) = materials.split(node), (replace(each, current=node) for each in trees[step : step + 2])
        if not searched and (numeric := cuts.searched_candidate(split)):
            yield from cuts.cut_slides(split, numeric, marks, pace.asks)
            searched = True
        if node:
            yield from choosing.later_choice(split, marks, before, room, pace.asks and step == 1)
        else:
            yield from choosing.root_choice(split, marks, room, pace.asks)
        rivals = [each for each in split.best(pace.rivals + 1) if each is not split.winner]
        worked_apart = bool(rivals) or _needs_own_slide(split)
        yield from (splitting.candidate_slide(split, each, marks) for each in (*rivals, split.winner) if worked_apart)
        if with_decisions and pre_prunes:
            yield hold_out.decision_slide(materials, step)
        if node in after.made:  # rows that are shared out would not match the arithmetic, which leaves them out
            yield splitting.outcome_slide(
                split, marks, after, with_arithmetic=not worked_apart and not split.winner.has_missing
            )
    if not pre_prunes:
        yield from splitting.rest_slides(materials, nodes)


def _needs_own_slide(split: WorkedSplit) -> bool:
    return not split.node and not split.solution.explanation.training.is_regression
