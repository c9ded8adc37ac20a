"""The Word document that a report goes into: ours, or the user's own with its body emptied."""

from copy import deepcopy
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from dtviz.diagram.style import PAGE_POINTS
from dtviz.documents.reports.content import TEXT_WIDTH
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.errors import OptionError
from dtviz.graphics.backends.office import LANGUAGE_TAGS, typefaces
from dtviz.options import option_text

TABLE, CELL, COMMAND = "Report Table", "Table Text", "Command"
_INK, _MUTED = "1B2430", "55606E"
# Size, colour, bold, and the space before and after.
_LOOKS = {
    "Normal": (10.5, _INK, False, 0, 7),
    "Title": (22, _INK, True, 0, 2),
    "Subtitle": (11, _MUTED, False, 0, 10),
    "Heading 1": (14, _INK, True, 18, 6),
    "List Bullet": (10.5, _INK, False, 0, 5),
    "Caption": (9, _MUTED, False, 10, 5),
    CELL: (9.5, _INK, False, 2, 2),
    COMMAND: (9.5, _INK, False, 0, 7),
}
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="C9CFD6"'
_TABLE_LOOK = (
    f"<w:tblPr {nsdecls('w')}><w:tblBorders><w:bottom {_RULE}/><w:insideH {_RULE}/></w:tblBorders>"
    '<w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar></w:tblPr>'
)


def element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def open_document(setup: PageSetup, lang: str) -> Any:
    ours, template = _own_document(setup, lang), setup.template
    if template is None:
        return ours
    try:
        document: Any = Document(str(template))
    except Exception:  # a damaged package can fail in the zip, the XML or python-docx
        raise OptionError(
            f"Cannot open {template} as a document. Give {option_text('template')} a file saved as .docx."
        ) from None
    document.element.body.clear_content()
    for name in (*_LOOKS, TABLE):
        if name not in document.styles:  # Word saves only the styles that a document has used
            style = deepcopy(ours.styles[name].element)
            for numbering in style.xpath("w:pPr/w:numPr"):
                numbering.getparent().remove(numbering)
            document.styles.element.append(style)
    page, default = document.sections[-1], ours.sections[-1]
    for name in ("page_width", "page_height", "left_margin", "right_margin"):
        setattr(page, name, getattr(default, name) if getattr(page, name) is None else getattr(page, name))
    return document


def _own_document(setup: PageSetup, lang: str) -> Any:
    document: Any = Document()
    page, (width, height) = document.sections[0], PAGE_POINTS[setup.page]
    page.page_width, page.page_height, page.top_margin, page.bottom_margin = Pt(width), Pt(height), Pt(56), Pt(60)
    page.left_margin = page.right_margin = Pt((width - TEXT_WIDTH) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = 1
    footer._p.append(element("fldSimple", instr="PAGE"))
    faces = typefaces(setup.fonts)
    for name, (size, color, bold, before, after) in _LOOKS.items():
        style = (
            document.styles[name]
            if name in document.styles
            else document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        for look in style.element.xpath(
            "w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:numPr[not(w:numId)]"
        ):
            look.getparent().remove(look)
        style.font.name = "Consolas" if name == COMMAND else faces.latin
        style.element.rPr.rFonts.set(qn("w:eastAsia"), faces.east_asian)
        style.font.size, style.font.color.rgb, style.font.bold = Pt(size), RGBColor.from_string(color), bold
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    language = LANGUAGE_TAGS.get(lang, lang)
    document.styles["Normal"].element.rPr.append(
        element("lang", **{"eastAsia" if language == "zh-CN" else "val": language})
    )
    document.styles.add_style(TABLE, WD_STYLE_TYPE.TABLE).element.append(parse_xml(_TABLE_LOOK))
    return document
