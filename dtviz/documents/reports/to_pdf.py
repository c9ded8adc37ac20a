"""A report as PDF, through typst."""

from typing import Any

from dtviz.documents.paper import measure_texts
from dtviz.documents.reports.blocks import Block, Content, Picture
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.options import template_text
from dtviz.graphics.backends.typst import scene_data, typeset


def write(content: Content, findings: Findings, template: str | None) -> bytes:
    sections = [vars(section) | {"blocks": list(map(_plain, section.blocks))} for section in content.sections]
    data = {"report": vars(content) | {"sections": sections}, "page": findings.asked.own.page}
    measure_texts(data, findings.drawing.fonts)
    return typeset(template_text(template, "report.typ"), data, findings.drawing.fonts, tagged=True)[0]


def _plain(block: Block) -> dict[str, Any]:
    if not isinstance(block, Picture):
        return vars(block)
    return {
        "kind": block.kind,
        "label": block.label,
        "caption": block.caption,
        "is_tree": block.is_tree,
        "scene": scene_data(block.scene),
    }
