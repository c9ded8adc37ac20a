"""Where the table and the outline put things, and how they fit their paper."""

from io import BytesIO
from itertools import combinations

import pdfplumber
import pytest
from pictures import groups_of, smallest_text, texts_of, words_of
from pptx import Presentation

import dtviz
from dtviz.graphics.scene import Path, bounds, shapes
from dtviz.tree.walk import leaves_of
from samples import chain, random_tree
from support import overlap, reference

A4_WITHIN_MARGINS = (595.3 - 72, 841.9 - 56)
LOOKS = [
    {"layout": "table"},
    {"layout": "table", "width": "120mm", "theme": "textbook"},
    {"layout": "table", "levels": 2, "show": "+ids,entropy,counts"},
    {"layout": "outline", "width": "85mm"},
    {"layout": "outline", "levels": 1, "show": "+ids,gain", "lang": "zh"},
]


def assert_nothing_touches(scene):
    boxes = [bounds([text]) for text in texts_of(scene.items)]
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    whole = bounds(scene.items)
    assert 0 <= whole.x <= scene.width - whole.width and 0 <= whole.y <= scene.height - whole.height
    labels = [bounds(group.items) for group in groups_of(scene, "label").values()]
    for branch in groups_of(scene, "branch").values():
        path = next(shape for shape in shapes(branch.items) if isinstance(shape, Path))
        (x, top), (right, y) = path.start, path.steps[-1][-1]
        legs = [(x - 0.1, min(top, y), 0.2, abs(y - top)), (x, y - 0.1, right - x, 0.2)]
        assert not [label for label in labels for leg in legs if overlap(label, leg)]


@pytest.mark.parametrize("seed", range(15))
def test_nothing_touches_in_any_tree(seed):
    figure = dtviz.draw(random_tree(seed), **LOOKS[seed % len(LOOKS)])
    assert_nothing_touches(figure.drawing.scene)
    assert set(groups_of(figure.drawing.scene, "node")) == {box.key for box in figure.drawing.diagram.boxes}


def test_the_default_layout_follows_the_tree(bank):
    def layout(tree, **options):
        return dtviz.draw(tree, **options).drawing.diagram.layout

    assert [layout(bank), layout(bank, direction="right"), layout(bank, engine="graphviz")] == [
        "table",
        "cards",
        "cards",
    ]
    assert layout(dtviz.id3("weather")) == layout(dtviz.c45("weather")) == layout(chain(2)) == "cards"
    with pytest.raises(dtviz.OptionError, match="grows to the right"):
        dtviz.draw(bank, layout="table", direction="down")
    with pytest.raises(dtviz.OptionError, match="only cards"):
        dtviz.draw(bank, layout="outline", engine="graphviz")


def test_leaves_stand_in_one_column(bank):
    groups = groups_of(dtviz.draw(bank).drawing.scene, "node")
    assert len({round(bounds(groups[leaf].items).x, 2) for leaf in leaves_of(bank)}) == 1


@pytest.mark.parametrize("name", ["telco", "stroke", "credit", "titanic", "soybean", "carseats"])
def test_a_business_table_gives_one_readable_page(name):
    tree = dtviz.fit(reference(f"data/{name}.csv"))
    (scene,) = dtviz.draw(tree).drawing.pages(14_400)
    assert scene.width <= A4_WITHIN_MARGINS[0] and scene.height <= A4_WITHIN_MARGINS[1]
    assert smallest_text(scene) >= 8
    assert groups_of(scene, "label"), "it is a table, not an outline"
    assert_nothing_touches(scene)


def test_sixteen_leaves_fit_a_journal_column():
    tree = dtviz.cart("bank", max_depth=6, prune=False)
    assert len(leaves_of(tree)) >= 16
    for layout in ("table", "outline"):
        scene = dtviz.draw(tree, layout=layout, width="85mm").drawing.scene
        assert scene.width == pytest.approx(85 / 25.4 * 72) and smallest_text(scene) >= 7
        assert_nothing_touches(scene)


def test_a_deep_tree_falls_back_on_the_outline():
    rows = [{"a feature": n, "y": "ab"[n // 3 % 2]} for n in range(60)]
    words = words_of(dtviz.draw(dtviz.cart(rows, prune=False, min_leaf=1), width="85mm"))
    assert "All rows" in words


@pytest.mark.parametrize("layout", [None, "table"])
def test_a_large_table_goes_onto_linked_pages(layout, caplog):
    tree = dtviz.cart("bank", max_depth=12, prune=False)
    pages = dtviz.draw(tree, layout=layout).drawing.pages(14_400)
    assert len(pages) > 1 and "cut to fit A4" in caplog.text
    assert {key for page in pages for key in groups_of(page, "node")} == set(tree)
    assert all(smallest_text(page) >= 8 for page in pages)
    assert any(group.link for group in groups_of(pages[0], "node").values())


def test_a_very_large_picture_gets_a_note(caplog):
    dtviz.draw(dtviz.id3("watermelon")).render("svg")
    assert not caplog.text
    dtviz.draw(chain(40)).render("svg")
    assert "too large to read on one page" in caplog.text and "page='a4'" in caplog.text


@pytest.mark.parametrize(("layout", "theme"), [("table", "dark"), ("outline", "print"), ("cards", "textbook")])
def test_every_format_draws_every_layout(bank, layout, theme):
    figure = dtviz.draw(
        bank, layout=layout, theme=theme, highlight="1", data="bank", title="Calls", rename={"age": "years"}
    )
    with pdfplumber.open(BytesIO(figure.render("pdf"))) as document:
        (page,) = document.pages
        texts = {"pdf": page.extract_text()}
    (slide,) = Presentation(BytesIO(figure.render("pptx"))).slides
    texts["pptx"] = " ".join(slide.element.xpath("//a:t/text()"))
    texts |= {format: figure.render(format).decode() for format in ("svg", "tikz", "html")}
    for format, text in texts.items():
        assert "Calls" in text and "years" in text and "Row 1 is predicted" in text, format


def test_highlighting_dims_only_what_is_off_the_path(bank):
    drawing = dtviz.draw(bank, highlight="1", data="bank").drawing
    ink = drawing.diagram.theme.ink
    assert {box.key for box in drawing.diagram.boxes if box.content.summary.ink == ink} == drawing.describer.path
    plain = drawing.for_browser().diagram
    assert all(box.content.summary.ink == ink for box in plain.boxes) and not plain.subheadings


def test_the_finding_is_the_heading_unless_there_is_a_title(bank):
    assert words_of(dtviz.draw(bank)).startswith("Where last campaign is success")
    assert words_of(dtviz.draw(bank, title="Calls")).startswith("Calls 4,521 rows")
    assert words_of(dtviz.draw(bank, title="")).startswith("4,521 rows")


@pytest.mark.parametrize("format", ["text", "dot", "svg"])
@pytest.mark.parametrize("name", ["bank", "body_mass", "species"])
def test_snapshots(name, format, request, text_snapshot, steady):
    assert steady(dtviz.draw(request.getfixturevalue(name)).render(format).decode()) == text_snapshot
