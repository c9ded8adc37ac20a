"""A report: a complete account of one tree, for a reader who has never heard of entropy."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dtviz import progress
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.groups import MOST_LISTED, grouped_rows
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper
from dtviz.diagram.style import PAGE_POINTS, Style, View
from dtviz.documents.formats import FORMATS, Setup, notebook_bundle, write
from dtviz.documents.inline import typed
from dtviz.documents.model import TEXT_WIDTH, Block, Document, Illustration, Section, SlideShow, TextTable
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.documents.reports.sections.change import Changes
from dtviz.documents.reports.sections.quality import quality_section, size_section
from dtviz.documents.reports.sections.record import ReportCall, data_section, how_to_remake, settings_section
from dtviz.documents.reports.sections.summary import summary_section
from dtviz.documents.reports.sections.tree import importance_section, rules_section, tree_section
from dtviz.documents.reports.wording import ReportWording
from dtviz.export.output import Output
from dtviz.files import PathLike
from dtviz.graphics.scene import Scene
from dtviz.options import given_options, option_text

_MOST_EXPLORED = 1_500
_SMALLEST_ON_SLIDES = 12
# The height of a page that is not for the tree: the margins, a heading, a paragraph and a caption.
_AROUND_THE_TREE = 235
_JARGON = {"entropy", "gain", "gini"}


class Report(Output):
    """Make one with `report`; then `save` it, `render` it or let a notebook show it. As .pptx it is a deck of findings.

    `tree` is the graph, and `evaluation` holds the predictions that its quality was measured by.
    """

    suffixes = REPORT_SUFFIXES

    def __init__(
        self, findings: Findings, style: Style, options: ReportOptions, call: ReportCall, inputs: Sequence[PathLike]
    ) -> None:
        progress.report("Writing the report")
        self.tree, self.evaluation, self.inputs = findings.tree, findings.evaluation, inputs
        self._findings, self._options, self._call = findings, options, call
        self._drawing = drawing = _drawing_for(findings, style)
        self._wording = wording = ReportWording(drawing)
        paper = Paper(TEXT_WIDTH, PAGE_POINTS[options.page][1] - _AROUND_THE_TREE, 3, 8, 9.9, plain=True)
        diagram, scene = tree_within(drawing, paper)
        ends = [node for box in diagram.boxes if box.content.kind != "split" for node in box.nodes]
        listed = ends if findings.group_count > MOST_LISTED else None
        self._grouped = grouped_rows(findings.tree, wording.positive, findings.fewest_rows, findings.retested, listed)
        self._content = Document(*_titles(findings, style, wording), wording.words.lang, self._sections(diagram, scene))

    def _sections(self, diagram: Diagram, scene: Scene) -> tuple[Section, ...]:
        findings, grouped, wording = self._findings, self._grouped, self._wording
        blocks = {
            "summary": summary_section(findings, grouped, wording),
            "importance": importance_section(findings, wording),
            "tree": tree_section(findings, diagram, scene, wording),
            "rules": rules_section(findings, grouped, wording),
            "change": Changes(grouped, wording).section(findings),
            "quality": quality_section(findings, wording),
            "size": size_section(findings, wording),
            "data": data_section(findings, wording),
            "settings": settings_section(findings, wording),
        }
        sections = (Section(name, wording.say(f"{name}.heading"), tuple(each)) for name, each in blocks.items())
        return tuple(each for each in sections if each.blocks)

    def content(self, suffix: str = ".html") -> Document:
        """What every format says. Only the command that makes it again depends on the suffix."""
        wording = self._wording
        call = self._call if self._template(self.suffixes[suffix]) else self._call.without("template")
        *sections, last = self._content.sections
        sections.append(replace(last, blocks=(*last.blocks, *how_to_remake(call, suffix, wording))))
        return replace(self._content, sections=_numbered(sections, wording))

    def slides(self) -> SlideShow:
        """The deck of findings, fitted to the placeholders of the PowerPoint template if there is one."""
        from dtviz.documents.reports.deck import FindingsDeck
        from dtviz.documents.writers.pptx_master import open_master

        master = open_master(self._template("pptx"), self._wording.theme.background)
        frame, smallest = master.frame, _SMALLEST_ON_SLIDES / min(master.scale, 1)
        return FindingsDeck(self._findings, self._grouped, self._wording, self._drawing, frame, smallest).show(
            self._content
        )

    def _write(self, format: str) -> str | bytes:
        if not FORMATS[format].documents:
            return write(self.slides(), format, self._setup(format))
        content = self.content(next(suffix for suffix, name in self.suffixes.items() if name == format))
        return write(content, format, self._setup(format))

    def _setup(self, format: str) -> Setup:
        return Setup(self._drawing.fonts, self._options.page, self._template(format), self._viewer)

    def _viewer(self) -> dict[str, Any]:
        from dtviz.export.html import viewer_values

        return viewer_values(self._drawing.folded(_MOST_EXPLORED), plain=True)

    def _template(self, format: str) -> PathLike | None:
        template = self._options.template
        return template if template and Path(template).suffix.lower() == FORMATS[format].template else None

    def _unused_options(self, format: str) -> Collection[str]:
        unused = [] if self._template(format) else ["template"]
        if format == "markdown":
            unused += ["page", "font"]
        elif format == "pptx" or (format == "docx" and self._template(format)):
            unused.append("page")
        return [name for name in unused if name in self._call.arguments]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return notebook_bundle(self.content(), self._setup("html"))

    def __repr__(self) -> str:
        return f"<dtviz.Report: {self._content.title}>"


def _numbered(sections: Sequence[Section], wording: ReportWording) -> tuple[Section, ...]:
    numbers = Counter[str]()

    def with_label(item: Block) -> Block:
        if not isinstance(item, TextTable | Illustration):
            return item
        numbers[item.kind] += 1
        return replace(item, label=wording.say(item.kind, number=typed(str(numbers[item.kind]), "counter")))

    return tuple(replace(section, blocks=tuple(map(with_label, section.blocks))) for section in sections)


def _drawing_for(findings: Findings, style: Style) -> Drawing:
    """The title heads the report and not its picture, whose nodes show no entropy unless that is asked for."""
    if "digits" in given_options(style) and _JARGON.isdisjoint(style.named):
        logging.getLogger("dtviz").warning(
            f"{option_text('digits')} has no effect, since the report shows no entropy. "
            f"Add {option_text('show', '+entropy')}."
        )
    table = findings.counted_table
    style = replace(style, title=None)
    drawing = Drawing(findings.tree, style, View(), table, tested=findings.retested)
    shown = drawing.describer.labeller.show
    if unasked := (shown & _JARGON) - set(style.named):
        style = replace(style, show=tuple(sorted(shown - unasked)))
        return Drawing(findings.tree, style, View(), table, tested=findings.retested)
    return drawing


def _titles(findings: Findings, style: Style, wording: ReportWording) -> tuple[str, str]:
    """The title and the subtitle."""
    say, table = wording.say, findings.table
    source = say("named_table" if table.name != "table" else "unnamed_table", name=printable(table.name))
    rows = wording.rows_from(table.samples, table.group_count)
    subtitle = say("learnt_from" if findings.training else "tried_on", table=source, rows=rows)
    if findings.imitates:
        question = say("imitation_title", target=wording.target)
    elif wording.outcome_words and wording.positive is not None:
        question = say("title_outcome", outcome=wording.outcome_words)
    else:
        question = say("title", target=wording.target)
    return printable(style.title or question), subtitle
