"""A report: a complete account of one tree, for a reader who has never heard of entropy."""

import logging
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from dtviz.diagram.content.formatting import printable
from dtviz.documents.reports import description
from dtviz.documents.reports.blocks import Block, Content, Grid, Picture, Section
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.options import REPORT_SUFFIXES, TEMPLATE_SUFFIXES, ReportOptions
from dtviz.documents.reports.quality import quality
from dtviz.documents.reports.settings import settings
from dtviz.documents.reports.summary import summary
from dtviz.documents.request import Request
from dtviz.export.output import Output

_SECTIONS = {
    "summary": summary,
    "data": description.data,
    "tree": description.tree,
    "rules": description.rules,
    "importance": description.importance,
    "quality": quality,
}


class Report(Output):
    """`tree` is the graph, and `evaluation` holds the predictions for the unseen rows."""

    suffixes = REPORT_SUFFIXES

    def __init__(self, asked: Request[ReportOptions]) -> None:
        self.inputs, self._findings = asked.inputs, Findings(asked)
        self.tree, self.evaluation = self._findings.tree, self._findings.unseen
        self._blocks = {name: tuple(write(self._findings)) for name, write in _SECTIONS.items()}

    def content(self, suffix: str = ".html") -> Content:
        """What every format says. Only the command that makes it again depends on the suffix."""
        findings, numbers = self._findings, Counter[str]()

        def numbered(block: Block) -> Block:
            if not isinstance(block, Grid | Picture):
                return block
            numbers[block.kind] += 1
            return replace(block, label=findings.say(block.kind, number=numbers[block.kind]))

        sections = tuple(
            Section(name, findings.say(f"{name}.heading"), tuple(map(numbered, blocks)))
            for name, blocks in (self._blocks | {"settings": tuple(settings(findings, suffix))}).items()
            if blocks
        )
        title = printable(findings.asked.style.title or findings.say("title", target=findings.target))
        subtitle = findings.say("subtitle", table=printable(findings.table.name), count=len(findings.table))
        return Content(title, subtitle, findings.words.lang, sections)

    def _write(self, format: str) -> str | bytes:
        template = self._findings.asked.own.template
        if template is not None and TEMPLATE_SUFFIXES[Path(template).suffix.lower()] != format:
            logging.getLogger("dtviz").warning(f"{template} is no template for {format}, so that has dtviz's own look.")
            template = None
        content = self.content(next(suffix for suffix in self.suffixes if self.suffixes[suffix] == format))
        return import_module(f"dtviz.documents.reports.to_{format}").write(content, self._findings, template)
