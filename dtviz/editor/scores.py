"""The score under the picture: the user's tree, the automatic one, and what the last step changed."""

from math import isnan, nan
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import networkx as nx

from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.diagram.content.wording import Wording
from dtviz.learn.evaluation.scores import NumberEvaluation, ranking_of
from dtviz.learn.evaluation.trials import TreeTrial, evaluate
from dtviz.steering import Steering
from dtviz.table.model import Table
from dtviz.tree.values import value_of
from dtviz.tree.walk import leaves_of


class Unseen(NamedTuple):
    """Rows that no tree is grown on. `name` is their file's, and is empty if they were held out of the table.

    Those of a tree that was made earlier are only `perhaps_seen`: it may have been grown on the whole table.
    """

    table: Table
    name: str = ""
    perhaps_seen: bool = False


class Scoreboard:
    """Scores trees by R², by AUC where they are read for a rate, and otherwise by accuracy."""

    def __init__(self, automatic: nx.DiGraph, table: Table, unseen: Unseen | None, wording: Wording) -> None:
        self._table, self._unseen, self._wording, self._words = table, unseen, wording, wording.words
        ranks = wording.positive is not None and not is_textbook_tree(wording.info)
        self._kind = "r2" if table.is_regression else "auc" if ranks else "accuracy"
        self._automatic = len(leaves_of(automatic)), self._score(automatic)
        self._known: WeakKeyDictionary[Steering, float] = WeakKeyDictionary()

    def rows_used(self) -> list[str]:
        held = [] if self._unseen is None or self._unseen.name else [self._rows(self._unseen.table)]
        return [self._rows(self._table), *(self._words("editor.held_back", rows=rows) for rows in held)]

    def of(self, editor: Steering, before: Steering | None) -> list[dict[str, Any]]:
        words, score, name = self._words, self._score_of(editor), self._words(f"editor.{self._kind}")
        if self._unseen is None:
            label = words("editor.on_training", score=name)
        else:
            key = "editor.on_test" if self._unseen.name else "editor.on_held_out"
            key += "_late" * self._unseen.perhaps_seen
            label = words(key, score=name, rows=self._rows(self._unseen.table), name=self._unseen.name)
        leaves, automatic = self._automatic
        # Of the figures as shown, so that the sum is true to the last digit.
        change = round(score, 3) - round(self._score_of(before), 3) if before else nan
        sign, trend = (
            ("+", "better") if change > 0 else ("−", "worse") if change < 0 else ("±" * (change == 0), "aside")
        )
        figures = [
            (words("editor.groups"), weight_text(len(leaves_of(editor.tree))), ""),
            (label, self._text(score), ""),
            (words("editor.automatic", count=leaves), self._text(automatic), "aside"),
            (words("editor.last_change"), sign + self._text(abs(change)), trend),
        ]
        return [{"label": label, "value": value, "trend": trend} for label, value, trend in figures]

    def _score_of(self, editor: Steering) -> float:
        if editor not in self._known:
            self._known[editor] = self._score(editor.tree)
        return self._known[editor]

    def _score(self, tree: nx.DiGraph) -> float:
        """NaN where the rows have only one class, or one value."""
        table, guess = self._unseen.table if self._unseen else self._table, value_of(tree, 0).prediction
        assert guess is not None
        evaluation = evaluate([TreeTrial(tree, table)], "test" if self._unseen else "training", guess)
        if isinstance(evaluation, NumberEvaluation):
            return evaluation.errors.r2
        if self._kind == "accuracy" or self._wording.positive is None:
            return evaluation.accuracy
        return ranking.auc if (ranking := ranking_of(evaluation, self._wording.positive)) else nan

    def _text(self, score: float) -> str:
        return "–" if isnan(score) else f"{score:.1%}" if self._kind == "accuracy" else fixed(score, 3)

    def _rows(self, table: Table) -> str:
        return self._wording.rows(table.samples)
