"""What the editor says about the whole tree: its picture, and the score under it."""

from dataclasses import replace
from itertools import pairwise
from math import inf, isnan, nan
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import networkx as nx

from dtviz.diagram.content.choices import is_textbook_tree, layout_for
from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.diagram.content.model import depths_of
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.fitting import READABLE, fitted
from dtviz.diagram.style import Style, View
from dtviz.export.html.boxes import boxes_as_drawn
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import flatten
from dtviz.learn.evaluation import NumberEvaluation, TreeTrial, evaluate, ranking_of
from dtviz.learn.outlines import naming_categories
from dtviz.steering import Steering
from dtviz.table.model import Table
from dtviz.tree.builder import set_info
from dtviz.tree.info import info_of
from dtviz.tree.splits import feature_of, split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import leaves_of, path_to

_MOST_BOXES = 1000
_MARGIN = 8.0
_NARROWEST, _WIDEST = 220.0, 640.0


class Picture:
    """dtviz's own picture, with every node apart. A table of rates is set as an outline, where each node has a row."""

    def __init__(self, editor: Steering, style: Style, fonts: Fonts) -> None:
        tree, view = editor.tree, View(merge=False)
        table = editor.working().table  # the panel words splits on columns that the tree does not ask about
        set_info(tree, naming_categories(info_of(tree), table, table.columns))
        # A finding takes more lines or fewer after each step, which would move the rows under the pointer.
        style = replace(style, title=style.title or "")
        if not style.layout and layout_for(tree, style, view) == "table":
            style = replace(style, layout="outline")
        self._drawing = Drawing(
            tree, style, view, editor.table, fonts, _MOST_BOXES if len(tree) > _MOST_BOXES else None
        )
        self.tree, self.describer = tree, self._drawing.describer

    def part(self, room: float) -> dict[str, Any]:
        """The SVG, laid out for that many points if it can be, and its boxes in the order drawn."""
        drawing, wording = self._drawing, self.describer.wording
        diagram, size = drawing.diagram, (min(max(room, _NARROWEST), _WIDEST), inf)
        is_cards = diagram.layout == "cards"
        scene = drawing.scene if is_cards else fitted(diagram, drawing.fonts, drawing.style, size, _MARGIN, READABLE)[0]
        boxes = boxes_as_drawn(diagram, replace(scene, items=list(flatten(scene.items))))
        splits = [box.key for box in boxes if box.content.kind == "split"]
        chosen = {node for node in splits if split_of(self.tree, node).chosen}
        chosen = chosen if len(chosen) < len(splits) else set()  # a tag on every split would say nothing
        records = []
        for box, depth in zip(boxes, depths_of(boxes), strict=True):
            branch = (box.branch.condition or box.branch.label) if box.branch else wording.words("viewer.all_rows")
            label = wording.join([branch, box.content.title, *diagram.lines(box.content)], "facts")
            records.append(
                {
                    "node": box.key,
                    "parent": box.parent,
                    "level": depth + 1,
                    "label": label,
                    "isChosen": box.key in chosen,
                }
            )
        return {"svg": svg_text(scene, marked=True), "boxes": records, "inRows": diagram.layout == "outline"}

    def node_like(self, before: "Picture", node: int) -> int:
        """The node that stands where one did before a step, or else the nearest above it."""
        path = path_to(before.tree, node) if node in before.tree else [0]
        found = 0
        for parent, child in pairwise(path):
            place, children = list(before.tree.succ[parent]).index(child), list(self.tree.succ[found])
            if place >= len(children) or feature_of(self.tree, found) != feature_of(before.tree, parent):
                break
            found = children[place]
        return found


class Unseen(NamedTuple):
    """Rows that no tree is grown on. `name` is their file's, and is empty if they were held out of the table.

    Those of a tree that was made earlier are only `perhaps_seen`: it may have been grown on the whole table.
    """

    table: Table
    name: str = ""
    perhaps_seen: bool = False


class Scoreboard:
    """Scores the user's tree, the automatic one, and what the last step changed.

    The score is R², or AUC where a tree is read for a rate, and otherwise accuracy.
    """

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
        """A tree's score, or NaN where the rows have only one class, or one value."""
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
