"""A report as PDF, through typst."""

from typing import Any

from dtviz.documents.paper import measure_texts
from dtviz.documents.reports.content import ReportContent, ReportFigure, ReportTable, SectionItem
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.graphics.backends.typst import scene_data, typeset


def write(content: ReportContent, setup: PageSetup) -> bytes:
    sections = [vars(section) | {"blocks": list(map(_plain, section.blocks))} for section in content.sections]
    data = {"report": vars(content) | {"sections": sections}, "page": setup.page}
    measure_texts(data, setup.fonts)
    return typeset(setup.template_text("report.typ"), data, setup.fonts, tagged=True)[0]


def _plain(block: SectionItem) -> dict[str, Any]:
    if isinstance(block, ReportTable):
        return vars(block) | {"is_small": block.is_small}
    if not isinstance(block, ReportFigure):
        return vars(block)
    return {
        "kind": block.kind,
        "label": block.label,
        "caption": block.caption,
        "is_tree": block.is_tree,
        "scene": scene_data(block.scene),
    }
