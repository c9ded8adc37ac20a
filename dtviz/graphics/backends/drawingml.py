"""A Scene's items as PowerPoint's own shapes. The XML is written whole: python-pptx slows with each shape added."""

from collections.abc import Hashable, Mapping, Sequence
from html import escape
from io import BytesIO
from itertools import count
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from dtviz.graphics.backends.office import LANGUAGE_TAGS, Typefaces
from dtviz.graphics.scene import LINE_HEIGHT, Group, Item, Path, Point, Rect, Text, bounds, flatten, shapes, top_of

# Where a connector is glued: top, left, bottom, right. An ellipse has a site between each two as well.
_SITES = ((0.5, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 0.5))
BLANK_LAYOUT = 6  # of python-pptx's own master
_SMALLEST_FONT = 100  # in hundredths of a point: the least that the schema allows


class _Frame(NamedTuple):
    id: int
    rect: Rect

    def site(self, side: int) -> Point:
        return self.rect.x + self.rect.width * _SITES[side][0], self.rect.y + self.rect.height * _SITES[side][1]

    def glue(self, end: str, side: int) -> str:
        return f'<a:{end}Cxn id="{self.id}" idx="{side * 2 if self.rect.oval else side}"/>'


def emu(points: float) -> int:
    return round(points * 12_700)


def solid(color: str | None) -> str:
    return f'<a:solidFill><a:srgbClr val="{color[1:]}"/></a:solidFill>' if color else "<a:noFill/>"


def extent(rect: Rect, attributes: str = "", more: str = "") -> str:
    corner = f'<a:off x="{emu(rect.x)}" y="{emu(rect.y)}"/>'
    return f'<a:xfrm{attributes}>{corner}<a:ext cx="{emu(rect.width)}" cy="{emu(rect.height)}"/>{more}</a:xfrm>'


class Canvas:
    """Adds shapes to one slide. `anchors` gives the slide that each link leads to."""

    def __init__(self, slide: Any, faces: Typefaces, lang: str, anchors: Mapping[str, Any] | None = None) -> None:
        self._slide, self._anchors = slide, anchors or {}
        self.lang = LANGUAGE_TAGS.get(lang, lang)
        self._faces = f'<a:latin typeface="{escape(faces.latin)}"/><a:ea typeface="{escape(faces.east_asian)}"/>'
        self._ids = count(max(map(int, slide.element.xpath("//p:cNvPr/@id")), default=0) + 1)
        self._frames: dict[tuple[str, Hashable], _Frame] = {}

    def draw(self, items: Sequence[Item]) -> None:
        run: list[Item] = []
        for item in flatten(items):
            # Each tree starts with its branches, and a page may hold several trees that share a node.
            if _is_branch(item) and run and not _is_branch(run[-1]):
                self._draw_tree(run)
                run = []
            run.append(item)
        self._draw_tree(run)

    def describe(self, box: Rect, title: str, description: str) -> None:
        """Alternative text for the shapes in a box, on an invisible shape. Add it first, so that it is read first."""
        about = f'<p:cNvPr id="{self.next_id()}" name="{escape(title[:40])}" descr="{escape(description)}"/>'
        look = f"{extent(box)}{_geometry(box)}{solid(None)}<a:ln>{solid(None)}</a:ln>"
        self.append(f"<p:sp><p:nvSpPr>{about}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>{look}</p:spPr></p:sp>")

    def append(self, xml: str) -> None:
        self._slide.shapes._spTree.extend(list(parse_xml(f"<p:grpSp {nsdecls('p', 'a', 'r')}>{xml}</p:grpSp>")))

    def run(self, text: str, size: float, color: str, bold: bool = False, measured: bool = False) -> str:
        look = f'lang="{self.lang}" sz="{max(round(size * 100), _SMALLEST_FONT)}" b="{int(bold)}"'
        if (squeeze := round(_excess_ems(text) * size * 100)) > 0 and measured:
            look += f' spc="-{squeeze}"'
        return f"<a:r><a:rPr {look}>{solid(color)}{self._faces}</a:rPr><a:t>{escape(text)}</a:t></a:r>"

    def next_id(self) -> int:
        return next(self._ids)

    def text_box(self, box: Rect, paragraphs: str, name: str, wraps: bool = True, anchor: str = "t") -> str:
        body = _body(paragraphs, 0, wraps, anchor)
        return self._shape(self.next_id(), name, extent(box) + _geometry(box) + solid(None), body, text_box=True)

    def picture(self, box: Rect, png: bytes, description: str) -> str:
        _, relation = self._slide.part.get_or_add_image_part(BytesIO(png))
        about = f'<p:cNvPr id="{self.next_id()}" name="Picture" descr="{escape(description)}"/><p:cNvPicPr/><p:nvPr/>'
        fill = f'<p:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>'
        return f"<p:pic><p:nvPicPr>{about}</p:nvPicPr>{fill}<p:spPr>{extent(box)}{_geometry(box)}</p:spPr></p:pic>"

    def _draw_tree(self, items: Sequence[Item]) -> None:
        drawn = self._items([item for item in items if not _is_branch(item)])
        lines = [self._connectors(item) for item in items if isinstance(item, Group) and _is_branch(item)]
        self.append("".join([*lines, *drawn]))

    def _items(self, items: Sequence[Item], owner: Group | None = None) -> list[str]:
        drawn, index = [], 0
        while index < len(items):
            item, index = items[index], index + 1
            if isinstance(item, Group):
                drawn.append(self._group(item))
            elif isinstance(item, Text):
                box = Rect(item.x, top_of(item), max(item.width, 1), item.size * LINE_HEIGHT)
                shape = self.text_box(box, self._paragraph(item), item.text, wraps=False)
                drawn.append(self._linked(shape, owner))
            elif isinstance(item, Path):
                drawn.append(self._shape(self.next_id(), "Line", _freeform(item) + _paint(item), ""))
            else:
                texts = _texts_within(item, items, index)
                index += len(texts)
                drawn.append(self._linked(self._rect(item, texts, owner), owner))
        return drawn

    def _rect(self, rect: Rect, texts: Sequence[Text], owner: Group | None) -> str:
        frame = _Frame(self.next_id(), rect)
        if owner and rect.stroke:  # the last outline: a folded node has another behind it
            self._frames[owner.role, owner.key] = frame
        body = ""
        if texts:
            # Centred, so that it holds in any shape; the inset moves it to where it was laid out.
            middle = (top_of(texts[0]) + top_of(texts[-1]) + texts[-1].size * LINE_HEIGHT) / 2
            body = _body("".join(map(self._paragraph, texts)), 2 * (rect.y + rect.height / 2 - middle), False, "ctr")
        name = texts[0].text if texts else "Shape"
        return self._shape(frame.id, name, extent(rect) + _geometry(rect) + _paint(rect), body)

    def _paragraph(self, text: Text) -> str:
        spacing = f'<a:lnSpc><a:spcPts val="{round(text.size * 124)}"/></a:lnSpc>'
        run = self.run(text.text, text.size, text.color, text.bold, measured=True)
        return f'<a:p><a:pPr algn="{"ctr" if text.centred else "l"}">{spacing}</a:pPr>{run}</a:p>'

    def _group(self, group: Group) -> str:
        parts = self._items(group.items, group)
        if len(parts) < 2 or not group.role:
            return "".join(parts)
        box = bounds(group.items)
        inner = f'<a:chOff x="{emu(box.x)}" y="{emu(box.y)}"/><a:chExt cx="{emu(box.width)}" cy="{emu(box.height)}"/>'
        words = escape(", ".join(shape.text for shape in shapes(group.items) if isinstance(shape, Text)))
        name = f'<p:cNvPr id="{self.next_id()}" name="{group.role} {escape(str(group.key))}" descr="{words}"/>'
        return (
            f"<p:grpSp><p:nvGrpSpPr>{name}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
            f"<p:grpSpPr>{extent(box, more=inner)}</p:grpSpPr>{''.join(parts)}</p:grpSp>"
        )

    def _shape(self, id: int, name: str, look: str, body: str, text_box: bool = False) -> str:
        kind = '<p:cNvSpPr txBox="1"/>' if text_box else "<p:cNvSpPr/>"
        about = f'<p:cNvPr id="{id}" name="{escape(name[:40])}"></p:cNvPr>'
        return f"<p:sp><p:nvSpPr>{about}{kind}<p:nvPr/></p:nvSpPr><p:spPr>{look}</p:spPr>{body}</p:sp>"

    def _linked(self, shape: str, owner: Group | None) -> str:
        if not owner or not owner.link or owner.link not in self._anchors:
            return shape
        relation = self._slide.part.relate_to(self._anchors[owner.link].part, RELATIONSHIP_TYPE.SLIDE)
        link = f'<a:hlinkClick r:id="{relation}" action="ppaction://hlinksldjump"/>'
        return shape.replace("</p:cNvPr>", f"{link}</p:cNvPr>", 1)

    def _connectors(self, branch: Group) -> str:
        """Joins the parent to the label and on to the child, or straight to the child if the label is on the line."""
        line = branch.line
        assert line
        parent, child = self._frames["node", branch.parent], self._frames["node", branch.key]
        label = self._frames["label", branch.key]
        end = line.steps[-1][-1]
        enters = min((0, 1), key=lambda side: abs(child.site(side)[0] - end[0]) + abs(child.site(side)[1] - end[1]))
        in_front = abs(label.site(enters)[enters] - child.site(enters)[enters]) < 0.5
        pairs = [(parent, label), (label, child)] if in_front else [(parent, child)]
        # Connectors all leave from one point, where a ribbon's full width would make a blot.
        pen = line._replace(stroke_width=min(line.stroke_width, 1 + line.stroke_width * 0.4))
        return "".join(self._connector(start, finish, enters, pen) for start, finish in pairs)

    def _connector(self, start: _Frame, end: _Frame, enters: int, pen: Path) -> str:
        (x1, y1), (x2, y2) = start.site(enters + 2), end.site(enters)
        flips = ' flipH="1"' * (x2 < x1) + ' flipV="1"' * (y2 < y1)
        box = extent(Rect(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1)), flips)
        glue = start.glue("st", enters + 2) + end.glue("end", enters)
        return (
            f'<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="{self.next_id()}" name="Branch"/><p:cNvCxnSpPr>{glue}</p:cNvCxnSpPr>'
            f'<p:nvPr/></p:nvCxnSpPr><p:spPr>{box}<a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
            f"{_outline(pen, 'flat' if pen.dashed else 'rnd')}</p:spPr></p:cxnSp>"
        )


def _excess_ems(text: str) -> float:
    """By how much a character is wider, on average, in Arial than as it was measured. Only capitals are."""
    capitals, small = (sum(map(letters.__contains__, text)) for letters in (ascii_uppercase, ascii_lowercase))
    return (0.06 * capitals - 0.03 * small) / len(text) if capitals > 2 else 0


def _is_branch(item: Item) -> bool:
    return isinstance(item, Group) and item.role == "branch" and item.line is not None


def _texts_within(rect: Rect, items: Sequence[Item], start: int) -> list[Text]:
    """The lines that follow a shape and stand one under another on its middle. They become its own text."""
    texts: list[Text] = []
    for index in range(start, len(items)):
        text = items[index]
        if not isinstance(text, Text) or abs(text.x + text.width / 2 - rect.x - rect.width / 2) > 0.3:
            break
        adjoins = not texts or abs(top_of(text) - top_of(texts[-1]) - texts[-1].size * LINE_HEIGHT) < 2
        if not adjoins or not rect.y < text.y < rect.y + rect.height:
            break
        texts.append(text._replace(centred=True))
    return texts


def _body(paragraphs: str, lift: float, wraps: bool, anchor: str) -> str:
    insets = f'lIns="0" rIns="0" tIns="{emu(max(-lift, 0))}" bIns="{emu(max(lift, 0))}"'
    settings = f'wrap="{"square" if wraps else "none"}" {insets} anchor="{anchor}"'
    return f"<p:txBody><a:bodyPr {settings}><a:noAutofit/></a:bodyPr><a:lstStyle/>{paragraphs}</p:txBody>"


def _geometry(rect: Rect) -> str:
    if rect.oval or not rect.radius:
        return f'<a:prstGeom prst="{"ellipse" if rect.oval else "rect"}"><a:avLst/></a:prstGeom>'
    share = min(round(rect.radius / max(min(rect.width, rect.height), 0.01) * 100_000), 50_000)
    return f'<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val {share}"/></a:avLst></a:prstGeom>'


def _freeform(path: Path) -> str:
    box = bounds([path])

    def step(tag: str, *points: Point) -> str:
        listed = "".join(f'<a:pt x="{emu(x - box.x)}" y="{emu(y - box.y)}"/>' for x, y in points)
        return f"<a:{tag}>{listed}</a:{tag}>"

    steps = [step("moveTo", path.start), *(step("cubicBezTo" if each[1:] else "lnTo", *each) for each in path.steps)]
    outline = f'<a:path w="{emu(box.width)}" h="{emu(box.height)}">{"".join(steps)}{"<a:close/>" * bool(path.fill)}'
    return f"{extent(box)}<a:custGeom><a:avLst/><a:pathLst>{outline}</a:path></a:pathLst></a:custGeom>"


def _paint(shape: Rect | Path) -> str:
    return solid(shape.fill) + _outline(shape)


def _outline(shape: Rect | Path, cap: str = "flat") -> str:
    dash = '<a:prstDash val="dash"/>' if shape.dashed else ""
    return f'<a:ln w="{emu(shape.stroke_width)}" cap="{cap}">{solid(shape.stroke)}{dash}</a:ln>'


def blank_deck(width: float, height: float) -> Any:
    """python-pptx's own master, stretched from 4:3 to this size."""
    deck: Any = Presentation()
    across, down = emu(width) / deck.slide_width, emu(height) / deck.slide_height
    for page in (deck.slide_master, *deck.slide_layouts):
        for shape in page.shapes:
            if shape.element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = round(shape.left * across), round(shape.width * across)
                shape.top, shape.height = round(shape.top * down), round(shape.height * down)
    deck.slide_width, deck.slide_height = emu(width), emu(height)
    deck.element.sldSz.attrib.pop("type", None)
    return deck


def paint_background(deck: Any, color: str) -> None:
    fill = deck.slide_master.background.fill
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(color[1:])
