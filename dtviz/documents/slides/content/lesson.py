"""Puts a Lesson together: which splits are taught, at what pace, in which order."""

from typing import NamedTuple

from dtviz import progress
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.model import LegendEntry
from dtviz.documents.slides.content import closing, growing, opening
from dtviz.documents.slides.content.model import Growth, Lesson, Slide
from dtviz.documents.slides.content.pruning import pruning_slides, shown_decisions
from dtviz.documents.slides.content.steps import Split, taught_splits
from dtviz.documents.slides.content.teacher import Teacher


class Pace(NamedTuple):
    """How many are taught: candidates at the root and later, splits of a small and of a large tree, and prunings."""

    at_root: int
    later: int
    small_tree: int
    large_tree: int
    decisions: int


_PACES = {"brief": Pace(1, 0, 5, 3, 3), None: Pace(8, 0, 8, 4, 6), "full": Pace(12, 6, 16, 8, 16)}
_CANDIDATES_OF_MANY = 4


def lesson_of(teacher: Teacher, detail: str | None, steps: int | None, ems: float) -> Lesson:
    """`ems` is the width of a slide, in the size of its tables' text."""
    pace, tree = _PACES[detail], teacher.tree
    splits = sum(1 for node in tree if tree.succ[node])
    small = splits <= pace.small_tree
    taught = [Split(teacher, node) for node in taught_splits(tree, steps or (splits if small else pace.large_tree))]
    slides = [opening.cover(teacher), opening.table_slide(teacher, ems), *opening.measures(teacher, detail == "brief")]
    frames = [Growth(frozenset(), 0)]
    weighed = False
    for done, split in enumerate(taught):
        progress.report("Working the splits", done / len(taught))
        frames.append(Growth(frames[-1].split | {split.node}, split.node))
        slides += _split_slides(split, pace, Growth(frames[-2].split, split.node), frames[-1])
        if len(split.winner.missing_rows) and not weighed:
            slides.insert(-1, growing.weights_slide(split, frames[-1]))
            weighed = True
    if rest := closing.rest_slide(teacher, {split.node for split in taught}):
        slides.append(rest)
    slides += pruning_slides(teacher, shown_decisions(teacher, pace.decisions if small else pace.decisions // 2), ems)
    slides += [closing.finished_slide(teacher), closing.rules_slide(teacher), closing.trace_slide(teacher)]
    footer = teacher.facts(
        teacher.words(f"algorithm.{teacher.explanation.algorithm.name}"),
        teacher.short(printable(teacher.table.name)),
    )
    legend = tuple(LegendEntry(color, teacher.outcome(label)) for label, color in teacher.colors.items())
    return Lesson(tuple(slides), tuple(frames), footer, teacher.target, legend)


def _split_slides(split: Split, pace: Pace, before: Growth, after: Growth) -> list[Slide]:
    most = pace.later if split.node else pace.at_root
    if len(split.candidates) > most:
        most = min(most, _CANDIDATES_OF_MANY * (2 if pace.later else 1))
    slides = list(growing.candidate_slides(split, most))
    if not most and split.winner.curve and pace.at_root > 1:
        slides.append(growing.threshold_slide(split, split.winner))
    return [*slides, growing.comparison_slide(split, before), growing.outcome_slide(split, after, worked=not most)]
