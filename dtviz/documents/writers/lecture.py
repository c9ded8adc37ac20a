"""Slides as one web page, on which rows and nodes glide from slide to slide and a click tries a candidate split.

The pictures give a `key` to each group that has an identity: its kind, then whatever tells it from the others.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, count
from typing import NamedTuple

from markupsafe import Markup

from dtviz.bundled import template_path
from dtviz.diagram.content.language import Language
from dtviz.documents.formats import Setup
from dtviz.documents.math import as_text
from dtviz.documents.model import Clickable, SlideShow
from dtviz.documents.slides.layout.elements import (
    HEIGHT,
    OWN_FRAME,
    WIDTH,
    Equation,
    Look,
    Page,
    PlacedPicture,
    PlacedTable,
    TextBox,
    items_of,
)
from dtviz.documents.slides.layout.pages import lay_out, pages_of
from dtviz.documents.writers.pdf import equation_pictures
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.scene import Group, Item, Rect, Scene, bounds, flatten


class _View(NamedTuple):
    """What stands at one `address`: a slide's number, such as 7, or one of its `choices`, such as 7-2."""

    address: str
    page: Page
    choices: Sequence[Clickable] = ()


def write(show: SlideShow, setup: Setup) -> str:
    look = Look(setup.fonts, show.theme, show.lang)
    views = list(_views(show, look))
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    drawn = [list(flatten(_identified(_items(view.page, look), numbers))) for view in views]
    # One picture holds every slide, so that the glyphs are embedded once.
    slides = [
        Group(_chips_on_top(items), role="slide", key=view.address) for view, items in zip(views, drawn, strict=True)
    ]
    scene = Scene(WIDTH, HEIGHT, slides, look.fonts, show.theme.background, lang=show.lang)
    pictures = equation_pictures((view.page for view in views), look, "svg")
    sections = [
        {
            "view": view,
            "words": list(_words(view.page)),
            "equations": [
                (_place(each), b64encode(pictures[each]).decode(), as_text(each.maths)) for each in view.page.equations
            ],
            "areas": list(_choice_areas(view, items, numbers)),
        }
        for view, items in zip(views, drawn, strict=True)
    ]
    values = {"show": show, "svg": Markup(svg_text(scene, marked=True)), "sections": sections}
    source = template_path("lecture", "lecture.html").read_text("utf-8")
    return fill(source, values | {"say": Language(show.lang)})


def _views(show: SlideShow, look: Look) -> Iterator[_View]:
    yield _View("1", lay_out(replace(show, slides=()), OWN_FRAME, look.fonts).pages[0])
    number = 1
    for slide in show.slides:
        for page in pages_of(slide, number + 1, show, OWN_FRAME, look):
            number += 1
            yield _View(str(number), page, slide.choices)
            for place, choice in enumerate(slide.choices, 1):
                yield _View(f"{number}-{place}", next(pages_of(choice.slide(), number, show, OWN_FRAME, look)))


def _items(page: Page, look: Look) -> Iterator[Item]:
    for element in (page.title, *page.elements):
        if isinstance(element, PlacedTable):
            yield from _table_items(element, look)
        elif not isinstance(element, Equation):
            yield from items_of(element, look)


def _table_items(table: PlacedTable, look: Look) -> Iterator[Item]:
    """Each tinted line is the row that its first cell names. Any other line, or a column, may be a candidate."""
    for row, y in zip(table.rows, accumulate((each.height for each in table.rows), initial=table.y), strict=False):
        items, name = list(items_of(table._replace(y=y, rows=(row,)), look)), " ".join(row.cells[0])
        yield Group(items, key=("line", name) if row.fill and not row.bold else None)
        yield Group([Rect(table.x, y, table.width, row.height)], key=("choice", name))
    for cell, x, width in zip(
        table.rows[0].cells, accumulate(table.widths, initial=table.x), table.widths, strict=False
    ):
        yield Group([Rect(x, table.y, width, table.height)], key=("choice", " ".join(cell)))


def _identified(items: Iterable[Item], numbers: dict[Hashable, int]) -> list[Item]:
    """A group with an identity gets its kind as its role, and a number as its key. The others get neither."""
    marked: list[Item] = []
    for item in items:
        if isinstance(item, Group):
            kind, *identity = item.key if isinstance(item.key, tuple) and not item.role else ("",)
            key = numbers["row" if kind == "line" else kind, *identity] if kind else None
            item = Group(_identified(item.items, numbers), item.x, item.y, item.scale, kind, key)
        marked.append(item)
    return marked


def _chips_on_top(items: Iterable[Item]) -> list[Item]:
    """So that they pass over the cards on their way."""
    return sorted(items, key=lambda each: isinstance(each, Group) and each.role == "row")


def _choice_areas(view: _View, items: Iterable[Item], numbers: dict[Hashable, int]) -> Iterator[tuple[int, str]]:
    """Where the page names each of its choices: the choice's place from 1, and the area's CSS."""
    areas = {each.key: bounds(each.items) for each in items if isinstance(each, Group) and each.role == "choice"}
    for place, choice in enumerate(view.choices, 1):
        keys = dict.fromkeys(numbers["choice", name] for name in choice.names)
        yield from ((place, _place(areas[key])) for key in keys if key in areas)


def _place(box: Rect | Equation) -> str:
    shares = {"left": box.x / WIDTH, "width": box.width / WIDTH, "top": box.y / HEIGHT, "height": box.height / HEIGHT}
    return ";".join(f"{name}:{share:.3%}" for name, share in shares.items())


def _words(page: Page) -> Iterator[str]:
    """For a screen reader."""
    for element in page.elements:
        match element:
            case TextBox():
                yield element.text
            case PlacedPicture():
                yield element.description
            case PlacedTable():
                yield from (", ".join(filter(None, map(" ".join, row.cells))) for row in element.rows)
