"""A document as a Word file, with real styles, tables, equations and numbering. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Any

from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from dtviz.documents import model
from dtviz.documents.formats import Setup
from dtviz.documents.inline import runs_of, spans_of, unbroken
from dtviz.documents.math.markup import OMML_NAMESPACE, omml
from dtviz.documents.math.terms import Formula
from dtviz.documents.model import TextTable
from dtviz.documents.writers.docx_styles import BULLET, CELL, COMMAND, NUMBERED, TABLE, element, empty_document
from dtviz.graphics.backends.office import package_bytes
from dtviz.graphics.backends.typst import png_bytes

_DPI = 300
_GAP, _CAPTION_HEIGHT = 12, 60
_TWIPS, _FORM_ROW = 20, 24
_TEXT = '<w:t xml:space="preserve">'
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="ECECEC"/>'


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
        _Body(document, width, height).add(section.blocks)
    return package_bytes(document, content.title)


@dataclass(frozen=True)
class _Body:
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
                case TextTable():
                    self._above_table(block, touches_another=isinstance(before, TextTable | model.Space))
                    self._table(block, keep_with_next=isinstance(after, model.Blanks) or block.style == "strip")
                case model.Illustration():
                    self._illustration(block)
                case _:
                    layout = self._paragraphs(block)[0].paragraph_format
                    if isinstance(before, TextTable) and layout.space_before is None:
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

    def _caption(self, block: TextTable | model.Illustration) -> Any:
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

    def _above_table(self, table: TextTable, touches_another: bool) -> None:
        if table.caption:
            self._caption(table).paragraph_format.keep_with_next = True
        elif touches_another:  # Word would join the two
            spacer = self.document.add_paragraph(style=CELL).paragraph_format
            spacer.line_spacing, spacer.keep_with_next = Pt(5), True

    def _table(self, block: TextTable, keep_with_next: bool) -> None:
        table = self._empty_table(0, all_ruled=block.style != "lines")
        table.autofit = False
        size = 8 if block.is_wide else None if block.size == model.TABLE_TEXT else block.size
        kept = len(block.rows) + keep_with_next if block.is_small else 1
        widths, style = block.widths or block.shared_widths(self.width), self.document.styles[CELL].style_id
        table._tbl[1:] = table_element(block, widths, style, size, kept_rows=kept)

    def _frame(self, space: model.Space, keep_with_next: bool) -> None:
        row = self._empty_table(1, all_ruled=True).rows[0]
        row.cells[0].paragraphs[0].paragraph_format.keep_with_next = keep_with_next
        row.height, row.height_rule = Pt(space.height), WD_ROW_HEIGHT_RULE.AT_LEAST

    def _empty_table(self, rows: int, all_ruled: bool) -> Any:
        table = self.document.add_table(rows, 1, TABLE)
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


def table_element(
    table: TextTable, widths: Sequence[float], style: str, size: float | None, layout: str = "", kept_rows: int = 1
) -> Any:
    """A `w:tbl` that still lacks its properties. python-docx takes ten times as long to build one cell by cell.

    Its text has the paragraph `style`, unless that is empty, the properties in `layout`, and perhaps its own `size`.
    The first `kept_rows` rows, counting the header, each stay on the page of what follows.
    """
    twips = [round(each * _TWIPS) for each in widths]
    named = f'<w:pStyle w:val="{escape(style)}"/>' if style else ""

    def cell(row: int, column: int, text: str, bold: bool) -> str:
        look = _SHADED * bool(row and bold and table.style == "grid")
        look += '<w:vAlign w:val="bottom"/>' if not row else '<w:vAlign w:val="center"/>' * bool(table.widths)
        side = "right" if table.aligns[column] == "r" else "left"
        paragraph = f'<w:pPr>{named}{"<w:keepNext/>" * (row < kept_rows)}{layout}<w:jc w:val="{side}"/></w:pPr>'
        runs = "".join(_run_xml(*each, size) for each in runs_of(unbroken(text), bold))
        width = f'<w:tcW w:w="{twips[column]}" w:type="dxa"/>'
        return f"<w:tc><w:tcPr>{width}{look}</w:tcPr><w:p>{paragraph}{runs}</w:p></w:tc>"

    height = f'<w:trHeight w:val="{_FORM_ROW * _TWIPS}" w:hRule="atLeast"/>' * (table.style == "form")
    rows = (
        f"<w:tr><w:trPr><w:cantSplit/>{height if row else '<w:tblHeader/>'}</w:trPr>"
        f"{''.join(cell(row, column, *each) for column, each in enumerate(line))}</w:tr>"
        for row, line in enumerate(table.lines)
    )
    grid = "".join(f'<w:gridCol w:w="{each}"/>' for each in twips)
    return parse_xml(f"<w:tbl {nsdecls('w')}><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>")


def _run_xml(text: str, bold: bool, size: float | None) -> str:
    look = "<w:b/>" * bold + (f'<w:sz w:val="{round(2 * size)}"/>' if size else "")
    lines = escape(text).replace("\n", f"</w:t><w:br/>{_TEXT}")
    return f"<w:r><w:rPr>{look}</w:rPr>{_TEXT}{lines}</w:t></w:r>"
