"""Tables and pictures in a Word document. Widths are in points."""

from collections.abc import Collection, Sequence
from io import BytesIO
from typing import Any

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from rich.cells import cell_len

from dtviz.documents.word.package import element
from dtviz.documents.word.styles import CELL, TABLE
from dtviz.graphics.backends.png import png_bytes
from dtviz.graphics.scene import Scene

SPACE = Pt(12)
_DPI = 400
_MANY_COLUMNS = 10
_CELL_PADDING = 10
# Where text must wrap, the first column gets this many times the width of another.
_FIRST_COLUMN_CLAIM = 2


def add_picture(document: Any, scene: Scene, width: float, alt: str) -> Any:
    """At most `width` wide, and kept with the paragraph after it. Returns its paragraph."""
    paragraph = document.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.space_before = True, SPACE
    shape = paragraph.add_run().add_picture(BytesIO(png_bytes(scene, _DPI)), Pt(min(scene.width, width)))
    shape._inline.docPr.set("descr", alt)
    for side in "TBLR":  # LibreOffice would otherwise add a margin, and push the picture aside
        shape._inline.set(f"dist{side}", "0")
    return paragraph


def add_table(
    document: Any,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    aligns: str,
    width: float,
    marked: Collection[tuple[int, int]] = (),
    widths: Sequence[float] | None = None,
    whole: bool = True,
) -> Any:
    """`aligns` has l or r for each column, and `marked` cells are bold. A `whole` table is not split between pages."""
    lines = [header, *rows]
    widths = widths or _column_widths(lines, width)
    table = document.add_table(len(lines), len(header), TABLE)
    table.autofit = False
    for column, each in zip(table.columns, widths, strict=True):
        column.width = Pt(each)
    cell_style = document.styles[CELL].style_id
    for index, (row, texts) in enumerate(zip(table.rows, lines, strict=True), -1):
        is_header, is_last = index < 0, index == len(rows) - 1
        row._tr.get_or_add_trPr().extend([element("cantSplit"), *([element("tblHeader")] if is_header else [])])
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width, paragraph = Pt(widths[column]), cell.paragraphs[0]
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM if is_header else None
            paragraph._p.style = cell_style
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if aligns[column] == "r" else None
            paragraph.paragraph_format.keep_with_next = (whole or is_header) and not is_last
            run = paragraph.add_run(text)
            run.bold = is_header or (index, column) in marked or None
            run.font.size = Pt(8) if len(header) > _MANY_COLUMNS else None
    return table


def _column_widths(lines: Sequence[Sequence[str]], width: float) -> list[float]:
    """Columns of figures take what they need, and columns of text share the rest. A heading may wrap."""
    character = 4.4 if len(lines[0]) > _MANY_COLUMNS else 5.8
    needs = [
        min(character * max(map(_characters, (*heading.split(" "), *cells))), width) + _CELL_PADDING
        for heading, *cells in zip(*lines, strict=True)
    ]
    while sum(needs) > width:
        claims = [needs[0] / _FIRST_COLUMN_CLAIM, *needs[1:]]
        needs[claims.index(max(claims))] -= 1
    return [need * width / sum(needs) for need in needs]


def _characters(text: str) -> float:
    """A Chinese character is about as wide as 1.7 digits, and a capital or a wide letter as 1.3."""
    wide = sum(character.isupper() or character in "mw%" for character in text)
    return len(text) + 0.7 * (cell_len(text) - len(text)) + 0.3 * wide
