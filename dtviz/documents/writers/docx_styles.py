"""An empty Word document with the styles that the writer uses: in dtviz's look, or in that of a user's file."""

from copy import deepcopy
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.numbering import NumberingPart
from docx.shared import Pt, RGBColor

from dtviz.diagram.style import PAGE_POINTS
from dtviz.documents.formats import Setup
from dtviz.documents.model import Document
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.office import LANGUAGE_TAGS, Typefaces, typefaces
from dtviz.options import option_text

TABLE, CELL, COMMAND, BULLET, NUMBERED = "Report Table", "Table Text", "Command", "List Bullet", "List Number"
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
_COMPACT_LOOKS = _LOOKS | {
    "Normal": _ParagraphLook(10),
    "Title": _ParagraphLook(17, bold=True, space_after=2),
    "Heading 1": _ParagraphLook(11, bold=True, space_before=12, space_after=6),
    "Footer": _ParagraphLook(8.5, space_after=0),
    BULLET: _ParagraphLook(10, space_after=3),
    CELL: _ParagraphLook(9.5, space_before=1, space_after=1),
}
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="C9CFD6"'
_TABLE_LOOK = (
    f"<w:tblPr {nsdecls('w')}><w:tblBorders><w:bottom {_RULE}/><w:insideH {_RULE}/></w:tblBorders>"
    '<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr>'
)
_BULLET_LEVEL = (
    f'<w:lvl {nsdecls("w")} w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/>'
    '<w:lvlJc w:val="left"/><w:pPr><w:ind w:left="360" w:hanging="360"/></w:pPr></w:lvl>'
)
_WORD_2013 = "15"
# The settings that the schema puts after w:compat.
_AFTER_COMPAT = (
    "w:docVars", "w:rsids", "m:mathPr", "w:attachedSchema", "w:themeFontLang", "w:clrSchemeMapping",
    "w:doNotIncludeSubdocsInStats", "w:doNotAutoCompressPictures", "w:forceUpgrade", "w:captions",
    "w:readModeInkLockDown", "w:smartTagType", "sl:schemaLibrary", "w:shapeDefaults", "w:doNotEmbedSmartTags",
    "w:decimalSymbol", "w:listSeparator",
)  # fmt: skip
# What gives a document its look, by the last word of the relationship's type.
_PARTS_OF_THE_LOOK = ("styles", "numbering", "settings", "webSettings", "theme", "fontTable")


def empty_document(content: Document, setup: Setup) -> Any:
    """A file for the content to go into. Of a template it keeps the styles, page set-up, headers and footers."""
    ours = _new_document(content, setup)
    return ours if setup.template is None else _emptied_template(setup.template, ours)


def element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _new_document(content: Document, setup: Setup) -> Any:
    document: Any = docx.Document()
    _modernise(document)
    # python-docx starts with a hundred table styles, which make every look-up of a style slow.
    _remove_all(document.styles.element, "w:style[@w:type='table' and w:tblStylePr]")
    page, (width, height) = document.sections[0], PAGE_POINTS[setup.page]
    page.page_width, page.page_height, page.top_margin, page.bottom_margin = Pt(width), Pt(height), Pt(56), Pt(60)
    page.left_margin = page.right_margin = Pt((width - content.text_width) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    if content.footer:
        footer.add_run(f"{content.footer} · ")
    footer._p.append(element("fldSimple", instr="PAGE"))
    faces = typefaces(setup.fonts)
    for name, look in (_COMPACT_LOOKS if content.compact else _LOOKS).items():
        _set_style(document.styles, name, look, faces)
    language = LANGUAGE_TAGS.get(content.lang, content.lang)
    script = "eastAsia" if language == "zh-CN" else "val"
    document.styles["Normal"].element.rPr.append(element("lang", **{script: language}))
    document.styles.add_style(TABLE, WD_STYLE_TYPE.TABLE).element.append(parse_xml(_TABLE_LOOK))
    return document


def _set_style(styles: Any, name: str, look: _ParagraphLook, faces: Typefaces) -> None:
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    if name in (CELL, COMMAND):
        style.base_style = styles["Normal"]
    _remove_all(style.element, "w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:numPr[not(w:numId)]")
    style.font.name = "Consolas" if name == COMMAND else faces.latin
    style.element.rPr.rFonts.set(qn("w:eastAsia"), faces.east_asian)
    style.font.size, style.font.color.rgb, style.font.bold = Pt(look.size), RGBColor.from_string(look.color), look.bold
    layout = style.paragraph_format
    layout.space_before, layout.space_after = Pt(look.space_before), Pt(look.space_after)
    layout.line_spacing = 1.0 if name in (CELL, "Caption") else 1.1


def _emptied_template(path: PathLike, ours: Any) -> Any:
    """Opens a user's file without its text. What it lacks is taken from `ours`."""
    try:
        document: Any = docx.Document(str(path))
    except Exception:  # a damaged package can fail in the zip, the XML or python-docx
        raise OptionError(
            f"Cannot open {path} as a document. Give {option_text('template')} a file saved as .docx."
        ) from None
    _keep_last_section(document.element.body)
    _modernise(document)
    for name in (*_LOOKS, NUMBERED, TABLE):
        if name not in document.styles:  # Word saves only the styles that a document has used
            _copy_style(ours.styles[name], document.styles)
    if not _has_bullets(document):
        _add_bullets(document)
    page = document.sections[-1]
    for name in ("page_width", "page_height", "left_margin", "right_margin"):
        if getattr(page, name) is None:
            setattr(page, name, getattr(ours.sections[-1], name))
    return document


def _keep_last_section(body: Any) -> None:
    """A section with no header of its own shows that of the section before it, so it must take that along."""
    latest = {
        (link.tag, link.get(qn("w:type"))): link
        for link in body.xpath(".//w:sectPr/w:headerReference | .//w:sectPr/w:footerReference")
    }
    section = body.get_or_add_sectPr()
    for link in reversed(latest.values()):
        section.insert(0, link)
    body.clear_content()


def _copy_style(style: Any, styles: Any) -> None:
    """Styles refer to each other by ids, which differ with the language of the Word that saved the file."""
    copied = deepcopy(style.element)
    _remove_all(copied, "w:basedOn | w:next | w:link | w:pPr/w:numPr")
    styles.element.append(copied)
    normal = styles.default(WD_STYLE_TYPE.PARAGRAPH)
    if style.type == WD_STYLE_TYPE.PARAGRAPH and normal is not None and normal.element is not copied:
        copied.basedOn_val = normal.style_id


def _has_bullets(document: Any) -> bool:
    lists = document.styles[BULLET].element.xpath("w:pPr/w:numPr/w:numId/@w:val")
    return bool(lists) and lists[0] in _numbering(document).xpath("w:num/@w:numId")


def _add_bullets(document: Any) -> None:
    numbering = _numbering(document)
    number = 1 + max(map(int, numbering.xpath("w:abstractNum/@w:abstractNumId")), default=0)
    definition = element("abstractNum", abstractNumId=str(number))
    definition.append(parse_xml(_BULLET_LEVEL))
    numbering.insert_element_before(definition, "w:num", "w:numIdMacAtCleanup")
    bullets = numbering.add_num(number)
    document.styles[BULLET].element.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = bullets.numId


def _numbering(document: Any) -> Any:
    """A file that never had a list has no such part, and python-docx cannot make one."""
    main = document.part
    if not any(link.reltype == RELATIONSHIP_TYPE.NUMBERING for link in main.rels.values()):
        empty = parse_xml(f"<w:numbering {nsdecls('w')}/>")
        part = NumberingPart(PackURI("/word/numbering.xml"), CONTENT_TYPE.WML_NUMBERING, empty, main.package)
        main.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
    return main.numbering_part.element


def _remove_all(root: Any, xpath: str) -> None:
    for found in root.xpath(xpath):
        found.getparent().remove(found)


def _modernise(document: Any) -> None:
    """Makes an empty document one that Word opens without Compatibility Mode, and that holds nothing unused."""
    _drop_unused_parts(document)
    settings = document.settings.element
    if (compat := settings.find(qn("w:compat"))) is None:
        settings.insert_element_before(compat := element("compat"), *_AFTER_COMPAT)
    _remove_all(settings, "w:compat/w:compatSetting[@w:name='compatibilityMode']")
    uri = "http://schemas.microsoft.com/office/word"
    compat.append(element("compatSetting", name="compatibilityMode", uri=uri, val=_WORD_2013))


def _drop_unused_parts(document: Any) -> None:
    """Pictures, comments, footnotes and the like are parts of their own, which outlive the text that used them."""
    used = set(document.element.xpath("//@r:*"))
    parts = document.part.rels
    for key, link in list(parts.items()):
        if key not in used and link.reltype.rpartition("/")[2] not in _PARTS_OF_THE_LOOK:
            del parts[key]
    _remove_all(document.settings.element, "w:footnotePr/w:footnote | w:endnotePr/w:endnote | w:savePreviewPicture")
