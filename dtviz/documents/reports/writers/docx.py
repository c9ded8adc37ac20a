"""A report as a Word document, with real heading, table and caption styles."""

from io import BytesIO
from itertools import pairwise
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from dtviz.documents.reports.content import (
    ReportCommand,
    ReportContent,
    ReportFigure,
    ReportParagraph,
    ReportPoints,
    ReportTable,
)
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.documents.reports.writers.word_styles import CELL, COMMAND, TABLE, element, open_document
from dtviz.graphics.backends.office import package_bytes
from dtviz.graphics.backends.png import png_bytes
from dtviz.graphics.wrap import TerminalRuler

_DPI = 400
_GAP = Pt(12)
_ROWS_KEPT_TOGETHER = 12


def write(content: ReportContent, setup: PageSetup) -> bytes:
    document = open_document(setup, content.lang)
    page = document.sections[-1]
    width = (page.page_width - page.left_margin - page.right_margin) / Pt(1)
    document.add_paragraph(content.title, "Title")
    document.add_paragraph(content.subtitle, "Subtitle")
    for section in content.sections:
        document.add_paragraph(section.heading, "Heading 1")
        for before, block in pairwise([None, *section.blocks]):
            match block:
                case ReportParagraph():
                    look = document.add_paragraph(block.text).paragraph_format
                    look.keep_with_next, look.space_before = True, _GAP if isinstance(before, ReportTable) else None
                case ReportCommand():
                    document.add_paragraph(block.text, COMMAND)
                case ReportPoints():
                    for text in block.texts:
                        document.add_paragraph(text, "List Bullet")
                case ReportTable():
                    _caption(document, block).paragraph_format.keep_with_next = True
                    _table(document, block, width)
                case ReportFigure():
                    _picture(document, block, width)
                    _caption(document, block)
    return package_bytes(document, content.title)


def _caption(document: Any, block: ReportTable | ReportFigure) -> Any:
    """Its number is a field, so that Word renumbers it and lists it."""
    number = "".join(filter(str.isdigit, block.label))
    before, _, after = block.label.partition(number)
    paragraph = document.add_paragraph(style="Caption")
    paragraph.add_run(before).bold = True
    (run := paragraph.add_run(number)).bold = True
    field = element("fldSimple", instr=f"SEQ {block.kind.title()} \\* ARABIC")
    paragraph._p.append(field)
    field.append(run._r)
    paragraph.add_run(f"{after} ").bold = True
    paragraph.add_run(block.caption)
    return paragraph


def _picture(document: Any, picture: ReportFigure, width: float) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    paragraph.paragraph_format.space_before = _GAP
    shape = paragraph.add_run().add_picture(
        BytesIO(png_bytes(picture.scene, _DPI)), Pt(min(picture.scene.width, width))
    )
    shape._inline.docPr.set("descr", picture.scene.description or picture.caption)


def _table(document: Any, grid: ReportTable, width: float) -> None:
    rows = [grid.header, *grid.rows]
    table = document.add_table(len(rows), len(grid.header), TABLE)
    table.autofit = False
    widths = _widths(grid, width)
    for column, each in zip(table.columns, widths, strict=True):
        column.width = Pt(each)
    for index, (row, texts) in enumerate(zip(table.rows, rows, strict=True), -1):
        row._tr.get_or_add_trPr().extend([element("cantSplit"), *([element("tblHeader")] if index < 0 else [])])
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width, paragraph = Pt(widths[column]), cell.paragraphs[0]
            paragraph.style = CELL
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if grid.aligns[column] == "r" else None
            paragraph.paragraph_format.keep_with_next = index < (len(grid.rows) - 1) * (
                len(rows) <= _ROWS_KEPT_TOGETHER
            )
            run = paragraph.add_run(text)
            run.bold = index < 0 or (index, column) in grid.marked or None
            run.font.size = Pt(8) if len(grid.header) > 10 else None


def _widths(grid: ReportTable, width: float) -> list[float]:
    """Columns of figures take what they need, and columns of text share the rest."""
    character = 4.4 if len(grid.header) > 10 else 5.4
    needs = [
        min(max(TerminalRuler().width(text, character) for text in column), width) + 10
        for column in zip(grid.header, *grid.rows, strict=True)
    ]
    while sum(needs) > width:
        needs[needs.index(max(needs))] -= 1
    return [need * width / sum(needs) for need in needs]
