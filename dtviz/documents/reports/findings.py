"""What a report is written from: the tree, its evaluation, and the words for them."""

from dataclasses import replace
from typing import Any

from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.style import View
from dtviz.documents.reports.options import ReportOptions
from dtviz.documents.request import Request
from dtviz.graphics.scene import Block, Scene
from dtviz.graphics.theme import load_theme
from dtviz.learn import evaluation
from dtviz.learn.training import read_alike, reject_idle_seed, train
from dtviz.table.values import Label
from dtviz.tree.predict import predict_table
from dtviz.tree.rules import rules_of
from dtviz.tree.walk import preorder

# The width of the text on A4, which letter's can take too.
TEXT_WIDTH = 480.0
_LONGEST_NAME = 80


class Findings:
    def __init__(self, asked: Request[ReportOptions]) -> None:
        self.asked, self.table = asked, asked.table
        test = None if asked.own.test is None else read_alike(asked.own.test, asked.table, asked.reading)
        fit = train(asked.table, asked.learning, asked.reading)
        if test is not None:
            reject_idle_seed(fit)
        self.tree, self.training, self.algorithm = fit.tree, fit.table, fit.algorithm
        # A reader of a report need not know what entropy is.
        plain = tuple(name for name in load_theme(str(asked.style.theme)).show if name not in ("entropy", "gain"))
        style = replace(asked.style, title=None, show=plain if asked.style.show is None else asked.style.show)
        self.drawing = Drawing(self.tree, style, View(), self.training)
        describer = self.drawing.describer
        self.phrases, self.words, self.theme = describer.phrases, describer.words, describer.labeller.theme
        self.sentences = self.phrases.sentences
        self.target = self.short(self.phrases.target)

        self.rules = sorted(rules_of(self.tree), key=lambda rule: -round(rule.samples or 0, 9))
        self.depth = max(depth for _, depth in preorder(self.tree))
        self.importances = evaluation.importances(self.tree)
        self.training_accuracy = predict_table(self.tree, self.training).accuracy or 0
        self.unseen = None  # one row cannot be both learnt from and tested on
        if test is not None:
            self.unseen = evaluation.on_test_table(self.tree, self.training, test)
        elif len(self.table) > 1:
            self.unseen = evaluation.by_cross_validation(self.table, fit.learner)

    def say(self, key: str, /, **values: Any) -> str:
        return self.words(f"report.{key}", **values)

    def short(self, text: str) -> str:
        return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 21]}…{text[-20:]}"

    def name(self, column: Label) -> str:
        return self.short(self.phrases.name(column))

    def outcome(self, label: Label) -> str:
        return self.short(self.phrases.outcome(label))

    def scene(self, block: Block, title: str) -> Scene:
        margin, fonts = 4, self.drawing.fonts
        size = (block.width + 2 * margin, block.height + 2 * margin)
        return Scene(*size, [block.at(margin, margin)], fonts, self.theme.background, title, "", self.words.lang)


def percent(share: float) -> str:
    """NaN is a share of nothing."""
    return "–" if share != share else percent_text(share, 1)
