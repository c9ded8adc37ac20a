"""A sheet as a Word document that a lecturer can edit, with real tables, equations and numbering."""

from typing import Any

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.shared import Pt

from dtviz.diagram.style import PAGE_POINTS
from dtviz.documents.exercises.sheets.blocks import (
    TABLE_TEXT,
    TEXT_WIDTH,
    Blanks,
    Bullets,
    Equations,
    KeyPicture,
    Question,
    SheetBlock,
    SheetContent,
    SheetTable,
    SheetText,
    Space,
)
from dtviz.documents.math.omml import NAMESPACE, omml
from dtviz.documents.math.terms import Formula
from dtviz.documents.word.body import add_picture, add_table
from dtviz.documents.word.package import element
from dtviz.documents.word.styles import BULLET, CELL, TABLE, new_document
from dtviz.graphics.backends.office import package_bytes
from dtviz.graphics.fonts import Fonts

_TEXT_STYLES = {"text": "Normal", "verdict": "Normal", "note": "Caption", "heading": "Heading 1"}
_QUESTION = "List Number"
_FORM_ROW = Pt(24)
_ROWS_KEPT_TOGETHER = 12


def write(sheet: SheetContent, fonts: Fonts) -> bytes:
    document = new_document(fonts, sheet.lang, PAGE_POINTS["a4"], TEXT_WIDTH)
    _set_styles(document)
    footer = document.sections[0].footer.paragraphs[0]
    footer._p.insert(1, footer.add_run(f"{sheet.footer} · ")._r)
    document.add_paragraph(sheet.title, "Title")
    document.add_paragraph(sheet.subtitle, "Subtitle")
    _add_blocks(document, sheet.opening)
    for question in sheet.questions:
        _add_question(document, question)
    return package_bytes(document, sheet.title)


def _set_styles(document: Any) -> None:
    styles = document.styles
    styles["Normal"].font.size = styles[BULLET].font.size = Pt(10)
    styles["Footer"].font.size = Pt(8.5)
    styles["Title"].font.size, styles["Heading 1"].font.size = Pt(17), Pt(11)
    styles["Heading 1"].paragraph_format.space_before = Pt(12)
    styles[BULLET].paragraph_format.space_after = Pt(3)
    styles[CELL].paragraph_format.space_before = styles[CELL].paragraph_format.space_after = Pt(1)
    question = styles[_QUESTION].paragraph_format
    question.space_before, question.keep_with_next, question.keep_together = Pt(16), True, True


def _add_question(document: Any, question: Question) -> None:
    paragraph = document.add_paragraph(question.text + " ", _QUESTION)
    paragraph.add_run(question.label.replace(" ", "\u00a0")).bold = True
    _add_blocks(document, question.blocks)


def _add_blocks(document: Any, blocks: tuple[SheetBlock, ...]) -> None:
    for before, block, after in zip((None, *blocks), blocks, (*blocks[1:], None), strict=False):
        if isinstance(block, Space):
            _add_frame(document, block, keep_with_next=after is not None)
        elif isinstance(block, SheetTable):
            if isinstance(before, SheetTable | Space):  # Word joins two tables that touch
                spacer = document.add_paragraph(style=CELL).paragraph_format
                spacer.line_spacing, spacer.keep_with_next = Pt(5), True
            _add_table(document, block, keep_with_next=isinstance(after, Blanks) or block.kind == "strip")
        else:
            layout = _add_paragraphs(document, block)[0].paragraph_format
            if isinstance(before, SheetTable) and block.kind not in ("blanks", "heading"):
                layout.space_before = Pt(8)
            if isinstance(after, SheetTable | Blanks | Space) or (block.kind == "verdict" and after):
                layout.keep_with_next = True


def _add_paragraphs(document: Any, block: SheetText | Bullets | Equations | Blanks | KeyPicture) -> list[Any]:
    match block:
        case SheetText():
            paragraph = document.add_paragraph(style=_TEXT_STYLES[block.kind])
            paragraph.add_run(block.text).bold = block.kind == "verdict" or None
            return [paragraph]
        case Bullets():
            return [document.add_paragraph(text, BULLET) for text in block.texts]
        case Equations():
            return [_add_equation(document, each) for line in block.lines for each in line]
        case Blanks():
            return [_add_blanks(document, block)]
    paragraph = add_picture(document, block.scene, TEXT_WIDTH, block.scene.description)
    paragraph.paragraph_format.keep_with_next = None
    return [paragraph]


def _add_equation(document: Any, formula: Formula) -> Any:
    """As a displayed equation, since Word shrinks the fractions of one that stands in a line of text."""
    content = omml(formula.whole)
    left = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    paragraph = document.add_paragraph()
    paragraph._p.append(parse_xml(f"<m:oMathPara {NAMESPACE}>{left}<m:oMath>{content}</m:oMath></m:oMathPara>"))
    return paragraph


def _add_blanks(document: Any, blanks: Blanks) -> Any:
    """Each rule is a tab's leader, so it stays in place when the labels are edited."""
    paragraph = document.add_paragraph("  ".join(f"{label} \t" for label in blanks.labels))
    paragraph.paragraph_format.space_before = Pt(14)
    for place in range(1, len(blanks.labels) + 1):
        stop = Pt(TEXT_WIDTH * place // len(blanks.labels))
        paragraph.paragraph_format.tab_stops.add_tab_stop(stop, WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)
    return paragraph


def _add_table(document: Any, block: SheetTable, keep_with_next: bool) -> None:
    marked = [] if block.marked is None else [(block.marked, column) for column in range(len(block.header))]
    whole = len(block.rows) <= _ROWS_KEPT_TOGETHER
    table = add_table(
        document, block.header, block.rows, "l" * len(block.header), TEXT_WIDTH, marked, block.widths, whole
    )
    for cell in (cell for row in table.rows for cell in row.cells):
        cell.paragraphs[0].runs[0].font.size = None if block.size == TABLE_TEXT else Pt(block.size)
    if block.kind != "data":
        _rule_all_round(table)
    for place, row in enumerate(table.rows[1:]):
        if block.kind == "form":
            row.height, row.height_rule = _FORM_ROW, WD_ROW_HEIGHT_RULE.AT_LEAST
        for cell in row.cells:
            if place == block.marked:
                cell._tc.get_or_add_tcPr().append(element("shd", val="clear", color="auto", fill="ECECEC"))
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            if keep_with_next and whole:
                cell.paragraphs[0].paragraph_format.keep_with_next = True


def _add_frame(document: Any, space: Space, keep_with_next: bool) -> None:
    table = document.add_table(1, 1, TABLE)
    _rule_all_round(table)
    row = table.rows[0]
    row.cells[0].paragraphs[0].paragraph_format.keep_with_next = keep_with_next
    row.height, row.height_rule = Pt(space.height), WD_ROW_HEIGHT_RULE.AT_LEAST
    row._tr.get_or_add_trPr().insert(0, element("cantSplit"))


def _rule_all_round(table: Any) -> None:
    borders = element("tblBorders")
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders.extend(element(side, val="single", sz="4", space="0", color="AEB5BE") for side in sides)
    table._tbl.tblPr.insert_element_before(borders, "w:shd", "w:tblLayout", "w:tblCellMar", "w:tblLook")
