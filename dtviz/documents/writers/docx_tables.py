"""A table for Word, written as XML: python-docx takes ten times as long to build one cell by cell."""

from collections.abc import Sequence
from html import escape
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from dtviz.documents.inline import runs_of, unbroken
from dtviz.documents.model import TextTable

_TWIPS, _FORM_ROW = 20, 24
_TEXT = '<w:t xml:space="preserve">'
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="ECECEC"/>'


def table_element(
    table: TextTable, widths: Sequence[float], style: str, size: float | None, layout: str = "", kept_rows: int = 1
) -> Any:
    """A `w:tbl` that still lacks its properties.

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
        runs = "".join(_run(*each, size) for each in runs_of(unbroken(text), bold))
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


def _run(text: str, bold: bool, size: float | None) -> str:
    look = "<w:b/>" * bold + (f'<w:sz w:val="{round(2 * size)}"/>' if size else "")
    lines = escape(text).replace("\n", f"</w:t><w:br/>{_TEXT}")
    return f"<w:r><w:rPr>{look}</w:rPr>{_TEXT}{lines}</w:t></w:r>"
