"""Markers in a PowerPoint file. What fills a shape takes its id and its box, so that its animation goes on working."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from html import escape
from math import ceil
from typing import Any

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from dtviz.documents.embedding.contents import TYPED_MARKER, Contents, Part, alternative_text, marker_of, part_for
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
from dtviz.documents.model import TABLE_TEXT, TextTable, runs_of
from dtviz.errors import OutputError, log
from dtviz.graphics.backends.drawingml import BLANK_LAYOUT, Canvas, blank_deck, emu, extent
from dtviz.graphics.backends.office import typefaces
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Group, Rect, Scene

_ONE_LINE, _SLIDE_MARGIN = 60, 30
_TABLE_SIZES = (16, 14, 12, 11, 10, 9, 8)
_CELL_MARGIN = 3
# PowerPoint's own first choice, which it knows without a definition.
_USUAL_TABLE_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"


class PowerPointHost(OfficeHost):
    advice = "Draw a shape where the tree goes, and type {marker} in it."
    _parse = staticmethod(parse_xml)
    _main_tag = qn("p:presentation")

    def _places(self) -> Iterator[OfficePlace]:
        summaries = self._recalled("summary")
        for link, slide in list(self._targets(self._main)):
            if link.get("Type", "").endswith("/slide"):
                for shape in select(self._xml(slide), "//p:sp | //p:grpSp | //p:graphicFrame"):
                    if typed := TYPED_MARKER.search("".join(select(shape, "p:txBody//a:t/text()"))):
                        yield OfficePlace(marker_of(typed), slide, shape)
                    elif place := filled_place(select_one(shape, "*/p:cNvPr/@name"), slide, shape):
                        yield place
                    else:  # LibreOffice renames a placeholder, so a summary is also known by its points
                        markers = [each for each, stamps in summaries.items() if _has_most_of(shape, stamps.split(","))]
                        yield from (OfficePlace(each, slide, shape, is_filled=True) for each in markers[:1])

    def fill(self, contents: Contents, recipe: str | None) -> bool:
        for marker in self._recalled("summary").keys() - set(self.markers):
            if part_for(marker, contents.name):
                log.warning(
                    f"The summary in {self._path} is gone, or rewritten, so it was not updated. "
                    f"To have it back, type {{{{dtviz:{marker}}}}} in a shape."
                )
                self._remember("summary", marker, "")
        return super().fill(contents, recipe)

    def _fill(self, place: OfficePlace, part: Part, contents: Contents) -> bool:
        text = "".join(select(place.element, ".//a:t/text()"))
        if not place.is_filled and not TYPED_MARKER.fullmatch(text.strip()):
            raise OutputError(
                f"In {self._path}, {{{{dtviz:{place.marker}}}}} shares its shape with other text, which would be lost. "
                "Give it a shape of its own."
            )
        (box, stretch), fonts = self._box(place), contents.drawing.fonts
        width, height = round(box.width * stretch[0]), round(box.height * stretch[1])
        if part == "tree":
            scene = contents.scene(width, height, 9, 18)
            stamp = digest(f"{width}x{height}{svg_text(scene)}")
            if stamp != place.stamp:
                self._replace(place, self._drawn(place, scene, box, (width, height)), stamp)
            return stamp != place.stamp
        if place.is_filled and has_text([place.element], contents.texts(part)):
            return False
        if part == "summary":
            self._write_text(place, contents.summary, box, fonts)
        else:
            # A table is only as tall as its rows, so it remembers the height that it may take.
            box = box._replace(height=max(box.height, int(place.stamp) if place.stamp.isdigit() else 0))
            self._replace(place, self._table(place, contents.groups, box, fonts), str(round(box.height)))
        return True

    def _inherited(self, place: OfficePlace) -> Iterator[Any]:
        """The shape, and the placeholders that it follows in its layout and its master."""
        yield place.element
        own, layout = select_one(place.element, "*/p:nvPr/p:ph"), self._related(place.part, "slideLayout")
        if own is None or layout is None:
            return
        alike = [each for each in select(self._xml(layout), "//p:ph") if each.get("idx", "0") == own.get("idx", "0")]
        yield from (select_one(each, "ancestor::p:sp") for each in alike[:1] if select(each, "ancestor::p:sp"))
        if master := self._related(layout, "slideMaster"):
            kind = "title" if own.get("type") in ("title", "ctrTitle") else "body"
            yield from select(self._xml(master), f"//p:sp[p:nvSpPr/p:nvPr/p:ph/@type='{kind}'] | //p:{kind}Style")

    def _box(self, place: OfficePlace) -> tuple[Rect, tuple[float, float]]:
        """The shape's box in points, and how much the groups that it is in stretch it."""
        frames = (select_one(each, "p:spPr/a:xfrm | p:grpSpPr/a:xfrm | p:xfrm") for each in self._inherited(place))
        if (frame := next((each for each in frames if each is not None and len(each) > 1), None)) is None:
            raise OutputError(f"In {self._path}, the shape of {place.name()} has no size. Resize it, and save again.")
        x, y, width, height = (_points(frame, path) for path in ("a:off/@x", "a:off/@y", "a:ext/@cx", "a:ext/@cy"))
        box = Rect(x, y, width, height)
        across = down = 1.0
        for outer in select(place.element, "ancestor::p:grpSp/p:grpSpPr/a:xfrm"):
            across *= (_points(outer, "a:ext/@cx") or 1) / (_points(outer, "a:chExt/@cx") or 1)
            down *= (_points(outer, "a:ext/@cy") or 1) / (_points(outer, "a:chExt/@cy") or 1)
        # A text box shrinks to the one line that is typed in it, so it stands for the room under it.
        if box.height < _ONE_LINE and select(place.element, "parent::p:spTree and p:txBody/a:bodyPr/a:spAutoFit"):
            bottom = _points(self._xml(self._main), "p:sldSz/@cy") - _SLIDE_MARGIN
            box = box._replace(height=max(box.height, bottom - box.y))
        return box, (across, down)

    def _drawn(self, place: OfficePlace, scene: Scene, box: Rect, size: tuple[float, float]) -> Any:
        """A group of editable shapes. An empty one fills the box, so that the group keeps that size."""
        deck = blank_deck(*size)
        slide = deck.slides.add_slide(deck.slide_layouts[BLANK_LAYOUT])
        canvas = Canvas(slide, typefaces(scene.fonts), scene.lang)
        canvas.describe(Rect(0, 0, *size), scene.title, "")
        canvas.draw([Group(scene.grounded, (size[0] - scene.width) / 2, (size[1] - scene.height) / 2)])
        inner = f'<a:chOff x="0" y="0"/><a:chExt cx="{emu(size[0])}" cy="{emu(size[1])}"/>'
        group = parse_xml(
            f'<p:grpSp {nsdecls("p", "a")}><p:nvGrpSpPr><p:cNvPr id="0" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
            f"<p:grpSpPr>{extent(box, more=inner)}</p:grpSpPr></p:grpSp>"
        )
        group.extend(shape.element for shape in list(slide.shapes))
        last = max(int(each) for each in select(place.element, "//p:cNvPr/@id") if each.isdigit())
        for each in select(group, ".//p:cNvPr | .//a:stCxn | .//a:endCxn"):
            each.set("id", str(int(each.get("id")) + last))
        select_one(group, "*/p:cNvPr").set("descr", alternative_text(scene))
        return group

    def _table(self, place: OfficePlace, table: TextTable, box: Rect, fonts: Fonts) -> Any:
        """In the style that it had, or else in the deck's own, with the largest text that fits the box."""
        lines = table.lines
        for size in _TABLE_SIZES:
            widths = [each * size / TABLE_TEXT for each in table.shared_widths(box.width * TABLE_TEXT / size)]
            needs = (zip(line, widths, strict=True) for line in lines)
            counts = [
                max(_lines(text, size, width - 2 * _CELL_MARGIN, fonts) for (text, _), width in row) for row in needs
            ]
            heights = [1.2 * size * count + 2 * _CELL_MARGIN for count in counts]
            if sum(heights) <= box.height:
                break
        else:
            log.warning(f"The table of groups runs past its shape in {self._path}. Enlarge it, or grow a smaller tree.")
        margins = " ".join(f'mar{side}="{emu(_CELL_MARGIN)}"' for side in "LRTB")

        def cell(content: tuple[str, bool], align: str) -> str:
            text, bold = content
            look = f'sz="{size * 100}"' + ' b="1"' * bold
            run = f"<a:r><a:rPr {look}/><a:t>{escape(text)}</a:t></a:r>" if text else ""
            paragraph = f'<a:p><a:pPr algn="{align}"/>{run}<a:endParaRPr sz="{size * 100}"/></a:p>'
            return f'<a:tc><a:txBody><a:bodyPr/>{paragraph}</a:txBody><a:tcPr {margins} anchor="ctr"/></a:tc>'

        grid = "".join(f'<a:gridCol w="{emu(each)}"/>' for each in widths)
        rows = "".join(
            f'<a:tr h="{emu(height)}">{"".join(map(cell, line, table.aligns))}</a:tr>'
            for line, height in zip(lines, heights, strict=True)
        )
        styles = self._related(self._main, "tableStyles")
        style = escape((styles and self._xml(styles).get("def")) or _USUAL_TABLE_STYLE)
        frame = parse_xml(
            f'<p:graphicFrame {nsdecls("p", "a")}><p:nvGraphicFramePr><p:cNvPr id="0" name=""/><p:cNvGraphicFramePr/>'
            f"<p:nvPr/></p:nvGraphicFramePr>{extent(box._replace(height=sum(heights))).replace('a:xfrm', 'p:xfrm')}"
            '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>'
            f'<a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>{style}</a:tableStyleId></a:tblPr>'
            f"<a:tblGrid>{grid}</a:tblGrid>{rows}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
        )
        for old in select(place.element, ".//a:tblPr")[:1]:
            select_one(frame, ".//a:tbl").replace(select_one(frame, ".//a:tblPr"), deepcopy(old))
        select_one(frame, "*/p:cNvPr").set("descr", table.caption)
        return frame

    def _write_text(self, place: OfficePlace, texts: Sequence[str], box: Rect, fonts: Fonts) -> None:
        """The shape stays, and each sentence takes the look of the text that was there, shrunk if it must be."""
        if (body := place.element.find(qn("p:txBody"))) is None or (settings := body.find(qn("a:bodyPr"))) is None:
            raise self._damaged()
        old, looks = select(body, "a:p"), select(body, "(a:p/a:r)[last()]/a:rPr")
        sizes = (select_one(each, ".//a:r/a:rPr/@sz | .//a:lvl1pPr/a:defRPr/@sz") for each in self._inherited(place))
        size = int(next((each for each in sizes if each and each.isdigit()), "1800")) / 100
        for text in texts:
            paragraph = body.add_p()
            paragraph.extend(map(deepcopy, select(body, "(a:p[a:r])[1]/a:pPr")))
            for words, is_bold in runs_of(text):
                run = paragraph.add_r(words)
                run.insert(0, look := deepcopy(looks[0]) if looks else run.get_or_add_rPr())
                look.set("b", str(int(is_bold)))
        remove(old)

        def fits(scale: float) -> bool:
            lines = sum(_lines(text, size * scale, box.width - 45, fonts) + 0.5 for text in texts)
            return 1.2 * size * scale * lines <= box.height - 8

        percent = next((each for each in range(100, 25, -5) if fits(each / 100)), 25)
        settings.set("wrap", "square")
        if (own := select_one(place.element, "p:spPr/a:xfrm/a:ext")) is not None:
            own.set("cy", str(emu(box.height)))
        settings.get_or_change_to_normAutofit().set("fontScale", str(percent * 1000))
        select_one(place.element, "*/p:cNvPr").set("name", place.name())
        self._remember("summary", place.marker, ",".join(map(digest, texts)))
        # An animation of single paragraphs may name some that are no longer there.
        for each in select(place.element, f"//p:spTgt[@spid='{_id_of(place)}']/p:txEl/p:pRg"):
            each.attrib.update({end: str(min(int(each.get(end, "0")), len(texts) - 1)) for end in ("st", "end")})

    def _replace(self, place: OfficePlace, made: Any, stamp: str) -> None:
        key = _id_of(place)
        select_one(made, "*/p:cNvPr").attrib.update({"id": key, "name": place.name(stamp)})
        place.element.getparent().replace(place.element, made)
        # The animation stays, but for what only a shape with text can have.
        text_only = f"//p:bldP[@spid='{key}'] | //p:spTgt[@spid='{key}']/*[self::p:txEl or self::p:bg]"
        remove(select(made, text_only))
        for each in select(made, f"//p:cTn[@grpId][.//p:spTgt/@spid='{key}']"):
            del each.attrib["grpId"]
        remove(select(made, "//p:bldLst[not(*)]"))


def _has_most_of(shape: Any, stamps: Sequence[str]) -> bool:
    """Whether over half of the shape's paragraphs, and half of the points with these digests, are the same."""
    texts = ["".join(select(each, ".//a:t/text()")) for each in select(shape, "p:txBody/a:p[.//a:t]")]
    kept = sum(digest(text) in stamps for text in texts)
    return 2 * kept > len(texts) and 2 * kept >= len(stamps)


def _id_of(place: OfficePlace) -> str:
    return str(int(number_at(place.element, "*/p:cNvPr/@id")))


def _points(root: Any, path: str) -> float:
    return number_at(root, path) / emu(1)


def _lines(text: str, size: float, width: float, fonts: Fonts) -> int:
    """About how many lines a text takes. The deck's font is not the one that is measured, so it leaves some slack."""
    needed = fonts.width(str(text).replace("\n", " "), size, False)
    return 1 if needed <= width else ceil(1.1 * needed / max(width, 1))
