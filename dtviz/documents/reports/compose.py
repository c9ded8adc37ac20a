"""From the findings to a report's sections, in their order."""

import logging
from dataclasses import replace

from dtviz import progress
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.diagram.style import PAGE_POINTS, Style, View
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.content import TEXT_WIDTH, ReportContent, ReportSection
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.groups import grouped_rows
from dtviz.documents.reports.sections.charts import ChartMaker
from dtviz.documents.reports.sections.data import data_section
from dtviz.documents.reports.sections.importance import importance_section
from dtviz.documents.reports.sections.quality import quality_section
from dtviz.documents.reports.sections.rules import rules_section
from dtviz.documents.reports.sections.settings import settings_section
from dtviz.documents.reports.sections.size import size_section
from dtviz.documents.reports.sections.summary import summary_section
from dtviz.documents.reports.sections.tree import tree_section
from dtviz.documents.reports.wording import ReportWording
from dtviz.options import given_options, option_text

# The height of a page that is not for the tree: the margins, a heading, a paragraph and a caption.
_AROUND_THE_TREE = 235
_JARGON = {"entropy", "gain", "gini"}


def drawing_for(findings: Findings, style: Style) -> Drawing:
    """The title heads the report and not its picture, whose nodes show no entropy unless that is asked for."""
    if "digits" in given_options(style) and _JARGON.isdisjoint(style.named):
        logging.getLogger("dtviz").warning(
            f"{option_text('digits')} has no effect, since the report shows no entropy. "
            f"Add {option_text('show', '+entropy')}."
        )
    table = findings.counted_table
    drawing = Drawing(findings.tree, replace(style, title=None), View(), table)
    shown = drawing.describer.labeller.show
    if unasked := (shown & _JARGON) - set(style.named):
        return Drawing(findings.tree, replace(style, title=None, show=tuple(sorted(shown - unasked))), View(), table)
    return drawing


def compose(findings: Findings, drawing: Drawing, title: str | None, page: str) -> ReportContent:
    progress.report("Writing the report")
    wording = ReportWording(drawing.describer)
    charts = ChartMaker(drawing.fonts, drawing.describer.labeller.theme, wording.words.lang)
    paper = Paper(TEXT_WIDTH, PAGE_POINTS[page][1] - _AROUND_THE_TREE, 3, 8, 9.9, plain=True)
    diagram, scene = tree_within(drawing, paper)
    grouped = grouped_rows(findings, diagram, wording.phrases.positive)
    items = {
        "summary": summary_section(findings, grouped, wording),
        "importance": importance_section(findings, charts, wording),
        "tree": tree_section(findings, diagram, scene, wording),
        "rules": rules_section(findings, grouped, wording),
        "quality": quality_section(findings, charts, wording),
        "size": size_section(findings, charts, wording),
        "data": data_section(findings, wording),
        "settings": settings_section(findings, wording),
    }
    sections = (ReportSection(name, wording.say(f"{name}.heading"), tuple(each)) for name, each in items.items())
    table = findings.table
    source = wording.say("named_table" if table.name != "table" else "unnamed_table", name=printable(table.name))
    subtitle = wording.say("learnt_from" if findings.training else "tried_on", table=source, count=table.samples)
    question = wording.say("imitation_title" if findings.imitates else "title", target=wording.target)
    heading = printable(title or question)
    return ReportContent(heading, subtitle, wording.words.lang, tuple(each for each in sections if each.blocks))
