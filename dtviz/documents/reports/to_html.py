"""A report as one HTML file, with the interactive tree."""

from copy import copy

from markupsafe import Markup

from dtviz.diagram.content.fold import folded_to
from dtviz.documents.reports.blocks import Content
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.options import template_text
from dtviz.export.html import viewer_values
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text

_MOST_EXPLORED = 1_500


def write(content: Content, findings: Findings, template: str | None) -> str:
    drawing = copy(findings.drawing)
    if len(drawing.tree) > _MOST_EXPLORED:
        drawing.diagram = folded_to(drawing.describer, _MOST_EXPLORED)
    values = {"report": content, "page": findings.asked.own.page, "svg": lambda block: Markup(svg_text(block.scene))}
    return fill(template_text(template, "report.html"), viewer_values(drawing) | values)
