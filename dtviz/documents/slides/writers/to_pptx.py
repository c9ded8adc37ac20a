"""Slides as PowerPoint: title placeholders, text boxes, tables, equations, shapes and speaker notes."""

from collections.abc import Mapping, Sequence
from typing import Any

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from dtviz.documents.slides.content.teacher import Teacher
from dtviz.documents.slides.layout.elements import CELL_PADDING, Equation, Line, Page, Paragraph, Sheet
from dtviz.documents.slides.writers.master import Master
from dtviz.documents.slides.writers.omml import equation_shape
from dtviz.documents.slides.writers.to_pdf import equation_pictures
from dtviz.graphics.backends.drawingml import Canvas, emu, extent, solid
from dtviz.graphics.backends.office import package_bytes, typefaces
from dtviz.graphics.scene import LINE_HEIGHT, Group, Rect

_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"


def write(pages: Sequence[Page], teacher: Teacher, master: Master) -> bytes:
    equations = [each for page in pages for each in page.elements if isinstance(each, Equation)]
    pictures = dict(zip(equations, equation_pictures(equations, teacher), strict=True))
    for page in pages:
        slide = master.deck.slides.add_slide(master.layout)
        for placeholder in list(slide.placeholders):
            if placeholder != slide.shapes.title:
                placeholder.element.getparent().remove(placeholder.element)
        _Writer(slide, teacher, master).write(page, pictures)
        slide.notes_slide.notes_text_frame.text = page.notes
    return package_bytes(master.deck, pages[0].title.text)


class _Writer:
    def __init__(self, slide: Any, teacher: Teacher, master: Master) -> None:
        self._slide, self._theme, self._scale, self._own = slide, teacher.theme, master.scale, master.own
        self._canvas = Canvas(slide, typefaces(teacher.fonts), teacher.words.lang)

    def write(self, page: Page, pictures: Mapping[Equation, bytes]) -> None:
        self._title(page)
        canvas, scale = self._canvas, self._scale
        for element in page.elements:
            match element:
                case Group():
                    canvas.draw([Group([element], scale=scale)])
                case Paragraph():
                    canvas.append(canvas.text_box(self._box(element), self._paragraph(element), element.text))
                case Equation():
                    scaled = Equation(*self._box(element)[:4], element.maths, element.size * scale)
                    canvas.append(equation_shape(canvas, scaled, self._theme.ink, pictures[element]))
                case Sheet():
                    canvas.append(self._table(element))

    def _title(self, page: Page) -> None:
        shape, title = self._slide.shapes.title, page.title
        text = shape.text_frame
        if self._own and not page.is_cover:
            text.text = title.text
            text.paragraphs[0].runs[0].font.size = emu(title.size * self._scale * 0.95)
            return
        shape.left, shape.top, shape.width, shape.height = map(emu, self._box(title)[:4])
        text.margin_left = text.margin_right = text.margin_top = text.margin_bottom = 0
        paragraph = parse_xml(self._paragraph(title).replace("<a:p>", f"<a:p {nsdecls('a')}>", 1))
        text._txBody.replace(text.paragraphs[0]._p, paragraph)

    def _box(self, element: Paragraph | Equation) -> Rect:
        scale = self._scale
        return Rect(element.x * scale, element.y * scale, element.width * scale, element.height * scale)

    def _paragraph(self, paragraph: Paragraph) -> str:
        look = (paragraph.size, paragraph.color, paragraph.bold, "l")
        return "".join(self._text(text, *look) for text in paragraph.text.split("\n"))

    def _text(self, text: str, size: float, color: str, bold: bool, align: str) -> str:
        size *= self._scale
        spacing = f'<a:lnSpc><a:spcPts val="{round(size * LINE_HEIGHT * 96)}"/></a:lnSpc>'
        run = self._canvas.run(text, size, color, bold) if text else f'<a:endParaRPr sz="{round(size * 100)}"/>'
        return f'<a:p><a:pPr algn="{align}">{spacing}</a:pPr>{run}</a:p>'

    def _table(self, sheet: Sheet) -> str:
        scale = self._scale
        box = Rect(
            sheet.x * scale,
            sheet.y * scale,
            sum(sheet.widths) * scale,
            sum(line.height for line in sheet.lines) * scale,
        )
        columns = "".join(f'<a:gridCol w="{emu(width * scale)}"/>' for width in sheet.widths)
        rows = "".join(
            f'<a:tr h="{emu(line.height * scale)}">{self._cells(sheet, line)}</a:tr>' for line in sheet.lines
        )
        style = f'<a:tblPr firstRow="1"><a:tableStyleId>{_NO_STYLE}</a:tableStyleId></a:tblPr>'
        return (
            f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{self._canvas.next_id()}" name="Table"/>'
            f"<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>{extent(box).replace('a:xfrm', 'p:xfrm')}"
            f'<a:graphic><a:graphicData uri="{_TABLE}"><a:tbl>{style}<a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl>'
            "</a:graphicData></a:graphic></p:graphicFrame>"
        )

    def _cells(self, sheet: Sheet, line: Line) -> str:
        look = f'<a:lnB w="{emu(0.8)}">{solid(self._theme.rule)}</a:lnB>{solid(line.fill)}'
        cells = []
        for cell, align in zip(line.cells, sheet.aligns, strict=True):
            # No margin on the ragged side: the reader's font may be a little wider, and must not wrap.
            margins = [emu(CELL_PADDING * self._scale), 0][:: 1 if align == "l" else -1]
            text = "".join(self._text(each, sheet.size, line.color, line.bold, align) for each in cell)
            cells.append(
                f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>"
                f'<a:tcPr marL="{margins[0]}" marR="{margins[1]}" marT="0" marB="0" anchor="ctr">{look}</a:tcPr></a:tc>'
            )
        return "".join(cells)
