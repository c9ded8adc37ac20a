"""How a report words names and figures."""

from typing import Any

from dtviz.diagram.content.formatting import percent_text
from dtviz.diagram.drawing import Drawing
from dtviz.graphics.scene import Block, Scene
from dtviz.table.values import Label

_LONGEST_NAME = 80


class ReportWording:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, describer = drawing, drawing.describer
        self.phrases, self.words, self.theme = describer.phrases, describer.words, describer.labeller.theme
        self.sentences = self.phrases.sentences
        self.target = self.short(self.phrases.target)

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
