"""A worksheet, or its answers, from the same Lesson as the slides."""

from typing import Any

from dtviz.bundled import template_path
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.diagram.style import View
from dtviz.documents.paper import measure_texts, tree_within
from dtviz.documents.request import Request
from dtviz.documents.slides.lesson import lesson_of
from dtviz.documents.slides.opening import table_grid
from dtviz.documents.slides.options import WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.documents.slides.parts import Step
from dtviz.documents.slides.teacher import teacher_for
from dtviz.export.output import Output
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.table.model import Numeric

_TABLE_EMS = 50
_COUNTABLE_ROWS = 40
_TREE_PAPER = Paper(490, 480, 0, 8, 9.9, plain=True)


class Worksheet(Output):
    suffixes = WORKSHEET_SUFFIXES

    def __init__(self, asked: Request[WorksheetOptions]) -> None:
        self.inputs, self._answers = asked.inputs, asked.own.answers
        self._teacher = teacher_for(asked)
        self.lesson = lesson_of(self._teacher, None, asked.own.steps, _TABLE_EMS)
        self._grid, self._excerpt = table_grid(self._teacher, self._teacher.table, _TABLE_EMS, _COUNTABLE_ROWS)
        tree = self._teacher.tree
        self._whole = all(node in self.lesson.frames[-1].split for node in tree if tree.succ[node])

    def _write(self, format: str) -> bytes:
        teacher, words = self._teacher, self._teacher.words
        title = words("worksheet.key" if self._answers else "worksheet.title", target=teacher.target)
        data: dict[str, Any] = {
            "title": printable(teacher.style.title or title),
            "lang": words.lang,
            "answers": self._answers,
            "task": self._task(),
            "words": {
                key: words(f"worksheet.{key}") for key in ("name", "date", "branch", "rows", "entropy", "choice")
            },
            "table": {
                "header": self._grid.header,
                "rows": [row.cells for row in self._grid.rows],
                "note": self._excerpt,
            },
            "steps": list(map(self._question, self.lesson.steps)),
            "draw": words("worksheet.draw" if self._whole or self._answers else "worksheet.draw_part"),
        }
        drawing = Drawing(teacher.tree, teacher.style, View(), teacher.table)
        drawing.fonts = teacher.fonts
        measure_texts(data, teacher.fonts)
        data["tree"] = scene_data(tree_within(drawing, _TREE_PAPER)[1]) if self._answers else None
        source = template_path("typst", "worksheet.typ").read_text("utf-8")
        return typeset(source, data, teacher.fonts, maths=True)[0]

    def _task(self) -> str:
        teacher, options, features = self._teacher, self._teacher.options, self._teacher.table.features
        values = {
            "target": teacher.target,
            "algorithm": teacher.words(f"algorithm.{options.algorithm}"),
            "score": teacher.score_name,
            "digits": teacher.style.digits,
            "features": teacher.phrases.join(map(teacher.name, options.prefer)),
            "depth": options.max_depth,
            "count": options.min_samples,
            "bits": options.min_gain,
            "classes": teacher.phrases.some([entry.text for entry in self.lesson.legend], 30),
        }
        applies = {
            "task": True,
            "prefer": options.prefer,
            "numbers": any(isinstance(column, Numeric) for column in features),
            "gaps": any(column.missing.any() for column in features),
            "depth": options.max_depth is not None,
            "fewest": options.min_samples,
            "least_gain": options.min_gain,
            "unpruned": teacher.explanation.algorithm.pruning,
            "excerpt": self._excerpt,
        }
        return teacher.sentences(*(teacher.words(f"worksheet.{key}", **values) for key in applies if applies[key]))

    def _question(self, step: Step) -> dict[str, Any]:
        """A blank question must not give away the answers to those before it."""
        teacher, words, header = self._teacher, self._teacher.words, step.comparison.header
        scores = [*header[1:-2], header[-1]]
        rows = [
            [row.cells[0], counts, *row.cells[1:-2], row.cells[-1]]
            for row, counts in zip(step.comparison.rows, step.counts, strict=True)
        ]
        ask = "first" if not step.node else "next" if self._whole and not self._excerpt else "given"
        question: dict[str, Any] = {
            "ask": words(f"worksheet.{ask}", where=step.where),
            "header": [header[0], words("worksheet.counts"), *scores],
        }
        if self._answers:
            return question | {
                "table": rows,
                "winner": [row.bold for row in step.comparison.rows].index(True),
                "where": teacher.facts(step.where, step.rows),
                "formulas": [each.pieces for each in (step.entropy, *step.working)],
                "verdict": teacher.sentences(step.verdict, step.alternatives),
                "leaves": step.leaves,
            }
        if self._excerpt:
            question["ask"] = teacher.sentences(question["ask"], teacher.words("worksheet.total", counts=step.total))
        else:
            rows = [[teacher.name(column.name), ""] for column in teacher.table.features]
        return question | {"table": [[*row[:2], *[""] * len(scores)] for row in rows], "winner": None}
