"""Slides as PowerPoint, on our master or the user's: titles, text boxes, tables, equations, shapes and notes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from dtviz.documents.formats import Setup
from dtviz.documents.math import as_text, omml
from dtviz.documents.model import SlideShow
from dtviz.documents.slides.layout.elements import (
    HEIGHT,
    OWN_FRAME,
    WIDTH,
    Element,
    Equation,
    Frame,
    LaidOutDeck,
    Look,
    PlacedPicture,
    PlacedRow,
    PlacedTable,
    TextBox,
    frame_within,
)
from dtviz.documents.slides.layout.pages import lay_out
from dtviz.documents.writers.pdf import equation_pictures
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.drawingml import Canvas, blank_deck, emu, extent, paint_background, solid
from dtviz.graphics.backends.office import package_bytes, typefaces
from dtviz.graphics.backends.pptx_template import (
    THEME_FONTS,
    box_of,
    content_box,
    drop_empty_placeholders,
    placeholder_of,
    show_footer,
    title_only,
    without_slides,
)
from dtviz.graphics.fonts import BUNDLED
from dtviz.graphics.scene import LINE_HEIGHT, Group, Rect
from dtviz.options import option_text

# The least room for a slide's content, on a slide that is HEIGHT high.
_LEAST_WIDTH, _LEAST_HEIGHT = 560.0, 290.0
# What PowerPoint keeps clear inside a placeholder, on its two sides together.
_INSETS = 16.0
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"
_COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
_OFFICE_2010 = (
    'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"'
)


class Master(NamedTuple):
    """A file to add slides to. `scale` takes our points to the file's. Only a user's own has a `cover_layout`."""

    presentation: Any
    layout: Any
    cover_layout: Any
    frame: Frame
    scale: float


def open_master(template: PathLike | None, background: str) -> Master:
    if template is None:
        presentation = blank_deck(WIDTH, HEIGHT)
        paint_background(presentation, background)
        return Master(presentation, title_only(presentation, "dtviz's master"), None, OWN_FRAME, 1)
    presentation = without_slides(template)
    layout, unit = title_only(presentation, template), presentation.slide_height / HEIGHT
    title, content = box_of(placeholder_of(layout, PP_PLACEHOLDER.TITLE), unit), content_box(presentation, layout, unit)
    if content.width < _LEAST_WIDTH or content.height < _LEAST_HEIGHT:
        raise OptionError(
            f"The content placeholder of {template} is too small for these slides. Enlarge it in the slide master, "
            f"or give {option_text('template')} a file whose slides are 4:3 or wider."
        )
    covers = [
        each for each in presentation.slide_layouts if placeholder_of(each, PP_PLACEHOLDER.CENTER_TITLE) is not None
    ]
    frame = frame_within(title._replace(width=title.width - _INSETS), content)
    return Master(presentation, layout, next(iter(covers), layout), frame, unit / emu(1))


def write(show: SlideShow, setup: Setup) -> bytes:
    master = open_master(setup.template, show.theme.background)
    deck = lay_out(show, master.frame, setup.fonts)
    look, is_template = deck.look, master.cover_layout is not None
    faces = THEME_FONTS if is_template and look.fonts.families[0] in BUNDLED else typefaces(look.fonts)
    pictures = equation_pictures(deck.pages, look, "png")
    if is_template:
        _add_template_cover(deck, master)
    for page in deck.pages[is_template:]:
        slide = _add_slide(master, master.layout, page.notes)
        if is_template:
            _fill_template_slide(slide, page.title, master)
        writer = _SlideWriter(Canvas(slide, faces, look.lang), look, master.scale, pictures)
        if not is_template:
            writer.place_title(slide.shapes.title, page.title)
        drop_empty_placeholders(slide)  # while it has few shapes to look through
        for element in page.elements:
            writer.add(element)
    return package_bytes(master.presentation, deck.cover.title)


def _add_slide(master: Master, layout: Any, notes: str) -> Any:
    slide = master.presentation.slides.add_slide(layout)
    slide.notes_slide.notes_text_frame.text = notes
    return slide


def _add_template_cover(deck: LaidOutDeck, master: Master) -> None:
    cover = deck.cover
    slide = _add_slide(master, master.cover_layout, cover.notes)
    lines = [line for line in (cover.subtitle, cover.course, cover.author) if line]
    slide.shapes.title.text = cover.title
    if (subtitle := placeholder_of(slide, PP_PLACEHOLDER.SUBTITLE, PP_PLACEHOLDER.BODY)) is None:
        subtitle = slide.shapes.add_textbox(*(emu(each * master.scale) for each in deck.frame.body[:4]))
    subtitle.text = "\n".join(lines)
    for paragraph in subtitle.text_frame.paragraphs:
        paragraph.runs[0].font.size = emu(22 * master.scale)
    drop_empty_placeholders(slide)


def _fill_template_slide(slide: Any, title: TextBox, master: Master) -> None:
    """The title keeps the master's place, font and colour. The master's footer and slide number are shown."""
    slide.shapes.title.text = title.text
    slide.shapes.title.text_frame.paragraphs[0].runs[0].font.size = emu(title.size * master.scale * 0.95)
    show_footer(slide, master.layout)


def _equation_shape(canvas: Canvas, equation: Equation, color: str, picture: bytes) -> str:
    """One of PowerPoint's own equations, with a picture of it for programs that have none."""
    font = '<a:latin typeface="Cambria Math"/>'
    look = f'<a:rPr lang="{canvas.lang}" sz="{round(equation.size * 100)}">{solid(color)}{font}</a:rPr>'
    box, text = Rect(*equation[:4]), as_text(equation.maths)
    rich = canvas.text_box(box, f"<a:p><a14:m>{omml(equation.maths, look)}</a14:m></a:p>", text, False, "ctr")
    # LibreOffice takes a choice that needs only a14, and then drops the equation unless its Math is installed.
    return (
        f'<mc:AlternateContent {_COMPATIBILITY}><mc:Choice {_OFFICE_2010} Requires="a14 p14">{rich}</mc:Choice>'
        f"<mc:Fallback>{canvas.picture(box, picture, text)}</mc:Fallback></mc:AlternateContent>"
    )


@dataclass(frozen=True)
class _SlideWriter:
    canvas: Canvas
    look: Look
    scale: float
    equation_pictures: Mapping[Equation, bytes]

    def add(self, element: Element) -> None:
        canvas, scale = self.canvas, self.scale
        match element:
            case Group():
                canvas.draw([Group([element], scale=scale)])
            case PlacedPicture():
                canvas.describe(self._box(element), element.description, element.description)
                canvas.draw([Group(element.items, element.x * scale, element.y * scale, scale)])
            case TextBox():
                canvas.append(canvas.text_box(self._box(element), self._text_box(element), element.text))
            case Equation():
                scaled = Equation(*self._box(element)[:4], element.maths, element.size * scale)
                canvas.append(_equation_shape(canvas, scaled, self.look.theme.ink, self.equation_pictures[element]))
            case PlacedTable():
                canvas.append(self._table(element))

    def place_title(self, shape: Any, title: TextBox) -> None:
        text = shape.text_frame
        shape.left, shape.top, shape.width, shape.height = map(emu, self._box(title)[:4])
        text.margin_left = text.margin_right = text.margin_top = text.margin_bottom = 0
        paragraph = parse_xml(self._text_box(title).replace("<a:p>", f"<a:p {nsdecls('a')}>", 1))
        text._txBody.replace(text.paragraphs[0]._p, paragraph)

    def _box(self, element: TextBox | Equation | PlacedPicture | PlacedTable) -> Rect:
        scale = self.scale
        return Rect(element.x * scale, element.y * scale, element.width * scale, element.height * scale)

    def _text_box(self, box: TextBox) -> str:
        indent, bullet = emu(box.indent * self.scale), ""
        if box.marker:
            number = box.marker.rstrip(".")
            bullet = (
                f'<a:buAutoNum type="arabicPeriod" startAt="{number}"/>'
                if number.isdigit()
                else f'<a:buChar char="{box.marker}"/>'
            )
        settings = f'algn="l" marL="{indent}" indent="{-indent}"'
        return self._paragraph(box.text.replace("\n", " "), box.size, box.color, box.bold, settings, bullet)

    def _paragraph(self, text: str, size: float, color: str, bold: bool, settings: str, bullet: str = "") -> str:
        size *= self.scale
        spacing = f'<a:lnSpc><a:spcPts val="{round(size * LINE_HEIGHT * 96)}"/></a:lnSpc>'
        run = self.canvas.run(text, size, color, bold) if text else f'<a:endParaRPr sz="{round(size * 100)}"/>'
        return f"<a:p><a:pPr {settings}>{spacing}{bullet}</a:pPr>{run}</a:p>"

    def _table(self, table: PlacedTable) -> str:
        scale, box = self.scale, self._box(table)
        columns = "".join(f'<a:gridCol w="{emu(width * scale)}"/>' for width in table.widths)
        rows = "".join(f'<a:tr h="{emu(row.height * scale)}">{self._cells(table, row)}</a:tr>' for row in table.rows)
        style = f'<a:tblPr firstRow="1"><a:tableStyleId>{_NO_STYLE}</a:tableStyleId></a:tblPr>'
        return (
            f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{self.canvas.next_id()}" name="Table"/>'
            f"<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>{extent(box).replace('a:xfrm', 'p:xfrm')}"
            f'<a:graphic><a:graphicData uri="{_TABLE}"><a:tbl>{style}<a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl>'
            "</a:graphicData></a:graphic></p:graphicFrame>"
        )

    def _cells(self, table: PlacedTable, row: PlacedRow) -> str:
        look = f'<a:lnB w="{emu(0.8)}">{solid(self.look.theme.rule)}</a:lnB>{solid(row.fill)}'
        cells = []
        for cell, align in zip(row.cells, table.aligns, strict=True):
            # No margin on the ragged side: the reader's font may be a little wider, and must not wrap.
            margins = [emu(table.padding * self.scale), 0][:: 1 if align == "l" else -1]
            text = "".join(self._paragraph(line, table.size, row.color, row.bold, f'algn="{align}"') for line in cell)
            cells.append(
                f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>"
                f'<a:tcPr marL="{margins[0]}" marR="{margins[1]}" marT="0" marB="0" anchor="ctr">{look}</a:tcPr></a:tc>'
            )
        return "".join(cells)
