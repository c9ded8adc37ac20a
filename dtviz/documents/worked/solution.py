"""The worked solution of a table: the learner's figures, and the names and formulas to state them in."""

from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any

import networkx as nx

from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.style import Style
from dtviz.documents.math.formulas import Formulas
from dtviz.documents.math.notation import NOTATIONS
from dtviz.documents.request import Request
from dtviz.documents.worked.names import Names
from dtviz.graphics.fonts import Fonts
from dtviz.learn.working.explain import Explanation, explain
from dtviz.tree.splits import split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf


@dataclass(frozen=True)
class Solution:
    explanation: Explanation
    names: Names
    formulas: Formulas

    @property
    def score_name(self) -> str:
        """What the algorithm compares, such as "gain"."""
        return self.names.words(f"working.score.{self.formulas.criterion}")


def solution_for(asked: Request[Any]) -> Solution:
    """`asked.own` is a LessonOptions."""
    return solution_of(explain(asked.table, asked.learning, **asked.reading), asked.style, asked.own.notation)


def solution_of(explanation: Explanation, style: Style, notation: str | None = None) -> Solution:
    names = Names(Phrases(explanation.unpruned, style, explanation.training), Fonts(style.font))
    symbols = NOTATIONS[notation or names.words("working.notation")]
    return Solution(explanation, names, Formulas(symbols, explanation.algorithm.criterion, style.digits))


def main_splits(tree: nx.DiGraph, most: int) -> list[int]:
    """The splits that remove the most impurity, from the root down, in the order that recursion reaches them."""
    chosen: list[int] = []
    waiting = [] if is_leaf(tree, 0) else [(0.0, 0)]
    while waiting and len(chosen) < most:
        chosen.append(node := heappop(waiting)[1])
        for child in tree.successors(node):
            if not is_leaf(tree, child):
                heappush(waiting, (-(value_of(tree, child).size or 0) * (split_of(tree, child).gain or 0), child))
    return sorted(chosen)
