"""A report as a Word document, with real heading, table and caption styles."""

import re
from itertools import pairwise
from typing import Any

from docx.shared import Pt

from dtviz.diagram.style import PAGE_POINTS
from dtviz.documents.reports.content import (
    TEXT_WIDTH,
    ReportCommand,
    ReportContent,
    ReportFigure,
    ReportParagraph,
    ReportPoints,
    ReportTable,
)
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.documents.word.body import SPACE, add_picture, add_table
from dtviz.documents.word.package import element
from dtviz.documents.word.styles import BULLET, COMMAND, new_document
from dtviz.documents.word.template import emptied_template
from dtviz.graphics.backends.office import package_bytes

_CAPTION_HEIGHT = 60
# No line should break beside its sign.
_INEQUALITY = re.compile(" ([<≤>≥]) ")


def write(content: ReportContent, setup: PageSetup) -> bytes:
    document = new_document(setup.fonts, content.lang, PAGE_POINTS[setup.page], TEXT_WIDTH)
    if setup.template is not None:
        document = emptied_template(setup.template, document)
    page = document.sections[-1]
    width = (page.page_width - page.left_margin - page.right_margin) / Pt(1)
    # A template's page may be less tall than the one that the pictures were made for.
    height = (page.page_height - (page.top_margin or 0) - (page.bottom_margin or 0)) / Pt(1) - _CAPTION_HEIGHT
    document.add_paragraph(content.title, "Title")
    document.add_paragraph(content.subtitle, "Subtitle")
    for section in content.sections:
        document.add_paragraph(section.heading, "Heading 1")
        for before, item in pairwise([None, *section.blocks]):
            match item:
                case ReportParagraph():
                    layout = document.add_paragraph(item.text).paragraph_format
                    layout.keep_with_next = item is not section.blocks[-1]
                    layout.space_before = SPACE if isinstance(before, ReportTable | ReportFigure) else None
                case ReportCommand():
                    document.add_paragraph(item.text, COMMAND)
                case ReportPoints():
                    for lead, rest in zip(item.leads, item.rests, strict=True):
                        point = document.add_paragraph(style=BULLET)
                        point.add_run(lead).bold = True
                        point.add_run(rest)
                case ReportTable():
                    _add_caption(document, item).paragraph_format.keep_with_next = True
                    rows = [[_INEQUALITY.sub("\xa0\\1\xa0", cell) for cell in row] for row in item.rows]
                    add_table(document, item.header, rows, item.aligns, width, item.marked, whole=item.is_small)
                case ReportFigure():
                    fitting = min(width, item.scene.width * height / item.scene.height)
                    add_picture(document, item.scene, fitting, item.scene.description or item.caption)
                    _add_caption(document, item)
    return package_bytes(document, content.title)


def _add_caption(document: Any, item: ReportTable | ReportFigure) -> Any:
    """Its number is a field, so that Word renumbers it and lists it."""
    number = "".join(filter(str.isdigit, item.label))
    before, _, after = item.label.partition(number)
    paragraph = document.add_paragraph(style="Caption")
    paragraph.paragraph_format.keep_together = True
    paragraph.add_run(before).bold = True
    (run := paragraph.add_run(number)).bold = True
    field = element("fldSimple", instr=f"SEQ {item.kind.title()} \\* ARABIC")
    paragraph._p.append(field)
    field.append(run._r)
    paragraph.add_run(f"{after} ").bold = True
    paragraph.add_run(item.caption)
    return paragraph
