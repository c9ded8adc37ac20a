"""SVG with live text and the glyphs that it uses. It has no ids or classes, so two can share a page."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape
from itertools import chain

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
    faces, families = _font_faces(scene.fonts, body.texts)
    width, height = _number(scene.width), _number(scene.height)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'role="img" lang="{scene.lang}" xml:space="preserve" font-family="{families}" style="{_AS_MEASURED}">\n'
        f"<title>{escape(scene.title)}</title>\n<desc>{escape(scene.description)}</desc>\n<style>\n{faces}</style>\n"
        f'<rect width="{width}" height="{height}" fill="{scene.background}"/>\n'
    )
    return "".join([opening, *content, "</svg>\n"])


def _font_faces(fonts: Fonts, texts: dict[bool, set[str]]) -> tuple[str, str]:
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
        """Adds the items, moved by (`x`, `y`)."""
        run: list[Group] = []
        for item in items:
            if type(item) is Group and (item.role or item.scale != 1):
                run.append(item)
                continue
            if run:
                out += self._groups(run, x, y)
                run = []
            if type(item) is Group:  # one that only moves its items needs no element of its own
                self.write(item.items, x + item.x, y + item.y, out)
            elif type(item) is Text:
                self.texts[item.bold].add(item.text)
                out.append(_text(item, x, y))
            elif type(item) is Rect:
                out.append(_rect(item, x, y))
            elif type(item) is Path:
                out.append(_path(item, x, y))
        if run:
            out += self._groups(run, x, y)

    def _groups(self, groups: Sequence[Group], x: float, y: float) -> Iterator[str]:
        """Writes a tree's thousands of groups column by column. Equal cards share one list of items."""
        items, lefts, tops, scales, roles, keys, *_ = zip(*groups, strict=True)
        ids, written = list(map(id, items)), self._written  # the scene keeps them alive
        for key, own in dict(zip(ids, items, strict=True)).items():
            if key not in written:
                self.write(own, 0, 0, out := list[str]())
                written[key] = "".join([*out, "</g>\n"])
        ends = ['"' if scale == 1 else f'scale({scale:.5g})"' for scale in scales]
        if self._marked:
            marks = zip(ends, roles, keys, strict=True)
            ends = [
                f'{end} data-role="{role}" data-key="{escape(str(key))}"' if role else end for end, role, key in marks
            ]
        places = zip(_moved_numbers(lefts, x), _moved_numbers(tops, y), ends, strict=True)
        openings = [f'<g transform="translate({left} {top}){end}>' for left, top, end in places]
        return chain.from_iterable(zip(openings, map(written.__getitem__, ids), strict=True))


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
    points = [path.start, *chain.from_iterable(path.steps)]
    if x or y:
        points = [(x + across, y + down) for across, down in points]
    outline = _outline(tuple(map(len, path.steps))) % tuple(chain.from_iterable(points))
    paint = _paint(path.fill, path.stroke, path.stroke_width, path.dashed)
    return f'<path d="{outline}{"Z" if path.fill else ""}"{paint}/>'


@lru_cache(maxsize=64)
def _outline(steps: tuple[int, ...]) -> str:
    """The template of a path whose steps have these numbers of points."""
    return "M%.2f %.2f" + "".join("L%.2f %.2f" if points == 1 else "C%.2f %.2f %.2f %.2f %.2f %.2f" for points in steps)


@lru_cache(maxsize=1024)
def _paint(fill: str | None, stroke: str | None, stroke_width: float, dashed: bool) -> str:
    paint = f' fill="{fill or "none"}"'
    if stroke:
        paint += f' stroke="{stroke}" stroke-width="{_number(stroke_width)}"'
    return paint + (f' stroke-dasharray="{DASH[0]:g} {DASH[1]:g}"' if dashed else "")


@lru_cache(maxsize=8192)
def _number(number: float) -> str:
    return _numbers([number])[0]


def _moved_numbers(numbers: Sequence[float], shift: float) -> Iterator[str]:
    distinct = set(numbers)
    texts = dict(zip(distinct, _numbers([number + shift for number in distinct]), strict=True))
    return map(texts.__getitem__, numbers)


def _numbers(numbers: Sequence[float]) -> list[str]:
    """To two decimals, with no trailing or negative zero."""
    text = "%.2f " * len(numbers) % tuple(numbers)
    return text.replace("-0.00", "0.00").replace("0 ", " ").replace(".0 ", " ").split()
