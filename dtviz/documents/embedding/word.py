"""Markers in a Word file. A picture is then known by its name, and a table or a sentence by a hidden bookmark in it.

A content control round them would be simpler, but LibreOffice cuts one short at its first paragraph.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from dtviz.documents.embedding.contents import TYPED_MARKER, Contents, Part, alternative_text, marker_of
from dtviz.documents.embedding.office import (
    OfficeHost,
    OfficePlace,
    digest,
    filled_place,
    has_text,
    number_at,
    remove,
    select,
    select_one,
)
from dtviz.documents.model import TextTable, runs_of
from dtviz.documents.writers.docx import element, table_element
from dtviz.errors import OptionError
from dtviz.graphics.backends.drawingml import emu
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.typst import png_bytes, typeset_scenes
from dtviz.graphics.scene import Scene
from dtviz.options import option_text

_DPI, _TABLE_TEXT, _CAPTION_HEIGHT, _CELL_MARGINS = 300, 9, 60, 11
# The body's spacing and indent do not suit a cell. Chinese documents indent by characters.
_CELL_LAYOUT = (
    '<w:spacing w:before="40" w:after="40" w:line="240" w:lineRule="auto"/>'
    '<w:ind w:firstLine="0" w:firstLineChars="0"/>'
)
# The parts besides the body that hold text, by the end of the relationship's type.
_STORIES = ("/header", "/footer", "/footnotes", "/endnotes")
_BOOKMARK = re.compile(r"_dtviz(\d{1,6})([sg])\d+_(\w+)")
_SVG = "http://schemas.microsoft.com/office/drawing/2016/SVG/main"
_NUMBERED_MARKS = "//w:bookmarkStart | //w:ins | //w:del | //w:commentRangeStart"
# What ties the user's own comments, bookmarks and notes to a stretch of text.
_ANCHORS = (
    ".//w:bookmarkStart | .//w:bookmarkEnd | .//w:commentRangeStart | .//w:commentRangeEnd"
    " | .//w:r[w:commentReference or w:footnoteReference or w:endnoteReference]"
)
# What makes a paragraph more than its marker.
_OWN_CONTENT = (
    "w:pPr/w:sectPr | .//w:t[normalize-space()] | .//w:del"
    " | .//w:r/*[not(self::w:t or self::w:rPr or self::w:commentReference or self::w:lastRenderedPageBreak)]"
)


class WordHost(OfficeHost):
    advice = "Type {marker} in the text, where the tree goes."
    _parse = staticmethod(parse_xml)
    _main_tag = qn("w:document")

    def _places(self) -> Iterator[OfficePlace]:
        for story, root in self._stories().items():
            for paragraph in root.iter(qn("w:p")):
                typed = TYPED_MARKER.finditer("".join(each.text or "" for each in _texts(paragraph)))
                yield from (OfficePlace(marker_of(each), story, paragraph) for each in typed)
            for about in select(root, "//wp:docPr[not(ancestor::w:del or ancestor::w:moveFrom)]"):
                if place := filled_place(about.get("name"), story, about.getparent()):
                    yield place
            for (number, name, part), blocks in _bookmarked(root).items():
                yield OfficePlace(f"{name}:{part}", story, blocks[0], True, number)

    def _stories(self) -> dict[str, Any]:
        """The root of each part that holds text: the body, the headers and footers, and the notes."""
        others = (name for link, name in self._targets(self._main) if link.get("Type", "").endswith(_STORIES))
        return {name: self._xml(name) for name in (self._main, *others) if name in self._parts}

    def _anywhere(self, path: str) -> list[Any]:
        """What an XPath finds in any story. The ids of pictures and bookmarks must differ across them all."""
        return [each for root in self._stories().values() for each in select(root, path)]

    def _fill(self, place: OfficePlace, part: Part, contents: Contents) -> bool:
        width, height = _room(place.element, self._xml(self._main))
        if part == "tree":
            return self._picture(place, contents.scene(width, height))
        root = self._xml(place.part)
        old = _bookmarked(root)[place.stamp, contents.name, part] if place.is_filled else [place.element]
        if place.is_filled and has_text(old, contents.texts(part)):
            return False
        if part == "summary":
            looks = select_one(old[0], "w:pPr"), select_one(old[0], "(.//w:r[w:t])[last()]/w:rPr")
            blocks = [_paragraph(text, *looks) for text in contents.summary]
        else:
            blocks = [self._table(contents.groups, width, select_one(old[0], "w:tblPr"))]
        _bookmark(blocks, self._anywhere(_NUMBERED_MARKS), contents.name, part)
        if not place.is_filled:
            _cut_marker(place)
        _replace(old, blocks, place.is_filled)
        return True

    def _picture(self, place: OfficePlace, scene: Scene) -> bool:
        """A picture that the user has resized keeps its width, and a floating one its position."""
        stamp, natural = digest(svg_text(scene)), round(scene.width)
        frame = place.element if place.is_filled else self._new_frame(place)
        extent, about = frame.find(qn("wp:extent")), frame.find(qn("wp:docPr"))
        if extent is None or frame.find(qn("a:graphic")) is None:
            raise self._damaged()
        old_stamp, _, old_width = place.stamp.partition("_")
        width = number_at(extent, "@cx") / emu(1)
        is_resized = old_width.isdigit() and abs(width - int(old_width)) > 1.5
        is_in_proportion = abs(number_at(extent, "@cy") / emu(1) - width * scene.height / scene.width) < 1.5
        if old_stamp == stamp and is_in_proportion:
            return False
        width = width if is_resized else scene.width
        size = {"cx": str(emu(width)), "cy": str(emu(width * scene.height / scene.width))}
        extent.attrib.update(size)
        about.attrib.update({"name": place.name(f"{stamp}_{natural}"), "descr": alternative_text(scene)})
        replaced = select(frame, "a:graphic//@r:embed")
        frame.replace(frame.find(qn("a:graphic")), self._graphic(place.part, scene, size))
        for key in replaced:
            self._drop_picture(place.part, key)
        return True

    def _new_frame(self, place: OfficePlace) -> Any:
        number = 1 + max((int(number_at(each, "@id")) for each in self._anywhere("//wp:docPr")), default=0)
        run = parse_xml(
            f'<w:r {nsdecls("w", "wp", "a")}><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
            f'<wp:extent cx="0" cy="0"/><wp:docPr id="{number}" name=""/>'
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            "<a:graphic/></wp:inline></w:drawing></w:r>"
        )
        _cut_marker(place).addnext(run)
        # Lines of an exact height would crop the picture, and an indent would push it out of the column.
        paragraph = Paragraph(place.element, None)  # type: ignore[arg-type]
        paragraph.paragraph_format.line_spacing = 1.0
        if not any((each.text or "").strip() for each in _texts(place.element)):
            paragraph.paragraph_format.first_line_indent = Pt(0)
            select_one(place.element, "w:pPr/w:ind").set(qn("w:firstLineChars"), "0")
        return run[0][0]

    def _graphic(self, story: str, scene: Scene, size: dict[str, str]) -> Any:
        """Word ignores the fonts in an SVG, so its letters are outlines. Programs that take no SVG show the PNG."""
        png = self._add_part(story, "image", "media/dtviz{}.png", "image/png", png_bytes(scene, _DPI))
        svg = self._add_part(story, "image", "media/dtviz{}.svg", "image/svg+xml", typeset_scenes([scene], "svg")[0])
        return parse_xml(
            f'<a:graphic {nsdecls("a", "pic", "r")}><a:graphicData uri="{qn("pic:x")[1:-2]}"><pic:pic>'
            '<pic:nvPicPr><pic:cNvPr id="0" name="Decision tree"/><pic:cNvPicPr/></pic:nvPicPr>'
            f'<pic:blipFill><a:blip r:embed="{png}"><a:extLst><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">'
            f'<asvg:svgBlip xmlns:asvg="{_SVG}" r:embed="{svg}"/></a:ext></a:extLst></a:blip>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{size["cx"]}" cy="{size["cy"]}"/></a:xfrm>'
            '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic>'
        )

    def _table(self, table: TextTable, width: float, old_look: Any) -> Any:
        """In the look that it had, or else in the styles of the document's other tables."""
        style = _commonest(select(self._xml(self._main), "//w:tc/w:p/w:pPr/w:pStyle/@w:val"))
        made = table_element(table, table.shared_widths(width), style or "", _TABLE_TEXT, "" if style else _CELL_LAYOUT)
        made.insert(0, self._table_look() if old_look is None else deepcopy(old_look))
        return made

    def _table_look(self) -> Any:
        look, style = element("tblPr"), _commonest(select(self._xml(self._main), "//w:tblPr/w:tblStyle/@w:val"))
        if style:
            look.append(element("tblStyle", val=style))
        look.append(element("tblW", w="5000", type="pct"))
        if not style:
            look.append(borders := element("tblBorders"))
            borders.extend(element(side, val="single", sz="4", color="A6A6A6") for side in ("top", "bottom", "insideH"))
        look.extend([element("tblLayout", type="fixed"), element("tblLook", val="0420")])
        return look


def _commonest(values: Sequence[str]) -> str | None:
    return str(Counter(values).most_common(1)[0][0]) if values else None


def _texts(paragraph: Any) -> list[Any]:
    """The pieces of a paragraph's own text, without those of a text box in it or text that was moved away."""
    pieces = select(paragraph, ".//w:t[not(ancestor::w:moveFrom)]")
    return [each for each in pieces if next(each.iterancestors(qn("w:p"))) is paragraph]


def _cut_marker(place: OfficePlace) -> Any:
    """Takes a typed marker out of its runs, however Word has split it. Returns the run that ends where it stood."""
    pieces = _texts(place.element)
    text = "".join(each.text or "" for each in pieces)
    start, end = next(each.span() for each in TYPED_MARKER.finditer(text) if marker_of(each) == place.marker)
    offset, before = 0, None
    for piece in pieces:
        own = piece.text or ""
        first, last, offset = start - offset, end - offset, offset + len(own)
        if last <= 0 or first >= len(own):
            continue
        piece.set(qn("xml:space"), "preserve")
        if before is not None:
            piece.text = own[last:]
            continue
        piece.text, before = own[:first], piece.getparent()
        if own[last:] or piece.getnext() is not None:
            before.addnext(after := element("r"))
            after.extend([*map(deepcopy, select(before, "w:rPr")), rest := deepcopy(piece), *piece.itersiblings()])
            rest.text = own[last:]
    return before


def _bookmarked(root: Any) -> dict[tuple[str, str, str], list[Any]]:
    """The paragraphs or the table of each filled place, by its number, the name of its tree, and its part."""
    found: dict[tuple[str, str, str], list[Any]] = {}
    for mark in select(root, "//w:bookmarkStart"):
        if named := _BOOKMARK.fullmatch(mark.get(qn("w:name")) or ""):
            number, letter, name = named.groups()
            block = select_one(mark, "ancestor::w:p[1][.//w:t]" if letter == "s" else "ancestor::w:tbl[1][.//w:t]")
            key = number, name.replace("__", "-"), "summary" if letter == "s" else "groups"
            if block is not None and block not in found.get(key, ()):
                found.setdefault(key, []).append(block)
    return found


def _bookmark(blocks: Sequence[Any], marks: Sequence[Any], name: str, part: Part) -> None:
    """Marks each block after its first run, where a new paragraph at either end cannot take the mark along."""
    if not re.fullmatch(r"\w{1,22}", written := name.replace("-", "__")) or "__" in name:
        raise OptionError(f"Word needs a {option_text('marker')} of up to 20 letters, digits and single hyphens.")
    taken = [int(found[1]) for each in marks if (found := _BOOKMARK.fullmatch(each.get(qn("w:name"), "")))]
    first = 1 + int(max((number_at(each, "@w:id") for each in marks), default=0))
    for index, block in enumerate(blocks):
        run, key = select_one(block, ".//w:r"), str(first + index)
        run.addnext(element("bookmarkEnd", id=key))
        run.addnext(
            element("bookmarkStart", id=key, name=f"_dtviz{max(taken, default=0) + 1}{part[0]}{index}_{written}")
        )


def _replace(old: Sequence[Any], new: Sequence[Any], old_text_is_ours: bool) -> None:
    """The user's comments, bookmarks and notes move to the new blocks. A paragraph that holds more of theirs stays."""
    for block in reversed(new):
        old[0].addnext(block)
    for block in old:
        if old_text_is_ours:
            for mark in select(block, ".//w:bookmarkStart[starts-with(@w:name, '_dtviz')]"):
                ends = [
                    each for each in select(block, "//w:bookmarkEnd") if each.get(qn("w:id")) == mark.get(qn("w:id"))
                ]
                remove([mark, *ends])
            remove(select(block, ".//w:r[w:t or w:delText or w:br][not(w:drawing)] | .//w:del"))
        if block.tag == qn("w:tbl") or not select(block, _OWN_CONTENT):
            select_one(new[0], "descendant-or-self::w:p").extend(select(block, _ANCHORS))
            remove([block])
    if new[-1].tag == qn("w:tbl") and not select(
        new[-1], "following-sibling::*[self::w:p or self::w:tbl][1][self::w:p]"
    ):
        new[-1].addnext(element("p"))  # a cell must end in a paragraph, and two tables that touch become one


def _paragraph(text: str, paragraph_look: Any, run_look: Any) -> Any:
    made = element("p")
    if paragraph_look is not None:
        made.append(deepcopy(paragraph_look))
        remove(select(made, "w:pPr/w:sectPr | w:pPr/w:pPrChange | w:pPr/w:rPr | w:pPr/w:pageBreakBefore"))
    for words, is_bold in runs_of(text):
        run = Paragraph(made, None).add_run(words)  # type: ignore[arg-type]
        if run_look is not None:
            run.element.insert(0, look := deepcopy(run_look))
            remove(select(look, "w:rPrChange"))
        run.bold = is_bold or None
    return made


def _room(place: Any, body: Any) -> tuple[float, float]:
    """The width of the column, cell or text box that an element is in, and the height of a page, in points."""
    section = select_one(place, "(descendant::w:sectPr | following::w:sectPr)[not(parent::w:sectPrChange)][1]")
    if section is None:  # a header or a note has none of its own
        section = select_one(body, "w:body/w:sectPr")

    def points(path: str, usual: float) -> float:
        return usual if section is None else abs(number_at(section, path, usual * 20)) / 20

    width = points("w:pgSz/@w:w", 612) - points("w:pgMar/@w:left", 72) - points("w:pgMar/@w:right", 72)
    height = points("w:pgSz/@w:h", 792) - points("w:pgMar/@w:top", 72) - points("w:pgMar/@w:bottom", 72)
    columns = max(points("w:cols/@w:num", 0) * 20, 1)
    width = (width - points("w:pgMar/@w:gutter", 0) - (columns - 1) * points("w:cols/@w:space", 36)) / columns
    if (cell := select_one(place, "ancestor::w:tc[1]")) is not None:
        grid = [number_at(each, "@w:w") / 20 for each in select(cell, "ancestor::w:tbl[1]/w:tblGrid/w:gridCol")]
        own = sum(grid[cell.grid_offset : cell.grid_offset + cell.grid_span])
        width = (own or width / len(select(cell, "../w:tc"))) - _CELL_MARGINS
    elif box := number_at(place, "ancestor::w:txbxContent/ancestor::wp:*/wp:extent/@cx"):
        width = box / emu(1) - _CELL_MARGINS
    return round(max(width, 72)), round(max(height - _CAPTION_HEIGHT, 72))
