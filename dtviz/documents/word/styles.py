"""An empty Word document in dtviz's own look."""

from typing import Any, NamedTuple

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from dtviz.documents.word.package import element, modernise, remove_all
from dtviz.graphics.backends.office import LANGUAGE_TAGS, Typefaces, typefaces
from dtviz.graphics.fonts import Fonts

TABLE, CELL, COMMAND, BULLET = "Report Table", "Table Text", "Command", "List Bullet"
_INK, _MUTED = "1B2430", "55606E"


class _ParagraphLook(NamedTuple):
    size: float
    color: str = _INK
    bold: bool = False
    space_before: float = 0
    space_after: float = 7


_LOOKS = {
    "Normal": _ParagraphLook(10.5),
    "Title": _ParagraphLook(22, bold=True, space_after=2),
    "Subtitle": _ParagraphLook(11, _MUTED, space_after=10),
    "Heading 1": _ParagraphLook(14, bold=True, space_before=18, space_after=6),
    BULLET: _ParagraphLook(10.5, space_after=5),
    "Caption": _ParagraphLook(9, _MUTED, space_before=10, space_after=5),
    CELL: _ParagraphLook(9.5, space_before=2, space_after=2),
    COMMAND: _ParagraphLook(9.5),
}
STYLE_NAMES = (*_LOOKS, TABLE)
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="C9CFD6"'
_TABLE_LOOK = (
    f"<w:tblPr {nsdecls('w')}><w:tblBorders><w:bottom {_RULE}/><w:insideH {_RULE}/></w:tblBorders>"
    '<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr>'
)


def new_document(fonts: Fonts, lang: str, page_points: tuple[float, float], text_width: float) -> Any:
    """It has the styles in STYLE_NAMES, and the page number in its footer."""
    document: Any = Document()
    modernise(document)
    # python-docx starts with a hundred table styles, which make every look-up of a style slow.
    remove_all(document.styles.element, "w:style[@w:type='table' and w:tblStylePr]")
    page, (width, height) = document.sections[0], page_points
    page.page_width, page.page_height, page.top_margin, page.bottom_margin = Pt(width), Pt(height), Pt(56), Pt(60)
    page.left_margin = page.right_margin = Pt((width - text_width) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(element("fldSimple", instr="PAGE"))
    faces = typefaces(fonts)
    for name, look in _LOOKS.items():
        _set_style(document.styles, name, look, faces)
    language = LANGUAGE_TAGS.get(lang, lang)
    script = "eastAsia" if language == "zh-CN" else "val"
    document.styles["Normal"].element.rPr.append(element("lang", **{script: language}))
    document.styles.add_style(TABLE, WD_STYLE_TYPE.TABLE).element.append(parse_xml(_TABLE_LOOK))
    return document


def _set_style(styles: Any, name: str, look: _ParagraphLook, faces: Typefaces) -> None:
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    if name in (CELL, COMMAND):
        style.base_style = styles["Normal"]
    remove_all(style.element, "w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:numPr[not(w:numId)]")
    style.font.name = "Consolas" if name == COMMAND else faces.latin
    style.element.rPr.rFonts.set(qn("w:eastAsia"), faces.east_asian)
    style.font.size, style.font.color.rgb, style.font.bold = Pt(look.size), RGBColor.from_string(look.color), look.bold
    layout = style.paragraph_format
    layout.space_before, layout.space_after = Pt(look.space_before), Pt(look.space_after)
    layout.line_spacing = 1.0 if name in (CELL, "Caption") else 1.1
