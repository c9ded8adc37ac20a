"""A worksheet, or its answers."""

from typing import Any

from dtviz.bundled import template_path
from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.diagram.style import View
from dtviz.documents.exercises.options import WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.documents.paper import measure_texts, tree_within
from dtviz.documents.request import Request
from dtviz.documents.worked.excerpt import excerpt_of, spread_rows
from dtviz.documents.worked.solution import main_splits, solution_for
from dtviz.documents.worked.split import WorkedSplit, fullest_branches, work_split
from dtviz.export.output import Output
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.table.model import Numeric
from dtviz.tree.splits import feature_of
from dtviz.tree.walk import leaves_of

_TABLE_EMS = 50
_COUNTABLE_ROWS, _EXCERPT_ROWS = 40, 15
_WHOLE_TREE_SPLITS, _LARGE_TREE_SPLITS = 8, 4
_MOST_COMPARED = 10
_TREE_PAPER = Paper(490, 480, 0, 8, 9.9, plain=True)


class Worksheet(Output):
    suffixes = WORKSHEET_SUFFIXES

    def __init__(self, asked: Request[WorksheetOptions]) -> None:
        self.inputs, self._answers, self._style = asked.inputs, asked.own.answers, asked.style
        self._solution = solution_for(asked)
        self._names = names = self._solution.names
        tree, table = self._solution.explanation.unpruned, self._solution.explanation.training
        splits = len(tree) - len(leaves_of(tree))
        self._nodes = main_splits(
            tree, asked.own.steps or (splits if splits <= _WHOLE_TREE_SPLITS else _LARGE_TREE_SPLITS)
        )
        self._whole = len(self._nodes) == splits
        rows = spread_rows(len(table), len(table) if len(table) <= _COUNTABLE_ROWS else _EXCERPT_ROWS)
        asked_about = [feature_of(tree, node) for node in main_splits(tree, 20)]
        self._table = excerpt_of(table, rows, names, _TABLE_EMS, asked_about)
        shown = {"rows": len(rows), "features": len(self._table.features)}
        is_whole = shown == {"rows": len(table), "features": len(table.features)}
        self._excerpt = "" if is_whole else names.words("working.excerpt", **shown)

    def _write(self, format: str) -> bytes:
        explanation, words, fonts = self._solution.explanation, self._names.words, self._names.fonts
        title = words("worksheet.key" if self._answers else "worksheet.title", target=self._names.target)
        data: dict[str, Any] = {
            "title": printable(self._style.title or title),
            "lang": words.lang,
            "answers": self._answers,
            "task": self._task(),
            "words": {
                key: words(f"worksheet.{key}") for key in ("name", "date", "branch", "rows", "entropy", "choice")
            },
            "table": {"header": self._table.header, "rows": self._table.cells, "note": self._excerpt},
            "steps": [self._question(work_split(self._solution, node)) for node in self._nodes],
            "draw": words("worksheet.draw" if self._whole or self._answers else "worksheet.draw_part"),
        }
        drawing = Drawing(explanation.unpruned, self._style, View(), explanation.training, fonts)
        measure_texts(data, fonts)
        data["tree"] = scene_data(tree_within(drawing, _TREE_PAPER)[1]) if self._answers else None
        source = template_path("typst", "worksheet.typ").read_text("utf-8")
        return typeset(source, data, fonts, maths=True)[0]

    def _task(self) -> str:
        explanation, names = self._solution.explanation, self._names
        options, features = explanation.options, explanation.training.features
        values = {
            "target": names.target,
            "algorithm": names.words(f"algorithm.{explanation.algorithm.name}"),
            "score": self._solution.score_name,
            "digits": self._style.digits,
            "features": names.phrases.join(map(names.feature, options.prefer)),
            "depth": options.max_depth,
            "count": options.min_samples,
            "bits": options.min_gain,
            "classes": names.phrases.some([names.answer(label) for label in names.phrases.classes], 30),
        }
        applies = {
            "task": True,
            "prefer": options.prefer,
            "numbers": any(isinstance(column, Numeric) for column in features),
            "gaps": any(column.missing.any() for column in features),
            "depth": options.max_depth is not None,
            "fewest": options.min_samples,
            "least_gain": options.min_gain,
            "unpruned": explanation.algorithm.pruning,
            "excerpt": self._excerpt,
        }
        return names.phrases.sentences(*(names.words(f"worksheet.{key}", **values) for key in applies if applies[key]))

    def _question(self, split: WorkedSplit) -> dict[str, Any]:
        """A blank question must not give away the answers to those before it."""
        names, words, comparison = self._names, self._names.words, split.comparison(_MOST_COMPARED)
        first, *scores = comparison.header
        rows = [
            [cells[0], split.counts(candidate), *cells[1:]]
            for cells, candidate in zip(comparison.cells, comparison.candidates, strict=True)
        ]
        ask = "first" if not split.node else "next" if self._whole and not self._excerpt else "given"
        question: dict[str, Any] = {
            "ask": words(f"worksheet.{ask}", where=split.where),
            "header": [first, words("worksheet.counts"), *scores],
        }
        if self._answers:
            return question | {"table": rows, "winner": comparison.candidates.index(split.winner)} | self._answer(split)
        if self._excerpt:
            total = words("worksheet.total", counts=" / ".join(map(weight_text, split.working.counts)))
            question["ask"] = names.phrases.sentences(question["ask"], total)
        else:
            rows = [[names.feature(column.name), ""] for column in self._solution.explanation.training.features]
        return question | {"table": [[*row[:2], *[""] * len(scores)] for row in rows], "winner": None}

    def _answer(self, split: WorkedSplit) -> dict[str, Any]:
        explanation, formulas, names = self._solution.explanation, self._solution.formulas, self._names
        working, words = split.working, names.words
        ids = [names.row_id(explanation.training, row) for row in working.rows[:20]]
        rows = names.rows(working.samples) + (f" ({', '.join(ids)})" if len(ids) == len(working.rows) else "")
        impurity = formulas.impurity_worked(working.counts, working.impurity(formulas.criterion))
        rivals = names.phrases.some([names.quoted(names.feature(each)) for each in split.ties], 5)
        verdict = [
            *(split.tie() or [words("working.sentence", text=split.finding())]),
            split.footnote(_MOST_COMPARED),
            words("worksheet.also_right", features=rivals) if split.ties else "",
        ]
        branches, _ = fullest_branches(split.winner, 12, explanation.options.empty_branches)
        return {
            "where": names.facts(split.where, rows),
            "formulas": [each.pieces for each in (impurity, *split.calculation(split.winner))],
            "verdict": names.phrases.sentences(*verdict),
            "leaves": [f"{split.label(split.winner, each)} → {split.outcome(each)}" for each in branches],
        }
