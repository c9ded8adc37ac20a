"""A user's Word file as a template: its styles, page set-up, headers and footers, with nothing of its text."""

from copy import deepcopy
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.numbering import NumberingPart

from dtviz.documents.word.package import element, modernise, remove_all
from dtviz.documents.word.styles import BULLET, STYLE_NAMES
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.options import option_text

_BULLET_LEVEL = (
    f'<w:lvl {nsdecls("w")} w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/>'
    '<w:lvlJc w:val="left"/><w:pPr><w:ind w:left="360" w:hanging="360"/></w:pPr></w:lvl>'
)


def emptied_template(path: PathLike, ours: Any) -> Any:
    """What the template lacks is taken from `ours`, a document in dtviz's own look."""
    try:
        document: Any = Document(str(path))
    except Exception:  # a damaged package can fail in the zip, the XML or python-docx
        raise OptionError(
            f"Cannot open {path} as a document. Give {option_text('template')} a file saved as .docx."
        ) from None
    _keep_last_section(document.element.body)
    modernise(document)
    for name in STYLE_NAMES:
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
    remove_all(copied, "w:basedOn | w:next | w:link | w:pPr/w:numPr")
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
