"""A document as a Word file, with real styles, tables, equations and numbering. Lengths are in points."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.numbering import NumberingPart
from docx.shared import Pt, RGBColor

from dtviz.diagram.style import PAGE_POINTS
from dtviz.documents import model
from dtviz.documents.formats import Setup
from dtviz.documents.math import Formula, omml
from dtviz.documents.model import TextTable, runs_of, spans_of, unbroken
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.office import LANGUAGE_TAGS, Typefaces, package_bytes, typefaces
from dtviz.graphics.backends.typst import png_bytes
from dtviz.options import option_text

_DPI = 300
_GAP, _CAPTION_HEIGHT = 12, 60
_TWIPS, _FORM_ROW = 20, 24
_TEXT = '<w:t xml:space="preserve">'
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="ECECEC"/>'
_TABLE, _CELL, _COMMAND, _BULLET, _NUMBERED = "Report Table", "Table Text", "Command", "List Bullet", "List Number"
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
    _BULLET: _ParagraphLook(10.5, space_after=5),
    "Caption": _ParagraphLook(9, _MUTED, space_before=10, space_after=5),
    _CELL: _ParagraphLook(9.5, space_before=2, space_after=2),
    _COMMAND: _ParagraphLook(9.5),
}
_COMPACT_LOOKS = _LOOKS | {
    "Normal": _ParagraphLook(10),
    "Title": _ParagraphLook(17, bold=True, space_after=2),
    "Heading 1": _ParagraphLook(11, bold=True, space_before=12, space_after=6),
    "Footer": _ParagraphLook(8.5, space_after=0),
    _BULLET: _ParagraphLook(10, space_after=3),
    _CELL: _ParagraphLook(9.5, space_before=1, space_after=1),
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


def write(content: model.Document, setup: Setup) -> bytes:
    ours = _new_document(content, setup)
    document = ours if setup.template is None else _emptied_template(setup.template, ours)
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
                return [self._text(text, _NUMBERED if block.numbered else _BULLET) for text in block.texts]
            case model.Command():
                return [self._text(block.text, _COMMAND)]
            case model.Equations():
                return [self._equation(each) for line in block.lines for each in line]
        return [self._blanks(block)]

    def _text(self, text: str, style: str | None, bold: bool = False) -> Any:
        paragraph = self.document.add_paragraph(style=style)
        _add_runs(paragraph, text, bold)
        return paragraph

    def _question(self, question: model.Question) -> None:
        paragraph = self._text(f"{question.text} ", _NUMBERED)
        paragraph.add_run(question.label.replace(" ", "\xa0")).bold = True
        layout = paragraph.paragraph_format
        layout.space_before, layout.keep_with_next, layout.keep_together = Pt(16), True, True
        self.add(question.blocks)

    def _equation(self, formula: Formula) -> Any:
        """A displayed equation, since Word shrinks the fractions of one that stands in a line of text."""
        paragraph = self.document.add_paragraph()
        paragraph._p.append(parse_xml(omml(formula.whole)))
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
            spacer = self.document.add_paragraph(style=_CELL).paragraph_format
            spacer.line_spacing, spacer.keep_with_next = Pt(5), True

    def _table(self, block: TextTable, keep_with_next: bool) -> None:
        table = self._empty_table(0, all_ruled=block.style != "lines")
        table.autofit = False
        size = 8 if block.is_wide else None if block.size == model.TABLE_TEXT else block.size
        kept = len(block.rows) + keep_with_next if block.is_small else 1
        widths, style = block.widths or block.shared_widths(self.width), self.document.styles[_CELL].style_id
        table._tbl[1:] = table_element(block, widths, style, size, kept_rows=kept)

    def _frame(self, space: model.Space, keep_with_next: bool) -> None:
        row = self._empty_table(1, all_ruled=True).rows[0]
        row.cells[0].paragraphs[0].paragraph_format.keep_with_next = keep_with_next
        row.height, row.height_rule = Pt(space.height), WD_ROW_HEIGHT_RULE.AT_LEAST

    def _empty_table(self, rows: int, all_ruled: bool) -> Any:
        table = self.document.add_table(rows, 1, _TABLE)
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


def element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _new_document(content: model.Document, setup: Setup) -> Any:
    """An empty file, with the styles that the writer uses."""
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
    document.styles.add_style(_TABLE, WD_STYLE_TYPE.TABLE).element.append(parse_xml(_TABLE_LOOK))
    return document


def _set_style(styles: Any, name: str, look: _ParagraphLook, faces: Typefaces) -> None:
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    if name in (_CELL, _COMMAND):
        style.base_style = styles["Normal"]
    _remove_all(style.element, "w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:numPr[not(w:numId)]")
    style.font.name = "Consolas" if name == _COMMAND else faces.latin
    style.element.rPr.rFonts.set(qn("w:eastAsia"), faces.east_asian)
    style.font.size, style.font.color.rgb, style.font.bold = Pt(look.size), RGBColor.from_string(look.color), look.bold
    layout = style.paragraph_format
    layout.space_before, layout.space_after = Pt(look.space_before), Pt(look.space_after)
    layout.line_spacing = 1.0 if name in (_CELL, "Caption") else 1.1


def _emptied_template(path: PathLike, ours: Any) -> Any:
    """A user's file with only its styles, page set-up, headers and footers. What it lacks is taken from `ours`."""
    try:
        document: Any = docx.Document(str(path))
    except Exception:  # a damaged package can fail in the zip, the XML or python-docx
        raise OptionError(
            f"Cannot open {path} as a document. Give {option_text('template')} a file saved as .docx."
        ) from None
    _keep_last_section(document.element.body)
    _modernise(document)
    for name in (*_LOOKS, _NUMBERED, _TABLE):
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
    lists = document.styles[_BULLET].element.xpath("w:pPr/w:numPr/w:numId/@w:val")
    return bool(lists) and lists[0] in _numbering(document).xpath("w:num/@w:numId")


def _add_bullets(document: Any) -> None:
    numbering = _numbering(document)
    number = 1 + max(map(int, numbering.xpath("w:abstractNum/@w:abstractNumId")), default=0)
    definition = element("abstractNum", abstractNumId=str(number))
    definition.append(parse_xml(_BULLET_LEVEL))
    numbering.insert_element_before(definition, "w:num", "w:numIdMacAtCleanup")
    bullets = numbering.add_num(number)
    document.styles[_BULLET].element.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = bullets.numId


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
