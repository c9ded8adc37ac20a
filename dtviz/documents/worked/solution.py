"""The worked solution of a table: the learner's figures, and the names and formulas to state them in."""

from dataclasses import dataclass, replace
from itertools import islice
from math import floor, log10

import networkx as nx

from dtviz.diagram.style import Style
from dtviz.documents.math.formulas import Formulas
from dtviz.documents.math.notation import NOTATIONS
from dtviz.documents.worked.wording import LessonWording
from dtviz.learn.default import with_rare_pooled
from dtviz.learn.grower.nodes import OTHER, is_pooled
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.explain import Explanation
from dtviz.learn.working.sizes import splits_by_gain, splits_of
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.tree.algorithms import Traits


@dataclass(frozen=True, eq=False)
class Solution:
    """What a lecture, a sheet and the working of one split each build on."""

    explanation: Explanation
    wording: LessonWording
    formulas: Formulas
    style: Style

    @property
    def table(self) -> Table:
        return self.explanation.training

    @property
    def validation(self) -> Table:
        assert self.explanation.validation is not None, "only hold-out pruning asks for them"
        return self.explanation.validation

    @property
    def unpruned(self) -> nx.DiGraph:
        return self.explanation.unpruned

    @property
    def traits(self) -> Traits:
        return self.explanation.algorithm.traits

    @property
    def criterion(self) -> str:
        return self.formulas.criterion

    @property
    def pruning(self) -> str | None:
        return self.explanation.algorithm.pruning

    @property
    def has_numbers(self) -> bool:
        return any(isinstance(each, Numeric) for each in self.table.features)

    @property
    def has_missing(self) -> bool:
        return any(each.missing.any() for each in self.table.features)

    @property
    def score_name(self) -> str:
        """What the algorithm compares, such as "gain"."""
        return self.wording.words(f"working.score.{self.criterion}")

    @property
    def cut_score_name(self) -> str:
        """What picks a feature's cut, which is never the gain ratio."""
        return self.wording.words(f"working.score.{self.criterion.removesuffix('-ratio')}")

    @property
    def impurity_name(self) -> str:
        return self.wording.words(f"slides.impurity.{self.criterion}")

    @property
    def target(self) -> str:
        """For a sentence, in which a name such as play or class would pass for one of its words."""
        return self.wording.words("slides.quoted", name=self.wording.target)

    def splits_to_work(self, steps: int | None, whole_tree: int, large_tree: int) -> tuple[list[int], bool]:
        """All of a tree of up to `whole_tree` splits, or else `large_tree` of them, and whether they are all.

        Pre-pruning never reaches the splits below one that it refuses.
        """
        tried = [each.node for each in self.explanation.decisions]
        count = len(tried if self.pruning == "pre" else splits_of(self.unpruned))
        most = steps or (count if count <= whole_tree else large_tree)
        return tried[:most] if self.pruning == "pre" else main_splits(self.unpruned, most), most >= count


def shown_table(table: Table, options: LearnOptions) -> Table:
    """The table as a lesson prints it. Unless an algorithm is named, its rare categories become one ordinary one."""
    if not options.is_default or (pooled := with_rare_pooled(table)) is table:
        return table
    features = (
        replace(each, values=(*each.values[:-1], str(OTHER)))
        if isinstance(each, Categorical) and is_pooled(each)
        else each
        for each in pooled.features
    )
    return replace(table, features=tuple(features))


def solution_of(
    explanation: Explanation, style: Style, notation: str | None = None, on_paper: bool = False
) -> Solution:
    wording = LessonWording(explanation.unpruned, style, explanation.training, on_paper)
    symbols = NOTATIONS[notation or wording.words("working.notation")]
    digits = _error_digits(explanation, style.digits) if explanation.training.is_regression else style.digits
    formulas = Formulas(symbols, explanation.algorithm.criterion, digits)
    # A slide shows a figure in its picture too, and must not give it in two lengths.
    return Solution(explanation, wording, formulas if on_paper else replace(formulas, extra_digits=0), style)


def main_splits(tree: nx.DiGraph, most: int) -> list[int]:
    """The splits that remove the most impurity, from the root down, in the order that recursion reaches them."""
    return sorted(islice(splits_by_gain(tree), most))


def _error_digits(explanation: Explanation, digits: int) -> int:
    """A squared error has the target's own scale, so it gets significant digits: two more than `digits`."""
    error = explanation.node(0).squared_error
    return min(max(digits + 1 - floor(log10(error)), 0), 12) if error else digits
