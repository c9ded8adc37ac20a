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
    """`marked` gives each node, label and branch `data-role` and `data-key`, for a script."""
    body = _Body(marked)
    content = body.items(scene.items)
    faces, families = font_faces(scene.fonts, body.texts)
    width, height = _number(scene.width), _number(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'role="img" lang="{scene.lang}" xml:space="preserve" font-family="{families}" style="{_AS_MEASURED}">\n'
        f"<title>{escape(scene.title)}</title>\n<desc>{escape(scene.description)}</desc>\n<style>\n{faces}</style>\n"
        f'<rect width="{width}" height="{height}" fill="{scene.background}"/>\n{content}</svg>\n'
    )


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

    def items(self, items: Sequence[Item]) -> str:
        # Equal cards share one list of items, which the scene keeps alive.
        if (text := self._written.get(id(items))) is None:
            text = self._written[id(items)] = "".join([self._item(item) for item in items])
        return text

    def _item(self, item: Item) -> str:
        if isinstance(item, Group):
            return self._group(item)
        if isinstance(item, Text):
            self.texts[item.bold].add(item.text)
            return _text(item)
        return _rect(item) if isinstance(item, Rect) else _path(item)

    def _group(self, group: Group) -> str:
        moves = f"translate({_number(group.x)} {_number(group.y)})" if group.x or group.y else ""
        moves += f"scale({group.scale:.5g})" if group.scale != 1 else ""
        attributes = f' transform="{moves}"' if moves else ""
        if self._marked and group.role:
            attributes += f' data-role="{group.role}" data-key="{escape(str(group.key))}"'
        content = self.items(group.items)
        return f"<g{attributes}>{content}</g>\n" if attributes else content


def _text(text: Text) -> str:
    # Centred text stays centred where another font stands in.
    x, anchor = (text.x + text.width / 2, ' text-anchor="middle"') if text.centred else (text.x, "")
    weight = ' font-weight="700"' if text.bold else ""
    return (
        f'<text x="{_number(x)}" y="{_number(text.y)}" font-size="{text.size:g}" fill="{text.color}"{weight}{anchor}>'
        f"{escape(text.text, quote=False)}</text>"
    )


def _rect(rect: Rect) -> str:
    if rect.oval:
        across, down = rect.width / 2, rect.height / 2
        centre = f'cx="{_number(rect.x + across)}" cy="{_number(rect.y + down)}"'
        return f'<ellipse {centre} rx="{_number(across)}" ry="{_number(down)}"{_paint(rect)}/>'
    corner = f'x="{_number(rect.x)}" y="{_number(rect.y)}" ' if rect.x or rect.y else ""
    radius = f' rx="{_number(rect.radius)}"' if rect.radius else ""
    return f'<rect {corner}width="{_number(rect.width)}" height="{_number(rect.height)}"{radius}{_paint(rect)}/>'


def _path(path: Path) -> str:
    steps = [("L" if len(step) == 1 else "C") + " ".join([f"{x:.2f} {y:.2f}" for x, y in step]) for step in path.steps]
    return (
        f'<path d="M{path.start[0]:.2f} {path.start[1]:.2f}{"".join(steps)}{"Z" if path.fill else ""}"{_paint(path)}/>'
    )


def _paint(shape: Rect | Path) -> str:
    paint = f' fill="{shape.fill or "none"}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{_number(shape.stroke_width)}"'
    return paint + (f' stroke-dasharray="{DASH[0]:g} {DASH[1]:g}"' if shape.dashed else "")


@lru_cache(maxsize=8192)
def _number(number: float) -> str:
    return f"{number:z.2f}".rstrip("0").rstrip(".")
