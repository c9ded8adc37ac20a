"""A report as one HTML file, with the interactive tree."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from dtviz.documents.reports.content import ReportContent
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text


def write(content: ReportContent, setup: PageSetup, viewer: Mapping[str, Any]) -> str:
    """`viewer` holds the values that html/viewer.html needs."""
    values = {"report": content, "page": setup.page, "svg": lambda figure: Markup(svg_text(figure.scene))}
    return fill(setup.template_text("report.html"), {**viewer, **values})
