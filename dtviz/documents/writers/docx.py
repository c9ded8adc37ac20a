"""A document as a Word file, with real styles, tables, equations and numbering. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.shared import Pt

from dtviz.documents import model
from dtviz.documents.formats import Setup
from dtviz.documents.inline import spans_of, unbroken
from dtviz.documents.math.markup import OMML_NAMESPACE, omml
from dtviz.documents.math.terms import Formula
from dtviz.documents.writers.docx_styles import BULLET, CELL, COMMAND, NUMBERED, TABLE, element, empty_document
from dtviz.documents.writers.docx_tables import table_element
from dtviz.graphics.backends.office import package_bytes
from dtviz.graphics.backends.typst import png_bytes

_DPI = 300
_GAP, _CAPTION_HEIGHT = 12, 60


def write(content: model.Document, setup: Setup) -> bytes:
    document = empty_document(content, setup)
    page = document.sections[-1]
    width = (page.page_width - page.left_margin - page.right_margin) / Pt(1)
    # A template's page may be less tall than the one that the pictures were made for.
    height = (page.page_height - (page.top_margin or 0) - (page.bottom_margin or 0)) / Pt(1) - _CAPTION_HEIGHT
    document.add_paragraph(content.title, "Title")
    document.add_paragraph(content.subtitle, "Subtitle")
    for section in content.sections:
        if section.heading:
            document.add_paragraph(section.heading, "Heading 1")
        WordBody(document, width, height).add(section.blocks)
    return package_bytes(document, content.title)


@dataclass(frozen=True)
class WordBody:
    """Adds blocks to the end of a python-docx document, within this `width`, and pictures within `height`."""

    document: Any
    width: float
    height: float

    def add(self, blocks: Sequence[model.Block]) -> None:
        for before, block, after in zip((None, *blocks), blocks, (*blocks[1:], None), strict=False):
            match block:
                case model.Question():
                    self._question(block)
                case model.Space():
                    self._frame(block, keep_with_next=after is not None)
                case model.TextTable():
                    self._above_table(block, touches_another=isinstance(before, model.TextTable | model.Space))
                    self._table(block, keep_with_next=isinstance(after, model.Blanks) or block.style == "strip")
                case model.Illustration():
                    self._illustration(block)
                case _:
                    layout = self._paragraphs(block)[0].paragraph_format
                    if isinstance(before, model.TextTable) and layout.space_before is None:
                        layout.space_before = Pt(_GAP)
                    layout.keep_with_next = model.introduces(block, after) or None

    def _paragraphs(
        self, block: model.Paragraph | model.Points | model.Command | model.Equations | model.Blanks
    ) -> list[Any]:
        match block:
            case model.Paragraph():
                return [self._text(block.text, "Caption" if block.tone == "aside" else None, block.tone == "strong")]
            case model.Points():
                return [self._text(text, NUMBERED if block.numbered else BULLET) for text in block.texts]
            case model.Command():
                return [self._text(block.text, COMMAND)]
            case model.Equations():
                return [self._equation(each) for line in block.lines for each in line]
        return [self._blanks(block)]

    def _text(self, text: str, style: str | None, bold: bool = False) -> Any:
        paragraph = self.document.add_paragraph(style=style)
        _add_runs(paragraph, text, bold)
        return paragraph

    def _question(self, question: model.Question) -> None:
        paragraph = self._text(f"{question.text} ", NUMBERED)
        paragraph.add_run(question.label.replace(" ", "\xa0")).bold = True
        layout = paragraph.paragraph_format
        layout.space_before, layout.keep_with_next, layout.keep_together = Pt(16), True, True
        self.add(question.blocks)

    def _equation(self, formula: Formula) -> Any:
        """A displayed equation, since Word shrinks the fractions of one that stands in a line of text."""
        content = f'<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr><m:oMath>{omml(formula.whole)}</m:oMath>'
        paragraph = self.document.add_paragraph()
        paragraph._p.append(parse_xml(f"<m:oMathPara {OMML_NAMESPACE}>{content}</m:oMathPara>"))
        return paragraph

    def _blanks(self, blanks: model.Blanks) -> Any:
        """Labels with rules that are tabs' leaders, and so stay in place when the labels are edited."""
        paragraph = self.document.add_paragraph("  ".join(f"{label} \t" for label in blanks.labels))
        paragraph.paragraph_format.space_before = Pt(14)
        for place in range(1, len(blanks.labels) + 1):
            stop = Pt(self.width * place // len(blanks.labels))
            paragraph.paragraph_format.tab_stops.add_tab_stop(stop, WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)
        return paragraph

    def _illustration(self, figure: model.Illustration) -> None:
        scene, paragraph = figure.scene, self.document.add_paragraph()
        paragraph.alignment, layout = WD_ALIGN_PARAGRAPH.CENTER, paragraph.paragraph_format
        layout.keep_with_next, layout.space_before = bool(figure.caption) or None, Pt(_GAP)
        width = min(scene.width, self.width, scene.width * self.height / scene.height)
        shape = paragraph.add_run().add_picture(BytesIO(png_bytes(scene, _DPI)), Pt(width))
        shape._inline.docPr.set("descr", scene.description or figure.caption)
        for side in "TBLR":  # LibreOffice would otherwise add a margin, and push the picture aside
            shape._inline.set(f"dist{side}", "0")
        if figure.caption:
            self._caption(figure)

    def _caption(self, block: model.TextTable | model.Illustration) -> Any:
        """A caption whose number is a field, so that Word renumbers it and lists it."""
        paragraph = self._text(block.label, "Caption", bold=True)
        paragraph.paragraph_format.keep_together = True
        for run, span in zip(paragraph.runs, spans_of(block.label), strict=True):
            if span.kind == "counter":
                run._r.addprevious(field := element("fldSimple", instr=f"SEQ {block.kind.title()} \\* ARABIC"))
                field.append(run._r)
        paragraph.add_run(" " if block.label else "")
        _add_runs(paragraph, block.caption)
        return paragraph

    def _above_table(self, table: model.TextTable, touches_another: bool) -> None:
        if table.caption:
            self._caption(table).paragraph_format.keep_with_next = True
        elif touches_another:  # Word would join the two
            spacer = self.document.add_paragraph(style=CELL).paragraph_format
            spacer.line_spacing, spacer.keep_with_next = Pt(5), True

    def _table(self, block: model.TextTable, keep_with_next: bool) -> None:
        table = self._empty_table(0, 1, all_ruled=block.style != "lines")
        table.autofit = False
        size = 8 if block.is_wide else None if block.size == model.TABLE_TEXT else block.size
        kept = len(block.rows) + keep_with_next if block.is_small else 1
        widths, style = block.widths or block.shared_widths(self.width), self.document.styles[CELL].style_id
        table._tbl[1:] = table_element(block, widths, style, size, kept_rows=kept)

    def _frame(self, space: model.Space, keep_with_next: bool) -> None:
        row = self._empty_table(1, 1, all_ruled=True).rows[0]
        row.cells[0].paragraphs[0].paragraph_format.keep_with_next = keep_with_next
        row.height, row.height_rule = Pt(space.height), WD_ROW_HEIGHT_RULE.AT_LEAST

    def _empty_table(self, rows: int, columns: int, all_ruled: bool) -> Any:
        table = self.document.add_table(rows, columns, TABLE)
        for row in table.rows:
            row._tr.get_or_add_trPr().append(element("cantSplit"))
        if all_ruled:
            borders, sides = element("tblBorders"), ("top", "left", "bottom", "right", "insideH", "insideV")
            borders.extend(element(side, val="single", sz="4", space="0", color="AEB5BE") for side in sides)
            table._tbl.tblPr.insert_element_before(borders, "w:shd", "w:tblLayout", "w:tblCellMar", "w:tblLook")
        return table


def _add_runs(paragraph: Any, text: str, bold: bool = False) -> None:
    """A run for each span."""
    for span in spans_of(unbroken(text)):
        paragraph.add_run(span.text).bold = bold or span.kind == "strong" or None
