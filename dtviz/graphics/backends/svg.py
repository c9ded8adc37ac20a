"""SVG with live text and the glyphs that it uses. It has no ids or classes, so two can share a page."""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape

from dtviz.graphics.fonts import Family, Fonts
from dtviz.graphics.scene import DASH, Group, Item, Path, Rect, Scene, Text

# Editors and office programs ignore embedded fonts, and look for these.
_STAND_INS = "'Helvetica Neue', Arial, 'PingFang SC', 'Microsoft YaHei', sans-serif"
# Whatever would make text wider or narrower than it was measured.
_AS_MEASURED = (
    "white-space:pre;font-variant-ligatures:none;text-spacing-trim:space-all;text-autospace:no-autospace;"
    "letter-spacing:0;word-spacing:0;font-style:normal;font-weight:400;font-synthesis:none;direction:ltr;"
    "text-rendering:geometricPrecision"
)


def svg_text(scene: Scene, marked: bool = False) -> str:
    """A scene as SVG. `marked` gives each node, label and branch `data-role` and `data-key`, for a script."""
    body = _Body(marked)
    content: list[str] = []
    body.write(scene.items, 0, 0, content)
    faces, families = font_faces(scene.fonts, body.texts)
    width, height = _number(scene.width), _number(scene.height)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'role="img" lang="{scene.lang}" xml:space="preserve" font-family="{families}" style="{_AS_MEASURED}">\n'
        f"<title>{escape(scene.title)}</title>\n<desc>{escape(scene.description)}</desc>\n<style>\n{faces}</style>\n"
        f'<rect width="{width}" height="{height}" fill="{scene.background}"/>\n'
    )
    return "".join([opening, *content, "</svg>\n"])


def font_faces(fonts: Fonts, texts: dict[bool, set[str]]) -> tuple[str, str]:
    """CSS that embeds the glyphs of the regular and the bold `texts`, and the font-family that uses them."""
    used: dict[Family, dict[bool, set[str]]] = {}
    for bold, lines in texts.items():
        for family, run in fonts.runs("".join(sorted(set().union(*lines))), bold):
            used.setdefault(family, {}).setdefault(bold, set()).update(run)
    rules, embedded, installed = [], [], []
    for family in filter(used.__contains__, fonts.families):
        subsets = {bold: family.face(bold).subset(characters) for bold, characters in used[family].items()}
        # Fonts are global to a page. A name made from the content cannot clash with another figure's.
        name = "dtviz-" + sha256(repr(list(subsets)).encode() + b"".join(subsets.values())).hexdigest()[:10]
        for bold, subset in subsets.items():
            source = f"url(data:font/otf;base64,{b64encode(subset).decode()})"
            rules.append(f"@font-face{{font-family:{name};font-weight:{700 if bold else 400};src:{source}}}\n")
        embedded.append(name)
        installed.append("'" + "".join(each for each in family.name if each.isalnum() or each in " -") + "'")
    return "".join(rules), ", ".join([*embedded, *installed, _STAND_INS])


class _Body:
    def __init__(self, marked: bool) -> None:
        self._marked = marked
        self._written: dict[int, str] = {}
        self.texts: dict[bool, set[str]] = {False: set(), True: set()}

    def write(self, items: Sequence[Item], x: float, y: float, out: list[str]) -> None:
        """Adds the items, moved by (`x`, `y`). A group that only moves its items needs no element of its own."""
        for item in items:
            if type(item) is Group:
                if item.role or item.scale != 1:
                    out.append(self._group(item, x + item.x, y + item.y))
                else:
                    self.write(item.items, x + item.x, y + item.y, out)
            elif type(item) is Text:
                self.texts[item.bold].add(item.text)
                out.append(_text(item, x, y))
            elif type(item) is Rect:
                out.append(_rect(item, x, y))
            elif type(item) is Path:
                out.append(_path(item, x, y))

    def _group(self, group: Group, x: float, y: float) -> str:
        # Equal cards share one list of items, which the scene keeps alive.
        if (content := self._written.get(id(group.items))) is None:
            out: list[str] = []
            self.write(group.items, 0, 0, out)
            content = self._written[id(group.items)] = "".join(out)
        scale = f"scale({group.scale:.5g})" if group.scale != 1 else ""
        marks = f' data-role="{group.role}" data-key="{escape(str(group.key))}"' if self._marked and group.role else ""
        return f'<g transform="translate({_number(x)} {_number(y)}){scale}"{marks}>{content}</g>\n'


def _text(text: Text, x: float, y: float) -> str:
    # Centred text stays centred where another font stands in.
    x += text.x + text.width / 2 if text.centred else text.x
    look = _text_look(text.size, text.color, text.bold, text.centred)
    return f'<text x="{_number(x)}" y="{_number(y + text.y)}"{look}>{escape(text.text, quote=False)}</text>'


@lru_cache(maxsize=1024)
def _text_look(size: float, color: str, bold: bool, centred: bool) -> str:
    return f' font-size="{size:g}" fill="{color}"' + ' font-weight="700"' * bold + ' text-anchor="middle"' * centred


def _rect(rect: Rect, x: float, y: float) -> str:
    x, y, paint = x + rect.x, y + rect.y, _paint(rect.fill, rect.stroke, rect.stroke_width, rect.dashed)
    if rect.oval:
        across, down = rect.width / 2, rect.height / 2
        centre = f'cx="{_number(x + across)}" cy="{_number(y + down)}"'
        return f'<ellipse {centre} rx="{_number(across)}" ry="{_number(down)}"{paint}/>'
    corner = f'x="{_number(x)}" y="{_number(y)}" ' if x or y else ""
    radius = f' rx="{_number(rect.radius)}"' if rect.radius else ""
    return f'<rect {corner}width="{_number(rect.width)}" height="{_number(rect.height)}"{radius}{paint}/>'


def _path(path: Path, x: float, y: float) -> str:
    template, numbers = "M%.2f %.2f", [x + path.start[0], y + path.start[1]]
    for step in path.steps:
        template += "L%.2f %.2f" if len(step) == 1 else "C%.2f %.2f %.2f %.2f %.2f %.2f"
        for across, down in step:
            numbers += (x + across, y + down)
    paint = _paint(path.fill, path.stroke, path.stroke_width, path.dashed)
    return f'<path d="{template % tuple(numbers)}{"Z" if path.fill else ""}"{paint}/>'


@lru_cache(maxsize=1024)
def _paint(fill: str | None, stroke: str | None, stroke_width: float, dashed: bool) -> str:
    paint = f' fill="{fill or "none"}"'
    if stroke:
        paint += f' stroke="{stroke}" stroke-width="{_number(stroke_width)}"'
    return paint + (f' stroke-dasharray="{DASH[0]:g} {DASH[1]:g}"' if dashed else "")


@lru_cache(maxsize=8192)
def _number(number: float) -> str:
    return f"{number:z.2f}".rstrip("0").rstrip(".")
