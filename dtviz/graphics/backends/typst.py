"""Running typst. Data goes in as JSON and never into markup, so that users' text stays text."""

import json
import shutil
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst

from dtviz.bundled import template_path
from dtviz.errors import OutputError
from dtviz.graphics.fonts import BUNDLED, BUNDLED_FOLDER, Fonts
from dtviz.graphics.scene import DASH, Item, Path, Rect, Scene, Text, bounds, check_pixels, in_drawing_order

# A fixed date, so that the same input gives the same bytes.
_MADE = datetime(2000, 1, 1, tzinfo=UTC)


def typeset(
    source: str,
    data: Mapping[str, Any],
    fonts: Fonts,
    format: Literal["pdf", "png", "svg"] = "pdf",
    dpi: float = 144,
    tagged: bool = False,
    maths: bool = False,
) -> list[bytes]:
    """One PDF, or a picture per page. The source reads `json(bytes(sys.inputs.data))` and may import "scene.typ".

    `data` gains `fonts`, the families' names in order. Measure all text with `fonts` first: that finds the system's
    fonts that it needs, and typst would draw a box without a word. `maths` adds typst's own fonts for formulas.
    """
    inputs = {"data": json.dumps({**data, "fonts": [family.name for family in fonts.families]}, separators=(",", ":"))}
    project: Any = {
        **{name: template_path("typst", name).read_bytes() for name in ("scene.typ", "maths.typ")},
        "main.typ": source.encode(),
    }
    with TemporaryDirectory() as folder:  # typst takes fonts by the folder
        paths = [
            face.path for family in fonts.families if family not in BUNDLED for face in (family.regular, family.bold)
        ]
        for index, path in enumerate(dict.fromkeys(paths)):
            shutil.copyfile(path, f"{folder}/{index}{path.suffix or '.ttf'}")
        book = typst.Fonts(False, maths, [folder, str(BUNDLED_FOLDER)])
        try:
            compiler = typst.Compiler(project, font_paths=book, sys_inputs=inputs)
            made = compiler.compile(format=format, ppi=dpi, timestamp=_MADE, pdf_tags=tagged)
        except typst.TypstError as error:
            raise OutputError(f"The template does not compile: {error.message}. Fix it, and try again.") from None
    return made if isinstance(made, list) else [made or b""]


def typeset_scenes(scenes: Sequence[Scene], format: Literal["pdf", "png", "svg"], dpi: float = 144) -> list[bytes]:
    """A page for each scene. A PDF is tagged, so that a screen reader finds each scene's alternative text."""
    first = scenes[0]
    data = {"pages": [scene_data(scene) for scene in scenes], "title": first.title, "lang": first.lang}
    source = template_path("typst", "pages.typ").read_text("utf-8")
    return typeset(source, data, first.fonts, format, dpi, tagged=format == "pdf")


def scene_data(scene: Scene) -> dict[str, Any]:
    """What `scene` in templates/typst/scene.typ draws."""
    return {
        "width": scene.width,
        "height": scene.height,
        "background": scene.background,
        "alt": "\n".join(filter(None, [scene.title, scene.description])),
        "marks": [mark for item in in_drawing_order(scene.items) for mark in _marks(item)],
        "dash": DASH,
    }


def _marks(item: Item) -> list[list[Any]]:
    if isinstance(item, Text):
        return [["text", *_short(item.x, item.y, item.width, item.size), item.text, item.color, item.bold]]
    if isinstance(item, Rect):
        box = _short(item.x, item.y, item.width, item.height, item.radius, item.stroke_width)
        return [["oval" if item.oval else "rect", *box, item.fill, item.stroke, item.dashed]]
    if isinstance(item, Path):
        steps = [[_short(*point) for point in step] for step in item.steps]
        return [["path", _short(*item.start), steps, round(item.stroke_width, 3), item.fill, item.stroke, item.dashed]]
    names = [(kind, name) for kind, name in (("link", item.link), ("anchor", item.anchor)) if name]
    return [[kind, *_short(*bounds(item.items)[:4]), name] for kind, name in names]


def _short(*numbers: float) -> list[float]:
    return [round(number, 3) for number in numbers]


def png_bytes(scene: Scene, dpi: float) -> bytes:
    check_pixels(scene, dpi)
    return typeset_scenes([scene], "png", dpi)[0]
