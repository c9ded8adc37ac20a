"""What the slides of one lecture are made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from dtviz.diagram.style import Style
from dtviz.documents.slides.content.marks import RowMarks
from dtviz.documents.slides.content.trees import TreePicture, describer_for, splits_of
from dtviz.documents.worked.solution import Solution
from dtviz.documents.worked.split import WorkedSplit, work_split


@dataclass(frozen=True, eq=False)
class Materials:
    """`bare` is the unpruned tree before its first split, and `finished` is the result. `split` is cached."""

    solution: Solution
    style: Style
    marks: RowMarks
    bare: TreePicture
    finished: TreePicture
    split: Callable[[int], WorkedSplit]


def materials_for(solution: Solution, style: Style) -> Materials:
    explanation, names = solution.explanation, solution.names
    grown, finished = (
        describer_for(tree, style, explanation.training) for tree in (explanation.unpruned, explanation.tree)
    )
    return Materials(
        solution,
        style,
        RowMarks(explanation.training, names, grown.labeller.theme, grown.labeller.colors),
        TreePicture(grown, explanation.training, names, frozenset()),
        TreePicture(finished, explanation.training, names, splits_of(explanation.tree)),
        cache(partial(work_split, solution)),
    )


def phrasebook(solution: Solution, topic: str) -> Callable[..., str]:
    """Fills in the phrases of one topic in slides.toml. Each may name the target, the score and the impurity."""
    names, criterion = solution.names, solution.formulas.criterion
    usual = {
        "target": names.words("slides.quoted", name=names.target),
        "score": solution.score_name,
        "impurity": names.words(f"slides.impurity.{criterion}"),
        "algorithm": names.words(f"algorithm.{solution.explanation.algorithm.name}"),
    }

    def say(key: str, /, **values: Any) -> str:
        return names.words(f"slides.{topic}.{key}", **usual | values)

    return say


def kicker_of(split: WorkedSplit, marks: RowMarks) -> str:
    """Where a node is, and how many rows it has."""
    return marks.names.facts(split.where, marks.size(split.working))
