"""A report: a complete account of one tree, for a reader who has never heard of entropy."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.diagram.drawing import Drawing
from dtviz.documents.reports.command import ReportCall
from dtviz.documents.reports.content import ReportContent, ReportFigure, ReportSection, ReportTable, SectionItem
from dtviz.documents.reports.options import REPORT_SUFFIXES, TEMPLATE_SUFFIXES, ReportOptions
from dtviz.documents.reports.sections.settings import how_to_remake
from dtviz.documents.reports.wording import ReportWording
from dtviz.documents.reports.writers import html
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.export.html import viewer_values
from dtviz.export.output import Output
from dtviz.files import PathLike
from dtviz.learn.evaluation.scores import Evaluation

_MOST_EXPLORED = 1_500


@dataclass(eq=False, repr=False)
class Report(Output):
    """Make one with `report`; then `save` it, `render` it or let a notebook show it.

    `tree` is the graph, and `evaluation` holds the predictions that its quality was measured by.
    """

    suffixes = REPORT_SUFFIXES

    tree: nx.DiGraph
    evaluation: Evaluation | None
    _content: ReportContent
    _drawing: Drawing
    _options: ReportOptions
    _call: ReportCall
    inputs: Sequence[PathLike] = ()

    def content(self, suffix: str = ".html") -> ReportContent:
        """What every format says. Only the command that makes it again depends on the suffix."""
        wording = ReportWording(self._drawing.describer)
        call = self._call if self._template(self.suffixes[suffix]) else self._call.without("template")
        *sections, last = self._content.sections
        sections.append(replace(last, blocks=(*last.blocks, *how_to_remake(call, suffix, wording))))
        return replace(self._content, sections=_numbered(sections, wording))

    def _write(self, format: str) -> str | bytes:
        content = self.content(next(suffix for suffix, name in self.suffixes.items() if name == format))
        setup = PageSetup(self._options.page, self._drawing.fonts, self._template(format))
        if format == "html":
            return html.write(content, setup, viewer_values(self._drawing.folded(_MOST_EXPLORED), plain=True))
        # typst and python-docx are slow to import.
        return import_module(f"dtviz.documents.reports.writers.{format}").write(content, setup)

    def _template(self, format: str) -> PathLike | None:
        template = self._options.template
        return template if template and TEMPLATE_SUFFIXES[Path(template).suffix.lower()] == format else None

    def _unused_options(self, format: str) -> Collection[str]:
        unused = [] if self._template(format) else ["template"]
        if format == "markdown":
            unused += ["page", "font"]
        elif format == "docx" and self._template(format):
            unused.append("page")
        return [name for name in unused if name in self._call.arguments]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A frame keeps the report's styles out of the notebook. Converters that take no HTML get the Markdown."""
        page, title = escape(self._bytes("html").decode()), escape(self._content.title)
        frame = f'<iframe title="{title}" srcdoc="{page}" style="width: 100%; height: 80vh; border: 0"></iframe>'
        return {"text/html": frame, "text/markdown": self._bytes("markdown").decode()}

    def __repr__(self) -> str:
        return f"<dtviz.Report: {self._content.title}>"


def _numbered(sections: Sequence[ReportSection], wording: ReportWording) -> tuple[ReportSection, ...]:
    numbers = Counter[str]()

    def with_label(item: SectionItem) -> SectionItem:
        if not isinstance(item, ReportTable | ReportFigure):
            return item
        numbers[item.kind] += 1
        return replace(item, label=wording.say(item.kind, number=numbers[item.kind]))

    return tuple(replace(section, blocks=tuple(map(with_label, section.blocks))) for section in sections)
