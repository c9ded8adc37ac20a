"""A report: a complete account of one tree, for a reader who has never heard of entropy."""

import logging
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from dtviz.diagram.content.formatting import printable
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.style import View
from dtviz.documents.reports.content import ReportContent, ReportFigure, ReportSection, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.options import REPORT_SUFFIXES, TEMPLATE_SUFFIXES
from dtviz.documents.reports.sections import description
from dtviz.documents.reports.sections.quality import quality
from dtviz.documents.reports.sections.settings import settings
from dtviz.documents.reports.sections.summary import summary
from dtviz.documents.reports.wording import ReportWording
from dtviz.documents.reports.writers import html
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.export.html import viewer_values
from dtviz.export.output import Output
from dtviz.graphics.theme import load_theme

_MOST_EXPLORED = 1_500
_SECTIONS = {
    "summary": summary,
    "data": description.data,
    "tree": description.tree,
    "rules": description.rules,
    "importance": description.importance,
    "quality": quality,
}


def report_on(findings: Findings) -> "Report":
    style = findings.asked.style
    # A reader of a report need not know what entropy is.
    plain = tuple(name for name in load_theme(str(style.theme)).show if name not in ("entropy", "gain"))
    style = replace(style, title=None, show=plain if style.show is None else style.show)
    wording = ReportWording(Drawing(findings.tree, style, View(), findings.training))
    return Report(findings, wording, {name: tuple(write(findings, wording)) for name, write in _SECTIONS.items()})


class Report(Output):
    """`tree` is the graph, and `evaluation` holds the predictions for the unseen rows."""

    suffixes = REPORT_SUFFIXES

    def __init__(self, findings: Findings, wording: ReportWording, blocks: dict[str, tuple[SectionItem, ...]]) -> None:
        self.inputs, self.tree, self.evaluation = findings.asked.inputs, findings.tree, findings.unseen
        self._findings, self._wording, self._blocks = findings, wording, blocks

    def content(self, suffix: str = ".html") -> ReportContent:
        """What every format says. Only the command that makes it again depends on the suffix."""
        findings, wording, numbers = self._findings, self._wording, Counter[str]()

        def numbered(block: SectionItem) -> SectionItem:
            if not isinstance(block, ReportTable | ReportFigure):
                return block
            numbers[block.kind] += 1
            return replace(block, label=wording.say(block.kind, number=numbers[block.kind]))

        sections = tuple(
            ReportSection(name, wording.say(f"{name}.heading"), tuple(map(numbered, blocks)))
            for name, blocks in (self._blocks | {"settings": tuple(settings(findings, wording, suffix))}).items()
            if blocks
        )
        title = printable(findings.asked.style.title or wording.say("title", target=wording.target))
        subtitle = wording.say("subtitle", table=printable(findings.table.name), count=len(findings.table))
        return ReportContent(title, subtitle, wording.words.lang, sections)

    def _write(self, format: str) -> str | bytes:
        options, drawing = self._findings.asked.own, self._wording.drawing
        template = options.template
        if template is not None and TEMPLATE_SUFFIXES[Path(template).suffix.lower()] != format:
            logging.getLogger("dtviz").warning(f"{template} is no template for {format}, so that has dtviz's own look.")
            template = None
        content = self.content(next(suffix for suffix in self.suffixes if self.suffixes[suffix] == format))
        setup = PageSetup(options.page, drawing.fonts, template)
        if format == "html":
            return html.write(content, setup, viewer_values(drawing.folded(_MOST_EXPLORED)))
        return import_module(f"dtviz.documents.reports.writers.{format}").write(content, setup)
